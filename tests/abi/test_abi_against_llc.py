"""One attribute is mutated, and `llc` says whether attrlint judged its harm rightly."""

import platform
import random
import re
import subprocess

import pytest
from oracles import abi_mutants as mutants
from support import X86_64, check, run_tool, sample_size

from attrlint.targets import find_target, known_targets

pytestmark = pytest.mark.slow

HARMLESS = ("note", "silent")
TARGETS = [target for target in known_targets() if target.verified]


def sample(target, count):
    rng = random.Random(target.id)
    return [mutants.random_mutant(rng, target) for _ in range(count)]


def write_program(folder, triple, pairs):
    """`f_N` calls `g_N` in another module."""
    header = f'target triple = "{triple}"\n{mutants.GLOBALS}'
    callers = (mutants.caller(call, f"f_{n}", f"g_{n}") for n, (call, _) in enumerate(pairs))
    callees = (mutants.callee(callee, f"g_{n}") for n, (_, callee) in enumerate(pairs))
    (folder / "callers.ll").write_text(header + "".join(callers))
    (folder / "callees.ll").write_text(header + "".join(callees))


def severities(folder, target, sampled):
    write_program(folder, target.triple, [(each.call, each.callee) for each in sampled])
    report = check(
        folder, "--link", "--select", "abi", "--ignore", "missing-extension,unsupported-attribute"
    )
    assert report["errors"] == []
    found = {}
    for finding in report["findings"]:
        assert finding["symbol"] not in found, f"a cascade: {sampled[int(finding['symbol'][2:])]}"
        found[finding["symbol"]] = finding["severity"]
    return [found.get(f"g_{n}", "silent") for n in range(len(sampled))]


