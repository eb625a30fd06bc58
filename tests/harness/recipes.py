"""Run the commands of docs/getting-ir.md exactly as they stand."""

import os
import re
import shlex
import sys

from support import ROOT, run_tool


def block(heading, language):
    section = re.split(rf"\n#+ {heading}\n", (ROOT / "docs" / "getting-ir.md").read_text())[1]
    return re.search(rf"```{language}\n(.*?)```", section, re.DOTALL)[1]


def follow_recipe(heading, folder, programs, **variables):
    """`programs` has the command for each name in the recipe. Their wrappers go in `folder`."""
    folder.mkdir(exist_ok=True)
    for name, command in (programs | {"attrlint": [sys.executable, "-m", "attrlint"]}).items():
        (folder / name).write_text(f'#!/bin/sh\nexec {shlex.join(map(str, command))} "$@"\n')
        (folder / name).chmod(0o755)
    variables["PATH"] = f"{folder}:{os.environ['PATH']}"
    return run_tool("bash", "-ec", block(heading, "sh"), env=os.environ | variables, check=False)
