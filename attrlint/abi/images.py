"""A value's bytes as each side of a call has them, and whether those that are read arrive."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import IntEnum, auto
from itertools import pairwise, product
from typing import NamedTuple

from attrlint.abi.seats import merged
from attrlint.ir.layout import parse_layout, round_up
from attrlint.model.prototypes import SourceValue
from attrlint.model.routes import Route
from attrlint.model.signatures import Scalar, Value
from attrlint.targets import Target

# Front ends round a struct up to words, or to x86-64's eightbytes on every target.
_ROUNDING = 8
_ENDLESS = 1 << 62


class Slot(NamedTuple):
    """A value with its position in the IR; 0 for a result, or for the hidden `sret` it became."""

    position: int
    value: Value


class Side(NamedTuple):
    """The IR values in which one side has one value of the source, and where they travel."""

    slots: Sequence[Slot]
    routes: Sequence[Route]
    # Known on at most one of the two sides.
    source: SourceValue | None = None


class Run(NamedTuple):
    """Bytes of the source's value, from `offset`, that travel as a route does."""

    offset: int
    route: Route

    @property
    def end(self) -> int:
        return self.offset + self.route.size

    @property
    def spot(self) -> tuple[str, int, int]:
        """Equal for two runs exactly if the bytes that they share travel alike."""
        route = self.route
        return route.bank, route.address - self.offset, route.converted


Image = tuple[Run, ...]
# The first byte of each, and the one past its last.
Stretches = Sequence[tuple[int, int]]


class Fate(IntEnum):
    """What becomes of a value, from the best to the worst."""

    ARRIVES = 0
    # The receiver reads less than there is.
    PARTLY_READ = auto()
    # The receiver reads bytes that the sender does not have.
    UNSET = auto()
    # The sender puts bytes elsewhere than the receiver reads them.
    MOVED = auto()


class Meeting(NamedTuple):
    fate: Fate
    sent: Image
    read: Image
    # It takes an integer for the value's address.
    is_far_fetched: bool = False


def meet(sender: Side, receiver: Side, target: Target) -> Meeting:
    """The best that can become of a value, however the side without a source is meant."""
    source = sender.source or receiver.source
    wanted = _significant(source, (sender, receiver), target)
    meetings = (
        Meeting(_fate(sent, read, wanted, source, target), sent, read, is_odd or is_other_odd)
        for sent, is_odd in _images(sender, receiver, target)
        for read, is_other_odd in _images(receiver, sender, target)
    )
    best = next(meetings)
    if not best.fate:
        return best
    for meeting in meetings:
        if meeting.fate < min(best.fate, Fate.UNSET):
            best = meeting
    return best


def image_of(side: Side, target: Target) -> Image:
    """The plainest way to take a side's values."""
    if side.source:
        return _declared(side, side.source)
    offsets = (
        start + offset
        for (_, value), (start, _) in zip(side.slots, extents_of(side.slots, target), strict=True)
        for offset in value.part_offsets
    )
    return _placed(side.routes, dict(zip(_parts(side.slots), offsets, strict=True)))


def extent(value: Value) -> int:
    """How many of the source's bytes an IR value stands for."""
    return (value.pointee.size if value.pointee else value.size) or 0


def extents_of(slots: Iterable[Slot], target: Target) -> Iterator[tuple[int, int]]:
    """Where each value would start and end in a struct of them all."""
    layout, end = parse_layout(target.layout), 0
    for _, value in slots:
        aligns = (
            (layout.float_align if part.kind == "float" else layout.int_align)(min(part.bits, 64))
            for part in value.parts
        )
        start = round_up(end, max(aligns, default=1))
        end = start + extent(value)
        yield start, end


def joint_size(slots: Iterable[Slot], target: Target) -> int:
    return max((end for _, end in extents_of(slots, target)), default=0)


def is_address(slots: Sequence[Slot], target: Target) -> bool:
    """Whether it is one plain pointer, or an integer that could hold one."""
    value = slots[0].value
    if len(slots) > 1 or value.pointee or value.lone is None:
        return False
    is_wide_enough = value.lone.bits == parse_layout(target.layout).pointer_bits()
    return value.lone.kind == "ptr" or (value.lone.kind == "int" and is_wide_enough)


def clipped(image: Image, start: int, end: int) -> Iterator[Run]:
    """The runs that hold some bytes, cut down to those."""
    for run in image:
        first, last = max(run.offset, start), min(run.end, end)
        if first < last:
            route, cut = run.route, first - run.offset
            at = route.at if route.is_behind else route.at + cut
            yield Run(first, route._replace(size=last - first, at=at, address=route.address + cut))


def _images(side: Side, other: Side, target: Target) -> Iterator[tuple[Image, bool]]:
    """Each way to take a side's values, the plainest first, and whether it is far-fetched."""
    if side.source:
        yield _declared(side, side.source), False
        return
    parts = list(_parts(side.slots))
    size = other.source.size if other.source else joint_size(other.slots, target)
    as_address = is_address(side.slots, target) and _is_in_memory(other)
    is_pointer = side.slots[0].value.type.startswith("ptr")
    if is_pointer and is_address(side.slots, target) and _is_no_handle(other, target):
        yield _behind(side.routes, size), False
        return
    if as_address and is_pointer:
        yield _behind(side.routes, size), False
    yield image_of(side, target), False
    sizes = [part.size for _, value in side.slots for part in value.parts]
    for starts in _other_offsets(other):
        gaps = (later - earlier for earlier, later in pairwise(starts))
        if len(starts) == len(parts) > 1 and all(map(int.__le__, sizes, gaps)):
            yield _placed(side.routes, dict(zip(parts, starts, strict=True))), False
    # An integer that the value fits in is far more likely the value than its address.
    if as_address and not is_pointer and size > extent(side.slots[0].value):
        yield _behind(side.routes, size), True


