"""Tell whether a child process has stalled, or has had more than its time."""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

STALL_SECONDS = 5

# Only Linux shows what a process does. Elsewhere it is taken to get this much of a processor.
_ASSUMED_SHARE = 0.1
# Running or waiting for a processor, and waiting for a disk.
_BUSY_STATES = (b"R", b"D")


class _Status(NamedTuple):
    parent: int
    is_busy: bool
    seconds: float


class Watchdog:
    """Watches one task of a child process, which may have `most_seconds` of the processor."""

    def __init__(self, pid: int, most_seconds: float = float("inf")) -> None:
        self._pid, self._most_seconds = pid, most_seconds
        self._looked = time.monotonic()
        self._last: list[_Status] = []
        self._idle_looks = 0
        self._seconds = 0.0

    def has_hung(self) -> bool:
        """Whether it is stalled, or has had more than its time.

        Ask at least once a second. Looks are counted rather than time, so that a run which was
        suspended as a whole goes on.
        """
        if time.monotonic() - self._looked >= 0.9:
            self._look()
        return self._idle_looks >= STALL_SECONDS - 1 or self._seconds > self._most_seconds

    def _look(self) -> None:
        self._looked = time.monotonic()
        now = _family(self._pid) if sys.platform == "linux" else []
        if now:
            self._seconds += now[0].seconds - (self._last or now)[0].seconds
            is_idle = now == self._last and not any(status.is_busy for status in now)
            self._idle_looks = self._idle_looks + 1 if is_idle else 0
            self._last = now
        else:
            self._seconds += _ASSUMED_SHARE


def _family(pid: int) -> list[_Status]:
    """A process; unless it is busy itself, also its descendants, for which it may be waiting."""
    own = _status(pid)
    if own is None or own.is_busy:
        return [own] if own else []
    everyone = {int(entry.name): _status(int(entry.name)) for entry in Path("/proc").glob("[0-9]*")}
    family, pids = [own], [pid]
    for parent in pids:
        for child, status in everyone.items():
            if status and status.parent == parent and child not in pids:
                family.append(status)
                pids.append(child)
    return family


def _status(pid: int) -> _Status | None:
    """Fields 3, 4, 14 and 15 of proc_pid_stat(5), which follow a name that may hold anything."""
    with suppress(OSError, IndexError):
        fields = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
        ticks = int(fields[11]) + int(fields[12])
        return _Status(int(fields[1]), fields[0] in _BUSY_STATES, ticks / os.sysconf("SC_CLK_TCK"))
    return None
