"""Which files a database's units may draw on, and which of those may be quoted.

A database may come from a pull request, and whatever a compiler reads can come out in a message.
"""

import os
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

from attrlint.model.options import HeaderOptions
from attrlint.readers.inputs import C_SUFFIXES, Database, has_suffix
from attrlint.source.compilers import AllowedFiles
from attrlint.support.files import checkout_of, lies_in

# The variables that add to clang's include path.
INCLUDE_VARIABLES = ("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "INCLUDE")

_TOPS_OF_TREES = (".git", "CMakeLists.txt", "meson.build", "configure", "Makefile")
_HEADER_FOLDERS = frozenset({"include", "include-fixed", "Headers"})
_SYSTEM_INCLUDE_PATH = ("/usr/include", "/usr/local/include")
_SYSTEM_FOLDERS = ("/usr/", "/opt/", "/nix/store/", "/Library/", "/Applications/")


def with_source_trees(database: Database, sources: Iterable[str]) -> Database:
    """A database that lies in no checkout is of a build outside its sources' tree."""
    home = Path(os.path.realpath(database.path)).parent
    if os.path.lexists(checkout_of(home) / ".git"):
        return database
    folders = {Path(os.path.realpath(source)).parent for source in sources}
    tops = {folder: _top_of_tree(folder) for folder in folders}
    trees = {home, *filter(None, tops.values())}
    loose = {folder for folder, top in tops.items() if top is None}
    checkout = checkout_of(os.curdir)
    if not lies_in(home, checkout):
        trees, loose = trees | loose, set()
    elif any(folder.is_relative_to(checkout) for folder in folders):
        # It is no mere build folder, so it has no need of folders that belong to no project.
        loose = set()
    return database._replace(trees=_outermost(trees), unquoted_trees=_outermost(loose))


def _top_of_tree(folder: Path) -> Path | None:
    """The outermost folder with a build's description, unless a checkout ends before that."""
    top = None
    for parent in (folder, *folder.parents):
        if any(os.path.lexists(parent / name) for name in _TOPS_OF_TREES):
            top = parent
        if os.path.lexists(parent / ".git"):
            break
    return top


def _outermost(folders: set[Path]) -> tuple[str, ...]:
    return tuple(sorted(str(folder) for folder in folders if folders.isdisjoint(folder.parents)))


def may_read_flags_in(home: str) -> Callable[[str], bool]:
    """The test of which response files a database in this folder may name."""
    return lambda file: any(lies_in(file, checkout_of(folder)) for folder in (home, os.curdir))


class QuotableFiles(AllowedFiles):
    """Those that headers may draw on, the sources in a database's trees, and system headers."""

    def __init__(self, options: HeaderOptions, database: Database) -> None:
        by_variables = (
            folder
            for name in INCLUDE_VARIABLES
            for folder in os.environ.get(name, "").split(os.pathsep)
        )
        folders = (*_SYSTEM_INCLUDE_PATH, *filter(None, by_variables))
        super().__init__(options, (database.path, *options.clang_args), folders)
        self._database = database
        self._verdict = cache(self._judge)

    def __contains__(self, file: str) -> bool:
        return self._verdict(file)

    def _judge(self, file: str) -> bool:
        real = os.path.realpath(file)
        return super().__contains__(file) or (".git" not in Path(real).parts and self._adds(real))

    def _adds(self, real: str) -> bool:
        is_system_header = real.startswith(_SYSTEM_FOLDERS) and _is_installed_header(real)
        return is_system_header or _is_source_in(real, self._database.trees)


class ReadableFiles(QuotableFiles):
    """Also the headers of a library that is installed anywhere."""

    def _adds(self, real: str) -> bool:
        trees = (*self._database.trees, *self._database.unquoted_trees)
        return _is_installed_header(real) or _is_source_in(real, trees)


def _is_installed_header(real: str) -> bool:
    return not _HEADER_FOLDERS.isdisjoint(Path(real).parent.parts)


def _is_source_in(real: str, trees: Iterable[str]) -> bool:
    return has_suffix(real, *C_SUFFIXES) and any(map(Path(real).is_relative_to, trees))
