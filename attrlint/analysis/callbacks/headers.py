"""Compare the functions that a program hands to a library with the types in its header."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from attrlint.abi.scalars import Evidence, weigh
from attrlint.analysis.callbacks import tracing
from attrlint.analysis.callbacks.graph import Node, reachable
from attrlint.analysis.callbacks.mismatches import Stored, stored_at
from attrlint.analysis.callbacks.search import CallbackSite, Definition, ProgramSearch
from attrlint.analysis.callbacks.slots import Search, Slot
from attrlint.analysis.calls.linked import against_header
from attrlint.analysis.calls.places import Place, SiteRequest, places
from attrlint.link.table import Program
from attrlint.model.declarations import CallbackSlot
from attrlint.model.differences import Difference, Harm
from attrlint.targets import Target


class HeaderMismatch(NamedTuple):
    difference: Difference
    symbol: str
    defined: Place
    stored: Stored
    slot: CallbackSlot


def header_mismatches(program: Program) -> Iterator[HeaderMismatch]:
    """A function is at fault if it fits none of the header's slots that it reaches."""
    slots = _slots_of(program)
    if not slots:
        return
    search = _filled(program, slots)
    for site in search.callbacks:
        nodes = reachable(site.nodes(), search.graph.onward)
        verdicts = [
            (slot, definition, _harmful(slot, definition, program.target))
            for node in nodes
            for slot in slots.get(node, ())
            for definition in search.definitions(site.callee)
        ]
        if verdicts and all(found for *_, found in verdicts) and not site.callback.is_doubtful:
            yield from _placed(site, *verdicts[0], program.target)


def _slots_of(program: Program) -> dict[Node, list[CallbackSlot]]:
    """Where the program has the library's own code, its real calls are compared instead."""
    headers = dict.fromkeys(member.header for member in program.members)
    slots = defaultdict(list)
    for callback in (
        callback
        for header in headers
        if header and header.source
        for callback in header.source.callbacks
    ):
        if not any(member.described is None for member in program.winners(callback.symbol)):
            slots[Node(None, _slot_of(callback))].append(callback)
    return slots


def _slot_of(callback: CallbackSlot) -> Slot:
    if not callback.position:
        return Slot("memory", callback.symbol, offset=callback.offset or 0)
    parameter = Slot("parameter", callback.symbol, position=callback.position)
    if callback.offset is None:
        return parameter
    return Slot("behind", offset=callback.offset, base=parameter)


def _filled(program: Program, slots: dict[Node, list[CallbackSlot]]) -> ProgramSearch:
    """The program's graph, with all that the header's users put in its slots."""
    search = ProgramSearch(program)
    for node in slots:
        search.graph.add_read(node)
    for whole in dict.fromkeys(node.slot.base or node.slot.whole() for node in slots):
        for user in program.users.get(whole.name, ()):
            for found in user.ask(tracing.search, Search(whole, "sources")):
                search.graph.add_moves(user, found)
    search.graph.spread()
    return search


def _harmful(slot: CallbackSlot, definition: Definition, target: Target | None) -> list[Difference]:
    """The harmful differences between a function and its slot.

    Beside a tag, as in Python's tables of methods, a function may take more parameters.
    """
    if slot.is_tagged and len(definition.signature.params) > len(slot.signature.params):
        return []
    found = against_header(slot.signature, definition.signature, target, is_defined=True)
    return [difference for difference in found if difference.harm >= Harm.WARNING]


def _placed(
    site: CallbackSite,
    slot: CallbackSlot,
    definition: Definition,
    differences: list[Difference],
    target: Target | None,
) -> Iterator[HeaderMismatch]:
    """The first difference that the function's body does not excuse, where it is handed on."""
    symbol, handovers = site.callback.symbol, stored_at(site)
    for difference in differences:
        wanted = SiteRequest(symbol, difference.callee_position, needs_evidence=True)
        for defined in places(definition.member, wanted):
            weighed = weigh(difference, Evidence(), defined.evidence, target)
            if weighed.harm >= Harm.WARNING:
                yield from (HeaderMismatch(weighed, symbol, defined, at, slot) for at in handovers)
                return
