"""Which declarations are worth comparing. No module is read again to tell that."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from attrlint.analysis.symbols import (
    external_variables,
    functions_by_symbol,
    is_external_declaration,
    link_name,
)
from attrlint.analysis.unit import Unit
from attrlint.link.members import Member
from attrlint.link.table import Pair, Program
from attrlint.model.findings import Location

# The prefixes of C++ symbols, whose types are part of their names.
_MANGLED = ("_Z", "?")


class Written(NamedTuple):
    """Where a C unit has its declarations. Of headers, only a compilation database tells."""

    # For each symbol, its header; empty for the unit's own file.
    declarations: Mapping[str, str]
    # For each symbol that the unit defines, a header of its own that declares it.
    homes: Mapping[str, str]
    included: frozenset[str] = frozenset()
    # The bits of the struct or union at each `HEADER:LINE`.
    record_sizes: Mapping[str, int] = {}
    # A digest of the type of what the unit's own file declares or defines, where one can be made.
    outlines: Mapping[str, str] = {}


def written(unit: Unit) -> Written | None:
    module = unit.module
    if not (module.debug.is_present and module.declared.sources):
        return None
    if unit.origin.included:
        return _with_headers(unit)
    declared = module.declared
    own = (name for name, file in declared.functions() if declared.path(file) in declared.sources)
    return Written({link_name(name, unit): "" for name in own if _is_external(unit, name)}, {})


def suspects(program: Program) -> Iterator[list[Pair]]:
    """The pairs to compare, grouped by a common declaration, so the first may stand for all."""
    groups: defaultdict[object, list[Pair]] = defaultdict(list)
    disputes = cache(_disputed_records)
    for user in program.members:
        own = user.fact(Written)
        if own is None:
            continue
        for symbol, header in own.declarations.items():
            for definer in program.winners(symbol):
                other = definer.fact(Written)
                if other is None or definer is user:
                    continue
                disputed = disputes(user, definer)
                is_alike = own.outlines.get(symbol, "") == other.outlines.get(symbol)
                if disputed or not (is_alike or header in other.included):
                    pair = Pair(symbol, user, definer, program.target)
                    groups[symbol, header or user, definer, disputed].append(pair)
    yield from groups.values()


def is_from_source(member: Member) -> bool:
    """Whether it is a unit of a compilation database."""
    own = member.fact(Written)
    return bool(own and own.included)


def source_line(place: Location) -> object:
    """What is equal for one line of source, in whichever unit it was seen."""
    if place.source is None:
        return place
    return os.path.normpath(Path(place.source_folder, place.source.path)), place.source.line


def _with_headers(unit: Unit) -> Written:
    declared, included = (
        unit.module.declared,
        frozenset(map(os.path.realpath, unit.origin.included)),
    )
    path = cache(lambda file: os.path.realpath(declared.path(file)))
    found = [(mark.name, mark.file) for mark in declared.marks]
    found += (function for function in declared.functions() if _is_external(unit, function[0]))
    declarations, homes = {}, {}
    for name, file in found:
        header = "" if declared.path(file) in declared.sources else path(file)
        if header and header not in included:
            continue
        if not _is_defined(unit, name):
            declarations[link_name(name, unit)] = header
        elif header:
            homes[name] = header
    sizes = {
        f"{path(file)}:{line}": bits
        for file, line, bits in declared.record_sizes()
        if declared.path(file) not in declared.sources
    }
    return Written(declarations, homes, included, sizes, dict(_outlines(unit, declarations)))


def _outlines(unit: Unit, declarations: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Each symbol with a digest of its type.

    Most redeclarations are copies of their definitions, and so need no request.
    """
    module, own = unit.module, {symbol for symbol, header in declarations.items() if not header}
    types = {mark.name: mark.type for mark in module.declared.marks if mark.name in own}
    for symbol, variable in external_variables(unit).items():
        if variable.has_initialiser:
            pair = module.metadata[module.variables.debug(variable)]
            types[symbol] = module.metadata[pair.text("var")].text("type")
    for symbol, function in functions_by_symbol(unit).items():
        if (function.is_definition or symbol in own) and not symbol.startswith(_MANGLED):
            node = module.metadata[module.sites.attachments(function).get("dbg", "")]
            if node.kind:
                types[symbol] = node.text("type") if node.has_flag("DIFlagPrototyped") else ""
    for symbol, of in types.items():
        if outline := module.declared.outline(of):
            yield symbol, outline


def _is_external(unit: Unit, name: str) -> bool:
    function = unit.module.functions.get(name)
    return bool(function and is_external_declaration(function) and not name.startswith(_MANGLED))


def _is_defined(unit: Unit, name: str) -> bool:
    if function := unit.module.functions.get(name):
        return not is_external_declaration(function)
    variable = unit.module.variables.get(name)
    return variable.has_initialiser if variable else name in unit.module.symbols.aliases


def _disputed_records(user: Member, definer: Member) -> frozenset[tuple[str, int]]:
    """The structs that two units give different sizes, as macros or flags can do."""
    own, other = user.fact(Written), definer.fact(Written)
    assert own and other
    sizes = other.record_sizes
    return frozenset(
        (place, bits) for place, bits in own.record_sizes.items() if sizes.get(place, bits) != bits
    )
