"""How a call compares with its callee, within a module and across a link."""

import re

import pytest
from support import X86_64, check, lint, run, verdicts

WIN64 = "x86_64-pc-windows-msvc"
I386 = "i686-unknown-linux-gnu"
ARM64 = "aarch64-unknown-linux-gnu"
APPLE = "arm64-apple-macosx"
ARM = "armv7-unknown-linux-gnueabihf"
PPC32 = "powerpc-unknown-linux-gnu"
PPC64 = "powerpc64le-unknown-linux-gnu"
S390X = "s390x-unknown-linux-gnu"
MIPS64 = "mips64el-unknown-linux-gnuabi64"
WASM = "wasm32-unknown-unknown"
NVPTX = "nvptx64-nvidia-cuda"


def split(signature):
    """`RESULT (PARAM; PARAM)` as its result and parameters."""
    result, params = re.fullmatch(r"(.*?) \((.*)\)", signature).groups()
    return result, [each.strip() for each in params.split(";") if each]


def call(signature, name="f"):
    """A function that makes a call and uses its result. Arguments after `...` are extra."""
    result, params = split(signature)
    arguments = ", ".join(f"{each} undef" for each in params if each != "...")
    fixed = params[: params.index("...") + 1] if "..." in params else []
    function_type = f"({', '.join(fixed)})" if fixed else ""
    text = f"call {result} {function_type} @{name}({arguments})"
    if not result.endswith("void"):
        text = f"%r = {text}\n  store {re.sub('signext|zeroext', '', result)} %r, ptr null"
    return f"define internal void @user() {{\n  {text}\n  ret void\n}}\n"


def header(signature):
    result, params = split(signature)
    params = params[: params.index("...") + 1] if "..." in params else params
    return f"{result} @f({', '.join(params)})"


def calling(signature):
    return f"declare {header(signature)}\n{call(signature)}"


def defining(signature, linkage=""):
    return f"define {linkage} {header(signature)} {{\n  unreachable\n}}\n"


@pytest.fixture
def link(tmp_path):
    def findings(triple, *modules):
        for n, module in enumerate(modules):
            own = f'target triple = "{triple}"\n' if triple and "triple" not in module else ""
            (tmp_path / f"{n}.ll").write_text(f"; module {n}\n{own}{module}")
        report = check(tmp_path, "--link", "--select", "abi", "--ignore", "unsupported-attribute")
        assert report["errors"] == []
        return report["findings"]

    return findings


@pytest.mark.parametrize(
    ("triple", "one", "other"),
    [
        (X86_64, "void (ptr byval([24 x i8]) align 8)", "void (ptr byval({ i64, i64, i64 }))"),
        (X86_64, "void (i64; i64; i8 signext)", "void ({ i64, i64 }; i8 signext)"),
        (X86_64, "void (<2 x float>)", "void (double)"),
        (X86_64, "void (double; i32)", "void ({ double, i64 })"),
        (X86_64, "i24 (i24)", "i32 (i32 noundef)"),
        (X86_64, "ptr (ptr)", "i64 (i64)"),
        (X86_64, "signext i8 ()", "i8 ()"),
        (X86_64, "{ i64, i64 } ()", "i128 ()"),
        (X86_64, "[8 x i64] (i32)", "void (ptr sret([64 x i8]); i32)"),
        (WIN64, "void (i8)", "void (i8 signext)"),
        (ARM64, "i1 (i1)", "zeroext i1 (i1 zeroext)"),
        (ARM64, "i32 ([1 x double])", "i64 (double)"),
        (ARM64, "{ float, float } ()", "[2 x float] ()"),
        (I386, "void (i32; float; i8)", "void (ptr byval([8 x i8]) align 4; i8)"),
        (ARM, "void (ptr byval([128 x i8]) align 8)", "void ([16 x i64])"),
        (PPC32, "void (ptr byval([24 x i8]))", "void (ptr)"),
        (PPC64, "void (double inreg; i32 zeroext)", "void (double; i32)"),
        (MIPS64, "void (i32 inreg; i64 inreg; i64 inreg)", "void (i64; [2 x i64])"),
        pytest.param(
            MIPS64, f"void ({'i64 inreg; ' * 900}ptr)", "void ([900 x i64]; ptr)", id="900 pieces"
        ),
        ("mips64-unknown-linux-gnuabi64", "void (i32 inreg)", "void (i64)"),
        (ARM, "void ({ i64, i32 })", "void ([2 x i64])"),
        (WASM, "void (ptr byval([24 x i8]); i1; ptr)", "void (ptr; i8; i32)"),
    ],
)
def test_equivalent_spellings_are_silent_both_ways(link, triple, one, other):
    assert link(triple, calling(one), defining(other)) == []
    assert link(triple, calling(other), defining(one)) == []


