"""Run the user's clang on one unit, and say why if it gives no IR."""

import os
import platform
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from attrlint.model.interfaces import Platform
from attrlint.model.options import HeaderOptions
from attrlint.readers.database import flags
from attrlint.readers.database.access import QuotableFiles, ReadableFiles
from attrlint.readers.inputs import Compilation, Database
from attrlint.source.compilers import Finished, make_dependencies, run_tool
from attrlint.source.languages.c import clang
from attrlint.source.languages.c.libraries import libraries
from attrlint.source.languages.c.marking import marking_flags
from attrlint.support.errors import InputError
from attrlint.support.files import as_shown

_SECONDS = 300
# The front end's IR with its debug info. Old C that GCC only warns of is an error by default.
_OWN_FLAGS = (
    "-S", "-emit-llvm", "-g", "-gdwarf-5", "-fdebug-compilation-dir=.", "-Wno-everything",
    "-Xclang", "-disable-llvm-passes", "-Xclang", "-disable-lifetime-markers", "-v",
)  # fmt: skip


class Compiled(NamedTuple):
    ir: bytes
    # All that clang read, as it spells them, and the folders that it searched.
    files: list[str]
    searched: list[str]
    # Those of `files` that are not the system's, absolute and normalised.
    own_files: tuple[str, ...]


class _Attempt(NamedTuple):
    done: Finished
    # None if clang did not list them.
    files: list[str] | None

    @property
    def error(self) -> clang.Diagnostic:
        errors = (said for said in clang.diagnostics(self.done.messages) if said.is_error)
        return next(errors, clang.Diagnostic("", 0, 0, True, "it gave no reason"))

    @property
    def lacks_header(self) -> bool:
        return not self.done.succeeded and self.error.message.endswith("file not found")


class UnitCompiler:
    """`triple` takes the place of each entry's target."""

    def __init__(self, options: HeaderOptions, triple: str | None) -> None:
        self._options = options
        self._triple = triple
        self._program = clang.find_clang(options.clang)
        self._readable: dict[Database, ReadableFiles] = {}
        self._admitted: set[tuple[Database, str]] = set()
        # The flags that this clang turned out not to have, so that it is asked only once.
        self._lacking: defaultdict[tuple[str, ...], set[str]] = defaultdict(set)

    def __reduce__(self) -> tuple[object, ...]:
        """A worker that is not forked starts afresh."""
        return UnitCompiler, (self._options, self._triple)

    def compile(self, unit: Compilation) -> Compiled:
        """Compile a unit to IR. Nothing is written but in a temporary folder."""
        self._admit(unit, [unit.source])
        if not os.path.isfile(unit.source):  # noqa: PTH113 (never raises)
            raise InputError(
                "the source is missing; build first if it is generated, or else make the "
                "compilation database anew"
            )
        if Path(unit.source).name.startswith("@"):
            raise InputError("clang would take this file's name for a file of flags; rename it")
        with TemporaryDirectory(prefix="attrlint-") as scratch:
            attempt = self._best_attempt(unit, Path(scratch))
        files = [file for file in attempt.files or () if not file.startswith(scratch)]
        self._admit(unit, files)
        if not (attempt.done.succeeded and files and attempt.done.output):
            raise self._failure(unit, attempt)
        ir = attempt.done.output.encode("utf-8", "surrogateescape")
        searched = _searched(attempt.done.messages)
        return Compiled(ir, files, searched, _own_files(unit, files, searched))

    def _best_attempt(self, unit: Compilation, scratch: Path) -> _Attempt:
        """The first that compiles, or else the one whose error says most."""
        # This refuses what is no triple, before a path is made of it.
        clang.target_flags(Platform(self._target(unit)))
        marks: list[str] = []
        if unit.language == "c":
            marks = marking_flags(Path(unit.source), flags.include_folders(unit.flags), scratch)
        library, attempt = self._with_library(unit, marks, scratch)
        if marks and not (attempt.done.succeeded or attempt.lacks_header):
            library, attempt = self._with_library(unit, [], scratch)
        if attempt.done.succeeded:
            return attempt
        if dialect := _other_dialect(unit, attempt):
            to_try = [[*dialect, *marks], dialect] if marks else [dialect]
            for more in to_try:
                if (
                    other := self._without_lacking(unit, [*library, *more], scratch)
                ).done.succeeded:
                    return other
        if attempt.files is None and attempt.error.path:
            # After a missing header, clang lists the others only in this way.
            listing = self._run(unit, [*library, "-M", "-MG"], scratch)
            attempt = attempt._replace(files=listing.files)
        return attempt

    def _with_library(
        self, unit: Compilation, more: Sequence[str], scratch: Path
    ) -> tuple[list[str], _Attempt]:
        """Compile with the first library that has every header.

        Failing that, return the attempt in which the project's own header is missing.
        """
        failures = []
        for library in self._libraries(unit):
            attempt = self._without_lacking(unit, [*library, *more], scratch)
            if not attempt.lacks_header:
                return library, attempt
            failures.append((library, attempt))
        return min(failures, key=lambda failure: failure[1].error.path.startswith("/usr/"))

    def _libraries(self, unit: Compilation) -> list[list[str]]:
        """Where the C library's headers may be, and those that only GCC has."""
        triple = self._target(unit)
        tries = list(libraries(triple, unit.flags)) if triple else [[]]
        machine = triple or f"{platform.machine()}-*"
        gccs = sorted(Path("/usr/lib").glob(f"gcc*/{machine}/*/include/omp.h"))
        return [tries[0], *([f"-idirafter{header.parent}"] for header in gccs[-1:]), *tries[1:]]

    def _without_lacking(self, unit: Compilation, more: Sequence[str], scratch: Path) -> _Attempt:
        lacking = self._lacking[_context(unit)]
        while True:
            attempt = self._run(unit, [*more, "-MD"], scratch)
            if lacking.issuperset(refused := _refused(unit.flags, attempt)):
                return attempt
            lacking.update(refused)

    def _run(self, unit: Compilation, more: Sequence[str], scratch: Path) -> _Attempt:
        triple, listing = self._target(unit), scratch / "files.d"
        lacking = self._lacking[_context(unit)]
        listing.unlink(missing_ok=True)
        command = [
            self._program,
            *clang.target_flags(Platform(triple)),
            *(flag for flag in unit.flags if flag not in lacking),
            *self._options.clang_args,
            *clang.DIAGNOSTIC_FLAGS,
            *_OWN_FLAGS,
            *more,
            *("-MF", str(listing), "-MT", "unit", "-o", "-", "-x", unit.language, unit.source),
        ]
        done = run_tool(command, self._options.timeout or _SECONDS)
        files = make_dependencies(listing, clang.MAKE_ESCAPES) if listing.exists() else None
        return _Attempt(done, files)

    def _target(self, unit: Compilation) -> str:
        return self._triple or unit.triple

    def _admit(self, unit: Compilation, files: Sequence[str]) -> None:
        """Refuse a unit that read a forbidden file.

        Nothing that clang wrote may be shown before this.
        """
        database = unit.database
        if database not in self._readable:
            self._readable[database] = ReadableFiles(self._options, database)
        new = [file for file in files if (database, file) not in self._admitted]
        self._readable[database].require(new, by=unit.source)
        self._admitted.update((database, file) for file in new)

    def _failure(self, unit: Compilation, attempt: _Attempt) -> InputError:
        path, line, column, _, message = attempt.error
        target = self._target(unit)
        start = f"does not compile with clang for {target}" if target else "does not compile"
        if attempt.done.succeeded:
            return InputError("clang wrote no IR; check which program that is, and its flags")
        if not path or path.startswith("<"):
            advice = "; build first if it is generated" if attempt.lacks_header else ""
            return InputError(f"{start}: {message}{advice}")
        place = "" if path == unit.source else f"{as_shown(path)}:{line}:{column}: "
        if attempt.files is None or path not in QuotableFiles(self._options, unit.database):
            message = (
                "clang's error is not shown, since that file is outside the checkout; to see it, "
                f"give `-I {Path(os.path.realpath(path)).parent}` on the command line"
            )
        elif attempt.lacks_header:
            message += "; build first if it is generated, or else install the library that has it"
        return InputError(f"{start}: {place}{message}", None if place else line)


