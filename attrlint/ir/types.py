"""What a type means in one module: named types resolved, sizes from the data layout."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from attrlint.ir.layout import DataLayout, round_up
from attrlint.ir.model import Type
from attrlint.ir.text.source import BLANK, NAME, Source, canonical, keyword
from attrlint.ir.text.tokens import MAX_TYPE_DEPTH, Tokens
from attrlint.support.regexes import regex

_KEYWORD = regex(keyword("type"), re.ASCII)
_NAME = regex(rf"(%{NAME}){BLANK}*={BLANK}*")
_OPAQUE = Type("other", "opaque")


class Extent(NamedTuple):
    size: int
    align: int


class TypeTable:
    def __init__(self, source: Source, layout: DataLayout) -> None:
        self.layout = layout
        self._source = source
        self._offsets: dict[str, int] = {}
        self._unread = _definitions(source)
        self._resolved: dict[str, Type] = {}
        self._field_offsets: dict[str, list[int]] = {}
        self._extents: dict[str, Extent | None] = {}

    def resolve(self, written: Type) -> Type:
        """The body of a named type; any other type unchanged."""
        if written.kind != "named":
            return written
        if written.text not in self._resolved:
            body = written
            for _ in range(MAX_TYPE_DEPTH):
                if body.kind == "named":
                    body = self._definition(body.text)
            self._resolved[written.text] = _OPAQUE if body.kind == "named" else body
        return self._resolved[written.text]

    def names(self) -> list[str]:
        """Every named type of the module, as `%struct.x`."""
        self._offsets.update(self._unread)
        return list(self._offsets)

    def size(self, of: Type) -> int | None:
        """Allocated bytes, or None for a type that is opaque, scalable or contains itself."""
        extent = self._extent(of, 0)
        return extent.size if extent else None

    def align(self, of: Type) -> int:
        extent = self._extent(of, 0)
        return extent.align if extent else 1

    def bits(self, scalar: Type) -> int:
        """The width of an integer, float, pointer or vector; 0 for anything else."""
        scalar = self.resolve(scalar)
        if scalar.kind == "ptr":
            return self.layout.pointer_bits(scalar.number)
        if scalar.kind == "vector":
            element = self.resolve(scalar.members[0])
            return 0 if element.kind == "vector" else scalar.number * self.bits(element)
        return scalar.number if scalar.kind in ("int", "float") else 0

    def field_offsets(self, struct: Type) -> list[int]:
        """Where each field of a resolved struct starts."""
        if struct.text not in self._field_offsets:
            offsets, offset = [], 0
            for field in struct.members:
                offset = offset if struct.flagged else round_up(offset, self.align(field))
                offsets.append(offset)
                offset += self.size(field) or 0
            self._field_offsets[struct.text] = offsets
        return self._field_offsets[struct.text]

    def _definition(self, name: str) -> Type:
        # Types come first in a module, so reading only as far as needed skips most of it.
        while name not in self._offsets:
            found = next(self._unread, None)
            if found is None:
                use = max(self._source.text.find(name), 0)
                raise self._source.error(f"type `{name}` is never defined", use)
            self._offsets[found[0]] = found[1]
        return Tokens(self._source, self._offsets[name]).type()

    def _extent(self, of: Type, depth: int) -> Extent | None:
        if of.text not in self._extents:
            if depth > MAX_TYPE_DEPTH:
                at = max(self._source.text.find(of.text), 0)
                raise self._source.error(f"a type nests more than {MAX_TYPE_DEPTH} deep", at)
            # A type that reaches itself finds this entry, and so comes out unsized.
            self._extents[of.text] = None
            self._extents[of.text] = self._measure(self.resolve(of), depth + 1)
        return self._extents[of.text]

    def _measure(self, of: Type, depth: int) -> Extent | None:
        if of.kind == "struct":
            return self._measure_struct(of, depth)
        if of.kind == "array":
            element = self._extent(of.members[0], depth)
            return Extent(element.size * of.number, element.align) if element else None
        bits = self.bits(of)
        if of.kind == "int":
            align = self.layout.int_align(bits)
        elif of.kind == "float":
            align = self.layout.float_align(bits)
        elif of.kind == "ptr":
            align = self.layout.pointer_align(of.number)
        elif of.kind == "vector" and not of.flagged:
            element = self._extent(of.members[0], depth)
            align = self.layout.vector_align(bits, element.align if element else None)
        elif of.text == "x86_mmx":
            bits, align = 64, self.layout.vector_align(64)
        else:
            return None
        return Extent(round_up((bits + 7) // 8, align), align)

    def _measure_struct(self, struct: Type, depth: int) -> Extent | None:
        size, align = 0, 1
        for field in struct.members:
            extent = self._extent(field, depth)
            if extent is None:
                return None
            if not struct.flagged:
                size, align = round_up(size, extent.align), max(align, extent.align)
            size += extent.size
        align = align if struct.flagged else max(align, self.layout.aggregate_align)
        return Extent(round_up(size, align), align)


def _definitions(source: Source) -> Iterator[tuple[str, int]]:
    text, done = source.text, 0
    for match in source.keywords(source.statements(_KEYWORD, "type")):
        start = max(text.rfind("%", done, match.start()), done)
        if named := _NAME.fullmatch(text, start, match.start()):
            yield canonical(named[1]), match.end()
        done = match.end()
