"""What real LLVM does with the parameters of GPU functions."""

import os
import re

from support import run_tool

LLVM_VERSIONS = (14, 19, 22)
NVPTX = "nvptx64-nvidia-cuda"
AMDGPU = "amdgcn-amd-amdhsa"

_DEFINITION = re.compile(r'^ *define [^@\n]*@"?([-\w$.]+)"?(\(.*)\n((?s:.*?))^ *}$', re.MULTILINE)
# Symbolising the backtrace of an expected crash takes seconds.
_QUICK_CRASHES = {"LLVM_DISABLE_SYMBOLIZATION": "1", "LLVM_DISABLE_CRASH_REPORT": "1"}


def llc(ir, *flags, llvm=22, triple=NVPTX):
    """The finished process, which may have failed."""
    return run_tool(
        f"llc-{llvm}", f"-mtriple={triple}", *flags, "-o", "-",
        stdin=ir, check=False, errors="replace", env=os.environ | _QUICK_CRASHES,
    )  # fmt: skip


def nvptx_flags(sm, ptx):
    return f"-mcpu=sm_{sm}", f"-mattr=+ptx{ptx}"


def ptx_of(ir, llvm=22, sm=75, ptx=77, triple=NVPTX):
    """The PTX, or None if `llc` fails."""
    done = llc(ir, *nvptx_flags(sm, ptx), llvm=llvm, triple=triple)
    return done.stdout if done.returncode == 0 else None


def copied_parameters(ir, llvm, sm, ptx):
    """(function, position) for each copy that `nvptx-lower-args` makes; None if it crashes.

    The pass names a copy after its parameter, so parameter N must be called `%pN_`.
    """
    done = llc(ir, *nvptx_flags(sm, ptx), "-stop-after=nvptx-lower-args", llvm=llvm)
    if done.returncode:
        assert "PLEASE submit a bug report" in done.stderr, done.stderr
        return None
    bodies = {name: body for name, _, body in _DEFINITION.findall(done.stdout)}
    assert len(bodies) == ir.count("define ")
    return {
        (name, int(position))
        for name, body in bodies.items()
        for position in re.findall(r"%p(\d+)_\d+ = alloca", body)
    }


def declared_parameters(ptx):
    """For each kernel in some PTX, the size and alignment of each parameter."""
    kernels = {}
    for name, listed in re.findall(r"\.entry (\w+)\((.*?)\)", ptx, re.DOTALL):
        kernels[name] = []
        for declaration in filter(str.strip, listed.split(",")):
            if array := re.search(r"\.align (\d+) \.b8 \w+\[(\d+)\]", declaration):
                kernels[name].append((int(array[2]), int(array[1])))
            else:
                size = int(re.search(r"\.param \.[ubf](\d+)", declaration)[1]) // 8
                kernels[name].append((size, size))
    return kernels


def rewritten_out_arguments(path):
    """(function, position) for each parameter that `amdgpu-rewrite-out-arguments` replaces.

    The pass leaves a stub that calls `NAME.body` with poison in place of each.
    """
    done = run_tool("opt-22", "-S", "-amdgpu-rewrite-out-arguments", "-disable-verify", path)
    return {
        (name, position)
        for name, arguments in re.findall(r"call .* @([\w$.]+)\.body\((.*)\)", done.stdout)
        for position, argument in enumerate(_split_arguments(arguments), 1)
        if argument.endswith(" poison")
    }


def _split_arguments(text):
    while (flat := re.sub(r"[({<\[][^(){}<>\[\]]*[)}>\]]", "", text)) != text:
        text = flat
    return text.split(",")
