"""Child processes, which can die or hang without taking the run with them, and never outlive it.

A `Child` does our own work, `run_parallel` shares tasks among several, and `running` starts an
outside tool. The standard pools either wait for ever on a lost task or fail all the others with it.
"""

import atexit
import gc
import os
import pickle
import selectors
import signal
import socket
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import IO, Any, Generic, NamedTuple, NoReturn, TypeVar

from attrlint.support.watchdog import Watchdog

Task = TypeVar("Task")
Result = TypeVar("Result")

# Forking spares a child the imports and a copy of its work, but is safe only on Linux.
CAN_FORK = sys.platform == "linux"

_STOP_SIGNALS = [s for s in signal.Signals if s.name in ("SIGINT", "SIGTERM", "SIGHUP")]
_LENGTH_BYTES = 8
_BUFFER_BYTES = 1 << 20
# A worker holds its next task already, so it never waits for the parent.
_TASKS_IN_FLIGHT = 2
_FRESH_START = (
    f"import sys; sys.path[:] = sys.argv[2:]; import {__name__} as children; "
    "children.serve_parent(int(sys.argv[1]))"
)

_children: "set[Child[Any, Any]]" = set()
# Only in a child: its own end of the connection.
_to_parent: socket.socket | None = None


class Lost(NamedTuple):
    """In place of a result that never came."""

    has_hung: bool
    # The last line that a child which was not forked wrote to standard error.
    last_words: str = ""

    @property
    def reason(self) -> str:
        fate = "hung" if self.has_hung else "died, perhaps for lack of memory"
        return f"the worker process {fate}"


class Child(Generic[Task, Result]):
    """A process that applies `work` to each task that it is sent. Tasks and results are pickled.

    It is a copy of this process if `is_forked`. Otherwise it is a new Python, which is sent `work`
    too, and calls `prepare` while it waits for its first task.
    """

    def __init__(
        self,
        work: Callable[[Task], Result],
        is_forked: bool = CAN_FORK,
        prepare: Callable[[], object] = object,
    ) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._log: IO[bytes] | None = None
        with _signals_deferred(), ExitStack() as undo:
            self._socket, far_end = socket.socketpair()
            undo.callback(self._socket.close)
            with far_end:
                for end in (self._socket, far_end):
                    with suppress(OSError):
                        end.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _BUFFER_BYTES)
                self._pid = self._fork(work, far_end) if is_forked else self._launch(far_end)
            undo.pop_all()
            _children.add(self)
        # A transfer that waits comes up for air each second, to ask the watchdog.
        self._socket.settimeout(1)
        self._watchdog = Watchdog(self._pid)
        if not is_forked:
            self._send((work, prepare))

    def fileno(self) -> int:
        """The descriptor that can be read once a result, or the child's death, has come."""
        return self._socket.fileno()

    @property
    def is_alive(self) -> bool:
        """Whether a child without a task is still there."""
        return self in _children and not _ready([self], seconds=0)

    def send(self, task: Task) -> None:
        """Give it a task. If it is dead or stuck, `receive` tells so."""
        self._send(task)

    def expect(self, seconds: float) -> None:
        """Allow it this much of the processor from now on."""
        self._watchdog = Watchdog(self._pid, seconds)

    def has_hung(self) -> bool:
        return self._watchdog.has_hung()

    def receive(self) -> Result | Lost:
        """Wait for the result of its oldest task. A child that is lost is stopped."""
        try:
            result: Result = _receive(self._socket, self.has_hung)
        except (EOFError, OSError) as error:
            lost = Lost(isinstance(error, TimeoutError), self._last_words())
            self.stop()
            return lost
        return result

    def stop(self) -> None:
        """End it, with all that it started."""
        with _signals_deferred():
            if self in _children:
                _kill(self._pid)
                if self._process:
                    self._process.wait()
                else:
                    with suppress(ChildProcessError):
                        os.waitpid(self._pid, 0)
                self._forget()

    def _forget(self) -> None:
        _children.discard(self)
        self._socket.close()
        if self._log:
            self._log.close()

    def _send(self, message: object) -> None:
        with suppress(OSError):
            _send(self._socket, message, self.has_hung)

    def _last_words(self) -> str:
        if not self._log:
            return ""
        self._log.seek(0)
        return self._log.read().decode(errors="replace").strip().rpartition("\n")[2]

    def _fork(self, work: Callable[[Task], Result], far_end: socket.socket) -> int:
        pid = os.fork()
        if pid == 0:
            try:
                self._socket.close()
                for number in _handled_signals():
                    signal.signal(number, signal.SIG_DFL)
                gc.freeze()
                _serve(far_end, work)
            finally:
                os._exit(1)
        if _is_outermost():
            with suppress(OSError):
                os.setpgid(pid, pid)
        return pid

    def _launch(self, far_end: socket.socket) -> int:
        from tempfile import TemporaryFile

        far_end.set_inheritable(True)
        handles = [far_end.fileno()]
        options: dict[str, Any]
        if sys.platform == "win32":
            startup = subprocess.STARTUPINFO(lpAttributeList={"handle_list": handles})
            options = {"startupinfo": startup}
        else:
            options = {"pass_fds": handles, "process_group": 0 if _is_outermost() else None}
        self._log = TemporaryFile()  # noqa: SIM115 (lives as long as the child)
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _FRESH_START, str(far_end.fileno()), *map(str, sys.path)],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=self._log,
            **options,
        )
        return self._process.pid


