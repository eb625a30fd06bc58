"""One unit's declaration or definition of a symbol, with its C type."""

import posixpath
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath
from typing import NamedTuple

from attrlint.analysis.calls.places import calls_to
from attrlint.analysis.edges import is_result_used
from attrlint.analysis.symbols import external_variables, functions_by_symbol, locate_variable
from attrlint.analysis.unit import Unit
from attrlint.ir.declared import Mark, read_excerpt
from attrlint.ir.layout import parse_layout
from attrlint.ir.metadata import Node
from attrlint.ir.model import Function, Span
from attrlint.link.members import Member
from attrlint.model.declarations import Declaration
from attrlint.model.findings import Location, SourcePosition
from attrlint.model.source_types import SourceType
from attrlint.source.debug_types import DebugTypes

_INT, _DOUBLE = 32, 64


class Recorded(NamedTuple):
    """As plain data, which a type is not."""

    name: str
    place: Location
    # The node of its type, the text of all that this needs, and the module's data layout.
    type: str
    nodes: str
    layout: str
    is_prototyped: bool = True
    # C89 made it up at a call.
    is_implicit: bool = False


class Uses(NamedTuple):
    calls: tuple[Location, ...]
    # Other than by a call.
    is_mentioned: bool
    is_result_used: bool


class Side(NamedTuple):
    declaration: Declaration
    is_implicit: bool


def side_of(member: Member, symbol: str, is_definition: bool) -> Side | None:
    """A member's declaration of a symbol; None until it has answered, or if it has no type."""
    for recorded in member.ask(_recorded, symbol):
        name, place = recorded.name, recorded.place
        of = _UnitTypes(recorded).read(recorded.type)
        if not recorded.is_prototyped:
            of = _as_called(of) if is_definition else replace(of, params=(), is_variadic=True)
        return Side(Declaration(name, symbol, of, place, is_definition), recorded.is_implicit)
    return None


def uses_of(member: Member, symbol: str) -> Uses:
    return next(iter(member.ask(_uses, symbol)), Uses((), False, False))


def makes_objects_of(member: Member, struct: SourceType) -> bool:
    return bool(member.ask(_objects, (struct.name, struct.bits // 8)))


class _UnitTypes(DebugTypes):
    """A type has no place in IR, so each is at the declaration, with a source line of its own."""

    def __init__(self, recorded: Recorded) -> None:
        super().__init__(read_excerpt(recorded.nodes), parse_layout(recorded.layout), self._at)
        self._declaration = recorded.place

    def _at(self, path: str, line: int, name: str) -> Location:
        at, whole = self._declaration, PurePosixPath(posixpath.normpath(path))
        if at.source_folder and whole.is_relative_to(at.source_folder):
            whole = whole.relative_to(at.source_folder)
        return at._replace(source=SourcePosition(str(whole), line, None))

    def _alias(self, node: Node) -> SourceType:
        alias = super()._alias(node)
        if alias.target.is_record and not alias.target.name:
            alias.target.name = alias.name
        return alias


def _as_called(definition: SourceType) -> SourceType:
    """An old-style definition's type, with its parameters promoted as it receives them."""

    def promoted(of: SourceType) -> SourceType:
        if of.bare.kind == "int" and of.bits < _INT:
            return SourceType("int", "int", bits=_INT, align=_INT, is_signed=True)
        if of.bare.kind == "float" and of.bare.name == "float":
            return SourceType("float", "double", bits=_DOUBLE, align=_DOUBLE)
        return of

    return replace(definition, params=tuple(map(promoted, definition.params)), is_variadic=False)


def _recorded(unit: Unit, symbol: str) -> list[Recorded]:
    # An alias may have another type than what it names.
    if symbol in unit.module.symbols.aliases:
        return []
    function = functions_by_symbol(unit).get(symbol)
    found = list(_of_function(unit, function) if function else _of_variable(unit, symbol))
    return found or [_of_mark(unit, m) for m in unit.module.declared.marks if m.name == symbol][:1]


def _of_function(unit: Unit, function: Function) -> Iterator[Recorded]:
    module = unit.module
    node = module.metadata[module.sites.attachments(function).get("dbg", "")]
    if module.metadata.elements(module.metadata[node.text("type")].text("types")):
        yield _record(unit, node.text("name"), node.text("type"), unit.locate(function))._replace(
            is_prototyped=node.has_flag("DIFlagPrototyped"),
            is_implicit=node.has_flag("DIFlagArtificial"),
        )


def _of_variable(unit: Unit, symbol: str) -> Iterator[Recorded]:
    metadata, variable = unit.module.metadata, external_variables(unit).get(symbol)
    if variable:
        node = metadata[metadata[unit.module.variables.debug(variable)].text("var")]
        if node.text("type"):
            place = locate_variable(unit, variable)._replace(message="")
            yield _record(unit, node.text("name"), node.text("type"), place)


def _of_mark(unit: Unit, mark: Mark) -> Recorded:
    """What nothing uses is not in the IR, so the place is one of the source alone."""
    source, folder = unit.module.declared.position(mark)
    place = unit.locate_span(Span(0, 0))._replace(source=source, source_folder=folder)
    return _record(unit, mark.name, mark.type, place)


def _record(unit: Unit, name: str, of: str, place: Location) -> Recorded:
    return Recorded(name, place, of, unit.module.declared.excerpt(of), unit.types.layout.text)


def _objects(unit: Unit, struct: tuple[str, int]) -> list[bool]:
    return [True] if unit.module.declared.makes_objects_of(*struct) else []


def _uses(unit: Unit, symbol: str) -> list[Uses]:
    calls = calls_to(unit, symbol)
    declared = functions_by_symbol(unit).get(symbol) or external_variables(unit).get(symbol)
    is_mentioned = declared is not None and declared.name in unit.module.symbols.address_taken
    places = tuple(unit.locate(call, None, "called here") for call in calls)
    return [Uses(places, is_mentioned, any(is_result_used(unit, call) for call in calls))]
