"""A stretch of an open file, so that an archive is never in memory as a whole."""

import io
import os
from typing import BinaryIO

from attrlint.readers.inputs import MAX_FILE_BYTES
from attrlint.support.errors import InputError


class Region:
    """It is also enough of a file for pyelftools."""

    def __init__(self, stream: BinaryIO, size: int, start: int = 0) -> None:
        self.size = size
        self._stream, self._start, self._position = stream, start, 0

    @classmethod
    def of(cls, data: bytes) -> "Region":
        return cls(io.BytesIO(data), len(data))

    def part(self, offset: int, size: int) -> "Region":
        return Region(self._stream, size, self._start + offset)

    def at(self, offset: int, count: int) -> bytes:
        """The bytes at an offset; fewer than asked for where the region ends."""
        if not 0 <= offset < self.size:
            return b""
        self._stream.seek(self._start + offset)
        return self._stream.read(min(count, self.size - offset))

    def contents(self) -> bytes:
        if self.size > MAX_FILE_BYTES:
            raise InputError(f"larger than the limit of {MAX_FILE_BYTES >> 20} MiB")
        return self.at(0, self.size)

    def read(self, count: int = -1) -> bytes:
        data = self.at(self._position, self.size if count < 0 else count)
        self._position += len(data)
        return data

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self.size)[whence]
        return self._position

    def tell(self) -> int:
        return self._position
