"""No output is written over an input or a read-only file."""

import os
import subprocess
from pathlib import Path

import pytest
from scenes import ATTRLINT, CALLEE, assemble, faulty, here, write  # noqa: F401
from support import run, run_tool, tool

pytestmark = pytest.mark.usefixtures("here")

WRITERS = [
    "check ir -o",
    "check ir --format=json -o",
    "check ir --diff -o",
    "check ir --write-baseline",
    "report ir -o",
    "query sret ir -o",
    "snapshot ir -o",
    "diff ir ir --format=json -o",
]


@pytest.fixture(autouse=True)
def inputs(here):  # noqa: F811
    write("ir/a.ll", faulty())


def everything():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def assert_refused(command, reason="is an input"):
    before, done = everything(), run(*command.split())
    assert done.exit_code == 2 and reason in done.stderr
    assert everything() == before


@pytest.mark.parametrize("command", WRITERS)
def test_no_command_writes_over_ir_in_a_folder(command):
    assert_refused(f"{command} ir/../ir/a.ll")


@pytest.mark.parametrize("command", WRITERS)
def test_no_command_writes_over_a_read_only_file(command):
    write("kept", '{"version": 2, "findings": []}').chmod(0o444)
    assert_refused(f"{command} kept", "read-only")


@pytest.mark.parametrize(
    "command",
    [
        "check ir/a.ll -o ir/a.ll",
        "check -o ir/a.ll",
        "check ir --also json=symbolic",
        "check ir --also json=hard",
        "check ir --select=nothing --format=json -o ir/a.ll",
        "report ir --select=nothing -o ir/a.ll",
    ],
)
def test_however_the_input_is_named_and_even_if_the_run_is_refused(command):
    Path("symbolic").symlink_to("ir/a.ll")
    os.link("ir/a.ll", "hard")
    assert_refused(command)


@pytest.mark.parametrize("name", ["ir/b.o", "ir/b.a", "ir/native.o", "ir/b.txt"])
def test_what_a_compiler_wrote_is_known_by_its_contents(name):
    assemble("ir/b.o", CALLEE)
    run_tool("llvm-ar-22", "rc", "ir/b.a", "ir/b.o")
    run_tool("llc-22", "-filetype=obj", write("ir/b.txt", CALLEE), "-o", "ir/native.o")
    assert_refused(f"check ir -o {name}")


@pytest.mark.parametrize(
    "command",
    [
        "check ir abi/lib.json --format=json -o abi/lib.json",
        "check --config own.toml --format=json -o abi/lib.json",
        "check --config own.toml --format=json -o accepted.json",
        "check --config own.toml --format=json -o own.toml",
        "check --config own.toml --write-baseline own.toml",
        "check ir --baseline accepted.json -o accepted.json",
        "snapshot abi -o abi/lib.json",
        "diff abi/lib.json ir -o abi/lib.json",
    ],
)
def test_snapshots_baselines_and_the_configuration_are_inputs_too(command):
    write("abi/lib.json", run("snapshot", "-", stdin=CALLEE).stdout)
    run("check", "ir", "--write-baseline", "accepted.json")
    write("own.toml", 'link = true\npaths = ["ir", "abi/lib.json"]\nbaseline = "accepted.json"')
    assert_refused(command)


def test_a_broken_configuration_is_not_replaced_by_its_own_error():
    write("attrlint.toml", "paths = [")
    assert_refused("check --format=json -o attrlint.toml")


def test_standard_input_is_an_input():
    saved = write("lib.json", run("snapshot", "ir").stdout).read_text()
    with Path("lib.json").open() as stream:
        command = [*ATTRLINT, "snapshot", "-", "-o", "lib.json"]
        assert subprocess.run(command, stdin=stream, capture_output=True).returncode == 2
    assert Path("lib.json").read_text() == saved


@pytest.mark.parametrize("command", ["check --format=json", "report", "snapshot"])
def test_an_earlier_output_in_a_checked_folder_is_replaced_and_changes_nothing(command):
    runs = [(run(*command.split(), "-o", "out.json").exit_code, everything()) for _ in range(2)]
    assert runs[0] == runs[1] and runs[0][0] != 2


def test_a_folder_that_holds_only_an_earlier_output_holds_no_ir():
    write("empty/out.json", "{}")
    done = run("check", "empty", "--format=json", "-o", "empty/out.json")
    assert done.exit_code == 2 and "no LLVM IR" in done.stderr


def test_a_baseline_may_replace_the_configured_one():
    write("attrlint.toml", 'baseline = "accepted.json"')
    assert [run("check", "--write-baseline", "accepted.json").exit_code for _ in "12"] == [0, 0]


@pytest.mark.parametrize("included", ["int slow(int);", "this does not compile"])
@pytest.mark.parametrize(
    "command", ["check -o", "check --fix -o", "check --also=json=- -o", "report -o"]
)
def test_a_file_that_a_header_includes_is_an_input(command, included):
    write("api.h", '#include "table.inc"')
    write("table.inc", included)
    assert_refused(f"{command} table.inc ir --header=api.h --clang={tool('clang-22')}")


def test_nor_does_a_baseline_replace_an_included_file():
    write("api.h", 'int slow(int);\n#include "empty.inc"')
    write("empty.inc", "")
    assert_refused(f"check ir --header=api.h --clang={tool('clang-22')} --write-baseline empty.inc")


@pytest.mark.parametrize("command", ["check ir", "report ir", "rules"])
@pytest.mark.parametrize("page", ['+++\nquery = "true"\nmessage = "m"\n+++\n', "+++\nbroken"])
def test_a_custom_rule_is_an_input(command, page):
    write("policy/rule.md", page)
    assert_refused(f"{command} --rules policy -o policy/rule.md")
    write("attrlint.toml", 'rules = ["policy"]')
    assert_refused(f"{command} -o policy/rule.md")


@pytest.mark.parametrize("name", ["Cargo.toml", "Cargo.lock", ".cargo/config.toml"])
def test_cargos_files_are_inputs(name):
    write(name, "[package]")
    assert_refused(f"bindings --header api.h --format=json -o {name}")


def test_an_empty_file_is_no_loss():
    assert run("check", "ir", "-o", write("out.ll", "")).exit_code == 1
