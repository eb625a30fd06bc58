"""Random two-file programs, with wrong and with right redeclarations, beside `gcc -flto`.

Run with ATTRLINT_FULL=1 and `-s` for the figures of both tools.
"""

import json
import re
from collections import Counter
from random import Random
from typing import NamedTuple

import pytest
from scenes import here, write  # noqa: F401
from support import check, run_tool, sample_size, serious, tool

pytestmark = [pytest.mark.usefixtures("here"), pytest.mark.slow]

# No two of them have one size and kind.
SCALARS = ["signed char", "short", "int", "long", "float", "double"]
WIDE = SCALARS[1:]


class Case(NamedTuple):
    """`@` stands for the symbol, in the names of types too."""

    declared: str
    use: str
    defined: str


def function(rng, declared, defined, before=("", ""), argument="0"):
    """Two prototypes that differ in one parameter, whose name is `$`."""
    params = [rng.choice([*SCALARS, "void *", "const char *"]) for _ in range(rng.randint(0, 4))]
    at, result = rng.randint(0, len(params)), rng.choice(["int", "long", "double"])

    def head(own):
        named = [f"{each} p{number}" for number, each in enumerate(params)]
        return f"{result} @({', '.join([*named[:at], own.replace('$', 'x'), *named[at:]])})"

    arguments = ["0"] * at + [argument] + ["0"] * (len(params) - at)
    return Case(
        f"{before[0]} {head(declared)};",
        f"sink += @({', '.join(arguments)});",
        f"{before[1]} {head(defined)} {{ return 1; }}",
    )


def two(rng, pattern, types=SCALARS):
    return [pattern.replace("T", each) for each in rng.sample(types, 2)]


def twice(rng, first, second, types=SCALARS):
    of = rng.choice(types)
    return first.replace("T", of), second.replace("T", of)


def result(declared, defined):
    return Case(f"{declared} @(int);", "sink += @(1) != 0;", f"{defined} @(int x) {{ return 0; }}")


def variable(declared, defined, use="sink += *(volatile char *)&@;"):
    return Case(f"extern {declared};", use, f"{defined} = {{0}};")


def with_struct(rng, fields, by_value=False):
    before = [f"struct s_@ {{ {each} }};" for each in fields]
    own, argument = (
        ("struct s_@ $", "(struct s_@){0}") if by_value else ("struct s_@ *$", "&(struct s_@){0}")
    )
    return function(rng, own, own, before, argument)


