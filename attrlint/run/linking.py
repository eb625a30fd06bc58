"""Join what was read into a link and run its rules, unless an earlier run's outcome still holds."""

import os
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import NamedTuple, TypeVar

from attrlint.cache.results import Results, key_of
from attrlint.link.members import Member
from attrlint.link.rounds import Link
from attrlint.model.declarations import Probed
from attrlint.model.findings import Finding
from attrlint.model.ids import ModuleId
from attrlint.model.interfaces import Described
from attrlint.model.options import Options
from attrlint.run.jobs import Visited
from attrlint.run.link_basis import Basis, basis_of, if_still_true
from attrlint.run.requests import Rereader
from attrlint.run.results import Checked, CheckSettings, PartialResult, merged

T = TypeVar("T")


class Guess(NamedTuple):
    """What a module's provisional finding is about. The link may show that side."""

    module: ModuleId | None
    symbol: str
    # It guesses at the callers of a definition, and not at the definition of a callee.
    is_about_callers: bool


class LinkOutcome(NamedTuple):
    result: PartialResult
    settled: Sequence[Guess]


class _Record(NamedTuple):
    outcome: LinkOutcome
    basis: Basis


def guess_of(finding: Finding) -> Guess | None:
    if not (finding.provisional and finding.symbol):
        return None
    return Guess(
        finding.location.module, finding.symbol, finding.parameter == 0 and not finding.related
    )


class Linker:
    def __init__(
        self,
        modules: Sequence[Visited[Checked]],
        described: Sequence[Described | Probed],
        settings: CheckSettings,
        options: Options,
        rereader: Rereader,
    ) -> None:
        self._modules = [(m, m.value.link_part) for m in modules if m.value.link_part]
        self._described = described
        self._settings = settings
        self._options = options
        self._rereader = rereader

    @cached_property
    def link(self) -> Link:
        members = []
        for (origin, checked, _), link_part in self._modules:
            interface, facts = link_part.value()
            members.append(
                Member(origin.id, interface, facts=facts, stands_alone=checked.stands_alone)
            )
        return Link([*members, *map(Member.without_bodies, self._described)])

    def run(self, task: Callable[[Link], T]) -> T:
        """The result of something that may make requests."""
        return self.link.run([partial(task, self.link)], self._rereader.serve)[0]

    def outcome(self, own: Sequence[Finding]) -> tuple[PartialResult, set[Guess]]:
        """What the link adds to the modules' own findings, and which guesses it settles."""
        guesses = list(dict.fromkeys(filter(None, map(guess_of, own))))
        result, settled = self._recalled_or_linked(guesses)
        self._rereader.kept.close()
        return result, set(settled)

    def _recalled_or_linked(self, guesses: Sequence[Guess]) -> LinkOutcome:
        # Headers and snapshots are not among what a record was made from.
        cache = None if self._described or self._options.headers.headers else self._options.cache
        if cache is None:
            return self._linked(guesses)
        records = Results(cache, _Record, self._settings, self._options.target)
        places = [(module.origin, module.value.stands_alone) for module, _ in self._modules]
        key = key_of(os.getcwd(), places, guesses)  # noqa: PTH109
        known: _Record | None = records.load(key)
        if known and (basis := if_still_true(known.basis, self._modules, self._rereader)):
            record = known._replace(basis=basis)
        else:
            record = _Record(self._linked(guesses), basis_of(self.link, self._modules))
        if record != known:
            records.save(key, record)
        return record.outcome

    def _linked(self, guesses: Sequence[Guess]) -> LinkOutcome:
        from attrlint.lints.running import check_link
        from attrlint.run.coverage import coverage_of

        link, rules, parts = self.link, self._settings.rules, []
        has_headers = bool(self._options.headers.headers or self._options.crate)
        if has_headers:
            from attrlint.run.headers import attach_headers

            parts.append(attach_headers(link.members, self._options))
        parts.append(PartialResult(check_link(rules, link, self._rereader.serve)))
        is_for_audit = self._settings.is_for_audit
        parts.append(self.run(lambda link: coverage_of(link, is_for_audit, has_headers)))
        members: dict[ModuleId | None, Member] = {member.id: member for member in link.members}
        settled = [
            g for g in guesses if g.module in members and _settles(link, members[g.module], g)
        ]
        return LinkOutcome(merged([*parts, self._rereader.take_problems()]), settled)


def _settles(link: Link, member: Member, guess: Guess) -> bool:
    """Whether the link holds the other side. A header outranks the table of the C library too."""
    program, symbol = link.program_of[member], guess.symbol
    if member.header and (member.header.function(symbol) or member.header.variable(symbol)):
        return True
    if guess.is_about_callers:
        return any(user.calls(symbol) for user in program.users.get(symbol, ()))
    return not member.stands_alone and any(d.function(symbol) for d in program.winners(symbol))
