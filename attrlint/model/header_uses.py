"""What a run compared with C headers, for an audit to list."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from attrlint.model.declarations import Declaration
from attrlint.model.errors import InputError
from attrlint.model.findings import Location
from attrlint.model.options import HeaderOptions

Kind = Literal["function", "variable", "type", "constant"]


class Pairing(NamedTuple):
    """One thing that was compared, and where each side has it."""

    kind: Kind
    name: str
    in_header: Location | None
    # Only bindings have this.
    in_rust: Location | None = None


class HeaderUse(NamedTuple):
    """The headers as they were compiled for one target, and for one crate if there is any."""

    triple: str
    options: HeaderOptions
    # As each names itself.
    compilers: Sequence[str]
    # All that they include, too.
    files: Sequence[str]
    pairings: Sequence[Pairing]
    crate_files: Sequence[str] = ()


class SourceError(InputError):
    """An error about headers or a crate, with the files that the compiler had read by then."""

    def __init__(self, error: InputError, files: Iterable[str]) -> None:
        super().__init__(error.message, error.line, error.path, error.file)
        self.files = list(files)


def files_read(uses: Iterable[HeaderUse], errors: Iterable[InputError]) -> set[str]:
    """Every file that clang or rustc read, whether or not it compiled."""
    files = {file for use in uses for file in (*use.files, *use.crate_files)}
    return files.union(*(error.files for error in errors if isinstance(error, SourceError)))


def kind_of(declaration: Declaration) -> Kind:
    return "function" if declaration.type.bare.kind == "function" else "variable"
