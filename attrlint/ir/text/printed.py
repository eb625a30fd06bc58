"""Read an instruction that has a line to itself, by remembering lines that differ in operands.

Every form is first read by `parse_instruction`, so the two cannot disagree.
"""

import re
from typing import NamedTuple

from attrlint.ir.model import Call, Instruction, Operand
from attrlint.ir.text.instructions import parse_instruction
from attrlint.ir.text.source import Source, is_portable
from attrlint.ir.text.tokens import Tokens
from attrlint.support.regexes import regex

_NAME = r"[-a-zA-Z0-9_.$]++"
# A named type that comes first looks like an operand, so it is kept with the opcode. What follows
# the line must begin a statement, or the instruction might go on.
_LINE = regex(
    rf"""\s*+(?:(?P<name>%{_NAME})\ =\ )?
    (?P<head>(?:getelementptr|load|alloca)[a-z\ ]*+%{_NAME}|)
    (?P<rest>[a-z,][^\n!]*+)
    (?:!dbg\ (?P<debug>![0-9]++)|![a-z][\w.]*+\ ![0-9]++|(?<=[0-9]),\ )*
    (?=\ *+\n\s*+(?:%{_NAME}\ =|{_NAME}:|\}}|\#dbg_|
        (?:store|br|ret|call|tail|switch|invoke|resume|unreachable)\s))""",
    re.ASCII | re.VERBOSE,
)
_OPERAND = regex(
    rf" ([%@]{_NAME}(?=\()|(?:[%@]{_NAME}|(?<!align )(?:0|-?[1-9][0-9]{{0,19}}+))"
    r"(?=[,)]| to | \]| *+\Z))"
)
_MEMO_LIMIT = 1 << 16


class _Form(NamedTuple):
    """How to fill in an example from the words that `_OPERAND` finds in a line."""

    example: Instruction
    # From the end of `%name = ` to the opcode.
    opcode_offset: int
    # The index of each operand that varies, with that of its word.
    operands: tuple[tuple[int, int], ...]
    # The words of its labels, and of its operands of type `i1`.
    labels: tuple[int, ...]
    conditions: tuple[int, ...]


_forms: dict[tuple[str, ...], _Form] = {}


def read_instruction(source: Source, start: int) -> tuple[Instruction, int]:
    """The instruction that starts at an offset, with its `%name =`, and where it ends."""
    line = _LINE.match(source.text, start)
    if line is None:
        return _parse(source, start)
    name, head, rest, debug = line.groups("")
    pieces = _OPERAND.split(rest)
    words, key = pieces[1::2], (head, *pieces[::2])
    form = _forms.get(key)
    # A number of type `i1` is respelled as `true` or `false`.
    if form is None or (form.conditions and any(words[n][0] != "%" for n in form.conditions)):
        found, end = _parse(source, start)
        if is_portable(rest) and line.start("rest") + len(rest.rstrip(", ")) <= end <= line.end():
            _remember(key, found, found.offset - line.start("head"), words)
        return found, end
    opcode, _, _, shared, types, flags, labels, _, call, callee = form.example
    operands, offset = list(shared), line.start("head") + form.opcode_offset
    for index, word in form.operands:
        operands[index] = Operand(shared[index].type, words[word])
    if call:
        callee = words[0]
        call = Call(callee[1:] if callee[0] == "@" else None, call.shape, offset)
    if labels:
        labels = tuple([words[word] for word in form.labels])
    found = Instruction(
        opcode, name, offset, tuple(operands), types, flags, labels, debug, call, callee
    )
    return found, line.end()


def _parse(source: Source, start: int) -> tuple[Instruction, int]:
    tokens = Tokens(source, start)
    return parse_instruction(tokens), tokens.end


def _remember(key: tuple[str, ...], found: Instruction, offset: int, words: list[str]) -> None:
    """Keep a form, if the words of its line are just its callee, operands and labels."""
    values = [operand.value for operand in found.operands]
    indices = [index for index, value in enumerate(values) if _OPERAND.fullmatch(f" {value}")]
    callee = [found.callee] if found.call else []
    # Labels come last, except that a `phi` has one after each operand.
    is_phi = found.opcode == "phi"
    places = [n + (index if is_phi else len(callee)) for n, index in enumerate(indices)]
    labels = tuple(sorted(set(range(len(callee), len(words))) - set(places)))
    expected = [*callee, *(values[index] for index in indices), *found.labels]
    order = (*range(len(callee)), *places, *labels)
    if len(words) == len(expected) == len(order) and [words[n] for n in order] == expected:
        if len(_forms) > _MEMO_LIMIT:
            _forms.clear()
        operands = tuple(zip(indices, places, strict=True))
        conditions = [word for index, word in operands if found.operands[index].type.text == "i1"]
        _forms[key] = _Form(found, offset, operands, labels, tuple(conditions))
