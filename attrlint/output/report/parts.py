"""The tables, prose and findings that a report's chapters are made of."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from attrlint.model.audits import Audit, ModuleStatistics
from attrlint.model.findings import SEVERITIES, Finding, Location, Severity
from attrlint.model.names import shown_name
from attrlint.model.results import Cell, Covered
from attrlint.output.annotations import Entry, Repository, entries
from attrlint.output.wording import counted, place
from attrlint.support.regexes import regex


class Table(NamedTuple):
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    caption: str = ""
    # The column of numbers to draw as bars, and the one that holds each bar's full length.
    bar: str = ""
    bar_limit: str = ""
    # The finding that each row stands for, if they stand for findings.
    entries: Sequence[Entry] = ()
    # The link name behind each row's first cell, if that is a symbol. See `about_symbols`.
    symbols: Sequence[str] = ()

    def about_symbols(self) -> "Table":
        """Show the link names of the first column as a message does: demangled, and short."""
        symbols = [str(row[0]) for row in self.rows]
        rows = [(shown_name(name), *row[1:]) for name, row in zip(symbols, self.rows, strict=True)]
        return self._replace(rows=rows, symbols=symbols)

    def without_empty_columns(self) -> "Table":
        kept = [
            index
            for index in range(len(self.columns))
            if any(row[index] not in (None, "") for row in self.rows)
        ]
        return self._replace(
            columns=[self.columns[index] for index in kept],
            rows=[[row[index] for index in kept] for row in self.rows],
        )


class Chapter(NamedTuple):
    title: str
    sentences: list[str]
    tables: list[Table]


# The columns whose cells are sentences; in any other, a backtick is part of a name.
PROSE_COLUMNS = ("finding", "finds", "problem", "reason")
# Backticks around whole words.
_QUOTED = regex(r"(?<![^ (])`([^`]+)`(?![^ ,.:;)])")


def pieces(sentence: str) -> list[tuple[str, bool]]:
    """The pieces of a sentence, each with whether it is code."""
    return [(piece, n % 2 == 1) for n, piece in enumerate(_QUOTED.split(sentence))]


class RuleFindings(NamedTuple):
    rule: str
    summary: str
    counts: dict[Severity, int]
    listed: list[Entry]
    # Notes beyond the limit.
    unlisted: int


class FindingList(NamedTuple):
    # The rule with the most errors first; in each, errors, then warnings, then notes.
    groups: list[RuleFindings]
    waived: list[Entry]


def listing_of(audit: Audit, note_limit: int | None) -> FindingList:
    by_rule = defaultdict(list)
    for finding in sorted(
        audit.result.findings, key=lambda finding: -SEVERITIES.index(finding.severity)
    ):
        by_rule[finding.rule].append(finding)
    counts = {rule: severity_counts(findings) for rule, findings in by_rule.items()}
    shown = {rule: len(by_rule[rule]) - _beyond(counts[rule], note_limit) for rule in by_rule}
    listed = [finding for rule in by_rule for finding in by_rule[rule][: shown[rule]]]
    waived = [waiver.finding for waiver in audit.result.waived]
    # Identified together, so that a link still leads to a finding once it is waived.
    identified = iter(entries([*listed, *waived], Repository()))
    summaries = {rule.id: rule.summary for rule in audit.rules_run}
    groups = [
        RuleFindings(
            rule,
            summaries[rule],
            counts[rule],
            list(islice(identified, shown[rule])),
            len(findings) - shown[rule],
        )
        for rule, findings in by_rule.items()
    ]
    groups.sort(key=lambda group: ([-count for count in group.counts.values()], group.rule))
    return FindingList(groups, list(identified))


def module_path(name: str, module: ModuleStatistics) -> str:
    """A module's path without its triple.

    An audit for several targets lists a module once for each, with the triple in its name.
    """
    return name.removesuffix(f" ({module.triple})")


def triples_of(audit: Audit) -> list[str]:
    triples = [module.triple for module in audit.modules.values()]
    triples += (use.triple for use in audit.header_uses)
    return list(dict.fromkeys(filter(None, triples)))


def units_of(audit: Audit) -> list[Covered]:
    """The modules that attrlint compiled from a compilation database."""
    return [module for module in audit.result.modules if module.is_unit]


def severity_counts(findings: Iterable[Finding]) -> dict[Severity, int]:
    """The number of findings of each severity, the most serious first."""
    counts = Counter(finding.severity for finding in findings)
    return {severity: counts[severity] for severity in reversed(SEVERITIES)}


def spell_counts(counts: dict[Severity, int]) -> str:
    return ", ".join(counted(count, severity) for severity, count in counts.items() if count)


def describe(location: Location) -> str:
    text = place(location.path, location.line, location.column)
    text += f" in {location.shown_function}" if location.function else ""
    if location.source and not location.is_in_source:
        text += f" ({place(*location.source)})"
    return text


def further_declaration(finding: Finding) -> str:
    """The expected declaration, unless the help gives it already."""
    return finding.expected if finding.expected and finding.expected not in finding.help else ""


def _beyond(counts: dict[Severity, int], note_limit: int | None) -> int:
    return 0 if note_limit is None else max(counts["note"] - note_limit, 0)
