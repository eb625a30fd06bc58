"""Follow a value back to where it comes from."""

from collections.abc import Callable, Iterable, Iterator
from math import gcd
from typing import Literal, NamedTuple, TypeVar

from attrlint.flow.addresses import (
    CASTS,
    OFFSETS,
    Access,
    Address,
    advance,
    loaded_type,
    named_member,
)
from attrlint.flow.functions import FunctionFlow
from attrlint.ir.constants import pointers_in_constant
from attrlint.ir.model import Instruction, Operand, Type
from attrlint.ir.values import global_name, is_expression, is_local

# More sets of opcodes to see through. `load` stands for a value's stay in a local.
COPIES = CASTS | {"inttoptr", "ptrtoint", "select", "phi", "load", "extractvalue", "insertvalue"}
POINTERS = COPIES | OFFSETS

T = TypeVar("T")
Kind = Literal["constant", "global", "parameter", "alloca", "call", "load", "computed", "unknown"]

_KINDS: dict[str, Kind] = {
    "alloca": "alloca", "load": "load", "call": "call", "invoke": "call", "callbr": "call",
}  # fmt: skip
_UNIFORM = ("undef", "poison", "zeroinitializer")
_AGGREGATES = ("struct", "array", "named", "vector")


class Part(NamedTuple):
    """Some bytes of an aggregate, such as one field."""

    offset: int
    size: int


class Choice(NamedTuple):
    """Where one of several values is picked: a `select`, a `phi`, or a store to a local."""

    offset: int
    # The block that a `phi` takes it from.
    label: str = ""


class Source(NamedTuple):
    """The value that was asked about can be `value`, plus `offset` and a multiple of `stride`.

    `computed` is any other instruction, or one that the search was not to see through. `unknown`
    is bytes of a local that no one value put there, or a search that ran out of steps.
    """

    kind: Kind
    # `%local`, `@global` or a constant's text. Empty for `unknown`, and for what `memcpy` loads.
    value: str
    offset: int = 0
    stride: int = 0
    # Set if only that much of an aggregate value is meant.
    part: Part | None = None
    # For `load`, the `load` or `memcpy` and the very bytes read. For `unknown`, the write if any.
    access: Access | None = None
    # The earliest on the way; None if the value is always this one.
    choice: Choice | None = None

    @property
    def symbol(self) -> str | None:
        """The name of a global, without its `@`."""
        return global_name(self.value) if self.kind == "global" else None


def sources(
    flow: FunctionFlow,
    value: str | Operand,
    near: int = 0,
    *,
    part: Part | None = None,
    through: frozenset[str] = POINTERS,
    also: Callable[[Source], Iterable[str] | None] | None = None,
) -> list[Source]:
    """All that a value can be, behind the instructions whose opcodes are in `through`.

    The answer is complete unless one is `unknown`; it is empty for an uninitialised local.
    `near` is the offset of a use, from which definitions are quickest to find. To ask about a
    `part` of an aggregate, give an `Operand`. `also` sees each source, and may return values to
    follow in its place.
    """
    start = _ValueNode(value) if isinstance(value, str) else _part_of(flow, value, part)
    known: dict[_Node, list[Source]] = {} if also else flow.memos[sources, through]
    if start not in known:
        known[start] = _BackwardSearch(flow, through, also, known).run(start, near)
    return known[start]


def source_values(flow: FunctionFlow, pointers: Iterable[str], near: int = 0) -> set[str]:
    """The `value` of every source of some pointers, to rule out a question before it is asked.

    It works out no offset and parses next to nothing.
    """
    body, found, seen = flow.body, set[str](), set()
    pending = list(pointers)
    while pending:
        value = flow.base(pending.pop(), near)
        if value in seen:
            continue
        seen.add(value)
        opcode, operand = body.outline(value)
        if opcode in ("phi", "select") and (step := body.definition(value)):
            if flow.budget.spend("sources", value, len(step.operands)):
                pending += [chosen for _, chosen in choices(step)]
        elif opcode == "load" and not flow.local(flow.base(operand, near)):
            found.add(value)
        elif opcode in COPIES or is_expression(value):
            found.update(source.value for source in sources(flow, value, near))
        else:
            found.add(value)
    return found


def sole_source(flow: FunctionFlow, value: str, near: int = 0) -> Source:
    """What a value is on every path. If it can be several things, the choice is `computed`."""
    found = sources(flow, value, near)
    if len(found) == 1 and found[0].value:
        return found[0]
    return Source("computed", *flow.address(value, near))


