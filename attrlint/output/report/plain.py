"""The layout that the report's text and Markdown share."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from attrlint.model.audits import Audit
from attrlint.model.findings import Finding, Location
from attrlint.output import tables
from attrlint.output.annotations import targets_remark, travel_lines
from attrlint.output.documents import Document, Settings, of_lines
from attrlint.output.report.chapters import chapters
from attrlint.output.report.parts import describe, further_declaration, listing_of, spell_counts
from attrlint.output.report.verdict import verdict_of
from attrlint.output.wording import counted, printable, repeats_remark, tool_version

NOTES_LISTED = 10


class Style(NamedTuple):
    heading: Callable[[int, str], str]
    prose: Callable[[str], str]
    code: Callable[[str], str]
    table: Callable[[Sequence[str], tables.Rows], str]


def lay_out(audit: Audit, settings: Settings, style: Style) -> Document:
    blocks = (f"{block}\n" for block in _blocks(audit, settings.show_notes, style))
    return of_lines(chain(blocks, [f"Made by attrlint {tool_version()}."]))


def _blocks(audit: Audit, show_notes: bool, style: Style) -> Iterator[str]:
    verdict = verdict_of(audit)
    yield style.heading(1, verdict.title)
    yield from map(style.prose, [verdict.sentence, *verdict.compared])
    if verdict.gaps:
        yield "Not compared or run:"
        yield "\n".join(f"- {style.prose(gap)}" for gap in verdict.gaps)
    yield style.heading(2, "Findings")
    groups, waived = listing_of(audit, None if show_notes else NOTES_LISTED)
    if not groups:
        yield verdict.without_findings
    for rule, summary, counts, listed, unlisted in groups:
        yield style.heading(3, f"{rule}: {spell_counts(counts)}")
        yield style.prose(summary)
        yield from (style.code("\n".join(_finding(entry.finding))) for entry in listed)
        if unlisted:
            yield f"{counted(unlisted, 'more note')} not listed; use --show-notes."
    for chapter in chapters(audit, waived):
        yield style.heading(2, chapter.title)
        yield from map(style.prose, chapter.sentences)
        for table in chapter.tables:
            yield style.heading(3, table.title)
            if table.caption:
                yield table.caption
            yield style.table(table.columns, table.rows).rstrip("\n")


def _finding(finding: Finding) -> Iterator[str]:
    yield printable(f"{finding.severity}: {finding.message}")
    yield from _excerpt(finding.location)
    for location in finding.related:
        yield from _excerpt(location._replace(function=None))
    if finding.why:
        yield f"  = {printable(finding.why)}"
    if finding.travel:
        heading, *rows = travel_lines(finding.travel)
        yield f"  = {heading}"
        yield from (f"    {row}" for row in rows)
    expected = further_declaration(finding)
    remarks = (
        targets_remark(finding),
        repeats_remark(finding),
        finding.help and f"help: {finding.help}",
        expected and f"expected: {expected}",
    )
    yield from (f"  = {printable(remark)}" for remark in remarks if remark)


def _excerpt(location: Location) -> Iterator[str]:
    yield f"  --> {printable(describe(location))}"
    if not location.excerpt:
        return
    for line in (location, *location.below):
        text, (start, end) = line.excerpt.replace("\t", " "), line.underline
        marks = " " * len(printable(text[:start])) + "^" * len(printable(text[start:end]))
        yield f"   | {printable(text)}"
        if end or line.message:
            yield f"   | {marks} {printable(line.message)}".rstrip()
