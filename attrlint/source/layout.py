"""Match two records' members by offset, since a binding may group, hide and rename them."""

from collections import deque
from itertools import product
from typing import NamedTuple

from attrlint.model.source_types import SourceType
from attrlint.source.difference import RecordCause
from attrlint.source.pieces import (
    Piece,
    flexible_member,
    has_decayed,
    is_filler,
    is_storage,
    lacks_layout,
    named_pieces,
    pieces_of,
    plain_name,
    split,
    truncation,
    unwrapped,
)

Pair = tuple[Piece, Piece]


class Misfit(NamedTuple):
    cause: RecordCause
    ours: Piece | None = None
    theirs: Piece | None = None


class Matching(NamedTuple):
    # Members that stand for each other, whose types are yet to be compared.
    pairs: list[Pair]
    # One for each cause: what merely follows from a member of the wrong size is left out.
    misfits: list[Misfit]


def match_members(ours: SourceType, theirs: SourceType) -> Matching:
    namesakes = _namesakes(ours, theirs)
    if "union" in (ours.kind, theirs.kind):
        candidates = (*namesakes, *_anonymous(ours, theirs))
        pairs = [pair for pair in candidates if ours.kind == theirs.kind and _are_alike(*pair)]
        is_settled = ours.bits == theirs.bits or any(map(_differ_in_size, pairs))
        return Matching(pairs, [] if is_settled else [Misfit("size")])

    moved = [(a, b) for a, b in namesakes if a.start != b.start and not _is_regrouped(a, b)]
    walk = _Walk(ours, theirs, min((each.start for pair in moved for each in pair), default=None))
    walk.run()
    rest = [pair for pair in namesakes if pair[0].start >= walk.reached and _are_alike(*pair)]
    pairs, misfits = [*walk.pairs, *rest], walk.misfits
    is_explained = walk.is_derailed
    if moved and not is_explained:
        first = moved[0]
        is_explained = any(_differ_in_size(p) and p[0].start <= first[0].start for p in pairs)
        if _is_permutation(moved):
            misfits.append(Misfit("order", *first))
        elif not is_explained:
            misfits.append(Misfit("offset", *first))
            is_explained = True
    if not (is_explained or any(map(_differ_in_size, pairs)) or _sizes_agree(ours, theirs)):
        misfits.append(Misfit("size"))
    return Matching([*pairs, *_flexible_pair(ours, theirs)], misfits)


def pair_by_name(ours: SourceType, theirs: SourceType) -> list[Pair]:
    return [pair for pair in _namesakes(ours, theirs) if _are_alike(*pair)]


def points_to_namesake(pointer: SourceType, record: SourceType) -> bool:
    """Whether a pointer to a record stands where the record itself is."""
    return pointer.kind == "pointer" and bool(pair_by_name(pointer.target.bare, record))


