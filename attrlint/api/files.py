"""The inputs that a caller names, and the outputs that must never replace one."""

import os
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Protocol

from attrlint.api.settings import Settings, names
from attrlint.model.options import TargetOptions
from attrlint.model.results import EMPTY, NOT_IR, STRAY_SNAPSHOT, Skipped
from attrlint.project.programs import confined
from attrlint.readers.discovery import discover
from attrlint.readers.inputs import C_SUFFIXES, Input, Listing
from attrlint.support.errors import OverwriteError, UsageError
from attrlint.support.files import checkout_of


class LlvmliteModule(Protocol):
    """`llvmlite.ir.Module` or `llvmlite.binding.ModuleRef`, which print themselves as IR."""

    @property
    def data_layout(self) -> str: ...


# A string with a line break is IR, and any other a path.
Source = str | os.PathLike[str] | bytes | Input | LlvmliteModule


def load(ir: str | bytes | LlvmliteModule, name: str = "<ir>") -> Input:
    """An input held in memory: IR text, bitcode, a snapshot or an llvmlite module.

    Results show `name` as its path. It is parsed when it is used.
    """
    if not isinstance(ir, str | bytes) and not hasattr(ir, "data_layout"):
        raise TypeError(f"expected IR as str or bytes, or an llvmlite module, not {type(ir)}")
    data = ir if isinstance(ir, bytes) else str(ir).encode("utf-8", "surrogateescape")
    return Input(name, len(data), data)


def split_sources(sources: Sequence[Source]) -> tuple[list[str], list[Input]]:
    """The paths, and what is held in memory."""
    paths, loaded = [], []
    for source in sources:
        if isinstance(source, os.PathLike) and not os.fspath(source):
            raise UsageError("a path is empty; write `.` for the current folder")
        if isinstance(source, os.PathLike) or (isinstance(source, str) and _is_path(source)):
            paths.append(os.fspath(source))
        else:
            loaded.append(source if isinstance(source, Input) else load(source))
    return paths, loaded


def inputs_of(sources: Sequence[Source], settings: Settings) -> Listing:
    require_some(sources)
    paths, loaded = split_sources(sources)
    outputs = Outputs(names(settings.get("outputs", ())))
    outputs.refuse(paths)
    listing = confined(discover(paths, loaded=loaded), checkout_of(os.curdir), paths)
    return listing._replace(inputs=outputs.left_out_of(listing.inputs))


def require_some(sources: Sequence[Source]) -> None:
    if not sources:
        raise UsageError("no source was given")


def _is_path(text: str) -> bool:
    is_one_line_of_ir = text.lstrip().startswith(("declare ", "define "))
    is_ir = is_one_line_of_ir or not text or "\n" in text or "\0" in text
    return not is_ir or os.path.lexists(text)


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
        if not self._files:
            return
        for named in filter(None, inputs):
            if path := self._same_as(os.fspath(named)):
                raise OverwriteError(path)

    def refuse_among(self, inputs: Iterable[Input]) -> list[Input]:
        """Returns the outputs that are listed only because they lie in a checked folder."""
        sizes = {status.st_size for status in self._files.values()}
        outputs = [
            file
            for file in inputs
            if file.size in sizes and file.data is None and self._same_as(file.path)
        ]
        self.refuse(file.path for file in outputs if file.folder is None or _is_built(file.path))
        return outputs

    def left_out_of(self, inputs: Sequence[Input]) -> list[Input]:
        """The inputs less the outputs, so that an earlier run's files do not change this one."""
        outputs = self.refuse_among(inputs)
        rest = [file for file in inputs if file not in outputs]
        # A folder that holds nothing else must still be found to hold no IR.
        folders = {file.folder for file in rest}
        return rest + [file for file in outputs if file.folder not in folders]

    def _same_as(self, input: str) -> str | None:
        with suppress(OSError, ValueError):
            status = os.fstat(0) if input == "-" else Path(input).stat()
            for path, own in self._files.items():
                if os.path.samestat(own, status):
                    return path
        return None


def _is_source(name: str) -> bool:
    from attrlint.readers.file_kinds import is_source_code

    return is_source_code(name) or name.endswith((*C_SUFFIXES, *_SETTINGS))


def _is_built(path: str) -> bool:
    from attrlint.readers.registry import read_input

    if not Path(path).stat().st_size:
        return False
    with closing(read_input(Input(path, 0, folder=""), TargetOptions())) as found:
        return not all(isinstance(item, Skipped) and item.reason in _OURS for item in found)
