"""A store to a global that is `constant`."""

from itertools import groupby

from attrlint.analysis.link.joined import in_bodies
from attrlint.analysis.link.variables import VARIABLE_PLACES, linked_variables
from attrlint.analysis.symbols.variables import external_variables, locate_variable
from attrlint.analysis.unit import Unit
from attrlint.flow import FunctionFlow, Use, constant_uses
from attrlint.ir.model import Variable
from attrlint.lints.context import Context, LinkContext, Reporter
from attrlint.lints.registry import link_rule, rule
from attrlint.model.findings import Location
from attrlint.model.names import quoted

_SINKS = ("store", "call", "invoke", "atomicrmw", "cmpxchg", "addrspacecast", "ptrtoint")


@rule("write-to-constant")
def in_module(context: Context) -> None:
    unit, module = context.unit, context.unit.module
    for name, mentions in module.mentions.by_name.items():
        variable = None if name in module.functions else module.variables.get(name)
        if variable and variable.is_constant:
            for at in _writes(unit, variable, mentions):
                _report(context, name, at, [locate_variable(unit, variable)])


@link_rule("write-to-constant")
def across_link(context: LinkContext) -> None:
    link = context.link
    suspects = [
        (symbol, user.module, definers[0].module)
        for symbol, _, users, definers in linked_variables(link)
        if definers and all(each.storage.is_constant for each in definers)
        for user in users
        if not user.storage.is_constant
    ]
    writes = link.ask(in_bodies(_writes_in_ir), ((u, s) for s, u, _ in suspects))
    found = [(s, at, d) for s, user, d in suspects for at in writes.get((user, s), ())]
    places = link.ask(VARIABLE_PLACES, ((definer, symbol) for symbol, _, definer in found))
    for symbol, at, definer in found:
        place = places.get((definer, symbol))
        _report(context, symbol, at, [place.location] if place else [])


def _writes_in_ir(unit: Unit, symbol: str) -> list[Location]:
    variable = external_variables(unit)[symbol]
    return _writes(unit, variable, unit.module.mentions.by_name.get(variable.name, []))


def _writes(unit: Unit, variable: Variable, mentions: list[int]) -> list[Location]:
    """Where a variable is written, or given to a callee that writes it on every path.

    One that writes only sometimes may know when it has been given a constant.
    """

    def is_worth_entering(argument: Use) -> bool:
        """Literals are passed too often to follow. Writing through `readonly` has its own rule."""
        call = argument.instruction.call
        callee = unit.module.symbols.resolve(call.callee) if call else None
        names = callee.shape.params[argument.operand].names if callee else frozenset()
        return variable.linkage != "private" and names.isdisjoint(("readonly", "readnone"))

    suspects = [
        mention
        for holder, group in groupby(mentions, unit.module.symbols.function_at)
        if holder and _may_write(unit.flow.of(holder), variable.address_space)
        for mention in group
    ]
    entries = {
        use.entry.offset: use.entry
        for use in constant_uses(unit.flow, f"@{variable.name}", suspects, enters=is_worth_entering)
        if (touched := use.access) and touched.writes and touched.size != 0
        if use.follows_from_entry() and use.can_run()
    }
    return [unit.locate_instruction(entries[offset]) for offset in sorted(entries)]


def _may_write(flow: FunctionFlow, space: int) -> bool:
    """False only if a function does no more with a pointer into a space than index and load."""
    known = flow.memos[_may_write]
    if space not in known:
        body = flow.body
        known[space] = body.may_have_in_space(space, *_SINKS) if space else body.may_have(*_SINKS)
    return bool(known[space])


def _report(context: Reporter, symbol: str, at: Location, related: list[Location]) -> None:
    context.report(
        f"{quoted(symbol)} is `constant`, but this writes to it",
        at=at,
        symbol=symbol,
        why="it lies in read-only memory, so the write faults, unless the optimiser deletes it",
        help="make the variable writable, or write to a copy",
        related=related,
        group="written",
    )
