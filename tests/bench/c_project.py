"""Time attrlint on bwa's compilation database, beside a build with `gcc -O2 -flto`.

    python tests/bench/c_project.py BWA_FOLDER [--runs 3] [--require]

`build-c-projects` makes the folder, which is copied and never changed. make is given every core,
though with plain `-flto` GCC links on one. The runs alternate, and the best wall time of each
side is compared.
"""

import argparse
import compileall
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from tabulate import tabulate

import attrlint

GCC, COLD, EDITED = "gcc -O2 -flto", "attrlint, no cache", "attrlint, one file edited"
# How many times as fast as GCC each run is to be.
GOALS = {COLD: 4, EDITED: 12}


class Time(NamedTuple):
    wall: float
    processor: float


def timed(command: list[str], folder: Path, status: int) -> Time:
    """The run counts only if it finds the wrong declaration."""
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    wall, after = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode != status or "kt_for" not in done.stdout + done.stderr:
        sys.exit(f"{command} did not find `kt_for`:\n{done.stdout}{done.stderr}")
    return Time(wall, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)


def measure(original: Path, scratch: Path, runs: int) -> dict[str, list[Time]]:
    folder = shutil.copytree(original, scratch / "bwa")
    database, edited = folder / "compile_commands.json", folder / "bwamem.c"
    database.write_text(database.read_text().replace(str(original), str(folder)))
    cores = len(os.sched_getaffinity(0))
    build = ["make", "-s", f"-j{cores}", "CC=gcc", "CFLAGS=-g -O2 -fcommon -flto"]
    check = [sys.executable, "-m", "attrlint", "check"]
    cached = [*check, "--cache-dir", str(scratch / "cache")]
    timed(cached, folder, 1)
    times: dict[str, list[Time]] = {GCC: [], COLD: [], EDITED: []}
    for run in range(runs):
        subprocess.run(["make", "-s", "clean"], cwd=folder, check=True)
        times[GCC].append(timed(build, folder, 0))
        times[COLD].append(timed([*check, "--no-cache"], folder, 1))
        # The largest of the files that hold the fault, and a change that the link must see.
        call = f"int edit_{run}(void) {{ return bwa_verbose + (int)cputime(); }}\n"
        edited.write_text(edited.read_text() + call)
        times[EDITED].append(timed(cached, folder, 1))
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--require", action="store_true", help="fail if a goal is missed")
    arguments = parser.parse_args()
    os.environ.pop("ATTRLINT_NO_CACHE", None)
    compileall.compile_dir(Path(attrlint.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        times = measure(arguments.folder.resolve(), Path(scratch).resolve(), arguments.runs)
    best = {name: min(runs) for name, runs in times.items()}
    ratios = {name: best[GCC].wall / taken.wall for name, taken in best.items()}
    rows = [(name, *best[name], ratios[name], GOALS.get(name)) for name in best]
    print(tabulate(rows, ["", "seconds", "of processor", "times as fast", "goal"], floatfmt=".2f"))
    if arguments.require and any(ratios[name] < goal for name, goal in GOALS.items()):
        sys.exit("a goal was missed")


if __name__ == "__main__":
    main()
