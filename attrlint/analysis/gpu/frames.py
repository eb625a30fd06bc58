"""The parameters that end up in a thread's own memory: local on NVPTX, scratch on AMDGPU."""

from collections.abc import Iterator
from functools import partial
from typing import Literal, NamedTuple

from attrlint.analysis.gpu import promotion
from attrlint.analysis.gpu.copies import Copy, copies_of, passed_object
from attrlint.analysis.gpu.forwarding import Forwarding
from attrlint.analysis.gpu.kernels import is_kernel
from attrlint.analysis.gpu.nvptx_lowering import lowerings
from attrlint.analysis.gpu.stages import called_functions, stage_of, will_inline
from attrlint.analysis.unit import Unit, once_per_unit
from attrlint.flow.inlined import Inlined, Reach, Value, called
from attrlint.flow.variation import Variation
from attrlint.ir.model import Function

# Why an object cannot live in registers. The first few are kinds of use, as in `copies`.
# looped: a loop fills it. constant: nothing, as every offset is a constant.
Cause = Literal["index", "length", "call", "by value", "stored", "looped", "constant"]
# Why the memory may not be needed after all.
Doubt = Literal["", "constant", "optimiser", "promoted", "uncalled"]

# NVPTX unrolls up to 300 units of code, and a loop that reads an element takes two or more.
_LONGEST_UNROLLED = 160


class Resident(NamedTuple):
    """The costliest copy of one parameter."""

    function: Function
    position: int
    copy: Copy
    cause: Cause
    use: Reach
    doubt: Doubt
    # How many copies of the parameter certainly stay in memory.
    copies: int = 0

    @property
    def certain_bytes(self) -> int:
        return 0 if self.doubt else self.copy.size


@once_per_unit
def residents(unit: Unit) -> dict[tuple[str, int], Resident]:
    """The parameters whose copies stay in the frame, by function name and position."""
    found = {}
    for function in unit.module.symbols.definitions:
        params = enumerate(function.shape.params, 1)
        positions = [position for position, param in params if passed_object(unit, param)]
        if not positions or _is_seen_from_callers(unit, function):
            continue
        judge = _CopyJudge(unit, function)
        for position in positions:
            if staying := list(judge.residents(position)):
                worst = max(
                    staying,
                    key=lambda resident: (resident.certain_bytes, resident.cause != "constant"),
                )
                count = sum(not resident.doubt for resident in staying)
                found[function.name, position] = worst._replace(copies=count)
    return found


def _is_seen_from_callers(unit: Unit, function: Function) -> bool:
    return function.name in called_functions(unit) and will_inline(unit, function)


@once_per_unit
def _has_kernels(unit: Unit) -> bool:
    return any(is_kernel(unit, function) for function in unit.module.symbols.definitions)


class _CopyJudge:
    """The copies in one function."""

    def __init__(self, unit: Unit, function: Function) -> None:
        self._unit = unit
        self._function = function
        self._stage = stage_of(unit)
        self._is_kernel = is_kernel(unit, function)
        self._is_nvptx = unit.target is not None and unit.target.kernels == "nvptx"
        self._inlined = Inlined(unit.flow.of(function), partial(will_inline, unit))
        self._variation = Variation(self._inlined, _LONGEST_UNROLLED if self._is_nvptx else None)

    def residents(self, position: int) -> Iterator[Resident]:
        copies = list(copies_of(self._unit, self._inlined, self._function, position))
        forwarding = Forwarding(self._unit, self._function, position, copies)
        for copy in copies:
            if not self._has_memory(copy, position):
                continue
            judged = [
                Resident(self._function, position, copy, cause, use, doubt)
                for cause, use, doubt in self._causes(copy, position)
                if copy.is_at_fault(use)
            ]
            if self._stage == "early":
                judged = list(self._once_optimised(judged, forwarding))
            if judged:
                best = min(judged, key=lambda resident: bool(resident.doubt))
                yield best._replace(doubt=best.doubt or self._unused())

    def _once_optimised(self, judged: list[Resident], forwarding: Forwarding) -> Iterator[Resident]:
        for resident in judged:
            fate = forwarding.fate(resident.copy, resident.cause, resident.use)
            if fate != "dropped" and self._variation.can_run(resident.use):
                is_open = fate == "open" and not resident.doubt
                yield resident._replace(doubt="optimiser") if is_open else resident

    def _has_memory(self, copy: Copy, position: int) -> bool:
        """Whether a copy takes memory of its own.

        A kernel reads its parameters where they are, unless NVPTX's back end copies them.
        """
        if copy.fill != "in place":
            return True
        lowering = lowerings(self._unit).get((self._function.name, position))
        return self._is_nvptx and bool(lowering and (lowering.copied_for or not self._is_kernel))

    def _unused(self) -> Doubt:
        """The doubt that the function is never called, if it applies.

        The optimiser keeps an exported function that it has inlined into every kernel.
        """
        is_left = self._stage == "optimised" and not self._is_kernel and _has_kernels(self._unit)
        name, symbols = self._function.name, self._unit.module.symbols
        is_idle = is_left and name not in called_functions(self._unit)
        return "uncalled" if is_idle and name not in symbols.address_taken else ""

    def _causes(self, copy: Copy, position: int) -> Iterator[tuple[Cause, Reach, Doubt]]:
        """The causes that keep a copy in the frame, the most telling first."""
        uses, is_early = copy.uses, self._stage == "early"
        site = promotion.Site(self._unit, self._function, position, copy)
        is_looped = self._is_nvptx and site.is_filled_by_loop
        is_read = any(uses[kind] for kind in ("read", "length", "call", "by value", "stored"))
        for use in uses["call"]:
            callee = called(use.scope.flow, use.instruction)
            if not (callee and callee.name.startswith("llvm.")):
                yield "call", use, "promoted" if site.may_move_despite_call() else ""
        for use in uses["index"]:
            if self._is_fixed(use):
                continue
            if self._stage != "optimised" and not self._variation.offset_varies(use):
                yield "index", use, "optimiser"
            elif is_read or (is_looped and not is_early):
                yield "index", use, "promoted" if site.may_be_promoted() else ""
        for use in uses["length"]:
            length = Value(use.scope, use.instruction.operands[2].value)
            if self._variation.varies(length):
                yield "length", use, "" if self._is_nvptx else "promoted"
        for use in uses["stored"]:
            yield "stored", use, "promoted" if self._is_nvptx and not is_looped else ""
        if copy.fill != "in place" or self._is_kernel:
            staying = (use for use in uses["by value"] if not self._is_inlined(use))
            yield from (("by value", use, "") for use in staying)
        if not is_early and (first := copy.pieces[0].copy or _first_use(copy)):
            if is_looped and site.keeps_its_loop():
                yield "looped", first, ""
            elif copy.fill != "in place":
                yield "constant", first, "constant"

    def _is_inlined(self, call: Reach) -> bool:
        return self._inlined.callee(call.scope, call.instruction) is not None

    def _is_fixed(self, index: Reach) -> bool:
        """Whether every index is a literal that unoptimised code keeps in variables."""
        return self._stage == "early" and self._variation.offset_is_fixed(index)


def _first_use(copy: Copy) -> Reach | None:
    return next((uses[0] for kind in ("write", "other", "call") if (uses := copy.uses[kind])), None)
