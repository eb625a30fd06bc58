"""What each release wrote still opens, and what it offered is still there."""

import json
import re
import shutil
from pathlib import Path

import pytest
import record
from record import CASES, HEADER_RUNS, HERE, SNAPSHOTS, WRITTEN
from support import check, run, serious, tool

import attrlint

LIBRARY, CALLER = "build/app/lib.ll", "build/app/main.ll"
# Each has an upgrade step in the changelog.
CHANGED = {
    "check(link=False)",
    "check --format json: status 0",
    "CheckResult.unlinked_programs: list",
}
FIRST, SECOND = RELEASES = "1376f2c", "f25e5f8"


@pytest.fixture(params=RELEASES)
def release(request):
    return request.param


@pytest.fixture(autouse=True)
def project(release, tmp_path, monkeypatch):
    for folder in ("project", "with-headers"):
        shutil.copytree(HERE / folder, tmp_path / folder)
    shutil.copytree(HERE / "written" / release, tmp_path / "written")
    monkeypatch.chdir(tmp_path / "project")


def rows(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def faults(report):
    return {(f["rule"], f["severity"], f["symbol"], f["parameter"]) for f in report["findings"]}


@pytest.mark.parametrize("promise", record.PROMISES, ids=lambda promise: promise.__name__)
def test_nothing_is_taken_away(promise):
    # A move that is known is now a break, so only a build by an unknown LLVM gives a warning.
    last = Path("last.ll")
    last.write_text(last.read_text().partition("!llvm.ident")[0])
    released = (WRITTEN / f"{promise.__name__}.txt").read_text().splitlines()
    assert released and sorted(set(released) - set(promise()) - CHANGED) == []


@pytest.mark.parametrize("file", ["attrlint.toml", "pyproject.toml"])
def test_the_configuration_means_the_same(file):
    if file == "pyproject.toml":
        old = Path("attrlint.toml")
        tables = re.sub(r"(?m)^\[+", r"\g<0>tool.attrlint.", old.read_text())
        Path(file).write_text(f"[tool.attrlint]\n{tables}")
        old.unlink()
    assert record.verdicts("--no-baseline") == rows(WRITTEN / "findings.jsonl")


def test_the_custom_rule_is_read_whole():
    assert run("rules", "--test").exit_code == 0
    [finding] = attrlint.check(LIBRARY, rules=["policy"], select=["policy"]).findings
    assert (finding.rule, finding.severity, finding.message, finding.why, finding.help) == (
        "big-byval",
        "note",
        "`render` takes 320 bytes by value",
        "every caller copies {all} of `%struct.Scene`",
        "pass a pointer instead",
    )


def test_the_baseline_accepts_the_calls_that_it_lists_and_no_others(release):
    left = [(f["symbol"], f["line"], f["repeats"]) for f in check()["findings"]]
    assert left == ([("widen", 13, 1)] if release == FIRST else [])
    assert run("check", "--write-baseline=../written/baseline.json").exit_code == 0
    report = check()
    assert (report["status"], report["findings"], report["errors"]) == (0, [], [])
    with Path(CALLER).open("a") as file:
        file.write("define void @new() {\n  call void @slow(i32 5)\n  ret void\n}\n")
    report = check()
    assert (report["status"], [each["function"] for each in report["findings"]]) == (1, ["new"])


@pytest.mark.parametrize("release", [SECOND])
@pytest.mark.parametrize(("baseline", "command"), HEADER_RUNS.items())
def test_a_baseline_made_with_headers_accepts_its_faults(baseline, command, monkeypatch):
    tool("clang-22")
    tool("rustc")
    monkeypatch.chdir("../with-headers")
    done = run(*command.split(), "--format=json", "--baseline", WRITTEN / baseline)
    report = json.loads(done.stdout)
    assert (done.exit_code, report["summary"]["stale_baseline"]) == (0, 0), report["findings"]
    assert len(report["waived"]) >= 5


@pytest.mark.parametrize(
    ("release", "name", "written"),
    [
        pytest.param(release, name, written, id=f"{release}-{name}")
        for release in RELEASES
        for name, written in rows(HERE / "written" / release / "cases.jsonl")
    ],
)
def test_each_cases_baseline_and_snapshot_hold(release, name, written):
    folder = CASES / name / "bad"
    for file, document in zip(("baseline.json", "abi.json"), written, strict=True):
        Path(file).write_text(json.dumps(document))
    report = check("--isolated", folder, "--baseline=baseline.json")
    # The first listed only one call of some faults, so their other calls may be reported.
    waived = {(each["rule"], each["symbol"]) for each in report["waived"] if release == FIRST}
    assert {(each["rule"], each["symbol"]) for each in serious(report["findings"])} <= waived
    assert report["errors"] == []
    for result in (attrlint.diff("abi.json", folder), attrlint.diff(folder, "abi.json")):
        # A diff of nothing is incomplete.
        assert result.changes == [] and bool(result.errors) != bool(result.unchanged)


@pytest.mark.parametrize("name", SNAPSHOTS)
def test_a_snapshot_equals_the_build_that_it_was_taken_of(name):
    result = attrlint.diff(WRITTEN / name, SNAPSHOTS[name].split()[0], hidden=True)
    assert (result.changes, result.errors) == ([], []) and result.unchanged


def test_a_snapshot_differs_from_a_new_build_as_its_ir_does():
    saved = attrlint.diff([WRITTEN / "lib.json", WRITTEN / "last.json"], "next.ll")
    assert saved.changes == attrlint.diff([LIBRARY, "last.ll"], "next.ll").changes
    assert saved.changes and saved.hidden


@pytest.mark.parametrize(
    "inputs",
    [(WRITTEN / "lib.json", CALLER), (WRITTEN / "lib.json", WRITTEN / "main.json")],
    ids=["with-ir", "with-a-snapshot"],
)
def test_a_snapshot_links(inputs):
    found = faults(check("--isolated", "--link", *inputs))
    assert ("mismatched-extension", "error", "widen", 1) in found
    assert ("mismatched-byval", "error", "render", 1) in found


def test_every_keyword_of_the_api_is_still_taken():
    common = {"target": "nvptx64-nvidia-cuda", "llvm_version": 19, "jobs": 1}
    gpu = {"gpu_arch": "sm_80", "ptx": "8.0", "select": ["nvptx"], "ignore": ["nvptx-local-copy"]}
    result = attrlint.check("build/gpu", link=False, rules=(), **gpu, **common)
    assert [each.rule for each in result.findings] == ["nvptx-param-size"]
    assert (result.exit_status(), result.exit_status(fail_on="error")) == (1, 1)
    counted = attrlint.query("byval", "build/gpu", count_by=["size"], limit=1, **common)
    assert counted.rows == [{"size": 5000, "count": 1}]
    saved = attrlint.snapshot("build/gpu", exports_only=True, **common)
    assert attrlint.diff(old=saved, new="build/gpu", **common).exit_status(strict=True) == 0
