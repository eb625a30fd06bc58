"""IR text prepared for searching, and positions in it.

The reader jumps to keywords instead of tokenising everything. That is safe on *masked* text, where
comments are blank and a string holds no space or punctuation. Masking keeps every offset.
"""

import codecs
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache

from attrlint.support.errors import InputError
from attrlint.support.regexes import regex

# Spelled out, since `re` tests a set without `\w` faster.
NAME_CHARACTER = "[-a-zA-Z0-9_.$]"
NAME = rf'(?:{NAME_CHARACTER}+|"[^"]*")'
BLANK = r"[ \t\r\n]"
# A lone quote after the word would be the end of a string that holds it.
AFTER_KEYWORD = r'(?=[ \t\r\n{<\[%!#]|"[a-zA-Z][-a-zA-Z0-9_.]*")'
# As LLVM's lexer cuts them: `i64noundef`, `4noalias` and `signext-1` are two each; `4a:` is one.
TOKEN = regex(
    rf"""{BLANK}*+([%@!#^](?:[0-9]++|[-\w.$\\]++|"[^"]*")|"""
    r"(?:i[0-9]++|cc(?=[0-9])|[a-zA-Z_]\w*+|"
    r"[-+]?0x[KLMHR]?[0-9a-fA-F]++(?:(?:\.[0-9a-fA-F]*+)?[pP][-+]?[0-9]++)?|"
    r"[-+]?[0-9]++(?:\.[0-9]*+(?:[eE][-+]?[0-9]+)?)?)(?:[-\w.$]++(?=:))?|"
    r"""\$?"[^"]*"|[-+.$][-\w.$]*+|.|\Z)""",
    re.ASCII,
)
# Bulk work is done on pieces of about this size, which stay in the processor's cache.
PIECE_BYTES = 1 << 16
# Less, so that more pieces hold no string or no comment.
_MASKED_BYTES = 1 << 15

_PUNCTUATION = b" \t\n(){}[]<>,;=@%!#/\r"
_STAND_INS = bytes([*range(0x02, 0x07), *range(0x0E, 0x1B), 0x7F, 0x1C])
_HIDE = bytes.maketrans(_PUNCTUATION, _STAND_INS)
_REVEAL = bytes.maketrans(_STAND_INS, _PUNCTUATION)
_LINE_COMMENT = regex(rb"(;[^\n\r]*)")
# The same where there is no carriage return, and faster.
_UNIX_LINE_COMMENT = regex(rb"(;.*)")
STRING_OR_COMMENT = regex(rb'"[^"]*"?|;[^\n\r]*|/\*(?:.*?\*/|.*)', re.DOTALL)
_LONE_RETURN = regex(rb"\r(?!\r{0,8}\n)")
_ESCAPE = regex(rb"\\(\\|[0-9a-fA-F]{2})")
# `%"5"` is a name and `%5` a number.
_PLAIN_NAME = regex(f"(?![0-9]){NAME_CHARACTER}+")
_SIGIL_AND_NAME = regex(f"[%@]({NAME_CHARACTER}+)")
_WORD_SO_FAR = regex(r"[%@!#^]?[-+\w.$\\]*\Z", re.ASCII)
_NAME_PUNCTUATION = frozenset("-_.$%@!#^")
_LONGEST_NUMBER = 64
_SETTINGS = {
    name: re.compile(rf'{name}(?<![-\w.$%@!]{name}){BLANK}*={BLANK}*("[^"]*")')
    for name in ("triple", "datalayout", "source_filename")
}
_INDEX_STEP = 1 << 12
# Most comments have one of a few lengths.
_blanks = lru_cache(maxsize=256)(b" ".__mul__)


def keyword(word: str) -> str:
    """A pattern that starts with the literal, which `re` finds fastest. See `Source.keywords`."""
    return rf"{word}(?<![-a-zA-Z_.$%@!#^]{word}){AFTER_KEYWORD}"


def is_portable(piece: str) -> bool:
    """Whether text means the same in every module, which `addrspace("A")` does not."""
    return '"' not in piece or "addrspace" not in piece


def unescape(name: str) -> str:
    """The text of a metadata name, which takes escapes without quotes."""
    return unquote(f'"{name}"') if "\\" in name else name


def unquote(token: str) -> str:
    """The text of a masked name or string, given without its sigil."""
    if not token.startswith('"'):
        return token
    raw = token[1:-1].encode("latin-1").translate(_REVEAL)
    if b"\\" in raw:
        raw = _ESCAPE.sub(lambda m: b"\\" if m[1] == b"\\" else bytes([int(m[1], 16)]), raw)
    return raw.decode("utf-8", "backslashreplace")


