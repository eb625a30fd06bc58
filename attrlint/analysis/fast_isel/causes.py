"""Why FastISel would refuse a signature, whatever the operands are."""

from collections.abc import Iterator
from typing import NamedTuple

from attrlint.analysis.fast_isel.counts import first_overflow, fits_in_registers
from attrlint.analysis.fast_isel.operands import machine_type, members, type_names
from attrlint.ir.model import Param, Shape
from attrlint.ir.types import TypeTable
from attrlint.targets.fast_isel import Limits, ResultRegisters

ATTRIBUTES = frozenset({
    "byval", "sret", "inreg", "nest", "inalloca", "preallocated",
    "swiftself", "swifterror", "swiftasync",
})  # fmt: skip


class Cause(NamedTuple):
    # One of `ATTRIBUTES`, or "parameter-type", "result-type", "argument-count", "varargs",
    # "convention", "tail", "invoke", "indirect" or "bundle".
    name: str
    # A clause for a message or, for a parameter, what is said of it, such as "is `sret`".
    text: str
    # From 1; 0 is the result and None the whole signature.
    parameter: int | None = None


def attribute_cause(shape: Shape, limits: Limits, types: TypeTable) -> Cause | None:
    if shape.names.isdisjoint(limits.refused_attributes):
        return None
    for position, param in enumerate(shape.params, 1):
        for name in sorted(param.names & limits.refused_attributes):
            text = f"is `{name}`"
            if name != "byval" or not limits.byval_bytes:
                return Cause(name, text, position)
            size = (types.size(param.pointee) if param.pointee else None) or 0
            if size > limits.byval_bytes:
                text += f" with {size} bytes, over the {limits.byval_bytes} that it copies"
                return Cause(name, text, position)
    return None


def signature_causes(
    shape: Shape, limits: Limits, registers: ResultRegisters, types: TypeTable
) -> Iterator[Cause]:
    """Every cause but an attribute. Operands can excuse some, so there may be several."""
    if not _takes_convention(shape, limits):
        yield Cause("convention", f"the convention is `{shape.convention}`")
    if shape.variadic and not limits.variadic:
        yield Cause("varargs", "the signature is variadic")
    if limits.params is not None:
        for position, param in enumerate(shape.params, 1):
            if limits.params.isdisjoint(type_names(param, types)):
                text = f"has type {_described(param, limits.params, types)}"
                yield Cause("parameter-type", text, position)
    arguments = [machine_type(param.type, types) for param in shape.params]
    if overflow := first_overflow(arguments, limits):
        text = "does not fit in the registers that it handles"
        yield Cause("argument-count", text, overflow)
    if shape.result.type.kind != "void":
        yield from _result_causes(shape.result, limits, registers, types)


def _takes_convention(shape: Shape, limits: Limits) -> bool:
    if limits.void_in_any_convention and shape.result.type.kind == "void":
        return True
    is_listed = limits.conventions is None or shape.convention in limits.conventions
    return is_listed and shape.convention not in limits.refused_conventions


def _result_causes(
    result: Param, limits: Limits, registers: ResultRegisters, types: TypeTable
) -> Iterator[Cause]:
    parts = members(result.type, types)
    text = f"the result has type {_described(result, limits.results, types)}"
    is_listed = limits.results is None or limits.results & type_names(result, types)
    if not fits_in_registers(parts, registers):
        yield Cause("result-type", f"{text}, which does not fit in registers", 0)
    elif not is_listed or any(part.names & limits.refused_members for part in parts):
        yield Cause("result-type", text, 0)


def _described(param: Param, accepted: frozenset[str] | None, types: TypeTable) -> str:
    """The type, with the extensions that would have been accepted in place of its own."""
    name = machine_type(param.type, types).name
    others = sorted(entry for entry in accepted or () if entry.startswith(f"{name} "))
    own = next((extension for extension in ("signext", "zeroext") if extension in param.names), "")
    if not others:
        return f"`{param.type.text}`"
    if own:
        return f"`{param.type.text}` with `{own}`"
    wanted = " or ".join(f"`{entry.partition(' ')[2]}`" for entry in others)
    return f"`{param.type.text}` without {wanted}"
