"""The copies that a function makes of an aggregate parameter, and what is done with each."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Literal

from attrlint.analysis.unit import Unit
from attrlint.flow.inlined import Inlined, Piece, Reach, Value
from attrlint.ir.model import Function, Param, Type
from attrlint.ir.values import integer

# index: a `getelementptr` with a variable offset. length: a transfer of a variable length.
# stored: the address itself goes to memory, or to the caller.
Kind = Literal["read", "write", "index", "length", "by value", "call", "stored", "held", "other"]
# in place: the parameter's own memory. transfer: by `memcpy`, or as a `byval` argument.
Fill = Literal["in place", "transfer", "stores"]


class Copy:
    """An object that holds bytes of a parameter."""

    def __init__(self, inlined: Inlined, type: Type, size: int, pieces: list[Piece]) -> None:
        self.holder = pieces[0].holder
        self.type = type
        self.size = size
        self.pieces = pieces
        self._inlined = inlined

    @property
    def fill(self) -> Fill:
        first = self.pieces[0].copy
        if first is None:
            return "in place"
        return "stores" if first.instruction.opcode == "store" else "transfer"

    @cached_property
    def uses(self) -> defaultdict[Kind, list[Reach]]:
        """The uses that can run, in order, but for the writes that make the copy."""
        fills = {piece.copy[:2] for piece in self.pieces if piece.copy}
        found: defaultdict[Kind, list[Reach]] = defaultdict(list)
        for reach in sorted(
            self._inlined.reaches(self.holder), key=lambda reach: reach.entry.offset
        ):
            kind = _kind(reach)
            is_fill = kind == "write" and reach[:2] in fills
            if not is_fill and reach.scope.flow.blocks.can_run(reach.instruction.offset):
                found[kind].append(reach)
        return found

    @cached_property
    def is_mostly_parameter(self) -> bool:
        """Whether the parameter's bytes fill at least half of the object."""
        sizes = {
            piece.origin: piece.size for piece in sorted(self.pieces, key=lambda piece: piece.size)
        }
        return 2 * sum(sizes.values()) >= self.size

    def is_at_fault(self, reach: Reach) -> bool:
        """Whether a use concerns the parameter, rather than what lies beside it in the object."""
        offset = reach.address.offset
        is_inside = any(0 <= offset - piece.offset < piece.size for piece in self.pieces)
        return self.is_mostly_parameter or (is_inside and self.fill == "transfer")

    def origin_of(self, offset: int) -> int:
        """Where a byte of the copy is in the parameter."""
        nearest = min(
            self.pieces,
            key=lambda piece: max(piece.offset - offset, offset - piece.offset - piece.size + 1, 0),
        )
        return nearest.origin + min(max(offset - nearest.offset, 0), nearest.size - 1)


def passed_object(unit: Unit, param: Param) -> Type | None:
    """The aggregate that a parameter passes, in memory or as a value."""
    if not param.names.isdisjoint(("byval", "byref")):
        passed = param.pointee
    else:
        passed = param.type if param.type.kind in ("struct", "array", "named") else None
    return passed if passed and unit.types.size(passed) else None


def copies_of(unit: Unit, inlined: Inlined, function: Function, position: int) -> Iterator[Copy]:
    """The objects that hold a parameter's bytes: its own memory first, if it has any."""
    param = function.shape.at(position)
    passed = passed_object(unit, param)
    if passed is None:
        return
    value = Value(inlined.root, inlined.root.flow.parameter(position))
    whole = Piece(value, param.pointee is not None, 0, unit.types.size(passed) or 0, 0)
    by_holder = defaultdict(list)
    for piece in inlined.pieces(whole):
        if piece.is_memory:
            by_holder[piece.holder].append(piece)
    for (scope, name), pieces in by_holder.items():
        slot, holder = scope.flow.body.definition(name), scope.flow.param(name)
        of_type = slot.types[0] if slot else holder and holder.pointee
        count = integer(slot.operands[0].value) if slot and slot.operands else 1
        if of_type and (size := (unit.types.size(of_type) or 0) * (count or 0)):
            yield Copy(inlined, of_type, size, pieces)


def _kind(reach: Reach) -> Kind:
    step = reach.instruction
    if reach.is_followed:
        return "index" if step.opcode == "getelementptr" else "held"
    if touched := reach.access:
        if step.call and touched.size is None:
            return "length"
        return "write" if touched.writes else "read"
    if step.call:
        return "by value" if reach.is_by_value else "call"
    return "stored" if step.opcode in ("store", "ret") else "other"
