"""Give each crate its own headers: those that the user named for it, or those that are found."""

from collections.abc import Collection, Sequence

from attrlint.link.members import Member
from attrlint.model.declarations import REASONS, HeaderUse, Probed
from attrlint.model.ids import ModuleId
from attrlint.model.interfaces import widest_vector
from attrlint.model.options import Options
from attrlint.model.results import Coverage, Skipped
from attrlint.run.results import PartialResult, merged
from attrlint.source.bindings import bindings_of
from attrlint.source.languages.c.reading import read_headers
from attrlint.source.search.absences import explained_absences
from attrlint.source.search.clues import Clues
from attrlint.source.search.headers import headers_for
from attrlint.support.errors import InputError


def attach_to_crates(members: Sequence[Member], options: Options) -> PartialResult:
    """Set each member's `header`, if it has any."""
    parts = []
    items = [item for member in members if member.source for item in member.source.declarations]
    in_rust = {item.symbol for item in items if item.is_definition}
    for member in members:
        try:
            parts.append(_attach(member, in_rust, options))
        except InputError as error:
            parts.append(PartialResult(errors=[error]))
    whole = merged(parts)
    compared = [bindings_of(member) for member in members if member.header]
    if whole.errors or not members or any(bindings.matches for bindings in compared):
        return whole
    if any(bindings.coverage().uncompared for bindings in compared):
        problem = "the headers declare none of the externs; check --header, -I and -D"
    elif whole.coverage and whole.coverage.uncompared:
        problem = "no header declares the externs; see --header"
    elif whole.skipped:
        problem = "no header in the package or the checkout declares its exports; give --header"
    elif any(item.is_table_field for item in items):
        problem = "there are no externs, and no header has the functions of a table; see --header"
    else:
        problem = (
            "there are no externs; check the features and the target, or name a dependency with -p"
        )
    path = options.crate.path if options.crate else ""
    return whole._replace(errors=[InputError(f"nothing was compared, since {problem}", path=path)])


def _attach(member: Member, in_rust: Collection[str], options: Options) -> PartialResult:
    crate = member.source
    assert crate is not None
    clues = Clues(crate, in_rust, options.cache)
    chosen, shortfall = found = headers_for(clues)
    errors = [shortfall] if shortfall else []
    if not chosen.headers:
        return PartialResult(errors=errors, skipped=_unmatched(crate), coverage=_uncovered(clues))
    headers = _read(crate, options._replace(headers=chosen))
    headers = headers._replace(absences=explained_absences(clues, found, headers))
    member.header = Member.without_bodies(headers, "header")
    triple, compilers = headers.described.interface.platform.triple, headers.compilers
    pairings = bindings_of(member).pairings()
    use = HeaderUse(
        triple, chosen, [*compilers, *crate.compilers], headers.files, pairings, crate.files
    )
    coverage = Coverage(found_headers=[chosen]) if chosen.is_found else None
    return PartialResult(errors=errors, header_uses=[use], coverage=coverage)


def _read(crate: Probed, options: Options) -> Probed:
    interface = crate.described.interface
    return read_headers(
        options,
        interface.platform,
        {name for item in crate.declarations for name in (item.symbol, item.name)},
        {constant.full_name for constant in crate.constants},
        widest_vector([interface]),
        {item.name for item in crate.types},
        with_own=any(item.is_definition for item in crate.declarations),
    )


def _uncovered(clues: Clues) -> Coverage:
    """Every extern of a crate that has no headers."""
    externs = (i for i in clues.crate.declarations if not (i.is_definition or i.is_table_field))
    symbols = sorted({item.symbol for item in externs} | clues.crate.absences.keys())
    reasons = dict.fromkeys(symbols, REASONS["unfound"])
    reasons |= dict.fromkeys(clues.outside_c(symbols), REASONS["outside"])
    reasons |= dict.fromkeys(clues.from_rust, REASONS["own"])
    return Coverage(uncompared=reasons, is_of_bindings=True)


def _unmatched(crate: Probed) -> list[Skipped]:
    """Exports need no header, as with those that only a loader calls. They are still named."""
    id, reason = crate.described.id, "an export that no header was found for"
    exports = (item.symbol for item in crate.declarations if item.is_definition)
    return [Skipped(ModuleId(id.file, (symbol,)), reason) for symbol in exports]