def faults(
    flow: FunctionFlow, value: str, user: int, judge: Callable[[Source], T | None]
) -> list[T]:
    """What `judge` finds wrong with the sources of an operand of the instruction at `user`.

    If some sources are fine, a bad one counts only when no branch lies between its choice and the
    instruction. Past a branch, the program may know what it picked.
    """
    found = sources(flow, value, user)
    judged = [(source, fault) for source in found if (fault := judge(source))]
    if not judged or not flow.blocks.can_run(user):
        return []
    is_always = len(judged) == len(found)
    return [fault for source, fault in judged if is_always or _leads_to(flow, source.choice, user)]


def _leads_to(flow: FunctionFlow, choice: Choice | None, offset: int) -> bool:
    """Whether a choice can be made, and an instruction then runs for certain."""
    if choice is None:
        return False
    blocks = flow.blocks
    block = blocks.block_of(choice.offset)
    if choice.label and blocks.by_label.get(choice.label) not in blocks.predecessors[block]:
        return False
    return block in blocks.reachable and blocks.block_of(offset) in blocks.straight_from(block)


def indexed_types(
    flow: FunctionFlow, pointer: str, near: int = 0
) -> Iterator[tuple[Type, Address]]:
    """The type that each `getelementptr` behind a pointer indexes, nearest first.

    Each comes with where the pointer lies within one element of that type. The base is empty.
    """
    later, seen = Address(""), set()
    while pointer not in seen and (step := flow.body.definition(pointer, near, OFFSETS)):
        seen.add(pointer)
        if step.opcode == "getelementptr" and (indexed := loaded_type(step)):
            inner = (step.operands[0], Operand(indexed, "0"), *step.operands[2:])
            yield indexed, advance(later, step._replace(operands=inner), flow.types)
        pointer, later = step.operands[0].value, advance(later, step, flow.types)


def choices(step: Instruction) -> tuple[Operand, ...]:
    """The operands that a `phi` or `select` can yield."""
    if step.opcode == "phi":
        return step.operands
    condition, *both = step.operands
    return tuple({"true": both[:1], "false": both[1:]}.get(condition.value, both))


class _ValueNode(NamedTuple):
    name: str
    part: Part | None = None


class _MemoryNode(NamedTuple):
    """What a `load` or a `memcpy` finds at an address."""

    read: Access


_Node = _ValueNode | _MemoryNode | Source
# A node that another can stand for, with the choice that leads to it, if there is one.
_Input = tuple[_Node, Choice | None]
_UNKNOWN = Source("unknown", "")


class _BackwardSearch:
    def __init__(
        self,
        flow: FunctionFlow,
        through: frozenset[str],
        also: Callable[[Source], Iterable[str] | None] | None,
        known: dict[_Node, list[Source]],
    ) -> None:
        self._flow = flow
        self._through = through
        self._also = also
        self._known = known

    def run(self, start: _Node, near: int) -> list[Source]:
        flow, found = self._flow, dict[tuple[object, ...], Source]()
        subject = start.name if isinstance(start, _ValueNode) else "a constant"
        seen: dict[_Node, tuple[int, int]] = {}
        pending: list[tuple[_Node, int, int, Choice | None]] = [(start, 0, 0, None)]
        while pending:
            node, offset, stride, choice = pending.pop()
            if isinstance(node, _ValueNode) and "getelementptr" in self._through:
                address = flow.address(node.name, near, self._through).plus(offset, stride)
                node, offset, stride = _ValueNode(address.base, node.part), *address[1:]
            inputs = None if isinstance(node, Source) else self._inputs(node, near)
            if inputs is None:
                leaf = self._leaf(node, offset, stride, choice)
                further = self._also(leaf) if self._also else None
                if further is None:
                    found.setdefault(leaf[:-1], leaf)
                    continue
                inputs = [(_ValueNode(name), None) for name in further]
            if node in seen:
                # A loop that moves a pointer comes by again, with another offset.
                first, known_stride = seen[node]
                offset, stride = first, gcd(known_stride, stride, offset - first)
                if stride == known_stride:
                    continue
            seen[node] = offset, stride
            if not flow.budget.spend("sources", subject, len(inputs)):
                inputs, pending = [(_UNKNOWN, None)], []
            pending += [(new, offset, stride, made or choice) for new, made in reversed(inputs)]
        return list(found.values())

    def _leaf(self, node: _Node, offset: int, stride: int, choice: Choice | None) -> Source:
        if isinstance(node, Source):
            offset, stride = node.offset + offset, gcd(node.stride, stride)
            return node._replace(offset=offset, stride=stride, choice=node.choice or choice)
        if isinstance(node, _MemoryNode):
            name = node.read.instruction.name
            return Source("load", name, offset, stride, None, node.read, choice)
        return Source(self._kind(node.name), node.name, offset, stride, node.part, None, choice)

    def _kind(self, value: str) -> Kind:
        if value in self._flow.body.parameters:
            return "parameter"
        if is_local(value):
            return _KINDS.get(self._flow.body.opcode(value), "computed")
        return "global" if global_name(value) else "constant"

    def _inputs(self, node: _ValueNode | _MemoryNode, near: int) -> list[_Input] | None:
        """What a node can stand for; None if it is a source itself."""
        if node in self._known:
            return [(source, None) for source in self._known[node]]
        flow = self._flow
        if isinstance(node, _MemoryNode):
            return self._contents(node.read)
        step = flow.body.definition(node.name, near, self._through)
        if step is None:
            return None
        if step.opcode == "load":
            return [(_MemoryNode(_read_by(flow, step, node.part)), None)]
        if step.opcode in ("phi", "select"):
            operands = choices(step)
            labels = step.labels or [""] * len(operands)
            return [
                (_part_of(flow, operand, node.part), Choice(step.offset, label))
                for operand, label in zip(operands, labels, strict=False)
            ]
        if step.opcode in ("extractvalue", "insertvalue"):
            member = _member(flow, step, node.part)
            return [(member, None)] if member else None
        return [(_part_of(flow, step.operands[0], node.part), None)]

    def _contents(self, read: Access) -> list[_Input] | None:
        if "volatile" in read.instruction.flags or not self._flow.local(read.address.base):
            return None
        writes = self._flow.writes_before(read.instruction, read.address, read.size)
        return [
            (
                _written(self._flow, write, read),
                Choice(write.instruction.offset) if len(writes) > 1 else None,
            )
            for write in writes
        ]


