"""Global variables: across a link, in one module, in snapshots and in a diff."""

# ruff: noqa: E501 (one line of IR a case)
import json

import pytest
from pairs import findings, module, severities
from support import run

import attrlint

RULE = "mismatched-variable"
READS = "define void @g() {; load i8, ptr @v; ret void; }"
NAMES = "@p = global ptr @v"
CASES = [
    ("global i32", "global i32 0", ""),
    ("global i64", "global i32 0", "error"),
    ("global float", "global i32 0", "error"),
    ("global float", "global double 0.0", "error"),
    ("global i32", "global i64 0", "warning"),
    ("global i64", "global ptr null", "note"),
    ("global i1", "global i8 0", ""),
    ("global i32", "constant i32 0", ""),
    ("thread_local global i32", "global i32 0", "error"),
    ("global i32", "thread_local global i32 0", "error"),
    ("thread_local(initialexec) global i32", "thread_local global i32 0", ""),
    ("global [4 x i32]", "global [3 x i32] zeroinitializer", "warning"),
    ("global [3 x i32]", "global [4 x i32] zeroinitializer", ""),
    ("global [0 x i32]", "global [4 x i8] zeroinitializer", ""),
    ("global { i32, float }", "global <{ [8 x i8] }> zeroinitializer", ""),
    ("global double", "global [8 x i8] zeroinitializer", ""),
    ("global double", "global [4 x i8] zeroinitializer", "error"),
    ("global ptr", "global { ptr, ptr } zeroinitializer", ""),
    ("global i64", "internal global i32 0", ""),
]


@pytest.mark.parametrize(("declared", "defined", "expected"), CASES)
def test_a_declaration_against_its_definition(declared, defined, expected):
    user, definer = f"@v = external {declared}\n{READS}", f"@v = {defined}"
    assert severities(RULE, user, definer) == expected
    shards = [attrlint.snapshot(module(each)) for each in (user, definer)]
    for sources in (shards, [module(user), shards[1]], [attrlint.snapshot(*shards)]):
        assert " ".join(each.severity for each in attrlint.check(*sources, link=True).findings) == expected  # fmt: skip


@pytest.mark.parametrize(
    ("modules", "expected"),
    [
        (["@v = external addrspace(1) global i32\n@p = global ptr addrspace(1) @v", "@v = global i32 0"], "error"),
        (["@v = external global i64", "@v = global i32 0"], "note"),
        ([f"@v = external global i8\n{NAMES}", "@v = global i64 0"], ""),
        ([f"@v = external global i8\n{READS}", "@v = global i64 0"], "warning"),
        ([f"%T = type opaque\n@v = external global %T\n{NAMES}", "@v = global i8 0"], ""),
        ([f"{READS}\n@v = external global i64\ndefine void @h() {{; ret void; }}", "@v = global i32 0"], "error"),
        (['@"\\01v" = external global i64\n@p = global ptr @"\\01v"', "@v = global i32 0"], "error"),
        ([f"@v = weak global i64 0\n{READS}", "@v = global i32 0"], "error"),
        ([f"@v = common global i64 0\n{READS}", "@v = common global i32 0"], ""),
        ([f"@v = external global i64\n{READS}", "@v = global i32 0", "@v = global i64 0"], "warning"),
        ([f"@v = external thread_local global i32\n{READS}", f"@v = external global i32\n{READS}"], "warning"),
        ([f"@v = external global [2 x i32]\n{READS}", f"@v = external global i32\n{READS}"], ""),
        ([f"@v = external global ptr\n{READS}", "define void @v() {; ret void; }"], "error"),
        ([f"@v = common global i32 0\n{READS}", "define void @v() {; ret void; }"], "error"),
        ([f"@v = external global i64\n{READS}", "@w = internal global i32 0\n@v = alias i32, ptr @w"], "error"),
        ([f"@v = external global i32\n{READS}", "@w = internal global i32 0\n@v = alias i32, ptr @w"], ""),
        ([f"@v = external global i64\n{READS}", "@w = global i32 0\n@v = internal alias i32, ptr @w"], ""),
        ([f"@v = external global i32\n{NAMES}", "define void @v() {; ret void; }"], "warning"),
        ([f"@v = external global i8\n{NAMES}", "define void @v() {; ret void; }"], ""),
        ([f"@v = external global [0 x i8]\n{READS}", "define void @v() {; ret void; }"], ""),
        (["declare void @v()\ndefine void @g() {; call void @v(); ret void; }", "@v = global ptr null"], "error"),
        ([f"declare void @v()\n{NAMES}", "@v = global ptr null"], ""),
    ],
)  # fmt: skip
def test_other_pairings(modules, expected):
    assert severities(RULE, *modules) == expected


