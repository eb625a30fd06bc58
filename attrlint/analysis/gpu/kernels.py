"""GPU kernels, for callers outside the `nvptx` and `amdgpu` rules."""

from typing import NamedTuple

from attrlint.analysis.gpu.amdgpu import KERNELS
from attrlint.analysis.gpu.nvptx import is_nvptx_kernel, parameter_slots, ptx_target
from attrlint.analysis.gpu.nvptx_lowering import lowerings
from attrlint.analysis.unit import Unit
from attrlint.ir.layout import round_up
from attrlint.ir.model import Function


class Footprint(NamedTuple):
    """What a kernel's parameters take."""

    kernel: Function
    # Padding included; AMDGPU's hidden arguments are not.
    parameter_bytes: int
    # None on AMDGPU, where the compiler sets none.
    limit: int | None
    # What every thread copies to local memory on NVPTX; 0 on AMDGPU, which reads in place.
    copied_bytes: int


def is_kernel(unit: Unit, function: Function) -> bool:
    """Whether the module's target and LLVM version make a function a kernel.

    On NVPTX that takes `ptx_kernel` or an entry in `!nvvm.annotations`, and on AMDGPU
    `amdgpu_kernel` or `spir_kernel`. On any other target each of those spellings counts.
    """
    kind = unit.target.kernels if unit.target else None
    if kind != "nvptx" and function.shape.convention in KERNELS:
        return True
    return kind != "amdgpu" and is_nvptx_kernel(unit, function)


def kernel_footprints(unit: Unit) -> list[Footprint]:
    """One for each kernel that an NVPTX or AMDGPU module defines, in source order."""
    kind = unit.target.kernels if unit.target else None
    if not kind:
        return []
    measure = _nvptx_footprint if kind == "nvptx" else _amdgpu_footprint
    functions = unit.module.functions.values()
    return [
        measure(unit, each) for each in functions if each.is_definition and is_kernel(unit, each)
    ]


def _nvptx_footprint(unit: Unit, kernel: Function) -> Footprint:
    slots = parameter_slots(unit, kernel)
    lowered = (lowerings(unit).get((kernel.name, n)) for n in range(1, len(slots) + 1))
    return Footprint(
        kernel,
        slots[-1].end if slots else 0,
        ptx_target(unit, kernel).parameter_limit,
        sum(each.size for each in lowered if each and each.copied_for),
    )


def _amdgpu_footprint(unit: Unit, kernel: Function) -> Footprint:
    end = 0
    for param in kernel.shape.params:
        pointee = param.pointee if "byref" in param.names else None
        passed = pointee or param.type
        align = (param.number("align") if pointee else None) or unit.types.align(passed)
        end = round_up(end, align) + (unit.types.size(passed) or 0)
    return Footprint(kernel, end, None, 0)
