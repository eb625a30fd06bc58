"""Turn one input into the text of its modules."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from attrlint.errors import InputError
from attrlint.inputs.discovery import Input, unreadable

MAX_FILE_BYTES = 1 << 30

_BITCODE_MAGIC = (b"BC\xc0\xde", b"\xde\xc0\x17\x0b")


class ModuleText(NamedTuple):
    path: str
    data: bytes
    # False when the text was printed from bitcode.
    is_text: bool


def read_modules(source: Input) -> Iterator[ModuleText | InputError]:
    """A module that cannot be read is an error in its place; the others still follow."""
    try:
        data = _contents(source)
        if data.startswith(_BITCODE_MAGIC):
            from attrlint.inputs.bitcode import bitcode_to_text

            yield ModuleText(source.path, bitcode_to_text(data), False)
        elif source.path.endswith(".bc") and not data.strip():
            raise InputError("the bitcode file is empty")
        else:
            yield ModuleText(source.path, data, True)
    except InputError as error:
        yield InputError(error.message, error.line, source.path)


def _contents(source: Input) -> bytes:
    if source.size > MAX_FILE_BYTES:
        raise InputError(f"larger than the limit of {MAX_FILE_BYTES >> 20} MiB")
    try:
        return Path(source.path).read_bytes() if source.data is None else source.data
    except OSError as error:
        raise unreadable(error, source.path) from None
