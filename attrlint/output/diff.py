"""The result of `attrlint diff`, as styled text, Markdown or JSON."""

import json
from collections import Counter
from collections.abc import Iterator

from click import style

from attrlint.model.changes import STATUSES, Change, DiffResult, Reason
from attrlint.model.names import demangle, quoted
from attrlint.output.check.json import error_object
from attrlint.output.summary import how_many, skipped_lines, skipped_object
from attrlint.output.tables import render_markdown as markdown_table
from attrlint.output.wording import counted, inert_json, printable

VERSION = 1

_MOST_ROWS = 20
_COLOURS = {
    "breaking": "red",
    "removed": "red",
    "warning": "yellow",
    "compatible": "cyan",
    "added": "green",
}


def render_text(result: DiffResult) -> str:
    triples = {entry.triple for entry in result.changes} | {
        entry.triple for entry in result.warnings
    }

    def heading(label: str, symbol: str, triple: str) -> str:
        name = quoted(symbol) + (f" on {triple}" if len(triples) > 1 else "")
        return f"{style(label, fg=_COLOURS[label], bold=True)}: {printable(name)}"

    lines = []
    for change in result.changes:
        lines += [heading(change.status, change.symbol, change.triple), *_details(change)]
    for symbol, parameter, message, triple in result.warnings:
        lines += [
            heading("warning", symbol, triple),
            f"  = parameter {parameter} may move: {message}",
        ]
    if lines:
        lines.append("")
    return "\n".join([*lines, *_closing_lines(result), *skipped_lines(result.skipped)]) + "\n"


def render_markdown(result: DiffResult) -> str:
    rows = [
        (change.status, demangle(change.symbol), "; ".join(map(_sentence, change.reasons)))
        for change in result.changes
    ] + [
        (
            "warning",
            demangle(warning.symbol),
            f"parameter {warning.parameter} may move: {warning.message}",
        )
        for warning in result.warnings
    ]
    table = markdown_table(("status", "symbol", "reason"), rows) + "\n" if rows else ""
    skipped = [(str(file.id), file.reason) for file in result.skipped]
    left_out = "\n" + markdown_table(("skipped", "reason"), skipped[:_MOST_ROWS]) if skipped else ""
    counts = [f"Skipped {how_many(result.skipped)}."] if skipped else []
    return table + "\n".join([*_closing_lines(result), *counts]) + "\n" + left_out


def render_json(result: DiffResult) -> str:
    counts = Counter(change.status for change in result.changes)
    document = {
        "version": VERSION,
        "changes": [
            change._asdict() | {"reasons": list(map(_reason_object, change.reasons))}
            for change in result.changes
        ],
        "warnings": [warning._asdict() for warning in result.warnings],
        "caveats": list(result.caveats),
        "errors": [error_object(error) for error in result.errors],
        "skipped": [skipped_object(file) for file in result.skipped],
        "summary": {status: counts[status] for status in STATUSES}
        | {"unchanged": result.unchanged, "hidden": result.hidden, "unlisted": result.unlisted},
    }
    return inert_json(json.dumps(document, indent=1)) + "\n"


def _reason_object(reason: Reason) -> dict[str, object]:
    message, why, parameter, is_breaking = reason
    return {"message": message, "why": why, "parameter": parameter, "breaking": is_breaking}


def _sentence(reason: Reason) -> str:
    return f"{reason.message}: {reason.why}" if reason.why else reason.message


def _details(change: Change) -> Iterator[str]:
    for sign, signature, colour in (("-", change.old, "red"), ("+", change.new, "green")):
        if signature:
            yield style(f"  {sign} {printable(signature)}", fg=colour)
    for reason in change.reasons:
        yield f"  = {printable(_sentence(reason))}"


def _closing_lines(result: DiffResult) -> Iterator[str]:
    if result.errors:
        yield f"Nothing was compared: {counted(len(result.errors), 'problem')} with the inputs."
        return
    counts = Counter(change.status for change in result.changes)
    found = [f"{counts[status]:,} {status}" for status in STATUSES if counts[status]]
    warned = {(warning.symbol, warning.triple) for warning in result.warnings}
    if warned:
        found.append(f"{len(warned):,} with a warning")
    changed = warned | {(change.symbol, change.triple) for change in result.changes}
    total = counted(len(changed) + result.unchanged, "exported symbol")
    outcome = ", ".join([*found, f"{result.unchanged:,} unchanged"]) if found else "no change"
    yield f"Compared {total}: {outcome}."
    if result.hidden:
        yield f"Left out {counted(result.hidden, 'hidden symbol')}; --hidden includes them."
    if result.unlisted:
        yield f"Left out {counted(result.unlisted, 'variable')} that only one side can list."
    yield from result.caveats