def run_parallel(
    work: Callable[[Task], Result],
    tasks: Sequence[Task],
    jobs: int,
    seconds_for: Callable[[Task], float],
) -> Generator[tuple[int, Result | Lost], None, None]:
    """Each task's index and result, as they finish. `seconds_for` limits its processor time."""
    waiting = deque(range(len(tasks)))
    # The indices that each worker has been sent, oldest first.
    held: dict[Child[int, Result], deque[int]] = {}
    try:
        while waiting or any(held.values()):
            while waiting and len(held) < jobs:
                held[Child(partial(_work_on, work, tasks), CAN_FORK)] = deque()
            for depth in range(_TASKS_IN_FLIGHT if len(waiting) > 2 * jobs else 1):
                for worker, indices in held.items():
                    if waiting and len(indices) == depth:
                        if not indices:
                            worker.expect(seconds_for(tasks[waiting[0]]))
                        indices.append(waiting.popleft())
                        worker.send(indices[-1])
            busy = [worker for worker in held if held[worker]]
            ready = _ready(busy, seconds=1)
            for worker in busy:
                if worker in ready or worker.has_hung():
                    index, result = held[worker].popleft(), worker.receive()
                    if isinstance(result, Lost):
                        waiting.extendleft(held.pop(worker))
                    elif held[worker]:
                        worker.expect(seconds_for(tasks[held[worker][0]]))
                    yield index, result
    finally:
        for worker in held:
            worker.stop()


@contextmanager
def running(
    command: Sequence[str], folder: str | None = None, environment: Mapping[str, str] | None = None
) -> Iterator["subprocess.Popen[bytes]"]:
    """An outside tool, with pipes. Unless it has finished, it ends here with all it started."""
    with ExitStack() as cleanup:
        with _signals_deferred():
            process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                cwd=folder,
                env=environment,
                start_new_session=_is_outermost(),
            )
            cleanup.enter_context(process)
            cleanup.callback(_kill_unless_finished, process)
        yield process


@atexit.register
def stop_children() -> None:
    """End every `Child` of this process, such as one that is kept for later tasks."""
    for child in list(_children):
        child.stop()


def serve_parent(descriptor: int) -> NoReturn:
    """The main function of a child that is not forked."""
    connection = socket.socket(fileno=descriptor)
    connection.setblocking(True)
    work, prepare = _receive(connection)
    prepare()
    _serve(connection, work)


def _serve(connection: socket.socket, work: Callable[[Any], object]) -> NoReturn:
    """Do tasks until the connection closes, as it does however the parent ends."""
    global _to_parent
    _to_parent = connection
    connection.setblocking(True)
    with suppress(EOFError, ConnectionError):
        while True:
            _send(connection, work(_receive(connection)))
    os._exit(0)


def _work_on(work: Callable[[Task], Result], tasks: Sequence[Task], index: int) -> Result:
    return work(tasks[index])


def _send(to: socket.socket, message: object, has_hung: Callable[[], bool] = bool) -> None:
    data = pickle.dumps(message)
    _transfer(to.send, len(data).to_bytes(_LENGTH_BYTES) + data, has_hung)


def _receive(source: socket.socket, has_hung: Callable[[], bool] = bool) -> Any:
    _transfer(source.recv_into, length := bytearray(_LENGTH_BYTES), has_hung)
    _transfer(source.recv_into, data := bytearray(int.from_bytes(length)), has_hung)
    return pickle.loads(data)


def _transfer(
    move: Callable[[memoryview], int], data: bytes | bytearray, has_hung: Callable[[], bool]
) -> None:
    """Send or fill all of `data`. The other side can hang half-way."""
    rest = memoryview(data)
    while rest:
        try:
            count = move(rest)
        except TimeoutError:
            if has_hung():
                raise
            continue
        if not count:
            raise EOFError
        rest = rest[count:]


def _ready(children: Sequence[Child[Task, Result]], seconds: float) -> list[object]:
    with selectors.DefaultSelector() as selector:
        for child in children:
            selector.register(child, selectors.EVENT_READ)
        return [key.fileobj for key, _ in selector.select(seconds)]


def _is_outermost() -> bool:
    """Whether a new child leads a process group. Its own children stay in it, to end with it."""
    return _to_parent is None


def _kill(pid: int) -> None:
    """End a process, and its group if it leads one."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(pid)], capture_output=True, check=False)
        return
    for kill in (os.killpg, os.kill):
        with suppress(ProcessLookupError, PermissionError):
            kill(pid, signal.SIGKILL)


def _kill_unless_finished(process: "subprocess.Popen[bytes]") -> None:
    if process.returncode is None:
        _kill(process.pid)


def _handled_signals() -> list[signal.Signals]:
    """The signals that end a run by an exception."""
    return [number for number in _STOP_SIGNALS if callable(signal.getsignal(number))]


@contextmanager
def _signals_deferred() -> Iterator[None]:
    """Hold back Ctrl-C, which must not catch a child half started or half stopped.

    Tools would inherit a mask.
    """
    received: list[int] = []
    is_main = threading.current_thread() is threading.main_thread()
    deferred = _handled_signals() if is_main else []
    handlers = {
        number: signal.signal(number, lambda number, _: received.append(number))
        for number in deferred
    }
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if received:
            signal.raise_signal(received[0])


def _disown_children() -> None:
    """Close the connections in a forked copy, or their other ends would never see them close."""
    for child in list(_children):
        child._forget()
    if _to_parent:
        _to_parent.close()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_disown_children)
