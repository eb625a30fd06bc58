"""Attributes and shapes that the target's back end ignores or refuses."""

from collections.abc import Iterator, Sequence

from attrlint.abi.lowering import Allocator
from attrlint.abi.returns import result_place
from attrlint.analysis.edges import edges
from attrlint.analysis.producers import Quirk, has_quirk
from attrlint.analysis.unit import Unit, once_per_unit
from attrlint.flow import uses
from attrlint.ir.model import Function, Shape, Site
from attrlint.lints.context import Context
from attrlint.lints.registry import rule
from attrlint.model.findings import Severity
from attrlint.model.names import quoted
from attrlint.targets import Target

_Problem = tuple[int | None, Severity, str, str, str]


@rule("unsupported-attribute")
def check(context: Context) -> None:
    unit = context.unit
    target = unit.target
    if target is None:
        return
    if "x86_intrcc" in {shape.convention for shape in unit.module.shapes}:
        _interrupt_handlers(context)
    if not target.rejected and target.byval != "ignored":
        return
    for sites, symbol, shape in _lowered_sites(unit):
        for position, severity, problem, why, advice in _problems(unit, target, sites[0], shape):
            for site in sites:
                context.report(
                    f"{context.subject(symbol, position)} {problem}",
                    at=unit.locate(site, position),
                    severity=severity,
                    symbol=symbol,
                    parameter=position,
                    why=why,
                    help=advice,
                    group=f"{problem}, as at {sites[0].offset}" if len(sites) > 1 else "",
                )


def _lowered_sites(unit: Unit) -> Iterator[tuple[Sequence[Site], str | None, Shape]]:
    """Each definition, and each kind of call to a function that is not defined here."""
    module = unit.module
    for function in module.functions.values():
        if function.is_definition:
            yield [function], function.name, function.shape
    for edge in edges(unit):
        if not edge.callee.is_definition or not edge.effective.names <= edge.callee.shape.names:
            yield list(edge.calls()), edge.symbol, edge.effective
    for group in module.calls.groups:
        if group.callee is None and (
            calls := [call for call in group.calls() if not module.calls.is_assembly(call)]
        ):
            yield calls, None, group.shape


def _problems(unit: Unit, target: Target, site: Site, shape: Shape) -> Iterator[_Problem]:
    if isinstance(site, Function) and unit.module.sites.is_always_inlined(site):
        return
    refused = f"the {target.name} back end refuses it"
    for position, param in enumerate(shape.params, 1):
        for name in sorted(param.names.intersection(target.rejected)):
            # A `byval` definition compiles on BPF; only a call to it does not.
            is_latent = (
                name == "byval" and isinstance(site, Function) and site.name not in _callees(unit)
            )
            severity: Severity = "warning" if is_latent else "error"
            yield position, severity, f"has `{name}`", refused, "pass a plain pointer instead"
        if "byval" in param.names and target.byval == "ignored":
            yield (
                position,
                _ignored_byval_severity(unit, site, position),
                f"is `byval`, which {target.name} ignores",
                "no copy is made, so the callee's writes reach the caller's object",
                "copy the object in the caller and pass a plain pointer",
            )
    signature = unit.signature(shape)
    if "variadic" in target.rejected and shape.variadic and isinstance(site, Function):
        yield None, "error", "is variadic", refused, "give it fixed parameters"
    if "stack" in target.rejected:
        allocator = Allocator(target)
        for position, value in enumerate(signature.params, 1):
            if any(space == "stack" for space, _, _ in allocator.place(value)):
                problem = f"does not fit in the {target.int_registers} argument registers"
                yield position, "error", problem, refused, "pass a pointer to a struct instead"
                break
    if "sret" in target.rejected and result_place(signature.result, target) is None:
        problem = f"returns `{signature.result.type}`, which needs a hidden `sret`"
        yield 0, "error", problem, refused, "return it through a plain pointer parameter"


@once_per_unit
def _callees(unit: Unit) -> set[str]:
    return {edge.callee.name for edge in edges(unit)}


def _ignored_byval_severity(unit: Unit, site: Site, position: int) -> Severity:
    if _writes_to(unit, site, position):
        return "error"
    return "note" if has_quirk(unit, Quirk.SHARES_BYVAL_ON_VE) else "warning"


def _writes_to(unit: Unit, site: Site, position: int) -> bool:
    if not isinstance(site, Function):
        return False
    flow = unit.flow.of(site)
    touched = (use.access for use in uses(flow, flow.parameter(position)) if use.is_certain)
    return any(access and access.writes for access in touched)


def _interrupt_handlers(context: Context) -> None:
    unit, module = context.unit, context.unit.module
    for name, function in module.functions.items():
        count = len(function.shape.params)
        if function.shape.convention == "x86_intrcc" and function.is_definition and count > 2:
            context.report(
                f"interrupt handler {quoted(name)} takes {count} parameters",
                at=unit.locate(function, 3),
                symbol=name,
                parameter=3,
                why="`llc` aborts on it",
                help="take only the `byval` frame and, optionally, the error code",
            )
    for group in module.calls.groups:
        if group.shape.convention == "x86_intrcc":
            for call in group.calls():
                context.report(
                    f"{quoted(group.callee)} is an interrupt handler, but is called directly",
                    at=unit.locate(call),
                    symbol=group.callee,
                    why="`llc` aborts on it",
                    help="move the work to an ordinary function and call that",
                )
