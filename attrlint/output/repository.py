"""Find the file in the checkout that a location means."""

import os
from functools import cache
from pathlib import Path
from typing import NamedTuple

from attrlint.model.checkouts import checkout_of
from attrlint.model.findings import Location
from attrlint.output.wording import place


class Place(NamedTuple):
    # Relative to the repository with forward slashes, or absolute if it is outside.
    path: str
    line: int | None = None
    column: int | None = None

    def __str__(self) -> str:
        return place(*self)


class Repository:
    """The checkout that the current folder is in; without one, the current folder."""

    def __init__(self) -> None:
        self.root = checkout_of(Path.cwd())
        self.file = cache(self._file)
        self._source = cache(self._find_source)

    def place(self, location: Location) -> Place:
        """The source position if the checkout holds it, and otherwise the IR."""
        return self.in_source(location) or self.in_ir(location)

    def in_ir(self, location: Location) -> Place:
        """The lines of a member, or of an embedded image, are not those of its file."""
        if location.path != location.file:
            return Place(self.file(location.file), None, None)
        return Place(self.file(location.file), location.line, location.column)

    def in_source(self, location: Location) -> Place | None:
        if not location.source:
            return None
        path = self._source(location.source_folder, location.source.path, location.file)
        return Place(path, location.source.line, location.source.column) if path else None

    def _file(self, path: str) -> str:
        return self._inside(Path(path)) or Path(os.path.normpath(Path(path).absolute())).as_posix()

    def _find_source(self, folder: str, name: str, ir_file: str) -> str | None:
        """A relative path starts where the compiler ran, which is usually above its output.

        If that leaves a choice of files, none is taken.
        """
        starts = (*Path(self.root, self.file(ir_file)).parents, Path.cwd())
        candidates = {Path(start, folder, name) for start in starts}
        # Path.is_file raises on names that are too long.
        found = {self._inside(each) for each in candidates if os.path.isfile(each)}  # noqa: PTH113
        return found.pop() if len(found) == 1 else None

    def _inside(self, path: Path) -> str | None:
        """Services know a file by its real name. A link that leaves the checkout keeps its own."""
        resolve = (os.path.abspath,) if "\0" in str(path) else (os.path.realpath, os.path.abspath)
        for whole in (Path(each(path)) for each in resolve):
            if whole.is_relative_to(self.root):
                return whole.relative_to(self.root).as_posix()
        return None
