"""The rule catalogue: the pages in `rules/`, and which of them a run selects."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from attrlint.model.findings import Severity
from attrlint.model.options import Options
from attrlint.model.rules import Rule, selectors_of
from attrlint.support.errors import UsageError, did_you_mean
from attrlint.support.regexes import regex
from attrlint.support.schema import RULES_DIR, parse


class _FrontMatter(NamedTuple):
    family: str
    summary: str
    severity: Severity
    default: bool = True
    targets: tuple[str, ...] = ()


def catalogue(rule_dirs: tuple[str, ...] = ()) -> dict[str, Rule]:
    """The built-in rules, then the custom ones in some folders."""
    if not rule_dirs:
        return _built_in()
    from attrlint.lints.custom import with_custom_rules

    return with_custom_rules(_built_in(), rule_dirs)


def find_rule(name: str, rule_dirs: tuple[str, ...] = ()) -> Rule:
    rules = catalogue(rule_dirs)
    if name not in rules:
        raise UsageError(f"unknown rule `{name}`{did_you_mean(name, rules)}")
    return rules[name]


def selected_rules(options: Options) -> dict[str, Rule]:
    rules = catalogue(options.rule_dirs)
    if options.select is None:
        chosen = {name for name, rule in rules.items() if rule.default}
    else:
        chosen = _expand(options.select, rules)
        # These judge what the run was given, not the code, so `all` would fail every lone module.
        demands = {id for id, rule in rules.items() if rule.family == "coverage"}
        chosen -= demands - _expand(set(options.select) - {"all"}, rules)
    chosen -= _expand(options.ignore, rules)
    # Bindings and IR each have their own rules, and a waiver of the other's is not unused.
    chosen -= inapplicable_rules(options)
    is_named = options.select is not None
    return {id: rule._replace(is_named=is_named) for id, rule in rules.items() if id in chosen}


def inapplicable_rules(options: Options) -> set[str]:
    """The rules about IR in a run over bindings, and the reverse."""
    rules = catalogue(options.rule_dirs)
    return {id for id, rule in rules.items() if not _applies(rule, bool(options.crate))}


def _applies(rule: Rule, is_for_bindings: bool) -> bool:
    """Whether a rule is for this kind of input.

    A custom rule is about IR, whatever it calls its family.
    """
    family = None if rule.query else rule.family
    return family == "waivers" or (family == "bindings") == is_for_bindings


@cache
def _built_in() -> dict[str, Rule]:
    rules = [_read_rule(path) for path in RULES_DIR.glob("*.md")]
    return {rule.id: rule for rule in sorted(rules, key=lambda rule: (rule.family, rule.id))}


def _expand(selectors: Iterable[str], rules: dict[str, Rule]) -> set[str]:
    chosen = set()
    for selector in selectors:
        matches = {name for name, rule in rules.items() if selector in ("all", name, rule.family)}
        if not matches:
            known = selectors_of(rules.values())
            raise UsageError(f"unknown rule or family `{selector}`{did_you_mean(selector, known)}")
        chosen |= matches
    return chosen


def _read_rule(path: Path) -> Rule:
    fields, text = read_page(path)
    return Rule(id=path.stem, text=text, **parse(_FrontMatter, fields, path)._asdict())


_FRONT_MATTER = regex(r"(\s*)\+\+\+[ \t]*(\n.*?)^\+\+\+[ \t]*$", re.DOTALL | re.MULTILINE)
_HEADING_OR_CODE = regex(
    r"^(#{1,6})[ \t]+([^\n]*)|^ {0,3}(```+|~~~+)[ \t]*([^\n]*)\n(.*?)(?:^ {0,3}\3|\Z)",
    re.DOTALL | re.MULTILINE,
)
_VERDICT = regex(r"(bad|good)\b", re.IGNORECASE)


class Example(NamedTuple):
    # Whether the rule must find something in it.
    is_bad: bool
    ir: str


def read_page(path: Path) -> tuple[dict[str, Any], str]:
    """The front matter and the Markdown, however an editor saved them."""
    try:
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise UsageError(f"cannot be read: {(error.strerror or '').lower()}") from None
    if "\0" in text:
        raise UsageError("NUL byte: the page is damaged or UTF-16, not text in UTF-8")
    match = _FRONT_MATTER.match(text)
    if not match:
        raise UsageError("a rule page begins with TOML between two `+++` lines")
    try:
        # The blank lines stay, so that an error names the right line.
        return tomllib.loads(match[1] + match[2]), text[match.end() :].strip()
    except (ValueError, RecursionError) as error:
        raise UsageError(f"the front matter is not valid TOML: {error}") from None


def examples(markdown: str) -> list[Example]:
    """The code blocks under each heading that starts with "Bad" or "Good"."""
    found = []
    verdict, level = "", 0
    for hashes, title, _, language, code in _HEADING_OR_CODE.findall(markdown):
        if hashes and (named := _VERDICT.match(title)):
            verdict, level = named[1].lower(), len(hashes)
        elif hashes and len(hashes) <= level:
            verdict = ""
        elif not hashes and verdict and language.strip().lower() in ("llvm", "ll", ""):
            found.append(Example(verdict == "bad", code))
    return found
