"""The pool ends a worker that is stuck, and waits for one that is slow."""

import os
import signal
import subprocess
import sys
import time

import pytest
from support import CORPUS, check

from attrlint.support import children

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs fork and /proc")

# Longer than a worker may stall in these tests, with the looks that it takes to tell.
SLOW_SECONDS = 4
SPIN = f"import time\nend = time.time() + {SLOW_SECONDS}\nwhile time.time() < end: pass"


def stop():
    os.kill(os.getpid(), signal.SIGSTOP)


def stop_while_sending():
    def send_half(send, *_):
        send(b"\0\0")
        stop()

    children._transfer = send_half


def spin():
    while True:
        pass


TASKS = {
    "stopped": stop,
    "stopped while sending": stop_while_sending,
    "blocked": lambda: time.sleep(600),
    "endless": spin,
    "slow": lambda: exec(SPIN),
    "slow child": lambda: subprocess.run([sys.executable, "-c", SPIN]).check_returncode(),
}


def test_only_stuck_workers_are_ended(monkeypatch):
    monkeypatch.setattr("attrlint.support.watchdog.STALL_SECONDS", 2)
    names = list(TASKS)
    results = children.run_parallel(
        lambda name: TASKS[name](), names, len(names), lambda name: 0.1 if name == "endless" else 60
    )
    hung = children.Lost(has_hung=True)
    assert {names[index]: result for index, result in results} == {
        name: None if name.startswith("slow") else hung for name in names
    }


def test_workers_that_are_not_forked_give_the_same_result(monkeypatch):
    cases = sorted(CORPUS.glob("cases/*/bad"))[:8]
    expected = check("--no-link", "--jobs=1", *cases)
    monkeypatch.setattr(children, "CAN_FORK", False)
    monkeypatch.delattr(os, "fork")
    assert check("--no-link", "--jobs=2", *cases) == expected and expected["findings"]
