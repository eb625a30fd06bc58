"""One thing to read, as every reader is given it."""

import errno
from typing import NamedTuple

from attrlint.model.ids import ModuleId, Origin
from attrlint.model.options import CrateOptions, HeaderOptions
from attrlint.model.results import Skipped
from attrlint.support.errors import InputError

IR_SUFFIXES = (".ll", ".bc")
ARCHIVE_SUFFIXES = (".a", ".lib", ".rlib")
# Of C and C++, and of the files that they commonly include or are generated from.
C_SUFFIXES = (
    ".c", ".cc", ".cp", ".cpp", ".cxx", ".c++", ".i", ".ii", ".h", ".hh", ".hpp", ".hxx", ".h++",
    ".inc", ".inl", ".ipp", ".tcc", ".tpp", ".def", ".tbl", ".moc", ".y", ".l",
)  # fmt: skip
MAX_FILE_BYTES = 1 << 30
DATABASE_NAME = "compile_commands.json"


class Database(NamedTuple):
    """A compilation database, with the folders beyond the checkout that hold its sources."""

    path: str
    # Those that it can be trusted to name, and those whose text is never shown.
    trees: tuple[str, ...] = ()
    unquoted_trees: tuple[str, ...] = ()


class Compilation(NamedTuple):
    """What an entry of a database means, in clang's terms. Its paths are absolute."""

    source: str
    # Where the build runs it.
    folder: str
    # `c` or `c++`.
    language: str
    # Empty for this machine.
    triple: str
    flags: tuple[str, ...]
    database: Database


class Input(NamedTuple):
    path: str
    size: int
    # The contents, when they come from standard input or a program rather than a file.
    data: bytes | None = None
    # None for a file that was named, and so must hold IR. Otherwise the named folder, which must
    # hold some; empty if that is not this file's concern.
    folder: str | None = None
    # For Rust whose bindings are checked: what to build, and the headers' options.
    crate: tuple[CrateOptions, HeaderOptions] | None = None
    # For a unit of a compilation database, whose `path` is that of its source.
    compilation: Compilation | None = None


class Listing(NamedTuple):
    inputs: list[Input]
    errors: list[InputError]
    # Links that were not followed and may have led to IR, and entries in other languages.
    skipped: list[Skipped]


def has_suffix(name: str, *suffixes: str) -> bool:
    """Whether a name ends in one of some suffixes, in any case."""
    return name.lower().endswith(suffixes)


def unreadable(error: OSError, path: str) -> InputError:
    if path == "-" and error.errno == errno.EBADF:
        return InputError("standard input is closed", path=path)
    return InputError(f"cannot be read: {(error.strerror or str(error)).lower()}", path=path)


def sole_origin(source: Input) -> Origin | None:
    """The origin of an input's module, if it is what its name says and holds nothing else."""
    if not has_suffix(source.path, *IR_SUFFIXES) or not 0 < source.size <= MAX_FILE_BYTES:
        return None
    is_text = has_suffix(source.path, ".ll")
    return Origin(ModuleId(source.path), is_text, is_in_place=is_text)
