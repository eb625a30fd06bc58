"""Out-arguments against LLVM's `amdgpu-rewrite-out-arguments`."""

from random import Random

import pytest
from oracles.gpu import rewritten_out_arguments
from oracles.gpu_programs import AMDGPU_PRELUDE, amdgpu_function
from support import check, real_corpus, sample_size, serious

pytestmark = pytest.mark.slow

LIBRARIES = sample_size(["rocm-opencl.ll"], ["rocm-opencl.ll", "libclc-amdgcn.ll"])


def out_arguments(report):
    assert report["errors"] == []
    found = [each for each in report["findings"] if each["rule"] == "amdgpu-out-argument"]
    return {(each["symbol"], each["parameter"]) for each in found}


def test_random_functions_agree(tmp_path):
    random, count = Random(1), sample_size(300, 3000)
    functions = {f"f{n}": amdgpu_function(random, f"f{n}") for n in range(count)}
    path = tmp_path / "random.ll"
    path.write_text(AMDGPU_PRELUDE + "".join(functions.values()))
    actual = rewritten_out_arguments(path)
    predicted = out_arguments(check(path, "--select=amdgpu-out-argument"))
    wrong = sorted(predicted ^ actual)
    assert not wrong, "".join(f"{key in actual} {key}\n{functions[key[0]]}" for key in wrong[:5])
    print(f"{len(actual)} out-arguments in {count} functions")
    assert len(actual) > count / 5


@pytest.mark.parametrize("name", LIBRARIES)
def test_real_libraries_agree(name):
    path = real_corpus("gpu") / name
    report, actual = check(path, "--select=amdgpu"), rewritten_out_arguments(path)
    assert actual
    assert out_arguments(report) == actual
    assert serious(report["findings"]) == []
    print(f"{name}: {len(actual)} out-arguments")
