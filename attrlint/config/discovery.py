"""Find the file that holds a project's settings."""

import os
from collections.abc import Sequence
from pathlib import Path

from attrlint.config.model import Config, shown
from attrlint.support.errors import UsageError
from attrlint.support.files import OUTSIDE, checkout_of, lies_in, read_text
from attrlint.support.regexes import regex

FILE_NAMES = ("attrlint.toml", "pyproject.toml")

# A NUL is no TOML, so the parser refuses a file of which it cannot be told whose it is.
_MAY_BE_OURS = regex(r"tool\W{1,5}attrlint|\[ *tool *\]|tool\W{1,5}\{|\x00")


def find_config(paths: Sequence[str] = ()) -> Config:
    """The nearest file above the current folder; failing that, above the inputs."""
    for start in (Path.cwd(), *_common_folder(paths)):
        for folder in (start, *start.parents):
            for file in (folder / name for name in FILE_NAMES):
                if _may_configure(file) and (config := _read(shown(file))):
                    return config
    return Config()


def load_config(path: str) -> Config:
    config = _read(path)
    if config is None:
        raise UsageError(f"{path}: there is no [tool.attrlint] table")
    return config


def _read(path: str) -> Config | None:
    # A run without a file is spared the parser.
    from attrlint.config.parsing import parse_config

    return parse_config(read_text(path), path)


def _may_configure(file: Path) -> bool:
    """Whether a file may hold our configuration.

    Another tool's broken `pyproject.toml` is not our concern.
    """
    if not os.path.isfile(file):  # noqa: PTH113 (Path.is_file raises in a forbidden folder)
        if file.name != "pyproject.toml" and os.path.lexists(file):
            raise UsageError(f"{shown(file)}: not a regular file, nor a link to one")
        return False
    if file.name == "pyproject.toml" and not _MAY_BE_OURS.search(read_text(str(file))):
        return False
    if not lies_in(file, checkout_of(file.parent)):
        raise UsageError(f"{shown(file)}: {OUTSIDE}; name it with --config to read it")
    return True


def _common_folder(paths: Sequence[str]) -> list[Path]:
    try:
        return [Path(os.path.commonpath([os.path.abspath(p) for p in paths if p != "-"]))]  # noqa: PTH100
    except ValueError:
        return []
