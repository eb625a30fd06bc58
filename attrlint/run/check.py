"""One run of the rules over some inputs, before any waiver: each module, and then the link."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from attrlint.lints.catalogue import selected_rules
from attrlint.lints.running import by_family, runs_on, without_repeats
from attrlint.model.declarations import Probed
from attrlint.model.ids import ModuleId
from attrlint.model.interfaces import Described
from attrlint.model.options import Options
from attrlint.model.results import Covered
from attrlint.model.rules import Rule
from attrlint.readers.inputs import Input
from attrlint.run.jobs import Job, Visited
from attrlint.run.linking import Linker, guess_of
from attrlint.run.requests import Rereader
from attrlint.run.results import Checked, CheckSettings, PartialResult, merged
from attrlint.run.scan import scan
from attrlint.support.errors import InputError
from attrlint.targets import target_of

if TYPE_CHECKING:
    from attrlint.analysis.unit import Unit


class Run(NamedTuple):
    result: PartialResult
    # For a fix, which must know what each call may reach.
    linker: Linker


def run_check(inputs: Sequence[Input], options: Options, for_audit: bool = False) -> Run:
    rules = tuple(selected_rules(options).values())
    settings = CheckSettings(rules, options.link, options.is_link_explicit, for_audit)
    rereader = Rereader(inputs, options)
    job = Job(
        partial(_check_module, settings),
        hashes_files=for_audit,
        prepare=partial(by_family, rules, None),
        kept=rereader.kept,
        result=Checked,
        depends_on=settings,
        reads_path=any("path" in text for rule in rules for text in rule.query or ()),
    )
    found = scan(inputs, options, job)
    modules, copies = _without_copies(found.modules)
    described, refused = _usable(found.described, options)
    read = PartialResult(
        errors=[*found.errors, *refused], skipped=found.skipped, copies=copies, hashes=found.hashes
    )
    own = merged([read, *(module.value.result for module in modules), _covered(described, rules)])
    linker = Linker(modules, described, settings, options, rereader)
    linked, settled = linker.outcome(own.findings)
    standing = [finding for finding in own.findings if guess_of(finding) not in settled]
    result = merged([own._replace(findings=(), unlinked_findings=own.findings), linked])
    # Of two findings on one topic the later is kept, and a header says less than a module.
    ids = {module.id for module in own.modules}
    findings = sorted(
        [*standing, *linked.findings],
        key=lambda finding: all(at.module in ids for at in finding.related),
    )
    result = result._replace(findings=without_repeats(findings))
    if any(source.compilation for source in inputs):
        from attrlint.run.sources import in_sources

        result = in_sources(
            result, inputs, (module.origin for module in found.modules), options.headers
        )
    return Run(result, linker)


def _check_module(settings: CheckSettings, unit: "Unit") -> Checked:
    """Check one module. A run that the cache serves never imports the reader or the rules."""
    from attrlint.run.modules import check_module

    return check_module(settings, unit)


def _without_copies(
    modules: Sequence[Visited[Checked]],
) -> tuple[list[Visited[Checked]], list[ModuleId]]:
    """The modules less their copies, and those. Text has lines, so it is kept over bitcode."""
    preferred = sorted(
        modules, key=lambda module: (not module.origin.is_text, str(module.origin.id))
    )
    linked = [module for module in preferred if not module.value.stands_alone]
    kept = {module.value.digest: module for module in reversed(linked)}
    copies = {
        module.origin.id: None for module in linked if kept[module.value.digest] is not module
    }
    return [module for module in modules if module.origin.id not in copies], list(copies)


def _usable(
    described: Sequence[Described | Probed], options: Options
) -> tuple[list[Described | Probed], list[InputError]]:
    """The inputs without bodies that can be used, and errors for the rest.

    A snapshot has nothing to check by itself.
    """
    snapshots = [snapshot for snapshot in described if isinstance(snapshot, Described)]
    if options.link or not snapshots:
        return list(described), []
    problem = "this is JSON, not IR; a snapshot can be checked only in a link"
    return [], [InputError(problem, path=snapshot.id.file) for snapshot in snapshots]


def _covered(inputs: Iterable[Described | Probed], rules: Sequence[Rule]) -> PartialResult:
    """What inputs without bodies add to the summary.

    A snapshot or a crate counts as one module, whose functions are its signatures.
    """
    covered: dict[ModuleId, Covered] = {}
    for bodiless in inputs:
        if isinstance(bodiless, Probed):
            id = bodiless.described.id
            functions = sum(item.type.kind == "function" for item in bodiless.declarations)
            covered[id] = Covered(str(id), functions, 0, True, id)
            continue
        known = covered.get(bodiless.id, Covered(str(bodiless.id), 0, 0, True, bodiless.id, False))
        interface, target = bodiless.interface, target_of(bodiless.interface.platform)
        covered[bodiless.id] = known._replace(
            functions=known.functions + len(interface.definitions) + len(interface.declarations),
            has_target=known.has_target and target is not None,
            has_rules=known.has_rules or any(runs_on(rule, target) for rule in rules),
        )
    return PartialResult(modules=list(covered.values()))
