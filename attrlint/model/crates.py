"""How a crate is written, beyond the types that its compiler reports."""

from collections.abc import Mapping
from typing import NamedTuple

from attrlint.model.findings import Location
from attrlint.model.source_types import SourceType

# From the crate's root, or as an import writes it.
Path = tuple[str, ...]


class Import(NamedTuple):
    path: Path
    is_public: bool


class Namespace(NamedTuple):
    """What one module can name."""

    # Its imports, and its own types and modules.
    names: dict[str, Import]
    # The paths before each `::*`.
    globs: list[Import]


class CrateText(NamedTuple):
    namespaces: Mapping[Path, Namespace] = {}
    # For each module, the paths that its externs and types spell out, by their last name.
    spellings: Mapping[Path, Mapping[str, str]] = {}
    # What is written before the name of an item or a field, such as `pub type`.
    heads: Mapping[Path, str] = {}
    # What follows a function's name before its parameters, such as `<'a>`.
    generics: Mapping[Path, str] = {}
    aliases: Mapping[Path, SourceType] = {}
    # The `extern "C"` functions that have a body, but no symbol for C.
    unexported: Mapping[str, Location] = {}
    # The bodies of its functions and statics, with macros expanded.
    code: str = ""
    # The constants that are no integers, or that no probe reached, each with the reason.
    unread_constants: Mapping[str, str] = {}
