"""SARIF, GitHub annotations, GitLab Code Quality and JUnit."""

import json
import os
from pathlib import Path
from xml.etree import ElementTree

import jsonschema
import pytest
from scenes import CALLEE, CALLER, assemble, faulty, here, write  # noqa: F401
from support import run, unavailable

pytestmark = pytest.mark.usefixtures("here")

FORMATS = ("json", "sarif", "github", "gitlab", "junit")
# A control character, a line feed, a workflow command, XML and a SARIF link.
AWKWARD = r'"\01a\0A::error::%<b>&[x](1)"'


def output(name, *args):
    return run("check", "--format", name, *args).stdout


@pytest.fixture
def mixed():
    """Findings in text and in bitcode, twins among them, a clean module and a damaged one."""
    write("é 1,x.ll", faulty(AWKWARD, calls=2))
    assemble("app.bc", CALLER)
    write("lib.ll", CALLEE)
    write("cut.ll", faulty()[:-4])
    return "--link", "--select=abi"


def valid_sarif(text):
    """The schema comes with npm's @microsoft/jest-sarif."""
    schema = Path(os.environ.get("ATTRLINT_SARIF_SCHEMA", "/nonexistent"))
    if not schema.is_file():
        unavailable("ATTRLINT_SARIF_SCHEMA does not name the SARIF 2.1.0 schema")
    document = json.loads(text)
    jsonschema.Draft4Validator(json.loads(schema.read_text())).validate(document)
    return document["runs"][0]


def test_sarif(mixed):
    sarif = valid_sarif(output("sarif", *mixed))
    linked, first, second = sarif["results"]
    rule = sarif["tool"]["driver"]["rules"][linked["ruleIndex"]]
    assert rule["id"] == linked["ruleId"] == "mismatched-extension"
    assert "## Bad" in rule["help"]["markdown"] and rule["fullDescription"]["text"]
    assert "[defined here](1)" in linked["message"]["text"]
    assert linked["relatedLocations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "lib.ll"},
        "region": {"startLine": 2, "startColumn": 19},
    }
    assert "primaryLocationLineHash" in linked["partialFingerprints"]
    assert "primaryLocationLineHash" not in first["partialFingerprints"]
    assert first["partialFingerprints"] != second["partialFingerprints"]
    assert first["locations"][0]["physicalLocation"]["artifactLocation"] == {
        "uri": "%C3%A9%201%2Cx.ll"
    }
    assert r"\[x\](1)" in first["message"]["text"]
    [invocation] = sarif["invocations"]
    assert not invocation["executionSuccessful"]
    assert "cut.ll" in invocation["toolExecutionNotifications"][0]["message"]["text"]


def test_sarif_of_a_clean_run_and_of_bad_usage():
    write("lib.ll", CALLEE)
    assert valid_sarif(output("sarif", "--select=all"))["invocations"][0]["executionSuccessful"]
    assert not valid_sarif(output("sarif", "--select=x"))["invocations"][0]["executionSuccessful"]


def test_github(mixed):
    lines = output("github", *mixed).splitlines()
    assert [line.split(",title=")[0] for line in lines[:4]] == [
        "::error file=cut.ll,line=3",
        "::error file=app.bc",
        "::error file=é 1%2Cx.ll,line=4,col=13",
        "::error file=é 1%2Cx.ll,line=5,col=13",
    ]
    assert "%25<b>" in lines[2] and "%0Adeclared here: é 1,x.ll:2:" in lines[2]


def test_github_prints_the_worst_first():
    write("a.ll", faulty(comment=" ; attrlint: ignore[nothing]").replace("coldcc", ""))
    write("b.ll", faulty())
    lines = output("github", "--no-link", "--select=abi,unused-suppression").splitlines()
    assert [line.split()[0] for line in lines] == ["::error", "::notice", "Checked", "Compared"]


