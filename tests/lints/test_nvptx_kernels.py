"""What an NVPTX kernel is, what it may take, and how its parameters are laid out.

Where `llc` can show the harm, it is asked to.
"""

import re

import pytest
from nvptx_scenes import (
    ESCAPE,
    PRELUDE,
    annotated,
    found,
    kernel,
    severities,
)
from oracles.gpu import LLVM_VERSIONS, NVPTX, ptx_of
from support import lint, verdicts

from attrlint.analysis.gpu.footprints import kernel_footprints
from attrlint.analysis.gpu.kernels import is_kernel
from attrlint.analysis.unit import Unit
from attrlint.ir.module import Module
from attrlint.model.ids import ModuleId, Origin
from attrlint.model.options import TargetOptions
from attrlint.targets.ptx import parse_gpu_arch, parse_ptx_version


def unit_of(ir, triple=NVPTX, llvm=22):
    return Unit(Module(ir.encode()), Origin(ModuleId("-")), TargetOptions(triple, llvm))


# -- Versions and markers --


def test_versions_are_read_in_each_spelling():
    assert [parse_gpu_arch(each) for each in ("sm_80", "80", "sm_90a", "sm_100f")] == [
        80, 80, 90, 100,
    ]  # fmt: skip
    assert [parse_ptx_version(each) for each in ("8.1", "81", "ptx81", "10.0")] == [81] * 3 + [100]


@pytest.mark.parametrize("text", ["", "gfx900", "sm_", "8", "sm_80x", "8.1.2", "-80", "9" * 5000])
@pytest.mark.parametrize("parse", [parse_gpu_arch, parse_ptx_version])
def test_nonsense_is_no_version(parse, text):
    with pytest.raises(ValueError, match="is not a"):
        parse(text)


@pytest.mark.parametrize("llvm", LLVM_VERSIONS)
def test_kernels_are_those_that_llc_makes_entries(llvm):
    spellings = [
        (convention, value)
        for convention in ("", "ptx_kernel", "cc 71", "spir_kernel", "amdgpu_kernel")
        for value in (None, 0, 1, 2)
    ]
    ir, nodes = "", []
    for n, (convention, value) in enumerate(spellings):
        ir += f"define {convention} void @f{n}() {{ ret void }}\n"
        if value is not None:
            nodes.append(f"!{n}")
            ir += f'!{n} = !{{void ()* @f{n}, !"maxntidx", i32 64, !"kernel", i32 {value}}}\n'
    ir += f"!nvvm.annotations = !{{{', '.join(nodes)}}}\n"
    unit = unit_of(ir, llvm=llvm)
    kernels = [name for name, each in unit.module.functions.items() if is_kernel(unit, each)]
    assert kernels == re.findall(r"\.entry (\w+)", ptx_of(ir, llvm, ptx=70))


def test_a_footprint_has_the_bytes_the_limit_and_the_copies():
    ir = kernel(ESCAPE, suffix='"target-cpu"="sm_80" "target-features"="+ptx80"')
    assert [each[1:] for each in kernel_footprints(unit_of(ir))] == [(65, 4352, 48)]
    assert kernel_footprints(unit_of(ir, "x86_64-linux-gnu")) == []


def test_options_outrank_the_attributes():
    choice = "%s = select i1 %c, ptr %p, ptr %out\n%v = load i32, ptr %s"
    ir = kernel(choice, suffix='"target-cpu"="sm_60" "target-features"="+sm_60,+ptx78"')
    assert severities("nvptx", ir, sm=None, ptx=None) == ["note"]
    assert severities("nvptx", ir, sm=70, ptx=None) == []
    assert severities("nvptx", ir, sm=70, ptx="7.6") == ["note"]


# -- nvptx-param-size --


@pytest.mark.parametrize(
    ("total", "sm", "ptx", "expected"),
    [
        (4352, 60, 80, []),
        (4353, 90, 80, ["error"]),
        (4353, 62, 81, ["error"]),
        (32764, 70, 81, []),
        (32765, 70, 81, ["error"]),
        (32765, None, None, ["error"]),
        (4353, 90, None, ["warning"]),
        (4353, None, 81, ["warning"]),
        (4353, 100, None, []),
    ],
)
def test_the_limit_depends_on_the_versions(total, sm, ptx, expected):
    ir = f"define ptx_kernel void @k(i8, ptr byval([{total - 8} x i8]) align 8) {{ ret void }}"
    assert severities("nvptx", ir, sm=sm, ptx=ptx) == expected
    assert found("nvptx", ir.replace("ptx_kernel", ""), sm=sm, ptx=ptx) == []