class _Walk:
    """Goes through two structs side by side, opening a member only to meet the other side's."""

    def __init__(self, ours: SourceType, theirs: SourceType, limit: int | None) -> None:
        self.pairs: list[Pair] = []
        self.misfits: list[Misfit] = []
        # After a member of the wrong size, offsets say no more.
        self.is_derailed = False
        self._records = ours, theirs
        self._ours, self._theirs = (
            deque(piece for piece in pieces_of(each) if piece.bits) for each in self._records
        )
        self._limit = min(_end(ours), _end(theirs)) if limit is None else limit
        # The pieces that are in part accounted for.
        self._touched: set[Piece] = set()

    @property
    def reached(self) -> int:
        return self._ours[0].start if self._ours else self._records[0].bits

    def run(self) -> None:
        ours, theirs = self._ours, self._theirs
        while not self.is_derailed:
            a, b = (s[0] if s and s[0].start < self._limit else None for s in (ours, theirs))
            if a and b and a.start < b.end and b.start < a.end:
                self._meet(a, b)
            elif a and not (b and b.start < a.start):
                # Bytes in C's padding only spell it out, whatever their name.
                if self._is_lone(ours.popleft(), theirs) and not _is_whole_storage(a):
                    self.misfits.append(Misfit("extra", ours=a))
            elif b:
                if self._is_lone(theirs.popleft(), ours):
                    self.misfits.append(Misfit("missing", theirs=b))
            else:
                return

    def _is_lone(self, piece: Piece, others: deque[Piece]) -> bool:
        """Whether a piece that matters lies in the other side's padding."""
        is_met = piece in self._touched or (bool(others) and others[0].start < piece.end)
        return not (is_met or piece.member.is_private or is_filler(piece))

    def _meet(self, a: Piece, b: Piece) -> None:
        ours, theirs = self._ours, self._theirs
        if is_filler(a) or is_filler(b):
            self._absorb(*((ours, theirs) if is_filler(a) else (theirs, ours)))
        elif a.start == b.start and (lacks_layout(a.type) or _correspond(a, b)):
            self._pair()
        elif _covers(a, b):
            self._absorb(ours, theirs)
        elif _covers(b, a):
            self._absorb(theirs, ours)
        elif _is_divisible(a) and (a.bits >= b.bits or not _is_divisible(b)):
            _divide(ours, b)
        elif _is_divisible(b):
            _divide(theirs, a)
        elif _is_union(a) or _is_union(b):
            self._absorb(*((ours, theirs) if _is_union(a) else (theirs, ours)))
        elif a.start == b.start:
            self._pair()
        else:
            self.misfits.append(Misfit("offset", a, b))
            self.is_derailed = True

    def _pair(self) -> None:
        self.pairs.append(pair := (self._ours.popleft(), self._theirs.popleft()))
        self.is_derailed = _differ_in_size(pair)

    def _absorb(self, loose: deque[Piece], other: deque[Piece]) -> None:
        """The first of `loose` stands for whatever it overlaps."""
        if other[0].end <= loose[0].end:
            self._touched.add(loose[0])
            other.popleft()
        elif _is_divisible(other[0]) and not is_filler(other[0]):
            _divide(other, loose[0])
        else:
            self._touched.add(other[0])
            loose.popleft()


def _divide(side: deque[Piece], against: Piece) -> None:
    piece = side.popleft()
    at = against.start if against.start > piece.start else against.end
    side.extendleft(reversed(split(piece, at)))


def _end(record: SourceType) -> int:
    """Where a flexible array takes over, or the record ends."""
    flexible = flexible_member(record)
    return flexible.start if flexible else truncation(record) or record.bits


def _namesakes(ours: SourceType, theirs: SourceType) -> list[Pair]:
    by_name = named_pieces(theirs)
    return [(each, by_name[name]) for name, each in named_pieces(ours).items() if name in by_name]


def _anonymous(ours: SourceType, theirs: SourceType) -> list[Pair]:
    """Rust has to name a union's anonymous member, so it is known by its fields."""
    taken = named_pieces(theirs)
    own = [each for each in pieces_of(ours) if plain_name(each.member.name) not in taken]
    return [
        (a, b)
        for a, b in product(own, pieces_of(theirs))
        if not b.member.name
        and (names := named_pieces(b.type.bare).keys())
        and names == named_pieces(a.type.bare).keys()
    ]


def _is_regrouped(a: Piece, b: Piece) -> bool:
    """Once a struct is flattened, its name may pass to one of its fields."""
    inner, outer = sorted((a, b), key=lambda each: each.bits)
    return (
        outer.type.bare.is_record
        and not inner.type.bare.is_record
        and any((p.start, p.bits) == (inner.start, inner.bits) for p in split(outer, 0))
    )


def _is_whole_storage(piece: Piece) -> bool:
    return piece.bits == piece.member.bits and is_storage(piece.type)


