"""--fix and --diff: what is edited, and how files are saved."""

import json
import os
import re
import shutil
import stat
from pathlib import Path

import pytest
from marked_edits import BOX, after, assert_fixes, assert_llvm_agrees, before, defined, module
from scenes import SAVED_AS, TRIPLE, assemble, here, write  # noqa: F401
from support import CORPUS, check, run, run_tool, serious

from attrlint.ir.places import Places

pytestmark = pytest.mark.usefixtures("here")

FIXED = [
    ("declare void @f(i8 signext)", "call void @f(i8« signext» 1)"),
    ("declare void @f(i8 noundef zeroext)", "tail call void @f(i8 noundef« zeroext» 1) ; f(i8 1)"),
    ("declare void @f(i1 zeroext)", "call void @f(i1« zeroext »%c)"),
    ("declare zeroext i1 @f()", "%r = call «zeroext »i1 @f()"),
    ("declare signext i8 @f()", "%r = call noundef« signext» i8 @f()"),
    (defined("fastcc float @f()"), "%r = call nnan «fastcc »float @f()"),
    (defined("fastcc %Box @f()"), "%r = tail call« fastcc »%Box @f()"),
    (defined("fastcc {i8} @f()"), "%r = call« fastcc »{i8} @f()"),
    ("declare inreg <2 x i8> @f()", "%r = call« inreg »<2 x i8> @f()"),
    (defined("cc 10 void @f()"), "call «cc 10 »void @f()"),
    (defined("coldcc void @f()"), "call ⟦fastcc⟧«coldcc» void @f()"),
    (defined("void @f()"), "call ⟦fastcc ⟧void @f()"),
    (defined("void @f(ptr byval(%Box) align 16)"), "call void @f(ptr« byval(%Box) align 16» %box)"),
    (defined("void @f(ptr byval(%Box) align 16)"), "call void @f(ptr byval(%Box)« align 16» %box)"),
    ("declare void @f(ptr byval(%Box) align 8)", "call void @f(ptr« byval(%Box) align 8» %box)"),
    ("declare void @f(ptr byval(%Box) align 8)", "call void @f(ptr« byval(%Box)» align 8 %p)"),
    ("declare void @f(ptr byval(i64))", "call void @f(ptr« byval(i64)» %p)"),
    ("declare void @f(ptr noalias sret(%Box) align 8)", "call void @f(ptr« sret(%Box)» %p)"),
    ("declare void @f(ptr nest, i8 signext)", "call void @f(ptr« nest» %p,\n i8« signext» 1)"),
    ("declare void @f(i8 signext, ...)", "call void (i8, ...) @f(i8« signext» 1, i32 2)"),
    (
        defined("coldcc zeroext i8 @f(i8 signext, ptr byval(%Box))"),
        "%r = call «coldcc zeroext »i8 @f(i8« signext» 1, ptr« byval(%Box)» %p)",
    ),
    (
        defined("void @g(i8 signext %x)") + "\n@f = alias void (i8), ptr @g",
        "call void @f(i8« signext» 1)",
    ),
]


@pytest.mark.parametrize(("top", "body"), FIXED)
def test_the_callee_settles_it(top, body):
    assert (
        assert_fixes({"a.ll": module(top, body)}, "--select=abi", "--fail-on=note").exit_code == 0
    )
    assert_llvm_agrees("a.ll")


CHOICE = "%f = select i1 %c, ptr @a, ptr @b\n  call void %f(i8 1)"
ADVISED = [
    (defined("void @f(i8 signext %x)"), "call void @f(i8 zeroext 1)"),
    (defined("i1 @f()"), "%r = call zeroext i1 @f()\n  store i1 %r, ptr %p"),
    (defined("void @f(ptr %x)"), "call void @f(ptr byval(%Box) %p)"),
    (defined("void @f(ptr byval(%Box) %x)"), "call void @f(ptr byval(i64) %p)"),
    ("declare void @f(ptr byval(%Box) align 32)", "call void @f(ptr byval(%Box) align 8 %p)"),
    ("declare coldcc void @f()", "call fastcc void @f()"),
    ("declare win64cc void @f(i32)", "call void @f(i32 1)"),
    ("declare void @f(ptr byval(%Box) align 16)", "call void @f(ptr %box)"),
    ("declare void @f(ptr byval(%Box) align 16)", "call void @f(ptr byval(%Box) %box)"),
    (defined("spir_kernel void @f()"), "call void @f()"),
    ("declare void @f(i8 signext, i32)", "call void @f(i8 1)"),
    ("declare void @f(ptr inalloca(%Box))", "call void @f(ptr %p)"),
    (defined("coldcc void @f(ptr, i1, ptr)"), "musttail call void @f(ptr %p, i1 %c, ptr %box)"),
    ("declare void @a(i8 signext)\ndeclare void @b(i8 zeroext)", CHOICE),
]


@pytest.mark.parametrize(("top", "body"), ADVISED)
def test_an_unclear_case_is_only_advised(top, body):
    assert assert_fixes({"a.ll": module(top, body)}, "--select=abi").exit_code == 1


