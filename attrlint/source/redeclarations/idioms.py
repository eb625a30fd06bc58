"""The ways in which two right C units may spell one thing, and a binding may not."""

from dataclasses import replace

from attrlint.model.source_types import SourceType
from attrlint.source.language import Meeting, Sides
from attrlint.source.languages.c.idioms import C
from attrlint.source.shapes import BYTE, record_names


def is_a_prefix(meeting: Meeting) -> bool:
    """Whether two structs behind a pointer share their first fields, whatever their names."""
    declared, expected = meeting.declared, meeting.expected
    a, b = declared.bare, expected.bare
    if meeting.use != "pointed" or (a.kind, b.kind) != ("struct", "struct"):
        return False
    return not record_names(declared) & record_names(expected) and all(
        (own.offset, own.bits, own.type.bare.kind)
        == (other.offset, other.bits, other.type.bare.kind)
        for own, other in zip(a.members, b.members, strict=False)
    )


def names_only_bytes(meeting: Meeting) -> bool:
    """Whether it is as in `extern char blob[]`, which names a place, whatever is there."""
    element, count = meeting.declared.elements
    is_bytes = element.bare.kind == "int" and element.bits == BYTE and not count
    is_variable = meeting.slot.declared is meeting.declared and meeting.slot.chain == [meeting.slot]
    return is_bytes and is_variable and meeting.slot.pieces is None


def without_a_prototype(meeting: Meeting) -> tuple[SourceType, SourceType] | None:
    """The types to compare where one is as in `int f();`, which agrees with any parameters."""
    a, b = meeting.declared.bare, meeting.expected.bare
    if a.kind == b.kind == "function" and is_unprototyped(a) and not is_unprototyped(b):
        return replace(a, params=b.params, is_variadic=b.is_variadic), meeting.expected
    return None


def first_field(meeting: Meeting) -> tuple[SourceType, SourceType] | None:
    """A pointer to a struct serves a definition that takes a pointer to its first field."""
    a, b = meeting.declared.bare, meeting.expected.bare
    if meeting.use == "pointed" and a.kind == "struct" and a.members and b.is_scalar:
        first = a.members[0].type
        if (first.bare.kind, first.bits) == (b.kind, b.bits) and b.kind != "pointer":
            return first, meeting.expected
    return None


def is_unprototyped(function: SourceType) -> bool:
    return function.is_variadic and not function.params


_UNIT = C._replace(
    idioms=(*C.idioms, is_a_prefix, names_only_bytes),
    views=(*C.views, without_a_prototype, first_field),
)
SIDES = Sides(_UNIT, _UNIT, "the definition")
