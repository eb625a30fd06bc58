"""Where a linked symbol is written: its calls, or its definition or declaration."""

from collections import defaultdict
from typing import NamedTuple

from attrlint.abi.scalars import Evidence
from attrlint.abi.wording.statements import spell_signature
from attrlint.analysis.calls.evidence import evidence_at
from attrlint.analysis.edges import Edge, call_signatures, edges, is_result_used
from attrlint.analysis.producers import Quirk, has_quirk, is_compiler_made
from attrlint.analysis.source_names import source_names
from attrlint.analysis.symbols import function_named, link_name
from attrlint.analysis.unit import Unit, once_per_unit
from attrlint.ir.model import Call, Site
from attrlint.link.members import Member
from attrlint.model.findings import Location
from attrlint.model.interfaces import Described
from attrlint.model.names import NO_NAMES, SourceNames
from attrlint.model.signatures import Signature


class SiteRequest(NamedTuple):
    """A parameter of a function, or of each of its calls that has some signature."""

    symbol: str
    position: int | None
    call: Signature | None = None
    # Whether it matters that the result is used.
    needs_use: bool = False
    needs_evidence: bool = False


class Place(NamedTuple):
    location: Location
    is_result_used: bool = True
    evidence: Evidence = Evidence()
    names: SourceNames = NO_NAMES
    is_compiled: bool = False
    is_fortran: bool = False


def places(member: Member, request: SiteRequest) -> list[Place]:
    """Where a member has a function, or each of its calls of it with some signature."""
    if member.described:
        return _in_description(member.described, request)
    return member.ask(_in_module, request)


def _in_module(unit: Unit, request: SiteRequest) -> list[Place]:
    position = request.position

    def evidence(site: Site) -> Evidence:
        return evidence_at(unit, site, position) if request.needs_evidence else Evidence()

    if request.call is None:
        callee = function_named(unit, request.symbol)
        is_alias = request.symbol in unit.module.symbols.aliases
        names = source_names(unit, request.symbol if is_alias else callee.name, position)
        location = unit.locate_callee(callee, position)
        return [Place(location, True, evidence(callee), names, is_compiler_made(unit))]
    return [
        Place(
            unit.locate(call, position),
            not request.needs_use or is_result_used(unit, call),
            evidence(call),
            is_compiled=is_compiler_made(unit),
            is_fortran=has_quirk(unit, Quirk.PASSES_BY_REFERENCE),
        )
        for call in calls_to(unit, request.symbol, request.call)
    ]


def _in_description(described: Described, request: SiteRequest) -> list[Place]:
    """Without a line to point at, the place is shown as the signature written out."""
    symbol, interface = request.symbol, described.interface
    is_used = symbol not in interface.ignored_results
    is_compiled = bool(interface.producers)
    if symbol in described.places:
        names = described.names.get((symbol, request.position), NO_NAMES)
        return [Place(described.places[symbol], is_used, names=names, is_compiled=is_compiled)]
    defined = interface.definitions.get(symbol)
    keyword, verb = ("define", "defined") if defined else ("declare", "declared")
    prefix = "call " if request.call else f"{keyword} "
    text, spans = spell_signature(symbol, request.call or defined or interface.declarations[symbol])
    start, end = spans.get(request.position, spans[None])
    location = Location(
        str(described.id),
        message="" if request.call else f"{verb} here",
        excerpt=prefix + text,
        underline=(len(prefix) + start, len(prefix) + end),
        offset=start,
        module=described.id,
        part=described.part,
    )
    return [Place(location, is_used, is_compiled=is_compiled)]


def calls_to(unit: Unit, symbol: str, signature: Signature | None = None) -> list[Call]:
    """The calls of a link name, or those with one of its signatures in the interface, in order."""
    calls = (
        Call(edge.symbol, edge.written, offset)
        for edge in _edges_by_symbol(unit)[symbol]
        for offset in (
            call_signatures(unit, edge).get(signature, ()) if signature else edge.offsets
        )
    )
    return sorted(calls, key=lambda call: call.offset)


@once_per_unit
def _edges_by_symbol(unit: Unit) -> dict[str, list[Edge]]:
    by_symbol = defaultdict(list)
    for edge in edges(unit):
        by_symbol[link_name(edge.symbol, unit)].append(edge)
    return by_symbol
