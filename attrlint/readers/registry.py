"""Hand one input to the reader for what it holds, whatever its name."""

import io
import os
from collections.abc import Generator, Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from attrlint import snapshots
from attrlint.model.declarations import Probed
from attrlint.model.ids import ModuleId
from attrlint.model.interfaces import Described
from attrlint.model.options import TargetOptions
from attrlint.model.results import MACHINE_CODE, NOT_IR, STRAY_SNAPSHOT, FileHash, Skipped
from attrlint.readers import advice
from attrlint.readers.binary.offload import NVIDIA_ONLY
from attrlint.readers.binary.region import Region
from attrlint.readers.containers import FoundModule, Walk
from attrlint.readers.inputs import IR_SUFFIXES, Compilation, Input, has_suffix, unreadable
from attrlint.support.errors import InputError

if TYPE_CHECKING:
    from attrlint.readers.database.units import Units

Read = FoundModule | Described | Probed | Skipped | InputError | FileHash


def read_input(
    source: Input, options: TargetOptions, hashed: bool = False, units: "Units | None" = None
) -> Generator[Read, None, None]:
    """Each module, an error in place of one that cannot be read, and last what was skipped.

    A database's unit gives nothing without `units`, which compiles it.
    """
    if source.compilation:
        if units:
            yield from _compiled(source, source.compilation, units, hashed)
        return
    if source.crate:
        from attrlint.source.languages.rust.reading import read_crates

        yield from read_crates(*source.crate)
        return
    try:
        with _opened(source) as stream:
            # A file may have changed since it was listed; too much input was not kept.
            size = os.fstat(stream.fileno()).st_size if source.data is None else source.size
            is_used = False
            for found in _by_contents(source, Region(stream, size), options):
                is_used |= isinstance(found, FoundModule | Described)
                yield found
            if hashed and is_used:
                yield _hash(source.path, stream, size)
    except OSError as error:
        yield unreadable(error, source.path)
    except InputError as error:
        yield InputError(error.message, error.line, source.path)


def holds_ir(source: Input) -> bool:
    """Whether a file that lies in a folder has a module, or one that cannot be read."""
    with closing(read_input(source, TargetOptions())) as found:
        for part in found:
            if isinstance(part, FoundModule):
                return True
            if isinstance(part, InputError) and has_suffix(source.path, *IR_SUFFIXES):
                return True
    return False


def _compiled(source: Input, unit: Compilation, units: "Units", hashed: bool) -> Iterator[Read]:
    try:
        made, ir = units.ir_of(unit)
        module = FoundModule(made.origin(source), made.digest.encode(), ir)
        module.assume_no_images()
        yield module
        if hashed:
            yield units.hash_of(unit.source)._replace(path=source.path)
            if Path(unit.database.path).is_file():
                yield units.hash_of(unit.database.path)
    except OSError as error:
        yield unreadable(error, source.path)
    except InputError as error:
        yield InputError(error.message, error.line, source.path)


def _by_contents(source: Input, file: Region, options: TargetOptions) -> Iterator[Read]:
    head = file.at(0, snapshots.HEAD_BYTES)
    if source.folder is None and snapshots.is_json(source.path, head):
        from attrlint.snapshots.reading import read_snapshot

        yield from read_snapshot(ModuleId(source.path), file.contents(), options)
    elif snapshots.is_snapshot(source.path, head):
        yield Skipped(ModuleId(source.path), STRAY_SNAPSHOT)
    else:
        yield from _modules(source, file)


def _modules(source: Input, file: Region) -> Iterator[Read]:
    """A file without IR is skipped if it was found in a folder, and an error if it was named."""
    walk = Walk(source)
    skipped: list[Skipped] = []
    is_empty = True
    for found in walk.modules(file):
        if isinstance(found, Skipped):
            skipped.append(found)
        else:
            is_empty = False
            yield found
    if not is_empty:
        yield from skipped
    elif source.folder is None:
        yield _holds_no_ir(source.path, skipped)
    elif any(part.reason not in (NOT_IR, MACHINE_CODE) for part in skipped):
        yield from skipped
    else:
        # A native library is one thing that was skipped, not a thousand.
        is_native = any(part.reason == MACHINE_CODE for part in skipped)
        yield Skipped(ModuleId(source.path), MACHINE_CODE if is_native else NOT_IR)


def _opened(source: Input) -> io.BufferedReader | io.BytesIO:
    return Path(source.path).open("rb") if source.data is None else io.BytesIO(source.data)


def _hash(path: str, stream: io.BufferedReader | io.BytesIO, size: int) -> FileHash:
    from hashlib import file_digest

    stream.seek(0)
    return FileHash(path, size, file_digest(stream, "sha256").hexdigest())


def _holds_no_ir(path: str, skipped: list[Skipped]) -> InputError:
    reasons = dict.fromkeys(part.reason for part in skipped if part.reason != NOT_IR)
    detail = f" ({'; '.join(reasons)})" if reasons else ""
    remedy = advice.NVCC if NVIDIA_ONLY in reasons else advice.HOW_TO_GET_IR
    return InputError(f"holds no LLVM IR{detail}; {remedy}", path=path)
