"""Write the result of a check or an audit: in which formats, to where, and with which notes."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import click
from click.core import ParameterSource

from attrlint.cli.console import complain, emit, remark
from attrlint.cli.options import format_option, together
from attrlint.model.findings import Severity
from attrlint.model.results import CheckResult, Summary
from attrlint.output import check
from attrlint.output.documents import Document, Settings
from attrlint.output.wording import counted, printable
from attrlint.support.errors import InputError, OverwriteError, UsageError

if TYPE_CHECKING:
    from attrlint import Audit, Project

F = TypeVar("F", bound=Callable[..., Any])

# The formats that only an audit can fill.
PAGES = ("html", "markdown")
# An audit's JSON is that of a check, with further keys.
_OF_AUDITS = (*PAGES, "json")

_STATISTICS = "statistics"
_FORMAT_OF_SUFFIX = {".html": "html", ".htm": "html", ".md": "markdown", ".json": "json"}


class Destination(NamedTuple):
    format_name: str
    # `-` is standard output.
    path: str


def writing_options(formats: Sequence[str]) -> Callable[[F], F]:
    """The options that say what to write and where. Pass the values to `take_writer`."""
    return together(
        format_option(*formats),
        click.option("--also", multiple=True, metavar="FORMAT=FILE",
                     callback=partial(_destinations, click.Choice(formats)),
                     help="Write another format from the same run; - is standard output."),
        click.option("--show-notes/--no-notes", default=None,
                     help="List every note and skipped file, or leave out the notes. "
                          "[default: some of each rule for people, all for programs]"),
        click.option("--exit-zero", is_flag=True,
                     help="Give status 0 even with findings; 2 stays 2."),
    )  # fmt: skip


def check_writing_options(*pages: str) -> Callable[[F], F]:
    """The writing options of a command whose result is a check's.

    Pass the values to `take_writer`.
    """
    return together(
        writing_options((*check.FORMATS, *pages)),
        click.option("--statistics", is_flag=True, help="Count the findings of each rule."),
    )


def follow_suffix(values: dict[str, Any]) -> None:
    """Without --format, let the name of the output choose."""
    if click.get_current_context().get_parameter_source("format_name") is ParameterSource.DEFAULT:
        suffix = PurePath(values["output"] or "").suffix.lower()
        values["format_name"] = _FORMAT_OF_SUFFIX.get(suffix, values["format_name"])


class Writer(NamedTuple):
    """Writes a command's outputs.

    Each method names what went wrong on standard error, and returns the exit status.
    """

    main: Destination
    also: tuple[Destination, ...]
    color: str
    show_notes: bool | None
    statistics: bool
    exit_zero: bool

    @property
    def has_page(self) -> bool:
        return any(destination.format_name in _OF_AUDITS for destination in (self.main, *self.also))

    def check(self, result: CheckResult, project: Project, audit: Audit | None = None) -> int:
        """Write a check's result. A page needs the audit that holds the result."""
        result, main = self._with_wanted_notes(result, project.fail_on), self.main
        settings = Settings(project.rules(selected=True), project.fail_on, bool(self.show_notes))
        if self.statistics and main.format_name in check.FOR_PEOPLE:
            main = main._replace(format_name=_STATISTICS)
        render = partial(_as_check_or_page, result=result, audit=audit, settings=settings)
        status = self._write([main, *self.also], render, result, project.fail_on)
        if self.statistics and main.format_name != _STATISTICS:
            remark("".join(render(_STATISTICS).pieces).rstrip())
        return status

    def aside(self, result: CheckResult, project: Project) -> int:
        """Write a check as text on standard error, where standard output is taken."""
        result = self._with_wanted_notes(result, project.fail_on)
        render = partial(check.render, result=result, settings=Settings({}))
        status = self._write([], render, result, project.fail_on)
        remark("".join(render("text").pieces).rstrip())
        return status

    def audit(self, audit: Audit) -> int:
        from attrlint.output import report

        audit = audit._replace(result=self._with_wanted_notes(audit.result, audit.fail_on))
        rules = {rule.id: rule for rule in audit.rules_run}
        settings = Settings(rules, audit.fail_on, bool(self.show_notes))
        render = partial(report.render, audit=audit, settings=settings)
        return self._write([self.main, *self.also], render, audit.result, audit.fail_on)

    def refusal(self, error: UsageError) -> int:
        """Write a usage error to the outputs, so that none is missing or left from an old run."""
        return self._refuse(error, partial(_as_check_or_page, result=_refused(error), audit=None))

    def audit_refusal(self, error: UsageError) -> int:
        from attrlint.model.audits import Audit
        from attrlint.output import report

        return self._refuse(error, partial(report.render, audit=Audit(_refused(error))))

    def softened(self, status: int) -> int:
        return 0 if self.exit_zero and status == 1 else status

    def _with_wanted_notes(self, result: CheckResult, fail_on: Severity) -> CheckResult:
        return result.without_notes() if self.show_notes is False and fail_on != "note" else result

    def _refuse(self, error: UsageError, render: Callable[..., Document]) -> int:
        complain(error)
        if isinstance(error, OverwriteError):
            return 2
        for destination in (self.main, *self.also):
            # A person at the terminal has the message already.
            if destination.path != "-" or destination.format_name not in check.FOR_PEOPLE:
                self._emit(render(destination.format_name, settings=Settings({})), destination)
        return 2

    def _write(
        self,
        destinations: Sequence[Destination],
        render: Callable[[str], Document],
        result: CheckResult,
        fail_on: Severity,
    ) -> int:
        for problem in result.errors:
            complain(problem)
        written = [
            self._emit(render(destination.format_name), destination) for destination in destinations
        ]
        return self.softened(result.exit_status(fail_on)) if all(written) else 2

    def _emit(self, document: Document, destination: Destination) -> bool:
        try:
            emit(document.pieces, destination.path, self.color)
        except UsageError as error:
            complain(error)
            return False
        if document.notice:
            remark(f"attrlint: {document.notice}")
        return True


