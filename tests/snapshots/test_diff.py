"""`attrlint diff`: what counts as a change, and how bad each one is."""

import json
import platform
import random
import re
import shutil
import subprocess

import pytest
from support import X86_64, real_corpus, run, run_tool, sample_size

import attrlint

FIVE = "i64, i64, i64, i64, i64"


def module(*headers, triple=X86_64, clang=None, rest=""):
    ident = f'!llvm.ident = !{{!0}}\n!0 = !{{!"clang version {clang}.1.0"}}\n' if clang else ""
    bodies = "".join(f"define {header} {{\n  unreachable\n}}\n" for header in headers)
    return f'target triple = "{triple}"\n%S = type {{ i64, i64, i64 }}\n{bodies}{rest}\n{ident}'


@pytest.fixture
def diff(tmp_path):
    """Diff two modules, and check that their snapshots give the same answer."""

    def compare(old, new, *args):
        for name, ir in (("old", old), ("new", new)):
            (tmp_path / f"{name}.ll").write_text(ir)
            run("snapshot", tmp_path / f"{name}.ll", "-o", tmp_path / f"{name}.json")
        direct, saved = (
            run("diff", tmp_path / f"old.{kind}", tmp_path / f"new.{kind}", "--format=json", *args)
            for kind in ("ll", "json")
        )
        assert (direct.stdout, direct.exit_code) == (saved.stdout, saved.exit_code)
        return json.loads(direct.stdout) | {"status": direct.exit_code}

    return compare


def statuses(result):
    return [(change["symbol"], change["status"]) for change in result["changes"]]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("void @f(ptr %p)", "dso_local void @f(ptr noundef nonnull readonly captures(none) %q)"),
        ("i32 @f(i8* nocapture)", "range(i32 0, 2) i32 @f(ptr align 8 dereferenceable(8))"),
        ("void @f(ptr byval(%S) align 8)", "void @f(ptr byval([24 x i8]) align 8)"),
        ("void @f(%S* sret(%S))", "void @f(ptr dead_on_unwind noalias writable sret([3 x i64]))"),
        ("{ i64, i64 } @f(i64, i64)", "i128 @f(i128)"),
        ("void @f(i32)", "weak protected void @f(i32) nounwind"),
        ("void @f(i32 noundef) sanitize_memory", "void @f(i32) sanitize_memory"),
        ("weak_odr void @f(i32)", "linkonce_odr void @f(i32)"),
    ],
)
def test_hints_and_respellings_are_no_change(diff, old, new):
    result = diff(module(old), module(new))
    assert (result["changes"], result["summary"]["unchanged"], result["status"]) == ([], 1, 0)


@pytest.mark.parametrize(
    ("old", "new", "status", "reason"),
    [
        ("void @f(i8 signext)", "void @f(i8 zeroext)", "breaking", "now expected zero-extended"),
        ("void @f(i8)", "void @f(i8 signext)", "breaking", "was passed unextended"),
        ("void @f(i8 signext)", "void @f(i8)", "compatible", "now expected unextended"),
        ("void @f(i32)", "void @f(i32 signext)", "compatible", "now expected sign-extended"),
        ("void @f(i32)", "void @f(i32, i32)", "breaking", "now takes 2 parameters"),
        ("void @f(i32, i32)", "void @f(i32)", "compatible", "now takes 1 parameter"),
        ("void @f(i32)", "void @f(i64)", "breaking", "now expected as `i64`"),
        ("void @f(i64)", "void @f(i32)", "breaking", "now expected as `i32`"),
        ("i32 @f()", "i64 @f()", "breaking", "now returned as `i64`"),
        ("void @f()", "i32 @f()", "compatible", "now returned as `i32`"),
        ("i32 @f()", "void @f()", "breaking", "was returned as `i32`"),
        ("void @f(i64)", "void @f(double)", "breaking", "as `double`"),
        ("void @f(ptr)", "void @f(ptr byval(%S))", "breaking", "`byval` of 24 bytes"),
        ("void @f(ptr sret(%S))", "void @f(ptr sret([32 x i8]))", "breaking", "of 32 bytes"),
        ("{ i64, i64 } @f()", "void @f(ptr sret(%S))", "breaking", "`sret` pointer"),
        ("void @f(i32)", "win64cc void @f(i32)", "breaking", "now uses `win64cc`"),
        (
            'void @f(<8 x float>) "target-features"="+avx"',
            'void @f(<8 x float>) "target-cpu"="x86-64"',
            "breaking",
            "128-bit registers",
        ),
        ("void @f()", "internal void @f()", "removed", "does not export it"),
        ("void @f()", "hidden void @f()", "removed", "now `hidden`"),
        ("void @f()", "linkonce_odr hidden void @f()", "removed", "now `hidden`"),
    ],
)
def test_a_change_is_classified_with_its_reason(diff, old, new, status, reason):
    result = diff(module(old), module(new))
    assert statuses(result) == [("f", status)]
    assert reason in result["changes"][0]["reasons"][0]["message"]
    assert result["status"] == (status != "compatible")


