"""Compare a declaration with its definition, and weigh each difference by how the unit uses it."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from attrlint.link.members import Member
from attrlint.link.table import Pair, Program
from attrlint.model.declarations import Declaration, kind_of
from attrlint.model.differences import Harm
from attrlint.model.source_types import SourceType
from attrlint.source.compare import TypeComparison
from attrlint.source.difference import Blame, Slot, TypeDifference, blame
from attrlint.source.pieces import has_decayed
from attrlint.source.redeclarations.idioms import SIDES, is_unprototyped
from attrlint.source.redeclarations.reading import Side, Uses, makes_objects_of, side_of, uses_of
from attrlint.source.shapes import BYTE
from attrlint.targets import Target


class Blamed(NamedTuple):
    difference: TypeDifference
    blame: Blame
    # Why it does less harm than such a difference may, if it does.
    excuse: str = ""


class Fault(NamedTuple):
    """All that is wrong with one declaration, or with one struct or typedef that it reaches."""

    pair: Pair
    declared: Side
    defined: Declaration
    uses: Uses
    # The most harmful first.
    differences: list[Blamed]


def faults_in(program: Program, group: list[Pair]) -> list[Fault]:
    """The others of a group are read only if the first is at fault."""
    first = list(_faults(program, group[0]))
    return first and [*first, *(fault for pair in group[1:] for fault in _faults(program, pair))]


def _faults(program: Program, pair: Pair) -> Iterator[Fault]:
    symbol, user, definer, target = pair
    declared, defined = side_of(user, symbol, False), side_of(definer, symbol, True)
    if not (declared and defined):
        return
    own, other = declared.declaration, defined.declaration
    # The rule on variables tells a function from a variable.
    differences = (
        _differences(own.type, other.type, target) if kind_of(own) == kind_of(other) else []
    )
    if not differences:
        return
    uses = uses_of(user, symbol)
    # Without a use, nothing shows which of several definitions is meant.
    if not (uses.calls or uses.is_mentioned) and len(program.winners(symbol)) > 1:
        return
    by_item: defaultdict[str, list[Blamed]] = defaultdict(list)
    for difference in differences:
        blamed = _weighed(Blamed(difference, blame(difference, own, other)), user, uses)
        by_item[blamed.blame.item.partition(".")[0]].append(blamed)
    for found in by_item.values():
        found.sort(
            key=lambda blamed: (-blamed.difference.harm, not blamed.difference.is_in_signature)
        )
        yield Fault(pair, declared, other, uses, found)


def _differences(
    declared: SourceType, defined: SourceType, target: Target | None
) -> list[TypeDifference]:
    if _is_pointer_for_array(declared, defined) or has_decayed(defined, declared):
        return [TypeDifference("depth", Harm.ERROR, Slot(declared, defined), declared, defined)]
    comparison = TypeComparison(SIDES, target, {})
    found = comparison.differences("", declared, defined)
    # Where two structs have different names, the fault is in the choice of one and not its fields.
    strangers = {a: a for a, b in comparison.record_pairs if a.name and b.name not in ("", a.name)}
    if found and strangers:
        return TypeComparison(SIDES, target, strangers).differences("", declared, defined)
    return found


def _is_pointer_for_array(declared: SourceType, defined: SourceType) -> bool:
    """Whether an array of numbers is declared as a pointer.

    The first element of an array of pointers is a pointer, and so may be declared as one.
    """
    holds_others = defined.elements[0].bare.kind in ("int", "float")
    return (declared.bare.kind, defined.bare.kind) == ("pointer", "array") and holds_others


def _weighed(blamed: Blamed, user: Member, uses: Uses) -> Blamed:
    difference = blamed.difference
    slot = difference.slot
    is_whole = slot.parent is None and slot.pieces is None
    is_result = difference.is_in_signature and slot.position == 0
    if not (uses.calls or uses.is_mentioned):
        harm, excuse = Harm.NOTE, "harmless while nothing uses it"
    elif is_result and not (uses.is_result_used or uses.is_mentioned or _is_by_value(slot)):
        harm, excuse = Harm.NOTE, "harmless while no call uses the result"
    elif is_whole and slot.declared.bare.kind == "int" and slot.declared.bits == BYTE:
        harm, excuse = Harm.NOTE, "harmless while only its address is used"
    elif _is_a_public_part(difference) and not makes_objects_of(user, difference.declared.bare):
        harm, excuse = Harm.NOTE, "harmless while this file only points to what others allocate"
    elif is_result and _is_old_generic_pointer(slot):
        harm, excuse = Harm.NOTE, "old C has `char *` for any pointer"
    elif is_whole and _stays_in_bounds(difference):
        harm, excuse = Harm.WARNING, ""
    else:
        return blamed
    return Blamed(difference._replace(harm=min(harm, difference.harm)), blamed.blame, excuse)


def _is_a_public_part(difference: TypeDifference) -> bool:
    """Whether a declaration shows only the first fields of a struct that it points to.

    A library may keep the rest to itself.
    """
    a, b = difference.declared.bare, difference.expected.bare
    own, whole = ([(member.name, member.offset) for member in side.members] for side in (a, b))
    is_pointed_to = difference.slot.declared.bare.kind == "pointer"
    is_shorter = difference.cause in ("size", "missing") and len(own) < len(whole)
    return is_pointed_to and is_shorter and own == whole[: len(own)]


def _is_old_generic_pointer(result: Slot) -> bool:
    """Whether a result is as in `char *allocate();`, written before there was `void *`."""
    assert result.parent
    function, kinds = result.parent.declared.bare, {result.declared.kind, result.expected.bare.kind}
    return (
        is_unprototyped(function) and kinds == {"pointer"} and result.declared.target.name == "char"
    )


def _stays_in_bounds(difference: TypeDifference) -> bool:
    """An array that is declared too short, or a function that is given more than it reads."""
    a, b = difference.declared, difference.expected
    if difference.cause == "count":
        return len(a.bare.params) > len(b.bare.params)
    return difference.cause == "length" and a is difference.slot.declared and a.bits < b.bits


def _is_by_value(result: Slot) -> bool:
    """Whether either result is a struct, whose hidden parameter may move the others."""
    return result.declared.bare.is_record or result.expected.bare.is_record
