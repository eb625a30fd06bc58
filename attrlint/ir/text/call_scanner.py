"""Find every call in a module, in bulk, as `scanner` finds headers."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import NamedTuple

from attrlint.ir.model import CallGroup, Function, Shape, shared_shape
from attrlint.ir.text.scanner import AFTER_TYPE, LINE, LINE_LIMIT
from attrlint.ir.text.signatures import parse_signature, recognise
from attrlint.ir.text.source import (
    AFTER_KEYWORD,
    NAME,
    NAME_CHARACTER,
    Source,
    is_portable,
    keyword,
    unquote,
)
from attrlint.ir.values import global_name
from attrlint.model.regexes import regex

# After a digit the word may be the end of a name, so its line is left empty for a closer look.
_CALL = regex(
    rf"call(?<![-a-zA-Z_.$%@!#^]call)(?:(?<=[0-9]call)(?:br)?{AFTER_KEYWORD}|"
    rf"(?:br)?{AFTER_KEYWORD}(?={LINE}|))"
)
_INVOKE = regex(rf"{keyword('invoke')}(?:(?<=[0-9]invoke)|(?={LINE}|))")
_OPERAND = regex(rf' [%@0-9]{AFTER_TYPE}(?:{NAME_CHARACTER}*+|"[^"]*")(?=[,)])')
_CALLEE = regex(rf" ([%@]{NAME})\(")
_EMPTY_VALUES = frozenset({"null", "undef", "poison"})

_BATCH = 1 << 10
_MEMO_LIMIT = 1 << 16

# The offsets of the calls, by their line without its operands.
CallLines = dict[str, list[int]]
# A callee and a shape.
_Key = tuple[str | None, Shape]
# The arguments that are `null`, `undef` or `poison`, each after its position.
_Empties = tuple[tuple[int, str], ...]
# By a line without its operands.
_known_lines: dict[str, tuple[_Key, _Empties]] = {}
# By the text on either side of the callee.
_known_shapes: dict[tuple[str, str], tuple[Shape, _Empties]] = {}


class Scanned(NamedTuple):
    groups: list[CallGroup]
    # The offsets of those that are not plainly written on one line.
    irregular: set[int]
    with_empties: list[tuple[CallGroup, _Empties]]


def call_lines(source: Source) -> CallLines:
    found = chain(_search(source.text, "call", _CALL), _search(source.text, "invoke", _INVOKE))
    lines = defaultdict(list)
    while matches := list(islice(found, _BATCH)):
        erased = _OPERAND.sub(" %", "\n".join([match[1] or "" for match in matches])).split("\n")
        for line, offset in zip(erased, map(re.Match.start, matches), strict=True):
            lines[line].append(offset)
    return lines


def scan_calls(source: Source, lines: CallLines, functions: dict[str, Function]) -> Scanned:
    if len(_known_lines) > _MEMO_LIMIT:
        _known_lines.clear()
        _known_shapes.clear()
    irregular: set[int] = set()
    with_empties: list[tuple[_Key, list[int], _Empties]] = []
    by_key: dict[_Key, list[int]] = {}
    for line, offsets in lines.items():
        if known := _known_lines.get(line) or _learn_line(source, offsets[0], line):
            key, empties = known
            if empties:
                with_empties.append((key, offsets.copy(), empties))
            if (earlier := by_key.setdefault(key, offsets)) is not offsets:
                earlier += offsets
            continue
        irregular.update(offsets)
        for offset in filter(source.starts_token, offsets):
            shape, _, detail = parse_signature(source, offset)
            key = global_name(detail.callee), shape
            by_key.setdefault(key, []).append(offset)
            if empties := _empties(detail.operands):
                with_empties.append((key, [offset], empties))
    groups = [_group(key, offsets, functions) for key, offsets in by_key.items()]
    passing = [(_group(key, offsets, functions), empties) for key, offsets, empties in with_empties]
    return Scanned(groups, irregular, passing)


def _group(key: _Key, offsets: list[int], functions: dict[str, Function]) -> CallGroup:
    callee, shape = key
    if shape.result.type.members:
        shape = _modern(shape, functions.get(callee or ""))
    return CallGroup(callee, shape, sorted(offsets))


def _search(text: str, word: str, pattern: re.Pattern[str]) -> Iterable[re.Match[str]]:
    """A pattern's matches from the first definition to the last use of a word."""
    first = text.find("define")
    last = text.rfind(word, first) if first >= 0 else -1
    return pattern.finditer(text, first, last + 2 * LINE_LIMIT) if last >= 0 else ()


def _learn_line(source: Source, offset: int, line: str) -> tuple[_Key, _Empties] | None:
    guess = _CALLEE.search(line)
    if guess is None:
        return None
    around, name = (line[: guess.start()], line[guess.end() :]), guess[1]
    known = _known_shapes.get(around) or _learn_shape(source, offset, around)
    if known is None:
        return None
    callee = unquote(name[1:]) if name[0] == "@" else None
    found = _known_lines[line] = (callee, known[0]), known[1]
    return found


def _learn_shape(
    source: Source, offset: int, around: tuple[str, str]
) -> tuple[Shape, _Empties] | None:
    """Remember a line's shape, provided that the line holds the whole call and names its callee."""
    head, arguments = around
    # In `align 4null`, what was erased is more than an operand.
    if not is_portable(head + arguments) or "align %" in head or "align %" in arguments:
        return None
    if known := recognise(f"call{head}", arguments[:-1]):
        operands = [piece.rpartition(" ")[2] for piece in arguments[:-1].split(", ")]
        _known_shapes[around] = known[0], _empties(operands)
        return _known_shapes[around]
    shape, _, detail = parse_signature(source, offset)
    guess = _CALLEE.search(source.text, offset, detail.end)
    is_cut = detail.end - offset > LINE_LIMIT or "\n" in source.text[offset : detail.end]
    if is_cut or not guess or guess.span(1) != detail.callee_span:
        return None
    _known_shapes[around] = shape, _empties(detail.operands)
    return _known_shapes[around]


def _empties(operands: Sequence[str]) -> _Empties:
    if _EMPTY_VALUES.isdisjoint(operands):
        return ()
    return tuple((n, operand) for n, operand in enumerate(operands, 1) if operand in _EMPTY_VALUES)


def _modern(call: Shape, callee: Function | None) -> Shape:
    """A call's shape, given that LLVM 3.6 and older write the callee's type for the result's."""
    written = call.result.type
    if not (callee and written.kind == "ptr" and written.members):
        return call
    pointee = written.members[0]
    if pointee.kind != "function" or pointee.members[0] != callee.shape.result.type:
        return call
    fixed = min(len(pointee.members) - 1, len(call.params))
    result = call.result._replace(type=pointee.members[0])
    return shared_shape(call.convention, result, call.params, fixed, pointee.flagged)
