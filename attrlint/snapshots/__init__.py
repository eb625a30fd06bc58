"""Saved interfaces. Every run asks whether a file is one, so this much imports nothing."""

import codecs

FORMAT = "attrlint-snapshot"
HEAD_BYTES = 64

_BEFORE_JSON = codecs.BOM_UTF8 + codecs.BOM_UTF16 + b"\0 \t\r\n"


def is_json(name: str, head: bytes) -> bool:
    return name.endswith(".json") or head.lstrip(_BEFORE_JSON).startswith(b"{")


def is_snapshot(name: str, head: bytes) -> bool:
    return is_json(name, head) and FORMAT.encode() in head