@pytest.mark.parametrize(
    ("triple", "caller", "callee", "rule", "severity", "parameter"),
    [
        (X86_64, "void (i8)", "void (i8 signext)", "extension", "error", 1),
        (X86_64, "zeroext i1 ()", "i1 ()", "extension", "error", 0),
        (X86_64, "void (i32 zeroext)", "void (i32 signext)", "extension", "note", 1),
        (X86_64, "void (i8 signext)", "void (i8)", "extension", "note", 1),
        (S390X, "void (i32)", "void (i32 signext)", "extension", "error", 1),
        (None, "void (i32)", "void (i32 signext)", "extension", "warning", 1),
        ("future-cpu", "void (i32)", "void (i32 signext)", "extension", "warning", 1),
        (
            X86_64,
            "void (ptr; i64; i64)",
            "void (ptr byval([32 x i8]); i64; i64)",
            "byval",
            "error",
            1,
        ),
        (
            X86_64,
            "void ({ i64, i64 }; ptr)",
            "void (i64; i64; ptr byval(i256))",
            "byval",
            "error",
            2,
        ),
        (
            X86_64,
            "void (ptr byval([40 x i8]))",
            "void (ptr byval([32 x i8]))",
            "byval",
            "warning",
            1,
        ),
        (PPC64, "void (ptr byval([6 x i8]))", "void (i48)", "byval", "warning", 1),
        (I386, "void (ptr)", "void (ptr byval([4 x i8]))", "byval", "warning", 1),
        (I386, "void (ptr; i32)", "void (ptr byval([8 x i8]); i32)", "byval", "error", 1),
        (NVPTX, "void (ptr byval(i256) align 64)", "void (ptr byval(i256))", "byval", "error", 1),
        (X86_64, "{ i64, i64, i64 } (i32)", "void (ptr sret([24 x i8]); i32)", "sret", "error", 0),
        (X86_64, "void (ptr)", "void (ptr sret([24 x i8]))", "sret", "note", 1),
        (I386, "void (ptr)", "void (ptr sret([24 x i8]))", "sret", "error", 1),
        (X86_64, "void (ptr; i64)", "void (ptr nest; i64)", "register", "error", 1),
        (X86_64, "void (ptr swiftself)", "void (ptr)", "register", "error", 1),
        (X86_64, "fastcc void ()", "void ()", "convention", "error", None),
        (X86_64, "x86_64_sysvcc void ()", "void ()", "convention", "note", None),
        (X86_64, "win64cc void ()", "void ()", "convention", "error", None),
        (WIN64, "win64cc void ()", "void ()", "convention", "note", None),
        (X86_64, "void (i32)", "void (i64)", "signature", "warning", 1),
        (X86_64, "void (i32)", "void (i64 noundef)", "signature", "error", 1),
        (X86_64, "void (i64; i64)", "void (double; i64)", "signature", "error", 1),
        (X86_64, "void ({ float, float })", "void (<2 x float>)", "signature", "error", 1),
        (X86_64, "i64 ()", "{ i32, i32 } ()", "signature", "error", 0),
        (X86_64, "i64 ()", "{ i64, i64 } ()", "signature", "warning", 0),
        (X86_64, "void (float)", "void (double)", "signature", "error", 1),
        (X86_64, "void (i64)", "void (i64; i64)", "signature", "error", None),
        (X86_64, "void (i64; i64)", "void (i64)", "signature", "note", None),
        (I386, "x86_stdcallcc void (i32)", "x86_stdcallcc void ()", "signature", "error", None),
        (X86_64, "i32 ()", "void ()", "signature", "error", 0),
        (X86_64, "void ()", "i32 ()", "signature", "note", 0),
        (I386, "void ()", "double ()", "signature", "error", 0),
        (WASM, "void ()", "i32 ()", "signature", "error", 0),
        (WASM, "void (i64)", "void (i32)", "signature", "error", 1),
        (X86_64, "void (ptr; double)", "void (ptr; ...)", "signature", "error", None),
        (ARM64, "void (ptr; double)", "void (ptr; ...)", "signature", "note", None),
        (APPLE, "void (ptr; i32)", "void (ptr; ...)", "signature", "error", None),
        (APPLE, "void (ptr; ...; i32)", "void (ptr; i32)", "signature", "error", None),
        (PPC64, "void (ptr)", "void (ptr; ...)", "signature", "error", None),
    ],
)
def test_one_cause_is_one_finding(link, triple, caller, callee, rule, severity, parameter):
    [finding] = link(triple, calling(caller), defining(callee))
    assert (finding["rule"], finding["severity"]) == (f"mismatched-{rule}", severity)
    assert (finding["symbol"], finding["parameter"]) == ("f", parameter)
    assert (finding["path"][-4:], finding["related"][0]["path"][-4:]) == ("0.ll", "1.ll")


