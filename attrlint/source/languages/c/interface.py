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
from attrlint.model.names import Role, SourceNames
from attrlint.model.signatures import Signature
from attrlint.model.source_types import SourceType
from attrlint.source.languages.c.probe import (
    undecorated,
)
from attrlint.source.languages.c.spelling import in_c
from attrlint.source.pieces import flexible_member

# Any other integer of a pointer's width may be meant for an address, as `ioctl`'s last one is.
_COUNTS = frozenset({"size_t", "ssize_t", "off_t", "off64_t", "time_t"})


def described_by(
    unit: Unit, platform: Platform, declarations: Iterable[Declaration], wanted: Iterable[str]
) -> Described:
    """The interface that headers describe.

    Each symbol is there as the other side spells it, with or without Windows' `@8`.
    """
    by_symbol = {declaration.symbol: declaration for declaration in declarations}
    spelled = {name: by_symbol.get(undecorated(name)) for name in (*wanted, *by_symbol)}
    declared = {name: declaration for name, declaration in spelled.items() if declaration}
    lowered, written = interface_of(unit), functions_by_symbol(unit)
    functions = {
        undecorated(name): without_named_types(signature, written[name].shape, unit.types)
        for name, signature in (lowered.declarations | lowered.definitions).items()
    }
    variables, layout = external_variables(unit), unit.types.layout
    defined = {
        name: with_source(declaration.type, functions[declaration.symbol], layout)
        for name, declaration in declared.items()
        if declaration.symbol in functions
    }
    interface = Interface(
        platform if platform.triple else unit.platform,
        defined,
        frozenset(),
        {},
        {},
        {
            name: _storage(unit, variables[name], declaration.type)
            for name, declaration in declared.items()
            if name in variables
        },
    )
    return Described(
        unit.origin.id,
        interface,
        {
            name: declaration.place._replace(message="in the header")
            for name, declaration in declared.items()
        },
        {
            (name, at): names
            for name, signature in defined.items()
            for at, names in _names(signature)
        },
        frozenset(
            (name, position)
            for name, signature in defined.items()
            for position in number_positions(declared[name].type, signature, layout)
        ),
        {name: struct_extents(signature) for name, signature in defined.items()},
    )


def with_source(function: SourceType, lowered: Signature, layout: DataLayout) -> Signature:
    return lowered._replace(prototype=prototype_of(function, lowered, layout, in_c))


def _storage(unit: Unit, variable: Variable, of: SourceType) -> Storage:
    """A variable's storage, without a size if its struct has a flexible array."""
    storage = storage_of(unit, variable)
    return storage._replace(size=None) if flexible_member(of.bare) else storage


def _names(signature: Signature) -> Iterator[tuple[int | None, SourceNames]]:
    """What C calls the value that each position holds."""
    if prototype := signature.prototype:
        yield 0, SourceNames(type=prototype.result.type)
        for param in prototype.params:
            role: Role = "whole" if len({piece.position for piece in param.pieces}) == 1 else "part"
            names = SourceNames("", param.name, param.type, role)
            yield from ((piece.position, names) for piece in param.pieces)


def struct_extents(signature: Signature) -> tuple[tuple[int, int], ...]:
    """The size of each struct that is passed by value in C, and by its address in IR."""
    if not signature.prototype:
        return ()
    return tuple(
        (param.pieces[0].position, param.size)
        for param in signature.prototype.params
        if param.passing == "indirect" and param.is_aggregate
    )


def number_positions(function: SourceType, lowered: Signature, layout: DataLayout) -> Iterator[int]:
    """The integers that hold no address: counts, and structs of narrower members or floats."""
    params = lowered.prototype.params if lowered.prototype else ()
    for of, param in zip(function.bare.params, params, strict=False):
        is_count = any(alias.name in _COUNTS for alias in of.aliases)
        is_plain_struct = of.bare.is_record and not _may_hold_address(of, layout.pointer_bits())
        if len(param.pieces) == 1 and (is_count or is_plain_struct):
            position = param.pieces[0].position
            if (scalar := lowered.params[position - 1].lone) and scalar.kind == "int":
                yield position


def _may_hold_address(of: SourceType, pointer_bits: int) -> bool:
    element = of.elements[0].bare
    if element.is_record:
        return any(_may_hold_address(member.type, pointer_bits) for member in element.members)
    # An array of bytes is how opaque storage is written.
    is_storage = of.bare.kind == "array" and element.bits == 8
    return element.kind != "float" and (is_storage or element.bits >= pointer_bits)
