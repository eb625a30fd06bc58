"""Modules in which `«text»` marks what a fix must insert, and `⟦text⟧` what it must remove."""

import re
from pathlib import Path

from scenes import TRIPLE, write
from support import run, run_tool

BOX = "%Box = type { i64, i64, i64 }\n"


def before(marked):
    return re.sub("«.*?»|[⟦⟧]", "", marked)


def after(marked):
    return re.sub("⟦.*?⟧|[«»]", "", marked)


def module(top, body):
    """Nothing is known of `%p`, while `%box` points to an aligned `%Box`."""
    header = "void @main(ptr %p, i1 %c, ptr align 16 dereferenceable(24) %box)"
    return f"{TRIPLE}{BOX}{top}\ndefine {header} {{\n  {body}\n  ret void\n}}\n"


def defined(header):
    return f"define {header} {{ unreachable }}"


def assert_llvm_agrees(*paths):
    """The verifier accepts the program, and LLVM's lint finds no mismatched call in it."""
    linked = run_tool("llvm-link-22", "-S", *paths).stdout
    complaints = run_tool("opt-22", "-passes=verify,lint", "-disable-output", stdin=linked).stderr
    assert not re.search("convention differ|ABI attribute", complaints), complaints


def assert_fixes(files, *flags):
    for path, marked in files.items():
        write(path, before(marked))
    for _ in range(2):
        result = run("check", "--fix", *flags, *files)
        assert {path: Path(path).read_text() for path in files} == {
            path: after(marked) for path, marked in files.items()
        }
    assert "Fixed" not in result.stderr
    return result
