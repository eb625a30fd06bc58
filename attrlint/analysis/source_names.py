"""Find the source's name for a function, and the source parameter that an IR parameter carries."""

from collections.abc import Callable, Iterator
from functools import cache

from attrlint.analysis.unit import Unit, once_per_unit
from attrlint.flow import FunctionFlow, Use, uses
from attrlint.ir.debug import Described, SourceParameter
from attrlint.ir.model import Function
from attrlint.ir.values import global_name
from attrlint.model.names import Role, SourceNames, is_mangled, parameter_name, quoted, shortened

# What front ends do to an argument on the way to its variable.
_CARRY = frozenset({
    "trunc", "zext", "sext", "fptrunc", "bitcast", "addrspacecast", "inttoptr", "ptrtoint",
    "freeze", "insertvalue", "extractvalue", "extractelement", "lshr", "icmp", "load",
})  # fmt: skip
_UNKNOWN = SourceNames()


def source_names(unit: Unit, symbol: str | None, position: int | None = None) -> SourceNames:
    """The names that the source gives. Without debug info, nothing."""
    debug, function = unit.module.debug, unit.module.symbols.resolve(symbol)
    if function is None or not debug.has_subprogram(function):
        return _UNKNOWN
    names = SourceNames(type=debug.result_type(function)) if position == 0 else _UNKNOWN
    is_parameter = position and position <= len(function.shape.params)
    # The commonest question needs no look at the body.
    if position and is_parameter and "sret" in function.shape.at(position).names:
        names = SourceNames(role="result")
    elif position and is_parameter:
        known = _known_parameters(unit)
        if function.offset not in known:
            known[function.offset] = list(_parameters(unit, function))
        names = known[function.offset][position - 1]
    # A call through an alias is written with the alias's name.
    return names._replace(function=debug.name(function)) if symbol == function.name else names


def object_name(unit: Unit, function: Function, value: str) -> str:
    """How a message refers to a global, or to a parameter or stack slot of a definition."""
    parameters = unit.module.bodies.of(function).parameters
    if value in parameters:
        position = parameters.index(value) + 1
        return parameter_name(position, source_names(unit, function.name, position))
    if symbol := global_name(value):
        return quoted(symbol) if is_mangled(symbol) else f"`@{shortened(symbol)}`"
    has_names = unit.module.debug.has_subprogram(function)
    return f"`{shortened((has_names and _described(unit)(function).variable(value)) or value)}`"


@once_per_unit
def _described(unit: Unit) -> Callable[[Function], Described]:
    module = unit.module
    return cache(lambda function: module.debug.described(function, module.bodies.of(function)))


@once_per_unit
def _known_parameters(unit: Unit) -> dict[int, list[SourceNames]]:
    return {}


def _parameters(unit: Unit, function: Function) -> Iterator[SourceNames]:
    params = function.shape.params
    found: list[SourceParameter | None] = [None] * len(params)
    if function.is_definition:
        flow = unit.flow.of(function)
        described = _described(unit)(function)
        found = [
            None if "sret" in param.names else _carried(flow, value, described)
            for param, value in zip(params, flow.body.parameters, strict=True)
        ]
    numbers = [parameter.number for parameter in found if parameter]
    count = unit.module.debug.parameter_count(function)
    for index, source in enumerate(found):
        role: Role = "whole"
        if source is None:
            role = "hidden" if _is_hidden(found, index, count) else "whole"
        elif source.is_artificial:
            role = "hidden"
        elif source.is_fragment or numbers.count(source.number) > 1:
            role = "part"
        yield SourceNames("", source.name if source else "", source.type if source else "", role)


def _is_hidden(found: list[SourceParameter | None], index: int, count: int | None) -> bool:
    """Whether no source parameter is left for it, between those of its neighbours.

    The optimiser may drop all that names an unused parameter, or an unused half of one.
    """
    before = next(filter(None, reversed(found[:index])), None)
    after = next(filter(None, found[index:]), None)
    if (before and before.is_fragment) or (after and after.is_fragment):
        return False
    last = before.number if before else 0
    return after.number == last + 1 if after else 0 < last == count


def _carried(flow: FunctionFlow, value: str, described: Described) -> SourceParameter | None:
    """The nearest source parameter that a value is turned into or stored in."""
    if parameter := described.parameter(value):
        return parameter
    found = uses(flow, value, through=frozenset(), also=_carriers)
    parameters = (described.parameter(name) for use in found for name in _carriers(use))
    return next(filter(None, parameters), None)


def _carriers(use: Use) -> list[str]:
    """The value or the object in which a use leaves its operand."""
    user = use.instruction
    if user.opcode in _CARRY:
        return [user.name]
    is_stored = user.opcode == "store" and use.operand == 0
    if is_stored or (user.callee.startswith("@llvm.memcpy") and use.operand == 1):
        return [use.flow.address(user.operands[1 - use.operand].value).base]
    return []
