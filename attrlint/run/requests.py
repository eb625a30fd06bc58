"""Serve a round of the link's requests, by reading each module that they name once more."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from attrlint.link.members import Member, Request
from attrlint.model.ids import ModuleId
from attrlint.model.options import Options
from attrlint.model.results import Unfinished
from attrlint.readers.inputs import Input
from attrlint.run.jobs import Job, KeptModules
from attrlint.run.results import PartialResult
from attrlint.run.scan import scan
from attrlint.support.errors import InputError

if TYPE_CHECKING:
    from attrlint.analysis.unit import Unit


class _Replies(NamedTuple):
    # One for each request.
    answers: list[list[object]]
    unfinished: list[Unfinished]


class Rereader:
    def __init__(self, inputs: Sequence[Input], options: Options) -> None:
        self._inputs = {source.path: source._replace(folder=None) for source in inputs}
        self._options = options._replace(progress=None)
        self.kept = KeptModules(has_one_input=len(inputs) == 1)
        self._errors: list[InputError] = []
        self._unfinished: list[Unfinished] = []

    def take_problems(self) -> PartialResult:
        """The errors in reading modules again, and the searches that ran out, since last asked."""
        problems = PartialResult(errors=self._errors, unfinished=self._unfinished)
        self._errors, self._unfinished = [], []
        return problems

    def serve(self, waiting: Mapping[Member, Sequence[Request]]) -> None:
        """Put an answer to each request in its member."""
        answers = self.answers({member.id: asked for member, asked in waiting.items()})
        for member, asked in waiting.items():
            member.answers.update(zip(asked, answers[member.id], strict=True))

    def answers(
        self, requests: Mapping[ModuleId, Sequence[Request]]
    ) -> dict[ModuleId, list[list[object]]]:
        """A module that can no longer be read gives empty answers, and fails the run."""
        per_file = Counter(id.file for id in requests)
        keys = {
            id: (per_file[id.file], [request.named() for request in asked])
            for id, asked in requests.items()
        }
        job = Job(partial(_answer, requests), keys, kept=self.kept, result=_Replies)
        is_at_hand = requests.keys() <= self.kept.units.keys()
        options = self._options._replace(jobs=1) if is_at_hand else self._options
        found = scan([self._inputs[file] for file in per_file], options, job)
        replies = {module.origin.id: module.value for module in found.modules}
        errors = {error.path: error for error in found.errors}
        for id, asked in requests.items():
            if id not in replies:
                changed = InputError(
                    "it changed while it was being checked", None, str(id), id.file
                )
                self._errors.append(errors.get(str(id)) or errors.get(id.file) or changed)
                replies[id] = _Replies([[] for _ in asked], [])
            self._unfinished += replies[id].unfinished
        return {id: replies[id].answers for id in requests}


def _answer(requests: Mapping[ModuleId, Sequence[Request]], unit: "Unit") -> _Replies:
    from attrlint.run.modules import unfinished_in

    answers = [function(unit, question) for function, question in requests[unit.origin.id]]
    return _Replies(answers, unfinished_in(unit))
