"""What the cache spares, and that it sees every change."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import llvmlite
import llvmlite.binding
import pytest
from support import CORPUS, ROOT, X86_64, check, run, run_tool

import attrlint
from attrlint.cache.results import installation

HEAD = f'target triple = "{X86_64}"\n'
CALLER = f"""{HEAD}declare i32 @w(i8 zeroext)
define void @f(i8 %x) {{
  call i32 @w(i8 zeroext %x)
  ret void
}}
"""
CALLEE = HEAD + "define i32 @w(i8 signext %c) {\n  %r = sext i8 %c to i32\n  ret i32 %r\n}\n"


@pytest.fixture
def program(cache):
    Path("app.ll").write_text(CALLER)
    Path("lib.bc").write_bytes(llvmlite.binding.parse_assembly(CALLEE).as_bitcode())


@pytest.mark.parametrize(
    "command",
    ["check --link --format json", "check --select all", "report --link --format json", "snapshot"],
)
def test_a_second_run_parses_nothing(command, parsed):
    for case in sorted(CORPUS.glob("cases/*/bad")):
        shutil.copytree(case, case.parent.name)
    first = run(*command.split(), "-j1", ".")
    assert parsed
    parsed.clear()
    second = run(*command.split(), "-j1", ".")
    assert (second.stdout, second.exit_code, parsed) == (first.stdout, first.exit_code, [])


def test_a_second_run_does_not_import_the_reader(cache):
    Path("app.ll").write_text(CALLER)
    command = [sys.executable, "-v", "-m", "attrlint", "check", "--no-link", "app.ll"]
    first, second = (subprocess.run(command, capture_output=True, text=True) for _ in range(2))
    assert (second.stdout, second.returncode) == (first.stdout, 0)
    assert "import 'attrlint.ir'" in first.stderr
    assert "import 'attrlint.ir'" not in second.stderr


def test_known_files_are_not_even_taken_apart(monkeypatch):
    Path("app.ll").write_text(CALLER)
    run_tool("llvm-as-22", "-o", "lib.bc", stdin=CALLEE)
    expected = check("--link", ".")
    monkeypatch.delattr("attrlint.readers.containers.Walk.modules")
    assert check("--link", ".") == expected


def test_an_edit_that_keeps_size_and_time_is_seen(program, parsed):
    assert check("--link", ".")["status"] == 1
    before = Path("app.ll").stat()
    Path("app.ll").write_text(CALLER.replace("zeroext", "signext"))
    os.utime("app.ll", ns=(before.st_atime_ns, before.st_mtime_ns))
    parsed.clear()
    assert (check("--link", ".")["status"], parsed) == (0, ["app.ll"])


def test_a_checkout_and_its_cache_can_move(program, parsed, cache, tmp_path):
    check("--link", ".")
    moved = shutil.copytree(".", tmp_path / "checkout")
    expected = check("--link", moved, "--no-cache")
    parsed.clear()
    restored = shutil.copytree(cache, tmp_path / "restored", copy_function=shutil.copyfile)
    assert (check("--link", moved, "--cache-dir", restored), parsed) == (expected, [])
    assert expected["findings"][0]["path"] == str(moved / "app.ll")


def test_only_the_changed_member_of_an_archive_is_parsed(program, parsed):
    def pack(text):
        Path("app.bc").write_bytes(llvmlite.binding.parse_assembly(text).as_bitcode())
        run_tool("llvm-ar-22", "rc", "all.a", "app.bc", "lib.bc")
        parsed.clear()
        return check("--link", "all.a")["status"]

    assert pack(CALLER) == 1
    assert (pack(CALLER.replace("zeroext", "signext")), parsed) == (0, ["all.a(app.bc)"])


def test_rounds_of_a_fix_parse_only_what_they_change(program, parsed):
    Path("app.ll").write_text(CALLER.replace(" zeroext", ""))
    Path("other.ll").write_text(HEAD + "define void @other() { ret void }\n")
    assert run("check", "--link", "--fix", ".").exit_code == 0
    assert parsed.count("other.ll") == 1


def test_a_damaged_module_is_reported_each_time():
    Path("cut.ll").write_text(CALLER[:-8])
    assert [check(".")["status"] for _ in range(2)] == [2, 2]


def test_a_custom_rule_may_depend_on_the_path(program):
    Path("ours").mkdir()
    Path("ours/vendored.md").write_text(
        '+++\nsummary = "s"\nseverity = "error"\nmessage = "m"\n'
        "query = 'zeroext and path =~ \"vendor\"'\n+++\n"
    )
    assert check("app.ll", "--rules", "ours")["status"] == 0
    Path("app.ll").rename("vendor.ll")
    assert check("vendor.ll", "--rules", "ours")["status"] == 1


def test_another_llvmlite_starts_afresh(program, parsed, monkeypatch):
    check("lib.bc")
    with monkeypatch.context() as patched:
        patched.setattr(llvmlite, "__version__", "99")
        installation.cache_clear()
        check("lib.bc")
    installation.cache_clear()
    assert parsed == ["lib.bc", "lib.bc"]


def test_our_own_code_and_tables_count_by_their_content(program, cache, tmp_path):
    def shelves_after_a_run(copy):
        command = [sys.executable, "-m", "attrlint", "check", "--no-link", "app.ll"]
        subprocess.run(command, env=os.environ | {"PYTHONPATH": str(copy)}, check=True)
        # One for the module, and one for the link.
        return len(list(cache.glob("*/*/"))) / 2

    for name in ("attrlint", "rules"):
        shutil.copytree(ROOT / name, tmp_path / name, copy_function=shutil.copyfile)
    assert [shelves_after_a_run(each) for each in (ROOT, tmp_path)] == [1, 1]
    edited = [tmp_path / "attrlint/abi/compare.py", min(tmp_path.glob("rules/targets/*.toml"))]
    for count, path in enumerate(edited, 2):
        path.write_text(path.read_text() + "# edited\n")
        assert shelves_after_a_run(tmp_path) == count


def test_it_is_off_for_the_api_and_when_told(program, cache, monkeypatch):
    attrlint.check("app.ll")
    attrlint.Project("app.ll").check()
    check("app.ll", "--no-cache")
    check("app.ll", "--cache-dir", cache, "--no-cache")
    with monkeypatch.context() as patched:
        patched.setenv("ATTRLINT_NO_CACHE", "1")
        check("app.ll", "--cache-dir", cache)
    assert not any(cache.iterdir())
    attrlint.check("app.ll", cache=True)
    assert any(cache.iterdir())


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have other conventions")
def test_by_default_it_is_in_the_users_cache_folder(program, tmp_path, monkeypatch):
    monkeypatch.delenv("ATTRLINT_CACHE_DIR")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    check("app.ll")
    assert [each.name for each in tmp_path.iterdir()] == ["attrlint"]
