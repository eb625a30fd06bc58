"""Cut a run of bitcode into files of one module each, which is all that llvmlite reads.

Only top-level blocks are walked: each has a word with its id and a word with its length.
"""

import struct
from collections.abc import Iterator
from typing import NamedTuple

from attrlint.support.errors import InputError
from attrlint.support.regexes import regex

MAGIC = b"BC\xc0\xde"
# Darwin's header, which gives the offset and size of the bitcode in it.
WRAPPER_MAGIC = b"\xde\xc0\x17\x0b"
MAX_MODULES = 100_000

_MODULE, _IDENTIFICATION, _STRING_TABLE = 8, 13, 23
_KNOWN_BLOCKS = frozenset({_MODULE, _IDENTIFICATION, _STRING_TABLE, 0, 25, 26})
_ENTER_BLOCK = 1
_TWO_WORDS = struct.Struct("<II")
_WRAPPER_BYTES = 20
# LLVM ignores this much after the last block, because archivers pad with line feeds.
_SLACK_BYTES = 8
_NOT_PADDING = regex(b"[^\0]")
_FIRST_BLOCK = MAGIC + b"\x35\x14\0\0"


class _StreamBlock(NamedTuple):
    id: int
    start: int
    end: int


class BitcodeModule(NamedTuple):
    """One module. It is copied out only when wanted, as many can share one large string table."""

    data: bytes
    blocks: tuple[_StreamBlock, ...]

    def bitcode(self) -> bytes:
        view = memoryview(self.data)
        return b"".join([MAGIC, *(view[block.start : block.end] for block in self.blocks)])


def split(data: bytes) -> list[BitcodeModule]:
    """The modules in one file, or in several that a linker joined with padding."""
    pieces: list[BitcodeModule] = []
    at = 0
    while len(data) - at > _SLACK_BYTES or not at:
        if data.startswith(WRAPPER_MAGIC, at) and len(data) - at >= _WRAPPER_BYTES:
            at += _TWO_WORDS.unpack_from(data, at + 8)[0]
        if not data.startswith(MAGIC, at):
            raise InputError(f"the bitcode is damaged or cut off at byte {min(at, len(data))}")
        at = _read_file(data, at, pieces)
        more = _NOT_PADDING.search(data, at)
        at = more.start() if more else len(data)
    if not pieces or data.startswith((MAGIC, WRAPPER_MAGIC), at):
        raise InputError("the bitcode is damaged or cut off: a module is missing")
    return pieces


def carve(data: bytes) -> list[BitcodeModule]:
    """The modules anywhere in an object, found by how every bitcode file since LLVM 3.8 starts."""
    pieces: list[BitcodeModule] = []
    at = 0
    while (at := data.find(_FIRST_BLOCK, at)) >= 0:
        at = _read_file(data, at, pieces)
    return pieces


def _read_file(data: bytes, start: int, pieces: list[BitcodeModule]) -> int:
    """Add the modules after one magic number, and return where their blocks end."""
    end = start + len(MAGIC)
    identification: tuple[_StreamBlock, ...] = ()
    waiting: list[tuple[_StreamBlock, ...]] = []
    for block in _blocks(data, end):
        end = block.end
        if block.id == _IDENTIFICATION:
            identification = (block,)
        elif block.id == _MODULE:
            waiting.append((*identification, block))
            identification = ()
        elif block.id == _STRING_TABLE:
            pieces += (BitcodeModule(data, (*blocks, block)) for blocks in waiting)
            waiting = []
        if len(pieces) + len(waiting) > MAX_MODULES:
            raise InputError(f"more than the limit of {MAX_MODULES:,} modules in one file")
    if identification:
        raise InputError("the bitcode is damaged or cut off: a module is missing")
    # Before LLVM 5 there was no string table.
    pieces += (BitcodeModule(data, blocks) for blocks in waiting)
    return end


def _blocks(data: bytes, at: int) -> Iterator[_StreamBlock]:
    while len(data) - at >= _TWO_WORDS.size:
        header, words = _TWO_WORDS.unpack_from(data, at)
        block = _StreamBlock(header >> 2 & 0xFF, at, at + _TWO_WORDS.size + 4 * words)
        if header & 3 != _ENTER_BLOCK or header >> 14 or not words:
            return
        if block.end > len(data):
            if block.id not in _KNOWN_BLOCKS:
                return
            raise InputError(f"the bitcode is damaged or cut off in the block at byte {at}")
        yield block
        at = block.end
