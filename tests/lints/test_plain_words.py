"""Whatever the rule, a finding is short and speaks of what its reader can change."""

import re

import pytest
from pairs import MADE_BY_CLANG
from support import ROOT, X86_64, check, lint, run, run_tool

from attrlint.lints.catalogue import examples
from attrlint.model.signatures import ABI_ATTRIBUTES

BAD_EXAMPLES = [
    pytest.param(page.stem, each.ir, id=f"{page.stem}-{number}")
    for page in sorted((ROOT / "rules").glob("*.md"))
    for number, each in enumerate(examples(page.read_text()))
    if each.is_bad
]
ONLY_IN_IR = {
    *ABI_ATTRIBUTES, "noalias", "nonnull", "noundef", "dereferenceable", "returned", "tail",
    "readonly", "captures", "align", "ccc", "fastcc",
}  # fmt: skip
# A module that the verifier rejects is its writer's fault, and the rest is advice for front ends.
FOR_IR_WRITERS = ("invalid-attribute", "fast-isel", "nvptx", "amdgpu", "unused-suppression")


@pytest.mark.parametrize(("rule", "ir"), BAD_EXAMPLES)
def test_long_names_fill_no_message(rule, ir):
    defined = set(re.findall(r"(?m)^(?:define [^@]*)?@(\w+)", ir))
    long = re.sub(r"@(\w+)\b", lambda m: m[0] + "_long" * 100 * (m[1] in defined), ir)
    long = re.sub(r"%(\w+)\b", lambda m: m[0] + "_long" * 100 * (f" {m[0]} = " in ir), long)
    found = lint(long, f"--select={rule}")
    assert found
    for each in found:
        assert "_long" * 20 not in f"{each['message']} {each['why']} {each['help']}"
    lines = run("check", "-", f"--select={rule}", stdin=long).stdout.splitlines()
    assert [line for line in lines if "_long" * 20 in line and " | " not in line] == []


@pytest.mark.parametrize(
    ("rule", "ir"), [each for each in BAD_EXAMPLES if not each.id.startswith(FOR_IR_WRITERS)]
)
def test_help_for_a_compilers_output_asks_for_no_attribute(rule, ir):
    made = MADE_BY_CLANG.replace("!0", "!99").replace("clang", "some compiler")
    found = lint(ir + made, f"--select={rule}")
    assert found
    for each in found:
        asked = re.findall(r"(?:^|[;,] (?:or )?)(?:add|remove|write) (?:the )?`(\w+)", each["help"])
        assert ONLY_IN_IR.isdisjoint(asked), each["help"]


@pytest.mark.parametrize(
    ("caller", "callee", "message", "help"),
    [
        (
            "int twice(int *); int user(void) { int seed = 1; return twice(&seed); }",
            "int twice(int count) { return count * 2; }",
            "`twice` uses parameter `count` as a number, but this call passes the address "
            "of `seed`",
            "declare the parameter as the callee has it",
        ),
        (
            "void keep(__attribute__((noescape)) int *); void user(int *p) { keep(p); }",
            'extern "C++" { namespace store { int *last; } }'
            "void keep(int *cell) { store::last = cell; }",
            "but the definition stores it in `store::last`",
            "do not declare that the pointer is dropped on return",
        ),
        (
            "__attribute__((pure)) int peek(int *); int user(int *p) { return peek(p); }",
            "int peek(int *cell) { return ++*cell; }",
            "but the definition writes through parameter `cell`",
            "do not declare that it leaves this memory alone",
        ),
        (
            "__attribute__((malloc)) int *fresh(int *); int *user(int *p) { return fresh(p); }",
            "int *fresh(int *old) { return old; }",
            "but the definition returns parameter `old`",
            "do not declare it an allocator",
        ),
    ],
)
def test_objects_go_by_their_source_names(tmp_path, caller, callee, message, help):
    for name, source in (("caller", caller), ("callee", callee)):
        flags = f"--target={X86_64} -g -S -emit-llvm -xc++ - -o {name}.ll"
        run_tool("clang-22", *flags.split(), stdin=f'extern "C" {{ {source} }}', cwd=tmp_path)
    [found] = check(tmp_path, "--link", "--select=abi,contract")["findings"]
    assert message in found["message"] and found["help"].startswith(help)


def test_a_fast_isel_note_names_the_parameter():
    source = (
        "typedef struct { long cells[5]; } Grid; long last(Grid board) { return board.cells[4]; }"
    )
    flags = f"--target={X86_64} -g -S -emit-llvm -xc - -o -"
    [note] = lint(run_tool("clang-22", *flags.split(), stdin=source).stdout)
    assert note["message"].endswith(": parameter `board` is `byval`")
