"""Tell a struct that a newer library has only extended from one whose difference does harm."""

from collections.abc import Container
from typing import NamedTuple

from attrlint.model.differences import Harm
from attrlint.model.source_types import SourceType
from attrlint.source.bindings.crossings import Crossings
from attrlint.source.difference import TypeDifference
from attrlint.source.names import letters

CAUSES = ("size", "missing", "extra")
_SIZE_FIELDS = frozenset(("cb", "cbsize", "structsize", "dwsize", "sizeof", "sizeofstruct"))


class Verdict(NamedTuple):
    harm: Harm
    why: str


def judge(
    difference: TypeDifference, crossings: Crossings, compared: Container[SourceType]
) -> Verdict | None:
    """The harm of a difference with one of `CAUSES`; None if the code does not show it."""
    record = difference.declared.bare
    if difference.cause == "size":
        is_grown = record.bits < difference.expected.bits
        return _of_growth(record, crossings, compared) if is_grown else None
    if piece := difference.declared_piece:
        is_read = crossings.sender(record, is_certain=False) and crossings.reads(piece.member.name)
        if is_read:
            return Verdict(Harm.WARNING, "the crate reads it, and C never sets it")
        return Verdict(
            Harm.NOTE, "no other field moves, and the crate reads none that C has filled"
        )
    is_sent = crossings.goes_to_c(record) or crossings.is_allocated(record)
    if not is_sent or _is_only_held(record, crossings):
        return Verdict(Harm.NOTE, "no other field moves, and the crate gives C none of its own")
    return None


def _of_growth(
    record: SourceType, crossings: Crossings, compared: Container[SourceType]
) -> Verdict | None:
    if crossings.is_copied(record):
        return Verdict(Harm.ERROR, "it goes by value, so C reads or writes bytes that Rust lacks")
    for whole in crossings.wholes(record):
        if whole.kind == "struct" and whole in compared and _precedes_a_field(record, whole):
            return Verdict(Harm.ERROR, f"it lies inside `{whole.name}`, whose later fields move")
    if _is_only_held(record, crossings):
        why = "the library has extended it, and Rust only holds pointers to those that C makes"
        return Verdict(Harm.NOTE, why)
    if crossings.is_allocated(record) and crossings.goes_to_c(record) and not _is_versioned(record):
        return Verdict(Harm.ERROR, "the crate allocates one, and C reads or writes past its end")
    return None


def _is_only_held(record: SourceType, crossings: Crossings) -> bool:
    is_owned = crossings.is_copied(record) or crossings.is_allocated(record)
    return not is_owned and crossings.is_only_held(record)


def _precedes_a_field(record: SourceType, whole: SourceType) -> bool:
    filled = [member for member in whole.members if member.bits]
    return any(member.type.elements[0].bare is record for member in filled[:-1])


def _is_versioned(record: SourceType) -> bool:
    """Whether its first field tells C how much of it there is."""
    first = letters(record.members[0].name) if record.members else ""
    return first.endswith("version") or first in _SIZE_FIELDS
