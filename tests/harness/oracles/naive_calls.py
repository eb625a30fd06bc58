"""Calls of C prototypes as young front ends write them: scalars rightly, and structs in one way."""

import re
from typing import NamedTuple

from oracles.running_calls import Array, Record, Scalar, header, random_prototypes, run_calls
from support import check, serious

from attrlint.ir.layout import parse_layout, round_up
from attrlint.targets import find_target

# aggregate: as a first-class struct. byval: always in memory. integer: as one integer of its size.
# words: as an array of them. pointer: as an integer up to 8 bytes, else by its address.
# classes: by x86-64's classes. doubles: the same, with `double` for any floats. fields: one by one.
WAYS = ("aggregate", "byval", "integer", "words", "pointer", "classes", "doubles", "fields")


class Outcome(NamedTuple):
    declaration: str
    arrived: bool
    # Of attrlint's errors and warnings on it.
    severities: list
    # It arrived, but no longer does at `-O0`, which leaves other things in spare registers.
    is_lucky: bool


def outcomes(machine, rng, count, folder):
    """Run calls in each way by turns, and check them against their header."""
    prototypes = random_prototypes(rng, count)
    ir = FrontEnd(machine.triple).module(prototypes, [WAYS[n % len(WAYS)] for n in range(count)])
    (folder / "calls.ll").write_text(ir)
    (folder / "api.h").write_text(header(prototypes))
    # `byval` on SystemZ has a rule of its own, which does not depend on the callee.
    rules = "--select=abi", "--ignore=unsupported-attribute"
    report = check(folder / "calls.ll", "--header", folder / "api.h", *rules)
    assert (report["errors"], report["uncompared"]) == ([], [])
    severities = [[] for _ in prototypes]
    for finding in serious(report["findings"]):
        severities[int(finding["symbol"].removeprefix("f_"))].append(finding["severity"])
    arrived = again = run_calls(machine, prototypes, ir, folder)
    if any(right and "error" in found for right, found in zip(arrived, severities, strict=True)):
        again = run_calls(machine, prototypes, ir, folder, "-O0")
    is_lucky = [first and not second for first, second in zip(arrived, again, strict=True)]
    declarations = re.findall(r"^declare .*", ir, re.MULTILINE)
    return list(map(Outcome, declarations, arrived, severities, is_lucky))


