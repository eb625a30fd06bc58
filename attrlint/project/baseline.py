"""A baseline: the file of accepted findings, and which of a run's findings it covers."""

import json
import os
from collections import Counter, defaultdict
from collections.abc import Container, Iterable
from typing import Annotated, Any, NamedTuple

from attrlint.model.findings import (
    SEVERITIES,
    Finding,
    Key,
    Location,
    Severity,
    Waived,
    former_rule,
    key_of,
    most_serious_first,
)
from attrlint.model.ids import ModuleId
from attrlint.model.results import CheckResult
from attrlint.support.errors import UsageError
from attrlint.support.files import read_text, write_file
from attrlint.support.schema import JSON, at_least, parse, some_of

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

# Their severity is a forecast of one and the same copy's cost, so a higher one is no new fault.
_ESTIMATES = frozenset({"nvptx-local-copy", "amdgpu-scratch-copy"})


class _BaselineFile(NamedTuple):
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
    for fields in parse(
        _BaselineFile, {"version": version, "findings": listed}, path, JSON
    ).findings:
        key = Key(*(fields[name] for name in Key._fields))
        entries[Entry(key, fields["severity"], fields["count"])] += fields.get("copies", 1)
    return Baseline(path, version, entries)


def _known_keys(entry: dict[str, object]) -> dict[str, object]:
    return {name: value for name, value in entry.items() if name in _FIELDS}


class Matched(NamedTuple):
    covered: set[Finding]
    # For each rule, the room that nothing took.
    stale: Counter[str]


class _FunctionFindings(NamedTuple):
    """The findings of one key in one function of one module."""

    key: Key
    module: ModuleId | None = None
    function: str | None = None


# Each fault is the findings at one call, of which there are several if programs share its module.
_Faults = dict[tuple[_FunctionFindings, Severity], list[list[Finding]]]


def entries_for(findings: Iterable[Finding]) -> Counter[Entry]:
    return Counter(
        Entry(holder.key, severity, len(faults))
        for (holder, severity), faults in _faults(findings).items()
    )


def match_calls(
    entries: Counter[Entry], findings: Iterable[Finding], by_name: bool = False
) -> Matched:
    """Give each function one entry of each severity, so that none borrows a namesake's room.

    With `by_name`, all functions of one name count as one.
    """
    free: defaultdict[tuple[Key, Severity], Counter[int]] = defaultdict(Counter)
    stale: Counter[str] = Counter()
    for (key, severity, room), copies in entries.items():
        free[key, severity][room] = copies
        stale[key.rule] += room * copies
    left: dict[tuple[_FunctionFindings, Severity], int] = {}
    covered: set[Finding] = set()
    for (holder, severity), faults in sorted(
        _faults(findings, by_name).items(),
        key=lambda item: (-SEVERITIES.index(item[0][1]), -len(item[1])),
    ):
        for level in _covering(holder.key.rule, severity):
            if faults and (holder, level) not in left:
                left[holder, level] = _take_closest(free[holder.key, level], len(faults))
            if taken := min(len(faults), left.get((holder, level), 0)):
                covered.update(*faults[:taken])
                del faults[:taken]
                left[holder, level] -= taken
                stale[holder.key.rule] -= taken
    return Matched(covered, stale)


def _covering(rule: str, severity: Severity) -> tuple[Severity, ...]:
    """The severities of the entries that can accept a finding, the closest first."""
    index = SEVERITIES.index(severity)
    return SEVERITIES[index:] + (SEVERITIES[:index] if rule in _ESTIMATES else ())


def match_first_version(entries: Counter[Entry], findings: Iterable[Finding]) -> Matched:
    """Restate the findings as version 1 recorded them, and match those.

    It kept one count for all functions of a name, and could take a fault that has since got a
    rule of its own for a harmless case of another.
    """
    totals: Counter[tuple[Key, Severity]] = Counter()
    for (key, severity, room), copies in entries.items():
        totals[key, severity] += room * copies
    recorded = {finding: _as_recorded(finding) for finding in findings}
    merged = Counter(Entry(*kind, room) for kind, room in totals.items())
    covered, stale = match_calls(merged, recorded.values(), by_name=True)
    return Matched({finding for finding, old in recorded.items() if old in covered}, stale)


