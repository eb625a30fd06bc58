"""Tell IR from other text, and from the files that only share its suffixes."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from attrlint.model.results import EMPTY, FLEX_SCANNER, NOT_IR, OTHER_TEXT
from attrlint.readers.binary import bitstream
from attrlint.readers.binary.region import Region
from attrlint.readers.inputs import (
    ARCHIVE_SUFFIXES,
    DATABASE_NAME,
    IR_SUFFIXES,
    MAX_FILE_BYTES,
    has_suffix,
)
from attrlint.support.errors import InputError
from attrlint.support.regexes import regex

MAX_PADDED_BYTES = 1 << 26
HEAD_BYTES = 1 << 14

_BOM = rb"(?:\xef\xbb\xbf)?"
_COMMENTS = rb"(?>(?:\s+|;[^\n\r]*)*)"
_IR_WORDS = rb"(?:de(?:fine|clare)\s.*@|target\s+(?:triple|datalayout)|source_filename\s*=)"
_PRINTED_IR = regex(_BOM + rb"; ModuleID = |\s*; __CLANG_OFFLOAD_BUNDLE____START__")
_STARTS_AS_IR = regex(_BOM + _COMMENTS + _IR_WORDS)
_STARTS_WITH_COMMENT = regex(_BOM + rb"\s*;")
_NOTHING = regex(_BOM + rb"\s*")
_LIST_OF_OBJECTS = regex(_BOM + rb'\s*\[\s*\{\s*"(?:directory|file|command|arguments|output)"')
_FLEX_STARTS = (b"%{", b"%top", b"%option", b"/*")
_SOURCE_SUFFIXES = (".c", ".cc", ".cpp", ".cxx", ".h", ".hpp", ".cu", ".ptx", ".rs")

_IR_LINE = regex(rb"(?m)^[ \t]*" + _IR_WORDS)
_SPLIT_MARKER = regex(rb"(?m)^" + _BOM + rb"(?://|.)--- +([^\r\n]*?)[ \t]*\r?(?:\n|\Z)")
_RUNS_SPLIT = regex(rb"(?m)^" + _BOM + rb"[ \t]*[;#/]+[ \t]*RUN:.*\bsplit-file\s")
_BUNDLE_START = b"; __CLANG_OFFLOAD_BUNDLE____START__ "
_BUNDLE_MARKER = regex(rb"(?m)^" + _BOM + _BUNDLE_START + rb"(\S*)\s")
_MOST_BUNDLED = 64


class TextPart(NamedTuple):
    name: str
    # Blanks stand for what comes before it, so that its lines and offsets are the file's.
    # None if it is not IR.
    text: bytes | None


def is_text_ir(name: str, head: bytes) -> bool:
    """Whether a file's name or first comment says that it is text IR."""
    return has_suffix(name, *IR_SUFFIXES) or _PRINTED_IR.match(head) is not None


def is_database(name: str, head: bytes) -> bool:
    """Whether a file that was named is meant as a compilation database."""
    return Path(name).name == DATABASE_NAME or _LIST_OF_OBJECTS.match(head) is not None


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


def parts(data: bytes) -> Iterator[TextPart] | None:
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


def _parts(data: bytes, markers: list[re.Match[bytes]]) -> Iterator[TextPart]:
    names = ["", *(marker[1].decode(errors="replace") for marker in markers)]
    starts = [0, *(marker.end() for marker in markers)]
    ends = [*(marker.start() for marker in markers), len(data)]
    for name, start, end in zip(names, starts, ends, strict=True):
        text = data[start:end]
        if has_suffix(name, ".ll") or _IR_LINE.search(text):
            lines = data.count(b"\n", 0, start)
            yield TextPart(name, b" " * (start - lines) + b"\n" * lines + text)
        elif name:
            yield TextPart(name, None)


