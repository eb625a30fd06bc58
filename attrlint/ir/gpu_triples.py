"""Know a GPU module that names no triple, as Triton's does not."""

from attrlint.ir.module import Module

_NVPTX, _NVPTX_32 = "nvptx64-nvidia-cuda", "nvptx-nvidia-cuda"
# Shaders do not run on HSA, so a module with one is left without an operating system.
_AMDGPU, _AMDGPU_GRAPHICS = "amdgcn-amd-amdhsa", "amdgcn-amd-unknown"
# Entries of the data layout that no other target has together.
_NVPTX_LAYOUT = frozenset({"v16:16", "v32:32", "n16:32:64"})
_AMDGPU_LAYOUT = frozenset({"p3:32:32", "p4:64:64", "p5:32:32", "v2048:2048", "A5"})


def implied_triple(module: Module) -> str:
    """The GPU triple that the data layout implies, or else the conventions and intrinsics.

    Empty unless they agree.
    """
    layout = set(module.layout.text.split("-")) if module.layout else set()
    conventions = {function.shape.convention for function in module.functions.values()}
    is_nvptx, is_amdgpu = layout >= _NVPTX_LAYOUT, layout >= _AMDGPU_LAYOUT
    # R600 shares AMDGPU's conventions, and a CPU's layout names its stack or its mangling.
    is_foreign = any(entry.startswith(("m:", "S")) for entry in layout)
    if not (is_nvptx or is_amdgpu or is_foreign):
        names = {*module.functions, *(group.callee or "" for group in module.calls.groups)}
        families = {name.split(".")[1] for name in names if name.startswith("llvm.")}
        families |= {convention.partition("_")[0] for convention in conventions}
        is_nvptx = bool(families & {"nvvm", "ptx"} or module.metadata.named("nvvm.annotations"))
        is_amdgpu = bool(families & {"amdgcn", "amdgpu"}) and "r600" not in families
    if is_nvptx == is_amdgpu:
        return ""
    if is_nvptx:
        return _NVPTX_32 if module.layout and module.layout.pointer_bits() == 32 else _NVPTX
    shaders = {name for name in conventions if name.startswith("amdgpu_")} - {"amdgpu_kernel"}
    return _AMDGPU_GRAPHICS if shaders else _AMDGPU