def test_a_finding_points_at_both_sides():
    [found] = findings(RULE, f"{READS}\n@v = external global i64", "@v = global i32 0")
    assert found.message == "`v` is declared as `i64` here, but defined as `i32`"
    assert (found.location.line, found.location.function, found.related[0].line) == (6, None, 2)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("store i64 0, ptr @v", "error"),
        ("%l = load double, ptr @v, align 8", "error"),
        ("%l = load atomic i64, ptr @v seq_cst, align 8", "error"),
        ("store i8 0, ptr @v", ""),
        ("store ptr @v, ptr null", ""),
        ("ret void; dead:; store i64 0, ptr @v", ""),
    ],
)
def test_an_access_in_the_defining_module(body, expected):
    assert severities(RULE, f"@v = global i32 0\ndefine void @g() {{; {body}; ret void; }}") == expected  # fmt: skip


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("store i32 1, ptr @v", "error"),
        ("store i8 1, ptr getelementptr (i8, ptr @v, i64 2)", "error"),
        ("%e = getelementptr i8, ptr @v, i64 %n; store i8 1, ptr %e", "error"),
        ("%s = alloca ptr; store ptr @v, ptr %s; %l = load ptr, ptr %s; store i32 1, ptr %l", "error"),
        ("%old = atomicrmw add ptr @v, i32 1 seq_cst", "error"),
        ("call void @llvm.memcpy.p0.p0.i64(ptr @v, ptr %p, i64 4, i1 false)", "error"),
        ("call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr @v, i64 4, i1 false)", ""),
        ("%l = load i32, ptr @v; store i32 %l, ptr %p", ""),
        ("call void @set(ptr @v, ptr %p, i1 %c)", "error"),
        ("call void @set(ptr %p, ptr @v, i1 %c)", ""),
        ("store ptr @v, ptr %p", ""),
        ("%e = getelementptr i8, ptr @v, i64 %n; store ptr %e, ptr %p", ""),
        ("%e = select i1 %c, ptr @v, ptr %p; store i32 1, ptr %e", ""),
        ("ret void; dead:; store i32 1, ptr @v", ""),
        pytest.param(f"%a = getelementptr i8, ptr @v, i64 %n; {'store i8 0, ptr %p; ' * 1000}store i8 1, ptr %a", "error", id="hoisted"),
    ],
)  # fmt: skip
def test_a_write_to_a_constant(body, expected):
    user = f"define void @g(ptr %p, i64 %n, i1 %c) {{; {body}; ret void; }}"
    user += "\ndefine void @set(ptr %a, ptr %b, i1 %c) {; store i8 0, ptr %a; br i1 %c, label %t, label %e; t:; store i8 0, ptr %b; ret void; e:; ret void; }"
    declared = f"@v = external global i32\n{user}"
    assert severities("write-to-constant", f"@v = constant i32 0\n{user}") == expected
    assert severities("write-to-constant", declared, "@v = constant i32 0") == expected
    assert severities("write-to-constant", declared, "@v = global i32 0") == ""


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("@v = global i32 0", "@v = global i32 7", []),
        ("@v = global i32 0", "@v = global [4 x i8] zeroinitializer", []),
        ("@v = global i32 0", "@v = global i64 0", ["breaking"]),
        ("@v = global i32 0", "@v = global float 0.0", ["breaking"]),
        ("@v = global i32 0", "@v = thread_local global i32 0", ["breaking"]),
        ("@v = global i32 0", "@v = constant i32 0", ["breaking"]),
        ("@v = constant i32 0", "@v = global i32 0", ["breaking"]),
        ("@v = global [2 x i8] zeroinitializer", "@v = global [3 x i8] zeroinitializer", ["breaking"]),
        ("@v = global [3 x i8] zeroinitializer", "@v = global [2 x i8] zeroinitializer", ["breaking"]),
        ("@v = global i32 0", "define void @v() {; ret void; }", ["breaking"]),
        ("@v = global i32 0", "@w = internal global i32 0\n@v = alias i32, ptr @w", []),
        ("@v = global i32 0", "@v = hidden global i32 0", ["removed"]),
        ("@v = global i32 0", "@w = global i32 0", ["removed", "added"]),
        ("@v = linkonce_odr global i32 0", "@w = internal global i32 0", []),
    ],
)  # fmt: skip
def test_a_diff(old, new, expected):
    result = attrlint.diff(module(old), module(new))
    assert [each.status for each in result.changes] == expected
    snapshots = (attrlint.snapshot(module(each)) for each in (old, new))
    assert attrlint.diff(*snapshots).changes == result.changes


def test_a_snapshot_of_version_1_says_nothing_of_variables(tmp_path):
    build = module("@v = global i32 0\ndefine void @f() {; ret void; }")
    document = json.loads(attrlint.snapshot(build)) | {"version": 1}
    del document["targets"][0]["variables"], document["targets"][0]["variable_uses"]
    old = json.dumps(document, indent=1)
    partly = attrlint.snapshot(old, module("@w = global i8 0"))
    for sides, unlisted in (((old, build), 1), ((build, old), 1), ((partly, build), 1)):
        result = attrlint.diff(*sides)
        assert (result.unlisted, [e.symbol for e in result.changes if e.symbol != "w"]) == (unlisted, [])  # fmt: skip
    (tmp_path / "old.json").write_text(old)
    assert "Left out 1 variable" in run("diff", tmp_path / "old.json", "-", stdin=build).stdout


def test_exports_only_leaves_out_declared_variables():
    ir = module("@v = external global i32\n@w = global i8 0")
    [target] = json.loads(attrlint.snapshot(ir, exports_only=True))["targets"]
    assert ([each["symbol"] for each in target["variables"]], target["variable_uses"]) == (
        ["w"],
        [],
    )
