"""The symbols that linked libraries export, as `nm` lists them. Only ELF's are read."""

import os
import platform
import re
import shutil
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

from attrlint.model.builds import Build
from attrlint.source.compilers import run_tool
from attrlint.support.regexes import regex

_SECONDS = 60
# Rust's own library links these into every program.
_C_LIBRARIES = ("c", "m", "pthread", "dl", "rt", "util", "gcc_s")
# A symbol with one `@` is an old version, which serves only programs that are already linked.
_EXPORT = regex(r"^([^\s@]+)(?:@@\S+)? [A-Za-z] ", re.MULTILINE)
_SCRIPT_INPUTS = regex(r"\b(?:GROUP|INPUT)\s*\((.*)\)")
_PREFIXES = ("/usr/", "/opt/", "/nix/")
_ARCHIVE, _ELF = b"!<arch>\n", b"\x7fELF"


def is_native(triple: str) -> bool:
    """Whether the libraries of this machine are the target's."""
    is_linux = sys.platform == "linux" and triple.endswith("-linux-gnu")
    return is_linux and triple.partition("-")[0] == platform.machine()


class Libraries:
    def __init__(self, build: Build, triple: str, more: Sequence[str]) -> None:
        """`more` are libraries that the crate probably links, though its build names none."""
        self._build, self._is_native = build, is_native(triple)
        system = _system_dirs() if self._is_native else []
        self._folders = [*build.library_dirs, *system] if "-linux-" in triple else []
        self._system = {os.path.realpath(folder) for folder in system}
        names = dict.fromkeys([*build.libraries, *build.other_libraries, *more])
        self._files = {name: self._find(name) for name in names if name not in _C_LIBRARIES}
        self.named = [name for name in build.libraries if name not in _C_LIBRARIES]

    @property
    def own_files(self) -> list[str]:
        """Of the libraries that the crate itself names."""
        return [file for name in self.named if (file := self._files[name])]

    @property
    def is_installed(self) -> bool:
        """Whether the crate links a library of the system's, rather than one that it brings."""
        return any(map(self._is_installed, self.own_files))

    @cached_property
    def in_c_library(self) -> set[str] | None:
        """None if that is not known."""
        files = filter(None, map(self._find, _C_LIBRARIES))
        return (self._exports(files) or None) if self._is_native else None

    @property
    def in_installed(self) -> set[str]:
        return self._installed or set()

    @property
    def in_brought(self) -> set[str]:
        """The exports of libraries that a build made, or that a package holds."""
        return self._brought or set()

    def exporting(self, symbols: Iterable[str]) -> set[str]:
        return set(symbols) & (self.in_installed | self.in_brought | (self.in_c_library or set()))

    def lacking(self, symbols: set[str]) -> set[str]:
        """Of all a crate's externs, those that will not link. None where there is any doubt.

        A library that lacks most of them is not the one that they are meant for.
        """
        if not (self.named and all(self._files.values())):
            return set()
        if None in (self._installed, self._brought, self.in_c_library):
            return set()
        lacking = symbols - self.exporting(symbols)
        return lacking if 2 * len(lacking) <= len(symbols) else set()

    @cached_property
    def _installed(self) -> set[str] | None:
        return self._exports(f for f in self._files.values() if f and self._is_installed(f))

    @cached_property
    def _brought(self) -> set[str] | None:
        return self._exports(f for f in self._files.values() if f and not self._is_installed(f))

    def _is_installed(self, file: str) -> bool:
        folder = Path(file).parent.resolve()
        own = filter(None, (*self._build.folders, self._build.workspace))
        is_own = any(folder.is_relative_to(Path(path).resolve()) for path in own)
        return str(folder) in self._system or (str(folder).startswith(_PREFIXES) and not is_own)

    def _find(self, name: str) -> str | None:
        """As the linker does: in each folder in turn, a shared library before an archive."""
        names = f"lib{name}.so", f"lib{name}.a"
        paths = (str(Path(folder, file)) for folder in self._folders for file in names)
        return next(filter(os.path.isfile, paths), None)

    def _exports(self, files: Iterable[str]) -> set[str] | None:
        parts = [part for file in files for part in self._parts(file)]
        nm = shutil.which("nm") or shutil.which("llvm-nm")
        found: set[str] = set()
        for flag, magic in (("--dynamic", _ELF), ("--extern-only", _ARCHIVE)):
            if paths := [part for part in parts if _head(part).startswith(magic)]:
                done = nm and run_tool([nm, "-P", "--defined-only", flag, *paths], _SECONDS)
                # An archive's members may be bitcode that this `nm` cannot read.
                if not done or not done.succeeded or re.search("recogni|plugin", done.messages):
                    return None
                found.update(_EXPORT.findall(done.output))
        return found if all(_head(part).startswith((_ELF, _ARCHIVE)) for part in parts) else None

    def _parts(self, file: str) -> Iterator[str]:
        """A library may be a linker script that names the real ones, as `libc.so` is."""
        script = _SCRIPT_INPUTS.search(_head(file).decode("latin-1"))
        if not script or _head(file).startswith((_ELF, _ARCHIVE)):
            yield file
            return
        for word in re.findall(r"[^\s(),]+", script[1].replace("AS_NEEDED", "")):
            named = self._find(word[2:]) if word.startswith("-l") else None
            yield named or str(Path(file).parent / word)


def _system_dirs() -> list[str]:
    multiarch = sysconfig.get_config_var("MULTIARCH") or f"{platform.machine()}-linux-gnu"
    folders = [f"lib/{multiarch}", "lib64", "lib"]
    given = os.environ.get("LIBRARY_PATH", "").split(os.pathsep)
    usual = (f"{prefix}/{folder}" for prefix in ("/usr/local", "/usr", "") for folder in folders)
    return [*filter(None, given), *usual]


def _head(file: str) -> bytes:
    try:
        with Path(file).open("rb") as stream:
            return stream.read(1024)
    except OSError:
        return b""
