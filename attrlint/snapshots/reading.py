"""Read a snapshot back. Any doubt is an error, since a misread one could pass for no change."""

import json
from typing import Any

from attrlint.model.ids import ModuleId
from attrlint.model.interfaces import Described, Platform
from attrlint.model.options import TargetOptions
from attrlint.snapshots import FORMAT
from attrlint.snapshots.format import SnapshotFile
from attrlint.snapshots.sections import Section, interfaces_of
from attrlint.snapshots.writing import VERSION
from attrlint.support.errors import InputError
from attrlint.support.schema import JSON, SchemaError, key_path, parse


def read_snapshot(id: ModuleId, data: bytes, overrides: TargetOptions) -> list[Described]:
    interfaces = (
        interface._replace(platform=_overridden(section.platform, overrides))
        for section in _sections(_document(data))
        for interface in interfaces_of(section)
    )
    return [Described(id, interface, part=part) for part, interface in enumerate(interfaces)]


def _overridden(platform: Platform, overrides: TargetOptions) -> Platform:
    """Apply the options. `--llvm-version` only fills a gap, so a change of back end still shows."""
    triple, llvm = overrides.triple or platform.triple, platform.llvm or overrides.llvm_version
    return Platform(triple, platform.abi, llvm)


def _document(data: bytes) -> dict[str, Any]:
    try:
        if not data.strip():
            raise InputError("the snapshot is empty")
        # Given bytes, `json` recognises a byte-order mark and UTF-16.
        document = json.loads(data, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        is_conflict = "\n<<<<<<< " in error.doc
        problem = "it holds a merge conflict" if is_conflict else f"not valid JSON ({error.msg})"
        raise InputError(f"the snapshot is damaged: {problem}", error.lineno) from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"the snapshot is damaged: not valid JSON ({error})") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError("this JSON is not a snapshot; `attrlint snapshot` writes one")
    return document


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise ValueError("an object repeats a key")
    return fields


def _sections(document: dict[str, Any]) -> tuple[Section, ...]:
    version = document.get("version")
    if isinstance(version, int) and version > VERSION:
        raise InputError(
            f"the snapshot is of version {version}, but this attrlint reads {VERSION}; "
            "upgrade attrlint"
        )
    try:
        return parse(SnapshotFile, document, notation=JSON).targets
    except SchemaError as error:
        place = _place(document, error.path)
        raise InputError(f"the snapshot is damaged{place}: {error.cause}") from None


def _place(item: Any, path: tuple[str | int, ...]) -> str:
    """Name the object that holds a path's last key, by its symbol if it has one."""
    last = max((n for n, step in enumerate(path) if isinstance(step, str)), default=0)
    shown: list[str | int] = []
    for depth, step in enumerate(path):
        if depth < last:
            shown.append(step)
        item = item.get(step) if isinstance(item, dict) else item[step]
        if isinstance(item, dict) and isinstance(item.get("symbol"), str):
            shown = [f"`{item['symbol']}`"]
    return f" at {key_path(tuple(shown), JSON)}" if shown else ""
