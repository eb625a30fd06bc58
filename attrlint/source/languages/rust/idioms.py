"""The ways in which a right Rust binding may differ from its header, other than in a layout."""

from attrlint.model.source_types import SourceType
from attrlint.source.language import Language, Meeting
from attrlint.source.languages.rust.spelling import in_rust
from attrlint.source.pieces import unwrapped
from attrlint.source.shapes import BYTE, is_empty, is_nothing


def is_opaque(of: SourceType) -> bool:
    """Whether a type is empty, or one private byte, as bindgen writes an undefined record."""
    is_one_byte = of.is_record and of.bits == BYTE
    return is_empty(of) or (is_one_byte and all(member.is_private for member in of.members))


def is_va_list(of: SourceType) -> bool:
    """Whether it is C's `va_list`, also as a parameter, where it may have decayed."""
    is_named = any(alias.name == "__builtin_va_list" for alias in of.aliases)
    return is_named or of.bare.target.bare.name == "__va_list_tag"


def stands_for_va_list(meeting: Meeting) -> bool:
    """Whether a type stands in for `va_list`.

    Stable Rust has no such type, so anything but a number will do.
    """
    is_number = meeting.declared.bare.kind in ("int", "float")
    return meeting.use != "stored" and not is_number and is_va_list(meeting.expected)


def hides_a_record(meeting: Meeting) -> bool:
    """An enum of one byte, after the pattern of Rust's own `c_void`."""
    a, b = meeting.declared.bare, meeting.expected.bare
    return meeting.use == "pointed" and a.is_enum and a.bits == BYTE and b.is_record


def is_a_block_of_bytes(meeting: Meeting) -> bool:
    """A struct around an array of integers, as a key or a block is, for C's `uint8_t *`."""
    declared, expected, slot, use = meeting
    inner = unwrapped(declared)
    return (
        use == "pointed"
        and slot.expected.bare.kind == "pointer"
        and expected.bare.name == "unsigned char"
        and declared.bare.is_record
        and declared.bare.has_fixed_layout
        and inner.kind == "array"
        and unwrapped(inner.elements[0]).kind == "int"
    )


def is_disguised(meeting: Meeting) -> bool:
    """Whether a pointer stands for an opaque type.

    GObject's bindings write `type T = *mut _T` for an opaque `T`, and never look behind it.
    """
    declared, expected, slot, use = meeting
    if use != "pointed" or declared.bare.kind != "pointer" or not is_opaque(expected.bare):
        return False
    hidden, names = declared.bare.target.bare, {alias.name for alias in expected.aliases}
    # Another crate's fields come without their aliases.
    field = slot.chain[0].pieces
    is_spelled = field is None or field[0].member.place is not None
    return (
        hidden.name.startswith("_")
        and hidden.name[1:] in names
        and (unwrapped(hidden).kind == "void" or is_opaque(hidden))
        and (not is_spelled or any(alias.name in names for alias in declared.aliases))
    )


def is_placeholder(meeting: Meeting) -> bool:
    """Whether a field only keeps room for a later callback, as a private `fn()` does."""
    function, field = meeting.declared.bare, meeting.slot.pieces
    return (
        function.kind == meeting.expected.bare.kind == "function"
        and field is not None
        and field[0].member.is_private
        and not function.params
        and is_nothing(function.target)
    )


RUST = Language(
    "Rust",
    in_rust,
    is_opaque,
    (stands_for_va_list, hides_a_record, is_a_block_of_bytes, is_disguised, is_placeholder),
    layout_marker="#[repr(C)]",
)
