"""Inputs are one program unless the user, the configuration or a RUN line says otherwise."""

import json
import re

import pytest
from scenes import CALLEE, CALLER, TRIPLE, here, places, write  # noqa: F401
from support import ROOT, check, run, tool

import attrlint

pytestmark = pytest.mark.usefixtures("here")

RUN = "; RUN: llc < %s\n"
AT_THE_CALL = [("build/main.ll", 4)]


def write_pair():
    write("build/lib.ll", CALLEE)
    write("build/main.ll", CALLER)


def test_a_call_into_another_input_is_compared_with_no_flag():
    write_pair()
    assert places(check("build")) == places(check()) == AT_THE_CALL
    assert run("report", "build").exit_code == 1
    assert attrlint.check(CALLEE, CALLER).exit_status() == 1
    assert attrlint.Project("build").check().exit_status() == 1


def test_the_user_can_say_that_inputs_are_independent():
    write_pair()
    report = check("--no-link", "build")
    assert report["status"] == 0 and "not linked" in report["uncompared"][0]["reason"]
    assert attrlint.check(CALLEE, CALLER, link=False).exit_status() == 0
    write("attrlint.toml", "link = false")
    assert (check("build")["status"], check("--link", "build")["status"]) == (0, 1)


@pytest.mark.parametrize("line", [RUN, ";RUN: opt %s\r\n", ";; RUN: true\n"])
@pytest.mark.parametrize("test", ["lib.ll", "main.ll"])
def test_a_lit_test_stands_alone_unless_a_link_is_asked_for(line, test):
    for name, text in {"lib.ll": CALLEE, "main.ll": CALLER}.items():
        write(name, text + line if name == test else text)
    report = check()
    assert (report["status"], report["summary"]["modules"]) == (0, 2)
    assert [each["symbol"] for each in report["uncompared"]] == ["widen"]
    assert check("--link")["status"] == 1
    for setting in ("link = true", '[programs.x]\npaths = ["*.ll"]'):
        write("attrlint.toml", setting)
        assert check()["status"] == 1


@pytest.mark.parametrize("text", ['@s = constant [6 x i8] c"; RUN:"\n', "; DRY RUN: no\n"])
def test_other_text_makes_no_lit_test(text):
    assert attrlint.check(CALLEE + text, CALLER).exit_status() == 1


def test_a_lit_test_does_not_keep_the_others_apart():
    write_pair()
    write("build/test.ll", RUN + CALLEE.replace("signext", "zeroext"))
    assert places(check("build")) == AT_THE_CALL


def test_the_parts_of_a_split_test_stand_alone():
    write("t.ll", f"; RUN: split-file %s %t\n;--- a.ll\n{CALLEE};--- b.ll\n{CALLER}")
    assert (check()["status"], check("--link")["status"]) == (0, 1)


@pytest.mark.parametrize("given", ["", ".", "build", "build/main.ll build/lib.ll", "build other"])
@pytest.mark.parametrize("setting", ["", "link = false", 'paths = ["."]'])
def test_programs_stay_apart_however_their_files_are_named(given, setting):
    """Joined, the right program's `widen` would be a second definition, and its caller wrong."""
    write_pair()
    write("other/lib.ll", CALLEE.replace("signext", "zeroext"))
    write("other/main.ll", CALLER.replace("@main", "@start"))
    write("notes.txt", "no IR")
    programs = '[programs.x]\npaths = ["build"]\n[programs.y]\npaths = ["oth*/*.ll"]'
    write("attrlint.toml", f"{setting}\n{programs}")
    report = check(*given.split())
    assert (places(report), report["errors"]) == (AT_THE_CALL, [])


def test_only_a_flag_joins_or_splits_programs():
    write_pair()
    apart = '[programs.x]\npaths = ["build/lib.ll"]\n[programs.y]\npaths = ["build/main.ll"]'
    write("attrlint.toml", f"link = true\n{apart}")
    assert (check("build")["status"], check("--link", "build")["status"]) == (0, 1)
    write("attrlint.toml", '[programs.x]\npaths = ["build"]')
    assert check("--no-link", "build")["status"] == 0


@pytest.mark.parametrize("given", [".", "build/main.ll", "--link build", "--no-link build"])
def test_a_program_keeps_its_target_and_headers(given):
    tool("clang-22")
    write("build/main.ll", CALLER.replace(TRIPLE, ""))
    write("api.h", "int widen(signed char);")
    program = 'paths = ["build"]\ntarget = "x86_64-linux-gnu"\nheaders = ["api.h"]'
    write("attrlint.toml", f"[programs.x]\n{program}")
    report = check(*given.split(), "--clang=clang-22")
    assert places(report) == [("build/main.ll", 3)]
    assert report["summary"]["unknown_targets"] == 0


def test_an_audit_counts_what_lit_tests_left_uncompared():
    write("lib.ll", RUN + CALLEE)
    write("main.ll", RUN + CALLER)
    assert json.loads(run("report", "--format=json").stdout)["unlinked"] == 1


def test_the_readmes_first_command_reports_the_demo_with_no_flag(monkeypatch):
    monkeypatch.chdir(ROOT)
    arguments = re.search(r"\.venv/bin/attrlint (.*)", (ROOT / "README.md").read_text())[1].split()
    assert not any(each.startswith("-") for each in arguments)
    assert ": 2 errors." in run(*arguments).stdout
