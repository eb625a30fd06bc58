"""One run of the rules over some inputs."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

from attrlint.abi.link import Interface, Link
from attrlint.checks.linkage import interface_of
from attrlint.checks.unit import Unit
from attrlint.engine.linking import link_findings
from attrlint.engine.options import Options
from attrlint.engine.rules import Rule, checks_for, selected_rules
from attrlint.engine.scan import Progress, Scanned, placed, scan
from attrlint.errors import InputError
from attrlint.findings import SEVERITIES, Finding, Severity, at_least
from attrlint.inputs import Input


class Summary(NamedTuple):
    """What a run covered."""

    modules: int
    functions: int
    calls: int
    # External declarations, and how many of them another input defines.
    declarations: int
    resolved: int
    linked: bool
    # Modules with no triple, or one that no table matches.
    unknown_targets: int


class CheckResult(NamedTuple):
    findings: list[Finding]
    # The inputs that could not be checked in full.
    errors: list[InputError]
    summary: Summary

    def exit_status(self, fail_on: Severity = "warning") -> int:
        if self.errors:
            return 2
        return int(any(at_least(finding.severity, fail_on) for finding in self.findings))


class _Checked(NamedTuple):
    findings: list[Finding]
    errors: list[InputError]
    functions: int
    calls: int
    has_target: bool
    interface: Interface | None


def run_check(
    inputs: Sequence[Input], options: Options, progress: Progress | None = None
) -> CheckResult:
    rules = selected_rules(options)
    scanned, errors = scan(inputs, options, partial(_check_module, rules), progress)
    checked = [each.value for each in scanned]
    errors += (error for each in checked for error in each.errors)

    linkable = [(n, each) for n, each in enumerate(scanned) if each.value.interface]
    modules = [
        Scanned(s.source, s.path, s.value.interface) for _, s in linkable if s.value.interface
    ]
    link = Link([each.value for each in modules])
    findings = [each.findings for each in checked]
    if options.link:
        mismatches = [each for each in link.mismatches() if each.difference.rule in rules]
        found, more_errors = link_findings(mismatches, modules, options)
        errors += more_errors
        across: dict[int, list[Finding]] = {index: [] for index in range(len(modules))}
        for index, finding in found:
            across[index].append(finding)
        for index, (n, _) in enumerate(linkable):
            local = [each for each in findings[n] if not _is_settled(each, link, index)]
            findings[n] = _merge(local, across[index])

    resolved = [is_defined for _, _, is_defined in link.declarations()]
    summary = Summary(
        len(checked),
        sum(each.functions for each in checked),
        sum(each.calls for each in checked),
        len(resolved),
        sum(resolved),
        options.link,
        sum(not each.has_target for each in checked),
    )
    return CheckResult([f for each in findings for f in sorted(each, key=_order)], errors, summary)


def _check_module(rules: dict[str, Rule], unit: Unit) -> _Checked:
    findings: list[Finding] = []
    errors: dict[str, InputError] = {}
    interface = None
    # Bodies and types are read on demand, so damage can surface in any step.
    for check in checks_for(rules.values(), unit):
        try:
            findings.extend(finding for finding in check(unit) if finding.rule in rules)
        except InputError as error:
            errors[error.message] = placed(error, unit.path, unit.is_text)
    try:
        interface = interface_of(unit)
    except InputError as error:
        errors[error.message] = placed(error, unit.path, unit.is_text)
    calls = sum(len(group.offsets) for group in unit.module.call_groups)
    functions = len(unit.module.functions)
    has_target = unit.target is not None
    return _Checked(
        _merge(findings), list(errors.values()), functions, calls, has_target, interface
    )


def _is_settled(finding: Finding, link: Link, module: int) -> bool:
    """Whether the link holds the side that a provisional finding only guessed at."""
    if not (finding.provisional and finding.symbol):
        return False
    is_exported_result = finding.parameter == 0 and not finding.related
    knows = link.is_called if is_exported_result else link.is_defined
    return knows(finding.symbol, module)


def _merge(*groups: Iterable[Finding]) -> list[Finding]:
    """Keep the most serious of the mismatches that several comparisons found in one place."""
    worst: dict[object, Finding] = {}
    for finding in (finding for group in groups for finding in group):
        is_comparison = finding.rule.startswith(("mismatched-", "missing-"))
        subject = finding.rule.replace("missing-", "mismatched-")
        key = (subject, finding.location.offset, finding.symbol) if is_comparison else finding
        if key not in worst or at_least(finding.severity, worst[key].severity):
            worst[key] = finding
    return list(worst.values())


def _order(finding: Finding) -> tuple[int, int, str, str]:
    severity = -SEVERITIES.index(finding.severity)
    return finding.location.offset, severity, finding.rule, finding.message
