"""Find every function header and alias in a module.

A large program has few distinct signatures. So each site's line is cut out, its names and operands
are erased in bulk, and the parser runs only on a line that looks new.
"""

import re
from itertools import count
from operator import attrgetter

from attrlint.ir import words
from attrlint.ir.model import Alias, Function, Shape, records
from attrlint.ir.text.signatures import parse_signature, recognise
from attrlint.ir.text.source import (
    AFTER_KEYWORD,
    BLANK,
    NAME,
    Source,
    is_portable,
    keyword,
    unquote,
)
from attrlint.ir.text.tokens import Tokens
from attrlint.ir.values import global_name
from attrlint.model.regexes import regex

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
    """`@""` has no name, so calls refer to it by the next free number."""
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
