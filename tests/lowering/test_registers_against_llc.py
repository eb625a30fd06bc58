"""The registers and stack slots that `lower` names are those from which `llc` reads each piece."""

import re

import pytest
from corpus_prototypes import HEADER, some_names
from oracles.running_calls import MACHINES, MORE_MACHINES
from support import run_tool, sample_size, tool

import attrlint

pytestmark = pytest.mark.slow

# From the names in LLVM's machine IR to those in each architecture's manual.
NAMES = {
    "x86_64": [(r"[er]?([abcd])[xl]", r"r\1x"), (r"[er]?([sd]i)l?", r"r\1"),
               (r"(r\d+)[dwb]", r"\1"), (r"fp(\d)", r"st\1")],
    "i386": [(r"e?([abcd])[xl]", r"e\1x"), (r"fp(\d)", r"st\1")],
    "aarch64": [(r"w(\d+)", r"x\1"), (r"[hsdq](\d+)", r"v\1")],
    "riscv64": [(r"x1(\d)", r"a\1"), (r"f1(\d)_[fd]", r"fa\1")],
    "arm": [],
    "ppc64le": [(r"x(\d+)", r"r\1")],
    "ppc64": [(r"x(\d+)", r"r\1")],
    "s390x": [(r"([rf]\d+)[lds]", r"\1")],
}  # fmt: skip
# LLVM counts from above the area in which an s390x callee saves registers.
STACK_BIAS = {"s390x": 160}


def probe(name, function, piece=None):
    """A definition that reads only one piece, and returns a result whose every part is defined."""
    params = [
        " ".join([each.type, *each.attributes, f"%p{position}"])
        for position, each in enumerate(function.ir_parameters, 1)
    ]
    lines, result = [], function.ir_result
    if piece:
        value = f"%p{piece.parameter}"
        if piece.indices:
            whole = function.ir_parameters[piece.parameter - 1].type
            lines.append(f"%v = extractvalue {whole} {value}, {', '.join(map(str, piece.indices))}")
            value = "%v"
        lines.append(f"store volatile {piece.type} {value}, ptr @out")
    lines.append("ret void" if result.type == "void" else f"ret {result.type} zeroinitializer")
    head = " ".join([function.convention, *result.attributes, result.type])
    listed = ", ".join([*params, "..."] if function.variadic else params)
    return "\n".join([f"define {head} @{name}({listed}) nounwind {{", *lines, "}"])


def in_manual(register, machine):
    for pattern, name in NAMES[machine.qemu]:
        if match := re.fullmatch(pattern, register):
            return match.expand(name)
    return register


def read_by(code, machine, word):
    """The argument registers that a machine function copies, and the words of stack it uses."""
    head, _, body = code.partition("\nbody:")
    given = re.findall(r"- \{ reg: '\$(\w+)'", head)
    places = {in_manual(each, machine) for each in given if re.search(rf"COPY \${each}\b", body)}
    slots = head.partition("fixedStack:")[2].partition("\nstack:")[0]
    for number, offset, size in re.findall(r"id: (\d+),[^}]*?offset: (-?\d+), size: (\d+)", slots):
        if re.search(rf"%fixed-stack\.{number}\b", body):
            # A load may reach from one slot into its neighbour.
            loads = re.findall(rf"\(s(\d+)\) from %fixed-stack\.{number}\b(?: \+ (\d+))?", body)
            length = max([int(size), *(int(past or 0) + int(bits) // 8 for bits, past in loads)])
            places |= words(int(offset) + STACK_BIAS.get(machine.qemu, 0), length, word)
    return places


def returned_by(code, machine):
    last = code.rstrip().rpartition("\n")[2]
    registers = [
        each for each in re.findall(r"\$(\w+)", last) if each not in ("noreg", "lr8", "rm")
    ]
    # x86 names no register for a result on the x87 stack.
    stacked = [f"st{n}" for n, _ in enumerate(re.findall(r"%\d+", last))]
    return [in_manual(each, machine) for each in registers] + stacked


def words(start, size, word):
    return set(range(start // word, (start + size - 1) // word + 1))


def named_by(piece, word):
    places = set()
    for each in piece.travels:
        size = word if each.is_address else each.size
        places |= words(each.at, size, word) if each.register == "stack" else {each.register}
    return places


@pytest.mark.parametrize(
    "machine", sample_size(MACHINES, MACHINES + MORE_MACHINES), ids=lambda machine: machine.name
)
def test_each_piece_is_read_where_lower_says(machine):
    functions = attrlint.lower(
        *some_names(machine.triple, 16),
        headers=[HEADER],
        target=machine.triple,
        clang=tool("clang-22"),
        clang_args=machine.clang_flags,
    ).functions
    assert len(functions) >= 16
    word = 4 if machine.qemu in ("arm", "i386") else 8
    probes = {}
    for function in functions:
        pieces = (p for value in (function.result, *function.parameters) for p in value.pieces)
        for piece in (None, *(each for each in pieces if each.parameter)):
            probes[f"probe{len(probes)}"] = function, piece
    module = "\n".join(probe(name, *each) for name, each in probes.items())
    mir = run_tool(
        "llc-22", f"-mtriple={machine.triple}", *machine.llc_flags, "-stop-after=finalize-isel",
        "-relocation-model=static", "-o", "-", stdin=f"@out = external global [16 x i8]\n{module}",
    ).stdout  # fmt: skip
    code = dict(re.findall(r"^name: +(\w+)\n(.*?)^\.\.\.", mir, re.DOTALL | re.MULTILINE))
    wrong = []
    for name, (function, piece) in probes.items():
        read = read_by(code[name], machine, word)
        if piece is None:
            # Whatever it does, a callee may save a `byval` object, or the registers of a `...`.
            always, result = read, function.result
            named = [each.register for piece in result.pieces for each in piece.travels]
            if result.passing == "direct" and named != returned_by(code[name], machine):
                wrong.append((function.name, 0, named, returned_by(code[name], machine)))
        elif not read - always <= named_by(piece, word) <= read or not piece.travels:
            wrong.append((function.name, piece.parameter, named_by(piece, word), read - always))
    assert not wrong, wrong[:10]
