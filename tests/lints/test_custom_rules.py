"""Rule pages that hold a query."""

import codecs
import json

import pytest
from support import ROOT, X86_64, check, lint, run, run_tool, verdicts

from attrlint.lints.catalogue import examples

EXAMPLES = ROOT / "rules" / "examples"
BIG = "define void @_Z4draw3Big(i32 %n, ptr byval([300 x i8]) %big) {\n  ret void\n}\n"
SMALL = BIG.replace("300", "30")
QUERY = "query = 'byval and size > 256'\nmessage = 'too big'\n"
FULL_PAGE = f"""+++
summary = "Große Objekte."
severity = "error"
family = "team"
query = '''
byval
\tand size > 256
'''
message = "`{{demangled}}` takes {{{{{{size}}}}}} bytes"
why = "it is `{{pointee}}`"
help = "see parameter {{parameter}}"
+++

Copies are slow.

## Bad

```llvm
{BIG}```

## Good

```llvm
{SMALL}```
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "rules").mkdir()
    return tmp_path / "rules"


def write(folder, front_matter, name="big.md", body=""):
    (folder / name).write_text(f"+++\n{front_matter}+++\n{body}")


def test_a_query_and_a_message_are_enough(folder):
    write(folder, QUERY)
    (finding,) = lint(BIG, "--rules", folder)
    assert (finding["rule"], finding["severity"], finding["message"]) == (
        "big",
        "warning",
        "too big",
    )
    assert (finding["symbol"], finding["parameter"]) == ("_Z4draw3Big", 2)
    assert (finding["line"], finding["column"]) == (1, 34)
    assert check("-", "--rules", folder, stdin=BIG)["status"] == 1
    assert check("-", "--rules", folder, stdin=SMALL)["status"] == 0


@pytest.mark.parametrize(
    "saved",
    [
        FULL_PAGE.encode(),
        FULL_PAGE.replace("\n", "\r\n").encode(),
        codecs.BOM_UTF8 + FULL_PAGE.encode(),
        FULL_PAGE.rstrip().encode(),
        ("\n" + FULL_PAGE.replace("+++\n", "+++ \t\n")).encode(),
        FULL_PAGE.encode().replace(b"severity", b"# caf\xe9\nseverity"),
    ],
    ids=["plain", "crlf", "bom", "no-newline", "blanks", "latin-1"],
)
def test_a_page_works_however_it_was_saved(folder, saved):
    (folder / "große objekte.md").write_bytes(saved)
    (finding,) = lint(BIG, "--rules", folder, "--select", "große-objekte")
    assert finding["message"] == "`draw(Big)` takes {300} bytes"
    assert (finding["why"], finding["help"]) == ("it is `[300 x i8]`", "see parameter 2")
    assert finding["severity"] == "error"
    assert run("rules", "--test", "--rules", folder).stdout == "große-objekte: 2 examples passed\n"


def test_it_is_listed_explained_and_selected_like_any_rule(folder):
    (folder / "big.md").write_text(FULL_PAGE)
    (folder / "README.md").write_text("Our rules.")
    write(folder, QUERY + "id = 'opt-in'\ndefault = false\n", "other.md")
    listed = json.loads(run("rules", "--rules", folder, "--format", "json").stdout)
    assert [(rule["id"], rule["family"], rule["default"]) for rule in listed[-2:]] == [
        ("big", "team", True),
        ("opt-in", "custom", False),
    ]
    explained = run("explain", "big", "--rules", folder).stdout
    assert all(part in explained for part in ("Große Objekte.", "Copies are slow.", "size > 256"))

    def found(*args):
        return sorted(finding["rule"] for finding in lint(BIG, "--rules", folder, *args))

    assert found() == found("--select", "team") == found("--rules", folder) == ["big"]
    assert found("--select", "custom") == ["opt-in"]
    assert found("--select", "all") == ["big", "opt-in"]
    assert found("--ignore", "big") == []
    assert lint(f"; attrlint: ignore[big]\n{BIG}", "--rules", folder) == []


def test_the_configuration_can_name_the_folder(folder, monkeypatch):
    write(folder, QUERY)
    (folder.parent / "attrlint.toml").write_text('rules = ["rules"]\n')
    monkeypatch.chdir(folder.parent)
    assert verdicts(lint(BIG)) == [("big", "warning")]
    assert "size > 256" in run("explain", "big").stdout
    assert "big" not in run("rules", "--isolated").stdout.split()


def test_it_can_be_kept_to_some_targets(folder):
    write(folder, QUERY + "targets = ['x86']\n")
    args = "--rules", folder, "--select", "big"
    assert len(lint(BIG, *args, triple=X86_64)) == 1
    assert lint(BIG, *args, triple="aarch64-linux-gnu") == []


def test_its_name_cannot_make_it_swallow_another_finding(folder):
    write(folder, "query = 'callee.byval and not byval'\nmessage = 'm'\n", "missing-byval.md")
    ir = BIG + "define void @f(ptr %p) { call void @_Z4draw3Big(i32 1, ptr %p) ret void }"
    found = lint(ir, "--rules", folder, "--select", "abi,custom", triple=X86_64)
    assert sorted(each["rule"] for each in found) == ["mismatched-byval", "missing-byval"]


def test_it_runs_in_worker_processes(folder, tmp_path):
    write(folder, QUERY)
    for name in "abc":
        (tmp_path / f"{name}.ll").write_text(BIG)
    assert len(check(tmp_path, "--no-link", "--rules", folder, "--jobs", "2")["findings"]) == 3


@pytest.mark.parametrize(
    ("front_matter", "cause"),
    [
        ("message = 'm'\n", "needs a `query`"),
        ("query = 'byval'\n", "needs a `message`"),
        ("query = 'byvl'\nmessage = 'm'\n", "in `query`: unknown name `byvl`; did you mean"),
        ("query = 'byval'\nmessage = '{sise}'\n", "in `message`: unknown name `sise`; did you"),
        ("query = 'byval'\nmessage = '{symbol.__class__}'\n", "unknown name"),
        ("query = 'byval'\nmessage = 'a { b'\n", "a lone `{`"),
        ("query = 5\nmessage = 'm'\n", "`query` must be a string"),
        (QUERY + "severity = 'eror'\n", "did you mean `error`?"),
        (QUERY + "sumary = 's'\n", "unknown key `sumary`; did you mean `summary`?"),
        (QUERY + "default = 'no'\n", "`default` must be true or false"),
        (QUERY + "targets = ['x86', ['a']]\n", "`targets[2]` must be a string"),
        (QUERY + "targets = ['nvptz']\n", "did you mean `nvptx`?"),
        (QUERY + "checks = ['calls.check_calls']\n", "a custom rule cannot run"),
        (QUERY + "version = 2\nnew = 1\n", "version 2, but this attrlint reads 1"),
        (QUERY + "id = 'mismatched-sret'\n", "already names a rule"),
        (QUERY + "id = 'abi'\n", "already names a rule or family"),
        (QUERY + "id = 'a,b'\n", "may hold only"),
        (QUERY + "family = 'all'\n", "already selects"),
        (QUERY + "help = \n", "not valid TOML: Invalid value (at line 4"),
    ],
)
def test_a_faulty_page_stops_the_run(folder, front_matter, cause):
    write(folder, front_matter)
    for command in (["check", "-"], ["rules"]):
        result = run(*command, "--rules", folder, stdin=BIG)
        assert result.exit_code == 2
        assert "big.md: " in result.stderr
        assert cause in result.stderr


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (b"", "two `+++` lines"),
        (f"+++\n{QUERY}".encode(), "two `+++` lines"),
        (FULL_PAGE.encode("utf-16"), "UTF-16"),
        (None, "no rule pages"),
    ],
)
def test_a_damaged_page_or_an_empty_folder_stops_the_run(folder, saved, cause):
    if saved is not None:
        (folder / "big.md").write_bytes(saved)
    result = run("check", "-", "--rules", folder, stdin=BIG)
    assert result.exit_code == 2
    assert cause in result.stderr


def test_a_missing_folder_stops_the_run(tmp_path):
    result = run("check", "-", "--rules", tmp_path / "gone", stdin=BIG)
    assert result.exit_code == 2
    assert "cannot read this folder of rules" in result.stderr


def test_examples_that_do_not_hold_fail(folder):
    body = f"## Bad\n```llvm\n{SMALL}```\n## Good\n```\n{BIG}```\n```llvm\ndefine void @f(\n```\n"
    write(folder, QUERY, body=body)
    write(folder, QUERY, "untested.md")
    result = run("rules", "--test", "--rules", folder)
    assert result.exit_code == 1
    bad, good, unreadable, untested = result.stdout.splitlines()
    assert bad == "big: FAILED: bad example 1 gives no finding"
    assert good.startswith("big: FAILED: good example 1 gives a finding")
    assert unreadable.startswith("big: FAILED: good example 2 cannot be read")
    assert untested == "untested: has no examples"


def test_a_page_cannot_send_control_characters_to_the_terminal(folder):
    write(folder, QUERY + 'summary = "\\u001b]0;x\\u0007"\n', body="\x1b]0;x\x07")
    for command in (["rules"], ["explain", "big"]):
        output = run(*command, "--rules", folder).stdout
        assert r"\x1b]0;x\x07" in output
        assert "\x1b" not in output


@pytest.mark.parametrize("args", [["--rules", EXAMPLES], []], ids=["examples", "built-in"])
def test_the_shipped_pages_pass(args):
    result = run("rules", "--test", "--format", "json", *args)
    trials = json.loads(result.stdout)
    assert [trial for trial in trials if trial["failures"] or trial["examples"] < 2] == []
    assert (result.exit_code, len(trials) >= 3) == (0, True)


def test_llvm_accepts_the_shipped_examples():
    found = [each for page in EXAMPLES.glob("*.md") for each in examples(page.read_text())]
    assert len(found) >= 6
    for example in found:
        run_tool("opt-22", "-passes=verify", "-disable-output", stdin=example.ir)
