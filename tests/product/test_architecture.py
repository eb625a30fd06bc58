"""The examples of docs/architecture.md work in a copy of the source."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from support import ROOT, X86_64

PAGE = (ROOT / "docs/architecture.md").read_text()
FILES = dict(re.findall(r"`([\w/.-]+)`:\n\n```\w+\n(.*?)```\n", PAGE, re.DOTALL))
HOOKS_BRANCH = """
    if source.path.endswith(".hooks"):
        from attrlint.readers.hooks import read_hooks

        yield read_hooks(ModuleId(source.path), file.contents())
        return
"""


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    copy = tmp_path_factory.mktemp("source")
    for name in ("attrlint", "rules"):
        shutil.copytree(ROOT / name, copy / name)
    for name, text in FILES.items():
        (copy / name).write_text(text)
    registry = copy / "attrlint/readers/registry.py"
    header = re.search(r"def _by_contents\(.*?:$", registry.read_text(), re.M | re.S)[0]
    registry.write_text(registry.read_text().replace(header, header + HOOKS_BRANCH))

    def findings(ir, *args, key="rule"):
        (copy / "toy.hooks").write_text(f"{X86_64} on_exit_hook")
        command = [sys.executable, "-m", "attrlint", "check", "--format=json", "-", *args]
        env = os.environ | {"PYTHONPATH": str(copy)}
        done = subprocess.run(command, input=ir, text=True, capture_output=True, cwd=copy, env=env)
        report = json.loads(done.stdout)
        assert report["errors"] == []
        return [each[key] for each in report["findings"]]

    return findings


def test_the_rule(found):
    assert found("declare void @f(ptr align 128, ptr align 64)\n") == ["large-alignment"]


def test_the_rule_that_follows_a_value(found):
    ir = """declare void @free(ptr)
    define void @f(ptr %given) {
      %local = alloca i32
      %kept = alloca ptr
      store ptr %local, ptr %kept
      %p = load ptr, ptr %kept
      call void @free(ptr %p)
      call void @free(ptr %given)
      ret void
    }"""
    assert found(ir, "--select=frees-a-local", key="line") == [7]


def test_the_rule_that_crosses_the_link(found, tmp_path):
    (tmp_path / "lib.ll").write_text(
        "define void @stop() {\n  ret void\n}\ndefine void @go() {\n  ret void\n}\n"
    )
    ir = "declare void @stop() noreturn\ndeclare void @go()\n"
    assert found(ir, "--select=false-noreturn", tmp_path / "lib.ll", key="symbol") == ["stop"]


def test_the_target(found):
    ir = """define i32 @f(i8 signext %c) {
      %r = sext i8 %c to i32
      ret i32 %r
    }
    define void @g(i8 %c) {
      call i32 @f(i8 zeroext %c)
      ret void
    }"""
    [why] = found(ir, "--target=toy32-unknown-elf", key="why")
    assert "on Toy the callee trusts the upper bits" in why


def test_the_reader(found):
    ir = f"""target triple = "{X86_64}"
    declare i32 @on_exit_hook()
    define i32 @main() {{
      %r = call i32 @on_exit_hook()
      ret i32 %r
    }}"""
    assert found(ir) == []
    assert found(ir, "toy.hooks") == ["mismatched-signature"]
