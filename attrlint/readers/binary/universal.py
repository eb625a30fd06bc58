"""Apple's universal files, which hold an object, library or archive for each architecture."""

import struct
from collections.abc import Iterator

from attrlint.readers.binary.archives import ArchiveMember
from attrlint.readers.binary.region import Region
from attrlint.support.errors import InputError

# By magic number: a slice's processor, its subtype, offset, size and alignment.
_ENTRIES = {
    b"\xca\xfe\xba\xbe": struct.Struct(">I4xII4x"),
    b"\xca\xfe\xba\xbf": struct.Struct(">I4xQQ8x"),
}
_FIRST_ENTRY = 8
# A Java class has the same magic number, and where the count is, a version of 45 or more.
_MOST_SLICES = 42
_PROCESSORS = {
    7: "i386", 12: "arm", 18: "ppc", 0x1000007: "x86_64", 0x100000C: "arm64", 0x1000012: "ppc64",
    0x200000C: "arm64_32",
}  # fmt: skip


def is_universal(head: bytes) -> bool:
    return head[:4] in _ENTRIES and 0 < _count(head) <= _MOST_SLICES


def slices(file: Region) -> Iterator[ArchiveMember]:
    head = file.at(0, _FIRST_ENTRY)
    entry, total = _ENTRIES[head[:4]], 0
    for index in range(_count(head)):
        fields = file.at(_FIRST_ENTRY + index * entry.size, entry.size)
        if len(fields) < entry.size:
            raise _damage()
        processor, offset, size = entry.unpack(fields)
        total += size
        if offset < _FIRST_ENTRY or max(offset + size, total) > file.size:
            raise _damage()
        yield ArchiveMember(
            _PROCESSORS.get(processor, f"cpu{processor}"), offset, file.part(offset, size)
        )


def _count(head: bytes) -> int:
    return int.from_bytes(head[4:_FIRST_ENTRY])


def _damage() -> InputError:
    return InputError("the universal file is damaged or cut off")
