"""The memory that a body visibly touches, against what is promised of it."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from attrlint.abi.libc import writes_first
from attrlint.analysis.edges import edges
from attrlint.analysis.promises.stated import BrokenPromise, PromiseSite, defined_limits
from attrlint.analysis.source_names import object_name
from attrlint.analysis.unit import Unit, once_per_unit
from attrlint.flow import (
    MEMORY_INTRINSICS,
    FunctionFlow,
    Use,
    every_callee,
    is_unavoidable,
    sole_source,
    uses,
)
from attrlint.ir.model import Function, Instruction
from attrlint.model.signatures import Promises

_LEFT_ALONE = ("byval", "readnone")
_WRITERS = ("store", "atomicrmw", "cmpxchg", "llvm.mem")
_CALLS = ("call", "invoke")


class _GlobalWrite(NamedTuple):
    # Such as "`@g`".
    place: str
    instruction: Instruction
    is_unavoidable: bool


def broken_memory_promises(
    unit: Unit, function: Function, promises: Promises
) -> Iterator[BrokenPromise]:
    limits = promises.limits
    for position, param in enumerate(function.shape.params, 1):
        if "byval" in param.names:
            # The limits are on the caller's memory, and this is the callee's own copy.
            if position in promises.unwritten:
                yield from _through_parameter(unit, function, position, True, False, True)
        elif param.type.kind == "ptr":
            no_write = position in promises.unwritten or "writes-no-argument" in limits
            no_read = position in promises.unread or "reads-no-argument" in limits
            # Other address spaces may be constant, which `memory(none)` lets a function read.
            no_read = no_read and not param.type.number
            is_own = position in promises.unwritten | promises.unread
            if no_write or no_read:
                yield from _through_parameter(unit, function, position, no_write, no_read, is_own)
    if "writes-no-global" in limits and (write := _global_write(unit, function)):
        at = unit.locate_instruction(write.instruction, "written here")
        promise = "is said to write nothing" + (
            "" if "writes-no-argument" in limits else " but its arguments"
        )
        yield BrokenPromise(None, promise, f"writes {write.place}", at, write.is_unavoidable)


def doubtful_limits(unit: Unit) -> Iterator[PromiseSite]:
    """The definitions whose own memory attributes a glance at the body cannot confirm."""
    limited, module = defined_limits(unit), unit.module
    may_write_global = _may_write_globals(unit) if limited else set()
    for name, limits in limited.items():
        function = module.functions[name]
        is_doubtful = "writes-no-global" in limits and name in may_write_global
        if "writes-no-argument" in limits and "ptr" in function.shape.kinds and not is_doubtful:
            is_doubtful = _may_touch_arguments(unit, function, "reads-no-argument" in limits)
        if is_doubtful:
            yield PromiseSite(function, function, Promises(limits=limits))


def _may_touch_arguments(unit: Unit, function: Function, or_read: bool) -> bool:
    params = function.shape.params
    # The optimiser marks each pointer that it has found to be left alone.
    pointers = [e for e in params if e.type.kind == "ptr" and e.names.isdisjoint(_LEFT_ALONE)]
    may_read = or_read and any(not pointer.type.number for pointer in pointers)
    may_write = any("readonly" not in pointer.names for pointer in pointers)
    words = (*_WRITERS, *_CALLS, "load") if may_read else (*_WRITERS, *_CALLS)
    return (may_read or may_write) and unit.module.bodies.of(function).may_have(*words)


def _may_write_globals(unit: Unit) -> set[str]:
    """The limited definitions that may write a variable, or call one that has no such limit."""
    module, limited = unit.module, defined_limits(unit)
    bounds = [
        bound
        for name, limits in limited.items()
        if "writes-no-global" in limits
        for bound in (module.functions[name].offset, module.symbols.limit(module.functions[name]))
    ]
    variables = [name for name in module.mentions.by_name if _is_the_programs(unit, name)]
    if not (bounds and variables):
        return set()
    mentions = (at for name in variables for at in module.mentions.by_name[name])
    suspects = [
        user.offset
        for _, user in module.mentions.users(at for at in mentions if bisect_right(bounds, at) % 2)
        if user.opcode not in ("load", "icmp")
    ]
    suspects += [
        offset
        for edge in edges(unit)
        if edge.callee.is_definition and "writes-no-global" not in limited.get(edge.symbol, ())
        for offset in edge.offsets
        if bisect_right(bounds, offset) % 2
    ]
    return {holder.name for offset in suspects if (holder := module.symbols.function_at(offset))}


def _through_parameter(
    unit: Unit, function: Function, position: int, no_write: bool, no_read: bool, is_own: bool
) -> Iterator[BrokenPromise]:
    flow = unit.flow.of(function)
    pointer = flow.parameter(position)
    touches = [(use, _is_write(unit, use)) for use in uses(flow, pointer, enters=every_callee)]
    # A function that may write may also read back what it wrote.
    no_read = no_read and (no_write or all(writes is False for _, writes in touches))
    certain = [(use, writes) for use, writes in touches if use.is_certain]
    for is_write, verb, past in ((True, "write", "written"), (False, "read", "read")):
        if no_write if is_write else no_read:
            found = [use for use, writes in certain if writes == is_write and use.can_run()]
            if found:
                first = min(found, key=lambda use: use.entry.offset)
                subject = "it" if is_own else object_name(unit, function, pointer)
                yield BrokenPromise(
                    position if is_own else None,
                    f"is said not to be {past} through"
                    if is_own
                    else f"is said to {verb} no argument",
                    f"{verb}s through {subject}",
                    unit.locate_instruction(first.instruction, f"{past} here"),
                    is_unavoidable(flow, found),
                )
                return


def _is_write(unit: Unit, use: Use) -> bool | None:
    """Whether the use writes. None if the use is not seen to touch the memory."""
    if touched := use.access:
        return None if touched.size == 0 else touched.writes
    call = use.instruction.call
    callee = unit.module.symbols.resolve(call.callee) if call else None
    is_library = callee and not callee.is_definition and writes_first(callee.name)
    return True if is_library and use.operand == 0 else None


def _global_write(unit: Unit, function: Function) -> _GlobalWrite | None:
    """The first that the function makes, itself or by a call; one on every path is preferred."""
    known = _known_writes(unit)
    callers = [(function, _callees(unit, function))]
    while callers:
        callee = next((found for found in callers[-1][1] if found not in known), None)
        if callee:
            # A recursive call finds this entry, and adds nothing.
            known[callee] = None
            callers.append((callee, _callees(unit, callee)))
        elif (finished := callers.pop()[0]) and callers:
            known[finished] = _first_write(unit, unit.flow.of(finished), is_outermost=False)
    return _first_write(unit, unit.flow.of(function), is_outermost=True)


def _callees(unit: Unit, function: Function) -> Iterator[Function]:
    flow = unit.flow.of(function)
    if flow.body.may_have(*_CALLS):
        yield from filter(None, (_callee(unit, step) for step in flow.blocks.live_instructions()))


def _callee(unit: Unit, step: Instruction) -> Function | None:
    """The definition that an instruction calls."""
    callee = unit.module.symbols.resolve(step.call.callee) if step.call else None
    return callee if callee and callee.is_definition else None


def _first_write(unit: Unit, flow: FunctionFlow, is_outermost: bool) -> _GlobalWrite | None:
    """`_global_write`, once it is known for the callees."""
    if not flow.body.may_have(*_WRITERS, *_CALLS):
        return None
    found = {}
    for step in flow.blocks.live_instructions():
        if step.opcode in _WRITERS or (
            step.operands and step.callee.startswith(MEMORY_INTRINSICS, 1)
        ):
            pointer = step.operands[step.opcode == "store"].value
            if place := _outer_place(unit, flow, pointer, is_outermost):
                found[step.offset] = _GlobalWrite(place, step, True)
        elif (callee := _callee(unit, step)) and (write := _known_writes(unit)[callee]):
            found[step.offset] = write
    certain = {offset: write for offset, write in found.items() if write.is_unavoidable}
    if flow.blocks.on_every_path(certain):
        return next(iter(certain.values()))
    return next((write._replace(is_unavoidable=False) for write in found.values()), None)


def _outer_place(unit: Unit, flow: FunctionFlow, pointer: str, is_outermost: bool) -> str:
    """A global, or what a pointer in a global or an argument leads to. Empty for all else."""
    source = sole_source(flow, pointer)
    read = source.access if source.kind == "load" else None
    if read:
        source = sole_source(flow, read.address.base)
    if source.symbol and _is_the_programs(unit, source.symbol):
        name = object_name(unit, flow.function, source.value)
        return f"through the pointer in {name}" if read else name
    # An inner function's argument may lead to its caller's locals.
    if not (read and is_outermost and source.kind == "parameter"):
        return ""
    # The function may put a pointer of its own there.
    if any(_is_write(unit, u) is not False for u in uses(flow, source.value, enters=every_callee)):
        return ""
    return f"through a pointer that it loads from {object_name(unit, flow.function, source.value)}"


def _is_the_programs(unit: Unit, name: str) -> bool:
    """Whether this is a writable variable of the program's own.

    Coverage and sanitizers keep their counters and shadows under reserved names.
    """
    variable = None if name.startswith("__") else unit.module.variables.get(name)
    return variable is not None and not variable.is_constant


@once_per_unit
def _known_writes(_unit: Unit) -> dict[Function, _GlobalWrite | None]:
    """What each function that is called writes."""
    return {}