def test_the_target_decides(diff):
    old, new = (module(f"void @f(i32 {a})", triple="s390x-linux-gnu") for a in ("", "signext"))
    assert statuses(diff(old, new)) == [("f", "breaking")]


def test_only_exported_functions_count(diff):
    old = module(
        "internal void @local()", "linkonce_odr void @inline()", "hidden void @inner(i32)",
        "available_externally void @foreign()", rest="declare void @import(i32)",
    )  # fmt: skip
    new = module("void @fresh()", "hidden void @inner(double)", rest="declare void @import(float)")
    old, new = (f"{side}@kept = global i8 0" for side in (old, new))
    result = diff(old, new)
    assert (statuses(result), result["status"]) == ([("fresh", "added")], 0)
    assert result["summary"]["hidden"] == 1
    assert statuses(diff(old, new, "--hidden")) == [("inner", "breaking"), ("fresh", "added")]


def test_hidden_functions_count_where_clang_hides_them_all(diff):
    old, new = (module(f"hidden void @f({t})", triple="wasm32-wasi") for t in ("i32", "i64"))
    assert statuses(diff(old, new)) == [("f", "breaking")]


def test_aliases_and_ifuncs_are_exports(diff):
    plain = module("void @f(i8 signext)")
    alias = "@f = alias void (i8), ptr @body"
    assert statuses(diff(plain, module("internal void @body(i8 signext)", rest=alias))) == []
    changed = module("internal void @body(i8 zeroext)", rest=alias)
    assert statuses(diff(plain, changed)) == [("f", "breaking")]
    ifunc = module("internal ptr @pick()", rest="@f = weak_odr ifunc void (i8), ptr @pick")
    assert statuses(diff(plain, ifunc)) == [("f", "compatible")]
    assert statuses(diff(ifunc, ifunc)) == []
    assert "only by name" in diff(ifunc, ifunc)["caveats"][0]
    assert statuses(diff(ifunc, module())) == [("f", "removed")]


def test_a_kernel_may_change_its_spelling_but_must_stay_one(diff):
    nvptx = {"triple": "nvptx64-nvidia-cuda"}
    note = '!nvvm.annotations = !{!1}\n!1 = !{ptr @k, !"kernel", i32 1}'
    annotated = module("void @k(ptr)", rest=note, **nvptx)
    assert statuses(diff(annotated, module("ptx_kernel void @k(ptr)", **nvptx))) == []
    assert statuses(diff(annotated, module("void @k(ptr)", **nvptx))) == [("k", "breaking")]


def test_each_of_several_programs_meets_its_own_definition():
    old = [module("i32 @main()"), module("i32 @main(i32, ptr)")]
    assert attrlint.diff(old, old[::-1]).changes == []
    (change,) = attrlint.diff(old, [module("i32 @main(i32, ptr)")]).changes
    assert change.status == "breaking"


@pytest.mark.parametrize(
    ("kept", "extra", "status"),
    [
        ("void @f(i8 signext)", "void @f(i8 zeroext)", "breaking"),
        ("weak void @f(i8 signext)", "weak void @f(i8 zeroext)", "breaking"),
        ("weak void @f(i8 signext)", "linkonce_odr void @f(i8 zeroext)", "breaking"),
        ("void @f(i8 signext)", "i32 @f(i8 signext)", "compatible"),
        ("void @f(i8 signext)", "weak void @f(i8 zeroext)", None),
        ("void @f(i8 signext)", "internal void @f(i8 zeroext)", None),
        ("void @f(i8 signext)", "void @f(i8 noundef signext %c)", None),
    ],
)
def test_an_extra_definition_that_a_linker_could_take(kept, extra, status):
    old, new = [module(kept)], [module(kept), module(extra)]
    for side in (new, new[::-1], attrlint.snapshot(*new)):
        changes = attrlint.diff(old, side).changes
        assert [each.status for each in changes] == [status] * bool(status)
        assert all("beside another" in each.reasons[0].message for each in changes)
        assert attrlint.diff(side, new).changes == []


