"""A difference between a Rust type and a C one, in the words of both languages."""

from typing import NamedTuple, get_args

from attrlint.model.differences import Harm
from attrlint.model.source_types import SourceType
from attrlint.source.difference import (
    Blame,
    FunctionCause,
    RecordCause,
    Slot,
    TypeDifference,
    short_name,
)
from attrlint.source.pieces import Piece, dimensions
from attrlint.source.spelling import in_c, in_rust, returns_nothing

_KINDS = {
    "int": "an integer", "float": "a floating-point number", "pointer": "a pointer",
    "function": "a function", "array": "an array", "struct": "a struct", "union": "a union",
    "opaque": "a struct", "void": "nothing",
}  # fmt: skip


class Words(NamedTuple):
    message: str
    why: str


def words(difference: TypeDifference, blame: Blame, name: str) -> Words:
    """`name` is the extern's."""
    if difference.cause in get_args(RecordCause):
        return _of_record(difference)
    owner = f"`{blame.item or name}`"
    if difference.cause in get_args(FunctionCause):
        slots = blame.slots[:-1] if difference.cause == "result" else blame.slots
        return _of_function(difference, _subject(owner, slots))
    return _of_value(difference, _subject(owner, blame.slots), blame.slots[-1])


def in_bytes(bits: int) -> str:
    return _counted(bits // 8, "byte") if bits % 8 == 0 else _counted(bits, "bit")


def _subject(owner: str, slots: list[Slot]) -> str:
    steps = []
    for slot in slots[1:]:
        label = slot.label.strip("_") and slot.label
        steps.append(f"`{label}`" if label else f"parameter {slot.position}")
        steps[-1] = steps[-1] if slot.position else "the result"
    return f"in {owner}, {' of '.join(reversed(steps))}" if steps else owner


def _of_value(difference: TypeDifference, subject: str, slot: Slot) -> Words:
    a, b = difference.ours, difference.theirs
    ours, theirs = f"`{in_rust(a)}`", f"`{in_c(b)}`"
    message = f"{subject} is `{in_rust(slot.ours)}`, but the header has `{in_c(slot.theirs)}`"
    match difference.cause:
        case "width":
            why = f"{ours} is {in_bytes(a.bits)}, and {theirs} is {in_bytes(b.bits)}"
            if a.bare.name == b.bare.name:
                why = f"Rust's {ours} is {in_bytes(a.bits)}, and C's is {in_bytes(b.bits)}"
            return Words(f"{message}, {in_bytes(b.bits)} here", why)
        case "confused":
            return Words(message, f"{ours} binds another type of the header, with another layout")
        case "native":
            return Words(message, f"{ours} has no layout that C can rely on")
        case "length":
            return Words(message, f"Rust has {_shape(a)} elements, and C has {_shape(b)}")
        case "sign":
            signed, unsigned = (ours, theirs) if a.bare.is_signed else (theirs, ours)
            effect = (
                "the receiver trusts upper bits that the sender sets for the other sign"
                if difference.harm > Harm.NOTE
                else "the same bits arrive, but a value with the top bit set changes its meaning"
            )
            return Words(message, f"{signed} is signed and {unsigned} is not: {effect}")
    if slot.ours.bare.kind != slot.theirs.bare.kind:
        a, b = slot.ours, slot.theirs
    kinds = _KINDS[a.bare.kind], _KINDS[b.bare.kind]
    return Words(message, f"`{in_rust(a)}` is {kinds[0]}, and `{in_c(b)}` is {kinds[1]}")


def _of_function(difference: TypeDifference, subject: str) -> Words:
    a, b = difference.ours.bare, difference.theirs.bare
    has = f"the header has `{in_c(b)}`"
    match difference.cause:
        case "count":
            return Words(
                f"{subject} takes {_counted(len(a.params), 'parameter')}, "
                f"but the header has {len(b.params)}",
                has,
            )
        case "variadic":
            ours, theirs = ("takes", "has none") if a.is_variadic else ("has no", "has it")
            why = "some targets pass a variadic call's arguments in other places"
            return Words(f"{subject} {ours} `...`, but the header {theirs}", f"{has}; {why}")
        case "convention":
            return Words(
                f'{subject} has the ABI "{a.convention}", but the header has "{b.convention}"',
                "the two conventions may pass and preserve values in different places",
            )
    ours = "nothing" if returns_nothing(a) else f"`{in_rust(a.target)}`"
    why = "C's result is lost; if Rust defines the function, C reads whatever a register held"
    return Words(
        f"{subject} returns {ours}, but the header has `{in_c(b.target)}`",
        why if returns_nothing(a) else "the result is whatever a register held",
    )


def _of_record(difference: TypeDifference) -> Words:
    a, b = difference.ours.bare, difference.theirs
    ours, theirs = f"`{short_name(a)}`", f"`{in_c(_without_qualifiers(b))}`"
    sizes = f"{ours} is {in_bytes(a.bits)}, and {theirs} is {in_bytes(b.bits)}"
    mine, other = difference.our_piece, difference.their_piece
    if mine and other:
        same = "it" if mine.path == other.path else f"`{other.path}`"
        moved = f"{_field(a, mine)} is at {_offset(mine)}"
        moved += f", but the header has {same} at {_offset(other)}"
        is_order = difference.cause == "order"
        return Words(
            moved,
            "the fields are in another order, so one is read as another" if is_order else sizes,
        )
    if mine:
        return Words(
            f"{_field(a, mine)} is at {_offset(mine)}, where the header has padding", sizes
        )
    if other:
        return Words(
            f"{ours} has padding at {_offset(other)}, "
            f"where the header has `{in_c(other.type, other.path)}`",
            "Rust neither sets padding nor copies it",
        )
    if difference.cause == "align":
        return Words(
            f"{ours} is aligned to {in_bytes(a.align)}, "
            f"but the header's {theirs} to {in_bytes(b.align)}",
            "C may use instructions that need the higher alignment",
        )
    if difference.cause == "unspecified":
        return Words(
            f"`{in_rust(a)}` has no `#[repr(C)]`, but stands for the header's {theirs}",
            "Rust is free to lay it out in any way, and to change that in any release",
        )
    return Words(
        f"{ours} is {in_bytes(a.bits)}, but the header's {theirs} is {in_bytes(b.bits)} here",
        f"{'C' if a.bits < b.bits else 'Rust'} may read or write past the end of one that the "
        "other side allocates",
    )


def _shape(of: SourceType) -> str:
    return " by ".join(map(str, dimensions(of) or [1]))


def _without_qualifiers(of: SourceType) -> SourceType:
    return next(iter(of.aliases), of.bare)


def _field(record: SourceType, piece: Piece) -> str:
    return f"`{short_name(record)}.{piece.path}`"


def _offset(piece: Piece) -> str:
    return f"offset {piece.start // 8}"


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
