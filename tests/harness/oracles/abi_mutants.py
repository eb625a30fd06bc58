"""Random signatures that differ in one attribute, and what `llc` makes of each side."""

import re
from typing import NamedTuple

from support import run_tool

INTEGERS = ("i1", "i8", "i16", "i32", "i64")
SIZES = (4, 8, 20, 24, 68, 100)
ALIGNMENTS = (4, 8, 16, 32)
GLOBALS = (
    "@in = external global [128 x i64], align 32\n@out = external global [64 x i64], align 32\n"
)
# Some targets print module-level text inside the first function.
FIRST = "define void @first() nounwind { ret void }\n"
NUMBERED = re.compile(r"(\b[fg]_|_[fg]_|\.L[A-Za-z_]*|\bL[A-Za-z_.]+|\$[A-Za-z_]{2,})\d+")


class Signature(NamedTuple):
    """The result, then the parameters, each as (type, attributes)."""

    values: tuple

    def header(self, name, operands=None):
        (result, attrs), *params = self.values
        operands = operands or [""] * len(params)
        listed = ", ".join(f"{t} {a} {o}" for (t, a), o in zip(params, operands, strict=True))
        return f"{attrs} {result} @{name}({listed})"

    def replaced(self, position, attrs):
        values = list(self.values)
        values[position] = (values[position][0], attrs)
        return Signature(tuple(values))


class Mutant(NamedTuple):
    call: Signature
    callee: Signature
    position: int

    def __str__(self):
        return " ".join(f"{self.call.header('call')} -> {self.callee.header('callee')}".split())

    @property
    def sides(self):
        """The mutated attributes of the sender and of the receiver."""
        sides = [side.values[self.position][1] for side in (self.call, self.callee)]
        return sides if self.position else sides[::-1]


def random_mutant(rng, target):
    while True:
        most = 4 if "stack" in target.rejected else 10
        params = [_value(rng, target) for _ in range(rng.randint(1, most))]
        result = rng.choice([("void", ""), ("void", ""), (rng.choice(INTEGERS), "")])
        position = rng.choice([0, 1, rng.randint(1, len(params)), rng.randint(1, len(params))])
        base = Signature((result, *params))
        choices = [
            each
            for each in _attributes(rng, base, position)
            if not any(name in each for name in target.rejected)
        ]
        if len(choices) > 1:
            ours, theirs = rng.sample(choices, 2)
            return Mutant(base.replaced(position, ours), base.replaced(position, theirs), position)


def _byval(size, align):
    return f"byval({{[{size} x i8]}}) align {align}"


def _value(rng, target):
    kind = rng.choice([*INTEGERS, "ptr", "ptr", "ptr", "float", "double"])
    if kind == "ptr" and rng.random() < 0.3 and "byval" not in target.rejected:
        return kind, _byval(rng.choice(SIZES), rng.choice(ALIGNMENTS[:2]))
    return kind, ""


def _attributes(rng, signature, position):
    kind, current = signature.values[position]
    if kind in INTEGERS:
        return rng.choice([["", "signext", "zeroext"]] * 4 + [["", "inreg"]])
    if kind != "ptr":
        return ["", "inreg"] if position else []
    size, align = rng.choice(SIZES), rng.choice(ALIGNMENTS)
    if current:
        return rng.choice(
            [[_byval(s, align) for s in SIZES], [_byval(size, a) for a in ALIGNMENTS]]
        )
    groups = [["", _byval(size, align)], ["", "inreg"], ["", "nest"]] * 2
    groups += [["", "swiftself"], ["", "swiftasync"], ["", "byref(i64)"]]
    if position == 1 and signature.values[0][0] == "void":
        groups += [["", "sret([32 x i8])"], ["sret([32 x i8])", "inreg sret([32 x i8])"]] * 2
    return rng.choice(groups)


def _produce(kind, name, slot):
    """A value whose register holds other bits too, unless the code clears them."""
    source = f"getelementptr (i64, ptr @in, i32 {slot})"
    if kind == "ptr":
        return f"{name} = getelementptr i64, ptr @in, i32 {4 * slot}"
    if kind in INTEGERS[:-1]:
        return f"{name}w = load volatile i64, ptr {source}\n{name} = trunc i64 {name}w to {kind}"
    return f"{name} = load volatile {kind}, ptr {source}"


