"""Look for a crate's headers in one place after another, the most trustworthy first."""

import os
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from attrlint.model.options import HeaderOptions
from attrlint.source.search import places
from attrlint.source.search.clues import Clues
from attrlint.source.search.index import files_under
from attrlint.support.errors import InputError
from attrlint.support.files import as_shown
from attrlint.support.regexes import regex

# With no library to vouch for it, a system's header must have a telling symbol, or this many.
_BEYOND_CHANCE = 3
_TELLING = regex(r"(?=.{7}).*(?:[A-Za-z0-9]_|[a-z][A-Z]).*")
_MANY = 10
# Up to one extern in so many may be left to a header that does not compile, if it will link.
_FEW_IN = 20
_OWN, _C_LIBRARY, _SYSTEM = "the crate's own files", "the C library", "the system's headers"


class Found(NamedTuple):
    # They name no header if there is none.
    options: HeaderOptions
    # Why the headers fall short, if they do.
    shortfall: InputError | None = None


def headers_for(clues: Clues) -> Found:
    """Those that the user named, or else those that are found."""
    options = clues.options
    if options.headers or not clues.names:
        return Found(options)
    search = _Search(clues)
    search.look_everywhere()
    choice = search.selection.choice
    folders = tuple(dict.fromkeys((*options.include_dirs, *map(as_shown, choice.include_dirs))))
    found = options._replace(
        headers=tuple(clues.spelled(header, folders) for header in choice.headers),
        include_dirs=folders,
        defines=options.defines + choice.defines,
        is_found=True,
    )
    return Found(found, search.shortfall())


