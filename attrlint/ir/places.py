"""Lines, excerpts and comments: the text of a module as people see it."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from attrlint.ir.model import Span
from attrlint.ir.text.source import STRING_OR_COMMENT, Source
from attrlint.support.regexes import regex

_EXCERPT_MARGIN = 160
_LONGEST_MARK = 1000


class Excerpt(NamedTuple):
    """A span's first line, cut short on both sides if it is long."""

    text: str
    # The span within `text`.
    mark: tuple[int, int]
    # That of the span in the whole line, in characters from 1.
    column: int


class Places:
    def __init__(self, source: Source) -> None:
        self._source = source

    def line(self, offset: int) -> int:
        return self._source.line(offset)

    def excerpt(self, span: Span) -> Excerpt:
        written = self._source.written
        line_start = self._source.line_start(span.start)
        first = max(line_start, span.start - _EXCERPT_MARGIN)
        before = written(first, span.start)
        end = min(span.end, span.start + _LONGEST_MARK)
        rest = written(span.start, end + _EXCERPT_MARGIN).partition("\n")[0].rstrip("\r")
        width = min(len(written(span.start, end)), len(rest))
        is_near = first == line_start or self._is_ascii
        skipped = first - line_start if is_near else len(written(line_start, first))
        return Excerpt(before + rest, (len(before), len(before) + width), skipped + len(before) + 1)

    def written(self, span: Span) -> bytes:
        """A span's original bytes, for an edit to copy."""
        return self._source.data[span.start : span.end]

    def needs_space_after(self, offset: int) -> bool:
        """Whether a word inserted at an offset would touch what follows."""
        return self._source.text[offset] not in " \t\r\n,)"

    def needs_space_before(self, offset: int) -> bool:
        """Whether a word inserted at an offset would touch what precedes, as in `call%T`."""
        return self._source.text[offset - 1] not in " \t\r\n,("

    @cached_property
    def _is_ascii(self) -> bool:
        return self._source.data.isascii()


_CODE = regex(r"[^ \t\r\n]")
_LONGEST_STATEMENT_LINES = 200
# How a statement starts, in a form that prose does not take.
_STATEMENT = regex(
    rb"""(?m)(?:^|[;*])[ \t]*(?:[%@](?:[-\w.$]+|"[^"]*")[ \t]*=|ret void|unreachable[ \t\r]*$|"""
    rb"(?:tail|musttail|notail|call|invoke|callbr|define|declare|store|br|ret)\b[^;`\r\n]*"
    rb"""[%@](?:[-\w.$]+|"[^"]*")[ \t]*(?:[(,;]|\r?$))"""
)


class Comment(NamedTuple):
    # From the `;` or `/*` on, undecoded so that an index plus `offset` is a place in the module.
    text: bytes
    offset: int
    line: int
    # Whether code precedes it on its line.
    follows_code: bool
    # Its own line, or the next with code if it has none, widened to whole parentheses.
    # Empty if it speaks of code that is commented out.
    covered_lines: range


def comments_with(source: Source, marker: bytes) -> Iterator[Comment]:
    if not any(marker in comment for comment in source.comments):
        return
    for match in STRING_OR_COMMENT.finditer(source.data, 0, len(source.text)):
        if marker in match[0] and not match[0].startswith(b'"'):
            at = match.start()
            follows_code = _CODE.search(source.text, source.line_start(at), at) is not None
            is_dead = _speaks_of_comment(source, match, marker, follows_code)
            covered = range(0) if is_dead else _covered_lines(source, at)
            yield Comment(match[0], at, source.line(at), follows_code, covered)


def _speaks_of_comment(
    source: Source, comment: re.Match[bytes], marker: bytes, follows_code: bool
) -> bool:
    """Whether a statement that is commented out is nearer to the marker than any code."""
    code = None if follows_code else _CODE.search(source.text, comment.start())
    below = source.data[comment.end() : code.start()] if code else b""
    return _STATEMENT.search(comment[0].partition(marker)[0] + below) is not None


def _covered_lines(source: Source, comment: int) -> range:
    text = source.text
    code = _CODE.search(text, source.line_start(comment))
    at = code.start() if code else comment
    start, end = source.line_start(at), _line_end(text, at)
    depth = _opened(text, start, end)
    for _ in range(_LONGEST_STATEMENT_LINES):
        if depth > 0 and end < len(text):
            previous, end = end, _line_end(text, end + 1)
            depth += _opened(text, previous, end)
        elif depth < 0 and source.line(start) > 1:
            previous, start = start, source.line_start(start - 1)
            depth += _opened(text, start, previous)
        else:
            break
    return range(source.line(start), source.line(min(end, len(text) - 1)) + 1)


def _line_end(text: str, offset: int) -> int:
    end = text.find("\n", offset)
    return len(text) if end < 0 else end


def _opened(text: str, start: int, end: int) -> int:
    return text.count("(", start, end) - text.count(")", start, end)
