"""What a function can do in a call that passes it some constants, such as a tag."""

import operator
from collections.abc import Callable

from attrlint.analysis.unit import Unit
from attrlint.flow import sources
from attrlint.ir.model import Call, Function, Instruction, Operand, Shape
from attrlint.ir.values import integer

# Positions with their values.
Constants = tuple[tuple[int, int], ...]

_WIDEST = 128
_SAME_VALUE = frozenset({"load", "phi"})
_ORDERS: dict[str, Callable[[int, int], bool]] = {
    "eq": operator.eq, "ne": operator.ne,
    "lt": operator.lt, "le": operator.le, "gt": operator.gt, "ge": operator.ge,
}  # fmt: skip
_ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "and": operator.and_, "or": operator.or_, "xor": operator.xor,
    "add": operator.add, "sub": operator.sub,
}  # fmt: skip


def constants_of(unit: Unit, call: Call) -> Constants:
    """A call's arguments that are literal numbers."""
    values = enumerate(map(literal, unit.module.calls.operands(call)), 1)
    return tuple((position, value) for position, value in values if value is not None)


def literal(value: str) -> int | None:
    return {"true": 1, "null": 0}.get(value, integer(value))


class Given:
    """A body, with the branches that a call's constants decide going one way."""

    def __init__(self, unit: Unit, function: Function, constants: Constants) -> None:
        self._flow = flow = unit.flow.of(function)
        self._known: dict[str, int | None] = {
            flow.parameter(position): value
            for position, value in constants
            if _takes_constant(function.shape, position)
        }
        # Whether they decide any branch or `select`.
        self.decides = False
        self._live = set(flow.blocks.walk(onward=self._run))

    def can_run(self, offset: int) -> bool:
        return self._flow.blocks.block_of(offset) in self._live

    def _run(self, block: int) -> list[int]:
        """Work out a block's values, and where it goes. A walk meets a value before its uses."""
        blocks, tested = self._flow.blocks, None
        for step in blocks.instructions[block]:
            self._known[step.name] = self._yielded(step)
            is_choice = step.opcode in ("br", "switch", "select") and step.operands
            tested = self._value(step.operands[0]) if is_choice else None
            self.decides = self.decides or tested is not None
        if tested is None:
            return blocks.successors[block]
        if step.opcode == "switch":
            cases = zip(step.operands[1:], step.labels[1:], strict=False)
            chosen = [label for case, label in cases if self._value(case) == tested]
            return blocks.named(chosen or step.labels[:1])
        return blocks.named(step.labels[:1] if tested else step.labels[1:])

    def _value(self, operand: Operand) -> int | None:
        """An operand's value as an unsigned number, if it is known."""
        value, bits = self._known.get(operand.value, literal(operand.value)), _bits(operand)
        is_usable = operand.type.kind in ("int", "ptr") and bits <= _WIDEST
        return value % (1 << bits) if value is not None and is_usable else None

    def _yielded(self, step: Instruction) -> int | None:
        if step.opcode in ("load", "phi") and step.types:
            found = sources(self._flow, step.name, through=_SAME_VALUE)
            is_one = len(found) == 1 and found[0].part is None
            return self._value(Operand(step.types[0], found[0].value)) if is_one else None
        if step.opcode not in ("zext", "sext", "trunc", "freeze", "icmp", "select", *_ARITHMETIC):
            return None
        values = [self._value(operand) for operand in step.operands]
        if step.opcode == "select":
            condition, first, second = values
            return first if condition or first == second else None if condition is None else second
        # One operand can settle a conjunction, or a disjunction of conditions.
        if step.opcode == "and" and 0 in values:
            return 0
        if step.opcode == "or" and 1 in values and _bits(step.operands[0]) == 1:
            return 1
        known = [value for value in values if value is not None]
        if len(known) < len(values):
            return None
        signed = [_signed(value, _bits(step.operands[0])) for value in known]
        if step.opcode == "icmp":
            predicate = min(step.flags - {"samesign"}, default="")
            order = _ORDERS.get(predicate[-2:])
            return int(order(*(signed if predicate[0] == "s" else known))) if order else None
        if step.opcode in _ARITHMETIC:
            return _ARITHMETIC[step.opcode](*known)
        return signed[0] if step.opcode == "sext" else known[0]


def _takes_constant(shape: Shape, position: int) -> bool:
    return position <= len(shape.params) and shape.at(position).type.kind in ("int", "ptr")


def _bits(operand: Operand) -> int:
    return operand.type.number if operand.type.kind == "int" else _WIDEST


def _signed(value: int, bits: int) -> int:
    return value - (1 << bits) if value >> (bits - 1) else value
