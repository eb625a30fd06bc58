"""`--format text`, for people. The caller strips the colour where it is not wanted."""

from collections import Counter
from collections.abc import Iterator

from click import style

from attrlint.model.findings import Finding, Location, Severity
from attrlint.model.results import CheckResult
from attrlint.output.annotations import targets_remark, travel_lines
from attrlint.output.documents import Document, Settings, of_lines
from attrlint.output.summary import closing_lines
from attrlint.output.wording import counted, place, printable, repeats_remark

NOTES_SHOWN = 3

_COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}


def render(result: CheckResult, settings: Settings) -> Document:
    return of_lines(_paragraphs(result, settings.show_notes))


def position(path: str, line: int | None, column: int | None) -> str:
    return place(printable(path), line, column)


def tinted(text: str, severity: Severity, bold: bool | None = None) -> str:
    return style(text, fg=_COLOURS[severity], bold=bold)


def _paragraphs(result: CheckResult, show_notes: bool) -> Iterator[str]:
    notes: Counter[str] = Counter()
    for finding in result.findings:
        notes[finding.rule] += finding.severity == "note"
        if show_notes or finding.severity != "note" or notes[finding.rule] <= NOTES_SHOWN:
            yield "\n".join(_block(finding)) + "\n"
    for rule, count in notes.items():
        if count > NOTES_SHOWN and not show_notes:
            yield f"{counted(count - NOTES_SHOWN, f'more {rule} note')} not shown; use --show-notes"
    yield from closing_lines(result, show_notes)


def _block(finding: Finding) -> Iterator[str]:
    colour = _COLOURS[finding.severity]
    label = style(f"{finding.severity}[{printable(finding.rule)}]", fg=colour, bold=True)
    yield label + style(f": {printable(finding.message)}", bold=True)
    places = (finding.location, *finding.related)
    width = max(2, *(len(str(row.line or "")) for place in places for row in (place, *place.below)))
    yield from _excerpt(finding.location, width, "^", colour)
    for related in finding.related:
        yield from _excerpt(related._replace(function=None), width, "-", "blue")
    if finding.why:
        yield f"{'':{width}}= {printable(finding.why)}"
    if finding.travel:
        heading, *rows = travel_lines(finding.travel)
        yield f"{'':{width}}= {heading}"
        yield from (f"{'':{width}}  {row}" for row in rows)
    if finding.targets:
        yield f"{'':{width}}= {printable(targets_remark(finding))}"
    if finding.repeats:
        yield f"{'':{width}}= {repeats_remark(finding)}"
    if finding.help:
        yield f"{'':{width}}= {style('help', bold=True)}: {printable(finding.help)}"
    if finding.travel and finding.expected not in (None, finding.help):
        yield f"{'':{width}}= in IR: {printable(finding.expected or '')}"


def _excerpt(location: Location, width: int, marker: str, colour: str) -> Iterator[str]:
    heading = position(location.path, location.line, location.column)
    if location.function:
        heading += f" in `{printable(location.shown_function)}`"
    if location.source and not location.is_in_source:
        heading += f" ({position(*location.source)})"
    yield f"{'':{width}}{style('-->', fg='blue')} {heading}"
    if location.excerpt:
        yield from _underlined(location, width, marker, colour)
    for line in location.below:
        numbered, underline = _underlined(line._replace(message=""), width, marker, colour)
        yield from (numbered, underline) if line.underline[1] else (numbered,)


def _underlined(location: Location, width: int, marker: str, colour: str) -> Iterator[str]:
    text, (start, end) = location.excerpt.replace("\t", " "), location.underline
    indent, length = len(printable(text[:start])), len(printable(text[start:end]))
    yield style(f"{location.line or '':>{width}} |", fg="blue") + f" {printable(text)}"
    underline = f"{marker * max(length, 1)} {printable(location.message)}".rstrip()
    yield style(f"{'':{width}} |", fg="blue") + " " * (indent + 1) + style(underline, fg=colour)
