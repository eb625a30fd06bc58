"""Expand folders into the files to read."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from attrlint.errors import InputError

_SUFFIXES = (".ll", ".bc")


class Input(NamedTuple):
    path: str
    size: int
    # The contents, when they come from standard input or a program rather than a file.
    data: bytes | None = None


def discover(paths: Iterable[str]) -> tuple[list[Input], list[InputError]]:
    """Each file once, in a stable order. `-` is standard input."""
    inputs: dict[str, Input] = {}
    errors: list[InputError] = []
    for path in dict.fromkeys(paths):
        if path == "-":
            data = sys.stdin.buffer.read()
            inputs[path] = Input("<stdin>", len(data), data)
            continue
        for file in _walk(path, errors) if Path(path).is_dir() else [path]:
            try:
                inputs.setdefault(os.path.realpath(file), Input(file, Path(file).stat().st_size))
            except OSError as error:
                errors.append(unreadable(error, file))
    return list(inputs.values()), errors


def unreadable(error: OSError, path: str) -> InputError:
    return InputError(f"cannot be read: {(error.strerror or str(error)).lower()}", path=path)


def _walk(folder: str, errors: list[InputError]) -> list[str]:
    def refused(error: OSError) -> None:
        errors.append(unreadable(error, error.filename))

    files = sorted(
        str(Path(parent, name))
        for parent, _, names in os.walk(folder, onerror=refused)
        for name in names
        if name.endswith(_SUFFIXES)
    )
    if not files:
        errors.append(InputError("no LLVM IR (.ll or .bc) in this folder", path=folder))
    return files