def test_an_extra_definition_of_a_variable_counts_too():
    kept, extra = (module(rest=f"@v = global {type} 0") for type in ("i64", "i8"))
    assert [change.status for change in attrlint.diff(kept, [kept, extra]).changes] == ["breaking"]


def test_targets_are_compared_apart():
    def build(*triples):
        return [module(f"void @f(i32 {attr})", triple=triple) for triple, attr in triples]

    old = build((X86_64, ""), ("s390x-linux-gnu", ""))
    new = build(("x86_64-pc-linux-gnu", ""), ("s390x-linux-gnu", "signext"))
    changes = attrlint.diff(old, new).changes
    assert [(each.triple, each.status) for each in changes] == [("s390x-linux-gnu", "breaking")]


def test_different_targets_are_refused(diff):
    result = diff(module("void @f()"), module("void @f()", triple="aarch64-linux-gnu"))
    assert result["status"] == 2
    assert "different targets" in result["errors"][0]["message"]


def test_an_unreadable_side_is_not_a_removal(tmp_path):
    (tmp_path / "old.ll").write_text(module("void @f()"))
    (tmp_path / "new.ll").write_text("define void @f(")
    result = run("diff", tmp_path / "old.ll", tmp_path / "new.ll")
    assert result.exit_code == 2
    assert result.stdout.startswith("Nothing was compared")
    assert "new.ll:1" in result.stderr


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (module("hidden void @f(i8 signext)"), module("hidden void @f(i8 zeroext)"), "--hidden"),
        (module("hidden void @f(i8)"), module("hidden void @f()", "void @g()"), "--hidden"),
        (module("internal void @f()"), module("internal void @f()"), "exports no symbol"),
        (module(rest="declare void @f(i8)"), module("void @f(float)"), "exports no symbol"),
    ],
)
def test_to_compare_nothing_is_status_2(diff, old, new, cause):
    result = diff(old, new)
    assert result["status"] == 2 and cause in result["errors"][0]["message"]


@pytest.mark.parametrize("name", ["text", "markdown", "json"])
@pytest.mark.parametrize("is_merged", [False, True])
def test_a_snapshot_of_version_1_is_said_to_show_no_variables(tmp_path, name, is_merged):
    build = module("void @f()")
    document = json.loads(attrlint.snapshot(build)) | {"version": 1}
    del document["targets"][0]["variables"], document["targets"][0]["variable_uses"]
    saved = json.dumps(document, indent=1)
    path = tmp_path / "abi.json"
    path.write_text(attrlint.snapshot(saved) if is_merged else saved)
    for side, arguments in (("old", (path, "-")), ("new", ("-", path))):
        result = run("diff", *arguments, "--format", name, stdin=build)
        assert result.exit_code == 0
        assert f"The {side} side comes from a snapshot of version 1" in result.stdout
    assert attrlint.diff(build, build).caveats == []


@pytest.mark.parametrize(
    ("triple", "marks", "status"),
    [
        (X86_64, "", "breaking"),
        ("aarch64-unknown-freebsd14", "", "breaking"),
        (X86_64, "thread_local", "compatible"),
        ("aarch64-linux-android", "", "compatible"),
        ("arm64-apple-macosx", "", "compatible"),
        ("x86_64-pc-windows-msvc", "", "compatible"),
    ],
)
def test_a_variable_cannot_grow_where_executables_copy_it(diff, triple, marks, status):
    old, new = (
        module(rest=f"@v = {marks} global [{size} x i8] zeroinitializer", triple=triple)
        for size in (2, 3)
    )
    assert statuses(diff(old, new)) == [("v", status)]


