"""A database from a pull request runs nothing, writes nothing and shows no file from outside."""

import json
from pathlib import Path

import pytest
from databases import DEFINITION, WRONG_USE, contents, entry, project, write_database
from scenes import places, write
from support import check, run, run_tool

SECRET = "hunter2"


@pytest.fixture(params=["checkout", "plain folder"])
def outside(request, tmp_path, monkeypatch):
    """A private folder beside the current one."""
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    if request.param == "checkout":
        write(".git/config", f"{SECRET} token;\n")
    write(tmp_path / "private/token", f"{SECRET}\n")
    write(tmp_path / "private/keys.h", f'#define KEY "{SECRET}"\n')
    write(tmp_path / "private/keys.c", f"{SECRET} key;\n")
    write(tmp_path / "private/flags", f"-DKEY={SECRET}\n")
    return tmp_path / "private"


def test_nothing_is_run_or_written(outside):
    script = write("tools/gcc", f"#!/bin/sh\ntouch {outside}/ran\n").absolute()
    script.chmod(0o755)
    write("more.cfg", "-save-temps\n")
    flags = (
        f"-B tools -wrapper {script} -fplugin=x.so -fpass-plugin=x.so -Xclang -load -Xclang x.so"
        " --config ./more.cfg -specs=x -save-temps -MD -MF a.d -MJ a.json -Wp,-MD,b.d -ftime-trace"
        " -fmodules -fmodules-cache-path=modules --coverage -gsplit-dwarf"
        " -fsave-optimization-record"
        " --serialize-diagnostics a.dia -Xclang -dependency-file -Xclang c.d -mllvm -stats"
        " -D@more.cfg -march=@more.cfg -std=@more.cfg --target=@more.cfg -E -fsyntax-only"
    )
    project(flags=flags, compiler=str(script))
    before = contents(outside.parent)
    report = check()
    assert (places(report), report["errors"]) == ([("use.c", 1)], [])
    assert contents(outside.parent) == before


def test_no_text_from_outside_is_shown(outside):
    Path("link.c").symlink_to(outside / "keys.c")
    sources = {
        "text.c": f'#include "{outside}/token"\n;',
        "name.c": f'int\n#include "{outside}/token"\n(void) {{ return 0; }}',
        "macro.c": f'#include "{outside}/keys.h"\n_Static_assert(0, KEY);',
        "then_lost.c": f'#include "{outside}/keys.h"\n#include KEY',
        "label.c": "#include <keys.h>\nvoid f(void) __asm__(KEY); void f(void) {}",
        "forced.c": "_Static_assert(0, KEY);",
        "flags.c": "int KEY(void) { return 0; }",
        "embedded.c": f'char text[] = {{\n#embed "{outside}/token"\n}};',
        "around.c": f'#include "/usr/include/../..{outside}/token"\n;',
        "@flags.c": "",
    }
    if Path(".git").exists():
        sources["git.c"] = '#include ".git/config"'
    flags = {
        "label.c": f"-I{outside}",
        "forced.c": f"-include {outside}/keys.h",
        "flags.c": f"@{outside}/flags",
    }
    entries = [
        entry(write(name, text).absolute(), flags.get(name, "")) for name, text in sources.items()
    ]
    write_database(*entries, "link.c")
    report = check()
    assert {error["path"] for error in report["errors"]} == {*sources, "link.c"}
    assert SECRET not in json.dumps(report) + run("query", "true").output


def test_an_entry_cannot_have_a_file_from_outside_quoted(outside):
    write_database(str(outside / "keys.c"), entry(outside / "token", "-x c"))
    report = check()
    assert len(report["errors"]) == 2 and SECRET not in json.dumps(report)


def test_a_line_directive_quotes_nothing(outside):
    project(f'#line 1 "{outside}/token"\n{WRONG_USE}')
    done = run("check")
    assert done.exit_code == 1 and SECRET not in done.output


def test_the_command_line_allows_a_folder(outside):
    project(f'#include "keys.h"\n{WRONG_USE}', flags=f"-I{outside}")
    assert f"-I {outside}" in check()["errors"][0]["message"]
    assert places(check("-I", outside)) == [("use.c", 2)]


def test_an_installed_library_is_read_but_not_quoted(outside):
    write(outside / "include/lib.h", f"typedef long level; // {SECRET}\n")
    write(outside / "include/bad.h", f"{SECRET} level;\n")
    project(f"#include <lib.h>\n{WRONG_USE}", flags=f"-isystem {outside}/include")
    assert places(check()) == [("use.c", 2)]
    write("use.c", "#include <bad.h>\n")
    report = check()
    assert "bad.h:1:1" in report["errors"][0]["message"] and SECRET not in json.dumps(report)


def test_a_thin_archive_cannot_lead_outside(outside):
    write(outside / "notes.ll", f"{SECRET} = 1\n")
    run_tool("ar", "rcST", write("lib/keep", "").with_name("libx.a"), outside / "notes.ll")
    report = check()
    assert "outside the checkout" in report["errors"][0]["message"]
    assert SECRET not in json.dumps(report)


def test_a_build_folder_beside_its_sources(tmp_path, monkeypatch):
    write(tmp_path / "source/configure", "")
    write(
        tmp_path / "source/app/use.c", f'#include "../shared/all.h"\n#include "made.h"\n{WRONG_USE}'
    )
    write(tmp_path / "source/shared/all.h", "")
    write(tmp_path / "source/lib/scale.c", DEFINITION)
    monkeypatch.chdir(write(tmp_path / "build/made.h", "").parent)
    write_database(entry("../source/app/use.c", "-I."), "../source/lib/scale.c")
    done = run("check")
    assert done.exit_code == 1 and WRONG_USE in done.stdout
