"""Whether an object ends before its headers say that it does, as after a killed build.

What is cut away may have held the bitcode, and the names of the sections too.
"""

import struct
from collections.abc import Iterator

ELF_MAGIC = b"\x7fELF"
MACH_O_MAGIC = (b"\xce\xfa\xed\xfe", b"\xcf\xfa\xed\xfe")
WASM_MAGIC = b"\0asm"

# By load command: where a segment lies in the file.
_SEGMENTS = {0x1: "<32xII", 0x19: "<40xQQ"}


def is_cut_off(data: bytes) -> bool:
    if data.startswith(ELF_MAGIC):
        ends = _elf_ends(data)
    elif data.startswith(MACH_O_MAGIC):
        ends = _mach_o_ends(data)
    else:
        ends = _wasm_ends(data) if data.startswith(WASM_MAGIC) else _coff_ends(data)
    try:
        return any(end > len(data) for end in ends)
    except (struct.error, IndexError):
        return True


def _elf_ends(data: bytes) -> Iterator[int]:
    layout = (">" if data[5] == 2 else "<") + ("40xQ10xHH" if data[4] == 2 else "32xI10xHH")
    table, entry_size, count = struct.unpack_from(layout, data)
    yield table + entry_size * count


def _mach_o_ends(data: bytes) -> Iterator[int]:
    count, commands_size = struct.unpack_from("<16xII", data)
    at = 32 if data.startswith(MACH_O_MAGIC[1]) else 28
    yield at + commands_size
    for _ in range(min(count, commands_size // 8)):
        command, size = struct.unpack_from("<II", data, at)
        if command in _SEGMENTS:
            yield sum(struct.unpack_from(_SEGMENTS[command], data, at))
        at += max(size, 8)


def _wasm_ends(data: bytes) -> Iterator[int]:
    """Where each WebAssembly section ends.

    A section starts with a byte for its kind, and its size in up to five bytes of LEB128.
    """
    at = 8
    while at < len(data) and (data[at] or data[at + 1]):
        size = 0
        for shift in range(0, 35, 7):
            at += 1
            size |= (data[at] & 0x7F) << shift
            if data[at] < 0x80:
                break
        yield (at := at + 1 + size)


def _coff_ends(data: bytes) -> Iterator[int]:
    """Where a COFF object's string table ends.

    Two bytes of magic can be chance, so the first section must have a likely name.
    """
    if data[20:21] in (b".", b"/") and data[16:18] == b"\0\0":
        symbols, count = struct.unpack_from("<8xII", data)
        if symbols:
            strings = symbols + 18 * count
            yield strings + struct.unpack_from("<I", data, strings)[0]
