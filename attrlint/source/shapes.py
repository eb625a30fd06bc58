"""The ways in which one run of bytes may be written as different types, in any language."""

from attrlint.model.source_types import SourceType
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


def is_empty(of: SourceType) -> bool:
    """A type that is only declared, or a record with nothing in it."""
    return not of.bits if of.is_record else of.kind == "opaque"


def is_nothing(result: SourceType) -> bool:
    return result.bare.kind == "void" or (result.bare.is_record and not result.bits)


def returns_nothing(function: SourceType) -> bool:
    return function.target.bare.kind == "void" and function.target.bare.name in ("", "()")


def is_one_word(declared: SourceType, expected: SourceType) -> bool:
    """A small struct's blob may be one integer, which is then none of its fields."""
    return (
        unwrapped(declared).kind == "int"
        and declared.bits == expected.bits
        and not expected.wrapped
        and not named_pieces(declared).keys() & named_pieces(expected).keys()
    )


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
            fits(member.type.elements[0], element) or _holds_only(member.type.elements[0], element)
            for member in record.members
        )
    )


def stands_for(storage: SourceType, other: SourceType) -> bool:
    """Whether plain integers may stand for something else of their size."""
    element = unwrapped(storage.elements[0])
    if element.kind != "int":
        return False
    expected_element = other.elements[0].bare
    is_exotic = expected_element.is_record or expected_element.bits > WIDEST_PLAIN_SCALAR
    return is_exotic or (storage.kind == "array" and element.bits == BYTE)


def is_reshaped(a: SourceType, b: SourceType) -> bool:
    """A matrix may be flattened, but not transposed."""
    declared, expected = dimensions(a), dimensions(b)
    return declared == expected or (
        len(declared) != len(expected) and a.elements[1] == b.elements[1]
    )


def within_a_layer(wrapper: SourceType, other: SourceType) -> SourceType | None:
    """The record inside a wrapper, unless both sides nest one, or it cannot be mended."""
    inner, names = wrapper.wrapped, {plain_name(member.name) for member in wrapper.members}
    if not (inner and inner.bare.is_record):
        return None
    nests_too = other.wrapped is not None and other.wrapped.bare.is_record
    is_field = nests_too or any(plain_name(member.name) in names for member in other.members)
    is_declared_here = (
        wrapper.place and not inner.bare.place and (lacks_layout(inner) or is_storage(inner))
    )
    return None if is_field or is_declared_here else inner


def is_no_handle(wrapper: SourceType, pointer: SourceType) -> bool:
    """Whether a struct of one field is what is pointed to, rather than a name for the pointer."""
    return wrapper.bits == pointer.target.bits and not unwrapped(wrapper).target.bare.is_record


def packs_bits(record: SourceType, integer: SourceType) -> bool:
    """Whether an integer is the storage of a struct of bit-fields."""
    is_as_wide = (integer.kind, integer.bits) == ("int", record.bits)
    return is_as_wide and all(member.is_bit_field for member in record.members)


def is_a_member_of(declared: SourceType, expected: SourceType) -> bool:
    """A union may be bound as one of its smaller members, under that member's name."""
    a, b = declared.bare, expected.bare
    return (
        (a.kind, b.kind) == ("struct", "union")
        and a.bits < b.bits
        and plain_name(a.name) not in record_names(expected)
        and not is_blob(a)
        and any(member.bits == a.bits for member in b.members)
    )


def record_names(of: SourceType) -> set[str]:
    names = {plain_name(named.name) for named in (*of.aliases, of.bare) if named.name}
    return names if of.bare.is_record else set()


def _holds_only(of: SourceType, scalar: SourceType) -> bool:
    inner = [member.type.elements[0] for member in of.bare.members]
    return bool(inner) and all(fits(part, scalar) or _holds_only(part, scalar) for part in inner)
