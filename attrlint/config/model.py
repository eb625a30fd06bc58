"""A project's settings."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from attrlint.model.findings import Allow, Severity
from attrlint.model.options import HeaderOptions, Options, PackageOptions, TargetOptions


class Program(NamedTuple):
    """Paths that are linked together."""

    name: str
    paths: tuple[str, ...]
    target: TargetOptions = TargetOptions()
    headers: HeaderOptions = HeaderOptions()


class Config(NamedTuple):
    """`paths`, `exclude`, and the paths of programs and allow entries are relative to `root`."""

    # The file that it was read from, and its folder.
    path: str | None = None
    root: str = os.curdir
    paths: tuple[str, ...] = ()
    programs: tuple[Program, ...] = ()
    exclude: tuple[str, ...] = ()
    options: Options = Options()
    fail_on: Severity = "warning"
    # By rule or family.
    severity: Mapping[str, Severity] = {}
    allow: tuple[Allow, ...] = ()
    baseline: str | None = None
    packages: tuple[PackageOptions, ...] = ()


def shown(path: Path | str) -> str:
    """A path as it is reached from the current folder."""
    try:
        return os.path.relpath(path)
    except ValueError:  # Another drive.
        return str(path)
