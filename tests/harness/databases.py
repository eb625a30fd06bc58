"""Small C projects with a compilation database."""

import json
import shlex
from pathlib import Path

from scenes import write
from support import tool

DEFINITION = "long scale(long level) { return level * 2; }\n"
# Wrong beside DEFINITION. It is all one line, so that is where any finding is.
WRONG_USE = "long scale(int); long run(int n) { return scale(n); }\n"
RIGHT_USE = WRONG_USE.replace("(int)", "(long)")


def entry(file, flags="", compiler="gcc", folder="."):
    command = f"{compiler} {flags} -c {shlex.quote(str(file))} -o out.o"
    return {"directory": str(Path(folder).absolute()), "file": str(file), "command": command}


def write_database(*entries, path="compile_commands.json"):
    """A file's name stands for a plain entry."""
    tool("clang-22")
    listed = [entry(given) if isinstance(given, str) else given for given in entries]
    return write(path, json.dumps(listed, indent=1))


def project(use=WRONG_USE, flags="", compiler="gcc"):
    write("use.c", use)
    write("scale.c", DEFINITION)
    return write_database(entry("use.c", flags, compiler), entry("scale.c", flags, compiler))


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in Path(folder).rglob("*")}


class CountingClang:
    """clang, with a record of the units that it compiles."""

    def __init__(self, folder):
        self.path, self._log = folder / "clang", folder / "log"
        self._log.touch()
        self.path.write_text(
            f'#!/bin/sh\nfor last; do :; done\necho "$last" >>{self._log}\n'
            f'exec {tool("clang-22")} "$@"\n'
        )
        self.path.chmod(0o755)

    def compiled(self):
        """The names of the sources since the last call."""
        names = sorted(Path(line).name for line in self._log.read_text().splitlines())
        self._log.write_text("")
        return [name for name in names if name.endswith(".c")]
