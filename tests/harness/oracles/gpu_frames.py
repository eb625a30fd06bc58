"""The frames that ptxas and `llc` give kernels, against the ones that attrlint warns of."""

import re
from pathlib import Path
from typing import NamedTuple

from oracles.gpu_sources import PRELUDE, Source
from support import ROOT, check, run_tool, serious

RULES = "--select=nvptx-local-copy,amdgpu-scratch-copy"
LANGUAGES = {
    "nvptx": "-x cuda -nocudainc -nocudalib --cuda-gpu-arch=sm_80 --cuda-feature=+ptx81",
    "amdgpu": "-x hip -nogpuinc -nogpulib --offload-arch=gfx90a -fgpu-rdc",
}
LIBRARY_SOURCES = ROOT / "tests" / "bench" / "gpu_kernels"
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


def compile_source(source: str, target: str, level: str, llvm: int = 22) -> str:
    flags = f"{LANGUAGES[target]} {level} --cuda-device-only -w -S -emit-llvm"
    return run_tool(f"clang-{llvm}", *flags.split(), "-", "-o", "-", stdin=source).stdout


def compile_library(source: Path, folder: Path, *flags: str) -> str:
    """With the headers of the toolkit that `nvcc` belongs to."""
    steps = run_tool("nvcc", "--dryrun", "-E", source).stderr
    toolkit = Path(re.search(r"#\$ TOP=(.*)", steps)[1])
    # clang includes this, but a toolkit without cuRAND lacks it.
    (folder / "curand_mtgp32_kernel.h").touch()
    return run_tool(
        "clang-22", "-x", "cuda", "--cuda-device-only", f"--cuda-path={toolkit}", "-std=c++17",
        "--cuda-gpu-arch=sm_80", "-w", "-I", toolkit / "include" / "cccl", "-I", folder,
        *flags, "-S", "-emit-llvm", source, "-o", "-",
    ).stdout  # fmt: skip


def ptxas_frames(ir: str, folder: Path, llvm: int = 22, *flags: str) -> dict[str, int]:
    """The bytes of stack that each kernel needs, callees included and spills aside."""
    ptx = folder / "kernels.ptx"
    run_tool(f"llc-{llvm}", "-mcpu=sm_80", "-mattr=+ptx81", "-o", ptx, stdin=ir)
    cubin = folder / "kernels.cubin"
    said = run_tool("ptxas", "-v", "-arch=sm_80", *flags, ptx, "-o", cubin).stderr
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


def score_random(
    kernels: list[Source], target: str, folder: Path, llvm: int = 22
) -> dict[str, Score]:
    """By stage. Unoptimised IR is judged by the frames that the optimiser leaves.

    It does not say whether `-O2` or `-O3` will follow, so a kernel on which they differ is left
    out there. So is one with a `noinline` function at `-O0`, which marks every function so.
    """
    source = PRELUDE + "".join(kernel.text for kernel in kernels)

    def frames_at(level: str) -> dict[str, int]:
        ir = compile_source(source, target, level, llvm)
        return ptxas_frames(ir, folder, llvm) if target == "nvptx" else scratch_sizes(ir, llvm)

    frames, at_highest = frames_at("-O2"), frames_at("-O3")
    assert len(frames) == len(kernels)
    agreed = {name: size for name, size in frames.items() if bool(size) == bool(at_highest[name])}
    hidden = {kernel.name for kernel in kernels if "noinline" in kernel.text}
    judged = {
        "optimised": frames,
        "early": agreed,
        "O0": {name: size for name, size in agreed.items() if name not in hidden},
    }
    scores = {}
    for stage, level in STAGES.items():
        path = folder / f"{target}-{stage}.ll"
        path.write_text(compile_source(source, target, level, llvm))
        scores[stage] = score(judged[stage], warned_kernels(path))
    return scores


def score_library(name: str, folder: Path, stages: tuple[str, ...]) -> dict[str, Score]:
    """Leaves each stage's IR in the folder. Every frame in these sources is a parameter's."""
    source, scores = LIBRARY_SOURCES / f"{name}.cu", {}
    for stage in stages:
        ir = compile_library(source, folder, "-g", *STAGES[stage].split())
        (folder / f"{name}-{stage}.ll").write_text(ir)
    frames = ptxas_frames((folder / f"{name}-optimised.ll").read_text(), folder)
    for stage in stages:
        scores[stage] = score(frames, warned_kernels(folder / f"{name}-{stage}.ll"))
    return scores
