"""Each view of a variable against its other side, in one module and across the link."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from attrlint.abi.variables import Fault, VariableDifference, compare_variables, is_only_an_address
from attrlint.analysis.symbols import external_variables, locate_variable
from attrlint.analysis.unit import Unit
from attrlint.flow import constant_uses
from attrlint.ir.model import REPLACEABLE_LINKAGES, Instruction, Type, Variable
from attrlint.link.members import Member
from attrlint.link.rounds import Link, once_per_link
from attrlint.link.table import Pair, Program
from attrlint.model.differences import Harm
from attrlint.model.findings import Location


class VariablePlace(NamedTuple):
    location: Location
    # Whether any instruction or initialiser names it.
    is_used: bool = True
    # Whether it is seen to be read or written.
    is_accessed: bool = False


@once_per_link
def variable_pairs(link: Link) -> list[Pair]:
    """The pairs in which either side is a variable."""
    return [
        pair
        for pair in link.pairs
        if pair.symbol in pair.definer.interface.variables or pair.user.variable(pair.symbol)
    ]


@once_per_link
def variable_differences(link: Link) -> list[tuple[Pair, VariableDifference]]:
    """How each use differs from the definition or header, or else from the other declarations."""
    found = []
    for pair in variable_pairs(link):
        seen, defined = pair.user.variable(pair.symbol), pair.definer.variable(pair.symbol)
        # Weak definitions give way only to a strong one.
        are_weak = all(pair.symbol in side.interface.weak for side in (pair.user, pair.definer))
        if seen and defined and not are_weak and (difference := compare_variables(seen, defined)):
            found.append((pair, difference))
    return found + list(chain.from_iterable(map(_among_declarations, link.programs)))


def _among_declarations(program: Program) -> Iterator[tuple[Pair, VariableDifference]]:
    """How the declarations of an undefined variable differ from the commonest.

    Each may name only a part, so only scalars have a size.
    """
    for symbol, users in program.undefined():
        views = {user: storage for user in users if (storage := user.variable(symbol))}
        counts = Counter(views.values())
        if len(counts) < 2:
            continue
        reference, usual = max(views.items(), key=lambda view: counts[view[1]])
        for user, storage in views.items():
            difference = compare_variables(storage, usual)
            are_scalars = all(
                view.kind and not is_only_an_address(view) for view in (storage, usual)
            )
            if difference and (are_scalars or difference.fault is Fault.THREAD_LOCAL):
                capped = difference._replace(harm=min(difference.harm, Harm.WARNING))
                yield Pair(symbol, user, reference, program.target), capped


def variable_places(member: Member, symbol: str) -> list[VariablePlace]:
    """Where a member has a variable. Without a line to point at, it is written out."""
    described, storage = member.described, member.variable(symbol)
    if described is None or storage is None:
        return member.ask(_in_module, symbol)
    written_out = Location(
        str(member.id),
        message="defined here" if symbol in member.interface.variables else "declared here",
        excerpt=storage.spelled(symbol),
        underline=(0, len(symbol) + 1),
        module=member.id,
        part=described.part,
    )
    return [VariablePlace(described.places.get(symbol, written_out))]


def _in_module(unit: Unit, symbol: str) -> list[VariablePlace]:
    variable, module = external_variables(unit)[symbol], unit.module
    called = (group.callee for group in module.calls.groups)
    is_used = variable.name in module.symbols.address_taken or variable.name in called
    mentions = module.mentions.by_name.get(variable.name, ())
    is_accessed = any(use.access for use in constant_uses(unit.flow, f"@{variable.name}", mentions))
    return [VariablePlace(locate_variable(unit, variable), is_used, is_accessed)]


def oversized_accesses(unit: Unit) -> Iterator[tuple[Variable, int, Instruction, Type]]:
    """Each load or store that is wider than a scalar which the module defines, with its size."""
    module = unit.module
    for name, mentions in module.mentions.by_name.items():
        variable = None if name in module.functions else module.variables.get(name)
        if variable is None or variable.linkage in REPLACEABLE_LINKAGES:
            continue
        if variable.type.kind not in ("int", "float", "ptr"):
            continue
        others = module.mentions.as_other_type(mentions, variable.type)
        for use in constant_uses(unit.flow, f"@{name}", others):
            user, size = use.instruction, unit.types.size(variable.type)
            is_load = user.opcode == "load" and bool(user.types)
            if size and (is_load or (user.opcode, use.operand) == ("store", 1)):
                accessed = user.types[0] if is_load else user.operands[0].type
                is_whole = use.is_certain and not (use.address.offset or use.address.stride)
                if is_whole and unit.types.bits(accessed) > 8 * size and use.can_run():
                    yield variable, size, user, accessed
