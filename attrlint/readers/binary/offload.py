"""The device code that CUDA, HIP and OpenMP builds pack into the host's objects and modules.

LLVM's offload binaries and clang's offload bundles each hold named images. A linker joins
several, with padding between them.
"""

import struct
import sys
from collections.abc import Iterator
from typing import Any, NamedTuple

from attrlint.readers.inputs import MAX_FILE_BYTES
from attrlint.support.errors import InputError
from attrlint.support.regexes import regex

_BINARY_MAGIC = b"\x10\xff\x10\xad"
_BUNDLE_MAGIC = b"__CLANG_OFFLOAD_BUNDLE__"
_COMPRESSED_MAGIC = b"CCOB"
MAGIC = (_BINARY_MAGIC, _BUNDLE_MAGIC, _COMPRESSED_MAGIC)

_PACKED_SECTIONS = (".llvm.offloading", ".hip_fatbin")
_NVIDIA_SECTIONS = (".nv_fatbin", "__nv_relfatbin")
# A bundle that is an object has a section for each image, named this and the image's name.
_IMAGE_SECTION = _BUNDLE_MAGIC.decode()
SECTIONS = (*_PACKED_SECTIONS, *_NVIDIA_SECTIONS, _IMAGE_SECTION)

NVIDIA_ONLY = "a fat binary that only NVIDIA's tools read"

_NOT_PADDING = regex(b"[^\0]")
_IN_SECTION = regex(rb'\s*,\s*section\s*"(\.llvm\.offloading|[.\w]*fatbin)"')
# By version: what follows the method, ending with the size when unpacked and a hash.
_COMPRESSED_HEADERS = {1: "<IQ", 2: "<IIQ", 3: "<QQQ"}
_ZLIB, _ZSTD = 0, 1
_ZSTD_MODULE = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
_ENTRY = "<8xQQQQ"
_LONGEST_NAME = 256
_MOST_STRINGS = 64


class Image(NamedTuple):
    name: str
    data: bytes
    # Why it cannot be unpacked, if so.
    obstacle: str = ""


def images_in_section(section: str, data: bytes) -> list[Image]:
    if section in _PACKED_SECTIONS:
        return images(data)
    if section in _NVIDIA_SECTIONS:
        return [Image(section, b"", NVIDIA_ONLY)]
    # The host's image is one byte that stands for the object itself.
    is_image = section.startswith(_IMAGE_SECTION) and len(data) > 1
    return [Image(section.removeprefix(_IMAGE_SECTION), data)] if is_image else []


def images_in_module(text: bytes) -> list[Image]:
    """The images that a host module's globals hold, as `c"...", section "NAME"`."""
    found = []
    # Packed bytes need escapes, which code seldom does, so most of the text is not searched.
    at = 0
    while (escape := text.find(b"\\", at)) >= 0 and (end := text.find(b'"', escape)) >= 0:
        at = end + 1
        if not (placed := _IN_SECTION.match(text, at)):
            continue
        start = text.rfind(b'"', 0, escape)
        before = text[text.rfind(b"\n", 0, start) + 1 : start]
        section = placed[1].decode()
        if start > 0 and before.endswith(b"c") and b";" not in before and section in SECTIONS:
            found += images_in_section(section, _unescaped(text[start + 1 : end]))
    return found


def images(data: bytes) -> list[Image]:
    found: list[Image] = []
    at = unpacked = 0
    while more := _NOT_PADDING.search(data, at):
        at, count = more.start(), len(found)
        if data.startswith(_BINARY_MAGIC, at):
            at = _read_binary(data, at, found)
        elif data.startswith(_BUNDLE_MAGIC, at):
            at = _read_bundle(data, at, found)
        elif data.startswith(_COMPRESSED_MAGIC, at):
            at = _read_compressed(data, at, found)
        else:
            return [*found, Image("device code", b"", "packed in an unknown format")]
        unpacked += sum(len(image.data) for image in found[count:])
        if unpacked > MAX_FILE_BYTES:
            raise _too_large()
    return found


