"""Rows as a table for a terminal, Markdown, CSV or JSON. Every cell stays text."""

import csv
import io
import json
from collections.abc import Iterable, Sequence

from attrlint.model.names import demangle, is_mangled
from attrlint.model.results import Cell, spell
from attrlint.output.wording import inert_json, printable
from attrlint.support.regexes import regex

Rows = Sequence[Sequence[Cell]]

# An underscore inside a word is inert, and names are full of them. `@`, `#` and `:` make
# mentions, references and emoji on GitHub, and `www.` a link.
_MARKDOWN = regex(r"[\\`*\[\]<>|&~$@#]|(?<![^\W_])_|_(?![^\W_])|(?<!:):(?=[/a-z])|(?<=www)\.")
_FORMULA_STARTS = ("=", "+", "-", "@")
_INNERMOST_BRACKETS = regex(r"<[^<>()]*>|(?<!operator)\([^<>()]*\)")
_NARROWEST_COLUMN, _WIDEST_COLUMN = 7, 100
# `tabulate` leaves this much between columns.
_PADDING = 2
# No cell can hold this, since `printable` spells out characters for private use.
_STAND_IN = "\ue000" * _WIDEST_COLUMN


def render_table(columns: Sequence[str], rows: Rows, width: int | None = None) -> str:
    """A table as plain text.

    The widest cells are shortened as far as it takes to fit a width, if one is given.
    """
    cells = [[printable(spell(cell)) for cell in row] for row in rows]
    if width is None or not rows:
        return _tabulate(columns, rows, cells, "simple")
    room = _room_for_a_cell(columns, cells, width)
    rooms = [max(room, len(heading)) for heading in columns]
    fitted = [list(map(_fitted, row, rooms)) for row in cells]
    # As a row, the headings get no padding of their own. The rule above them goes below.
    rule, headings, *lines, _ = _tabulate((), rows, [list(columns), *fitted], "simple").splitlines()
    return "\n".join([headings, rule, *lines, ""])


def render_markdown(columns: Sequence[str], rows: Rows) -> str:
    return markdown_table(
        columns, rows, ([markdown_text(spell(cell)) for cell in row] for row in rows)
    )


def markdown_table(columns: Sequence[str], rows: Rows, cells: Iterable[list[str]]) -> str:
    """A table in Markdown, of which `cells` are the rows as they are to be written."""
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
    """A cell's text, after an apostrophe if a spreadsheet would run it as a formula."""
    text = printable(spell(cell))
    is_formula = not isinstance(cell, int) and text.lstrip().startswith(_FORMULA_STARTS)
    return f"'{text}" if is_formula else text


def _room_for_a_cell(columns: Sequence[str], cells: list[list[str]], width: int) -> int:
    """The most that any one column may take. None is narrower than its heading."""
    headings = list(map(len, columns))
    needs = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for room in range(min(max(needs), _WIDEST_COLUMN), _NARROWEST_COLUMN, -1):
        taken = map(max, headings, (min(need, room) for need in needs))
        if sum(taken) + _PADDING * (len(columns) - 1) <= width:
            return room
    return _NARROWEST_COLUMN


def _fitted(cell: str, room: int) -> str:
    """A cell cut to fit.

    The end says most: a path's file, or a function's name once it is demangled.
    """
    if len(cell) <= room:
        return cell
    if is_mangled(cell):
        cell = printable(_bare_name(cell))
        return cell if len(cell) <= room else f"...{cell[3 - room :]}"
    start = (room - 3) // 3
    return f"{cell[:start]}...{cell[start + 3 - room :]}"


def _bare_name(symbol: str) -> str:
    """A demangled name without its template arguments and parameters."""
    name = demangle(symbol)
    while (shorter := _INNERMOST_BRACKETS.sub("", name)) != name:
        name = shorter
    return name


def _tabulate(columns: Sequence[str], rows: Rows, cells: Iterable[list[str]], style: str) -> str:
    from tabulate import tabulate

    aligns = [
        "right" if any(type(row[index]) is int for row in rows) else "left"
        for index in range(len(rows[0]) if rows else 0)
    ]
    wide: list[str] = []

    def fitted(cell: str) -> str:
        """The cell, or a stand-in if it is so long that it would pad every other row."""
        if len(cell) <= _WIDEST_COLUMN:
            return cell
        wide.append(cell)
        return _STAND_IN

    lines = [list(map(fitted, row)) for row in cells]
    text = tabulate(lines, columns, style, disable_numparse=True, colalign=aligns if rows else None)
    first, *rest = text.split(_STAND_IN)
    return "".join([first, *(cell + piece for cell, piece in zip(wide, rest, strict=True)), "\n"])
