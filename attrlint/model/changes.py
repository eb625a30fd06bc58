"""What became of a build's exported symbols."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from attrlint.model.results import Skipped
from attrlint.support.errors import InputError

Status = Literal["breaking", "removed", "compatible", "added"]
# From the most serious to the least.
STATUSES: tuple[Status, ...] = ("breaking", "removed", "compatible", "added")


class Reason(NamedTuple):
    message: str
    # What follows from it on the target.
    why: str = ""
    # In the old signature, from 1; 0 is the result and None the whole function.
    parameter: int | None = None
    is_breaking: bool = False


class Change(NamedTuple):
    """What became of one exported function or variable."""

    symbol: str
    status: Status
    reasons: tuple[Reason, ...]
    triple: str
    # Both sides as IR, or None where there is no such side.
    old: str | None
    new: str | None


class BackendWarning(NamedTuple):
    """A parameter that may have moved, where a build does not say which LLVM it is for."""

    symbol: str
    parameter: int
    message: str
    triple: str


class DiffResult(NamedTuple):
    """The changes come with the most serious first."""

    changes: list[Change]
    warnings: list[BackendWarning]
    unchanged: int
    # Symbols left out for their `hidden` visibility.
    hidden: int
    # Why nothing was compared. One unread module is enough, since it would look removed.
    errors: list[InputError]
    skipped: Sequence[Skipped] = ()
    # Variables left out because the other side is a snapshot of version 1, which has none.
    unlisted: int = 0
    # What these two sides cannot show, in sentences.
    caveats: Sequence[str] = ()

    def exit_status(self, strict: bool = False) -> int:
        """2 if nothing was compared; 1 for a break or a removal, and with `strict` a warning."""
        if self.errors:
            return 2
        breaks = any(change.status in ("breaking", "removed") for change in self.changes)
        return int(breaks or (strict and bool(self.warnings)))
