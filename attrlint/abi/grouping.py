"""Work out which of a call's arguments and which of the callee's parameters are one source value.

A prototype tells that for its own side. IR does not, so each grouping is given a cost, and the
cheapest one of the whole list is taken: that with the fewest and the likeliest faults.
"""

from collections.abc import Iterator, Sequence
from itertools import islice, takewhile
from typing import NamedTuple

from attrlint.abi.images import (
    Fate,
    Meeting,
    Side,
    Slot,
    extents_of,
    is_address,
    joint_size,
    meet,
)
from attrlint.abi.lowering import Allocator
from attrlint.abi.routes import routes_for
from attrlint.abi.seats import merged
from attrlint.ir.layout import round_up
from attrlint.model.prototypes import Prototype, SourceValue
from attrlint.model.signatures import Value
from attrlint.targets import Target

# How many groupings are kept at each parameter, which keeps the work linear in a long list.
_BEAM = 4
# So many pieces that arrive are no accident, and nothing else is tried.
_CONVINCING = 8
# The bytes at a struct's end that its scalars may leave out.
_MOST_PADDING = 15

# The costs. A fault in a value of the right size is likelier than a parameter too few or too many.
_OTHER_KIND = 1
_IN_PIECES = 2
_OTHER_WIDTH = 5
_PARTLY_READ = 8
_FAR_FETCHED = 10
_MOVED = 10
_MOVED_IN_PIECES = 11
_LEFT_OVER = 12
_SKIPPED = 13
_OTHER_VALUE = 16


class Whole(NamedTuple):
    """Consecutive IR values of one side that hold one value of the source."""

    slots: tuple[Slot, ...]
    source: SourceValue | None = None
    # Which of the source's parameters it is, from 1; 0 if that is not known.
    number: int = 0

    def side(self, allocator: Allocator) -> Side:
        """Where they travel if they come next. The allocator moves past them."""
        routes = [route for slot in self.slots for route in routes_for(*slot, allocator)]
        return Side(self.slots, routes, self.source)


class Group(NamedTuple):
    """One value on both sides. A side that lacks it has no slots."""

    sent: Whole
    read: Whole

    @property
    def source(self) -> SourceValue | None:
        return self.read.source or self.sent.source

    @property
    def is_pair(self) -> bool:
        return len(self.sent.slots) == len(self.read.slots) == 1

    @property
    def is_alike(self) -> bool:
        """Whether both sides spell it in the same way."""
        return _values(self.sent) == _values(self.read)

    @property
    def is_scalar(self) -> bool:
        """Whether it is one number or pointer on each side, which has a value and not bytes."""
        source = self.source
        if not self.is_pair or (source and (source.is_aggregate or source.passing != "direct")):
            return False
        sent, read = self.sent.slots[0].value, self.read.slots[0].value
        return bool(sent.lone and read.lone) and not (sent.memory or read.memory)

    def is_loosely_packed(self, target: Target) -> bool:
        """Whether it is not known where in their registers the bytes lie.

        SPARC packs `inreg` scalars together. And on a big-endian target, only the source tells
        whether an aggregate of one integer holds a number or bytes.
        """
        values = [*_values(self.sent), *_values(self.read)]
        if target.inreg == "packs" and any("inreg" in value.attrs for value in values):
            return True
        kinds = [part.kind for value in values for part in value.parts]
        is_direct = not any(value.memory for value in values)
        return is_direct and self.source is None and kinds == ["int", "int"]

    def meeting(self, allocator: Allocator) -> Meeting:
        """What becomes of it if it comes next."""
        sides = self.sent.side(allocator.fork()), self.read.side(allocator.fork())
        return meet(*sides, allocator.target)


NOTHING = Whole(())


