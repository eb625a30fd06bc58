"""What counts as a GPU kernel, whatever the target."""

from attrlint.analysis.gpu.amdgpu import KERNELS
from attrlint.analysis.gpu.nvptx import is_nvptx_kernel
from attrlint.analysis.unit import Unit
from attrlint.ir.model import Function


def is_kernel(unit: Unit, function: Function) -> bool:
    """Whether the module's target and LLVM version make a function a kernel.

    On NVPTX that takes `ptx_kernel` or an entry in `!nvvm.annotations`, and on AMDGPU
    `amdgpu_kernel` or `spir_kernel`. On any other target each of those spellings counts.
    """
    kind = unit.target.kernels if unit.target else None
    if kind != "nvptx" and function.shape.convention in KERNELS:
        return True
    return kind != "amdgpu" and is_nvptx_kernel(unit, function)
