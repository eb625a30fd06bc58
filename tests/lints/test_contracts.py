"""Promises that bodies break, their near misses, and calls through pointers."""

# ruff: noqa: E501 (one line of IR a case; "; " stands for a line break)
import pytest
from support import X86_64, lint, run_tool, verdicts

GLOBALS = "@g = global [8 x i64] zeroinitializer\ndeclare ptr @unknown(ptr)\n"


def severities(rule, ir):
    ir = GLOBALS + ir.replace("; ", "\n  ")
    run_tool("opt-22", "-passes=verify", "-disable-output", stdin=ir)
    return " ".join(each["severity"] for each in lint(ir, "--select", rule, triple=X86_64))


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("ret ptr %p", ""),
        ("ret ptr @g", "error"),
        ("ret ptr null", "error"),
        ("ret ptr %q", "warning"),
        ("ret ptr poison", ""),
        ("%r = getelementptr i8, ptr %p, i64 0; ret ptr %r", ""),
        ("%r = getelementptr i8, ptr %p, i64 1; ret ptr %r", "error"),
        ("%r = load ptr, ptr %p; ret ptr %r", ""),
        ("%r = call ptr @unknown(ptr %p); ret ptr %r", ""),
        ("ret ptr %p; dead:; ret ptr @g", ""),
        (
            "%c = icmp eq ptr %p, null; br i1 %c, label %a, label %b; a:; ret ptr null; b:; ret ptr %p",
            "",
        ),
    ],
)
def test_returned(body, expected):
    assert (
        severities("false-returned", f"define ptr @f(ptr returned %p, ptr %q) {{; {body}; }}")
        == expected
    )


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("ret ptr @g", "error"),
        ("ret ptr %p", "error"),
        ("%r = select i1 %c, ptr null, ptr @g; ret ptr %r", "error"),
        ("%r = getelementptr i8, ptr @g, i64 %n; ret ptr %r", "note"),
        ("ret ptr null", ""),
        ("ret ptr %own", ""),
        ("%r = call ptr @unknown(ptr %p); ret ptr %r", ""),
    ],
)
def test_noalias_result(body, expected):
    ir = f"define noalias ptr @f(ptr %p, ptr noalias %own, i64 %n, i1 %c) {{; {body}; }}"
    assert severities("false-noalias-result", ir) == expected


COPY = "%v = load i64, ptr %b; store i64 %v, ptr %a; ret void"
GUARDED = f"%c = icmp eq i64 %n, 0; br i1 %c, label %no, label %yes; no:; ret void; yes:; {COPY}"


@pytest.mark.parametrize(
    ("first", "second", "body", "argument", "expected"),
    [
        ("noalias", "", COPY, "%p", "error"),
        ("noalias", "", COPY, "%half", "error"),
        ("noalias", "", COPY, "%next", ""),
        ("noalias", "byval(i64)", COPY, "%p", ""),
        ("noalias", "", "%v = load i64, ptr %a; %w = load i64, ptr %b; ret void", "%p", ""),
        ("noalias", "", "store i64 0, ptr %a; ret void", "%p", ""),
        ("noalias", "noalias readonly", GUARDED, "%p", "note"),
        ("noalias", "noalias", None, "%p", "note"),
        ("noalias readonly", "readonly", None, "%p", ""),
        ("noalias sret(i64)", "", None, "%p", "warning"),
        ("noalias sret(i64)", "dereferenceable(8)", None, "%half", "error"),
        ("noalias dereferenceable(8)", "dereferenceable(8)", None, "%p", "warning"),
        ("noalias dereferenceable(8)", "dereferenceable(8)", None, "%next", ""),
    ],
)
def test_noalias_arguments(first, second, body, argument, expected):
    header = f"void @f(ptr {first} %a, ptr {second} %b, i64 %n)"
    callee = f"define {header} {{; {body}; }}" if body else f"declare {header}"
    caller = (
        "define void @user(ptr %p) {; %half = getelementptr i32, ptr %p, i64 1; "
        f"%next = getelementptr i64, ptr %p, i64 1; call void @f(ptr %p, ptr {argument}, i64 0); "
        "ret void; }"
    )
    assert severities("aliased-noalias", f"{callee}\n{caller}") == expected


def test_a_range_that_inlining_widened_shows_no_overlap():
    ir = """declare void @f(ptr noalias dereferenceable(32), ptr readonly dereferenceable(16))
define void @user(ptr %p) {; %q = getelementptr i8, ptr %p, i64 32
  call void @f(ptr dereferenceable(48) %p, ptr %q); ret void; }"""
    assert severities("aliased-noalias", ir) == ""


