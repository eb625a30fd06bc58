"""What pkg-config says of the libraries that a crate links."""

import os
import re
import shlex
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from attrlint.model.builds import Build
from attrlint.source.compilers import run_tool
from attrlint.source.search.index import files_under
from attrlint.support.regexes import regex

_SECONDS = 60
_VARIABLE = regex(r"^(\w+)\s*=\s*(.*)", re.MULTILINE)
_LIBS = regex(r"^Libs:(.*)", re.MULTILINE)
_LIBRARY = regex(r"(?<!\S)-l(\S+)")


class Described(NamedTuple):
    include_dirs: Sequence[str] = ()
    defines: Sequence[str] = ()
    libraries: Sequence[str] = ()


def described_by_pkg_config(build: Build, libraries: Sequence[str], is_native: bool) -> Described:
    """A `.pc` file counts if it is for a library that the crate links, or has that one's name."""
    program = shutil.which(os.environ.get("PKG_CONFIG") or "pkg-config")
    if not (program and libraries):
        return Described()
    folders = [str(Path(folder, "pkgconfig")) for folder in build.library_dirs]
    folders += os.environ.get("PKG_CONFIG_PATH", "").split(os.pathsep)
    if is_native:
        usual = run_tool([program, "--variable=pc_path", "pkg-config"], _SECONDS).output.strip()
        folders += os.environ.get("PKG_CONFIG_LIBDIR", usual).split(os.pathsep)
    folders = list(dict.fromkeys(filter(None, folders)))
    files = {
        file: _first_library(file)
        for folder in folders
        for file in files_under(folder, (".pc",), is_system=True, is_flat=True)
    }
    chosen = [file for name in libraries for file in _files_for(name, files, build)[:1]]
    if not chosen:
        return Described()
    done = run_tool(
        [program, "--cflags", *(Path(file).stem for file in chosen)],
        _SECONDS,
        environment={**os.environ, "PKG_CONFIG_PATH": os.pathsep.join(folders)},
    )
    words = shlex.split(done.output) if done.succeeded else []
    linked = [library for file in chosen if (library := files[file])]
    return Described(list(_values("-I", words)), list(_values("-D", words)), linked)


def _files_for(name: str, files: dict[str, str | None], build: Build) -> list[str]:
    """The best first. A library that the package brings is not the one that the system has."""
    if any(Path(folder, f"lib{name}.a").is_file() for folder in build.library_dirs):
        files = {f: first for f, first in files.items() if f.startswith(build.library_dirs)}
    namesakes = [file for file in files if Path(file).stem in (name, f"lib{name}")]
    linking = [file for file, first in files.items() if first == name]
    return sorted(linking, key=lambda file: file not in namesakes) or namesakes


def _first_library(file: str) -> str | None:
    """A file is for the first library that it links. The others are what that one needs."""
    try:
        text = Path(file).read_text("utf-8", "replace")
    except OSError:
        return None
    variables, libs = dict(_VARIABLE.findall(text)), "".join(_LIBS.findall(text))
    # A variable may be made of others.
    for _ in range(3):
        libs = re.sub(r"\$\{(\w+)\}", lambda used: variables.get(used[1], ""), libs)
    return next(iter(_LIBRARY.findall(libs)), None)


def _values(flag: str, words: Sequence[str]) -> Iterator[str]:
    for word, following in zip(words, [*words[1:], ""], strict=False):
        if word.startswith("-isystem") and flag == "-I":
            yield word.removeprefix("-isystem") or following
        elif word.startswith(flag):
            yield word.removeprefix(flag) or following
