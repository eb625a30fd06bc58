"""Lower the functions of some headers for each of several targets."""

from collections import defaultdict
from collections.abc import Sequence

from attrlint.model.declarations import files_read
from attrlint.model.lowering import LowerResult
from attrlint.model.options import Options
from attrlint.source.languages.c.lowering import lower_headers
from attrlint.support.errors import InputError, distinct_errors


def run_lowering(options: Options, triples: Sequence[str], names: Sequence[str]) -> LowerResult:
    """A target that fails does not stop the others. Without any, it is clang's own."""
    results = {triple: _on_target(options, triple, names) for triple in triples or [""]}
    parts = results.values()
    return LowerResult(
        [function for part in parts for function in part.functions],
        [target for part in parts for target in part.targets],
        _errors(results),
        [left_out for part in parts for left_out in part.skipped],
        list(dict.fromkeys(file for part in parts for file in part.files)),
    )


def _on_target(options: Options, triple: str, names: Sequence[str]) -> LowerResult:
    try:
        return lower_headers(options, triple, names)
    except InputError as error:
        return LowerResult(errors=[error], files=sorted(files_read((), [error])))


def _errors(results: dict[str, LowerResult]) -> list[InputError]:
    """The errors on all targets.

    An error about a function names its targets, unless it is the same on all that were read.
    """
    read = {triple: result for triple, result in results.items() if result.targets}
    triples: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for triple, result in read.items():
        for error in result.errors:
            triples[error.path, error.message].append(triple)
    unread = [error for result in results.values() if not result.targets for error in result.errors]
    return distinct_errors(unread) + [
        InputError(message if len(on) == len(read) else f"on {', '.join(on)}, {message}", path=path)
        for (path, message), on in triples.items()
    ]
