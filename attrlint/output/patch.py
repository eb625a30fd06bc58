"""`--diff`: fixes as a unified diff, byte for byte.

A fix keeps every line in its place, so lines are simply paired; `difflib` takes quadratic time.
"""

import io
import os
from collections.abc import Iterable, Iterator

from attrlint.model.results import FileChange

_CONTEXT = 3
_NO_NEWLINE = b"\n\\ No newline at end of file\n"


def render(changes: Iterable[FileChange]) -> bytes:
    return b"".join(line for change in changes for line in _file(change))


def _file(change: FileChange) -> Iterator[bytes]:
    before, after = (io.BytesIO(text).readlines() for text in (change.before, change.after))
    name = _quoted(os.fsencode(change.path))
    yield b"--- %s\n+++ %s\n" % (name, name)
    changed = [n for n, (old, new) in enumerate(zip(before, after, strict=True)) if old != new]
    for start, end in _hunks(changed, len(before)):
        yield b"@@ -%d,%d +%d,%d @@\n" % ((start + 1, end - start) * 2)
        for old, new in zip(before[start:end], after[start:end], strict=True):
            marked = [b" " + old] if old == new else [b"-" + old, b"+" + new]
            for line in marked:
                yield line if line.endswith(b"\n") else line + _NO_NEWLINE


def _hunks(changed: list[int], lines: int) -> list[tuple[int, int]]:
    hunks: list[tuple[int, int]] = []
    for line in changed:
        start = max(line - _CONTEXT, 0)
        if hunks and start <= hunks[-1][1]:
            start = hunks.pop()[0]
        hunks.append((start, min(line + _CONTEXT + 1, lines)))
    return hunks


def _quoted(name: bytes) -> bytes:
    """A file's name, with spaces and control characters as `patch` and `git apply` read them."""
    escaped = b"".join(b"\\%03o" % c if c < 32 or c in b'"\\' else bytes([c]) for c in name)
    if escaped != name:
        return b'"%s"' % escaped
    return name + b"\t" if b" " in name else name
