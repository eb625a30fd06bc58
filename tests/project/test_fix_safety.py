"""A fix is made only if every callee is known and agrees, and what it promises is proved."""

from pathlib import Path

import pytest
from marked_edits import BOX, after, assert_fixes, assert_llvm_agrees, before, defined, module
from scenes import TRIPLE, assemble, here, write  # noqa: F401
from support import check, run, run_tool, tool

pytestmark = pytest.mark.usefixtures("here")

FAST = defined("fastcc void @a()") + "\n" + defined("fastcc void @b()") + "\n"
CHOICE = "%f = select i1 %c, ptr @a, ptr {}\n  "
SLOT = "%slot = alloca ptr\n  store ptr @a, ptr %slot\n  {}\n  %f = load ptr, ptr %slot\n  "
TABLE = "%e = getelementptr ptr, ptr @t, i1 %c\n  %f = load ptr, ptr %e\n  "
COMDAT = "$k = comdat any\n"
PICK = defined("ptr @pick()") + "\n"
LOADED = "%g = load ptr, ptr @t\n  "


def assert_outcome(is_fixed, files, *flags):
    """The marked edits are made, or else nothing is, and the findings stay."""
    wanted = files if is_fixed else {path: before(text) for path, text in files.items()}
    assert assert_fixes(wanted, "--select=abi", *flags).exit_code == int(not is_fixed)
    if is_fixed:
        assert_llvm_agrees(*files)


@pytest.mark.parametrize(
    ("top", "steps", "is_fixed"),
    [
        (FAST, CHOICE.format("@b"), True),
        (FAST, CHOICE.format("null"), True),
        (FAST, SLOT.format(""), True),
        (FAST + "@t = constant [2 x ptr] [ptr @a, ptr @b]", TABLE, True),
        (
            FAST + "@t = constant { ptr, i64 } { ptr @a, i64 ptrtoint (ptr @main to i64) }",
            TABLE,
            False,
        ),
        (FAST + "@t = constant { ptr, <1 x ptr> } { ptr @a, <1 x ptr> <ptr @main> }", TABLE, False),
        (FAST + "@t = externally_initialized constant ptr @a", LOADED + CHOICE.format("%g"), False),
        (FAST, SLOT.format("%e = getelementptr i8, ptr %slot, i1 %c\n  store i8 1, ptr %e"), False),
        (FAST, CHOICE.format("%p"), False),
        (FAST, "%g = load ptr, ptr %p\n  " + CHOICE.format("%g"), False),
        (FAST + "declare fastcc void @far()", CHOICE.format("@far"), False),
        (FAST + defined("weak fastcc void @w()"), CHOICE.format("@w"), False),
        (FAST + "@w = weak alias void (), ptr @b", CHOICE.format("@w"), False),
        (FAST + "@code = global i8 0", CHOICE.format("@code"), False),
        (FAST + defined("void @plain()"), CHOICE.format("@plain"), False),
        (
            FAST + defined("ptr @pick()") + "\n@i = ifunc void (), ptr @pick",
            CHOICE.format("@i"),
            False,
        ),
    ],
)
def test_an_indirect_call_is_fixed_if_every_callee_is_known(top, steps, is_fixed):
    assert_outcome(is_fixed, {"a.ll": module(top, steps + "call «fastcc »void %f()")})


def test_an_unknown_callee_is_never_given_a_copy():
    body = CHOICE.format("%p") + "call void %f(ptr« byval(%Box)» %box)"
    assert_outcome(False, {"a.ll": module(defined("void @a(ptr byval(%Box) %x)"), body)})


@pytest.mark.parametrize(
    ("linkage", "is_fixed"),
    [("weak", False), ("linkonce", False), ("linkonce_odr", True), ("internal", True)],
)
def test_a_definition_that_may_be_replaced_settles_nothing_alone(linkage, is_fixed):
    app = module(defined(f"{linkage} fastcc void @k()"), "call «fastcc »void @k()")
    assert_outcome(is_fixed, {"a.ll": app})


@pytest.mark.parametrize(
    ("own", "other", "is_fixed"),
    [
        (defined("weak fastcc void @k()"), defined("void @k()"), False),
        (defined("weak fastcc void @k()"), defined("weak void @k()"), False),
        (defined("linkonce_odr fastcc void @k()"), defined("void @k()"), False),
        (defined("available_externally fastcc void @k()"), defined("void @k()"), False),
        (defined("weak fastcc void @k()"), defined("fastcc void @k()"), True),
        (defined("weak fastcc void @k()"), "", True),
        (defined("fastcc void @k()"), defined("weak void @k()"), True),
        (COMDAT + defined("fastcc void @k() comdat"), COMDAT + defined("void @k() comdat"), False),
        (COMDAT + defined("fastcc void @k() comdat"), "", True),
        (defined("weak fastcc void @k()"), PICK + "@k = ifunc void (), ptr @pick", False),
        (defined("weak fastcc void @k()"), '@k = global i8 195, section ".text"', False),
        ("declare fastcc void @k()", defined("void @k()"), False),
        ("declare fastcc void @k()", "", False),
        ("declare fastcc void @k()", defined("fastcc void @k()"), True),
    ],
)
def test_a_link_decides_what_a_direct_call_reaches(own, other, is_fixed):
    files = {"a.ll": module(own, "call «fastcc »void @k()"), "b.ll": TRIPLE + other}
    assert_outcome(is_fixed, files, "--link")


