"""A call is judged by where its bytes travel, and one finding says what to write instead."""

from pathlib import Path

import pytest
from scenes import here, write  # noqa: F401
from support import X86_64, check, run, run_tool, serious, tool

import attrlint

pytestmark = pytest.mark.usefixtures("here")

WIN64, RISCV = "x86_64-pc-windows-msvc", "riscv64-unknown-linux-gnu"
ARM, S390X = "armv7-unknown-linux-gnueabihf", "s390x-unknown-linux-gnu"
I386 = "i686-unknown-linux-gnu"
TYPES = """\
typedef struct { float x, y, z; } Vector3;
typedef struct { unsigned char r, g, b, a; } Color;
typedef struct { float v; } Single;
typedef struct { long long cells[5]; } Grid;
typedef struct { _Alignas(16) long long v; } Padded;
typedef struct { struct { void *p; char c; } head; float x, y; } Nested;
"""
SPHERE = "void f(Vector3 centre, float radius)"
NAIVE_SPHERE = "{ float, float, float }; float"


def caller(params, triple=X86_64, extra=""):
    listed = params.split("; ")
    arguments = ", ".join(f"{param} poison" for param in listed)
    return write(
        "a.ll",
        f'target triple = "{triple}"\ndeclare void @f({", ".join(listed)})\n'
        f"define void @go() {{\n  call void @f({arguments})\n  ret void\n}}\n{extra}",
    )


def header(prototype):
    tool("clang-22")
    return write("api.h", f"{TYPES}{prototype};\n")


def definition(prototype, *flags, triple=X86_64, body=""):
    source = write("b.c", f"{TYPES}{prototype} {{ {body} }}\n")
    run_tool("clang-22", f"--target={triple}", "-w", "-S", "-emit-llvm", *flags, source)
    return "b.ll"


def faults(*args, select="abi"):
    report = check(*args, "--select", select)
    assert report["errors"] == []
    return serious(report["findings"])


def rows(finding):
    return [tuple(row.values()) for row in finding["travel"]]


def test_a_split_struct_is_one_error_with_the_table_and_the_declaration():
    output = run("check", caller(NAIVE_SPHERE), "--header", header(SPHERE), "--select=abi").stdout
    assert output.count("error[") == 1
    assert "`f` reads `centre` and `radius` from other registers than this call puts them" in output
    assert (
        "  = on x86-64    this call   C reads\n"
        "      centre.x   xmm0        xmm0, bytes 0-3\n"
        "      centre.y   xmm1        xmm0, bytes 4-7\n"
        "      centre.z   xmm2        xmm1\n"
        "      radius     xmm3        xmm2\n"
        "  = help: declare void @f(<2 x float>, float, float)\n"
    ) in output


def test_the_api_has_the_declaration_too():
    result = attrlint.check(caller(NAIVE_SPHERE), headers=[str(header(SPHERE))], select=["abi"])
    [finding] = result.findings
    assert finding.expected == "declare void @f(<2 x float>, float, float)"
    assert finding.travel.rows[-1] == ("radius", "xmm3", "xmm2")


@pytest.mark.parametrize(
    ("triple", "prototype", "params", "rule", "position"),
    [
        (WIN64, "void f(int n, Color c)", "i32; ptr byval({ i8, i8, i8, i8 })", "byval", 2),
        (RISCV, "void f(Vector3 v)", "ptr byval({ float, float, float })", "byval", 1),
        (X86_64, SPHERE, "float; float; float; float", "signature", 1),
        (X86_64, "void f(Color a, int n, Color b)", "[4 x i8]; i32; [4 x i8]", "signature", 1),
        # Its own bytes arrive, but its padding takes the next value's register.
        (X86_64, "void f(Padded p, int n)", "{ i64, i64 }; i32", "signature", 1),
        (ARM, "void f(Single s, float x)", "double; float", "signature", 1),
        (RISCV, "void f(Single s)", "double", "signature", 1),
        # Its first field is no address of it, and the others are no extra arguments.
        (RISCV, "void f(Nested n)", "ptr; i8; float; float", "signature", 1),
        # The address lies just where C looks for the four bytes.
        (I386, "void f(Color c)", "ptr", "byval", 1),
        (I386, "void f(Single s)", "ptr", "signature", 1),
        (S390X, "void f(int a, int b, int c)", "i32; i32; i32", "extension", 1),
        (X86_64, "void f(void *p, double x, int n)", "ptr; i32", "signature", None),
    ],
)
def test_one_wrong_declaration_is_one_error_and_obeying_it_mends_the_call(
    triple, prototype, params, rule, position
):
    [finding] = faults(caller(params, triple), "--header", header(prototype))
    assert (finding["rule"], finding["severity"]) == (f"mismatched-{rule}", "error")
    assert (finding["parameter"], finding["help"]) == (position, finding["expected"])
    mended = finding["expected"].removeprefix("declare void @f(").removesuffix(")")
    assert faults(caller(mended.replace(", ", "; "), triple), "--header", "api.h") == []