def take_writer(values: dict[str, Any]) -> Writer:
    """Replace the writing options' values with the API's `outputs`."""
    main = Destination(values.pop("format_name"), values.pop("output") or "-")
    also: tuple[Destination, ...] = values.pop("also")
    taken = set()
    for _, path in (main, *also):
        name = "standard output" if path == "-" else os.path.realpath(path)
        if name in taken and name != os.devnull:
            raise UsageError(f"two formats would be written to {name}")
        taken.add(name)
    values["outputs"] = [destination.path for destination in (main, *also)]
    return Writer(
        main,
        also,
        values.pop("color"),
        values.pop("show_notes"),
        values.pop("statistics", False),
        values.pop("exit_zero"),
    )


def tell_of_baseline(result: CheckResult, path: str) -> int:
    """Say what `--write-baseline` did, and return the exit status."""
    for problem in result.errors:
        complain(problem)
    if result.errors:
        raise UsageError(f"{path} was not written, because the check was incomplete")
    remark(f"Wrote {counted(len(result.findings), 'finding')} to {printable(path)}.")
    return 0


def _as_check_or_page(
    name: str, result: CheckResult, audit: Audit | None, settings: Settings
) -> Document:
    if name not in (_OF_AUDITS if audit else PAGES):
        return check.render(name, result, settings)
    from attrlint.model.audits import Audit
    from attrlint.output import report

    return report.render(name, audit._replace(result=result) if audit else Audit(result), settings)


def _refused(error: UsageError) -> CheckResult:
    return CheckResult([], [InputError(str(error))], Summary())


def _destinations(
    formats: click.Choice[str], context: click.Context, option: click.Parameter, pairs: list[str]
) -> tuple[Destination, ...]:
    found = []
    for name, _, path in (pair.partition("=") for pair in pairs):
        if not path:
            raise click.BadParameter("give FORMAT=FILE, such as sarif=attrlint.sarif")
        found.append(Destination(formats.convert(name, option, context), path))
    return tuple(found)