def _as_recorded(finding: Finding) -> Finding:
    rule = former_rule(finding)
    return finding._replace(rule=rule, severity="note") if rule else finding


def _take_closest(free: Counter[int], wanted: int) -> int:
    """Take the least room that is enough, or else the most that there is."""
    rooms = sorted(+free)
    room = next((room for room in rooms if room >= wanted), rooms[-1] if rooms else 0)
    free[room] -= 1
    return room


def _faults(findings: Iterable[Finding], by_name: bool = False) -> _Faults:
    at_calls: defaultdict[tuple[_FunctionFindings, object], list[Finding]] = defaultdict(list)
    for finding in most_serious_first(findings):
        key, at = key_of(finding), finding.location
        holder = (
            _FunctionFindings(key) if by_name else _FunctionFindings(key, at.module, at.function)
        )
        at_calls[holder, (finding.topic, at) if finding.topic else finding].append(finding)
    faults: _Faults = defaultdict(list)
    for (holder, _), same in at_calls.items():
        faults[holder, same[0].recorded_as or same[0].severity].append(same)
    return faults


_AMBIGUOUS = (
    "there are more like this than the baseline accepts, and any of them may be the new one"
)
_UNLISTED = (
    "the baseline is of version 1, which listed only one call for some faults, so this one may be "
    "old; to accept all of today's findings, run this command again with `--write-baseline {}`"
)


class Compared(NamedTuple):
    new: list[Finding]
    waived: list[Waived]
    # For each rule, how many accepted findings no longer occur.
    stale: Counter[str]


def write_baseline(path: str, result: CheckResult, others_rules: Container[str]) -> None:
    """Write an entry for each of the result's findings, which are of single calls.

    `check` and `bindings` can share a file, so what it holds for the other's rules stays.
    """
    if os.path.realpath(path) in {os.path.realpath(module.id.file) for module in result.modules}:
        raise UsageError(f"cannot write {path}: it is an input")
    entries = entries_for(result.findings) + _entries_of(others_rules, path)
    write_file(path, render_baseline(entries).encode())


def _entries_of(rules: Container[str], path: str) -> Counter[Entry]:
    """What the file that is about to be replaced holds for these rules."""
    if not (os.path.isfile(path) and read_text(path).strip()):  # noqa: PTH113 (never raises)
        return Counter()
    try:
        old = load_baseline(path)
    except UsageError as error:
        raise UsageError(f"{error}. It was not overwritten: mend it, or delete it") from None
    kept = Counter({entry: n for entry, n in old.entries.items() if entry.key.rule in rules})
    if old.version == 1 and kept:
        raise UsageError(
            f"cannot add to {path}: it is of version 1; upgrade it with `check --write-baseline`"
        )
    return kept


def compare_with(baseline: Baseline, findings: list[Finding]) -> Compared:
    match = match_first_version if baseline.version == 1 else match_calls
    covered, stale = match(baseline.entries, findings)
    shared = set(map(key_of, covered))
    listed = {entry.key.symbol for entry in baseline.entries}
    origin = Location(baseline.path)
    compared = Compared([], [], stale)
    for finding in findings:
        key = key_of(finding)
        if finding in covered:
            compared.waived.append(Waived(finding, "baseline", "in the baseline", origin))
        elif baseline.version == 1 and key.symbol in listed:
            compared.new.append(_explained(finding, _UNLISTED.format(baseline.path)))
        elif key in shared:
            compared.new.append(_explained(finding, _AMBIGUOUS))
        else:
            compared.new.append(finding)
    return compared


def _explained(finding: Finding, remark: str) -> Finding:
    return finding._replace(why=f"{finding.why}; {remark}" if finding.why else remark)
