"""Run a compiler, and quote only those of the files that it read which may be shown."""

import os
import re
import subprocess
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from attrlint.analysis.unit import Unit
from attrlint.ir.module import Module
from attrlint.model.findings import Location
from attrlint.model.ids import ModuleId, Origin
from attrlint.model.options import HeaderOptions, TargetOptions
from attrlint.source.parameter_lines import continued
from attrlint.support.children import running
from attrlint.support.errors import InputError
from attrlint.support.files import as_shown, checkout_of, lies_in

# Names of files and symbols survive the trip, whatever their bytes.
_ENCODING = ("utf-8", "surrogateescape")


class Finished(NamedTuple):
    succeeded: bool
    output: str
    messages: str


def run_tool(
    command: Sequence[str],
    seconds: float,
    *,
    stdin: str = "",
    folder: str | None = None,
    environment: Mapping[str, str] | None = None,
) -> Finished:
    """Run a tool to its end. One that cannot start, or does not finish, is an `InputError`."""
    with started_tool(command, seconds, stdin, folder, environment) as finish:
        return finish()


@contextmanager
def started_tool(
    command: Sequence[str],
    seconds: float,
    stdin: str = "",
    folder: str | None = None,
    environment: Mapping[str, str] | None = None,
) -> Iterator[Callable[[], Finished]]:
    """Start a tool, and give a function that waits for it. It does not outlive the block."""

    def finish() -> Finished:
        try:
            output, messages = process.communicate(stdin.encode(*_ENCODING), seconds)
        except subprocess.TimeoutExpired:
            raise InputError(
                f"{Path(command[0]).name} did not finish in {seconds:g} seconds; "
                "allow more with --tool-timeout"
            ) from None
        return Finished(process.returncode == 0, _as_text(output), _as_text(messages))

    with ExitStack() as cleanup:
        try:
            process = cleanup.enter_context(running(command, folder, environment))
        except (OSError, ValueError) as error:
            cause = error.strerror if isinstance(error, OSError) else None
            raise InputError(f"cannot run {command[0]}: {(cause or str(error)).lower()}") from None
        yield finish


def _as_text(written: bytes) -> str:
    """A tool's output as text, with Windows' line ends made plain."""
    return written.decode(*_ENCODING).replace("\r\n", "\n")


def unit_from(ir: str, id: ModuleId, compiler: str) -> Unit:
    """The module that a compiler made of a probe."""
    try:
        module = Module(ir.encode(*_ENCODING), printed_by_llvm=True)
    except InputError as error:
        raise InputError(f"cannot read the IR that {compiler} wrote: {error.message}") from None
    if not module.triple:
        raise InputError(f"{compiler} wrote no IR; check which program that is, and its flags")
    return Unit(module, Origin(id, is_text=False), TargetOptions())


def make_dependencies(makefile: Path, escapes: str = r"\\( )") -> list[str]:
    """The files that a Makefile's first rule needs. Of their characters rustc escapes a space."""
    rules = makefile.read_bytes().decode(*_ENCODING)
    first = re.sub(r" \\\r?\n", " ", rules).partition("\n")[0].partition(": ")[2]
    words = re.findall(r"(?:\\ |[^ \r])+", first)
    return [re.sub(escapes, r"\1", word) for word in words]


_LONGEST_EXCERPT, _LEAD = 160, 40
# Places in one file are ordered by `offset`.
_COLUMNS = 1 << 20


