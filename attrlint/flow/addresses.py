"""Addresses as an object and an offset, and the memory that an instruction touches."""

from collections.abc import Iterator
from math import gcd
from typing import NamedTuple

from attrlint.ir.body import Body
from attrlint.ir.model import VOID, Instruction, Type
from attrlint.ir.types import TypeTable
from attrlint.ir.values import integer

MEMORY_INTRINSICS = ("llvm.memcpy", "llvm.memmove", "llvm.memset")
# Sets of opcodes for a search to see through.
CASTS = frozenset({"bitcast", "addrspacecast", "freeze"})
OFFSETS = CASTS | {"getelementptr"}

_MARKERS = ("@llvm.lifetime.", "@llvm.assume", "@llvm.invariant.")


class Address(NamedTuple):
    """`base + offset`, plus an unknown multiple of `stride` unless that is 0."""

    base: str
    offset: int = 0
    stride: int = 0

    def plus(self, offset: int, stride: int = 0) -> "Address":
        return Address(self.base, self.offset + offset, gcd(self.stride, stride))

    def may_equal(self, other: "Address") -> bool:
        """Whether two addresses in one object can be the same."""
        stride, distance = gcd(self.stride, other.stride), self.offset - other.offset
        return distance % stride == 0 if stride else distance == 0


class Access(NamedTuple):
    """A read or a write of memory."""

    instruction: Instruction
    address: Address
    # None when it depends on a run-time length.
    size: int | None
    writes: bool

    def may_overlap(self, address: Address, size: int | None) -> bool:
        """Whether it can touch some bytes of the same object."""
        if self.size is None or size is None:
            return True
        stride = gcd(self.address.stride, address.stride)
        # From the first byte of this access to the last of the others.
        distance, span = address.offset + size - 1 - self.address.offset, self.size + size - 1
        return distance % stride < span if stride else 0 <= distance < span


def access(user: Instruction, operand: int, address: Address, types: TypeTable) -> Access | None:
    """The memory touched through one operand; None if something else is done with it."""
    if user.opcode == "load":
        loaded = loaded_type(user)
        return Access(user, address, types.size(loaded) if loaded else None, False)
    if user.opcode == "store" and operand == 1:
        return Access(user, address, types.size(user.operands[0].type), True)
    if user.opcode in ("atomicrmw", "cmpxchg") and operand == 0:
        return Access(user, address, types.size(user.operands[-1].type), True)
    is_transfer = user.callee.startswith(MEMORY_INTRINSICS, 1) and len(user.operands) > 2
    if is_transfer and user.operands[operand].type.kind == "ptr":
        return Access(user, address, integer(user.operands[2].value), operand == 0)
    return None


def loaded_type(step: Instruction) -> Type | None:
    """What is loaded or indexed. LLVM 3.6 and older leave that to the pointer's type."""
    types = step.types or step.operands[0].type.members
    return types[0] if types else None


def operand_uses(body: Body, value: str) -> Iterator[tuple[Instruction, int]]:
    """Each user of a value with the operand's index, -1 for a callee. Lifetime markers aside."""
    for user in body.users(value):
        if user.callee == value:
            yield user, -1
        for index, (of_type, operand) in enumerate(user.operands):
            if operand == value and not (
                of_type.kind == "ptr" and user.callee.startswith(_MARKERS)
            ):
                yield user, index


def advance(address: Address, step: Instruction, types: TypeTable) -> Address:
    """The result of a cast or a `getelementptr` of an address."""
    if step.opcode != "getelementptr":
        return address
    current, (base, offset, stride) = loaded_type(step), address
    if current is None:
        return Address(base, offset, 1)
    for depth, operand in enumerate(step.operands[1:]):
        index = integer(operand.value)
        if depth and (member := member_at(current, index, types)):
            offset, current = offset + member[0], member[1]
            continue
        if depth:
            outer = types.resolve(current)
            if outer.kind == "struct" or not outer.members:
                return Address(base, offset, 1)
            current = outer.members[0]
        size = types.size(current)
        if index is None or size is None:
            stride = gcd(stride, size or 1)
        else:
            offset += index * size
    return Address(base, offset, stride)


def member_at(aggregate: Type, index: int | None, types: TypeTable) -> tuple[int, Type] | None:
    """The offset and type of a struct's field or an array's element."""
    outer = types.resolve(aggregate)
    if index is None:
        return None
    if outer.kind == "struct" and 0 <= index < len(outer.members):
        return types.field_offsets(outer)[index], outer.members[index]
    if outer.kind == "array" and (size := types.size(outer.members[0])) is not None:
        return index * size, outer.members[0]
    return None


def named_member(step: Instruction, types: TypeTable) -> tuple[int, Type]:
    """The offset and type of what an `extractvalue` or `insertvalue` names; void if it is none."""
    start, of_type = 0, step.operands[0].type
    for index in step.operands[1 + (step.opcode == "insertvalue") :]:
        offset, of_type = member_at(of_type, integer(index.value), types) or (0, VOID)
        start += offset
    return start, of_type
