"""Expand folders and compilation databases into inputs, less those that patterns exclude."""

import os
import stat
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path, PurePath
from typing import BinaryIO

from attrlint import snapshots
from attrlint.model.ids import ModuleId
from attrlint.model.options import CACHE_SUBFOLDER
from attrlint.model.results import Skipped
from attrlint.readers.advice import no_ir_in_folder
from attrlint.readers.file_kinds import is_database
from attrlint.readers.inputs import (
    ARCHIVE_SUFFIXES,
    DATABASE_NAME,
    IR_SUFFIXES,
    MAX_FILE_BYTES,
    Database,
    Input,
    Listing,
    has_suffix,
    unreadable,
)
from attrlint.support.errors import InputError, UsageError

__all__ = ["IR_SUFFIXES", "Input", "Listing", "Patterns", "discover", "without"]


class Patterns:
    """Groups of patterns, each anchored at its own folder. A match in any group counts."""

    def __init__(self, *groups: tuple[str, Sequence[str]]) -> None:
        from pathspec import GitIgnoreSpec

        self._groups = groups
        try:
            self._specs = [(root, GitIgnoreSpec.from_lines(lines)) for root, lines in groups]
        except ValueError as error:
            raise UsageError(f"bad path pattern: {error}") from None

    def match(self, path: str, is_folder: bool = False) -> bool:
        ending = "/" if is_folder else ""
        return any(
            spec.match_file(name + ending)
            for root, spec in self._specs
            if (name := _below(root, path))
        )

    def inside(self, folder: str) -> "Patterns":
        """A folder that was asked for is searched even if it matches itself."""
        if not self.match(folder, is_folder=True):
            return self
        return Patterns(*[(folder, lines) for _, lines in self._groups])


def _below(root: str, path: str) -> str:
    """A path from the root, for patterns to match. Outside it, only those without an anchor can."""
    try:
        parts = PurePath(os.path.relpath(path, root)).parts
    except ValueError:  # Another drive.
        parts = PurePath(path).parts
    return "/".join("\0" if part == os.pardir else part for part in parts)


_OBJECT_SUFFIXES = (".o", ".obj")
_NO_FILE = "a pipe or device; name it to read it"
# Not every hidden folder: libtool keeps its objects in `.libs`.
_NEVER_ENTERED = frozenset(
    {".git", ".hg", ".jj", ".svn", "__pycache__", "node_modules", CACHE_SUBFOLDER}
)


def discover(
    paths: Iterable[str],
    exclude: Patterns | None = None,
    stdin_name: str | None = None,
    loaded: Iterable[Input] = (),
) -> Listing:
    """Each file once, in a stable order, and then what is `loaded`. `-` is standard input.

    Every file in a folder is listed, since only its contents can tell whether it holds IR. A folder
    that holds none stands for the compilation database at its top or in `build`, if it has one.
    """
    inputs: dict[str, Input] = {}
    units: list[Input] = []
    listing, folders = Listing([], [], []), []
    for path in dict.fromkeys(paths):
        try:
            if path == "-" or not Path(path).is_dir():
                key = path if path == "-" else os.path.realpath(path)
                named = _named(path, stdin_name)
                if is_database(named.path, _contents(named, snapshots.HEAD_BYTES)):
                    units += _units_of(named, exclude, listing)
                else:
                    inputs[key] = inputs.get(key, named)._replace(folder=None)
            elif database := _database_for(path, exclude):
                units += _units_of(_named(database), exclude, listing)
            else:
                folders.append(os.path.realpath(path))
                found = dict(_walk(path, exclude, listing))
                if not found:
                    listing.errors.append(no_ir_in_folder(path))
                inputs |= without(_named_if_snapshots(found), inputs)
        except OSError as error:
            listing.errors.append(unreadable(error, path))
    skipped = [link for link in listing.skipped if not _leads_into(link.id.file, folders)]
    distinct = _with_distinct_names([*inputs.values(), *_numbered(units)], loaded)
    return Listing(distinct, listing.errors, list(dict.fromkeys(skipped)))


def without(inputs: dict[str, Input], taken: Iterable[str]) -> dict[str, Input]:
    """Leave out files that are read anyway; what is left of their folders need not hold IR."""
    shared = inputs.keys() & taken
    folders = {inputs[key].folder for key in shared} - {None}
    return {
        key: source._replace(folder="") if source.folder in folders else source
        for key, source in inputs.items()
        if key not in shared
    }


def _database_for(folder: str, exclude: Patterns | None) -> str | None:
    candidates = (str(Path(folder, inner, DATABASE_NAME)) for inner in ("", "build"))
    database = next(filter(os.path.isfile, candidates), None)
    if database is None:
        return None
    from attrlint.readers.registry import holds_ir

    files = (source for _, source in _walk(folder, exclude, Listing([], [], [])))
    return None if any(map(holds_ir, files)) else database


def _units_of(database: Input, exclude: Patterns | None, listing: Listing) -> list[Input]:
    from attrlint.readers.database.entries import read_database

    def is_wanted(path: str) -> bool:
        return not (exclude and exclude.match(path))

    units, errors, skipped = read_database(database.path, _contents(database, MAX_FILE_BYTES))
    listing.errors.extend(e for e in errors if e.path == database.path or is_wanted(e.path))
    listing.skipped.extend(entry for entry in skipped if is_wanted(entry.id.file))
    return [unit for unit in units if is_wanted(unit.path)]


