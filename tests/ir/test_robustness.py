"""What must not change a finding, and input that must not break the reader."""

import json
import os
import random
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import CORPUS, X86_64, check, lint, run, run_tool, sample_size, unavailable

from attrlint.targets import known_targets

BAD = sorted((CORPUS / "cases").glob("*/bad"))
ASSEMBLED = [each for each in BAD if "invalid-attr" not in (each.parent / "case.json").read_text()]
each_case = pytest.mark.parametrize("folder", BAD, ids=lambda folder: folder.parent.name)
seeded = settings(derandomize=True, deadline=None, database=None)

STRING_OR_GAP = re.compile(r'"[^"]*"|\s+')
GAPS = [" ", " ", "\t", "  ", "\n", "\r\n", "\n\n    ", ' ; call void @f("\n', " /* } */ "]


def essence(*paths):
    report = check(*paths, "--link", "--select", "all")
    assert report["errors"] == []
    keys = ("rule", "severity", "symbol", "function", "parameter")
    return sorted(str([each[key] for key in keys]) for each in report["findings"])


def rewritten(folder, into, rewrite):
    for path in folder.iterdir():
        (into / path.name).write_text(
            rewrite(re.sub(r"(?m)^;.*|; preds = .*", "", path.read_text()))
        )
    return into


def respace(text, rng):
    return STRING_OR_GAP.sub(lambda m: m[0] if m[0][0] == '"' else rng.choice(GAPS), text)


def rename_locals(text, rng):
    types = re.findall(r"(?m)^%(\w+) = type", text)
    spelling = rng.choice(["{}.call", '"{} (ret"', "alloca.{}"])

    def renamed(match):
        return match[0] if match[0] in types or match[0][0] == '"' else spelling.format(match[0])

    return re.sub(r'(?m)"[^"]*"|(?<=%)[a-zA-Z][\w.]*|^[a-z][\w.]*(?=:)', renamed, text)


def reorder(text, rng):
    pattern = re.compile(r"(?ms)^define .*?^}\n|^declare [^\n]*\n")
    functions = pattern.findall(text)
    rng.shuffle(functions)
    return pattern.sub(lambda _: functions.pop(), text)


@each_case
@pytest.mark.parametrize("rewrite", [respace, rename_locals, reorder])
def test_layout_and_names_change_no_finding(folder, rewrite, tmp_path):
    expected = essence(folder)
    for seed in range(sample_size(quick=4, full=40)):
        rng = random.Random(seed)
        assert (
            essence(rewritten(folder, tmp_path, lambda text, rng=rng: rewrite(text, rng)))
            == expected
        )


@pytest.mark.parametrize("folder", ASSEMBLED, ids=lambda folder: folder.parent.name)
def test_bitcode_gives_the_findings_of_its_text(folder, tmp_path):
    for path in folder.iterdir():
        run_tool("llvm-as-22", "-disable-verify", path, "-o", tmp_path / f"{path.stem}.bc")
    assert essence(tmp_path) == essence(folder)


def test_jobs_change_nothing():
    outputs = {
        run("check", CORPUS, "--link", "--format", "json", "-j", n).stdout for n in (1, 2, 5)
    }
    assert len(outputs) == 1
    assert len(json.loads(outputs.pop())["findings"]) > 30


SCALARS = ["i1", "i8", "i16", "i24", "i32", "i64", "i128", "i200", "half", "float", "double", "ptr"]
TYPES = st.recursive(
    st.sampled_from([*SCALARS, "fp128", "x86_fp80", "ptr addrspace(3)"])
    | st.builds("<{} x {}>".format, st.integers(1, 9), st.sampled_from(SCALARS)),
    lambda inner: (
        st.builds("[{} x {}]".format, st.integers(0, 5), inner)
        | st.builds(
            str.format,
            st.sampled_from(["{{ {} }}", "<{{ {} }}>"]),
            st.lists(inner, max_size=4).map(", ".join),
        )
    ),
    max_leaves=8,
)


@settings(seeded, max_examples=300)
@given(TYPES, st.sampled_from(known_targets()))
def test_sizes_are_llvmlites(written, target):
    import llvmlite.binding as llvm

    ir = f"declare void @f({written})"
    [row] = json.loads(
        run(
            "query", "parameter == 1", "-", "--format", "json", "--target", target.triple, stdin=ir
        ).stdout
    )
    of_type = next(iter(llvm.parse_assembly(ir).get_function("f").arguments)).type
    assert row["size"] == llvm.create_target_data(target.layout).get_abi_size(of_type)


