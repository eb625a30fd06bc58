"""`attrlint query`."""

import shutil
from collections.abc import Callable, Sequence
from typing import Any

import click

import attrlint
from attrlint.cli.console import complain, emit, progress_bar, remark, remark_on_skipped
from attrlint.cli.options import (
    as_names,
    as_paths,
    compiler_options,
    format_option,
    reading_options,
)
from attrlint.output import tables

_RENDERERS: dict[str, Callable[[Sequence[str], tables.Rows], str]] = {
    "table": tables.render_table,
    "markdown": tables.render_markdown,
    "csv": tables.render_csv,
    "json": tables.render_json,
}
_USUAL_COLUMNS = (
    "site", "symbol", "function", "parameter", "type", "attrs", "size", "path", "line",
)  # fmt: skip
# A pipe's reader may search for a name, so its table stays whole if any terminal could show it.
_WIDEST_TERMINAL, _USUAL_TERMINAL = 200, 120


@click.command()
@click.argument("expression")
@click.argument("paths", nargs=-1, callback=as_paths)
@click.option("--columns", multiple=True, callback=as_names, metavar="FIELDS",
              help="The comma-separated fields to show.")  # fmt: skip
@click.option("--sort", multiple=True, callback=as_names, metavar="FIELDS",
              help="Sort by these; `-size` puts the largest first.")  # fmt: skip
@click.option("--count-by", multiple=True, callback=as_names, metavar="FIELDS",
              help="Count the rows for each value of these.")  # fmt: skip
@click.option("--limit", type=click.IntRange(min=0), metavar="N", help="Show only the first rows.")
@reading_options
@compiler_options
@format_option(*_RENDERERS)
def query(
    expression: str,
    paths: tuple[str, ...],
    columns: tuple[str, ...],
    format_name: str,
    output: str | None,
    color: str,
    **values: Any,
) -> None:
    """List the parameters and results that match an expression.

    \b
    attrlint query 'byval and size > 64' build/ --sort -size
    attrlint query 'site == "call" and callee.signext and not signext' build/
    attrlint query 'sret and symbol =~ "^_ZN4core"' build/ --count-by symbol

    Names are attributes, such as `byval`, and these fields: site, symbol, demangled, function,
    parameter, type, attrs, pointee, size, alignment, addrspace, convention, variadic, linkage,
    exported, intrinsic, kernel, indirect, target, path, line and source. On a call, `callee.X`
    asks the callee, and `effective.X` includes what the call inherits from it.
    """
    is_wide = bool(values["count_by"]) or format_name == "json"
    columns = columns or (() if is_wide else _USUAL_COLUMNS)
    with progress_bar("Reading") as progress:
        result = attrlint.query(
            expression,
            *paths or ["."],
            columns=columns,
            progress=progress,
            outputs=[output or "-"],
            **values,
        )
    for problem in result.errors:
        complain(problem)
    rows = [list(row.values()) for row in result.rows]
    whole = _RENDERERS[format_name](result.columns, rows)
    width = _width_for(whole) if format_name == "table" and output in (None, "-") else None
    emit(tables.render_table(result.columns, rows, width) if width else whole, output, color)
    if width:
        remark("Long cells are shortened to fit; `--format csv` or `--output` keeps them whole.")
    if len(rows) < result.total and format_name == "table":
        remark(f"Showing {len(rows):,} of {result.total:,} rows.")
    remark_on_skipped(result.skipped)
    raise SystemExit(result.exit_status())


def _width_for(table: str) -> int | None:
    """What to fit a table to; None if it fits already."""
    terminal = shutil.get_terminal_size(fallback=(0, 0)).columns
    if max(map(len, table.splitlines())) <= (terminal or _WIDEST_TERMINAL):
        return None
    return terminal or _USUAL_TERMINAL
