"""`attrlint check`."""

from typing import Any

import click

from attrlint.cli.console import complain, emit, progress_bar
from attrlint.cli.options import format_option, project_from, project_options
from attrlint.engine.check import CheckResult, Summary
from attrlint.engine.project import check_project
from attrlint.errors import InputError, UsageError
from attrlint.findings import Severity
from attrlint.output import text


@click.command()
@click.argument("paths", nargs=-1)
@project_options
@click.option("--show-notes", is_flag=True, help="Show every note instead of a few for each rule.")
@format_option("text", "concise", "json")
def check(
    paths: tuple[str, ...],
    show_notes: bool,
    format_name: str,
    output: str | None,
    color: str,
    **values: Any,
) -> None:
    """Lint files, folders, or - for standard input.

    The status is 0 when clean, 1 with findings, and 2 when something could not be checked.
    """
    fail_on: Severity = "warning"
    try:
        project = project_from(paths, values)
        fail_on = project.config.fail_on
        with progress_bar(project.size) as progress:
            result = check_project(project, progress)
    except UsageError as error:
        if format_name != "json":
            raise
        result = CheckResult([], [InputError(str(error))], Summary())
    for problem in result.errors:
        complain(problem)
    emit(_render(result, format_name, show_notes), output, color)
    raise SystemExit(result.exit_status(fail_on))


def _render(result: CheckResult, format_name: str, show_notes: bool) -> str:
    if format_name == "json":
        from attrlint.output import json

        return json.render(result)
    if format_name == "concise":
        return text.render_concise(result)
    return text.render(result, show_notes)
