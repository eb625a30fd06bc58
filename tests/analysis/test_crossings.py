"""A pointer on one side and a number on the other, and calls whose arguments are shifted."""

# ruff: noqa: E501 (one line of IR a case)
import re

import pytest
from pairs import either_way, findings, module
from support import check, run_tool, tool

from attrlint.abi.libc import dereferenced_positions, prototypes

AARCH64 = "aarch64-unknown-linux-gnu"
LOADS = "%v = load i64, ptr %p; ret i64 %v"


def dereferenced(callee, caller="", triple=AARCH64):
    """The caller passes the `%x` that it computes, or else 1."""
    call = f"{caller}; call i64 @f(i64 %x)" if caller else "call i64 @f(i64 1)"
    return either_way(
        "integer-as-pointer",
        f"declare i64 @strlen(ptr)\ndeclare i64 @other(ptr)\ndefine i64 @f(ptr %p) {{; {callee}; }}",
        "declare i64 @f(i64)",
        f"declare i64 @handle()\ndefine i64 @g(i64 %n, i32 %w, ptr %q, i1 %c) {{; {call}; ret i64 0; }}",
        triple,
    )


@pytest.mark.parametrize(
    ("caller", "expected"),
    [
        ("", "error"),
        ("%s = alloca i64; store i64 7, ptr %s; %x = load i64, ptr %s", "error"),
        ("%s = alloca i64; store i64 %n, ptr %s; store i64 7, ptr %s; %x = load i64, ptr %s", "error"),
        ("%s = alloca i64; store i64 7, ptr %s; store i64 %n, ptr %s; %x = load i64, ptr %s", ""),
        ("%x = zext i32 %w to i64", "warning"),
        ("%x = mul i64 %n, 3", "warning"),
        ("%x = add i64 %n, 1", "warning"),
        ("%x = select i1 %c, i64 1, i64 2", "warning"),
        ("%l = zext i32 %w to i64; %h = shl i64 %l, 32; %x = or i64 %h, %l", "warning"),
        ("%h = shl i64 %n, 32; %x = or i64 %h, %n", "warning"),
        ("%o = call { i64, i1 } @llvm.smul.with.overflow.i64(i64 %n, i64 3); %x = extractvalue { i64, i1 } %o, 0", "warning"),
        ("%o = call { i64, i1 } @llvm.uadd.with.overflow.i64(i64 %n, i64 8); %x = extractvalue { i64, i1 } %o, 0", ""),
        ("%a = ptrtoint ptr %q to i64; %b = ptrtoint ptr @g to i64; %x = sub i64 %a, %b", "warning"),
        ("%x = call i64 @llvm.ctpop.i64(i64 %n)", "warning"),
        ("%x = call i64 @handle()", ""),
        ("%x = load i64, ptr %q", ""),
        ("%x = freeze i64 %n", ""),
        ("%x = select i1 %c, i64 %n, i64 0", ""),
        ("%s = alloca i64; store i64 %n, ptr %s; %x = load i64, ptr %s", ""),
        ("%x = ptrtoint ptr %q to i64", ""),
        ("%a = ptrtoint ptr %q to i64; %x = add i64 %a, 1", ""),
        ("%x = add i64 %n, 16", ""),
        ("%x = and i64 %n, -8", ""),
        ("%h = shl i64 %n, 16; %x = ashr i64 %h, 16", ""),
        ("%i = zext i32 %w to i64; %o = mul i64 %i, 8; %x = add nsw i64 %n, %o", ""),
        ("%x = mul i64 %n, 3; ret i64 0; dead:", ""),
    ],
)  # fmt: skip
def test_what_the_caller_passes(caller, expected):
    assert dereferenced(LOADS, caller) == expected


