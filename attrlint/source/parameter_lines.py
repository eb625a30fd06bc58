"""The lines of a declaration whose list of parameters goes on past its first, in C or Rust."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from attrlint.model.findings import Location
from attrlint.support.regexes import regex

_MOST_LINES = 64
_LONGEST_LINE = 200
# After a name: Rust's lifetimes, or the bracket that closes C's `(*name)`.
_OPENING = regex(r"\)?\s*(?:<[^<>()]*>\s*)?\(")
_TOKEN = regex(r"//[^\n]*|/\*(?s:.*?)\*/|->|\w+|\S")


class _Token(NamedTuple):
    # Of the parameter that holds it, from 1; 0 after the list.
    position: int
    # From 0, the declaration's first line.
    row: int
    start: int
    end: int


def continued(place: Location, lines: Sequence[str]) -> Location:
    """With the rest of its parameters, if it is a function's name. `lines` are its file's."""
    after_name = place.excerpt[place.underline[1] :]
    if not place.line or after_name.endswith(";") or not _OPENING.match(after_name):
        return place
    following = lines[place.line : place.line + _MOST_LINES]
    texts = [text.rstrip().replace("\t", " ")[:_LONGEST_LINE] for text in following]
    last_row = max((token.row for token in _tokens(place, texts)), default=0)
    below = (
        Location(place.path, place.line + row, excerpt=text)
        for row, text in enumerate(texts[:last_row], 1)
    )
    return place._replace(below=tuple(below))


def at_parameter(place: Location, position: int | None) -> Location:
    """With only that parameter's lines, underlined. 0 is the result, which Rust writes last."""
    if position is None or not place.below:
        return place
    tokens = _tokens(place, [line.excerpt for line in place.below])
    own = [token for token in tokens if token.position == position]
    below = []
    for row, in_row in groupby(own, key=lambda token: token.row):
        marked = list(in_row)
        if row:
            below.append(place.below[row - 1]._replace(underline=(marked[0].start, marked[-1].end)))
    return place._replace(below=tuple(below))


def _tokens(place: Location, below: Sequence[str]) -> list[_Token]:
    """Those of the parameters and of a result after them; none unless the list closes."""
    text = "\n".join([place.excerpt, *below])
    opening = _OPENING.match(text, place.underline[1])
    if not opening:
        return []
    found: list[_Token] = []
    position, brackets, angles = 1, 1, 0
    words = _words(text, opening.end())
    for word, row, column in words:
        brackets += (word in "([{") - (word in ")]}")
        if not brackets:
            # The list's end belongs to no parameter.
            return [*found, _Token(-1, row, column, column + 1), *_result(words)]
        # In an array's length they would be operators.
        if brackets == 1:
            angles = max(angles + (word == "<") - (word == ">"), 0)
        if word == "," and brackets == 1 and not angles:
            position += 1
        else:
            found.append(_Token(position, row, column, column + len(word)))
    return []


def _result(words: Iterator[tuple[str, int, int]]) -> Iterator[_Token]:
    if next(words, ("", 0, 0))[0] != "->":
        return
    brackets = 0
    for word, row, column in words:
        if word in ";{" and not brackets:
            return
        brackets += (word in "([") - (word in ")]")
        yield _Token(0, row, column, column + len(word))


def _words(text: str, start: int) -> Iterator[tuple[str, int, int]]:
    """Each with its row and column. Comments are left out."""
    for match in _TOKEN.finditer(text, start):
        if not match[0].startswith(("//", "/*")):
            at = match.start()
            yield match[0], text.count("\n", 0, at), at - text.rfind("\n", 0, at) - 1
