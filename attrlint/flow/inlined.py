"""Follow values and bytes through a function as it will be once some calls are inlined.

`uses` enters a callee once, and never comes back. Here each call has a scope of its own, so a
result returns to its caller, and a parameter is the argument of that one call.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from attrlint.flow.addresses import Access, Address, access, advance, named_member
from attrlint.flow.backward import POINTERS, Source, sole_source, sources
from attrlint.flow.forward import Use, uses
from attrlint.flow.functions import FunctionFlow
from attrlint.ir.model import Function, Instruction
from attrlint.ir.values import integer, is_local

_SAME_ADDRESS = POINTERS - {"getelementptr"}
_AGGREGATES = ("struct", "array", "named")
# How many pointers to pointers a search follows through memory.
_DEEPEST = 16


class Scope:
    """A body at one place in the tree of inlined calls."""

    def __init__(self, flow: FunctionFlow, caller: "tuple[Scope, Instruction] | None" = None):
        self.flow = flow
        self.caller = caller
        self.callees: dict[int, Scope | None] = {}

    def calls(self) -> Iterator[tuple["Scope", Instruction]]:
        """The calls that lead here, innermost first."""
        scope = self
        while scope.caller:
            yield scope.caller
            scope = scope.caller[0]


class Value(NamedTuple):
    scope: Scope
    name: str


class Read(NamedTuple):
    """Some bytes at a distance from a pointer."""

    pointer: Value
    offset: int
    stride: int
    size: int | None

    @staticmethod
    def of(scope: Scope, read: Access) -> "Read":
        return Read(Value(scope, read.address.base), *read.address[1:], read.size)


class Reach(NamedTuple):
    """An instruction that is given a value, or an address computed from it."""

    scope: Scope
    instruction: Instruction
    operand: int
    address: Address
    # False past a choice that may give another value.
    is_certain: bool = True
    # Whether the search went on from here: at a `getelementptr` whose offset is not fixed, and at
    # a store to a stack slot.
    is_followed: bool = False

    @property
    def access(self) -> Access | None:
        return access(self.instruction, self.operand, self.address, self.scope.flow.types)

    @property
    def is_by_value(self) -> bool:
        """Whether a call takes a copy of the object."""
        return is_by_value(self.scope.flow, self.instruction, self.operand)

    @property
    def entry(self) -> Instruction:
        """The instruction, or the call that leads to it, in the outermost function."""
        return [self.instruction, *(call for _, call in self.scope.calls())][-1]


class Piece(NamedTuple):
    """Some bytes of the object that a value points to, or of the value itself."""

    holder: Value
    is_memory: bool
    offset: int
    size: int
    # Where they began in the first piece's holder.
    origin: int
    # The holder that they were last in memory at, and the use that took them from there.
    source: Value | None = None
    copy: Reach | None = None
    # For a value that is loaded at a variable offset: how many bytes a loop of such loads can copy.
    span: int = 0


class Inlined:
    """One function. A search that runs out of its steps gives what it has found."""

    def __init__(self, flow: FunctionFlow, inlines: Callable[[Function], bool]) -> None:
        self.root = Scope(flow)
        self.inlines = inlines
        self._reaches: dict[Value, list[Reach]] = {}
        self._pointers: dict[Read, list[Value]] = {}
        self._depth = 0

    def spend(self, value: Value, steps: int = 1) -> bool:
        return self.root.flow.budget.spend("inlined uses", value.name, steps)

    def callee(self, scope: Scope, step: Instruction) -> Scope | None:
        """The body that takes a call's place."""
        if step.offset not in scope.callees:
            scope.callees[step.offset] = None
            callee = called(scope.flow, step)
            around = [scope.flow.function, *(outer.flow.function for outer, _ in scope.calls())]
            is_plain = callee and step.call and step.call.shape.same_type(callee.shape)
            if callee and is_plain and callee not in around and self.inlines(callee):
                scope.callees[step.offset] = Scope(scope.flow.owner.of(callee), (scope, step))
        return scope.callees[step.offset]

    def reaches(self, value: Value) -> list[Reach]:
        """Each use, past casts, offsets, inlined calls and stays in the stack."""
        if value not in self._reaches and self._depth < _DEEPEST:
            self._reaches[value] = []
            self._depth += 1
            self._reaches[value] = list(self._search(value))
            self._depth -= 1
        return self._reaches.get(value, [])

    def objects(self, pointer: Value) -> Iterator[tuple[Value, Address]]:
        """What a pointer can point into, past inlined calls. A `byval` parameter is an object."""
        pending, seen = [(pointer, Address(""))], {pointer}
        while pending and self.spend(pointer):
            (scope, name), later = pending.pop()
            for source in sources(scope.flow, name):
                found = Value(scope, source.value)
                address = later.plus(source.offset, source.stride)
                earlier = self.passed(found) or self._loaded(scope, source)
                if earlier is None and source.value:
                    yield found, address._replace(base=source.value)
                pending += [(value, address) for value in earlier or () if value not in seen]
                seen.update(earlier or ())

    def contents(self, read: Read) -> Iterator[Value | Read]:
        """The values that are ever stored in some bytes of the stack, past any copying.

        Bytes that lie outside the stack are given as a `Read` of their object.
        """
        pending, seen = [read], {read}
        while pending and self.spend(read.pointer):
            pointer, offset, stride, size = pending.pop()
            for holder, start in self.objects(pointer):
                inside = Read(holder, *start.plus(offset, stride)[1:], size)
                for found in self._written_to(inside):
                    if isinstance(found, Value) or found is inside:
                        yield found
                    elif found not in seen:
                        seen.add(found)
                        pending.append(found)

    def passed(self, value: Value) -> list[Value] | None:
        """The argument behind a parameter, or the results behind a call; None for other values."""
        scope, name = value
        body = scope.flow.body
        if name in body.parameters and scope.caller:
            index, (outer, call) = body.parameters.index(name), scope.caller
            is_copied = is_by_value(outer.flow, call, index)
            return None if is_copied else [Value(outer, call.operands[index].value)]
        step = body.definition(name, 0, ("call", "invoke")) if is_local(name) else None
        if step and (inner := self.callee(scope, step)):
            return [Value(inner, ret.operands[0].value) for ret in inner.flow.body.value_returns()]
        return None

    def pieces(self, first: Piece) -> list[Piece]:
        """Everywhere that some bytes are copied to: stack slots, `byval` parameters and values."""
        found, seen = [first], {first[:4]}
        for piece in found:
            if not self.spend(first.holder):
                break
            follow = self._read_from if piece.is_memory else self._moved_from
            for onward in follow(piece):
                if onward[:4] not in seen:
                    seen.add(onward[:4])
                    found.append(onward)
        return found

    def _loaded(self, scope: Scope, source: Source) -> list[Value] | None:
        """The pointers that a load finds in the stack, such as a lambda's captures."""
        if source.kind != "load" or source.access is None or self._depth >= _DEEPEST:
            return None
        read = Read.of(scope, source.access)
        if read not in self._pointers:
            self._pointers[read] = []
            self._depth += 1
            self._pointers[read] = [held for held in self.contents(read) if isinstance(held, Value)]
            self._depth -= 1
        return self._pointers[read] or None

    def _written_to(self, read: Read) -> Iterator[Value | Read]:
        """For bytes of an object: what is stored or copied there, or else the bytes themselves."""
        (scope, name), address = read.pointer, Address("", read.offset, read.stride)
        body = scope.flow.body
        if name in body.parameters and scope.caller:
            outer, call = scope.caller
            yield read._replace(pointer=Value(outer, call.operands[body.parameters.index(name)][1]))
        elif body.opcode(name) != "alloca":
            yield read
            if name not in body.parameters:
                return
        for reach in self.reaches(read.pointer):
            write, step = reach.access, reach.instruction
            if not (write and write.writes and write.may_overlap(address, read.size)):
                continue
            if step.opcode == "store" and write.size == read.size:
                yield Value(reach.scope, step.operands[0].value)
            elif step.call and "memset" not in step.callee:
                inside = address.plus(-write.address.offset, write.address.stride)
                yield Read(Value(reach.scope, step.operands[1].value), *inside[1:], read.size)

    def _search(self, start: Value) -> Iterator[Reach]:
        pending, seen = [(start, Address(start.name), True)], {start}
        for (scope, name), base, is_certain in pending:
            direct = _direct_uses(scope.flow, name)
            if not self.spend(start, len(direct)):
                return
            for use in direct:
                address = base.plus(use.address.offset, use.address.stride)
                is_sure = is_certain and use.is_certain
                reach = Reach(scope, use.instruction, use.operand, address, is_sure)
                onward = self._holders_after(reach)
                if use.instruction.opcode == "getelementptr" and onward:
                    address = advance(address, use.instruction, scope.flow.types)
                    if _has_variable_offset(use):
                        yield reach._replace(address=address, is_followed=True)
                elif onward is None or use.instruction.opcode == "store":
                    yield reach._replace(is_followed=onward is not None)
                pending += [
                    (value, address, is_sure) for value in onward or () if value not in seen
                ]
                seen.update(onward or ())

    def _holders_after(self, reach: Reach) -> list[Value] | None:
        """The values that hold an address after a use; None if that is an end in itself."""
        scope, step, operand, *_ = reach
        if step.opcode == "getelementptr" and operand == 0:
            return [Value(scope, step.name)]
        if step.opcode == "ret" and scope.caller:
            return [Value(scope.caller[0], scope.caller[1].name)]
        if step.call and 0 <= operand < step.call.shape.fixed and not reach.is_by_value:
            inner = self.callee(scope, step)
            return [Value(inner, inner.flow.parameter(operand + 1))] if inner else None
        if step.opcode == "store" and operand == 0 and step.operands[0].type.kind == "ptr":
            size = scope.flow.types.size(step.operands[0].type) or 0
            slots = list(self._written(Piece(Value(scope, ""), False, 0, size, 0), reach, 1))
            loaded = (piece for slot in slots for piece in self.pieces(slot) if not piece.is_memory)
            return (
                [piece.holder for piece in loaded if not _is_aggregate(piece.holder)]
                if slots
                else None
            )
        return None

    def _read_from(self, piece: Piece) -> Iterator[Piece]:
        for reach in self.reaches(piece.holder):
            scope, step, operand, address, *_ = reach
            read = reach.access
            if read.writes if read else not reach.is_by_value:
                continue
            if address.stride and step.opcode != "load":
                continue
            size = read.size if read else piece.offset + piece.size - address.offset
            part = _within(piece, address.offset, size or 0)
            if part is None:
                continue
            part = part._replace(source=piece.holder, copy=reach)
            if step.opcode == "load":
                span = piece.offset + piece.size - address.offset if address.stride else 0
                yield part._replace(holder=Value(scope, step.name), is_memory=False, span=span)
            elif read:
                yield from self._written(part, reach, 0)
            elif inner := self.callee(scope, step):
                yield part._replace(holder=Value(inner, inner.flow.parameter(operand + 1)))

    def _moved_from(self, piece: Piece) -> Iterator[Piece]:
        """The pieces that a value's bytes move to next.

        A scalar is followed only within its function, since most are no part of a copy.
        """
        scope, name = piece.holder
        if _is_aggregate(piece.holder):
            found = self.reaches(piece.holder)
        else:
            found = [Reach(scope, *use[1:4]) for use in _direct_uses(scope.flow, name)]
        for reach in found:
            step, result = reach.instruction, Value(reach.scope, reach.instruction.name)
            if step.opcode == "store" and reach.operand == 0:
                yield from self._written(piece._replace(copy=reach), reach, 1)
            elif step.opcode == "extractvalue":
                start, member = named_member(step, scope.flow.types)
                if part := _within(piece, start, scope.flow.types.size(member) or 0):
                    yield part._replace(holder=result)
            elif step.opcode == "insertvalue":
                start = named_member(step, scope.flow.types)[0] if reach.operand else 0
                yield piece._replace(holder=result, offset=piece.offset + start)

    def _written(self, piece: Piece, write: Reach, operand: int) -> Iterator[Piece]:
        """Where in the stack a write, whose destination is an operand, leaves a piece."""
        destination = Value(write.scope, write.instruction.operands[operand].value)
        for slot, address in self.objects(destination):
            is_slot = slot.scope.flow.body.opcode(slot.name) == "alloca"
            if is_slot and bool(address.stride) == bool(piece.span):
                offset, size = address.offset + piece.offset, piece.span or piece.size
                yield Piece(slot, True, offset, size, piece.origin, piece.source, piece.copy)