def _read_by(flow: FunctionFlow, load: Instruction, part: Part | None) -> Access:
    address, loaded = flow.address(load.operands[0].value, load.offset), loaded_type(load)
    if part:
        return Access(load, address.plus(part.offset), part.size, False)
    return Access(load, address, flow.types.size(loaded) if loaded else None, False)


def _written(flow: FunctionFlow, write: Access, read: Access) -> _Node:
    """What a write leaves in the bytes of a read."""
    step, unknown = write.instruction, Source("unknown", "", access=write)
    inside = read.address.offset - write.address.offset
    if step.opcode == "store":
        stored = step.operands[0]
        if write.size == read.size and write.address.may_equal(read.address):
            return _ValueNode(stored.value)
        if write.address.stride or read.address.stride or read.size is None:
            return unknown
        is_aggregate = stored.type.kind in _AGGREGATES
        return _part_of(flow, stored, Part(inside, read.size)) if is_aggregate else unknown
    if "memset" in step.callee or write.address.stride or not (write.size and read.size):
        return unknown
    if not (read.address.stride or 0 <= inside <= write.size - read.size):
        return unknown
    original = flow.address(step.operands[1].value, step.offset)
    return _MemoryNode(Access(step, original.plus(inside, read.address.stride), read.size, False))


def _member(flow: FunctionFlow, step: Instruction, part: Part | None) -> _Node | None:
    """What an `extractvalue` yields, or a part of what an `insertvalue` does."""
    aggregate = step.operands[0]
    inserted = step.operands[1] if step.opcode == "insertvalue" else None
    start, of_type = named_member(step, flow.types)
    if of_type.kind == "void":
        return None
    size = flow.types.size(of_type) or 0
    if inserted is None:
        offset, size = part or (0, size)
        return _part_of(flow, aggregate, Part(start + offset, size))
    if part is None:
        return None
    if -part.size < part.offset - start < size:
        return _part_of(flow, inserted, Part(part.offset - start, part.size))
    return _part_of(flow, aggregate, part)


def _part_of(flow: FunctionFlow, operand: Operand, part: Part | None) -> _Node:
    """Some bytes of an operand. A constant aggregate is opened at once."""
    if part is None:
        return _ValueNode(operand.value)
    size = flow.types.size(operand.type) or 0
    if operand.type.kind not in _AGGREGATES:
        return _ValueNode(operand.value) if part == (0, size) else _UNKNOWN
    if not 0 <= part.offset <= size - part.size:
        return _UNKNOWN
    if operand.value in _UNIFORM:
        return _ValueNode(operand.value)
    if is_local(operand.value):
        return _ValueNode(operand.value, part)
    pointer = pointers_in_constant(operand, flow.types).get(part.offset)
    is_whole = 8 * part.size == flow.types.layout.pointer_bits()
    return _ValueNode(pointer) if pointer and is_whole else _UNKNOWN
