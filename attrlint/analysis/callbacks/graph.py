"""The slots of a whole program, joined: which functions reach which indirect calls."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from math import gcd
from typing import NamedTuple

from attrlint.analysis.callbacks.slots import CELLS, Callback, Moves, Slot
from attrlint.link.members import Member


class Node(NamedTuple):
    """A slot, with its module if its name is local."""

    scope: Member | None
    slot: Slot

    def of(self, slot: Slot) -> "Node":
        """Another slot that the same module names."""
        return node_in(self.scope, slot)


class Callee(NamedTuple):
    """A function, with its module if its name is local."""

    scope: Member | None
    symbol: str


def node_in(member: Member | None, slot: Slot) -> Node:
    return Node(member if slot.is_local else None, slot)


def callee_in(member: Member, callback: Callback) -> Callee:
    return Callee(member if callback.is_local else None, callback.symbol)


class Graph:
    """Moves between slots, and what each slot can hold as a result. It only grows."""

    def __init__(self) -> None:
        self.onward: defaultdict[Node, dict[Node, None]] = defaultdict(dict)
        self.backward: defaultdict[Node, dict[Node, None]] = defaultdict(dict)
        # Functions, and the cells whose addresses it holds.
        self.holds: defaultdict[Node, set[Callee | Node]] = defaultdict(set)
        # The slots that a callback is put in directly.
        self.filled: set[Node] = set()
        self._relative: defaultdict[Node, list[Node]] = defaultdict(list)
        self._cells: defaultdict[Node, list[Node]] = defaultdict(list)
        self._strided: defaultdict[Node, list[Node]] = defaultdict(list)
        self._known: set[tuple[Node, bool]] = set()
        self._arriving: defaultdict[Node, set[Callee | Node]] = defaultdict(set)

    def add_callback(self, member: Member, callback: Callback) -> None:
        for slot in callback.into:
            node = node_in(member, slot)
            self._enter(node, is_written=True)
            self.filled.add(node)
            self._arriving[node].add(callee_in(member, callback))

    def add_read(self, node: Node) -> None:
        """Note that a call is made with what a slot holds."""
        self._enter(node, is_written=False)

    def add_moves(self, member: Member, found: Moves) -> None:
        for source, destination in found.moves:
            read, written = node_in(member, source), node_in(member, destination)
            self._enter(read, is_written=False)
            self._enter(written, is_written=True)
            self._connect(read, written)

    def spread(self) -> None:
        """Let all that has been added flow on, until nothing changes."""
        while self._arriving:
            node, arrived = self._arriving.popitem()
            if new := arrived - self.holds[node]:
                self.holds[node] |= new
                for following in self.onward[node]:
                    self._arriving[following] |= new
                for relative in list(self._relative.get(node, ())):
                    self._resolve(relative, new)

    def sources_of(self, starts: Iterable[Node]) -> Iterator[Node]:
        """Some slots, and all that decide what they hold: through moves, and as their bases."""

        def earlier(node: Node) -> Iterable[Node]:
            is_relative = node.slot.base is not None and node.slot.kind != "address"
            bases = [node.of(node.slot.base)] if node.slot.base and is_relative else []
            return (*self.backward.get(node, ()), *bases)

        return _walk(starts, earlier)

    def _connect(self, source: Node, destination: Node) -> None:
        if source != destination and destination not in self.onward[source]:
            self.onward[source][destination] = self.backward[destination][source] = None
            if held := self.holds.get(source):
                self._arriving[destination] |= held

    def _enter(self, node: Node, is_written: bool) -> None:
        """Tie a slot to those that it stands for, or overlaps, when it is first read or written."""
        if (node, is_written) in self._known:
            return
        is_new = (node, not is_written) not in self._known
        self._known.add((node, is_written))
        slot = node.slot
        if slot.base and slot.kind == "address":
            self._arriving[node].add(node.of(slot.base))
        elif slot.base:
            base = node.of(slot.base)
            self._relative[base] += [node] if is_new else []
            self._resolve(node, self.holds[base])
        elif slot.kind in CELLS:
            whole = node.of(slot.whole())
            others = list((self._cells if slot.stride else self._strided)[whole])
            if is_new:
                self._cells[whole].append(node)
                self._strided[whole] += [node] if slot.stride else []
            for other in others:
                self._overlap(node, other)

    def _overlap(self, first: Node, second: Node) -> None:
        """An element at a run-time index is read from, and written to, all that it can be."""
        stride = gcd(first.slot.stride, second.slot.stride)
        if (first.slot.offset - second.slot.offset) % stride == 0:
            for strided, other in ((first, second), (second, first)):
                if strided.slot.stride:
                    self._tie(strided, other)

    def _resolve(self, relative: Node, held: Iterable[Callee | Node]) -> None:
        """Tie a slot that is relative to another to what it means for each thing held there."""
        kind, _, _, position, offset, stride, *_ = relative.slot
        # The order of the edges breaks ties later, so it must be the same in every run.
        for thing in sorted(held, key=_name):
            if isinstance(thing, Node) and kind == "behind":
                cell = thing.slot
                # Past a field's own bytes lies another field, whose name is not known here.
                if cell.kind == "field" and offset:
                    continue
                moved = cell._replace(offset=cell.offset + offset, stride=gcd(cell.stride, stride))
                self._tie(relative, thing.of(moved))
            elif isinstance(thing, Callee) and kind != "behind":
                is_local = thing.scope is not None
                own = Slot(
                    "parameter" if position else "result", thing.symbol, is_local, position, offset
                )
                self._tie(relative, Node(thing.scope, own))

    def _tie(self, stand_in: Node, meant: Node) -> None:
        for is_written in (False, True):
            if (stand_in, is_written) in self._known:
                self._connect(*((stand_in, meant) if is_written else (meant, stand_in)))
                self._enter(meant, is_written)


def _name(thing: Callee | Node) -> str:
    scope, within = thing
    return f"{scope.id if scope else ''} {within!r}"


def reachable(starts: Iterable[Node], edges: Mapping[Node, Iterable[Node]]) -> Iterator[Node]:
    """Some nodes, and all that the edges lead to from them, nearest first."""
    return _walk(starts, lambda node: edges.get(node, ()))


def carried(
    marks: Mapping[Node, set[int]], edges: Mapping[Node, Iterable[Node]]
) -> dict[Node, set[int]]:
    """For each node, the marks of all the nodes from which it is `reachable`."""
    found: dict[Node, set[int]] = {}
    arriving = defaultdict(set, {node: set(own) for node, own in marks.items()})
    while arriving:
        # All that is waiting moves one step at a time, so that marks travel together.
        arrived, arriving = arriving, defaultdict(set)
        for node, brought in arrived.items():
            if new := brought - found.setdefault(node, set()):
                found[node] |= new
                for following in edges.get(node, ()):
                    arriving[following] |= new
    return found


def _walk(starts: Iterable[Node], neighbours: Callable[[Node], Iterable[Node]]) -> Iterator[Node]:
    found = list(dict.fromkeys(starts))
    seen = set(found)
    for node in found:
        yield node
        for following in neighbours(node):
            if following not in seen:
                seen.add(following)
                found.append(following)
