"""Files that are not read, though their owner may well think that they are."""

from contextlib import suppress
from pathlib import Path

from attrlint.model.skipped import EMPTY, FLEX_SCANNER, NOT_IR, OTHER_TEXT
from attrlint.readers import text_files
from attrlint.readers.binary import bitstream
from attrlint.readers.binary.region import Region
from attrlint.readers.discovery import ARCHIVE_SUFFIXES, IR_SUFFIXES, MAX_FILE_BYTES, has_suffix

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
    head = file.at(0, text_files.HEAD_BYTES)
    if head.startswith(_APPLE_DOUBLE_MAGIC):
        return NOT_IR
    for magic, reason in _POINTERS.items():
        if head.startswith(magic):
            return reason
    is_packed = head.startswith(_PACKED_MAGIC) or head.startswith(b"ustar", _TAR_MAGIC_AT)
    if is_packed or has_suffix(name, *_PACKED_SUFFIXES):
        return _PACKED
    if text_files.starts_as_ir(file):
        return "text IR that is not called `.ll`; name it to read it"
    if has_suffix(name, *ARCHIVE_SUFFIXES) and text_files.is_blank(head):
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
                head = file.read(text_files.HEAD_BYTES)
                if not (b"\0" in head or head.startswith(bitstream.MAGIC) or is_wrapping(head)):
                    reason = text_files.why_not_ir(path, head + file.read(MAX_FILE_BYTES))
                    return reason if reason in (FLEX_SCANNER, OTHER_TEXT) else ""
    return ""
