"""The recipes of docs/gpu.md, run as they stand with the real compilers."""

import os
import re
import shlex
import sys
from pathlib import Path

import pytest
from support import ROOT, check, run_tool, unavailable

pytestmark = pytest.mark.slow

TRITON = """
import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget

@triton.jit
def scale(data, factor):
    at = data + tl.arange(0, 128)
    tl.store(at, tl.load(at) * factor)

source = triton.compiler.ASTSource(scale, {"data": "*fp32", "factor": "fp32"})
triton.compile(source, target=GPUTarget("cuda", 80, 32))
"""
NUMBA = """
from numba import cuda, types

def scale(data, factor):
    data[cuda.grid(1)] *= factor

print("the program's own output")
cuda.compile_ptx(scale, (types.float32[::1], types.float32), cc=(8, 0))
"""
# It does without `core`, so that no library for the target has to be installed.
RUST = """
#![feature(no_core, lang_items, abi_ptx)]
#![no_core]
#[lang = "pointee_sized"] trait PointeeSized {}
#[lang = "meta_sized"] trait MetaSized: PointeeSized {}
#[lang = "sized"] trait Sized: MetaSized {}
#[lang = "copy"] trait Copy {}
#[lang = "freeze"] unsafe trait Freeze {}

#[repr(C)] pub struct Table { cells: [f32; 80] }
extern "C" { fn consume(table: *const Table); }
#[no_mangle] pub unsafe extern "ptx-kernel" fn pass(table: Table) { consume(&raw const table) }
"""


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def follow(heading, **programs):
    section = (ROOT / "docs" / "gpu.md").read_text().partition(f"\n### {heading}\n")[2]
    recipe = re.search(r"```sh\n(.*?)```", section, re.DOTALL)[1]
    programs["attrlint"] = [sys.executable, "-m", "attrlint"]
    wrappers = "".join(
        f'{name}() {{ command {shlex.join(command)} "$@"; }}\n'
        for name, command in programs.items()
    )
    return run_tool("bash", "-ec", wrappers + recipe, check=False)


def gpu_python():
    """Triton and numba-cuda take 1.8 GB, so they have an environment of their own."""
    path = os.environ.get("ATTRLINT_GPU_PYTHON")
    return [path] if path else unavailable("ATTRLINT_GPU_PYTHON names no Python with GPU packages")


def gpu_rules_run_on(path):
    report = check(path, "--select=nvptx")
    return report["errors"] == [] and report["summary"]["modules"] == 1


def test_triton():
    Path("app.py").write_text(TRITON)
    done = follow("Triton", python=gpu_python())
    assert done.returncode == 0 and "Checked 1 module" in done.stdout, done.stderr
    assert gpu_rules_run_on("triton-cache")


def test_numba():
    Path("app.py").write_text(NUMBA)
    done = follow("numba-cuda", python=gpu_python())
    assert done.returncode == 0 and "Checked 1 module" in done.stdout, done.stderr
    assert gpu_rules_run_on("numba-ir")


def test_rust():
    version = re.search(r"1\.(\d+)", run_tool("rustc", "--version").stdout)
    if int(version[1]) < 90:
        unavailable("the kernel needs the language items of Rust 1.90")
    Path("kernel.rs").write_text(RUST)
    done = follow("Rust", rustc=["env", "RUSTC_BOOTSTRAP=1", "rustc"])
    assert done.returncode == 1, done.stderr
    assert "warning[nvptx-local-copy]: parameter `table` of `pass`" in done.stdout
