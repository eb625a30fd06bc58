"""`--format json`: one object with every finding and error."""

from typing import Any

from attrlint.model.findings import Finding, Location, Waived
from attrlint.model.results import CheckResult
from attrlint.output.documents import Document, Settings, json_pieces
from attrlint.output.summary import skipped_object
from attrlint.support.errors import InputError

VERSION = 1


def render(result: CheckResult, settings: Settings) -> Document:
    return Document(json_pieces(check_object(result)))


def check_object(result: CheckResult) -> dict[str, Any]:
    return {
        "version": VERSION,
        "findings": map(finding_object, result.findings),
        "waived": map(waived_object, result.waived),
        "errors": map(error_object, result.errors),
        "unlinked_programs": [],
        "skipped": map(skipped_object, result.skipped),
        "uncompared": uncompared_objects(result),
        **_uncompared_in_crates(result),
        "unfinished": [search._asdict() for search in result.coverage.unfinished],
        "summary": summary_object(result),
    }


def summary_object(result: CheckResult) -> dict[str, Any]:
    coverage = result.coverage
    counts = {"externs": coverage.externs, "compared": len(coverage.compared)}
    if coverage.is_of_bindings:
        counts |= {"types": len(coverage.types), "constants": len(coverage.constants)}
    return result.summary._asdict() | {
        "stale_baseline": result.stale_baseline,
        "outdated_baseline": result.outdated_baseline,
        **counts,
    }


def _uncompared_in_crates(result: CheckResult) -> dict[str, list[dict[str, str]]]:
    coverage = result.coverage
    if not coverage.is_of_bindings:
        return {}
    lists = {"types": coverage.uncompared_types, "constants": coverage.uncompared_constants}
    return {
        f"uncompared_{kind}": [{"name": name, "reason": why} for name, why in reasons.items()]
        for kind, reasons in lists.items()
    }


def uncompared_objects(result: CheckResult) -> list[dict[str, str]]:
    return [{"symbol": name, "reason": why} for name, why in result.coverage.uncompared.items()]


def finding_object(finding: Finding) -> dict[str, Any]:
    travel_rows = finding.travel.rows if finding.travel else ()
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "message": finding.message,
        "why": finding.why,
        "help": finding.help,
        "expected": finding.expected,
        "travel": [
            {"part": part, "call": sent, "callee": read} for part, sent, read in travel_rows
        ],
        **_place(finding.location),
        "symbol": finding.symbol,
        "item": finding.item or None,
        "parameter": finding.parameter,
        "repeats": finding.repeats,
        **({"targets": list(finding.targets)} if finding.targets else {}),
        "related": [_place(related) | {"message": related.message} for related in finding.related],
    }


def waived_object(waived: Waived) -> dict[str, Any]:
    origin = {"path": waived.origin.path, "line": waived.origin.line}
    waiver = {"kind": waived.kind, "reason": waived.reason, **origin}
    return finding_object(waived.finding) | {"waiver": waiver}


def error_object(error: InputError) -> dict[str, Any]:
    return {"path": error.path or None, "line": error.line, "message": error.message}


def _place(location: Location) -> dict[str, Any]:
    return {
        "path": location.path,
        "line": location.line,
        "column": location.column,
        "function": location.function,
        "source": location.source and location.source._asdict(),
    }
