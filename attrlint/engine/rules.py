"""The rule catalogue. A page in `rules/` is a rule's only registration and documentation."""

import tomllib
from collections.abc import Callable, Iterable
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import NamedTuple, cast

from attrlint.checks.unit import Unit
from attrlint.engine.options import Options
from attrlint.errors import UsageError, did_you_mean
from attrlint.findings import Finding, Severity
from attrlint.resources import RULES_DIR

Check = Callable[[Unit], Iterable[Finding]]


class Rule(NamedTuple):
    id: str
    family: str
    summary: str
    # The highest that it reports.
    severity: Severity
    # Each as `module.function` under `attrlint.checks`.
    checks: tuple[str, ...]
    # The Markdown below the front matter.
    text: str
    default: bool = True
    # The target families that it runs on; empty for all.
    targets: tuple[str, ...] = ()


@cache
def catalogue() -> dict[str, Rule]:
    rules = [_read_page(path) for path in RULES_DIR.glob("*.md")]
    return {rule.id: rule for rule in sorted(rules, key=lambda rule: (rule.family, rule.id))}


def find_rule(name: str) -> Rule:
    rules = catalogue()
    if name not in rules:
        raise UsageError(f"unknown rule `{name}`{did_you_mean(name, rules)}")
    return rules[name]


def selected_rules(options: Options) -> dict[str, Rule]:
    rules = catalogue()
    if options.select is None:
        chosen = {name for name, rule in rules.items() if rule.default}
    else:
        chosen = _expand(options.select, rules)
    chosen -= _expand(options.ignore, rules)
    return {name: rule for name, rule in rules.items() if name in chosen}


def checks_for(rules: Iterable[Rule], unit: Unit) -> list[Check]:
    """The checks that serve some rules on a module's target, each once."""
    family = unit.target.family if unit.target else None
    names = [
        name for rule in rules if not rule.targets or family in rule.targets for name in rule.checks
    ]
    return [_load_check(name) for name in dict.fromkeys(names)]


def _expand(selectors: Iterable[str], rules: dict[str, Rule]) -> set[str]:
    chosen = set()
    for selector in selectors:
        matches = {name for name, rule in rules.items() if selector in ("all", name, rule.family)}
        if not matches:
            known = ["all", *rules, *(rule.family for rule in rules.values())]
            raise UsageError(f"unknown rule or family `{selector}`{did_you_mean(selector, known)}")
        chosen |= matches
    return chosen


def _load_check(name: str) -> Check:
    module, _, function = name.rpartition(".")
    return cast(Check, getattr(import_module(f"attrlint.checks.{module}"), function))


def _read_page(path: Path) -> Rule:
    _, front_matter, text = path.read_text(encoding="utf-8").split("+++\n", 2)
    fields = tomllib.loads(front_matter)
    return Rule(
        path.stem,
        fields["family"],
        fields["summary"],
        fields["severity"],
        tuple(fields["checks"]),
        text.strip(),
        fields.get("default", True),
        tuple(fields.get("targets", ())),
    )
