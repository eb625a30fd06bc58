"""Where a header's declarations take a pointer to a function, and how C calls it there."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from attrlint.model.declarations import CallbackSlot, Declaration
from attrlint.model.findings import Location
from attrlint.model.signatures import Signature
from attrlint.model.source_types import SourceType
from attrlint.source.languages.c.spelling import in_c
from attrlint.source.shapes import returns_nothing
from attrlint.support.regexes import regex

_TAG = regex(r"(?i)(?:^|_)(?:flags|kind|type|tag)$")


class Pointer(NamedTuple):
    """A `CallbackSlot` whose type has yet to be lowered."""

    symbol: str
    position: int
    offset: int | None
    name: str
    type: SourceType
    place: Location
    is_tagged: bool = False

    def lowered(self, signature: Signature) -> CallbackSlot:
        symbol, position, offset, name, of, place, is_tagged = self
        return CallbackSlot(symbol, position, offset, name, in_c(of), signature, place, is_tagged)


def function_pointers(
    declarations: Iterable[Declaration], signatures: Mapping[str, Signature]
) -> Iterator[Pointer]:
    """The function pointers in parameters and variables, and in the structs that they reach."""
    for declared in declarations:
        symbol, of = declared.symbol, declared.type.bare
        whole = Pointer(symbol, 0, 0, declared.name, declared.type, declared.place)
        prototype = signatures[symbol].prototype if symbol in signatures else None
        if of.kind != "function":
            yield from _within(whole)
        elif prototype:
            for number, (param, value) in enumerate(zip(of.params, prototype.params, strict=True)):
                if not value.pieces:
                    continue
                name = value.name or f"parameter {number + 1}"
                own = whole._replace(position=value.pieces[0].position, name=name, type=param)
                if _is_callback(param):
                    yield own._replace(offset=None)
                elif value.passing in ("byval", "indirect"):
                    yield from _within(own)
                elif param.bare.kind == "pointer" and param.bare.target.bare.kind == "struct":
                    yield from _within(own._replace(type=param.bare.target))


def _within(outer: Pointer) -> Iterator[Pointer]:
    """The function pointers at or inside one place.

    A union's members are left out, since something else says which of them is meant.
    """
    of = outer.type.bare
    if _is_callback(outer.type):
        yield outer
    elif of.kind == "struct":
        is_tagged = any(m.type.bare.kind == "int" and _TAG.search(m.name) for m in of.members)
        for member in of.members:
            yield from _within(
                outer._replace(
                    offset=(outer.offset or 0) + member.offset // 8,
                    name=".".join(filter(None, (outer.name, member.name))),
                    type=member.type,
                    place=member.place or outer.place,
                    is_tagged=is_tagged,
                )
            )


def _is_callback(of: SourceType) -> bool:
    """Whether a type points to a function of a definite signature.

    `void (*)(void)` and `T (*)()` stand for any function. Only a typedef spells a convention.
    """
    function = of.bare.target.bare
    if (of.bare.kind, function.kind) != ("pointer", "function"):
        return False
    is_generic = not function.params and (function.is_variadic or returns_nothing(function))
    is_named = bool(of.aliases or of.bare.target.aliases)
    return not is_generic and (function.convention == "C" or is_named)
