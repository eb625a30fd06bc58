"""Every function that a call can reach once the program is linked, if all of them are known."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from attrlint.abi.libc import lower_prototype, prototypes
from attrlint.analysis.edges import function_signature, possible_callees
from attrlint.analysis.symbols import link_name
from attrlint.analysis.unit import Unit
from attrlint.ir.model import LOCAL_LINKAGES, Call, Function
from attrlint.model.signatures import Signature

_Lookup = Callable[[str], Collection[Signature]]

_REPLACEABLE = ("weak", "linkonce")
# Another module's definition may be taken, but it must do the same.
_EQUIVALENT = ("weak_odr", "linkonce_odr", "available_externally")


class Outside(NamedTuple):
    """What is known of a link name from beyond the module."""

    # The definitions that the linker may choose, or none if that is unknown.
    linked: _Lookup
    # What the headers declare.
    declared: _Lookup


class FinalCallee(NamedTuple):
    # As the call's module has it.
    function: Function
    # Of what may run in its place.
    signatures: Collection[Signature]


def final_callees(unit: Unit, call: Call, outside: Outside) -> list[FinalCallee]:
    """Those that a call can reach; empty if any is unknown, as one that is only declared is."""
    found = []
    for name in _names(unit, call):
        function = unit.module.symbols.resolve(name)
        signatures = name and function and _signatures(unit, name, function, outside)
        if not (function and signatures):
            return []
        found.append(FinalCallee(function, signatures))
    return found


def _names(unit: Unit, call: Call) -> Collection[str | None]:
    flow = unit.flow.at(call.offset)
    if call.callee is not None or flow is None:
        return [call.callee]
    return possible_callees(unit, flow, call)


def _signatures(
    unit: Unit, name: str, function: Function, outside: Outside
) -> Collection[Signature]:
    own = function_signature(unit, function)
    linkage = function.linkage if name == function.name else _alias_linkage(unit, name)
    if function.is_definition and linkage in LOCAL_LINKAGES:
        return [own]
    # A linker keeps one module's copy of a comdat, whatever its members' linkage.
    is_strong = function.is_definition and linkage == "external"
    if is_strong and not unit.module.sites.is_in_comdat(function):
        return [own]
    symbol = link_name(name, unit)
    defined = outside.linked(symbol)
    if is_strong or (function.is_definition and linkage in _EQUIVALENT):
        return [own, *defined]
    if defined or linkage in _REPLACEABLE:
        return defined
    if declared := outside.declared(symbol):
        return declared
    if unit.target and unit.target.has_libc and name in prototypes():
        return [lower_prototype(prototypes()[name], unit.target)]
    return ()


def _alias_linkage(unit: Unit, name: str) -> str:
    return unit.module.symbols.aliases[name].linkage
