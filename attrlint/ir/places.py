"""From an offset in a module to its line, its column and the text around it."""

from functools import cached_property
from typing import NamedTuple

from attrlint.ir.model import Span
from attrlint.ir.text.source import Source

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
