"""Writes to parameter space, which all the threads of a grid share."""

from attrlint.analysis.gpu.nvptx_lowering import (
    Lowering,
    address_space,
    functions_with_param_pointers,
    lowering_of,
    lowerings,
)
from attrlint.flow import Address, FunctionFlow, Use, writes
from attrlint.ir.model import Instruction, Operand
from attrlint.lints.context import Context, Problem
from attrlint.lints.registry import rule
from attrlint.targets.ptx import PARAM

_THROUGH_PARAM_POINTER = Problem(
    "error",
    "is written through an `addrspace(101)` pointer",
    "parameter space is read-only, yet LLVM emits `st.param` and ptxas accepts it",
    "write to a copy in an `alloca` instead",
)


@rule("nvptx-param-write")
def check(context: Context) -> None:
    reported = set()
    for lowering in lowerings(context.unit).values():
        is_ignored = lowering.is_marked and lowering.is_kernel and bool(lowering.copied_for)
        is_only_read = all(use.kind in ("load", "source") for use in lowering.uses)
        if (lowering.is_grid_constant or is_ignored) and not is_only_read:
            function, problem = lowering.function, _written_constant(lowering)
            for write in writes(context.unit.flow.of(function), lowering.name):
                reported.add(write.instruction.offset)
                context.report_write(
                    problem, function=function, parameter=lowering.position, write=write
                )
    _param_space_writes(context, reported)


def _written_pointer(flow: FunctionFlow, instruction: Instruction) -> Operand | None:
    """The operand that an instruction writes through."""
    index = int(instruction.opcode == "store")
    if index >= len(instruction.operands):
        return None
    touched = Use(flow, instruction, index, Address("")).access
    return instruction.operands[index] if touched and touched.writes else None


def _written_constant(lowering: Lowering) -> Problem:
    predicate = "is a grid constant, but is written"
    advice = "keep what changes in a variable of its own, or remove `__grid_constant__`"
    if not lowering.is_marked:
        predicate = "is a grid constant by virtue of `readonly`, but is written"
        advice = "remove `readonly`, or the write"
    if lowering.is_grid_constant and lowering.target.has_cvta_param:
        why = "the whole grid shares one read-only object, so the build fails or the write is lost"
        assumption = lowering.target.cvta_assumption
        return Problem("error", predicate, f"{why} ({assumption})" if assumption else why, advice)
    if lowering.is_grid_constant:
        return Problem("error", predicate, "the write goes to read-only parameter space", advice)
    why = "this works only while LLVM ignores the marker and makes a copy"
    return Problem("warning", predicate, why, advice)


def _param_space_writes(context: Context, reported: set[int]) -> None:
    unit = context.unit
    for function in functions_with_param_pointers(unit):
        flow = unit.flow.of(function)
        for instruction in flow.blocks.live_instructions():
            pointer = _written_pointer(flow, instruction)
            if (
                not pointer
                or address_space(pointer.type) != PARAM
                or instruction.offset in reported
            ):
                continue
            lowering = lowering_of(unit, function, pointer.value)
            problem = _THROUGH_PARAM_POINTER
            if lowering is None:
                problem = problem._replace(predicate="writes through an `addrspace(101)` pointer")
            position = lowering.position if lowering else None
            context.report_use(problem, function=function, parameter=position, use=instruction)
