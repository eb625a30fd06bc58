"""Compare what a crate declares with what the headers do, for one target."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

from attrlint.analysis.calls.linked import against_header
from attrlint.link.members import Member
from attrlint.model.declarations import (
    REASONS,
    Absence,
    Declaration,
    Pairing,
    Probed,
    kind_of,
)
from attrlint.model.differences import Difference, Harm
from attrlint.model.results import Coverage
from attrlint.model.source_types import SourceType
from attrlint.source.bindings import growth
from attrlint.source.bindings.constants import ConstantMatching
from attrlint.source.bindings.crossings import Crossings
from attrlint.source.compare import TypeComparison
from attrlint.source.difference import Blame, Holder, TypeDifference, blame
from attrlint.source.language import Sides
from attrlint.source.languages.c.idioms import C
from attrlint.source.languages.c.spelling import in_c
from attrlint.source.languages.rust.idioms import RUST
from attrlint.source.languages.rust.tables import is_looked_up
from attrlint.source.layout import pair_by_name
from attrlint.source.pieces import named_pieces
from attrlint.source.shapes import is_nothing
from attrlint.targets import target_of

RUST_AND_HEADER = Sides(RUST, C, "the header")

_NO_DEFINITION = "not defined in the headers, or reached only as opaque"


class Match(NamedTuple):
    binding: Declaration
    header: Declaration


class TypeFault(NamedTuple):
    # The first extern, by name, that reaches it.
    match: Match
    difference: TypeDifference
    blame: Blame
    # The other externs that reach it.
    others: list[Declaration]
    # What comes of it, where the way that the crate uses the type shows that.
    effect: str = ""


class LoweredFault(NamedTuple):
    """The source types agree, and yet a value travels in another place."""

    match: Match
    difference: Difference


class Bindings:
    """All that a rule about bindings sees."""

    def __init__(self, crate: Probed, headers: Probed) -> None:
        self.crate, self.headers = crate, headers
        self._target = target_of(crate.described.interface.platform)
        self.matches: list[Match] = []
        # The externs that were probed, and that the headers lack.
        self.undeclared: list[tuple[Declaration, Absence]] = []
        self._match()
        named = list(self._types_by_name())
        self._named_types = [match for match in named if match.binding.type.has_fixed_layout]
        self._unordered = [match for match in named if not match.binding.type.has_fixed_layout]
        # For some of the crate's records, the header's of the same name.
        self.namesakes = {binding.type: header.type.bare for binding, header in self._named_types}
        self.comparison = TypeComparison(RUST_AND_HEADER, self._target, self.namesakes)
        self.type_faults: list[TypeFault] = []
        self.lowered_faults: list[LoweredFault] = []
        # The fields of tables that the headers have no function for.
        self._unknown_fields: list[str] = []
        self._compare(self.comparison)
        self.records, self.record_pairs = self.comparison.records, self.comparison.record_pairs
        self.constants = ConstantMatching(crate, headers, self.comparison)

    @cached_property
    def crossings(self) -> Crossings:
        return Crossings((match.binding for match in self.matches), self.crate.text.code)

    def coverage(self) -> Coverage:
        absences = {extern.symbol: absence for extern, absence in self.undeclared}
        absences |= dict.fromkeys(self._unknown_fields, Absence("missing"))
        absences |= self.crate.absences
        unpaired = {constant.title: REASONS["missing"] for constant in self.constants.unpaired}
        return Coverage(
            frozenset(match.binding.symbol for match in self.matches),
            {symbol: REASONS[absence.lack] for symbol, absence in sorted(absences.items())},
            is_of_bindings=True,
            types=frozenset(map(_path_of, self.records)),
            constants=frozenset(constant.title for constant, _ in self.constants.pairs),
            uncompared_types=dict.fromkeys(self._uncompared_types(), _NO_DEFINITION),
            uncompared_constants={**self.crate.text.unread_constants, **unpaired},
            sides={match.binding.symbol: "header" for match in self.matches},
        )

    def pairings(self) -> list[Pairing]:
        """All that was compared, for an audit to list."""
        return [
            *(
                Pairing(kind_of(own), own.symbol, in_c.place, own.place)
                for own, in_c in self.matches
            ),
            *(
                Pairing("type", _path_of(own), in_c.place, own.place)
                for own, in_c in self.record_pairs
            ),
            *(
                Pairing("constant", own.title, in_c.place, own.place)
                for own, in_c in self.constants.pairs
            ),
        ]

    def _match(self) -> None:
        """Pair each extern with the header's by symbol, or else by its name in C."""
        header = {item.name: item for item in self.headers.declarations}
        header |= {item.symbol: item for item in self.headers.declarations}
        exported = {item.symbol for item in self.crate.declarations if item.is_definition}
        externs = (item for item in self.crate.declarations if not item.is_table_field)
        for binding in sorted(externs, key=lambda item: item.symbol):
            if binding.symbol in header:
                self.matches.append(Match(binding, header[binding.symbol]))
            elif not binding.is_definition:
                absence = self.headers.absence_of(binding.symbol)
                self.undeclared.append(
                    (binding, Absence("own") if binding.symbol in exported else absence)
                )

    def _compare(self, comparison: TypeComparison) -> None:
        faults: dict[object, TypeFault] = {}
        holders: defaultdict[object, set[Holder]] = defaultdict(set)
        explained = set()
        for match in self._in_turn():
            holder = "" if match.binding.is_type else match.binding.symbol
            for difference in comparison.differences(holder, match.binding.type, match.header.type):
                blamed = blame(difference, *match)
                positions = tuple(slot.position for slot in blamed.slots)
                # One call of a macro is the place of all that it makes.
                key = blamed.item or holder, blamed.place, positions, difference.cause
                key_with_type = *key, in_c(difference.expected.bare)
                faults.setdefault(key_with_type, TypeFault(match, difference, blamed, []))
                holders[key_with_type].add(difference.holder)
                if difference.harm > Harm.NOTE and difference.is_in_signature:
                    explained.add(holder)
        self.type_faults += (
            self._judged(fault)._replace(
                others=self._others(fault, comparison.leading_to(holders[key]))
            )
            for key, fault in faults.items()
        )
        for match in self.matches:
            function = match.binding.type.bare
            by_value = (function.target, *function.params)
            if match.binding.symbol not in explained and not any(
                map(comparison.is_faulty, by_value)
            ):
                self.lowered_faults += (
                    LoweredFault(match, difference) for difference in self._lowered(match)
                )

    def _types_by_name(self) -> Iterator[Match]:
        """The types that share a name and a field's name, since one name may be chance."""
        header = {item.name: item for item in self.headers.types}
        for binding in sorted(self.crate.types, key=lambda item: item.name):
            other = header.get(binding.name)
            if other and pair_by_name(binding.type, other.type.bare):
                yield Match(binding, other)

    def _in_turn(self) -> Iterator[Match]:
        """What is paired only by its name comes after all that might give it another partner."""
        yield from self.matches
        # These are for the sake of types that travel as `void *`.
        yield from self._named_types
        fields = list(self._table_fields())
        self.matches += fields
        yield from fields
        bound = {expected for _, expected in self.comparison.record_pairs}
        for match in self._unordered:
            if match.header.type.bare not in bound and _has_the_same_fields(*match):
                yield match

    def _table_fields(self) -> Iterator[Match]:
        """A struct is a table if it binds none of C's, and most of its fields name a function."""
        functions = {
            item.name: item for item in self.headers.declarations if kind_of(item) == "function"
        }
        bound = {(*record.scope, record.name) for record in self.comparison.records}
        tables = defaultdict(list)
        for field in self.crate.declarations:
            if field.is_table_field and field.scope not in bound:
                tables[field.scope].append(field)
        for fields in tables.values():
            known = [field for field in fields if field.name in functions]
            is_plural = len(known) > 1 or any(
                is_looked_up(f.name, self.crate.text.code) for f in known
            )
            if is_plural and 2 * len(known) >= len(fields):
                yield from (Match(field, functions[field.name]) for field in known)
                self._unknown_fields += (f.name for f in fields if f.name not in functions)

    def _judged(self, fault: TypeFault) -> TypeFault:
        difference = fault.difference
        if difference.cause not in growth.CAUSES or difference.declared.bare.variants:
            return fault
        verdict = growth.judge(difference, self.crossings, self.comparison.records)
        if verdict is None:
            return fault
        return fault._replace(difference=difference._replace(harm=verdict.harm), effect=verdict.why)

    def _uncompared_types(self) -> list[str]:
        tables = {match.binding.scope for match in self.matches if match.binding.is_table_field}
        compared = {*map(_path_of, self.records), *map("::".join, tables)}
        fixed = (item.type for item in self.crate.types if item.type.has_fixed_layout)
        return sorted(set(map(_path_of, fixed)) - compared)

    def _others(self, fault: TypeFault, holders: set[Holder]) -> list[Declaration]:
        symbols = holders - {fault.match.binding.symbol}
        return [binding for binding, _ in self.matches if binding.symbol in symbols]

    def _lowered(self, match: Match) -> Iterator[Difference]:
        interface, symbol = self.crate.described.interface, match.binding.symbol
        binding = interface.definitions.get(symbol) or interface.declarations.get(symbol)
        header = self.headers.described.interface.definitions.get(match.header.symbol)
        if binding and header:
            # `-> c_void` is lowered as a byte, which nothing reads.
            if is_nothing(match.binding.type.bare.target):
                binding = binding._replace(result=header.result)
            found = against_header(header, binding, self._target, match.binding.is_definition)
            yield from (difference for difference in found if difference.harm > Harm.NOTE)


def _path_of(record: SourceType) -> str:
    return "::".join((*record.scope, record.name))


def _has_the_same_fields(binding: Declaration, header: Declaration) -> bool:
    """Whether the fields agree by name, size and kind, as a mirror in safe types does not."""

    def outline(record: SourceType) -> dict[str, tuple[int, str]]:
        pieces = named_pieces(record.bare).items()
        return {name: (piece.bits, piece.type.bare.kind) for name, piece in pieces}

    return outline(binding.type) == outline(header.type)


_known: WeakKeyDictionary[Member, Bindings] = WeakKeyDictionary()


def bindings_of(crate: Member) -> Bindings:
    """The comparison of a member that is a crate with its header."""
    if crate not in _known:
        assert crate.source and crate.header and crate.header.source
        _known[crate] = Bindings(crate.source, crate.header.source)
    return _known[crate]
