"""Tell snapshots from IR among the inputs. `check` asks on every run, so this imports little."""

import codecs
from collections.abc import Sequence
from pathlib import Path

from attrlint.inputs import Input

_SNIFFED_BYTES = 64
_BEFORE_JSON = codecs.BOM_UTF8 + codecs.BOM_UTF16 + b"\0 \t\r\n"


def split_snapshots(inputs: Sequence[Input]) -> tuple[list[Input], list[Input]]:
    """The IR, and the snapshots. One must be named: found in a folder, it could be a stale copy."""
    ir: list[Input] = []
    snapshots: list[Input] = []
    for source in inputs:
        (snapshots if source.folder is None and _is_json(source) else ir).append(source)
    return ir, snapshots


def _is_json(source: Input) -> bool:
    if source.path.endswith(".json"):
        return True
    head = source.data
    if head is None:
        try:
            with Path(source.path).open("rb") as file:
                head = file.read(_SNIFFED_BYTES)
        except OSError:
            return False
    return head[:_SNIFFED_BYTES].lstrip(_BEFORE_JSON).startswith(b"{")