@pytest.mark.parametrize(
    ("callee", "expected"),
    [
        ("%f = getelementptr i8, ptr %p, i64 8; store i64 0, ptr %f; ret i64 0", "error"),
        ("%s = alloca ptr; store ptr %p, ptr %s; %l = load ptr, ptr %s; %v = load i64, ptr %l; ret i64 %v", "error"),
        ("%v = call i64 @other(ptr dereferenceable(1) %p); ret i64 %v", "error"),
        ("%v = call i64 %p(); ret i64 %v", "error"),
        (f"%z = icmp eq ptr %p, null; br i1 %z, label %a, label %b; a:; ret i64 0; b:; {LOADS}", "warning"),
        (f"%z = icmp eq ptr %p, inttoptr (i64 1 to ptr); br i1 %z, label %a, label %b; a:; ret i64 0; b:; {LOADS}", ""),
        ("%v = ptrtoint ptr %p to i64; ret i64 %v", ""),
        ("%v = load volatile i64, ptr %p; ret i64 %v", ""),
        ("%v = call i64 @strlen(ptr %p); ret i64 %v", "error"),
        ("%v = call i64 @other(ptr %p); ret i64 %v", ""),
        ("e:; br label %a; a:; %n = phi ptr [%p, %e], [%l, %a]; %l = load ptr, ptr %n; br label %a", "warning"),
        ("%s = alloca ptr; store ptr %p, ptr %s; br label %a; a:; %n = load ptr, ptr %s; %l = load ptr, ptr %n; store ptr %l, ptr %s; br label %a", "warning"),
        ("%s = alloca ptr; store ptr %p, ptr %s; store ptr @other, ptr %s; %l = load ptr, ptr %s; %v = load i64, ptr %l; ret i64 %v", ""),
        ("%s = alloca [2 x ptr]; %e = getelementptr ptr, ptr %s, i64 1; store ptr %p, ptr %e; store ptr null, ptr %s; %l = load ptr, ptr %e; %v = load i64, ptr %l; ret i64 %v", "error"),
        (f"ret i64 0; dead:; {LOADS}", ""),
    ],
)  # fmt: skip
def test_what_the_callee_does_with_a_pointer(callee, expected):
    assert dereferenced(callee) == expected


def test_llvm_agrees_on_what_the_c_library_dereferences():
    types = {"void *": "ptr", "int": "i32", "size_t": "i64"}
    named = {name: each for name, each in prototypes().items() if dereferenced_positions(name)}
    assert len(named) > 5
    for name, (result, params, _) in named.items():
        listed = ", ".join(types.get(each, each) for each in params)
        passed = ", ".join(f"{types[e]} %p{n}" for n, e in enumerate(params, 1) if e != "...")
        ir = (
            f"declare {types[result]} @{name}({listed})\ndefine {types[result]} @f({passed}) {{; "
            f"%r = call {types[result]} ({listed}) @{name}({passed}); ret {types[result]} %r; }}"
        )
        optimised = run_tool("opt-22", "-S", "-passes=instcombine", stdin=module(ir)).stdout
        marked = re.findall(r"dereferenceable\(1\) %p(\d)", optimised)
        assert set(map(int, marked)) >= set(dereferenced_positions(name)), name


@pytest.mark.parametrize(
    "test",
    [
        "%c = icmp eq i8 %t, -1; br i1 %c, label %a, label %b",
        "%c = icmp slt i8 %t, 0; br i1 %c, label %a, label %b",
        "%c = icmp ult i8 %t, 9; br i1 %c, label %b, label %a",
        "switch i8 %t, label %b [i8 -1, label %a]",
        "%s = alloca i8; store i8 %t, ptr %s; %l = load i8, ptr %s; %w = sext i8 %l to i32; switch i32 %w, label %b [i32 -1, label %a]",
        "%m = and i8 %t, 4; %c = icmp ne i8 %m, 0; %d = select i1 %c, i1 %u, i1 false; br i1 %d, label %a, label %b",
    ],
)  # fmt: skip
@pytest.mark.parametrize(("tag", "expected"), [("-1", "warning"), ("%t", "warning"), ("3", "")])
def test_a_constant_tag_may_say_that_it_is_no_pointer(test, tag, expected):
    found = either_way(
        "integer-as-pointer",
        f"define i64 @f(i8 %t, ptr %p, i1 %u) {{; {test}; a:; {LOADS}; b:; ret i64 0; }}",
        "declare i64 @f(i8, i64, i1)",
        f"define void @g(i8 %t, i1 %u) {{; call i64 @f(i8 {tag}, i64 5, i1 %u); ret void; }}",
    )
    assert found == expected


def test_an_attribute_that_moves_the_arguments_is_the_one_fault():
    callee = "define i32 @f(ptr byval(i64) %p, i32 %n) {; ret i32 %n; }"
    caller = "define void @g() {; %s = alloca i64; call i32 @f(ptr %s, i32 1); ret void; }"
    found = findings("abi", callee, f"declare i32 @f(ptr, i32)\n{caller}")
    assert [each.rule for each in found] == ["mismatched-byval"]


