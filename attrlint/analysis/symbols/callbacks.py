"""Parameters that a function calls, and the known functions that are passed for them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from attrlint.analysis.calls.edges import (
    Edge,
    edges,
    forwards_anything,
    function_signature,
    is_result_used,
    traced_calls,
)
from attrlint.analysis.symbols.linkage import external_symbols, link_name
from attrlint.analysis.unit import Unit, once_per_unit
from attrlint.analysis.values.callees import Origins
from attrlint.analysis.values.callees import origins as origins_of
from attrlint.flow import POINTERS, FunctionFlow, Part, constant_uses, every_callee, uses
from attrlint.ir.model import LOCAL_LINKAGES, Call, Function, Instruction, Operand, Param, Shape
from attrlint.ir.values import global_name
from attrlint.model.callbacks import CalledParameter, Carrier, PassedFunction

_MAX_SHAPES = 16
_MAX_MEMBERS = 16


class Handover(NamedTuple):
    """A call gives a known function to another."""

    carrier: Carrier
    call: Call
    function: Function


class Callbacks(NamedTuple):
    # For each shape, a call that is made through the parameter or through one that it is passed to.
    called: dict[Carrier, dict[Shape, Call]]
    handovers: list[Handover]


@once_per_unit
def callbacks(unit: Unit) -> Callbacks:
    """Within one module, so each carrier's symbol is the name of a definition."""
    called: defaultdict[Carrier, dict[Shape, Call]] = defaultdict(dict)
    for call, caller, _, origins in traced_calls(unit):
        for carrier in _carriers(unit, caller, origins):
            known = called[carrier].setdefault(call.shape, call)
            if known is not call and not is_result_used(unit, known):
                called[carrier][call.shape] = call
    handovers: dict[Handover, None] = {}
    pending = list(called)
    while pending:
        carrier = pending.pop()
        for call, caller, origins in _arguments_for(unit, carrier):
            handovers |= {Handover(carrier, call, each): None for each in _functions(unit, origins)}
            for outer in _carriers(unit, caller, origins):
                shapes = called[carrier] | called[outer]
                if len(called[outer]) < len(shapes) <= _MAX_SHAPES:
                    called[outer] = shapes
                    pending.append(outer)
    return Callbacks(dict(called), list(handovers))


def called_as(unit: Unit, carrier: Carrier, call: Call) -> CalledParameter:
    caller = unit.module.symbols.function_at(call.offset)
    signature = unit.signature(call.shape)
    signature = function_signature(unit, caller, signature) if caller else signature
    is_used = bool(signature.result.parts) and is_result_used(unit, call)
    return CalledParameter(carrier, signature, is_used)


def exported_calls(unit: Unit) -> Iterator[tuple[CalledParameter, Call]]:
    """Each carrier goes by a link name."""
    called = callbacks(unit).called
    names = defaultdict(list)
    for name, _, function in external_symbols(unit) if called else ():
        names[function.name].append(name)
    for carrier, calls in called.items():
        for name in names[carrier.symbol]:
            exported = carrier._replace(symbol=link_name(name, unit))
            yield from ((called_as(unit, exported, call), call) for call in calls.values())


def exported_called_parameters(unit: Unit) -> Iterator[CalledParameter]:
    return iter(dict.fromkeys(called for called, _ in exported_calls(unit)))


def functions_passed_out(unit: Unit) -> Iterator[PassedFunction]:
    """To the functions that the module only declares, directly or through its own."""
    module, found = unit.module, dict[tuple[Carrier, Function], None]()
    searched: list[tuple[Function, list[Call] | None]] = []
    for name, mentions in module.mentions.by_name.items():
        function = module.symbols.resolve(name)
        if function is None and not _may_hold_functions(unit, name):
            continue
        is_copied = False
        for holder, user in module.mentions.users(mentions):
            values = [operand.value for operand in user.operands]
            is_copied = is_copied or user.opcode in POINTERS
            if not (function and user.call and user.call.callee and f"@{name}" in values):
                searched.append((holder, _takers(unit.flow.of(holder), user)))
            elif not forwards_anything(unit, function):
                positions = (n for n, value in enumerate(values, 1) if value == f"@{name}")
                found |= {(Carrier(user.call.callee, n), function): None for n in positions}
        if is_copied:
            ends = constant_uses(unit.flow, f"@{name}", mentions)
            searched += ((use.function, _takers(use.flow, use.instruction)) for use in ends)
    for caller, call in _searched_calls(unit, searched):
        found |= {(each.carrier, each.function): None for each in handovers_at(unit, caller, call)}
    for carrier, function in found:
        yield from passed_as(unit, carrier, function)


def passed_as(unit: Unit, carrier: Carrier, function: Function) -> Iterator[PassedFunction]:
    is_local_symbol = function.linkage in LOCAL_LINKAGES
    for final in dict.fromkeys(_final_carriers(unit, carrier)):
        yield PassedFunction(
            final._replace(symbol=link_name(final.symbol, unit)),
            function.name if is_local_symbol else link_name(function.name, unit),
            function_signature(unit, function) if function.is_definition else None,
            link_name(carrier.symbol, unit),
        )