def _correspond(a: Piece, b: Piece) -> bool:
    """Whether two pieces at one offset are to be compared as wholes."""
    ours, theirs = a.type.bare, b.type.bare
    is_named_alike = plain_name(a.member.name) == plain_name(b.member.name)
    if is_named_alike and (_is_indirect(ours, theirs) or _is_indirect(theirs, ours)):
        return True
    if a.bits != b.bits:
        is_same_record = ours.is_record and plain_name(ours.name) == plain_name(theirs.name) != ""
        return _are_alike(a, b) and (is_named_alike or is_same_record)
    if ours.kind == theirs.kind == "array":
        return is_named_alike or ours.elements[0].bits == theirs.elements[0].bits
    return "array" not in (ours.kind, theirs.kind) and _are_alike(a, b)


def _is_indirect(pointer: SourceType, value: SourceType) -> bool:
    """A list's link may also be the first field of the struct, flattened."""
    is_link = any(each.type.bare.kind == "pointer" for each in value.members[:1])
    return has_decayed(pointer, value) or (points_to_namesake(pointer, value) and not is_link)


def _are_alike(a: Piece, b: Piece) -> bool:
    """Both are scalars, arrays, structs or unions, with or without wrappers."""
    forms = [
        {"scalar" if each.is_scalar else each.kind for each in (p.type.bare, unwrapped(p.type))}
        for p in (a, b)
    ]
    return bool(a.bits and b.bits and forms[0] & forms[1])


def _covers(a: Piece, b: Piece) -> bool:
    """Whether `a` is a union or plain storage with all of `b` inside it."""
    is_integer_for_record = a.type.bare.kind == "int" and b.type.bare.is_record and a.bits == b.bits
    is_loose = _is_union(a) or is_storage(a.type) or is_integer_for_record
    is_element = is_storage(a.type) and b.type.bare.is_scalar and _holds_wider(a, b)
    return is_loose and not is_element and a.start <= b.start and b.end <= a.end


def _holds_wider(array: Piece, scalar: Piece) -> bool:
    """An array that is named like a scalar of another size is a mistake, not storage."""
    is_named_alike = plain_name(array.member.name) == plain_name(scalar.member.name)
    return is_named_alike and array.bits != scalar.bits


def _is_union(piece: Piece) -> bool:
    return piece.type.bare.kind == "union" and not piece.type.bare.wrapped


def _is_divisible(piece: Piece) -> bool:
    return piece.type.bare.kind in ("struct", "array") or bool(piece.type.bare.wrapped)


def _differ_in_size(pair: Pair) -> bool:
    return pair[0].bits != pair[1].bits


def _is_permutation(moved: list[Pair]) -> bool:
    ours, theirs = ({(p.start, p.bits) for p in side} for side in zip(*moved, strict=True))
    return ours == theirs


def _flexible_pair(ours: SourceType, theirs: SourceType) -> list[Pair]:
    """A binding may also end in an empty array only to set its alignment, hence the names."""
    if not (ours.members and theirs.members and (flexible_member(ours) or flexible_member(theirs))):
        return []
    a, b = (flexible_member(each) or pieces_of(each)[-1] for each in (ours, theirs))
    is_named_alike = plain_name(a.member.name) == plain_name(b.member.name)
    return [(a, b)] if is_named_alike and a.start == b.start else []


def _sizes_agree(ours: SourceType, theirs: SourceType) -> bool:
    """Where one side has a flexible array, the other may give it any length, or leave it out."""
    if known := truncation(ours):
        return known <= theirs.bits
    # Its first element may stand in its place.
    if any(
        a.bits == b.type.bare.target.bits and not b.bits for a, b in _flexible_pair(ours, theirs)
    ):
        return True
    for flexible, other in ((flexible_member(ours), theirs), (flexible_member(theirs), ours)):
        last = other.members[-1] if other.members else None
        if flexible and last and not is_filler(flexible):
            is_given_length = last.offset == flexible.start and last.type.bare.kind == "array"
            if is_given_length or last.offset + last.bits <= flexible.start <= other.bits:
                return True
    return ours.bits == theirs.bits
