"""What a compiler, once probed, says that a header or a crate declares."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from attrlint.model.findings import Location
from attrlint.model.interfaces import Described
from attrlint.model.source_types import SourceType

Lack = Literal["macro", "static", "other", "renamed", "missing", "unreached", "own"]

REASONS: dict[Lack, str] = {
    "macro": "a macro in the headers",
    "static": "static inline in the headers",
    "other": "in the headers, but not as something with an address",
    "renamed": "in the headers, but with another symbol",
    "missing": "not in the headers",
    "unreached": "out of reach, since no probe of it compiles",
    "own": "not in the headers, but defined in this crate",
}


class Declaration(NamedTuple):
    """A function, if `type` is one; a variable; or a struct or union itself."""

    name: str
    symbol: str
    type: SourceType
    place: Location
    is_definition: bool = False
    is_thread_local: bool = False
    is_type: bool = False


class Constant(NamedTuple):
    name: str
    value: int
    bits: int
    place: Location
    # For a variant: the path of its enum.
    enum: tuple[str, ...] = ()


class Absence(NamedTuple):
    """Why a name has no declaration to compare, and what stands in its place."""

    lack: Lack
    place: Location | None = None


class Probed(NamedTuple):
    """An interface, with the source that it was lowered from."""

    described: Described
    declarations: Sequence[Declaration]
    constants: Sequence[Constant]
    absences: Mapping[str, Absence]
    # The source files that were read, and the compilers as they name themselves.
    files: Sequence[str] = ()
    compilers: Sequence[str] = ()
    # Structs and unions by their names, whether or not a declaration leads to them.
    types: Sequence[Declaration] = ()
    # Whether the preprocessor left no code at all.
    is_empty: bool = False

    def absence_of(self, symbol: str) -> Absence:
        return self.absences.get(symbol, Absence("missing"))