def test_an_input_that_cannot_be_read_may_hold_the_strong_definition():
    app = before(module(defined("weak fastcc void @k()"), "call void @k()"))
    write("b.bc", assemble("b.bc", TRIPLE + defined("void @k()"))[:200])
    assert assert_fixes({"a.ll": app}, "--link", "b.bc").exit_code == 2


def test_a_declaration_does_not_outrank_the_c_library():
    top = "declare fastcc i32 @abs(i32)"
    assert_outcome(False, {"a.ll": module(top, "%r = call i32 @abs(i32 1)")})


@pytest.mark.parametrize(
    ("header", "is_fixed"),
    [("void f(unsigned char);", True), ("void f(signed char);", False)],
)
def test_nor_does_it_outrank_a_header(header, is_fixed):
    app = module("declare void @f(i8 zeroext)", "call void @f(i8« zeroext» -1)")
    flags = ["--header", write("api.h", header), "--clang", tool("clang-22")]
    assert_outcome(is_fixed, {"a.ll": app}, *flags)


@pytest.mark.parametrize(
    ("header", "is_fixed"),
    [("__attribute__((ms_abi)) void f(int);", True), ("void f(int);", False), ("int g();", False)],
)
def test_a_header_can_prove_a_declarations_convention(header, is_fixed):
    app = module("declare win64cc void @f(i32)", "call «win64cc »void @f(i32 1)")
    flags = ["--header", write("api.h", header), "--clang", tool("clang-22")]
    assert_fixes({"a.ll": app if is_fixed else before(app)}, *flags)


@pytest.mark.parametrize("flags", [[], ["--link"], ["--no-link"]])
def test_a_wrong_declaration_is_not_copied_onto_a_right_call(flags):
    app = module("declare win64cc void @k(i32)", "call void @k(i32 7)")
    assert_fixes({"a.ll": app, "lib.ll": TRIPLE + defined("void @k(i32)")}, *flags)


def test_a_header_that_cannot_be_read_may_disagree():
    app = before(module("declare void @f(i8 zeroext)", "call void @f(i8 -1)"))
    assert assert_fixes({"a.ll": app}, "--header", write("api.h", "void f(")).exit_code == 2


@pytest.mark.parametrize("call", ["call void (...) @f()", "call void @f()"])
def test_a_declaration_without_a_prototype_takes_no_convention(call):
    files = {
        "a.ll": module("declare void @f(...)", call),
        "b.ll": TRIPLE + defined("fastcc void @f()"),
    }
    assert_outcome(False, files, "--link")


LIBRARY = TRIPLE + BOX + defined("void @f(i8 signext %x, ptr byval(%Box) align 8 %y)")


@pytest.mark.parametrize(
    ("parameters", "call", "other"),
    [
        (
            "i8, ptr byval(%Box) align 8",
            "call void @f(i8 1, ptr byval(%Box) align 8 %p)",
            "CALL ; attrlint: ignore[abi]",
        ),
        (
            "i8, ptr byval(%Box) align 8",
            "call void @f(i8 1, ptr byval(%Box) align 8 %p)",
            "call void @f(i8 zeroext 1, ptr byval(%Box) align 8 %p)",
        ),
        ("i8 signext, ptr", "call void @f(i8 signext 1, ptr %box)", "CALL ; attrlint: ignore[abi]"),
        (
            "i8 signext, ptr",
            "call void @f(i8 signext 1, ptr %box)",
            "call void @f(i8 signext 1, ptr %p)",
        ),
    ],
)
def test_a_declaration_changes_only_with_all_its_calls(parameters, call, other):
    app = module(f"declare void @f({parameters})", f"{call}\n  {other.replace('CALL', call)}")
    assert_outcome(False, {"app.ll": app, "lib.ll": LIBRARY}, "--link")


@pytest.mark.parametrize(
    ("rest", "is_fixed"),
    [("", True), ("\n@slot = global ptr @f", False), (" memory(none)", False)],
)
def test_a_declaration_gets_a_copy_only_if_no_other_use_suffers(rest, is_fixed):
    copy = "ptr« byval(%Box) align 8»"
    top, call = (
        f"declare void @f(i8 signext, {copy}){rest}",
        f"call void @f(i8 signext 1, {copy} %box)",
    )
    assert_outcome(is_fixed, {"app.ll": module(top, call), "lib.ll": LIBRARY}, "--link")


