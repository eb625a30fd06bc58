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
    declared: Piece | None = None
    expected: Piece | None = None


class Matching(NamedTuple):
    # Members that stand for each other, whose types are yet to be compared.
    pairs: list[Pair]
    # One for each cause: what merely follows from a member of the wrong size is left out.
    misfits: list[Misfit]


def match_members(declared: SourceType, expected: SourceType) -> Matching:
    namesakes = _namesakes(declared, expected)
    if "union" in (declared.kind, expected.kind):
        candidates = (*namesakes, *_anonymous(declared, expected))
        pairs = [
            pair for pair in candidates if declared.kind == expected.kind and _are_alike(*pair)
        ]
        is_settled = declared.bits == expected.bits or any(map(_differ_in_size, pairs))
        return Matching(pairs, [] if is_settled else [Misfit("size")])

    moved = [(a, b) for a, b in namesakes if a.start != b.start and not _is_regrouped(a, b)]
    walk = _Walk(
        declared, expected, min((piece.start for pair in moved for piece in pair), default=None)
    )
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
    if not (is_explained or any(map(_differ_in_size, pairs)) or _sizes_agree(declared, expected)):
        misfits.append(Misfit("size"))
    return Matching([*pairs, *_flexible_pair(declared, expected)], misfits)


def pair_by_name(declared: SourceType, expected: SourceType) -> list[Pair]:
    return [pair for pair in _namesakes(declared, expected) if _are_alike(*pair)]


def points_to_namesake(pointer: SourceType, record: SourceType) -> bool:
    """Whether a pointer to a record stands where the record itself is."""
    return pointer.kind == "pointer" and bool(pair_by_name(pointer.target.bare, record))


class _Walk:
    """Goes through two structs side by side, opening a member only to meet the other side's."""

    def __init__(self, declared: SourceType, expected: SourceType, limit: int | None) -> None:
        self.pairs: list[Pair] = []
        self.misfits: list[Misfit] = []
        # After a member of the wrong size, offsets say no more.
        self.is_derailed = False
        self._records = declared, expected
        self._declared, self._expected = (
            deque(piece for piece in pieces_of(record) if piece.bits) for record in self._records
        )
        self._limit = min(_end(declared), _end(expected)) if limit is None else limit
        # The pieces that are in part accounted for.
        self._touched: set[Piece] = set()

    @property
    def reached(self) -> int:
        return self._declared[0].start if self._declared else self._records[0].bits

    def run(self) -> None:
        declared, expected = self._declared, self._expected
        while not self.is_derailed:
            a, b = (s[0] if s and s[0].start < self._limit else None for s in (declared, expected))
            if a and b and a.start < b.end and b.start < a.end:
                self._meet(a, b)
            elif a and not (b and b.start < a.start):
                # Bytes in C's padding only spell it out, whatever their name.
                if self._is_lone(declared.popleft(), expected) and not _is_whole_storage(a):
                    self.misfits.append(Misfit("extra", declared=a))
            elif b:
                if self._is_lone(expected.popleft(), declared):
                    self.misfits.append(Misfit("missing", expected=b))
            else:
                return

    def _is_lone(self, piece: Piece, others: deque[Piece]) -> bool:
        """Whether a piece that matters lies in the other side's padding."""
        is_met = piece in self._touched or (bool(others) and others[0].start < piece.end)
        return not (is_met or piece.member.is_private or is_filler(piece))

    def _meet(self, a: Piece, b: Piece) -> None:
        declared, expected = self._declared, self._expected
        if is_filler(a) or is_filler(b):
            self._absorb(*((declared, expected) if is_filler(a) else (expected, declared)))
        elif a.start == b.start and (lacks_layout(a.type) or _correspond(a, b)):
            self._pair()
        elif _covers(a, b):
            self._absorb(declared, expected)
        elif _covers(b, a):
            self._absorb(expected, declared)
        elif _is_divisible(a) and (a.bits >= b.bits or not _is_divisible(b)):
            _divide(declared, b)
        elif _is_divisible(b):
            _divide(expected, a)
        elif _is_union(a) or _is_union(b):
            self._absorb(*((declared, expected) if _is_union(a) else (expected, declared)))
        elif a.start == b.start:
            self._pair()
        else:
            self.misfits.append(Misfit("offset", a, b))
            self.is_derailed = True

    def _pair(self) -> None:
        self.pairs.append(pair := (self._declared.popleft(), self._expected.popleft()))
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


