"""Which of the functions and calls that found no match are at fault, and where they are written.

A slot may hold functions of several types, from which the code picks by a tag. So a function is at
fault only if no call that it reaches fits it, and a call only if no function that reaches it does.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from attrlint.abi.scalars import Evidence, weigh
from attrlint.analysis.callbacks.graph import Callee, Node, reachable
from attrlint.analysis.callbacks.search import (
    CallbackSite,
    CallSite,
    ProgramSearch,
    finished_searches,
)
from attrlint.analysis.callbacks.slots import Callback, IndirectCall
from attrlint.analysis.callbacks.tracing import tracer
from attrlint.analysis.callbacks.values import Handover
from attrlint.analysis.calls.evidence import evidence_at
from attrlint.analysis.calls.places import SiteRequest, places
from attrlint.analysis.given_constants import Constants, Given, constants_of
from attrlint.analysis.producers import is_compiler_made
from attrlint.analysis.symbols import locate_variable
from attrlint.analysis.unit import Unit
from attrlint.link.members import Member
from attrlint.link.rounds import Link, once_per_link
from attrlint.model.differences import Difference, Harm
from attrlint.model.findings import Location
from attrlint.model.names import SourceNames
from attrlint.model.results import Unfinished

_MANY = 8


class Stored(NamedTuple):
    """Where a function's address is handed on."""

    at: Location
    # If it is an argument: its position, the function that gets it, and the call's constants.
    position: int | None = None
    receiver: str | None = None
    tags: Constants = ()


class Called(NamedTuple):
    at: Location
    evidence: Evidence
    # Whether a branch stands between its function's entry and the call.
    is_guarded: bool
    is_compiled: bool


class PointerMismatch(NamedTuple):
    """A function reaches an indirect call that does not fit it."""

    difference: Difference
    symbol: str
    names: SourceNames
    defined: Location
    stored: Stored
    called: Called
    # Otherwise the function is the odd one out.
    is_call_at_fault: bool


class _CallRequest(NamedTuple):
    call: IndirectCall
    position: int | None = None
    # Leaves out the calls in that function which these arguments lead past.
    receiver: str | None = None
    tags: Constants = ()


def pointer_mismatches(link: Link) -> list[PointerMismatch]:
    return [mismatch for _, found, _ in _verdicts(link) for mismatch in found]


def compared_calls(link: Link) -> Counter[Member]:
    """How many of each member's indirect calls were found to fit a callee, or were reported."""
    counts: Counter[Member] = Counter()
    for search, _, reported in _verdicts(link):
        unmatched = set(search.unmatched_calls) - reported
        for site in search.calls:
            if site not in unmatched:
                counts[site.member] += search.pointers[site.member].calls[site.call]
    return counts


def unfinished_searches(link: Link) -> list[Unfinished]:
    """One for each program whose function pointers were not followed to their end."""
    return [
        Unfinished(
            str(search.calls[0].member.id), None, f"function pointers in {search.left_out:,} places"
        )
        for search in finished_searches(link)
        if search.left_out
    ]


@once_per_link
def _verdicts(link: Link) -> list[tuple[ProgramSearch, list[PointerMismatch], set[CallSite]]]:
    """For each program, its mismatches and the calls that they are about."""
    judges = {search: _CallJudge(search) for search in finished_searches(link)}
    return [(search, list(judge.mismatches()), judge.reported) for search, judge in judges.items()]


def called_at(site: CallSite, position: int | None = None) -> list[Called]:
    return site.member.ask(_called, _CallRequest(site.call, position))


def stored_at(site: CallbackSite) -> list[Stored]:
    return site.member.ask(_stored, site.callback)


