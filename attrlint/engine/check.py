"""One run of the rules over some inputs."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from attrlint.abi.link import Interface, Link, Mismatch
from attrlint.abi.signature import Signature
from attrlint.checks.linkage import interface_of
from attrlint.checks.unit import Unit
from attrlint.engine.linking import Answerer, link_findings
from attrlint.engine.options import Options
from attrlint.engine.rules import Rule, catalogue, checks_for, selected_rules
from attrlint.engine.scan import Progress, Scanned, placed, scan_counting
from attrlint.engine.snapshot_inputs import split_snapshots
from attrlint.engine.suppression import UNUSED, Suppression, suppressions_in, unused_findings, waive
from attrlint.errors import InputError
from attrlint.findings import SEVERITIES, Finding, Location, Severity, Waived, at_least
from attrlint.inputs import Input

if TYPE_CHECKING:
    from attrlint.engine.snapshot_linking import SavedModule


class Summary(NamedTuple):
    """What a run covered."""

    modules: int = 0
    functions: int = 0
    calls: int = 0
    # External declarations, and how many of them another input defines.
    declarations: int = 0
    resolved: int = 0
    linked: bool = False
    # Modules with no triple, or one that no table matches.
    unknown_targets: int = 0
    # Files in folders that hold no IR.
    skipped: int = 0
    # Modules left out of a link as identical to an earlier one.
    copies: int = 0


class Covered(NamedTuple):
    """One module that was checked."""

    path: str
    functions: int
    calls: int
    has_target: bool


class CheckResult(NamedTuple):
    """The findings come in the order of the inputs."""

    findings: list[Finding]
    # The inputs that could not be checked in full.
    errors: list[InputError]
    summary: Summary
    waived: Sequence[Waived] = ()
    modules: Sequence[Covered] = ()
    # How many of a baseline's findings no longer occur.
    stale_baseline: int = 0

    def exit_status(self, fail_on: Severity = "warning") -> int:
        if self.errors:
            return 2
        return int(any(at_least(finding.severity, fail_on) for finding in self.findings))


class _Checked(NamedTuple):
    findings: list[Finding]
    errors: list[InputError]
    covered: Covered
    interface: Interface | None
    suppressions: list[Suppression]
    is_text: bool
    # Of the module's text; only a link needs it.
    digest: bytes


def run_check(
    inputs: Sequence[Input], options: Options, progress: Progress | None = None
) -> CheckResult:
    rules = selected_rules(options)
    visit = partial(_check_module, rules, options.link)
    ir, snapshots = split_snapshots(inputs)
    everything, errors, skipped = scan_counting(ir, options, visit, progress)
    scanned = _without_copies(everything) if options.link else everything
    saved, refused = _read_snapshots(snapshots, options)
    errors += (error for each in scanned for error in each.value.errors)
    errors += refused

    modules = [Scanned(s.source, s.path, s.value.interface) for s in scanned if s.value.interface]
    answerers: dict[int, Answerer] = {n: each.answer for n, each in enumerate(saved, len(modules))}
    modules += (Scanned(each.source, each.source.path, each.interface) for each in saved)
    link = Link([each.value for each in modules])
    by_module = defaultdict(list, {each.path: each.value.findings for each in scanned})
    if options.link:
        errors += _add_link_findings(by_module, link, modules, answerers, rules, options)

    findings, waived = _apply_comments(scanned, by_module, rules, options)
    findings += (f for each in snapshots for f in sorted(by_module[each.path], key=_order))
    resolved = [is_defined for _, _, is_defined in link.declarations()]
    covered = [each.value.covered for each in scanned] + _covered_by_snapshots(saved)
    summary = summary_of(covered)._replace(
        declarations=len(resolved),
        resolved=sum(resolved),
        linked=options.link,
        skipped=len(skipped),
        copies=len(everything) - len(scanned),
    )
    return _in_real_files(CheckResult(findings, errors, summary, waived, covered), scanned)


def summary_of(modules: Sequence[Covered]) -> Summary:
    return Summary(
        len(modules),
        sum(each.functions for each in modules),
        sum(each.calls for each in modules),
        unknown_targets=sum(not each.has_target for each in modules),
    )


def _check_module(rules: dict[str, Rule], is_linked: bool, unit: Unit) -> _Checked:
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
    return _Checked(
        _merge(findings),
        list(errors.values()),
        Covered(unit.path, len(unit.module.functions), calls, unit.target is not None),
        interface,
        suppressions_in(unit),
        unit.is_text,
        _digest(unit.module.source.data) if is_linked else b"",
    )


def _read_snapshots(
    snapshots: Sequence[Input], options: Options
) -> tuple[list["SavedModule"], list[InputError]]:
    if not (snapshots and options.link):
        problem = "this is JSON, not IR; a snapshot can be checked only with --link"
        return [], [InputError(problem, path=each.path) for each in snapshots]
    from attrlint.engine.snapshot_linking import saved_modules

    return saved_modules(snapshots, options)


def _covered_by_snapshots(saved: Sequence["SavedModule"]) -> list[Covered]:
    """Each counts as one module, whose functions are its signatures."""
    covered: dict[str, Covered] = {}
    for source, interface, _ in saved:
        known = covered.get(source.path, Covered(source.path, 0, 0, True))
        covered[source.path] = known._replace(
            functions=known.functions + len(interface.definitions) + len(interface.declarations),
            has_target=known.has_target and interface.target is not None,
        )
    return list(covered.values())


def _digest(text: bytes) -> bytes:
    """The first comment only says which file the module was loaded from."""
    from hashlib import sha256

    start = text.find(b"\n") + 1 if text.startswith(b"; ModuleID") else 0
    return sha256(memoryview(text)[start:]).digest()


def _without_copies(scanned: Sequence[Scanned[_Checked]]) -> list[Scanned[_Checked]]:
    """The first of each, but text rather than bitcode, since it has lines and can be fixed."""
    kept: dict[bytes, Scanned[_Checked]] = {}
    for each in scanned:
        if each.value.is_text > kept.setdefault(each.value.digest, each).value.is_text:
            kept[each.value.digest] = each
    return list(kept.values())


def _add_link_findings(
    by_module: dict[str, list[Finding]],
    link: Link,
    modules: Sequence[Scanned[Interface]],
    answerers: dict[int, Answerer],
    rules: dict[str, Rule],
    options: Options,
) -> list[InputError]:
    mismatches = [each for each in link.mismatches() if each.difference.rule in rules]
    found, errors = link_findings(mismatches, modules, options, answerers)
    contested = _contested(mismatches, modules)
    across = defaultdict(list)
    for index, finding in found:
        across[index].append(finding._replace(contested=finding.symbol in contested))
    for index, module in enumerate(modules):
        local = [each for each in by_module[module.path] if not _is_settled(each, link, index)]
        by_module[module.path] = _merge(local, across[index])
    return errors


def _contested(mismatches: Sequence[Mismatch], modules: Sequence[Scanned[Interface]]) -> set[str]:
    symbols = {each.symbol for each in mismatches}
    signatures: defaultdict[str, set[Signature]] = defaultdict(set)
    for module in modules if symbols else ():
        for symbol, signature in module.value.definitions.items():
            if symbol in symbols:
                signatures[symbol].add(signature)
    return {symbol for symbol, distinct in signatures.items() if len(distinct) > 1}


def _apply_comments(
    scanned: Sequence[Scanned[_Checked]],
    by_module: dict[str, list[Finding]],
    rules: dict[str, Rule],
    options: Options,
) -> tuple[list[Finding], list[Waived]]:
    findings, waived = [], []
    known = catalogue(options.rule_dirs)
    for _, path, checked in scanned:
        kept = sorted(by_module[path], key=_order)
        if comments := checked.suppressions:
            kept, accepted = waive(kept, comments, rules)
            waived += accepted
            if UNUSED in rules and not checked.errors:
                # What a link withdrew still needs its comment when the module is checked alone.
                used = accepted + waive(checked.findings, comments, rules)[1]
                kept = sorted([*kept, *unused_findings(comments, used, rules, known)], key=_order)
        findings += kept
    return findings, waived


def _in_real_files(result: CheckResult, scanned: Sequence[Scanned[_Checked]]) -> CheckResult:
    """A part of a `split-file` test has its file's line numbers, so point at the file."""
    files = {s.path: s.source.path for s in scanned if s.value.is_text and s.path != s.source.path}
    if not files:
        return result

    def place(location: Location) -> Location:
        return location._replace(path=files.get(location.path, location.path))

    def moved(finding: Finding) -> Finding:
        related = tuple(map(place, finding.related))
        return finding._replace(location=place(finding.location), related=related)

    return result._replace(
        findings=list(map(moved, result.findings)),
        waived=[
            w._replace(finding=moved(w.finding), origin=place(w.origin)) for w in result.waived
        ],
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
        is_built_in = finding.rule in catalogue()
        is_comparison = is_built_in and finding.rule.startswith(("mismatched-", "missing-"))
        subject = finding.rule.replace("missing-", "mismatched-")
        key = (subject, finding.location.offset, finding.symbol) if is_comparison else finding
        if key not in worst or at_least(finding.severity, worst[key].severity):
            worst[key] = finding
    return list(worst.values())


def _order(finding: Finding) -> tuple[int, int, str, str]:
    severity = -SEVERITIES.index(finding.severity)
    return finding.location.offset, severity, finding.rule, finding.message
