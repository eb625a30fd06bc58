"""`attrlint snapshot`."""

from typing import Any

import click

import attrlint
from attrlint.cli.console import complain, emit, progress_bar, remark_on_skipped
from attrlint.cli.options import as_paths, compiler_options, format_option, reading_options
from attrlint.model.results import Skipped
from attrlint.output.wording import inert_json
from attrlint.support.errors import InputError


@click.command()
@click.argument("paths", nargs=-1, callback=as_paths)
@click.option("--exports-only", is_flag=True,
              help="Leave out the symbols that the build only uses.")  # fmt: skip
@reading_options
@compiler_options
@format_option("json")
def snapshot(
    paths: tuple[str, ...], output: str | None, format_name: str, color: str, **values: Any
) -> None:
    """Save the external ABI of a build, for `diff` and `check`.

    If any input cannot be read, nothing is written and the status is 2.
    """
    skipped: list[Skipped] = []
    try:
        with progress_bar("Reading") as progress:
            text = attrlint.snapshot(
                *paths or ["."],
                on_skipped=skipped.extend,
                progress=progress,
                outputs=[output or "-"],
                **values,
            )
    except (InputError, ExceptionGroup) as error:
        problems = error.exceptions if isinstance(error, ExceptionGroup) else [error]
        for problem in problems:
            complain(problem)
        raise SystemExit(2) from None
    emit(inert_json(text), output)
    remark_on_skipped(skipped)
