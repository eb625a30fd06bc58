"""What a module's comments say: `; attrlint: ignore[rule]`, and the `RUN:` of a lit test."""

import re

from attrlint.analysis.unit import Unit
from attrlint.ir.model import Span
from attrlint.model.findings import Suppression
from attrlint.support.regexes import regex

WAIVER = regex(rb"attrlint:[ \t]*ignore(-file)?\b(?:[ \t]*\[([^\]\r\n]*)\])?([^\r\n]*)")
_SELECTOR = regex(rb"[^,\s]+")
_RUN_LINE = regex(rb"[; \t]*RUN:")


def is_lit_test(unit: Unit) -> bool:
    """Whether it is a test. Those reuse names such as `@f`, and are not meant to be linked."""
    if unit.origin.is_in_place and unit.origin.id.members:
        # A part for `split-file`, whose RUN lines come before the parts, or of an offload bundle.
        return not unit.module.comments(b"__CLANG_OFFLOAD_BUNDLE__")
    return any(_RUN_LINE.match(comment.text) for comment in unit.module.comments(b"RUN:"))


def suppressions_in(unit: Unit) -> list[Suppression]:
    if not unit.is_text:
        return []
    found = []
    for comment in unit.module.comments(b"attrlint:"):
        for match in WAIVER.finditer(comment.text):
            before = comment.text[: match.start()].rstrip(b" \t")
            if not before.endswith(b";"):
                continue
            # On a line without code, one that is inside another comment was commented out.
            is_live = comment.follows_code or not before.strip(b";")
            covered = comment.covered_lines if is_live else range(0)
            lines = None if match[1] and is_live else (covered.start, covered.stop - 1)
            for selector, (start, end) in selectors_in(match):
                origin = unit.locate_span(Span(comment.offset + start, comment.offset + end))
                found.append(Suppression(selector, origin, lines, reason_of(match)))
    return found


def reason_of(waiver: re.Match[bytes]) -> str:
    return waiver[3].decode(errors="replace").strip().lstrip("-:").strip()


def selectors_in(comment: re.Match[bytes]) -> list[tuple[str, tuple[int, int]]]:
    """Each with its span. A comment that names nothing has one, which is empty."""
    names = _SELECTOR.finditer(comment.string, *comment.span(2)) if comment[2] else ()
    named = [(name[0].decode(errors="replace"), name.span()) for name in names]
    return named or [("", comment.span())]