def test_a_link_fixes_the_declaration_and_every_call():
    call = "call «fastcc »void @f(i8« signext» 1, ptr« byval(%Box) align 8» %box)"
    files = {
        "app.ll": module(
            "declare «fastcc »void @f(i8« signext», ptr« byval(%Box) align 8»)", f"{call}\n  {call}"
        ),
        "lib.ll": TRIPLE
        + BOX
        + defined("fastcc void @f(i8 signext %x, ptr byval(%Box) align 8 %y)"),
    }
    assert assert_fixes(files, "--link").exit_code == 0
    assert_llvm_agrees(*files)


def test_the_callee_can_be_bitcode_which_is_never_changed():
    top = "declare coldcc void @g()\ndefine void @f(i8 signext %x) { call void @g() ret void }"
    bitcode = assemble("lib.bc", TRIPLE + top)
    app = module("declare void @f(i8« signext»)", "call void @f(i8« signext» 1)")
    assert assert_fixes({"app.ll": app}, "--link", "lib.bc").exit_code == 1
    assert Path("lib.bc").read_bytes() == bitcode
    run_tool("opt-22", "-passes=verify", "-disable-output", "app.ll")


@pytest.mark.parametrize(
    ("parameter", "others"),
    [
        ("i8", [defined("void @f(i8 signext %x)"), defined("void @f(i8 zeroext %x)")]),
        ("i8", [module("declare void @f(i8 signext)", "call void @f(i8 signext 1)")]),
        ("ptr", ["%Other = type [40 x i8]\n" + defined("void @f(ptr byval(%Other) %x)")]),
        ("ptr", ["%Box = type [40 x i8]\n" + defined("void @f(ptr byval(%Box) %x)")]),
        ("ptr", [defined("void @f(ptr byval({ptr}) %x)")]),
    ],
)  # fmt: skip
def test_an_unclear_link_is_only_advised(parameter, others):
    argument = "ptr %box" if parameter == "ptr" else "i8 1"
    app = module(f"declare void @f({parameter})", f"call void @f({argument})")
    files = {"app.ll": app} | {f"{n}.ll": TRIPLE + text for n, text in enumerate(others)}
    assert assert_fixes(files, "--link").exit_code == 1


def test_a_module_shared_by_programs_that_disagree_is_left_alone():
    app = write("app.ll", module("declare void @f()", "call void @f()")).read_text()
    write("a.ll", TRIPLE + defined("void @f()"))
    write("b.ll", TRIPLE + defined("coldcc void @f()"))
    write(
        "attrlint.toml", 'programs = {a.paths = ["app.ll", "a.ll"], b.paths = ["app.ll", "b.ll"]}'
    )
    assert run("check", "--fix").exit_code == 1
    assert Path("app.ll").read_text() == app


def test_waived_findings_are_not_fixed():
    body = "call void @f(i8 1) ; attrlint: ignore[abi]\n  call void @f(i8« signext» 2)"
    assert_fixes({"a.ll": module("declare void @f(i8 signext)", body)})
    run_tool("opt-22", "-passes=verify", "-disable-output", "a.ll")


def test_the_parts_of_a_split_file_test():
    parts = "".join(f";--- {n}.ll\n{module(*FIXED[n])}" for n in (0, 5))
    assert_fixes({"t.ll": f"; RUN: split-file %s %t\n{parts}"})
    for part in re.split(";--- .*", Path("t.ll").read_text())[1:]:
        assert_llvm_agrees(write("part.ll", part))


def test_a_fixed_program_gives_the_right_answer():
    main = "%r = call i64 @sum(ptr« byval([4 x i64]) align 8» @box)\n%e = trunc i64 %r to i32"
    files = {
        "app.ll": "@box = global [4 x i64] [i64 42, i64 0, i64 0, i64 0], align 8\n"
        "declare i64 @sum(ptr« byval([4 x i64]) align 8»)\n"
        f"define i32 @main() {{\n{main}\nret i32 %e\n}}\n",
        "lib.ll": "define i64 @sum(ptr byval([4 x i64]) align 8 %p) {\n"
        "%r = load i64, ptr %p\nret i64 %r\n}\n",
    }
    assert_fixes(files, "--link")
    run_tool("clang-22", *files, "-o", "app")
    assert run_tool("./app", check=False).returncode == 42


@pytest.mark.parametrize("habit", SAVED_AS)
def test_no_other_byte_changes_and_the_diff_applies(habit):
    marked = module('declare void @"é"(i8 signext)', 'call void @"é"(i8« signext» 1)')
    old, new = (SAVED_AS[habit](each(marked).encode(), b";") for each in (before, after))
    path = write("mon été.ll", old)
    path.chmod(0o640)
    patch = run("check", "--diff", "--fix")
    assert (patch.exit_code, path.read_bytes()) == (1, old)
    run_tool("patch", "--binary", "-p0", "-i", write("fix.patch", patch.stdout_bytes))
    assert path.read_bytes() == new

    write(path, old)
    Path("link.ll").symlink_to(path)
    assert run("check", "--fix", "link.ll").exit_code == 0
    assert (path.read_bytes(), stat.S_IMODE(path.stat().st_mode)) == (new, 0o640)
    assert Path("link.ll").is_symlink()
    assert sorted(each.name for each in Path().iterdir()) == ["fix.patch", "link.ll", path.name]
    again = run("check", "--diff")
    assert (again.exit_code, again.stdout) == (0, "")
    assert_llvm_agrees(write("plain.ll", new.removeprefix(b"\xef\xbb\xbf")))


