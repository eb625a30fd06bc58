"""The report as text for a terminal."""

from attrlint.model.audits import Audit
from attrlint.output.documents import Document, Settings
from attrlint.output.report.plain import Style, lay_out
from attrlint.output.tables import render_table
from attrlint.output.wording import printable


def render(audit: Audit, settings: Settings) -> Document:
    return lay_out(audit, settings, Style(_underlined, printable, _indented, render_table))


def _underlined(level: int, title: str) -> str:
    title = printable(title)
    return f"{title}\n{'#=~'[level - 1] * len(title)}"


def _indented(code: str) -> str:
    return "\n".join(f"  {line}" for line in code.split("\n"))