def _consume(kind, name, slot):
    """Store a value, widened in every way that could lean on its upper bits."""
    slots = [f"getelementptr (i64, ptr @out, i32 {4 * slot + n})" for n in range(4)]
    if kind == "ptr":
        return f"{name}b = load volatile i8, ptr {name}\nstore volatile i8 {name}b, ptr {slots[0]}"
    if kind not in INTEGERS[:-1]:
        return f"store volatile {kind} {name}, ptr {slots[0]}"
    casts = [(op, wide) for op in ("sext", "zext") for wide in ("i32", "i64") if wide != kind]
    return "\n".join(
        f"{name}{op}{wide} = {op} {kind} {name} to {wide}\n"
        f"store volatile {wide} {name}{op}{wide}, ptr {place}"
        for (op, wide), place in zip(casts, slots, strict=False)
    )


def caller(signature, name, callee):
    (result, _), *params = signature.values
    operands = [f"%a{n}" for n in range(1, len(params) + 1)]
    lines = [_produce(kind, f"%a{n}", n) for n, (kind, _) in enumerate(params, 1)]
    call = f"call {signature.header(callee, operands)}"
    lines += [call] if result == "void" else [f"%r = {call}", _consume(result, "%r", 0)]
    body = "\n".join(lines)
    definition = f"define void @{name}() nounwind {{\n{body}\nret void\n}}\n"
    return f"declare {signature.header(callee)}\n{definition}"


def callee(signature, name):
    (result, _), *params = signature.values
    operands = [f"%a{n}" for n in range(1, len(params) + 1)]
    lines = [_consume(kind, f"%a{n}", n) for n, (kind, _) in enumerate(params, 1)]
    lines += ["ret void"] if result == "void" else [_produce(result, "%r", 0), f"ret {result} %r"]
    body = "\n".join(lines)
    return f"define {signature.header(name, operands)} nounwind {{\n{body}\n}}\n"


def compile_each(target, snippets, *flags):
    """Each snippet's code, or None where `llc` fails. `@f_ID` names the function in a snippet."""
    numbers = [f"{n:04}" for n in range(len(snippets))]
    module = "".join(s.replace("_ID", f"_{n}") for s, n in zip(snippets, numbers, strict=True))
    command = ["llc-22", f"-mtriple={target.triple}", *target.llc_flags, *flags, "-o", "-"]
    done = run_tool(*command, stdin=GLOBALS + FIRST + module, check=False)
    if done.returncode == 0:
        found = _machine_functions(done.stdout) if flags else _assembly_functions(done.stdout)
        return [found[number] for number in numbers]
    if len(snippets) == 1:
        return [None]
    half = len(snippets) // 2
    return [
        code
        for part in (snippets[:half], snippets[half:])
        for code in compile_each(target, part, *flags)
    ]


def _assembly_functions(assembly):
    pattern = r"(\S+) -- Begin function f_(\d+)\n(.*?)-- End function"
    return {
        number: " ".join(NUMBERED.sub(r"\1", re.sub(re.escape(comment) + ".*", "", body)).split())
        for comment, number, body in re.findall(pattern, assembly, re.DOTALL)
    }


def _machine_functions(mir):
    return dict(re.findall(r"^name: +f_(\d+)\n(.*?)^\.\.\.", mir, re.DOTALL | re.MULTILINE))


def locations(machine_function):
    """The registers and the stack words that a function's arguments and result use."""
    # SystemZ names a register's halves r2l and r2d.
    arguments = re.findall(r"- \{ reg: '\$(\w+?)(?:(?<=\d)[ld])?'", machine_function)
    fixed = machine_function.partition("fixedStack:")[2].partition("\nstack:")[0]
    stack = [
        range(int(offset), int(offset) + int(size))
        for offset, size in re.findall(r"offset: (-?\d+), size: (\d+)", fixed)
    ]
    return arguments, stack
