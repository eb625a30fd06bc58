"""Small modules and projects for the tests of inputs, configuration and output."""

import sys
from pathlib import Path

import pytest
from support import X86_64, run_tool

ATTRLINT = [sys.executable, "-m", "attrlint"]
TRIPLE = f'target triple = "{X86_64}"\n'

CALLEE = f"""{TRIPLE}define i32 @widen(i8 signext %c) {{
  %r = sext i8 %c to i32
  ret i32 %r
}}
"""
# An error, but only when linked with CALLEE.
CALLER = f"""{TRIPLE}declare i32 @widen(i8 zeroext)
define i32 @main(i8 %x) {{
  %r = call i32 @widen(i8 zeroext %x)
  ret i32 %r
}}
"""


def faulty(callee="slow", caller="main", comment="", calls=1):
    """A module with a `mismatched-convention` error for each call, the first on line 4."""
    lines = f"  call void @{callee}(i32 1){comment}\n" * calls
    return (
        f"{TRIPLE}declare coldcc void @{callee}(i32)\n"
        f"define void @{caller}() {{\n{lines}  ret void\n}}\n"
    )


@pytest.fixture
def here(tmp_path, monkeypatch):
    """An empty current folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


def write(path, contents):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
    return path


def assemble(path, ir, version=22):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    run_tool(f"llvm-as-{version}", "-o", path, stdin=ir)
    return Path(path).read_bytes()


def places(report):
    """Where the errors and warnings are."""
    return [(f["path"], f["line"]) for f in report["findings"] if f["severity"] != "note"]


def unused(report):
    return [each for each in report["findings"] if each["rule"] == "unused-suppression"]


# What editors do to a file, as functions of its bytes and its comment marker.
SAVED_AS = {
    "crlf": lambda data, comment: data.replace(b"\n", b"\r\n"),
    "bom": lambda data, comment: b"\xef\xbb\xbf" + data,
    "tabs": lambda data, comment: data.replace(b"  ", b"\t").replace(b" = ", b"\t=\t"),
    "no-final-newline": lambda data, comment: data.rstrip(),
    "latin-1-comment": lambda data, comment: data + (comment and comment + b" caf\xe9\n"),
}
