"""Aggregate parameters that end up in local memory."""

from attrlint.analysis.gpu.frames import Resident, residents
from attrlint.analysis.gpu.nvptx_lowering import Lowering, ParamUse, lowerings, takes_writable
from attrlint.analysis.gpu.stages import stage_of
from attrlint.analysis.gpu.user_code import is_in_library
from attrlint.analysis.unit import Unit
from attrlint.flow import every_callee, uses, writes
from attrlint.lints.context import Context, Problem
from attrlint.lints.registry import rule
from attrlint.lints.resident_reports import (
    callee_of,
    doubt_about,
    in_bytes,
    report_copy,
    report_resident,
)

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
    unit = context.unit
    staying = residents(unit)
    for key, resident in staying.items():
        if resident.copy.fill != "in place":
            report_copy(context, resident, "local memory", _instead(unit, lowerings(unit).get(key)))
        elif not lowerings(unit)[key].copied_for:
            _kept_in_place(context, resident)
        elif is_in_library(resident.function):
            report_copy(context, resident, "local memory")
        else:
            _lasting_copy(context, lowerings(unit)[key], resident)
    for key, lowering in lowerings(unit).items():
        if lowering.copied_for and lowering.size and key not in staying:
            _passing_copy(context, lowering)


def _instead(unit: Unit, lowering: Lowering | None) -> str:
    """How a callee can do without a copy, where there are grid constants."""
    if (
        lowering
        and lowering.is_kernel
        and lowering.target.has_cvta_param
        and unit.llvm_version > 18
    ):
        return "if it only reads, give it the parameter itself, declared `const __grid_constant__`"
    return ""


def _lasting_copy(context: Context, lowering: Lowering, resident: Resident) -> None:
    """The back end's copy, with a use that can keep it in memory."""
    unit, written = context.unit, resident.copy.uses["write"]
    forcing = _forcing_use(lowering, {write.entry.offset for write in written})
    cause, also = _cause(forcing), []
    if resident.cause in ("call", "by value"):
        cause = f"its address is passed to {callee_of(resident.use.instruction)}"
    elif resident.cause in ("index", "length"):
        cause = _CAUSES["write"] if written else cause
        cause += ", and it is indexed at run time"
        first = written[0].instruction if written else forcing.instruction
        also.append(unit.locate_instruction(first, "this forces the copy"))
    why = _consequence(unit, lowering, forcing)
    if resident.cause == "looped":
        why += ", in a loop that stays even where every offset is a constant"
    why += f"; {doubt_about(resident)}" if resident.doubt else ""
    is_written = bool(written or writes(unit.flow.of(lowering.function), lowering.name))
    cure = _cure(unit, lowering, is_written)
    report_resident(context, resident, _is_copied(lowering, cause), why, cure, *also)


def _passing_copy(context: Context, lowering: Lowering) -> None:
    """The back end's copy, with nothing to keep it."""
    unit, function = context.unit, lowering.function
    written = writes(unit.flow.of(function), lowering.name)
    use = _forcing_use(lowering, {write.entry.offset for write in written})
    fate = "no index or escape keeps the copy, so later passes or ptxas can drop it"
    if stage_of(unit) == "early":
        fate = "this IR is not optimised yet, and inlining or SROA should remove the copy"
    problem = Problem(
        "note",
        _is_copied(lowering, _cause(use)),
        f"{_consequence(unit, lowering, use)}; {fate}",
        _cure(unit, lowering, bool(written)),
    )
    context.report_use(problem, function=function, parameter=lowering.position, use=use.instruction)


def _kept_in_place(context: Context, resident: Resident) -> None:
    """A device function's own parameter, which ptxas moves to the stack."""
    use = "is indexed at run time"
    if resident.cause == "call":
        use = f"has its address passed to {callee_of(resident.use.instruction)}"
    elif resident.cause == "stored":
        use = "has its address stored"
    why = "a device function's parameters travel in registers, which have no addresses"
    report_resident(
        context,
        resident,
        f"{use}, which keeps its {in_bytes(resident.copy.size)} in local memory",
        f"{why}; {doubt_about(resident)}" if resident.doubt else why,
        "pass a pointer or a `const` reference to the object",
    )


def _forcing_use(lowering: Lowering, written_at: set[int]) -> ParamUse:
    """The use to show as the cause of a copy: a write if possible, since no marker cures one."""
    return min(
        lowering.copied_for,
        key=lambda use: (use.instruction.offset not in written_at, use.kind == "choice"),
    )


def _is_copied(lowering: Lowering, cause: str) -> str:
    when = "in every thread" if lowering.is_kernel else "on every call"
    return f"is copied to local memory {when} ({in_bytes(lowering.size)}), because {cause}"


def _cause(use: ParamUse) -> str:
    if use.kind == "call":
        return f"its address is passed to {callee_of(use.instruction)}"
    return _CAUSES.get(use.kind, f"its address goes through `{use.instruction.opcode}`")


def _consequence(unit: Unit, lowering: Lowering, use: ParamUse) -> str:
    why = f"LLVM {unit.llvm_version} cannot serve this use from parameter space"
    if use.kind == "choice" and unit.llvm_version >= 20 and lowering.is_kernel:
        why += f" on {lowering.target}"
    return f"{why}, so it copies the whole object first"


def _cure(unit: Unit, lowering: Lowering, is_written: bool) -> str:
    if is_written:
        return "leave the parameter unchanged, and keep what changes in a variable of its own"
    if not lowering.is_kernel:
        return "pass a pointer or a `const` reference to the object"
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
