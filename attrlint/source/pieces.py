"""Cut a record into pieces, and tell those that hold a value from those that only hold a place."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from attrlint.model.source_types import Member, SourceType
from attrlint.support.regexes import regex

_FILLER = regex(
    r"((.*_)?(pad|padding|unused|spare|filler|rfu|rsvd|res[v\d]|mbz)|.*(dummy|reserved))_?\d*"
    r"|_*reserved.*|pad(ding)?_?[a-z]"
    r"|_.*(pad|res\d*$|reserved|unused|spare|align|bitfield|opaque|private).*",
    re.IGNORECASE,
)


class Piece(NamedTuple):
    """A member, or a part of one, placed in the outermost record."""

    # The record that declares the member.
    owner: SourceType
    member: Member
    # From the outermost record, such as `st_atim.tv_sec`.
    path: str
    start: int
    bits: int
    type: SourceType

    @property
    def end(self) -> int:
        return self.start + self.bits


def plain_name(name: str) -> str:
    """Equal for `type_` and `type`, and for `maxSize` and `max_size`."""
    return name.replace("_", "").lower()


def pieces_of(record: SourceType, within: Piece | None = None) -> list[Piece]:
    start, prefix = (within.start, within.path) if within else (0, "")
    return [
        Piece(
            record,
            member,
            ".".join(filter(None, (prefix, member.name))),
            start + member.offset,
            member.bits,
            member.type,
        )
        for member in record.members
    ]


def split(piece: Piece, at: int) -> list[Piece]:
    """A struct's members; or an array's elements before and after an offset."""
    of = piece.type.bare
    if of.kind != "array":
        return [inner for inner in pieces_of(of, piece) if inner.bits]
    element, count = of.elements
    before = min(max((at - piece.start) // element.bits, 1), max(count - 1, 1))
    runs = ((0, before), (before, count - before))
    return [_run(piece, element, first, length) for first, length in runs if length]


def named_pieces(record: SourceType) -> dict[str, Piece]:
    """The members that a name identifies, those of anonymous members included."""
    found = [piece for piece in _visible(record, None) if not is_filler(piece)]
    names = [plain_name(piece.member.name) for piece in found]
    uses = Counter(names)
    return {
        name: piece
        for name, piece in zip(names, found, strict=True)
        if uses[name] == 1 and not name.isdecimal()
    }


def is_filler(piece: Piece) -> bool:
    """Padding, a reserved member or a bit-field: the other side may spell it in any way."""
    return piece.member.is_bit_field or _FILLER.fullmatch(piece.member.name) is not None


def is_storage(of: SourceType) -> bool:
    """An array of integers or of pointers to nothing, which may stand for any bytes."""
    of = unwrapped(of)
    element = unwrapped(of.elements[0])
    is_word = element.kind == "pointer" and element.target.bare.kind == "void"
    return of.kind == "array" and (element.kind == "int" or is_word)


def is_blob(record: SourceType) -> bool:
    """A record that gives only a size and an alignment."""
    return is_storage(record) or all(is_filler(piece) for piece in pieces_of(record) if piece.bits)


def flexible_member(record: SourceType) -> Piece | None:
    """A last member that is an array without a length."""
    filled = max((piece.offset + piece.bits for piece in record.members), default=0)
    empty = (piece for piece in pieces_of(record) if not piece.bits and piece.start >= filled)
    for piece in empty:
        # bindgen puts it in a struct, after a `PhantomData`.
        members = piece.type.bare.members
        array = members[-1].type if len(members) > 1 else piece.type
        if array.bare.kind == "array":
            return piece._replace(type=array)
    return None


def truncation(record: SourceType) -> int | None:
    """Where a binding gives up, by ending a struct with a `c_void`."""
    *known, last = record.members or [None]
    return last.offset if known and last and last.bits and last.type.bare.kind == "void" else None


def has_decayed(pointer: SourceType, array: SourceType) -> bool:
    """Whether a pointer to an element stands where the elements themselves are."""
    a, b = pointer.bare, array.bare
    if (a.kind, b.kind) != ("pointer", "array"):
        return False
    a, b = a.target.bare, b.target.bare
    if a.kind == b.kind == "pointer":
        return len(pointees(a)) == len(pointees(b))
    return (a.kind, a.bits) == (b.kind, b.bits)


def lacks_layout(of: SourceType) -> bool:
    """Whether the compiler lays it out as it likes, be it inside a wrapper or an array."""
    of = of.elements[0].bare
    return not of.has_fixed_layout or (of.wrapped is not None and lacks_layout(of.wrapped))


def pointees(of: SourceType) -> list[SourceType]:
    """A type, and what lies behind each level of pointer."""
    return [of, *pointees(of.bare.target)] if of.bare.kind == "pointer" else [of]


def dimensions(of: SourceType) -> list[int]:
    return [of.bare.count, *dimensions(of.bare.target)] if of.bare.kind == "array" else []


def grain(record: SourceType) -> list[int]:
    """The sizes of its members' elements, which are equal if neither side is the coarser."""
    inner = unwrapped(record)
    return [part.elements[0].bits for part in [m.type for m in inner.members] or [inner]]


def unwrapped(of: SourceType) -> SourceType:
    while inner := of.bare.wrapped:
        of = inner
    return of.bare


def _visible(record: SourceType, within: Piece | None) -> Iterator[Piece]:
    for piece in pieces_of(record, within):
        if piece.member.name:
            yield piece
        else:
            yield from _visible(piece.type.bare, piece)


def _run(piece: Piece, element: SourceType, first: int, count: int) -> Piece:
    bits = count * element.bits
    array = SourceType("array", bits=bits, align=element.align, inner=element, count=count)
    start = piece.start + first * element.bits
    return piece._replace(start=start, bits=bits, type=element if count == 1 else array)
