"""The link's result is used again exactly while nothing that it rests on has changed."""

import subprocess
import sys
from pathlib import Path

import pytest
from support import X86_64, check

from attrlint.lints import running

HEAD = f'target triple = "{X86_64}"\n'
NAMES = [f"w{number}" for number in range(8)]
APP = "\n".join([
    HEAD,
    *(f"declare i32 @{name}(i8 zeroext)" for name in NAMES),
    "define void @main(i8 %x) {",
    *(f"  call i32 @{name}(i8 zeroext %x)" for name in NAMES),
    "  ret void\n}\n",
])  # fmt: skip
LIBRARY = HEAD + "".join(
    f"define i32 @{name}(i8 signext %c) {{\n  %r = sext i8 %c to i32\n  ret i32 %r\n}}\n"
    for name in NAMES
)
BYSTANDER = HEAD + "declare i32 @late()\ndefine i32 @idle() {\n  call i32 @late()\n  ret i32 1\n}\n"


@pytest.fixture
def links(monkeypatch):
    """One entry for each time that the link's rules ran."""
    for name, text in (("app.ll", APP), ("lib.ll", LIBRARY), ("other.ll", BYSTANDER)):
        Path(name).write_text(text)
    runs, check_link = [], running.check_link

    def watched(*arguments):
        runs.append(arguments)
        return check_link(*arguments)

    monkeypatch.setattr(running, "check_link", watched)
    return runs


def test_eight_findings_need_each_module_parsed_once(links, parsed):
    assert len(check(".", "--no-cache", "--select=abi", "-j1")["findings"]) == 8
    assert sorted(parsed) == ["app.ll", "lib.ll", "other.ll"]


def defined(name):
    return f"define double @{name}() {{\n  ret double 0.0\n}}\ndefine i32 @idle"


@pytest.mark.parametrize(
    ("file", "old", "new", "is_reused"),
    [
        ("other.ll", "ret i32 1", "ret i32 2", True),
        ("other.ll", "define i32 @idle", defined("unused"), True),
        ("lib.ll", HEAD, HEAD + "define double @late() {\n  ret double 0.0\n}\n", False),
        ("lib.ll", "@w0(i8 signext", "@w0(i8 zeroext", False),
        ("lib.ll", "%r = sext i8 %c to i32", "%r = add i32 0, 0", False),
        ("app.ll", HEAD, f"\n\n{HEAD}", False),
        ("app.ll", "ret void\n}", "unreachable\n}", True),
    ],
    ids=["body", "new", "wanted", "signature", "asked body", "moved lines", "same answers"],
)
def test_after_an_edit(links, file, old, new, is_reused):
    check(".")
    Path(file).write_text(Path(file).read_text().replace(old, new))
    links.clear()
    after = check(".")
    assert (not links) == is_reused
    assert after == check(".", "--no-cache")


def test_a_second_run_does_not_import_the_reader(links):
    command = [sys.executable, "-v", "-m", "attrlint", "check", "."]
    first, second = (subprocess.run(command, capture_output=True, text=True) for _ in range(2))
    assert (second.stdout, second.returncode) == (first.stdout, 1)
    assert "import 'attrlint.ir'" in first.stderr
    assert "import 'attrlint.ir'" not in second.stderr
