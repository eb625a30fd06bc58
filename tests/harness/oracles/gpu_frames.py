"""The frames that ptxas and `llc` give kernels, against the ones that attrlint warns of."""

import re
from pathlib import Path
from typing import NamedTuple

from support import check, run_tool, serious

RULES = "--select=nvptx-local-copy,amdgpu-scratch-copy"
LANGUAGES = {
    "nvptx": "-x cuda -nocudainc -nocudalib --cuda-gpu-arch=sm_80 --cuda-feature=+ptx80",
    "amdgpu": "-x hip -nogpuinc -nogpulib --offload-arch=gfx90a -fgpu-rdc",
}
# The last two are judged by the frames of the first.
STAGES = {"optimised": "-O2", "early": "-O2 -Xclang -disable-llvm-passes", "O0": "-O0"}


class Score(NamedTuple):
    """Kernels, by whether they have a frame and whether they get a warning."""

    found: list[str]
    missed: list[str]
    false: list[str]
    quiet: list[str]

    def __str__(self) -> str:
        framed, frameless = self.found + self.missed, self.false + self.quiet
        return (
            f"warnings for {len(self.found)} of {len(framed)} kernels with a frame, "
            f"and for {len(self.false)} of {len(frameless)} without"
        )


def compile_source(source: str, target: str, stage: str, llvm: int = 22) -> str:
    flags = f"{LANGUAGES[target]} {STAGES[stage]} --cuda-device-only -w -S -emit-llvm"
    return run_tool(f"clang-{llvm}", *flags.split(), "-", "-o", "-", stdin=source).stdout


def ptxas_frames(ir: str, folder: Path, llvm: int = 22) -> dict[str, int]:
    """The bytes of stack that each kernel needs, callees included and spills aside."""
    ptx = folder / "kernels.ptx"
    run_tool(f"llc-{llvm}", "-mcpu=sm_80", "-mattr=+ptx80", "-o", ptx, stdin=ir)
    said = run_tool("ptxas", "-v", "-arch=sm_80", ptx, "-o", folder / "kernels.cubin").stderr
    frames = {}
    for entry in said.split("Compiling entry function '")[1:]:
        stacks = re.findall(r"(\d+) bytes (?:stack frame|cumulative stack)", entry)
        spills = re.findall(r"(\d+) bytes spill stores", entry)
        frames[entry.partition("'")[0]] = max(max(map(int, stacks)) - max(map(int, spills)), 0)
    return frames


def scratch_sizes(ir: str, llvm: int = 22) -> dict[str, int]:
    """The bytes of scratch memory that each kernel needs, callees included."""
    assembly = run_tool(f"llc-{llvm}", "-o", "-", stdin=ir).stdout
    sizes = re.findall(r"\.amdhsa_kernel (\S+).*?; ScratchSize: (\d+)", assembly, re.DOTALL)
    return {name: int(size) for name, size in sizes}


def warned_kernels(path: Path) -> set[str]:
    """Those with a warning of their own, or on a function that they call."""
    report = check(path, RULES, "--no-cache")
    assert report["errors"] == []
    warned = {finding["symbol"] for finding in serious(report["findings"])}
    bodies = re.findall(r"^define [^@\n]*@([\w.$]+)(.*?)^}", path.read_text(), re.M | re.DOTALL)
    callees = {name: set(re.findall(r"@([\w.$]+)\(", body)) for name, body in bodies}
    while callers := {name for name in callees.keys() - warned if callees[name] & warned}:
        warned |= callers
    return warned


def score(frames: dict[str, int], warned: set[str]) -> Score:
    result = Score([], [], [], [])
    for name, size in frames.items():
        with_warning, without = result[:2] if size else result[2:]
        (with_warning if name in warned else without).append(name)
    return result