def test_a_call_in_the_baseline_keeps_its_declaration_too():
    call = "call void @f(i8 1, ptr byval(%Box) align 8 %p)"
    app = module("declare void @f(i8, ptr byval(%Box) align 8)", call)
    files = {"app.ll": f"{app}define void @new(ptr %p) {{\n{call}\nret void\n}}", "lib.ll": LIBRARY}
    run(
        "check", "--link", write("app.ll", app), write("lib.ll", LIBRARY), "--write-baseline=b.json"
    )
    assert_outcome(False, files, "--link", "--baseline=b.json")


GLOBALS = """@aligned = global [64 x i8] zeroinitializer, section "data", align 32
@small = global [16 x i8] zeroinitializer, align 16
@loose = global [32 x i8] zeroinitializer
@vectors = external global [2 x <4 x float>]
@absent = extern_weak global [32 x i8], align 16
declare ptr @make()
"""


@pytest.mark.parametrize(
    ("pointer", "is_fixed"),
    [
        ("alloca [32 x i8], align 16", True),
        ("alloca i8, i32 32, align 64", True),
        ("alloca [2 x <4 x float>]", True),
        ("getelementptr i8, ptr @aligned, i64 16", True),
        ("getelementptr i8, ptr @vectors, i64 0", True),
        ("select i1 %c, ptr @aligned, ptr @vectors", True),
        ("call align 16 dereferenceable(32) ptr @make()", True),
        ("alloca [32 x i8], align 8", False),
        ("alloca [32 x i8]", False),
        ("alloca [31 x i8], align 16", False),
        ("getelementptr i8, ptr @aligned, i64 1", False),
        ("getelementptr i8, ptr @aligned, i64 48", False),
        ("getelementptr i8, ptr @aligned, i64 -16", False),
        ("getelementptr i8, ptr @aligned, i1 %c", False),
        ("getelementptr i8, ptr @small, i64 0", False),
        ("getelementptr i8, ptr @loose, i64 0", False),
        ("getelementptr i8, ptr @absent, i64 0", False),
        ("select i1 %c, ptr @aligned, ptr null", False),
        ("call align 16 ptr @make()", False),
        ("load ptr, ptr %p", False),
    ],
)
def test_a_copy_is_made_only_of_what_is_there_and_aligned(pointer, is_fixed):
    marks = "« byval([32 x i8]) align 16»"
    app = module(
        f"{GLOBALS}declare void @al(ptr{marks})", f"%v = {pointer}\n  call void @al(ptr{marks} %v)"
    )
    library = TRIPLE + defined("void @al(ptr byval([32 x i8]) align 16 %x)")
    assert_outcome(is_fixed, {"app.ll": app, "lib.ll": library}, "--link")


@pytest.mark.parametrize("written", ["ptr", "ptr byval([32 x i8])"])
@pytest.mark.parametrize("pointer", ["%p", "getelementptr (i8, ptr @aligned, i64 1)"])
def test_a_callees_alignment_proves_nothing_of_the_argument(written, pointer):
    top = GLOBALS + defined("void @al(ptr byval([32 x i8]) align 16 %x)")
    assert_outcome(False, {"a.ll": module(top, f"call void @al({written} {pointer})")})


@pytest.mark.parametrize(
    ("header", "call"),
    [
        ("void @f(i8 signext)", "call void @f(i8 noext 1)"),
        ("ptr @f(ptr sret(%Box))", "call ptr @f(ptr returned %box)"),
        ("coldcc void @f(ptr)", "call void @f(ptr nest %p)"),
        ("coldcc void @f(double)", "call void @f(i64 1)"),
        ("void @f(ptr nest, ptr)", "call void @f(ptr %p, ptr byval(%Box) %box)"),
    ],
)
def test_another_fault_of_the_call_can_make_a_fix_unsafe(header, call):
    assert_outcome(False, {"a.ll": module(defined(header), call)})


@pytest.mark.parametrize(("result", "mark"), [("i8", ""), ("zeroext i8", "«zeroext »")])
def test_a_guaranteed_tail_call_stays_one(result, mark):
    body = f"%r = tail call tailcc {mark}i8 @next()\nret i8 %r"
    callee = defined("tailcc zeroext i8 @next()")
    app = f"{TRIPLE}{callee}\ndefine tailcc {result} @f() {{\n{body}\n}}\n"
    assert_fixes({"a.ll": app})
    assert "TAILCALL" in run_tool("llc-22", "a.ll", "-o", "-").stdout


def test_a_module_that_programs_share_is_fixed_if_each_agrees():
    app = module("declare «coldcc »void @f()", "call «coldcc »void @f()")
    write("a.ll", TRIPLE + defined("coldcc void @f()"))
    write("b.ll", TRIPLE + defined("void @f()"))
    write("app.ll", before(app))
    Path("same.ll").symlink_to("app.ll")
    programs = 'programs = {a.paths = ["app.ll", "a.ll"], b.paths = ["same.ll", "b.ll"]}'
    write("attrlint.toml", programs)
    assert (check("--fix")["status"], Path("app.ll").read_text()) == (1, before(app))
    write("b.ll", TRIPLE + defined("coldcc void @f()"))
    assert (check("--fix")["status"], Path("app.ll").read_text()) == (0, after(app))
