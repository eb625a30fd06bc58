"""Hold the warnings of `nvptx-local-copy` and `amdgpu-scratch-copy` against real frames.

    python tests/bench/gpu_frames.py FOLDER

It needs clang, `llc` and a CUDA toolkit, but no GPU. The IR is left in FOLDER.
"""

import argparse
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "harness"))

from oracles import gpu_frames as judge
from oracles.gpu_sources import random_kernels
from support import CORPUS

# The third demo crashes `llc`, which is what it is there to show.
DEMOS = ("fir_filter", "batch_copy")


def real(folder: Path) -> None:
    for name in ("thrust", "cub"):
        for stage, score in judge.score_library(name, folder, tuple(judge.STAGES)).items():
            print(f"{name}, {stage}: {score}")
    for name in DEMOS:
        path = CORPUS / "gpu" / f"{name}.ll"
        ir = path.read_text().replace("sm_89", "sm_80")
        frames = judge.ptxas_frames(ir, folder, 22, "--compile-only")
        print(f"{name}, optimised: {judge.score(frames, judge.warned_kernels(path))}")


def random(folder: Path, seed: str, count: int, llvm: int) -> None:
    kernels = random_kernels(seed, count)
    recipes = {kernel.name: kernel.recipe for kernel in kernels}
    for target in judge.LANGUAGES:
        for stage, score in judge.score_random(kernels, target, folder, llvm).items():
            print(f"random {target}, {stage}: {score}")
            for kind, names in (("false alarm", score.false), ("missed", score.missed)):
                for name in names:
                    print(f"  {kind}: {name}, {recipes[name]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", choices=["real", "random"])
    parser.add_argument("--kernels", type=int, default=1000)
    parser.add_argument("--seed", default="bench")
    parser.add_argument("--llvm", type=int, default=22, help="for the random kernels")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    if options.only != "random":
        real(options.folder)
    if options.only != "real":
        random(options.folder, options.seed, options.kernels, options.llvm)


if __name__ == "__main__":
    main()
