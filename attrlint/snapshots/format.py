"""The keys of a snapshot, and how each of its objects becomes a part of the model."""

from typing import Annotated, Any, Literal, NamedTuple

from attrlint.ir.words import LINKAGES
from attrlint.model.interfaces import Definition, Kind, Platform, Storage
from attrlint.model.signatures import KEPT_ATTRIBUTES, Pointee, Scalar, Signature, Value
from attrlint.snapshots.sections import UNLISTED_VARIABLES, Section, Use, VariableUse
from attrlint.snapshots.writing import implied_parts
from attrlint.support.regexes import regex
from attrlint.support.schema import at_least, one_of, some_of

_PART = regex(r"(int|ptr|float|vector|block|other)([0-9]{1,4000})")

_Keys = dict[str, Any]


def _part(text: str) -> Scalar:
    match: Any = _PART.fullmatch(text)
    if not match:
        raise ValueError(f"is `{text}`, not a part such as `int64`")
    return Scalar(match[1], int(match[2]))


def _pointee(keys: _Keys) -> Pointee:
    align: int = keys["align"]
    natural: int = keys.get("type_align", align)
    return Pointee(keys["type"], keys.get("size"), align, natural, keys.get("array", False))


def _value(keys: _Keys) -> Value:
    type_text, size = keys["type"], keys.get("size")
    parts = keys["parts"] if "parts" in keys else implied_parts(type_text, size)
    if size and not parts and "parts" not in keys:
        raise ValueError(f"is wrong: `parts` is missing, and `{type_text}` does not imply them")
    attrs = keys.get("attrs", frozenset())
    offsets, aggregate = keys.get("offsets", ()), keys.get("aggregate", "")
    if offsets and len(offsets) != len(parts):
        raise ValueError("is wrong: `offsets` must have one number for each of its `parts`")
    pointee, stack_align = keys.get("pointee"), keys.get("stack_align", 0)
    return Value(type_text, parts, aggregate, size, attrs, pointee, offsets, stack_align)


def _signature(keys: _Keys) -> Signature:
    for key in ("result", "params"):
        if key not in keys:
            raise ValueError(f"is wrong: `{key}` is missing")
    params = keys["params"]
    fixed = keys.get("fixed", len(params))
    if fixed > len(params):
        raise ValueError("is wrong: `fixed` exceeds the number of parameters")
    return Signature(
        keys.get("convention", "ccc"),
        keys["result"],
        params,
        fixed,
        keys.get("variadic", False),
        keys.get("vector_bits", 0),
        keys.get("sanitized", False),
        keys.get("unused", ()),
    )


def _definition(keys: _Keys) -> Definition:
    if keys.get("ifunc") and keys.keys() & _SIGNATURE.keys():
        raise ValueError("is wrong: an `ifunc` has no signature")
    return Definition(
        keys["symbol"],
        None if keys.get("ifunc") else _signature(keys),
        keys.get("linkage", "external"),
        keys.get("hidden", False),
        keys.get("kernel", False),
    )


def _use(keys: _Keys) -> Use:
    declared = _signature(keys)
    calls = keys.get("calls") or (declared,)
    return Use(keys["symbol"], declared, calls, keys.get("ignores_result", False))


def _storage(keys: _Keys) -> Storage:
    return Storage(
        keys["type"],
        keys["size"],
        keys.get("kind", ""),
        keys.get("constant", False),
        keys.get("thread_local", False),
        keys.get("address_space", 0),
    )


def _variable(keys: _Keys) -> Definition:
    linkage, hidden = keys.get("linkage", "external"), keys.get("hidden", False)
    return Definition(keys["symbol"], None, linkage, hidden, storage=_storage(keys))


def _variable_use(keys: _Keys) -> VariableUse:
    return VariableUse(keys["symbol"], _storage(keys))


def _section(keys: _Keys) -> Section:
    platform = Platform(keys["triple"], keys.get("abi", ""), keys.get("llvm"))
    definitions = keys["definitions"] + keys.get("variables", ())
    if "variables" not in keys or keys.get("lacks_variables"):
        definitions += (UNLISTED_VARIABLES,)
    return Section(
        platform,
        keys.get("producers", frozenset()),
        definitions,
        keys["uses"],
        keys.get("variable_uses", ()),
    )


_Count = Annotated[int, at_least(0)]
_Alignment = Annotated[int, at_least(1)]

_POINTEE = {
    "type": str,
    "size": _Count | None,
    "align": _Alignment,
    "type_align": _Alignment,
    "array": bool,
}
_VALUE = {
    "type": str,
    "size": _Count | None,
    "attrs": frozenset[Annotated[str, one_of(sorted(KEPT_ATTRIBUTES))]],
    "aggregate": Literal["", "struct", "array"],
    "parts": tuple[Annotated[str, _part], ...],
    "offsets": tuple[_Count, ...],
    "stack_align": _Count,
    "pointee": Annotated[Any, some_of(_POINTEE, ("type", "align")), _pointee],
}
_Value = Annotated[Any, some_of(_VALUE, ("type",)), _value]

_SIGNATURE = {
    "convention": str,
    "variadic": bool,
    "fixed": _Count,
    "vector_bits": _Count,
    "sanitized": bool,
    "unused": tuple[_Count, ...],
    "result": _Value,
    "params": tuple[_Value, ...],
}
_EXPORT = {"symbol": str, "linkage": Annotated[str, one_of(sorted(LINKAGES))], "hidden": bool}
_DEFINITION = _SIGNATURE | _EXPORT | {"kernel": bool, "ifunc": bool}
_STORAGE = {
    "symbol": str,
    "type": str,
    "size": _Count | None,
    "kind": Kind,
    "constant": bool,
    "thread_local": bool,
    "address_space": _Count,
}
_OF_STORAGE = ("symbol", "type", "size")
_VARIABLE = _STORAGE | _EXPORT
_USE = _SIGNATURE | {
    "symbol": str,
    "calls": tuple[Annotated[Any, some_of(_SIGNATURE), _signature], ...],
    "ignores_result": bool,
}
_SECTION = {
    "triple": str,
    "abi": str,
    "llvm": _Count | None,
    "producers": frozenset[str],
    "definitions": tuple[Annotated[Any, some_of(_DEFINITION, ("symbol",)), _definition], ...],
    "uses": tuple[Annotated[Any, some_of(_USE, ("symbol",)), _use], ...],
    "variables": tuple[Annotated[Any, some_of(_VARIABLE, _OF_STORAGE), _variable], ...],
    "variable_uses": tuple[Annotated[Any, some_of(_STORAGE, _OF_STORAGE), _variable_use], ...],
    "lacks_variables": bool,
}
_Section = Annotated[Any, some_of(_SECTION, ("triple", "definitions", "uses")), _section]


class SnapshotFile(NamedTuple):
    format: str
    version: Annotated[int, at_least(1)]
    targets: tuple[_Section, ...]