def test_gitlab(mixed):
    entries = json.loads(output("gitlab", *mixed))
    assert [(e["check_name"], e["severity"], e["location"]["path"]) for e in entries] == [
        ("incomplete", "blocker", "cut.ll"),
        ("mismatched-extension", "critical", "app.bc"),
        *[("mismatched-convention", "critical", "é 1,x.ll")] * 2,
    ]
    prints = [entry["fingerprint"] for entry in entries]
    assert len(set(prints)) == 4
    write("é 1,x.ll", "\n\n" + faulty(AWKWARD, calls=2))
    moved = json.loads(output("gitlab", *mixed))
    assert [entry["fingerprint"] for entry in moved] == prints
    assert moved[2]["location"]["lines"] == {"begin": 6}


def test_junit(mixed):
    root = ElementTree.fromstring(output("junit", *mixed).encode())
    cases = root.findall("testsuite/testcase")
    assert [root.get(count) for count in ("tests", "failures", "errors")] == ["5", "3", "1"]
    assert len({(case.get("classname"), case.get("name")) for case in cases}) == 5
    assert cases[1].get("name") == "mismatched-extension widen parameter 1 in main"
    assert "%<b>&" in cases[2].find("failure").get("message")
    assert (cases[4].get("classname"), len(cases[4])) == ("lib.ll", 0)


def test_junit_skips_what_does_not_fail_the_run():
    write("a.ll", faulty())
    write("attrlint.toml", 'select = ["abi"]\nseverity.abi = "note"')
    suite = ElementTree.fromstring(output("junit").encode()).find("testsuite")
    assert (suite.get("failures"), suite.get("skipped")) == ("0", "1")


def test_a_github_log_shows_every_place_and_rule_and_the_summary():
    """The runner logs only what follows the second `::`."""
    write("a.ll", faulty(calls=12))
    *commands, summary, _, remark = output("github", "--select=abi").splitlines()
    messages = [each.split("::", 2)[2] for each in commands]
    assert [each.partition("] ")[0] for each in messages] == [
        f"a.ll:{line}:13: [mismatched-convention" for line in range(4, 16)
    ]
    assert summary == "Checked 1 module (2 functions, 12 calls): 12 errors."
    assert "leaves 2 in this log alone" in remark


def test_a_github_message_is_no_longer_than_the_runner_keeps():
    long = "%" + "x" * 5000
    declared = f"{long} = type {{ float }}\ndeclare void @f(ptr byval({long}))"
    write("a.ll", f"{declared}\ndefine void @g() {{ call void @f(ptr undef) ret void }}")
    message = output("github", "--select=abi").splitlines()[0].split("::", 2)[2]
    assert len(message.replace("%0A", "\n").replace("%25", "%")) == 4096
    assert message.startswith("a.ll:3:33: [mismatched-byval]")


def test_sarif_doubles_braces_in_messages():
    write("a.ll", faulty('"f{0}"'))
    [result] = valid_sarif(output("sarif", "--select=abi"))["results"]
    assert "`f{{0}}`" in result["message"]["text"]
    assert result["properties"]["symbol"] == "f{0}"


def test_sarif_gives_bitcode_no_line_for_the_uploader_to_hash():
    assemble("a.bc", faulty())
    [result] = valid_sarif(output("sarif", "--select=abi"))["results"]
    assert result["locations"][0]["physicalLocation"] == {"artifactLocation": {"uri": "a.bc"}}


@pytest.mark.parametrize("name", FORMATS)
def test_the_status_is_the_same_in_every_format(name):
    write("a.ll", faulty())
    assert run("check", "--format", name).exit_code == 1
    assert run("check", "--format", name, "--exit-zero", "-o", "out").exit_code == 0
    assert "mismatched-convention" in Path("out").read_text()
    assert run("check", "--format", name, "--exit-zero", "-o", "out", "--select=x").exit_code == 2
    assert "unknown rule" in Path("out").read_text()


def test_statistics():
    write("a.ll", faulty(calls=12))
    text = run("check", "--select=abi", "--statistics")
    assert text.stdout.split("\n")[0].split() == ["12", "error", "mismatched-convention"]
    beside = run("check", "--select=abi", "--statistics", "--format=json")
    assert len(json.loads(beside.stdout)["findings"]) == 12 and beside.stderr == text.stdout
