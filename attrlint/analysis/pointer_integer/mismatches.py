"""Calls that pass a number for a pointer or the reverse, with what both bodies show of it."""

from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

from attrlint.abi.libc import dereferenced_positions
from attrlint.analysis.calls.c_library import misdeclared_calls
from attrlint.analysis.calls.linked import differing_calls
from attrlint.analysis.calls.places import SiteRequest, calls_to, places
from attrlint.analysis.edges import edges
from attrlint.analysis.given_constants import Constants
from attrlint.analysis.pointer_integer.evidence import (
    Argument,
    PointerIntegerMismatch,
    Usage,
    argument_at,
    crossings,
    cuts_address,
    usage_at,
)
from attrlint.analysis.symbols import function_named
from attrlint.analysis.unit import Unit, once_per_unit
from attrlint.link.members import Member
from attrlint.link.rounds import Link, once_per_link
from attrlint.model.names import NO_NAMES
from attrlint.model.signatures import Signature


class CrossedCall(NamedTuple):
    symbol: str
    crossing: PointerIntegerMismatch
    argument: Argument
    usage: Usage


class _Question(NamedTuple):
    symbol: str
    call: Signature
    crossing: PointerIntegerMismatch
    tags: Constants = ()
    # Of a header's pointers, only a struct's address has a usage.
    wants_struct: bool = False


@once_per_unit
def crossed_calls(unit: Unit) -> list[CrossedCall]:
    found: list[CrossedCall] = []
    for edge in edges(unit):
        callee = edge.callee
        if edge.is_plain or not callee.is_definition or edge.written.same_type(callee.shape):
            continue
        signatures = unit.signature(edge.written), unit.signature(callee.shape)
        for crossing in crossings(*signatures, unit.target):
            usage_given = cache(partial(usage_at, unit, callee, crossing))
            if not usage_given(()):
                continue
            for call in edge.calls():
                argument = argument_at(unit, call, crossing)
                if argument and (usage := usage_given(argument.tags)):
                    found.append(CrossedCall(edge.symbol, crossing, argument, usage))
    return found + list(_library_calls(unit))


def _library_calls(unit: Unit) -> Iterator[CrossedCall]:
    for edge, call, expected in misdeclared_calls(unit):
        written = unit.signature(edge.written)
        for crossing in crossings(written, expected, unit.target):
            is_dereferenced = crossing.callee_position in dereferenced_positions(edge.symbol)
            is_shown = is_dereferenced or cuts_address(written, expected, crossing)
            if is_shown and (argument := argument_at(unit, call, crossing)):
                usage = Usage(
                    (unit.locate_callee(edge.callee, crossing.position),), False, NO_NAMES
                )
                yield CrossedCall(edge.symbol, crossing, argument, usage)


@once_per_link
def linked_crossed_calls(link: Link) -> list[CrossedCall]:
    """The same across the link. The callees are read first, as there are fewer."""
    found: list[CrossedCall] = []
    for (symbol, user, definer, target), call, defined in differing_calls(link):
        for crossing in crossings(call, defined, target):
            question = _Question(symbol, call, crossing, (), definer.role == "header")
            if _usages(definer, question):
                for argument in user.ask(_arguments, question):
                    usages = _usages(definer, question._replace(tags=argument.tags))
                    found += (CrossedCall(symbol, crossing, argument, usage) for usage in usages)
    return found


def _usages(definer: Member, question: _Question) -> list[Usage]:
    """What a definition does with the parameter, or what an input without bodies says of it."""
    described, (symbol, call, crossing, *_) = definer.described, question
    if described is None:
        return definer.ask(_usages_in_body, question)
    position = crossing.callee_position
    size = dict(described.struct_sizes.get(symbol, ())).get(position, 0)
    is_number = (symbol, position) in described.numbers
    if not (
        size or is_number or cuts_address(call, described.interface.definitions[symbol], crossing)
    ):
        return []
    found = places(definer, SiteRequest(symbol, position))
    return [Usage((place.location,), False, place.names, size) for place in found]


def _usages_in_body(unit: Unit, question: _Question) -> list[Usage]:
    usage = usage_at(unit, function_named(unit, question.symbol), question.crossing, question.tags)
    return [usage] if usage else []


def _arguments(unit: Unit, question: _Question) -> list[Argument]:
    symbol, signature, crossing, _, wants_struct = question
    calls = calls_to(unit, symbol, signature)
    return [found for call in calls if (found := argument_at(unit, call, crossing, wants_struct))]
