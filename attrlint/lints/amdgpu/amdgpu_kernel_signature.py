"""Signatures that a kernel or shader cannot have."""

from collections.abc import Iterator

from attrlint.analysis.gpu.amdgpu import (
    CHAINS,
    CHECKED_SHADERS,
    KERNELS,
    PRIVATE,
    SHADERS,
    role,
)
from attrlint.ir.model import Function, Param
from attrlint.lints.context import Context, Problem
from attrlint.lints.registry import rule
from attrlint.targets.tables import find_target

_REJECTED = "LLVM rejects the module"
_OUTPUT_POINTER = "write the result through a pointer to global memory"
_RESTRICTED = KERNELS | CHECKED_SHADERS | CHAINS
_GRAPHICS = SHADERS | CHAINS | {"amdgpu_gfx"}


@rule("amdgpu-kernel-signature")
def check(context: Context) -> None:
    unit = context.unit
    # `--target` alone does not count: it is often given only to name the architecture.
    is_hsa = all(
        target and target.refuses_graphics
        for target in (unit.target, find_target(unit.module.triple))
    )
    for function in unit.module.functions.values():
        convention = function.shape.convention
        problems = list(_rejected(function)) if convention in _RESTRICTED else []
        if is_hsa and convention in _GRAPHICS and function.is_definition:
            why = "`llc` compiles no graphics convention for `amdhsa`"
            advice = "compile for `amdpal` or `mesa3d`, or make it an `amdgpu_kernel`"
            problems.append((None, Problem("error", f"uses `{convention}` on HSA", why, advice)))
        for position, problem in problems:
            context.report_header(problem, function=function, parameter=position)


def _rejected(function: Function) -> Iterator[tuple[int | None, Problem]]:
    shape = function.shape
    kind = role(shape.convention)
    if shape.result.type.kind != "void" and shape.convention not in SHADERS:
        predicate = f"is a {kind}, but returns `{shape.result.type.text}`"
        yield 0, Problem("error", predicate, _REJECTED, _OUTPUT_POINTER)
    if shape.variadic:
        yield None, Problem("error", f"is a variadic {kind}", _REJECTED, "give it fixed parameters")
    for position, param in enumerate(shape.params, 1):
        if problem := _rejected_parameter(shape.convention, param):
            yield position, problem


def _rejected_parameter(convention: str, param: Param) -> Problem | None:
    cannot = f"which a {role(convention)} cannot take"
    if "sret" in param.names:
        return Problem("error", f"is `sret`, {cannot}", _REJECTED, _OUTPUT_POINTER)
    advice = "pass the object as a value"
    if convention in KERNELS and param.pointee:
        advice = f"write `ptr addrspace(4) byref({param.pointee.text})`, or {advice}"
    if convention == "spir_kernel":
        why = "LLVM expects an address among the arguments, not the object's bytes"
        problem = Problem("error", f"is `byval`, {cannot}", why, advice)
        return problem if "byval" in param.names else None
    for name in ("byval", "inalloca", "preallocated"):
        if name in param.names:
            return Problem("error", f"is `{name}`, {cannot}", _REJECTED, advice)
    if "byref" in param.names and param.type.number == PRIVATE:
        return Problem("error", f"is `byref` in private memory, {cannot}", _REJECTED, advice)
    return None
