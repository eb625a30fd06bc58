"""Compare two source types through pointers, fields and callbacks."""

from collections import defaultdict, deque
from collections.abc import Iterable, Mapping
from typing import Literal

from attrlint.model.differences import Harm
from attrlint.model.source_types import SourceType
from attrlint.source import idioms
from attrlint.source.difference import Cause, Holder, Slot, TypeDifference
from attrlint.source.layout import Pair, match_members, pair_by_name, points_to_namesake
from attrlint.source.pieces import (
    grain,
    has_decayed,
    is_blob,
    is_storage,
    pointees,
    unwrapped,
)
from attrlint.source.spelling import in_rust
from attrlint.targets import Target

# How a value gets from one side to the other.
_Use = Literal["passed", "returned", "stored", "pointed"]


class TypeComparison:
    """Each pair of records is compared once, for the first declaration that reaches it."""

    def __init__(self, target: Target | None, namesakes: Mapping[SourceType, SourceType]) -> None:
        """`namesakes` has, for some of our records, theirs of the same name."""
        self._target, self._namesakes = target, namesakes
        self._seen: set[tuple[SourceType, SourceType]] = set()
        self._unspecified: set[SourceType] = set()
        # Fields wait their turn, so that neither a cycle nor a long chain recurses.
        self._fields: deque[tuple[SourceType, Pair]] = deque()
        # The declaration's symbol, or our record whose field is being compared.
        self._holder: Holder = ""
        self._holders: defaultdict[Holder, set[Holder]] = defaultdict(set)
        self._found: list[TypeDifference] = []
        self._faulty: set[SourceType] = set()
        # Our name for each of their records and enums.
        self.names: dict[SourceType, str] = {}

    @property
    def records(self) -> set[SourceType]:
        """Ours that have been compared."""
        return {ours for ours, _ in self._seen}

    @property
    def record_pairs(self) -> set[tuple[SourceType, SourceType]]:
        """Each of `records` with theirs."""
        return self._seen

    def differences(
        self, symbol: str, ours: SourceType, theirs: SourceType
    ) -> list[TypeDifference]:
        """Between two declarations of a function or a variable."""
        self._found, self._holder = [], symbol
        self._compare(ours, theirs, Slot(ours, theirs), "pointed")
        while self._fields:
            self._holder, pair = self._fields.popleft()
            a, b = pair
            use: _Use = "stored" if a.bits and b.bits else "pointed"
            self._compare(a.type, b.type, Slot(a.type, b.type, pair), use)
        for each in (each for each in self._found if each.harm > Harm.NOTE):
            pieces = each.slot.chain[0].pieces
            self._faulty |= {each.ours.bare, *([pieces[0].owner] if pieces else [])}
        return self._found

    def leading_to(self, holders: Iterable[Holder]) -> set[Holder]:
        """These, and every record and symbol through which they were reached."""
        found, pending = set(), list(holders)
        while pending:
            if (holder := pending.pop()) not in found:
                found.add(holder)
                pending += self._holders[holder]
        return found

    def is_faulty(self, ours: SourceType) -> bool:
        """Whether a record, or one inside it, has been found to differ."""
        record = ours.elements[0].bare
        return record.is_record and (
            record in self._faulty or any(self.is_faulty(each.type) for each in record.members)
        )

    def _add(self, cause: Cause, harm: Harm, slot: Slot, a: SourceType, b: SourceType) -> None:
        self._found.append(TypeDifference(cause, harm, slot, a, b, holder=self._holder))
        if cause == "depth" and (ours := pointees(a)[-1]).bare.scope:
            self._note_name(ours, pointees(b)[-1].bare)

    def _note_name(self, ours: SourceType, theirs: SourceType) -> None:
        is_named = theirs.is_record or theirs.is_enum or theirs.kind == "opaque"
        if is_named and (ours.bare.scope or ours.bare.kind == "void"):
            self.names.setdefault(theirs, in_rust(ours))

    def _compare(self, ours: SourceType, theirs: SourceType, slot: Slot, use: _Use) -> None:
        a, b = ours.bare, theirs.bare
        self._note_name(ours, b)
        if use == "pointed" and "void" in (unwrapped(a).kind, unwrapped(b).kind):
            return
        if use != "stored" and idioms.is_va_list(theirs) and a.kind not in ("int", "float"):
            return
        if use == "pointed" and (idioms.is_a_socket_address(a, b) or idioms.hides_a_record(a, b)):
            return
        if a.has_fixed_layout and (idioms.spells_out(a, b) or idioms.spells_out(b, a)):
            return
        if "array" in (a.kind, b.kind) and use in ("stored", "pointed"):
            self._arrays(ours, theirs, slot, use)
        elif b.kind == "opaque" or (
            use == "pointed" and (idioms.is_opaque(a) or idioms.is_opaque(b))
        ):
            is_deeper = "pointer" in (a.kind, b.kind) and not idioms.is_disguised(
                ours, theirs, slot
            )
            if use == "pointed" and is_deeper:
                self._add("depth", Harm.ERROR, slot, ours, theirs)
        elif not a.has_fixed_layout:
            self._without_layout(ours, theirs, slot)
        elif use == "pointed" and (bases := idioms.common_base(ours, theirs)):
            self._compare(*bases, slot, use)
        elif a.is_record and b.is_record:
            self._records(ours, theirs, slot, use)
        elif a.is_record or b.is_record:
            self._record_and_other(ours, theirs, slot, use)
        elif a.kind == b.kind == "function":
            self._functions(ours, theirs, slot)
        elif a.kind == b.kind == "pointer":
            self._compare(a.target, b.target, slot, "pointed")
        else:
            self._scalars(ours, theirs, slot, use)

    def _scalars(self, ours: SourceType, theirs: SourceType, slot: Slot, use: _Use) -> None:
        a, b = ours.bare, theirs.bare
        kinds, is_in_memory = {a.kind, b.kind}, use in ("stored", "pointed")
        # A pointer to bytes is the old way to point to anything.
        harm = Harm.WARNING if use == "pointed" and _is_bytes(a, b, slot) else Harm.ERROR
        if kinds == {"int", "pointer"} and a.bits == b.bits:
            if not idioms.is_an_address(ours, theirs):
                self._add("kind", Harm.WARNING, slot, ours, theirs)
        elif "pointer" in kinds and use == "pointed":
            self._add("depth", Harm.ERROR, slot, ours, theirs)
        elif a.kind != b.kind:
            is_stand_in = a.kind == "int" and a.bits == b.bits > idioms.WIDEST_PLAIN_SCALAR
            if not (is_stand_in and is_in_memory):
                self._add("kind", harm, slot, ours, theirs)
        elif a.bits != b.bits:
            self._add("width", harm, slot, ours, theirs)
        elif {a.is_signed, b.is_signed} == {True, False}:
            if self._is_extended(a.bits, use):
                self._add("sign", Harm.ERROR, slot, ours, theirs)
            elif a.bits > idioms.BYTE or not is_in_memory:
                self._add("sign", Harm.NOTE, slot, ours, theirs)

    def _is_extended(self, bits: int, use: _Use) -> bool:
        """Whether the receiver relies on an extension that depends on the sign."""
        target = self._target
        if target is None or (bits == target.int_bits and target.unsigned_int == "signext"):
            return False
        if use == "passed":
            return bits in target.trusted_arguments and bits in target.c_arguments
        return use == "returned" and bits in target.trusted_results and bits in target.c_results

    def _arrays(self, ours: SourceType, theirs: SourceType, slot: Slot, use: _Use) -> None:
        """Behind a pointer, an array and its first element are one."""
        a, b = ours.bare, theirs.bare
        (our_element, our_count), (their_element, their_count) = ours.elements, theirs.elements
        are_both = a.kind == b.kind
        if are_both and our_element.bits == their_element.bits:
            # C's old way to write a flexible array has one element, and no more.
            is_cut = not our_count and their_count > 1 and slot.pieces and slot.ours is ours
            if is_cut or (our_count and their_count and not idioms.is_reshaped(a, b)):
                self._add("length", Harm.ERROR, slot, ours, theirs)
        elif has_decayed(a, b):
            self._add("depth", Harm.ERROR, slot, ours, theirs)
            return
        elif slot.ours is ours and our_count > 1 and their_count and our_element.bits == b.bits:
            self._add("length", Harm.ERROR, slot, ours, theirs)
        elif a.bits == b.bits != 0 and (idioms.stands_for(a, b) or idioms.stands_for(b, a)):
            return
        elif is_storage(a) and (b.is_record or (their_element.bare.is_record and not b.bits)):
            if a.bits and b.bits:
                self._add("width", Harm.WARNING, slot, ours, theirs)
            return
        self._compare(our_element, their_element, slot, "stored" if are_both else use)

    def _functions(self, ours: SourceType, theirs: SourceType, slot: Slot) -> None:
        a, b = ours.bare, theirs.bare
        if idioms.is_placeholder(a, slot):
            return
        if a.convention and b.convention and a.convention != b.convention:
            self._add("convention", Harm.ERROR, slot, ours, theirs)
        result = Slot(a.target, b.target, parent=slot, position=0)
        if idioms.is_nothing(a.target) != idioms.is_nothing(b.target):
            self._add("result", Harm.WARNING, result, ours, theirs)
        elif not idioms.is_nothing(a.target):
            self._compare(a.target, b.target, result, "returned")
        # C's `int f();` says nothing about the parameters.
        if b.is_variadic and not b.params:
            return
        if a.is_variadic != b.is_variadic:
            self._add("variadic", Harm.WARNING, slot, ours, theirs)
        elif len(a.params) != len(b.params):
            self._add("count", Harm.ERROR, slot, ours, theirs)
            return
        for position, pair in enumerate(zip(a.params, b.params, strict=False), 1):
            label = a.labels[position - 1] if a.labels else ""
            self._compare(*pair, Slot(*pair, None, slot, position, label), "passed")

    def _without_layout(self, ours: SourceType, theirs: SourceType, slot: Slot) -> None:
        a = ours.bare
        if not a.place:
            # It cannot be given a layout, so the fault is in each use.
            self._add("native", Harm.WARNING, slot, ours, theirs)
            return
        self._holders[a].add(self._holder)
        if a not in self._unspecified:
            self._unspecified.add(a)
            self._found.append(
                TypeDifference("unspecified", Harm.WARNING, slot, ours, theirs, holder=a)
            )
            self._fields += ((a, pair) for pair in pair_by_name(a, theirs.bare))

    def _records(self, ours: SourceType, theirs: SourceType, slot: Slot, use: _Use) -> None:
        a, b = ours.bare, theirs.bare
        if inner := idioms.within_a_layer(a, b):
            self._compare(inner, theirs, slot, use)
            return
        if idioms.is_a_member_of(ours, theirs):
            return
        if self._namesakes.get(a, b) is not b:
            # Ours binds another record, so the fault is its use here and none of its fields.
            found = TypeComparison(self._target, {}).differences("", a, b)
            if (harm := max((each.harm for each in found), default=Harm.NOTE)) > Harm.NOTE:
                self._add("confused", harm, slot, ours, theirs)
            return
        self._holders[a].add(self._holder)
        if (a, b) in self._seen:
            return
        self._seen.add((a, b))
        pairs, misfits = ([], []) if idioms.is_one_word(a, b) else match_members(a, b)
        self._fields += ((a, pair) for pair in pairs)
        for cause, our_piece, their_piece in misfits:
            harm = Harm.ERROR if cause in ("offset", "order") else Harm.WARNING
            self._found.append(
                TypeDifference(cause, harm, slot, ours, theirs, our_piece, their_piece, a)
            )
        # An inferred alignment is too high for a packed record, so it is trusted only for a blob.
        is_known = theirs.is_aligned_explicitly or (is_blob(a) and grain(a) != grain(b))
        if a.bits == b.bits and a.align < theirs.align and is_known:
            self._found.append(TypeDifference("align", Harm.WARNING, slot, ours, theirs, holder=a))

    def _record_and_other(
        self, ours: SourceType, theirs: SourceType, slot: Slot, use: _Use
    ) -> None:
        a, b = ours.bare, theirs.bare
        record, other = (a, b) if a.is_record else (b, a)
        # A pointer to the record itself is no member of it.
        is_deeper = points_to_namesake(other, record)
        if (inner := record.wrapped) and not (is_deeper and idioms.is_no_handle(record, other)):
            self._compare(*((inner, theirs) if a.is_record else (ours, inner)), slot, use)
            return
        fitting = [
            not is_deeper and idioms.fits(each.type.elements[0], other) for each in record.members
        ]
        is_in_memory = use in ("stored", "pointed")
        if record.kind == "union" and any(fitting) and (use == "pointed" or a.bits == b.bits):
            return
        if use == "pointed" and a.is_record and all(fitting):
            return
        if is_in_memory and a.bits == b.bits and idioms.stands_for(a, b):
            return
        if idioms.packs_bits(record, other):
            return
        if other.kind == "pointer":
            self._add("depth", Harm.ERROR, slot, ours, theirs)
        else:
            is_certain = use != "pointed" and a.bits != b.bits
            self._add("kind", Harm.ERROR if is_certain else Harm.WARNING, slot, ours, theirs)


def _is_bytes(a: SourceType, b: SourceType, slot: Slot) -> bool:
    return (
        idioms.BYTE in (a.bits, b.bits)
        and slot.ours.bare.kind == slot.theirs.bare.kind == "pointer"
    )