@pytest.mark.skipif(
    (platform.system(), platform.machine()) != ("Linux", "x86_64"),
    reason="the programs are for x86-64 Linux",
)
@pytest.mark.parametrize(
    "new",
    [
        "const int v[2] = {1, 2}; int f(int n) { return v[n] != 2; }",
        "int v[1] = {1}; int f(int n) { v[0] = n; return 0; }",
    ],
    ids=["grown", "written"],
)
def test_an_old_executable_really_breaks_on_its_copy_of_a_variable(tmp_path, new):
    def status_with(library):
        run_tool("clang-22", "-xc", "-", "-shared", "-fPIC", "-o", tmp_path / "v.so", stdin=library)
        if not program.exists():
            flags = "-fno-pic", "-no-pie", "-o", program
            run_tool("clang-22", tmp_path / "v.so", "-xc", "-", *flags, stdin=main)
        return subprocess.run([program], capture_output=True, timeout=60).returncode

    old = "const int v[1] = {1}; int f(int n) { return 0; }"
    main = "extern const int v[]; int f(int); int main(void) { return f(v[0]); }"
    program = tmp_path / "main"
    assert status_with(old) == 0 and status_with(new) != 0
    changes = attrlint.diff(compiled(old, 22), compiled(new, 22)).changes
    assert [(change.symbol, change.status) for change in changes] == [("v", "breaking")]


def test_a_parameter_that_the_back_end_moves_is_a_break(diff):
    old, new = (module(f"void @f({FIVE}, i128)", "void @g(i128)", clang=n) for n in (17, 18))
    for result in (diff(old, new), diff(new, old)):
        assert (statuses(result), result["status"]) == ([("f", "breaking")], 1)
        assert [reason["parameter"] for reason in result["changes"][0]["reasons"]] == [6]
    assert diff(new, new.replace("version 18", "version 22"))["status"] == 0


def test_an_unknown_llvm_version_is_admitted(diff):
    old, new = (
        module(f"void @f({FIVE}, i128)", clang=n).replace("clang", "rustc") for n in (17, 18)
    )
    (warning,) = diff(old, new)["warnings"]
    assert "does not say which LLVM" in warning["message"]
    assert [diff(old, new, *flags)["status"] for flags in ([], ["--strict"])] == [0, 1]
    assert diff(old, old)["warnings"] == []


def where_llc_reads(functions, triple, version):
    """For each function, the stack offset and registers of the one parameter that it uses."""
    flags = ["-opaque-pointers"] * (version == 14)
    mir = run_tool(
        f"llc-{version}", *flags, f"-mtriple={triple}", "-stop-after=finalize-isel", stdin=functions
    ).stdout
    places = {}
    for text in mir.split("\nname:")[1:]:
        head, _, body = text.partition("\nbody:")
        offsets = dict(re.findall(r"id: (\d+), type: default, offset: (\d+)", head))
        used = [int(offsets[slot]) for slot in re.findall(r"%fixed-stack\.(\d+)", body)]
        places[text.split()[0]] = min(used, default=None), re.findall(r"liveins: (.*)", body)
    return places


@pytest.mark.parametrize(
    "triple",
    [
        X86_64, "x86_64-apple-macosx", "x86_64-linux-gnux32", "x86_64-pc-windows-msvc",
        "i686-linux-gnu", "i686-pc-windows-msvc", "i386-apple-macosx", "aarch64-linux-gnu",
        "arm64-apple-macosx", "aarch64-pc-windows-msvc", "riscv64-linux-gnu", "riscv32-unknown-elf",
    ],
)  # fmt: skip
def test_breaks_are_exactly_the_moves_that_llc_makes(triple):
    rng = random.Random(triple)
    functions = "define ptr @nest(ptr nest %p) { ret ptr %p }\n"
    for number in range(sample_size(24, 300)):
        before = "".join(rng.choices(["i64, ", "i32, ", "ptr, ", "double, "], k=rng.randrange(11)))
        functions += f"""define void @f{number}({before}i128 %x) {{
          store volatile i128 %x, ptr null
          ret void
        }}\n"""
    places = {version: where_llc_reads(functions, triple, version) for version in (14, 19, 22)}
    for older, newer in ((14, 19), (19, 22)):
        old, new = (module(triple=triple, clang=n, rest=functions) for n in (older, newer))
        moved = {name for name, place in places[older].items() if place != places[newer][name]}
        assert {each.symbol for each in attrlint.diff(old, new).changes} == moved


