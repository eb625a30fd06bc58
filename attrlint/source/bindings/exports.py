"""In a crate that implements a header, what only one of the two has."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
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
    # Whether the library may well have it in C, as it must a variadic function.
    may_be_in_c: bool


class Unannounced(NamedTuple):
    """What the crate exports, and no header declares."""

    export: Declaration
    # Whether it is named as the declared exports are, unlike `JNI_OnLoad` or `DllMain`.
    is_of_the_interface: bool


def unkept_promises(crate: Probed, headers: Probed, others: Iterable[Probed]) -> Iterator[Unkept]:
    """A header file counts as implemented if the crate has half of it, and imports none.

    `others` are the crates beside it, which may have the rest.
    """
    exported = {own.symbol for own in crate.declarations if own.is_definition}
    imported = {own.symbol for own in crate.declarations}.union(crate.absences) - exported
    kept = imported | {
        own.symbol for c in (crate, *others) for own in c.declarations if own.is_definition
    }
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
            in_rust = unexported.get(declared.name)
            if declared.symbol not in kept and (is_implemented or in_rust):
                function = declared.type.bare
                may_be_in_c = bool(
                    crate.build.libraries or (function.is_variadic and function.params)
                )
                yield Unkept(declared.symbol, declared.place, in_rust, may_be_in_c and not in_rust)


def unannounced_exports(crate: Probed, headers: Probed) -> Iterator[Unannounced]:
    """The exports that no header declares, if the headers declare at least half of them."""
    declared = {name for item in headers.declarations for name in (item.name, item.symbol)}
    exports = [own for own in crate.declarations if own.is_definition]
    announced = [own.symbol for own in exports if own.symbol in declared]
    if 2 * len(announced) >= len(exports):
        prefixes = [words_of(symbol)[:1] for symbol in announced]
        for own in exports:
            if own.symbol not in declared:
                yield Unannounced(own, words_of(own.symbol)[:1] in prefixes)
