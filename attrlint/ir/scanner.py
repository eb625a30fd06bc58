"""Find every function header, call and alias in a module.

A large program has few distinct signatures. So each site's line is cut out, its names and operands
are erased in bulk, and the parser runs only on a line that looks new.
"""

import re
from collections import defaultdict
from itertools import count

from attrlint.ir import words
from attrlint.ir.model import Alias, CallGroup, Function, Shape
from attrlint.ir.signatures import global_name, parse_signature, shared_shape
from attrlint.ir.source import BLANK, NAME, Source, keyword, unquote
from attrlint.ir.tokens import Tokens

# The rest of the line up to its last parenthesis; bounded, as a module can be one long line.
_LINE = r"([^\n]{0,2000}\))"
_HEADER = rf"(?=(?: ![a-z_.]+ ![0-9]+)*([^@\n]{{0,500}})@({NAME})(?=\(){_LINE}|)"
_DEFINE = re.compile(keyword("define") + _HEADER, re.ASCII)
_DECLARE = re.compile(keyword("declare") + _HEADER, re.ASCII)
_CALLS = {
    word: re.compile(rf"{keyword(word)}(?={_LINE}|)", re.ASCII) for word in sorted(words.CALLS)
}
_AFTER_TYPE = r" (?<=[\w)*>}\]\"] )"
_PARAMETER_NAME = re.compile(rf"{_AFTER_TYPE}%{NAME}(?=[,)])", re.ASCII)
_OPERAND = re.compile(
    rf"{_AFTER_TYPE}(?:[%@]{NAME}|-?[0-9][-+.\w]*|null|true|false|undef|poison)(?=[,)])", re.ASCII
)
_CALLEE = re.compile(rf" ([%@]{NAME})\(")
_ALIASES = {word: re.compile(keyword(word), re.ASCII) for word in ("alias", "ifunc")}
_ALIAS_NAME = re.compile(rf"@({NAME}){BLANK}*=([^=]*)")

_MEMO_LIMIT = 1 << 16
_known_headers: dict[tuple[str, str], tuple[Shape, str]] = {}
_known_calls: dict[tuple[str, str], Shape] = {}


def scan_functions(source: Source) -> list[Function]:
    """Declarations and definitions in source order."""
    if len(_known_headers) > _MEMO_LIMIT:
        _known_headers.clear()
    functions = []
    for pattern, is_definition in ((_DEFINE, True), (_DECLARE, False)):
        matches = list(pattern.finditer(source.text))
        lists = [match[3] or "" for match in matches]
        if is_definition and matches:
            lists = _PARAMETER_NAME.sub("%", "\n".join(lists)).split("\n")
        for match, params in zip(matches, lists, strict=True):
            known = _known_headers.get((match[1], params))
            if known:
                name = unquote(match[2])
            else:
                shape, linkage, detail = parse_signature(source, match.start())
                name, known = global_name(detail.callee) or "", (shape, linkage)
                if detail.callee_span.end == match.end(2) and detail.end <= match.end(3):
                    _known_headers[match[1], params] = known
            functions.append(Function(name, known[0], match.start(), known[1], is_definition))
    functions.sort(key=lambda function: function.offset)
    return _number_unnamed(functions) if '@""' in source.text else functions


def _number_unnamed(functions: list[Function]) -> list[Function]:
    """`@""` has no name, so calls refer to it by the next free number."""
    taken = {function.name for function in functions}
    free = (str(number) for number in count() if str(number) not in taken)
    return [each if each.name else each._replace(name=next(free)) for each in functions]


def scan_calls(source: Source, functions: dict[str, Function]) -> list[CallGroup]:
    if len(_known_calls) > _MEMO_LIMIT:
        _known_calls.clear()
    groups: defaultdict[tuple[str | None, Shape], list[int]] = defaultdict(list)
    for line, matches in _call_lines(source.text).items():
        guess = _CALLEE.search(line)
        if guess:
            key = (line[: guess.start()], line[guess.end() :])
            shape = _known_calls.get(key) or _learn_call(source, matches[0], key)
            if shape:
                callee = unquote(guess[1][1:]) if guess[1][0] == "@" else None
                groups[callee, shape] += [match.start() for match in matches]
                continue
        for match in matches:
            shape, _, detail = parse_signature(source, match.start())
            groups[global_name(detail.callee), shape].append(match.start())
    return [
        CallGroup(callee, _modern(shape, functions.get(callee or "")), sorted(offsets))
        for (callee, shape), offsets in groups.items()
    ]


def whole_call_line(text: str, offset: int) -> str:
    """The line of the call at an offset, for a quick look; empty if its arguments run on."""
    line = text[offset : max(text.find("\n", offset, offset + 2000), offset)]
    callee = _CALLEE.search(line)
    rest = line[callee.start() :] if callee else "("
    return line if rest.count("(") == rest.count(")") else ""


def scan_aliases(source: Source) -> dict[str, Alias]:
    text = source.text
    aliases = {}
    for word, pattern in _ALIASES.items():
        for match in pattern.finditer(text) if word in text else ():
            offset = text.rfind("@", 0, match.start())
            named = _ALIAS_NAME.fullmatch(text, max(offset, 0), match.start())
            if not named:
                raise source.error(f"`{word}` has no name", match.start())
            linkage = next((w for w in named[2].split() if w in words.LINKAGES), "external")
            tokens = Tokens(source, match.end())
            # LLVM 3.5 and older write the linkage after the keyword.
            if tokens.token in words.LINKAGES:
                linkage = tokens.take()
            target = _aliasee(tokens) if word == "alias" else None
            aliases[unquote(named[1])] = Alias(unquote(named[1]), target, linkage, offset)
    return aliases


def _aliasee(tokens: Tokens) -> str | None:
    if tokens.token not in words.EXPRESSIONS:
        tokens.type()
        if tokens.accept(",") and tokens.token not in words.EXPRESSIONS:
            tokens.type()
    return global_name(tokens.value())


def _call_lines(text: str) -> dict[str, list[re.Match[str]]]:
    """Calls, grouped by their line without its operands."""
    matches = [
        match
        for word, pattern in _CALLS.items()
        if word in text
        for match in pattern.finditer(text)
    ]
    erased = _OPERAND.sub("%", "\n".join([match[1] or "" for match in matches])).split("\n")
    lines = defaultdict(list)
    for line, match in zip(erased, matches, strict=False):
        lines[line].append(match)
    return lines


def _learn_call(source: Source, match: re.Match[str], key: tuple[str, str]) -> Shape | None:
    """Remember a line's shape, provided that the line holds the whole call and names its callee."""
    shape, _, detail = parse_signature(source, match.start())
    guess = _CALLEE.search(source.text, match.start(), detail.end)
    if not guess or guess.span(1) != detail.callee_span or detail.end > match.end(1):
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
