"""Count the cases in `corpus/cases/` that attrlint and LLVM's own tools catch.

    python tests/bench/cases.py

A tool catches a case when it says something about `bad/` that it does not say about `good/`.
"""

import subprocess
from pathlib import Path

from tabulate import tabulate

import attrlint

CASES = sorted((Path(__file__).resolve().parents[2] / "corpus" / "cases").iterdir())


def llvm(*command, stdin=None):
    return subprocess.run(command, input=stdin, capture_output=True)


def verifier(folder):
    runs = (llvm("opt-22", "-passes=verify", "-disable-output", path) for path in folder.iterdir())
    return {"rejected" for done in runs if done.returncode}


def lint(folder):
    linked = llvm("llvm-link-22", *sorted(folder.iterdir()))
    linted = llvm("opt-22", "-passes=lint", "-disable-output", stdin=linked.stdout)
    return {"complaint"} if linked.returncode or linted.stderr else set()


def checked(folder, **options):
    headers = [str(header) for header in folder.parent.glob("*.h")]
    return attrlint.check(folder, headers=headers, **options)


def ours(folder):
    findings = checked(folder, select=["all"]).findings
    return {(finding.rule, finding.severity) for finding in findings}


def ours_failing(folder):
    return {checked(folder).exit_status()} - {0}


TOOLS = {
    "opt -passes=verify": verifier,
    "llvm-link, then opt -passes=lint (which verifies too)": lint,
    "attrlint check --select all": ours,
    "attrlint check, by its exit status": ours_failing,
}

if __name__ == "__main__":
    rows = [
        (name, sum(bool(tool(case / "bad") - tool(case / "good")) for case in CASES))
        for name, tool in TOOLS.items()
    ]
    print(tabulate(rows, ["Tool", f"Caught, of {len(CASES)}"], "github"))