CUT_OFF = "an object that is cut off"
_PACKED = "packed; unpack it first"
_NO_ARCHIVE = "not an archive; is it damaged?"
_POINTERS = {
    b"version https://git-lfs.github.com/spec/": "a Git LFS pointer; run `git lfs pull`",
    b"/annex/objects/": "a git-annex pointer; run `git annex get`",
}
# gzip, xz, zstd, bzip2, zip, lz4, lzip, compress and 7z.
_PACKED_MAGIC = (
    b"\x1f\x8b", b"\xfd7zXZ\0", b"\x28\xb5\x2f\xfd", b"BZh", b"PK\x03\x04", b"\x04\x22\x4d\x18",
    b"LZIP", b"\x1f\x9d", b"7z\xbc\xaf",
)  # fmt: skip
_PACKED_SUFFIXES = (
    ".gz", ".xz", ".zst", ".zstd", ".bz2", ".zip", ".lz4", ".lz", ".lzma", ".z", ".7z", ".br",
    ".tar",
)  # fmt: skip
_TAR_MAGIC_AT = 257
# macOS keeps the attributes of `x.ll` in `._x.ll` where a file system or a tarball has no room.
_APPLE_DOUBLE_MAGIC = b"\0\x05\x16\x07"


def is_wrapping(head: bytes) -> bool:
    """Whether a file only packs, points to or describes another, whatever its name."""
    return head.startswith((*_PACKED_MAGIC, *_POINTERS, _APPLE_DOUBLE_MAGIC))


def why_unread(name: str, file: Region) -> str:
    """Why a file that no reader takes gives no IR."""
    head = file.at(0, HEAD_BYTES)
    if head.startswith(_APPLE_DOUBLE_MAGIC):
        return NOT_IR
    if Path(name).name == DATABASE_NAME:
        return "a compilation database; name it to check its units"
    for magic, reason in _POINTERS.items():
        if head.startswith(magic):
            return reason
    is_packed = head.startswith(_PACKED_MAGIC) or head.startswith(b"ustar", _TAR_MAGIC_AT)
    if is_packed or has_suffix(name, *_PACKED_SUFFIXES):
        return _PACKED
    if starts_as_ir(file):
        return "text IR that is not called `.ll`; name it to read it"
    if has_suffix(name, *ARCHIVE_SUFFIXES) and is_blank(head):
        return EMPTY
    # A `.a` that is text is a linker script, and `.lib` has many other formats.
    if has_suffix(name, ".a", ".rlib") and (b"\0" in head or head.startswith(b"!<")):
        return _NO_ARCHIVE
    return NOT_IR


def breaks_promise(name: str, reason: str) -> bool:
    """Whether a file's name promises IR, or what may hold it, and it was skipped for a fault."""
    while has_suffix(name, *_PACKED_SUFFIXES):
        name = name.rpartition(".")[0]
    # Makefiles touch a `.o` as a placeholder, and a `.obj` under LFS is more often a 3D model.
    if reason == CUT_OFF:
        objects = [".o", ".obj"]
    elif reason == _PACKED or reason in _POINTERS.values():
        objects = [".o"]
    elif reason in (EMPTY, _NO_ARCHIVE):
        objects = []
    else:
        return False
    return has_suffix(name, *IR_SUFFIXES, *ARCHIVE_SUFFIXES, *objects)


def other_language(path: str) -> str:
    """What a file with one of IR's suffixes is instead; empty if it may be IR, even damaged."""
    # What cannot be opened is reported when it is read.
    with suppress(OSError):
        if has_suffix(path, *IR_SUFFIXES) and Path(path).is_file():
            with Path(path).open("rb") as file:
                head = file.read(HEAD_BYTES)
                if not (b"\0" in head or head.startswith(bitstream.MAGIC) or is_wrapping(head)):
                    reason = why_not_ir(path, head + file.read(MAX_FILE_BYTES))
                    return reason if reason in (FLEX_SCANNER, OTHER_TEXT) else ""
    return ""
