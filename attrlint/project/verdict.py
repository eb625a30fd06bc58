"""From the runs of a project's programs to its result: waivers, the baseline and severities."""

from collections.abc import Sequence

from attrlint.cache.store import trimmed_afterwards
from attrlint.config.model import Config
from attrlint.lints.catalogue import catalogue, selected_rules
from attrlint.lints.context import IdleWaivers
from attrlint.lints.running import check_waivers
from attrlint.model.coverage import joined
from attrlint.model.errors import InputError, UsageError, distinct_errors
from attrlint.model.findings import Finding, Waived
from attrlint.model.header_uses import files_read
from attrlint.model.results import CheckResult, summary_of
from attrlint.model.rules import selectors_of
from attrlint.project.comments import apply_comments
from attrlint.project.grouping import grouped, in_order
from attrlint.project.programs import Plan
from attrlint.run.check import Run, run_check

_NO_RULE_RAN = "no selected rule ran on any module: all are for other targets; see --select"


def run_plan(plan: Plan, for_audit: bool = False) -> list[Run]:
    if not selected_rules(plan.config.options):
        raise UsageError("no rule would run: `select` names none that `ignore` leaves")
    with trimmed_afterwards(plan.config.options.cache):
        if crate := plan.config.options.crate:
            from attrlint.run.bindings import run_bindings

            runs = [run_bindings(crate, plan.config.options)]
        else:
            runs = [run_check(group.inputs, group.options, for_audit) for group in plan.groups]
    for run in runs:
        plan.refuse_outputs(files_read(run.header_uses, run.result.errors))
    return runs


def verdict(plan: Plan, runs: Sequence[Run]) -> CheckResult:
    return for_display(call_by_call(plan, runs), plan.config)


def call_by_call(plan: Plan, runs: Sequence[Run]) -> CheckResult:
    """Waivers come before grouping, so that none covers a call that it does not name."""
    result, about_waivers = unwaived(plan, runs)
    result = _with_baseline(result, plan)
    return result._replace(findings=in_order([*result.findings, *about_waivers], result.modules))


def for_display(result: CheckResult, config: Config) -> CheckResult:
    return _with_severities(result._replace(findings=grouped(result.findings)), config)


def unwaived(plan: Plan, runs: Sequence[Run]) -> tuple[CheckResult, list[Finding]]:
    """What comments and allow entries leave, and apart from it the findings about them.

    A baseline records only the first: an unused waiver is to be deleted, not waived in its turn.
    """
    result, config = _with_omissions(_joined(runs), plan), plan.config
    findings = in_order(result.findings, result.modules)
    comments = list(dict.fromkeys(each for run in runs for each in run.suppressions))
    if not (comments or config.allow):
        return result._replace(findings=findings), []
    from attrlint.project.allow import apply_allow

    rules = selected_rules(config.options)
    findings, by_comments = apply_comments(findings, comments, rules)
    findings, by_entries = apply_allow(findings, config, rules)
    # What a link withdrew still needs its comment when the module is checked alone.
    alone = (each for run in runs for each in run.unlinked_findings)
    needed = {each.origin for each in by_comments + apply_comments(alone, comments, rules)[1]}
    damaged = {error.path for error in result.errors}
    idle = IdleWaivers(
        [c for c in comments if c.origin not in needed and str(c.origin.module) not in damaged],
        (),
        selectors_of(rules.values()),
        selectors_of(catalogue(config.options.rule_dirs).values()),
    )
    remarks, excused = apply_allow(list(check_waivers(rules.values(), idle)), config, rules)
    waived: list[Waived] = [*by_comments, *by_entries, *excused]
    if plan.is_whole and not result.errors:
        used = {each.origin for each in waived}
        entries = [each for each in config.allow if each.origin not in used]
        remarks += check_waivers(rules.values(), idle._replace(comments=(), entries=entries))
    return result._replace(findings=findings, waived=waived), remarks


def _joined(runs: Sequence[Run]) -> CheckResult:
    """Programs can share modules, whose findings are then reported and counted once."""
    results = [run.result for run in runs]
    if len(results) == 1:
        return results[0]
    errors = [each for result in results for each in result.errors]
    findings = list(dict.fromkeys(each for result in results for each in result.findings))
    modules = list({each.id: each for result in results for each in result.modules}.values())
    skipped = [each for result in results for each in result.skipped]
    coverage = joined(result.coverage for result in results)
    linked = [result.summary for result in results if result.summary.linked]
    summary = summary_of(modules)._replace(
        declarations=sum(each.declarations for each in linked),
        resolved=sum(each.resolved for each in linked),
        linked=bool(linked),
        copies=sum(each.copies for each in linked),
    )
    return CheckResult(findings, errors, summary, (), modules, skipped=skipped, coverage=coverage)


def _with_omissions(result: CheckResult, plan: Plan) -> CheckResult:
    """Add what never reached a run. To have read nothing is not to pass."""
    errors = distinct_errors([*plan.errors, *result.errors])
    if not (result.modules or errors or plan.is_all_excluded):
        errors.append(InputError("no IR was read: the inputs are all excluded, or empty"))
    if result.modules and not (plan.is_for_hook or any(e.has_rules for e in result.modules)):
        errors.append(InputError(_NO_RULE_RAN))
    skipped = list(dict.fromkeys([*plan.skipped, *result.skipped]))
    return result._replace(
        errors=errors,
        summary=result.summary._replace(skipped=len(skipped)),
        skipped=skipped,
    )


def _with_baseline(result: CheckResult, plan: Plan) -> CheckResult:
    path = plan.config.baseline
    if path is None:
        return result
    from attrlint.project.baseline import compare_with
    from attrlint.project.baseline.file import load_baseline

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
    from attrlint.project.allow import with_severity

    rules = selected_rules(config.options)
    return result._replace(
        findings=[with_severity(each, config, rules) for each in result.findings],
        waived=[w._replace(finding=with_severity(w.finding, config, rules)) for w in result.waived],
    )
