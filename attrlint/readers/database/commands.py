"""The words of a build's command, and what the name of its compiler says. It is never run."""

import os
import re
import shlex
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from attrlint.support.errors import InputError
from attrlint.support.regexes import regex

_POSIX_WORD = regex(r"""(?>(?:[^\s"'\\]+|\\.|"(?>(?:[^"\\]+|\\.)*)"|'[^']*')+)|\S""", re.DOTALL)
_WINDOWS_WORD = regex(r'(?>(?:\\[\\"]|"(?>(?:\\[\\"]|[^"])*)"|[^\s"])+)')
_BEFORE_QUOTE = regex(r'(\\*)"')
_QUOTING = regex(r"""["'\\]""")
_COMPILER = regex(
    r"(?:(\w[-\w.]*?)-)??(clang-cl|cl|gcc|g\+\+|cc|c\+\+|clang|clang\+\+|emcc|em\+\+)"
    r"(?:-(?:mp-)?([0-9]+)[0-9.]*)?(?:-posix|-win32)?(?:\.exe|\.bat)?",
    re.ASCII | re.IGNORECASE,
)
# How a cross compiler's name begins. Any other prefix is a wrapper's, as in `afl-gcc`.
_ARCHITECTURE = regex(
    r"(?:x86_64|amd64|i[3-6]86|aarch64|arm|thumb|riscv|powerpc|ppc|s390|mips|loongarch|sparc|wasm"
    r"|avr|msp430|m68k|xtensa|hexagon|bpf|csky|alpha|hppa|ia64|sh[0-9]?(?:-|$)|arc(?:-|$)|or1k"
    r"|microblaze|nios2|rx(?:-|$)|tricore)"
)
_MOST_RESPONSE_FILES = 100


class Compiler(NamedTuple):
    # Empty for this machine.
    triple: str = ""
    # It takes a `.c` file for C++.
    is_for_cpp: bool = False
    is_gcc: bool = False
    has_msvc_flags: bool = False
    # Where it is, as the command spells it.
    path: str = ""


def split(command: str) -> list[str]:
    """Split a command as this system's shell would, without any expansion."""
    if os.name == "nt":
        return [_BEFORE_QUOTE.sub(_unquoted, word) for word in _WINDOWS_WORD.findall(command)]
    try:
        # `shlex` alone takes seconds on a large database.
        return [
            shlex.split(word)[0] if _QUOTING.search(word) else word
            for word in _POSIX_WORD.findall(command)
        ]
    except ValueError:
        raise InputError("its command has a quote that is not closed") from None


def _unquoted(match: re.Match[str]) -> str:
    pairs, is_escaped = divmod(len(match[1]), 2)
    return "\\" * pairs + ('"' if is_escaped else "")


def with_response_files(
    words: Sequence[str], folder: str, may_read: Callable[[str], bool]
) -> list[str]:
    """The words, with those of each `@file` in its place."""
    expanded, pending, files = [], list(reversed(words)), 0
    while pending:
        word = pending.pop()
        if not word.startswith("@"):
            expanded.append(word)
            continue
        if (files := files + 1) > _MOST_RESPONSE_FILES:
            raise InputError("its response files name each other without end")
        pending += reversed(_response_file(Path(folder, word[1:]), may_read))
    return expanded


def _response_file(path: Path, may_read: Callable[[str], bool]) -> list[str]:
    if not may_read(str(path)):
        raise InputError(f"its response file {path} is outside the checkout and the build folder")
    if not os.path.isfile(path):  # noqa: PTH113 (never raises)
        # CMake writes one for each C++20 unit as it builds, which lists only C++ modules.
        if path.suffix == ".modmap":
            return []
        raise InputError(f"its response file {path} is missing; build first")
    text = path.read_text("utf-8-sig", "surrogateescape")
    if "\0" in text:
        raise InputError(f"its response file {path} is not UTF-8 text")
    return split(text)


def compiler_of(words: Sequence[str]) -> Compiler:
    """The compiler that a command runs: the first word with a compiler's name.

    Launchers such as ccache come before it.
    """
    for word in words:
        if match := _COMPILER.fullmatch(PureWindowsPath(word).name):
            prefix, name = match[1] or "", match[2].lower()
            return Compiler(
                _triple(prefix, name),
                is_for_cpp=name.endswith("++"),
                is_gcc=name in ("gcc", "g++"),
                has_msvc_flags=name in ("cl", "clang-cl"),
                path=word,
            )
    return Compiler()


def _triple(prefix: str, name: str) -> str:
    if name in ("emcc", "em++"):
        return "wasm32-unknown-emscripten"
    if name in ("cl", "clang-cl"):
        return "x86_64-pc-windows-msvc"
    if prefix == "musl":
        import platform

        return f"{platform.machine()}-linux-musl"
    prefix = re.sub(r"^riscv-", "riscv32-", prefix)
    prefix = re.sub(r"-mingw32\w*$", "-windows-gnu", prefix)
    return prefix if _ARCHITECTURE.match(prefix) else ""


def toolchain_flags(compiler: Compiler) -> list[str]:
    """What a cross GCC assumes: its defaults, and the C library that is installed beside it."""
    triple, flags = compiler.triple, []
    if not (triple and compiler.is_gcc):
        return []
    if re.fullmatch(r"arm\w*-(?:\w+-)?eabi(?:hf)?", triple):
        flags.append("-fshort-enums")
    installed = Path(shutil.which(compiler.path) or compiler.path)
    if not installed.is_absolute():
        return flags
    prefix = installed.parent.parent
    roots = (prefix / triple / name for name in ("sysroot", "sys-root", "libc"))
    # The second is Debian's. Its libraries for Linux and Windows are found for any compiler.
    headers = (prefix / triple / "include", prefix / "lib" / triple / "include")
    if root := next(filter(os.path.isdir, roots), None):
        flags.append(f"--sysroot={root}")
    elif "-linux" not in triple:
        flags += (f"-idirafter{folder}" for folder in filter(os.path.isdir, headers))
    return flags