@pytest.mark.parametrize("target", known_targets(), ids=lambda target: target.id)
def test_a_default_layout_gives_the_sizes_of_clangs(target):
    command = [
        "clang-22",
        f"--target={target.triple}",
        "-nogpulib",
        "-w",
        "-xc",
        "-S",
        "-emit-llvm",
    ]
    [layout] = re.findall("target datalayout.*\n", run_tool(*command, "-o-", "-", stdin="").stdout)
    members = [
        *SCALARS,
        "fp128",
        "<2 x i32>",
        "<4 x i32>",
        "<8 x i32>",
        "ptr addrspace(3)",
        "{ i8 }",
    ]
    ir = f"declare void @f({', '.join(f'{{ i8, {each} }}' for each in members)})"
    query = ["query", "parameter > 0", "-", "--format", "csv", "--columns", "type,size"]
    assert (
        run(*query, "--target", target.triple, stdin=ir).stdout
        == run(*query, stdin=layout + ir).stdout
    )


SEEDS = [path.read_bytes() for folder in BAD for path in folder.iterdir()]
PIECES = sorted({piece for seed in SEEDS for piece in re.findall(rb"[\w.%@]+|\S", seed)})


@settings(seeded, max_examples=sample_size(quick=300, full=20_000))
@given(st.randoms(use_true_random=True))
def test_mutated_ir_is_read_or_refused_cleanly(rng):
    pieces = re.findall(rb"[\w.%@]+|\s+|\S", rng.choice(SEEDS))
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(pieces))
        pieces[at : at + rng.randint(0, 4)] = rng.choices(PIECES, k=rng.randint(0, 2))
    errors = check("-", "--link", "--select", "all", stdin=b"".join(pieces))["errors"]
    assert all(each["line"] and "bug" not in each["message"] for each in errors), errors


DOUBLING = "%t0 = type { i8 }\n" + "".join(
    f"%t{n + 1} = type {{ %t{n}, %t{n} }}\n" for n in range(100)
)
CHAIN = "%t0 = type { i8 }\n" + "".join(f"%t{n + 1} = type {{ %t{n} }}\n" for n in range(500))
CALL = "define void @user() {{\n  call void @f({})\n  ret void\n}}\n".format


@pytest.mark.parametrize(
    ("ir", "rule"),
    [
        (
            DOUBLING + "declare void @f(%t100, i8)\n" + CALL("%t99 undef, i8 0"),
            "mismatched-signature",
        ),
        ("%t = type { %t }\ndeclare void @f(ptr byval(%t))", "invalid-attribute"),
        ("%t = type %t\ndeclare void @f(ptr byval(%t))", "invalid-attribute"),
        ("declare void @f(i8)\n" + CALL("[999999999999 x {}] undef"), "mismatched-signature"),
        ("@f = alias i8, ptr @g\n@g = alias i8, ptr @f\n" + CALL(""), None),
    ],
    ids=["exponential", "recursive", "circular", "empty-elements", "alias-cycle"],
)
def test_endless_structures_are_answered(ir, rule):
    assert [each["rule"] for each in lint(ir, "--select", "abi", triple=X86_64)][:1] == [rule][
        : bool(rule)
    ]


@pytest.mark.parametrize(
    "ir",
    [
        "declare void @f(" + "{" * 500 + "}" * 500 + ")",
        "declare void @f(i8" + "*" * 500 + ")",
        "declare void @f" + "(" * 20_000,
        CHAIN + "declare void @f(%t500)",
        "declare void @f(" + "i8, " * 100_001 + "i8)",
    ],
    ids=["structs", "pointers", "brackets", "named", "parameters"],
)
def test_input_past_a_limit_is_refused(ir):
    [error] = check("-", stdin=ir)["errors"]
    assert error["line"] and "more than" in error["message"]


@pytest.mark.llvm_tests
def test_llvms_own_tests_are_read_as_llvm_reads_them():
    """ATTRLINT_LLVM_TESTS names a folder of them, with a manifest of what LLVM made of each."""
    folder = Path(os.environ.get("ATTRLINT_LLVM_TESTS", "/nonexistent"))
    if not folder.is_dir():
        unavailable("ATTRLINT_LLVM_TESTS names no folder")
    manifest = json.loads((folder / "manifest.json").read_text())
    wrong = []
    for name in random.Random(0).sample(sorted(manifest), sample_size(1500, len(manifest))):
        facts, report = manifest[name], check(folder / name, "--isolated", "--select", "all")
        counted = {key: report["summary"][key] for key in ("functions", "calls") if key in facts}
        is_invalid = any(each["rule"] == "invalid-attribute" for each in report["findings"])
        if (
            report["errors"]
            or not counted.items() <= facts.items()
            or (is_invalid and facts["valid"])
        ):
            wrong.append((name, report["errors"], counted))
    assert wrong == []


@each_case
def test_an_instruction_of_a_later_llvm_changes_no_finding(folder, tmp_path):
    later = "\n  %later = bitextract i8, b32 0, i32 8\n  prefetch double +nan(0x1)"

    def rewrite(text):
        return re.sub(r"(?m)^define .*\{$(?:\s+[\w.]+:.*)?", rf"\g<0>{later}", text)

    assert essence(rewritten(folder, tmp_path, rewrite)) == essence(folder)
