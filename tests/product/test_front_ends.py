"""On other front ends' output, every error or warning is a bug of the front end that `llc` shows.

docs/measurements.md lists these bugs.
"""

import json
import re

import pytest
from oracles import abi_mutants as mutants
from support import check, real_corpus, run, run_tool, serious

from attrlint.model.signatures import ABI_ATTRIBUTES
from attrlint.targets import find_target

NOT_IN_A_CALL = ("mismatched-callback", "write-to-constant")
SYNC_ERROR = "_D4core4sync9exception9SyncError6__initZ"
TAKE_INT = "apply choose fill is_even narrow scale"
# For each program, the symbols at fault. A question mark is for one that a smaller build lacks.
FAULTS = {
    "zig-std/x86_64": "",
    "zig-std/riscv64": "openat64",
    "zig-rt/x86_64": "",
    "zig-rt/riscv64": "",
    "calls-zig/x86_64": "choose",
    "calls-zig/aarch64": "",
    "calls-zig/riscv64": "choose",
    "calls-zig/powerpc64le": "point_sum",
    "phobos/x86_64": f"{SYNC_ERROR}?",
    "phobos/aarch64": f"htons ntohs? {SYNC_ERROR}?",
    "calls-d/x86_64": "",
    "calls-d/aarch64": "narrow",
    "calls-d/riscv64": f"{TAKE_INT} total twice swap_frame point_sum tag_id gain_level",
    "flang/x86_64": "",
    "flang/aarch64": "",
    "flang/powerpc64le": "_FortranAProgramStart _FortranAioBeginClose "
    "_FortranAioBeginExternalListOutput",
    "calls-fortran/x86_64": "choose",
    "calls-fortran/aarch64": "range_count",
    "calls-fortran/powerpc64le": f"{TAKE_INT} twice swap_frame",
    "calls-crystal/x86_64": "widen tag_id event_new open",
    "calls-crystal/aarch64": "open",
    "calls-julia/x86_64": "",
    "calls-numba/x86_64": "widen choose",
    **{f"openmp/{arch}": "" for arch in ("x86_64", "riscv64", "powerpc64le")},
    **{
        f"sanitize-{name}/{arch}": ""
        for name in ("address", "thread", "memory", "fuzzer", "dataflow")
        for arch in ("x86_64", "aarch64" if name == "dataflow" else "s390x")
    },
}


@pytest.mark.parametrize("program", FAULTS)
def test_only_faults_that_llc_confirms_are_reported(program):
    folder = real_corpus(f"front-ends/{program}")
    report = check(folder)
    assert report["errors"] == [] and report["summary"]["calls"] > 15
    found = serious(report["findings"])
    listed = FAULTS[program].split()
    optional = {each.removesuffix("?") for each in listed if each.endswith("?")}
    assert {each["symbol"] for each in found} - optional == {e for e in listed if "?" not in e}

    target = find_target(f"{program.partition('/')[2]}-linux-gnu")
    in_calls = [each for each in found if each["rule"] not in NOT_IN_A_CALL]
    # Its register is the right one, so it has a test of its own.
    in_calls = [each for each in in_calls if each["symbol"] != "gain_level"]
    rows = slots(folder, in_calls) if in_calls else []
    assert [each["message"] for each in in_calls if fits(target, *sides(each, rows))] == []
    for each in found:
        if each["rule"] == "mismatched-callback":
            assert each["symbol"] in {confirmed["symbol"] for confirmed in in_calls}
        elif each["rule"] == "write-to-constant":
            assert is_read_only(folder / "core.sync.exception.bc", each["symbol"])


def test_ldc_passes_an_address_where_riscv_takes_a_small_struct():
    folder = real_corpus("front-ends/calls-d/riscv64")
    assert re.search(r"define .*@gain_level\(i64 ", (folder / "library.ll").read_text())
    code = run_tool("llc-22", "-O0", folder / "caller.bc", "-o", "-").stdout
    before = code.partition("call\tgain_level")[0]
    assert re.findall(r"\t\w+\ta0, .*", before)[-1].startswith(("\taddi\ta0, s", "\tmv\ta0, sp"))


