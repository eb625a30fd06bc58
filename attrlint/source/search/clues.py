"""What is known of the C that one crate binds, before any header has been read."""

import os
import re
from collections.abc import Collection, Iterable
from functools import cached_property
from pathlib import Path

from attrlint.model.declarations import Probed
from attrlint.model.options import CacheOptions, HeaderOptions
from attrlint.source.search.index import Entry, index_of
from attrlint.source.search.libraries import Libraries, is_native
from attrlint.source.search.outside_c import defined_in_assembly, is_the_linkers
from attrlint.source.search.pkg_config import described_by_pkg_config
from attrlint.source.search.places import is_clangs_own
from attrlint.source.search.selection import Selection
from attrlint.source.search.trials import Trials
from attrlint.support.files import as_shown, checkout_of
from attrlint.support.regexes import regex

_IDENTIFIER = regex(r"[A-Za-z_]\w*", re.ASCII)
_PACKAGE = regex(r"(?:lib)?(.+?)[-_]?(?:sys|ffi)(?:[-_].*)?")
# As `-I`, these would come before another target's own headers.
_ALWAYS_SEARCHED = ("/usr/include", "/usr/local/include")


class Clues:
    def __init__(self, crate: Probed, in_rust: Collection[str], cache: CacheOptions | None) -> None:
        """`in_rust` are the symbols that any crate of the run defines."""
        self.crate, self.build, self._cache = crate, crate.build, cache
        self.platform = crate.described.interface.platform
        items = [item for item in crate.declarations if _IDENTIFIER.fullmatch(item.symbol)]
        self.exports = {item.symbol for item in items if item.is_definition}
        self.table_fields = {item.symbol for item in items if item.is_table_field}
        externs = {i.symbol for i in items if not (i.is_definition or i.is_table_field)}
        self.imports, self.from_rust = externs.difference(in_rust), externs.intersection(in_rust)
        # The symbol for each name in C. An asm label gives `sscanf` that of `__isoc99_sscanf`.
        labelled = (item for item in items if item.symbol[0] == "_" and item.name in item.symbol)
        self.names = {item.name: item.symbol for item in labelled}
        self.names |= {item.symbol: item.symbol for item in items}
        package = _PACKAGE.fullmatch(self.build.headers.package)
        guessed = (package[1],) if package else ()
        # What the paths of the library's headers are likely to hold, as `zlib` for `z`.
        self.hints = [n if len(n) > 1 else f"{n}lib" for n in self.build.libraries + guessed]
        linked, triple = self.build.libraries or guessed, self.platform.triple
        self._described = described_by_pkg_config(self.build, linked, is_native(triple))
        self.libraries = Libraries(self.build, triple, self._described.libraries)

    @cached_property
    def options(self) -> HeaderOptions:
        """The user's with the build's. The user's folders come first, and the user's macros win."""
        given, build, described = self.build.headers, self.build, self._described
        beside = (str(Path(folder, "../include")) for folder in build.library_dirs)
        found = map(os.path.normpath, (*build.include_dirs, *described.include_dirs, *beside))
        folders = [f for f in filter(os.path.isdir, found) if f not in _ALWAYS_SEARCHED]
        return given._replace(
            include_dirs=tuple(dict.fromkeys((*given.include_dirs, *map(as_shown, folders)))),
            defines=tuple(dict.fromkeys((*described.defines, *build.defines, *given.defines))),
            trusted=(*given.trusted, *folders, *build.folders[1:]),
        )

    @cached_property
    def unlinkable(self) -> set[str]:
        lacking = self.libraries.lacking(self.imports)
        return lacking - self.outside_c(lacking)

    def outside_c(self, symbols: Iterable[str]) -> set[str]:
        """Those that assembly or the linker defines."""
        return {s for s in symbols if is_the_linkers(s) or s in self._in_assembly}

    @cached_property
    def _in_assembly(self) -> set[str]:
        return defined_in_assembly(self.build.folders, self.crate.files)

    @cached_property
    def checkout(self) -> Path:
        return Path(self.options.checkout or checkout_of(Path.cwd()))

    @property
    def system_dirs(self) -> list[str]:
        return self._trials.system_dirs

    @cached_property
    def _trials(self) -> Trials:
        return Trials(self.options, self.platform, self.names)

    def selection(self) -> Selection:
        """A new one, which adds to the user's headers."""
        return Selection(self._trials, self.names, self.hints)

    def index(self, files: Iterable[str]) -> dict[str, Entry]:
        return index_of(files, self._cache)

    def spelled(self, header: str, include_dirs: Iterable[str]) -> str:
        """By the shortest name that leads to it on the include path, or else by its own path."""
        folders, path = [*map(os.path.abspath, include_dirs), *self.system_dirs], Path(header)
        if not path.is_relative_to(self.checkout):
            names = (path.relative_to(f).as_posix() for f in folders if path.is_relative_to(f))
            for name in sorted(names, key=len):
                holding = (f for f in (os.curdir, *folders) if Path(f, name).is_file())
                first = next(f for f in holding if not is_clangs_own(f) or path == Path(f, name))
                if Path(first, name).samefile(path):
                    return name
        return as_shown(path)
