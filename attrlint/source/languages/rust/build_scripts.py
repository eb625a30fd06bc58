"""What a crate and its build scripts say of the C that it binds."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from attrlint.model.builds import Build
from attrlint.model.options import HeaderOptions
from attrlint.source.languages.rust.captured import Captured
from attrlint.source.languages.rust.syntax import Tokens, at, tokenize
from attrlint.support.regexes import regex

_LINK = regex(r'^\s*#\[link\s*\([^\]]*?\bname\s*=\s*"([^"]+)"', re.MULTILINE)
_INSTRUCTION = regex(r"^cargo::?(?:metadata=)?([\w-]+)=(.*?)\r?$", re.MULTILINE)
# With this, the `cc` crate prints each command, as its older versions always do.
PRINT_COMMANDS = {"CC_ENABLE_DEBUG_OUTPUT": "1"}
# The `cmake` crate prints its commands too, but there `-D` sets no macro.
_COMMAND = regex(r'^running: (.*"-c".*)', re.MULTILINE)
_DEFINITION = regex(r'\.define\s*\(|"-D')
_MODULE = regex(r"\bmod\s+\w+\s*;")
_FLAG = regex(r'"-([ID])(?:" ")?((?:[^"\\]|\\.)+)"')
_LINKER_ARGUMENT = regex(r"[ =,]-l(\S+)")
_INCLUDE_KEYS = ("include", "include_dir", "include_dirs", "include_path", "include_paths")
_BRANCHES = ("if", "else", "match", "cfg")


def linked_libraries(expanded: str) -> tuple[str, ...]:
    """The libraries that `#[link]` names in a crate's expanded source."""
    return tuple(dict.fromkeys(_LINK.findall(expanded)))


def build_of(captured: Captured, messages: str, headers: HeaderOptions) -> Build:
    """`messages` are Cargo's, in JSON. They tell of a build script even if it need not run."""
    folder, made = captured.package_folder, captured.environment.get("OUT_DIR")
    scripts = list(_scripts(messages))
    output = _output(made) if made else ""
    own_libraries = [name for s in scripts if s["out_dir"] == made for name in s["linked_libs"]]
    if _compiles_silently(captured):
        flags = list(_written_flags(tokenize(_script_text(captured))))
    else:
        flags = [flag for command in _COMMAND.findall(output) for flag in _FLAG.findall(command)]
    others = (_output(script["out_dir"]) for script in scripts if script["out_dir"] != made)
    include_dirs = [
        *_include_dirs(output),
        *(value for flag, value in flags if flag == "I"),
        *(path for other in others for path in _include_dirs(other)),
    ]
    library_dirs = (v for v in captured.values_of("-L") if not v.startswith("dependency="))
    by_argument = _LINKER_ARGUMENT.findall(" ".join(captured.values_of("-C", "--codegen")))
    return Build(
        headers,
        (folder, made) if made else (folder,),
        _names([*captured.values_of("-l"), *own_libraries]),
        _names([*(name for script in scripts for name in script["linked_libs"]), *by_argument]),
        _folders(captured.folder, (re.sub(r"^[a-z]+=", "", value) for value in library_dirs)),
        _folders(folder, include_dirs),
        tuple(dict.fromkeys(re.sub(r"\\(.)", r"\1", v) for flag, v in flags if flag == "D")),
        captured.folder,
    )


def hides_macros(captured: Captured) -> bool:
    """Whether the build script compiles C with macros that only its commands would show."""
    if not _compiles_silently(captured):
        return False
    text = _script_text(captured)
    if not text or _MODULE.search(text):
        return True
    plain = [value for flag, value in _written_flags(tokenize(text)) if flag == "D"]
    return len(_DEFINITION.findall(text)) > len(plain)


def _compiles_silently(captured: Captured) -> bool:
    made = captured.environment.get("OUT_DIR")
    return bool(made and any(Path(made).glob("*.a")) and not _COMMAND.search(_output(made)))


def _script_text(captured: Captured) -> str:
    return _text(Path(captured.package_folder, "build.rs"))


def _scripts(messages: str) -> Iterator[Mapping[str, Any]]:
    for line in messages.splitlines():
        if line.startswith('{"reason":"build-script-executed"'):
            yield json.loads(line)


def _output(out_dir: str) -> str:
    """What a build script printed, which Cargo keeps beside its OUT_DIR."""
    return _text(Path(out_dir).with_name("output"))


def _text(file: Path) -> str:
    return file.read_text("utf-8", "surrogateescape") if file.is_file() else ""


def _include_dirs(output: str) -> Iterator[str]:
    """A script tells those that depend on it where the headers are, under keys of its choice."""
    for key, value in _INSTRUCTION.findall(output):
        if key.replace("-", "_") in _INCLUDE_KEYS:
            yield from re.split(f"[{os.pathsep};]", value)
        elif key == "root":
            yield str(Path(value, "include"))


def _written_flags(tokens: Tokens) -> Iterator[tuple[str, str]]:
    """The `.define` and `.include` calls with plain strings that stand under no condition."""
    is_conditional = False
    for index, token in enumerate(tokens):
        method = at(tokens, index - 1).text if at(tokens, index - 2).text == "." else ""
        name, value = at(token.inner, 0), at(token.inner, 2)
        value = at(at(token.inner, 3).inner, 0) if value.text == "Some" else value
        if token.text in _BRANCHES or at(token.inner, 0).text == "cfg":
            is_conditional = True
        elif is_conditional:
            is_conditional = token.text not in ("{", ";")
        elif method == "include" and name.is_string:
            yield "I", name.string
        elif method == "define" and name.is_string and (value.is_string or value.text == "None"):
            yield "D", f"{name.string}={value.string}" if value.is_string else name.string
        elif token.inner:
            yield from _written_flags(token.inner)


def _names(libraries: Iterable[str]) -> tuple[str, ...]:
    """The name in each `[KIND[:MODIFIERS]=]NAME[:RENAME]`."""
    return tuple(dict.fromkeys(re.split("[=:]", library)[-1] for library in libraries))


def _folders(start: str, paths: Iterable[str]) -> tuple[str, ...]:
    whole = (os.path.normpath(Path(start, path)) for path in paths if path)
    return tuple(dict.fromkeys(filter(os.path.isdir, whole)))
