"""`attrlint lower`."""

from typing import Any

import click

from attrlint import Project
from attrlint.cli.console import complain, emit, remark, stopwatch
from attrlint.cli.options import cache_options, config_options, format_option, header_options
from attrlint.model.lowering import LowerResult
from attrlint.output.lowering import render_json, render_llvm, render_text, skipped_lines
from attrlint.support.errors import InputError, OverwriteError, UsageError

_RENDERERS = {"text": render_text, "json": render_json, "llvm": render_llvm}


@click.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.option("--target", multiple=True, metavar="TRIPLE",
              help="Lower for this triple; repeat it for more. [default: clang's]")  # fmt: skip
@header_options
@config_options
@cache_options
@format_option(*_RENDERERS)
def lower(
    names: tuple[str, ...], format_name: str, output: str | None, color: str, **values: Any
) -> None:
    """Show how a header's functions are declared in IR, and where their values travel.

    Without names, it shows every function that the headers themselves declare. `llvm` is a module
    of declarations, for one target. The status is 2 if a function or a header cannot be lowered.
    """
    try:
        if format_name == "llvm" and len(set(values["target"])) > 1:
            raise UsageError("a module has one target; with --format llvm, give --target once")
        with stopwatch():
            result = Project(outputs=[output or "-"], **values).lower(*names)
    except UsageError as error:
        if format_name != "json" or isinstance(error, OverwriteError):
            raise
        result = LowerResult(errors=[InputError(str(error))])
    # A build that reads the module must not be handed a part of it.
    if format_name == "json" or (
        result.functions and not (format_name == "llvm" and result.errors)
    ):
        emit(_RENDERERS[format_name](result), output, color)
    if format_name != "json":
        for line in skipped_lines(result):
            remark(line)
    for problem in result.errors:
        complain(problem)
    raise SystemExit(result.exit_status())
