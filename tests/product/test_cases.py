"""Reconstructions of public bug reports, and the Rust and C demo."""

import json

import pytest
from support import CORPUS, check, serious, tool, verdicts

CASES = sorted((CORPUS / "cases").glob("*/case.json"))
each_case = pytest.mark.parametrize("path", CASES, ids=lambda path: path.parent.name)


def checked(path, side):
    """With the case's header, if it has one."""
    headers = [f"--header={header}" for header in path.parent.glob("*.h")]
    if headers:
        tool("clang-22")
    return check(path.parent / side, "--select", "all", *headers)


@each_case
def test_the_bug_is_caught_by_its_rule(path):
    case = json.loads(path.read_text())
    report = checked(path, "bad")
    assert report["errors"] == []
    found = [
        finding
        for finding in report["findings"]
        if finding["rule"] == case["rule"]
        and case["symbol"] in (finding["symbol"], finding["function"])
    ]
    assert serious(found) if case["effect"] in ("miscompile", "crash") else found


@each_case
def test_the_fix_is_quiet(path):
    report = checked(path, "good")
    assert (report["status"], serious(report["findings"])) == (0, [])


def test_right_bindings_are_silent_though_spelled_differently():
    report = check(CORPUS / "rust-ffi" / "right", "--select", "abi,contract")
    assert report["findings"] == []
    assert report["summary"]["resolved"] == 5


def test_wrong_bindings_are_found_at_their_source_lines():
    findings = check(CORPUS / "rust-ffi" / "wrong", "--select", "abi,contract")["findings"]
    assert verdicts(findings) == [("mismatched-extension", "error"), ("mismatched-byval", "error")]
    places = [(each["symbol"], each["source"]["path"], each["source"]["line"]) for each in findings]
    assert places == [("widen", "app.rs", 20), ("area", "app.rs", 22)]
    assert findings[0]["related"][0]["source"] == {"path": "geometry.c", "line": 8, "column": None}
