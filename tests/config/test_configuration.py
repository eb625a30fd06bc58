"""attrlint.toml and [tool.attrlint], and the flags that override them."""

import os
import re
from pathlib import Path

import pytest
from scenes import CALLEE, CALLER, SAVED_AS, faulty, here, places, write  # noqa: F401
from support import ROOT, check, run, serious

pytestmark = pytest.mark.usefixtures("here")

PROGRAMS = """
paths = ["ir"]
[programs.app]
paths = ["ir/app.ll", "ir/common"]
[programs.tool]
paths = ["ir/tool.ll", "ir/common"]
"""


def test_a_bare_check_takes_paths_and_excludes_from_the_file(monkeypatch):
    for path in ("build/a.ll", "build/vendor/b.ll", "build/c.gen.ll", "build/ok.gen.ll", "d.ll"):
        write(path, faulty(comment=f" ; {path}"))
    write("attrlint.toml", 'paths = ["build"]\nexclude = ["/build/vendor", "*.gen.ll", "!ok.*"]')
    assert places(check()) == [("build/a.ll", 4), ("build/ok.gen.ll", 4)]
    assert places(check("--exclude", "a.ll")) == [("build/ok.gen.ll", 4)]
    monkeypatch.chdir("build/vendor")
    assert places(check()) == [("../a.ll", 4), ("../ok.gen.ll", 4)]


def test_named_paths_are_checked_even_if_excluded_unless_forced():
    write("gen/a.ll", faulty())
    write("attrlint.toml", 'exclude = ["gen/"]')
    assert [check(path)["status"] for path in ("gen", "gen/a.ll")] == [1, 1]
    assert [check("--force-exclude", path)["status"] for path in ("gen", "gen/a.ll")] == [0, 0]
    assert check("--force-exclude", "--stdin-filename=gen/b.ll", "-", stdin=faulty())["status"] == 0


def test_paths_can_be_globs_that_must_match():
    write("deps/app-1f.ll", faulty())
    write("deps/other.ll", faulty())
    write("attrlint.toml", 'paths = ["**/app-*.ll", "gone/*.ll"]')
    report = check()
    assert places(report) == [("deps/app-1f.ll", 4)]
    assert [error["path"] for error in report["errors"]] == ["gone/*.ll"]


def test_which_file_applies(monkeypatch):
    write("project/sub/a.ll", faulty())
    write("project/pyproject.toml", '[tool.attrlint]\nignore = ["abi"]')
    write("project/sub/pyproject.toml", "[tool.other\n")
    write("strict.toml", "")
    assert check("project/sub/a.ll")["status"] == 0
    monkeypatch.chdir("project/sub")
    assert check()["status"] == 0
    assert check("--isolated")["status"] == 1
    assert check("--config", "../../strict.toml")["status"] == 1
    write("../attrlint.toml", "")
    assert check()["status"] == 1
    assert check("--config", "../pyproject.toml")["status"] == 0
    assert check("--config", "missing.toml")["status"] == 2


@pytest.mark.parametrize(
    ("setting", "configured", "flags", "overridden"),
    [
        ('select = ["contract"]', 0, ["--select=abi"], 1),
        ('ignore = ["mismatched-convention"]', 0, ["--select=mismatched-convention"], 1),
        ('select = ["abi", "contract"]', 1, ["--ignore=abi"], 0),
        ('severity.mismatched-convention = "note"', 0, ["--fail-on=note"], 1),
        ('fail-on = "error"\nseverity.abi = "warning"', 0, ["--fail-on=warning"], 1),
        ('severity = {abi = "note", mismatched-convention = "error"}', 1, ["--exit-zero"], 0),
    ],
)
def test_flags_win(setting, configured, flags, overridden):
    write("a.ll", faulty())
    write("attrlint.toml", setting)
    assert (check()["status"], check(*flags)["status"]) == (configured, overridden)


def test_link_and_target():
    write("app.ll", CALLER)
    write("lib.ll", CALLEE)
    write("attrlint.toml", "link = true")
    assert (check()["status"], check("--no-link")["status"]) == (1, 0)
    write("attrlint.toml", 'target = "i686-linux-gnu"\n[programs.a]\npaths = ["."]')
    assert check()["status"] == 0
    write("attrlint.toml", '[programs.a]\npaths = ["."]\ntarget = "i686-linux-gnu"')
    assert (check()["status"], check("--target=x86_64-linux-gnu")["status"]) == (0, 1)