def wholes_of(slots: Sequence[Slot], prototype: Prototype | None) -> list[Whole]:
    """One for each of the prototype's parameters, and for each value that belongs to none."""
    params = prototype.params if prototype else ()
    owners = {piece.position: index for index, param in enumerate(params) for piece in param.pieces}
    wholes: list[Whole] = []
    for slot in slots:
        index = owners.get(slot.position)
        if index is None:
            wholes.append(Whole((slot,)))
        elif wholes and wholes[-1].number == index + 1:
            wholes[-1] = wholes[-1]._replace(slots=(*wholes[-1].slots, slot))
        else:
            wholes.append(Whole((slot,), params[index], index + 1))
    return wholes


class _Rest(NamedTuple):
    """One side's wholes from some point on."""

    side: Sequence[Whole]
    start: int

    @property
    def length(self) -> int:
        return len(self.side) - self.start

    @property
    def first(self) -> Whole:
        return self.side[self.start]

    def wholes(self) -> Iterator[Whole]:
        return (self.side[index] for index in range(self.start, len(self.side)))


class _Step(NamedTuple):
    cost: int
    # How many wholes of the call and of the callee the group uses up.
    taken: int
    given: int
    group: Group


class _Path(NamedTuple):
    """A grouping of the start of both lists."""

    cost: int
    # How many of the call's wholes it has used up.
    taken: int
    last: Group | None = None
    before: "_Path | None" = None


def groups_of(
    sent: Sequence[Whole], read: Sequence[Whole], target: Target, variadic: bool
) -> list[Group]:
    """In order. Both sides follow the callee's allocation, so that one fault shifts nothing."""
    allocator, allocators = Allocator(target, variadic), []
    for whole in read:
        allocators.append(allocator.fork())
        for slot in whole.slots:
            allocator.seats(slot.value)
    is_positional = _all_parts(sent) == _all_parts(read)
    paths: list[list[_Path]] = [[_Path(0, 0)], *([] for _ in read)]
    for given, allocator in enumerate(allocators):
        cheapest = {path.taken: path for path in sorted(paths[given], key=_cost, reverse=True)}
        for path in sorted(cheapest.values(), key=_cost)[:_BEAM]:
            ahead, awaited = _Rest(sent, path.taken), _Rest(read, given)
            for cost, taken, count, group in _steps(ahead, awaited, allocator, is_positional):
                step = _Path(path.cost + cost, path.taken + taken, group, path)
                paths[given + count].append(step)
    surplus = 0 if variadic else _LEFT_OVER
    best = min(paths[-1], key=lambda path: path.cost + surplus * (len(sent) - path.taken))
    return [*_groups_on(best), *(Group(whole, NOTHING) for whole in sent[best.taken :])]


def _cost(path: _Path) -> int:
    return path.cost


def _groups_on(end: _Path) -> list[Group]:
    groups: list[Group] = []
    path: _Path | None = end
    while path and path.last:
        groups.append(path.last)
        path = path.before
    return groups[::-1]


def _steps(sent: _Rest, read: _Rest, allocator: Allocator, is_positional: bool) -> list[_Step]:
    """Each group that may come next."""
    if not sent.length:
        return [_Step(_LEFT_OVER, 0, 1, Group(NOTHING, read.first))]
    if is_positional:
        taken, given = len(read.first.slots), len(sent.first.slots)
        sides = list(islice(sent.wholes(), taken)), list(islice(read.wholes(), given))
        return [_Step(0, taken, given, Group(*map(_joined, sides)))]
    target, pair = allocator.target, Group(sent.first, read.first)
    splits = [
        *((n, 1, Group(pieces, read.first)) for n, pieces in _splits(read.first, sent, target)),
        *((1, n, Group(sent.first, pieces)) for n, pieces in _splits(sent.first, read, target)),
    ]
    steps = [
        _Step(cost, taken, given, group)
        for taken, given, group in splits
        if (cost := _cost_of_split(group, allocator)) is not None
    ]
    if any(step.cost == _IN_PIECES and max(step.taken, step.given) > _CONVINCING for step in steps):
        return steps
    steps.insert(0, _Step(_cost_of_pair(pair, allocator), 1, 1, pair))
    if read.length > sent.length and not pair.is_alike:
        steps.append(_Step(_SKIPPED, 0, 1, Group(NOTHING, read.first)))
    return steps