@pytest.mark.parametrize(
    ("call", "argument", "expected"),
    [
        ("i32 @putchar(ptr", "%s", ["pointer-as-integer"]),
        ("i32 @putchar(ptr", "%p", []),
        ("i64 @strlen(i64", "7", ["integer-as-pointer"]),
        ("i64 @strlen(i64", "%n", []),
        ("void @free(i64", "0", []),
    ],
)
def test_a_call_to_the_c_library(call, argument, expected):
    ir = f"declare {call})\ndefine void @g(ptr %p, i64 %n) {{; %s = alloca i32; call {call} {argument}); ret void; }}"
    assert [each.rule for each in findings("abi", ir)] == expected


@pytest.mark.parametrize(("c_type", "expected"), [("int", ["pointer-as-integer"]), ("long", [])])
def test_without_a_body_only_a_narrow_parameter_is_a_number(c_type, expected, tmp_path):
    caller, header = tmp_path / "a.ll", tmp_path / "a.h"
    caller.write_text(module("declare void @f(ptr)\ndefine void @g() {; %s = alloca i32; call void @f(ptr %s); ret void; }"))  # fmt: skip
    header.write_text(f"void f({c_type} n);\n")
    found = check(caller, "--header", header, "--clang", tool("clang-22"))["findings"]
    assert [each["rule"] for each in found] == expected


def test_a_dereferenceable_parameter_needs_no_access():
    callee = "define void @f(ptr dereferenceable(8) %p) {; ret void; }"
    caller = "define void @g() {; call void @f(i64 1); ret void; }"
    assert either_way("integer-as-pointer", callee, "declare void @f(i64)", caller) == "warning"


def test_zero_is_null():
    tests = f"%z = icmp eq ptr %p, null; br i1 %z, label %a, label %b; a:; ret i64 0; b:; {LOADS}"
    zero = "%s = alloca i64; store i64 0, ptr %s; %x = load i64, ptr %s"
    assert (dereferenced(tests, zero), dereferenced(LOADS, zero)) == ("", "error")


@pytest.mark.parametrize("triple", ["riscv64-unknown-linux-gnu", "x86_64-pc-windows-msvc", "sparcv9", "none"])  # fmt: skip
def test_on_other_targets(triple):
    assert dereferenced(LOADS, "", triple) == "error"


def test_parameters_are_paired_by_register_not_by_position():
    callee = f"define i64 @f(double %d, ptr %p) {{; {LOADS}; }}"
    caller = "define void @g() {; call i64 @f(i64 1, double 1.0); ret void; }"
    [found] = findings("integer-as-pointer", f"{callee}\n{caller}")
    assert (found.parameter, found.related[0].column) == (1, 26)


