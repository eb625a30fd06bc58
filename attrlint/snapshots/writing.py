"""A snapshot as JSON: sorted, one value a line, and the same for the same ABI."""

import json
from collections.abc import Iterable
from typing import Any

from attrlint.ir.words import FLOAT_BITS
from attrlint.model.interfaces import Definition, Storage
from attrlint.model.signatures import Scalar, Signature, Value
from attrlint.snapshots import FORMAT
from attrlint.snapshots.sections import UNLISTED_VARIABLES, Section, Snapshot, Use
from attrlint.support.regexes import regex

VERSION = 2

_INTEGER = regex(r"i([0-9]{1,8})")
_Object = dict[str, Any]


def write_snapshot(snapshot: Snapshot) -> str:
    document = {"format": FORMAT, "version": VERSION, "targets": list(map(_section, snapshot))}
    return _laid_out(document, "") + "\n"


def implied_parts(type_text: str, size: int | None) -> tuple[Scalar, ...]:
    """The parts that go without saying: those of an integer, a float, a pointer or `void`."""
    if integer := _INTEGER.fullmatch(type_text):
        return (Scalar("int", int(integer[1])),)
    if type_text in FLOAT_BITS:
        return (Scalar("float", FLOAT_BITS[type_text]),)
    return (Scalar("ptr", 8 * (size or 0)),) if type_text.startswith("ptr") else ()


def _section(section: Section) -> _Object:
    triple, abi, llvm = section.platform
    exports = [export for export in section.definitions if export != UNLISTED_VARIABLES]
    declared = section.variable_uses
    return {
        "triple": triple,
        **_unless_empty(abi=abi),
        "llvm": llvm,
        "producers": sorted(section.producers),
        "definitions": _sorted(_definition(export) for export in exports if not export.storage),
        "uses": _sorted(map(_use, section.uses)),
        "variables": _sorted(_definition(export) for export in exports if export.storage),
        "variable_uses": _sorted({"symbol": name, **_storage(kept)} for name, kept in declared),
        **_unless_empty(lacks_variables=UNLISTED_VARIABLES in section.definitions),
    }


def _definition(definition: Definition) -> _Object:
    symbol, signature, linkage, hidden, kernel, storage = definition
    marks = _unless_empty(linkage=linkage != "external" and linkage, hidden=hidden, kernel=kernel)
    if storage:
        return {"symbol": symbol, **marks, **_storage(storage)}
    return {"symbol": symbol, **marks, **(_signature(signature) if signature else {"ifunc": True})}


def _storage(storage: Storage) -> _Object:
    return {"type": storage.type, "size": storage.size} | _unless_empty(
        kind=storage.kind,
        constant=storage.is_constant,
        thread_local=storage.is_thread_local,
        address_space=storage.address_space,
    )


def _use(use: Use) -> _Object:
    calls = [] if use.calls == (use.declared,) else _sorted(map(_signature, use.calls))
    extras = _unless_empty(calls=calls, ignores_result=use.ignores_result)
    return {"symbol": use.symbol, **_signature(use.declared), **extras}


def _signature(signature: Signature) -> _Object:
    return {
        **_unless_empty(
            convention=signature.convention != "ccc" and signature.convention,
            variadic=signature.variadic,
        ),
        **({} if signature.fixed == len(signature.params) else {"fixed": signature.fixed}),
        **_unless_empty(vector_bits=signature.vector_bits, sanitized=signature.sanitized),
        **_unless_empty(unused=list(signature.unused)),
        "result": _value(signature.result),
        "params": list(map(_value, signature.params)),
    }


def _value(value: Value) -> _Object:
    written: _Object = {"type": value.type}
    if value.size is not None:
        written["size"] = value.size
    written |= _unless_empty(attrs=sorted(value.attrs), aggregate=value.aggregate)
    if value.parts != implied_parts(value.type, value.size):
        written["parts"] = [f"{part.kind}{part.bits}" for part in value.parts]
    written |= _unless_empty(offsets=list(value.offsets), stack_align=value.stack_align)
    if pointee := value.pointee:
        written["pointee"] = {"type": pointee.type, "size": pointee.size, "align": pointee.align}
        written["pointee"] |= _unless_empty(
            type_align=pointee.natural_align != pointee.align and pointee.natural_align,
            array=pointee.is_array,
        )
    return written


def _unless_empty(**fields: object) -> _Object:
    return {key: value for key, value in fields.items() if value}


def _sorted(entries: Iterable[_Object]) -> list[_Object]:
    return sorted(entries, key=lambda entry: (entry.get("symbol", ""), json.dumps(entry)))


def _laid_out(item: object, indent: str) -> str:
    inner = indent + "  "
    if isinstance(item, dict) and "type" not in item:
        lines = [f'{inner}"{key}": {_laid_out(value, inner)}' for key, value in item.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(item, list) and item:
        return (
            "[\n"
            + ",\n".join(inner + _laid_out(element, inner) for element in item)
            + f"\n{indent}]"
        )
    return json.dumps(item)
