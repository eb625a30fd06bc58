"""No name in an input acts as a command in a CI log."""

import json
import os
import re

import pytest
from scenes import CALLEE, faulty, here, write  # noqa: F401
from support import run

pytestmark = pytest.mark.usefixtures("here")

CHECK_FORMATS = ("text", "concise", "json", "sarif", "github", "gitlab", "junit")
COMMANDS = [
    *(["check", "--format", name] for name in CHECK_FORMATS),
    *(["report", "--format", name] for name in ("text", "markdown", "html", "json")),
    *(["query", "signext", "--format", name] for name in ("table", "markdown", "csv", "json")),
    *(["diff", "lib.ll", "--format", name] for name in ("text", "markdown", "json")),
    ["snapshot"],
]
SYMBOL = "##[error]planted##vso[task.complete]##teamcity[x]\n::warning::\r::warning::"


def exporting(symbol):
    name = '"' + "".join(c if c.isprintable() else f"\\{ord(c):02X}" for c in symbol) + '"'
    exported = f"define coldcc void @{name}(i32 signext) {{ ret void }}"
    return faulty(name).replace(f"declare coldcc void @{name}(i32)", exported)


def assert_inert(log):
    assert not re.search(r"##(vso|teamcity)?\[", log)
    assert not any(line.lstrip().startswith("::warning") for line in log.splitlines())


@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
def test_symbols_and_paths(command, monkeypatch):
    monkeypatch.setenv("COLUMNS", "1000")
    write("lib.ll", CALLEE)
    done = run(*command, write("::warning::##[group].ll", exporting(SYMBOL)))
    assert "planted" in done.stdout
    assert_inert(done.output)


@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
def test_files_that_are_skipped_or_damaged(command):
    write("lib.ll", CALLEE)
    write("in/a.ll", CALLEE)
    write("in/##[error]skipped\n::warning::", "not IR")
    write("in/##[error]damaged\n::warning::.ll", exporting(SYMBOL)[:-4])
    done = run(*command, "in")
    assert done.exit_code == 2 and "damaged" in done.output
    assert_inert(done.output)


def test_json_still_holds_the_exact_name():
    write("a.ll", exporting(SYMBOL))
    assert json.loads(run("check", "--format=json").stdout)["findings"][0]["symbol"] == SYMBOL
    [target] = json.loads(run("snapshot").stdout)["targets"]
    assert target["definitions"][0]["symbol"] == SYMBOL


@pytest.mark.parametrize("name", ["sarif", "gitlab"])
def test_a_path_that_is_not_utf8_leaves_a_services_json_well_formed(name):
    write(os.fsdecode(b"caf\xe9.ll"), faulty())
    write(os.fsdecode(b"cut\xe9.ll"), "define void @f( {")
    document = json.loads(run("check", "--format", name).stdout)
    assert rb"caf\\xe9.ll" in json.dumps(document, ensure_ascii=False).encode()


@pytest.mark.parametrize("name", ["table", "markdown"])
def test_one_long_name_does_not_pad_every_row(name, monkeypatch):
    monkeypatch.setenv("COLUMNS", "4000")
    names = ["a", "x" * 3000, "b"]
    write("long.ll", "".join(f"declare void @{each}()\n" for each in names))
    lines = run("query", "parameter == 0", "long.ll", "--format", name).stdout.splitlines()
    assert [names[1] in line for line in lines if len(line) > 300] == [True]
