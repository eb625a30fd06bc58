"""What an argument is proved to point to: how many bytes, and how well aligned."""

from math import gcd
from typing import NamedTuple

from attrlint.analysis.unit import Unit
from attrlint.flow import FunctionFlow, Source, sources
from attrlint.ir.model import Call, Instruction, Param, Variable
from attrlint.ir.values import integer


class Guarantee(NamedTuple):
    size: int = 0
    align: int = 1


def argument_guarantee(unit: Unit, call: Call, position: int) -> Guarantee:
    """From the pointer's origin and the call's own attributes. A callee's are only its wishes."""
    stated, flow = _stated(unit, call.shape.at(position)), unit.flow.at(call.offset)
    if flow is None:
        return stated
    origins = sources(flow, flow.operand(call, position), call.offset)
    found = [_of_pointer(unit, flow, source) for source in origins] or [Guarantee()]
    size, align = map(min, zip(*found, strict=True))
    return Guarantee(max(stated.size, size), max(stated.align, align))


def _of_pointer(unit: Unit, flow: FunctionFlow, source: Source) -> Guarantee:
    size, align = Guarantee() if source.part else _of_base(unit, flow, source)
    is_inside = not source.stride and 0 <= source.offset <= size
    return Guarantee(
        size - source.offset if is_inside else 0, gcd(align, source.offset, source.stride)
    )


def _of_base(unit: Unit, flow: FunctionFlow, source: Source) -> Guarantee:
    if param := flow.param(source.value):
        return _stated(unit, param)
    if source.symbol:
        variable = unit.module.symbols.variable(source.symbol)
        # An `extern_weak` one may be null.
        is_there = variable and variable.linkage != "extern_weak"
        return _of_object(unit, variable, 1) if variable and is_there else Guarantee()
    step = flow.body.definition(source.value, 0, ("alloca", "call", "invoke"))
    if step is None:
        return Guarantee()
    if step.call:
        return _stated(unit, step.call.shape.result)
    count = integer(step.operands[0].value) if step.operands else 1
    return _of_object(unit, step, max(count or 0, 0))


def _stated(unit: Unit, param: Param) -> Guarantee:
    """`byval` and its kin name an object too, but only the copy is sure to be aligned for it."""
    size = (param.pointee and unit.types.size(param.pointee)) or 0
    return Guarantee(max(size, param.number("dereferenceable") or 0), param.number("align") or 1)


def _of_object(unit: Unit, stored: Instruction | Variable, count: int) -> Guarantee:
    written, align = unit.module.stored_object(stored)
    return Guarantee((unit.types.size(written) or 0) * count, align or unit.types.align(written))
