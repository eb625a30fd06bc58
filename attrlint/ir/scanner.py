"""Find every function header, call and alias in a module.

A large program has few distinct signatures. So each site's line is cut out, its names and operands
are erased in bulk, and the parser runs only on a line that looks new.
"""

import re
from collections import defaultdict
from itertools import chain, count, islice
from operator import attrgetter

from attrlint.ir import words
from attrlint.ir.model import Alias, CallGroup, Function, Shape
from attrlint.ir.signatures import global_name, parse_signature, recognise, shared_shape
from attrlint.ir.source import BLANK, NAME, Source, find_all, keyword, unquote
from attrlint.ir.tokens import Tokens

# The rest of the line up to its last parenthesis; bounded, as a module can be one long line.
_LINE_LIMIT = 2000
_LINE = rf"([^\n]{{0,{_LINE_LIMIT}}}\))"
_HEADER = rf"(?=(?: ![a-z_.]+ ![0-9]+)*([^@\n]{{0,500}})@({NAME})(?=\(){_LINE}|)"
_HEADERS = {word: re.compile(keyword(word) + _HEADER, re.ASCII) for word in ("define", "declare")}
_CALL = re.compile(rf"call(?<![-\w.$%@!#^]call)(?:br)?+(?=[ \t\r\n{{<\[%])(?={_LINE}|)", re.ASCII)
_INVOKE = re.compile(rf"{keyword('invoke')}(?={_LINE}|)", re.ASCII)
# An operand follows a type or an attribute, and ends its argument.
_AFTER_TYPE = r'(?<=[\w)*>}\]"] .)'
_PARAMETER_NAME = re.compile(rf"%{_AFTER_TYPE}{NAME}(?=[,)])", re.ASCII)
_OPERAND = re.compile(rf' [%@0-9]{_AFTER_TYPE}(?:[-\w.$]*+|"[^"]*")(?=[,)])', re.ASCII)
_CALLEE = re.compile(rf" ([%@]{NAME})\(")
_ALIAS = re.compile(keyword("alias"), re.ASCII)
_ALIAS_NAME = re.compile(rf"@({NAME}){BLANK}*=([^=]*)")

_BATCH = 1 << 10
_MEMO_LIMIT = 1 << 16
_known_headers: dict[tuple[str, str], tuple[Shape, str]] = {}
_known_calls: dict[tuple[str, str], Shape] = {}


def scan_functions(source: Source) -> list[Function]:
    """Declarations and definitions in source order."""
    if len(_known_headers) > _MEMO_LIMIT:
        _known_headers.clear()
    functions = []
    for word, pattern in _HEADERS.items():
        is_definition = word == "define"
        matches = list(source.statements(word, pattern))
        lists = [match[3] or "" for match in matches]
        if is_definition and matches:
            lists = _PARAMETER_NAME.sub("%", "\n".join(lists)).split("\n")
        for match, params in zip(matches, lists, strict=True):
            known = _known_headers.get((match[1], params))
            if not known and params and (known := recognise(word + match[1][:-1], params[1:-1])):
                _known_headers[match[1], params] = known
            if known:
                name = unquote(match[2])
            else:
                shape, linkage, detail = parse_signature(source, match.start())
                name, known = global_name(detail.callee) or "", (shape, linkage)
                if detail.callee_span.end == match.end(2) and detail.end <= match.end(3):
                    _known_headers[match[1], params] = known
            functions.append(Function(name, known[0], match.start(), known[1], is_definition))
    functions.sort(key=attrgetter("offset"))
    return functions if all(map(attrgetter("name"), functions)) else _number_unnamed(functions)


def _number_unnamed(functions: list[Function]) -> list[Function]:
    """`@""` has no name, so calls refer to it by the next free number."""
    taken = {function.name for function in functions}
    free = (str(number) for number in count() if str(number) not in taken)
    return [each if each.name else each._replace(name=next(free)) for each in functions]


