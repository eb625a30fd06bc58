"""Where output goes: a terminal, a pipe or a file."""

import errno
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from itertools import islice
from typing import TextIO

import click

from attrlint.model.results import Skipped
from attrlint.output.summary import skipped_lines
from attrlint.output.wording import printable
from attrlint.support.errors import UsageError
from attrlint.support.files import write_file

_PIECES_AT_ONCE = 256


def emit(text: str | Iterable[str], output: str | None = None, color: str = "auto") -> None:
    """Write a command's result as it is made. Styles survive only where colour is wanted."""
    is_styled = _wants_color(color, to_file=output not in (None, "-"))
    emit_bytes(_encoded(iter([text] if isinstance(text, str) else text), is_styled), output)


def emit_bytes(data: bytes | Iterable[bytes], output: str | None = None) -> None:
    if output and output != "-":
        write_file(output, data)
        return
    pieces = [data] if isinstance(data, bytes) else data
    try:
        for piece in pieces:
            sys.stdout.buffer.write(piece)
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        _discard(sys.stdout)
    except OSError as error:
        _discard(sys.stdout)
        reason = "standard output is closed" if error.errno == errno.EBADF else error.strerror
        raise UsageError(f"cannot write the output: {(reason or '').lower()}") from None


def emit_patch(patch: bytes, output: str | None = None) -> None:
    """Write a patch exactly, except on a terminal, which control characters must not reach."""
    if output in (None, "-") and sys.stdout.isatty():
        lines = patch.decode(errors="replace").replace("\r\n", "\n").expandtabs().split("\n")
        patch = "\n".join(map(printable, lines)).encode()
    emit_bytes(patch, output)


def complain(error: Exception) -> None:
    lines = str(error).split("\n") if isinstance(error, UsageError) else [str(error)]
    remark("attrlint: " + "\n".join(map(printable, lines)))


def remark_on_skipped(skipped: Sequence[Skipped]) -> None:
    """Name the skipped inputs on standard error, where the output has no place for them."""
    for line in skipped_lines(skipped):
        remark(line)


def remark(text: str) -> None:
    """Say something on standard error, beside the command's result."""
    try:
        click.echo(text, err=True)
    except OSError:
        _discard(sys.stderr)


def _encoded(pieces: Iterator[str], is_styled: bool) -> Iterator[bytes]:
    while batch := list(islice(pieces, _PIECES_AT_ONCE)):
        text = "".join(batch)
        if not is_styled and "\x1b" in text:
            text = click.unstyle(text)
        yield text.encode("utf-8", "backslashreplace")


def _discard(stream: TextIO) -> None:
    """Send the rest of a stream nowhere, once its reader has seen enough.

    Python would complain again when it flushes at exit.
    """
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _wants_color(color: str, to_file: bool) -> bool:
    if color != "auto":
        return color == "always"
    if to_file or os.environ.get("NO_COLOR"):
        return False
    return bool(os.environ.get("FORCE_COLOR")) or sys.stdout.isatty()


_QUIET_SECONDS = 1.0
_REDRAW_SECONDS = 0.2
_STEPS = 1000
_ERASE_LINE_ABOVE = "\x1b[A\x1b[2K"


class _Bar:
    """A progress bar, drawn by a thread so that it shows while one long step is at work."""

    def __init__(self, label: str, is_measured: bool) -> None:
        # Made here, because a worker that is forked while the thread imports could hang.
        self._bar = click.progressbar(
            iterable=range(_STEPS),
            label=label,
            bar_template="%(label)s  [%(bar)s]  %(info)s" if is_measured else "%(label)s  %(info)s",
            show_percent=is_measured,
            show_eta=False,
            item_show_func=lambda seconds: f"{seconds or 1} s",
            width=24,
            file=sys.stderr,
            update_min_steps=0,
        )
        self._position = 0
        self._ended = threading.Event()
        self._thread = threading.Thread(target=self._draw, daemon=True)
        self._thread.start()

    def move(self, done: int, total: int) -> None:
        self._position = _STEPS * done // max(total, done, 1)

    def end(self) -> None:
        self._ended.set()
        self._thread.join()

    def _draw(self) -> None:
        # The pool blocks Ctrl-C while it starts a worker, which holds only if no thread takes it.
        if sys.platform != "win32":
            signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        started = time.monotonic()
        if self._ended.wait(_QUIET_SECONDS):
            return
        # The terminal may have been closed.
        with suppress(OSError):
            with self._bar as bar:
                while not self._ended.is_set():
                    bar.update(self._position - bar.pos, int(time.monotonic() - started))
                    self._ended.wait(_REDRAW_SECONDS)
            click.echo(_ERASE_LINE_ABOVE, err=True, nl=False)


@contextmanager
def progress_bar(
    label: str = "Checking", is_measured: bool = True
) -> Iterator[Callable[[int, int], None] | None]:
    """The callback for the API; none unless standard error is a terminal."""
    if not sys.stderr.isatty():
        yield None
        return
    bar = _Bar(label, is_measured)
    try:
        yield bar.move
    finally:
        bar.end()


def stopwatch() -> AbstractContextManager[object]:
    """Show only the seconds, for work of unknown length such as a Cargo build."""
    return progress_bar(is_measured=False)