def _final_carriers(unit: Unit, carrier: Carrier) -> list[Carrier]:
    """The parameters of declared functions that an argument ends in, which may be its own."""
    function = unit.module.functions.get(carrier.symbol)
    if function is None or not function.is_definition:
        return [carrier] if function else []
    params, flow = function.shape.params, unit.flow.of(function)
    if carrier.position > len(params) or params[carrier.position - 1].type.kind != "ptr":
        return []
    known = flow.memos[_final_carriers]
    if carrier.position not in known:
        known[carrier.position] = [
            Carrier(callee.name, use.operand + 1)
            for use in uses(flow, flow.parameter(carrier.position), enters=every_callee)
            if use.is_certain and use.operand >= 0 and use.address == (use.address.base, 0, 0)
            if (callee := unit.module.functions.get(global_name(use.instruction.callee) or ""))
            and not callee.is_definition
        ]
    return list(known[carrier.position])


def _searched_calls(
    unit: Unit, searched: list[tuple[Function, list[Call] | None]]
) -> Iterator[tuple[Function, Call]]:
    """Those of the calls whose callee is known, each with its caller. None stands for all."""
    symbols = unit.module.symbols
    wholly = {holder for holder, calls in searched if calls is None}
    offsets = {call.offset for _, calls in searched for call in calls or ()}
    for edge in edges(unit) if wholly or offsets else ():
        if wholly or not offsets.isdisjoint(edge.offsets):
            for call in edge.calls():
                caller = symbols.function_at(call.offset)
                if caller and (call.offset in offsets or caller in wholly):
                    yield caller, call


def handovers_at(unit: Unit, caller: Function, call: Call) -> Iterator[Handover]:
    for position, param in enumerate(call.shape.params, 1):
        for offset in _pointer_offsets(unit, param):
            carrier = Carrier(call.callee or "", position, offset)
            for function in _functions(unit, _origins(unit, caller, call, carrier)):
                yield Handover(carrier, call, function)


def _takers(flow: FunctionFlow, user: Instruction) -> list[Call] | None:
    """The call that is given a function; None if it goes where any call may get it."""
    if user.opcode in ("insertvalue", "extractvalue") or user.callee.startswith("@llvm.memcpy"):
        return None
    if user.opcode == "store" and flow.local(
        flow.address(user.operands[1].value, user.offset).base
    ):
        return None
    return [user.call] if user.call else []


def _may_hold_functions(unit: Unit, name: str) -> bool:
    """Whether it is a small constant struct, such as clang copies to initialise a local one."""
    variable = unit.module.variables.get(name) if name.startswith("__const") else None
    return variable is not None and variable.type.kind in ("struct", "named")


def _pointer_offsets(unit: Unit, param: Param) -> range:
    """Where an argument can hold a function's address. Some ABIs pass a struct as integers."""
    word = unit.types.layout.pointer_bits() // 8
    if param.type.kind in ("ptr", "int"):
        return range(unit.types.bits(param.type) >= 8 * word or param.type.kind == "ptr")
    size = unit.types.size(param.type) if param.type.kind in ("struct", "array", "named") else 0
    return range(0, min(size or 0, word * _MAX_MEMBERS), word)


def _arguments_for(unit: Unit, carrier: Carrier) -> Iterator[tuple[Call, Function, Origins]]:
    for edge in _edges_by_callee(unit).get(carrier.symbol, ()):
        for call in edge.calls() if edge.written.same_type(edge.callee.shape) else ():
            if caller := unit.module.symbols.function_at(call.offset):
                yield call, caller, _origins(unit, caller, call, carrier)


def _origins(unit: Unit, caller: Function, call: Call, carrier: Carrier) -> Origins:
    flow, of_type = unit.flow.of(caller), call.shape.at(carrier.position).type
    operand = Operand(of_type, flow.operand(call, carrier.position))
    is_whole = of_type.kind in ("ptr", "int") and not carrier.offset
    part = None if is_whole else Part(carrier.offset, unit.types.layout.pointer_bits() // 8)
    found = origins_of(unit, flow, operand, call.offset, part)
    # Code may keep functions of several types together, and pick the receiver by a tag.
    if len(found.functions) > 1 and any(found.functions) and _has_other_uses(flow, operand.value):
        return found._replace(functions={None})
    return found


def _has_other_uses(flow: FunctionFlow, value: str) -> bool:
    """Whether a value has a second use, tests aside. Unoptimised code loads it anew for each."""
    body = flow.body
    copies: Iterable[str] = [value]
    load = body.definition(value, 0, ["load"])
    if load and body.opcode(flow.address(pointer := load.operands[0].value).base) == "alloca":
        copies = (user.name for user in body.users(pointer) if user.opcode == "load")
    others = (user for copy in copies for user in body.users(copy) if user.opcode != "icmp")
    return any(islice(others, 1, None))


def _functions(unit: Unit, origins: Origins) -> list[Function]:
    found = map(unit.module.symbols.resolve, sorted(filter(None, origins.functions)))
    return [each for each in found if each and not forwards_anything(unit, each)]


def _carriers(unit: Unit, function: Function, origins: Origins) -> list[Carrier]:
    names = unit.module.bodies.of(function).parameters
    return [
        Carrier(function.name, names.index(value) + 1, offset)
        for value, offset in sorted(origins.parameters)
    ]


@once_per_unit
def _edges_by_callee(unit: Unit) -> dict[str, list[Edge]]:
    by_callee = defaultdict(list)
    for edge in edges(unit):
        if edge.callee.is_definition:
            by_callee[edge.callee.name].append(edge)
    return by_callee
