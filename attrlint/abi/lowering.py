"""Where each value travels: which registers, stack bytes or typed slots."""

from copy import copy

from attrlint.abi.seats import (
    MAX_SLOTS,
    UNLIMITED,
    VECTOR_REGISTER_BITS,
    Seat,
    copies_bytes,
    lanes_of,
    merged,
    parameter_slot,
    range_bytes,
    scalars_of,
    wasm_slots,
)
from attrlint.ir.layout import parse_layout, round_up
from attrlint.model.differences import Place, Range
from attrlint.model.signatures import REGISTER_ATTRIBUTES, Scalar, Value
from attrlint.targets import Target

_OWN_VECTOR_REGISTERS = 8
_FLOAT = Scalar("float", 32)


def byval_alignment(value: Value, target: Target) -> int:
    """The alignment that decides where a `byval` object goes."""
    pointee = value.pointee
    if pointee is None or (pointee.is_array and not target.aligns_byval_arrays):
        return target.word
    if target.slots:
        return max(pointee.align, pointee.natural_align)
    return max(min(pointee.align, target.byval_max_align or pointee.align), target.word)


class Allocator:
    """Hands out argument locations from left to right. `fork` it to try an alternative."""

    def __init__(self, target: Target, variadic: bool = False, x87_from: int = UNLIMITED) -> None:
        """`x87_from` is how many floats take other registers before the x87 stack gets any."""
        self.target = target
        self._variadic = variadic
        self._ints = self._floats = self._vectors = self._inregs = self._stack = self._slot = 0
        # A bit for each single-precision register in use, where wider ones overlay them.
        self._singles = 0
        self._int_limit, self._float_limit = target.int_registers, target.float_registers
        self._even_pairs = target.even_pairs
        self._x87_from = x87_from
        self._seen_integer = False
        if variadic and target.variadic in ("all-integer", "all-stack"):
            self._float_limit = 0
        if variadic and target.variadic == "all-stack":
            self._int_limit = 0

    def fork(self) -> "Allocator":
        return copy(self)

    def is_level_with(self, other: "Allocator") -> bool:
        """Whether the two would give every further value the same place."""
        return vars(self) == vars(other)

    def peek(self, value: Value) -> Place:
        return self.fork().place(value)

    def start_extra_arguments(self) -> None:
        """What follows is passed through `...`."""
        mode = self.target.variadic
        self._even_pairs |= self.target.even_stack_pairs
        if mode in ("integer", "stack"):
            self._float_limit = 0
        if mode == "stack":
            self._int_limit = 0

    def place(self, value: Value) -> Place:
        return merged(span for seat in self.seats(value) for span in seat.ranges)

    def seats(self, value: Value) -> list[Seat]:
        size = value.pointee and value.pointee.size
        if size is None or copies_bytes(value, self.target):
            return self._seats(value)
        return [seat._replace(size=size, behind=0) for seat in self._seats(value)[:1]]

    def _seats(self, value: Value) -> list[Seat]:
        target = self.target
        for name in ("sret", *REGISTER_ATTRIBUTES):
            displaced = name == "sret" and target.inreg == "with-sret" and "inreg" in value.attrs
            if name in value.attrs and name in target.dedicated and not displaced:
                return [Seat(0, value.size or 0, [(name, 0, 1)])]
        if target.slots == "parameters":
            return self._packed(value, [self._next_slot(parameter_slot(value, target))])
        if target.slots:
            return [
                Seat(index, part.size, [self._next_slot(kind) for kind in wasm_slots(part)])
                for index, part in enumerate(value.parts)
            ]
        if copies_bytes(value, target):
            return self._object(value)
        if _is_kept_whole(value, target) and (
            self._float_limit or target.keeps_whole != "homogeneous"
        ):
            return self._whole(value)
        if (
            target.packs_float_arrays
            and value.aggregate == "array"
            and set(value.parts) == {_FLOAT}
        ):
            return self._float_array(value)
        return self._apart(value)

    def _apart(self, value: Value) -> list[Seat]:
        """Each scalar of a value travels as if it were an argument of its own."""
        inreg = "inreg" in value.attrs
        scalars = lanes_of(value) if self.target.vectors == "lanes" else scalars_of(value)
        return [self._seat(index, part, inreg)._replace(start=at) for index, at, part in scalars]

    def _seat(self, index: int, part: Scalar, inreg: bool) -> Seat:
        target, ranges = self.target, self._scalar(part, inreg)
        space = ranges[0][0] if ranges else ""
        if space in ("float", "vector", "x87"):
            is_own_format = space == "x87" or target.float_format in ("", "boxed")
            return Seat(index, part.size, ranges, converts=part.kind == "float" and is_own_format)
        layout = parse_layout(target.layout)
        is_right = layout.is_big_endian and not space.startswith("upper")
        room = sum(range_bytes(span, target) for span in ranges)
        if _is_indirect(part, target):
            skip = max(room - layout.pointer_bits() // 8, 0) if is_right else 0
            behind = -part.size % target.word if is_right else 0
            return Seat(index, part.size, ranges, skip, behind=behind)
        return Seat(index, part.size, ranges, max(room - part.size, 0) if is_right else 0)

    def _packed(self, value: Value, ranges: list[Range]) -> list[Seat]:
        """The seats of a value that lies in the ranges as it does in memory."""
        if copies_bytes(value, self.target):
            return [Seat(0, (value.pointee and value.pointee.size) or 0, ranges)]
        parts = enumerate(zip(value.parts, value.part_offsets, strict=True))
        return [Seat(index, part.size, ranges, offset) for index, (part, offset) in parts]

    def _next_slot(self, kind: str) -> Range:
        self._slot += 1
        return (f"slot:{kind}", self._slot - 1, self._slot)

    def _object(self, value: Value) -> list[Seat]:
        target, word = self.target, self.target.word
        size = (value.pointee and value.pointee.size) or 0
        words, align = round_up(max(size, 1), word) // word, byval_alignment(value, target)
        if target.byval == "stack":
            return [Seat(0, size, [self._on_stack(words * word, align)])]
        self._seen_integer = True
        tail = size % word
        ends_in_register = round_up(self._ints, align // word) + words <= self._int_limit
        if target.byval_tail == "lost" and tail and words > 1 and ends_in_register:
            return [Seat(0, size - tail, self._block(words - 1, align // word))]
        ranges = self._block(words, align // word)
        is_right = target.byval_tail == "justified" and parse_layout(target.layout).is_big_endian
        if not (tail and is_right and (ends_in_register or words == 1)):
            return [Seat(0, size, ranges)]
        last = Seat(0, tail, ranges, words * word - tail, size - tail)
        return [Seat(0, size - tail, ranges), last]

    def _block(self, words: int, align: int) -> list[Range]:
        """The ranges that an object of several words takes.

        Arm splits an object between registers and stack only while the stack is empty.
        """
        is_split = round_up(self._ints, align) + words > self._int_limit
        if is_split and self._stack and self.target.keeps_whole == "homogeneous":
            self._ints = self._int_limit
        return self._words(words, align)

    def _whole(self, value: Value) -> list[Seat]:
        target, first = self.target, value.parts[0]
        uses_floats = self._uses_float_register(first)
        free = self._float_limit - self._floats if uses_floats else self._int_limit - self._ints
        words = round_up(value.size or 0, target.word) // target.word
        align = value.stack_align or (first.size if target.keeps_whole != "aggregates" else 1)
        align = max(min(align, 2 * target.word), 1 if target.packs_stack else target.word)
        if uses_floats and target.float_format == "overlaid":
            if ranges := self._overlaid(first, len(value.parts)):
                return [Seat(index, first.size, [span]) for index, span in enumerate(ranges)]
        elif target.keeps_whole == "homogeneous":
            return self._packed(value, self._block(words, align // target.word))
        elif (len(value.parts) if uses_floats else words) <= free:
            return self._apart(value)
        if uses_floats:
            self._floats = self._float_limit
        elif not target.backfills:
            self._ints = self._int_limit
        size = (value.size or 0) if target.packs_stack else words * target.word
        return self._packed(value, [self._on_stack(size, align)])

    def _float_array(self, value: Value) -> list[Seat]:
        """The elements take float registers while they last, but only their own room besides."""
        words = self._words(round_up(value.size or 0, self.target.word) // self.target.word, 1)
        seats = self._packed(value, words)
        for index in range(max(min(len(seats), self._float_limit - self._floats), 0)):
            self._floats += 1
            register = ("float", self._floats - 1, self._floats)
            seats[index] = Seat(index, _FLOAT.size, [register], converts=True)
        return seats

    def _uses_float_register(self, part: Scalar) -> bool:
        target = self.target
        if not self._float_limit or (target.floats == "leading" and self._seen_integer):
            return False
        if part.kind == "vector":
            return target.vectors == "float"
        return part.kind == "float" and part.bits in target.float_widths

    def _scalar(self, part: Scalar, inreg: bool) -> list[Range]:
        target = self.target
        word = target.word
        words = max(round_up(part.bits, 8 * word) // (8 * word), 1)
        if part.kind == "vector" and target.vectors == "own":
            count = round_up(part.bits, VECTOR_REGISTER_BITS) // VECTOR_REGISTER_BITS
            if self._vectors + count <= _OWN_VECTOR_REGISTERS:
                self._vectors += count
                return [("vector", self._vectors - count, self._vectors)]
        if part.kind == "float" and part.bits in target.stack_floats:
            return [self._on_stack(2 * word, 2 * word)]
        if self._uses_float_register(part) and (ranges := self._float(part, words)):
            return ranges
        self._seen_integer = True
        if _is_indirect(part, target):
            words = 1
        if inreg and (ranges := self._inreg(part, words)):
            return ranges
        if part.bits == 128 and target.aligns_128_bits and part.kind != "vector":
            return [self._on_stack(16, 16)]
        # With 64-bit registers, only an `i128` is kept together.
        is_whole = not target.splits_wide_integers and (word < 8 or part.bits == 128)
        if words > 1 and is_whole and self._ints + words > self._int_limit:
            self._ints = self._ints if target.backfills else self._int_limit
            return [self._on_stack(words * word, 16 if part.bits == 128 else 1)]
        if target.packs_stack and self._ints >= self._int_limit and not self._variadic:
            size = part.size or word
            return [self._on_stack(size, min(size, word))]
        is_even = self._even_pairs or (target.even_stack_pairs and self._ints >= self._int_limit)
        ranges = self._words(words, 2 if is_even and words > 1 else 1)
        if inreg and _moves_within_word(part, target):
            return [(f"upper half of {space}", start, end) for space, start, end in ranges]
        return ranges

    def _float(self, part: Scalar, words: int) -> list[Range]:
        """The ranges that a float or vector takes.

        Nothing if the value moves on to the integer registers.
        """
        target = self.target
        count = round_up(part.bits, VECTOR_REGISTER_BITS) // VECTOR_REGISTER_BITS or 1
        shadows = target.floats in ("shadow", "leading")
        # Where there are as many of each kind, a float takes the register at its position.
        positional = shadows and target.float_registers == target.int_registers
        first = self._ints if positional else self._floats
        if target.float_format == "overlaid":
            if ranges := self._overlaid(part, count):
                return ranges
        elif first + count <= self._float_limit:
            self._floats = first + count
            if shadows:
                self._words(words, 2 if target.even_pairs and words > 1 else 1)
            if part.kind == "float" and first >= self._x87_from:
                return [("x87", first - self._x87_from, first - self._x87_from + 1)]
            return [("float", first, first + count)]
        if target.floats != "separate":
            return []
        size = part.size if target.packs_stack else words * target.word
        if part.kind == "vector" and target.vector_features:
            size = round_up(size, VECTOR_REGISTER_BITS // 8)
        return [self._on_stack(size, min(size, 2 * target.word) or 1)]

    def _overlaid(self, part: Scalar, count: int) -> list[Range]:
        """The first free run of registers of a part's width. Once none is found, none ever is."""
        width = min(round_up(part.bits, 32), VECTOR_REGISTER_BITS) // 32 or 1
        run = (1 << width * count) - 1
        for first in range(0, min(self._float_limit, MAX_SLOTS) - width * count + 1, width):
            if not self._singles & run << first:
                self._singles |= run << first
                return [("float", first + n * width, first + (n + 1) * width) for n in range(count)]
        self._singles = -1
        return []

    def _inreg(self, part: Scalar, words: int) -> list[Range]:
        target = self.target
        eligible = target.inreg == "scalar" or (
            target.inreg == "registers" and part.kind in ("int", "ptr") and not self._variadic
        )
        count = min(words, target.inreg_registers - self._inregs) if eligible else 0
        if not count:
            return []
        self._inregs += count
        return [("inreg", self._inregs - count, self._inregs), *self._words(words - count, 1)]

    def _words(self, count: int, align: int) -> list[Range]:
        """Integer registers while they last, then the stack."""
        if not count:
            return []
        word = self.target.word
        first = round_up(self._ints, align)
        in_registers = max(min(count, self._int_limit - first), 0)
        self._ints = first + in_registers if in_registers else max(self._ints, self._int_limit)
        ranges = [("integer", first, first + in_registers)] if in_registers else []
        if in_registers < count:
            stack_align = word if in_registers else align * word
            ranges.append(self._on_stack((count - in_registers) * word, stack_align))
        return ranges

    def _on_stack(self, size: int, align: int) -> Range:
        start = round_up(self._stack, align)
        self._stack = start + size
        return ("stack", start, self._stack)


def _is_indirect(part: Scalar, target: Target) -> bool:
    """Whether a scalar that has found no float or vector register is passed by address."""
    if part.kind == "vector" and target.vectors == "results":
        return True
    is_exempt = part.kind == "block" or (part.kind == "int" and target.splits_any_integer)
    return 0 < target.indirect_above < part.bits and not is_exempt


def _is_kept_whole(value: Value, target: Target) -> bool:
    if not (value.aggregate and value.parts):
        return False
    if target.keeps_whole == "arrays" and value.aggregate == "array":
        return value.parts[0].kind != "int" or value.parts[0].bits == 8 * target.word
    if target.keeps_whole == "homogeneous" and len(set(value.parts)) == 1:
        kind, bits = value.parts[0]
        is_words = kind == "int" and bits in (32, 64) and value.aggregate == "array"
        return is_words or (kind in ("float", "vector") and len(value.parts) <= 4)
    return target.keeps_whole == "aggregates"


def _moves_within_word(part: Scalar, target: Target) -> bool:
    if target.inreg == "justifies":
        return part.kind == "int" and part.bits != 8 * target.word
    return target.inreg == "packs" and part.kind == "int" and part.bits <= 32
