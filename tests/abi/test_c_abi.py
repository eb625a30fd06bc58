"""Checks against C code that is not among the inputs, and against the back end's limits."""

# ruff: noqa: E501 (one line of IR a case)
import pytest
from support import X86_64, check, lint, run_tool, verdicts

S390X = "s390x-unknown-linux-gnu"
RV64 = "riscv64-unknown-linux-gnu"
CLANG = '!llvm.ident = !{!0}\n!0 = !{!"clang version 19.1.0"}\n'


def calls(name, parameter="i32", result="void", declared="", caller=""):
    return (
        f"declare {result} @{name}({parameter}) {declared}\n"
        f"define void @user() {caller} {{\n  call {result} @{name}({parameter} 1)\n  ret void\n}}\n"
    )


@pytest.mark.parametrize(
    ("triple", "ir", "severity"),
    [
        (RV64, calls("grow"), "warning"),
        (X86_64, calls("grow", "i8"), "warning"),
        (X86_64, "define i1 @test() { ret i1 true }", "warning"),
        (S390X, calls("putchar"), "error"),
        (S390X, calls("putchar") + CLANG, "error"),
        (S390X, calls("putchar", caller='"no-builtins"'), "warning"),
        (X86_64, calls("grow"), None),
        ("aarch64-linux-gnu", calls("grow", "i8"), None),
        (None, calls("grow"), None),
        (RV64, calls("_Z4growi"), None),
        (RV64, calls("_QMshapesPgrow"), None),
        (RV64, calls("llvm.experimental.thing"), None),
        (RV64, calls("grow", result="fastcc void"), None),
        (RV64, calls("grow") + CLANG, None),
        (S390X, calls("grow", "i32 noext"), None),
        (S390X, calls("putchar", declared="nobuiltin") + CLANG, None),
        (X86_64, "define internal i1 @test() { ret i1 true }", None),
        (X86_64, "define i8 @test() { ret i8 1 }", None),
    ],
)
def test_missing_extension(triple, ir, severity):
    expected = [("missing-extension", severity)] if severity else []
    assert verdicts(lint(ir, triple=triple)) == expected


def test_a_link_that_holds_the_other_side_withdraws_the_guess(tmp_path):
    (tmp_path / "a.ll").write_text(
        calls("grow", result="i32") + calls("putchar").replace("user", "b")
    )
    (tmp_path / "b.ll").write_text(
        "define i32 @grow(i32) { ret i32 0 }\ndefine void @putchar(i32) { ret void }"
    )
    assert len(check(tmp_path, "--target", RV64, "--no-link")["findings"]) == 3
    assert check(tmp_path, "--target", RV64)["findings"] == []


@pytest.mark.parametrize(
    ("triple", "ir", "count"),
    [
        (X86_64, calls("malloc", result="ptr"), 1),
        (X86_64, calls("sqrt", "i64", "double"), 1),
        ("i686-linux-gnu", calls("malloc", result="ptr"), 0),
        ("nvptx64-nvidia-cuda", calls("malloc", result="ptr"), 0),
        (X86_64, calls("read"), 0),
        (
            X86_64,
            "declare void @log(ptr) define void @f() { call void @log(ptr null) ret void }",
            0,
        ),
        ("wasm32-wasi", calls("putchar"), 1),
        ("wasm32-wasi", calls("putchar", declared='"wasm-import-module"="host"'), 0),
    ],
)
def test_known_prototypes(triple, ir, count):
    assert verdicts(lint(ir, triple=triple)) == [("mismatched-signature", "error")] * count


@pytest.mark.parametrize(
    ("triple", "header"),
    [
        ("bpfel", "void @f(ptr sret(i64) %p)"),
        ("bpfel", "void @f(i64, ...)"),
        ("bpfel", "void @f(i64, i64, i64, i64, i64, i64)"),
        ("bpfel", "{ i64, i64 } @f()"),
        ("wasm32", "void @f(ptr nest %p)"),
        ("wasm32", "void @f(ptr inalloca(i32) %p)"),
        (X86_64, "x86_intrcc void @f(ptr byval(i64) %p, i64 %a, i64 %b)"),
    ],
)
def test_what_the_back_end_refuses(triple, header):
    result = "ret { i64, i64 } zeroinitializer" if header.startswith("{") else "ret void"
    ir = f"define {header} {{\n  {result}\n}}\n"
    assert verdicts(lint(ir, "--select", "abi", triple=triple)) == [
        ("unsupported-attribute", "error")
    ]
    assert run_tool("llc-22", f"-mtriple={triple}", stdin=ir, check=False).returncode != 0


def test_bpf_refuses_byval_only_in_a_call():
    callee = "define void @f(ptr byval(i64) %p) { ret void }\n"
    caller = "define void @g(ptr %p) { call void @f(ptr byval(i64) %p) ret void }"
    for ir, severity in ((callee, "warning"), (callee + caller, "error")):
        assert verdicts(lint(ir, triple="bpfel")) == [("unsupported-attribute", severity)]
        refused = run_tool("llc-22", "-mtriple=bpfel", stdin=ir, check=False).returncode != 0
        assert refused == (severity == "error")


@pytest.mark.parametrize(
    "features",
    [
        '"target-cpu"="x86-64"',
        '"target-cpu"="haswell"',
        '"target-cpu"="haswell" "target-features"="-avx"',
        '"target-cpu"="x86-64" "target-features"="+fma"',
        '"target-cpu"="x86-64" "target-features"="+avx512f" "min-legal-vector-width"="0"',
        '"target-cpu"="skylake-avx512"',
        '"target-cpu"="skylake-avx512" "min-legal-vector-width"="256"',
        '"target-cpu"="skylake-avx512" "min-legal-vector-width"="512"',
        '"target-cpu"="x86-64-v4" "min-legal-vector-width"="0" "prefer-vector-width"="512"',
        '"target-cpu"="znver4" "min-legal-vector-width"="0"',
    ],
)
def test_vector_register_widths_are_those_of_llc(features):
    callee = f"define void @f(<16 x float> %v) {features} {{\n  store <16 x float> %v, ptr null\n  ret void\n}}\n"
    assembly = run_tool("llc-22", f"-mtriple={X86_64}", stdin=callee).stdout
    bits = 512 if "zmm" in assembly else 256 if "ymm" in assembly else 128
    caller = 'define void @g() "target-cpu"="haswell" {\n  call void @f(<16 x float> undef)\n  ret void\n}'
    messages = [each["message"] for each in lint(callee + caller, triple=X86_64)]
    assert [f"1 in {bits}-bit" in each for each in messages] == [True] * (bits != 256)


def test_byval_shifts_the_shadow_even_where_the_target_ignores_it():
    ir = """
        define void @f(ptr %p, i64 %n) sanitize_memory { ret void }
        define void @g(ptr %p) sanitize_memory { call void @f(ptr byval([64 x i8]) %p, i64 1) ret void }
    """
    assert verdicts(lint(ir, triple=RV64)) == [("mismatched-shadow", "error")]
    assert verdicts(lint(ir.replace("sanitize_memory", ""), triple=RV64)) == [
        ("mismatched-byval", "note")
    ]
