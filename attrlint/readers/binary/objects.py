"""The bitcode and device code that compilers embed in object files, libraries and programs."""

import struct
from collections.abc import Iterable, Iterator
from typing import BinaryIO, NamedTuple, cast

from attrlint.readers.binary import bitstream, offload
from attrlint.readers.binary.bitstream import BitcodeModule
from attrlint.readers.binary.extents import ELF_MAGIC, MACH_O_MAGIC, WASM_MAGIC, is_cut_off
from attrlint.readers.binary.offload import Image
from attrlint.readers.binary.region import Region
from attrlint.readers.inputs import MAX_FILE_BYTES
from attrlint.support.errors import InputError

_BIG_COFF_MAGIC = b"\0\0\xff\xff"
# The machine field for x86-64, i386, AArch64, ARM64EC, ARM64X, ARM and MIPS.
_COFF_MACHINES = (0x8664, 0x14C, 0xAA64, 0xA641, 0xA64E, 0x1C4, 0x166)
_COFF_MAGIC = (*(machine.to_bytes(2, "little") for machine in _COFF_MACHINES), _BIG_COFF_MAGIC)
MAGIC = (ELF_MAGIC, *MACH_O_MAGIC, *_COFF_MAGIC, WASM_MAGIC)

_BITCODE_SECTIONS = (".llvmbc", ".llvm.lto")
_BITCODE_NAMES = (b".llvmbc", b".llvm.lto", b"__bitcode")
_DEVICE_NAMES = tuple(name.encode() for name in offload.SECTIONS)
# Up to this size, searching a file for bitcode is quicker than parsing its headers.
_SEARCHED_BYTES = 1 << 22


class Embedded(NamedTuple):
    modules: list[BitcodeModule]
    images: list[Image]
    # Nothing was found, but the end of the object is missing.
    is_cut_off: bool = False


class _ObjectSection(NamedTuple):
    name: str
    offset: int
    size: int
    is_compressed: bool = False


def embedded_in(file: Region) -> Embedded:
    if file.at(0, len(ELF_MAGIC)) == ELF_MAGIC:
        return _in_elf(file)
    data = file.contents()
    if data.startswith(_COFF_MAGIC) and any(name in data for name in _DEVICE_NAMES):
        try:
            return _in_sections(Region.of(data), _coff_sections(data), "COFF")
        except (struct.error, ValueError):
            raise InputError("the COFF file is damaged or cut off") from None
    # Without the section, any bitcode is the program's own data.
    has_section = any(name in data for name in _BITCODE_NAMES)
    if has_section and (modules := bitstream.carve(data)):
        return Embedded(modules, [])
    if has_section and is_cut_off(data):
        raise InputError("the object is cut off before its bitcode")
    return Embedded([], [], is_cut_off(data))


def _in_elf(file: Region) -> Embedded:
    if file.size <= _SEARCHED_BYTES:
        data = file.contents()
        if not any(mark in data for mark in (bitstream.MAGIC, *_BITCODE_NAMES, *_DEVICE_NAMES)):
            return Embedded([], [], is_cut_off(data))
        file = Region.of(data)
    try:
        sections = list(_elf_sections(file))
    except (InputError, MemoryError):
        raise
    except Exception as error:  # pyelftools lets many kinds through on damaged headers.
        raise InputError(f"the ELF file is damaged or cut off: {str(error)[:200]}") from None
    return _in_sections(file, sections, "ELF")


def _in_sections(file: Region, sections: Iterable[_ObjectSection], kind: str) -> Embedded:
    found, total = Embedded([], []), 0
    for name, offset, size, is_compressed in sections:
        if name not in _BITCODE_SECTIONS and not name.startswith(offload.SECTIONS):
            continue
        total += size
        if offset + size > file.size or total > file.size:
            raise InputError(f"the {kind} file is damaged or cut off in `{name}`")
        if total > MAX_FILE_BYTES:
            raise InputError(f"its bitcode is larger than the limit of {MAX_FILE_BYTES >> 20} MiB")
        if is_compressed:
            remedy = f"run `llvm-objcopy --compress-sections={name}=none`"
            raise InputError(f"its section `{name}` is compressed; {remedy}")
        data = file.at(offset, size)
        if name not in _BITCODE_SECTIONS:
            found.images.extend(offload.images_in_section(name, data))
        # `-fembed-bitcode=marker` leaves a section with nothing in it.
        elif bitcode := data.lstrip(b"\0"):
            found.modules.extend(bitstream.split(bitcode))
    return found


def _elf_sections(file: Region) -> Iterator[_ObjectSection]:
    from elftools.elf.elffile import ELFFile

    elf = ELFFile(cast(BinaryIO, file))
    if elf["e_shoff"] + elf["e_shentsize"] * elf.num_sections() > file.size:
        raise InputError("the ELF file is cut off before the end of its section table")
    for section in elf.iter_sections():
        if section["sh_type"] != "SHT_NOBITS":
            yield _ObjectSection(
                section.name, section["sh_offset"], section["sh_size"], bool(section.compressed)
            )


def _coff_sections(data: bytes) -> Iterator[_ObjectSection]:
    if data.startswith(_BIG_COFF_MAGIC):
        count, symbols, symbol_count = struct.unpack_from("<44xIII", data)
        table, names = 56, symbols + 20 * symbol_count
    else:
        count, symbols, symbol_count, optional = struct.unpack_from("<2xH4xIIH", data)
        table, names = 20 + optional, symbols + 18 * symbol_count
    for index in range(count):
        name, size, offset = struct.unpack_from("<8s8xII", data, table + 40 * index)
        if name.startswith(b"/"):
            start = names + _coff_name_offset(name.rstrip(b"\0"))
            name = data[start : data.index(b"\0", start)]
        yield _ObjectSection(name.rstrip(b"\0").decode(errors="replace"), offset, size)


def _coff_name_offset(name: bytes) -> int:
    """The offset in a long name: `/123`, or after two slashes six digits of base 64."""
    from base64 import b64decode

    return int.from_bytes(b64decode(b"AA" + name[2:])) if name[1:2] == b"/" else int(name[1:])
