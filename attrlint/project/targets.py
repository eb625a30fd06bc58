"""Check the same inputs for several targets, and give what holds on more than one only once."""

from collections.abc import Sequence

from attrlint.model.findings import Finding
from attrlint.model.ids import ModuleId
from attrlint.project.programs import Group, Plan
from attrlint.run.check import Run


def for_each_target(plan: Plan, triples: Sequence[str]) -> Plan:
    """The plan with each group once for each triple."""
    groups = [
        Group(inputs, options._replace(target=options.target._replace(triple=triple)))
        for triple in triples
        for inputs, options in plan.groups
    ]
    return plan._replace(groups=groups, targets=tuple(triples))


def across_targets(plan: Plan, runs: Sequence[Run]) -> list[Run]:
    """The runs of a plan's groups, made such that merging them counts nothing twice."""
    triples = [group.options.target.triple or "" for group in plan.groups]
    findings = _with_targets(triples, runs)
    modules = [module for run in runs for module in run.result.modules]
    without_target = {module.id for module in modules if not module.has_target}
    with_rules = {module.id for module in modules if module.has_rules}
    adjusted = []
    for triple, run in zip(triples, runs, strict=True):
        own = run.result
        result = own._replace(
            findings=[findings[_likeness(finding)] for finding in own.findings],
            modules=[
                m._replace(has_target=m.id not in without_target, has_rules=m.id in with_rules)
                for m in own.modules
            ],
            declared=own.declared if triple == plan.targets[0] else (),
        )
        adjusted.append(run._replace(result=result))
    return adjusted


def shown_module(plan: Plan, id: ModuleId, triple: str) -> str:
    """What an audit calls a module, which it lists once for each of several targets."""
    return f"{id} ({triple})" if plan.targets else str(id)


def _with_targets(triples: Sequence[str], runs: Sequence[Run]) -> dict[Finding, Finding]:
    """For each likeness, its first finding, naming every triple that has one."""
    found: dict[Finding, Finding] = {}
    for triple, run in zip(triples, runs, strict=True):
        for finding in run.result.findings:
            first = found.get(_likeness(finding), finding)
            targets = tuple(dict.fromkeys((*first.targets, triple)))
            found[_likeness(finding)] = first._replace(targets=targets)
    return found


def _likeness(finding: Finding) -> Finding:
    """A finding less what no user sees of it."""
    return finding._replace(cause=None)
