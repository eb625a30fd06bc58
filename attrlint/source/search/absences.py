"""Why a crate's headers lack some of its externs, as the libraries and other headers tell it."""

import os
from collections.abc import Iterator
from pathlib import Path

from attrlint.model.declarations import Absence, Probed
from attrlint.model.findings import Location
from attrlint.source.names import near_spelling
from attrlint.source.search import places
from attrlint.source.search.clues import Clues
from attrlint.source.search.headers import Found
from attrlint.support.files import as_shown

# Each is compared with every name in the headers.
_MOST_SPELLED = 50


def explained_absences(clues: Clues, found: Found, headers: Probed) -> dict[str, Absence]:
    """The headers' own absences, each replaced where more is known."""
    declared = {name for item in headers.declarations for name in (item.symbol, item.name)}
    missing, absences = clues.imports - declared, dict(headers.absences)
    absences |= dict.fromkeys(clues.from_rust - declared, Absence("own"))
    library = Location(", ".join(map(as_shown, clues.libraries.own_files)))
    for symbol in clues.unlinkable:
        if symbol in declared and clues.libraries.is_installed:
            absences[symbol] = Absence("uninstalled", library)
        elif symbol in declared or symbol not in absences:
            absences[symbol] = Absence("unlinked", library)
    if not missing:
        return absences
    absences |= dict.fromkeys(clues.libraries.exporting(missing), Absence("exported"))
    absences |= dict.fromkeys(clues.outside_c(missing), Absence("outside"))
    if found.shortfall:
        absences |= dict.fromkeys(missing - absences.keys(), Absence("unfound"))
    elif not found.options.is_found and missing - clues.unlinkable:
        absences.update(_declared_elsewhere(clues, headers, missing - clues.unlinkable))
    unknown = {s: absences.get(s, Absence("missing")) for s in sorted(missing)}
    unknown = {s: why for s, why in unknown.items() if why.lack in ("missing", "unlinked")}
    return absences | dict(_misspelled(clues, headers, unknown))


def _declared_elsewhere(
    clues: Clues, headers: Probed, missing: set[str]
) -> Iterator[tuple[str, Absence]]:
    """The externs that a header beside the named ones declares, or that need a macro."""
    read, system_dirs = list(map(os.path.abspath, headers.files)), clues.system_dirs
    endings = tuple(os.sep + Path(name).name for name in clues.options.headers)
    named = [path for path in read if path.endswith(endings)]
    files = [file for header in named for file in places.beside(header, system_dirs)]
    is_of_system = any(places.is_in(header, system_dirs) for header in named)
    if is_of_system and missing & (clues.libraries.in_c_library or set()):
        files += places.of_c_library(system_dirs)
    selection = clues.selection()
    selection.extend(clues.index(files), missing)
    for symbol in missing & selection.brought_by.keys():
        (header,), _, defines = selection.brought_by[symbol]
        flags = [f"-D {define}" for define in defines]
        if header not in read:
            flags.insert(0, f"--header {clues.spelled(header, clues.options.include_dirs)}")
        if flags:
            is_macro = headers.absence_of(symbol).lack == "macro"
            place = Location(as_shown(header))
            yield symbol, Absence("hidden" if is_macro else "elsewhere", place, " ".join(flags))


def _misspelled(
    clues: Clues, headers: Probed, unknown: dict[str, Absence]
) -> Iterator[tuple[str, Absence]]:
    entries = clues.index(map(os.path.abspath, headers.files)).values() if unknown else ()
    unbound = {name for entry in entries for name in entry.names.split()} - clues.names.keys()
    for symbol, absence in list(unknown.items())[:_MOST_SPELLED]:
        if meant := near_spelling(symbol, unbound):
            yield symbol, absence._replace(hint=meant)