def _numbered(units: Iterable[Input]) -> Iterator[Input]:
    """A file that is compiled in several ways is `a.c`, `a.c#2` and so on."""
    ways: defaultdict[str, list[object]] = defaultdict(list)
    for unit in units:
        way = unit.compilation and unit.compilation._replace(database=Database(""))
        if way not in (known := ways[unit.path]):
            known.append(way)
            yield unit._replace(path=f"{unit.path}#{len(known)}") if len(known) > 1 else unit


def _contents(source: Input, most_bytes: int) -> bytes:
    if source.data is not None:
        return source.data[:most_bytes]
    with Path(source.path).open("rb") as file:
        return file.read(min(most_bytes, source.size))


def _leads_into(link: str, folders: list[str]) -> bool:
    target = Path(os.path.realpath(link))
    return os.path.isdir(target) and any(map(target.is_relative_to, folders))  # noqa: PTH112


def _named_if_snapshots(found: dict[str, Input]) -> dict[str, Input]:
    """A folder's files, as if each had been named if all are snapshots."""
    files = found.values()
    if all(has_suffix(file.path, ".json") for file in files) and any(map(_is_snapshot, files)):
        return {key: file._replace(folder=None) for key, file in found.items()}
    return found


def _is_snapshot(source: Input) -> bool:
    # An unreadable file is reported when it is read.
    with suppress(OSError), Path(source.path).open("rb") as file:
        return snapshots.is_snapshot(source.path, file.read(snapshots.HEAD_BYTES))
    return False


def _with_distinct_names(inputs: list[Input], loaded: Iterable[Input]) -> list[Input]:
    """Add the loaded inputs, numbering any whose path is taken, since a path is part of an id."""
    taken = {source.path for source in inputs}
    for number, source in enumerate(loaded, 1):
        name = source.path
        while name in taken:
            name += f"#{number}"
        inputs.append(source._replace(path=name))
        taken.add(name)
    return inputs


def _named(path: str, stdin_name: str | None = None) -> Input:
    if path == "-":
        return _drained(stdin_name or "<stdin>", sys.stdin.buffer)
    status = Path(path).stat()
    if stat.S_ISREG(status.st_mode):
        return Input(path, status.st_size)
    # A pipe can be read only once, and a link reads some modules twice.
    with Path(path).open("rb") as pipe:
        return _drained(path, pipe)


def _drained(name: str, stream: BinaryIO) -> Input:
    data = bytearray()
    while len(data) <= MAX_FILE_BYTES and (chunk := stream.read(1 << 20)):
        data += chunk
    return Input(name, len(data), bytes(data) if len(data) <= MAX_FILE_BYTES else b"")


def _walk(folder: str, exclude: Patterns | None, listing: Listing) -> Iterator[tuple[str, Input]]:
    """Each file under its real path. `pathlib` would take several times as long."""
    for path, real in sorted(_files(folder, exclude and exclude.inside(folder), listing.errors)):
        promises_ir = has_suffix(path, *IR_SUFFIXES, *ARCHIVE_SUFFIXES)
        try:
            status = os.lstat(path)
            if stat.S_ISLNK(status.st_mode):
                status, real = Path(path).stat(), os.path.realpath(path)
        except OSError as error:
            # Builds leave dangling links and delete temporary files.
            if promises_ir or isinstance(error, PermissionError):
                listing.errors.append(unreadable(error, path))
            elif has_suffix(path, *_OBJECT_SUFFIXES):
                listing.skipped.append(Skipped(ModuleId(path), "a link to nothing"))
            continue
        if stat.S_ISREG(status.st_mode):
            yield real, Input(path, status.st_size, folder=folder)
        elif stat.S_ISDIR(status.st_mode):
            reason = "a link to a folder; name it to read it"
            listing.skipped.append(Skipped(ModuleId(path), reason))
        elif promises_ir:
            listing.errors.append(InputError(_NO_FILE, path=path))
        elif has_suffix(path, *_OBJECT_SUFFIXES):
            listing.skipped.append(Skipped(ModuleId(path), _NO_FILE))


def _files(
    folder: str, exclude: Patterns | None, errors: list[InputError]
) -> Iterator[tuple[str, str]]:
    """The path and real path of each file, and of each link to a folder, which is not followed."""

    def refused(error: OSError) -> None:
        errors.append(unreadable(error, error.filename))

    def is_wanted(path: str, is_folder: bool = False) -> bool:
        return not (exclude and exclude.match(path, is_folder))

    for parent, folders, names in os.walk(folder, onerror=refused):
        is_virtual_environment = "pyvenv.cfg" in names and parent != folder
        if is_virtual_environment:
            folders.clear()
            continue
        # Cargo's cache keeps the IR of the previous build, with faults that are mended since.
        if "incremental" in folders and ".fingerprint" in folders:
            folders.remove("incremental")
        shown, real = _as_prefix(parent), _as_prefix(os.path.realpath(parent))
        folders[:] = [
            name
            for name in folders
            if name not in _NEVER_ENTERED and is_wanted(shown + name, is_folder=True)
        ]
        links = [name for name in folders if Path(parent, name).is_symlink()]
        wanted = [name for name in names if is_wanted(shown + name)]
        yield from ((shown + name, real + name) for name in links + wanted)


def _as_prefix(folder: str) -> str:
    """What `pathlib` puts before a name in the folder."""
    return str(Path(folder, "_")).removesuffix("_")
