"""Find the modules in a file and in whatever it holds, and name all that is not one."""

import os
import time
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator
from functools import partial
from pathlib import Path

from attrlint.model.ids import ModuleId, Origin
from attrlint.model.results import HOST_CODE, MACHINE_CODE, NOT_IR, Skipped
from attrlint.readers import advice, file_kinds
from attrlint.readers.binary import archives, bitstream, objects, offload, universal
from attrlint.readers.binary.offload import Image, images_in_module
from attrlint.readers.binary.region import Region
from attrlint.readers.inputs import ARCHIVE_SUFFIXES, Input, has_suffix, unreadable
from attrlint.support.errors import InputError
from attrlint.support.files import OUTSIDE, checkout_of, lies_in


class FoundModule:
    def __init__(
        self, origin: Origin, stored: bytes, to_text: Callable[[], bytes] | None = None
    ) -> None:
        self.origin = origin
        # Text or bitcode, as the input holds it: the whole file, if that holds nothing else.
        self.stored = stored
        self._to_text = to_text
        self._text: bytes | None = None
        self._images: list[Image] | None = None

    def text(self) -> bytes:
        if self._text is None:
            try:
                self._text = self._to_text() if self._to_text else self.stored
            except InputError:
                self.assume_no_images()
                raise
        return self._text

    def images(self) -> list[Image]:
        """The device code that its globals hold."""
        if self._images is None:
            self._images = images_in_module(self.text())
        return self._images

    def assume_no_images(self) -> None:
        """Skip the search for device code, in a module that was met before or is not needed."""
        self._images = []


MAX_DEPTH = 4

_NVCC_LTO_MAGIC = b"\xed\x43\x4e\x7f"
_NVCC_FAT_MAGIC = b"\x50\xed\x55\xba"
_BITCODE_MAGIC = (bitstream.MAGIC, bitstream.WRAPPER_MAGIC)
_SNIFFED_BYTES = 64
# How long LLVM may spend failing on one input's modules before the rest are given up.
_WASTED_SECONDS = 3


Found = FoundModule | Skipped | InputError


class _GivenUp(Exception):
    """Ends the walk, where an `InputError` ends only the member that it is in."""


class _MemberNames:
    """Gives members distinct names. Two can share one, so the second is `libx.a(y.o#2)`."""

    def __init__(self, outer: ModuleId) -> None:
        self._outer = outer
        self._seen: Counter[str] = Counter()

    def take(self, name: str) -> ModuleId:
        self._seen[name] += 1
        count = self._seen[name]
        return self.take(f"{name}#{count}") if count > 1 else self._outer.inner(name)


