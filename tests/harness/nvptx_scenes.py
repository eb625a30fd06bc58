"""Small kernels and device functions for the tests of the `nvptx` rules."""

from oracles.gpu import NVPTX
from support import lint

PRELUDE = """
%struct.Job = type { ptr, ptr, [8 x i32] }
@tile = addrspace(3) global i32 undef
declare void @use(ptr)
declare void @use2(ptr, ptr)
declare void @use101(ptr addrspace(101))
"""
TILE = "addrspacecast (ptr addrspace(3) @tile to ptr)"
ATTRIBUTE = '"nvvm.grid_constant"'
ESCAPE = "call void @use(ptr %p)"
FIELD = "%g = getelementptr i8, ptr %p, i64 8\n"
TO_PARAM = "%q = addrspacecast ptr %p to ptr addrspace(101)\n"
READ_PARAM = "%v = load i32, ptr addrspace(101) %q\nstore i32 %v, ptr %out\n"
USE_FIELD = "%bins = load ptr, ptr %p\nstore i32 1, ptr %bins\n"


def kernel(body, marker="", convention="ptx_kernel", suffix=""):
    return (
        f"{PRELUDE}define {convention} void @k(ptr byval(%struct.Job) align 8 {marker} %p, "
        f"ptr %out, i64 %i, i1 %c) {suffix} {{\n{body}\nret void\n}}\n"
    )


def device(body, marker=""):
    return kernel(body, marker, convention="")


def annotated(ir, operands='!"grid_constant", !{i32 1}'):
    return f"{ir}\n!nvvm.annotations = !{{!0}}\n!0 = !{{ptr @k, {operands}}}\n"


def found(rule, ir, llvm=22, sm=75, ptx=77, triple=NVPTX):
    options = [f"--gpu-arch={sm}"] * bool(sm) + [f"--ptx={ptx}"] * bool(ptx)
    return lint(ir, f"--select={rule}", f"--llvm-version={llvm}", *options, triple=triple)


def severities(*args, **options):
    return [each["severity"] for each in found(*args, **options)]
