"""The report as one HTML file that needs no network."""

import base64
import hashlib
import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from attrlint.model.audits import Audit
from attrlint.model.names import demangle
from attrlint.model.results import Cell, spell
from attrlint.output.documents import Document, Settings
from attrlint.output.report.chapters import chapters
from attrlint.output.report.parts import (
    PROSE_COLUMNS,
    Table,
    describe,
    further_declaration,
    listing_of,
    pieces,
    severity_counts,
    spell_counts,
)
from attrlint.output.report.verdict import unseen, verdict_of
from attrlint.output.wording import counted, printable, repeats_remark, tool_version
from attrlint.support.regexes import regex

NOTES_LISTED = 200
# More rows than this start folded, so that the browser lays out little.
ROWS_UNFOLDED = 10

_TEMPLATES = Path(__file__).parent / "templates"
_SCRIPTS = ("lists.js", "view.js", "page.js")
# A line may break inside a part of a path or a name only if that is long.
_LONG_PART = regex(r"[^ /:]{40}")
_LONGEST_UNBROKEN = 16


class _Shown(NamedTuple):
    html: Markup
    classes: str = ""
    # The length of its bar in percent, if it has one.
    bar: int | None = None
    is_over_limit: bool = False


def render(audit: Audit, settings: Settings) -> Document:
    groups, waived = listing_of(audit, None if settings.show_notes else NOTES_LISTED)
    script = "\n".join((_TEMPLATES / name).read_text(encoding="utf-8") for name in _SCRIPTS)
    unlisted = sum(group.unlisted for group in groups)
    page = _environment().get_template("report.html")
    text = page.generate(
        verdict=verdict_of(audit),
        counts=severity_counts(audit.result.findings),
        totals={"waived": len(waived), **_sizes(audit)},
        groups=groups,
        largest_group=max((sum(group.counts.values()) for group in groups), default=0),
        unlisted=unlisted,
        unseen=list(unseen(audit, unlisted)),
        filtered_rules=sorted(
            {group.rule for group in groups} | {waiver.finding.rule for waiver in waived}
        ),
        chapters=chapters(audit, waived),
        version=tool_version(),
        style=Markup((_TEMPLATES / "report.css").read_text(encoding="utf-8")),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    return Document(text)


def _sizes(audit: Audit) -> dict[str, int]:
    summary, coverage = audit.result.summary, audit.result.coverage
    if audit.is_of_bindings:
        types, constants = len(coverage.types), len(coverage.constants)
        return {"externs": coverage.externs, "types": types, "constants": constants}
    return {"modules": summary.modules, "functions": summary.functions, "calls": summary.calls}


def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_visible,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["unfolded"] = ROWS_UNFOLDED
    environment.filters |= {
        "breakable": _breakable,
        "cells": _cells,
        "counted": counted,
        "describe": describe,
        "further_declaration": further_declaration,
        "repeats_remark": repeats_remark,
        "slug": _slug,
        "spell_counts": spell_counts,
        "spellings": _spellings,
        "with_code": _with_code,
    }
    return environment


def _visible(value: object) -> object:
    """A value with its control characters spelled out.

    Escaping leaves control characters, which could hide or reorder a name.
    """
    return printable(value) if type(value) is str else value


@lru_cache(maxsize=1 << 10)
def _with_code(text: str) -> Markup:
    parts = pieces(_escaped(text))
    return Markup(
        "".join([f"<code>{piece}</code>" if is_code else piece for piece, is_code in parts])
    )


def _breakable(text: str) -> Markup:
    """Markup that lets a line break between the parts of a path or a name."""
    return Markup(_escaped(text).replace("/", "/<wbr>").replace("::", "::<wbr>"))


def _escaped(text: str) -> str:
    """Text escaped for HTML, as a plain string, since `Markup`'s methods are slow."""
    return str(escape(printable(text)))


def _spellings(symbol: str) -> str:
    """A symbol in full, demangled and not, for the search. The page shows a long name cut."""
    name = demangle(symbol)
    return symbol if name == symbol else f"{name} ({symbol})"


def _slug(title: str) -> str:
    return re.sub(r"[^a-z0-9_.]+", "-", title.lower())


def _cells(table: Table) -> list[list[_Shown]]:
    rows = [list(map(_shown, row, table.columns)) for row in table.rows]
    if table.bar:
        column = table.columns.index(table.bar)
        values = _numbers(table.rows, column)
        lengths = [max(values)] * len(rows)
        if table.bar_limit:
            lengths = _numbers(table.rows, table.columns.index(table.bar_limit))
        for row, value, length in zip(rows, values, lengths, strict=True):
            if length:
                # Only 0 draws nothing.
                percent = min(max(100 * value // length, 1), 100) if value else 0
                row[column] = _Shown(row[column].html, "number charted", percent, length < value)
    return rows


def _shown(cell: Cell, column: str) -> _Shown:
    if isinstance(cell, int):
        return _Shown(Markup(f"{cell:,}"), "number")
    text = spell(cell)
    html = _with_code(text) if column in PROSE_COLUMNS else _breakable(text)
    if len(text) <= _LONGEST_UNBROKEN:
        return _Shown(html, "short" if text else "empty")
    return _Shown(html, "long" if _LONG_PART.search(text) else "")


def _numbers(rows: Sequence[Sequence[Cell]], column: int) -> list[int]:
    return [cell if isinstance(cell := row[column], int) else 0 for row in rows]
