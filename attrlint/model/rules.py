"""What a rule's page says."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from attrlint.model.findings import Finding, Severity, former_rule


class RuleQuery(NamedTuple):
    """What a custom rule has in place of code. The last three are templates."""

    expression: str
    message: str
    why: str
    help: str


class Rule(NamedTuple):
    id: str
    family: str
    summary: str
    # The highest that it reports.
    severity: Severity
    # The Markdown below the front matter.
    text: str
    default: bool = True
    # The target families that it runs on; empty for all.
    targets: tuple[str, ...] = ()
    query: RuleQuery | None = None
    # Whether a run selected it by its id, its family or `all`, and not merely by default.
    is_named: bool = False


class Trial(NamedTuple):
    """How the examples on a rule's page fared."""

    rule: str
    examples: int
    failures: list[str]


def selectors_for(finding: Finding, rules: Mapping[str, Rule]) -> list[str]:
    """The names by which a waiver can mean a finding, from the narrowest."""
    return [finding.rule, *filter(None, [former_rule(finding)]), rules[finding.rule].family, "all"]


def selectors_of(rules: Iterable[Rule]) -> set[str]:
    return {"all", *(name for rule in rules for name in (rule.id, rule.family))}