def compiled(source, version, triple=X86_64):
    flags = "-target", triple, "-O1", "-S", "-emit-llvm", "-xc", "-", "-o-"
    return run_tool(f"clang-{version}", *flags, stdin=source).stdout


def test_real_compilers_show_the_hidden_i128_change():
    source = "__int128 f(long a, long b, long c, long d, long e, __int128 x) { return x; }"
    old, middle, new = (compiled(source, version) for version in (14, 19, 22))
    assert [each.reasons[0].parameter for each in attrlint.diff(old, middle).changes] == [6]
    assert attrlint.diff(middle, new)[:3] == ([], [], 1)


@pytest.mark.parametrize(
    "triple",
    [
        X86_64, "x86_64-pc-windows-msvc", "i686-linux-gnu", "aarch64-linux-gnu",
        "arm64-apple-macosx", "armv7-linux-gnueabihf", "powerpc64le-linux-gnu",
        "s390x-linux-gnu", "mips64el-linux-gnuabi64", "wasm32-wasi", "nvptx64-nvidia-cuda",
    ],
)  # fmt: skip
def test_ordinary_c_survives_a_change_of_clang(triple):
    scalars = ["_Bool", "signed char", "unsigned short", "int", "long", "float", "double", "void *"]
    rng, source = random.Random(triple), ""
    types = list(scalars)
    for number in range(40):
        members = (f"{rng.choice(scalars)} m{n};" for n in range(rng.choice([1, 1, 2, 2, 3, 5])))
        source += f"struct S{number} {{ {' '.join(members)} }};\n"
        types.append(f"struct S{number}")
    for number in range(sample_size(60, 1000)):
        result, *params = rng.choices(types, k=rng.randint(2, 8))
        listed = ", ".join(f"{each} p{n}" for n, each in enumerate(params))
        source += (
            f"{result} f{number}({listed}) {{ extern {result} g{number}; return g{number}; }}\n"
        )
    old, new = (compiled(source, version, triple) for version in (14, 22))
    result = attrlint.diff(old, new)
    assert [each for each in result.changes if each.status != "compatible"] == []
    assert result.unchanged > 30


def test_a_real_break_between_clangs_is_found():
    """On RISC-V, clang 14 leaves a narrow stack argument unextended, and clang 22 trusts it."""
    source = f"long f({', '.join(f'long p{n}' for n in range(8))}, unsigned short x) {{return x;}}"
    old, new = (compiled(source, version, "riscv64-linux-gnu") for version in (14, 22))
    assert "lhu\ta0, 0(sp)" in run_tool("llc-14", stdin=old).stdout
    assert "ld\ta0, 0(sp)" in run_tool("llc-22", stdin=new).stdout
    (change,) = attrlint.diff(old, new).changes
    assert (change.status, change.reasons[0].parameter) == ("breaking", 9)


def test_a_real_compiler_upgrade_breaks_nothing_and_a_planted_extension_does(tmp_path):
    old, new = real_corpus("targets/x86_64-clang14"), real_corpus("targets/x86_64-linux-gnu")
    result = attrlint.diff(old, new)
    assert (result.changes, result.exit_status(strict=True)) == ([], 0)
    assert result.unchanged > 100

    shutil.copytree(new, tmp_path / "new", copy_function=shutil.copyfile)
    file = tmp_path / "new" / "stb_sprintf.ll"
    header = r"(define [^\n]*@stbsp_set_separators\(i8 noundef )signext"
    file.write_text(re.sub(header, r"\1zeroext", file.read_text()))
    result = run("diff", old, tmp_path / "new")
    assert result.exit_code == 1
    assert re.findall(r"^\w+: .*", result.stdout, re.M) == ["breaking: `stbsp_set_separators`"]


@pytest.mark.parametrize(
    ("name", "shown"), [("text", r"`<b>|\x1b[2J`"), ("markdown", r"\<b\>\|\\x1b\[2J")]
)
def test_symbols_stay_text(tmp_path, name, shown):
    (tmp_path / "old.ll").write_text(module('void @"<b>|\\1B[2J"()'))
    result = run("diff", tmp_path / "old.ll", "-", "--format", name, stdin=module())
    assert shown in result.stdout
    assert "\x1b" not in result.stdout
