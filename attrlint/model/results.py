"""What a run found, what it covered, and what it left out."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from attrlint.model.findings import Finding, Severity, Waived, at_least, known_severity
from attrlint.model.ids import ModuleId, ModulePath
from attrlint.model.options import HeaderOptions
from attrlint.support.errors import InputError

# What a field or a literal can be.
Cell = bool | int | str | tuple[str, ...] | None


def spell(value: Cell) -> str:
    """A field's value as text."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, tuple):
        return " ".join(value)
    return "" if value is None else str(value)


NOT_IR = "not IR"
EMPTY = "empty"
MACHINE_CODE = "machine code without IR"
HOST_CODE = "host code without IR"
# What shares a suffix with IR: Flex's C++ scanners are `.ll`, and the calculator's scripts `.bc`.
FLEX_SCANNER = "a Flex scanner"
OTHER_TEXT = "text that is not IR"
PRECOMPILED_HEADER = "a precompiled header"
# It could be a stale copy of the IR beside it.
STRAY_SNAPSHOT = "a snapshot among other files; name it to use it"

_WITHOUT_IR = frozenset(
    {NOT_IR, EMPTY, MACHINE_CODE, HOST_CODE, FLEX_SCANNER, OTHER_TEXT, PRECOMPILED_HEADER}
)


class Skipped(NamedTuple):
    """A file, an archive's member or an embedded image from which no IR was read."""

    id: ModuleId
    # Short, and the same for many.
    reason: str

    @property
    def may_hide_ir(self) -> bool:
        return self.reason not in _WITHOUT_IR


# What a symbol is compared with. Of several, the first counts.
Side = Literal["definition", "header", "library"]


class IndirectCalls(NamedTuple):
    """How many of one module's calls go through a pointer, and were compared with a callee."""

    total: int
    compared: int


class Unfinished(NamedTuple):
    """A search that ran out of steps, so that something was not checked."""

    path: ModulePath
    # None for a search of the whole program.
    function: str | None
    # What was being followed, such as "the sources of `%p`".
    subject: str


class Coverage(NamedTuple):
    """By link name: for IR the external functions that it calls, and for a crate its externs."""

    compared: frozenset[str] = frozenset()
    # Each with the reason.
    uncompared: Mapping[str, str] = {}
    # Only a check of bindings has these.
    is_of_bindings: bool = False
    types: frozenset[str] = frozenset()
    constants: frozenset[str] = frozenset()
    # For each of `compared`.
    sides: Mapping[str, Side] = {}
    # For each module that has any.
    indirect_calls: Mapping[str, IndirectCalls] = {}
    unfinished: Sequence[Unfinished] = ()
    # What was found for each crate for which no header was named.
    found_headers: Sequence[HeaderOptions] = ()
    # A crate's, each with the reason.
    uncompared_types: Mapping[str, str] = {}
    uncompared_constants: Mapping[str, str] = {}

    @property
    def externs(self) -> int:
        return len(self.compared) + len(self.uncompared)


def joined(parts: Iterable[Coverage]) -> Coverage:
    """What one program or target leaves out counts as left out."""
    parts = list(parts)
    uncompared = {name: why for part in reversed(parts) for name, why in part.uncompared.items()}
    sides = {name: side for part in reversed(parts) for name, side in part.sides.items()}
    return Coverage(
        frozenset().union(*(part.compared for part in parts)).difference(uncompared),
        dict(sorted(uncompared.items())),
        any(part.is_of_bindings for part in parts),
        frozenset().union(*(part.types for part in parts)),
        frozenset().union(*(part.constants for part in parts)),
        {name: side for name, side in sides.items() if name not in uncompared},
        dict(
            sorted((entry for part in parts for entry in part.indirect_calls.items()), reverse=True)
        ),
        found_headers=tuple(dict.fromkeys(found for p in parts for found in p.found_headers)),
        uncompared_types=dict(sorted(e for part in parts for e in part.uncompared_types.items())),
        uncompared_constants=dict(
            sorted(e for part in parts for e in part.uncompared_constants.items())
        ),
    )


class Summary(NamedTuple):
    """What a run covered."""

    modules: int = 0
    functions: int = 0
    calls: int = 0
    # External declarations, and how many of them another input defines.
    declarations: int = 0
    resolved: int = 0
    linked: bool = False
    # Modules with no triple, or one that no table matches.
    unknown_targets: int = 0
    # Files, members and images that hold no IR.
    skipped: int = 0
    # Modules left out of a link as identical to an earlier one.
    copies: int = 0
    notes_left_out: int = 0
    # Modules that no selected rule applies to, because of their target.
    without_rules: int = 0
    # Calls through a pointer, and how many of them were compared with a callee.
    indirect_calls: int = 0
    indirect_compared: int = 0
    unfinished_searches: int = 0


class Covered(NamedTuple):
    """One module that was checked."""

    # The id as it is shown.
    path: ModulePath
    functions: int
    calls: int
    has_target: bool
    id: ModuleId
    has_rules: bool = True
    # It was compiled from an entry of a compilation database.
    is_unit: bool = False


class FileHash(NamedTuple):
    path: str
    size: int
    sha256: str


class CheckResult(NamedTuple):
    """The findings come in the order of the inputs."""

    findings: list[Finding]
    # The inputs that could not be checked in full.
    errors: list[InputError]
    summary: Summary
    waived: Sequence[Waived] = ()
    modules: Sequence[Covered] = ()
    # How many of a baseline's findings no longer occur.
    stale_baseline: int = 0
    skipped: Sequence[Skipped] = ()
    coverage: Coverage = Coverage()
    # The path of a baseline of version 1, which listed only one call for some faults.
    outdated_baseline: str | None = None

    def exit_status(self, fail_on: Severity = "warning") -> int:
        known_severity(fail_on)
        if self.errors:
            return 2
        return int(any(at_least(finding.severity, fail_on) for finding in self.findings))

    def without_notes(self) -> "CheckResult":
        """The result less its notes, which the summary still counts."""
        findings = [finding for finding in self.findings if finding.severity != "note"]
        left_out = self.summary.notes_left_out + len(self.findings) - len(findings)
        return self._replace(
            findings=findings,
            waived=[waiver for waiver in self.waived if waiver.finding.severity != "note"],
            summary=self.summary._replace(notes_left_out=left_out),
        )


class QueryResult(NamedTuple):
    """Each row maps the columns to their values."""

    rows: list[dict[str, Cell]]
    columns: tuple[str, ...]
    # How many rows there were before `limit`.
    total: int
    # The inputs that could not be read.
    errors: list[InputError]
    skipped: Sequence[Skipped] = ()

    def exit_status(self) -> int:
        return 2 if self.errors else 0


class Edit(NamedTuple):
    """Replaces the bytes from `start` to `end`. It never adds or removes a line."""

    start: int
    end: int
    # A convention goes before result attributes inserted at the same place.
    rank: int
    text: bytes


class FileChange(NamedTuple):
    """One file before and after. Both have the same number of lines."""

    path: str
    before: bytes
    after: bytes


class FixResult(NamedTuple):
    changes: list[FileChange]
    # What a check finds once the changes are made.
    result: CheckResult
    # How many findings they remove.
    findings: int
