"""Follow a value forward to the instructions that consume it."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from attrlint.flow.addresses import Access, Address, access, advance, operand_uses
from attrlint.flow.backward import POINTERS, Source, choices, sole_source
from attrlint.flow.functions import THREAD_ADDRESS, FunctionFlow, ModuleFlow
from attrlint.ir.model import Function, Instruction
from attrlint.ir.values import global_name, is_expression, is_global


class Frame(NamedTuple):
    """A call that a search has entered."""

    flow: FunctionFlow
    call: Instruction


class Use(NamedTuple):
    """An instruction that is given the value."""

    flow: FunctionFlow
    instruction: Instruction
    # Which of its operands the value is; -1 for a callee.
    operand: int
    # What the operand is, counted from the value that was asked about.
    address: Address
    # The calls that led here, outermost first.
    frames: tuple[Frame, ...] = ()
    # False past a `phi`, a `select` or a local that may give another value.
    is_certain: bool = True
    # Whether `also` had the search go on from here.
    is_followed: bool = False

    @property
    def function(self) -> Function:
        return self.flow.function

    @property
    def value(self) -> str:
        """The operand as written."""
        user = self.instruction
        return user.operands[self.operand].value if self.operand >= 0 else user.callee

    @property
    def access(self) -> Access | None:
        """The memory that it touches through the value; None if it does something else."""
        return access(self.instruction, self.operand, self.address, self.flow.types)

    @property
    def entry(self) -> Instruction:
        """The instruction, or the call that leads to it, in the function where the search began."""
        return self.frames[0].call if self.frames else self.instruction

    def can_run(self) -> bool:
        """Whether it, and each call that leads to it, is in a reachable block."""
        steps = (*self.frames, (self.flow, self.instruction))
        return all(flow.blocks.can_run(step.offset) for flow, step in steps)

    def follows_from_entry(self) -> bool:
        """Whether the value is used so whenever `entry` runs."""
        inner = (*self.frames, (self.flow, self.instruction))[1:]
        return self.is_certain and all(f.blocks.on_every_path([step.offset]) for f, step in inner)


Also = Callable[[Use], Iterable[str] | None]
Enters = Callable[[Use], bool]


def every_callee(_argument: Use) -> bool:
    """The `enters` that follows a value into every callee."""
    return True


def uses(
    flow: FunctionFlow,
    value: str,
    *,
    through: frozenset[str] = POINTERS,
    enters: Enters | None = None,
    also: Also | None = None,
) -> Iterator[Use]:
    """Each use of a local value, nearest first, past the instructions with opcodes in `through`.

    `enters` says whether to follow an argument into a definition of the same module. `also` sees
    each use that is left, and may return values whose uses count too. A search that runs out of
    steps yields the uses that it would have seen through.
    """
    return _ForwardSearch(value, through, enters, also).run(
        _Holder(flow, value, Address(value)).uses()
    )


def constant_uses(
    owner: ModuleFlow,
    constant: str,
    mentions: Iterable[int],
    *,
    through: frozenset[str] = POINTERS,
    enters: Enters | None = None,
) -> Iterator[Use]:
    """`uses`, for `@global` or another constant, from some of the offsets that mention it.

    Code tests for `null`, and flags what is `undef`. So a copy of such a constant is certain only
    at a use that no branch can avoid.
    """
    firsts = _first_uses(owner, constant, mentions)
    if is_global(constant):
        yield from _ForwardSearch(constant, through, enters, None).run(firsts)
        return
    for start, group in groupby(firsts, lambda first: first.instruction.offset):
        for use in _ForwardSearch(constant, through, enters, None).run(group):
            flow, entry = use.frames[0] if use.frames else (use.flow, use.instruction)
            is_copy = use.is_certain and entry.offset != start
            is_avoidable = is_copy and not flow.blocks.always_leads(start, entry.offset)
            yield use._replace(is_certain=False) if is_avoidable else use


def _first_uses(owner: ModuleFlow, constant: str, mentions: Iterable[int]) -> Iterator[Use]:
    for function, user in owner.module.mentions.users(mentions):
        flow = owner.of(function)
        for index, (_, value) in enumerate(user.operands):
            source = sole_source(flow, value) if is_expression(value) else Source("constant", value)
            if constant in (source.value, f"@{global_name(source.value)}"):
                yield Use(flow, user, index, Address(constant, source.offset, source.stride))


def writes(flow: FunctionFlow, pointer: str) -> list[Use]:
    """One use for each instruction that writes through a pointer, or has a callee do so."""
    found: dict[int, Use] = {}
    for use in uses(flow, pointer, enters=every_callee):
        if (touched := use.access) and touched.writes and flow.blocks.can_run(use.entry.offset):
            found.setdefault(use.entry.offset, use)
    return [found[offset] for offset in sorted(found)]


def is_unavoidable(flow: FunctionFlow, found: Iterable[Use]) -> bool:
    """Whether every path through a function makes one of some uses."""
    return flow.blocks.on_every_path(
        [use.entry.offset for use in found if use.follows_from_entry()]
    )


class _Holder(NamedTuple):
    """A value that holds the one being followed."""

    flow: FunctionFlow
    name: str
    address: Address
    frames: tuple[Frame, ...] = ()
    is_certain: bool = True

    def uses(self) -> Iterator[Use]:
        for user, operand in operand_uses(self.flow.body, self.name):
            yield Use(self.flow, user, operand, self.address, self.frames, self.is_certain)


class _ForwardSearch:
    def __init__(
        self, subject: str, through: frozenset[str], enters: Enters | None, also: Also | None
    ) -> None:
        self._subject = subject
        self._through = through
        self._enters = enters
        self._also = also
        self._seen: set[tuple[int, str]] = set()
        self._ready: deque[_Holder] = deque()
        # The choices that have other inputs yet, with the holders that have arrived.
        self._waiting: dict[tuple[int, str], list[_Holder]] = {}

    def run(self, firsts: Iterable[Use]) -> Iterator[Use]:
        found = firsts
        while True:
            for use in found:
                if not use.flow.budget.spend("uses", self._subject):
                    yield use
                elif not self._see_through(use):
                    yield self._ask_also(use)
            if self._ready:
                found = self._ready.popleft().uses()
            elif self._waiting:
                key, arrived = self._waiting.popitem()
                self._seen.add(key)
                found = _one_of(arrived, is_all=False).uses()
            else:
                return

    def _add(self, holder: _Holder, inputs: int = 1) -> None:
        """Queue a holder.

        A choice waits for its inputs, since it is certain if every one is the value.
        """
        key = holder.flow.function.offset, holder.name
        if key not in self._seen:
            arrived = self._waiting.setdefault(key, [])
            arrived.append(holder)
            if len(arrived) >= inputs:
                self._seen.add(key)
                self._ready.append(_one_of(self._waiting.pop(key), is_all=True))

    def _ask_also(self, use: Use) -> Use:
        further = self._also(use) if self._also else None
        if further is None:
            return use
        for name in filter(None, further):
            self._add(_Holder(use.flow, name, use.address, use.frames, use.is_certain))
        return use._replace(is_followed=True)

    def _see_through(self, use: Use) -> bool:
        """Queue the values that hold the same after a use. False if it is an end in itself."""
        flow, user, operand, address, frames, is_certain, _ = use
        opcode = "bitcast" if user.callee.startswith(THREAD_ADDRESS, 1) else user.opcode
        if opcode == "store":
            return operand == 0 and "load" in self._through and self._into_local(use)
        if user.call and opcode != "bitcast":
            return self._into_callee(use)
        if opcode not in self._through or opcode in ("load", "extractvalue", "insertvalue"):
            return False
        if opcode in ("phi", "select"):
            inputs = [value for _, value in choices(user) if value != user.name]
            if use.value in inputs:
                self._add(_Holder(flow, user.name, address, frames, is_certain), len(inputs))
            return opcode == "phi" or operand > 0
        if operand == 0:
            moved = advance(address, user, flow.types)
            self._add(_Holder(flow, user.name, moved, frames, is_certain))
        return operand == 0

    def _into_local(self, use: Use) -> bool:
        """See through a store if all that reads it loads just that value, and say if so."""
        flow, store = use.flow, use.instruction
        reads = flow.reads_after(store)
        if reads is None:
            return False
        address = flow.address(store.operands[1].value)
        size = flow.types.size(store.operands[0].type)
        for read in reads:
            is_plain = (
                read.instruction.opcode == "load" and "volatile" not in read.instruction.flags
            )
            if not is_plain or address.stride or (read.address, read.size) != (address, size):
                return False
        for load, *_ in reads:
            holder = _Holder(flow, load.name, use.address, use.frames, use.is_certain)
            self._add(holder, len(flow.writes_before(load, address, size)))
        return True

    def _into_callee(self, use: Use) -> bool:
        """See through an argument if the callee's body gets it as it is, and say if so."""
        owner, call, index = use.flow.owner, use.instruction.call, use.operand
        callee = owner.module.symbols.resolve(call.callee) if call else None
        if not (call and callee and callee.is_definition and call.shape.same_type(callee.shape)):
            return False
        if not 0 <= index < call.shape.fixed:
            return False
        is_copied = "byval" in call.shape.params_with(callee.shape)[index].names
        if is_copied or not (self._enters and self._enters(use)):
            return False
        inner, frames = owner.of(callee), (*use.frames, Frame(use.flow, use.instruction))
        self._add(_Holder(inner, inner.parameter(index + 1), use.address, frames, use.is_certain))
        return True


def _one_of(arrived: list[_Holder], is_all: bool) -> _Holder:
    """What a choice holds, given some or all of its inputs."""
    first = arrived[0]
    if is_all and len(arrived) == 1:
        return first
    is_same = is_all and all(holder.address == first.address for holder in arrived)
    return first._replace(
        address=first.address if is_same else first.address.plus(0, 1),
        is_certain=is_all and all(holder.is_certain for holder in arrived),
    )
