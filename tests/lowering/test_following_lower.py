"""A front end that only follows `lower`'s JSON makes calls that arrive whole, under qemu."""

import json
import random
import runpy

import pytest
from corpus_prototypes import HEADER, some_names
from oracles import running_calls
from oracles.running_calls import MACHINES, MORE_MACHINES
from support import CORPUS, check, run, sample_size, tool

pytestmark = pytest.mark.slow

follow = runpy.run_path(str(CORPUS / "c-abi" / "follow.py"))["module"]
on_each_machine = pytest.mark.parametrize(
    "machine", sample_size(MACHINES, MACHINES + MORE_MACHINES), ids=lambda machine: machine.name
)


def lowered(machine, header, *names):
    flags = [f"--clang-arg={flag}" for flag in machine.clang_flags]
    result = run(
        "lower", "--header", header, "--target", machine.triple, "--clang", tool("clang-22"),
        "--format", "json", *flags, *names,
    )  # fmt: skip
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def runnable(document, extra=()):
    """Win64's calls are built through an ELF triple, whose data layout differs in its mangling."""
    return follow(document, extra).partition("\n")[2]


def with_entry_points(document, prototypes):
    """The module, with the functions and globals that the harness expects."""
    lines = [runnable(document), "@got = external global i8"]
    for number, _, params in prototypes:
        sent = [f"@sent_{number}_{n}" for n in range(len(params))]
        listed = ", ".join(f"ptr {name}" for name in sent)
        lines += (f"{name} = external global i8" for name in sent)
        lines += (
            f"@all_{number} = constant [{len(sent)} x ptr] [{listed}]",
            f"define void @call_{number}() {{",
            f"  call void @call_f_{number}(ptr @all_{number}, ptr @got)\n  ret void\n}}",
        )
    return "\n".join(lines)


@on_each_machine
def test_random_prototypes(machine, tmp_path):
    prototypes = running_calls.random_prototypes(random.Random(machine.name), sample_size(16, 400))
    header = tmp_path / "random.h"
    header.write_text(running_calls.header(prototypes))
    ir = with_entry_points(lowered(machine, header), prototypes)
    arrived = running_calls.run_calls(machine, prototypes, ir, tmp_path)
    assert [each for each, is_right in zip(prototypes, arrived, strict=True) if not is_right] == []


def test_a_wrong_offset_is_noticed(tmp_path):
    document = lowered(MACHINES[0], HEADER, "cross", "multiply")
    c = callees(document["functions"])
    document["functions"][0]["parameters"][1]["pieces"][1]["offset"] -= 4
    arrived = running_calls.run_program(MACHINES[0], c, 2, runnable(document), tmp_path)
    assert arrived == [False, True]


EXTRA = ["i64 -5", "double 2.5"]
PRELUDE = f"""#include "{HEADER}"
volatile int arrived;
static __attribute__((noinline)) int same(const void *a, const void *b, int start, int size) {{
  for (int n = start; n < start + size; n++)
    if (((const volatile char *)a)[n] != ((const char *)b)[n]) return 0;
  return 1;
}}
#define FILLED(x) (sizeof(x) > 10 && __LDBL_MANT_DIG__ == 64 ? 10 : sizeof(x))
#define EXTRA_ARRIVED(last) ({{ __builtin_va_list rest; __builtin_va_start(rest, last); \\
  __builtin_va_arg(rest, long long) == -5 && __builtin_va_arg(rest, double) == 2.5; }})
"""


def is_scalar(value):
    return [field["path"] for field in value["fields"]] == [""]


def constant(name, value, rng):
    """A global whose bytes make no NaN. An integer is negative, so that its extension shows."""
    if is_scalar(value):
        number = "-1.1L" if value["fields"][0]["kind"] == "float" else "-3"
        contents = f".value = ({value['type']})({rng.randint(1, 30)} * {number})"
    else:
        data = (rng.randint(1, 62) + rng.choice((0, 128)) for _ in range(value["size"]))
        contents = f".bytes = {{ {', '.join(map(str, data))} }}"
    members = f"__typeof__({value['type']}) value; unsigned char bytes[{value['size']}];"
    return f"union {{ {members} }} {name} = {{ {contents} }};"


def equal(got, name, value):
    """A record is compared through its members' names, so C decides where they lie."""
    sent = f"{name}.value"
    if is_scalar(value) and value["fields"][0]["kind"] != "float":
        return f"((long long){got} == (long long){sent})"
    if not value["fields"][0]["path"].startswith("."):
        return (
            f"same(&{got}, &{sent}, 0, {f'FILLED({got})' if is_scalar(value) else value['size']})"
        )
    return " & ".join(
        f"({got}{path} == {sent}{path})"
        if kind == "bits"
        else f"same(&{got}{path}, &{sent}{path}, 0, sizeof {got}{path})"
        for path, _, _, kind in map(dict.values, value["fields"])
    )


def callees(functions):
    """C that defines each of the corpus's functions, and one that calls it and judges the call."""
    lines, rng = [PRELUDE], random.Random(0)
    for function in functions:
        name, result = function["name"], function["result"]
        sent = {f"{name}_{each['name']}": each for each in function["parameters"]}
        lines += (constant(each, value, rng) for each, value in sent.items())
        tests = [equal(value["name"], each, value) for each, value in sent.items()]
        if function["variadic"]:
            tests.append(f"EXTRA_ARRIVED({function['parameters'][-1]['name']})")
        back, got, judged = "", "char got;", "1"
        if result["size"]:
            lines.append(constant(f"{name}_result", result, rng))
            back, got = f"return {name}_result.value;", f"__typeof__({result['type']}) got;"
            judged = equal("got", f"{name}_result", result)
        lines += (
            f"{function['prototype']} {{ arrived = {' & '.join(tests) or 1}; {back} }}",
            f"void call_{name}(void **, void *);",
            f"void *{name}_all[] = {{ {', '.join([*(f'&{each}' for each in sent), '0'])} }};",
            f"int right_{name}(void) {{ {got} call_{name}({name}_all, &got);",
            f"  return arrived & {judged}; }}",
        )
    listed = ", ".join(f"right_{function['name']}" for function in functions)
    return "\n".join([*lines, f"static int (*const calls[])(void) = {{ {listed} }};"])


@on_each_machine
def test_the_header_in_the_corpus(machine, tmp_path):
    document = lowered(machine, HEADER, *some_names(machine.name, 24))
    functions = document["functions"]
    ir = runnable(document, EXTRA)
    arrived = running_calls.run_program(machine, callees(functions), len(functions), ir, tmp_path)
    assert [f["name"] for f, is_right in zip(functions, arrived, strict=True) if not is_right] == []
    report = check(
        "-", "--header", HEADER, "--clang", tool("clang-22"), "--ignore=fast-isel", stdin=ir
    )
    assert (report["findings"], report["status"]) == ([], 0)