def is_read_only(module, symbol):
    code = run_tool("llc-22", "-O0", "-relocation-model=pic", module, "-o", "-").stdout
    before, label, _ = code.partition(f"\n{symbol}:")
    return label and before.rpartition(".section")[2].lstrip().startswith(
        (".rodata", ".data.rel.ro")
    )


def slots(folder, findings):
    wanted = " or ".join(sorted({f'symbol == "{each["symbol"]}"' for each in findings}))
    return json.loads(run("query", wanted, folder, "--format=json").stdout)


def signature(rows):
    """That of the first site, with its aggregates and ABI attributes."""
    values = {}
    for row in rows:
        attributes = (
            f"{name}([{row['size']} x i8])" if name in ("byval", "sret") else name
            for name in row["attrs"]
            if name in ABI_ATTRIBUTES
        )
        kind = "ptr" if row["type"].endswith("*") else row["type"]
        values.setdefault(row["parameter"], (kind, " ".join(attributes)))
    return mutants.Signature(tuple(values[position] for position in sorted(values)))


def sides(finding, rows):
    """The signature as the front end wrote it, and as C has it."""
    own = [row for row in rows if row["symbol"] == finding["symbol"]]
    here = [
        row for row in own if row["path"] == finding["path"] and row["line"] == finding["line"]
        and row["site"] != "declaration"
    ]  # fmt: skip
    in_c = [row for row in own if row["site"] == "definition" and row["path"] != finding["path"]]
    written, position = signature(here), finding["parameter"]
    if not in_c:
        return written, written.replaced(position, "" if written.values[position][1] else "signext")
    wanted = signature(in_c)
    kinds = written.values[position][0], wanted.values[position][0]
    if finding["rule"] == "mismatched-extension" or kinds == ("i8", "i1"):
        return written, written.replaced(position, wanted.values[position][1])
    return written, wanted


def fits(target, written, wanted):
    """Whether the values are in the same places, and one side's code is the same under both."""
    callees = [mutants.callee(each, "f_ID") for each in (written, wanted)]
    machine_code = mutants.compile_each(target, callees, "-stop-after=finalize-isel")
    one, other = map(mutants.locations, machine_code)
    if one != other:
        return False
    callers = [mutants.caller(each, "f_ID", "g_ID") for each in (written, wanted)]
    code = mutants.compile_each(target, callers + callees)
    assert None not in code
    same_types = [kind for kind, _ in written.values] == [kind for kind, _ in wanted.values]
    return not same_types or code[0] == code[1] or code[2] == code[3]


def test_llc_does_not_confirm_a_harmless_difference():
    target = find_target("x86_64-linux-gnu")
    bare = mutants.Signature((("void", ""), ("i64", "")))
    assert fits(target, bare, bare.replaced(1, "signext"))
    assert fits(target, bare, mutants.Signature((("void", ""), ("ptr", ""))))


def test_numba_on_another_target():
    """numba compiles only for its host, but writes the same signatures on every one."""
    folder = real_corpus("front-ends/calls-numba/x86_64")
    report = check(folder / "crunch.ll", folder / "run.ll", "--target=aarch64-linux-gnu")
    assert (report["errors"], serious(report["findings"])) == ([], [])


@pytest.mark.parametrize("module", ["run-true.ll", "run-false.ll"])
def test_every_ccall_is_compared_whether_optimised_or_not(module):
    folder = real_corpus("front-ends/calls-julia/x86_64")
    library = (folder / "library.ll").read_text()
    report = check(folder / module, folder / "library.ll")
    assert report["summary"]["resolved"] == library.count("\ndefine ")


@pytest.mark.parametrize(
    ("module", "faults"),
    [
        ("calls-zig/x86_64/zig.ll", {"choose"}),
        ("calls-zig/riscv64/zig.ll", {"choose"}),
        ("calls-fortran/x86_64/caller.ll", {"choose"}),
        ("calls-julia/x86_64/run-false.ll", set()),
    ],
)
def test_without_the_library_a_small_struct_is_not_taken_for_a_number(module, faults):
    found = serious(check(real_corpus(f"front-ends/{module}"))["findings"])
    assert {each["symbol"] for each in found} == faults
