"""The control flow of a body: what can run, and what must."""

from bisect import bisect_right
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property

from attrlint.ir.body import Body
from attrlint.ir.model import Instruction


class Blocks:
    """A block goes by its index, and an instruction by its offset.

    A branch on `true` or `false` goes one way. Making one parses the whole body.
    """

    def __init__(self, body: Body) -> None:
        blocks = [block for block in body.blocks if block.instructions]
        self.instructions = [block.instructions for block in blocks]
        self.by_label = {block.label: index for index, block in enumerate(blocks)}
        self.successors = [self.named(_targets(block.instructions[-1])) for block in blocks]
        self._starts = [block.instructions[0].offset for block in blocks]

    def named(self, labels: Iterable[str]) -> list[int]:
        return [self.by_label[label] for label in dict.fromkeys(labels) if label in self.by_label]

    def block_of(self, offset: int) -> int:
        return bisect_right(self._starts, offset) - 1

    def walk(
        self, starts: Iterable[int] = (0,), onward: Callable[[int], Iterable[int]] | None = None
    ) -> Iterator[int]:
        """Each block that can follow from some, once. `onward` replaces a block's successors."""
        onward = onward or self.successors.__getitem__
        pending = [block for block in starts if block < len(self.successors)]
        seen = set(pending)
        while pending:
            block = pending.pop()
            yield block
            for following in onward(block):
                if following not in seen:
                    seen.add(following)
                    pending.append(following)

    @cached_property
    def reachable(self) -> set[int]:
        return set(self.walk())

    @cached_property
    def predecessors(self) -> list[list[int]]:
        """Each block's predecessors that can run."""
        found: list[list[int]] = [[] for _ in self.successors]
        for block in sorted(self.reachable):
            for following in self.successors[block]:
                found[following].append(block)
        return found

    def can_run(self, offset: int) -> bool:
        """Whether some path from the entry leads to an instruction."""
        return self.block_of(offset) in self.reachable

    def live_instructions(self) -> Iterator[Instruction]:
        """The instructions that can run, in source order."""
        for block in sorted(self.reachable):
            yield from self.instructions[block]

    def after(self, offset: int) -> set[int]:
        """The instructions that can run after one."""
        start = self.block_of(offset)
        if start not in self.reachable:
            return set()
        later = {step.offset for step in self.instructions[start] if step.offset > offset}
        for block in self.walk(self.successors[start]):
            later.update(step.offset for step in self.instructions[block])
        return later

    def straight_from(self, block: int) -> set[int]:
        """A block and those that follow it before any branch has a choice."""

        def only(block: int) -> Sequence[int]:
            return self.successors[block] if len(self.successors[block]) == 1 else ()

        return set(self.walk([block], only))

    def always_leads(self, start: int, offset: int) -> bool:
        """Whether one instruction runs for certain once another has."""
        goal, is_met = self.block_of(offset), False
        for block in self._walk_up_to({goal}, self.block_of(start)):
            is_met = is_met or block == goal
            if block != goal and not self.successors[block]:
                return False
        return is_met

    def on_every_path(self, offsets: Collection[int]) -> bool:
        """Whether one of some instructions can run, and no `ret` is reached without one."""
        holders = set(map(self.block_of, offsets))
        met = set(self._walk_up_to(holders, 0))
        ends = {self.instructions[block][-1].opcode for block in met - holders}
        return ends.isdisjoint(("ret", "unknown")) and not met.isdisjoint(holders)

    def _walk_up_to(self, goals: set[int], start: int) -> Iterator[int]:
        return self.walk([start], lambda block: () if block in goals else self.successors[block])


def _targets(last: Instruction) -> tuple[str, ...]:
    if last.opcode == "br" and last.operands and last.operands[0].value in ("true", "false"):
        return last.labels[:1] if last.operands[0].value == "true" else last.labels[1:]
    return last.labels
