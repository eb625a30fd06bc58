"""Which writes a read sees in a local: an `alloca` whose address goes nowhere.

Unoptimised code keeps every variable in one.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable

from attrlint.flow.addresses import Access, Address
from attrlint.flow.blocks import Blocks
from attrlint.flow.budget import Budget
from attrlint.ir.model import Instruction

# The graph costs a parse of the whole body, which a local with one write does not need.
_LazyBlocks = Callable[[], Blocks]
_Bytes = tuple[Address, int | None]


class Local:
    def __init__(self, name: str, accesses: list[Access], budget: Budget) -> None:
        ordered = sorted(accesses, key=_offset)
        self.writes = [access for access in ordered if access.writes]
        self.reads = [access for access in ordered if not access.writes]
        self._name = name
        self._budget = budget
        self._fields: dict[_Bytes, _LocalField] = {}
        self._readers: dict[_Bytes, dict[int, list[Access]]] = {}

    def writes_before(
        self, read: Instruction, address: Address, size: int | None, blocks: _LazyBlocks
    ) -> list[Access]:
        """The writes to some bytes that nothing is sure to overwrite before a read, in order."""
        if (address, size) not in self._fields:
            self._budget.spend("contents", self._name, len(self.writes))
            writes = [write for write in self.writes if write.may_overlap(address, size)]
            self._fields[address, size] = _LocalField(address, size, writes, self._budget)
        field = self._fields[address, size]
        return field.writes if len(field.writes) < 2 else field.before(read.offset, blocks())

    def reads_after(
        self, store: Instruction, address: Address, size: int | None, blocks: _LazyBlocks
    ) -> list[Access]:
        """The reads that can see some of the bytes that a store writes, in order."""
        if (address, size) not in self._readers:
            self._budget.spend("contents", self._name, len(self.reads))
            readers = self._readers[address, size] = defaultdict(list)
            for read in self.reads:
                if read.may_overlap(address, size):
                    for write in self.writes_before(*read[:3], blocks):
                        readers[_offset(write)].append(read)
        return self._readers[address, size].get(store.offset, [])


class _LocalField:
    """Some bytes of a local, with the writes that may touch them."""

    def __init__(
        self, address: Address, size: int | None, writes: list[Access], budget: Budget
    ) -> None:
        self.writes = writes
        self._address = address
        self._size = size
        self._budget = budget
        self._on_entry: dict[int, list[Access]] = {}

    def before(self, offset: int, blocks: Blocks) -> list[Access]:
        block = blocks.block_of(offset)
        found, is_covered = self._in_block(block, offset, blocks)
        if is_covered:
            return found[::-1]
        if block not in self._on_entry:
            self._on_entry[block] = self._search_back(block, blocks)
        return _in_order(found + self._on_entry[block]) if found else self._on_entry[block]

    def _search_back(self, start: int, blocks: Blocks) -> list[Access]:
        """The writes that can be seen on entry to a block; all of them if the steps run out."""
        found: list[Access] = []

        def earlier(block: int) -> list[int]:
            last = blocks.instructions[block][-1].offset
            writes, is_covered = self._in_block(block, last + 1, blocks)
            found.extend(writes)
            if not is_covered and block in self._on_entry:
                found.extend(self._on_entry[block])
            return [] if is_covered or block in self._on_entry else blocks.predecessors[block]

        for _ in blocks.walk(blocks.predecessors[start], earlier):
            if not self._budget.spend("contents", self._address.base):
                return self.writes
        return _in_order(found)

    def _in_block(self, block: int, end: int, blocks: Blocks) -> tuple[list[Access], bool]:
        """A block's writes before an offset, latest first, back to one that covers every byte."""
        start = bisect_left(self.writes, blocks.instructions[block][0].offset, key=_offset)
        found = []
        for index in reversed(range(start, bisect_left(self.writes, end, key=_offset))):
            found.append(self.writes[index])
            if self._is_covered_by(found[-1]):
                return found, True
        return found, False

    def _is_covered_by(self, write: Access) -> bool:
        if self._size is None or write.size is None or write.address.stride or self._address.stride:
            return False
        return 0 <= self._address.offset - write.address.offset <= write.size - self._size


def _offset(access: Access) -> int:
    return access.instruction.offset


def _in_order(writes: list[Access]) -> list[Access]:
    return sorted({_offset(write): write for write in writes}.values(), key=_offset)
