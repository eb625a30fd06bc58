"""Dead and hung workers, Ctrl-C and other signals, and closed pipes."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest
from scenes import ATTRLINT, CALLEE, assemble, faulty, here, places, write  # noqa: F401
from support import X86_64, check, run, tool

from attrlint.readers import containers
from attrlint.readers import registry as reading
from attrlint.readers.binary import bitcode
from attrlint.run import visit
from attrlint.support import children

pytestmark = [
    pytest.mark.usefixtures("here"),
    pytest.mark.skipif(sys.platform != "linux", reason="needs fork and /proc"),
]


@pytest.mark.parametrize("fate", ["died", "hung"])
def test_a_lost_worker_is_status_2_and_the_rest_is_checked(fate, monkeypatch):
    def read_input(source, *options):
        if source.path == "3.ll":
            os.kill(os.getpid(), signal.SIGKILL if fate == "died" else signal.SIGSTOP)
        return reading.read_input(source, *options)

    monkeypatch.setattr(visit, "read_input", read_input)
    monkeypatch.setattr("attrlint.support.watchdog.STALL_SECONDS", 2)
    for number in range(9):
        write(f"{number}.ll", faulty())
    report = check("--no-link", "--jobs=2", "--exit-zero")
    assert (report["status"], len(places(report))) == (2, 8)
    [error] = report["errors"]
    assert error["path"] == "3.ll" and "not checked" in error["message"]


@pytest.fixture
def llvm_that(monkeypatch):
    """Run the real converter over an llvmlite that misbehaves on a module with `@doomed`."""

    def replace(statement):
        script = f"""
import os, time, llvmlite.binding as llvm
parse = llvm.parse_bitcode
def parse_bitcode(data, context):
    if b"doomed" in data:
        {statement}
    return parse(data, context)
