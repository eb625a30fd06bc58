"""Calls that pass `null`, `undef` or `poison`."""

from collections.abc import Iterator
from typing import NamedTuple

from attrlint.analysis.symbols import link_name
from attrlint.analysis.unit import Unit, once_per_unit
from attrlint.flow import COPIES, Use, constant_uses
from attrlint.ir.model import Call, CallGroup

# The last two imply the first.
_NEEDS_A_VALUE = ("noundef", "dereferenceable", "dereferenceable_or_null")


class UndefinedArgument(NamedTuple):
    call: Call
    position: int
    value: str
    # The one, on the call or the callee, that forbids it; empty if none does.
    attribute: str


@once_per_unit
def undefined_arguments(unit: Unit) -> list[UndefinedArgument]:
    module, found = unit.module, list[UndefinedArgument]()
    for group, position, value in calls_passing(unit, "undef", "poison"):
        if not group.is_intrinsic:
            callee = module.symbols.resolve(group.callee)
            names = group.shape.params_with(callee.shape if callee else None)[position - 1].names
            attribute = next((name for name in _NEEDS_A_VALUE if name in names), "")
            found += (UndefinedArgument(call, position, value, attribute) for call in group.calls())
    return found


def calls_passing(unit: Unit, *constants: str) -> Iterator[tuple[CallGroup, int, str]]:
    """The calls whose argument at a position is one of some constants, on every path."""
    yield from unit.module.calls.passing(*constants)
    for constant in constants:
        for use in copies_of(unit, constant):
            call = use.instruction.call
            if call and 0 <= use.operand < len(call.shape.params):
                yield CallGroup(call.callee, call.shape, [call.offset]), use.operand + 1, constant


def copies_of(unit: Unit, constant: str) -> list[Use]:
    """The uses of each local value that is `null`, `undef` or `poison` on every path."""
    known = _known_copies(unit)
    if constant not in known:
        # Null in one address space need not be null in another, and `freeze` defines a value.
        through = COPIES - {"addrspacecast" if constant == "null" else "freeze"}
        mentions = unit.module.mentions.copied_empties.get(constant, ())
        found = constant_uses(unit.flow, constant, mentions, through=through)
        known[constant] = [use for use in found if use.is_certain and use.value != constant]
    return known[constant]


@once_per_unit
def _known_copies(_unit: Unit) -> dict[str, list[Use]]:
    return {}


class UndefinedPositions(NamedTuple):
    """Each symbol and position at which some call passes `undef` or `poison` unopposed."""

    positions: frozenset[tuple[str, int]]


def undefined_positions(unit: Unit) -> UndefinedPositions:
    return UndefinedPositions(frozenset(unopposed_arguments(unit)))


@once_per_unit
def unopposed_arguments(unit: Unit) -> dict[tuple[str, int], list[UndefinedArgument]]:
    """Those that only a definition elsewhere may forbid, by link name and position."""
    found: dict[tuple[str, int], list[UndefinedArgument]] = {}
    for argument in undefined_arguments(unit):
        if argument.call.callee and not argument.attribute:
            key = link_name(argument.call.callee, unit), argument.position
            found.setdefault(key, []).append(argument)
    return found
