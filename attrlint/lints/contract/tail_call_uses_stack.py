"""A `tail` call that is given a pointer into its caller's stack."""

from collections.abc import Callable
from functools import cache, partial

from attrlint.analysis.unit import Unit, once_per_unit
from attrlint.flow import (
    MEMORY_INTRINSICS,
    FunctionFlow,
    faults,
    source_values,
    uses,
)
from attrlint.ir.effects import touches_nothing
from attrlint.ir.model import Call, Function, Instruction
from attrlint.lints.context import Context, Help
from attrlint.lints.registry import rule
from attrlint.model.findings import Severity

# The call copies a `byval` argument before the frame goes.
_HELP = Help(
    "remove the `tail` marker",
    "pass memory that outlives the caller; if no tail call was asked for, the compiler is at fault",
)
_NOT_ACCESSED = frozenset({"byval", "inalloca", "swifterror", "readnone"})


@rule("tail-call-uses-stack")
def check(context: Context) -> None:
    module = context.unit.module
    if not module.calls.may_have_tail_calls():
        return
    with_alloca = set(module.bodies.with_opcode("alloca"))
    for function in module.symbols.definitions:
        if function in with_alloca or "byval" in function.shape.names:
            _check_function(context, function)


def _check_function(context: Context, function: Function) -> None:
    elsewhere: set[str] = set()
    for offset, pointers in context.unit.module.calls.tail_call_pointers(function):
        if elsewhere.issuperset(pointers):
            continue
        flow = context.unit.flow.of(function)
        if any(_is_on_stack(flow, value) for value in source_values(flow, pointers, offset)):
            _check_tail_call(context, flow, flow.body.at(offset))
        else:
            elsewhere.update(pointers)


def _is_on_stack(flow: FunctionFlow, value: str) -> bool:
    """Whether a value is an alloca or a `byval` parameter."""
    param = flow.param(value)
    return "byval" in param.names if param else flow.body.opcode(value) == "alloca"


def _check_tail_call(context: Context, flow: FunctionFlow, instruction: Instruction) -> None:
    unit = context.unit
    call = instruction.call
    assert call is not None
    callee = unit.module.symbols.resolve(call.callee)
    if callee and not call.shape.same_type(callee.shape):
        callee = None
    for index, param in enumerate(call.shape.params_with(callee.shape if callee else None)):
        if param.type.kind != "ptr" or param.names & _NOT_ACCESSED:
            continue
        value = instruction.operands[index].value
        found = faults(
            flow, value, call.offset, lambda s: s if _is_on_stack(flow, s.value) else None
        )
        if found and (severity := _access_by_callee(unit, call, callee, index)):
            kind = "the alloca" if found[0].kind == "alloca" else "the `byval`"
            context.report(
                f"this `{unit.module.calls.tail_marker(call)}` call passes {kind} "
                f"{context.object_name(flow.function, found[0].value)} "
                f"as {context.subject(call.callee, index + 1)}",
                at=unit.locate(call, index + 1),
                severity=severity,
                symbol=call.callee,
                parameter=index + 1,
                why="a tail call may not use its caller's stack, so stores to the object are "
                "deleted",
                help=context.advice(_HELP),
            )


def _access_by_callee(
    unit: Unit, call: Call, callee: Function | None, index: int
) -> Severity | None:
    """Error if the callee accesses a pointer argument, warning if it may."""
    if call.is_intrinsic:
        return "error" if (call.callee or "").startswith(MEMORY_INTRINSICS) else None
    attributes = unit.module.sites.attributes(call)
    attributes = attributes | (unit.module.sites.attributes(callee) if callee else {})
    if touches_nothing(attributes):
        return None
    if not (callee and callee.is_definition) or index >= len(callee.shape.params):
        return "warning"
    return _body_accesses(unit)(callee, index)


@once_per_unit
def _body_accesses(unit: Unit) -> Callable[[Function, int], Severity | None]:
    return cache(partial(_body_access, unit))


def _body_access(unit: Unit, callee: Function, index: int) -> Severity | None:
    flow = unit.flow.of(callee)
    found = list(uses(flow, flow.parameter(index + 1)))
    if any(use.access and use.is_certain for use in found):
        return "error"
    return "warning" if any(use.instruction.opcode != "icmp" for use in found) else None
