"""Keep the files that the caller will write apart from those that a run reads."""

import os
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from pathlib import Path

from attrlint.model.errors import OverwriteError
from attrlint.model.options import TargetOptions
from attrlint.model.skipped import EMPTY, NOT_IR, STRAY_SNAPSHOT, Skipped
from attrlint.readers.discovery import Input

# What the readers make of a file that attrlint wrote.
_OURS = (NOT_IR, EMPTY, STRAY_SNAPSHOT)
# Of attrlint or of Cargo. No format is written under such a name.
_SETTINGS = (".toml", "cargo.lock")


class Outputs:
    """Only a regular file that exists can be lost, so any other path is passed over."""

    def __init__(self, paths: Iterable[str]) -> None:
        """Refuses at once what can be told from the file alone, in case the run never starts."""
        self._files: dict[str, os.stat_result] = {}
        for path in paths:
            # Path.is_file raises in a forbidden folder.
            if path != "-" and os.path.isfile(path):  # noqa: PTH113
                real = Path(path).resolve()
                self._files[path] = real.stat()
                if _is_source(real.name.lower()) or _is_built(str(real)):
                    raise OverwriteError(path)

    def refuse(self, inputs: Iterable[str | os.PathLike[str] | None]) -> None:
        for each in filter(None, inputs if self._files else ()):
            if path := self._same_as(os.fspath(each)):
                raise OverwriteError(path)

    def refuse_among(self, inputs: Iterable[Input]) -> list[Input]:
        """Returns the outputs that are listed only because they lie in a checked folder."""
        sizes = {status.st_size for status in self._files.values()}
        ours = [e for e in inputs if e.size in sizes and e.data is None and self._same_as(e.path)]
        self.refuse(each.path for each in ours if each.folder is None or _is_built(each.path))
        return ours

    def left_out_of(self, inputs: Sequence[Input]) -> list[Input]:
        """An earlier run's output in a checked folder must not change this run's."""
        ours = self.refuse_among(inputs)
        rest = [each for each in inputs if each not in ours]
        # A folder that holds nothing else must still be found to hold no IR.
        folders = {each.folder for each in rest}
        return rest + [each for each in ours if each.folder not in folders]

    def _same_as(self, input: str) -> str | None:
        with suppress(OSError, ValueError):
            status = os.fstat(0) if input == "-" else Path(input).stat()
            for path, own in self._files.items():
                if os.path.samestat(own, status):
                    return path
        return None


def _is_source(name: str) -> bool:
    from attrlint.readers.text_files import is_source_code

    return is_source_code(name) or name.endswith(_SETTINGS)


def _is_built(path: str) -> bool:
    from attrlint.readers.registry import read_input

    if not Path(path).stat().st_size:
        return False
    with closing(read_input(Input(path, 0, folder=""), TargetOptions())) as found:
        return not all(isinstance(each, Skipped) and each.reason in _OURS for each in found)
