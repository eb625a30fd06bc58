"""Run the functions that the selected rules have registered."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from itertools import groupby
from typing import TYPE_CHECKING

from attrlint.lints import registry
from attrlint.lints.context import (
    Context,
    FixContext,
    IdleWaivers,
    LinkContext,
    WaiverContext,
)
from attrlint.model.findings import Finding, at_least
from attrlint.model.rules import Rule

if TYPE_CHECKING:
    from attrlint.analysis.unit import Unit
    from attrlint.link.rounds import Link, Server
    from attrlint.model.results import Edit
    from attrlint.targets import Target


@lru_cache(maxsize=64)
def by_family(rules: tuple[Rule, ...], target: "Target | None") -> list[list[Rule]]:
    """The rules that have something to do in a module for a target, by family and in order."""
    running = [rule for rule in rules if runs_on(rule, target) and _module_checks(rule)]
    return [list(family) for _, family in groupby(running, key=lambda rule: rule.family)]


def check_unit(rule: Rule, unit: "Unit") -> list[Finding]:
    if not runs_on(rule, unit.target):
        return []
    context = Context(rule, unit)
    for check in _module_checks(rule):
        check(context)
    return context.findings


@lru_cache(maxsize=64)
def facts_for(rules: tuple[Rule, ...]) -> list[registry.Fact]:
    """The facts that some rules need of every module."""
    return list(dict.fromkeys(fact for rule in rules for fact in registry.link_rule.facts_of(rule)))


def check_link(rules: Iterable[Rule], link: "Link", serve: "Server") -> list[Finding]:
    """What the rules find in a link, once `serve` has answered all their requests."""
    from attrlint.lints.causes import one_for_each_fault
    from attrlint.lints.rivals import settle_rivals

    def check(rule: Rule) -> list[Finding]:
        context = LinkContext(rule, link)
        for function in registry.link_rule.of(rule):
            function(context)
        return context.findings

    targets = {program.target for program in link.programs}
    running = [rule for rule in rules if any(runs_on(rule, target) for target in targets)]
    results = link.run([partial(check, rule) for rule in running], serve)
    findings = [finding for found in results for finding in found]
    return one_for_each_fault(link, link.run([partial(settle_rivals, link, findings)], serve)[0])


def check_waivers(rules: Iterable[Rule], idle: IdleWaivers) -> Iterator[Finding]:
    for rule in rules:
        if rule.targets:
            continue
        context = WaiverContext(rule, idle)
        for check in registry.waiver_rule.of(rule):
            check(context)
        yield from context.findings


def has_fix(rule: Rule) -> bool:
    return bool(registry.fix.of(rule))


def edits_for(rule: Rule, context: FixContext) -> list[list["Edit"]]:
    """The edits for each finding that the rule can fix."""
    for fix in registry.fix.of(rule):
        fix(context)
    return [edits for edits in context.edits.values() if edits]


def without_repeats(findings: Iterable[Finding]) -> list[Finding]:
    """Of the findings on one topic at one place, the most serious; the later of two equals."""
    worst: dict[object, Finding] = {}
    for finding in findings:
        at = finding.location
        key = (finding.topic, at.module, at.offset, finding.symbol) if finding.topic else finding
        known = worst.setdefault(key, finding)
        if known is not finding and at_least(finding.severity, known.severity):
            # What is shown at each call stays so when a link knows more about it.
            worst[key] = finding if known.group else finding._replace(group="")
    return list(worst.values())


def runs_on(rule: Rule, target: "Target | None") -> bool:
    return not rule.targets or (target is not None and target.family in rule.targets)


def _module_checks(rule: Rule) -> list[Callable[[Context], None]]:
    if not rule.query:
        return registry.rule.of(rule)
    from attrlint.lints.custom import check_query

    return [check_query]
