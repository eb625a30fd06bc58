"""Match a program's callbacks with its indirect calls, asking modules for what is missing.

A function that some call fits, and a call that some function fits, need nothing more. For the
others, the modules that can add to their slots are read again, round by round. One that has met a
counterpart which does not fit is a suspect, and comes first.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain
from typing import NamedTuple

from attrlint.abi.compare import compare
from attrlint.analysis.callbacks import tracing
from attrlint.analysis.callbacks.graph import (
    Callee,
    Graph,
    Node,
    callee_in,
    carried,
    node_in,
    reachable,
)
from attrlint.analysis.callbacks.memory import struct_of, without_struct_name
from attrlint.analysis.callbacks.slots import (
    Callback,
    IndirectCall,
    Moves,
    Pointers,
    Search,
    next_search,
)
from attrlint.link.members import Member
from attrlint.link.rounds import Link, once_per_link
from attrlint.link.table import Program
from attrlint.model.differences import Difference, Harm
from attrlint.model.signatures import Signature

# What may be read again is measured in declarations and inline functions, which outlast edits.
# A program may spend this many, and a twentieth of its own; on suspects, twice its own.
SPARE_DECLARATIONS = 1500

Wanted = list[tuple[Member, Search]]


class CallSite(NamedTuple):
    member: Member
    call: IndirectCall

    def nodes(self) -> list[Node]:
        return [node_in(self.member, slot) for slot in self.call.through]


class CallbackSite(NamedTuple):
    member: Member
    callback: Callback

    @property
    def callee(self) -> Callee:
        return callee_in(*self)

    def nodes(self) -> list[Node]:
        return [node_in(self.member, slot) for slot in self.callback.into]


class Definition(NamedTuple):
    """A function's signature, and the member that shows it."""

    member: Member
    signature: Signature


def says_nothing(declared: Signature) -> bool:
    """Whether it is `void f()` or `f(...)`, which front ends declare for the address alone."""
    return declared.is_unprototyped or not (declared.params or declared.result.parts)


def finished_searches(link: Link) -> list["ProgramSearch"]:
    """One for each program with an indirect call. None until all the answers are in."""
    searches = _searches(link)
    for search in searches:
        search.advance()
    return [] if link.must_wait() else searches


@once_per_link
def _searches(link: Link) -> list["ProgramSearch"]:
    def has_calls(program: Program) -> bool:
        return any(found.calls for m in program.members if (found := m.fact(Pointers)))

    return [ProgramSearch(program) for program in link.programs if has_calls(program)]


