"""Run rustc and rustdoc on one crate, with the flags that it is built with."""

import json
import os
import re
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, NamedTuple

from attrlint.model.options import HeaderOptions
from attrlint.source.compilers import AllowedFiles, Finished, started_tool
from attrlint.support.errors import InputError
from attrlint.support.files import as_shown
from attrlint.support.regexes import regex

_INSTALL = "install Rust, and put cargo, rustc and rustdoc on the path"
_LONE_ADVICE = (
    "a lone file must compile by itself, with --edition if need be; "
    "for a file of a Cargo package, give the package's folder"
)
_NO_LIBRARY = regex(r"can't find crate for `(?:std|core)`")
_NO_TARGET = regex(r"could not find specification for target", re.IGNORECASE)


class Crate(NamedTuple):
    """How to compile one crate for one target."""

    root: str
    flags: tuple[str, ...]
    rustc: str
    rustdoc: str
    folder: str
    environment: Mapping[str, str]
    # None for the machine's own.
    target: str | None
    timeout: float
    # What to suggest if it does not compile. Finding that out may take a build.
    advice: Callable[[], str]
    # None if any file is, because the package's own build script has run.
    allowed: AllowedFiles | None
    # The user's RUSTC_WRAPPER, which may add flags.
    wrapper: str | None = None

    def run(self, program: str, *flags: str) -> Finished:
        with self.started(program, *flags) as finish:
            return finish()

    def started(self, program: str, *flags: str) -> AbstractContextManager[Callable[[], Finished]]:
        """Start rustc or rustdoc. The unstable options are only those that list a crate's items."""
        command = [program, *self.flags, "--crate-type=rlib", "--cap-lints=allow"]
        if self.wrapper and program == self.rustc:
            command.insert(0, self.wrapper)
        return started_tool(
            [*command, "--error-format=json", *flags, self.root],
            self.timeout,
            folder=self.folder,
            environment={**self.environment, "RUSTC_BOOTSTRAP": "1"},
        )

    def require_allowed(self, files: Iterable[str]) -> None:
        """Raise an error unless the crate may draw on all these files."""
        if self.allowed:
            self.allowed.require((str(Path(self.folder, f)) for f in files), as_shown(self.root))

    def failure(
        self, done: Finished, tool: str = "rustc", copy: str = "", knows_files: bool = True
    ) -> InputError:
        """Why a run failed. `copy` is the folder that held a copy of the source.

        Unless the files that it read are known to be allowed, a macro's words are left out:
        `include_str!` could have taken them from anywhere.
        """
        first = next(errors_in(done.messages), None)
        if first is None:
            said = done.messages.strip().partition("\n")[0] or "it gave no reason"
            return InputError(f"{tool} fails: {said}", path=as_shown(self.root))
        if self.allowed and not knows_files:
            self.require_allowed(file for file, _ in spans_of(first))
            if any(map(_may_be_in_macro, first["spans"])):
                first["message"] = f"an error in a macro, which {tool} itself will show"
        message = explained(first, self.target, self.advice(), tool)
        span = next((candidate for candidate in first["spans"] if candidate["is_primary"]), None)
        if span is None or _NO_LIBRARY.search(first["message"]):
            return InputError(message, path=as_shown(self.root))
        path = Path(self.folder, span["file_name"].removeprefix(copy))
        return InputError(message, span["line_start"], as_shown(path))


def _may_be_in_macro(span: Mapping[str, Any]) -> bool:
    return bool(span["expansion"]) or any("!" in line["text"] for line in span["text"])


def lone_file(
    path: str, edition: str, target: str | None, timeout: float, headers: HeaderOptions
) -> Crate:
    """How to compile a file without Cargo."""
    flags = [f"--edition={edition}"]
    if target:
        flags.append(f"--target={target}")
    if not Path(path).stem.replace("-", "_").isidentifier():
        flags.append("--crate-name=bindings")
    return Crate(
        str(Path(path).absolute()),
        tuple(flags),
        find_program("rustc"),
        find_program("rustdoc"),
        str(Path.cwd()),
        dict(os.environ),
        target,
        timeout,
        lambda: _LONE_ADVICE,
        AllowedFiles(headers, [path]),
    )


def find_program(name: str) -> str:
    """A program's path. As Cargo does, this honours variables such as `RUSTC`."""
    found = shutil.which(os.environ.get(name.upper()) or name)
    if found is None:
        raise InputError(f"bindings need {name}, and there is none on the path; {_INSTALL}")
    return str(Path(found).absolute())


def explained(error: Mapping[str, Any], target: str | None, advice: str, tool: str) -> str:
    said = error["message"].partition("\n")[0]
    if _NO_LIBRARY.search(said) and target:
        return (
            f"Rust's library for {target} is not installed ({tool}: {said}); "
            f"install it, such as with `rustup target add {target}`"
        )
    if _NO_TARGET.search(said):
        return f"{tool} fails: {said}; `rustc --print target-list` gives the values of --target"
    return (
        f"the crate does not compile{f' for {target}' if target else ''} ({tool}: {said}); {advice}"
    )


def errors_in(messages: str) -> Iterator[dict[str, Any]]:
    """The errors in rustc's JSON, or in Cargo's, which wraps it."""
    for line in messages.splitlines():
        try:
            found = json.loads(line) if line.startswith("{") else {}
        except ValueError:
            continue
        found = found["message"] if found.get("reason") == "compiler-message" else found
        if found.get("level") == "error" and not found["message"].startswith("aborting due to"):
            yield found


def spans_of(error: Mapping[str, Any]) -> Iterator[tuple[str, int]]:
    """Each file and byte offset that an error points at, through macros too."""
    spans: Sequence[Any] = error["spans"]
    for span in spans:
        while span:
            yield span["file_name"], span["byte_start"]
            span = (span["expansion"] or {}).get("span")