class Walk:
    """Finds the modules in one input."""

    def __init__(self, source: Input) -> None:
        self._top = ModuleId(source.path)
        self._folder = source.folder
        # The user gave it as IR, whatever it is called.
        self._is_named = source.folder is None
        self._is_piped = source.data is not None
        self._wasted = 0.0
        self._thin_archives: set[str] = set()

    def modules(self, file: Region) -> Iterator[Found]:
        try:
            yield from self._guarded(self._top, file, 0, Path(self._top.file))
        except _GivenUp as stop:
            yield InputError(str(stop), path=self._top.file)

    def _guarded(
        self, id: ModuleId, file: Region, depth: int, on_disk: Path | None = None
    ) -> Iterator[Found]:
        """What one file or member holds, with an error in its place if it cannot be read."""
        try:
            for found in self._by_magic(id, file, depth, on_disk):
                if isinstance(found, Skipped) and file_kinds.breaks_promise(
                    _name(found.id), found.reason
                ):
                    raise InputError(f"holds no LLVM IR that can be read ({found.reason})")
                yield found
        except InputError as error:
            yield InputError(error.message, error.line, str(id), id.file)

    def _by_magic(
        self, id: ModuleId, file: Region, depth: int, on_disk: Path | None
    ) -> Iterator[Found]:
        head = file.at(0, _SNIFFED_BYTES)
        if head.startswith(_BITCODE_MAGIC):
            data = file.contents()
            images = yield from self._bitcode(id, bitstream.split(data), data)
            yield from self._images(id, images, depth)
        elif head.startswith(objects.MAGIC):
            yield from self._object(id, objects.embedded_in(file), depth)
        elif head.startswith(archives.MAGIC):
            yield from self._members(id, archives.members(file), _deeper(depth))
        elif universal.is_universal(head):
            yield from self._members(id, universal.slices(file), _deeper(depth))
        elif head.startswith(archives.THIN_MAGIC):
            yield from self._thin_archive(id, file, _deeper(depth), on_disk)
        elif head.startswith(offload.MAGIC) and b"\0" in head:
            yield from self._images(id, offload.images(file.contents()), depth)
        elif head.startswith(_NVCC_LTO_MAGIC):
            raise InputError(advice.NVCC)
        elif head.startswith(_NVCC_FAT_MAGIC):
            yield Skipped(id, offload.NVIDIA_ONLY)
        elif self._may_be_text_ir(id, file, head):
            yield from self._text(id, file.contents(), depth)
        else:
            yield Skipped(id, file_kinds.why_unread(_name(id), file))

    def _members(
        self, id: ModuleId, members: Iterable[archives.ArchiveMember], depth: int
    ) -> Iterator[Found]:
        names = _MemberNames(id)
        for member in members:
            yield from self._guarded(names.take(member.name), member.contents, depth)

    def _may_be_text_ir(self, id: ModuleId, file: Region, head: bytes) -> bool:
        name = _name(id)
        if file_kinds.is_wrapping(head):
            return False
        if file_kinds.is_text_ir(name, head):
            return True
        if id.members or has_suffix(name, *ARCHIVE_SUFFIXES):
            return file_kinds.starts_as_ir(file)
        is_binary = b"\0" in head and not self._is_piped
        return self._is_named and not is_binary and not file_kinds.is_source_code(name)

    def _text(self, id: ModuleId, data: bytes, depth: int) -> Iterator[Found]:
        parts = file_kinds.parts(data)
        if parts is not None:
            names = _MemberNames(id)
            for name, text in parts:
                inner = names.take(name)
                if text is None:
                    yield Skipped(inner, NOT_IR)
                else:
                    yield from self._text_module(Origin(inner, True, not id.members), text, depth)
        elif reason := file_kinds.why_not_ir(_name(id), data):
            yield Skipped(id, reason)
        else:
            yield from self._text_module(Origin(id, True, not id.members), data, depth)

    def _text_module(self, origin: Origin, text: bytes, depth: int) -> Iterator[Found]:
        yield (module := FoundModule(origin, text))
        yield from self._images(origin.id, module.images(), depth)

    def _object(self, id: ModuleId, embedded: objects.Embedded, depth: int) -> Iterator[Found]:
        images = yield from self._bitcode(id, embedded.modules)
        if embedded.is_cut_off:
            yield Skipped(id, file_kinds.CUT_OFF)
        elif not embedded.modules:
            yield Skipped(id, HOST_CODE if embedded.images else MACHINE_CODE)
        # A fat object holds each image twice: in a section, and in the host's module.
        yield from self._images(id, dict.fromkeys([*embedded.images, *images]), depth)

    def _bitcode(
        self, id: ModuleId, pieces: list[bitstream.BitcodeModule], file: bytes = b""
    ) -> Generator[Found, None, list[Image]]:
        """Yields the modules, and returns the images that they hold."""
        images: list[Image] = []
        for number, piece in enumerate(pieces, 1):
            inner = id.inner(number) if len(pieces) > 1 else id
            if self._wasted > _WASTED_SECONDS:
                raise _GivenUp(f"too much of it is damaged; not read from {inner} on")
            stored = file if file and len(pieces) == 1 else piece.bitcode()
            origin = Origin(inner, is_text=False)
            module = FoundModule(origin, stored, partial(self._to_text, piece))
            yield module
            images += module.images()
        return images

    def _to_text(self, piece: bitstream.BitcodeModule) -> bytes:
        from attrlint.readers.binary.bitcode import bitcode_to_text

        started = time.monotonic()
        try:
            return bitcode_to_text(piece.bitcode())
        except InputError:
            self._wasted += time.monotonic() - started
            raise

    def _images(self, id: ModuleId, images: Iterable[Image], depth: int) -> Iterator[Found]:
        names = _MemberNames(id)
        for name, data, obstacle in images:
            if obstacle:
                yield Skipped(names.take(name), obstacle)
                continue
            for found in self._guarded(names.take(name), Region.of(data), _deeper(depth)):
                if isinstance(found, FoundModule):
                    found.origin = found.origin._replace(is_image=True)
                yield found

    def _thin_archive(
        self, id: ModuleId, file: Region, depth: int, on_disk: Path | None
    ) -> Iterator[Found]:
        if on_disk is None:
            raise InputError("a thin archive inside another archive has no folder for its paths")
        if os.path.realpath(on_disk) in self._thin_archives:
            raise InputError("the thin archive is named again by itself or by one beside it")
        self._thin_archives.add(os.path.realpath(on_disk))
        # The whole file if there is no offset; else some members of an archive.
        wanted: list[tuple[str, set[int]]] = []
        for name, offset in archives.thin_members(file):
            if offset is not None and wanted and wanted[-1][0] == name and wanted[-1][1]:
                wanted[-1][1].add(offset)
            else:
                wanted.append((name, set() if offset is None else {offset}))
        names = _MemberNames(id)
        for name, offsets in wanted:
            yield from self._thin_member(names.take(name), on_disk.parent / name, offsets, depth)

    def _may_follow(self, member: Path) -> bool:
        """A pull request can add a thin archive that names any file, as it can a link."""
        home = checkout_of(Path(self._top.file).parent)
        if not os.path.lexists(home / ".git"):
            if self._is_named or not lies_in(home, checkout_of(os.curdir)):
                return True
            home = checkout_of(os.curdir)
        return lies_in(member, home) or bool(self._folder and lies_in(member, self._folder))

    def _thin_member(
        self, id: ModuleId, path: Path, offsets: set[int], depth: int
    ) -> Iterator[Found]:
        try:
            if not self._may_follow(path):
                raise InputError(f"{OUTSIDE}; name that file on the command line to read it")
            if not path.is_file():
                raise InputError("the file that the thin archive names is missing")
            with path.open("rb") as stream:
                file = Region(stream, os.fstat(stream.fileno()).st_size)
                if not offsets:
                    yield from self._guarded(id, file, depth, path)
                    return
                names = _MemberNames(id)
                for name, offset, contents in archives.members(file):
                    inner = names.take(name)
                    if offset in offsets:
                        offsets.remove(offset)
                        yield from self._guarded(inner, contents, depth)
            if offsets:
                raise InputError("it has changed since the thin archive was made")
        except InputError as error:
            yield InputError(error.message, None, str(id), id.file)
        except OSError as error:
            yield unreadable(error, str(id))


def _name(id: ModuleId) -> str:
    return str(id.members[-1]) if id.members else id.file


def _deeper(depth: int) -> int:
    if depth >= MAX_DEPTH:
        raise InputError(f"archives and bundles nest deeper than the limit of {MAX_DEPTH}")
    return depth + 1
