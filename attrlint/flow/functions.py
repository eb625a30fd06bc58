"""What is known of each body: its addresses, its blocks, and what its locals hold."""

from collections import defaultdict
from functools import cached_property
from typing import Any

from attrlint.flow.addresses import OFFSETS, Access, Address, access, advance, operand_uses
from attrlint.flow.blocks import Blocks
from attrlint.flow.budget import Budget, SpentSearch
from attrlint.flow.locals import Local
from attrlint.ir.model import Call, Function, Instruction, Param
from attrlint.ir.module import Module
from attrlint.ir.types import TypeTable
from attrlint.ir.values import is_expression

THREAD_ADDRESS = "llvm.threadlocal.address"

_CACHED_FUNCTIONS = 512


class ModuleFlow:
    """The way into each definition of a module."""

    def __init__(self, module: Module, types: TypeTable) -> None:
        self.module = module
        self.types = types
        # One entry for each function in which a search ran out of steps.
        self.unfinished: list[SpentSearch] = []
        self._functions: dict[int, FunctionFlow] = {}
        self._budgets: dict[int, Budget] = {}

    def of(self, definition: Function) -> "FunctionFlow":
        flow = self._functions.get(definition.offset)
        if flow is None:
            if len(self._functions) >= _CACHED_FUNCTIONS:
                del self._functions[next(iter(self._functions))]
            budget = Budget(definition.name, self.unfinished)
            budget = self._budgets.setdefault(definition.offset, budget)
            flow = self._functions[definition.offset] = FunctionFlow(self, definition, budget)
        return flow

    def at(self, offset: int) -> "FunctionFlow | None":
        """The flow of the definition that holds an offset, such as a call's."""
        holder = self.module.symbols.function_at(offset)
        return self.of(holder) if holder else None

    def can_run(self, offset: int) -> bool:
        """Whether some path from its function's entry leads to an instruction."""
        flow = self.at(offset)
        return flow is not None and flow.blocks.can_run(offset)

    def close(self) -> None:
        """Let go of the functions, which refer back to this and would keep the module's text."""
        self._functions.clear()

    @cached_property
    def has_thread_addresses(self) -> bool:
        return THREAD_ADDRESS in " ".join([name for name, _, _ in self.module.calls.groups if name])


class FunctionFlow:
    """One definition, for `sources` and `uses` to search. It is read only as far as they need."""

    def __init__(self, owner: ModuleFlow, function: Function, budget: Budget) -> None:
        self.owner = owner
        self.function = function
        self.budget = budget
        self.types = owner.types
        self.body = owner.module.bodies.of(function)
        # For a search to keep what it has found, under a key of its own.
        self.memos: defaultdict[object, dict[Any, Any]] = defaultdict(dict)
        self._bases: dict[str, str] = {}
        self._locals: dict[str, Local | None] = {}

    @cached_property
    def blocks(self) -> Blocks:
        return Blocks(self.body)

    def operand(self, call: Call, position: int) -> str:
        """A call's argument at a position, from 1."""
        return self.owner.module.calls.operands(call)[position - 1]

    def parameter(self, position: int) -> str:
        """The name of the parameter at a position, from 1."""
        return self.body.parameters[position - 1]

    def param(self, value: str) -> Param | None:
        """The type and attributes of a value that is a parameter."""
        names = self.body.parameters
        return self.function.shape.params[names.index(value)] if value in names else None

    def address(self, pointer: str, near: int = 0, through: frozenset[str] = OFFSETS) -> Address:
        """The object and offset behind any casts and `getelementptr`s. `near` is a use's offset."""
        opcodes = OFFSETS if through >= OFFSETS else OFFSETS & through
        known: dict[str, Address] = self.memos[opcodes]
        steps: dict[str, Instruction] = {}
        # Code that never runs may compute a pointer from itself.
        while pointer not in known and pointer not in steps:
            step = self.body.definition(pointer, near, opcodes) or self._thread_address(pointer)
            if step is None:
                known[pointer] = Address(pointer)
                break
            steps[pointer], pointer, near = step, step.operands[0].value, step.offset
        address = known.get(pointer) or Address(pointer)
        for name, step in reversed(steps.items()):
            address = known[name] = advance(address, step, self.types)
        return address

    def base(self, pointer: str, near: int = 0) -> str:
        """The base of a pointer's `address`, without the cost of its offset."""
        known, passed = self._bases, []
        while pointer not in known:
            # Code that never runs may compute a pointer from itself.
            known[pointer] = pointer
            opcode, operand = self.body.outline(pointer, near)
            if opcode in OFFSETS:
                passed.append(pointer)
                pointer = operand
            elif is_expression(pointer) or (opcode == "call" and self.owner.has_thread_addresses):
                known[pointer] = self.address(pointer).base
        for name in passed:
            known[name] = known[pointer]
        return known[pointer]

    def local(self, base: str) -> Local | None:
        """The model of an `alloca` whose address goes nowhere; None for any other value."""
        if base not in self._locals:
            accesses = self._accesses(base) if self.body.opcode(base) == "alloca" else None
            self._locals[base] = None if accesses is None else Local(base, accesses, self.budget)
        return self._locals[base]

    def writes_before(self, read: Instruction, address: Address, size: int | None) -> list[Access]:
        """The writes that a read of a local can see. Empty if it is other memory."""
        local = self.local(address.base)
        return local.writes_before(read, address, size, lambda: self.blocks) if local else []

    def reads_after(self, store: Instruction) -> list[Access] | None:
        """The reads that can see what a store puts in a local; None if it is other memory."""
        (stored, _), (_, pointer) = store.operands[:2]
        local = self.local(self.base(pointer, store.offset))
        if local is None:
            return None
        address, size = self.address(pointer), self.types.size(stored)
        return local.reads_after(store, address, size, lambda: self.blocks)

    def _accesses(self, alloca: str) -> list[Access] | None:
        """Every plain read and write of an `alloca`; None if anything else is done with it."""
        found, pending = [], [(alloca, Address(alloca))]
        for pointer, address in pending:
            if self.body.is_argument(pointer):
                return None
            for user, operand in operand_uses(self.body, pointer):
                if user.opcode in OFFSETS and operand == 0 and self.budget.spend("uses", alloca):
                    pending.append((user.name, advance(address, user, self.types)))
                    continue
                touched = access(user, operand, address, self.types)
                if touched is None or user.opcode in ("atomicrmw", "cmpxchg"):
                    return None
                found.append(touched)
        return found

    def _thread_address(self, pointer: str) -> Instruction | None:
        """The call that yields a thread's own copy of a variable, which counts as a cast."""
        if self.owner.has_thread_addresses and (call := self.body.definition(pointer, 0, ["call"])):
            return call if call.operands and call.callee.startswith(THREAD_ADDRESS, 1) else None
        return None
