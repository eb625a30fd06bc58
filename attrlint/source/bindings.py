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
from attrlint.source.idioms import is_nothing
from attrlint.source.layout import pair_by_name
from attrlint.source.spelling import in_c
from attrlint.targets import target_of


class Match(NamedTuple):
    ours: Declaration
    theirs: Declaration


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
        self._crate, self._headers = crate, headers
        self._target = target_of(crate.described.interface.platform)
        self.matches: list[Match] = []
        # The externs that were probed, and that the headers lack.
        self.undeclared: list[tuple[Declaration, Absence]] = []
        self._match()
        self._named_types = list(self._types_by_name())
        namesakes = {ours.type: theirs.type.bare for ours, theirs in self._named_types}
        comparison = TypeComparison(self._target, namesakes)
        self.type_faults: list[TypeFault] = []
        self.lowered_faults: list[LoweredFault] = []
        self._compare(comparison)
        self.records, self.record_pairs = comparison.records, comparison.record_pairs
        # The crate's names for C's types.
        self.names = comparison.names
        self.constants = list(self._constants_by_name())

    def coverage(self) -> Coverage:
        absences = {extern.symbol: absence for extern, absence in self.undeclared}
        absences |= self._crate.absences
        return Coverage(
            frozenset(match.ours.symbol for match in self.matches),
            {symbol: REASONS[absence.lack] for symbol, absence in sorted(absences.items())},
            is_of_bindings=True,
            types=frozenset("::".join((*record.scope, record.name)) for record in self.records),
            constants=frozenset(constant.name for constant, _ in self.constants),
            sides={match.ours.symbol: "header" for match in self.matches},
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
        theirs = {each.name: each for each in self._headers.declarations}
        theirs |= {each.symbol: each for each in self._headers.declarations}
        exported = {each.symbol for each in self._crate.declarations if each.is_definition}
        for ours in sorted(self._crate.declarations, key=lambda each: each.symbol):
            if ours.symbol in theirs:
                self.matches.append(Match(ours, theirs[ours.symbol]))
            elif not ours.is_definition:
                absence = self._headers.absence_of(ours.symbol)
                self.undeclared.append(
                    (ours, Absence("own") if ours.symbol in exported else absence)
                )

    def _compare(self, comparison: TypeComparison) -> None:
        faults: dict[object, TypeFault] = {}
        holders: defaultdict[object, set[Holder]] = defaultdict(set)
        explained = set()
        # Types come last, for the sake of those that travel as `void *`.
        for match in (*self.matches, *self._named_types):
            holder = "" if match.ours.is_type else match.ours.symbol
            for difference in comparison.differences(holder, match.ours.type, match.theirs.type):
                blamed = blame(difference, *match)
                positions = tuple(each.position for each in blamed.slots)
                # One call of a macro is the place of all that it makes.
                key = blamed.item or holder, blamed.place, positions, difference.cause
                key_with_type = *key, in_c(difference.theirs.bare)
                faults.setdefault(key_with_type, TypeFault(match, difference, blamed, []))
                holders[key_with_type].add(difference.holder)
                if difference.harm > Harm.NOTE and difference.is_in_signature:
                    explained.add(holder)
        self.type_faults += (
            fault._replace(others=self._others(fault, comparison.leading_to(holders[key])))
            for key, fault in faults.items()
        )
        for match in self.matches:
            function = match.ours.type.bare
            by_value = (function.target, *function.params)
            if match.ours.symbol not in explained and not any(map(comparison.is_faulty, by_value)):
                self.lowered_faults += (LoweredFault(match, each) for each in self._lowered(match))

    def _types_by_name(self) -> Iterator[Match]:
        """One name may be chance, so a field's must agree too."""
        theirs = {each.name: each for each in self._headers.types}
        for ours in sorted(self._crate.types, key=lambda each: each.name):
            other = theirs.get(ours.name)
            if other and pair_by_name(ours.type, other.type.bare):
                yield Match(ours, other)

    def _constants_by_name(self) -> Iterator[tuple[Constant, Constant]]:
        """A variant such as `Token::EOF` may share a name by chance, unless most of its enum do."""
        theirs = {each.name: each for each in self._headers.constants}
        shared = [each for each in self._crate.constants if each.name in theirs]
        sizes, counts = (Counter(c.enum for c in each) for each in (self._crate.constants, shared))
        for each in shared:
            if (
                not each.enum
                or "_" in each.name
                or counts[each.enum] > max(sizes[each.enum] / 2, 1)
            ):
                yield each, theirs[each.name]

    def _others(self, fault: TypeFault, holders: set[Holder]) -> list[Declaration]:
        symbols = holders - {fault.match.ours.symbol}
        return [ours for ours, _ in self.matches if ours.symbol in symbols]

    def _lowered(self, match: Match) -> Iterator[Difference]:
        interface, symbol = self._crate.described.interface, match.ours.symbol
        ours = interface.definitions.get(symbol) or interface.declarations.get(symbol)
        theirs = self._headers.described.interface.definitions.get(match.theirs.symbol)
        if ours and theirs:
            # `-> c_void` is lowered as a byte, which nothing reads.
            if is_nothing(match.ours.type.bare.target):
                ours = ours._replace(result=theirs.result)
            found = against_header(theirs, ours, self._target, match.ours.is_definition)
            yield from (each for each in found if each.harm > Harm.NOTE)


_known: WeakKeyDictionary[Member, Bindings] = WeakKeyDictionary()


def bindings_of(crate: Member) -> Bindings:
    """The comparison of a member that is a crate with its header."""
    if crate not in _known:
        assert crate.source and crate.header and crate.header.source
        _known[crate] = Bindings(crate.source, crate.header.source)
    return _known[crate]
