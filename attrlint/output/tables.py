"""Rows as a table for a terminal, Markdown, CSV or JSON. Every cell stays text."""

import csv
import io
import json
from collections.abc import Iterable, Sequence

from attrlint.model.results import Cell, spell
from attrlint.output.wording import inert_json, printable
from attrlint.support.regexes import regex

Rows = Sequence[Sequence[Cell]]

# An underscore inside a word is inert, and names are full of them. `@`, `#` and `:` make
# mentions, references and emoji on GitHub, and `www.` a link.
_MARKDOWN = regex(r"[\\`*\[\]<>|&~$@#]|(?<![^\W_])_|_(?![^\W_])|(?<!:):(?=[/a-z])|(?<=www)\.")
_FORMULA_STARTS = ("=", "+", "-", "@")
_WIDEST_COLUMN = 100
# No cell can hold this, since `printable` spells out characters for private use.
_STAND_IN = "\ue000" * _WIDEST_COLUMN


def render_table(columns: Sequence[str], rows: Rows) -> str:
    return _tabulate(columns, rows, ([printable(spell(c)) for c in row] for row in rows), "simple")


def render_markdown(columns: Sequence[str], rows: Rows) -> str:
    return markdown_table(columns, rows, ([markdown_text(spell(c)) for c in row] for row in rows))


def markdown_table(columns: Sequence[str], rows: Rows, cells: Iterable[list[str]]) -> str:
    """`cells` are the rows in Markdown."""
    return _tabulate(columns, rows, cells, "pipe" if rows else "github")


def render_csv(columns: Sequence[str], rows: Rows) -> str:
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows([_inert(cell) for cell in row] for row in rows)
    return out.getvalue()


def render_json(columns: Sequence[str], rows: Rows) -> str:
    """One row a line."""
    lines = [inert_json(json.dumps(dict(zip(columns, row, strict=True)))) for row in rows]
    return "[\n " + ",\n ".join(lines) + "\n]\n" if lines else "[]\n"


def markdown_text(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", printable(text))


def _inert(cell: Cell) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    text = printable(spell(cell))
    is_formula = not isinstance(cell, int) and text.lstrip().startswith(_FORMULA_STARTS)
    return f"'{text}" if is_formula else text


def _tabulate(columns: Sequence[str], rows: Rows, cells: Iterable[list[str]], style: str) -> str:
    from tabulate import tabulate

    aligns = [
        "right" if any(type(row[index]) is int for row in rows) else "left"
        for index in range(len(columns))
    ]
    wide: list[str] = []

    def fitted(cell: str) -> str:
        """One long name must not pad every other row, so it overflows its own."""
        if len(cell) <= _WIDEST_COLUMN:
            return cell
        wide.append(cell)
        return _STAND_IN

    lines = [list(map(fitted, row)) for row in cells]
    text = tabulate(lines, columns, style, disable_numparse=True, colalign=aligns if rows else None)
    first, *rest = text.split(_STAND_IN)
    return "".join([first, *(cell + piece for cell, piece in zip(wide, rest, strict=True)), "\n"])
