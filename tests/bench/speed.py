"""Time attrlint beside its peers, in one run, on real compiler output.

    python tests/bench/speed.py REAL_IR_FOLDER [--runs 5] [--only TEXT] [--require]
                                [--release PROGRAM]

The folder holds postgres/, postgres-bc/, cxx/ and gpu/ (see docs/measurements.md), and is never
changed. Runs alternate between the two sides of a row, and the best wall time of each is compared.
Memory needs Linux; the ten copies of PostgreSQL need 1 GB in the temporary folder. The row for
bindings needs ATTRLINT_BINDING_TOOLS. `--release` names an earlier release's `attrlint`, and adds
a row beside it for each run without a cache.
"""

import argparse
import compileall
import itertools
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tabulate import tabulate

import attrlint

SMALL = Path(__file__).resolve().parents[2] / "corpus/cases/sret-missing-on-direct-call/bad/main.ll"
COPIES = 10
# Linear growth, with a tenth to spare for noise.
MOST_GROWTH = 1.1 * COPIES

_DEFINED = re.compile(rb"^(?:define [^@\n]*)?@([-\w.$]+)(?:\(| = (?!extern))", re.MULTILINE)
_GLOBAL = re.compile(rb"(?<=[@$])[-\w.$]+")


class Command(NamedTuple):
    line: str
    # None runs without a cache.
    cache: Path | None = None
    # Called before each run, off the clock.
    prepare: Callable[[], object] = lambda: None


class Goal(NamedTuple):
    ratio: float
    # Whether the ratio is the other side's time over ours, and a minimum; else the reverse.
    is_speedup: bool

    def judge(self, ours, other):
        """The ratio in words, the goal in words, and whether it is met."""
        if self.is_speedup:
            return f"{other / ours:.1f}x as fast", f">= {self.ratio:g}", other / ours >= self.ratio
        return f"{ours / other:.2f}x as long", f"<= {self.ratio:g}", ours / other <= self.ratio


class Row(NamedTuple):
    name: str
    ours: Command
    other_name: str
    other: Command
    goal: Goal
    # The most that our peak memory may be, over the other side's; None if there is no goal.
    memory_ratio: float | None = None
    # Short runs are repeated more often.
    repeats: int = 1


