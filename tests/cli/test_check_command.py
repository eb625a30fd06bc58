"""What `attrlint check` prints, and that the manual says the same."""

import re
import subprocess
import sys

import pytest
import target_table
from support import ROOT, X86_64, run

INHERITS = f"""target triple = "{X86_64}"
declare void @"a\\1B[2Jb"(i8 signext)
declare void @wide(i32 signext)
define void @main() {{
  call void @"a\\1B[2Jb"(i8 1)
{"  call void @wide(i32 1)" * 5}
  ret void
}}
"""


def test_the_target_table_is_current():
    assert target_table.PAGE.read_text() == target_table.generated_page()


def sections(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text().lower())
    return [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]


def test_links_in_the_manual_lead_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("rules/*.md")]:
        for file, section in re.findall(r"\]\((?!http)([\w./-]*)#?([\w-]*)\)", page.read_text()):
            linked = page.parent / file if file else page
            assert linked.exists(), f"{page.name}: {file}"
            assert not section or section in sections(linked), f"{page.name}: {file}#{section}"


def test_notes_are_folded_until_asked_for():
    folded = run("check", "-", stdin=INHERITS).stdout
    assert folded.count("note[") == 3
    assert "2 more mismatched-extension notes not shown; use --show-notes" in folded
    assert "Checked 1 module (3 functions, 6 calls): 1 warning, 5 notes." in folded
    assert run("check", "-", "--show-notes", stdin=INHERITS).stdout.count("note[") == 5


def test_concise_is_one_line_a_finding_and_symbols_stay_text():
    lines = run("check", "-", "--format", "concise", stdin=INHERITS).stdout.splitlines()
    assert len(lines) == 6
    assert lines[0] == (
        "<stdin>:5:25: warning: `a\\x1b[2Jb` expects parameter 1 sign-extended, but this call does "
        "not extend it [mismatched-extension]"
    )


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ([], 1),
        (["--fail-on", "error"], 0),
        (["--ignore", "abi"], 0),
        (["--select", "contract,mismatched-extension"], 1),
        (["--select", "abbi"], 2),
        (["--target", "i686-linux"], 0),
        (["--target", "i686-linux", "--fail-on", "note"], 1),
        (["missing.ll"], 2),
    ],
)
def test_exit_status(arguments, status):
    assert run("check", "-", *arguments, stdin=INHERITS).exit_code == status


def test_colour_only_where_wanted(monkeypatch, tmp_path):
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b" not in run("check", "-", stdin=INHERITS).stdout
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert "\x1b[" in run("check", "-", stdin=INHERITS).stdout
    run("check", "-", "--output", tmp_path / "out.txt", stdin=INHERITS)
    assert (tmp_path / "out.txt").read_text().startswith("warning[mismatched-extension]")


def test_a_plain_check_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "attrlint", "check", "-"]
    done = subprocess.run(command, input=INHERITS, capture_output=True, text=True)
    assert done.returncode == 1
    assert "attrlint.ir.module" in done.stderr
    assert not re.search("llvmlite|pyparsing|tabulate|jinja2|elftools|multiprocessing", done.stderr)
