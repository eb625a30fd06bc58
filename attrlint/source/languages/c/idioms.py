"""The ways in which right C may name another type than the one that is meant."""

from collections.abc import Iterator

from attrlint.model.source_types import SourceType
from attrlint.source.language import Language, Meeting
from attrlint.source.languages.c.spelling import in_c
from attrlint.source.pieces import plain_name
from attrlint.source.shapes import is_empty, record_names

_FAMILIES = ("in", "in6", "un", "ll", "nl", "storage")


def is_a_socket_address(meeting: Meeting) -> bool:
    """Whether one family's address meets `struct sockaddr *`, which POSIX lets point to any."""
    family = plain_name(meeting.declared.bare.name).removeprefix("sockaddr")
    is_generic = meeting.expected.bare.name == "sockaddr"
    return meeting.use == "pointed" and is_generic and family in _FAMILIES


def is_an_address(meeting: Meeting) -> bool:
    """Whether an integer holds the other side's pointer.

    Sizes are no addresses, and `size_t *` is no size.
    """
    declared, expected = meeting.declared, meeting.expected
    a, b = declared.bare, expected.bare
    if {a.kind, b.kind} != {"int", "pointer"} or a.bits != b.bits:
        return False
    if a.kind == "int":
        return declared.holds_address and not _is_size(b.target)
    return expected.holds_address and not _is_size(expected)


def common_base(meeting: Meeting) -> tuple[SourceType, SourceType] | None:
    """A pointer to a struct also points to its first member, which is how C inherits."""
    declared, expected = meeting.declared, meeting.expected
    if meeting.use != "pointed" or record_names(declared) & record_names(expected):
        return None
    pairs = (
        *((base, expected) for base in _bases(declared)),
        *((declared, base) for base in _bases(expected)),
    )
    return next(((a, b) for a, b in pairs if record_names(a) & record_names(b)), None)


def _is_size(of: SourceType) -> bool:
    return any(alias.name in ("size_t", "ssize_t", "ptrdiff_t") for alias in of.aliases[:1])


def _bases(of: SourceType) -> Iterator[SourceType]:
    while of.bare.kind == "struct" and of.bare.members:
        yield (of := of.bare.members[0].type)


C = Language("C", in_c, is_empty, (is_a_socket_address, is_an_address), (common_base,))