class ProgramSearch:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.graph = Graph()
        self.pointers = {m: found for m in program.members if (found := m.fact(Pointers))}
        self.calls = [
            CallSite(m, call) for m, found in self.pointers.items() for call in found.calls
        ]
        self.callbacks = [
            CallbackSite(member, callback)
            for member, found in self.pointers.items()
            for callback in found.callbacks
        ]
        self.unmatched_calls = [site for site in self.calls if not site.call.proved]
        self.unmatched_callbacks = self.callbacks
        # How many searches were left out for their cost.
        self.left_out = 0
        self.definitions = cache(self._definitions)
        size = sum(map(_weight, program.members))
        self._to_explore, self._to_confirm = (
            SPARE_DECLARATIONS + n for n in (size // 20, 2 * size)
        )
        # Calls that differ only in their slots are judged once, by a number that they share.
        kinds: dict[tuple[Signature, bool], int] = {}
        self._kind = {
            site: kinds.setdefault((site.call.signature, site.call.is_result_used), len(kinds))
            for site in self.calls
        }
        self._one_of_kind = {kind: site for site, kind in self._kind.items()}
        self._fitting: defaultdict[Callee, dict[int, bool]] = defaultdict(dict)
        self._calls_at: defaultdict[Node, list[CallSite]] = defaultdict(list)
        # For each slot whose contents reach some call, the kinds of those calls.
        self._kinds_reached: dict[Node, set[int]] = {}
        self._searched: defaultdict[Search, set[Member]] = defaultdict(set)
        self._readers: defaultdict[Search, dict[Member, None]] = defaultdict(dict)
        self._with_struct = cache(self._find_struct)
        self._asked: Wanted | None = []
        for site in self.calls:
            for node in site.nodes():
                self._calls_at[node].append(site)
                self.graph.add_read(node)
                self._note_reader(site.member, node)
        for member, found in self.pointers.items():
            self._add(member, found.found)
        for member, callback in self.callbacks:
            self.graph.add_callback(member, callback)
        filled = (node.slot.whole() for node in self.graph.filled if node.slot.kind == "field")
        self._nameless = {field for field in filled if not struct_of(field)}

    def advance(self) -> None:
        """Take in the last round's answers, and ask for what is still missing."""
        if self._asked is None:
            return
        for member, question in self._asked:
            if (tracing.search, question) not in member.answers:
                member.ask(tracing.search, question)
                return
        for member, question in self._asked:
            self._searched[question].add(member)
            for found in member.ask(tracing.search, question):
                self._add(member, found)
        self.graph.spread()
        kinds_at = {at: {self._kind[c] for c in calls} for at, calls in self._calls_at.items()}
        self._kinds_reached = carried(kinds_at, self.graph.backward)
        self.unmatched_calls = [s for s in self.unmatched_calls if not self._has_fitting_callee(s)]
        self.unmatched_callbacks = [s for s in self.unmatched_callbacks if self._lacks_a_call(s)]
        self._asked = self._next_round() or None
        for member, question in self._asked or ():
            member.ask(tracing.search, question)

    def _next_round(self) -> Wanted:
        callbacks = [site for site in self.unmatched_callbacks if not site.callback.is_doubtful]
        suspects = self.missing_onward(
            n for s in callbacks if any(map(self._kinds_reached.get, s.nodes())) for n in s.nodes()
        )
        suspects += self.missing_backward(
            n for s in self.unmatched_calls if any(self.callees(s)) for n in s.nodes()
        )
        wanted, self._to_confirm, self.left_out = _affordable(suspects, self._to_confirm)
        if not wanted:
            others = self.missing_onward(node for site in callbacks for node in site.nodes())
            others += self.missing_backward(
                n for site in self.unmatched_calls for n in site.nodes()
            )
            wanted, self._to_explore, self.left_out = _affordable(others, self._to_explore)
        return wanted

    def callees(self, site: CallSite) -> Iterator[Callee]:
        """The functions that reach a call and have a signature to compare."""
        held = (thing for node in site.nodes() for thing in self.graph.holds.get(node, ()))
        return (thing for thing in held if isinstance(thing, Callee) and self.definitions(thing))

    def is_called(self, node: Node) -> bool:
        return node in self._calls_at

    def calls_reached(self, site: CallbackSite) -> list[CallSite]:
        starts = [node for node in site.nodes() if node in self._kinds_reached]
        nodes = reachable(reversed(starts), self.graph.onward)
        return list(dict.fromkeys(call for node in nodes for call in self._calls_at.get(node, ())))

    def _kinds_reached_by(self, site: CallbackSite) -> Iterator[int]:
        return chain.from_iterable(self._kinds_reached.get(node, ()) for node in site.nodes())

    def harmful(self, call: IndirectCall, callee: Callee) -> tuple[Definition, list[Difference]]:
        """What goes wrong when a call reaches a function, by the closest of its definitions."""
        verdicts = [
            (
                definition,
                [
                    difference
                    for difference in compare(
                        call.signature, definition.signature, self.program.target
                    )
                    if difference.harm >= Harm.WARNING
                    if call.is_result_used or not difference.if_result_used
                ],
            )
            for definition in self.definitions(callee)
        ]
        return min(verdicts, key=lambda verdict: len(verdict[1]))

    def fits(self, site: CallSite, callee: Callee) -> bool:
        known, kind = self._fitting[callee], self._kind[site]
        if kind not in known:
            known[kind] = not self.harmful(site.call, callee)[1]
        return known[kind]

    def missing_onward(self, starts: Iterable[Node]) -> Wanted:
        """The searches that have not been made, of where the contents of some slots go."""
        nodes = list(reachable(starts, self.graph.onward))
        missing = self._missing((node.scope, next_search(node.slot, "uses")) for node in nodes)
        # A table whose type has no name may be read as any struct of its layout.
        tables = self._nameless.intersection(node.slot.whole() for node in nodes)
        fields = (q.slot for q in self._readers if without_struct_name(q.slot) in tables)
        bases = [node for node in nodes if node.slot.base]
        read = (Node(None, field) for field in fields if struct_of(field))
        return missing + self.missing_backward(chain(bases, read))

    def missing_backward(self, starts: Iterable[Node]) -> Wanted:
        """The searches that have not been made, of what is put in some slots."""
        wanted: list[tuple[Member | None, Search | None]] = []
        for node in self.graph.sources_of(starts):
            wanted.append((node.scope, next_search(node.slot, "sources")))
            is_named_field = node.slot.kind == "field" and struct_of(node.slot)
            if is_named_field and without_struct_name(node.slot.whole()) in self._nameless:
                wanted.append((None, Search(node.slot.whole(), "objects")))
        return self._missing(wanted)

    def _missing(self, wanted: Iterable[tuple[Member | None, Search | None]]) -> Wanted:
        return [
            (member, question)
            for scope, question in dict.fromkeys(wanted)
            if question
            for member in ([scope] if scope else self._who_knows(question))
            if member in self.pointers and member not in self._searched[question]
        ]

    def _who_knows(self, question: Search) -> Iterable[Member]:
        """The members that can add to a search of a slot which is not local."""
        (kind, name, *_), of = question
        if kind == "field":
            struct = struct_of(question.slot)
            return self._readers[question] if of == "objects" else self._with_struct(struct)
        definers, users = self.program.winners(name), self.program.users.get(name, [])
        if kind == "memory":
            is_constant = any(
                (v := m.variable(name)) and v.is_constant for m in (*definers, *users)
            )
            return () if is_constant and of == "sources" else dict.fromkeys((*definers, *users))
        if (kind == "parameter") == (of == "uses"):
            return definers
        callers = (member for member in definers if name in member.interface.self_called)
        return dict.fromkeys((*callers, *(member for member in users if member.calls(name))))

    def _find_struct(self, name: str) -> list[Member]:
        return [m for m, found in self.pointers.items() if name and f"\n{name}\n" in found.structs]

    def _add(self, member: Member, found: Moves) -> None:
        self.graph.add_moves(member, found)
        for question in found.searches:
            self._searched[question].add(member)
        for source, _ in found.moves:
            self._note_reader(member, node_in(member, source))

    def _note_reader(self, member: Member, node: Node) -> None:
        if node.slot.kind == "field":
            self._readers[Search(node.slot.whole(), "objects")][member] = None

    def _has_fitting_callee(self, site: CallSite) -> bool:
        return any(self.fits(site, callee) for callee in self.callees(site))

    def _lacks_a_call(self, site: CallbackSite) -> bool:
        callee = site.callee
        calls = (self._one_of_kind[kind] for kind in self._kinds_reached_by(site))
        return bool(self.definitions(callee)) and not any(self.fits(call, callee) for call in calls)

    def _definitions(self, callee: Callee) -> list[Definition]:
        """Those that a linker may choose; else what a header or a declaration says."""
        scope, symbol = callee
        if scope:
            return [Definition(scope, self.pointers[scope].local_functions[symbol][0])]
        users = self.program.users.get(symbol, [])
        for members in (self.program.winners(symbol), [m.header for m in users if m.header]):
            defined = ((member, member.interface.definitions.get(symbol)) for member in members)
            if found := [
                Definition(member, signature) for member, signature in defined if signature
            ]:
                return found
        declared = ((member, member.function(symbol)) for member in users)
        return [Definition(member, s) for member, s in declared if s and not says_nothing(s)]


def _weight(member: Member) -> int:
    return 1 + len(member.interface.declarations) + len(member.interface.weak)


def _affordable(wanted: Wanted, budget: int) -> tuple[Wanted, int, int]:
    """The searches that a budget allows, cheapest first; what is left of it; how many it stops."""
    members: defaultdict[Search, set[Member]] = defaultdict(set)
    for member, question in wanted:
        members[question].add(member)
    chosen, read = set(), set[Member]()
    for question in sorted(members, key=lambda question: sum(map(_weight, members[question]))):
        if (cost := sum(map(_weight, members[question] - read))) <= budget:
            budget -= cost
            read |= members[question]
            chosen.add(question)
    return (
        [request for request in dict.fromkeys(wanted) if request[1] in chosen],
        budget,
        len(members) - len(chosen),
    )
