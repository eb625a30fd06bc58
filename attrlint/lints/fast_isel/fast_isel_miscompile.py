"""Attributes that FastISel accepts and then gets wrong."""

from attrlint.analysis.edges import edges
from attrlint.analysis.fast_isel.causes import ATTRIBUTES
from attrlint.analysis.fast_isel.predict import call_cause, formals_cause
from attrlint.analysis.fast_isel.selector import selector_for, subject
from attrlint.ir.model import Call, Function, Shape
from attrlint.lints.context import Context
from attrlint.lints.registry import rule


@rule("fast-isel-miscompile")
def check(context: Context) -> None:
    functions = context.unit.module.functions.values()
    marked = [function for function in functions if not function.shape.names.isdisjoint(ATTRIBUTES)]
    if not marked:
        return
    for function in marked:
        _misread_formals(context, function)
    for edge in edges(context.unit):
        if edge.effective is not edge.written:
            for call in edge.calls():
                _lost_inheritance(context, call, edge.effective, edge.callee)


def _misread_formals(context: Context, function: Function) -> None:
    unit = context.unit
    selector = selector_for(unit, function, function.shape)
    if selector is None or formals_cause(unit, function, selector):
        return
    for position, param in enumerate(function.shape.params, 1):
        for name in param.names & selector.formals.miscompiled_attributes:
            body = unit.module.bodies.of(function)
            if any(body.users(formal) for formal in body.parameters[position - 1 :]):
                context.report(
                    f"{subject(unit, function)} miscompiles the formal arguments of "
                    f"{context.quoted(function.name)}: "
                    f"{context.parameter_name(function.name, position)} is `{name}`",
                    at=unit.locate(function, position),
                    symbol=function.name,
                    parameter=position,
                    why="callers pass it in a register of its own, but at -O0 it and every later "
                    "parameter are read from the wrong registers",
                    help=f"compile with `-fast-isel=0`, or pass a plain pointer without `{name}`",
                )


def _lost_inheritance(context: Context, call: Call, effective: Shape, callee: Function) -> None:
    unit = context.unit
    caller = unit.module.symbols.function_at(call.offset)
    selector = caller and selector_for(unit, caller, call.shape)
    # SelectionDAG gets it right, so a call that falls back anyway is safe.
    if not (caller and selector) or call_cause(unit, call, caller, selector):
        return
    for position, param in enumerate(effective.params, 1):
        if param.pointee and unit.types.size(param.pointee) == 0:
            continue
        inherited = param.names - call.shape.at(position).names
        for name in inherited & selector.call.miscompiled_attributes:
            context.report(
                f"{subject(unit, caller)} miscompiles this call to {context.quoted(callee.name)}: "
                f"{context.parameter_name(callee.name, position)} is `{name}` on the callee only",
                at=unit.locate(call, position),
                symbol=callee.name,
                parameter=position,
                why="at -O0 no copy is made, so the callee's writes reach the caller's object",
                help=f"write `{name}` on the call too",
                related=[unit.locate_callee(callee, position)],
            )
