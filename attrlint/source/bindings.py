"""Compare what a crate declares with what the headers do, for one target."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

from attrlint.analysis.calls.linked import against_header
from attrlint.link.members import Member
from attrlint.model.declarations import (
    REASONS,
    Absence,
    Constant,
    Declaration,
    Pairing,
    Probed,
    kind_of,
)
from attrlint.model.differences import Difference, Harm
from attrlint.model.results import Coverage
from attrlint.source.compare import TypeComparison
from attrlint.source.difference import Blame, Holder, TypeDifference, blame
from attrlint.source.language import Sides
from attrlint.source.languages.c.idioms import C
from attrlint.source.languages.c.spelling import in_c
from attrlint.source.languages.rust.idioms import RUST
from attrlint.source.layout import pair_by_name
from attrlint.source.shapes import is_nothing
from attrlint.targets import target_of

RUST_AND_HEADER = Sides(RUST, C, "the header")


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
        self._named_types = list(self._types_by_name())
        namesakes = {binding.type: header.type.bare for binding, header in self._named_types}
        comparison = TypeComparison(RUST_AND_HEADER, self._target, namesakes)
        self.type_faults: list[TypeFault] = []
        self.lowered_faults: list[LoweredFault] = []
        self._compare(comparison)
        self.records, self.record_pairs = comparison.records, comparison.record_pairs
        # The crate's names for C's types.
        self.names = {c: RUST.spell(own) for c, own in comparison.counterparts.items()}
        self.constants = list(self._constants_by_name())

    def coverage(self) -> Coverage:
        absences = {extern.symbol: absence for extern, absence in self.undeclared}
        absences |= self.crate.absences
        return Coverage(
            frozenset(match.binding.symbol for match in self.matches),
            {symbol: REASONS[absence.lack] for symbol, absence in sorted(absences.items())},
            is_of_bindings=True,
            types=frozenset("::".join((*record.scope, record.name)) for record in self.records),
            constants=frozenset(constant.name for constant, _ in self.constants),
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
                Pairing("type", "::".join((*own.scope, own.name)), in_c.place, own.place)
                for own, in_c in self.record_pairs
            ),
            *(Pairing("constant", own.name, in_c.place, own.place) for own, in_c in self.constants),
        ]

    def _match(self) -> None:
        """By symbol; or by the name in C, which the headers may give another symbol."""
        header = {each.name: each for each in self.headers.declarations}
        header |= {each.symbol: each for each in self.headers.declarations}
        exported = {each.symbol for each in self.crate.declarations if each.is_definition}
        for binding in sorted(self.crate.declarations, key=lambda each: each.symbol):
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
        # Types come last, for the sake of those that travel as `void *`.
        for match in (*self.matches, *self._named_types):
            holder = "" if match.binding.is_type else match.binding.symbol
            for difference in comparison.differences(holder, match.binding.type, match.header.type):
                blamed = blame(difference, *match)
                positions = tuple(each.position for each in blamed.slots)
                # One call of a macro is the place of all that it makes.
                key = blamed.item or holder, blamed.place, positions, difference.cause
                key_with_type = *key, in_c(difference.expected.bare)
                faults.setdefault(key_with_type, TypeFault(match, difference, blamed, []))
                holders[key_with_type].add(difference.holder)
                if difference.harm > Harm.NOTE and difference.is_in_signature:
                    explained.add(holder)
        self.type_faults += (
            fault._replace(others=self._others(fault, comparison.leading_to(holders[key])))
            for key, fault in faults.items()
        )
        for match in self.matches:
            function = match.binding.type.bare
            by_value = (function.target, *function.params)
            if match.binding.symbol not in explained and not any(
                map(comparison.is_faulty, by_value)
            ):
                self.lowered_faults += (LoweredFault(match, each) for each in self._lowered(match))

    def _types_by_name(self) -> Iterator[Match]:
        """One name may be chance, so a field's must agree too."""
        header = {each.name: each for each in self.headers.types}
        for binding in sorted(self.crate.types, key=lambda each: each.name):
            other = header.get(binding.name)
            if other and pair_by_name(binding.type, other.type.bare):
                yield Match(binding, other)

    def _constants_by_name(self) -> Iterator[tuple[Constant, Constant]]:
        """A variant such as `Token::EOF` may share a name by chance, unless most of its enum do."""
        header = {each.name: each for each in self.headers.constants}
        shared = [each for each in self.crate.constants if each.name in header]
        sizes, counts = (Counter(c.enum for c in each) for each in (self.crate.constants, shared))
        for each in shared:
            if (
                not each.enum
                or "_" in each.name
                or counts[each.enum] > max(sizes[each.enum] / 2, 1)
            ):
                yield each, header[each.name]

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
            yield from (each for each in found if each.harm > Harm.NOTE)


_known: WeakKeyDictionary[Member, Bindings] = WeakKeyDictionary()


def bindings_of(crate: Member) -> Bindings:
    """The comparison of a member that is a crate with its header."""
    if crate not in _known:
        assert crate.source and crate.header and crate.header.source
        _known[crate] = Bindings(crate.source, crate.header.source)
    return _known[crate]
