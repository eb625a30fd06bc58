"""What a baseline's entries accept: so many faulty calls in one function."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from attrlint.model.findings import SEVERITIES, Finding, Severity, most_serious_first
from attrlint.model.fingerprints import Key, key_of
from attrlint.model.ids import ModuleId
from attrlint.model.waivers import former_rule
from attrlint.project.baseline.file import Entry


class Matched(NamedTuple):
    covered: set[Finding]
    # For each rule, the room that nothing took.
    stale: Counter[str]


class _Holder(NamedTuple):
    """The findings of one key in one function of one module."""

    key: Key
    module: ModuleId | None = None
    function: str | None = None


# Each fault is the findings at one call, of which there are several if programs share its module.
_Faults = dict[tuple[_Holder, Severity], list[list[Finding]]]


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
    left: dict[tuple[_Holder, Severity], int] = {}
    covered: set[Finding] = set()
    for (holder, severity), faults in sorted(
        _faults(findings, by_name).items(),
        key=lambda item: (-SEVERITIES.index(item[0][1]), -len(item[1])),
    ):
        for level in SEVERITIES[SEVERITIES.index(severity) :]:
            if faults and (holder, level) not in left:
                left[holder, level] = _take_closest(free[holder.key, level], len(faults))
            if taken := min(len(faults), left.get((holder, level), 0)):
                covered.update(*faults[:taken])
                del faults[:taken]
                left[holder, level] -= taken
                stale[holder.key.rule] -= taken
    return Matched(covered, stale)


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
    at_calls: defaultdict[tuple[_Holder, object], list[Finding]] = defaultdict(list)
    for finding in most_serious_first(findings):
        key, at = key_of(finding), finding.location
        holder = _Holder(key) if by_name else _Holder(key, at.module, at.function)
        at_calls[holder, (finding.topic, at) if finding.topic else finding].append(finding)
    faults: _Faults = defaultdict(list)
    for (holder, _), same in at_calls.items():
        faults[holder, same[0].severity].append(same)
    return faults
