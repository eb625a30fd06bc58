"""Prove which functions a value can be: the callee of an indirect call, or a callback."""

from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

from attrlint.analysis.unit import Unit, once_per_unit
from attrlint.flow import Address, FunctionFlow, Part, Source, sources
from attrlint.ir.model import REPLACEABLE_LINKAGES, Operand
from attrlint.ir.values import global_name

_NO_FUNCTION = ("null", "undef", "poison", "zeroinitializer")


class Origins(NamedTuple):
    # Globals by name. None stands for anything else, a parameter included.
    functions: set[str | None]
    # Each with the bytes into it, if it is an aggregate.
    parameters: set[tuple[str, int]]


def origins(
    unit: Unit, flow: FunctionFlow, value: str | Operand, near: int, part: Part | None = None
) -> Origins:
    """What `sources` finds, with each load from a constant table replaced by the entries."""
    found = Origins(set(), set())
    for source in sources(flow, value, near, part=part):
        entries = _entries(unit, source)
        leaves = [source] if entries is None else [s for e in entries for s in sources(flow, e)]
        for leaf in leaves:
            is_moved = source.offset or source.stride or leaf.offset or leaf.stride
            if leaf.kind == "parameter" and not is_moved:
                found.parameters.add((leaf.value, leaf.part.offset if leaf.part else 0))
            if leaf.value not in _NO_FUNCTION:
                found.functions.add(None if is_moved else leaf.symbol)
    return found


def _entries(unit: Unit, source: Source) -> list[str] | None:
    """The constants that a load can find; None unless it reads a constant of this module."""
    read = source.access
    if source.kind != "load" or read is None or "volatile" in read.instruction.flags:
        return None
    name = global_name(read.address.base)
    table = _tables(unit)(name) if name else None
    if table is None:
        return None
    if not read.address.stride:
        return [table.get(read.address.offset, "null")]
    column = (entry for at, entry in table.items() if read.address.may_equal(Address("", at)))
    return list(dict.fromkeys(column))


@once_per_unit
def _tables(unit: Unit) -> Callable[[str], dict[int, str] | None]:
    return cache(partial(_read_table, unit))


def _read_table(unit: Unit, name: str) -> dict[int, str] | None:
    variable = unit.module.variables.get(name)
    if not (variable and variable.is_constant) or variable.linkage in REPLACEABLE_LINKAGES:
        return None
    if variable.is_externally_initialised:
        return None
    return unit.module.pointers_in(variable, unit.types)