llvm.parse_bitcode = parse_bitcode
"""
        monkeypatch.setattr(bitcode, "_load_llvm", partial(exec, script, {}))
        children.stop_children()

    monkeypatch.setattr("attrlint.support.watchdog.STALL_SECONDS", 2)
    monkeypatch.setattr(bitcode, "_SECONDS", 1)
    yield replace
    children.stop_children()


@pytest.mark.parametrize(
    "statement",
    [
        "os.abort()",
        "os._exit(1)",
        "import signal; os.kill(os.getpid(), signal.SIGSTOP)",
        "bytearray(4 << 30)",
        "time.sleep(99)",
        "while True: pass",
    ],
)
def test_llvm_failing_on_one_module_costs_only_that_one(statement, llvm_that):
    llvm_that(statement)
    for name in ("a", "doomed", "z"):
        assemble(f"ir/{name}.bc", faulty(name))
    report = check("ir")
    assert places(report) == [("ir/a.bc", None), ("ir/z.bc", None)]
    assert [error["path"] for error in report["errors"]] == ["ir/doomed.bc"]


def test_a_container_full_of_damage_is_given_up(llvm_that, monkeypatch):
    llvm_that("os.abort()")
    monkeypatch.setattr(containers, "_WASTED_SECONDS", 0)
    write("many.bc", assemble("one.bc", faulty("doomed")) * 500)
    assert [error["path"] for error in check("many.bc")["errors"]] == ["many.bc#1", "many.bc"]


def session_members(leader):
    members = []
    for status in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            state, _, _, session = status.read_text().rpartition(")")[2].split()[:4]
            if int(session) == leader and state != "Z":
                members.append(int(status.parent.name))
    return members


def heed_signals():
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.parametrize(
    ("send", "number", "status"),
    [
        (os.killpg, signal.SIGINT, 130),
        (os.kill, signal.SIGINT, 130),
        (os.kill, signal.SIGTERM, 143),
        (os.killpg, signal.SIGHUP, 129),
        (os.kill, signal.SIGKILL, -9),
    ],
)
def test_an_interrupted_run_leaves_nothing_behind(send, number, status):
    data = assemble("ir/0.bc", faulty(calls=3000))
    for copy in range(1, 300):
        write(f"ir/{copy}.bc", data)
    write("out.json", "old")
    process = subprocess.Popen(
        [*ATTRLINT, "check", "--jobs=2", "--format=json", "--output=out.json", "ir"],
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=heed_signals,
    )
    # The parent, two workers and their two converters.
    wait_until(lambda: len(session_members(process.pid)) == 5)
    send(process.pid, number)
    assert (process.communicate(timeout=60)[1], process.returncode) == (b"", status)
    wait_until(lambda: not session_members(process.pid))
    assert sorted(map(str, Path().iterdir())) == ["ir", "out.json"]
    assert Path("out.json").read_text() == "old"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
@pytest.mark.parametrize("slow_tool", ["clang", "rustdoc", "build script"])
def test_a_signal_ends_tools_with_their_children_and_removes_scratch(slow_tool, number, here):  # noqa: F811
    slow = write(here / "slow", f"#!/bin/sh\nsleep 600 &\necho $! > {here}/pid\nwait\n")
    slow.chmod(0o700)
    write("api.h", "void f(void);")
    write("a.ll", f'target triple = "{X86_64}"\ndeclare void @f()')
    write("Cargo.toml", '[package]\nname = "a"\nversion = "0.1.0"')
    write("src/lib.rs", 'extern "C" { fn f(); }')
    (here / "tmp").mkdir()
    environment = os.environ | {"TMPDIR": str(here / "tmp")}
    command = ["bindings", "--offline", "--clang", tool("clang-22")]
    tool("cargo")
    if slow_tool == "clang":
        command = ["check", "a.ll", "--clang", slow]
    elif slow_tool == "rustdoc":
        environment["RUSTDOC"] = str(slow)
    else:
        write("build.rs", f'fn main() {{ std::process::Command::new("{slow}").status(); }}')
    process = subprocess.Popen(
        [*ATTRLINT, *command, "--header=api.h"],
        stderr=subprocess.PIPE,
        env=environment,
        preexec_fn=heed_signals,
    )
    wait_until(lambda: Path("pid").exists() and Path("pid").read_text())
    session = os.getsid(int(Path("pid").read_text()))
    # `timeout` sends it twice.
    process.send_signal(number)
    process.send_signal(number)
    assert (process.communicate(timeout=60)[1], process.returncode) == (b"", 128 + number)
    wait_until(lambda: not session_members(session))
    assert list((here / "tmp").iterdir()) == []


@pytest.mark.parametrize("flags", [["--fix"], ["--write-baseline=old.json"], ["--output=old"]])
def test_an_interrupted_write_leaves_the_old_file(flags, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    caller = "define void @main() {\n  call i32 @widen(i8 signext 1)\n  ret void\n}\n"
    files = {
        "a.ll": CALLEE.replace("define", "define coldcc") + caller,
        "old": "old",
        "old.json": '{"version": 2, "findings": []}',
    }
    for path, text in files.items():
        write(path, text)
    monkeypatch.setattr(os, "replace", interrupt)
    assert run("check", *flags).exit_code == 130
    assert {path.name: path.read_text() for path in Path().iterdir()} == files


@pytest.mark.parametrize("flags", [[], ["--diff"], ["--output=/dev/stdout"]])
def test_a_closed_pipe_ends_quietly_with_the_right_status(flags):
    write("a.ll", faulty(calls=50))
    read_end, write_end = os.pipe()
    os.close(read_end)
    command = [*ATTRLINT, "check", *flags]
    done = subprocess.run(command, stdout=write_end, stderr=subprocess.PIPE)
    assert done.returncode == 1 and b"Error" not in done.stderr and b"pipe" not in done.stderr
    write("cut.ll", CALLEE[:-4])
    assert subprocess.run(command, stdout=write_end, stderr=write_end).returncode == 2
    os.close(write_end)


def test_a_full_disk_is_status_2():
    with Path("/dev/full").open("wb") as full:
        command = [*ATTRLINT, "check", write("a.ll", CALLEE)]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
