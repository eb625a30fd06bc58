"""How two source types differ, and which declaration or field is to blame."""

from collections.abc import Iterator
from typing import Literal, NamedTuple, get_args

from attrlint.model.declarations import Declaration
from attrlint.model.differences import Harm
from attrlint.model.findings import Location
from attrlint.model.source_types import SourceType
from attrlint.source.pieces import Piece, plain_name

ValueCause = Literal["width", "kind", "depth", "length", "sign", "confused", "native", "void"]
FunctionCause = Literal["count", "result", "variadic", "convention"]
RecordCause = Literal["offset", "order", "missing", "extra", "size", "align", "unspecified"]
Cause = ValueCause | FunctionCause | RecordCause
Holder = SourceType | str


class Slot(NamedTuple):
    """Where a type is written: a declaration, a field, a parameter or a result."""

    declared: SourceType
    expected: SourceType
    # For a field.
    pieces: tuple[Piece, Piece] | None = None
    # For a parameter (from 1) or a result (0): the slot that holds the function or callback.
    parent: "Slot | None" = None
    position: int | None = None
    # The parameter's name on the declared side, if it has one.
    label: str = ""

    @property
    def chain(self) -> list["Slot"]:
        """The slots that lead here, from the declaration or the field inwards."""
        return [*self.parent.chain, self] if self.parent else [self]


class TypeDifference(NamedTuple):
    cause: Cause
    harm: Harm
    slot: Slot
    # The types that disagree, which may lie behind the slot's pointers.
    declared: SourceType
    expected: SourceType
    # In a record: the member that is at fault on each side.
    declared_piece: Piece | None = None
    expected_piece: Piece | None = None
    # The declared record that has it, in its layout or a field; else the declaration's symbol.
    holder: Holder = ""

    @property
    def is_in_signature(self) -> bool:
        """Whether it is in the declaration's own types, and not in a field or a callback."""
        chain = self.slot.chain
        return len(chain) <= 2 and chain[0].pieces is None


class Blame(NamedTuple):
    # Such as `Link` or `Link.delay`; empty for the declaration itself.
    item: str
    place: Location
    expected_place: Location
    # The item's type on each side, then the parameters that lead to the difference.
    slots: list[Slot]
    # The namespaces around the item.
    scope: tuple[str, ...] = ()


def blame(difference: TypeDifference, declared: Declaration, expected: Declaration) -> Blame:
    chain = difference.slot.chain
    found = Blame("", declared.place, expected.place, chain, declared.scope)
    if chain[0].pieces:
        found = _at_members(found, *chain[0].pieces)
    for depth, slot in enumerate(chain):
        if slot is not difference.slot or difference.cause in get_args(FunctionCause):
            found = _at_callback(found, chain[depth:])
        elif difference.cause not in (*get_args(RecordCause), "confused", "native", "void"):
            found = _at_namesake(found, slot)
    return _at_record(found, difference) if difference.cause in get_args(RecordCause) else found


def short_name(record: SourceType) -> str:
    return record.name.partition("<")[0]


def _at_members(found: Blame, declared: Piece | None, expected: Piece | None) -> Blame:
    """A member of another crate's record has no place, so the finding stays where it was."""
    if declared:
        item = f"{short_name(declared.owner)}.{declared.member.name}"
        found = found._replace(
            item=item, place=declared.member.place or found.place, scope=declared.owner.scope
        )
    return found._replace(
        expected_place=(expected and expected.member.place) or found.expected_place
    )


def _at_record(found: Blame, difference: TypeDifference) -> Blame:
    declared, expected = difference.declared.bare, difference.expected.bare
    if declared.place:
        found = found._replace(
            item=short_name(declared), place=declared.place, scope=declared.scope
        )
    found = found._replace(expected_place=expected.place or found.expected_place)
    return _at_members(found, difference.declared_piece, difference.expected_piece)


def _at_callback(found: Blame, slots: list[Slot]) -> Blame:
    """A callback is spelled out in the last alias on the way to it."""
    slot = slots[0]
    for alias in _aliases(slot.expected):
        found = found._replace(expected_place=alias.place or found.expected_place)
    for alias in _aliases(slot.declared):
        expected = slot.expected if slot.declared.bare is alias.bare else _callback(slot.expected)
        own = Slot(alias.target, expected)
        found = Blame(
            alias.name,
            alias.place or found.place,
            found.expected_place,
            [own, *slots[1:]],
            alias.scope,
        )
    return found


def _at_namesake(found: Blame, slot: Slot) -> Blame:
    """An alias is at fault only if it stands for C's of that name, and not if it is misused."""
    expected = {plain_name(alias.name): alias for alias in _aliases(slot.expected)}
    for alias in _aliases(slot.declared):
        other = expected.get(plain_name(alias.name))
        if (
            other
            and alias.place
            and other.place
            # Rust has no alias for a function, so the pointer around it is the fault.
            and other.bare.kind != "function"
            and _depth(slot.declared, alias) == _depth(slot.expected, other)
        ):
            found = Blame(
                alias.name,
                alias.place,
                other.place,
                [Slot(alias.target, other.target)],
                alias.scope,
            )
    return found


def _way(of: SourceType) -> Iterator[SourceType]:
    """A type, and those behind its aliases, pointers and arrays."""
    yield of
    if of.kind in ("alias", "pointer", "array"):
        yield from _way(of.target)


def _aliases(of: SourceType) -> list[SourceType]:
    return [step for step in _way(of) if step.kind == "alias" and step.name and step.place]


def _depth(of: SourceType, alias: SourceType) -> list[tuple[str, int]]:
    way = list(_way(of))
    return [(step.kind, step.count) for step in way[: way.index(alias)] if step.kind != "alias"]


def _callback(of: SourceType) -> SourceType:
    return next((step for step in reversed(list(_way(of))) if step.kind == "pointer"), of)
