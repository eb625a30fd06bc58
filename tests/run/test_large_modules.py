"""A large module is shared out among processes, which changes no result."""

import os
import signal
import sys
from pathlib import Path

import pytest
from scenes import faulty, here, write  # noqa: F401
from support import CORPUS, check

from attrlint.ir import module
from attrlint.run import modules

pytestmark = [
    pytest.mark.usefixtures("here"),
    pytest.mark.skipif(sys.platform != "linux", reason="needs fork and /proc"),
]


@pytest.fixture(autouse=True)
def forks(monkeypatch):
    """Every module counts as large. Lists the processes that are forked."""
    pids, fork = [], os.fork

    def watched():
        pids.append(fork())
        return pids[-1]

    monkeypatch.setattr(module, "SHARED_BYTES", 0)
    monkeypatch.setattr(os, "fork", watched)
    descriptors = len(list(Path("/proc/self/fd").iterdir()))
    yield pids
    assert not any(Path(f"/proc/{pid}").exists() for pid in pids)
    assert len(list(Path("/proc/self/fd").iterdir())) == descriptors


def test_findings_are_those_of_one_process(forks):
    rules = set()
    for path in sorted(CORPUS.glob("cases/*/bad/*.ll"))[::2]:
        alone = check("--select=all", "--jobs=1", path)
        assert forks == []
        assert check("--select=all", "--jobs=2", path) == alone
        assert len(forks) > 2
        forks.clear()
        rules |= {each["rule"] for each in alone["findings"]}
    assert len(rules) > 5


@pytest.mark.parametrize(
    "damage",
    [
        "define void @cut(ptr %p) {\n  call void @f(ptr %p",
        "define void @typo() {\n  cal void @typo()\n  ret void\n}\n",
        "define void @lost() {\n  call void @nowhere()\n  ret void\n}\n",
        "define ptr @late(ptr returned %p) {\n  %q = getelementptr i8\n  ret ptr %q\n}\n",
    ],
)
def test_errors_are_those_of_one_process(damage):
    write("a.ll", faulty() + damage)
    alone = check("--jobs=1", "a.ll")
    assert alone["status"] == 2
    assert check("--jobs=2", "a.ll") == alone


@pytest.mark.parametrize("fate", [signal.SIGKILL, signal.SIGSTOP])
@pytest.mark.parametrize(("owner", "name"), [(module, "call_lines"), (modules, "check_unit")])
def test_a_lost_process_costs_only_time(fate, owner, name, monkeypatch):
    parent, step = os.getpid(), getattr(owner, name)

    def doomed(*arguments):
        if os.getpid() != parent:
            os.kill(os.getpid(), fate)
        return step(*arguments)

    monkeypatch.setattr(owner, name, doomed)
    monkeypatch.setattr("attrlint.support.watchdog.STALL_SECONDS", 2)
    write("a.ll", faulty())
    shared = check("--select=abi", "--jobs=2", "a.ll")
    assert shared["status"] == 1
    assert shared == check("--select=abi", "--jobs=1", "a.ll")


def test_it_goes_on_where_no_process_can_be_started(monkeypatch):
    def refuse():
        raise BlockingIOError

    monkeypatch.setattr(os, "fork", refuse)
    write("a.ll", faulty())
    assert check("--jobs=2", "a.ll") == check("--jobs=1", "a.ll")
