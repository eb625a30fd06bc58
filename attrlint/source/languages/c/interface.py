"""A header's declarations as the link sees them: lowered, with what the source adds."""

from collections.abc import Iterable, Iterator

from attrlint.abi.declaration import without_named_types
from attrlint.abi.prototypes import prototype_of
from attrlint.analysis.symbols import (
    external_variables,
    functions_by_symbol,
    interface_of,
    storage_of,
)
from attrlint.analysis.unit import Unit
from attrlint.ir.layout import DataLayout
from attrlint.ir.model import Variable
from attrlint.model.declarations import (
    Declaration,
)
from attrlint.model.interfaces import Described, Interface, Platform, Storage
from attrlint.model.names import SourceNames
from attrlint.model.signatures import Scalar, Signature, Value
from attrlint.model.source_types import SourceType
from attrlint.source.languages.c.probe import (
    undecorated,
)
from attrlint.source.languages.c.spelling import in_c
from attrlint.source.pieces import flexible_member
from attrlint.source.shapes import WIDEST_PLAIN_SCALAR

# Any other integer of a pointer's width may be meant for an address, as `ioctl`'s last one is.
_COUNTS = frozenset({"size_t", "ssize_t", "off_t", "off64_t", "time_t"})


def described_by(
    unit: Unit, platform: Platform, declarations: Iterable[Declaration], wanted: Iterable[str]
) -> Described:
    """Each symbol is there as the other side spells it, with or without Windows' `@8`."""
    by_symbol = {each.symbol: each for each in declarations}
    spelled = {name: by_symbol.get(undecorated(name)) for name in (*wanted, *by_symbol)}
    declared = {name: each for name, each in spelled.items() if each}
    lowered, written = interface_of(unit), functions_by_symbol(unit)
    functions = {
        undecorated(name): without_named_types(signature, written[name].shape, unit.types)
        for name, signature in (lowered.declarations | lowered.definitions).items()
    }
    variables, layout = external_variables(unit), unit.types.layout
    defined = {
        name: with_source(each.type, functions[each.symbol], layout)
        for name, each in declared.items()
        if each.symbol in functions
    }
    interface = Interface(
        platform if platform.triple else unit.platform,
        defined,
        frozenset(),
        {},
        {},
        {
            name: _storage(unit, variables[name], each.type)
            for name, each in declared.items()
            if name in variables
        },
    )
    return Described(
        unit.origin.id,
        interface,
        {name: each.place._replace(message="in the header") for name, each in declared.items()},
        {(name, at): names for name, each in declared.items() for at, names in _names(each)},
        frozenset(
            (name, position)
            for name, each in defined.items()
            for position in number_positions(declared[name].type, each, layout)
        ),
        {name: struct_extents(declared[name].type, each, layout) for name, each in defined.items()},
    )


def with_source(function: SourceType, lowered: Signature, layout: DataLayout) -> Signature:
    prototype = prototype_of(function, lowered, layout, in_c)
    return with_struct_sizes(function, lowered, layout)._replace(prototype=prototype)


def _storage(unit: Unit, variable: Variable, of: SourceType) -> Storage:
    """A header does not say how large a struct with a flexible array is."""
    storage = storage_of(unit, variable)
    return storage._replace(size=None) if flexible_member(of.bare) else storage


def _names(declaration: Declaration) -> Iterator[tuple[int | None, SourceNames]]:
    """Up to the first value that lowering may split or hide, positions in C are those in IR."""
    function = declaration.type.bare
    for position, each in enumerate((function.target, *function.params)):
        is_plain = each.bare.is_scalar and each.bits <= WIDEST_PLAIN_SCALAR
        if function.kind != "function" or not (is_plain or each.bare.kind == "void"):
            return
        yield position, SourceNames(type=in_c(each))


def with_struct_sizes(function: SourceType, lowered: Signature, layout: DataLayout) -> Signature:
    """On some targets clang rounds a small struct up to a register, of which the rest is unread."""

    def sized(value: Value, of: SourceType) -> Value:
        is_rounded = of.bare.is_record and value.lone and value.lone.kind == "int"
        return value._replace(size=min(of.bits // 8, value.size or 0)) if is_rounded else value

    if layout.is_big_endian:
        return lowered
    params = list(lowered.params)
    for position, of, _ in _lone_scalars(function, lowered):
        params[position - 1] = sized(params[position - 1], of)
    return lowered._replace(result=sized(lowered.result, function.bare.target), params=(*params,))


def struct_extents(
    function: SourceType, lowered: Signature, layout: DataLayout
) -> tuple[tuple[int, int], ...]:
    """The size of each struct that is passed by value in C, and by its address in IR."""
    pointer_bits = layout.pointer_bits()
    return tuple(
        (position, of.bare.bits // 8)
        for position, of, scalar in _lone_scalars(function, lowered)
        if scalar.kind == "ptr" and of.bare.is_record and not _is_a_pointer(of, pointer_bits)
    )


def number_positions(function: SourceType, lowered: Signature, layout: DataLayout) -> Iterator[int]:
    """The integers that hold no address: counts, and structs of narrower members or floats."""
    for position, of, scalar in _lone_scalars(function, lowered):
        is_count = any(each.name in _COUNTS for each in of.aliases)
        is_plain_struct = of.bare.is_record and not _may_hold_address(of, layout.pointer_bits())
        if scalar.kind == "int" and (is_count or is_plain_struct):
            yield position


def _lone_scalars(
    function: SourceType, lowered: Signature
) -> Iterator[tuple[int, SourceType, Scalar]]:
    """By position in IR. Nothing if lowering has split or dropped a parameter."""
    values = [each for each in enumerate(lowered.params, 1) if "sret" not in each[1].attrs]
    params = function.bare.params
    if len(values) == len(params) and all(each.bare.bits for each in params):
        for of, (position, value) in zip(params, values, strict=True):
            if value.lone and not value.memory:
                yield position, of, value.lone


def _is_a_pointer(of: SourceType, pointer_bits: int) -> bool:
    """Whether it holds one pointer and at most padding, and so may be passed as that pointer."""
    return _filled_bits(of) == pointer_bits and _may_hold_address(of, pointer_bits)


def _filled_bits(of: SourceType) -> int:
    ends = (
        each.offset + (each.bits if each.is_bit_field else _filled_bits(each.type))
        for each in of.bare.members
    )
    element, count = of.elements
    is_array_of_one = count == 1 and element is not of
    return _filled_bits(element) if is_array_of_one else max(ends, default=of.bare.bits)


def _may_hold_address(of: SourceType, pointer_bits: int) -> bool:
    element = of.elements[0].bare
    if element.is_record:
        return any(_may_hold_address(each.type, pointer_bits) for each in element.members)
    # An array of bytes is how opaque storage is written.
    is_storage = of.bare.kind == "array" and element.bits == 8
    return element.kind != "float" and (is_storage or element.bits >= pointer_bits)
