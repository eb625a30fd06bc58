"""Uses of a `byval` parameter that LLVM 20 and later neither convert nor copy for."""

from attrlint.analysis.gpu.nvptx_lowering import Lowering, ParamUse, lowerings
from attrlint.lints.context import Context, Problem
from attrlint.lints.registry import rule
from attrlint.model.findings import Severity

_COPY_FIRST = "copy the part that is needed to a variable, and use that variable's address"


@rule("nvptx-unhandled-use")
def check(context: Context) -> None:
    llvm = context.unit.llvm_version
    if llvm < 20:
        return
    for lowering in lowerings(context.unit).values():
        if lowering.copied_for or (llvm >= 21 and not lowering.is_kernel):
            continue
        for use in lowering.uses:
            if problem := _problem(llvm, lowering, use):
                context.report_use(
                    problem,
                    function=lowering.function,
                    parameter=lowering.position,
                    use=use.instruction,
                )


def _problem(llvm: int, lowering: Lowering, use: ParamUse) -> Problem | None:
    if use.kind == "move" and _crashes(llvm, lowering, use):
        predicate = f"is the source of a long `memmove`, which LLVM {llvm} cannot compile"
        why = "the loop that it becomes compares the two addresses, and `llc` crashes on that"
        return Problem("error", predicate, why, "use `memcpy`; nothing can overlap a parameter")
    if use.kind == "atomic":
        # That case is an `nvptx-param-write`.
        if lowering.is_grid_constant:
            return None
        severity: Severity = "error"
        why = "it is not copied, so the write goes to read-only parameter space"
    elif use.kind in ("compare", "other") and not lowering.needs_address:
        severity, why = _raw_address(llvm, lowering, use)
    else:
        return None
    if _crashes(llvm, lowering, use):
        severity, why = "error", "`llc` crashes on it"
    predicate = f"has its address used by `{use.instruction.opcode}`, which LLVM {llvm} overlooks"
    return Problem(severity, predicate, why, _COPY_FIRST)


def _crashes(llvm: int, lowering: Lowering, use: ParamUse) -> bool:
    """Whether the pass deletes a pointer that it derived while this use still refers to it."""
    return llvm >= 22 and not lowering.needs_address and use.value != lowering.name


def _raw_address(llvm: int, lowering: Lowering, use: ParamUse) -> tuple[Severity, str]:
    if use.kind == "compare":
        return "warning", "an address in parameter space is compared as if it were generic"
    if llvm >= 22:
        return "error", "an address in parameter space is used as if it were generic"
    if not lowering.target.has_cvta_param:
        return "error", f"LLVM emits `cvta.param`, which ptxas rejects for {lowering.target}"
    assumption = lowering.target.cvta_assumption
    why = "it works by luck, and LLVM 22 miscompiles it"
    return "warning", f"{why} ({assumption})" if assumption else why