class _CallJudge:
    def __init__(self, search: ProgramSearch) -> None:
        self._search = search
        self._graph = search.graph
        self.reported: set[CallSite] = set()
        self._unmatched_calls = set(search.unmatched_calls)
        self._stored_functions = {site.callee for site in search.callbacks}
        self._callbacks_at: dict[Node, list[CallbackSite]] = {}
        for site in search.callbacks:
            for node in site.nodes():
                self._callbacks_at.setdefault(node, []).append(site)

    def mismatches(self) -> Iterator[PointerMismatch]:
        explained: set[CallSite] = set()
        for site in self._search.unmatched_callbacks:
            calls = self._search.calls_reached(site)
            if calls and self._is_function_at_fault(site, calls):
                explained.update(calls)
                for mismatch in self._of_function(site, calls):
                    self.reported.update(calls)
                    yield mismatch
        for call in self._search.unmatched_calls:
            if call not in explained and any(self._search.callees(call)):
                for mismatch in self._of_call(call):
                    self.reported.add(call)
                    yield mismatch

    def _is_function_at_fault(self, site: CallbackSite, calls: list[CallSite]) -> bool:
        """Where one call fits none of its functions, it is the call that is reported."""
        search, (_, callback) = self._search, site
        if callback.is_doubtful or any(callback.symbol in call.proved for _, call in calls):
            return False
        nodes = list(reachable(site.nodes(), self._graph.onward))
        if self._is_only_passed(site, calls) and not search.missing_onward(nodes):
            return True
        fits_nothing = self._unmatched_calls.issuperset(calls)
        ends = (*site.nodes(), *(node for call in calls for node in call.nodes()))
        if any(node.slot.is_in_union for node in ends) or search.missing_onward(nodes):
            return self._is_odd_one_out(site)
        if self._may_leave([site]):
            is_certain = fits_nothing and not any(map(self._is_open, calls))
            return self._is_odd_one_out(site) or (is_certain and len(calls) > 1)
        count = sum(search.pointers[member].calls[call] for member, call in calls)
        return not fits_nothing or count > 1

    def _is_odd_one_out(self, site: CallbackSite) -> bool:
        """Whether many other functions in its slot all have one type, so that it is no `void *`."""
        for node in site.nodes():
            others = [other for other in self._callbacks_at[node] if other.callee != site.callee]
            types = {tuple(d.signature for d in self._search.definitions(o.callee)) for o in others}
            if len(others) >= _MANY and len(types) == 1 and not node.slot.is_in_union:
                return True
        return False

    def _is_only_passed(self, site: CallbackSite, calls: list[CallSite]) -> bool:
        """Whether a function goes from parameter to parameter, all the way to some call."""
        passed = {
            node: [to for to in self._graph.onward.get(node, ()) if to.slot.kind == "parameter"]
            for node in reachable(site.nodes(), self._graph.onward)
        }
        starts = (node for node in site.nodes() if node.slot.kind == "parameter")
        return not set(reachable(starts, passed)).isdisjoint(n for c in calls for n in c.nodes())

    def _of_function(self, site: CallbackSite, calls: list[CallSite]) -> Iterator[PointerMismatch]:
        member, call = min(calls, key=lambda c: len(self._search.harmful(c.call, site.callee)[1]))
        is_passed = self._is_only_passed(site, [CallSite(member, call)])
        for stored in stored_at(site):
            stored = stored if is_passed else stored._replace(receiver=None)
            request = _CallRequest(call, None, stored.receiver, stored.tags)
            yield from self._placed(site.callee, member, request, stored, is_once=True)

    def _of_call(self, site: CallSite) -> Iterator[PointerMismatch]:
        search = self._search
        nodes = list(reachable(site.nodes(), self._graph.backward))
        if any(node.slot.is_in_union for node in nodes) or search.missing_backward(nodes):
            return
        origins = [origin for node in nodes for origin in self._callbacks_at.get(node, ())]
        origins = [origin for origin in dict.fromkeys(origins) if search.definitions(origin.callee)]
        fitting = [
            other
            for origin in origins
            for other in search.calls_reached(origin)
            if search.fits(other, origin.callee)
        ]
        is_doubtful = any(origin.callback.is_doubtful for origin in origins)
        if (fitting or is_doubtful or self._may_leave(origins)) and self._is_open(site):
            return
        # A function with calls of several types picks one by a tag.
        neighbours = (other for other in dict.fromkeys(fitting) if other.member is site.member)
        choosers = {called.at.function for other in neighbours for called in called_at(other)}
        origin = min(origins, key=lambda o: len(search.harmful(site.call, o.callee)[1]))
        for stored in stored_at(origin)[:1]:
            request = _CallRequest(site.call)
            for found in self._placed(origin.callee, site.member, request, stored):
                if not (found.called.is_guarded and found.called.at.function in choosers):
                    # That other calls fit the function leaves room for a tag.
                    harm = Harm.WARNING if fitting else found.difference.harm
                    difference = found.difference._replace(harm=harm)
                    yield found._replace(difference=difference, is_call_at_fault=True)

    def _placed(
        self,
        callee: Callee,
        caller: Member,
        request: _CallRequest,
        stored: Stored,
        is_once: bool = False,
    ) -> Iterator[PointerMismatch]:
        """The differences that the code on both sides does not excuse, at one call or at each."""
        definition, differences = self._search.harmful(request.call, callee)
        for difference in differences:
            wanted = SiteRequest(callee.symbol, difference.callee_position, needs_evidence=True)
            headers = places(definition.member, wanted)
            calls = caller.ask(_called, request._replace(position=difference.position))
            for header in headers:
                for called in calls[: 1 if is_once else None]:
                    target = self._search.program.target
                    weighed = weigh(difference, called.evidence, header.evidence, target)
                    if weighed.harm >= Harm.WARNING:
                        yield PointerMismatch(
                            weighed,
                            callee.symbol,
                            header.names,
                            header.location,
                            stored,
                            called,
                            False,
                        )

    def _may_leave(self, origins: Iterable[CallbackSite]) -> bool:
        """Whether some functions may be called by code that was not seen."""
        starts = {node: None for origin in origins for node in origin.nodes()}
        for node in reachable(starts, self._graph.onward):
            kind, name, is_local, *_ = node.slot
            is_unread = not (self._graph.onward.get(node) or self._search.is_called(node))
            if (
                kind == "unknown"
                or node.slot.is_in_union
                or (kind == "parameter" and not (is_local or name in self._search.program.definers))
                or (is_unread and (node.slot.base or (kind == "field" and node not in starts)))
            ):
                return True
        return False

    def _is_open(self, site: CallSite) -> bool:
        """Whether functions that were not seen may reach a call."""
        graph = self._graph
        for node in graph.sources_of(site.nodes()):
            is_fed = node in graph.filled or graph.backward.get(node) or node.slot.kind == "address"
            owner = Callee(node.scope, node.slot.name)
            is_called_back = node.slot.kind == "parameter" and owner in self._stored_functions
            held = graph.holds.get(node, ())
            has_stranger = any(
                isinstance(t, Callee) and not self._search.definitions(t) for t in held
            )
            if not is_fed or is_called_back or has_stranger or node.slot.kind == "unknown":
                return True
        return False


def _stored(unit: Unit, callback: Callback) -> list[Stored]:
    found = []
    for site in tracer(unit).callbacks[callback]:
        if not isinstance(site, Handover):
            found.append(Stored(locate_variable(unit, site)))
        elif call := site.instruction.call:
            position = site.operand + 1
            found.append(
                Stored(unit.locate(call, position), position, call.callee, constants_of(unit, call))
            )
        else:
            found.append(Stored(unit.locate_instruction(site.instruction)))
    return found


def _called(unit: Unit, request: _CallRequest) -> list[Called]:
    found = []
    for call in tracer(unit).calls[request.call]:
        flow = unit.flow.at(call.offset)
        tags = request.tags if flow and flow.function.name == request.receiver else ()
        if flow and Given(unit, flow.function, tags).can_run(call.offset):
            at, evidence = (
                unit.locate(call, request.position),
                evidence_at(unit, call, request.position),
            )
            found.append(
                Called(
                    at,
                    evidence,
                    not flow.blocks.on_every_path([call.offset]),
                    is_compiler_made(unit),
                )
            )
    return found
