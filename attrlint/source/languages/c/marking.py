"""Have clang record the types of declarations for which it writes no debug info.

It writes none for an `extern` variable, or for a function that is not called. So it is given a
copy of the file in which a mark follows each such declaration: an internal variable that points
to the declared type. The text is only skimmed, so a marked file may fail to compile.
"""

import os
import re
from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from attrlint.ir.declared import MARK
from attrlint.support.regexes import regex

_NOT_CODE = regex(
    rb"""/\*.*?\*/|//(?:\\\r?\n|[^\n])*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|"""
    rb"^[ \t]*#(?:\\\r?\n|/\*.*?\*/|[^\n])*",
    re.DOTALL | re.MULTILINE,
)
_BLANKED = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))
_INCLUDE = regex(rb'#[ \t]*include[ \t]*(?:"([^"\n\0]+)"|<([^>\n\0]+)>)')
_EXTERN = regex(
    rb"extern(?<!\wextern)\s(?:[\w\s]*?\b(?:struct|union|enum)\b[\w\s]*\{[^{}]*\})?[^;{}=]*+;"
)
# Outside a function it starts its line, with a type, and follows the end of something else.
_PROTOTYPE = regex(
    rb"(?:\A\s*?^|(?<=[;}])\s*?^|(?<=;) ?)"
    rb"((?!(?:static|typedef|return|else|do|goto|case)\b)\w[\w\s*]*?[\s*]\w+\s*\([^;{}=]*+(?<=\));)",
    re.MULTILINE,
)
_TOKEN = regex(rb"\w+|[()\[\],;*]")
_NAME = regex(rb"[A-Za-z_]\w*")
_NAME_AND_CALL = regex(rb"([A-Za-z_]\w*+)\s*+(\(?)")
_DEFINED = regex(rb"^(?:\w++[ \t*]++)*(\w++)\s*+\(", re.MULTILINE)
# What may follow a name in its declaration: an attribute, or a macro that stands for one.
_DECORATION = regex(rb"__\w+|asm|[A-Z][A-Z0-9_]*")
_KEYWORD = regex(rb"void|char|short|int|long|float|double|(?:un)?signed|const|volatile|extern")
_QUALIFIERS = frozenset({b"extern", b"const", b"volatile", b"_Thread_local", b"__thread"})


class _SkimmedDeclaration(NamedTuple):
    name: bytes
    # Of the name, and of what follows the statement.
    offset: int
    end: int


class _File(NamedTuple):
    text: bytes
    # The text with comments, strings and directives blanked.
    code: bytes
    declarations: list[_SkimmedDeclaration]
    # Each name in an `#include`, and whether it is in quotes.
    includes: list[tuple[str, bool]]


def marking_flags(source: Path, include_folders: Sequence[Path], scratch: Path) -> list[str]:
    """Write marked copies of a C file and of its headers, and tell clang to read those instead.

    A header's declaration is marked only if the file defines it, or names it other than in a call.
    """
    own = _skimmed(source)
    if own is None:
        return []
    wanted = {name for name, call in _NAME_AND_CALL.findall(own.code) if not call}
    wanted.update(_DEFINED.findall(own.code))
    marked = [(source, own, own.declarations)]
    marked += (
        (
            path,
            header,
            [declaration for declaration in header.declarations if declaration.name in wanted],
        )
        for path, header in _headers_of(source, own, include_folders)
    )
    flags = []
    for number, (path, file, declarations) in enumerate(marked):
        if declarations and ";" not in str(path):
            copy = scratch / f"marked-{number}"
            copy.write_bytes(_with_marks(file.text, declarations, number))
            flags += ["-Xclang", "-remap-file", "-Xclang", f"{path};{copy}"]
    return flags


def _headers_of(source: Path, own: _File, folders: Sequence[Path]) -> Iterator[tuple[Path, _File]]:
    """The headers in the given folders that a source may include, whatever the conditions."""
    seen, pending = {str(source)}, [(source, own)]
    while pending:
        includer, file = pending.pop()
        for name, is_quoted in file.includes:
            searched = (includer.parent, *folders) if is_quoted else folders
            found = next(filter(os.path.isfile, (f"{folder}/{name}" for folder in searched)), None)
            if found and (normal := os.path.normpath(found)) not in seen:
                seen.add(normal)
                if header := _skimmed(Path(normal)):
                    pending.append((Path(normal), header))
                    yield pending[-1]