@pytest.mark.parametrize(
    ("of_type", "callee", "argument", "expected"),
    [
        ("i32", "store i32 %n, ptr @out", "%slot", "error"),
        ("i32", "store i32 %n, ptr @out", "@counter", "warning"),
        ("i32", "store i32 %n, ptr @out", "%given", ""),
        ("i32", "store i32 %n, ptr @out", "null", ""),
        ("i32", "%s = alloca i32; store i32 %n, ptr %s; %l = load i32, ptr %s; store i32 %l, ptr @out", "%slot", "error"),
        ("i32", "%s = alloca i32; store i32 %n, ptr %s", "%slot", ""),
        ("i64", "%m = mul i64 %n, 3; store i64 %m, ptr @out", "%slot", "warning"),
        ("i64", "%m = add i64 %n, 1; store i64 %m, ptr @out", "%slot", "warning"),
        ("i64", "%m = getelementptr i8, ptr @out, i64 %n; store i8 0, ptr %m", "%slot", "warning"),
        ("i64", "%l = trunc i64 %n to i32; %s = lshr i64 %n, 32; %h = trunc i64 %s to i32; store i32 %h, ptr @out", "%slot", "warning"),
        ("i64", "%s = alloca i64; store i64 %n, ptr %s; %l = load float, ptr %s; store float %l, ptr @out", "%slot", "warning"),
        ("i64", "%m = udiv i64 %n, 10; store i64 %m, ptr @out", "%slot", "warning"),
        ("i64", "e:; br label %a; a:; %i = phi i64 [0, %e], [%j, %a]; %j = add i64 %i, 1; %c = icmp eq i64 %j, %n; br i1 %c, label %b, label %a; b:", "%slot", "warning"),
        ("i64", "%m = add i64 %n, 100; store i64 %m, ptr @out", "%slot", "warning"),
        ("i64", "%m = sub i64 0, %n; store i64 %m, ptr @out", "%slot", "warning"),
        ("i64", "%o = call { i64, i1 } @llvm.sadd.with.overflow.i64(i64 %n, i64 1)", "%slot", "warning"),
        ("i64", "%o = call { i64, i1 } @llvm.uadd.with.overflow.i64(i64 %n, i64 1); %m = extractvalue { i64, i1 } %o, 0; call void @poke(i64 %m)", "%slot", ""),
        ("i64", "call void @llvm.memset.p0.i64(ptr @out, i8 0, i64 %n, i1 false)", "%slot", "warning"),
        ("i64", "call void @triple(i64 %n)", "%slot", "warning"),
        ("i64", "%m = add i64 %n, 1; call void @poke(i64 %m)", "%slot", ""),
        ("i64", "%m = sub i64 %n, 4096; store i64 %m, ptr @out", "%slot", ""),
        ("i64", "%l = trunc i64 %n to i32; %a = and i32 %l, 7; store i32 %a, ptr @out", "%slot", ""),
        ("i64", "%s = alloca i64; store i64 %n, ptr %s; %l = load i32, ptr %s; %p = load ptr, ptr %s", "%slot", ""),
        ("i64", "store i64 %n, ptr @out", "%slot", ""),
        ("i64", "%z = icmp eq i64 %n, 0; store i1 %z, ptr @out", "%slot", ""),
        ("i64", "%m = add i64 %n, 8; %p = inttoptr i64 %m to ptr; store i8 0, ptr %p", "%slot", ""),
        ("i64", "%m = add i64 %n, 7; %a = and i64 %m, -8; store i64 %a, ptr @out", "%slot", ""),
        ("i64", "%m = lshr i64 %n, 4; %h = mul i64 %m, 31; store i64 %h, ptr @out", "%slot", ""),
    ],
)  # fmt: skip
def test_an_address_for_a_number(of_type, callee, argument, expected):
    found = either_way(
        "pointer-as-integer",
        f"@out = global i64 0\ndefine void @f({of_type} %n) {{; {callee}; ret void; }}\n"
        "define void @triple(i64 %n) {; %m = mul i64 %n, 3; ret void; }\n"
        "define void @poke(i64 %n) {; %p = inttoptr i64 %n to ptr; store i8 0, ptr %p; ret void; }",
        "declare void @f(ptr)",
        f"@counter = global i32 0\ndefine void @g(ptr %given) {{; %slot = alloca i64; call void @f(ptr {argument}); ret void; }}",
    )
    assert found == expected


@pytest.mark.parametrize(
    ("call", "callee", "expected"),
    [
        ("void @f(ptr null, i32 7)", "i64 @f(i32 %a)", ["warning"]),
        ("void @f(ptr null, i64 7)", "i64 @f(i64 %a)", ["warning"]),
        ("void @f(ptr null, ptr null)", "i64 @f(ptr %a)", ["note"]),
        ("void @f(ptr null)", "i64 @f()", ["note"]),
        ("void @f(ptr null, i32 1, i32 2)", "void @f(i32 %a)", ["note"]),
        ("i64 @f(i32 7)", "void @f(ptr %out, i32 %a)", ["error"]),
    ],
)
def test_a_shifted_call_is_never_called_harmless(call, callee, expected):
    ir = f"define {callee} {{; unreachable; }}\ndefine void @g() {{; call {call}; ret void; }}"
    found = findings("mismatched-signature", ir)
    assert sorted(each.severity for each in found if each.parameter != 0) == expected
    assert not any("harmless" in each.why for each in found)


def test_a_last_argument_too_many_is_still_harmless():
    ir = "define void @f(ptr %a) {; ret void; }\ndefine void @g() {; call void @f(ptr null, i32 1); ret void; }"
    [found] = findings("mismatched-signature", ir)
    assert found.severity == "note" and "harmless" in found.why
