"""Each page's examples hold, and pages and checks pair up."""

import json
import re

import pytest
from support import ROOT, lint, run, run_tool

PAGES = sorted((ROOT / "rules").glob("*.md"))
# The others' examples are Rust or C, and are run with the tests of source types.
IR_PAGES = [page for page in PAGES if "```llvm" in page.read_text()]


def examples(page, heading):
    section = page.read_text().partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    found = re.findall(r"```llvm\n(.*?)```", section, re.DOTALL)
    assert found, f"{page.name} has no {heading} example"
    return found


@pytest.mark.parametrize("page", IR_PAGES, ids=lambda page: page.stem)
def test_bad_examples_are_found_and_good_ones_are_not(page):
    for ir in examples(page, "Bad"):
        assert lint(ir, "--select", page.stem)
    for ir in examples(page, "Good"):
        assert lint(ir, "--select", page.stem) == []


@pytest.mark.parametrize("page", IR_PAGES, ids=lambda page: page.stem)
def test_llvm_accepts_the_good_examples(page):
    for ir in examples(page, "Good"):
        run_tool("opt-22", "-passes=verify", "-disable-output", stdin=ir)


def test_every_rule_file_is_named_after_a_page():
    files = (ROOT / "attrlint" / "lints").glob("*/[a-z]*.py")
    ids = {path.stem.replace("_", "-"): path.read_text() for path in files}
    assert ids and ids.keys() <= {page.stem for page in PAGES}
    for name, source in ids.items():
        assert set(re.findall(r'^@\w+\("([\w-]+)"', source, re.MULTILINE)) == {name}


def test_every_page_is_listed_and_explained():
    listed = json.loads(run("rules", "--format", "json").stdout)
    assert sorted(rule["id"] for rule in listed) == sorted(page.stem for page in PAGES)
    table = run("rules").stdout
    for rule in listed:
        assert rule["id"] in table
        assert "## Bad" in run("explain", rule["id"]).stdout


def test_an_unknown_rule_gets_a_suggestion():
    result = run("explain", "mismatched-srett")
    assert result.exit_code == 2
    assert "did you mean `mismatched-sret`" in result.stderr