class Bench:
    """The rows. Each makes its scratch files when it first runs."""

    def __init__(self, corpus, scratch, suffix, release):
        self.corpus, self.scratch, self.suffix, self.release = corpus, scratch, suffix, release
        self.lint = f"opt{suffix} -passes=lint -disable-output"
        self.edits = itertools.count()

    def rows(self):
        for name in ("postgres", "postgres-bc"):
            row_name = f"{name}, one file changed"
            yield Row(row_name, self.warm(name), "LLVM", self.peer(name), Goal(30, True), 1)
        for name, ratio in (("postgres", 8), ("postgres-bc", 2.5)):
            yield from self.cold(name, self.corpus / name, self.peer(name), ratio)
        for name, ratio in (("cxx/json-regex.ll", 2), ("gpu/libclc-amdgcn.ll", 2.5)):
            yield from self.cold(name, self.corpus / name, self.opt(self.corpus / name), ratio)
        bitcode = self.scratch / "json-regex.bc"
        assemble = [f"llvm-as{self.suffix}", self.corpus / "cxx/json-regex.ll", "-o", bitcode]
        prepare = cache(lambda: subprocess.run(assemble, check=True))
        yield from self.cold("cxx/json-regex as bitcode", bitcode, self.opt(bitcode), 1, prepare)

        python = Command(shlex.join([sys.executable, "-c", "pass"]))
        small = own("check", "--exit-zero", SMALL)
        for state, ours in (("no cache", Command(small)), ("empty cache", self.filling(small))):
            yield Row(f"one small file, {state}", ours, "Python", python, Goal(6, False), repeats=6)

        postgres = self.corpus / "postgres"
        check = Command(own("check", postgres))
        report = Command(own("report", postgres))
        yield Row("report postgres", report, "check", check, Goal(1.5, False))
        filling = self.filling(check.line)
        yield Row("postgres, empty cache", filling, "no cache", check, Goal(1.1, False))
        copies = Command(own("check", self.scratch / "copies"), None, cache(self.copy))
        row_name = f"{COPIES} copies of postgres"
        yield Row(row_name, copies, "one copy", check, Goal(MOST_GROWTH, False), COPIES)

        if tools := os.environ.get("ATTRLINT_BINDING_TOOLS"):
            yield self.bindings(Path(tools, "sys-crates").resolve())

    def cold(self, name, path, peer, ratio, prepare=lambda: None):
        ours = Command(own("check", path), prepare=prepare)
        yield Row(f"{name}, no cache", ours, "LLVM", peer, Goal(ratio, True), 1)
        if self.release:
            # The first releases linked only when told to.
            release = Command(
                shlex.join([self.release, "check", "--isolated", "--link", str(path)])
            )
            yield Row(f"{name}, no cache", ours, "release", release, Goal(1.1, False))

    def opt(self, path):
        return Command(f"{self.lint} {shlex.quote(str(path))}")

    def bindings(self, package):
        """Both sides start with the dependencies built, and `cargo doc` without its output."""
        within = f"env -C {shlex.quote(str(package))}"
        sys_headers = "cred mempack odb_backend refdb_backend repository transport"
        headers = (f"--header=git2/sys/{each}.h" for each in sys_headers.split())
        line = own("bindings", "--exit-zero", "-p", "libgit2-sys", "--header=git2.h", *headers)
        docs = package / "target" / "doc"
        peer = Command(
            f"{within} cargo doc --no-deps -p libgit2-sys",
            prepare=lambda: shutil.rmtree(docs, ignore_errors=True),
        )
        ours = Command(f"{within} {line}")
        return Row("bindings -p libgit2-sys, no cache", ours, "cargo doc", peer, Goal(5, False))

    def peer(self, name):
        files = shlex.join(str(path.relative_to(self.corpus)) for path in self.modules(name))
        return Command(f"llvm-link{self.suffix} {files} | {self.lint}")

    def modules(self, name):
        return sorted(
            each for each in (self.corpus / name).rglob("*") if each.suffix in (".ll", ".bc")
        )

    def warm(self, name):
        """Before each run, the module of median size gets text that no run has seen."""
        folder = self.scratch / name
        command = Command(own("check", folder), self.scratch / f"{name}.cache")

        def prepare():
            if not folder.exists():
                shutil.copytree(self.corpus / name, folder)
                seconds(command, self.corpus)
            by_size = sorted(self.modules(name), key=lambda path: path.stat().st_size)
            original = by_size[len(by_size) // 2]
            (folder / original.relative_to(self.corpus / name)).write_bytes(self.edited(original))

        return command._replace(prepare=prepare)

    def edited(self, path):
        def convert(tool, data):
            command = [f"{tool}{self.suffix}", "-o", "-"]
            return subprocess.run(command, input=data, stdout=subprocess.PIPE, check=True).stdout

        is_bitcode = path.suffix == ".bc"
        text = convert("llvm-dis", path.read_bytes()) if is_bitcode else path.read_bytes()
        added = f"\ndefine void @edit{next(self.edits)}() {{\n  ret void\n}}\n\ndefine ".encode()
        assert b"\ndefine " in text, f"{path} defines no function"
        text = text.replace(b"\ndefine ", added, 1)
        # A ThinLTO summary may name intrinsics that loading has since renamed.
        return convert("llvm-as", re.sub(rb"\n\^.*", b"", text)) if is_bitcode else text

    def filling(self, line):
        folder = self.scratch / "emptied.cache"
        return Command(line, folder, lambda: shutil.rmtree(folder, ignore_errors=True))

    def copy(self):
        """Each copy has its own names for what it defines, or a link would drop the repeats."""
        texts = [path.read_bytes() for path in self.modules("postgres")]
        defined = {name for text in texts for name in _DEFINED.findall(text)}
        defined = {name for name in defined if not name.startswith(b"llvm.")}
        for index, text in enumerate(texts):
            marked = _GLOBAL.sub(lambda name: name[0] + b"\0" * (name[0] in defined), text)
            for copy in range(COPIES):
                path = self.scratch / "copies" / str(copy) / f"{index}.ll"
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(marked.replace(b"\0", b"_%d" % copy))


def own(command, *arguments):
    program = Path(sys.executable).with_name("attrlint")
    return shlex.join(map(str, [program, command, "--isolated", *arguments]))


def start(command, folder):
    line = command.line
    argv = ["bash", "-o", "pipefail", "-c", line] if "|" in line else shlex.split(line)
    env = {name: value for name, value in os.environ.items() if not name.startswith("ATTRLINT_")}
    if command.cache:
        env["ATTRLINT_CACHE_DIR"] = str(command.cache)
    else:
        env["ATTRLINT_NO_CACHE"] = "1"
    quiet = subprocess.DEVNULL
    return subprocess.Popen(argv, cwd=folder, env=env, stdout=quiet, stderr=quiet)


def finish(process, command):
    if process.wait():
        sys.exit(f"status {process.returncode} from {command.line[:200]}")


def seconds(command, folder):
    command.prepare()
    started = time.perf_counter()
    finish(start(command, folder), command)
    return time.perf_counter() - started


def resident_bytes(pid):
    """Of a process and its descendants. A page that several share counts once in all."""
    try:
        sizes = re.findall(r"\nPss: +([0-9]+) kB", Path(f"/proc/{pid}/smaps_rollup").read_text())
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    except OSError:
        return 0
    return 1024 * sum(map(int, sizes)) + sum(map(resident_bytes, children))


def peak_bytes(command, folder):
    """Sampled in a run of its own, since sampling costs time."""
    command.prepare()
    process, peak = start(command, folder), 0
    while process.poll() is None:
        peak = max(peak, resident_bytes(process.pid))
        time.sleep(0.002)
    finish(process, command)
    return peak


def measure(row, runs, folder):
    """The row's cells, and whether it meets its goals."""
    sides = row.ours, row.other
    timed = [[seconds(side, folder) for side in sides] for _ in range(runs * row.repeats)]
    times = [min(side) for side in zip(*timed, strict=True)]
    peaks = [peak_bytes(side, folder) for side in sides]
    ratio, goal, is_fast = row.goal.judge(*times)
    is_lean = row.memory_ratio is None or peaks[0] <= row.memory_ratio * peaks[1]
    missed = [name for name, is_met in (("time", is_fast), ("memory", is_lean)) if not is_met]
    cells = [row.name, row.other_name, *(f"{each:.3f}" for each in times), ratio, goal]
    return [*cells, *(round(each / 1e6) for each in peaks), ", ".join(missed)], not missed


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--llvm-suffix", default="-22")
    parser.add_argument("--only", default="", help="run only the rows whose name holds this")
    parser.add_argument("--require", action="store_true", help="fail if a goal is missed")
    parser.add_argument("--release", help="an earlier release's program, to time beside this one")
    options = parser.parse_args()
    # pip compiles an installed package; an editable one may never have been.
    compileall.compile_dir(Path(attrlint.__file__).parent, quiet=1)

    corpus = options.folder.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(corpus, Path(scratch), options.llvm_suffix, options.release)
        rows = [row for row in bench.rows() if options.only in row.name]
        if not rows:
            parser.error(f"no row's name holds {options.only!r}")
        table, met = zip(*(measure(row, options.runs, corpus) for row in rows), strict=True)
    headers = ["Work", "Beside", "Ours (s)", "Other (s)", "Ratio", "Goal"]
    headers += ["Ours (MB)", "Other (MB)", "Missed"]
    print(tabulate(table, headers, tablefmt="github", disable_numparse=True))
    sys.exit(options.require and not all(met))


if __name__ == "__main__":
    main()