def plain_header(source: Source, definition: Function) -> tuple[tuple[str, ...], int] | None:
    """The parameters' names and the body's start, if the header is one line as LLVM prints it."""
    text, start = source.text, definition.offset
    end = text.find("\n", start, start + _LINE_LIMIT)
    header = text[start : max(start, end)]
    if not header.endswith(" {") or header.count("{") > 1 or " pr" in header or '"' in header:
        return None
    names = tuple(_PARAMETER_NAME.findall(header))
    return (names, end) if len(names) == len(definition.shape.params) else None


def scan_calls(source: Source, functions: dict[str, Function]) -> tuple[list[CallGroup], set[int]]:
    """The calls, and the offsets of those that are not plainly written on one line."""
    irregular: set[int] = set()
    if len(_known_calls) > _MEMO_LIMIT:
        _known_calls.clear()
    groups: dict[tuple[str | None, Shape], list[int]] = {}
    for line, offsets in _call_lines(source.text).items():
        if guess := _CALLEE.search(line):
            key = (line[: guess.start()], line[guess.end() :])
            if shape := _known_calls.get(key) or _learn_call(source, offsets[0], key):
                name = guess[1]
                callee = unquote(name[1:]) if name[0] == "@" else None
                known = groups.setdefault((callee, shape), offsets)
                if known is not offsets:
                    known += offsets
                continue
        irregular.update(offsets)
        for offset in offsets:
            shape, _, detail = parse_signature(source, offset)
            groups.setdefault((global_name(detail.callee), shape), []).append(offset)
    return [
        CallGroup(
            callee,
            _modern(shape, functions.get(callee or "")) if shape.result.type.members else shape,
            sorted(offsets),
        )
        for (callee, shape), offsets in groups.items()
    ], irregular


def scan_aliases(source: Source) -> dict[str, Alias]:
    text = source.text
    aliases, done = {}, 0
    for match in source.statements("alias", _ALIAS):
        offset = text.rfind("@", done, match.start())
        named = offset >= 0 and _ALIAS_NAME.fullmatch(text, offset, match.start())
        done = match.end()
        if not named:
            raise source.error("`alias` has no name", match.start())
        linkage = next((w for w in named[2].split() if w in words.LINKAGES), "external")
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


def _call_lines(text: str) -> dict[str, list[int]]:
    """Calls, grouped by their line without its operands."""
    found = chain(_CALL.finditer(text), find_all("invoke", _INVOKE, text))
    lines = defaultdict(list)
    while matches := list(islice(found, _BATCH)):
        erased = _OPERAND.sub(" %", "\n".join([match[1] or "" for match in matches])).split("\n")
        for line, offset in zip(erased, map(re.Match.start, matches), strict=True):
            lines[line].append(offset)
    return lines


def _learn_call(source: Source, offset: int, key: tuple[str, str]) -> Shape | None:
    """Remember a line's shape, provided that the line holds the whole call and names its callee."""
    if known := recognise(f"call{key[0]}", key[1][:-1]):
        _known_calls[key] = known[0]
        return known[0]
    shape, _, detail = parse_signature(source, offset)
    guess = _CALLEE.search(source.text, offset, detail.end)
    is_cut = detail.end - offset > _LINE_LIMIT or "\n" in source.text[offset : detail.end]
    if is_cut or not guess or guess.span(1) != detail.callee_span:
        return None
    _known_calls[key] = shape
    return shape


def _modern(call: Shape, callee: Function | None) -> Shape:
    """LLVM 3.6 and older write the callee's pointer type where later versions write the result."""
    written = call.result.type
    if not (callee and written.kind == "ptr" and written.members):
        return call
    pointee = written.members[0]
    if pointee.kind != "function" or pointee.members[0] != callee.shape.result.type:
        return call
    fixed = min(len(pointee.members) - 1, len(call.params))
    result = call.result._replace(type=pointee.members[0])
    return shared_shape(call.convention, result, call.params, fixed, pointee.flagged)
