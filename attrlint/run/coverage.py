"""What each external symbol was compared with, and which were compared with nothing."""

from collections.abc import Container, Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from attrlint.analysis.link.joined import Link
from attrlint.model.coverage import Coverage, Side
from attrlint.model.ids import ModuleId
from attrlint.model.interfaces import Platform

if TYPE_CHECKING:
    from attrlint.model.surveys import Survey

# For each platform and symbol: why the headers lack it, or None if they have it.
Lacking = Mapping[Platform, Mapping[str, str | None]]

_UNLINKED = "defined by another input, but the two were not linked"
_UNKNOWN = "no input defines it, and no header was given"


class _Uses(NamedTuple):
    """One module's symbols, and what there is to compare them with."""

    symbols: Iterable[str]
    defined: Container[str]
    lacking: Mapping[str, str | None]
    in_library: Container[str] = ()


def coverage_of(
    link: Link, is_linked: bool, library: Mapping[ModuleId, frozenset[str]], lacking: Lacking
) -> Coverage:
    """Of the called functions. `library` has the calls that the table of the C library served."""
    uses = (
        _Uses(
            interface.calls.keys() & interface.declarations.keys(),
            link.program(index).definers,
            lacking.get(interface.platform, {}),
            library.get(id, ()),
        )
        for index, (id, interface) in enumerate(zip(link.ids, link.interfaces, strict=True))
    )
    return _coverage(uses, is_linked)


def variable_coverage(
    link: Link, is_linked: bool, surveys: Mapping[ModuleId, "Survey"], lacking: Lacking
) -> Coverage:
    """Of the declared variables. A snapshot has no survey, so its interface serves."""
    uses = []
    for program in link.programs:
        defined = set(program.definers)
        for index in program.modules:
            interface, survey = link.interfaces[index], surveys.get(link.ids[index])
            defined.update(survey.defined_variables if survey else interface.variables)
            declared = survey.declared_variables if survey else interface.variable_declarations
            uses.append(_Uses(declared, defined, lacking.get(interface.platform, {})))
    return _coverage(uses, is_linked)


def _coverage(uses: Iterable[_Uses], is_linked: bool) -> Coverage:
    sides: dict[str, Side] = {}
    uncompared: dict[str, str] = {}
    for symbols, defined, lacking, in_library in uses:
        for symbol in symbols:
            if is_linked and symbol in defined:
                sides[symbol] = "definition"
            elif not (reason := lacking.get(symbol, _UNKNOWN)):
                sides[symbol] = "header"
            elif symbol in in_library:
                sides[symbol] = "library"
            else:
                uncompared[symbol] = _UNLINKED if symbol in defined else reason
    sides = {symbol: side for symbol, side in sides.items() if symbol not in uncompared}
    return Coverage(frozenset(sides), dict(sorted(uncompared.items())), sides=sides)
