"""The report as Markdown."""

import re
from collections.abc import Sequence

from attrlint.model.audits import Audit
from attrlint.model.results import spell
from attrlint.output.documents import Document, Settings
from attrlint.output.report.parts import PROSE_COLUMNS, pieces
from attrlint.output.report.plain import Style, lay_out
from attrlint.output.tables import Rows, markdown_table, markdown_text
from attrlint.output.wording import printable


def render(audit: Audit, settings: Settings) -> Document:
    return lay_out(audit, settings, Style(_hashed, _prose, _fenced, _table))


def _hashed(level: int, title: str) -> str:
    return f"{'#' * level} {markdown_text(title)}"


def _prose(sentence: str) -> str:
    """A sentence as Markdown. Even inside code, a bar would end a table's cell."""
    return "".join(
        f"`{piece}`" if is_code and "|" not in piece else markdown_text(piece)
        for piece, is_code in pieces(printable(sentence))
    )


def _fenced(code: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}text\n{code}\n{fence}"


def _table(columns: Sequence[str], rows: Rows) -> str:
    styles = [_prose if column in PROSE_COLUMNS else markdown_text for column in columns]
    cells = ([style(spell(cell)) for style, cell in zip(styles, row, strict=True)] for row in rows)
    return markdown_table(columns, rows, cells)
