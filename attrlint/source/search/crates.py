"""Find one crate's headers, and tell why they lack some of its externs."""

import os
import re
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from pathlib import Path

from attrlint.model.declarations import REASONS, Absence, Probed
from attrlint.model.findings import Location
from attrlint.model.options import CacheOptions, HeaderOptions
from attrlint.model.results import Coverage
from attrlint.source.names import near_spelling
from attrlint.source.search import places
from attrlint.source.search.index import Entry, files_under, index_of
from attrlint.source.search.libraries import Libraries, is_native
from attrlint.source.search.pkg_config import described_by_pkg_config
from attrlint.source.search.selection import Selection
from attrlint.source.search.trials import Choice, Trials
from attrlint.support.errors import InputError
from attrlint.support.files import as_shown, checkout_of
from attrlint.support.regexes import regex

_IDENTIFIER = regex(r"[A-Za-z_]\w*", re.ASCII)
_PACKAGE = regex(r"(?:lib)?(.+?)[-_]?(?:sys|ffi)(?:[-_].*)?")
# With no library to vouch for it, a system's header must have this many symbols, or a telling one.
_BEYOND_CHANCE = 3
_TELLING = regex(r"(?=.{7}).*(?:[A-Za-z0-9]_|[a-z][A-Z]).*")


