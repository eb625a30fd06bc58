"""The lines that close a check: what was found, and what was and was not covered."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from click import style

from attrlint.model.findings import SEVERITIES
from attrlint.model.names import demangle, is_mangled
from attrlint.model.options import HeaderOptions
from attrlint.model.results import NOT_IR, CheckResult, Coverage, Skipped, Summary
from attrlint.output.wording import counted, printable, some

_NAMED, _LONGEST_NAME = 3, 48


def of_calls(coverage: Coverage) -> Iterator[str]:
    if coverage.uncompared:
        symbols = c_names_first(coverage)
        names = ", ".join(map(short_name, symbols[:_NAMED]))
        if len(symbols) > _NAMED:
            names += ", ..."
        total = counted(coverage.externs, "called external function")
        yield f"Compared with nothing: {len(symbols):,} of {total} ({names}); see --header."


def indirect_calls(summary: Summary) -> Iterator[str]:
    if summary.indirect_calls:
        total = counted(summary.indirect_calls, "indirect call")
        yield f"Compared with a callee: {summary.indirect_compared:,} of {total}."


def unfinished(coverage: Coverage) -> Iterator[str]:
    for path, function, subject in coverage.unfinished[:_NAMED]:
        place = f"{short_name(function)} in" if function else "the program that holds"
        place += f" {printable(path)}"
        yield f"Not checked in full: {place}, where the search for {printable(subject)} ran out."
    if len(coverage.unfinished) > _NAMED:
        more = counted(len(coverage.unfinished) - _NAMED, "more function")
        yield f"Nor {more}, which --format json lists."


def left_out(coverage: Coverage) -> Iterator[str]:
    """Every extern, by reason."""
    by_reason = defaultdict(list)
    for symbol, reason in coverage.uncompared.items():
        by_reason[reason].append(f"`{printable(symbol)}`")
    for reason, names in sorted(by_reason.items()):
        yield f"Not compared ({reason}): {', '.join(names)}."


def found_headers(coverage: Coverage) -> Iterator[str]:
    """The headers that were found, as TOML for the configuration.

    A package's targets and programs share one table.
    """
    tables: dict[str, HeaderOptions] = {}
    for found in coverage.found_headers:
        tables[found.package] = found.extended_by(tables.get(found.package, HeaderOptions()))
    if tables:
        yield "Found these headers, which attrlint.toml can name in the same way:"
    for package, found in tables.items():
        if package:
            yield f"  [packages.{package if package.isascii() else _quoted(package)}]"
        keys = {"headers": found.headers, "include-dirs": found.include_dirs}
        for key, values in (keys | {"defines": found.defines}).items():
            if values:
                yield f"  {key} = [{', '.join(map(_quoted, dict.fromkeys(values)))}]"


def _quoted(text: str) -> str:
    """A TOML string. JSON's escapes are TOML's too."""
    return printable(json.dumps(text, ensure_ascii=False))


def types_and_constants_left_out(coverage: Coverage) -> Iterator[str]:
    """The first few of each, since a crate has many that are its own."""
    lists = {"type": coverage.uncompared_types, "constant": coverage.uncompared_constants}
    for noun, reasons in lists.items():
        if names := [f"`{printable(name)}`" for name in reasons]:
            yield f"Not compared, {counted(len(names), noun)}: {some(names, NAMES_SHOWN)}."


def of_bindings(coverage: Coverage) -> str:
    externs = f"{len(coverage.compared):,} of {counted(coverage.externs, 'extern')}"
    compared = f"Compared {externs} and {counted(len(coverage.types), 'type')}"
    constants = counted(len(coverage.constants), "constant")
    return f"{compared}, with {constants}." if coverage.constants else f"{compared}."


def c_names_first(coverage: Coverage) -> list[str]:
    """The uncompared symbols, with plain C names first.

    A header can serve only C's names, and those with an underscore are rarely the user's.
    """
    return sorted(coverage.uncompared, key=lambda name: (is_mangled(name), name[:1] == "_"))


def short_name(symbol: str) -> str:
    name = demangle(symbol)
    return f"`{printable(name if len(name) <= _LONGEST_NAME else name[:_LONGEST_NAME] + '...')}`"


NAMES_SHOWN = 5


def skipped_lines(skipped: Sequence[Skipped], shows_all: bool = False) -> Iterator[str]:
    if skipped:
        yield f"Skipped {how_many(skipped)}."
    for reason, names in by_reason(skipped).items():
        listed = some(names, len(names) if shows_all else NAMES_SHOWN)
        yield printable(f"  {reason}: {listed}")


def how_many(skipped: Sequence[Skipped]) -> str:
    """The count of skipped files and members, in words.

    A member is anything inside a file: part of an archive, or an embedded image.
    """
    members = sum(bool(skip.id.members) for skip in skipped)
    counts = {"file": len(skipped) - members, "member": members}
    words = " and ".join(counted(count, noun) for noun, count in counts.items() if count)
    return words if any(skip.may_hide_ir for skip in skipped) else f"{words} without IR"


def by_reason(skipped: Sequence[Skipped]) -> dict[str, list[str]]:
    """What may hide IR comes first, and a build folder's many logs and makefiles last."""
    names = defaultdict(list)
    for skip in sorted(skipped, key=lambda skip: (not skip.may_hide_ir, skip.reason == NOT_IR)):
        names[skip.reason].append(str(skip.id))
    return names


def skipped_object(skipped: Skipped) -> dict[str, str]:
    return {"path": str(skipped.id), "reason": skipped.reason}


_WAIVERS = {"comment": "by comments", "allow": "by allow entries", "baseline": "by the baseline"}


def closing_lines(result: CheckResult, shows_all: bool = False) -> Iterator[str]:
    summary = result.summary
    counts = Counter(finding.severity for finding in result.findings)
    found = ", ".join(
        counted(counts[level], level) for level in reversed(SEVERITIES) if counts[level]
    )
    covered = f"{counted(summary.functions, 'function')}, {counted(summary.calls, 'call')}"
    checked = f"{counted(summary.modules, 'module')} ({covered})"
    if is_of_bindings := result.coverage.is_of_bindings:
        checked = counted(summary.modules, "crate")
    yield f"Checked {checked}: {found or 'no findings'}."
    yield from notes_left_out(summary)
    if is_of_bindings:
        yield from found_headers(result.coverage)
        yield from left_out(result.coverage)
        yield from types_and_constants_left_out(result.coverage)
    else:
        yield from _coverage(summary)
        yield from of_calls(result.coverage)
        yield from indirect_calls(summary)
        yield from unfinished(result.coverage)
    yield from not_run(result)
    yield from skipped_lines(result.skipped, shows_all)
    yield from _waivers(result)
    if is_of_bindings:
        yield of_bindings(result.coverage)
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
    kinds: Counter[str] = Counter(waiver.kind for waiver in result.waived)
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
