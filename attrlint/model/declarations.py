"""What a compiler, once probed, says that a header or a crate declares, and what was compared."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from attrlint.model.builds import Build
from attrlint.model.crates import CrateText
from attrlint.model.findings import Location
from attrlint.model.interfaces import Described
from attrlint.model.options import HeaderOptions
from attrlint.model.signatures import Signature
from attrlint.model.source_types import SourceType
from attrlint.support.errors import InputError

Lack = Literal[
    "macro",
    "static",
    "other",
    "renamed",
    "missing",
    "unreached",
    "own",
    "hidden",
    "elsewhere",
    "exported",
    "unlinked",
    "uninstalled",
    "unfound",
    "outside",
]

REASONS: dict[Lack, str] = {
    "macro": "a macro in the headers",
    "static": "static inline in the headers",
    "other": "in the headers, but not as something with an address",
    "renamed": "in the headers, but with another symbol",
    "missing": "not in the headers",
    "unreached": "out of reach, since no probe of it compiles",
    "own": "not in the headers, but defined in Rust",
    "hidden": "a macro in the headers, where an #if leaves out its prototype",
    "elsewhere": "in a header that was not named",
    "exported": "in the library, but without a prototype in the headers",
    "unlinked": "neither in the headers nor in the library",
    "uninstalled": "in the headers, but not in the installed library",
    "unfound": "in no header that was found",
    "outside": "not in the headers, but defined in assembly or by the linker",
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
    # A field of a struct of function pointers, which is filled by name at run time.
    is_table_field: bool = False
    # The namespaces around it, from the outside in.
    scope: tuple[str, ...] = ()


class Constant(NamedTuple):
    name: str
    value: int
    bits: int
    place: Location
    # The modules around it, and then the enum or other type that it belongs to, if `is_member`.
    scope: tuple[str, ...] = ()
    is_member: bool = False
    # The name of its type, as written.
    type_name: str = ""

    @property
    def title(self) -> str:
        return f"{self.scope[-1]}::{self.name}" if self.is_member else self.name

    @property
    def full_name(self) -> str:
        """What a header would call it, but for case and a prefix.

        bindgen writes the name of an enum before that of each enumerator.
        """
        return self.name.removeprefix(f"{self.type_name}_") if self.type_name else self.name


class Absence(NamedTuple):
    """Why a name has no declaration to compare, and what stands in its place."""

    lack: Lack
    place: Location | None = None
    # The flags that would declare it, or else a declared name that is spelled much like it.
    hint: str = ""


class CallbackSlot(NamedTuple):
    """A pointer to a function in a header's parameter or variable."""

    symbol: str
    # The parameter's, in IR; 0 for a variable.
    position: int
    # In bytes, within the variable or behind the parameter. None for the parameter itself.
    offset: int | None
    # As C has them, such as `options.on_read` and `int (*)(void *)`.
    name: str
    type: str
    signature: Signature
    place: Location
    # Its struct has a field that may say which type the function really has.
    is_tagged: bool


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
    # The functions and variables that the named headers themselves declare, if they were asked for.
    own: Collection[str] = ()
    # For a crate.
    build: Build = Build()
    # For headers, if they were asked for.
    callbacks: Sequence[CallbackSlot] = ()
    text: CrateText = CrateText()

    def absence_of(self, symbol: str) -> Absence:
        return self.absences.get(symbol, Absence("missing"))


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