class FrontEnd:
    def __init__(self, triple):
        self.triple = triple
        self.target = find_target(triple)
        self.layout = parse_layout(self.target.layout)

    def module(self, prototypes, ways):
        calls = (self._call(each, way) for each, way in zip(prototypes, ways, strict=True))
        return f'target triple = "{self.triple}"\n@got = external global i8\n' + "".join(calls)

    def _call(self, prototype, way):
        number, result, params = prototype
        declared, body, arguments = [], [], []
        returned = self._returned(result, way)
        if result and not returned:
            arguments.append((f"ptr sret({self._type(result)})", "@got"))
        for n, of in enumerate(params):
            sent = f"@sent_{number}_{n}"
            declared.append(f"{sent} = external global {self._type(of)}, align 16")
            arguments += self._arguments(of, way, sent, f"%a{n}", body)
        kinds = [kind for kind, _ in returned]
        kind = kinds[0] if len(kinds) == 1 else f"{{ {', '.join(kinds)} }}" if kinds else "void"
        head = f"{self._extension(result, self.target.c_results)} {kind} @f_{number}".strip()
        listed = ", ".join(" ".join(argument) for argument in arguments)
        body.append(f"{'%r = ' if kinds else ''}call {head}({listed})")
        for n, (part, offset) in enumerate(returned):
            if len(kinds) > 1:
                body.append(f"%r{n} = extractvalue {kind} %r, {n}")
            value = f"%r{n}" if len(kinds) > 1 else "%r"
            body.append(f"store {part} {value}, ptr {_at('@got', offset)}, align 1")
        declared.append(f"declare {head}({', '.join(kind for kind, _ in arguments)})")
        lines = "".join(f"  {line}\n" for line in (*body, "ret void"))
        return "\n".join(declared) + f"\ndefine void @call_{number}() nounwind {{\n{lines}}}\n"

    def _arguments(self, of, way, sent, name, body):
        """The type and the operand of each; `body` gets the instructions that make them."""
        pieces, whole = self._pieces(of, way), self._type(of)
        if pieces:
            extension = self._extension(of, self.target.c_arguments)
            for n, (kind, offset) in enumerate(pieces):
                body.append(f"{name}.{n} = load volatile {kind}, ptr {_at(sent, offset)}, align 1")
                yield f"{kind} {extension}".strip(), f"{name}.{n}"
        elif way == "pointer":
            # On the stack, the copy could lie just where the callee looks for the value.
            yield "ptr", sent
        else:
            yield f"ptr byval({whole})", sent

    def _returned(self, of, way):
        return self._pieces(of, "aggregate" if way == "fields" else way) if of else []

    def _pieces(self, of, way):
        """The type and offset of each value that carries it; none if it stays in memory."""
        size, word = self._extent(of)[0], self.target.word
        if isinstance(of, Scalar) or way == "aggregate":
            return [(self._type(of), 0)]
        if way == "integer" or (way == "pointer" and size <= 8):
            return [(f"i{8 * size}", 0)]
        if way == "words":
            return [(f"[{round_up(size, word) // word} x i{8 * word}]", 0)]
        if way == "fields":
            return [(leaf.ir, offset) for leaf, offset in self._leaves(of, 0)]
        if way in ("classes", "doubles") and size <= 16:
            return [(self._class(of, at, size, way), at) for at in range(0, size, 8)]
        return []

    def _class(self, of, at, size, way):
        kinds = [leaf.ir for leaf, offset in self._leaves(of, 0) if at <= offset < at + 8]
        if not set(kinds) <= {"float", "double"}:
            return "i64" if way == "doubles" else f"i{8 * min(size - at, 8)}"
        if way == "doubles" or not kinds:
            return "double"
        return kinds[0] if len(kinds) == 1 else "<2 x float>"

    def _extension(self, of, widths):
        is_extended = isinstance(of, Scalar) and of.sign and int(of.ir[1:]) in widths
        return of.sign if is_extended else ""

    def _type(self, of):
        if isinstance(of, Array):
            return f"[{of.count} x {of.element.ir}]"
        if isinstance(of, Record):
            return f"{{ {', '.join(map(self._type, _members(of)))} }}"
        return of.ir

    def _extent(self, of):
        """Its size and alignment."""
        if isinstance(of, Array):
            size, align = self._extent(of.element)
            return size * of.count, align
        if isinstance(of, Record):
            align = max(self._extent(member)[1] for member in of.members)
            last, offset = list(self._placed(of))[-1]
            return round_up(offset + self._extent(last)[0], align), align
        if of.ir == "ptr":
            return self.layout.pointer_bits() // 8, self.layout.pointer_align()
        bits = {"float": 32, "double": 64}.get(of.ir) or int(of.ir[1:])
        return bits // 8, (self.layout.int_align if of.sign else self.layout.float_align)(bits)

    def _placed(self, record):
        end = 0
        for member in _members(record):
            size, align = self._extent(member)
            yield member, round_up(end, align)
            end = round_up(end, align) + size

    def _leaves(self, of, at):
        if isinstance(of, Array):
            size = self._extent(of.element)[0]
            yield from ((of.element, at + n * size) for n in range(of.count))
        elif isinstance(of, Record):
            for member, offset in self._placed(of):
                yield from self._leaves(member, at + offset)
        else:
            yield of, at


def _members(record):
    return record.members[:1] if record.is_union else record.members


def _at(symbol, offset):
    return f"getelementptr (i8, ptr {symbol}, i32 {offset})" if offset else symbol