@pytest.mark.parametrize(
    ("declared", "body", "expected"),
    [
        ("nonnull noundef", "call void @f(ptr null); ret void", "error"),
        ("nonnull", "call void @f(ptr noundef; null); ret void", "error"),
        ("", "call void @f(ptr nonnull null); ret void", "warning"),
        ("nonnull noundef", "ret void; dead:; call void @f(ptr null); ret void", ""),
        ("noundef", "call void @f(ptr null); ret void", ""),
    ],
)
def test_null(declared, body, expected):
    ir = f"declare void @f(ptr {declared})\ndefine void @user() {{; {body}; }}"
    assert severities("null-to-nonnull", ir) == expected


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ("tail call ptr @reads(ptr %slot)", "error"),
        ("tail call ptr @reads(ptr %field)", "error"),
        ("tail call ptr @reads(ptr %copy)", "error"),
        ("tail call ptr @unknown(ptr %slot)", "warning"),
        ("tail call ptr @unknown(ptr captures(address, provenance) %slot)", "warning"),
        ("tail call ptr @ignores(ptr %slot)", ""),
        ("tail call ptr @unknown(ptr byval(i64) %slot)", ""),
        ("tail call ptr @reads(ptr %p)", ""),
        ("notail call ptr @reads(ptr %slot)", ""),
    ],
)
def test_tail(call, expected):
    ir = f"""
define ptr @reads(ptr %p) {{; %v = load ptr, ptr %p; ret ptr %v; }}
define ptr @ignores(ptr %p) {{; ret ptr null; }}
define void @user(ptr %p, ptr byval(i64) %copy) {{; %slot = alloca {{ i64, i64 }}
  %field = getelementptr {{ i64, i64 }}, ptr %slot, i64 0, i32 1; {call}; ret void; }}"""
    assert severities("tail-call-uses-stack", ir) == expected


@pytest.mark.parametrize("outer", ["", "signext", "zeroext"])
@pytest.mark.parametrize("inner", ["", "signext", "zeroext"])
def test_musttail_is_an_error_exactly_when_llc_aborts(outer, inner):
    ir = f"""declare {inner} i8 @f()
define {outer} i8 @user() {{\n  %r = musttail call {inner} i8 @f()\n  ret i8 %r\n}}"""
    aborts = run_tool("llc-22", f"-mtriple={X86_64}", stdin=ir, check=False).returncode != 0
    assert severities("mismatched-musttail", ir) == ("error" if aborts else "")


@pytest.mark.parametrize(
    ("body", "is_found"),
    [
        ("%fn = bitcast ptr @wants to ptr", True),
        ("%fn = select i1 %c, ptr @plain, ptr @wants", True),
        ("%fn = select i1 %c, ptr @plain, ptr null", False),
        ("br label %n; n:; %fn = phi ptr [ @wants, %0 ]", True),
        ("%s = alloca ptr; store ptr @wants, ptr %s; %fn = load ptr, ptr %s", True),
        (
            "%s = alloca ptr; store ptr @wants, ptr %s; store ptr @plain, ptr %s; %fn = load ptr, ptr %s",
            False,
        ),
        (
            "%s = alloca ptr; store ptr @wants, ptr %s; call ptr @unknown(ptr %s); %fn = load ptr, ptr %s",
            False,
        ),
        (
            "%a = insertvalue { ptr, ptr } undef, ptr @wants, 1; %fn = extractvalue { ptr, ptr } %a, 1",
            True,
        ),
        (
            "%a = insertvalue { ptr, ptr } undef, ptr @wants, 1; %fn = extractvalue { ptr, ptr } %a, 0",
            False,
        ),
        ("%fn = load ptr, ptr @table", False),
        ("%fn = load ptr, ptr getelementptr inbounds (i8, ptr @table, i64 8)", True),
        ("%s = getelementptr [2 x ptr], ptr @table, i64 0, i64 %i; %fn = load ptr, ptr %s", True),
        ("%s = getelementptr ptr, ptr @mixed, i64 %i; %fn = load ptr, ptr %s", False),
        ("%fn = load ptr, ptr @variable", False),
        (
            "%s = alloca [2 x ptr]; call void @llvm.memcpy.p0.p0.i64(ptr %s, ptr @table, i64 16, i1 0); "
            "%e = getelementptr ptr, ptr %s, i64 1; %fn = load ptr, ptr %e",
            True,
        ),
    ],
)
def test_a_proved_indirect_call_inherits_nothing(body, is_found):
    ir = f"""{GLOBALS}
@table = constant [2 x ptr] [ptr @plain, ptr @wants]
@mixed = constant [2 x ptr] [ptr @plain, ptr @other]
@variable = global ptr @wants
define void @plain(i8 %x) {{ ret void }}
define void @wants(i8 signext %x) {{ ret void }}
define void @other(double %x) {{ ret void }}
define void @user(i1 %c, i64 %i) {{; {body}; call void %fn(i8 1); ret void; }}""".replace(
        "; ", "\n  "
    )
    findings = lint(ir, "--ignore=mismatched-callback", triple=X86_64)
    assert verdicts(findings) == [("mismatched-extension", "error")] * is_found
    assert all(each["symbol"] == "wants" for each in findings)
