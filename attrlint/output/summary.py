"""The lines that close a check: what was found, and what was and was not covered."""

from collections import Counter
from collections.abc import Iterator

from click import style

from attrlint.model.findings import SEVERITIES
from attrlint.model.results import CheckResult, Summary
from attrlint.output import coverage
from attrlint.output.escape import printable
from attrlint.output.skipped import skipped_lines
from attrlint.output.wording import counted

_WAIVERS = {"comment": "by comments", "allow": "by allow entries", "baseline": "by the baseline"}


def closing_lines(result: CheckResult, shows_all: bool = False) -> Iterator[str]:
    summary = result.summary
    counts = Counter(finding.severity for finding in result.findings)
    found = ", ".join(counted(counts[each], each) for each in reversed(SEVERITIES) if counts[each])
    covered = f"{counted(summary.functions, 'function')}, {counted(summary.calls, 'call')}"
    checked = f"{counted(summary.modules, 'module')} ({covered})"
    if is_of_bindings := result.coverage.is_of_bindings:
        checked = counted(summary.modules, "crate")
    yield f"Checked {checked}: {found or 'no findings'}."
    yield from notes_left_out(summary)
    if is_of_bindings:
        yield from coverage.left_out(result.coverage)
    else:
        yield from _coverage(summary)
        yield from coverage.of_calls(result.coverage)
    yield from not_run(result)
    yield from skipped_lines(result.skipped, shows_all)
    yield from _waivers(result)
    if is_of_bindings:
        yield coverage.of_bindings(result.coverage)
    if result.errors:
        problems = counted(len(result.errors), "problem")
        yield style(f"Incomplete: {problems} with the inputs.", fg="red", bold=True)


def notes_left_out(summary: Summary) -> Iterator[str]:
    if summary.notes_left_out:
        yield f"Left out {counted(summary.notes_left_out, 'note')}, as --no-notes asks."


def not_run(result: CheckResult) -> Iterator[str]:
    if result.summary.without_rules:
        modules = counted(result.summary.without_rules, "module")
        yield f"No rule ran on {modules}: those selected are for other targets."


def _waivers(result: CheckResult) -> Iterator[str]:
    kinds: Counter[str] = Counter(each.kind for each in result.waived)
    if kinds:
        counts = [f"{kinds[kind]:,} {how}" for kind, how in _WAIVERS.items() if kinds[kind]]
        yield f"Waived: {', '.join(counts)}."
    if result.stale_baseline:
        gone = counted(result.stale_baseline, "finding")
        yield f"The baseline accepts {gone} that this run did not have; see --write-baseline."
    if result.outdated_baseline:
        yield (
            "The baseline is of version 1, which listed only one call for some faults. To write "
            "it anew, run this command again with "
            f"--write-baseline {printable(result.outdated_baseline)}"
        )


def _coverage(summary: Summary) -> Iterator[str]:
    if summary.linked and summary.modules > 1 and summary.declarations:
        total = counted(summary.declarations, "declaration")
        yield f"Linked: {summary.resolved:,} of {total} found a definition."
    if summary.copies:
        yield f"Skipped {counted(summary.copies, 'module')} identical to another."
    if summary.unknown_targets:
        modules = counted(summary.unknown_targets, "module")
        yield f"No known target for {modules}; name one with --target for exact results."
