"""A table's patterns send each triple to the facts that `llc` and clang show for it."""

import re

import pytest
from oracles import abi_mutants as mutants
from support import lint, run_tool, serious

from attrlint.targets import find_target

pytestmark = pytest.mark.slow

TRIPLES = """
    i386-pc-elfiamcu i686-pc-cygwin i386-unknown-freebsd x86_64-sie-ps5 x86_64-pc-windows-macho
    arm64-apple-none-elf arm64-apple-none-macho arm64-apple-xros arm64_32-apple-watchos
    armv6-unknown-netbsd armv7-unknown-netbsd-eabihf armv7-unknown-openbsd armv7-apple-tvos
    armv7k-apple-watchos armv7-apple-none-elf armv7-apple-none-macho thumbv7m-apple-darwin
    thumbv7em-apple-darwin thumbv7-pc-windows-msvc arm-unknown-linux-gnueabihf
    thumbv8m.main-none-eabihf thumbv8.1m.main-none-eabihf armv7r-none-eabihf armv8r-none-eabihf
    thumbv7a-none-eabihf armv8.2a-none-eabihf
""".split()  # noqa: SIM905

# A callee's parameters, and those of a call that may or may not reach it intact.
PAIRS = [
    ("ptr nest, ptr", "ptr, ptr"),
    ("ptr inreg, ptr", "ptr, ptr"),
    ("ptr swiftself, ptr", "ptr, ptr"),
    ("i32, i64", "i32, i32, i32"),
]


def definition(params, name="f_ID"):
    listed = [f"{each} %a{n}" for n, each in enumerate(params.split(", "))]
    stores = [f"store volatile {each.split()[0]} {each.split()[-1]}, ptr @out" for each in listed]
    return "\n".join([f"define void @{name}({', '.join(listed)}) {{", *stores, "ret void }\n"])


def is_alarm(triple, callee, call):
    arguments = ", ".join(f"{each} undef" for each in call.split(", "))
    caller = f"define void @m(ptr %p) {{\n call void @alias({arguments})\n ret void\n}}\n"
    module = f"{mutants.GLOBALS}@alias = alias void (), ptr @f\n{definition(callee, 'f')}{caller}"
    return any(each["severity"] == "error" for each in serious(lint(module, triple=triple)))


@pytest.mark.parametrize("triple", TRIPLES)
def test_an_error_is_what_moves_an_argument(triple):
    target = find_target(triple)._replace(triple=triple)
    snippets = [definition(params) for pair in PAIRS for params in pair]
    code = mutants.compile_each(target, snippets, "-stop-after=finalize-isel")
    places = [
        (sorted(registers), {byte // target.word for each in stack for byte in each})
        for registers, stack in map(mutants.locations, code)
    ]
    # On 64-bit targets the last pair differs in the number of registers, which is no news.
    pairs = PAIRS if target.word == 4 else PAIRS[:-1]
    moves = {pair: places[2 * n] != places[2 * n + 1] for n, pair in enumerate(pairs)}
    assert {pair: is_alarm(triple, *pair) for pair in pairs} == moves


@pytest.mark.parametrize("triple", [each for each in TRIPLES if re.match("i[36]86", each)])
def test_who_pops_the_sret_pointer(triple):
    ir = "define void @f(ptr sret([32 x i8]) %p) { ret void }"
    code = run_tool("llc-22", f"-mtriple={triple}", stdin=ir).stdout
    assert (find_target(triple).sret == "popped") == ("$4" in code.partition("retl")[2])


# clang's driver wants `-arch` for an M-profile processor on Darwin.
@pytest.mark.parametrize("triple", [each for each in TRIPLES if "m-apple-darwin" not in each])
def test_c_types_are_clangs(triple):
    source = "long a(_Bool x){return x;} long b(char x){return x;} long c(short x){return x;}"
    flags = [f"--target={triple}", "-w", "-xc", "-S", "-emit-llvm", "-o-", "-"]
    ir = run_tool("clang-22", *flags, stdin=source).stdout
    extended = re.findall(r"@[abc]\(i(\d+)[^)]*ext ", ir)
    target = find_target(triple)
    assert target.c_arguments == tuple(map(int, extended))
    assert f"i{target.long_bits} @a(" in ir
