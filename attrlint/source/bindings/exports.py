"""In a crate that implements a header, what only one of the two has."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from attrlint.model.declarations import Declaration, Probed
from attrlint.model.findings import Location
from attrlint.source.names import words_of


class Unkept(NamedTuple):
    """What a header promises, and the crate does not export."""

    name: str
    in_header: Location
    # A function of that name that only lacks its symbol.
    in_rust: Location | None


class Unannounced(NamedTuple):
    """What the crate exports, and no header declares."""

    export: Declaration
    # Whether it is named as the declared exports are, unlike `JNI_OnLoad` or `DllMain`.
    is_of_the_interface: bool


def unkept_promises(crate: Probed, headers: Probed) -> Iterator[Unkept]:
    """A header file counts as implemented if the crate has half of it, and imports none."""
    exported = {own.symbol for own in crate.declarations if own.is_definition}
    imported = {own.symbol for own in crate.declarations}.union(crate.absences) - exported
    unexported, by_file = crate.text.unexported, defaultdict(list)
    for declared in headers.declarations:
        if declared.name in headers.own:
            by_file[declared.place.path].append(declared)
    for promised in by_file.values():
        symbols = {declared.symbol for declared in promised}
        written = symbols & (exported | unexported.keys())
        is_implemented = 2 * len(written) >= len(symbols) and not symbols & imported
        if exported.isdisjoint(symbols):
            continue
        for declared in promised:
            is_lost = declared.symbol not in exported and declared.symbol not in imported
            if is_lost and (is_implemented or declared.name in unexported):
                yield Unkept(declared.symbol, declared.place, unexported.get(declared.name))


def unannounced_exports(crate: Probed, headers: Probed) -> Iterator[Unannounced]:
    """Only if the headers declare at least half of the exports."""
    declared = {name for item in headers.declarations for name in (item.name, item.symbol)}
    exports = [own for own in crate.declarations if own.is_definition]
    announced = [own.symbol for own in exports if own.symbol in declared]
    if 2 * len(announced) >= len(exports):
        prefixes = [words_of(symbol)[:1] for symbol in announced]
        for own in exports:
            if own.symbol not in declared:
                yield Unannounced(own, words_of(own.symbol)[:1] in prefixes)