class AllowedFiles:
    """The files that source may draw on: the checkout's, and those on a trusted include path.

    A pull request can write the source, the configuration and any link in the checkout, and
    whatever a compiler reads can come out in a message.
    """

    def __init__(
        self, options: HeaderOptions, files: Iterable[str] = (), folders: Iterable[str] = ()
    ) -> None:
        """`files` and `folders` are trusted as well as those of the command line."""
        self._real = cache(lambda path: Path(os.path.realpath(path)))
        self._odd_names = cache(_odd_names)
        self._checkouts = {self._real(options.checkout or checkout_of(Path.cwd()))}
        self._folders: set[Path] = set()
        for file in filter(os.path.isfile, (*options.trusted, *files)):
            if not self._passes_through_checkout(folder := _absolute(file).parent):
                self._add_surroundings(folder)
        for trusted in filter(os.path.isdir, (*options.trusted, *folders)):
            if not self._passes_through_checkout(_absolute(trusted)):
                self._folders.add(self._real(trusted))

    def __contains__(self, file: str) -> bool:
        real = self._real(file)
        if self._is_in_checkout(real):
            return any(lies_in(real, checkout) for checkout in self._checkouts)
        if not self._folders.isdisjoint(_with_parents(real.parent)):
            return True
        # A link that lies in a trusted folder may lead anywhere, as package managers' links do.
        for folder in Path(file).absolute().parents:
            if self._real(folder) in self._folders:
                return True
            if folder.name == ".." or self._is_in_checkout(folder):
                break
        return False

    def require(self, files: Iterable[str], by: str) -> None:
        """Raise an error about the source `by` unless all that it made a compiler read is here."""
        for file in files:
            if odd := self._misspelled_name(file):
                problem = f"cannot tell whether it includes {odd!r}; rename that"
                raise InputError(problem, path=by)
            real = self._real(file)
            # A compiler also lists what it did not find. What it read in /proc may be gone.
            if file not in self and (os.path.lexists(real) or real.is_relative_to("/proc")):
                raise InputError(
                    f"not read, since it draws on {real}, which is outside the checkout and the "
                    f"system's include path; to allow that, give `-I {real.parent}` on the "
                    "command line",
                    path=by,
                )

    def _add_surroundings(self, folder: Path) -> None:
        """Trust the folder of a file that the user named, or its checkout if it has one."""
        top = checkout_of(folder)
        (self._checkouts if os.path.lexists(top / ".git") else self._folders).add(self._real(top))

    def _is_in_checkout(self, path: Path) -> bool:
        return not self._checkouts.isdisjoint(_with_parents(self._real(path)))

    def _passes_through_checkout(self, path: Path) -> bool:
        return any(map(self._is_in_checkout, _with_parents(path)))

    def _misspelled_name(self, file: str) -> str | None:
        """A name on the way to this file that a compiler's list of files could not spell.

        Such a list has `/` for a backslash and ends at a line break, so it may mean that name.
        """
        path = Path(file).absolute()
        for folder in filter(self._is_in_checkout, _with_parents(path)):
            for name in self._odd_names(folder):
                if str(path.relative_to(folder)).startswith(re.split(r"[\\\r\n]", name)[0]):
                    return name
        return None


@lru_cache(4096)
def _with_parents(path: Path) -> tuple[Path, ...]:
    """A path and each folder above it. Most files share those, and `pathlib` makes them slowly."""
    return path, *path.parents


class SourceFiles:
    def __init__(self, allowed: AllowedFiles | None) -> None:
        """A place in a file that is not allowed has no excerpt, since `#line` can name any path."""
        self._allowed = allowed
        self._files: dict[str, tuple[str, list[str]]] = {}

    def locate(self, path: str, line: int, name: str = "", column: int = 1) -> Location:
        """At the first use of the name from the column on, or else at the column."""
        shown, lines = self._file(path)
        text = lines[line - 1].rstrip("\r") if 0 < line <= len(lines) else ""
        start = _find_word(text, name, column - 1)
        if start < 0:
            start = max(column - 1, len(text) - len(text.lstrip()))
            word = re.match(r"\w*", text[start:])
            name = word[0] if word else ""
        cut = max(start - _LEAD, 0) if len(text) > _LONGEST_EXCERPT else 0
        place = Location(
            shown,
            line,
            start + 1,
            excerpt=text[cut : cut + _LONGEST_EXCERPT].replace("\t", " "),
            underline=(start - cut, start - cut + max(len(name), 1)),
            offset=line * _COLUMNS + start,
        )
        return continued(place, lines)

    def lines(self, path: str) -> list[str]:
        return self._file(path)[1]

    def _file(self, path: str) -> tuple[str, list[str]]:
        if path not in self._files:
            whole, lines = Path(path), []
            with suppress(OSError, ValueError):
                if whole.is_file() and (self._allowed is None or path in self._allowed):
                    lines = whole.read_bytes().decode("utf-8-sig", "replace").split("\n")
            self._files[path] = as_shown(whole), lines
        return self._files[path]


def _odd_names(folder: Path) -> list[str]:
    with suppress(OSError):
        return [entry.name for entry in folder.iterdir() if set(entry.name) & set("\\\r\n")]
    return []


def _absolute(path: Path | str) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100 (links stay as the user has them)


def _find_word(text: str, word: str, start: int) -> int:
    while word and (start := text.find(word, start)) >= 0:
        around = text[max(start - 1, 0) : start] + text[start + len(word) : start + len(word) + 1]
        if not any(char.isalnum() or char == "_" for char in around):
            return start
        start += 1
    return -1
