"""LLVM 23's text, and syntax that no LLVM has yet, hide no finding. Damage is still refused.

The LLVM 23 samples follow its release notes and lexer; no LLVM 23 has read them.
"""

import pytest
from support import X86_64, check, lint, run, verdicts

from attrlint.ir.module import Module

FAULTS = ["false-returned", "mismatched-convention"]


def module(line="", constant="1.0", top=""):
    """Two faults after the line: one in a call, and one that needs the body to be read."""
    return f"""\
target triple = "{X86_64}"
{top}
declare coldcc void @slow(double noundef, ptr)
define ptr @f(ptr returned %p, ptr %q, <2 x float> %v, b32 %b, i1 %c) {{
  store double {constant}, ptr %q
  %sum = fadd double {constant}, {constant}
  %one = select i1 %c, double {constant}, double %sum
  {line}
  call void @slow(double noundef {constant}, ptr %q)
  ret ptr %q
}}
@last = global double {constant}
"""


def instructions(ir):
    parsed = Module(ir.encode())
    return parsed.bodies.of(parsed.functions["f"]).instructions


def assert_faults_are_found(ir):
    expected = verdicts(lint(module(), "--select", "abi,contract"))
    assert sorted(rule for rule, _ in expected) == FAULTS
    assert verdicts(lint(ir, "--select", "abi,contract")) == expected
    assert check("-", "--select", "all", stdin=ir)["errors"] == []


@pytest.mark.parametrize(
    "constant",
    [
        *("+inf", "-inf", "+qnan", "-qnan", "+nan(0x1)", "-snan(0x2A)", "f0x3FF0000000000000"),
        *("0x1.fp13", "-0x1.8p-3", "+0x1.P+4", "1.5e+10"),
        *("epsilon", "nextup (double 1.0, i32 2)", "scaled nuw (ptr @f, i64 2)"),
    ],
)
def test_a_constant_is_one_operand(constant):
    ir = module(constant=constant)
    assert_faults_are_found(ir)
    store, add, _, call, _ = instructions(ir)
    assert [operand.value for operand in add.operands] == [constant, constant]
    assert store.operands[0].value == call.operands[0].value == constant
    assert call.call.shape.params[0].names == {"noundef"}


@pytest.mark.parametrize(
    ("line", "opcode", "names"),
    [
        ("%r = atomicrmw elementwise fadd ptr %q, <2 x float> %v monotonic", "atomicrmw", "%q %v"),
        ("%r = atomicrmw volatile fmaximumnum ptr %q, float +inf seq_cst", "atomicrmw", "%q"),
        ("%r = uitofp nnan nneg i1 %c to float", "uitofp", "%c"),
        ("%r = fadd unheard double %sum, %one", "fadd", "%sum %one"),
        ("%r = load unheard i8, ptr %q, align 1, unheard(3)", "load", "%q"),
        ("%r = bitextract i8, b32 %b, i32 8", "unknown", "%b"),
        ("%r = bitinsert b32 %b, { i8 } { i8 1 }, i32 8, !note !{}", "unknown", "%b"),
        ("%r = clockticks", "unknown", ""),
        ("prefetch weakly ptr %q,\t[\n i8 1, ptr @f\n ]", "unknown", "%q @f"),
        ("%r = alloca fp8e4m3, align 1", "unknown", ""),
        ("%r = load fp8e4m3, ptr %q", "unknown", "%q"),
        ("%r = fptrunc double %sum to fp8e4m3", "unknown", "%sum"),
    ],
)
def test_an_instruction_keeps_the_values_that_it_uses(line, opcode, names):
    assert_faults_are_found(module(line))
    *_, found, _, _ = instructions(module(line))
    used = [operand.value for operand in found.operands if operand.value[0] in "%@"]
    assert (found.opcode, used) == (opcode, names.split())


@pytest.mark.parametrize(
    "top",
    [
        'module asm(target_features: "+v", target_cpu: "x")\n    "nop"\n    "nop"',
        'target datalayout = "e-po3:32:32-pz5:32:32-ve"',
        "define void @g() prefalign(16) #0 {\n  ret void\n}\n"
        "attributes #0 = { noipa nooutline denormal_fpenv(preservesign|ieee, float: dynamic) }",
        "@nulls = global <2 x ptr> splat (ptr null), !guid !{i64 1}",
        "@limits = constant { float, half } { float -inf, half +nan(0x1) }",
        "declare fastcc void @g()\n"
        "define void @h() {\n  call unheard fastcc void @g()\n  ret void\n}",
        "attributes #0 = { nounwind ;" + "x" * 5000 + "\n  unheard }",
    ],
    ids=lambda top: top[:20],
)
def test_what_stands_outside_a_body(top):
    assert_faults_are_found(module(top=top))


@pytest.mark.parametrize(
    "ir",
    [
        module("cal void @slow(double 1.0, ptr %q)"),
        module("%r = summon i32 %q(i8 1)"),
        module("stroe i8 0, ptr %q"),
        module("%r = laod i8, ptr %q"),
        module("%r = zxt i1 %c to i8"),
        module("%r = fadd double sum, %one"),
        module("call void @slow(double sum, ptr %q)"),
        module("value = load i8, ptr %q"),
        module("store ouble 1.0, ptr %q"),
        module("Segmentation fault"),
        module("and then it broke"),
        module("here it broke"),
        module("call void @slow(double 1.0, ptr nul)"),
        module("call void @slow(double noundef, ptr %q)"),
        module("call void @slow(fp8e4m3 1.0, ptr %q)"),
        module("call void slow(double 1.0, ptr %q)"),
        module(top="prefetch ptr @f"),
        module(constant="epsilon").rstrip(),
    ],
    ids=range(18),
)
def test_damage_is_not_taken_for_new_syntax(ir):
    report = check("-", stdin=ir)
    assert report["status"] == 2 and report["errors"][0]["line"]


@pytest.mark.parametrize(("layout", "size"), [("e", 32), ("e-ve", 16), ("e-ve-v96:64", 24)])
def test_a_layout_may_align_vectors_as_their_elements(layout, size):
    ir = f'target datalayout = "{layout}"\ndeclare void @f({{ i8, <3 x float> }})'
    query = ["query", "parameter == 1", "-", "--format=csv", "--columns=size"]
    assert run(*query, stdin=ir).stdout.split() == ["size", str(size)]
