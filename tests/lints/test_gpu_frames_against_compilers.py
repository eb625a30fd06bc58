"""The warnings of frames against ptxas and `llc`. `tests/bench/gpu_frames.py` has the full set."""

import pytest
from oracles.gpu_frames import LANGUAGES, LIBRARY_SOURCES, RULES, score_library, score_random
from oracles.gpu_sources import random_kernels
from support import check, real_corpus, sample_size, serious

pytestmark = pytest.mark.slow

# The optimiser has made the choices that can only be guessed before it.
LEAST_FOUND = {"optimised": 0.95, "early": 0.85, "O0": 0.85}


@pytest.mark.parametrize("target", LANGUAGES)
def test_random_kernels(target, tmp_path):
    kernels = random_kernels("frames", sample_size(80, 1000))
    recipes = {kernel.name: kernel.recipe for kernel in kernels}
    for stage, score in score_random(kernels, target, tmp_path).items():
        print(f"{target}, {stage}: {score}")
        assert [recipes[name] for name in score.false] == [], stage
        framed = len(score.found) + len(score.missed)
        assert len(score.found) >= LEAST_FOUND[stage] * framed > 0, (stage, score.missed)


def test_thrust(tmp_path):
    [score] = score_library("thrust", tmp_path, ("optimised",)).values()
    assert (score.missed, score.false) == ([], []) and len(score.found) > 10 < len(score.quiet)
    findings = serious(check(tmp_path / "thrust-optimised.ll", RULES)["findings"])
    for finding in findings:
        path, line = finding["source"]["path"].rpartition("/")[2], finding["source"]["line"]
        code = (LIBRARY_SOURCES / path).read_text().splitlines()[line - 1]
        assert "[" in code or "at(x)" in code
        assert f"{path}:" in finding["message"]
    for name in ("`Polynomial`", "`Palette`", "the lambda"):
        assert any(f"{name} is indexed" in finding["message"] for finding in findings)


@pytest.mark.parametrize("name", ["libclc-amdgcn.ll", "rocm-opencl.ll"])
def test_real_libraries_are_quiet(name):
    report = check(real_corpus("gpu") / name, RULES)
    assert (report["errors"], report["findings"]) == ([], [])