def _read_binary(data: bytes, start: int, found: list[Image]) -> int:
    """Add the images at `start`, and return where they end, as each of these readers does."""
    version, size, first, count = _fields("<4xIQQQ", data, start)
    binary = _slice(data, start, size)
    if version not in (1, 2):
        found.append(Image("device code", b"", f"an offload binary of unknown version {version}"))
        return start + max(len(binary), 1)
    total = 0
    # Version 1 has one entry, and gives its size in place of the count.
    for index in range(count if version > 1 else 1):
        strings, pairs, offset, length = _fields(_ENTRY, binary, first + 40 * index)
        labels = dict(_labels(binary, strings, min(pairs, _MOST_STRINGS), version))
        name = "-".join(filter(None, (labels.get("triple"), labels.get("arch")))) or "device code"
        found.append(Image(name, _slice(binary, offset, length)))
        if (total := total + length) > size:
            raise _damage()
    if not binary:
        raise _damage()
    return start + len(binary)


def _labels(binary: bytes, at: int, count: int, version: int) -> Iterator[tuple[str, str]]:
    # Version 2 adds the value's length, though a text still ends with NUL.
    step = 16 if version == 1 else 24
    for index in range(count):
        key, value = _fields("<QQ", binary, at + step * index)
        yield _name(binary[key : key + _LONGEST_NAME]), _name(binary[value : value + _LONGEST_NAME])


def _read_bundle(data: bytes, start: int, found: list[Image]) -> int:
    (count,) = _fields("<Q", data, start + len(_BUNDLE_MAGIC))
    at = end = start + len(_BUNDLE_MAGIC) + 8
    total = 0
    for _ in range(count):
        offset, size, length = _fields("<QQQ", data, at)
        name = _name(_slice(data, at + 24, length)[:_LONGEST_NAME])
        at += 24 + length
        # A bundle of device code alone still lists the host, with nothing.
        if size:
            found.append(Image(name, _slice(data, start + offset, size)))
            end, total = max(end, start + offset + size), total + size
        if total > end - start:
            raise _damage()
    return max(at, end)


def _read_compressed(data: bytes, start: int, found: list[Image]) -> int:
    version, method = _fields("<4xHH", data, start)
    if version not in _COMPRESSED_HEADERS:
        found.append(Image("compressed bundle", b"", f"of unknown version {version}"))
        return len(data)
    header = _COMPRESSED_HEADERS[version]
    *total, size, _ = _fields(header, data, start + 8)
    packed = _slice(data, start, total[0] if total else len(data) - start)
    body = packed[8 + struct.calcsize(header) :]
    if not body:
        raise _damage()
    if size > MAX_FILE_BYTES:
        raise _too_large()
    decompressor = _decompressor(method)
    if decompressor is None:
        obstacle = (
            f"zstd, and {_ZSTD_MODULE} is missing" if method == _ZSTD else "an unknown method"
        )
        found.append(Image("compressed bundle", b"", f"compressed with {obstacle}"))
        return start + len(packed)
    try:
        bundle = decompressor.decompress(body, size + 1)
    except Exception as error:  # Each library has an error of its own.
        raise _damage() from error
    if len(bundle) != size or not bundle.startswith(_BUNDLE_MAGIC):
        raise _damage()
    _read_bundle(bundle, 0, found)
    return start + len(packed) - len(decompressor.unused_data)


def _decompressor(method: int) -> Any:
    from importlib import import_module

    try:
        if method == _ZSTD:
            return import_module(_ZSTD_MODULE).ZstdDecompressor()
        return import_module("zlib").decompressobj() if method == _ZLIB else None
    except ImportError:
        return None


def _unescaped(literal: bytes) -> bytes:
    escaped = literal.replace(b"\\\\", b"\\5C").replace(b"\\", b"\\x")
    try:
        return escaped.decode("unicode_escape").encode("latin-1")
    except ValueError:
        raise _damage() from None


def _name(raw: bytes) -> str:
    return raw.partition(b"\0")[0].decode(errors="replace")


def _fields(layout: str, data: bytes, at: int) -> tuple[int, ...]:
    return struct.unpack(layout, _slice(data, at, struct.calcsize(layout)))


def _slice(data: bytes, at: int, size: int) -> bytes:
    if at + size > len(data):
        raise _damage()
    return data[at : at + size]


def _damage() -> InputError:
    return InputError("the packed device code is damaged or cut off")


def _too_large() -> InputError:
    return InputError(f"its device code is larger than the limit of {MAX_FILE_BYTES >> 20} MiB")
