"""What only the text of a C or C++ file shows: its waivers, and what debug info lacks."""

import codecs
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from attrlint.analysis.suppressions import WAIVER, reason_of, selectors_in
from attrlint.model.findings import SourcePosition, Suppression
from attrlint.source.compilers import SourceFiles
from attrlint.support.regexes import regex

_COMMENT_OR_LITERAL = regex(
    rb"""/\*.*?\*/|//(?:\\\r?\n|[^\n])*|R"(\w*)\(.*?\)\1"|"(?:\\.|[^"\\\n])*"|"""
    rb"""(?<![0-9A-Fa-f])'(?:\\.|[^'\\\n])*'""",
    re.DOTALL,
)
_DIRECTIVE = regex(rb"(?m)^[ \t]*#(?:\\\r?\n|[^\n])*")
_BLANKED = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))
_CODE = regex(rb"\S")
_BRACE = regex(rb"[{}]")
# A name and its parameters, then any old-style declarations of those, up to the body.
_FUNCTION_HEAD = regex(rb"\b(\w++)\s*+\([^;]*?\)\s*+(?:\w[^;]*+;\s*+){0,32}\Z")
_END_OF_STATEMENT = regex(rb"[;{}]")


def suppressions_in_source(path: str, files: SourceFiles) -> Iterator[Suppression]:
    """A comment covers the statement on its line, or else the next one."""
    text = _text_of(path)
    if b"attrlint:" not in text:
        return
    code = _code_in(text)
    for comment in _COMMENT_OR_LITERAL.finditer(text):
        if not comment[0].startswith(b"/"):
            continue
        end = comment.end() - len(b"*/") if comment[0].startswith(b"/*") else comment.end()
        for match in WAIVER.finditer(text, comment.start(), end):
            line_start = text.rfind(b"\n", 0, match.start()) + 1
            # Anywhere but at the start of a comment's line, it is prose or was commented out.
            if text[max(line_start, comment.start()) : match.start()].strip(b"/*! \t"):
                continue
            lines = None if match[1] else _statement_at(code, comment.start())
            for selector, (start, _) in selectors_in(match):
                line, column = _line_of(text, start), start - line_start + 1
                origin = files.locate(path, line, selector, column)
                yield Suppression(selector, origin, lines, reason_of(match))


def declaration_of(name: str, paths: Sequence[str]) -> SourcePosition | None:
    """Where the first of these files declares a name `extern`, or else first mentions it."""
    if not name:
        return None
    word = rb"\b(%s)\b" % re.escape(name.encode(errors="replace"))
    texts = {path: _text_of(path) for path in paths}
    codes = {path: _code_in(text) for path, text in texts.items() if re.search(word, text)}
    for pattern in (rb"\bextern\b[^;{}()]*?" + word, word):
        for path, code in codes.items():
            if match := re.search(pattern, code):
                at = match.start(1)
                return SourcePosition(path, _line_of(code, at), at - code.rfind(b"\n", 0, at))
    return None


def functions_defined_in(path: str) -> set[str]:
    """The external functions that the text shows, for a file that does not compile."""
    code, names, depth, start = _code_in(_text_of(path)), set(), 0, 0
    for brace in _BRACE.finditer(code):
        if depth == 0 and (head := _FUNCTION_HEAD.search(code, start, brace.start())):
            before = code[start : head.start()].rpartition(b";")[2]
            if b"static" not in before.split():
                names.add(head[1].decode())
        depth = max(depth + (1 if brace[0] == b"{" else -1), 0)
        start = brace.end()
    return names


def _text_of(path: str) -> bytes:
    """A file's bytes; empty if it has gone since it was compiled."""
    try:
        file = Path(path)
        return file.read_bytes().removeprefix(codecs.BOM_UTF8) if file.is_file() else b""
    except OSError:
        return b""


def _code_in(text: bytes) -> bytes:
    """The text with blanks for comments, literals and directives."""
    return _DIRECTIVE.sub(_blanked, _COMMENT_OR_LITERAL.sub(_blanked, text))


def _blanked(match: re.Match[bytes]) -> bytes:
    return match[0].translate(_BLANKED)


def _statement_at(code: bytes, comment: int) -> tuple[int, int]:
    """The first and the last line of the statement that a comment is on."""
    first = _CODE.search(code, code.rfind(b"\n", 0, comment) + 1)
    if first is None:
        return 0, -1
    before = max(code.rfind(end, 0, first.start()) for end in (b";", b"{", b"}"))
    start = _CODE.search(code, before + 1) or first
    line = code[first.start() :].partition(b"\n")[0].rstrip()
    end = _END_OF_STATEMENT.search(code, first.start() + len(line) - 1) or first
    return _line_of(code, start.start()), _line_of(code, end.start())


def _line_of(text: bytes, offset: int) -> int:
    return text.count(b"\n", 0, offset) + 1
