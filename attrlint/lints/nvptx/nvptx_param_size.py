"""Kernels whose parameters do not fit in parameter space."""

from attrlint.analysis.gpu.nvptx import ParameterSlot, nvptx_kernels, parameter_slots, ptx_target
from attrlint.lints.context import Context, Problem
from attrlint.lints.registry import rule
from attrlint.targets.ptx import LARGE_LIMIT, SMALL_LIMIT, PtxTarget

_SIZES_LISTED = 12
_USE_MEMORY = "put the large data in global or constant memory, and pass a pointer"


@rule("nvptx-param-size")
def check(context: Context) -> None:
    unit = context.unit
    for kernel in nvptx_kernels(unit):
        slots = parameter_slots(unit, kernel)
        if not slots or slots[-1].end <= SMALL_LIMIT:
            continue
        target, total = ptx_target(unit, kernel), slots[-1].end
        if total > target.parameter_limit:
            limit = target.parameter_limit
        elif target.limit_assumption:
            limit = SMALL_LIMIT
        else:
            continue
        position = next(n for n, slot in enumerate(slots, 1) if slot.end > limit)
        context.report_header(_problem(target, slots, limit), function=kernel, parameter=position)


def _problem(target: PtxTarget, slots: list[ParameterSlot], limit: int) -> Problem:
    total, sizes = slots[-1].end, _sizes(slots)
    predicate = f"takes the kernel past the limit of {limit} bytes: its parameters need {total}"
    if total > LARGE_LIMIT:
        return Problem(
            "error", predicate, f"ptxas rejects it for every target; {sizes}", _USE_MEMORY
        )
    advice = f"compile for sm_70 and PTX 8.1 or later, which allow {LARGE_LIMIT}; or {_USE_MEMORY}"
    if total > target.parameter_limit:
        return Problem("error", predicate, f"ptxas rejects it for {target}; {sizes}", advice)
    return Problem("warning", predicate, f"it fits only {target.limit_assumption}; {sizes}", advice)


def _sizes(slots: list[ParameterSlot]) -> str:
    listed = [str(slot.size) for slot in slots[:_SIZES_LISTED]]
    if rest := slots[_SIZES_LISTED:]:
        listed.append(f"{sum(slot.size for slot in rest)} in {len(rest)} more")
    if padding := slots[-1].end - sum(slot.size for slot in slots):
        listed.append(f"{padding} of padding")
    return f"the sizes are {' + '.join(listed)}"
