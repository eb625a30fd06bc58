"""`byval` parameters that end up in local memory."""

from attrlint.analysis.gpu.nvptx_lowering import Lowering, ParamUse, lowerings, takes_writable
from attrlint.analysis.unit import Unit
from attrlint.flow import every_callee, uses, writes
from attrlint.lints.context import Context, Problem
from attrlint.lints.registry import rule
from attrlint.model.names import quoted

# A copy this small usually stays in registers.
_SMALL_BYTES = 32
_CAUSES = {
    "source": "it is the source of a `memcpy` or `memmove`",
    "move": "it is the source of a `memmove`",
    "write": "it is written",
    "atomic": "it is written",
    "stored": "its address is stored",
    "integer": "its address becomes an integer",
    "cast": "its address is cast to another space",
    "compare": "its address is compared",
}


@rule("nvptx-local-copy")
def check(context: Context) -> None:
    for lowering in lowerings(context.unit).values():
        if lowering.copied_for and lowering.size:
            _copy(context, lowering)
        elif not lowering.is_kernel:
            _run_time_index(context, lowering)


def _copy(context: Context, lowering: Lowering) -> None:
    unit = context.unit
    function, position = lowering.function, lowering.position
    written = writes(unit.flow.of(function), lowering.name)
    # A write is the cause that no marker can cure, so it is the one to show.
    offsets = {each.entry.offset for each in written}
    use = min(
        lowering.copied_for,
        key=lambda use: (use.instruction.offset not in offsets, use.kind == "choice"),
    )
    is_unoptimised = "optnone" in unit.module.sites.attributes(function)
    when = "in every thread" if lowering.is_kernel else "on every call"
    size = f"{lowering.size} byte{'s' * (lowering.size != 1)}"
    problem = Problem(
        "note" if is_unoptimised or lowering.size <= _SMALL_BYTES else "warning",
        f"is copied to local memory {when} ({size}), because {_cause(use)}",
        _consequence(unit, lowering, use, is_unoptimised),
        _cure(unit, lowering, bool(written)),
    )
    context.report_use(problem, function=function, parameter=position, use=use.instruction)


def _cause(use: ParamUse) -> str:
    user = use.instruction
    if use.kind == "call" and user.call:
        callee = quoted(user.call.callee) if user.call.callee else "an unknown function"
        return f"its address is passed to {'inline assembly' if user.is_assembly else callee}"
    return _CAUSES.get(use.kind, f"its address goes through `{user.opcode}`")


def _consequence(unit: Unit, lowering: Lowering, use: ParamUse, is_unoptimised: bool) -> str:
    why = f"LLVM {unit.llvm_version} cannot serve this use from parameter space"
    if use.kind == "choice" and unit.llvm_version >= 20 and lowering.is_kernel:
        why += f" on {lowering.target}"
    why += ", so it copies the whole object first"
    if is_unoptimised:
        return f"{why}; the function is `optnone`, and optimising may remove the use"
    if all(each.kind in ("write", "source") for each in lowering.copied_for):
        return f"{why}; later passes or ptxas may drop the copy if every offset is constant"
    return why


def _cure(unit: Unit, lowering: Lowering, is_written: bool) -> str:
    if is_written:
        return "leave the parameter unchanged, and keep what changes in a variable of its own"
    if not lowering.is_kernel:
        return "pass a pointer to the object, or inline the function"
    otherwise = "only load from it, inlining any callee that takes its address"
    reached = uses(unit.flow.of(lowering.function), lowering.name, enters=every_callee)
    if any(takes_writable(unit, lowering, use) for use in reached):
        return f"{otherwise}; a callee takes it without `const`, so it cannot be a grid constant"
    if unit.llvm_version < 19:
        return f"{otherwise}; grid constants need LLVM 19"
    if not lowering.target.has_cvta_param:
        needs = "sm_70 and PTX 7.7"
        return f"{otherwise}; grid constants need {needs}, and this is {lowering.target}"
    spelling = (
        '`"nvvm.grid_constant"`' if unit.llvm_version >= 22 else "a `grid_constant` annotation"
    )
    cure = f"if nothing writes to it, declare it `const __grid_constant__` ({spelling} in IR)"
    assumption = lowering.target.cvta_assumption
    return f"{cure}, {assumption}" if assumption else cure


def _run_time_index(context: Context, lowering: Lowering) -> None:
    function = lowering.function
    flow = context.unit.flow.of(function)
    for use in lowering.uses:
        if use.kind in ("load", "source", "move", "write") and flow.address(use.value).stride:
            problem = Problem(
                "note",
                f"is indexed at run time, which keeps its {lowering.size} bytes in local memory",
                "a device function's parameters travel in registers, which cannot be indexed",
                "pass a pointer to the object, or inline the function",
            )
            context.report_use(
                problem, function=function, parameter=lowering.position, use=use.instruction
            )
            return