def _skimmed(path: Path) -> _File | None:
    """A skimmed file; None if it cannot be read, which is for clang to say."""
    try:
        return _skim(path.read_bytes()) if path.is_file() else None
    except OSError:
        return None


@lru_cache(maxsize=256)
def _skim(text: bytes) -> _File:
    """The includes and declarations in a text, read once, since units share most headers."""
    unmarked = text.replace(BOM_UTF8, b"\n" * len(BOM_UTF8), 1)
    code = _NOT_CODE.sub(lambda match: match[0].translate(_BLANKED), unmarked)
    statements = {match.end(): match.start(1) for match in _PROTOTYPE.finditer(code)}
    statements |= {match.end(): match.start() for match in _EXTERN.finditer(code)}
    declarations = [
        declaration
        for end, start in sorted(statements.items())
        for declaration in _declared(code, start, end)
    ]
    includes = [
        (os.fsdecode(quoted or angled), bool(quoted)) for quoted, angled in _INCLUDE.findall(text)
    ]
    return _File(text, code, declarations, includes)


def _declared(code: bytes, start: int, end: int) -> Iterator[_SkimmedDeclaration]:
    """Each name that a statement declares. Nothing if its brackets do not pair."""
    if code.count(b"(", start, end) != code.count(b")", start, end):
        return
    body_end = code.rfind(b"}", start, end)
    tokens = list(_TOKEN.finditer(code, max(start, body_end), end))
    depth = first = 0
    for index, token in enumerate(tokens):
        depth += (token[0] in b"([") - (token[0] in b")]")
        if depth == 0 and token[0] in b",;":
            declarator, follows_type = tokens[first : index + 1], first > 0 or body_end >= 0
            at = _name_in([token[0] for token in declarator], follows_type)
            if at is not None:
                yield _SkimmedDeclaration(declarator[at][0], declarator[at].start(), end)
            first = index + 1


def _name_in(tokens: list[bytes], follows_type: bool) -> int | None:
    """The index of a declarator's name, unless a macro may hide it."""

    def may_be_the_name(at: int) -> bool:
        if at < 0 or not _NAME.fullmatch(tokens[at]) or _KEYWORD.fullmatch(tokens[at]):
            return False
        is_a_tag = at > 0 and tokens[at - 1] in (b"struct", b"union", b"enum")
        return not is_a_tag and (follows_type or not _QUALIFIERS.issuperset(tokens[:at]))

    at = -1
    while _NAME.fullmatch(tokens[at + 1]) or b"*" in (tokens[at + 1], *_opened(tokens, at + 1)):
        at += 1
    while at > 0 and _DECORATION.fullmatch(tokens[at]) and may_be_the_name(at - 1):
        at -= 1
    is_a_macro = _DECORATION.fullmatch(tokens[at]) and tokens[at + 1] == b"("
    return at if may_be_the_name(at) and not is_a_macro else None


def _opened(tokens: list[bytes], at: int) -> list[bytes]:
    """The token after a parenthesis, which is `*` where that groups and starts no parameters."""
    return tokens[at + 1 : at + 2] if tokens[at] == b"(" else []


def _with_marks(text: bytes, declarations: Sequence[_SkimmedDeclaration], file: int) -> bytes:
    """The text with a mark after each declaration.

    A mark is named after the declaration, and says how many lines above it that name is.
    """
    pieces: list[bytes] = []
    done = 0
    for name, offset, end in declarations:
        lines = text.count(b"\n", offset, end)
        column = end - text.rfind(b"\n", 0, end) - 1
        mark = b"%s%d_%d_%d_%s" % (MARK.encode(), file, offset, lines, name)
        pieces += (
            text[done:end],
            b" static __typeof__(%s) *%s __attribute__((used));" % (name, mark),
            _back_to(text, end, column),
        )
        done = end
    return b"".join((*pieces, text[done:]))


def _back_to(text: bytes, end: int, column: int) -> bytes:
    """What puts the rest of a line in its place again, if there is code in it."""
    rest = text[end : text.find(b"\n", end) + 1 or None].strip()
    if not rest or rest.startswith((b"/*", b"//")):
        return b""
    return b"\n#line %d\n%s" % (text.count(b"\n", 0, end) + 1, b" " * column)