def reads_only_what_is_set(target, mutant):
    """For when both sides' code changes: the receiver asks for no bits, and nothing has moved."""
    sent, received = mutant.sides
    # NVPTX's callee loads an i8 as a byte and extends it itself, so only the load's name changes.
    extends_again = target.family == "nvptx" and mutant.position > 0
    # `inreg` widens a result's register there, but only big-endian MIPS shifts the value.
    if (target.id, mutant.position) == ("mipsel-n64", 0) and "inreg" in sent + received:
        return True
    if "inreg" in sent + received or (received.endswith("ext") and not extends_again):
        return False
    snippets = [mutants.callee(side, "f_ID") for side in (mutant.call, mutant.callee)]
    sent, read = map(
        mutants.locations, mutants.compile_each(target, snippets, "-stop-after=finalize-isel")
    )
    words = [{byte // target.word for each in stack for byte in each} for _, stack in (sent, read)]
    return sent[0] == read[0] and words[0] == words[1]


@pytest.mark.parametrize("target", TARGETS, ids=lambda target: target.id)
def test_severity_agrees_with_the_generated_code(target, tmp_path):
    sampled = sample(target, sample_size(quick=12, full=100))
    snippets = [
        snippet
        for mutant in sampled
        for side in (mutant.call, mutant.callee)
        for snippet in (mutants.caller(side, "f_ID", "g_ID"), mutants.callee(side, "f_ID"))
    ]
    code = mutants.compile_each(target, snippets)
    wrong, judged = [], 0
    for n, severity in enumerate(severities(tmp_path, target, sampled)):
        four, mutant = code[4 * n : 4 * n + 4], sampled[n]
        if None in four:
            continue
        judged += 1
        # If either side compiles the same under both signatures, the two fit together.
        fits = four[0] == four[2] or four[1] == four[3]
        if severity == "error" and four[:2] == four[2:]:
            wrong.append(f"false error: {mutant}")
        elif severity in HARMLESS and not (fits or reads_only_what_is_set(target, mutant)):
            wrong.append(f"missed: {mutant}")
    print(f"{target.id}: {judged} of {len(sampled)} mutants compiled")
    assert judged >= len(sampled) // 3
    assert not wrong, "\n".join(wrong)


@pytest.mark.skipif(platform.machine() != "x86_64", reason="runs x86-64 code")
def test_harmless_mutants_run_correctly(tmp_path):
    target = find_target(X86_64)
    sampled = sample(target, sample_size(quick=150, full=600))
    verdicts = severities(tmp_path, target, sampled)
    harmless = [each for each, said in zip(sampled, verdicts, strict=True) if said in HARMLESS]
    assert len(harmless) > len(sampled) // 5

    # Each mutant is followed by a control whose two sides agree.
    pairs = [(call, each.callee) for each in harmless for call in (each.call, each.callee)]
    write_program(tmp_path, X86_64, pairs)
    (tmp_path / "main.c").write_text(
        "#include <stdio.h>\n#include <string.h>\n"
        "_Alignas(32) unsigned long long in[128], out[64];\n"
        + "".join(f"void f_{n}(void);" for n in range(len(pairs)))
        + "void (*calls[])(void) = {" + ",".join(f"f_{n}" for n in range(len(pairs))) + "};\n"
        "int main(void) {\n"
        "  for (int i = 0; i < 128; i++) in[i] = 0x1234567898f6d4b3 + 2 * i;\n"
        "  for (unsigned n = 0; n < sizeof calls / sizeof *calls; n++) {\n"
        "    memset(out, 0, sizeof out);\n"
        "    calls[n]();\n"
        '    for (int i = 0; i < 64; i++) printf("%llx ", out[i]);\n'
        '    puts("");\n'
        "  }\n}\n"
    )  # fmt: skip
    for name in ("callers", "callees"):
        run_tool("llc-22", "-relocation-model=pic", "-filetype=obj", tmp_path / f"{name}.ll")
    run_tool("clang-22", "main.c", "callers.o", "callees.o", "-o", "program", cwd=tmp_path)
    lines = subprocess.check_output(tmp_path / "program", text=True).splitlines()
    results = zip(harmless, lines[::2], lines[1::2], strict=True)
    assert [str(mutant) for mutant, got, control in results if got != control] == []


def test_a_bare_bool_on_aixs_stack_is_an_error_because_of_unoptimised_code(tmp_path):
    target = find_target("powerpc-ibm-aix")
    bare = mutants.Signature((("void", ""), *[("i32", "")] * 8, ("i1", "")))
    mutant = mutants.Mutant(bare, bare.replaced(9, "zeroext"), 9)
    assert severities(tmp_path, target, [mutant]) == ["error"]
    unoptimised = target._replace(llc_flags=(*target.llc_flags, "-O0"))
    snippets = [mutants.caller(side, "f_ID", "g_ID") for side in (mutant.call, mutant.callee)]
    unextended, extended = mutants.compile_each(unoptimised, snippets)
    assert "clrlwi" in extended and "clrlwi" not in unextended


@pytest.mark.parametrize("version", [14, 22])
@pytest.mark.parametrize(
    "triple", ["ppc64le-linux", "ppc64-linux", "ppc64-freebsd13", "ppc64-ibm-aix"]
)
def test_a_bare_argument_on_ppc64_is_silent_just_where_unoptimised_code_masks_it(
    triple, version, tmp_path
):
    for bits in (1, 8, 16, 32):
        header = f'target triple = "{triple}"\n'
        caller = (
            f"{header}declare void @g(i{bits})\ndefine void @f(i64 %x) {{\n"
            f"  %n = trunc i64 %x to i{bits}\n  call void @g(i{bits} %n)\n  ret void\n}}\n"
        )
        (tmp_path / "a.ll").write_text(caller)
        (tmp_path / "b.ll").write_text(
            f"{header}define void @g(i{bits} zeroext %n) {{\n  ret void\n}}\n"
        )
        mask = re.compile(rf"clrldi\s\d+, \d+, {64 - bits}\b|andi\. \d+, \d+, {2**bits - 1}\b")
        optimised, unoptimised = (
            mask.search(run_tool(f"llc-{version}", level, stdin=caller).stdout)
            for level in ("-O2", "-O0")
        )
        report = check(
            tmp_path, "--link", "--select", "mismatched-extension", "--llvm-version", version
        )
        assert optimised
        assert [each["severity"] for each in report["findings"]] == ["warning"] * (not unoptimised)
