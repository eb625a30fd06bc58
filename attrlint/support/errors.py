"""The two ways in which a run can be incomplete."""

from collections.abc import Iterable


class InputError(Exception):
    """One input cannot be read. The others can still be checked."""

    def __init__(
        self, message: str, line: int | None = None, path: str = "", file: str = ""
    ) -> None:
        super().__init__(message, line, path, file or path)
        self.message = message
        self.line = line
        self.path = path
        # The file on disk, where `path` names a module inside it.
        self.file = file or path

    def __str__(self) -> str:
        place = self.path if self.line is None else f"{self.path}:{self.line}"
        return f"{place}: {self.message}" if place else self.message


class UsageError(Exception):
    """The request itself is wrong, such as an unknown rule name."""


class OverwriteError(UsageError):
    """A file that was to be written is one that attrlint reads."""

    def __init__(self, path: str) -> None:
        super().__init__(f"cannot write {path}: it is an input, or could be one")


def distinct_errors(errors: Iterable[InputError]) -> list[InputError]:
    return list({error.args: error for error in errors}.values())


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A suggestion to append to an error message, or nothing."""
    from difflib import get_close_matches

    close = get_close_matches(word, list(known), n=1)
    return f"; did you mean `{close[0]}`?" if close else ""
