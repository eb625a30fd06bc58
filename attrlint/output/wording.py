"""Counts and lists in words, and users' text made safe to show."""

from collections.abc import Sequence

from attrlint.model.findings import Finding
from attrlint.support.regexes import regex


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def some(names: Sequence[str], shown: int = 3) -> str:
    """The first few, and a count of the rest."""
    more = len(names) - shown
    listed = ", ".join(names[:shown])
    return f"{listed} and {more:,} more" if more > 0 else listed


def place(path: str, *numbers: int | None) -> str:
    """`path:line:column`, as far as it is known."""
    return ":".join([path, *(str(number) for number in numbers if number)])


def repeats_remark(finding: Finding) -> str:
    """How many more calls a finding stands for, in words; empty if there are none."""
    if not finding.repeats:
        return ""
    return f"this module has {counted(finding.repeats, 'more call')} like it"


def tool_version() -> str:
    from importlib.metadata import version

    return version("attrlint")


# Anywhere in a line: GitHub's `##[`, Azure's `##vso[` and TeamCity's `##teamcity[`.
_COMMAND = regex(r"(##(?i:vso|teamcity)?)\[")
# As Python decodes one.
_STRAY_BYTE = regex(r"[\udc80-\udcff]")


def printable(text: str) -> str:
    """Spell out what a terminal or a CI runner would obey.

    Control characters could move the cursor or reorder a line. GitHub's runner also takes `::`
    at the start of a line for a command.
    """
    if not text.isprintable():
        text = "".join(c if c.isprintable() else _spelled(c) for c in text)
    if text.lstrip().startswith("::"):
        text = text.replace(":", r"\x3a", 1)
    return _COMMAND.sub(r"\1\\x5b", text) if "##" in text else text


def well_formed(text: str) -> str:
    r"""The text with `\xff` for a path's byte that is not UTF-8, which strict JSON refuses."""
    return _STRAY_BYTE.sub(lambda match: _spelled(match[0]), text)


def _spelled(character: str) -> str:
    if _STRAY_BYTE.match(character):
        return f"\\x{ord(character) & 0xFF:02x}"
    return character.encode("unicode_escape").decode()


def inert_json(text: str) -> str:
    """The same JSON, safe to print in a CI log."""
    return _COMMAND.sub(r"\1\\u005b", text) if "##" in text else text
