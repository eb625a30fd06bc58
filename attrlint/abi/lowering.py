"""Where each value travels: which registers, stack bytes or typed slots."""

from collections.abc import Iterable
from copy import copy

from attrlint.ir.layout import round_up
from attrlint.model.differences import Place, Range
from attrlint.model.signatures import REGISTER_ATTRIBUTES, Scalar, Value
from attrlint.targets import Target

_VECTOR_REGISTER_BITS = 128
_OWN_VECTOR_REGISTERS = 8
_MAX_SLOTS = 256
_UNLIMITED = 1 << 30


def merged(ranges: Iterable[Range]) -> Place:
    """Sorted, with neighbours joined, so that equal places compare equal."""
    joined: list[Range] = []
    for space, start, end in sorted(ranges):
        if joined and joined[-1][0] == space and joined[-1][2] >= start:
            joined[-1] = (space, joined[-1][1], max(end, joined[-1][2]))
        elif end > start:
            joined.append((space, start, end))
    return tuple(joined)


def covers(outer: Place, inner: Place) -> bool:
    return merged(outer + inner) == outer


def copies_bytes(value: Value, target: Target) -> bool:
    """Whether the object itself is in the argument area, rather than its address."""
    return value.memory not in ("", "byref") and target.byval in ("stack", "registers")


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

    def __init__(self, target: Target, variadic: bool = False) -> None:
        self.target = target
        self._variadic = variadic
        self._ints = self._floats = self._vectors = self._inregs = self._stack = self._slot = 0
        self._int_limit, self._float_limit = target.int_registers, target.float_registers
        self._seen_integer = False
        if variadic and target.variadic in ("all-integer", "all-stack"):
            self._float_limit = 0
        if variadic and target.variadic == "all-stack":
            self._int_limit = 0

    def fork(self) -> "Allocator":
        return copy(self)

    def peek(self, value: Value) -> Place:
        return self.fork().place(value)

    def start_extra_arguments(self) -> None:
        """What follows is passed through `...`."""
        mode = self.target.variadic
        if mode in ("integer", "stack"):
            self._float_limit = 0
        if mode == "stack":
            self._int_limit = 0

    def place(self, value: Value) -> Place:
        target = self.target
        for name in ("sret", *REGISTER_ATTRIBUTES):
            displaced = name == "sret" and target.inreg == "with-sret" and "inreg" in value.attrs
            if name in value.attrs and name in target.dedicated and not displaced:
                return ((name, 0, 1),)
        if target.slots == "parameters":
            return (self._next_slot(_parameter_slot(value, target)),)
        if target.slots:
            return merged(self._next_slot(kind) for part in value.parts for kind in _wasm(part))
        if copies_bytes(value, target):
            return merged(self._object(value))
        if _is_kept_whole(value, target):
            return merged(self._whole(value))
        inreg = "inreg" in value.attrs
        return merged(each for part in value.parts for each in self._scalar(part, inreg))

    def _next_slot(self, kind: str) -> Range:
        self._slot += 1
        return (f"slot:{kind}", self._slot - 1, self._slot)

    def _object(self, value: Value) -> list[Range]:
        target = self.target
        size = round_up(max((value.pointee and value.pointee.size) or 0, 1), target.word)
        align = byval_alignment(value, target)
        if target.byval == "stack":
            return [self._on_stack(size, align)]
        self._seen_integer = True
        return self._words(size // target.word, align // target.word)

    def _whole(self, value: Value) -> list[Range]:
        uses_floats = self._uses_float_register(value.parts[0])
        free = self._float_limit - self._floats if uses_floats else self._int_limit - self._ints
        words = round_up(value.size or 0, self.target.word) // self.target.word
        if (len(value.parts) if uses_floats else words) <= free:
            return [each for part in value.parts for each in self._scalar(part, False)]
        if uses_floats:
            self._floats = self._float_limit
        elif not self.target.backfills:
            self._ints = self._int_limit
        return [self._on_stack(round_up(value.size or 0, self.target.word), self.target.word)]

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
            count = round_up(part.bits, _VECTOR_REGISTER_BITS) // _VECTOR_REGISTER_BITS
            if self._vectors + count <= _OWN_VECTOR_REGISTERS:
                self._vectors += count
                return [("vector", self._vectors - count, self._vectors)]
        if part.kind == "float" and part.bits in target.stack_floats:
            return [self._on_stack(2 * word, 2 * word)]
        if self._uses_float_register(part) and (ranges := self._float(part, words)):
            return ranges
        self._seen_integer = True
        if target.indirect_above and part.bits > target.indirect_above and part.kind != "block":
            words = 1
        if inreg and (ranges := self._inreg(part, words)):
            return ranges
        if words > 1 and not target.splits_wide_integers and self._ints + words > self._int_limit:
            self._ints = self._ints if target.backfills else self._int_limit
            return [self._on_stack(words * word, 16 if part.bits == 128 else 1)]
        if target.packs_stack and self._ints >= self._int_limit and not self._variadic:
            size = round_up(part.bits, 8) // 8 or word
            return [self._on_stack(size, min(size, word))]
        is_even = target.even_pairs or (target.even_stack_pairs and self._ints >= self._int_limit)
        ranges = self._words(words, 2 if is_even and words > 1 else 1)
        if inreg and _moves_within_word(part, target):
            return [(f"upper half of {space}", start, end) for space, start, end in ranges]
        return ranges

    def _float(self, part: Scalar, words: int) -> list[Range]:
        """Nothing if the value moves on to the integer registers."""
        target = self.target
        count = round_up(part.bits, _VECTOR_REGISTER_BITS) // _VECTOR_REGISTER_BITS or 1
        shadows = target.floats in ("shadow", "leading")
        # Where there are as many of each kind, a float takes the register at its position.
        positional = shadows and target.float_registers == target.int_registers
        first = self._ints if positional else self._floats
        if first + count <= self._float_limit:
            self._floats = first + count
            if shadows:
                self._words(words, 2 if target.even_pairs and words > 1 else 1)
            return [("float", first, first + count)]
        if target.floats != "separate":
            return []
        size = round_up(part.bits, 8) // 8 if target.packs_stack else words * target.word
        return [self._on_stack(size, min(size, 2 * target.word) or 1)]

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
        ranges = [("integer", first, first + in_registers)]
        if in_registers < count:
            stack_align = word if in_registers else align * word
            ranges.append(self._on_stack((count - in_registers) * word, stack_align))
        return ranges

    def _on_stack(self, size: int, align: int) -> Range:
        start = round_up(self._stack, align)
        self._stack = start + size
        return ("stack", start, self._stack)


def result_place(result: Value, target: Target) -> Place | None:
    """None if the result is too large for registers, so that LLVM adds a hidden `sret`."""
    if not result.parts:
        return ()
    moves_in_word = target.inreg in ("justifies", "packs") and target.inreg_moves_results
    allocator = Allocator(
        target._replace(
            int_registers=_UNLIMITED,
            float_registers=_UNLIMITED - 1 if target.float_results else 0,
            float_widths=target.float_widths + target.stack_floats,
            stack_floats=(),
            floats="separate",
            vectors="float" if target.vectors == "results" else target.vectors,
            inreg=target.inreg if moves_in_word else "none",
            even_pairs=False,
            indirect_above=0,
            dedicated=(),
        )
    )
    place = allocator.place(result._replace(attrs=result.attrs & {"inreg"}))
    if target.slots == "values":
        return place if sum(end - start for _, start, end in place) <= target.int_results else None
    limits = {"integer": target.int_results, "float": target.float_results}
    return place if all(end <= limits.get(space, end) for space, _, end in place) else None


def _is_kept_whole(value: Value, target: Target) -> bool:
    if not (value.aggregate and value.parts):
        return False
    if target.keeps_whole == "arrays" and value.aggregate == "array":
        return value.parts[0].kind != "int" or value.parts[0].bits == 8 * target.word
    return target.keeps_whole == "aggregates"


def _moves_within_word(part: Scalar, target: Target) -> bool:
    if target.inreg == "justifies":
        return part.kind == "int" and part.bits != 8 * target.word
    return target.inreg == "packs" and part.kind == "int" and part.bits <= 32


def _wasm(part: Scalar) -> list[str]:
    if part.kind == "vector":
        return ["v128"] * min(round_up(part.bits, 128) // 128, _MAX_SLOTS)
    if part.kind == "float" and part.bits <= 64:
        return [f"f{max(part.bits, 32)}"]
    if part.kind in ("block", "other"):
        return [f"{part.bits} bits"]
    return ["i32"] if part.bits <= 32 else ["i64"] * min(round_up(part.bits, 64) // 64, _MAX_SLOTS)


def _parameter_slot(value: Value, target: Target) -> str:
    if copies_bytes(value, target):
        return f"an array of {value.pointee and value.pointee.size} bytes"
    lone = value.lone
    if lone and lone.kind != "vector" and lone.bits <= 64:
        return f"{max(lone.bits, 8 * target.word)} bits"
    return f"an array of {value.size} bytes"
