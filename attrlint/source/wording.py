"""A difference between two source types, in the words of their languages."""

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
from attrlint.source.language import Sides
from attrlint.source.pieces import Piece, dimensions
from attrlint.source.shapes import returns_nothing
from attrlint.support.regexes import regex

_LONG_QUOTE = regex(r"`([^`]{60})[^`]{20,}([^`]{30})`|`[^`]*`")
_KINDS = {
    "int": "an integer", "float": "a floating-point number", "pointer": "a pointer",
    "function": "a function", "array": "an array", "struct": "a struct", "union": "a union",
    "opaque": "a struct", "void": "nothing",
}  # fmt: skip


class Words(NamedTuple):
    message: str
    why: str


def words(difference: TypeDifference, blame: Blame, name: str, sides: Sides) -> Words:
    """`name` is the declaration's."""
    return Words(*map(shortened, _in_full(difference, blame, name, sides)))


def shortened(text: str) -> str:
    """Cut the middle out of each long type that a message quotes."""
    return _LONG_QUOTE.sub(
        lambda quote: f"`{quote[1]} ... {quote[2]}`" if quote[1] else quote[0], text
    )


def _in_full(difference: TypeDifference, blame: Blame, name: str, sides: Sides) -> Words:
    if difference.cause in get_args(RecordCause):
        return _of_record(difference, sides)
    owner = f"`{blame.item or name}`"
    if difference.cause in get_args(FunctionCause):
        slots = blame.slots[:-1] if difference.cause == "result" else blame.slots
        return _of_function(difference, _subject(owner, slots), sides)
    return _of_value(difference, _subject(owner, blame.slots), blame.slots[-1], sides)


