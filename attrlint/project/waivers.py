"""Accept findings by comments and allow entries, and give rules their configured severity."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from fnmatch import fnmatchcase
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

from attrlint.config.model import Config
from attrlint.model.findings import Allow, Finding, Suppression, Waived
from attrlint.model.ids import ModuleId
from attrlint.model.names import demangle
from attrlint.model.rules import Rule, selectors_for, selectors_of
from attrlint.readers.discovery import Patterns
from attrlint.support.errors import UsageError, did_you_mean


def apply_comments(
    findings: Iterable[Finding], comments: Iterable[Suppression], rules: Mapping[str, Rule]
) -> tuple[list[Finding], list[Waived]]:
    """Split findings into those that stand and those that a comment in their file waives."""
    by_line: dict[tuple[ModuleId | str | None, int | None, str], Suppression] = {}
    for comment in comments:
        lines = range(comment.lines[0], comment.lines[1] + 1) if comment.lines else [None]
        for line in lines:
            # A comment in C or C++ belongs to no module, since several may include it.
            holder = comment.origin.module or comment.origin.path
            by_line.setdefault((holder, line, comment.selector), comment)
    if not by_line:
        return list(findings), []
    kept, waived = [], []
    for finding in findings:
        at, selectors = finding.location, selectors_for(finding, rules)
        keys = product((at.module, at.path), (at.line, None), selectors)
        if match := next((by_line[key] for key in keys if key in by_line), None):
            waived.append(Waived(finding, "comment", match.reason, match.origin))
        else:
            kept.append(finding)
    return kept, waived


# Marks the start and the end of a name.
_EDGE = "\0"
_demangled = lru_cache(1 << 12)(demangle)


class _IndexedAllow(NamedTuple):
    allow: Allow
    paths: Patterns | None


class _Index:
    """Finds a finding's entry without trying them all.

    An entry is filed under the rarest piece of literal text in its patterns, and is tried only on
    the findings whose names hold that piece.
    """

    def __init__(self, config: Config) -> None:
        self._entries = [
            _IndexedAllow(allow, Patterns((config.root, [allow.path])) if allow.path else None)
            for allow in config.allow
        ]
        pieces = [list(_literal_pieces(allow)) for allow in config.allow]
        uses = Counter(piece for own in pieces for piece in own)
        self._numbers: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        # By field and first character, the lengths of the pieces that entries are filed under.
        self._lengths: defaultdict[str, defaultdict[str, set[int]]] = defaultdict(
            lambda: defaultdict(set)
        )
        for number, own in enumerate(pieces):
            field, text = min(own, key=lambda piece: (uses[piece], -len(piece[1])))
            self._numbers[field, text].append(number)
            self._lengths[field][text[0]].add(len(text))
        self._filed_under = cache(self._search)

    def first_match(self, finding: Finding, selectors: list[str]) -> Allow | None:
        names = {
            "rule": selectors,
            "symbol": _symbol_names(finding),
            "function": _spellings(finding.location.function),
            "path": [os.path.abspath(path) for path in _paths(finding)],  # noqa: PTH100
        }
        numbers = {
            number
            for field in self._lengths
            for name in names[field]
            for number in self._filed_under(field, name)
        }
        entries = (self._entries[number] for number in sorted(numbers))
        return next((entry.allow for entry in entries if _matches(entry, finding, selectors)), None)

    def _search(self, field: str, name: str) -> list[int]:
        text, lengths = f"{_EDGE}{name}{_EDGE}", self._lengths[field]
        pieces = {
            text[start : start + length]
            for start, first in enumerate(text)
            for length in lengths.get(first, ())
        }
        return [number for piece in pieces for number in self._numbers.get((field, piece), ())]


def _literal_pieces(allow: Allow) -> Iterator[tuple[str, str]]:
    """Each field with text that its name must hold, if a finding is to match."""
    patterns = {"rule": allow.rule, "symbol": allow.symbol, "function": allow.function}
    for field, pattern in patterns.items():
        if pattern is not None:
            yield from ((field, text) for text in f"{_EDGE}{pattern}{_EDGE}".split("*") if text)
    # What follows a character class or an escape may not be literal.
    literal = re.split(r"[\[\\]", (allow.path or "").strip().removeprefix("!"))[0]
    yield from (("path", text) for text in re.split(r"[*?/]", literal) if text.strip("."))


def check_rule_names(config: Config, known: Mapping[str, Rule]) -> None:
    names = selectors_of(known.values())
    uses = {
        "select": config.options.select or (),
        "ignore": config.options.ignore,
        "severity": tuple(config.severity),
        "allow": tuple(entry.rule for entry in config.allow),
    }
    for key, selectors in uses.items():
        for name in selectors:
            if name not in names:
                raise UsageError(
                    f"{config.path}: unknown rule or family `{name}` in `{key}`"
                    f"{did_you_mean(name, names)}"
                )


def apply_allow(
    findings: list[Finding], config: Config, rules: Mapping[str, Rule]
) -> tuple[list[Finding], list[Waived]]:
    """Split findings into those that stand and those that an entry waives."""
    index = _Index(config)
    kept: list[Finding] = []
    waived: list[Waived] = []
    for finding in findings:
        selectors = selectors_for(finding, rules)
        left: list[Finding] = []
        by_entry: dict[Allow, Finding] = {}
        for use in _for_each_user(finding):
            if allow := index.first_match(use, selectors):
                by_entry.setdefault(allow, use)
            else:
                left.append(use)
        kept += left[:1]
        waived += (Waived(use, "allow", by.reason, by.origin) for by, use in by_entry.items())
    return kept, waived


def _for_each_user(finding: Finding) -> Iterator[Finding]:
    """The finding under each extern that reaches its type, since it stands until all are waived."""
    yield finding
    for symbol, place in finding.other_users:
        yield finding._replace(symbol=symbol, related=(*finding.related[:1], place))


def with_severity(finding: Finding, config: Config, rules: Mapping[str, Rule]) -> Finding:
    """Apply the configured severity. A rule's own setting wins over its family's."""
    for name in (finding.rule, rules[finding.rule].family, "all"):
        if name in config.severity:
            return finding._replace(severity=config.severity[name])
    return finding


def _matches(entry: _IndexedAllow, finding: Finding, selectors: list[str]) -> bool:
    allow = entry.allow
    return (
        allow.rule in selectors
        and allow.parameter in (None, finding.parameter)
        and _names_any(allow.symbol, _symbol_names(finding))
        and _names_any(allow.function, _spellings(finding.location.function))
        and (entry.paths is None or any(map(entry.paths.match, _paths(finding))))
    )


def _names_any(pattern: str | None, names: list[str]) -> bool:
    if pattern is None or "*" not in pattern:
        return pattern is None or pattern in names
    # Only `*` is special, since C++ names are full of `?` and `[`.
    escaped = re.sub(r"[?\[]", r"[\g<0>]", pattern)
    return any(fnmatchcase(name, escaped) for name in names)


def _symbol_names(finding: Finding) -> list[str]:
    """What `symbol` can call a finding. A struct's name covers its fields."""
    return _spellings(finding.symbol, finding.item, finding.item.partition(".")[0])


def _spellings(*symbols: str | None) -> list[str]:
    return [name for symbol in symbols if symbol for name in (symbol, _demangled(symbol))]


def _paths(finding: Finding) -> list[str]:
    at = finding.location
    return [at.path, at.file, at.source.path] if at.source else [at.path, at.file]
