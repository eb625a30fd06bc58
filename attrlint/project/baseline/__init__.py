"""Accept today's findings by what they are about, not by where they are."""

import os
from collections import Counter
from collections.abc import Container
from typing import NamedTuple

from attrlint.model.errors import UsageError
from attrlint.model.files import read_text, write_file
from attrlint.model.findings import Finding, Location, Waived
from attrlint.model.fingerprints import key_of
from attrlint.model.results import CheckResult
from attrlint.project.baseline.file import Baseline, Entry, load_baseline, render_baseline
from attrlint.project.baseline.matching import entries_for, match_calls, match_first_version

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