def in_bytes(bits: int) -> str:
    return _counted(bits // 8, "byte") if bits % 8 == 0 else _counted(bits, "bit")


def _subject(owner: str, slots: list[Slot]) -> str:
    steps = []
    for slot in slots[1:]:
        label = slot.label.strip("_") and slot.label
        steps.append(f"`{label}`" if label else f"parameter {slot.position}")
        steps[-1] = steps[-1] if slot.position else "the result"
    return f"in {owner}, {' of '.join(reversed(steps))}" if steps else owner


def _of_value(difference: TypeDifference, subject: str, slot: Slot, sides: Sides) -> Words:
    (user, owner), authority = sides.actors, sides.authority
    a, b = difference.declared, difference.expected
    declared, expected = f"`{sides.declared.spell(a)}`", f"`{sides.expected.spell(b)}`"
    message = f"{subject} is `{sides.declared.spell(slot.declared)}`, "
    message += f"but {authority} has `{sides.expected.spell(slot.expected)}`"
    match difference.cause:
        case "width":
            why = f"{declared} is {in_bytes(a.bits)}, and {expected} is {in_bytes(b.bits)}"
            if a.bare.name == b.bare.name:
                why = f"{user}'s {declared} is {in_bytes(a.bits)}, "
                why += f"and {owner}'s is {in_bytes(b.bits)}"
            return Words(f"{message}, {in_bytes(b.bits)} here", why)
        case "confused":
            return Words(
                message, f"{declared} binds another type of {authority}, with another layout"
            )
        case "native":
            return Words(message, f"{declared} has no layout that {owner} can rely on")
        case "void":
            what = f"{_KINDS[b.bare.kind]} of {in_bytes(b.bits)}"
            return Words(message, f"{declared} stands for {what}, and the struct goes by value")
        case "length":
            return Words(message, f"{user} has {_shape(a)} elements, and {owner} has {_shape(b)}")
        case "sign":
            signed, unsigned = (declared, expected) if a.bare.is_signed else (expected, declared)
            effect = (
                "the receiver trusts upper bits that the sender sets for the other sign"
                if difference.harm > Harm.NOTE
                else "the same bits arrive, but a value with the top bit set changes its meaning"
            )
            return Words(message, f"{signed} is signed and {unsigned} is not: {effect}")
    if slot.declared.bare.kind != slot.expected.bare.kind:
        a, b = slot.declared, slot.expected
    kinds = _KINDS[a.bare.kind], _KINDS[b.bare.kind]
    declared, expected = f"`{sides.declared.spell(a)}`", f"`{sides.expected.spell(b)}`"
    if declared == expected:
        declared, expected = f"{user}'s {declared}", f"{owner}'s"
    return Words(message, f"{declared} is {kinds[0]}, and {expected} is {kinds[1]}")


def _of_function(difference: TypeDifference, subject: str, sides: Sides) -> Words:
    (user, owner), authority = sides.actors, sides.authority
    a, b = difference.declared.bare, difference.expected.bare
    has = f"{authority} has `{sides.expected.spell(b)}`"
    match difference.cause:
        case "count":
            return Words(
                f"{subject} takes {_counted(len(a.params), 'parameter')}, "
                f"but {authority} has {len(b.params)}",
                has,
            )
        case "variadic":
            declared, expected = ("takes", "has none") if a.is_variadic else ("has no", "has it")
            why = "some targets pass a variadic call's arguments in other places"
            return Words(f"{subject} {declared} `...`, but {authority} {expected}", f"{has}; {why}")
        case "convention":
            return Words(
                f'{subject} has the ABI "{a.convention}", but {authority} has "{b.convention}"',
                "the two conventions may pass and preserve values in different places",
            )
    declared = "nothing" if returns_nothing(a) else f"`{sides.declared.spell(a.target)}`"
    why = (
        f"{owner}'s result is lost; if {user} defines the function, {owner} reads a stale register"
    )
    return Words(
        f"{subject} returns {declared}, but {authority} has `{sides.expected.spell(b.target)}`",
        why if returns_nothing(a) else "the result is whatever a register held",
    )


def _of_record(difference: TypeDifference, sides: Sides) -> Words:
    (user, owner), authority = sides.actors, sides.authority
    a, b = difference.declared.bare, difference.expected
    declared, expected = f"`{short_name(a)}`", f"`{sides.expected.spell(_without_qualifiers(b))}`"
    namesake = f"{owner}'s" if declared == expected else expected
    sizes = f"{declared} is {in_bytes(a.bits)}, and {namesake} is {in_bytes(b.bits)}"
    mine, other = difference.declared_piece, difference.expected_piece
    if mine and other:
        same = "it" if mine.path == other.path else f"`{other.path}`"
        moved = f"{_field(a, mine)} is at {_offset(mine)}"
        moved += f", but {authority} has {same} at {_offset(other)}"
        is_order = difference.cause == "order"
        return Words(
            moved,
            "the fields are in another order, so one is read as another" if is_order else sizes,
        )
    if mine:
        return Words(
            f"{_field(a, mine)} is at {_offset(mine)}, where {authority} has padding", sizes
        )
    if other:
        return Words(
            f"{declared} has padding at {_offset(other)}, where {authority} has `{other.path}`",
            f"{user} neither sets padding nor copies it",
        )
    if difference.cause == "align":
        return Words(
            f"{declared} is aligned to {in_bytes(a.align)}, "
            f"but {authority}'s {expected} to {in_bytes(b.align)}",
            f"{owner} may use instructions that need the higher alignment",
        )
    if difference.cause == "unspecified":
        return Words(
            f"`{sides.declared.spell(a)}` has no `{sides.declared.layout_marker}`, "
            f"but stands for {authority}'s {expected}",
            f"{user} is free to lay it out in any way, and to change that in any release",
        )
    return Words(
        f"{declared} is {in_bytes(a.bits)}, "
        f"but {authority}'s {expected} is {in_bytes(b.bits)} here",
        f"{owner if a.bits < b.bits else user} may read or write past the end of one that the "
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
    return f"1 {noun}" if count == 1 else f"{count} {noun}s"
