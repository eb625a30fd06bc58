"""`--format gitlab`: a Code Quality report."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from attrlint.model.results import CheckResult
from attrlint.output.annotations import (
    Entry,
    Limit,
    Place,
    Repository,
    description,
    digest,
    entries,
    fit,
)
from attrlint.output.documents import Document, Settings, json_text
from attrlint.output.wording import printable, well_formed

LIMIT = Limit("GitLab takes an artifact of 100 MB by default", 100_000_000)

_SEVERITIES = {"error": "critical", "warning": "major", "note": "info"}

Json = dict[str, Any]


def render(result: CheckResult, settings: Settings) -> Document:
    repository = Repository()

    def issue(rule: str, text: str, fingerprint: str, severity: str, place: Place) -> Json:
        # GitLab wants a path from the repository's root, and a line.
        path = Path(os.path.relpath(repository.root / place.path, repository.root))
        name = well_formed(path.as_posix())
        return {
            "description": text,
            "check_name": rule,
            "fingerprint": fingerprint,
            "severity": severity,
            "location": {"path": name, "lines": {"begin": place.line or 1}},
        }

    def issues(kept: Sequence[Entry], notice: str) -> Iterator[Json]:
        for error in result.errors:
            text, place = str(error), Place(repository.file(error.file or "."), error.line)
            yield issue("incomplete", printable(text), digest(text), "blocker", place)
        if notice:
            yield issue("truncated", notice, digest("truncated"), "major", Place("."))
        for finding, fingerprint in kept:
            text = "; ".join(description(finding, repository))
            place = repository.place(finding.location)
            yield issue(finding.rule, text, fingerprint, _SEVERITIES[finding.severity], place)

    found = entries(result.findings, repository)
    return fit(found, LIMIT, lambda kept, notice: json_text(issues(kept, notice)))
