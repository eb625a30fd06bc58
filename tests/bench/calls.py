"""Run naive calls of random C prototypes under qemu, and count attrlint's verdicts on them.

python tests/bench/calls.py [CALLS_A_TARGET] [SEED]
"""

import random
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tabulate import tabulate

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "harness"))

from oracles.naive_calls import outcomes
from oracles.running_calls import MACHINES

HEADINGS = (
    "Wrong when run", "Of those, passed", "Right when run", "Of those, a warning",
    "An error, shown to be luck", "An error, not shown to be",
)  # fmt: skip


def columns(call):
    """The headings under which a call counts."""
    wrong, missed, right, warned, lucky, unexplained = HEADINGS
    if not call.arrived:
        return [wrong] if call.severities else [wrong, missed]
    if "error" in call.severities:
        return [right, lucky if call.is_lucky else unexplained]
    return [right, warned] if call.severities else [right]


def row(machine, count, seed):
    with tempfile.TemporaryDirectory() as folder:
        calls = outcomes(machine, random.Random(f"{seed} {machine.name}"), count, Path(folder))
    counts = Counter(heading for call in calls for heading in columns(call))
    for call in calls:
        if {HEADINGS[1], HEADINGS[3], HEADINGS[5]} & set(columns(call)):
            print(machine.name, call, file=sys.stderr)
    return [machine.name, *(counts[heading] for heading in HEADINGS)]


if __name__ == "__main__":
    count, seed = [*sys.argv[1:], *("400", "1")[len(sys.argv) - 1 :]]
    rows = [row(machine, int(count), seed) for machine in MACHINES]
    print(tabulate(rows, ["Target", *HEADINGS], "github"))
