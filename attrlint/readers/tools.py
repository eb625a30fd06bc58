"""Run the user's compilers, each under a time limit."""

import re
import subprocess
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from attrlint.analysis.unit import Unit
from attrlint.ir.module import Module
from attrlint.model.errors import InputError
from attrlint.model.ids import ModuleId, Origin
from attrlint.model.options import TargetOptions
from attrlint.support.children import running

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
        succeeded = process.returncode == 0
        return Finished(succeeded, output.decode(*_ENCODING), messages.decode(*_ENCODING))

    with ExitStack() as cleanup:
        try:
            process = cleanup.enter_context(running(command, folder, environment))
        except (OSError, ValueError) as error:
            cause = error.strerror if isinstance(error, OSError) else None
            raise InputError(f"cannot run {command[0]}: {(cause or str(error)).lower()}") from None
        yield finish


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
