"""`attrlint diff`."""

from typing import Any

import click

import attrlint
from attrlint.cli.console import complain, emit, progress_bar
from attrlint.cli.options import as_paths, compiler_options, format_option, reading_options
from attrlint.model.changes import DiffResult
from attrlint.output.diff import render_json, render_markdown, render_text
from attrlint.support.errors import InputError, OverwriteError, UsageError

_RENDERERS = {"text": render_text, "markdown": render_markdown, "json": render_json}


@click.command()
@click.argument("old", callback=as_paths)
@click.argument("new", callback=as_paths)
@click.option("--hidden", is_flag=True,
              help="Count `hidden` symbols as exported, as in a static library.")  # fmt: skip
@click.option("--strict", is_flag=True, help="Also fail if a parameter may have moved.")
@reading_options
@compiler_options
@format_option(*_RENDERERS)
def diff(
    old: str,
    new: str,
    hidden: bool,
    strict: bool,
    format_name: str,
    output: str | None,
    color: str,
    **values: Any,
) -> None:
    """Compare the exported symbols of two builds or snapshots.

    The status is 1 if a symbol breaks or is removed, and 2 if nothing could be compared.
    """
    try:
        with progress_bar("Reading") as progress:
            result = attrlint.diff(
                old, new, hidden=hidden, progress=progress, outputs=[output or "-"], **values
            )
    except UsageError as error:
        if format_name != "json" or isinstance(error, OverwriteError):
            raise
        result = DiffResult([], [], 0, 0, [InputError(str(error))])
    for problem in result.errors:
        complain(problem)
    emit(_RENDERERS[format_name](result), output, color)
    raise SystemExit(result.exit_status(strict))