def _namesakes(declared: SourceType, expected: SourceType) -> list[Pair]:
    by_name = named_pieces(expected)
    return [
        (piece, by_name[name]) for name, piece in named_pieces(declared).items() if name in by_name
    ]


def _anonymous(declared: SourceType, expected: SourceType) -> list[Pair]:
    """Rust has to name a union's anonymous member, so it is known by its fields."""
    taken = named_pieces(expected)
    own = [piece for piece in pieces_of(declared) if plain_name(piece.member.name) not in taken]
    return [
        (a, b)
        for a, b in product(own, pieces_of(expected))
        if not b.member.name
        and (names := named_pieces(b.type.bare).keys())
        and names == named_pieces(a.type.bare).keys()
    ]


def _is_regrouped(a: Piece, b: Piece) -> bool:
    """Once a struct is flattened, its name may pass to one of its fields."""
    inner, outer = sorted((a, b), key=lambda piece: piece.bits)
    return (
        outer.type.bare.is_record
        and not inner.type.bare.is_record
        and any((p.start, p.bits) == (inner.start, inner.bits) for p in split(outer, 0))
    )


def _is_whole_storage(piece: Piece) -> bool:
    return piece.bits == piece.member.bits and is_storage(piece.type)


def _correspond(a: Piece, b: Piece) -> bool:
    """Whether two pieces at one offset are to be compared as wholes."""
    declared, expected = a.type.bare, b.type.bare
    is_named_alike = plain_name(a.member.name) == plain_name(b.member.name)
    if is_named_alike and (_is_indirect(declared, expected) or _is_indirect(expected, declared)):
        return True
    if a.bits != b.bits:
        is_same_record = (
            declared.is_record and plain_name(declared.name) == plain_name(expected.name) != ""
        )
        return _are_alike(a, b) and (is_named_alike or is_same_record)
    if declared.kind == expected.kind == "array":
        return is_named_alike or declared.elements[0].bits == expected.elements[0].bits
    return "array" not in (declared.kind, expected.kind) and _are_alike(a, b)


def _is_indirect(pointer: SourceType, value: SourceType) -> bool:
    """A list's link may also be the first field of the struct, flattened."""
    is_link = any(member.type.bare.kind == "pointer" for member in value.members[:1])
    return has_decayed(pointer, value) or (points_to_namesake(pointer, value) and not is_link)


def _are_alike(a: Piece, b: Piece) -> bool:
    """Both are scalars, arrays, structs or unions, with or without wrappers."""
    forms = [
        {"scalar" if of.is_scalar else of.kind for of in (p.type.bare, unwrapped(p.type))}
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
    declared, expected = ({(p.start, p.bits) for p in side} for side in zip(*moved, strict=True))
    return declared == expected


def _flexible_pair(declared: SourceType, expected: SourceType) -> list[Pair]:
    """A binding may also end in an empty array only to set its alignment, hence the names."""
    if not (
        declared.members
        and expected.members
        and (flexible_member(declared) or flexible_member(expected))
    ):
        return []
    a, b = (flexible_member(record) or pieces_of(record)[-1] for record in (declared, expected))
    is_named_alike = plain_name(a.member.name) == plain_name(b.member.name)
    return [(a, b)] if is_named_alike and a.start == b.start else []


def _sizes_agree(declared: SourceType, expected: SourceType) -> bool:
    """Where one side has a flexible array, the other may give it any length, or leave it out."""
    if known := truncation(declared):
        return known <= expected.bits
    # Its first element may stand in its place.
    if any(
        a.bits == b.type.bare.target.bits and not b.bits
        for a, b in _flexible_pair(declared, expected)
    ):
        return True
    for flexible, other in (
        (flexible_member(declared), expected),
        (flexible_member(expected), declared),
    ):
        last = other.members[-1] if other.members else None
        if flexible and last and not is_filler(flexible):
            is_given_length = last.offset == flexible.start and last.type.bare.kind == "array"
            if is_given_length or last.offset + last.bits <= flexible.start <= other.bits:
                return True
    return declared.bits == expected.bits
