"""Parameter alignment that LLVM changes, or that ptxas refuses."""

from attrlint.analysis.gpu.nvptx import (
    is_nvptx_kernel,
    is_private_to_module,
    nvptx_kernels,
    parameter_slots,
)
from attrlint.analysis.producers import Quirk, has_quirk
from attrlint.ir.model import Function
from attrlint.lints.context import Context, Problem
from attrlint.lints.registry import rule

_MAX_DEVICE_ALIGN = 128


@rule("nvptx-byval-align")
def check(context: Context) -> None:
    unit = context.unit
    for kernel in nvptx_kernels(unit):
        _first_moved(context, kernel)
    for function in unit.module.symbols.definitions:
        if "byval" in function.shape.names and not is_nvptx_kernel(unit, function):
            _too_aligned(context, function)


def _first_moved(context: Context, kernel: Function) -> None:
    """Report the first parameter that is not where the IR puts it. The later ones move with it."""
    unit = context.unit
    slots = zip(parameter_slots(unit, kernel, True), parameter_slots(unit, kernel), strict=True)
    for position, (written, actual) in enumerate(slots, 1):
        if written.offset == actual.offset:
            continue
        is_cuda = has_quirk(unit, Quirk.LAUNCHES_BY_ARGUMENT)
        advice = f"write `align {actual.align}`, and lay out the host's buffer to match"
        if is_private_to_module(unit, kernel):
            advice = (
                "give the kernel external linkage; LLVM aligns a local function's objects to 16"
            )
        problem = Problem(
            "note" if is_cuda else "warning",
            f"is aligned to {written.align}, which LLVM raises to {actual.align}",
            f"it moves from offset {written.offset} to {actual.offset}, which breaks a host that "
            "packs the arguments into one buffer",
            advice,
        )
        context.report_header(problem, function=kernel, parameter=position)
        return


def _too_aligned(context: Context, function: Function) -> None:
    for position, param in enumerate(function.shape.params, 1):
        align = param.number("align") or 1
        if "byval" in param.names and align > _MAX_DEVICE_ALIGN:
            problem = Problem(
                "error",
                f"is `byval` with `align {align}`",
                f"ptxas allows a device function's parameters at most {_MAX_DEVICE_ALIGN}",
                "pass a pointer to the object",
            )
            context.report_header(problem, function=function, parameter=position)
