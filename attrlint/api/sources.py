"""What the public functions take as input."""

import os
from collections.abc import Sequence
from typing import Protocol

from attrlint.api.outputs import Outputs
from attrlint.api.settings import Settings, names
from attrlint.model.checkouts import checkout_of
from attrlint.model.errors import UsageError
from attrlint.project.programs import confined
from attrlint.readers.discovery import Input, Listing, discover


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
