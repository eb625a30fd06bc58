"""Each declaration of a variable with its definitions, and where either is written."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from attrlint.analysis.link.joined import Link, Look, Program, once_per_link
from attrlint.analysis.symbols.variables import external_variables, locate_variable
from attrlint.analysis.unit import Unit
from attrlint.flow import constant_uses
from attrlint.model.findings import Location
from attrlint.model.interfaces import Described
from attrlint.model.variables import Storage


class Holder(NamedTuple):
    """A module, by its index, with its view of a variable."""

    module: int
    storage: Storage


class LinkedVariable(NamedTuple):
    symbol: str
    program: Program
    # The modules that declare it, or whose weak definition gives way.
    users: list[Holder]
    # Those whose definition a linker could choose.
    definers: list[Holder]


@once_per_link
def linked_variables(link: Link) -> list[LinkedVariable]:
    return [each for program in link.programs for each in _in_program(link, program)]


def _in_program(link: Link, program: Program) -> Iterator[LinkedVariable]:
    users, strong, weak = (defaultdict[str, list[Holder]](list) for _ in range(3))
    for module in program.modules:
        interface = link.interfaces[module]
        for symbol, storage in interface.variable_declarations.items():
            users[symbol].append(Holder(module, storage))
        if link.header in (None, module):
            for symbol, storage in interface.variables.items():
                definers = weak if symbol in interface.weak else strong
                definers[symbol].append(Holder(module, storage))
    for symbol in users | strong | weak:
        if symbol in strong:
            yield LinkedVariable(symbol, program, users[symbol] + weak[symbol], strong[symbol])
        elif link.header is None or symbol in program.definers:
            yield LinkedVariable(symbol, program, users[symbol], weak[symbol])


class VariablePlace(NamedTuple):
    location: Location
    # Whether any instruction or initialiser names it.
    is_used: bool = True
    # Whether it is seen to be read or written.
    is_accessed: bool = False


def _in_ir(unit: Unit, symbol: str) -> VariablePlace:
    variable, module = external_variables(unit)[symbol], unit.module
    called = (group.callee for group in module.calls.groups)
    is_used = variable.name in module.symbols.address_taken or variable.name in called
    mentions = module.mentions.by_name.get(variable.name, ())
    is_accessed = any(use.access for use in constant_uses(unit.flow, f"@{variable.name}", mentions))
    return VariablePlace(locate_variable(unit, variable), is_used, is_accessed)


def _in_description(described: Described, symbol: str) -> VariablePlace:
    if symbol in described.places:
        return VariablePlace(described.places[symbol])
    interface = described.interface
    defined = interface.variables.get(symbol)
    location = Location(
        str(described.id),
        message="defined here" if defined else "declared here",
        excerpt=(defined or interface.variable_declarations[symbol]).spelled(symbol),
        underline=(0, len(symbol) + 1),
        module=described.id,
    )
    return VariablePlace(location)


VARIABLE_PLACES = Look(_in_ir, _in_description)
