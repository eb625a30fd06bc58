"""Whatever goes wrong around a command is one line, and never the status that means findings."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from scenes import ATTRLINT, CALLEE, faulty, here, write  # noqa: F401
from support import ROOT, run

pytestmark = [
    pytest.mark.usefixtures("here"),
    pytest.mark.skipif(sys.platform != "linux", reason="needs a shell, signals and /dev/full"),
]


def in_shell(line):
    write("a.ll", faulty().replace("declare", "define").replace("(i32)", "(i32) { ret void }"))
    return subprocess.run(["sh", "-c", f'"$@" {line}', "sh", *ATTRLINT], capture_output=True)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("check - <&-", b"standard input is closed"),
        ("check - --fix <&-", b"standard input is closed"),
        ("check a.ll >&-", b"standard output is closed"),
        ("check a.ll --diff >&-", b"standard output is closed"),
        ("query byval a.ll >&-", b"standard output is closed"),
        ("--help >&-", b"bad file descriptor"),
        ("--version >/dev/full", b"no space left"),
        ("check missing.ll 2>&-", b""),
        ("--no-such-flag 2>/dev/full", b""),
    ],
)
def test_a_stream_that_cannot_be_used_is_status_2(line, message):
    done = in_shell(line)
    assert done.returncode == 2 and message in done.stderr and b"Traceback" not in done.stderr


def test_closed_streams_that_are_not_needed_change_nothing():
    write("b.ll", faulty("other"))
    assert in_shell("check --jobs=2 --format=concise -o out.txt <&- >&- 2>&-").returncode == 1
    assert Path("out.txt").read_text().count("mismatched-convention") == 2


def while_importing(module, statement):
    """Run `attrlint check`, and the statement when it first imports the module."""
    script = f"""
import os, runpy, signal, sys, weakref
def interrupt(*_):
    signal.raise_signal(signal.SIGINT)
class Wraps:
    __set_name__ = interrupt
class Finder:
    def find_spec(self, name, *_):
        if name == {module!r}:
            {statement}
sys.meta_path.insert(0, Finder())
runpy.run_module("attrlint", run_name="__main__")
"""
    return subprocess.run(
        [sys.executable, "-c", script, "check", write("a.ll", faulty())],
        capture_output=True,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


@pytest.mark.parametrize("module", ["click", "attrlint.cli.check"])
@pytest.mark.parametrize(
    "statement",
    [
        "interrupt()",
        "type('C', (), {'x': Wraps()})",
        "f = Wraps(); r = weakref.ref(f, interrupt); del f",
    ],
    ids=["raised", "wrapped", "unraisable"],
)
def test_ctrl_c_during_start_up_is_quiet(module, statement):
    done = while_importing(module, statement)
    assert (done.returncode, done.stdout, done.stderr) == (130, b"", b"")


@pytest.mark.parametrize(
    ("error", "message"),
    [
        ("MemoryError", b"not enough memory"),
        ("ImportError('no click')", b"installation is incomplete"),
        ("ZeroDivisionError", b"a bug to report"),
    ],
)
def test_an_unforeseen_failure_is_one_line_and_status_2(error, message):
    done = while_importing("click", f"raise {error}")
    assert (done.returncode, done.stderr.count(b"\n")) == (2, 1) and message in done.stderr


@pytest.mark.parametrize(
    "command",
    [
        "query true --target=x86_64-linux-gnu --target=s390x-linux-gnu",
        "snapshot --target=x86_64-linux-gnu --target=s390x-linux-gnu",
        "check --llvm-version=14 --llvm-version=22",
        "check --gpu-arch=sm_70 --gpu-arch=sm_90",
        "check --ptx=7.0 --ptx=8.1",
        "check --config=a.toml --config=b.toml",
        "check --baseline=a.json --baseline=b.json",
        "check --write-baseline=a.json --write-baseline=b.json",
        "check --format=json -o a.json --format=sarif -o b.sarif",
        "bindings --manifest-path=a/Cargo.toml --manifest-path=b/Cargo.toml",
    ],
)
def test_no_value_of_an_option_is_dropped_in_silence(command):
    done = run(*command.split(), write("lib.ll", CALLEE))
    assert done.exit_code == 2 and "it takes one value" in done.stderr


def test_an_option_may_repeat_its_value_or_replace_a_wrappers_default():
    write("lib.ll", CALLEE)
    assert run("check", *["--target=x86_64-linux-gnu"] * 2).exit_code == 0
    assert run("check", "--output=-", "--output=out.txt").stdout == ""
    assert "Checked 1 module" in Path("out.txt").read_text()
