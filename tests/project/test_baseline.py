"""A baseline survives harmless change and lets nothing new through."""

import json
import re
from pathlib import Path

import pytest
from scenes import CALLEE, CALLER, TRIPLE, faulty, here, places, write  # noqa: F401
from support import check, run, run_tool

pytestmark = pytest.mark.usefixtures("here")


def accept(*args):
    assert run("check", "--write-baseline", "base.json", *args).exit_code == 0


def compared(*args):
    return check("--baseline", "base.json", *args)


def test_the_file_is_versioned_sorted_and_counted():
    write("a.ll", faulty("zed", calls=2))
    write("b.ll", faulty("alpha"))
    accept("--select=abi")
    entry = {"rule": "mismatched-convention", "parameter": None, "function": "main"}
    assert json.loads(Path("base.json").read_text()) == {
        "version": 2,
        "findings": [
            entry | {"symbol": "alpha", "severity": "error", "count": 1},
            entry | {"symbol": "zed", "severity": "error", "count": 2},
        ],
    }
    report = compared("--select=abi")
    assert (report["status"], report["findings"]) == (0, [])
    assert [each["waiver"]["kind"] for each in report["waived"]] == ["baseline"] * 3


@pytest.mark.parametrize(
    ("before", "after"),
    [("main", "main"), ("3", "7"), ("f.llvm.123", "f.llvm.987"), ("f.__uniq.12", "f.__uniq.34")],
)
def test_moved_lines_files_and_build_suffixes_do_not_matter(before, after):
    write("a.ll", faulty(caller=before))
    accept("a.ll")
    write("b.ll", "\n\n; moved\n" + faulty(caller=after).replace("i32 1", "i32 2"))
    assert compared("b.ll")["status"] == 0


@pytest.mark.parametrize("mangling", [[], ["-Csymbol-mangling-version=v0"]])
def test_rusts_build_hashes_do_not_matter(mangling):
    write("x.rs", 'extern "C" { fn slow(); }\npub fn go() { unsafe { slow() } }\n')
    texts = []
    for salt in ("one", "two"):
        run_tool(
            "rustc", "--crate-type=lib", "--emit=llvm-ir", f"-Cmetadata={salt}", *mangling, "x.rs"
        )
        texts.append(Path("x.ll").read_text().replace("declare void", "declare coldcc void"))
    assert len({re.search(r"define .*", text)[0] for text in texts}) == 2
    accept(write("x.ll", texts[0]))
    report = compared(write("x.ll", texts[1]))
    assert report["status"] == 0 and "x::go" in Path("base.json").read_text()
    assert compared(write("x.ll", texts[1].replace("2go", "2no")))["status"] == 1


@pytest.mark.parametrize("change", [{"calls": 2}, {"callee": "other"}, {"caller": "other"}])
def test_a_new_finding_gets_through(change):
    accept(write("a.ll", faulty()))
    assert len(places(compared(write("a.ll", faulty(**change))))) == 1


def test_another_parameter_or_a_worse_severity_is_new():
    def call(first, second):
        text = "declare void @f(i8 signext, i8 signext)\ndefine void @main() {\n"
        return write(
            "a.ll", f"{TRIPLE}{text}call void @f(i8 {first} 1, i8 {second} 1)\nret void }}"
        )

    accept(call("", "signext"))
    assert compared(call("signext", ""))["status"] == 1
    accept(call("", "signext"), "--target=i686-linux-gnu")
    assert compared("a.ll")["status"] == 1
    accept("a.ll")
    assert compared("a.ll", "--target=i686-linux-gnu", "--fail-on=note")["status"] == 0


def test_a_configured_baseline_and_its_stale_entries():
    write("a.ll", faulty(calls=3))
    write("attrlint.toml", 'baseline = "base.json"\nselect = ["abi"]')
    assert check()["status"] == 2
    accept()
    written = Path("base.json").read_bytes()
    accept()
    assert Path("base.json").read_bytes() == written
    assert (check()["status"], check("--no-baseline")["status"]) == (0, 1)
    write("a.ll", faulty())
    assert check()["summary"]["stale_baseline"] == 2
    assert "accepts 2 findings that this run did not have" in run("check").stdout
    assert check("--select=contract")["summary"]["stale_baseline"] == 0


def test_a_function_cannot_borrow_the_room_of_its_namesake():
    write("a.ll", faulty())
    write("b.ll", faulty())
    write("c.ll", faulty(calls=3))
    write("attrlint.toml", "link = false")
    accept("--select=abi")
    entries = json.loads(Path("base.json").read_text())["findings"]
    assert [(each["count"], each.get("copies")) for each in entries] == [(1, 2), (3, None)]
    assert [compared(each)["status"] for each in ("a.ll", "c.ll", ".")] == [0, 0, 0]
    write("a.ll", faulty(calls=2))
    write("b.ll", faulty(calls=0))
    assert places(compared(".")) == [("a.ll", 5)]
    assert compared(write("c.ll", faulty(calls=4)))["status"] == 1


def test_a_call_that_two_programs_share_is_accepted_once():
    write("app.ll", CALLER)
    write("a.ll", CALLEE)
    write("b.ll", CALLEE)
    write(
        "attrlint.toml", 'programs = {a.paths = ["app.ll", "a.ll"], b.paths = ["app.ll", "b.ll"]}'
    )
    accept()
    assert [compared(*flags)["status"] for flags in ([], ["--program=a"])] == [0, 0]
    write("app.ll", CALLER.replace("  ret", "  call i32 @widen(i8 zeroext 1)\n  ret"))
    assert [compared(*flags)["status"] for flags in ([], ["--program=a"])] == [1, 1]


def test_a_baseline_is_never_written_over_an_input():
    result = run("check", write("a.ll", faulty()), "--write-baseline", "./a.ll")
    assert result.exit_code == 2 and "it is an input" in result.stderr
    assert Path("a.ll").read_text() == faulty()


def test_an_incomplete_check_writes_no_baseline():
    write("a.ll", faulty()[:-4])
    assert run("check", "--write-baseline", "base.json").exit_code == 2
    assert not Path("base.json").exists()


def test_an_empty_file_can_become_a_baseline():
    write("base.json", "")
    accept(write("a.ll", faulty()))
    assert compared("a.ll")["status"] == 0


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("<<<<<<< HEAD", "not valid JSON"),
        ("[]", "not a baseline"),
        ('{"version": 1}', "not a baseline"),
        ('{"version": 3, "findings": []}', "version 3"),
        ('{"version": true, "findings": []}', "version true"),
        ('{"version": 1, "findings": [{"rule": "x"}]}', "`findings[0].symbol` is missing"),
    ],
)
def test_a_bad_baseline_is_status_2_and_is_never_overwritten(text, complaint):
    write("base.json", text)
    report = compared(write("a.ll", CALLEE))
    assert report["status"] == 2 and complaint in report["errors"][0]["message"]
    result = run("check", "a.ll", "--write-baseline", "base.json")
    assert (result.exit_code, Path("base.json").read_text()) == (2, text)
    assert complaint in result.stderr and "not overwritten" in result.stderr