@pytest.mark.skipif(not hasattr(os, "geteuid") or os.geteuid(), reason="only root can give files")
@pytest.mark.parametrize("may_give_away", [True, False])
def test_a_file_keeps_its_owner_group_and_mode(may_give_away, monkeypatch):
    def refuse(*_):
        raise PermissionError

    marked = module(*FIXED[0])
    path = write("a.ll", before(marked))
    os.chown(path, 1234, 5678)
    path.chmod(0o660)
    if not may_give_away:
        monkeypatch.setattr(os, "chown", refuse)
    assert run("check", "--fix").exit_code == 0
    status = path.stat()
    assert (status.st_uid, status.st_gid, stat.S_IMODE(status.st_mode)) == (1234, 5678, 0o660)
    assert (path.read_text(), list(Path().iterdir())) == (after(marked), [path])


@pytest.mark.parametrize(
    ("config", "links", "arguments", "is_fixed"),
    [
        ('paths = ["../other"]', {}, [], False),
        ('programs.a.paths = ["../other/*.ll"]', {}, [], False),
        ('paths = ["build"]', {"build": "../other"}, [], False),
        ("", {"x.ll": "../other/x.ll"}, [], False),
        (None, {"x.ll": "../other/x.ll"}, [], False),
        (None, {"x.ll": "../other/x.ll"}, ["."], False),
        ("", {"../build/x.ll": "../other/x.ll"}, ["../build"], False),
        ("", {}, ["../other"], True),
        (None, {}, ["../other/x.ll"], True),
        ("", {"build": "../other"}, ["build"], True),
    ],
)
def test_a_file_outside_the_project_must_be_named(config, links, arguments, is_fixed, monkeypatch):
    marked = module(*FIXED[0])
    outside = write("other/x.ll", before(marked)).resolve()
    Path("project").mkdir()
    Path("build").mkdir()
    monkeypatch.chdir("project")
    if config is not None:
        write("attrlint.toml", config)
    for name, target in links.items():
        Path(name).symlink_to(target)
    report = check("--fix", *arguments)
    assert outside.read_text() == (after if is_fixed else before)(marked)
    assert report["status"] == (0 if is_fixed else 2)
    assert is_fixed or any("outside the" in error["message"] for error in report["errors"])


def test_the_project_is_the_folder_of_its_configuration(monkeypatch):
    marked = module(*FIXED[0])
    path = write("build/a.ll", before(marked)).resolve()
    write("attrlint.toml", 'paths = ["build"]')
    monkeypatch.chdir(write("src/a.c", "").parent)
    assert (check("--fix")["status"], path.read_text()) == (0, after(marked))


def test_a_read_only_file_is_refused_and_keeps_its_findings():
    marked = module(*FIXED[0])
    write("locked.ll", before(marked)).chmod(0o444)
    write("open.ll", before(marked))
    report = check("--fix", "locked.ll", "open.ll")
    assert report["status"] == 2 and "read-only" in report["errors"][0]["message"]
    assert [each["path"] for each in report["findings"]] == ["locked.ll"]
    assert Path("locked.ll").read_text() == before(marked)
    assert Path("open.ll").read_text() == after(marked)
    assert "signext 1" in run("check", "--diff", "locked.ll").stdout


def test_a_file_that_would_not_read_back_is_not_saved(monkeypatch):
    monkeypatch.setattr(Places, "needs_space_before", lambda *_: False)
    text = module(defined("fastcc %Box @f()"), "%r = tail call%Box @f()")
    report = check("--fix", write("a.ll", text))
    assert report["status"] == 2 and "would not read back" in report["errors"][0]["message"]
    assert (len(report["findings"]), Path("a.ll").read_text()) == (1, text)


def test_standard_input_comes_back_fixed():
    marked = module(*FIXED[0])
    for text in (before(marked), after(marked)):
        result = run("check", "--fix", "-", stdin=text)
        assert (result.exit_code, result.stdout) == (0, after(marked))


@pytest.mark.parametrize("case", sorted((CORPUS / "cases").iterdir()), ids=lambda path: path.name)
def test_fixing_a_reconstructed_bug_never_makes_it_worse(case):
    shutil.copytree(case / "bad", "bad")
    found = serious(check("--link", "bad")["findings"])
    result = run("check", "--link", "--fix", "--format=json", "bad")
    left = serious(json.loads(result.stdout)["findings"])
    assert left == serious(check("--link", "bad")["findings"])
    if "Fixed" in result.stderr:
        assert len(left) <= len(found)
        assert_llvm_agrees(*sorted(Path("bad").glob("*.ll")))
    else:
        assert left == found