def called(flow: FunctionFlow, step: Instruction) -> Function | None:
    """The one function that a call can reach, even by way of a local."""
    if step.call is None or step.is_assembly:
        return None
    name = step.call.callee or sole_source(flow, step.callee, step.offset).symbol
    return flow.owner.module.symbols.resolve(name)


def is_by_value(flow: FunctionFlow, step: Instruction, operand: int) -> bool:
    if step.call is None or not 0 <= operand < len(step.call.shape.params):
        return False
    callee = flow.owner.module.symbols.resolve(step.call.callee)
    return "byval" in step.call.shape.params_with(callee.shape if callee else None)[operand].names


def is_stepped(flow: FunctionFlow, step: Instruction) -> bool:
    """Whether an instruction is given its own result, as the step of a loop is."""
    return any(use.instruction.offset == step.offset for use in _direct_uses(flow, step.name))


def _direct_uses(flow: FunctionFlow, name: str) -> list[Use]:
    known: dict[str, list[Use]] = flow.memos[_direct_uses]
    if name not in known:
        known[name] = list(uses(flow, name, through=_SAME_ADDRESS)) if name else []
    return known[name]


def _has_variable_offset(use: Use) -> bool:
    step = use.instruction
    is_indexed = any(integer(index.value) is None for index in step.operands[1:])
    return is_indexed or (not use.is_certain and is_stepped(use.flow, step))


def _is_aggregate(value: Value) -> bool:
    flow = value.scope.flow
    if param := flow.param(value.name):
        return param.type.kind in _AGGREGATES
    step = flow.body.definition(value.name)
    if step is None or step.opcode == "insertvalue":
        return True
    if step.opcode == "extractvalue":
        return named_member(step, flow.types)[1].kind in _AGGREGATES
    return bool(step.types) and step.types[0].kind in _AGGREGATES


def _within(piece: Piece, start: int, size: int) -> Piece | None:
    """The part of a piece that lies in some bytes of its holder, counted from their start."""
    low, high = max(piece.offset, start), min(piece.offset + piece.size, start + size)
    origin = piece.origin + low - piece.offset
    return (
        piece._replace(offset=low - start, size=high - low, origin=origin) if low < high else None
    )
