"""The registers and stack that a value is given, and the scalars and slots that it breaks into."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from attrlint.ir.layout import round_up
from attrlint.ir.words import FLOAT_BITS
from attrlint.model.differences import Place, Range
from attrlint.model.signatures import Scalar, Value
from attrlint.support.regexes import regex
from attrlint.targets import Target

VECTOR_REGISTER_BITS = 128
MAX_SLOTS = 256
UNLIMITED = 1 << 30
_VECTOR = regex(r"<[0-9]+ x (\w+)")
_WASM_BYTES = {"i32": 4, "f32": 4, "i64": 8, "f64": 8, "v128": 16}


class Seat(NamedTuple):
    """Some bytes of one of a value's parts, and the registers or stack that hold them, in order."""

    part: int
    size: int
    ranges: Sequence[Range]
    # How many bytes of the ranges come before them.
    skip: int = 0
    # The first byte within the part, which for a lane of a vector is not 0.
    start: int = 0
    # If the ranges hold an address, how far behind it the bytes start.
    behind: int | None = None
    # They hold a float in a format of their own.
    converts: bool = False


def range_bytes(of: Range, target: Target) -> int:
    space, start, end = of
    if space.endswith("stack"):
        unit_bytes = 1
    elif space.startswith("slot:"):
        unit_bytes = _WASM_BYTES.get(space.removeprefix("slot:"), UNLIMITED)
    elif space == "float" and target.float_format == "overlaid":
        unit_bytes = 4
    else:
        unit_bytes = (
            VECTOR_REGISTER_BITS // 8 if space in ("float", "vector", "x87") else target.word
        )
    return unit_bytes * (end - start)


def merged(ranges: Iterable[Range]) -> Place:
    """The ranges sorted, with neighbours joined, so that equal places compare equal."""
    joined: list[Range] = []
    for space, start, end in sorted(ranges):
        if joined and joined[-1][0] == space and joined[-1][2] >= start:
            joined[-1] = (space, joined[-1][1], max(end, joined[-1][2]))
        elif end > start:
            joined.append((space, start, end))
    return tuple(joined)


def covers(outer: Place, inner: Place) -> bool:
    return merged(outer + inner) == outer


def scalars_of(value: Value) -> Iterator[tuple[int, int, Scalar]]:
    """Each scalar with its part and its first byte there. A `ppc_fp128` is two doubles."""
    for index, part in enumerate(value.parts):
        if part == Scalar("float", 128) and "ppc_fp128" in value.type:
            yield from ((index, at, Scalar("float", 64)) for at in (0, 8))
        else:
            yield index, 0, part


def lanes_of(value: Value) -> Iterator[tuple[int, int, Scalar]]:
    """Each scalar with its part and its first byte there, a vector of floats giving one a lane."""
    spelled = iter(_VECTOR.findall(value.type))
    for index, part in enumerate(value.parts):
        bits = FLOAT_BITS.get(next(spelled, "")) if part.kind == "vector" else None
        if bits and part.bits <= bits * MAX_SLOTS:
            yield from ((index, at // 8, Scalar("float", bits)) for at in range(0, part.bits, bits))
        else:
            yield index, 0, part


def copies_bytes(value: Value, target: Target) -> bool:
    """Whether the object itself is in the argument area, rather than its address."""
    return value.memory not in ("", "byref") and target.byval in ("stack", "registers")


def wasm_slots(part: Scalar) -> list[str]:
    if part.kind == "vector":
        return ["v128"] * min(round_up(part.bits, 128) // 128, MAX_SLOTS)
    if part.kind == "float" and part.bits <= 64:
        return [f"f{max(part.bits, 32)}"]
    if part.kind in ("block", "other"):
        return [f"{part.bits} bits"]
    return ["i32"] if part.bits <= 32 else ["i64"] * min(round_up(part.bits, 64) // 64, MAX_SLOTS)


def parameter_slot(value: Value, target: Target) -> str:
    if copies_bytes(value, target):
        return f"an array of {value.pointee and value.pointee.size} bytes"
    lone = value.lone
    if lone and lone.kind != "vector" and lone.bits <= 64:
        return f"{max(lone.bits, 8 * target.word)} bits"
    return f"an array of {value.size} bytes"