def _splits(whole: Whole, others: _Rest, target: Target) -> Iterator[tuple[int, Whole]]:
    """Two or more of the other side's values that start within the whole, and may be all of it."""
    if not _may_be_piece(whole._replace(source=None)):
        return
    size, source = _size(whole, target), whole.source
    scalars = len(source.fields) if source else len(whole.slots[0].value.parts)
    filled = _filled(source) if source else size
    slots = (other.slots[0] for other in takewhile(_may_be_piece, others.wholes()))
    for count, (start, end) in enumerate(extents_of(slots, target), 1):
        if start >= size:
            return
        if count > 1 and (end + _MOST_PADDING >= filled or count == scalars):
            yield count, _joined(list(islice(others.wholes(), count)))


def _may_be_piece(whole: Whole) -> bool:
    return whole.source is None and "sret" not in whole.slots[0].value.attrs


def _filled(source: SourceValue) -> int:
    """How many of its bytes are no padding."""
    fields = merged(("", field.offset, field.offset + field.size) for field in source.fields)
    return sum(end - start for _, start, end in fields)


def _cost_of_pair(group: Group, allocator: Allocator) -> int:
    if group.is_alike:
        return 0
    if group.is_scalar:
        sent, read = group.sent.slots[0].value, group.read.slots[0].value
        if allocator.peek(sent) != allocator.peek(read):
            return _MOVED if sent.size == read.size else _SKIPPED
        if sent.size != read.size:
            return _OTHER_WIDTH
        return 0 if sent.parts == read.parts else _OTHER_KIND
    meeting = group.meeting(allocator)
    if meeting.fate is Fate.ARRIVES:
        return _FAR_FETCHED if meeting.is_far_fetched else 0
    if meeting.fate is Fate.PARTLY_READ:
        return _PARTLY_READ
    has_pointer = any(
        is_address(whole.slots, allocator.target) and whole.slots[0].value.type == "ptr"
        for whole in group
    )
    return _MOVED if has_pointer or _is_one_size(group, allocator.target) else _OTHER_VALUE


def _cost_of_split(group: Group, allocator: Allocator) -> int | None:
    """None if the values can hardly be meant as one."""
    if group.meeting(allocator).fate is Fate.ARRIVES:
        return _IN_PIECES
    values = [*_values(group.sent), *_values(group.read)]
    may_be_struct = group.source.is_aggregate if group.source else not any(map(_is_number, values))
    return _MOVED_IN_PIECES if may_be_struct and _is_one_size(group, allocator.target) else None


def _is_number(value: Value) -> bool:
    """Compilers give neither attribute to a piece of a struct."""
    return bool(value.extension) or ("noundef" in value.attrs and not value.memory)


def _is_one_size(group: Group, target: Target) -> bool:
    sent, read = (_size(whole, target) for whole in group)
    if source := group.source:
        other = sent if group.read.source else read
        return _filled(source) <= other <= round_up(source.size, 8)
    return round_up(sent, 8) == round_up(read, 8)


def _size(whole: Whole, target: Target) -> int:
    if whole.source:
        return whole.source.size
    return joint_size(whole.slots, target)


def _joined(wholes: Sequence[Whole]) -> Whole:
    if len(wholes) == 1:
        return wholes[0]
    return Whole(tuple(slot for whole in wholes for slot in whole.slots))


def _values(whole: Whole) -> list[Value]:
    return [slot.value for slot in whole.slots]


def _all_parts(wholes: Sequence[Whole]) -> list[object]:
    return [slot.value.parts for whole in wholes for slot in whole.slots]