def canonical(token: str) -> str:
    """One spelling for a name with a sigil, since `%"a"` and `%a` are the same value."""
    if token[1:2] != '"':
        return token
    name = unquote(token[1:])
    return token[0] + (name if _PLAIN_NAME.fullmatch(name) else f'"{name}"')


class Source:
    """The bytes of one module (`data`) and their masked form (`text`), less any summary."""

    def __init__(self, data: bytes) -> None:
        # LLVM ends a line at a lone carriage return too.
        self.data = data = _LONE_RETURN.sub(b"\n", data) if b"\r" in data else data
        self._first = len(codecs.BOM_UTF8) if data.startswith(codecs.BOM_UTF8) else 0
        # How many lines end before each step of the text, as far as a position has been asked for.
        self._lines_before = [0]
        self._settings: dict[str, str] = {}
        if b"\0" in data:
            raise self.error(
                "NUL byte: the file is binary, damaged or UTF-16, not IR text in UTF-8",
                data.index(b"\0"),
            )
        # The text of the comments, in pieces, which is far less to search than `data`.
        self.comments: list[bytes] = []
        unmarked = b" " * self._first + data[self._first :] if self._first else data
        self.text = self._mask(unmarked, code_length(data))

    def setting(self, name: str) -> str:
        """The `triple`, `datalayout` or `source_filename`; empty where there is none."""
        if name not in self._settings:
            match = _SETTINGS[name].search(self.text)
            self._settings[name] = unquote(match[1]) if match else ""
        return self._settings[name]

    def statements(self, pattern: re.Pattern[str], prefix: str = "") -> Iterator[re.Match[str]]:
        """Search for a part of a function header, a global, a type or an attribute group.

        `prefix` is text that every match starts with, which makes the search for a rare one faster.
        """
        text = self.text
        for start, end in self._outside_bodies:
            if text.rfind(prefix, start, end) >= 0:
                yield from pattern.finditer(text, text.find(prefix, start, end), end)

    def mentions(self, piece: str, start: int = 0, end: int | None = None) -> bool:
        """Whether the text holds a piece. CPython searches faster backwards."""
        return self.text.rfind(piece, start, end) >= 0

    def error(self, message: str, offset: int) -> InputError:
        return InputError(message, self.line(min(offset, max(len(self.data) - 1, 0))))

    def line(self, offset: int) -> int:
        step, counts = offset // _INDEX_STEP, self._lines_before
        for start in range((len(counts) - 1) * _INDEX_STEP, step * _INDEX_STEP, _INDEX_STEP):
            counts.append(counts[-1] + self.data.count(b"\n", start, start + _INDEX_STEP))
        return counts[step] + self.data.count(b"\n", step * _INDEX_STEP, offset) + 1

    def line_start(self, offset: int) -> int:
        if (newline := self.data.rfind(b"\n", max(offset - _INDEX_STEP, 0), offset)) >= 0:
            return newline + 1
        earlier = self.line(offset) - 1
        step = max(bisect_left(self._lines_before, earlier) - 1, 0)
        newline = self.data.rfind(b"\n", 0, min(offset, (step + 1) * _INDEX_STEP))
        return max(newline + 1, self._first)

    def starts_token(self, offset: int) -> bool:
        """Whether a word that follows a digit is one of its own, as in `align 4ret`."""
        text = self.text
        if not text[offset - 1 : offset].isalnum():
            return text[offset - 1 : offset] not in _NAME_PUNCTUATION
        word = _WORD_SO_FAR.search(text, max(offset - _LONGEST_NUMBER, 0), offset)
        starts = (
            token.start(1) for token in TOKEN.finditer(text, word.start() if word else offset)
        )
        return next(start for start in starts if start >= offset) == offset

    def keywords(self, matches: Iterable[re.Match[str]]) -> Iterator[re.Match[str]]:
        """Those matches of a `keyword` that are not the end of a name."""
        text = self.text
        return (
            match
            for match in matches
            if text[match.start() - 1] in " \n" or self.starts_token(match.start())
        )

    def skip_blanks_back(self, offset: int) -> int:
        """Where the last token before an offset ends."""
        text = self.text
        while offset and text[offset - 1] in " \t\r\n":
            offset -= 1
        return offset

    def written(self, start: int, end: int) -> str:
        """The original text between two offsets."""
        return self.data[start:end].decode("utf-8", "replace")

    @cached_property
    def names(self) -> frozenset[str]:
        """The plain names of all locals and globals, without their sigils."""
        return frozenset(_SIGIL_AND_NAME.findall(self.text))

    @cached_property
    def metadata_start(self) -> int:
        """The offset from which there is only metadata."""
        text = self.text
        return text.find("\n!", max(0, *map(text.rfind, "@%#"))) + 1 or len(text)

    @cached_property
    def _outside_bodies(self) -> list[tuple[int, int]]:
        """All the text but the closing metadata, and each body up to its first closing brace."""
        text, ranges, start = self.text, [], 0
        end = self.metadata_start
        while (header := text.find("define", start, end)) >= 0:
            if (opened := text.find("{\n", header, end)) < 0:
                break
            ranges.append((start, opened + 1))
            # After a body on one line, the brace may be that of an attribute group.
            is_body = text.find("}", header, opened) < 0 or text.find("=", header, opened) < 0
            start = max(text.find("}", opened) if is_body else 0, opened + 1)
        return [*ranges, (start, end)]

    def _mask(self, data: bytes, length: int) -> str:
        """Mask the text in pieces, since fresh memory for whole copies costs more than the work."""
        pieces, start = [], 0
        while start < length:
            end = data.find(b"\n", start + _MASKED_BYTES, length) + 1 or length
            masked = _mask_in_bulk(data[start:end], self.comments)
            if masked is None:
                masked = self._mask_exactly(data, start, end)
            pieces.append(masked.decode("latin-1"))
            start += len(masked)
        return "".join(pieces)

    def _mask_exactly(self, data: bytes, start: int, end: int) -> bytes:
        """Mask up to `end`, or further if a string or comment runs past it."""
        pieces: list[bytes] = []
        for match in STRING_OR_COMMENT.finditer(data, start):
            if match.start() >= end:
                break
            pieces += data[start : match.start()], self._mask_one(match)
            start = match.end()
        return b"".join(pieces) + data[start:end]

    def _mask_one(self, match: re.Match[bytes]) -> bytes:
        piece = match[0]
        if piece.startswith(b'"'):
            if len(piece) == 1 or not piece.endswith(b'"'):
                raise self.error("a string is never closed", self._odd_quote(match.start()))
            return piece.translate(_HIDE)
        if piece.startswith(b"/*") and not piece.endswith(b"*/", 2):
            raise self.error("a comment is never closed", match.start())
        self.comments.append(piece)
        return b" " * len(piece)

    def _odd_quote(self, last: int) -> int:
        """Where a quote was lost: at the first string that spans lines, as all later ones flip."""
        for match in STRING_OR_COMMENT.finditer(self.data, 0, last):
            if match[0].startswith(b'"') and b"\n" in match[0]:
                return match.start()
        return last


