"""Find a module's functions, aliases and calls, without reading the text between them.

A large program has few distinct signatures. So each site's line is cut out, its names and operands
are erased in bulk, and the parser runs only on a line that looks new.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, count, islice
from operator import attrgetter
from typing import NamedTuple

from attrlint.ir import words
from attrlint.ir.model import Alias, CallGroup, Function, Shape, records, shared_shape
from attrlint.ir.text.signatures import parse_signature, recognise
from attrlint.ir.text.source import (
    AFTER_KEYWORD,
    BLANK,
    NAME,
    NAME_CHARACTER,
    Source,
    is_portable,
    keyword,
    unquote,
)
from attrlint.ir.text.tokens import Tokens
from attrlint.ir.values import global_name
from attrlint.support.regexes import regex

# The rest of the line up to its last parenthesis; bounded, as a module can be one long line.
LINE_LIMIT = 2000
LINE = rf"(.{{0,{LINE_LIMIT}}}\))"
# After the parameters, as LLVM prints it: at most a group, then what can be no attribute.
_GROUP = (
    r"(?: (?:local_)?unnamed_addr)? ?(#[0-9]++|)(?: align [0-9]++)?"
    rf"(?= ?[{{!]| (?:comdat|personality|section) |\n{BLANK}*+(?:declare|define|attributes) )"
)
# After a digit the word may be the end of a name, so the rest is left for a closer look.
_HEADER = regex(
    rf"de(?<![-a-zA-Z_.$%@!#^]de)(fine|clare){AFTER_KEYWORD}(?:(?<=[0-9]define)|(?<=[0-9]declare)|"
    rf"(?=(?>(?: ![a-z_.]+ ![0-9]+)*)([^@\n]{{0,500}}+)@({NAME})(?=\(){LINE}(?:{_GROUP})?|))"
)
# An operand follows a type or an attribute, and ends its argument.
AFTER_TYPE = r'(?<=[a-zA-Z0-9_)*>}\]"] .)'
_PARAMETER_NAME = regex(rf"%{AFTER_TYPE}{NAME}(?=[,)])")
_UNUSUAL_HEADER = regex(r'"| pr(?:efix|ologue)')
_ALIAS = regex(keyword("alias"), re.ASCII)
_ALIAS_NAME = regex(rf"@({NAME}){BLANK}*=([^=]*)")

_MEMO_LIMIT = 1 << 16
# A shape, a linkage, and whether the line's last parenthesis is the one after the parameters.
_Header = tuple[Shape, str, bool]
_known_headers: dict[tuple[str, str, str], _Header] = {}


def scan_functions(source: Source) -> list[Function]:
    """Declarations and definitions in source order."""
    if len(_known_headers) > _MEMO_LIMIT:
        _known_headers.clear()
    matches = list(source.statements(_HEADER))
    lists = _PARAMETER_NAME.sub("%", "\n".join([match[4] or "" for match in matches])).split("\n")
    rows = []
    for match, params in zip(matches, lists, strict=False):
        kind, head, name, _, group = match.groups()
        if known := _known_headers.get((kind, head, params)):
            name = unquote(name) if name[0] == '"' else name
        elif source.starts_token(match.start()):
            name, known = _learn_header(source, match, params)
        else:
            continue
        shape, linkage, is_last = known
        rows.append(
            (name, shape, match.start(), linkage, kind == "fine", group if is_last else None)
        )
    functions = records(Function, rows)
    return functions if all(map(attrgetter("name"), functions)) else _number_unnamed(functions)


def _learn_header(source: Source, match: re.Match[str], params: str) -> tuple[str, _Header]:
    """The name and the rest, which is remembered if the header's line holds all of it."""
    kind, head, name, _, _ = match.groups()
    if params and (known := recognise(f"de{kind}{head.rstrip()}", params[1:-1])):
        header = _known_headers[kind, head, params] = *known, True
        return unquote(name), header
    shape, linkage, detail = parse_signature(source, match.start())
    header = shape, linkage, detail.end == match.end(4)
    is_whole = detail.callee_span.end == match.end(3) and detail.end <= match.end(4)
    if is_whole and is_portable(head + params):
        _known_headers[kind, head, params] = header
    return global_name(detail.callee) or "", header


def _number_unnamed(functions: list[Function]) -> list[Function]:
    """Name each `@""` by the next free number, as the calls to it do."""
    taken = {function.name for function in functions}
    free = (str(number) for number in count() if str(number) not in taken)
    return [
        function if function.name else function._replace(name=next(free)) for function in functions
    ]


def plain_header(source: Source, definition: Function) -> tuple[tuple[str, ...], int] | None:
    """The parameters' names and the body's start, if the header is one line as LLVM prints it."""
    text, start = source.text, definition.offset
    end = text.find("\n", start, start + LINE_LIMIT)
    header = text[start : max(start, end)]
    if not header.endswith(" {") or header.count("{") > 1 or _UNUSUAL_HEADER.search(header):
        return None
    names = tuple(_PARAMETER_NAME.findall(header))
    return (names, end) if len(names) == len(definition.shape.params) else None


def scan_aliases(source: Source) -> dict[str, Alias]:
    text = source.text
    aliases, done = {}, 0
    for match in source.keywords(source.statements(_ALIAS, "alias")):
        offset = text.rfind("@", done, match.start())
        named = offset >= 0 and _ALIAS_NAME.fullmatch(text, offset, match.start())
        done = match.end()
        if not named:
            raise source.error("`alias` has no name", match.start())
        linkage = next((word for word in named[2].split() if word in words.LINKAGES), "external")
        tokens = Tokens(source, match.end())
        # LLVM 3.5 and older write the linkage after the keyword.
        if tokens.token in words.LINKAGES:
            linkage = tokens.take()
        aliases[unquote(named[1])] = Alias(unquote(named[1]), _aliasee(tokens), linkage, offset)
    return aliases


def _aliasee(tokens: Tokens) -> str | None:
    if tokens.token not in words.EXPRESSIONS:
        tokens.type()
        if tokens.accept(",") and tokens.token not in words.EXPRESSIONS:
            tokens.type()
    return global_name(tokens.value())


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
