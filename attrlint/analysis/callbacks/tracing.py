"""What one module does with the addresses of functions.

It starts from each indirect call and each function whose address is taken, and follows them as
far as is cheap. The link asks for more where a call or a function is left without a match.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Literal

from attrlint.analysis.callbacks.memory import Memory
from attrlint.analysis.callbacks.slots import (
    Callback,
    IndirectCall,
    Move,
    Moves,
    Pointers,
    Search,
    Slot,
    next_search,
)
from attrlint.analysis.callbacks.values import Handover, Values
from attrlint.analysis.edges import edges, forwards_anything, function_signature, is_result_used
from attrlint.analysis.promises.stated import promises_at
from attrlint.analysis.symbols import external_variables, functions_by_symbol
from attrlint.analysis.unit import Unit, once_per_unit
from attrlint.flow import constant_uses
from attrlint.ir.model import Call, Function, Instruction, Variable
from attrlint.ir.values import global_name

_VTABLES = ("_ZTV", "_ZTC", "??_7")

# A load or store of a pointer, with the bytes past its address and the slot that is there.
_Access = tuple[Function, Instruction, int, Slot]


def pointers(unit: Unit) -> Pointers:
    """The fact that the link starts from."""
    return tracer(unit).summary()


def search(unit: Unit, question: Search) -> list[Moves]:
    """The answer to a request, with all that follows from it in this module."""
    return [tracer(unit).closure([question], is_thorough=True)]


@once_per_unit
def tracer(unit: Unit) -> "Tracer":
    return Tracer(unit)


class Tracer:
    def __init__(self, unit: Unit) -> None:
        self._unit = unit
        self._module = unit.module
        self._memory = Memory(unit)
        self._values = Values(unit, self._memory)
        self._searched: dict[Search, list[Move]] = {}
        self._field_accesses: dict[str, defaultdict[Slot, list[_Access]]] = {}

    def summary(self) -> Pointers:
        unit, callbacks = self._unit, tuple(self.callbacks)
        initial = self._initialisers[0]
        found = self.closure(
            [
                *(next_search(slot, "uses") for callback in callbacks for slot in callback.into),
                *(next_search(slot, "sources") for call in self.calls for slot in call.through),
                *(Search(table, "uses") for table in self._declared_tables()),
            ],
            is_thorough=False,
        )
        local = (
            self._module.functions[callback.symbol] for callback in callbacks if callback.is_local
        )
        return Pointers(
            callbacks,
            {call: len(sites) for call, sites in self.calls.items()},
            found._replace(moves=(*found.moves, *initial)),
            {f.name: (function_signature(unit, f), promises_at(unit, f)) for f in local},
            "\n".join(["", *sorted(self._memory.struct_names()), ""]),
        )

    @cached_property
    def calls(self) -> dict[IndirectCall, list[Call]]:
        """Every indirect call, by what the link is told of it."""
        unit, proved = self._unit, defaultdict(set)
        for edge in edges(unit):
            if edge.route != "direct":
                for offset in edge.offsets:
                    proved[offset].add(self._values.name_of(edge.callee)[0])
        found = defaultdict(list)
        for call in self._module.calls.indirect():
            if flow := unit.flow.at(call.offset):
                signature = function_signature(unit, flow.function, unit.signature(call.shape))
                described = IndirectCall(
                    self._values.sources(flow, flow.body.at(call.offset).callee, call.offset),
                    signature,
                    bool(signature.result.parts) and is_result_used(unit, call),
                    promises_at(unit, call),
                    frozenset(proved[call.offset]),
                )
                found[described].append(call)
        return found

    @cached_property
    def callbacks(self) -> dict[Callback, dict[Handover | Variable, None]]:
        """Every place where a function's address is handed on, or is in an initialiser."""
        found: defaultdict[Callback, dict[Handover | Variable, None]] = defaultdict(dict)
        for callback, tables in self._initialisers[1].items():
            found[callback].update(dict.fromkeys(tables))
        for name, mentions in self._module.mentions.by_name.items():
            if function := self._function(name):
                for group, is_doubtful in self._values.handovers_of(name, mentions):
                    into = tuple(
                        dict.fromkeys(slot for handover in group for slot in handover.into)
                    )
                    callback = Callback(*self._values.name_of(function), into, is_doubtful)
                    found[callback][group[0]] = None
        return found

    def closure(self, starts: Iterable[Search | None], is_thorough: bool) -> Moves:
        """Some searches, and those that their moves lead to.

        Unless `is_thorough`, two costly kinds wait until they are asked for: a field's, which reads
        all the module's loads or stores, and those that go on from a value to its objects.
        """
        moves: dict[Move, None] = {}
        searches = list(dict.fromkeys(filter(None, starts)))
        known, done = set(searches), []
        for current in searches:
            if current.slot.kind == "field" and not is_thorough:
                continue
            if current not in self._searched:
                self._searched[current] = list(self._search(current))
            done.append(current)
            moves.update(dict.fromkeys(self._searched[current]))
            if current.slot.kind == "value" and not is_thorough:
                continue
            for move in self._searched[current]:
                is_forward = current.of == "uses"
                following = next_search(move[is_forward], "uses" if is_forward else "sources")
                if following and following not in known:
                    known.add(following)
                    searches.append(following)
        return Moves(tuple(moves), tuple(done))

    def _search(self, question: Search) -> Iterator[Move]:
        slot, of = question
        if of == "objects":
            for function, load, offset, field in self._accesses("load")[slot]:
                flow = self._unit.flow.of(function)
                cells = self._memory.in_objects(flow, load.operands[0].value, load, offset)
                yield from (Move(cell, field) for cell in cells if not cell.stride)
        elif of == "uses":
            yield from self._uses(slot)
        else:
            yield from self._sources(slot)

    def _sources(self, slot: Slot) -> Iterator[Move]:
        """The moves into a slot. Those of a function's own address are among the callbacks."""
        function, flows, into = self._named_function(slot), self._unit.flow, self._values.moves_into
        holder, is_in_body, value = slot.name.partition("\n")
        if is_in_body and holder in self._module.functions:
            flow = flows.of(self._module.functions[holder])
            if slot.kind == "memory":
                yield from self._values.moves_into_object(slot, flow, value)
            else:
                for source in self._values.sources(flow, value):
                    yield Move(source, slot)
                    yield from self._from_aliases(source)
        elif slot.kind == "parameter" and function:
            yield from self._from_aliases(slot)
            for call in self._calls_to[function.name]:
                if (caller := flows.at(call.offset)) and slot.position <= len(call.shape.params):
                    yield from into(
                        slot, caller, caller.body.at(call.offset), slot.position - 1, slot.offset
                    )
        elif slot.kind == "result" and function and function.is_definition:
            for ret in flows.of(function).body.value_returns():
                yield from into(slot, flows.of(function), ret, 0, slot.offset)
        else:
            for writer, store, offset, cell in self._stores_to(slot):
                yield from into(cell, flows.of(writer), store, 0, offset)

    def _from_aliases(self, slot: Slot) -> Iterator[Move]:
        """A parameter is also that of its function's aliases, as a constructor's often is."""
        if slot.kind == "parameter" and (function := self._named_function(slot)):
            for name in self._external_names.get(function.name, ()):
                yield Move(slot._replace(name=name, is_local=False), slot)

    def _uses(self, slot: Slot) -> Iterator[Move]:
        """The moves out of a slot. A call of what it holds is among the indirect calls."""
        function, follow = self._named_function(slot), self._values.moves_from
        if slot.kind == "parameter" and function and function.is_definition:
            own = Slot("parameter", *self._values.name_of(function), slot.position, slot.offset)
            flow = self._unit.flow.of(function)
            if own != slot:
                yield Move(slot, own)
            elif slot.position <= len(function.shape.params):
                yield from follow(slot, flow, flow.parameter(slot.position))
        elif slot.kind == "result" and function:
            for call in self._calls_to[function.name]:
                if caller := self._unit.flow.at(call.offset):
                    yield from follow(slot, caller, caller.body.at(call.offset).name)
        elif slot.kind == "field":
            for holder, load, _, field in self._accesses("load")[slot]:
                yield from follow(field, self._unit.flow.of(holder), load.name)
        elif variable := self._named_variable(slot):
            yield from self._uses_of_variable(variable)

    def _uses_of_variable(self, variable: Variable) -> Iterator[Move]:
        """What is read from it, and where its own address is stored, as a vtable's is."""
        mentions = self._module.mentions.by_name.get(variable.name, ())
        for use in constant_uses(self._unit.flow, f"@{variable.name}", mentions):
            step, (_, offset, stride) = use.instruction, use.address
            cell = self._memory.in_variable(variable, offset, stride)[0]
            if step.opcode == "load" and step.types and self._memory.pointer_offsets(step.types[0]):
                yield from self._values.moves_from(cell, use.flow, step.name)
            elif step.opcode == "store" and use.operand == 0:
                # Whoever calls through a vtable may not know the type of the struct that holds it.
                pointer = step.operands[1].value
                untyped = self._memory.in_objects(use.flow, pointer, step, 0)
                for into in dict.fromkeys((*self._memory.at(use.flow, pointer, step), *untyped)):
                    yield Move(Slot("address", is_local=cell.is_local, base=cell), into)
            elif use.access and not use.access.writes and step.call:
                yield from self._values.moves_in(use.flow, cell.whole())

    def _stores_to(self, slot: Slot) -> Iterator[_Access]:
        if slot.kind == "field":
            yield from self._accesses("store")[slot]
        elif (variable := self._named_variable(slot)) and not variable.is_constant:
            mentions = self._module.mentions.by_name.get(variable.name, ())
            for use in constant_uses(self._unit.flow, f"@{variable.name}", mentions):
                store, (_, start, stride) = use.instruction, use.address
                if store.opcode == "store" and use.operand == 1:
                    for offset in self._memory.pointer_offsets(store.operands[0].type):
                        cell = self._memory.in_variable(variable, start + offset, stride)[0]
                        yield use.function, store, offset, cell

    def _accesses(self, opcode: Literal["load", "store"]) -> defaultdict[Slot, list[_Access]]:
        """Every `load` or `store` of a pointer in a field, by the whole field."""
        if opcode in self._field_accesses:
            return self._field_accesses[opcode]
        found = self._field_accesses[opcode] = defaultdict(list)
        for function in self._module.symbols.definitions:
            flow = self._unit.flow.of(function)
            for step in flow.body.pointer_accesses(opcode):
                accessed = step.types[0] if step.types else step.operands[0].type
                for offset in self._memory.pointer_offsets(accessed):
                    for field in self._memory.fields(flow, step.operands[-1].value, step, offset):
                        found[field.whole()].append((function, step, offset, field))
        return found

    @cached_property
    def _initialisers(self) -> tuple[list[Move], dict[Callback, list[Variable]]]:
        """The addresses in the module's initialisers, of variables and of functions."""
        moves: list[Move] = []
        callbacks = defaultdict(list)
        for table in self._module.variables.with_addresses():
            for offset, value in self._module.pointers_in(table, self._unit.types).items():
                if function := self._function(global_name(value)):
                    into, is_virtual = (
                        self._memory.initialised(table, offset),
                        table.name.startswith(_VTABLES),
                    )
                    callbacks[Callback(*self._values.name_of(function), into, is_virtual)].append(
                        table
                    )
                else:
                    for address in self._values.address_of_constant(value):
                        moves += (
                            Move(address, to) for to in self._memory.initialised(table, offset)
                        )
        return moves, callbacks

    def _declared_tables(self) -> Iterator[Slot]:
        """The constants of other modules that may hold functions, as a vtable does."""
        mentioned = self._module.mentions.by_name
        for symbol, variable in external_variables(self._unit).items():
            is_table = variable.is_constant and variable.type.kind != "ptr"
            is_used = is_table and not variable.has_initialiser and variable.name in mentioned
            if is_used and self._memory.may_hold_pointers(variable.type):
                yield Slot("memory", symbol)

    def _function(self, name: str | None) -> Function | None:
        function = self._module.symbols.resolve(name)
        return None if function is None or forwards_anything(self._unit, function) else function

    def _named_function(self, slot: Slot) -> Function | None:
        if slot.kind not in ("parameter", "result"):
            return None
        functions = self._module.functions if slot.is_local else functions_by_symbol(self._unit)
        return functions.get(slot.name)

    def _named_variable(self, slot: Slot) -> Variable | None:
        if slot.kind != "memory":
            return None
        variables = self._module.variables if slot.is_local else external_variables(self._unit)
        return variables.get(slot.name)

    @cached_property
    def _calls_to(self) -> defaultdict[str, list[Call]]:
        calls: defaultdict[str, list[Call]] = defaultdict(list)
        for edge in edges(self._unit):
            calls[edge.callee.name] += edge.calls()
        return calls

    @cached_property
    def _external_names(self) -> dict[str, list[str]]:
        """The link names of each function's aliases."""
        names = defaultdict(list)
        for symbol, function in functions_by_symbol(self._unit).items():
            if symbol != self._values.name_of(function)[0]:
                names[function.name].append(symbol)
        return names
