"""Time attrlint beside LLVM's own lint, in one run, on real compiler output.

    python tests/bench/speed.py REAL_IR_FOLDER [--runs 5] [--llvm-suffix=-22] [--require]

The folder holds postgres/, postgres-bc/, cxx/ and gpu/ (see docs/measurements.md). Runs alternate
between the two tools, and the best wall time of each is compared. Memory needs Linux.
"""

import argparse
import compileall
import shlex
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

from tabulate import tabulate

import attrlint

SMALL = Path(__file__).resolve().parents[2] / "corpus/cases/sret-missing-on-direct-call/bad/main.ll"


class Work(NamedTuple):
    name: str
    arguments: list
    peer: str
    # The least acceptable ratio of the peer's time to ours.
    target: float


def works(folder, suffix):
    lint = f"opt{suffix} -passes=lint -disable-output"

    def linked(name, pattern, target):
        files = shlex.join(
            sorted(str(path.relative_to(folder)) for path in (folder / name).rglob(pattern))
        )
        return Work(
            f"--link {name}", ["--link", name], f"llvm-link{suffix} {files} | {lint}", target
        )

    return [
        linked("postgres", "*.ll", 8),
        linked("postgres-bc", "*.bc", 2.5),
        *(
            Work(name, [name], f"{lint} {name}", 2)
            for name in ("cxx/json-regex.ll", "gpu/libclc-amdgcn.ll")
        ),
        Work(
            "one small file",
            ["--exit-zero", str(SMALL)],
            f"{shlex.quote(sys.executable)} -c pass",
            1 / 8,
        ),
    ]


def start(command, folder):
    argv = ["bash", "-o", "pipefail", "-c", command] if "|" in command else shlex.split(command)
    return subprocess.Popen(argv, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def seconds(command, folder):
    started = time.perf_counter()
    if start(command, folder).wait():
        sys.exit(f"failed: {command[:200]}")
    return time.perf_counter() - started


def resident_bytes(pid):
    """Of a process and its descendants."""
    try:
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    except OSError:
        return 0
    return pages * 4096 + sum(map(resident_bytes, children))


def peak_megabytes(command, folder):
    """Sampled in a run of its own, since sampling costs time."""
    process, peak = start(command, folder), 0
    while process.poll() is None:
        peak = max(peak, resident_bytes(process.pid))
        time.sleep(0.002)
    return round(peak / 1e6)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--llvm-suffix", default="-22")
    parser.add_argument("--only", default="", help="run only the rows whose name holds this")
    parser.add_argument("--require", action="store_true", help="fail if a target is missed")
    options = parser.parse_args()
    # pip compiles an installed package; an editable one may never have been.
    compileall.compile_dir(Path(attrlint.__file__).parent, quiet=1)

    rows, missed = [], False
    for work in works(options.folder, options.llvm_suffix):
        if options.only not in work.name:
            continue
        program = str(Path(sys.executable).with_name("attrlint"))
        commands = shlex.join([program, "check", "--isolated", *work.arguments]), work.peer
        runs = options.runs * (6 if work.target < 1 else 1)
        timed = [[seconds(command, options.folder) for command in commands] for _ in range(runs)]
        ours, peer = map(min, zip(*timed, strict=True))
        missed |= peer / ours < work.target
        ratio, goal = (
            f"{r:.1f}x as fast" if work.target > 1 else f"{1 / r:.1f}x as long"
            for r in (peer / ours, work.target)
        )
        memory = [peak_megabytes(command, options.folder) for command in commands]
        rows.append([work.name, f"{ours:.3f}", f"{peer:.3f}", ratio, goal, *memory])
    headers = ["Work", "attrlint (s)", "Peer (s)", "Ratio", "Target", "attrlint (MB)", "Peer (MB)"]
    print(tabulate(rows, headers, tablefmt="github", disable_numparse=True))
    sys.exit(options.require and missed)


if __name__ == "__main__":
    main()
