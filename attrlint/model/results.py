"""What a run found, and what it covered."""

from collections.abc import Sequence
from typing import NamedTuple

from attrlint.model.cells import Cell
from attrlint.model.coverage import Coverage
from attrlint.model.errors import InputError
from attrlint.model.findings import Finding, Severity, Waived, at_least, known_severity
from attrlint.model.ids import ModuleId
from attrlint.model.skipped import Skipped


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


class Covered(NamedTuple):
    """One module that was checked."""

    # The id as it is shown.
    path: str
    functions: int
    calls: int
    has_target: bool
    id: ModuleId
    has_rules: bool = True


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
        """The summary still counts them."""
        findings = [each for each in self.findings if each.severity != "note"]
        left_out = self.summary.notes_left_out + len(self.findings) - len(findings)
        return self._replace(
            findings=findings,
            waived=[each for each in self.waived if each.finding.severity != "note"],
            summary=self.summary._replace(notes_left_out=left_out),
        )


def summary_of(modules: Sequence[Covered]) -> Summary:
    return Summary(
        len(modules),
        sum(each.functions for each in modules),
        sum(each.calls for each in modules),
        unknown_targets=sum(not each.has_target for each in modules),
        without_rules=sum(not each.has_rules for each in modules),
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
