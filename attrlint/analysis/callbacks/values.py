"""Between values and slots, within one body: where a value was taken from, and where it is put."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from attrlint.analysis.callbacks.memory import Memory, local_name
from attrlint.analysis.callbacks.slots import LOST, UNKNOWN, Kind, Move, Slot
from attrlint.analysis.edges import possible_callees
from attrlint.analysis.symbols import link_name
from attrlint.analysis.unit import Unit
from attrlint.flow import COPIES, FunctionFlow, Part, Source, Use, constant_uses, sources, uses
from attrlint.flow.addresses import Address, advance
from attrlint.ir.constants import parse_constant_expression
from attrlint.ir.model import LOCAL_LINKAGES, Function, Instruction, Operand
from attrlint.ir.values import global_name

_NO_ADDRESS = ("null", "undef", "poison", "zeroinitializer", "0")
_SINKS = ("store", "ret", "call", "invoke", "callbr")


class Handover(NamedTuple):
    """An instruction puts one of its operands, or a part of one, in some slots."""

    instruction: Instruction
    operand: int
    into: tuple[Slot, ...]


# By the global that the source is, if it is one.
_Handovers = defaultdict[str | None, list[tuple[Source, Handover]]]


class Values:
    def __init__(self, unit: Unit, memory: Memory) -> None:
        self._unit = unit
        self._module = unit.module
        self._memory = memory
        self._word = unit.types.layout.pointer_bits() // 8
        self._all_handovers: dict[str, _Handovers] = {}

    def name_of(self, function: Function) -> tuple[str, bool]:
        """The name that a function goes by in a slot, and whether it is local to the module."""
        is_local = function.linkage in LOCAL_LINKAGES or function.name.isdecimal()
        return function.name if is_local else link_name(function.name, self._unit), is_local

    def sources(self, flow: FunctionFlow, value: str, near: int = 0) -> tuple[Slot, ...]:
        """The slots that a value may have been taken from."""
        return self._slots(flow, sources(flow, value, near, through=COPIES))

    def moves_into(
        self, slot: Slot, flow: FunctionFlow, step: Instruction, operand: int, offset: int
    ) -> list[Move]:
        """The moves of the pointer at some bytes into an operand, which goes to a slot."""
        found = self._sources_at(flow, step.operands[operand], offset, step.offset)
        return [Move(source, slot) for source in self._slots(flow, found)]

    def moves_into_object(self, whole: Slot, flow: FunctionFlow, value: str) -> Iterator[Move]:
        """What is stored in a local or new object, and who gets it, as its constructor does."""
        for use in uses(flow, value):
            step, (_, start, stride) = use.instruction, use.address
            cell = whole._replace(offset=start, stride=stride)
            if step.opcode == "store" and use.operand == 1:
                for offset in self._memory.pointer_offsets(step.operands[0].type):
                    yield from self.moves_into(
                        cell._replace(offset=start + offset), flow, step, 0, offset
                    )
            elif step.call and step.call.callee and use.operand >= 0:
                into = self._destinations(flow, step, use.operand, 0)
                yield from (Move(_addresses([cell])[0], slot) for slot in into)

    def address_of_constant(self, value: str) -> list[Slot]:
        """What a constant points into, if that is a variable which may hold pointers."""
        address = Address(value)
        while (step := parse_constant_expression(address.base)) and step.operands:
            address = advance(address, step, self._unit.types)._replace(base=step.operands[0].value)
        variable = self._module.variables.get(global_name(address.base) or "")
        if variable is None or not self._memory.may_hold_pointers(variable.type):
            return []
        return _addresses(self._memory.in_variable(variable, address.offset, address.stride))

    def handovers_of(
        self, name: str, mentions: Sequence[int]
    ) -> Iterator[tuple[list[Handover], bool]]:
        """Where a function's address goes, in groups that are judged together.

        Past a choice, the code may know which function it has, and hand each to another slot. The
        flag says that it may also call the function itself.
        """
        searched = set()
        for mention in mentions:
            holder, user = next(self._module.mentions.users([mention]), (None, None))
            if holder is None or user is None or user.opcode == "icmp":
                continue
            flow, handovers, is_called = self._unit.flow.of(holder), None, False
            # One choice may have thousands of functions, which are best followed all at once.
            if user.opcode not in ("phi", "select"):
                found = list(constant_uses(self._unit.flow, f"@{name}", [mention], through=COPIES))
                handovers = self._plain_handovers(found) if found else None
                is_called = any(use.operand < 0 for use in found)
            if handovers is None and holder.name not in searched:
                searched.add(holder.name)
                ends = self._handovers_in(flow)[name]
                handovers = [(end, not source.choice) for source, end in ends if end.operand >= 0]
                is_called = len(handovers) < len(ends)
            yield from (([end], False) for end, is_certain in handovers or () if is_certain)
            if chosen := [end for end, is_certain in handovers or () if not is_certain]:
                yield chosen, is_called

    def moves_from(self, slot: Slot, flow: FunctionFlow, value: str) -> list[Move]:
        """Where a value that was taken from a slot goes. One that is used as data is let go."""
        found = list(uses(flow, value, through=COPIES))
        if any(use.access or use.instruction.opcode == "getelementptr" for use in found):
            return [Move(slot, LOST)]
        handovers = self._plain_handovers(found)
        if handovers is None:
            return self.moves_in(flow, slot.whole())
        return [Move(slot, into) for handover, _ in handovers for into in handover.into]

    def moves_in(self, flow: FunctionFlow, whole: Slot) -> list[Move]:
        """All that a body moves out of a whole slot, whichever way it goes."""
        return [
            Move(slot, into)
            for source, handover in self._handovers_in(flow)[None]
            for slot in self._slots(flow, [source])
            if slot.whole() == whole
            for into in handover.into
        ]

    def _plain_handovers(self, found: Iterable[Use]) -> list[tuple[Handover, bool]] | None:
        """The handovers among some uses, each with whether it is certain.

        None if the value becomes a part of an aggregate.
        """
        handovers = []
        for flow, step, operand, *_, is_certain, _ in found:
            is_kept = step.opcode == "store" and flow.local(
                flow.address(step.operands[1].value).base
            )
            if is_kept or step.opcode in ("insertvalue", "extractvalue"):
                return None
            is_handed_on = operand >= 0 and step.opcode != "icmp"
            if is_handed_on and (into := self._destinations(flow, step, operand, 0)):
                handovers.append((Handover(step, operand, into), is_certain))
        return handovers

    def _handovers_in(self, flow: FunctionFlow) -> _Handovers:
        """Every pointer that a body hands on or calls, with each of its sources."""
        if flow.function.name in self._all_handovers:
            return self._all_handovers[flow.function.name]
        found = self._all_handovers[flow.function.name] = defaultdict(list)
        for step in (step for step in flow.body.instructions if step.opcode in _SINKS):
            if step.call and not step.call.callee:
                for source in sources(flow, step.callee, step.offset, through=COPIES):
                    found[source.symbol].append((source, Handover(step, -1, ())))
            for index, operand in enumerate(step.operands if step.call else step.operands[:1]):
                for offset in self._memory.pointer_offsets(operand.type):
                    if into := self._destinations(flow, step, index, offset):
                        for source in self._sources_at(flow, operand, offset, step.offset):
                            found[source.symbol].append((source, Handover(step, index, into)))
        return found

    def _destinations(
        self, flow: FunctionFlow, step: Instruction, operand: int, offset: int
    ) -> tuple[Slot, ...]:
        """The slots in which an instruction puts the pointer at some bytes into an operand."""
        if step.opcode == "store" and operand == 0:
            # What is read back from a local is followed as a value, unless `memcpy` reads it.
            reads = flow.reads_after(step)
            is_private = reads is not None and not any(read.instruction.call for read in reads)
            return () if is_private else self._memory.at(flow, step.operands[1].value, step, offset)
        if step.opcode in ("atomicrmw", "cmpxchg") and operand == len(step.operands) - 1:
            return self._memory.at(flow, step.operands[0].value, step)
        if step.opcode == "ret":
            return (Slot("result", *self.name_of(flow.function), 0, offset),)
        if step.call is None or step.is_assembly:
            return (LOST,)
        if step.call.is_intrinsic:
            return ()
        return self._at_callees(flow, step, "parameter", operand + 1, offset)

    def _at_callees(
        self, flow: FunctionFlow, step: Instruction, kind: Kind, position: int, offset: int
    ) -> tuple[Slot, ...]:
        """A parameter or the result of each function that a call can reach."""
        assert step.call is not None
        names = (
            {step.call.callee}
            if step.call.callee
            else possible_callees(self._unit, flow, step.call)
        )
        callees = filter(None, map(self._module.symbols.resolve, sorted(filter(None, names))))
        slots = [Slot(kind, *self.name_of(callee), position, offset) for callee in callees]
        if len(slots) < len(names):
            called = Slot("value", local_name(flow, step.callee), True)
            slots.append(
                Slot("argument" if position else "returned", "", True, position, offset, 0, called)
            )
        return tuple(slots)

    def _sources_at(
        self, flow: FunctionFlow, operand: Operand, offset: int, near: int
    ) -> list[Source]:
        if operand.type.kind in ("ptr", "int"):
            return [] if offset else sources(flow, operand.value, near, through=COPIES)
        return sources(flow, operand, near, part=Part(offset, self._word), through=COPIES)

    def _slots(self, flow: FunctionFlow, found: Iterable[Source]) -> tuple[Slot, ...]:
        return tuple(dict.fromkeys(slot for source in found for slot in self._origin(flow, source)))

    def _origin(self, flow: FunctionFlow, source: Source) -> Sequence[Slot]:
        """The slots behind one source. A function's own address is not in any."""
        kind, value, offset = source.kind, source.value, source.part.offset if source.part else 0
        if kind == "load" and source.access:
            step = source.access.instruction
            pointer = step.operands[step.opcode != "load"].value
            inside = source.access.address.offset - flow.address(pointer, step.offset).offset
            return self._memory.at(flow, pointer, step, inside)
        if kind == "parameter":
            position = flow.body.parameters.index(value) + 1
            return [Slot("parameter", *self.name_of(flow.function), position, offset)]
        if kind == "call" and (call := flow.body.definition(value)):
            return self._results(flow, call, offset)
        if kind in ("global", "constant"):
            is_known = value in _NO_ADDRESS or "@" in value
            return self.address_of_constant(value) if is_known else [UNKNOWN]
        if kind == "alloca" or flow.body.opcode(value) == "getelementptr":
            return _addresses(self._memory.at(flow, value))
        return [UNKNOWN]

    def _results(self, flow: FunctionFlow, step: Instruction, offset: int) -> list[Slot]:
        """What a call returns. That may be a new object, which then goes by this call.

        An object that is only returned goes by the next call out, or all that one wrapper of
        `malloc` allocates would be one object.
        """
        assert step.call is not None
        if step.call.is_intrinsic or step.is_assembly:
            return [UNKNOWN]
        is_new = "noalias" in step.call.shape.result.names
        found = [] if is_new else list(self._at_callees(flow, step, "result", 0, offset))
        users = (use.instruction for use in uses(flow, step.name, through=COPIES))
        if not all(u.opcode in ("ret", "icmp") or (u.call and u.call.is_intrinsic) for u in users):
            found += _addresses([Slot("memory", local_name(flow, step.name), True)])
        return found


def _addresses(slots: Iterable[Slot]) -> list[Slot]:
    """The address of each slot; unknown for one that lies in an unknown object."""
    return [
        UNKNOWN if slot.base else Slot("address", is_local=slot.is_local, base=slot)
        for slot in slots
    ]
