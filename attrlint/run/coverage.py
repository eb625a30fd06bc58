"""What each external symbol and indirect call was compared with, and which with nothing."""

from collections.abc import Container, Iterable

from attrlint.analysis.callbacks.mismatches import compared_calls, unfinished_searches
from attrlint.analysis.calls.coverage import CalledFunctions
from attrlint.link.members import Member
from attrlint.link.rounds import Link
from attrlint.model.declarations import REASONS
from attrlint.model.results import Coverage, IndirectCalls, Side, joined
from attrlint.run.results import Declared, PartialResult

_UNLINKED = "defined by another input, but the two were not linked"
_UNKNOWN = "no input defines it, and no header was given"
_UNREAD = "the headers could not be read"


def coverage_of(link: Link, is_for_audit: bool, has_headers: bool) -> PartialResult:
    crates = [member for member in link.members if member.source]
    if crates:
        from attrlint.source.bindings import bindings_of

        found = (bindings_of(crate).coverage() for crate in crates if crate.header)
        return PartialResult(coverage=joined(found))
    sides = _Counterparts(link, _UNREAD if has_headers else _UNKNOWN)
    followed, indirect, uses = compared_calls(link), {}, []
    for member in link.members:
        called = member.fact(CalledFunctions) or CalledFunctions()
        symbols = filter(member.interface.declarations.__contains__, member.interface.calls)
        uses.append((member, symbols, called.in_library))
        if called.indirect:
            indirect[str(member.id)] = IndirectCalls(
                called.indirect, max(called.proved, followed[member])
            )
    result = PartialResult(
        declared=[
            sides.declared(is_linked) for is_linked in {not m.stands_alone for m in link.members}
        ],
        coverage=sides.coverage(uses)._replace(indirect_calls=indirect),
        unfinished=unfinished_searches(link),
    )
    if not is_for_audit:
        return result
    return result._replace(
        variable_coverage=sides.coverage(
            (m, m.interface.variable_declarations, ()) for m in link.members
        ),
        unresolved=[
            (symbol, str(member.id))
            for member in link.members
            for symbol in member.interface.declarations
            if symbol not in sides.defined_for(member)
        ],
    )


class _Counterparts:
    """What there is to compare each member's symbols with."""

    def __init__(self, link: Link, reason_without_header: str) -> None:
        self._link = link
        self._reason = reason_without_header
        apart = (link.program_of[member] for member in link.members if member.stands_alone)
        self._defined_apart = {symbol for program in apart for symbol in program.definers}

    def defined_for(self, member: Member) -> Container[str]:
        """The symbols defined for a member; if it stands alone, those that a link would find."""
        return (
            self._defined_apart if member.stands_alone else self._link.program_of[member].definers
        )

    def declared(self, is_linked: bool) -> Declared:
        members = [member for member in self._link.members if member.stands_alone != is_linked]
        resolved = (
            sum(map(self.defined_for(m).__contains__, m.interface.declarations)) for m in members
        )
        return Declared(
            sum(len(m.interface.declarations) for m in members), sum(resolved), is_linked
        )

    def coverage(self, uses: Iterable[tuple[Member, Iterable[str], Container[str]]]) -> Coverage:
        """The coverage of each member's symbols, given those that the C library's table has."""
        sides: dict[str, Side] = {}
        uncompared: dict[str, str] = {}
        for member, symbols, in_library in uses:
            defined, header = self.defined_for(member), member.header
            for symbol in symbols:
                if symbol in defined and not member.stands_alone:
                    sides[symbol] = "definition"
                elif header and (header.function(symbol) or header.variable(symbol)):
                    sides[symbol] = "header"
                elif symbol in in_library:
                    sides[symbol] = "library"
                elif symbol in defined:
                    uncompared[symbol] = _UNLINKED
                elif header and header.source:
                    uncompared[symbol] = REASONS[header.source.absence_of(symbol).lack]
                else:
                    uncompared[symbol] = self._reason
        sides = {symbol: side for symbol, side in sides.items() if symbol not in uncompared}
        return Coverage(frozenset(sides), dict(sorted(uncompared.items())), sides=sides)