class CrateSearch:
    def __init__(self, crate: Probed, cache: CacheOptions | None) -> None:
        self._crate, self._build, self._cache = crate, crate.build, cache
        self._platform = crate.described.interface.platform
        items = [item for item in crate.declarations if _IDENTIFIER.fullmatch(item.symbol)]
        self._exports = {item.symbol for item in items if item.is_definition}
        self._fields = {item.symbol for item in items if item.is_table_field}
        plain = (item for item in items if not (item.is_definition or item.is_table_field))
        self._imports = {item.symbol for item in plain} - self._exports
        # An asm label gives `sscanf` the symbol `__isoc99_sscanf`.
        labelled = (i for i in items if i.symbol.startswith("_") and i.name in i.symbol)
        self._names = {item.name: item.symbol for item in labelled}
        self._names |= {item.symbol: item.symbol for item in items}
        guess = _PACKAGE.fullmatch(self._build.headers.package)
        guessed = (guess[1],) if guess else ()
        self._linked = self._build.libraries or guessed
        # What the paths of the library's headers are likely to hold.
        self._hints = [name if len(name) > 1 else f"{name}lib" for name in self._linked + guessed]
        triple = self._platform.triple
        self._described = described_by_pkg_config(self._build, self._linked, is_native(triple))
        self._libraries = Libraries(self._build, triple, self._described.libraries)
        self._tried: list[str] = []
        # Why the headers that were found fall short, if they do.
        self.shortfall: InputError | None = None

    @cached_property
    def options(self) -> HeaderOptions:
        """The user's, with the build's flags. Without headers, only if none could be found."""
        if self._base.headers or not self._names:
            return self._base
        selection = self._selection()
        self._look_everywhere(selection)
        self.shortfall = self._shortfall(selection)
        choice, base = selection.choice, self._base
        folders = tuple(
            dict.fromkeys(base.include_dirs + tuple(map(as_shown, choice.include_dirs)))
        )
        return base._replace(
            headers=tuple(self._spelled(path, folders) for path in choice.headers),
            include_dirs=folders,
            defines=base.defines + choice.defines,
            is_found=True,
        )

    def absences(self, headers: Probed) -> dict[str, Absence]:
        """What the libraries and other headers add to the reasons that the headers give."""
        declared = {name for item in headers.declarations for name in (item.symbol, item.name)}
        missing, absences = self._imports - declared, dict(headers.absences)
        library = Location(", ".join(map(as_shown, self._libraries.own_files)))
        for symbol in self._lacking:
            if symbol in declared and self._libraries.is_installed:
                absences[symbol] = Absence("uninstalled", library)
            elif symbol in declared or symbol not in absences:
                absences[symbol] = Absence("unlinked", library)
        for symbol in self._libraries.exporting(missing) if missing else ():
            absences[symbol] = Absence("exported", headers.absence_of(symbol).place)
        if self.shortfall:
            absences |= {symbol: Absence("unfound") for symbol in missing - absences.keys()}
        elif missing - self._lacking and not self.options.is_found:
            absences |= self._elsewhere(headers, missing - self._lacking)
        return absences | dict(self._misspelled(headers, missing, absences))

    def uncovered(self) -> Coverage:
        """For a crate without headers."""
        reasons = dict.fromkeys(sorted(self._imports), REASONS["unfound"])
        return Coverage(uncompared=reasons, is_of_bindings=True)

    @cached_property
    def _lacking(self) -> set[str]:
        return self._libraries.lacking(self._imports)

    @cached_property
    def _base(self) -> HeaderOptions:
        """The user's folders are searched first, and the user's macros win."""
        given, build, described = self._build.headers, self._build, self._described
        beside = (str(Path(folder, "../include")) for folder in build.library_dirs)
        found = map(os.path.normpath, (*build.include_dirs, *described.include_dirs, *beside))
        folders = tuple(f for f in found if f not in _USUAL and os.path.isdir(f))  # noqa: PTH112
        return given._replace(
            include_dirs=tuple(dict.fromkeys((*given.include_dirs, *map(as_shown, folders)))),
            defines=tuple(dict.fromkeys((*described.defines, *build.defines, *given.defines))),
            trusted=(*given.trusted, *folders, *build.folders[1:]),
        )

    @cached_property
    def _trials(self) -> Trials:
        return Trials(self._base, self._platform, self._names)

    def _selection(self) -> Selection:
        return Selection(self._trials, self._names, self._hints)

    def _look_everywhere(self, selection: Selection) -> None:
        """Vendored headers come last if the library is installed, as their version may differ."""
        libraries, everything = self._libraries, set(self._names.values())
        standard = (libraries.in_c_library or set()) - libraries.in_brought - self._exports
        own = everything - standard

        def look(where: str, files: Iterable[str], symbols: set[str], at_least: int = 1) -> None:
            missing = symbols - selection.brought_by.keys()
            if len(missing) >= at_least:
                self._tried.append(where)
                is_glibc = where == _C_LIBRARY and "-linux-" in self._platform.triple
                selection.extend(
                    index_of(files, self._cache),
                    missing,
                    at_least=at_least,
                    # Without it, some names stand for other symbols than their own.
                    defines=["_GNU_SOURCE"] if is_glibc else [],
                    unswitched=self._lacking,
                )

        if self._base.include_dirs:
            look("the build's include folders", self._in_include_dirs(), own)
        if not libraries.is_installed:
            look(_OWN, self._in_package(".h"), own)
        foreign = self._imports - libraries.in_brought
        in_c = foreign if libraries.in_c_library is None else foreign & standard
        look(_C_LIBRARY, places.of_c_library(self._trials.system_dirs), in_c)
        if not libraries.is_installed:
            look("the checkout", self._in_checkout(), own - libraries.in_installed)
        foreign = (foreign | self._fields) - standard - self._lacking
        likely = {s for s in foreign if s in libraries.in_installed or _TELLING.fullmatch(s)}
        look(_SYSTEM, self._in_system(named_alike=True), likely)
        look(_SYSTEM, self._in_system(), likely)
        look(_SYSTEM, self._in_system(), foreign - likely, _BEYOND_CHANCE)
        if libraries.is_installed:
            look(_OWN, self._in_package(".h"), own - self._lacking)
        if libraries.in_brought:
            look("its C files", self._in_package(".c"), own & libraries.in_brought)
        missing = self._imports - standard - self._lacking - selection.brought_by.keys()
        if 2 * len(missing) > len(self._imports):
            is_installed = libraries.is_installed
            rest = self._in_system(named_alike=True) if is_installed else self._in_package(".h")
            selection.guess(index_of([*self._in_include_dirs(), *rest], self._cache), missing)

    def _in_include_dirs(self) -> Iterator[str]:
        for folder in map(os.path.abspath, self._base.include_dirs):
            is_trusted = folder in map(os.path.abspath, self._base.trusted)
            if is_trusted or Path(folder).resolve().is_relative_to(self._checkout):
                is_own = Path(folder).is_relative_to(self._checkout)
                yield from files_under(folder, is_system=not is_own)

    def _in_system(self, *, named_alike: bool = False) -> Iterator[str]:
        """The few that are named like the library are quick to index, and most often enough."""
        stems = [re.split("[-.]", hint)[0] for hint in self._hints]
        for path in self._system_headers:
            if not named_alike or any(stem in path.rpartition("include")[2] for stem in stems):
                yield path

    @cached_property
    def _system_headers(self) -> list[str]:
        return list(places.of_system(self._trials.system_dirs))

    def _in_package(self, suffix: str) -> Iterator[str]:
        for folder in self._build.folders:
            yield from files_under(folder, suffix)

    def _in_checkout(self) -> Iterator[str]:
        """Bindings often lie in a folder of the C library's own repository."""
        if Path(self._build.folders[0]).resolve().is_relative_to(self._checkout):
            yield from files_under(str(self._checkout))
        if self._build.workspace:
            yield from files_under(self._build.workspace)

    @cached_property
    def _checkout(self) -> Path:
        return Path(self._base.checkout or checkout_of(Path.cwd()))

    def _spelled(self, path: str, include_dirs: Iterable[str]) -> str:
        """By the shortest name that leads to it on the include path, or else by its own path."""
        folders = [*map(os.path.abspath, include_dirs), *self._trials.system_dirs]
        if not Path(path).is_relative_to(self._checkout):
            inside = (f for f in folders if Path(path).is_relative_to(f))
            for name in sorted((Path(path).relative_to(f).as_posix() for f in inside), key=len):
                namesakes = (Path(folder, name) for folder in (os.curdir, *folders))
                first = next(filter(Path.is_file, namesakes))
                if first.samefile(path) or _is_clangs_own(first):
                    return name
        return as_shown(path)

    def _shortfall(self, selection: Selection) -> InputError | None:
        """An error if a header that is needed does not compile, or most externs have none."""
        missing = self._imports - selection.brought_by.keys() - self._lacking
        refused = [path for path, named in selection.refused.items() if missing & set(named)]
        if not (refused and missing) and 2 * len(missing) <= len(self._imports):
            return None
        found = f"no header was found for {len(missing)} of {len(self._imports)} externs"
        linked = ", ".join(f"`{name}`" for name in self._build.libraries)
        searched = ", ".join(dict.fromkeys(self._tried))
        said = [
            f"{found}, such as `{min(missing)}`",
            f"the crate links {linked}" if linked else "the crate names no library",
            f"the search took in {searched}",
        ]
        if refused:
            said.append(
                f"{as_shown(refused[0])} may be it, but does not compile with the flags that were "
                "found, and naming it with --header shows why"
            )
        else:
            said.append("install the library's headers, or name them with --header and -I")
        return InputError("; ".join(said), path=self._crate.described.id.file)

    def _elsewhere(self, headers: Probed, missing: set[str]) -> dict[str, Absence]:
        """The externs that a header beside the named ones declares, or that need a macro."""
        read = list(map(os.path.abspath, headers.files))
        endings = tuple(os.sep + Path(name).name for name in self._base.headers)
        named = [path for path in read if path.endswith(endings)]
        system_dirs = self._trials.system_dirs
        files = [file for header in named for file in places.beside(header, system_dirs)]
        if missing & (self._libraries.in_c_library or set()) and _any_in(named, system_dirs):
            files += places.of_c_library(system_dirs)
        selection = self._selection()
        selection.extend(index_of(files, self._cache), missing)
        absences = {}
        for symbol in missing & selection.brought_by.keys():
            brought = selection.brought_by[symbol]
            if flags := self._flags(brought, read):
                place = Location(as_shown(brought.headers[0]))
                is_macro = headers.absence_of(symbol).lack == "macro"
                absences[symbol] = Absence("hidden" if is_macro else "elsewhere", place, flags)
        return absences

    def _flags(self, choice: Choice, read: Collection[str]) -> str:
        folders = self._base.include_dirs
        new = [self._spelled(path, folders) for path in choice.headers if path not in read]
        return " ".join([*(f"--header {h}" for h in new), *(f"-D {d}" for d in choice.defines)])

    def _misspelled(
        self, headers: Probed, missing: set[str], absences: dict[str, Absence]
    ) -> Iterator[tuple[str, Absence]]:
        unknown = [s for s in missing if s not in absences or absences[s].lack == "unlinked"]
        if not unknown:
            return
        entries: Iterable[Entry] = index_of(
            map(os.path.abspath, headers.files), self._cache
        ).values()
        unbound = {name for entry in entries for name in entry.names.split()} - self._names.keys()
        for symbol in sorted(unknown)[:_MOST_SPELLED]:
            if meant := near_spelling(symbol, unbound):
                yield symbol, absences.get(symbol, Absence("missing"))._replace(hint=meant)


_OWN, _C_LIBRARY, _SYSTEM = "the crate's own files", "the C library", "the system's headers"
_USUAL = ("/usr/include", "/usr/local/include")
_MOST_SPELLED = 50


def _is_clangs_own(header: Path) -> bool:
    return header.with_name("__stddef_max_align_t.h").is_file()


def _any_in(paths: Iterable[str], folders: Collection[str]) -> bool:
    return any(str(parent) in folders for path in paths for parent in Path(path).parents)
