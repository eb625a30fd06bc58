"""The members of static libraries and Rust's rlibs, in the GNU, BSD, COFF and AIX formats."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from attrlint.readers.binary.region import Region
from attrlint.support.errors import InputError
from attrlint.support.regexes import regex

THIN_MAGIC = b"!<thin>\n"
_BIG_MAGIC = b"<bigaf>\n"
MAGIC = (b"!<arch>\n", _BIG_MAGIC)

_HEADER_BYTES = 60
_HEADER = regex(rb"(.{16}).{32}([0-9]+) *`\n", re.DOTALL)
# Tables of symbols and the like, which even a thin archive holds itself.
_TABLE = regex(rb"/|//|/SYM64/|/<\w+>/|__\.SYMDEF(_64)?( SORTED)?")
_LONG_NAME = regex(rb"/([0-9]+)(?::([0-9]+))?[ /]*")
_END_OF_NAME = regex(rb"/?\n|\0")
_BSD_NAME = regex(rb"#1/(-?[0-9]+)")
_LONGEST_NAME = 1 << 16

_BIG_FIRST_AND_LAST = 68
_BIG_HEADER_BYTES = 112


class ArchiveMember(NamedTuple):
    name: str
    # Where its header is.
    offset: int
    contents: Region


class ThinMember(NamedTuple):
    # Relative to the archive's folder.
    path: str
    # If the path is an archive of which one member is meant, that member's offset.
    offset: int | None


class _RawMember(NamedTuple):
    name: bytes
    offset: int
    contents: Region
    offset_within: int | None


def members(archive: Region) -> Iterator[ArchiveMember]:
    if archive.at(0, len(_BIG_MAGIC)) == _BIG_MAGIC:
        return _big_members(archive)
    entries = _entries(archive, is_thin=False)
    return (
        ArchiveMember(os.fsdecode(entry.name), entry.offset, entry.contents) for entry in entries
    )


def thin_members(archive: Region) -> Iterator[ThinMember]:
    entries = _entries(archive, is_thin=True)
    return (ThinMember(os.fsdecode(entry.name), entry.offset_within) for entry in entries)


def _entries(archive: Region, is_thin: bool) -> Iterator[_RawMember]:
    offset, long_names = len(THIN_MAGIC), b""
    while offset < archive.size:
        header = _HEADER.fullmatch(archive.at(offset, _HEADER_BYTES))
        if not header:
            raise _damage(f"no member's header is at byte {offset}")
        name = header[1].rstrip(b" ")
        size = 0 if is_thin and not _TABLE.fullmatch(name) else int(header[2])
        contents, within = _part(archive, offset + _HEADER_BYTES, size), None
        if name == b"//":
            long_names = contents.contents()
        elif long := _LONG_NAME.fullmatch(name):
            name, within = _long_name(long_names, int(long[1])), int(long[2]) if long[2] else None
        elif bsd := _BSD_NAME.fullmatch(name):
            length = int(bsd[1])
            name = _part(contents, 0, length).at(0, _LONGEST_NAME).rstrip(b"\0")
            contents = contents.part(length, size - length)
        elif not _TABLE.fullmatch(name):
            name = name.removesuffix(b"/")
        if not _TABLE.fullmatch(name):
            yield _RawMember(name, offset, contents, within)
        offset += _HEADER_BYTES + size + size % 2


def _long_name(names: bytes, start: int) -> bytes:
    end = _END_OF_NAME.search(names, start, start + _LONGEST_NAME)
    if not end:
        raise _damage("a member's name is missing")
    return names[start : end.start()]


def _big_members(archive: Region) -> Iterator[ArchiveMember]:
    """The members of an AIX archive, which chains them, in any order, by their offsets."""
    offsets = _part(archive, _BIG_FIRST_AND_LAST, 40).contents()
    offset, last = _number(offsets[:20]), _number(offsets[20:])
    unread = archive.size
    while offset:
        header = _part(archive, offset, _BIG_HEADER_BYTES).contents()
        size, following, length = map(_number, (header[:20], header[20:40], header[-4:]))
        name = _part(archive, offset + len(header), length + length % 2 + 2).contents()
        unread -= len(header) + size
        if unread < 0 or not name.endswith(b"`\n"):
            raise _damage(f"no member's header is at byte {offset}")
        contents = _part(archive, offset + len(header) + len(name), size)
        yield ArchiveMember(os.fsdecode(name[:length]), offset, contents)
        offset = 0 if offset == last else following


def _number(field: bytes) -> int:
    if not field.strip().isdigit():
        raise _damage("a header holds something other than a number")
    return int(field)


def _part(whole: Region, offset: int, size: int) -> Region:
    if size < 0 or offset + size > whole.size:
        raise _damage("a member runs past its end")
    return whole.part(offset, size)


def _damage(problem: str) -> InputError:
    return InputError(f"the archive is damaged or cut off: {problem}")
