"""Read a `compile_commands.json`, and list its C and C++ entries as inputs."""

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from attrlint.model.ids import ModuleId
from attrlint.model.results import PRECOMPILED_HEADER, Skipped
from attrlint.readers.database import commands, flags
from attrlint.readers.database.access import may_read_flags_in, with_source_trees
from attrlint.readers.inputs import Compilation, Database, Input, Listing, has_suffix, unreadable
from attrlint.support.errors import InputError
from attrlint.support.files import as_shown
from attrlint.support.regexes import regex

_CPP_SUFFIXES = (".cc", ".cp", ".cpp", ".cxx", ".c++", ".C", ".CPP", ".ii")
_HEADER_SUFFIXES = (".h", ".hh", ".hpp", ".hxx", ".H")
# As `-x` calls them.
_LANGUAGES = {
    ".c": "c", ".i": "c", **dict.fromkeys(_CPP_SUFFIXES, "c++"),
    **dict.fromkeys(_HEADER_SUFFIXES, "c-header"),
}  # fmt: skip
# Intel's compilers also have `-x` for processors.
_LANGUAGE = regex(r"c|(?:c-|c\+\+|cpp-|assembler|objective-|cu|hip|cl|f[0-9]|ir).*")
_LINKED_SUFFIXES = (".o", ".obj", ".a", ".lib", ".so")
_OTHER_STEP = "no compilation"
_PREPROCESSED = {"cpp-output": "c", "c++-cpp-output": "c++"}


class _CompileCommand(NamedTuple):
    folder: str
    source: str
    # As `-x` calls it; empty if it is unknown.
    language: str
    compiler: commands.Compiler
    options: list[flags.Option]
    output: str


def read_database(path: str, data: bytes) -> Listing:
    """An entry that cannot be read is an error, and the others are still listed."""
    listing = Listing([], [], [])
    try:
        written = _entries_in(data)
    except InputError as error:
        return listing._replace(errors=[InputError(error.message, error.line, path)])
    home, entries = os.path.dirname(os.path.realpath(path)), []  # noqa: PTH120
    for number, fields in enumerate(written, 1):
        try:
            if not _is_idle_step(fields):
                entries.append(_entry(fields, number, home, path))
        except InputError as error:
            listing.errors.append(error)
    units = [entry for entry in entries if entry.language in ("c", "c++")]
    database = with_source_trees(Database(path), [entry.source for entry in units])
    headers = _precompiled(entries)
    compilations = dict.fromkeys(_compilation(entry, database, headers) for entry in units)
    listing.inputs.extend(map(_input, compilations))
    listing.skipped.extend(_skipped(e) for e in entries if e.language not in ("c", "c++"))
    if not (listing.inputs or listing.errors):
        problem = "the compilation database has no C or C++ entry; make it from a clean build"
        listing.errors.append(InputError(problem, path=path))
    return listing


def _entries_in(data: bytes) -> list[object]:
    try:
        written = json.loads(data.decode("utf-8-sig", "surrogateescape"))
    except json.JSONDecodeError as error:
        problem = f"the compilation database is not valid JSON: {error.msg}"
        raise InputError(problem, error.lineno) from None
    except (ValueError, RecursionError):
        raise InputError("the compilation database nests too deeply, or is damaged") from None
    if not isinstance(written, list):
        raise InputError("a compilation database must be a JSON list of entries")
    return written


def _is_idle_step(fields: object) -> bool:
    """Whether an entry has no command or no input, as some from `ninja -t compdb` do."""
    return isinstance(fields, dict) and "" in (fields.get("command"), fields.get("file"))


def _entry(fields: object, number: int, home: str, path: str) -> _CompileCommand:
    def text(key: str, value: object) -> str:
        if not (isinstance(value, str) and _is_spellable(value)):
            raise InputError(f"entry {number} needs text in `{key}`", path=path)
        return value

    if not isinstance(fields, dict):
        raise InputError(f"entry {number} is not an object with `file` and a command", path=path)
    folder = flags.absolute(home, text("directory", fields.get("directory")))
    source = flags.absolute(folder, file := text("file", fields.get("file")))
    if isinstance(fields.get("arguments"), list):
        command: str | list[str] = [text("arguments", word) for word in fields["arguments"]]
    else:
        command = text("command` or a list in `arguments", fields.get("command"))
    try:
        words = commands.split(command) if isinstance(command, str) else command
        words = commands.with_response_files(words, folder, may_read_flags_in(home))
    except InputError as error:
        raise InputError(f"not read: {error.message}", path=as_shown(source)) from None
    except OSError as error:
        raise unreadable(error, error.filename) from None
    compiler = commands.compiler_of(words)
    options = list(
        flags.options_in(list(flags.from_msvc(words, file)) if compiler.has_msvc_flags else words)
    )
    outputs = [flags.absolute(folder, value) for name, value in options if name == "-o"]
    language = _language(source, compiler, options)
    return _CompileCommand(
        folder, source, language, compiler, options, outputs[-1] if outputs else ""
    )


def _is_spellable(text: str) -> bool:
    """Whether a path or an argument can hold it."""
    try:
        return b"\0" not in os.fsencode(text)
    except UnicodeError:
        return False


def _language(source: str, compiler: commands.Compiler, options: Sequence[flags.Option]) -> str:
    is_compilation = compiler.path or flags.Option("-c") in options
    if not is_compilation or has_suffix(source, *_LINKED_SUFFIXES):
        return _OTHER_STEP
    named = [value for name, value in options if name == "-x" and _LANGUAGE.fullmatch(value)]
    if named:
        return _PREPROCESSED.get(named[-1], named[-1])
    language = _LANGUAGES.get(Path(source).suffix, "")
    return "c++" if language == "c" and compiler.is_for_cpp else language


def _precompiled(entries: Sequence[_CompileCommand]) -> dict[str, str]:
    """The source of each precompiled header, by the path that the header would have beside it."""
    return {
        flags.without_pch_suffix(entry.output): entry.source
        for entry in entries
        if entry.language.endswith("-header") and entry.output
    }


def _compilation(
    entry: _CompileCommand, database: Database, headers: Mapping[str, str]
) -> Compilation:
    # `-include` finds a precompiled header on the include path too.
    searched = [
        flags.absolute(entry.folder, value) for name, value in entry.options if name == "-I"
    ]
    reachable = {
        flags.absolute(entry.folder, Path(path).name): source
        for path, source in headers.items()
        if str(Path(path).parent) in searched
    }
    safe = flags.safe_flags(entry.options, entry.folder, entry.language, {**reachable, **headers})
    triple = flags.target_in(entry.options) or entry.compiler.triple
    if triple.startswith("aarch64"):
        # GCC's name for the default, which clang refuses.
        safe = [flag for flag in safe if flag != "-mabi=lp64"]
    own = commands.toolchain_flags(entry.compiler)
    return Compilation(entry.source, entry.folder, entry.language, triple, (*own, *safe), database)


def _input(compilation: Compilation) -> Input:
    """A source that is missing is reported when it is compiled."""
    source = compilation.source
    size = os.path.getsize(source) if os.path.isfile(source) else 0  # noqa: PTH113, PTH202
    return Input(as_shown(source), size + 1, compilation=compilation)


def _skipped(entry: _CompileCommand) -> Skipped:
    reason = "in another language than C or C++"
    if entry.language == _OTHER_STEP:
        reason = "a step of the build that compiles nothing"
    elif entry.language.endswith("-header"):
        reason = PRECOMPILED_HEADER
    return Skipped(ModuleId(as_shown(entry.source)), reason)