class _Search:
    def __init__(self, clues: Clues) -> None:
        self._clues, self.selection = clues, clues.selection()
        self._places: list[str] = []

    def look_everywhere(self) -> None:
        """Vendored headers come last if the library is installed, as their version may differ."""
        clues, libraries, look = self._clues, self._clues.libraries, self._look
        standard = (libraries.in_c_library or set()) - libraries.in_brought - clues.exports
        own = set(clues.names.values()) - standard
        foreign = clues.imports - libraries.in_brought
        if clues.options.include_dirs:
            look("the build's include folders", self._in_include_dirs(), own)
        if not libraries.is_installed:
            look(_OWN, self._in_package(".h", ".hpp"), own)
        in_c_library = foreign if libraries.in_c_library is None else foreign & standard
        look(_C_LIBRARY, places.of_c_library(clues.system_dirs), in_c_library)
        if not libraries.is_installed:
            look("the checkout", self._in_checkout(), own - libraries.in_installed)
        self._look_in_system((foreign | clues.table_fields) - standard - clues.unlinkable)
        # So many belong to a library that only another feature links, and not to another version.
        if libraries.is_installed and len(clues.unlinkable) > _MANY:
            look(_SYSTEM, self._in_system(), clues.unlinkable, _BEYOND_CHANCE)
        if libraries.is_installed:
            look(_OWN, self._in_package(".h"), own - clues.unlinkable)
        look("its C files", self._in_package(".c"), own & libraries.in_brought)
        if self._is_most(missing := self._missing() - standard):
            is_installed = libraries.is_installed
            rest = self._in_system(named_alike=True) if is_installed else self._in_package(".h")
            self.selection.guess(clues.index([*self._in_include_dirs(), *rest]), missing)

    def shortfall(self) -> InputError | None:
        """An error if a header that is needed does not compile, or most externs have none."""
        clues, missing = self._clues, self._missing()
        refused = self._needed_and_refused(missing)
        if not (refused or self._is_most(missing)):
            return None
        linked = ", ".join(f"`{name}`" for name in clues.build.libraries)
        said = [
            f"no header was found for {len(missing)} of {len(clues.imports)} externs, "
            f"such as `{min(missing)}`",
            f"the crate links {linked}" if linked else "the crate names no library",
            f"the search took in {', '.join(dict.fromkeys(self._places))}",
            f"{as_shown(refused[0])} may be it, but does not compile with the flags that were "
            "found, and naming it with --header shows why"
            if refused
            else "install the library's headers, or name them with --header and -I",
        ]
        return InputError("; ".join(said), path=clues.crate.described.id.file)

    def _needed_and_refused(self, missing: set[str]) -> list[str]:
        """A library's private headers and C files seldom compile alone, and are not meant to."""
        clues, refused = self._clues, self.selection.refused
        lost = {path: missing & set(named) for path, named in refused.items() if path[-2:] != ".c"}
        symbols = set().union(*lost.values())
        are_few = _FEW_IN * len(symbols) <= len(clues.imports)
        if are_few and clues.libraries.exporting(symbols) == symbols:
            return []
        return [path for path in lost if lost[path]]

    def _look_in_system(self, symbols: set[str]) -> None:
        clues = self._clues
        telling = set(filter(_TELLING.fullmatch, clues.imports))
        likely = symbols & (clues.libraries.in_installed | telling)
        self._look(_SYSTEM, self._in_system(named_alike=True), likely)
        self._look(_SYSTEM, self._in_system(named_alike=True), symbols, _BEYOND_CHANCE)
        # Beside externs, a struct of function pointers is more likely C's own than filled by name.
        symbols = symbols & clues.imports if clues.imports else symbols
        self._look(_SYSTEM, self._in_system(), likely & symbols)
        self._look(_SYSTEM, self._in_system(), symbols, _BEYOND_CHANCE)

    def _look(self, place: str, files: Iterable[str], symbols: set[str], at_least: int = 1) -> None:
        missing = symbols - self.selection.brought_by.keys()
        if len(missing) >= at_least:
            self._places.append(place)
            is_linux_c = place == _C_LIBRARY and "-linux-" in self._clues.platform.triple
            self.selection.extend(
                self._clues.index(files),
                missing,
                at_least=at_least,
                # Without it, some names stand for other symbols than their own.
                defines=["_GNU_SOURCE"] if is_linux_c else [],
                unswitched=self._clues.unlinkable,
            )

    def _missing(self) -> set[str]:
        missing = self._clues.imports - self._clues.unlinkable - self.selection.brought_by.keys()
        return missing - self._clues.outside_c(missing)

    def _is_most(self, symbols: set[str]) -> bool:
        return 2 * len(symbols) > len(self._clues.imports)

    def _in_include_dirs(self) -> Iterator[str]:
        """A configuration's folder may lie outside the checkout, and is then not read."""
        options, checkout = self._clues.options, self._clues.checkout
        trusted = set(map(os.path.abspath, options.trusted))
        for folder in map(os.path.abspath, options.include_dirs):
            if folder in trusted or Path(folder).resolve().is_relative_to(checkout):
                yield from files_under(folder, is_system=not Path(folder).is_relative_to(checkout))

    def _in_package(self, *suffixes: str) -> Iterator[str]:
        for folder in self._clues.build.folders:
            yield from files_under(folder, suffixes)

    def _in_checkout(self) -> Iterator[str]:
        """Bindings often lie in a folder of the C library's own repository."""
        build, checkout = self._clues.build, self._clues.checkout
        if Path(build.folders[0]).resolve().is_relative_to(checkout):
            yield from files_under(str(checkout))
        if build.workspace:
            yield from files_under(build.workspace)

    def _in_system(self, *, named_alike: bool = False) -> Iterator[str]:
        """The few that are named like the library are quick to index, and most often enough."""
        stems = [re.split("[-.]", hint)[0] for hint in self._clues.hints]
        # As `bzlib.h` is for `bz2`.
        starts = tuple(os.sep + stem[:2] for stem in stems)
        for path in self._system_headers:
            name = path.rpartition("include")[2]
            is_near = name.startswith(starts) and name.count(os.sep) == 1
            if not named_alike or is_near or any(stem in name for stem in stems):
                yield path

    @cached_property
    def _system_headers(self) -> list[str]:
        return list(places.of_system(self._clues.system_dirs))
