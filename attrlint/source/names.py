"""Tell which names on two sides mean one thing, whatever their case and prefix."""

import re
from collections.abc import Collection, Iterable
from itertools import takewhile

from attrlint.support.regexes import regex

_WORD = regex(r"[A-Z]+(?![a-z])[0-9]*|[A-Z]?[a-z]+[0-9]*|[0-9]+")
_NEAR = 0.9


def words_of(name: str) -> list[str]:
    """`GL_UNIT_PSI` and `glUnitPsi` have the same."""
    return [word.lower() for word in _WORD.findall(name)]


def endings(name: str) -> list[str]:
    """The name's letters, whole and then less each leading word."""
    words = words_of(name)
    return ["".join(words[start:]) for start in range(len(words))]


def common_words(names: Iterable[str]) -> list[str]:
    """The words that all the names begin with, leaving each at least one."""
    columns = zip(*(words_of(name)[:-1] for name in names), strict=False)
    return [column[0] for column in takewhile(lambda column: len(set(column)) == 1, columns)]


def letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


def akin(wanted: Collection[str], offered: Iterable[str]) -> set[str]:
    """The offered names that are a wanted one, but for their case and a prefix."""
    if not wanted:
        return set()
    keys = set(map(letters, wanted))
    return {name for name in offered if name in wanted or not keys.isdisjoint(endings(name))}


def near_spelling(name: str, candidates: Iterable[str]) -> str | None:
    """The candidate that differs from a name in case, in underscores or in a letter or two."""
    from difflib import get_close_matches

    by_letters = {letters(other): other for other in sorted(candidates) if other != name}
    close = get_close_matches(letters(name), by_letters, n=1, cutoff=_NEAR)
    return by_letters[close[0]] if close else None
