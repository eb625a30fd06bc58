"""The program that Cargo runs in place of rustc. It imports nothing of ours.

Dependencies are compiled as usual, through the user's own wrapper if there is one. For the marked
crate, the command is saved and not run.
"""

import json
import os
import sys

MARK = "--cfg=attrlint_probe"
_LINKED = ("cdylib", "dylib")


def _expanded(command: list[str]) -> list[str]:
    """The command with its arguments, which Cargo puts in a file if they are long."""
    if len(command) != 2 or not command[1].startswith("@"):
        return command
    with open(command[1][1:], encoding="utf-8") as arguments:  # noqa: PTH123 (start-up time)
        return [command[0], *arguments.read().splitlines()]


def _without_linking(command: list[str]) -> list[str]:
    """The command less the crate types that need a linker.

    For another target there may be no linker, and only a dependency's rlib is needed.
    """
    kinds = [n for n in range(1, len(command)) if command[n - 1] == "--crate-type"]
    is_building = any(word.startswith("--emit") for word in command)
    if not (
        is_building and "--target" in command and {"lib", "rlib"} & {command[n] for n in kinds}
    ):
        return command
    dropped = {index for n in kinds if command[n] in _LINKED for index in (n - 1, n)}
    return [word for n, word in enumerate(command) if n not in dropped]


def _main(output: str, wrapper: str, command: list[str]) -> int:
    if MARK in (whole := _expanded(command)):
        with open(output, "w", encoding="utf-8") as saved:  # noqa: PTH123
            json.dump([whole, os.getcwd(), dict(os.environ)], saved)  # noqa: PTH109
        return 1
    command = _without_linking(command)
    if wrapper:
        command.insert(0, wrapper)
    if sys.platform != "win32":
        os.execvp(command[0], command)
    import subprocess

    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(_main(sys.argv[1], sys.argv[2], sys.argv[3:]))
