"""What stands of the findings about a symbol that has several definitions.

Rules compare a use with every definition that it may reach. Which of them is linked, the inputs
seldom show: a folder may hold two right programs, or one with a stale object or a test's mock.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from attrlint.link.members import Member
from attrlint.link.table import Program
from attrlint.model.findings import SEVERITIES, Finding


class Judged(NamedTuple):
    """A finding that stands."""

    finding: Finding
    # Another definition, with which the same use is right.
    rival: Member | None = None


def judge_rivals(program: Program, findings: Sequence[Finding]) -> Iterator[Judged]:
    """The findings that stand, of some in a program."""
    members = {member.key: member for member in program.members}
    # By symbol, user and definer.
    contested: defaultdict[str, defaultdict[Member, defaultdict[Member, list[Finding]]]]
    contested = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))
    for finding in findings:
        symbol, winners = finding.symbol or "", program.winners(finding.symbol or "")
        user, *others = (
            members.get((at.module, at.part)) for at in (finding.location, *finding.related)
        )
        definers = [member for member in winners if member in others]
        if len(winners) > 1 and definers and user and user in program.users.get(symbol, ()):
            contested[symbol][user][definers[0]].append(finding)
        else:
            yield Judged(finding)
    ties = _Ties(program)
    for symbol, by_user in contested.items():
        yield from _Contest(program, ties, symbol, by_user).standing()


class _Ties:
    """What the symbols show of which members belong together."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self.has_several_mains = len(program.definers.get("main", ())) > 1
        self.needs = cache(self._needs)
        self.is_in_use = cache(self._is_in_use)

    def are_tied(self, first: Member, second: Member) -> bool:
        return first in self.needs(second) or second in self.needs(first)

    def exclude_each_other(self, first: Member, second: Member) -> bool:
        """Whether both have a strong definition of one symbol, which no linker accepts."""
        return first is not second and not _strong_symbols(first).isdisjoint(
            _strong_symbols(second)
        )

    def _needs(self, user: Member) -> set[Member]:
        """The members that alone define something that it declares."""
        declared = (*user.interface.declarations, *user.interface.variable_declarations)
        definers = (self._program.definers.get(symbol, []) for symbol in declared)
        return {members[0] for members in definers if len(members) == 1}

    def _is_in_use(self, member: Member) -> bool:
        """Whether a member is more than a possible second copy of another, which nothing needs."""
        program, symbols = self._program, _strong_symbols(member)
        own = [symbol for symbol in symbols if len(program.winners(symbol)) == 1]
        is_needed = any(symbol in program.users for symbol in own)
        return "main" in symbols or len(own) == len(symbols) or is_needed


class _Contest:
    """One symbol's definitions, and each user's findings against each of them."""

    def __init__(
        self,
        program: Program,
        ties: _Ties,
        symbol: str,
        findings: defaultdict[Member, defaultdict[Member, list[Finding]]],
    ) -> None:
        self._ties = ties
        self._symbol = symbol
        self._users = program.users[symbol]
        self._definers = program.winners(symbol)
        self._findings = findings

    def standing(self) -> Iterator[Judged]:
        for user in list(self._findings):
            possible = [
                definer
                for definer in self._definers
                if not self._ties.exclude_each_other(user, definer)
            ]
            ranked = sorted(
                possible or self._definers, key=lambda definer: self._badness(user, definer)
            )
            closest = ranked[0]
            suspects = [
                definer
                for definer in ranked
                if not self._agree(user, definer) and self._may_meet(user, definer)
            ]
            if suspects and self._agree(user, closest):
                serious = (
                    finding
                    for finding in self._findings[user][suspects[-1]]
                    if finding.severity != "note"
                )
                yield from (Judged(finding, closest) for finding in serious)
            else:
                yield from map(Judged, self._findings[user][closest])

    def _badness(self, user: Member, definer: Member) -> tuple[int, int]:
        findings = self._findings[user][definer]
        return max((SEVERITIES.index(finding.severity) for finding in findings), default=-1), len(
            findings
        )

    def _agree(self, user: Member, definer: Member) -> bool:
        return self._badness(user, definer)[0] < SEVERITIES.index("warning")

    def _may_meet(self, user: Member, definer: Member) -> bool:
        """Whether a user and a definition may be in one program, as far as the symbols show."""
        ties, symbol, needed = self._ties, self._symbol, self._ties.needs(user)
        if symbol in definer.interface.weak or definer in needed:
            return True
        if any(self._agree(user, other) for other in needed.intersection(self._definers)):
            return False
        if ties.has_several_mains and "main" in definer.interface.definitions:
            return False
        if symbol in definer.interface.self_called and ties.is_in_use(definer):
            return ties.are_tied(user, definer)
        return not any(
            self._agree(other, definer)
            and (ties.has_several_mains or ties.is_in_use(other) or not ties.is_in_use(user))
            and not ties.are_tied(user, other)
            for other in self._users
        )


def _strong_symbols(member: Member) -> set[str]:
    interface = member.interface
    return {*interface.definitions, *interface.variables} - interface.weak
