"""`attrlint check`."""

from typing import Any

import click

from attrlint.cli.console import complain, emit, progress_bar
from attrlint.cli.options import format_option, options_from, reading_options, rule_options
from attrlint.engine.check import CheckResult, Summary, run_check
from attrlint.errors import InputError, UsageError
from attrlint.findings import SEVERITIES, Severity
from attrlint.inputs import discover
from attrlint.output import text


@click.command()
@click.argument("paths", nargs=-1)
@rule_options
@reading_options
@click.option("--fail-on", type=click.Choice(SEVERITIES), default="warning", show_default=True,
              help="The least severity that gives status 1.")  # fmt: skip
@click.option("--show-notes", is_flag=True, help="Show every note instead of a few for each rule.")
@format_option("text", "concise", "json")
def check(
    paths: tuple[str, ...],
    fail_on: Severity,
    show_notes: bool,
    format_name: str,
    output: str | None,
    color: str,
    **values: Any,
) -> None:
    """Lint files, folders, or - for standard input.

    The status is 0 when clean, 1 with findings, and 2 when something could not be checked.
    """
    inputs, errors = discover(paths or ["."])
    try:
        with progress_bar(sum(source.size for source in inputs)) as progress:
            result = run_check(inputs, options_from(values), progress)
    except UsageError as error:
        if format_name != "json":
            raise
        result = CheckResult([], [InputError(str(error))], Summary(0, 0, 0, 0, 0, False, 0))
    result = result._replace(errors=errors + result.errors)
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
