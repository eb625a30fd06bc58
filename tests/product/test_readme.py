"""The README's commands run as shown, outside the checkout.

`ATTRLINT_PROGRAM` names an installed `attrlint` to try in place of the one beside this Python.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import CORPUS, ROOT, tool

INSTALL = "python3 -m venv .venv && .venv/bin/pip install -q . && "
EXAMPLES = {
    name: (command.removeprefix(INSTALL), shown)
    for command, name, shown in re.findall(
        r"```sh\n([^\n]*bin/attrlint (\w+ \S+)[^\n]*)\n```\n\n(?:```text\n(.*?)```)?",
        (ROOT / "README.md").read_text(),
        re.DOTALL,
    )
}
TOOLS = {"cmake": ["cmake", "clang-22"], "bindings": ["cargo", "clang-22"], "lower": ["clang-22"]}


def test_every_kind_of_input_is_shown():
    commands = [name.split()[0] for name in EXAMPLES]
    assert commands == ["check", "check", "bindings", "lower", "report"]


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_command_prints_what_is_shown(name, tmp_path):
    command, shown = EXAMPLES[name]
    for word in TOOLS.keys() & set(command.split()):
        for needed in TOOLS[word]:
            tool(needed)
    shutil.copytree(CORPUS, tmp_path / "corpus", ignore=shutil.ignore_patterns("target"))
    program = os.environ.get("ATTRLINT_PROGRAM") or Path(sys.executable).with_name("attrlint")
    (tmp_path / ".venv/bin").mkdir(parents=True)
    (tmp_path / ".venv/bin/attrlint").symlink_to(program)
    done = subprocess.run(command, shell=True, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == (0 if name.startswith("lower") else 1), done.stderr
    if shown:
        assert shown in done.stdout
    else:
        assert "mismatched-extension" in (tmp_path / "audit.html").read_text()
