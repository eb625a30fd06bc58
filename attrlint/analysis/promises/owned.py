"""Constants that a call hands to a callee which owns the object, and so may write to it."""

from collections.abc import Iterator
from typing import NamedTuple

from attrlint.analysis.calls.places import SiteRequest, calls_to, places
from attrlint.analysis.producers import Quirk, has_quirk
from attrlint.analysis.source_names import object_name
from attrlint.analysis.symbols import function_named, link_name, locate_variable
from attrlint.analysis.unit import Unit
from attrlint.flow import Source, faults, is_unavoidable, writes
from attrlint.ir.model import Call
from attrlint.ir.values import global_name
from attrlint.link.rounds import Link
from attrlint.link.table import Pair
from attrlint.model.findings import Location
from attrlint.model.names import SourceNames
from attrlint.model.signatures import Signature


class StructConstants(NamedTuple):
    """A module has constant structs, and a front end that may not know to copy them."""

    # The external functions that it gives one to, each with the position.
    receivers: frozenset[tuple[str, int]]


class GivenConstant(NamedTuple):
    at: Location
    # As a message names it.
    name: str
    origin: Location


class OwnedConstant(NamedTuple):
    symbol: str
    position: int
    constant: GivenConstant
    callee: Location
    names: SourceNames


def struct_constants(unit: Unit) -> StructConstants | None:
    """clang and rustc make the copy, so their modules are spared the search."""
    if has_quirk(unit, Quirk.LOWERS_THE_C_ABI):
        return None
    module, receivers = unit.module, set()
    for name, mentions in module.mentions.by_name.items():
        variable = None if name in module.functions else module.variables.get(name)
        if variable and variable.is_constant and unit.types.resolve(variable.type).kind == "struct":
            arguments = filter(None, map(module.mentions.argument_at, mentions))
            receivers |= {(global_name(callee), position) for callee, position in arguments}
    linked = frozenset((link_name(callee, unit), at) for callee, at in receivers if callee)
    return StructConstants(linked) if linked else None


def owned_constants(link: Link) -> Iterator[OwnedConstant]:
    for pair in link.pairs:
        symbol, user, definer, _ = pair
        for position, name in _owned_parameters(pair):
            for constant in user.ask(_constants, SiteRequest(symbol, position)):
                for place in places(definer, SiteRequest(symbol, position)):
                    names = place.names._replace(parameter=name or place.names.parameter)
                    yield OwnedConstant(symbol, position, constant, place.location, names)


def _owned_parameters(pair: Pair) -> Iterator[tuple[int, str]]:
    """The position and the name of each, where the calls number their arguments alike."""
    symbol, user, definer, _ = pair
    fact = user.fact(StructConstants)
    if not (fact or definer.role == "header"):
        return
    defined, calls = definer.function(symbol), user.calls(symbol)
    if not (defined and calls and all(_is_aligned(call, defined) for call in calls)):
        return
    if defined.prototype:
        owned = (param for param in defined.prototype.params if param.passing == "indirect")
        yield from ((param.pieces[0].position, param.name) for param in owned)
    elif fact and not definer.described:
        for position in range(1, len(defined.params) + 1):
            request = SiteRequest(symbol, position)
            if (symbol, position) in fact.receivers and any(definer.ask(_is_owned, request)):
                yield position, ""


def _is_aligned(call: Signature, defined: Signature) -> bool:
    return len(call.params) == len(defined.params) or defined.variadic


def _is_owned(unit: Unit, request: SiteRequest) -> list[bool]:
    """Whether a definition says that the object is its own, or writes to it on every path."""
    function, position = function_named(unit, request.symbol), request.position or 0
    param = function.shape.at(position)
    if not function.is_definition or param.type.kind != "ptr" or "byval" in param.names:
        return [False]
    if "dead_on_return" in param.names:
        return [param.names.isdisjoint(("readonly", "readnone"))]
    flow = unit.flow.of(function)
    found = writes(flow, flow.parameter(position))
    return [bool(found) and is_unavoidable(flow, found)]


def _constants(unit: Unit, request: SiteRequest) -> list[GivenConstant]:
    calls = calls_to(unit, request.symbol)
    return [found for call in calls if (found := _constant(unit, call, request.position or 0))]


def _constant(unit: Unit, call: Call, position: int) -> GivenConstant | None:
    """LLVM copies a `byval` object, and drops the copy for a callee that is known only to read."""
    flow, declared = unit.flow.at(call.offset), unit.module.functions.get(call.callee or "")
    params = call.shape.params_with(declared.shape if declared else None)
    if flow is None or position > len(params) or params[position - 1].type.kind != "ptr":
        return None
    names = params[position - 1].names
    is_copied = "byval" in names and not (unit.target and unit.target.byval == "ignored")
    if is_copied or not names.isdisjoint(("readonly", "readnone")):
        return None

    def judge(source: Source) -> GivenConstant | None:
        variable = unit.module.variables.get(source.symbol or "")
        if not (variable and variable.is_constant):
            return None
        name = object_name(unit, flow.function, source.value)
        return GivenConstant(unit.locate(call, position), name, locate_variable(unit, variable))

    return next(iter(faults(flow, flow.operand(call, position), call.offset, judge)), None)
