"""The head of the report: the outcome, and how far it can be trusted."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from attrlint.model.audits import Audit
from attrlint.model.findings import at_least
from attrlint.output.report import boundary
from attrlint.output.report.parts import triples_of, units_of
from attrlint.output.summary import (
    by_reason,
    how_many,
    not_run,
    notes_left_out,
    unfinished,
)
from attrlint.output.wording import counted, some

_NAMES_SHOWN = 3


class Verdict(NamedTuple):
    word: str
    # The programs or paths that were checked.
    subject: str
    sentence: str
    # How much was compared, and what was not compared or run.
    compared: list[str]
    gaps: list[str]
    # What stands in place of the findings if none is listed.
    without_findings: str

    @property
    def title(self) -> str:
        return f"attrlint audit: {self.word} ({self.subject})"


def verdict_of(audit: Audit) -> Verdict:
    return Verdict(
        audit.verdict,
        _subject(audit.subject),
        _sentence(audit),
        list(_compared(audit)),
        list(gaps(audit)),
        _without_findings(audit),
    )


def unseen(audit: Audit, unlisted_notes: int) -> Iterator[str]:
    """All that could keep a fault that is still there out of the report."""
    yield from gaps(audit)
    yield from notes_left_out(audit.result.summary)
    if unlisted_notes:
        yield f"Counted but did not list {counted(unlisted_notes, 'note')}; use --show-notes."


def gaps(audit: Audit) -> Iterator[str]:
    summary = audit.result.summary
    errors = audit.result.errors
    yield from (_ended(f"Could not check: {error}") for error in errors[:_NAMES_SHOWN])
    if len(errors) > _NAMES_SHOWN:
        yield f"And {counted(len(errors) - _NAMES_SHOWN, 'more problem')} with the inputs."
    if audit.unlinked:
        declarations = counted(audit.unlinked, "declaration")
        yield f"Not compared, for want of a link: {declarations} that another input defines."
    yield from boundary.left_out(audit)
    yield from not_run(audit.result)
    if audit.rules_not_run:
        kind = "rule" if any(rule.default for rule in audit.rules_not_run) else "opt-in rule"
        yield f"{counted(len(audit.rules_not_run), kind)} did not run: {_rules_not_run(audit)}."
    if left := summary.indirect_calls - summary.indirect_compared:
        yield f"No callee was found for {counted(left, 'indirect call')}."
    yield from unfinished(audit.result.coverage)
    if summary.unknown_targets:
        unknown = counted(summary.unknown_targets, "module")
        yield f"No known target for {unknown}, so only what harms some target was looked for."
    if skipped := audit.result.skipped:
        names = [name for names in by_reason(skipped).values() for name in names]
        yield f"Skipped {how_many(skipped)}: {some(names, _NAMES_SHOWN)}."


def inputs_checked(audit: Audit) -> str:
    return counted(audit.result.summary.modules, "crate" if audit.is_of_bindings else "module")


def _ended(sentence: str) -> str:
    return sentence if sentence.endswith((".", "?", "!")) else f"{sentence}."


def _without_findings(audit: Audit) -> str:
    result = audit.result
    if result.errors and not result.summary.modules:
        return "None was looked for, since nothing could be checked."
    none = "There is no error or warning" if result.summary.notes_left_out else "There are none"
    if result.errors:
        none += " in what could be checked"
    return f"{none}, apart from those that are waived." if result.waived else f"{none}."


def _subject(names: Sequence[str]) -> str:
    """What was checked, in a few words.

    Many paths, as a shell's pattern gives them, go by the folder that they share.
    """
    if len(names) > _NAMES_SHOWN and all(map(os.path.dirname, names)):
        # There is none if only some are absolute.
        with suppress(ValueError):
            if shared := os.path.commonpath(names):
                return f"{counted(len(names), 'path')} in {shared}"
    return some(names, _NAMES_SHOWN) or "no input"


def _sentence(audit: Audit) -> str:
    result = audit.result
    if result.errors and not result.summary.modules:
        return "Nothing could be checked."
    failing = sum(at_least(finding.severity, audit.fail_on) for finding in result.findings)
    found = f"{counted(failing, 'finding') if failing else 'No finding'} of severity "
    found += "error" if audit.fail_on == "error" else f"{audit.fail_on} or above"
    sentence = f"{found} in {inputs_checked(audit)}"
    if result.waived:
        sentence += f", apart from {len(result.waived):,} waived"
    if result.errors:
        return f"{counted(len(result.errors), 'problem')} left inputs unchecked. {sentence}."
    return f"{sentence}."


def _compared(audit: Audit) -> Iterator[str]:
    if units := units_of(audit):
        yield f"Compiled {counted(len(units), 'unit')} of a compilation database with clang."
    if len(triples := triples_of(audit)) > 1:
        yield f"Judged for {len(triples)} targets: {some(triples, _NAMES_SHOWN)}."
    if audit.result.summary.modules:
        yield from boundary.how_much(audit)
    yield from notes_left_out(audit.result.summary)


def _rules_not_run(audit: Audit) -> str:
    """The rules that did not run: by name if they are few, and otherwise by family."""
    if len(audit.rules_not_run) <= _NAMES_SHOWN:
        return ", ".join(f"`{rule.id}`" for rule in audit.rules_not_run)
    begun = {rule.family for rule in audit.rules_run}
    families = Counter(rule.family for rule in audit.rules_not_run)
    return ", ".join(
        f"{count if family in begun else 'all'} of `{family}`" for family, count in families.items()
    )
