"""Types as a program's source has them, whatever its language. Sizes and offsets are in bits."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, NamedTuple

from attrlint.model.findings import Location

Kind = Literal[
    "void", "opaque", "int", "float", "pointer", "function", "array", "struct", "union", "alias"
]


class Member(NamedTuple):
    # Empty for an anonymous struct or union.
    name: str
    type: SourceType
    offset: int
    bits: int
    is_bit_field: bool = False
    place: Location | None = None

    @property
    def is_private(self) -> bool:
        """Whether its name marks it as private, by custom. A tuple's fields are `__0` and so on."""
        return self.name.startswith("_") and not self.name[2:].isdecimal()


class Enumerator(NamedTuple):
    name: str
    value: int


@dataclass(eq=False, repr=False, slots=True)
class SourceType:
    """A node in a graph that has cycles through pointers, so it is known by its identity."""

    kind: Kind
    # An alias without one only adds a qualifier. A pointer's is its sigil, such as `*mut `.
    name: str = ""
    # The namespaces around a named type, from the outside in.
    scope: tuple[str, ...] = ()
    bits: int = 0
    align: int = 8
    # What is pointed to, aliased, repeated in an array or returned.
    inner: SourceType | None = None
    place: Location | None = None
    is_const: bool = False
    # For an alias: it is written around its target, as `Option<T>` is, and not in its place.
    is_wrapper: bool = False

    # None where no sign is meant: a boolean, an enumeration, or C's plain `char`.
    is_signed: bool | None = None
    is_enum: bool = False
    enumerators: tuple[Enumerator, ...] = ()
    # Those of a Rust enum that holds data.
    variants: tuple[Member, ...] = ()
    # Where it says which variant it holds. The tag's enumerators are named as the variants are.
    tag: Member | None = None
    # An integer that is meant to be as wide as a pointer.
    holds_address: bool = False

    # An array's length; 0 if it has none.
    count: int = 0
    members: tuple[Member, ...] = ()
    # The alignment was asked for, rather than inferred from the members.
    is_aligned_explicitly: bool = False
    # False where the compiler is free to choose a layout.
    has_fixed_layout: bool = True

    params: tuple[SourceType, ...] = ()
    # The parameters' names, where they are known.
    labels: tuple[str, ...] = ()
    # As the source spells them, where that is known: the qualifiers, the result, each parameter.
    written: tuple[str, ...] = ()
    is_variadic: bool = False
    # Such as `C` or `stdcall`; empty if it is not known.
    convention: str = ""

    @property
    def target(self) -> SourceType:
        return self.inner or VOID

    @property
    def bare(self) -> SourceType:
        """The type without aliases and qualifiers."""
        return self.target.bare if self.kind == "alias" else self

    @property
    def aliases(self) -> list[SourceType]:
        """The names on the way to the bare type, from the outside in."""
        rest = self.target.aliases if self.kind == "alias" else []
        return [self, *rest] if self.kind == "alias" and self.name else rest

    @property
    def is_record(self) -> bool:
        return self.kind in ("struct", "union")

    @property
    def is_scalar(self) -> bool:
        return self.kind in ("int", "float", "pointer")

    @property
    def wrapped(self) -> SourceType | None:
        """The one member that fills a record."""
        filled = [member for member in self.members if member.bits]
        is_wrapper = len(filled) == 1 and filled[0].bits == self.bits and not filled[0].is_bit_field
        return filled[0].type if is_wrapper else None

    @property
    def elements(self) -> tuple[SourceType, int]:
        """The innermost element and how many there are; any other type is one of itself."""
        if self.bare.kind != "array":
            return self, 1
        element, count = self.bare.target.elements
        return element, count * self.bare.count


VOID = SourceType("void")
