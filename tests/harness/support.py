"""Helpers for running attrlint and LLVM's tools from tests."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner

from attrlint.cli import cli

ROOT = Path(__file__).resolve().parents[2]
CORPUS = ROOT / "corpus"

X86_64 = "x86_64-unknown-linux-gnu"


def run(*args, stdin=None):
    """Run the command line in this process. The result has exit_code, stdout and stderr."""
    return CliRunner().invoke(cli, [str(arg) for arg in args], input=stdin, catch_exceptions=False)


def check(*args, stdin=None):
    """The JSON document of `attrlint check`, with the exit status under "status"."""
    result = run("check", "--format", "json", *args, stdin=stdin)
    return json.loads(result.stdout) | {"status": result.exit_code}


def lint(ir, *args, triple=None):
    """The findings in one module, which must be readable but may be for no selected rule."""
    report = check("-", *args, stdin=f'target triple = "{triple}"\n{ir}' if triple else ir)
    assert [e for e in report["errors"] if not e["message"].startswith("no selected rule")] == []
    return report["findings"]


def verdicts(findings):
    return [(finding["rule"], finding["severity"]) for finding in findings]


def serious(findings):
    return [finding for finding in findings if finding["severity"] != "note"]


def unavailable(reason):
    """Skip the test; in CI, where everything is installed, fail it."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def tool(name):
    """The path of a program such as `llc-22`."""
    return shutil.which(name) or unavailable(f"{name} is not installed")


def run_tool(name, *args, stdin=None, check=True, **options):
    done = subprocess.run(
        [tool(name), *map(str, args)],
        input=stdin,
        capture_output=True,
        text=True,
        timeout=300,
        **options,
    )
    assert not check or done.returncode == 0, done.stderr
    return done


def real_corpus(name):
    """A folder of real compiler output, under the one that ATTRLINT_REAL_IR names."""
    path = Path(os.environ.get("ATTRLINT_REAL_IR", "/nonexistent"), name)
    return path if path.exists() else unavailable(f"ATTRLINT_REAL_IR has no {name}")


def sample_size(quick, full):
    """Differential tests take a quick sample unless ATTRLINT_FULL is set."""
    return full if os.environ.get("ATTRLINT_FULL") else quick
