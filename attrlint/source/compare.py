"""Compare two source types through pointers, fields and callbacks."""

from collections import defaultdict, deque
from collections.abc import Iterable, Mapping
from typing import NamedTuple, get_args

from attrlint.model.differences import Harm
from attrlint.model.source_types import SourceType
from attrlint.source import shapes
from attrlint.source.difference import Cause, Holder, RecordCause, Slot, TypeDifference
from attrlint.source.language import Meeting, Sides, Use
from attrlint.source.layout import Pair, match_members, pair_by_name, points_to_namesake
from attrlint.source.pieces import (
    grain,
    has_decayed,
    is_blob,
    is_storage,
    pieces_of,
    pointees,
    truncation,
    unwrapped,
)
from attrlint.source.variants import match_variants
from attrlint.targets import Target


class EnumPair(NamedTuple):
    """Two enums that stand for each other."""

    declared: SourceType
    expected: SourceType
    # The declared type, or the enum with data whose tag it is.
    owner: SourceType


class TypeComparison:
    """Each pair of records is compared once, for the first declaration that reaches it."""

    def __init__(
        self, sides: Sides, target: Target | None, namesakes: Mapping[SourceType, SourceType]
    ) -> None:
        """`namesakes` has, for some declared records, the expected one of the same name."""
        self._sides, self._target, self._namesakes = sides, target, namesakes
        self._idioms = dict.fromkeys((*sides.declared.idioms, *sides.expected.idioms))
        self._views = dict.fromkeys((*sides.declared.views, *sides.expected.views))
        self._seen: set[tuple[SourceType, SourceType]] = set()
        self._unspecified: set[SourceType] = set()
        # Fields wait their turn, so that neither a cycle nor a long chain recurses.
        self._fields: deque[tuple[SourceType, Pair]] = deque()
        # The declaration's symbol, or the declared record whose field is being compared.
        self._holder: Holder = ""
        self._holders: defaultdict[Holder, set[Holder]] = defaultdict(set)
        self._found: list[TypeDifference] = []
        self._faulty: set[SourceType] = set()
        # For each expected record and enum, the declared type that first stood for it.
        self.counterparts: dict[SourceType, SourceType] = {}
        # Each with the symbol of the first declaration that reaches it.
        self.enum_pairs: dict[EnumPair, str] = {}
        # The declared enums that stand for any integer.
        self.enums: set[SourceType] = set()
        self._symbol = ""

    @property
    def records(self) -> set[SourceType]:
        """The declared ones that have been compared."""
        return {declared for declared, _ in self._seen}

    @property
    def record_pairs(self) -> set[tuple[SourceType, SourceType]]:
        """Each of `records` with the expected one."""
        return self._seen

    def differences(
        self, symbol: str, declared: SourceType, expected: SourceType
    ) -> list[TypeDifference]:
        """The differences between two declarations of a function or a variable."""
        self._found, self._holder, self._symbol = [], symbol, symbol
        self._compare(declared, expected, Slot(declared, expected), "pointed")
        while self._fields:
            self._holder, pair = self._fields.popleft()
            a, b = pair
            use: Use = "stored" if a.bits and b.bits else "pointed"
            self._compare(a.type, b.type, Slot(a.type, b.type, pair), use)
        for difference in (found for found in self._found if found.harm > Harm.NOTE):
            pieces = difference.slot.chain[0].pieces
            self._faulty |= {difference.declared.bare, *([pieces[0].owner] if pieces else [])}
        return self._found

    def outside_records(
        self, declared: SourceType, expected: SourceType, use: Use
    ) -> list[TypeDifference]:
        """The differences in how two types are written, without those inside their records."""
        apart = TypeComparison(self._sides, self._target, self._namesakes)
        apart._compare(declared, expected, Slot(declared, expected), use)
        inside = (*get_args(RecordCause), "void")
        return [difference for difference in apart._found if difference.cause not in inside]

    def leading_to(self, holders: Iterable[Holder]) -> set[Holder]:
        """These, and every record and symbol through which they were reached."""
        found, pending = set(), list(holders)
        while pending:
            if (holder := pending.pop()) not in found:
                found.add(holder)
                pending += self._holders[holder]
        return found

    def is_faulty(self, declared: SourceType) -> bool:
        """Whether a record, or one inside it, has been found to differ."""
        record = declared.elements[0].bare
        return record.is_record and (
            record in self._faulty or any(self.is_faulty(member.type) for member in record.members)
        )

    def _add(self, cause: Cause, harm: Harm, slot: Slot, a: SourceType, b: SourceType) -> None:
        self._found.append(TypeDifference(cause, harm, slot, a, b, holder=self._holder))
        if cause == "depth" and (declared := pointees(a)[-1]).bare.scope:
            self._note_counterpart(declared, pointees(b)[-1].bare)

    def _note_counterpart(self, declared: SourceType, expected: SourceType) -> None:
        is_named = expected.is_record or expected.is_enum or expected.kind == "opaque"
        if is_named and declared.bare.scope:
            self.counterparts.setdefault(expected, declared)

    def _compare(self, declared: SourceType, expected: SourceType, slot: Slot, use: Use) -> None:
        a, b = declared.bare, expected.bare
        self._note_counterpart(declared, b)
        if use == "pointed" and "void" in (unwrapped(a).kind, unwrapped(b).kind):
            return
        meeting = Meeting(declared, expected, slot, use)
        if any(idiom(meeting) for idiom in self._idioms):
            return
        if a.has_fixed_layout and (shapes.spells_out(a, b) or shapes.spells_out(b, a)):
            return
        if "array" in (a.kind, b.kind) and use in ("stored", "pointed"):
            self._arrays(declared, expected, slot, use)
        elif b.kind == "opaque" or (use == "pointed" and self._is_either_opaque(a, b)):
            if use == "pointed" and "pointer" in (a.kind, b.kind):
                self._add("depth", Harm.ERROR, slot, declared, expected)
        elif not a.has_fixed_layout:
            self._without_layout(declared, expected, slot)
        elif meant := next(filter(None, (view(meeting) for view in self._views)), None):
            self._compare(*meant, slot, use)
        elif a.is_record and b.is_record:
            self._records(declared, expected, slot, use)
        elif a.is_record or b.is_record:
            self._record_and_other(declared, expected, slot, use)
        elif a.kind == b.kind == "function":
            self._functions(declared, expected, slot)
        elif a.kind == b.kind == "pointer":
            self._compare(a.target, b.target, slot, "pointed")
        else:
            self._scalars(declared, expected, slot, use)

    def _is_either_opaque(self, a: SourceType, b: SourceType) -> bool:
        is_opaque = self._sides.declared.is_opaque
        return is_opaque(a) or is_opaque(b)

    def _scalars(self, declared: SourceType, expected: SourceType, slot: Slot, use: Use) -> None:
        a, b = declared.bare, expected.bare
        kinds, is_in_memory = {a.kind, b.kind}, use in ("stored", "pointed")
        if a.is_enum:
            self.enums.add(a)
        # A pointer to bytes is the old way to point to anything.
        harm = Harm.WARNING if use == "pointed" and _is_bytes(a, b, slot) else Harm.ERROR
        if kinds == {"int", "pointer"} and a.bits == b.bits:
            self._add("kind", Harm.WARNING, slot, declared, expected)
        elif "pointer" in kinds and use == "pointed":
            self._add("depth", Harm.ERROR, slot, declared, expected)
        elif a.kind != b.kind:
            is_stand_in = a.kind == "int" and a.bits == b.bits > shapes.WIDEST_PLAIN_SCALAR
            if not (is_stand_in and is_in_memory):
                self._add("kind", harm, slot, declared, expected)
        elif a.bits != b.bits:
            self._add("width", harm, slot, declared, expected)
        elif a.enumerators and b.enumerators:
            record = slot.pieces[0].owner if slot.pieces else a
            owner = record if record.tag and record.tag.type is a else a
            self.enum_pairs.setdefault(EnumPair(a, b, owner), self._symbol)
        elif {a.is_signed, b.is_signed} == {True, False}:
            if self._is_extended(a.bits, use):
                self._add("sign", Harm.ERROR, slot, declared, expected)
            elif a.bits > shapes.BYTE or not is_in_memory:
                self._add("sign", Harm.NOTE, slot, declared, expected)

    def _is_extended(self, bits: int, use: Use) -> bool:
        """Whether the receiver relies on an extension that depends on the sign."""
        target = self._target
        if target is None or (bits == target.int_bits and target.unsigned_int == "signext"):
            return False
        if use == "passed":
            return bits in target.trusted_arguments and bits in target.c_arguments
        return use == "returned" and bits in target.trusted_results and bits in target.c_results

    def _arrays(self, declared: SourceType, expected: SourceType, slot: Slot, use: Use) -> None:
        """Compare two arrays. Behind a pointer, an array and its first element are one."""
        a, b = declared.bare, expected.bare
        declared_element, declared_count = declared.elements
        expected_element, expected_count = expected.elements
        are_both = a.kind == b.kind
        if are_both and declared_element.bits == expected_element.bits:
            # C's old way to write a flexible array has one element, and no more.
            is_cut = (
                not declared_count
                and expected_count > 1
                and slot.pieces
                and slot.declared is declared
            )
            if is_cut or (declared_count and expected_count and not shapes.is_reshaped(a, b)):
                self._add("length", Harm.ERROR, slot, declared, expected)
        elif has_decayed(a, b):
            self._add("depth", Harm.ERROR, slot, declared, expected)
            return
        elif (
            slot.declared is declared
            and declared_count > 1
            and expected_count
            and declared_element.bits == b.bits
        ):
            self._add("length", Harm.ERROR, slot, declared, expected)
        elif a.bits == b.bits != 0 and (shapes.stands_for(a, b) or shapes.stands_for(b, a)):
            return
        elif is_storage(a) and (b.is_record or (expected_element.bare.is_record and not b.bits)):
            if a.bits and b.bits:
                self._add("width", Harm.WARNING, slot, declared, expected)
            return
        self._compare(declared_element, expected_element, slot, "stored" if are_both else use)

    def _functions(self, declared: SourceType, expected: SourceType, slot: Slot) -> None:
        a, b = declared.bare, expected.bare
        if a.convention and b.convention and a.convention != b.convention:
            self._add("convention", Harm.ERROR, slot, declared, expected)
        result = Slot(a.target, b.target, parent=slot, position=0)
        if shapes.is_nothing(a.target) != shapes.is_nothing(b.target):
            self._add("result", Harm.WARNING, result, declared, expected)
        elif not shapes.is_nothing(a.target):
            self._compare(a.target, b.target, result, "returned")
        # C's `int f();` says nothing about the parameters.
        if b.is_variadic and not b.params:
            return
        if a.is_variadic != b.is_variadic:
            self._add("variadic", Harm.WARNING, slot, declared, expected)
        elif len(a.params) != len(b.params):
            self._add("count", Harm.ERROR, slot, declared, expected)
            return
        for position, pair in enumerate(zip(a.params, b.params, strict=False), 1):
            label = a.labels[position - 1] if a.labels else ""
            self._compare(*pair, Slot(*pair, None, slot, position, label), "passed")

    def _without_layout(self, declared: SourceType, expected: SourceType, slot: Slot) -> None:
        a = declared.bare
        if not a.place:
            # It cannot be given a layout, so the fault is in each use.
            self._add("native", Harm.WARNING, slot, declared, expected)
            return
        self._holders[a].add(self._holder)
        if a not in self._unspecified:
            self._unspecified.add(a)
            self._found.append(
                TypeDifference("unspecified", Harm.WARNING, slot, declared, expected, holder=a)
            )
            self._fields += ((a, pair) for pair in pair_by_name(a, expected.bare))

    def _records(self, declared: SourceType, expected: SourceType, slot: Slot, use: Use) -> None:
        a, b = declared.bare, expected.bare
        if inner := shapes.within_a_layer(a, b):
            self._compare(inner, expected, slot, use)
            return
        if shapes.is_a_member_of(declared, expected):
            return
        if self._namesakes.get(a, b) is not b:
            # It binds another record, so the fault is its use here and none of its fields.
            found = TypeComparison(self._sides, self._target, {}).differences("", a, b)
            if (
                harm := max((difference.harm for difference in found), default=Harm.NOTE)
            ) > Harm.NOTE:
                self._add("confused", harm, slot, declared, expected)
            return
        self._holders[a].add(self._holder)
        ends_early = use in ("passed", "returned") and self._ends_early(a, b)
        if (a, b) in self._seen:
            return
        self._seen.add((a, b))
        match = match_variants if a.variants else match_members
        pairs, misfits = ([], []) if shapes.is_one_word(a, b) else match(a, b)
        self._fields += ((a, pair) for pair in pairs)
        if ends_early:
            return
        for cause, declared_piece, expected_piece in misfits:
            harm = Harm.ERROR if cause in ("offset", "order") else Harm.WARNING
            self._found.append(
                TypeDifference(
                    cause, harm, slot, declared, expected, declared_piece, expected_piece, a
                )
            )
        # An inferred alignment is too high for a packed record, so it is trusted only for a blob.
        is_known = expected.is_aligned_explicitly or (is_blob(a) and grain(a) != grain(b))
        if a.bits == b.bits and a.align < expected.align and is_known:
            self._found.append(
                TypeDifference("align", Harm.WARNING, slot, declared, expected, holder=a)
            )

    def _ends_early(self, a: SourceType, b: SourceType) -> bool:
        """A struct that gives up early will do behind a pointer, but not by value."""
        if (end := truncation(a)) is None:
            return False
        last = pieces_of(a)[-1]
        if rest := [piece for piece in pieces_of(b) if piece.start >= end]:
            slot = Slot(last.type, rest[0].type, (last, rest[0]))
            self._found.append(
                TypeDifference("void", Harm.ERROR, slot, last.type, rest[0].type, holder=a)
            )
        return bool(rest)

    def _record_and_other(
        self, declared: SourceType, expected: SourceType, slot: Slot, use: Use
    ) -> None:
        a, b = declared.bare, expected.bare
        record, other = (a, b) if a.is_record else (b, a)
        # A pointer to the record itself is no member of it.
        is_deeper = points_to_namesake(other, record)
        if (inner := record.wrapped) and not (is_deeper and shapes.is_no_handle(record, other)):
            self._compare(*((inner, expected) if a.is_record else (declared, inner)), slot, use)
            return
        fitting = [
            not is_deeper and shapes.fits(member.type.elements[0], other)
            for member in record.members
        ]
        is_in_memory = use in ("stored", "pointed")
        if record.kind == "union" and any(fitting) and (use == "pointed" or a.bits == b.bits):
            return
        if use == "pointed" and a.is_record and all(fitting):
            return
        if is_in_memory and a.bits == b.bits and shapes.stands_for(a, b):
            return
        if shapes.packs_bits(record, other):
            return
        if other.kind == "pointer":
            self._add("depth", Harm.ERROR, slot, declared, expected)
        else:
            is_certain = use != "pointed" and a.bits != b.bits
            self._add("kind", Harm.ERROR if is_certain else Harm.WARNING, slot, declared, expected)


def _is_bytes(a: SourceType, b: SourceType, slot: Slot) -> bool:
    return (
        shapes.BYTE in (a.bits, b.bits)
        and slot.declared.bare.kind == slot.expected.bare.kind == "pointer"
    )
