"""A signature as the text of an IR declaration that can be pasted into any module."""

import re

from attrlint.ir.model import Shape, Type
from attrlint.ir.types import TypeTable
from attrlint.model.signatures import (
    ABI_ATTRIBUTES,
    MEMORY_ATTRIBUTES,
    Pointee,
    Scalar,
    Signature,
    Value,
)

_FLOATS = {16: "half", 32: "float", 64: "double", 80: "x86_fp80", 128: "fp128"}
# `noext` moves nothing, but SystemZ's back end can be told to insist on it.
_WRITTEN = sorted(ABI_ATTRIBUTES | {"noext"})


def declaration_of(symbol: str, signature: Signature) -> str:
    """It has only the attributes that decide how values travel."""
    params = [spelled(value) for value in signature.params[: signature.fixed]]
    if signature.variadic:
        params.append("...")
    convention = [] if signature.convention in ("", "ccc") else [signature.convention]
    result = [*attributes_of(signature.result), type_of(signature.result)]
    head = " ".join(["declare", *convention, *result])
    return f"{head} {global_name(symbol)}({', '.join(params)})"


def spelled(value: Value) -> str:
    """A parameter's type and attributes."""
    return " ".join([type_of(value), *attributes_of(value)])


def type_of(value: Value) -> str:
    """Another module lacks a named struct, so that is written as its scalars."""
    if "%" not in value.type:
        return value.type
    return f"{{ {', '.join(map(scalar_type, value.parts))} }}" if value.parts else "{}"


def attributes_of(value: Value) -> list[str]:
    words = [name for name in _WRITTEN if name in value.attrs]
    pointee = value.pointee
    if pointee is None:
        return [*words, f"alignstack({value.stack_align})"] if value.stack_align else words
    of = _stand_in(pointee) if "%" in pointee.type else pointee.type
    typed = [f"{name}({of})" if name in MEMORY_ATTRIBUTES else name for name in words]
    return [*typed, f"align {pointee.align}"]


def _stand_in(pointee: Pointee) -> str:
    """Only its size counts, except that PowerPC gives an array no more than a word's alignment."""
    array = f"[{pointee.size or 0} x i8]"
    return array if pointee.align <= 8 else f"{{ {array} }}"


def scalar_type(part: Scalar) -> str:
    """A type that travels as the scalar does."""
    if part.kind == "ptr":
        return "ptr"
    if part.kind == "float":
        return _FLOATS[part.bits]
    if part.kind == "vector":
        return f"<{part.bits // 8} x i8>"
    return f"i{part.bits}" if part.kind == "int" else f"[{part.bits // 8} x i8]"


def global_name(symbol: str) -> str:
    if re.fullmatch(r"[-A-Za-z$._][-\w$.]*", symbol, re.ASCII):
        return f"@{symbol}"
    data = symbol.encode("utf-8", "surrogateescape")
    escaped = re.sub(rb'[^ -~]|["\\]', lambda byte: b"\\%02X" % byte[0][0], data)
    return f'@"{escaped.decode()}"'


def without_named_types(signature: Signature, shape: Shape, types: TypeTable) -> Signature:
    """The signature of a shape, with each value's type written out in full."""
    result, *params = (
        value._replace(type=_literal(shape.at(position).type, types))
        for position, value in enumerate((signature.result, *signature.params))
    )
    return signature._replace(result=result, params=tuple(params))


def _literal(of: Type, types: TypeTable) -> str:
    """A sized type without names, and with opaque pointers."""
    of = types.resolve(of)
    if of.kind == "ptr":
        return f"ptr addrspace({of.number})" if of.number else "ptr"
    if of.kind == "array":
        return f"[{of.number} x {_literal(of.members[0], types)}]"
    if of.kind != "struct":
        return of.text
    fields = ", ".join(_literal(member, types) for member in of.members)
    body = f"{{ {fields} }}" if fields else "{}"
    return f"<{body}>" if of.flagged else body
