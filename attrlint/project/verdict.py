"""From the runs of a project's programs to its result: waivers, the baseline and severities."""

from collections.abc import Iterable, Sequence

from attrlint.cache.store import trimmed_afterwards
from attrlint.config.model import Config
from attrlint.lints.catalogue import catalogue, selected_rules
from attrlint.lints.context import IdleWaivers
from attrlint.lints.running import check_waivers
from attrlint.model.declarations import files_read
from attrlint.model.findings import SEVERITIES, Finding, Waived
from attrlint.model.ids import ModuleId
from attrlint.model.results import CheckResult, Covered
from attrlint.model.rules import selectors_of
from attrlint.project.folding import one_for_each_declaration, without_like_calls
from attrlint.project.programs import Plan
from attrlint.project.targets import across_targets
from attrlint.project.waivers import apply_comments
from attrlint.run.check import Run, run_check
from attrlint.run.results import PartialResult, merged
from attrlint.support.errors import InputError, UsageError

_NO_IR = "no IR was read: the inputs are all excluded, or empty"
_NO_CRATE = "nothing was compared, since there are no externs; name a dependency with -p"
_NO_RULE_RAN = "no selected rule ran on any module: all are for other targets; see --select"


def run_plan(plan: Plan, for_audit: bool = False) -> list[Run]:
    if not selected_rules(plan.config.options):
        raise UsageError("no rule would run: `select` names none that `ignore` leaves")
    with trimmed_afterwards(plan.config.options.cache):
        runs = [run_check(group.inputs, group.options, for_audit) for group in plan.groups]
    for run in runs:
        plan.refuse_outputs(files_read(run.result.header_uses, run.result.errors))
    return across_targets(plan, runs) if plan.targets else runs


def verdict(plan: Plan, runs: Sequence[Run]) -> CheckResult:
    return for_display(call_by_call(plan, runs), plan.config)


def call_by_call(plan: Plan, runs: Sequence[Run]) -> CheckResult:
    """The result after waivers and the baseline, with a finding for each call.

    Waivers come before grouping, so that none covers a call that it does not name.
    """
    result, about_waivers = unwaived(plan, runs)
    result = _with_baseline(result, plan)
    return result._replace(findings=in_order([*result.findings, *about_waivers], result.modules))


def for_display(result: CheckResult, config: Config) -> CheckResult:
    result = _with_severities(result._replace(findings=without_like_calls(result.findings)), config)
    return result._replace(findings=one_for_each_declaration(result.findings))


def unwaived(plan: Plan, runs: Sequence[Run]) -> tuple[CheckResult, list[Finding]]:
    """What comments and allow entries leave, and apart from it the findings about them.

    A baseline records only the first: an unused waiver is to be deleted, not waived in its turn.
    """
    whole, config = with_omissions(runs, plan), plan.config
    result, comments = _finished(whole, plan), whole.suppressions
    findings = in_order(result.findings, result.modules)
    if not (comments or config.allow):
        return result._replace(findings=findings), []
    from attrlint.project.waivers import apply_allow

    rules = selected_rules(config.options)
    findings, by_comments = apply_comments(findings, comments, rules)
    findings, by_entries = apply_allow(findings, config, rules)
    # What a link withdrew still needs its comment when the module is checked alone.
    alone = whole.unlinked_findings
    needed = {waiver.origin for waiver in by_comments + apply_comments(alone, comments, rules)[1]}
    damaged = {error.path for error in result.errors}
    idle = IdleWaivers(
        [
            comment
            for comment in comments
            if comment.origin not in needed and str(comment.origin.module) not in damaged
        ],
        (),
        selectors_of(rules.values()),
        selectors_of(catalogue(config.options.rule_dirs).values()),
    )
    remarks, excused = apply_allow(list(check_waivers(rules.values(), idle)), config, rules)
    waived: list[Waived] = [*by_comments, *by_entries, *excused]
    if plan.is_whole and not result.errors:
        used = {waiver.origin for waiver in waived}
        entries = [entry for entry in config.allow if entry.origin not in used]
        remarks += check_waivers(rules.values(), idle._replace(comments=(), entries=entries))
    return result._replace(findings=findings, waived=waived), remarks


def with_omissions(runs: Sequence[Run], plan: Plan) -> PartialResult:
    """All the runs' results, with what never reached one. To have read nothing is not to pass."""
    whole = merged(
        [PartialResult(errors=plan.errors, skipped=plan.skipped), *(run.result for run in runs)]
    )
    if not (whole.modules or whole.errors or plan.is_all_excluded):
        problem = _NO_CRATE if plan.config.options.crate else _NO_IR
    elif whole.modules and not (
        plan.is_for_hook or any(module.has_rules for module in whole.modules)
    ):
        problem = _NO_RULE_RAN
    else:
        return whole
    return whole._replace(errors=[*whole.errors, InputError(problem)])


def _finished(whole: PartialResult, plan: Plan) -> CheckResult:
    result = whole.finished()
    coverage = result.coverage._replace(is_of_bindings=plan.config.options.crate is not None)
    return result._replace(coverage=coverage)


def _with_baseline(result: CheckResult, plan: Plan) -> CheckResult:
    path = plan.config.baseline
    if path is None:
        return result
    from attrlint.project.baseline import compare_with, load_baseline

    baseline = load_baseline(path)
    new, waived, stale = compare_with(baseline, result.findings)
    judged = selected_rules(plan.config.options) if plan.is_whole else {}
    gone = 0 if result.errors else sum(stale[rule] for rule in judged)
    return result._replace(
        findings=new,
        waived=[*result.waived, *waived],
        stale_baseline=gone,
        outdated_baseline=path if baseline.version == 1 else None,
    )


def _with_severities(result: CheckResult, config: Config) -> CheckResult:
    if not config.severity:
        return result
    from attrlint.project.waivers import with_severity

    rules = selected_rules(config.options)
    return result._replace(
        findings=[with_severity(finding, config, rules) for finding in result.findings],
        waived=[
            waiver._replace(finding=with_severity(waiver.finding, config, rules))
            for waiver in result.waived
        ],
    )


def in_order(findings: Iterable[Finding], modules: Sequence[Covered]) -> list[Finding]:
    """Sort findings by module, in the order of the inputs, and then by place.

    Other files come last.
    """
    ranks: dict[ModuleId | None, int] = {module.id: rank for rank, module in enumerate(modules)}

    def order(finding: Finding) -> tuple[int, str, int, int, str, str]:
        at, severity = finding.location, -SEVERITIES.index(finding.severity)
        rank = ranks.get(at.module, len(ranks))
        return rank, at.path, at.offset, severity, finding.rule, finding.message

    return sorted(findings, key=order)