def _mask_in_bulk(data: bytes, seen_comments: list[bytes]) -> bytes | None:
    """Mask by splitting at quotes, which is exact unless a comment holds one."""
    if (first := data.find(b'"')) >= 0:
        # Code seldom has strings, and `find` passes over it far faster than `split`.
        last = data.rfind(b'"')
        pieces = [data[:first], *data[first + 1 : last].split(b'"'), data[last + 1 :]]
        if first == last or len(pieces) % 2 == 0:
            return None
        pieces[1::2] = b'"'.join(pieces[1::2]).translate(_HIDE).split(b'"')
        data = b'"'.join(pieces)
    if b";" in data:
        pieces = (_LINE_COMMENT if b"\r" in data else _UNIX_LINE_COMMENT).split(data)
        comments = pieces[1::2]
        seen_comments.append(b"".join(comments))
        if b'"' in seen_comments[-1]:
            return None
        pieces[1::2] = map(_blanks, map(len, comments))
        data = b"".join(pieces)
    return None if b"/" in data else data


_FIRST_ENTRY = b"\n^0 = module: ("
_LAST_ENTRY = regex(rb"\n\^[0-9]+ = blockcount: [0-9]+\r?\n")
_LONGEST_LAST_ENTRY = 64
# No sigil or brace, so text made of these cannot hold a function, a type or an attribute group.
_PLAIN = re.sub(rb"[^-\w.$/+:,;=^ \r]", b"", bytes(range(256)))


def code_length(data: bytes) -> int:
    """How much of the text comes before a whole summary; all of it if there is any doubt."""
    last = data.rfind(b"\n^", -_LONGEST_LAST_ENTRY)
    start = data.rfind(_FIRST_ENTRY) if last >= 0 and _LAST_ENTRY.fullmatch(data, last) else -1
    if start < 0:
        return len(data)
    # Every entry but the last is one line with parentheses, which pair up as its quotes do.
    for rest in set(data[start + 1 : last].translate(None, _PLAIN).split(b"\n")):
        brackets = rest.replace(b'""', b"")
        if not brackets or brackets.strip(b"()") or 2 * brackets.count(b"(") != len(brackets):
            return len(data)
    return start + 1
