"""The NVPTX predictions against `llc`, on random functions."""

from random import Random

import pytest
from oracles.gpu import LLVM_VERSIONS, NVPTX, copied_parameters, declared_parameters, ptx_of
from oracles.gpu_programs import nvptx_function, nvptx_module
from support import lint, sample_size

from attrlint.analysis.gpu.footprints import kernel_footprints
from attrlint.analysis.gpu.nvptx import parameter_slots
from attrlint.analysis.unit import Unit
from attrlint.ir.module import Module
from attrlint.model.ids import ModuleId, Origin
from attrlint.model.options import TargetOptions

pytestmark = pytest.mark.slow

KERNELS_PER_BATCH, DEVICE_FUNCTIONS_PER_BATCH = 25, 5
# Each side of sm_70 and PTX 7.7. LLVM 14 knows neither PTX 7.7 nor anything after sm_86.
TARGETS = [(80, 77), (75, 76), (62, 80), (70, 77), (90, 81), (52, 60), (86, 71), (89, 78)]
OLD_TARGETS = [(80, 75), (75, 63), (62, 70), (70, 60), (52, 60), (86, 71)]


@pytest.mark.parametrize("llvm", LLVM_VERSIONS)
def test_local_copies_agree_with_llc(llvm):
    targets = TARGETS if llvm >= 19 else OLD_TARGETS
    parameters = copies = crashes = 0
    for batch in range(sample_size(75, 500) // KERNELS_PER_BATCH):
        random, (sm, ptx) = Random(f"{llvm} {batch}"), targets[batch % len(targets)]
        functions = [
            nvptx_function(random, f"f{n}", llvm, is_kernel=n < KERNELS_PER_BATCH)
            for n in range(KERNELS_PER_BATCH + DEVICE_FUNCTIONS_PER_BATCH)
        ]
        findings = lint(
            nvptx_module(functions, llvm),
            "--select=nvptx", f"--llvm-version={llvm}", f"--gpu-arch={sm}", f"--ptx={ptx}",
            triple=NVPTX,
        )  # fmt: skip
        predicted = {
            (each["symbol"], each["parameter"])
            for each in findings
            if "is copied to local memory" in each["message"]
        }
        # LLVM may crash only on a function that has an error, so each of those runs alone.
        faulty = {each["symbol"] for each in findings if each["severity"] == "error"}
        sound = [each for each in functions if each.name not in faulty]
        # LLVM 14 and 19 have no `cmpxchg` on local memory, whatever put the object there.
        viable = [each for each in sound if llvm >= 22 or "cmpxchg" not in each.text]
        assert ptx_of(nvptx_module(viable, llvm), llvm, sm, ptx), "an unforeseen crash"
        for group in [sound, *([each] for each in functions if each.name in faulty)]:
            ir, names = nvptx_module(group, llvm), {each.name for each in group}
            actual = copied_parameters(ir, llvm, sm, ptx)
            if actual is None and group is not sound:
                crashes += 1
                continue
            assert {each for each in predicted if each[0] in names} == actual, (sm, ptx, ir)
            parameters += sum(each.text.count("align 8") for each in group)
            copies += len(actual)
    print(f"LLVM {llvm}: {copies} of {parameters} parameters copied; {crashes} foreseen crashes")
    assert parameters / 10 < copies < parameters * 0.9


PARAMETERS = [
    "i1", "i8", "i16", "i32", "i64", "i128", "float", "double", "i8*", "i32 addrspace(1)*",
    "<2 x float>", "<3 x i32>", "<4 x i8>", "{ i8, i64 }", "[3 x i16]",
    "[3 x i8]* byval([3 x i8])", "[5 x i32]* byval([5 x i32]) align 4",
    "[2 x i64]* byval([2 x i64]) align 1", "{ i8, i32 }* byval({ i8, i32 }) align 32",
]  # fmt: skip


@pytest.mark.parametrize("llvm", LLVM_VERSIONS)
def test_parameter_layout_agrees_with_llc(llvm):
    random = Random(llvm)
    ir = "".join(
        f"define {random.choice(['', 'internal', 'weak_odr'])} ptx_kernel void "
        f"@k{n}({', '.join(random.choices(PARAMETERS, k=random.randint(1, 6)))}) {{ ret void }}\n"
        for n in range(sample_size(60, 500))
    )
    declared = declared_parameters(ptx_of(ir, llvm, ptx=75))
    unit = Unit(Module(ir.encode()), Origin(ModuleId("-")), TargetOptions(NVPTX, llvm))
    footprints = kernel_footprints(unit)
    assert len(footprints) == len(declared)
    for kernel, parameter_bytes, _, _ in footprints:
        slots = parameter_slots(unit, kernel)
        assert [(slot.size, slot.align) for slot in slots] == declared[kernel.name], kernel.name
        end = 0
        for size, align in declared[kernel.name]:
            end += -end % align + size
        assert parameter_bytes == end
