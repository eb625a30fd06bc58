"""Where output goes: a terminal, a pipe or a file."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import click

from attrlint.errors import UsageError
from attrlint.output.escape import printable

_QUIET_SECONDS = 1.0


def emit(text: str, output: str | None = None, color: str = "auto") -> None:
    """Write a command's result. Styles survive only where colour is wanted."""
    to_file = output not in (None, "-")
    if not _wants_color(color, to_file):
        text = click.unstyle(text) if "\x1b" in text else text
    data = text.encode("utf-8", "backslashreplace")
    if output and to_file:
        _write_file(output, data)
        return
    try:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        # The reader has seen enough. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def complain(error: Exception) -> None:
    lines = str(error).split("\n") if isinstance(error, UsageError) else [str(error)]
    click.echo("attrlint: " + "\n".join(map(printable, lines)), err=True)


@contextmanager
def progress_bar(total_bytes: int) -> Iterator[Callable[[int], None]]:
    """A bar on standard error, which appears only on a terminal and once the run is long."""
    started, done, bar = time.monotonic(), 0, None

    def advance(size: int) -> None:
        nonlocal done, bar
        done += size
        if bar:
            bar.update(size)
        elif sys.stderr.isatty() and time.monotonic() - started > _QUIET_SECONDS:
            bar = stack.enter_context(click.progressbar(length=total_bytes, file=sys.stderr))
            bar.update(done)

    with ExitStack() as stack:
        yield advance


def _wants_color(color: str, to_file: bool) -> bool:
    if color != "auto":
        return color == "always"
    if to_file or os.environ.get("NO_COLOR"):
        return False
    return bool(os.environ.get("FORCE_COLOR")) or sys.stdout.isatty()


def _write_file(path: str, data: bytes) -> None:
    try:
        # A device or pipe cannot be replaced by renaming.
        is_special = Path(path).exists() and not Path(path).is_file()
        with click.open_file(path, "wb", atomic=not is_special) as file:
            file.write(data)
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None