WRONG = {
    "a parameter": lambda rng: function(rng, *two(rng, "T $")),
    "a missing parameter": lambda rng: function(rng, *twice(rng, "T $", "T $, T y")),
    "a result": lambda rng: result(*two(rng, "T", [*SCALARS, "char *"])),
    "an implicit result": lambda rng: result("", rng.choice(["char *", "double", "long"]))._replace(
        declared=""
    ),
    "what is pointed to": lambda rng: function(rng, *two(rng, "T *$")),
    "a pointer's depth": lambda rng: function(rng, *rng.sample(twice(rng, "T *$", "T **$"), 2)),
    "a callback": lambda rng: function(rng, *two(rng, "void (*$)(void *, T)")),
    "a struct by value": lambda rng: with_struct(rng, two(rng, "int a; T b;"), True),
    "a struct behind a pointer": lambda rng: with_struct(rng, two(rng, "T a; char *b;")),
    "a struct that has grown": lambda rng: with_struct(rng, twice(rng, "T a;", "T a, b;")),
    "a variable": lambda rng: variable(*two(rng, "T @", WIDE)),
    "a variable's pointee": lambda rng: variable(*two(rng, "T *@")),
    "a pointer for an array": lambda rng: variable(
        *twice(rng, "T *@", f"T @[{rng.choice([1, 2, 8, 16])}]")
    ),
    "an array for a pointer": lambda rng: variable(
        *twice(rng, f"T @[{rng.choice(['', 2, 8])}]", "T *@")
    ),
    "an array's length": lambda rng: variable(*rng.sample(twice(rng, "T @[8]", "T @[4]"), 2)),
    "an array's elements": lambda rng: variable(*two(rng, "T @[4]")),
}
RIGHT = {
    "the same": lambda rng: function(rng, *twice(rng, "T *$", "T *$")),
    "const": lambda rng: function(rng, *twice(rng, "const T *$", "T *const $")),
    "an array parameter": lambda rng: function(rng, *twice(rng, "T $[]", "T *$")),
    "a typedef": lambda rng: function(rng, "t_@ $", "long $", ("typedef long t_@;", "")),
    "void *": lambda rng: function(rng, *rng.sample(twice(rng, "void *$", "T *$"), 2)),
    "a callback": lambda rng: function(rng, *twice(rng, "int (*$)(T)", "int $(T)")),
    "a copy of a struct": lambda rng: with_struct(rng, twice(rng, "T a, *b;", "T a; T *b;"), True),
    "an opaque struct": lambda rng: function(
        rng, "struct s_@ *$", "struct s_@ *$", twice(rng, "struct s_@;", "struct s_@ { T a; };")
    ),
    "a prefix": lambda rng: function(
        rng,
        "struct h_@ *$",
        "struct s_@ *$",
        twice(rng, "struct h_@ { int k; T a; };", "struct s_@ { int k; T a; long more; };"),
    ),
    "no prototype": lambda rng: Case(
        "long @();", "sink += @(1, 2.0);", "long @(int a, double b) { return a; }"
    ),
    "an old-style definition": lambda rng: Case(
        "int @(int, double);", "sink += @(1, 2);", "int @(a, b) char a; float b; { return a; }"
    ),
    "an array of no length": lambda rng: variable(*twice(rng, "T @[]", "T @[5]")),
    "a variable": lambda rng: variable(*twice(rng, "T *@", "T *@")),
}


def build(rng, kinds):
    """Write a program with two cases of each kind, and return the kind of each symbol."""
    symbols = {f"n{number}": kind for number, kind in enumerate([*kinds] * 2)}
    outer, uses, definitions = ["volatile double sink;"], [], []
    for symbol, kind in symbols.items():
        declared, use, defined = (text.replace("@", symbol) for text in kinds[kind](rng))
        is_local = "_" not in declared and rng.random() < 0.3
        (uses if is_local else outer).append(declared.strip())
        uses.append(use)
        definitions.append(defined)
    write("use.c", "\n".join([*outer, "int main(void) {", *(f"  {u}" for u in uses), "}\n"]))
    write("define.c", "\n".join([*definitions, ""]))
    entries = [
        {"directory": ".", "file": name, "arguments": ["gcc", "-O2", "-c", name]}
        for name in ("use.c", "define.c")
    ]
    write("compile_commands.json", json.dumps(entries))
    return symbols


def found_by_both():
    report = check("compile_commands.json")
    assert report["errors"] == []
    linked = run_tool("gcc", "-std=gnu17", "-O2", "-flto", "use.c", "define.c", "-o", "program")
    by_gcc = re.findall(r"\b(n\d+)\b.*\[-Wlto-type-mismatch\]", linked.stderr)
    return serious(report["findings"]), set(by_gcc)


@pytest.mark.parametrize("kinds", [WRONG, RIGHT], ids=["wrong", "right"])
def test_each_wrong_declaration_is_one_finding_and_no_right_one_is_any(kinds):
    tool("clang-22")
    planted, by_attrlint, by_gcc = Counter(), Counter(), Counter()
    for seed in range(sample_size(3, 25)):
        symbols = build(Random(seed), kinds)
        findings, warned = found_by_both()
        found = sorted((each["symbol"], each["rule"], each["path"]) for each in findings)
        expected = [(symbol, "mismatched-declaration", "use.c") for symbol in sorted(symbols)]
        assert found == (expected if kinds is WRONG else []), seed
        planted.update(symbols.values())
        by_attrlint.update(symbols[each["symbol"]] for each in findings)
        by_gcc.update(symbols[symbol] for symbol in warned)
    assert kinds is RIGHT or by_gcc.total() > planted.total() // 2
    for kind, count in planted.items():
        print(f"| {kind} | {count} | {by_gcc[kind]} | {by_attrlint[kind]} |")