def _own_files(unit: Compilation, files: Sequence[str], searched: Sequence[str]) -> tuple[str, ...]:
    """All but those that were found in a system folder."""
    folders = (Path(unit.source).parent, *flags.include_folders(unit.flags))
    own = tuple(f"{folder}{os.sep}" for folder in folders)
    system = tuple(f"{folder}{os.sep}" for folder in searched)
    kept = (file for file in files if file.startswith(own) or not file.startswith(system))
    return tuple(dict.fromkeys(map(os.path.abspath, kept)))


def _other_dialect(unit: Compilation, attempt: _Attempt) -> list[str]:
    """Flags under which clang may take C that it has refused and some GCC accepts."""
    if unit.language != "c" or attempt.lacks_header or not attempt.error.path:
        return []
    if "'main'" in attempt.error.message:
        return ["-ffreestanding"]
    standard = next((flag for flag in reversed(unit.flags) if flag.startswith("-std=")), "")
    # C23 is the default since GCC 15, and GCC lets it have old-style functions.
    if not standard:
        return ["-std=gnu2x"]
    return ["-std=gnu17"] if standard.endswith("2x") else []


def _context(unit: Compilation) -> tuple[str, ...]:
    """What decides whether clang takes one of a unit's flags."""
    return unit.triple, unit.language, *(f for f in unit.flags if f.startswith(("-m", "-arch")))


def _refused(given: Sequence[str], attempt: _Attempt) -> list[str]:
    """The optional flags that clang's errors quote, whole or by their name or value."""
    if attempt.done.succeeded:
        return []
    said = (
        d.message for d in clang.diagnostics(attempt.done.messages) if d.is_error and not d.path
    )
    quoted = {word for message in said for word in re.findall("'(.*?)'", message)}
    return [
        flag
        for flag in filter(flags.is_optional, given)
        if quoted & {flag, flag.partition("=")[0] + "=", flag.rpartition("=")[2]}
    ]


def _searched(messages: str) -> list[str]:
    """The folders that clang searched for headers, with those that do not exist yet."""
    absent = re.findall(r'^ignoring nonexistent directory "(.*)"\r?$', messages, re.MULTILINE)
    return [*clang.search_folders(messages), *absent]
