"""One run of the rules over some inputs, before any waiver."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from attrlint.analysis.link.joined import Link
from attrlint.lints.catalogue import selected_rules
from attrlint.lints.running import by_family, runs_on
from attrlint.model.coverage import Coverage, joined
from attrlint.model.errors import InputError
from attrlint.model.findings import Finding
from attrlint.model.ids import ModuleId
from attrlint.model.interfaces import Described, Platform
from attrlint.model.options import Options
from attrlint.model.results import CheckResult, Covered, FileHash, summary_of
from attrlint.model.rules import Rule
from attrlint.model.signatures import Signature
from attrlint.model.surveys import Survey
from attrlint.model.waivers import Suppression
from attrlint.readers.discovery import Input
from attrlint.run.checked import Checked
from attrlint.run.coverage import coverage_of, variable_coverage
from attrlint.run.jobs import Job
from attrlint.run.linking import Linker
from attrlint.run.scan import Scanned, scan
from attrlint.targets import target_of

if TYPE_CHECKING:
    from attrlint.analysis.unit import Unit
    from attrlint.model.header_uses import HeaderUse


class Run(NamedTuple):
    # Its findings are in no order, and each faulty call has its own.
    result: CheckResult
    suppressions: list[Suppression]
    # What the modules gave by themselves, including what the link withdrew or said better.
    unlinked_findings: list[Finding]
    link: Link
    # Only for an audit.
    surveys: dict[ModuleId, Survey]
    hashes: list[FileHash]
    header_uses: Sequence["HeaderUse"] = ()
    variables: Coverage = Coverage()
    # What the headers declare, for each platform on which they could be read.
    prototypes: Mapping[Platform, Mapping[str, Signature]] = {}
    # The modules that are in no link.
    apart: Link | None = None


def run_check(inputs: Sequence[Input], options: Options, for_audit: bool = False) -> Run:
    rules = list(selected_rules(options).values())
    has_headers = bool(options.headers.headers)
    visit = partial(
        _check_module, rules, options.link, options.is_link_explicit, has_headers, for_audit
    )
    job = Job(
        visit,
        hashes_files=for_audit,
        prepare=partial(by_family, tuple(rules), None),
        result=Checked,
        depends_on=visit.args,
        reads_path=any("path" in text for rule in rules for text in rule.query or ()),
    )
    found = scan(inputs, options, job)
    modules = _without_copies(found.modules)
    errors = found.errors + [error for each in modules for error in each.value.errors]
    described = found.described if options.link else []
    if not options.link:
        problem = "this is JSON, not IR; a snapshot can be checked only in a link"
        errors += (InputError(problem, path=path) for path in _files(found.described))

    linker = Linker([each for each in modules if each.value.is_linked], described, options)
    # No rule sees this join. It only tells which of their calls a link would have compared.
    apart = Linker([each for each in modules if not each.value.is_linked], (), options).link
    own = [finding for each in modules for finding in each.value.findings]
    findings = linker.findings(rules, own) if linker.link.ids else own
    lacking: Mapping[Platform, Mapping[str, str | None]] = {}
    header_uses: list[HeaderUse] = []
    prototypes: Mapping[Platform, Mapping[str, Signature]] = {}
    if has_headers:
        from attrlint.run.headers import check_against_headers

        findings, more, lacking, header_uses, prototypes = check_against_headers(
            modules, described, rules, options, findings
        )
        errors += more
    library = {each.origin.id: each.value.library for each in modules}
    links = [(linker.link, True), (apart, False)]
    coverage = joined(coverage_of(link, is_linked, library, lacking) for link, is_linked in links)
    covered = [_covered(each) for each in modules] + _covered_by_descriptions(described, rules)
    counted = linker.link if linker.link.ids else apart
    summary = summary_of(covered)._replace(
        declarations=sum(len(each.declarations) for each in counted.interfaces),
        resolved=counted.count_resolved(),
        linked=counted is linker.link,
        skipped=len(found.skipped),
        copies=len(found.modules) - len(modules),
    )
    result = CheckResult(findings, errors + linker.errors, summary, (), covered)
    surveys = {each.origin.id: each.value.survey for each in modules if each.value.survey}
    variables = Coverage()
    if for_audit:
        variables = joined(variable_coverage(*each, surveys, lacking) for each in links)
    return Run(
        result._replace(skipped=found.skipped, coverage=coverage),
        [comment for each in modules for comment in each.value.suppressions],
        own,
        linker.link,
        surveys,
        found.hashes,
        header_uses,
        variables,
        prototypes,
        apart,
    )


def _check_module(
    rules: list[Rule],
    links: bool,
    links_tests: bool,
    has_headers: bool,
    is_surveyed: bool,
    unit: "Unit",
) -> Checked:
    """A run that the cache serves never imports the reader or the rules."""
    from attrlint.run.worker import check_module

    return check_module(rules, links, links_tests, has_headers, is_surveyed, unit)


def _without_copies(modules: Sequence[Scanned[Checked]]) -> list[Scanned[Checked]]:
    """Text rather than bitcode, since it has lines and can be fixed; then the first by name."""
    preferred = sorted(modules, key=lambda each: (not each.origin.is_text, str(each.origin.id)))
    kept = {each.value.digest: each for each in reversed(preferred)}
    return [each for each in modules if not each.value.is_linked or kept[each.value.digest] is each]


def _covered(module: Scanned[Checked]) -> Covered:
    id, checked = module.origin.id, module.value
    return Covered(
        str(id), checked.functions, checked.calls, checked.has_target, id, checked.has_rules
    )


def _covered_by_descriptions(described: Sequence[Described], rules: list[Rule]) -> list[Covered]:
    """A file counts as one module, whose functions are its signatures."""
    covered: dict[ModuleId, Covered] = {}
    for each in described:
        known = covered.get(each.id, Covered(str(each.id), 0, 0, True, each.id, False))
        interface, target = each.interface, target_of(each.interface.platform)
        covered[each.id] = known._replace(
            functions=known.functions + len(interface.definitions) + len(interface.declarations),
            has_target=known.has_target and target is not None,
            has_rules=known.has_rules or any(runs_on(rule, target) for rule in rules),
        )
    return list(covered.values())


def _files(described: Sequence[Described]) -> list[str]:
    return list(dict.fromkeys(each.id.file for each in described))
