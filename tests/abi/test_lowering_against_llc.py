"""One parameter's type is respelled or changed, and `llc` says whether anything moved."""

import random

import pytest
from oracles import abi_mutants as mutants
from support import check, sample_size, serious

from attrlint.targets import known_targets

pytestmark = pytest.mark.slow

# Virtual machines have no registers to compare.
TARGETS = [target for target in known_targets() if target.verified and not target.slots]
PLAIN = ["i32", "i64", "ptr", "float", "double"]
PAIRS = [
    (["{ i64, i64 }"], ["i64", "i64"]), (["{ double, i64 }"], ["double", "i64"]),
    (["[2 x i32]"], ["i32", "i32"]), (["[2 x i32]"], ["i64"]), (["{ float, float }"], ["double"]),
    (["[1 x double]"], ["double"]), (["i64"], ["double"]), (["i32"], ["float"]), (["ptr"], ["i64"]),
    (["[2 x i64]"], ["i64", "i64"]), (["{ i32, i32 }"], ["i64"]),
]  # fmt: skip


def definition(name, types):
    """A callee that reads every parameter."""
    params = ", ".join(f"{kind} %a{n}" for n, kind in enumerate(types))
    stores = "".join(f"store volatile {kind} %a{n}, ptr @out\n" for n, kind in enumerate(types))
    return f"define void @{name}({params}) nounwind {{\n{stores}ret void\n}}\n"


def call(name, types):
    arguments = ", ".join(f"{kind} undef" for kind in types)
    return (
        f"declare void @{name}({', '.join(types)})\n"
        f"define void @c_{name}() {{\ncall void @{name}({arguments})\nret void\n}}\n"
    )


def random_pair(rng, target):
    most = 1 if "stack" in target.rejected else 9
    before, after = (rng.choices(PLAIN, k=rng.randint(0, count)) for count in (most, 2))
    return [[*before, *side, *after] for side in rng.sample(rng.choice(PAIRS), 2)]


def footprint(target, machine_function):
    registers, stack = mutants.locations(machine_function)
    return sorted(registers), {byte // target.word for each in stack for byte in each}


@pytest.mark.parametrize("target", TARGETS, ids=lambda target: target.id)
def test_errors_move_something_and_silence_moves_no_stack(target, tmp_path):
    rng = random.Random(target.id)
    pairs = [random_pair(rng, target) for _ in range(sample_size(quick=25, full=200))]
    header = f'target triple = "{target.triple}"\n{mutants.GLOBALS}'
    for name, write, side in (("callers", call, 0), ("callees", definition, 1)):
        text = "".join(write(f"g_{n}", pair[side]) for n, pair in enumerate(pairs))
        (tmp_path / f"{name}.ll").write_text(header + text)
    findings = check(tmp_path, "--link", "--select", "mismatched-signature")["findings"]
    errors = {int(each["symbol"][2:]) for each in findings if each["severity"] == "error"}
    alarms = {int(each["symbol"][2:]) for each in serious(findings)}
    snippets = [definition("f_ID", types) for pair in pairs for types in pair]
    code = mutants.compile_each(target, snippets, "-stop-after=finalize-isel")
    compiled = [n for n in range(len(pairs)) if code[2 * n] and code[2 * n + 1]]
    assert len(compiled) > len(pairs) // 2
    for n in compiled:
        sent, read = (footprint(target, each) for each in code[2 * n : 2 * n + 2])
        # There a later argument fills the registers that a wide one left, hiding the move.
        assert n not in errors or sent != read or target.id in ("msp430", "iamcu"), pairs[n]
        assert n in alarms or sent[1] == read[1], pairs[n]
