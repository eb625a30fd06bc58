"""Status 0 says that IR was read and rules ran on it. What was left out is named."""

import json
import subprocess
from pathlib import Path

import pytest
from scenes import ATTRLINT, CALLEE, CALLER, assemble, faulty, here, places, write  # noqa: F401
from support import check, run, run_tool, tool

import attrlint

pytestmark = pytest.mark.usefixtures("here")

WAYS_TO_CHECK = [
    "check",
    "check --link",
    "check --exit-zero",
    "check --fix",
    "check --diff",
    "check --write-baseline=baseline.json",
    "report --format=text",
]


def skipped(*paths, **settings):
    result = attrlint.Project(*paths, **settings).check()
    assert result.summary.skipped == len(result.skipped)
    return {str(each.id): each.reason for each in result.skipped}


def test_a_compiler_that_failed_in_a_pipe():
    clang = [tool("clang-22"), "nope.c", "-S", "-emit-llvm", "-o", "-"]
    with subprocess.Popen(clang, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as compiler:
        done = subprocess.run([*ATTRLINT, "check", "-"], stdin=compiler.stdout, capture_output=True)
    assert done.returncode == 2 and b"<stdin>: holds no LLVM IR (empty)" in done.stderr


@pytest.mark.parametrize("command", [*WAYS_TO_CHECK, "query byval", "snapshot", "diff lib.ll"])
@pytest.mark.parametrize("nothing", [b"", b" \r\n", b"\xef\xbb\xbf"])
def test_an_empty_file_folder_or_pipe_is_status_2(command, nothing):
    write("lib.ll", CALLEE)
    write("build/empty.ll", nothing)
    for path in ("-", "build/empty.ll", "build"):
        result = run(*command.split(), path, stdin=nothing)
        assert result.exit_code == 2 and "no LLVM IR" in result.stderr
    assert not Path("baseline.json").exists()


def test_empty_bytes_in_the_api():
    assert attrlint.check(b"").exit_status() == 2


@pytest.mark.parametrize("command", WAYS_TO_CHECK)
@pytest.mark.parametrize(
    ("setting", "flags"),
    [
        ("select = []", []),
        ('ignore = ["all"]', []),
        ("", ["--select=abi", "--ignore=abi"]),
        ("", ["--select="]),
    ],
)
def test_no_rule_is_status_2(command, setting, flags):
    write("a.ll", faulty())
    write("attrlint.toml", setting)
    result = run(*command.split(), "a.ll", *flags)
    assert result.exit_code == 2 and "no rule would run" in result.stderr


def test_no_rule_in_the_api_raises_but_the_catalogue_still_opens():
    with pytest.raises(attrlint.UsageError, match="no rule would run"):
        attrlint.check(CALLEE, select=[])
    write("attrlint.toml", "select = []")
    assert run("rules").exit_code == 0


def test_modules_that_no_selected_rule_is_for_are_counted():
    write("host.ll", faulty())
    assert "No rule ran on 1 module" in run("check", "--select=nvptx").stdout
    assert check("--select=nvptx")["summary"]["without_rules"] == 1
    assert check("--select=nvptx,abi")["summary"]["without_rules"] == 0


@pytest.mark.parametrize("command", WAYS_TO_CHECK)
def test_a_selection_that_ran_on_no_module_is_status_2(command):
    write("host.ll", faulty())
    result = run(*command.split(), "--select=nvptx")
    assert result.exit_code == 2 and "no selected rule ran on any module" in result.stderr


def test_a_selection_needs_one_module_to_run_on_but_a_hook_needs_none():
    write("host.ll", faulty())
    write("host.json", attrlint.snapshot(CALLEE))
    assert check("--select=nvptx", "host.json")["status"] == 2
    assert check("--select=nvptx", "--no-link", "--force-exclude", "host.ll")["status"] == 0
    write("gpu.ll", 'target triple = "nvptx64-nvidia-cuda"\ndeclare void @f()')
    assert check("--select=nvptx")["status"] == 0


@pytest.mark.parametrize("setting", ['paths = ["*.ll"]', '[programs.x]\npaths = ["*.ll"]'])
def test_a_configuration_that_excludes_all_it_names_is_status_2(setting):
    write("a.ll", faulty())
    write("attrlint.toml", f'exclude = ["a.ll"]\n{setting}')
    for flags in ([], ["--force-exclude"]):
        report = check(*flags)
        assert report["status"] == 2 and "no IR was read" in report["errors"][0]["message"]


def test_a_snapshot_of_nothing_is_no_ir():
    document = json.loads(attrlint.snapshot(CALLEE))
    write("none.json", json.dumps(document | {"targets": []}))
    assert check("--link", "none.json")["status"] == 2


def test_a_hook_that_is_handed_only_excluded_files_passes_and_names_them():
    write("gen/a.ll", faulty())
    write("attrlint.toml", 'exclude = ["gen/"]')
    result = run("check", "--no-link", "--force-exclude", "gen/a.ll")
    assert result.exit_code == 0 and "Skipped 1 file.\n  excluded: gen/a.ll" in result.stdout
    assert skipped("gen/a.ll", force_exclude=True) == {"gen/a.ll": "excluded"}
    assert check("--force-exclude", "gen/a.ll", write("empty.ll", ""))["status"] == 2


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-be"])
@pytest.mark.parametrize("name", ["pyproject.toml", "attrlint.toml"])
def test_a_configuration_in_another_encoding_is_status_2(name, encoding):
    write("lib.ll", CALLEE)
    write(name, "[tool.attrlint]\nlink = true\n".encode(encoding))
    result = run("check")
    assert result.exit_code == 2
    assert f"{name}: " in result.stderr and "UTF-8" in result.stderr


def test_another_tools_pyproject_may_be_broken():
    write("lib.ll", CALLEE)
    write("pyproject.toml", b"[tool.other]\nname = caf\xe9")
    assert check()["status"] == 0


@pytest.mark.parametrize("family", ["bindings", "waivers"])
def test_a_custom_rule_runs_whatever_it_calls_its_family(family):
    page = f'+++\nfamily = "{family}"\nquery = "signext"\nmessage = "extended"\n+++\n'
    report = check(write("lib.ll", CALLEE), "--rules", write("policy/narrow.md", page).parent)
    assert [each["rule"] for each in report["findings"]] == ["narrow"]


def test_a_configuration_is_found_in_an_inline_table():
    write("pyproject.toml", 'tool = { other = {}, attrlint = { ignore = ["abi"] } }')
    assert check(write("a.ll", faulty()))["status"] == 0


def test_a_configuration_that_leads_nowhere_is_status_2():
    Path("attrlint.toml").symlink_to("not-checked-out/attrlint.toml")
    result = run("check", write("lib.ll", CALLEE))
    assert result.exit_code == 2 and "attrlint.toml: not a regular file" in result.stderr


def test_each_member_of_a_mixed_archive_is_checked_or_named():
    assemble("lib.bc", CALLEE)
    run_tool("llc-22", "-filetype=obj", "lib.bc", "-o", "native.o")
    members = ["lib.bc", "native.o", write("text.ll", faulty()), write("notes.txt", "hello\n")]
    run_tool("llvm-ar-22", "rc", "libx.a", *members)
    assert places(check("libx.a")) == [("libx.a(text.ll)", 4)]
    assert skipped("libx.a") == {
        "libx.a(native.o)": "machine code without IR",
        "libx.a(notes.txt)": "not IR",
    }


def test_query_snapshot_and_diff_name_what_they_skip():
    write("build/lib.ll", CALLEE)
    write("build/notes.txt", "hello")
    named = "Skipped 1 file without IR.\n  not IR: build/notes.txt\n"
    for command in ("query byval", "query byval --count-by=symbol", "snapshot"):
        assert run(*command.split(), "build").stderr == named
    sides = ["diff", "build/lib.ll", "build"]
    assert run(*sides).stdout.endswith(named)
    assert "notes.txt" in run(*sides, "--format=markdown").stdout
    document = json.loads(run(*sides, "--format=json").stdout)
    assert document["skipped"] == [{"path": "build/notes.txt", "reason": "not IR"}]


def test_an_unset_variable_is_not_the_current_folder():
    write("lib.ll", CALLEE)
    result = run("check", "")
    assert result.exit_code == 2 and "a path is empty" in result.stderr
    [error] = attrlint.check("").errors
    assert "(empty)" in error.message


def test_ir_under_another_suffix_is_named_with_the_way_out():
    write("build/lib.ll", CALLEE)
    write("build/a.ir", faulty())
    write("build/A.class", b"\xca\xfe\xba\xbe\0\0\0\x34" + bytes(64))
    reasons = skipped("build")
    assert reasons["build/A.class"] == "not IR" and "name it" in reasons["build/a.ir"]


def test_a_link_that_may_have_led_to_ir_is_named():
    write("build/lib/lib.ll", CALLEE)
    write("elsewhere/a.ll", faulty())
    Path("build/lib64").symlink_to("lib")
    Path("build/out").symlink_to("../elsewhere")
    Path("build/gone.o").symlink_to("nowhere")
    assert list(skipped("build")) == ["build/gone.o", "build/out"]
    assert list(skipped("build", "build/out")) == ["build/gone.o"]
    assert places(check("build", "build/out")) == [("build/out/a.ll", 4)]


def test_a_mistyped_severity_is_a_usage_error():
    for result in (attrlint.check(faulty()), attrlint.check(CALLEE), attrlint.check(b"")):
        with pytest.raises(attrlint.UsageError, match="did you mean `warning`"):
            result.exit_status("warn")
    with pytest.raises(attrlint.UsageError, match="unknown severity"):
        attrlint.Project(CALLEE, fail_on="fatal")


def test_testing_rules_that_have_no_examples_is_status_2():
    write("policy/narrow.md", '+++\nquery = "signext"\nmessage = "extended"\n+++\n')
    result = run("rules", "--test", "--rules=policy")
    assert result.exit_code == 2 and "nothing was tested" in result.stderr
