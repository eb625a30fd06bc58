"""Signatures that a kernel cannot have."""

from attrlint.analysis.gpu.nvptx import nvptx_kernels
from attrlint.analysis.unit import Unit
from attrlint.ir.model import Function, Param
from attrlint.lints.context import Context, Problem
from attrlint.lints.registry import rule
from attrlint.targets.ptx import LOCAL, SHARED, SPACE_NAMES

_INTEGER_WIDTHS = (1, 8, 16, 32, 64, 128)
_OUTPUT_POINTER = "write the result through a pointer to global memory"
_VARIADIC = Problem(
    "error", "is a variadic kernel", "a kernel's parameters are fixed", "give it fixed parameters"
)


@rule("nvptx-kernel-signature")
def check(context: Context) -> None:
    unit = context.unit
    for kernel in nvptx_kernels(unit):
        shape = kernel.shape
        if shape.result.type.kind != "void":
            predicate = f"is a kernel, but returns `{shape.result.type.text}`"
            problem = Problem("error", predicate, "ptxas rejects it", _OUTPUT_POINTER)
            context.report_header(problem, function=kernel, parameter=0)
        if shape.variadic:
            context.report_header(_VARIADIC, function=kernel, parameter=None)
        for position, param in enumerate(shape.params, 1):
            if found := _undeclarable(unit, param) or _misleading(unit, kernel, param):
                context.report_header(found, function=kernel, parameter=position)


def _undeclarable(unit: Unit, param: Param) -> Problem | None:
    passed = (param.pointee if "byval" in param.names else None) or param.type
    if unit.types.size(passed) == 0:
        why = "PTX cannot declare an empty kernel parameter, so `llc` or ptxas fails"
        return Problem("error", "has no bytes", why, "remove it, or give it one byte")
    bits = param.type.number
    is_array = bits > 128 and unit.llvm_version >= 22
    if param.type.kind == "int" and bits not in _INTEGER_WIDTHS and not is_array:
        why = f"LLVM declares it as `.u{bits}`, which ptxas rejects"
        advice = "use an integer of 8, 16, 32, 64 or 128 bits"
        return Problem("error", f"is an `{param.type.text}`", why, advice)
    return None


def _misleading(unit: Unit, kernel: Function, param: Param) -> Problem | None:
    if "sret" in param.names:
        why = "a kernel has no result; the host must pass an address in global memory"
        return Problem("warning", "is `sret`", why, f"remove `sret`, and {_OUTPUT_POINTER}")
    if "byref" in param.names:
        why = "NVPTX expects an address in global memory here, not the object's bytes"
        return Problem("warning", "is `byref`", why, "use `byval` to pass the object itself")
    space = param.type.number
    is_address = param.type.kind == "ptr" and "byval" not in param.names
    if is_address and space in (SHARED, LOCAL) and not _is_opencl(unit, kernel):
        return Problem(
            "warning",
            f"points into {SPACE_NAMES[space]} memory",
            "a CUDA host has no such address to pass, and the driver can refuse the module",
            "declare the memory inside the kernel, or pass an offset into it",
        )
    return None


def _is_opencl(unit: Unit, kernel: Function) -> bool:
    """Whether a kernel has an OpenCL host, which asks the driver to allocate such an argument."""
    return bool(
        unit.target and unit.target.opencl_host
    ) or "kernel_arg_addr_space" in unit.module.sites.attachments(kernel)
