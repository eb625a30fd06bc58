"""`check --header` where a struct's size decides between a register and an address."""

import pytest
from scenes import here, write  # noqa: F401
from support import X86_64, check, run_tool, serious

pytestmark = pytest.mark.usefixtures("here")

BY_ADDRESS = ["aarch64-linux-gnu", "riscv64-linux-gnu", "x86_64-pc-windows-msvc", "s390x-linux-gnu"]
TYPES = """\
#include <stddef.h>
#include <stdint.h>
struct pair { int a, b; };
struct three { long long a[3]; };
struct four { long long a[4]; };
struct handle { void *p; };
struct word { uintptr_t w; };
struct bytes { char b[8]; };
struct padded { _Alignas(16) void *p; };
typedef union __attribute__((transparent_union)) { int *i; char *c; } either;
"""
# The header's parameter, the binding's, the argument, and the rule.
WRONG = [
    ("struct three", "struct pair", "(struct pair){n, n}", "integer-as-pointer"),
    ("struct three", "struct pair", "given", "integer-as-pointer"),
    ("struct three", "long long", "0", "integer-as-pointer"),
    ("struct pair", "struct three", "(struct three){{n}}", "pointer-as-integer"),
    ("size_t", "size_t *", "&size", "pointer-as-integer"),
    ("struct four", "struct three", "(struct three){{n}}", "undersized-object"),
]
RIGHT = [
    ("struct three", "struct three", "(struct three){{n}}"),
    ("struct three", "struct four", "(struct four){{n}}"),
    ("struct three", "uintptr_t", "(uintptr_t)&(struct three){{n}}"),
    ("struct three", "uintptr_t", "*words"),
    ("struct three *", "struct word", "(struct word){*words}"),
    ("struct three *", "intptr_t", "-1"),
    ("struct four *", "struct three *", "&(struct three){{n}}"),
    ("struct handle", "int *", "&n"),
    ("struct handle", "intptr_t", "1"),
    ("struct word", "int *", "&n"),
    ("struct bytes", "int *", "&n"),
    ("either", "int *", "&n"),
    ("uintptr_t", "int *", "&n"),
    ("unsigned long long", "int *", "&n"),
]


def found(cases, triple, result="void"):
    header, user, calls = TYPES, TYPES, ""
    for index, (theirs, ours, argument, *_) in enumerate(cases):
        header += f"{result} f{index}(float, {theirs});\n"
        user += f"{result} f{index}(float, {ours});\n"
        calls += f"f{index}(1, {argument});\n"
    user += f"void use(int n, size_t size, struct pair given, uintptr_t *words) {{\n{calls}}}\n"
    flags = f"--target={triple}", "-ffreestanding", "-S", "-emit-llvm", "-o", "user.ll"
    run_tool("clang-22", *flags, write("user.c", user))
    report = check("user.ll", "--header", write("api.h", header))
    assert (report["errors"], report["uncompared"]) == ([], [])
    return [(each["symbol"], each["rule"]) for each in serious(report["findings"])]


@pytest.mark.parametrize("result", ["void", "struct four"])
@pytest.mark.parametrize("triple", BY_ADDRESS)
def test_a_wrong_size_is_found_from_the_header_alone(triple, result):
    assert found(WRONG, triple, result) == [(f"f{n}", each[-1]) for n, each in enumerate(WRONG)]


@pytest.mark.parametrize("triple", BY_ADDRESS)
def test_what_may_be_an_address_is_silent(triple):
    assert found(RIGHT, triple) == []


def test_a_struct_that_travels_as_its_one_pointer_is_no_address_of_a_struct():
    assert found([("struct padded", "int *", "&n"), ("struct padded", "long", "1")], X86_64) == []
