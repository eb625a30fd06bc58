"""Findings depend on the inputs alone: not on their order, on `--jobs`, or on other threads."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from scenes import CALLEE, TRIPLE, assemble, faulty, here, write  # noqa: F401
from support import CORPUS, check, run, sample_size

import attrlint

pytestmark = pytest.mark.usefixtures("here")

PARAMETERS = ["i8 signext", "i8 zeroext", "i8", "ptr", "ptr byval(%T)", "ptr sret(%T)", "%T"]
# Each module has its own `%T`, so that a size remembered from another would show.
LAYOUTS = ["{ i32 }", "{ i64, i64, i64 }", "{ [40 x double] }"]
TRIPLES = [TRIPLE] * 5 + ["", 'target triple = "aarch64-unknown-linux-gnu"\n']
LINKAGES = [None, None, None, "", "weak", "linkonce_odr", "internal"]
VARIABLES = [
    *(f"external global {each}" for each in ("i32", "i64", "float", "%T")),
    "external thread_local global i32",
    "global i16 0",
    "weak global i64 0",
    "constant i32 0",
]


def random_module(rng, number):
    lines, calls = [rng.choice(TRIPLES), f"%T = type {rng.choice(LAYOUTS)}"], []
    for name in rng.sample("fghk", 3):
        parameter, linkage = rng.choice(PARAMETERS), rng.choice(LINKAGES)
        header = f"{rng.choice(['', '', '', 'fastcc'])} void @{name}"
        if linkage is None:
            lines.append(f"declare {header}({parameter})")
        else:
            lines.append(f"define {linkage} {header}({parameter} %x) {{ ret void }}")
        calls += [f"  call {header}({parameter} undef)"] * rng.randrange(3)
    lines.append(f"@v = {rng.choice(VARIABLES)}")
    calls.append("  store i32 1, ptr @v")
    return "\n".join([*lines, f"define void @main{number}() {{", *calls, "  ret void\n}\n"])


def random_program(seed):
    rng = random.Random(seed)
    return [write(f"{number}.ll", random_module(rng, number)) for number in range(5)]


def unordered(report):
    return report | {"findings": sorted(map(str, report["findings"]))}


@pytest.mark.parametrize("seed", range(sample_size(20, 1000)))
def test_the_order_of_the_inputs_changes_only_the_order_of_the_findings(seed):
    paths = random_program(seed)
    flags = ["--link", "--select=all"]
    first, saved = unordered(check(*flags, *paths)), run("snapshot", *paths).stdout
    assert first["findings"] and not first["errors"]
    run("check", *flags, *paths, "--write-baseline=baseline.json")
    for order in (paths[::-1], random.Random(seed).sample(paths, len(paths))):
        assert unordered(check(*flags, *order)) == first
        assert check(*flags, *order, "--baseline=baseline.json")["findings"] == []
        assert run("snapshot", *order).stdout == saved


def test_calls_that_disagree_on_an_undefined_function_blame_the_same_side_in_either_order():
    for name, extension in (("a", "zeroext"), ("b", "signext")):
        call = f"void @f(i8 {extension}"
        body = f"define void @{name}() {{\n  call {call} 1)\n  ret void\n}}\n"
        write(f"{name}.ll", f"{TRIPLE}declare {call})\n{body}")
    forwards = unordered(check("--link", "a.ll", "b.ll"))
    assert forwards["findings"] and forwards == unordered(check("--link", "b.ll", "a.ll"))


def test_a_module_is_judged_alike_whatever_was_read_before_it():
    paths = [*sorted(CORPUS.glob("cases/*/bad/*.ll")), *random_program(0)]
    forwards = attrlint.check(*paths, select=["all"], link=False).findings
    alone = [attrlint.check(path, select=["all"]).findings for path in reversed(paths)]
    assert forwards and forwards == [each for found in reversed(alone) for each in found]


@pytest.mark.parametrize(
    "command",
    [
        "check --link --select=all --format=json",
        "check --link --show-notes",
        "report --link --format=json",
        "query byval --format=json",
        "snapshot",
    ],
)
def test_the_output_is_the_same_with_any_number_of_jobs(command):
    paths = [*random_program(1), CORPUS / "rust-ffi/wrong", CORPUS / "cases"]
    paths.append(write("b.bc", assemble("b.bc", faulty())))
    one, *others = (run(*command.split(), *paths, f"--jobs={jobs}") for jobs in (1, 2, 5))
    assert one.stdout and one.exit_code < 2
    for other in others:
        assert (other.stdout, other.exit_code) == (one.stdout, one.exit_code)


def test_threads_get_their_own_answers():
    bitcode = assemble("faulty.bc", faulty()), assemble("clean.bc", CALLEE)
    program = random_program(2)
    jobs = [
        lambda: attrlint.check(bitcode[0]),
        lambda: attrlint.check(bitcode[1]),
        lambda: attrlint.check(*program, link=True, select=["all"]),
        lambda: attrlint.check(*program, link=True, target="s390x-linux-gnu"),
        lambda: attrlint.query("signext", bitcode[1], *program),
        lambda: attrlint.snapshot(*bitcode),
        lambda: attrlint.diff(*program[:2], target="riscv64-linux-gnu"),
    ]
    with ThreadPoolExecutor(4) as threads:
        together = list(threads.map(lambda job: job(), jobs * 20))
    alone = [job() for job in jobs]
    assert [each.exit_status() for each in alone[:2]] == [1, 0]
    assert together == alone * 20