@pytest.mark.parametrize(
    ("triple", "prototype", "params"),
    [
        (X86_64, "void f(Single s, float x)", "double; float"),
        (X86_64, SPHERE, "{ double, double }; float"),
        (X86_64, "void f(Color c)", "i64"),
        (RISCV, "void f(Vector3 v)", "i96"),
        (ARM, SPHERE, "double; float; float"),
    ],
)
def test_padding_and_spelling_do_not_count(triple, prototype, params):
    assert (
        check(caller(params, triple), "--header", header(prototype), "--select=abi")["findings"]
        == []
    )


def test_the_other_faults_of_a_declaration_are_named_and_waived_apart():
    arguments = caller("i32; i32; i32", S390X), "--header", header("void f(int a, int b, int c)")
    assert faults(*arguments)[0]["why"].endswith("; `b` and `c` are wrong too")
    write(
        "attrlint.toml", '[[allow]]\nrule = "mismatched-extension"\nparameter = 1\nreason = "x"\n'
    )
    assert [finding["parameter"] for finding in faults(*arguments)] == [2]


@pytest.mark.parametrize(("first", "severity"), [("i64", "error"), ("ptr", "warning")])
def test_a_first_field_does_not_pass_for_the_address_where_two_structs_are_wrong(first, severity):
    prototype = "void f(struct Two { void *p; long n; } a, struct Floats { float x, y; } b)"
    [finding] = faults(caller(f"{first}; i64; double", S390X), "--header", header(prototype))
    assert (finding["severity"], finding["help"]) == (severity, "declare void @f(ptr, i64)")


def test_a_definition_shows_the_bytes_and_its_debug_info_the_fields():
    [bare] = faults(caller(NAIVE_SPHERE), definition(SPHERE))
    assert bare["expected"] == "declare void @f(<2 x float>, float, float)"
    assert ("parameter 1, bytes 4-7", "xmm1", "xmm0, bytes 4-7") in rows(bare)
    [named] = faults("a.ll", definition(SPHERE, "-g"))
    assert ("centre.y", "xmm1", "xmm0, bytes 4-7") in rows(named)


def test_byval_for_a_definition_that_takes_the_value():
    found = faults(caller("ptr byval(i32)", WIN64), definition("void f(Color c)", triple=WIN64))
    assert [(each["rule"], each["severity"]) for each in found] == [("mismatched-byval", "error")]


@pytest.mark.parametrize(("param", "count"), [("Single", 0), ("float", 1)])
def test_a_double_holds_a_definitions_struct_of_a_float_but_not_its_float(param, count):
    assert len(faults(caller("double"), definition(f"void f({param} x)"))) == count


def test_nothing_is_called_harmless_in_a_call_that_goes_wrong():
    arguments = caller("ptr; i8 signext"), write("b.ll", "")
    Path("b.ll").write_text(
        f'target triple = "{X86_64}"\n'
        "define void @f(ptr byval([32 x i8]) %p, i8 %c) {\n  ret void\n}\n"
    )
    found = check(*arguments, "--select=abi")["findings"]
    assert [each["severity"] for each in found] == ["error", "note"]
    assert not any("harmless" in each["why"] for each in found)


@pytest.mark.parametrize(
    ("compiler", "params", "advice"),
    [
        ("flang version 22", "i32; ptr", "give `x` the `value` attribute"),
        ("flang version 22", "i32", "add the missing parameter `x`, of type `double`,"),
    ],
)
def test_help_for_a_compilers_call_is_about_its_source(compiler, params, advice):
    ident = f'!llvm.ident = !{{!0}}\n!0 = !{{!"{compiler}"}}\n'
    [finding] = faults(caller(params, extra=ident), "--header", header("void f(int n, double x)"))
    assert finding["help"].startswith(advice)
    assert finding["expected"] == "declare void @f(i32, double)"


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize(
    ("body", "count"),
    [("char *p = (char *)name(); return *p;", 1), ("return name() & 1;", 0)],
)
def test_a_pointer_result_that_is_cut_and_then_used_as_an_address(level, body, count):
    user = definition("int name(); int go(void)", level, body=body)
    defined = write(
        "a.ll", f'target triple = "{X86_64}"\ndefine ptr @name() {{\n  unreachable\n}}\n'
    )
    for other in ([defined], ["--header", header("char *name(void)")]):
        assert [each["severity"] for each in faults(user, *other)] == ["error"] * count


@pytest.mark.parametrize(
    ("keyword", "attribute", "count"),
    [("constant", "", 1), ("global", "", 0), ("constant", "byval([40 x i8])", 0)],
)
def test_a_constant_for_a_struct_that_the_callee_owns(keyword, attribute, count):
    user = write(
        "a.ll",
        f'target triple = "{WIN64}"\n@g = private {keyword} {{ [5 x i64] }} zeroinitializer\n'
        f"declare void @f(ptr {attribute})\n"
        f"define void @go() {{\n  call void @f(ptr {attribute} @g)\n  ret void\n}}\n",
    )
    owner = definition("void f(Grid g)", triple=WIN64, body="g.cells[0]++;")
    for other in ([owner], ["--header", header("void f(Grid g)")]):
        assert len(faults(user, *other, select="write-to-constant")) == count
    borrower = header("void f(const Grid *g)")
    assert faults(user, "--header", borrower, select="write-to-constant") == []
