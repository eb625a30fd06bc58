"""`--format github`: workflow commands that become annotations, and the summary for the log."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain

from attrlint.model.results import CheckResult
from attrlint.output.annotations import Place, Repository, description, worst_first
from attrlint.output.documents import Document, Settings, of_lines
from attrlint.output.summary import closing_lines
from attrlint.output.wording import printable

# The runner's limits. Further annotations of a kind go to the log alone.
_ANNOTATIONS_OF_A_KIND = 10
_LONGEST_MESSAGE = 4096

_COMMANDS = {"error": "error", "warning": "warning", "note": "notice"}
_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY = _MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def render(result: CheckResult, settings: Settings) -> Document:
    commands = _commands(result, Repository())
    return of_lines(chain(commands, closing_lines(result), _unannotated(result)))


def _commands(result: CheckResult, repository: Repository) -> Iterator[str]:
    """The worst first. The log shows only the message, so that repeats the place and the rule."""
    for error in result.errors:
        place = Place(error.path and repository.file(error.file), error.line)
        yield _command("error", place, "attrlint could not check this", printable(str(error)))
    for index in worst_first(result.findings):
        finding = result.findings[index]
        place = repository.place(finding.location)
        heading = printable(f"{place}: [{finding.rule}] ")
        message = heading + "\n".join(description(finding, repository))
        yield _command(_COMMANDS[finding.severity], place, f"attrlint ({finding.rule})", message)


def _command(name: str, place: Place, title: str, message: str) -> str:
    properties = {"file": place.path, "line": place.line, "col": place.column, "title": title}
    listed = ",".join(
        f"{key}={printable(str(value).translate(_PROPERTY))}"
        for key, value in properties.items()
        if value
    )
    if len(message) > _LONGEST_MESSAGE:
        message = message[: _LONGEST_MESSAGE - 3] + "..."
    return f"::{name} {listed}::{message.translate(_MESSAGE)}"


def _unannotated(result: CheckResult) -> Iterator[str]:
    counts = Counter(finding.severity for finding in result.findings)
    counts["error"] += len(result.errors)
    if more := sum(max(count - _ANNOTATIONS_OF_A_KIND, 0) for count in counts.values()):
        yield (
            f"GitHub annotates only the first {_ANNOTATIONS_OF_A_KIND} of each severity, "
            f"which leaves {more:,} in this log alone."
        )