def _is_no_handle(side: Side, target: Target) -> bool:
    """Whether it is a struct that a pointer cannot be meant for.

    One that travels as an integer is left to what the caller's code shows of the pointer.
    """
    source, first = side.source, side.slots[0].value.lone
    if not (source and source.is_aggregate) or (first and first.kind == "int"):
        return False
    size = parse_layout(target.layout).pointer_bits() // 8
    return not any(
        field.kind != "float" and (field.size >= size or field.path.endswith("]"))
        for field in source.fields
    )


def _is_in_memory(side: Side) -> bool:
    if side.source:
        return side.source.passing != "direct"
    return any(route.is_behind for route in side.routes) or bool(side.slots[0].value.pointee)


def _other_offsets(other: Side) -> Iterator[Sequence[int]]:
    """Scalars that go one by one hold the fields, wherever in the struct those lie."""
    if other.source:
        yield [field.offset for field in other.source.fields]
        yield [piece.offset for piece in other.source.pieces]
    elif len(other.slots) == 1:
        yield other.slots[0].value.part_offsets


def _parts(slots: Iterable[Slot]) -> Iterator[tuple[int, int]]:
    return ((position, part) for position, value in slots for part in range(len(value.parts)))


def _placed(routes: Iterable[Route], starts: Mapping[tuple[int, int], int]) -> Image:
    return tuple(Run(starts[route.position, route.part] + route.start, route) for route in routes)


def _declared(side: Side, source: SourceValue) -> Image:
    if source.passing != "direct":
        is_object = side.slots[0].value.pointee
        whole = tuple(Run(route.start, route) for route in side.routes)
        return whole if is_object else _behind(side.routes, source.size)
    pieces = {(piece.position, piece.part): piece for piece in source.pieces}
    return tuple(
        Run(piece.offset + route.start, route._replace(size=size))
        for route in side.routes
        if (piece := pieces.get((route.position, route.part)))
        and (size := min(route.size, piece.size - route.start)) > 0
    )


def _behind(routes: Sequence[Route], size: int) -> Image:
    return tuple(Run(0, route.followed(size)) for route in routes[:1])


def _fate(
    sent: Image, read: Image, wanted: Stretches, source: SourceValue | None, target: Target
) -> Fate:
    for start, end in wanted:
        here, there = (list(clipped(image, start, end)) for image in (sent, read))
        for run, other in product(here, there):
            is_shared = run.offset < other.end and other.offset < run.end
            if is_shared and not _reaches(run, other, target):
                return Fate.MOVED
    if _goes_beyond(read, sent, wanted, source, target):
        return Fate.UNSET
    return Fate.PARTLY_READ if _goes_beyond(sent, read, wanted, source, target) else Fate.ARRIVES


def _reaches(sent: Run, read: Run, target: Target) -> bool:
    if target.float_format == "boxed" and 0 < sent.route.converted < read.route.converted:
        return sent.spot[:2] == read.spot[:2]
    return sent.spot == read.spot


def _significant(source: SourceValue | None, sides: Iterable[Side], target: Target) -> Stretches:
    """The bytes that are no padding, among them all that lie past the value.

    Without the source, a side that passes one IR struct shows where its padding is.
    """
    if source:
        filled = [(field.offset, field.offset + field.size) for field in source.fields]
        return _joined([*filled, (round_up(source.size, max(target.word, _ROUNDING)), _ENDLESS)])
    for side in sides:
        value = side.slots[0].value
        if len(side.slots) == 1 and value.aggregate == "struct" and value.size:
            parts = zip(value.part_offsets, value.parts, strict=True)
            return _joined([*((at, at + part.size) for at, part in parts), (value.size, _ENDLESS)])
    return [(0, _ENDLESS)]


def _joined(stretches: Stretches) -> Stretches:
    return [(start, end) for _, start, end in merged(("", *stretch) for stretch in stretches)]


def _goes_beyond(
    image: Image, other: Image, wanted: Stretches, source: SourceValue | None, target: Target
) -> bool:
    """Whether an image has bytes that matter and that the other lacks.

    Without the source, the rest of a register or of a stack slot may be padding.
    """
    if source is None:
        used = {run.route.register for run in other}
        image = tuple(run for run in image if _is_memory(run) or run.route.register not in used)
    held = _joined(
        [
            (run.offset, round_up(run.end, target.word if not source and _is_memory(run) else 1))
            for run in other
        ]
    )
    for start, end in wanted:
        for run in clipped(image, start, end):
            covered = next((last for first, last in held if first <= run.offset < last), run.offset)
            if covered < run.end and not _is_x87_padding(source, covered, run.end):
                return True
    return False


def _is_memory(run: Run) -> bool:
    return run.route.register == "stack" or run.route.is_behind


def _is_x87_padding(source: SourceValue | None, start: int, end: int) -> bool:
    """A `long double` has 10 bytes in IR, and 12 or 16 in C."""
    stored = Scalar("float", 80).size
    return source is not None and any(
        field.kind == "float" and field.offset + stored == start < end <= field.offset + field.size
        for field in source.fields
    )
