"""From a signature as a module writes it to one that stands alone."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import Literal

from attrlint.ir.layout import DataLayout
from attrlint.ir.model import Attribute, Param, Shape, Type, make_param, shared_shape
from attrlint.ir.types import TypeTable
from attrlint.model.signatures import (
    KEPT_ATTRIBUTES,
    MEMORY_ATTRIBUTES,
    Pointee,
    Scalar,
    Signature,
    Value,
    natural_offsets,
)

_MAX_PARTS = 256
_MEMO_LIMIT = 1 << 16
_portable_values: dict[tuple[Param, DataLayout], "Value"] = {}
_portable: dict[tuple[Shape, DataLayout], "Signature"] = {}


@lru_cache(maxsize=_MEMO_LIMIT)
def essentials(shape: Shape) -> Shape:
    """A shape without its optimisation hints. Two sites agree plainly if theirs are one object."""
    params = tuple(map(_essential_param, shape.params))
    result = _essential_param(shape.result)
    return shared_shape(shape.convention, result, params, shape.fixed, shape.variadic)


def signature_of(shape: Shape, types: TypeTable) -> Signature:
    signature = _portable.get((shape, types.layout))
    if signature is not None:
        return signature
    if (essentials(shape).result, essentials(shape).params) != (shape.result, shape.params):
        signature = signature_of(essentials(shape), types)
    else:
        values = [_shared_value(param, types) for param in (shape.result, *shape.params)]
        signature = Signature(
            shape.convention, values[0], tuple(values[1:]), shape.fixed, shape.variadic
        )
    if all(map(_is_portable, (signature.result, *signature.params))):
        if len(_portable) > _MEMO_LIMIT:
            _portable.clear()
            _portable_values.clear()
        _portable[shape, types.layout] = signature
    return signature


def inherit(call: Shape, callee: Shape) -> Shape:
    """The attributes that LLVM uses for a direct call of the callee's own type."""
    params = (*map(_inherit, call.params, callee.params), *call.params[len(callee.params) :])
    result = _inherit(call.result, callee.result)
    return shared_shape(call.convention, result, params, call.fixed, call.variadic)


@lru_cache(maxsize=_MEMO_LIMIT)
def _essential_param(param: Param) -> Param:
    kept = (
        KEPT_ATTRIBUTES | {"alignstack"}
        if param.names.isdisjoint(MEMORY_ATTRIBUTES)
        else KEPT_ATTRIBUTES | {"align", "alignstack"}
    )
    return make_param(param.type, sorted((a for a in param.attrs if a.name in kept), key=str))


def _inherit(written: Param, declared: Param) -> Param:
    """`align` is not among the attributes gained, even beside `byval`."""
    missing = (declared.names & KEPT_ATTRIBUTES) - written.names
    gained: list[Attribute] = [attr for attr in declared.attrs if attr.name in missing]
    return make_param(written.type, [*written.attrs, *gained]) if gained else written


def _is_portable(value: Value) -> bool:
    """A named type means something else in the next module."""
    return "%" not in value.type and not (value.pointee and "%" in value.pointee.type)


def _shared_value(param: Param, types: TypeTable) -> Value:
    value = _portable_values.get((param, types.layout))
    if value is None:
        value = _value(param, types)
        if _is_portable(value):
            _portable_values[param, types.layout] = value
    return value


def _value(param: Param, types: TypeTable) -> Value:
    resolved = types.resolve(param.type)
    text = param.type.text
    if resolved.kind == "ptr":
        text = f"ptr addrspace({resolved.number})" if resolved.number else "ptr"
    size = types.size(param.type)
    aggregate: Literal["", "struct", "array"] = ""
    if resolved.kind == "struct" or resolved.kind == "array":
        aggregate = resolved.kind
    placed = list(islice(_flatten(resolved, types, 0, 0), _MAX_PARTS + 1))
    if len(placed) > _MAX_PARTS:
        placed = [(0, Scalar("block", 8 * (size or 0)))]
    offsets, parts = tuple(at for at, _ in placed), tuple(part for _, part in placed)
    return Value(
        text,
        parts,
        aggregate,
        size,
        param.names & KEPT_ATTRIBUTES,
        _pointee(param, types),
        () if offsets == natural_offsets(parts) else offsets,
        (param.number("alignstack") or 0) if aggregate else 0,
    )


def _pointee(param: Param, types: TypeTable) -> Pointee | None:
    pointee = param.pointee
    if pointee is None:
        return None
    natural = types.align(pointee)
    align = param.number("alignstack") or param.number("align") or natural
    is_array = types.resolve(pointee).kind == "array"
    return Pointee(pointee.text, types.size(pointee), align, natural, is_array)


def _flatten(of: Type, types: TypeTable, depth: int, at: int) -> Iterator[tuple[int, Scalar]]:
    """Each scalar, with the byte at which it starts."""
    of = types.resolve(of)
    if of.kind in ("struct", "array"):
        size = types.size(of)
        if size is None and (depth or of.kind == "array"):
            yield at, Scalar("other", 0)
        elif size != 0 and of.kind == "struct":
            for member, offset in zip(of.members, types.field_offsets(of), strict=True):
                yield from _flatten(member, types, depth + 1, at + offset)
        elif size:
            for offset in range(0, size, size // of.number):
                yield from _flatten(of.members[0], types, depth + 1, at + offset)
    elif of.kind == "int" or of.kind == "ptr" or of.kind == "float" or of.kind == "vector":
        yield at, Scalar(of.kind, types.bits(of))
    elif of.kind != "void":
        yield at, Scalar("other", 0)
