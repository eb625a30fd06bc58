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
        # The modules whose bodies were asked about.
        self.asked: set[ModuleId] = set()
        self._errors: list[InputError] = []
        self._unfinished: list[Unfinished] = []

    def finish(self) -> PartialResult:
        """Let go of the modules, and say what went wrong in reading them again."""
        self.kept.close()
        return PartialResult(errors=self._errors, unfinished=self._unfinished)

    def serve(self, waiting: Mapping[Member, Sequence[Request]]) -> None:
        """A module that can no longer be read gives empty answers, and fails the run."""
        requests = {member.id: asked for member, asked in waiting.items()}
        self.asked.update(requests)
        per_file = Counter(id.file for id in requests)
        keys = {
            id: (per_file[id.file], [(_name(request), request.question) for request in asked])
            for id, asked in requests.items()
        }
        job = Job(partial(_answer, requests), keys, kept=self.kept, result=_Replies)
        is_at_hand = requests.keys() <= self.kept.units.keys()
        options = self._options._replace(jobs=1) if is_at_hand else self._options
        found = scan([self._inputs[file] for file in per_file], options, job)
        replies = {module.origin.id: module.value for module in found.modules}
        errors = {error.path: error for error in found.errors}
        for member, asked in waiting.items():
            id, path = member.id, str(member.id)
            if id not in replies:
                changed = InputError("it changed while it was being checked", None, path, id.file)
                self._errors.append(errors.get(path) or errors.get(id.file) or changed)
            answers, unfinished = replies.get(id) or _Replies([[] for _ in asked], [])
            member.answers.update(zip(asked, answers, strict=True))
            self._unfinished += unfinished


def _name(request: Request) -> str:
    return f"{request.function.__module__}.{request.function.__qualname__}"


def _answer(requests: Mapping[ModuleId, Sequence[Request]], unit: "Unit") -> _Replies:
    from attrlint.run.modules import unfinished_in

    answers = [function(unit, question) for function, question in requests[unit.origin.id]]
    return _Replies(answers, unfinished_in(unit))
