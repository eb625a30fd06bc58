"""Ask clang whether some headers compile together, and which symbols they then declare.

Of what clang says here, only the names of files and macros are used, and none of its text is shown.
"""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from attrlint.model.interfaces import Platform
from attrlint.model.options import HeaderOptions
from attrlint.source.compilers import run_tool
from attrlint.source.languages.c.clang import STDIN, Clang, Diagnostic, diagnostics
from attrlint.source.search.index import code_of
from attrlint.support.errors import InputError
from attrlint.support.regexes import regex

_SECONDS = 60
_INCLUDED_FROM = regex(rf"^(?:In file included from )?{STDIN}:([0-9]+):", re.MULTILINE)
_CONDITION = regex(r"\s*#\s*(\w+)(.*)")
_TESTED = regex(r"(!?)[\s(]*(?:defined[\s(]*)?([A-Za-z_]\w*)")
# A macro that tells of the compiler or the system is not ours to define.
_RESERVED = regex(r"_(?!\w+_SOURCE$).*|WIN(?:32|64|API).*|.*(?:WINDOWS|MSDOS|VMS|DOXYGEN).*|.*_H_?")


class Choice(NamedTuple):
    """What is added to the user's options. The headers are absolute paths."""

    headers: tuple[str, ...] = ()
    include_dirs: tuple[str, ...] = ()
    defines: tuple[str, ...] = ()


class Refusal(NamedTuple):
    # The first error, and which of the chosen headers led to it, if any.
    error: Diagnostic
    header: str | None


class Trials:
    def __init__(self, base: HeaderOptions, platform: Platform, names: Mapping[str, str]) -> None:
        """`names` gives the symbol for each name to ask about."""
        self._base, self._platform, self._names = base, platform, names

    @cached_property
    def _clang(self) -> Clang:
        """One that has settled where the target's C library is, if it has any."""
        clang = Clang(
            self._base._replace(headers=self._base.headers or ("stdlib.h",)), self._platform
        )
        with suppress(InputError):
            clang.preprocess()
        return clang

    @cached_property
    def system_dirs(self) -> list[str]:
        return [str(Path(folder).resolve()) for folder in self._clang.search_path]

    def run(self, choice: Choice) -> set[str] | Refusal:
        """The symbols that are declared."""
        flags = [*(f"-I{d}" for d in choice.include_dirs), *(f"-D{d}" for d in choice.defines)]
        outcome = self._compile([*self._clang.command, *flags], choice)
        if isinstance(outcome, set) or outcome.error.message.endswith(".h' file not found"):
            return outcome
        # They may be in another dialect, which the reader of headers settles.
        folders = self._base.include_dirs + choice.include_dirs
        options = self._base._replace(
            headers=self._base.headers + self._added(choice),
            include_dirs=folders,
            defines=self._base.defines + choice.defines,
        )
        clang = Clang(options, self._platform)
        plain = clang.command
        with suppress(InputError):
            clang.preprocess()
            if clang.command != plain and isinstance(
                other := self._compile(clang.command, choice), set
            ):
                return other
        return outcome

    def _added(self, choice: Choice) -> tuple[str, ...]:
        """A header that the user's already include may have no guard against a second time."""
        included = set(map(os.path.abspath, self._clang.files)) if self._base.headers else set()
        return tuple(header for header in choice.headers if header not in included)

    def _compile(self, command: list[str], choice: Choice) -> set[str] | Refusal:
        given = self._clang.includes.splitlines() if self._base.headers else []
        added = self._added(choice)
        lines = [*given, *(f'#include "{header}"' for header in added)]
        asked = {len(lines) + 2 * number: name for number, name in enumerate(self._names, 1)}
        for line, name in asked.items():
            lines += f"#undef {name}", f"enum {{ attrlint_{line} = sizeof(&{name}) }};"
        done = run_tool(
            [*command, "-fsyntax-only", "-"],
            self._base.timeout or _SECONDS,
            stdin="\n".join(lines),
        )
        errors = [found for found in diagnostics(done.messages) if found.is_error]
        if errors and not (errors[0].path == STDIN and errors[0].line in asked):
            through = _INCLUDED_FROM.search(done.messages)
            index = int(through[1]) - len(given) - 1 if through else -1
            return Refusal(errors[0], added[index] if 0 <= index < len(added) else None)
        if not (errors or done.succeeded):
            return Refusal(Diagnostic("", 0, 0, True, ""), None)
        refused = {error.line for error in errors if error.path == STDIN}
        return {self._names[name] for line, name in asked.items() if line not in refused}


def switches_for(path: str, symbols: set[str]) -> Iterator[str]:
    """For each of the symbols that a header has under a condition, a macro that may turn it on."""
    # For each open condition: the macros that choose this branch, and those that choose another.
    branches: list[tuple[list[str], list[str]]] = []
    for line in code_of(path).split("\n"):
        directive = _CONDITION.match(line)
        if not directive:
            switches = [macro for chosen, _ in reversed(branches) for macro in chosen]
            if switches and not symbols.isdisjoint(re.findall(r"\w+", line)):
                yield switches[0]
        elif directive[1].startswith("if"):
            branches.append(_tested(*directive.groups()))
        elif directive[1] == "elif" and branches:
            branches[-1] = _tested(*directive.groups())
        elif directive[1] == "else" and branches:
            branches[-1] = branches[-1][1], []
        elif directive[1] == "endif" and branches:
            branches.pop()


def _tested(verb: str, condition: str) -> tuple[list[str], list[str]]:
    """The macros that a condition wants defined, and those that it wants undefined."""
    wanted: list[str] = []
    unwanted: list[str] = []
    if not set(condition) & set("<>="):
        for negation, macro in _TESTED.findall(condition):
            switch = "_GNU_SOURCE" if macro.startswith("__USE_") else macro
            if not _RESERVED.fullmatch(switch):
                (unwanted if negation or verb == "ifndef" else wanted).append(switch)
    return wanted, unwanted
