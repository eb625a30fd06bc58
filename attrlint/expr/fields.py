"""Every name that a query, a column or a message template can use."""

from collections.abc import Callable
from enum import IntEnum
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from attrlint.analysis.exports import exported_functions
from attrlint.analysis.gpu.kernels import is_kernel
from attrlint.expr.slots import MEMORY_PROMISES, Slot, is_indirect
from attrlint.ir import words
from attrlint.ir.model import Call, Type
from attrlint.model.names import demangle
from attrlint.model.results import Cell
from attrlint.support.errors import UsageError, did_you_mean
from attrlint.support.files import as_shown

Kind = Literal["flag", "number", "text", "list"]

_NUMBERED_ATTRIBUTES = ("align", "alignstack", "dereferenceable", "dereferenceable_or_null")
_SITES = ("declaration", "definition", "call")
_demangle = lru_cache(maxsize=1 << 12)(demangle)


class Scope(IntEnum):
    """How widely a field's value is shared within one module, and so how seldom it is needed."""

    # By all declarations, all definitions or all calls with one signature.
    SIGNATURE = 0
    # By those among them that have one symbol.
    SYMBOL = 1
    SITE = 2


class Field(NamedTuple):
    kind: Kind
    scope: Scope
    read: Callable[[Slot], Cell]
    # All that it can be, where those are few.
    values: tuple[str, ...] = ()
    is_attribute: bool = False

    @property
    def stands_alone(self) -> bool:
        return self.is_attribute or self.kind in ("flag", "list")


def _site(slot: Slot) -> str:
    if isinstance(slot.site, Call):
        return "call"
    return "definition" if slot.site.is_definition else "declaration"


def _holder(slot: Slot) -> str | None:
    function = slot.unit.module.symbols.function_at(slot.site.offset)
    return function.name if function else None


def _measured(slot: Slot) -> Type:
    return slot.param.pointee or slot.param.type


def _size(slot: Slot) -> int | None:
    return slot.unit.types.size(_measured(slot))


def _alignment(slot: Slot) -> int | None:
    natural = None if _size(slot) is None else slot.unit.types.align(_measured(slot))
    return slot.param.number("align") or natural


def _address_space(slot: Slot) -> int | None:
    resolved = slot.unit.types.resolve(slot.param.type)
    return resolved.number if resolved.kind == "ptr" else None


def _linkage(slot: Slot) -> str | None:
    module, symbol = slot.unit.module, slot.symbol
    named = symbol is not None and (
        module.functions.get(symbol) or module.symbols.aliases.get(symbol)
    )
    return named.linkage if named else None


def _is_kernel(slot: Slot) -> bool:
    function = slot.function
    return function is not None and is_kernel(slot.unit, function)


def _path(slot: Slot) -> str:
    """A slot's file. For a unit of a compilation database, it is the one that holds the line."""
    position = slot.unit.origin.included and slot.unit.module.sites.source_position(slot.site)
    return as_shown(position.path) if position else slot.unit.path


def _line(slot: Slot) -> int | None:
    if slot.unit.origin.included:
        position = slot.unit.module.sites.source_position(slot.site)
        return position.line if position else None
    return slot.unit.line(slot.site.offset)


def _source(slot: Slot) -> str | None:
    position = slot.unit.module.sites.source_position(slot.site)
    return f"{position.path}:{position.line}" if position else None


FIELDS: dict[str, Field] = {
    "site": Field("text", Scope.SIGNATURE, _site, _SITES),
    "symbol": Field("text", Scope.SYMBOL, lambda s: s.symbol),
    "demangled": Field("text", Scope.SYMBOL, lambda s: s.symbol and _demangle(s.symbol)),
    "function": Field("text", Scope.SITE, _holder),
    "parameter": Field("number", Scope.SIGNATURE, lambda s: s.position),
    "type": Field("text", Scope.SIGNATURE, lambda s: s.param.type.text or None),
    "attrs": Field("list", Scope.SIGNATURE, lambda s: tuple(a.name for a in s.param.attrs)),
    "pointee": Field("text", Scope.SIGNATURE, lambda s: (t := s.param.pointee) and t.text),
    "size": Field("number", Scope.SIGNATURE, _size),
    "alignment": Field("number", Scope.SIGNATURE, _alignment),
    "addrspace": Field("number", Scope.SIGNATURE, _address_space),
    "convention": Field("text", Scope.SIGNATURE, lambda s: s.site.shape.convention),
    "variadic": Field("flag", Scope.SIGNATURE, lambda s: s.site.shape.variadic),
    "linkage": Field("text", Scope.SYMBOL, _linkage, tuple(sorted(words.LINKAGES))),
    "exported": Field("flag", Scope.SYMBOL, lambda s: s.symbol in exported_functions(s.unit)),
    "intrinsic": Field("flag", Scope.SYMBOL, lambda s: (s.symbol or "").startswith("llvm.")),
    "kernel": Field("flag", Scope.SYMBOL, _is_kernel),
    "indirect": Field("flag", Scope.SITE, lambda s: is_indirect(s.unit, s.site)),
    "target": Field("text", Scope.SIGNATURE, lambda s: s.unit.triple or None),
    "path": Field("text", Scope.SITE, _path),
    "line": Field("number", Scope.SITE, _line),
    "source": Field("text", Scope.SITE, _source),
}


@cache
def find_field(name: str) -> Field:
    prefix, _, base = name.rpartition(".")
    field = FIELDS.get(base) or _attribute(base)
    if field is None or name not in (base, f"callee.{base}", f"effective.{base}"):
        raise UsageError(f"unknown name `{name}`{_suggestion(prefix, base)}")
    if prefix == "callee":
        return _on_callee(field)
    return _effective(field, base) if prefix else field


def _attribute(name: str) -> Field | None:
    if name in _NUMBERED_ATTRIBUTES:
        return Field("number", Scope.SIGNATURE, lambda s: s.param.number(name), is_attribute=True)
    if name in words.PARAMETER_ATTRIBUTES:
        return Field("flag", Scope.SIGNATURE, lambda s: name in s.param.names, is_attribute=True)
    return None


def _on_callee(field: Field) -> Field:
    nothing: dict[Kind, Cell] = {"flag": False, "list": ()}

    def read(slot: Slot) -> Cell:
        callee = slot.on_callee()
        return field.read(callee) if callee else nothing.get(field.kind)

    return field._replace(scope=Scope.SYMBOL, read=read)


def _effective(field: Field, name: str) -> Field:
    needs_bundles = name == "attrs" or name in MEMORY_PROMISES
    scope = Scope.SITE if needs_bundles else max(field.scope, Scope.SYMBOL)
    return field._replace(scope=scope, read=lambda slot: field.read(slot.effective()))


def _suggestion(prefix: str, base: str) -> str:
    known = [*FIELDS, *sorted(words.PARAMETER_ATTRIBUTES)]
    if not prefix:
        return did_you_mean(base.lower(), [*known, "and", "or", "not"])
    prefixed = [f"{side}.{name}" for side in ("callee", "effective") for name in known]
    return did_you_mean(f"{prefix}.{base}", prefixed)
