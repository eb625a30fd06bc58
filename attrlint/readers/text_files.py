"""Tell text IR from other text, and cut up a file that holds several modules."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from attrlint.model.errors import InputError
from attrlint.model.regexes import regex
from attrlint.model.skipped import EMPTY, FLEX_SCANNER, OTHER_TEXT
from attrlint.readers.binary.region import Region
from attrlint.readers.discovery import IR_SUFFIXES, MAX_FILE_BYTES, has_suffix

MAX_PADDED_BYTES = 1 << 26
HEAD_BYTES = 1 << 14

_BOM = rb"(?:\xef\xbb\xbf)?"
_COMMENTS = rb"(?>(?:\s+|;[^\n\r]*)*)"
_IR_WORDS = rb"(?:de(?:fine|clare)\s.*@|target\s+(?:triple|datalayout)|source_filename\s*=)"
_PRINTED_IR = regex(_BOM + rb"; ModuleID = |\s*; __CLANG_OFFLOAD_BUNDLE____START__")
_STARTS_AS_IR = regex(_BOM + _COMMENTS + _IR_WORDS)
_STARTS_WITH_COMMENT = regex(_BOM + rb"\s*;")
_NOTHING = regex(_BOM + rb"\s*")
_FLEX_STARTS = (b"%{", b"%top", b"%option", b"/*")
_SOURCE_SUFFIXES = (".c", ".cc", ".cpp", ".cxx", ".h", ".hpp", ".cu", ".ptx", ".rs")

_IR_LINE = regex(rb"(?m)^[ \t]*" + _IR_WORDS)
_SPLIT_MARKER = regex(rb"(?m)^" + _BOM + rb"(?://|.)--- +([^\r\n]*?)[ \t]*\r?(?:\n|\Z)")
_RUNS_SPLIT = regex(rb"(?m)^" + _BOM + rb"[ \t]*[;#/]+[ \t]*RUN:.*\bsplit-file\s")
_BUNDLE_START = b"; __CLANG_OFFLOAD_BUNDLE____START__ "
_BUNDLE_MARKER = regex(rb"(?m)^" + _BOM + _BUNDLE_START + rb"(\S*)\s")
_MOST_BUNDLED = 64


class Part(NamedTuple):
    name: str
    # Blanks stand for what comes before it, so that its lines and offsets are the file's.
    # None if it is not IR.
    text: bytes | None


def is_text_ir(name: str, head: bytes) -> bool:
    """Whether a file's name or first comment says that it is text IR."""
    return has_suffix(name, *IR_SUFFIXES) or _PRINTED_IR.match(head) is not None


def starts_as_ir(file: Region) -> bool:
    """Whether the first thing after a file's comments is a statement of IR."""
    head = file.at(0, HEAD_BYTES)
    if b"\0" in head:
        return False
    if _STARTS_WITH_COMMENT.match(head):
        head = file.at(0, min(file.size, MAX_FILE_BYTES))
    return _STARTS_AS_IR.match(head) is not None


def is_blank(data: bytes) -> bool:
    return _NOTHING.fullmatch(data) is not None


def is_source_code(name: str) -> bool:
    return has_suffix(name, *_SOURCE_SUFFIXES)


def why_not_ir(name: str, data: bytes) -> str:
    """What a file that was taken for IR is instead; empty if nothing speaks against IR."""
    if _STARTS_AS_IR.match(data):
        return ""
    if is_blank(data):
        return EMPTY
    has_sections = data.startswith(b"%%") or b"\n%%" in data
    if has_sections and (data.startswith(_FLEX_STARTS) or not _IR_LINE.search(data)):
        return FLEX_SCANNER
    is_text = b"\n" in data and b"\0" not in data
    if has_suffix(name, ".bc") and is_text and not _IR_LINE.search(data):
        return OTHER_TEXT
    return ""


def parts(data: bytes) -> Iterator[Part] | None:
    """The parts of a test for LLVM's `split-file`, or of clang's offload bundle; else None."""
    if data.find(_BUNDLE_START, 0, len(_BUNDLE_START) + 8) >= 0:
        markers = list(_BUNDLE_MARKER.finditer(data))
        is_small = len(markers) <= _MOST_BUNDLED
    elif b"split-file" in data and _RUNS_SPLIT.search(data):
        markers, is_small = list(_SPLIT_MARKER.finditer(data)), False
    else:
        return None
    if not is_small and len(markers) * len(data) > MAX_PADDED_BYTES:
        raise InputError("too many `split-file` parts for a file of this size; split it first")
    return _parts(data, markers) if markers else None


def _parts(data: bytes, markers: list[re.Match[bytes]]) -> Iterator[Part]:
    names = ["", *(marker[1].decode(errors="replace") for marker in markers)]
    starts = [0, *(marker.end() for marker in markers)]
    ends = [*(marker.start() for marker in markers), len(data)]
    for name, start, end in zip(names, starts, ends, strict=True):
        text = data[start:end]
        if has_suffix(name, ".ll") or _IR_LINE.search(text):
            lines = data.count(b"\n", 0, start)
            yield Part(name, b" " * (start - lines) + b"\n" * lines + text)
        elif name:
            yield Part(name, None)
