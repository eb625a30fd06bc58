"""Grid-constant markers that do nothing, or that the target cannot honour."""

from attrlint.analysis.gpu.nvptx import Marker, grid_markers, is_nvptx_kernel
from attrlint.analysis.gpu.nvptx_lowering import Lowering, lowerings
from attrlint.analysis.unit import Unit
from attrlint.ir.model import Function
from attrlint.lints.context import Context, Problem
from attrlint.lints.registry import rule
from attrlint.model.findings import Severity

_NO_EFFECT = "is marked as a grid constant, to no effect"
_UNSUPPORTED = "is marked as a grid constant, which is not supported here"
_REMOVE = "remove the marker"
_AS_LIST = 'list its position in `!nvvm.annotations`, as `!"grid_constant", !{i32 N}`'


@rule("nvptx-grid-constant")
def check(context: Context) -> None:
    unit = context.unit
    for function in unit.module.functions.values():
        if not function.is_definition:
            continue
        for marker in grid_markers(unit, function):
            in_range = 1 <= marker.position <= len(function.shape.params)
            problem = _crash(unit.llvm_version, marker) or (
                _on_parameter(unit, function, marker) if in_range else _stray(unit, marker)
            )
            if problem:
                position = marker.position if in_range else None
                context.report_header(problem, function=function, parameter=position)


def _crash(llvm: int, marker: Marker) -> Problem | None:
    why = f"LLVM {llvm} crashes on this form of annotation"
    if marker.spelling == "list" and llvm < 19:
        return Problem("error", _UNSUPPORTED, why, f"{_REMOVE}, or use LLVM 19 or later")
    if marker.spelling == "number" and llvm >= 22:
        return Problem("error", _UNSUPPORTED, why, _AS_LIST)
    return None


def _stray(unit: Unit, marker: Marker) -> Problem:
    predicate = f"has no parameter {marker.position}, which its `grid_constant` annotation names"
    advice = "count the parameters from 1"
    if marker.position > 0 and unit.llvm_version >= 22:
        return Problem("error", predicate, "LLVM rejects the module", advice)
    return Problem("warning", predicate, "LLVM ignores the entry", advice)


def _on_parameter(unit: Unit, function: Function, marker: Marker) -> Problem | None:
    llvm = unit.llvm_version
    lowering = lowerings(unit).get((function.name, marker.position))
    if lowering is None:
        return Problem("note", _NO_EFFECT, "only a `byval` parameter is ever copied", _REMOVE)
    if lowering.is_grid_constant and lowering.needs_address and (problem := _forced(lowering)):
        return problem
    if not is_nvptx_kernel(unit, function):
        return Problem("note", _NO_EFFECT, "the function is not a kernel", _REMOVE)
    if lowering.is_grid_constant:
        return None
    severity: Severity = "warning" if lowering.copied_for else "note"
    if not marker.is_read_by(llvm):
        advice = _AS_LIST if llvm >= 19 else "use LLVM 19 or later"
        return Problem(severity, _NO_EFFECT, f"LLVM {llvm} does not know this spelling", advice)
    why = f"LLVM ignores the marker for {lowering.target}"
    return Problem(severity, _NO_EFFECT, why, "compile for sm_70 and PTX 7.7 or later")


def _forced(lowering: Lowering) -> Problem | None:
    """The problem, if any, with the `cvta.param` that LLVM 19 emits for every marker."""
    if not lowering.target.has_cvta_param:
        why = f"LLVM emits `cvta.param`, which ptxas rejects for {lowering.target}"
        advice = f"compile for sm_70 and PTX 7.7 or later, or {_REMOVE}"
        return Problem("error", _UNSUPPORTED, why, advice)
    if not lowering.is_kernel:
        why = "LLVM emits `cvta.param`, which is meant for a kernel's parameters only"
        return Problem("warning", _UNSUPPORTED, why, _REMOVE)
    return None
