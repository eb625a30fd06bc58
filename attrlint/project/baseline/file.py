"""Read and write a baseline."""

import json
from collections import Counter
from collections.abc import Iterable
from typing import Annotated, Any, NamedTuple

from attrlint.model.errors import UsageError
from attrlint.model.files import read_text
from attrlint.model.findings import Severity
from attrlint.model.fingerprints import Key
from attrlint.model.schema import JSON, at_least, parse, some_of

VERSION = 2

_Count = Annotated[int, at_least(1)]
_FIELDS: dict[str, object] = {
    "rule": str,
    "symbol": str | None,
    "parameter": int | None,
    "function": str | None,
    "severity": Severity,
    "count": _Count,
}


class _Document(NamedTuple):
    version: int
    findings: tuple[Annotated[dict[str, Any], some_of(_FIELDS | {"copies": _Count}, _FIELDS)], ...]


class Entry(NamedTuple):
    """Room for findings in one function. Several functions can have one name, and so one entry."""

    key: Key
    severity: Severity
    room: int


class Baseline(NamedTuple):
    path: str
    version: int
    # With how many copies there are of each.
    entries: Counter[Entry]


def render_baseline(entries: Counter[Entry]) -> str:
    """One sorted entry a line, so that it diffs and merges well."""
    rows = sorted(
        ((*key, severity, room, copies) for (key, severity, room), copies in entries.items()),
        key=lambda row: [(value is not None, value) for value in row],
    )
    listed = ",".join(f"\n    {line}" for line in _lines(rows))
    return f'{{\n  "version": {VERSION},\n  "findings": [{listed}\n  ]\n}}\n'


def _lines(rows: Iterable[tuple[object, ...]]) -> Iterable[str]:
    for *values, copies in rows:
        fields = dict(zip(_FIELDS, values, strict=True))
        yield json.dumps(fields if copies == 1 else fields | {"copies": copies})


def load_baseline(path: str) -> Baseline:
    try:
        document = json.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path}: the baseline is not valid JSON: {error}") from None
    if not isinstance(document, dict) or "version" not in document:
        raise UsageError(f"{path}: not a baseline, since it has no `version`")
    version = document["version"]
    if type(version) is not int or not 1 <= version <= VERSION:
        raise UsageError(
            f"{path}: the baseline has version {json.dumps(version)}, "
            f"but this attrlint reads versions 1 to {VERSION}"
        )
    if not isinstance(document.get("findings"), list):
        raise UsageError(f"{path}: not a baseline, since it has no list of `findings`")
    listed = document["findings"]
    if version == 1:
        # Keys of a user's own, such as a reason, were passed over.
        listed = [_known_keys(item) if isinstance(item, dict) else item for item in listed]
    entries: Counter[Entry] = Counter()
    for fields in parse(_Document, {"version": version, "findings": listed}, path, JSON).findings:
        key = Key(*(fields[name] for name in Key._fields))
        entries[Entry(key, fields["severity"], fields["count"])] += fields.get("copies", 1)
    return Baseline(path, version, entries)


def _known_keys(entry: dict[str, object]) -> dict[str, object]:
    return {name: value for name, value in entry.items() if name in _FIELDS}
