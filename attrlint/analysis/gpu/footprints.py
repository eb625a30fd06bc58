"""The memory that each kernel's parameters take."""

from typing import NamedTuple

from attrlint.analysis.gpu.frames import residents
from attrlint.analysis.gpu.kernels import is_kernel
from attrlint.analysis.gpu.nvptx import parameter_slots, ptx_target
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
    # What stays in every thread's local or scratch memory: the largest copy of each parameter.
    copied_bytes: int


def kernel_footprints(unit: Unit) -> list[Footprint]:
    """One for each kernel that an NVPTX or AMDGPU module defines, in source order."""
    kind = unit.target.kernels if unit.target else None
    if not kind:
        return []
    measure = _nvptx_footprint if kind == "nvptx" else _amdgpu_footprint
    definitions = unit.module.symbols.definitions
    return [measure(unit, function) for function in definitions if is_kernel(unit, function)]


def _nvptx_footprint(unit: Unit, kernel: Function) -> Footprint:
    slots = parameter_slots(unit, kernel)
    return Footprint(
        kernel,
        slots[-1].end if slots else 0,
        ptx_target(unit, kernel).parameter_limit,
        _copied_bytes(unit, kernel),
    )


def _amdgpu_footprint(unit: Unit, kernel: Function) -> Footprint:
    end = 0
    for param in kernel.shape.params:
        pointee = param.pointee if "byref" in param.names else None
        passed = pointee or param.type
        align = (param.number("align") if pointee else None) or unit.types.align(passed)
        end = round_up(end, align) + (unit.types.size(passed) or 0)
    return Footprint(kernel, end, None, _copied_bytes(unit, kernel))


def _copied_bytes(unit: Unit, kernel: Function) -> int:
    positions = range(1, len(kernel.shape.params) + 1)
    found = (residents(unit).get((kernel.name, position)) for position in positions)
    return sum(resident.certain_bytes for resident in found if resident)
