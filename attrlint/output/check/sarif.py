"""`--format sarif`: SARIF 2.1.0, within what GitHub's code scanning reads."""

import gzip
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from attrlint.model.findings import Location
from attrlint.model.names import demangle
from attrlint.model.results import CheckResult
from attrlint.model.rules import Rule
from attrlint.output.annotations import (
    Entry,
    Limit,
    Place,
    Repository,
    entries,
    fit,
    targets_remark,
    travel_lines,
    whereabouts,
)
from attrlint.output.check.json import summary_object
from attrlint.output.documents import Document, Settings, json_text
from attrlint.output.summary import skipped_lines
from attrlint.output.wording import printable, repeats_remark, tool_version, well_formed
from attrlint.support.errors import InputError
from attrlint.support.regexes import regex

LIMIT = Limit(
    "GitHub takes 25,000 results, in 10 MB when compressed",
    size=10_000_000,
    findings=25_000,
    measure=lambda data: len(gzip.compress(data, compresslevel=6)),
)

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
# What GitHub keeps of a file that it accepts.
_RESULTS_SHOWN = 5_000
_LOCATIONS_SHOWN = 100
_LONGEST_DESCRIPTION = 1024
# SARIF reads `[text](1)` as a link, and `{0}` as a placeholder.
_BRACKET = regex(r"[\[\]]")
_BRACE = regex(r"[{}]")

Json = dict[str, Any]


def render(result: CheckResult, settings: Settings) -> Document:
    """The result as SARIF.

    Waived findings are left out, because GitHub opens alerts for suppressed results too.
    """
    repository, rules = Repository(), settings.rules
    indexes = {name: index for index, name in enumerate(rules)}

    def write(kept: Sequence[Entry], notice: str) -> str:
        problems = [_problem(error, repository) for error in result.errors]
        limits = [
            {"level": "warning", "message": {"text": text}}
            for text in (notice, _unshown(len(kept)))
            if text
        ]
        invocation = {
            "executionSuccessful": not result.errors,
            "toolExecutionNotifications": [*problems, *limits, *_skipped(result)],
        }
        driver = {
            "name": "attrlint",
            "version": tool_version(),
            "rules": map(_rule, rules.values()),
        }
        run = {
            "tool": {"driver": driver},
            "invocations": [invocation],
            "columnKind": "unicodeCodePoints",
            "results": (_result(entry, indexes[entry.finding.rule], repository) for entry in kept),
            "properties": {"summary": summary_object(result)},
        }
        return json_text({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})

    document = fit(entries(result.findings, repository), LIMIT, write)
    return document._replace(notice=document.notice or _unshown(len(result.findings)))


def _skipped(result: CheckResult) -> list[Json]:
    lines = [_text(line) for line in skipped_lines(result.skipped)]
    return [{"level": "note", "message": {"text": "\n".join(lines)}}] if lines else []


def _unshown(count: int) -> str:
    if count <= _RESULTS_SHOWN:
        return ""
    return f"GitHub shows only the {_RESULTS_SHOWN:,} most serious of these {count:,} results."


def _rule(rule: Rule) -> Json:
    opening = " ".join(rule.text.partition("\n\n")[0].split()) or rule.summary
    page = rule.text or rule.summary
    return {
        "id": rule.id,
        "shortDescription": {"text": rule.summary[:_LONGEST_DESCRIPTION]},
        "fullDescription": {"text": opening[:_LONGEST_DESCRIPTION]},
        "help": {"text": page, "markdown": page},
        "defaultConfiguration": {"level": rule.severity},
        "properties": {"tags": [rule.family]},
    }


def _result(entry: Entry, index: int, repository: Repository) -> Json:
    finding, fingerprint = entry
    place = repository.place(finding.location)
    lines = [finding.message, finding.why, *travel_lines(finding.travel)]
    lines += (targets_remark(finding), repeats_remark(finding))
    if not repository.in_source(finding.location):
        lines.append(whereabouts(finding.location, repository))
    lines.append(finding.help and f"help: {finding.help}")
    related: list[Json] = [
        _location(repository.place(location), location)
        | {"id": n, "message": {"text": _text(location.message or "related")}}
        for n, location in enumerate(finding.related[: _LOCATIONS_SHOWN - 1], 1)
    ]
    links = [f"[{shown['message']['text']}]({shown['id']})" for shown in related]
    prints = {"attrlint/v1": fingerprint}
    if place.line is None:
        # GitHub computes this one from the line's text, where there is a line.
        prints["primaryLocationLineHash"] = fingerprint
    return {
        "ruleId": finding.rule,
        "ruleIndex": index,
        "level": finding.severity,
        "message": {"text": "\n".join([*(_text(line) for line in lines if line), *links])},
        "locations": [_location(place, finding.location)],
        "relatedLocations": related,
        "partialFingerprints": prints,
        "properties": {
            "module": well_formed(finding.location.path),
            "symbol": finding.symbol,
            "parameter": finding.parameter,
        },
    }


def _problem(error: InputError, repository: Repository) -> Json:
    problem: Json = {"level": "error", "message": {"text": _text(str(error))}}
    if error.path:
        problem["locations"] = [_location(Place(repository.file(error.file), error.line))]
    return problem


def _location(place: Place, location: Location | None = None) -> Json:
    path = Path(place.path)
    uri = path.as_uri() if path.is_absolute() else quote(place.path, errors="surrogateescape")
    physical: Json = {"artifactLocation": {"uri": uri}}
    if place.line:
        column = {"startColumn": place.column} if place.column else {}
        physical["region"] = {"startLine": place.line, **column}
    found: Json = {"physicalLocation": physical}
    if location and location.function:
        names = {"name": demangle(location.function), "decoratedName": location.function}
        found["logicalLocations"] = [names | {"kind": "function"}]
    return found


def _text(text: str) -> str:
    return _BRACE.sub(r"\g<0>\g<0>", _BRACKET.sub(r"\\\g<0>", printable(text)))
