"""A store to a global that is `constant`."""

from itertools import groupby

from attrlint.analysis.promises.owned import owned_constants, struct_constants
from attrlint.analysis.symbols import external_variables, locate_variable
from attrlint.analysis.unit import Unit, once_per_unit
from attrlint.analysis.variables import variable_pairs, variable_places
from attrlint.flow import Use, constant_uses
from attrlint.ir.model import Function, Variable
from attrlint.ir.values import global_name
from attrlint.lints.context import Context, LinkContext, Reporter
from attrlint.lints.registry import link_rule, rule
from attrlint.model.findings import Location
from attrlint.model.names import parameter_name, quoted

_SINKS = ("store", "atomicrmw", "cmpxchg", "addrspacecast", "ptrtoint")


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
    for symbol, user, definer, _ in variable_pairs(context.link):
        seen, defined = user.variable(symbol), definer.variable(symbol)
        if seen and defined and defined.is_constant and not seen.is_constant:
            for at in user.ask(_writes_in_ir, symbol):
                for place in variable_places(definer, symbol):
                    _report(context, symbol, at, [place.location])


@link_rule("write-to-constant", facts=[struct_constants])
def passed_without_a_copy(context: LinkContext) -> None:
    for symbol, position, constant, callee, names in owned_constants(context.link):
        context.report(
            f"{quoted(symbol, names)} may write to {parameter_name(position, names)}, but this "
            f"call passes the address of the constant {constant.name}",
            at=constant.at,
            symbol=symbol,
            parameter=position,
            why="where a struct by value travels as an address, the callee owns the object; this "
            "one lies in read-only memory, so a write faults",
            help="copy the constant to an `alloca` before each call, and pass that",
            related=[callee, constant.origin],
            group="owned",
        )


def _writes_in_ir(unit: Unit, symbol: str) -> list[Location]:
    variable = external_variables(unit)[symbol]
    return _writes(unit, variable, unit.module.mentions.by_name.get(variable.name, []))


def _writes(unit: Unit, variable: Variable, mentions: list[int]) -> list[Location]:
    """Where a variable is written, or given to a callee that writes it on every path.

    One that writes only sometimes may know when it has been given a constant.
    """

    def may_write(symbol: str | None, position: int) -> bool:
        """Literals are passed too often to follow. Writing through `readonly` has its own rule."""
        callee = unit.module.symbols.resolve(symbol)
        if not (callee and callee.is_definition) or variable.linkage == "private":
            return False
        params = callee.shape.params[position - 1 : position]
        return any(param.names.isdisjoint(("readonly", "readnone")) for param in params)

    def enters(argument: Use) -> bool:
        return may_write(global_name(argument.instruction.callee), argument.operand + 1)

    suspects = []
    for holder, group in groupby(mentions, unit.module.symbols.function_at):
        if holder and _has_sink(unit, holder, variable.address_space):
            for mention in group:
                if argument := unit.module.mentions.argument_at(mention):
                    callee, position = argument
                    is_first = callee.startswith("@llvm.") and position == 1
                    if not (is_first or may_write(global_name(callee), position)):
                        continue
                suspects.append(mention)
    entries = {
        use.entry.offset: use.entry
        for use in constant_uses(unit.flow, f"@{variable.name}", suspects, enters=enters)
        if (touched := use.access) and touched.writes and touched.size != 0
        if use.follows_from_entry() and use.can_run()
    }
    return [unit.locate_instruction(entries[offset]) for offset in sorted(entries)]


def _has_sink(unit: Unit, function: Function, space: int) -> bool:
    """False only if a function does no more with a pointer into a space than index and load.

    GPU libraries index their tables of constants by the thousand.
    """
    if not space:
        return True
    flow = unit.flow.of(function)
    known = flow.memos[_has_sink]
    if space not in known:
        calls = ("call", "invoke") if space in _passed_spaces(unit) else ()
        known[space] = flow.body.may_have_in_space(space, *_SINKS, *calls)
    return bool(known[space])


@once_per_unit
def _passed_spaces(unit: Unit) -> set[int]:
    """The address spaces of the pointers that definitions and `memcpy` and its kin take."""
    shapes = {function.shape for function in unit.module.symbols.definitions}
    shapes |= {s for name, s, _ in unit.module.calls.groups if (name or "").startswith("llvm.mem")}
    return {param.type.number for s in shapes for param in s.params if param.type.kind == "ptr"}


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