@pytest.mark.parametrize(
    ("triple", "caller", "callee", "severity"),
    [
        (X86_64, "void (i8)", "void (i8 signext)", "warning"),
        (X86_64, "void (i32)", "void (i32 signext)", "note"),
        (X86_64, "void (i8 signext)", "void (i8)", "note"),
        (X86_64, "void (i8; i32)", "void (i8 signext; ptr)", "error"),
        (X86_64, "void (ptr)", "void (ptr byval(i256))", "warning"),
        (WIN64, "void (ptr)", "void (ptr byval(i256))", "warning"),
        (X86_64, "x86_64_sysvcc void ()", "void ()", "error"),
        (None, "fastcc void ()", "void ()", "error"),
    ],
)
def test_within_a_module(triple, caller, callee, severity):
    findings = lint(defining(callee) + call(caller), "--select", "abi", triple=triple)
    assert findings[0]["severity"] == severity


def test_byval_is_inherited_without_its_alignment():
    callee = defining("void (ptr byval([24 x i8]) align 8; ptr byval([32 x i8]) align 16)")
    findings = lint(callee + call("void (ptr; ptr)"), "--select", "abi", triple=X86_64)
    assert [(each["parameter"], each["severity"]) for each in findings] == [
        (1, "warning"),
        (2, "error"),
    ]


def test_inheritance_is_lost_through_an_alias():
    ir = defining("void (i8 signext)") + "@g = alias void (i8), ptr @f\n" + call("void (i8)", "g")
    assert verdicts(lint(ir, triple=X86_64)) == [("mismatched-extension", "error")]


WRONG, RIGHT = "void (double)", "void (i64)"


@pytest.mark.parametrize(
    ("others", "count"),
    [
        ([defining(WRONG)], 1),
        ([defining(WRONG, "internal")], 0),
        ([defining(WRONG, "weak")], 1),
        ([defining(WRONG, "weak"), defining(RIGHT)], 0),
        ([defining(RIGHT, "linkonce_odr"), defining(WRONG)], 1),
        ([defining(WRONG), defining(RIGHT)], 1),
        ([f'target triple = "{ARM64}"\n' + defining(WRONG)], 0),
        ([f"declare {header(WRONG)}"], 0),
        ([calling(WRONG)], 1),
        ([calling("void (...; i64)")], 0),
        ([calling("void (...; double)"), defining(RIGHT)], 1),
        ([calling("void (...; i64)"), defining(RIGHT)], 0),
        ([defining(WRONG, "internal").replace("@f", "@g") + "@f = alias i8, ptr @g"], 1),
    ],
)
def test_a_link_picks_the_definition_that_a_linker_would(link, others, count):
    assert len(link(X86_64, calling(RIGHT), *others)) == count


@pytest.mark.parametrize("linkage", ["weak", "linkonce", "weak_odr"])
@pytest.mark.parametrize("order", [1, -1])
def test_a_linker_may_take_any_of_several_weak_definitions(link, linkage, order):
    right, wrong = (defining(f"void (i8 {each})", linkage) for each in ("signext", "zeroext"))
    apart = [calling("void (i8 signext)"), right, wrong]
    beside_its_definition = [right + call("void (i8 signext)"), wrong]
    for modules in (beside_its_definition, apart):
        [finding] = link(X86_64, *modules[::order])
        assert (finding["rule"], finding["severity"]) == ("mismatched-extension", "warning")
    assert link(X86_64, *apart, defining("void (i8 signext)")) == []


def test_a_strong_definition_replaces_the_one_that_a_module_calls(link):
    assert len(link(X86_64, defining(RIGHT, "weak") + call(RIGHT), defining(WRONG))) == 1


def test_a_link_reports_once_for_each_module(link, tmp_path):
    twice = calling(RIGHT) + call(RIGHT).replace("@user", "@again")
    assert len(link(X86_64, twice, defining(WRONG))) == 1
    assert "1 of 1 declaration found a definition" in run("check", tmp_path).stdout


@pytest.mark.parametrize(
    ("spelled", "harmful"),
    [
        ("arm64-apple-ios", True), ("thumbv7em-none-eabihf", True), ("amd64-freebsd", True),
        ("x86_64-w64-mingw32", False), ("x86_64-windows", False), ("i586-linux", False),
        ("riscv32imac-unknown-none-elf", True), ("ppc64le-linux", True), ("avr", False),
    ],
)  # fmt: skip
def test_triples_as_people_write_them(spelled, harmful):
    ir = defining("void (i8 zeroext)") + call("void (i8 signext)")
    [finding] = lint(ir, "--target", spelled, triple=S390X)
    assert finding["severity"] == ("error" if harmful else "note")


@pytest.mark.parametrize("triple", [None, "kalimba-unknown-elf"])
@pytest.mark.parametrize(
    ("ours", "theirs", "severity", "words"),
    [
        ("void (i8 zeroext)", "void (i8 signext)", "warning", "on x86-64, for example, the callee"),
        ("void (i64)", "void (double)", "warning", "on x86-64, for example, it is passed in"),
        ("void (i64 zeroext)", "void (i64 signext)", "note", "on known targets such as x86-64,"),
    ],
)
def test_a_known_target_is_only_an_example_for_an_unknown(triple, ours, theirs, severity, words):
    [finding] = lint(defining(theirs) + call(ours), triple=triple)
    assert finding["severity"] == severity
    assert finding["why"].startswith("the target is unknown; ") and words in finding["why"]
