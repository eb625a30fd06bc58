"""The ways in which a right binding may differ from its header, other than in a layout."""

from collections.abc import Iterator

from attrlint.model.source_types import SourceType
from attrlint.source.difference import Slot
from attrlint.source.pieces import (
    dimensions,
    is_blob,
    is_storage,
    lacks_layout,
    named_pieces,
    plain_name,
    unwrapped,
)

BYTE, WIDEST_PLAIN_SCALAR = 8, 64
_FAMILIES = ("in", "in6", "un", "ll", "nl", "storage")


def is_opaque(of: SourceType) -> bool:
    """Also a record of one private byte, as bindgen writes one that is only declared."""
    if not of.is_record:
        return of.kind == "opaque"
    return not of.bits or (of.bits == BYTE and all(each.is_private for each in of.members))


def hides_a_record(ours: SourceType, theirs: SourceType) -> bool:
    """An enum of one byte, after the pattern of Rust's own `c_void`."""
    return ours.is_enum and ours.bits == BYTE and theirs.is_record


def is_nothing(result: SourceType) -> bool:
    return result.bare.kind == "void" or (result.bare.is_record and not result.bits)


def is_va_list(theirs: SourceType) -> bool:
    """As a parameter, where it may have decayed. Stable Rust has no such type."""
    is_named = any(each.name == "__builtin_va_list" for each in theirs.aliases)
    return is_named or theirs.bare.target.bare.name == "__va_list_tag"


def is_an_address(ours: SourceType, theirs: SourceType) -> bool:
    """Of an integer and a pointer. C's sizes are no addresses, and `size_t *` is no `usize`."""
    if ours.bare.kind == "int":
        return ours.holds_address and not _is_size(theirs.bare.target)
    return theirs.holds_address and not _is_size(theirs)


def is_one_word(ours: SourceType, theirs: SourceType) -> bool:
    """A small struct's blob may be one integer, which is then none of its fields."""
    return (
        unwrapped(ours).kind == "int"
        and ours.bits == theirs.bits
        and not theirs.wrapped
        and not named_pieces(ours).keys() & named_pieces(theirs).keys()
    )


def is_disguised(ours: SourceType, theirs: SourceType, slot: Slot) -> bool:
    """GObject's bindings write `type T = *mut _T` for an opaque `T`, and never look behind it."""
    hidden, names = ours.bare.target.bare, {each.name for each in theirs.aliases}
    # Another crate's fields come without their aliases.
    field = slot.chain[0].pieces
    is_spelled = field is None or field[0].member.place is not None
    return (
        hidden.name.startswith("_")
        and hidden.name[1:] in names
        and (unwrapped(hidden).kind == "void" or is_opaque(hidden))
        and (not is_spelled or any(each.name in names for each in ours.aliases))
    )


def is_placeholder(function: SourceType, slot: Slot) -> bool:
    """A table of callbacks keeps room for later ones as private fields of type `fn()`."""
    is_private = slot.pieces is not None and slot.pieces[0].member.is_private
    return is_private and not function.params and is_nothing(function.target)


def fits(member: SourceType, scalar: SourceType) -> bool:
    of = unwrapped(member)
    kinds = {of.kind, scalar.kind}
    is_address = kinds == {"int", "pointer"} and (member.holds_address or scalar.holds_address)
    return of.bits == scalar.bits and (len(kinds) == 1 or is_address)


def spells_out(record: SourceType, array: SourceType) -> bool:
    """Whether a struct's fields are an array's elements, as `x` and `y` or `re` and `im` are."""
    element = array.elements[0].bare
    return (
        (record.kind, array.kind) == ("struct", "array")
        and record.bits == array.bits
        and all(
            fits(each.type.elements[0], element) or _holds_only(each.type.elements[0], element)
            for each in record.members
        )
    )


def stands_for(storage: SourceType, other: SourceType) -> bool:
    """Whether plain integers may stand for something else of their size."""
    element = unwrapped(storage.elements[0])
    if element.kind != "int":
        return False
    their_element = other.elements[0].bare
    is_exotic = their_element.is_record or their_element.bits > WIDEST_PLAIN_SCALAR
    return is_exotic or (storage.kind == "array" and element.bits == BYTE)


def is_reshaped(a: SourceType, b: SourceType) -> bool:
    """A matrix may be flattened, but not transposed."""
    ours, theirs = dimensions(a), dimensions(b)
    return ours == theirs or (len(ours) != len(theirs) and a.elements[1] == b.elements[1])


def within_a_layer(wrapper: SourceType, other: SourceType) -> SourceType | None:
    """The record that ours wraps, unless both sides nest one, or only ours can be mended."""
    inner, names = wrapper.wrapped, {plain_name(member.name) for member in wrapper.members}
    if not (inner and inner.bare.is_record):
        return None
    nests_too = other.wrapped is not None and other.wrapped.bare.is_record
    is_field = nests_too or any(plain_name(member.name) in names for member in other.members)
    is_ours = wrapper.place and not inner.bare.place and (lacks_layout(inner) or is_storage(inner))
    return None if is_field or is_ours else inner


def is_no_handle(wrapper: SourceType, pointer: SourceType) -> bool:
    """Whether a struct of one field is what is pointed to, rather than a name for the pointer."""
    return wrapper.bits == pointer.target.bits and not unwrapped(wrapper).target.bare.is_record


def packs_bits(record: SourceType, integer: SourceType) -> bool:
    """Whether an integer is the storage of a struct of bit-fields."""
    is_as_wide = (integer.kind, integer.bits) == ("int", record.bits)
    return is_as_wide and all(each.is_bit_field for each in record.members)


def is_a_member_of(ours: SourceType, theirs: SourceType) -> bool:
    """A union may be bound as one of its smaller members, under that member's name."""
    a, b = ours.bare, theirs.bare
    return (
        (a.kind, b.kind) == ("struct", "union")
        and a.bits < b.bits
        and plain_name(a.name) not in _names(theirs)
        and not is_blob(a)
        and any(member.bits == a.bits for member in b.members)
    )


def common_base(ours: SourceType, theirs: SourceType) -> tuple[SourceType, SourceType] | None:
    """A pointer to a struct also points to its first member, which is how C inherits."""
    if _names(ours) & _names(theirs):
        return None
    pairs = (
        *((base, theirs) for base in _bases(ours)),
        *((ours, base) for base in _bases(theirs)),
    )
    return next(((a, b) for a, b in pairs if _names(a) & _names(b)), None)


def is_a_socket_address(ours: SourceType, theirs: SourceType) -> bool:
    """POSIX has `struct sockaddr *` point to any of them."""
    return theirs.name == "sockaddr" and plain_name(ours.name).removeprefix("sockaddr") in _FAMILIES


def _is_size(of: SourceType) -> bool:
    return any(each.name in ("size_t", "ssize_t", "ptrdiff_t") for each in of.aliases[:1])


def _names(of: SourceType) -> set[str]:
    names = {plain_name(each.name) for each in (*of.aliases, of.bare) if each.name}
    return names if of.bare.is_record else set()


def _bases(of: SourceType) -> Iterator[SourceType]:
    while of.bare.kind == "struct" and of.bare.members:
        yield (of := of.bare.members[0].type)


def _holds_only(of: SourceType, scalar: SourceType) -> bool:
    inner = [each.type.elements[0] for each in of.bare.members]
    return bool(inner) and all(fits(each, scalar) or _holds_only(each, scalar) for each in inner)
