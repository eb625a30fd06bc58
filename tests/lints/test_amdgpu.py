"""The `amdgpu` rules, case by case, each beside what LLVM makes of it."""

import re

import pytest
from oracles.gpu import AMDGPU, llc
from support import lint, run_tool, verdicts

from attrlint.analysis.gpu.footprints import kernel_footprints
from attrlint.analysis.unit import Unit
from attrlint.ir.module import Module
from attrlint.model.ids import ModuleId, Origin
from attrlint.model.options import TargetOptions

PAL = "amdgcn-amd-amdpal"
CONVENTIONS = [
    "ccc", "amdgpu_kernel", "spir_kernel", "amdgpu_ps", "amdgpu_cs", "amdgpu_es", "amdgpu_gfx",
    "amdgpu_cs_chain",
]  # fmt: skip
SIGNATURES = [
    "void @f(i32 inreg, ptr addrspace(4) byref(i32))",
    "i32 @f()",
    "void @f(...)",
    "void @f(ptr addrspace(5) byval(i32))",
    "void @f(ptr addrspace(5) byref(i32))",
    "void @f(ptr addrspace(5) sret(i32))",
    "void @f(ptr addrspace(5) inalloca(i32))",
]


def found(ir, *options, rule="amdgpu", triple=AMDGPU):
    return lint(ir, f"--select={rule}", *options, triple=triple)


def compiled(ir, llvm=22, triple=AMDGPU):
    done = llc(ir, "-mcpu=gfx900", llvm=llvm, triple=triple)
    return done.stdout if done.returncode == 0 else None


def test_signatures_agree_with_the_verifier():
    pairs = [(convention, each) for convention in CONVENTIONS for each in SIGNATURES]
    pairs.remove(("spir_kernel", SIGNATURES[3]))
    ir = 'target datalayout = "A5"\n' + "".join(
        f"declare {convention} {signature.replace('@f', f'@f{n}')}\n"
        for n, (convention, signature) in enumerate(pairs)
    )
    done = run_tool("opt-22", "-passes=verify", "-disable-output", stdin=ir, check=False)
    rejected = set(re.findall(r"@(f\d+)", done.stderr))
    assert len(rejected) > 20
    assert {each["symbol"] for each in found(ir)} == rejected


def test_a_spir_kernel_gets_no_bytes_for_byval():
    ir = (
        "define spir_kernel void @k(ptr addrspace(5) byval([8 x i32]) %p) "
        '"amdgpu-no-implicitarg-ptr" { ret void }'
    )
    assert verdicts(found(ir)) == [("amdgpu-kernel-signature", "error")]
    assert "kernarg_segment_size: 4\n" in compiled(ir)


@pytest.mark.parametrize("convention", CONVENTIONS)
def test_graphics_conventions_fail_on_hsa(convention):
    ir = f"define {convention} void @f() {{ unreachable }}"
    assert bool(found(ir)) == (compiled(ir) is None)
    assert found(ir, triple=PAL) == []


@pytest.mark.parametrize("convention", CONVENTIONS)
def test_calls_agree_with_llc(convention):
    ir = f"define void @f(ptr %p) {{\ncall {convention} void %p()\nret void\n}}"
    expected = [] if compiled(ir, triple=PAL) else [("amdgpu-kernel-call", "error")]
    assert verdicts(found(ir, triple=PAL)) == expected


@pytest.mark.parametrize("written", ["", "amdgpu_kernel"])
def test_a_call_to_a_kernel_is_one_error(written):
    ir = (
        'define amdgpu_kernel void @k() {\ncall void asm sideeffect "", ""()\nret void\n}\n'
        f"define void @f() {{\ncall {written} void @k()\nret void\n}}"
    )
    [finding] = found(ir)
    assert (finding["rule"], finding["symbol"]) == ("amdgpu-kernel-call", "k")
    assert compiled(ir, 19) is None


@pytest.mark.parametrize("space", [0, 1, 5])
def test_byval_must_be_private(space):
    param = f"ptr addrspace({space}) byval(i32) align 4"
    caller = (
        f"define void @f(ptr addrspace({space}) %p) {{\ncall void @g({param} %p)\nret void\n}}\n"
    )
    declared, defined = f"declare void @g({param})", f"define void @g({param} %p) {{ ret void }}"
    for ir, holder in ((caller + declared, "f"), (caller + defined, "g")):
        assert [each["function"] for each in found(ir)] == [holder] * (space != 5)
    # Whatever the pointer's space, the caller copies from scratch memory.
    assert re.search(
        r"buffer_load_dword v\d+, v\d+, s\[0:3\], 0 offen", compiled(caller + declared)
    )


def test_a_write_to_a_kernel_argument():
    ir = """
    define void @set(ptr %p) {
      store i32 7, ptr %p
      ret void
    }
    define amdgpu_kernel void @k(ptr addrspace(4) byref(i32) %p) {
      %flat = addrspacecast ptr addrspace(4) %p to ptr
      BODY
      ret void
    }
    """
    store = ir.replace("BODY", "store i32 7, ptr addrspace(4) %p")
    for writes in (store, ir.replace("BODY", "call void @set(ptr %flat)")):
        assert verdicts(found(writes)) == [("amdgpu-address-space", "error")]
    assert compiled(store, 19) is None
    assert "global_store_dword" in compiled(store)
    assert found(ir.replace("BODY", "%v = load i32, ptr %flat")) == []


def test_an_out_argument_shows_the_signature_and_not_the_pass():
    ir = """
    define float @sincos(float %x, ptr addrspace(5) %cos, i32 %mode, ptr addrspace(5) %n) {
      store float %x, ptr addrspace(5) %cos
      store i32 %mode, ptr addrspace(5) %n
      ret float %x
    }
    """
    findings = found(ir)
    assert [(each["parameter"], each["severity"]) for each in findings] == [
        (2, "note"), (4, "note"),
    ]  # fmt: skip
    assert all("`{ float, float, i32 } sincos(float, i32)`" in each["help"] for each in findings)
    assert "rewrite" not in str(findings)


def test_the_footprint_is_the_argument_segment():
    ir = (
        'target triple = "amdgcn-amd-amdhsa"\n'
        "define amdgpu_kernel void @k(i8, ptr addrspace(4) byref([5 x i32]) align 16, i64) "
        '"amdgpu-no-implicitarg-ptr" { ret void }\ndefine void @f() { ret void }'
    )
    unit = Unit(Module(ir.encode()), Origin(ModuleId("-")), TargetOptions())
    [footprint] = kernel_footprints(unit)
    size = int(re.search(r"kernarg_segment_size: (\d+)", compiled(ir))[1])
    assert footprint[1:] == (size, None, 0)
