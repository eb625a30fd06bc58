"""Read an instruction that has a line to itself, by remembering lines that differ only in names.

Every form is first read by `parse_instruction`, so the two cannot disagree.
"""

import re
from typing import NamedTuple

from attrlint.ir.model import Call, Instruction, Operand
from attrlint.ir.text.instructions import parse_instruction
from attrlint.ir.text.source import Source, is_portable
from attrlint.ir.text.tokens import Tokens
from attrlint.model.regexes import regex

_NAME = r"%[-a-zA-Z0-9_.$]++"
# A named type that comes first looks like an operand, so it is kept with the opcode. What follows
# the line must begin a statement, or the instruction might go on.
_LINE = regex(
    rf"""\s*+(?:(?P<name>{_NAME})\ =\ )?
    (?P<head>(?:getelementptr|load|alloca)[a-z\ ]*+{_NAME}|)
    (?P<rest>[a-z,][^\n!]*+)
    (?:!dbg\ (?P<debug>![0-9]++)|![a-z][\w.]*+\ ![0-9]++|(?<=[0-9]),\ )*
    (?=\ *+\n\s*+(?:{_NAME}\ =|[-\w.$]++:|\}}|\#dbg_|
        (?:store|br|ret|call|tail|switch|invoke)\ ))""",
    re.ASCII | re.VERBOSE,
)
_OPERAND = regex(rf" ({_NAME})(?=[,)]| to | \]| *+\Z)")
_MEMO_LIMIT = 1 << 16


class _Form(NamedTuple):
    example: Instruction
    # From the end of `%name = ` to the opcode.
    opcode_offset: int
    # The index of each operand that is a local, with that of its name among those in the line.
    locals: tuple[tuple[int, int], ...]
    # The same indices for its labels.
    labels: tuple[int, ...]


_forms: dict[tuple[str, ...], _Form] = {}


def read_instruction(source: Source, start: int) -> tuple[Instruction, int]:
    """The instruction that starts at an offset, with its `%name =`, and where it ends."""
    line = _LINE.match(source.text, start)
    if line is None:
        return _parse(source, start)
    name, head, rest, debug = line.groups("")
    pieces = _OPERAND.split(rest)
    names, key = pieces[1::2], (head, *pieces[::2])
    form = _forms.get(key)
    if form is None:
        found, end = _parse(source, start)
        if is_portable(rest) and line.start() < end <= line.end():
            _remember(key, found, found.offset - line.start("head"), names)
        return found, end
    opcode, _, _, shared, types, flags, _, _, call, callee = form.example
    operands, offset = list(shared), line.start("head") + form.opcode_offset
    for index, place in form.locals:
        operands[index] = Operand(shared[index].type, names[place])
    call = call and Call(call.callee, call.shape, offset)
    labels = tuple([names[place] for place in form.labels]) if form.labels else ()
    found = Instruction(
        opcode, name, offset, tuple(operands), types, flags, labels, debug, call, callee
    )
    return found, line.end()


def _parse(source: Source, start: int) -> tuple[Instruction, int]:
    tokens = Tokens(source, start)
    return parse_instruction(tokens), tokens.end


def _remember(key: tuple[str, ...], found: Instruction, offset: int, names: list[str]) -> None:
    """Keep a form, if the names in its line are just its operands and labels."""
    indices = [index for index, operand in enumerate(found.operands) if operand.value[0] == "%"]
    # Labels come last, except that a `phi` has one after each operand.
    places = [n + index if found.opcode == "phi" else n for n, index in enumerate(indices)]
    labels = tuple(sorted(set(range(len(names))) - set(places)))
    expected = [*(found.operands[index].value for index in indices), *found.labels]
    if len(names) == len(expected) and [names[n] for n in (*places, *labels)] == expected:
        if len(_forms) > _MEMO_LIMIT:
            _forms.clear()
        _forms[key] = _Form(found, offset, tuple(zip(indices, places, strict=True)), labels)
