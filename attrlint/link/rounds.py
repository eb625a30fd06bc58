"""A link as rules see it, and the rounds in which their requests for bodies are served."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, wraps
from typing import TypeVar, cast

from attrlint.link.members import Member, Request
from attrlint.link.table import Pair, Program, programs_of

T = TypeVar("T")

# Reads each member's module once, and puts an answer to each of its requests in `answers`.
Server = Callable[[Mapping[Member, Sequence[Request]]], None]


class Link:
    """All the inputs of one run, sorted into programs."""

    def __init__(self, members: Sequence[Member]) -> None:
        # Where a tie is broken, the order of the inputs must not decide.
        self.members = sorted(
            members, key=lambda member: (member.described is not None, str(member.id))
        )
        self.programs = programs_of(self.members)
        self.program_of: dict[Member, Program] = {
            member: program for program in self.programs for member in program.members
        }
        self._waiting: defaultdict[Member, dict[Request, None]] = defaultdict(dict)
        # How often something was found to wait for an answer.
        self._waits = 0
        self._finished: dict[object, object] = {}
        self._unfinished: dict[object, object] = {}
        for member in members:
            member.on_request = self._note_request

    @cached_property
    def pairs(self) -> list[Pair]:
        return [pair for program in self.programs for pair in program.pairs]

    def must_wait(self) -> bool:
        """Whether any request is unanswered. If so, whoever asks this runs again later."""
        self._waits += bool(self._waiting)
        return bool(self._waiting)

    def run(self, tasks: Sequence[Callable[[], T]], serve: Server) -> list[T]:
        """Each task's result, from the first of its runs in which it waited for no answer."""
        results: dict[int, T] = {}
        while True:
            for index, task in enumerate(tasks):
                if index not in results:
                    before, result = self._waits, task()
                    if self._waits == before:
                        results[index] = result
            if not self._waiting:
                return [results[index] for index in range(len(tasks))]
            serve({member: list(requests) for member, requests in self._waiting.items()})
            self._waiting.clear()
            self._unfinished.clear()

    def shared(self, analysis: Callable[["Link"], T]) -> T:
        """An analysis's result, which is kept for good unless it waited for an answer."""
        if analysis in self._unfinished:
            self._waits += 1
            return cast(T, self._unfinished[analysis])
        if analysis not in self._finished:
            before, result = self._waits, analysis(self)
            (self._finished if self._waits == before else self._unfinished)[analysis] = result
            return result
        return cast(T, self._finished[analysis])

    def _note_request(self, member: Member, request: Request) -> None:
        self._waiting[member][request] = None
        self._waits += 1


def once_per_link(analysis: Callable[[Link], T]) -> Callable[[Link], T]:
    """Share an analysis between the rules of one link."""
    return wraps(analysis)(lambda link: link.shared(analysis))
