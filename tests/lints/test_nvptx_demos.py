"""The CUDA and HIP demos, and real GPU libraries."""

import subprocess

import pytest
from support import CORPUS, check, real_corpus, serious, tool

DEMOS = CORPUS / "gpu"
OUTLINED, NOTCH = "convolve(filter, in + i)", "filter.taps[muted] = 0"
CHOOSE = "choose_bins(job, scratch)"
OPTIMISED = [
    ("fir_outlined", "nvptx-local-copy", "warning", OUTLINED),
    ("fir_notch", "nvptx-local-copy", "warning", NOTCH),
    ("histogram", "nvptx-assumed-global", "warning", CHOOSE),
    ("histogram", "nvptx-local-copy", "warning", CHOOSE),
    ("reset_ranges", "nvptx-unhandled-use", "error", "this != &other"),
    ("_Z5rootsffPU3AS5fS0_", "amdgpu-out-argument", "note", "*near ="),
    ("_Z5rootsffPU3AS5fS0_", "amdgpu-out-argument", "note", "*far ="),
]
UNOPTIMISED = [
    ("fir_outlined", "nvptx-local-copy", "warning", OUTLINED),
    ("fir_notch", "nvptx-local-copy", "warning", NOTCH),
    ("histogram", "nvptx-assumed-global", "warning", CHOOSE),
    ("histogram", "nvptx-local-copy", "warning", CHOOSE),
    ("reset_ranges", "nvptx-local-copy", "note", "ranges[i] = presets"),
]


def assert_findings(folder, expected):
    report = check(folder)
    assert report["errors"] == []
    findings = report["findings"]
    assert [(f["symbol"], f["rule"], f["severity"]) for f in findings] == [e[:3] for e in expected]
    for finding, (*_, code) in zip(findings, expected, strict=True):
        source = finding["source"]
        assert code in (DEMOS / source["path"]).read_text().splitlines()[source["line"] - 1]


def test_the_committed_demos():
    assert_findings(DEMOS, OPTIMISED)


@pytest.mark.parametrize(("level", "expected"), [("-O0", UNOPTIMISED), ("-O2", OPTIMISED)])
def test_the_demos_as_clang_compiles_them(tmp_path, level, expected):
    tool("clang-22")
    subprocess.run(["sh", DEMOS / "build.sh", tmp_path, level], check=True, timeout=300)
    assert_findings(tmp_path, expected)


def test_the_large_batch_needs_ptx_8_1():
    [finding] = check(DEMOS / "batch_copy.ll", "--ptx=8.0")["findings"]
    assert (finding["rule"], finding["parameter"]) == ("nvptx-param-size", 2)


def test_a_real_library_is_clean():
    report = check(real_corpus("gpu") / "libclc-nvptx64.ll", "--select=nvptx")
    assert (report["errors"], serious(report["findings"])) == ([], [])