def test_the_parameter_that_crosses_the_limit_is_named():
    ir = "define ptx_kernel void @k(i1, ptr byval([543 x i64]), i32, i64) { ret void }"
    [finding] = found("nvptx", ir)
    assert finding["parameter"] == 3
    assert "4352 bytes" in finding["message"]
    assert "1 + 4344 + 4 + 8 + 11 of padding" in str(finding)


# -- nvptx-byval-align --


def test_raised_alignment_matters_only_where_it_moves_a_parameter():
    ir = "define internal ptx_kernel void @k(i32, ptr byval([3 x i32]) align 4) { ret void }\n"
    assert [each["parameter"] for each in found("nvptx", ir)] == [2]
    assert found("nvptx", ir, 14) == []
    assert found("nvptx", ir.replace("i32, ", "")) == []
    assert found("nvptx", ir.replace("internal", "")) == []
    assert severities("nvptx", ir.replace("internal", "").replace("align 4", "align 1")) == []
    by_clang = ir + '!llvm.ident = !{!0}\n!0 = !{!"clang version 22.1.0"}'
    assert severities("nvptx", by_clang) == ["note"]


@pytest.mark.parametrize(
    ("reference", "align"),
    [("@table = global ptr @k", 4), ("@llvm.used = appending global [1 x ptr] [ptr @k]", 16)],
)
def test_taking_the_address_keeps_the_alignment(reference, align):
    ir = "define internal ptx_kernel void @k(i32, ptr byval([3 x i32]) align 4) { ret void }\n"
    assert f".align {align} .b8 k_param_1" in ptx_of(ir + reference)
    assert bool(found("nvptx", ir + reference)) == (align == 16)


def test_a_device_function_has_a_greatest_alignment():
    ir = "define void @f(ptr byval(i32) align 256) { ret void }"
    assert severities("nvptx", ir) == ["error"]
    assert found("nvptx", ir.replace("256", "128")) == []
    assert found("nvptx", ir.replace("void @", "ptx_kernel void @")) == []


# -- nvptx-kernel-signature and nvptx-kernel-call --


@pytest.mark.parametrize(
    ("signature", "position", "severity", "in_ptx"),
    [
        ("i32 @k()", 0, "error", "st.param"),
        ("void @k(i32, ...)", None, "error", None),
        ("void @k(i32, ptr byval({}))", 2, "error", "k_param_1[0]"),
        ("void @k([0 x i32])", 1, "error", None),
        ("void @k(i24)", 1, "error", ".u24"),
        ("void @k(ptr sret(i32))", 1, "warning", ".u64"),
        ("void @k(ptr byref(i32))", 1, "warning", ".u64"),
        ("void @k(ptr addrspace(3))", 1, "warning", ".shared"),
        ("void @k(ptr addrspace(5))", 1, "warning", ".local"),
    ],
)
def test_kernel_signatures(signature, position, severity, in_ptx):
    ir = f"define ptx_kernel {signature} {{ ret {'i32 0' if position == 0 else 'void'} }}"
    [finding] = found("nvptx", ir)
    assert finding["rule"] == "nvptx-kernel-signature"
    assert (finding["parameter"], finding["severity"]) == (position, severity)
    emitted = ptx_of(ir)
    assert in_ptx in emitted if in_ptx else emitted is None
    assert found("nvptx", ir.replace("ptx_kernel", "")) == []


def test_opencl_kernels_may_take_shared_memory():
    ir = "define ptx_kernel void @k(ptr addrspace(3) %tile) { ret void }"
    for system in ("nvcl", "nvidiacl"):
        assert found("nvptx", ir, triple=f"nvptx64-nvidia-{system}") == []
    assert found("nvptx", ir.replace("{", "!kernel_arg_addr_space !0 {") + "\n!0 = !{i32 3}") == []


def test_calls_to_kernels():
    caller = "define void @f() {\ncall ptx_kernel void @k()\nret void\n}\n"
    ir = caller + "define ptx_kernel void @k() { ret void }"
    assert verdicts(lint(ir, triple=NVPTX)) == [("nvptx-kernel-call", "error")]
    assert re.search(r"(?s)\.entry k.*call", ptx_of(ir))
    assert severities("nvptx", caller + "declare ptx_kernel void @k()") == ["error"]
    plain = annotated(ir.replace("ptx_kernel", ""), '!"kernel", i32 1')
    assert [severities("nvptx", plain, llvm) for llvm in (19, 22)] == [["warning"], ["error"]]
    launch = "declare ptx_kernel void @k()\n" + caller.replace("ptx_kernel void @k()", "")
    assert found("nvptx", PRELUDE + launch.replace("call ", "call void @use(ptr @k)")) == []