def test_programs_are_linked_apart_and_shared_modules_count_once():
    write("attrlint.toml", PROGRAMS)
    write("ir/app.ll", CALLEE)
    write("ir/tool.ll", CALLEE.replace("signext", "zeroext"))
    write("ir/common/caller.ll", CALLER)
    write("ir/common/bad.ll", faulty(caller="other"))
    write("ir/README", "")
    report = check()
    assert places(report) == [("ir/common/bad.ll", 4), ("ir/common/caller.ll", 4)]
    assert (report["errors"], report["summary"]["modules"]) == ([], 4)
    assert places(check("--program=tool")) == [("ir/common/bad.ll", 4)]
    assert "did you mean `tool`" in run("check", "--program=tol").stderr
    write("ir/loose.ll", faulty())
    assert ("ir/loose.ll", 4) in places(check())


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("fail_on = 'error'", "unknown key `fail_on`; did you mean `fail-on`?"),
        ("select = ['mismatched-srett']", "did you mean `mismatched-sret`?"),
        ("severity.mismatched-srett = 'note'", "did you mean `mismatched-sret`?"),
        ("severity.abi = 'fatal'", "`severity.abi` must be error, warning or note"),
        ("severity = 1", "`severity` must be a table"),
        ("paths = 'build'", "`paths` must be a list of strings"),
        ("paths = ['']", "`paths` must be a list of strings"),
        ('baseline = "a\\u0000"', "`baseline` must not"),
        ("link = 'yes'", "`link` must be true or false"),
        ("llvm-version = true", "`llvm-version` must be a whole number"),
        ("gpu-arch = 'sm_80x'", "not an NVPTX architecture"),
        ("ptx = 8.15", "not a PTX version"),
        ("programs.a = ['x']", "[programs.a]"),
        ("programs.a.path = ['x']", "did you mean `paths`?"),
        ("[programs.a]", "`programs.a.paths` must list"),
        ("[allow]", "[[allow]]"),
        ("[[allow]]\nrule = 'abi'", "`allow[1].reason` is missing"),
        ("[[allow]]\nrule = 'abii'\nreason = 'x'", "did you mean `abi`?"),
        ("[[allow]]\nrule = 'abi'\nreason = 'x'\nsymbols = 'f'", "did you mean `symbol`?"),
        ("\npaths = [", "not valid TOML"),
        ("paths = " + "[" * 5000, "not valid TOML"),
    ],
    ids=lambda value: value[:30],
)
def test_a_wrong_setting_is_status_2(text, complaint):
    write("a.ll", CALLEE)
    write("attrlint.toml", text)
    result = run("check")
    assert result.exit_code == 2
    assert "attrlint.toml: " in result.stderr and complaint in result.stderr


@pytest.mark.parametrize("flag", ["--gpu-arch=sm_80x", "--gpu-arch=gfx90a", "--ptx=8.1.0"])
def test_a_wrong_gpu_flag_is_status_2(flag):
    result = run("check", flag, write("a.ll", CALLEE))
    assert result.exit_code == 2 and flag.partition("=")[2] in result.stderr


@pytest.mark.parametrize("habit", SAVED_AS)
def test_files_as_people_save_them_give_the_same_result(habit):
    def outcome():
        report = check()
        assert report["errors"] == []
        waived = [(each["symbol"], each["waiver"]) for each in report["waived"]]
        found = [(f["rule"], f["path"], f["line"], f["symbol"]) for f in report["findings"]]
        return found, waived

    config = (
        'paths = ["mon été"]\nbaseline = "base liné.json"\nrules = ["mes règles"]\n'
        '[[allow]]\n  rule = "abi"\n  symbol = "café *"\n  reason = "généré"\n'
    )
    page = """+++\nmessage = "x"\nseverity = "warning"\nquery = 'symbol == "a"'\n+++\n"""
    comment = " ; attrlint: ignore[abi] déjà vu"
    files = {
        write("attrlint.toml", config): b"#",
        write("mes règles/no-a.md", page): b"<!--",
        write("mon été/é 1.ll", faulty('"café noir"')): b";",
        write("mon été/é 2.ll", faulty("a", comment=comment)): b";",
        write("mon été/é 3.ll", faulty('"thé vert"')): b";",
    }
    assert run("check", "--select=abi", "--write-baseline", "base liné.json").exit_code == 0
    files[write("mon été/é 4.ll", faulty("new"))] = b";"
    clean = outcome()
    assert {rule for rule, *_ in clean[0]} >= {"no-a", "mismatched-convention"}
    assert [waiver["kind"] for _, waiver in clean[1]] == ["comment", "allow", "baseline"]
    files[Path("base liné.json")] = b""
    for path, marker in files.items():
        write(path, SAVED_AS[habit](path.read_bytes(), marker))
    assert outcome() == clean


def test_a_file_name_that_is_not_utf_8():
    write(os.fsdecode(b"caf\xe9.ll"), faulty())
    for name in ("text", "json", "sarif", "github", "gitlab", "junit"):
        assert run("check", "--format", name).exit_code == 1


def test_the_manuals_example_is_valid():
    manual = (ROOT / "docs" / "configuration.md").read_text()
    examples = re.findall(r"```toml\n(.*?)```", manual, re.DOTALL)
    write("lint-rules/no-big.md", '+++\nmessage = "x"\nseverity = "note"\nquery = "byval"\n+++\n')
    write("attrlint.toml", "\n".join(examples))
    report = check("--no-baseline", write("a.ll", faulty()))
    assert len(examples) > 1 and report["errors"] == [] and serious(report["findings"])
