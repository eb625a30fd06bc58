"""Programs with planted faults are built and run, before and after `--fix`."""

import platform
import random
import re
import subprocess
from itertools import product
from pathlib import Path

import pytest
from oracles.planted_faults import FILES, program
from scenes import here, write  # noqa: F401
from support import check, run_tool, sample_size, serious

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("here")]

CASES = 60


def working_cases():
    """llc verifies each file as it reads it."""
    objects = [Path(path).with_suffix(".o") for path in FILES]
    for path, output in zip(FILES, objects, strict=True):
        run_tool("llc-22", "-O2", "-relocation-model=pic", "-filetype=obj", path, "-o", output)
    run_tool("clang-22", *objects, "-o", "program")
    runs = (subprocess.run(["./program", *"x" * n], timeout=60) for n in range(CASES))
    return {number for number, done in enumerate(runs) if done.returncode == 0}


def cases_of(findings):
    names = (f"{each['function']} {each['symbol']}" for each in findings)
    return {int(number) for each in names for number in re.findall(r"(?:case|f)_(\d+)", each)}


@pytest.mark.skipif(
    (platform.system(), platform.machine()) != ("Linux", "x86_64"),
    reason="the programs are for x86-64 Linux",
)
@pytest.mark.parametrize("seed", range(sample_size(5, 100)))
def test_a_fix_breaks_no_program_and_a_clean_one_works(seed):
    for path, text in program(random.Random(seed), CASES).items():
        write(path, text)
    worked = working_cases()
    report = check("--link", "--fix", *FILES)
    works = working_cases()
    assert report["errors"] == []
    assert worked - works == set()
    clean = set(range(CASES)) - cases_of(serious(report["findings"] + report["waived"]))
    assert clean - works == set()
    assert works - worked, "no fix mended anything"


def calls_of_declarations():
    """Each call lacks something that its declaration has."""
    objects = ["[3 x i64]", "[24 x i8]", "[3 x <2 x i32>]", "[2 x <4 x float>]"]
    alignments = ["", "align 1", "align 4", "align 8", "align 16", "align 32"]
    copies = [f"ptr byval({type}) {align}" for type in objects for align in alignments]
    parameters = ["i8 signext", "i16 zeroext", "i32 inreg", "i32 signext", *copies]
    headers = [f"i8 @f(i32, {parameter})" for parameter in parameters]
    headers += [f"{prefix} i8 @f(i32, i8)" for prefix in ("zeroext", "signext", "fastcc")]
    text = "@object = global [64 x i8] zeroinitializer, align 32\n"
    for number, (header, marker) in enumerate(product(headers, ["", "tail"])):
        type = re.search(r", (\w+)", header)[1]
        argument = "ptr @object" if type == "ptr" else f"{type} -1"
        text += f"""declare {header.replace("@f", f"@f{number}")}
            define i8 @caller{number}() {{
              %r = {marker} call i8 @f{number}(i32 1, {argument})
              ret i8 %r
            }}\n"""
    return text


@pytest.mark.parametrize(
    "triple",
    [
        "x86_64-linux-gnu", "x86_64-pc-windows-msvc", "i686-linux-gnu", "aarch64-linux-gnu",
        "arm64-apple-macosx", "armv7-linux-gnueabihf", "riscv64-linux-gnu", "s390x-linux-gnu",
        "powerpc64le-linux-gnu", "mips64el-linux-gnuabi64", "wasm32-wasi",
    ],
)  # fmt: skip
def test_a_declaration_alone_changes_no_generated_code(triple):
    def generated():
        return [run_tool("llc-22", level, "a.ll", "-o", "-").stdout for level in ("-O0", "-O2")]

    text = f'target triple = "{triple}"\n{calls_of_declarations()}'
    path = write("a.ll", text)
    code = generated()
    check("--fix", "a.ll")
    assert path.read_text() != text
    assert generated() == code
