"""Parse one function header or one call.

Sites repeat the same pieces, so the text before the name and each parameter's text are parsed
once and recognised afterwards.
"""

import re
from typing import NamedTuple

from attrlint.ir import words
from attrlint.ir.model import Attribute, Detail, Param, Shape, Span, Type, make_param, shared_shape
from attrlint.ir.text.source import NAME, NAME_CHARACTER, Source, canonical, is_portable
from attrlint.ir.text.tokens import Tokens, is_new_word, starts_type, starts_value
from attrlint.support.regexes import regex

MAX_PARAMETERS = 100_000
# Constants only as LLVM prints them, since any other spelling has to be replaced.
_CONSTANT = r"-?[1-9][0-9]{0,19}+|0|-?[0-9]\.[-+\w]++|0x\w++|null|true|false|undef|poison"
_NUMBER_AS_BOOL = r"i1 [a-z ]*+[-0-9]"

_WORD = r"[^ ,()\n]++(?>\([^()\n]*+\)|)"
_HEAD = regex(rf"([^\n]{{1,300}}?) ([%@]{NAME})\(", re.ASCII)
_ARGUMENT = regex(
    rf"(?!{_NUMBER_AS_BOOL})((?>(?:[^,()\n]*+\([^()\n]*+\))*)[^,()\n]*) "
    rf"([%@]{NAME}|{_CONSTANT})(?:, |(?=\)))",
    re.ASCII,
)
_ARGUMENT_LIST = regex(rf" [%@]{NAME}\(((?>(?:[^()\n]++|\([^()\n]*+\))*))(\)?)")
_PLAIN_OPERAND = regex(rf" ([%@]{NAME_CHARACTER}++|{_CONSTANT})(?:,|\Z)", re.ASCII)
_HAS_NUMBER_AS_BOOL = regex(_NUMBER_AS_BOOL)
_PARAMETER = regex(rf"({_WORD}(?: {_WORD})*?)(?: (%{NAME}))?(?:, |(?=\)))", re.ASCII)
_ERASED = frozenset({"%", "null", "true", "false", "undef", "poison", "-1"})
_PREFIXES = words.GLOBAL_PREFIXES | words.FAST_MATH
# An unknown word before one of these is a flag, and no attribute of the result.
_BEFORE_RESULT = _PREFIXES | words.LINKAGES | words.CONVENTION_NAMES | {"cc"}
_MEMO_LIMIT = 1 << 16


class Parsed(NamedTuple):
    shape: Shape
    linkage: str
    detail: Detail


class _Head(NamedTuple):
    """What comes before the name. Positions count from the keyword."""

    is_call: bool
    linkage: str
    convention: str
    convention_span: Span
    result: Param
    # The function type, where a call spells it out.
    function_type: Type | None
    result_start: int
    end: int


_known_heads: dict[str, _Head] = {}
# Each with the length of its type.
_known_params: dict[str, tuple[Param, int]] = {}


def parse_signature(source: Source, offset: int) -> Parsed:
    """Read from a `define`, `declare`, `call`, `invoke` or `callbr` to the end of its list."""
    head, callee, callee_span, position = parse_head(source, offset)
    extents = [(offset + head.result_start, offset + head.end, offset + head.end)]
    params: list[Param] = []
    operands: list[str] = []
    variadic = False
    text, simple = source.text, (_ARGUMENT if head.is_call else _PARAMETER).match
    while not text.startswith(")", position):
        if len(params) >= MAX_PARAMETERS:
            raise source.error(f"a signature has more than {MAX_PARAMETERS} parameters", offset)
        piece = simple(text, position)
        if piece and (known := _known_params.get(piece[1])):
            params.append(known[0])
            operand = piece[2] or ""
            operands.append(canonical(operand) if '"' in operand else operand)
            extents.append((position, position + known[1], piece.end(2 if operand else 1)))
            position = piece.end()
            continue
        tokens = Tokens(source, position)
        if tokens.accept("..."):
            variadic = not head.is_call
        elif params or tokens.token != ")":
            param, operand, extent = _param(tokens, head.is_call)
            params.append(param)
            operands.append(operand)
            extents.append(extent)
        if tokens.token != ")" and (variadic or not tokens.accept(",")):
            raise tokens.unexpected("`,` or `)`")
        position = tokens.start

    convention_span = Span(offset + head.convention_span.start, offset + head.convention_span.end)
    shape = _shape(head, params, variadic)
    detail = Detail(extents, tuple(operands), callee, callee_span, convention_span, position + 1)
    return Parsed(shape, head.linkage, detail)


def plain_operands(source: Source, offset: int, shape: Shape) -> tuple[str, ...] | None:
    """The operands of a call on one line, if each is a bare name or a simple constant."""
    found = _ARGUMENT_LIST.search(source.text, offset)
    if not (found and found[2]) or "other" in shape.kinds:
        return None
    listed = found[1]
    operands = _PLAIN_OPERAND.findall(listed)
    is_plain = len(operands) == len(shape.params) == listed.count(",") + bool(listed)
    return tuple(operands) if is_plain and not _HAS_NUMBER_AS_BOOL.search(listed) else None


def recognise(head_text: str, listed: str) -> tuple[Shape, str] | None:
    """The shape and linkage of a site made wholly of pieces that have been parsed before.

    `listed` is the parameters without their parentheses, each name or operand erased to `%`.
    """
    head = _known_heads.get(head_text)
    if head is None:
        return None
    pieces = listed.split(", ") if listed else []
    variadic = not head.is_call and pieces[-1:] == ["..."]
    if variadic:
        pieces.pop()
    params = []
    for piece in pieces:
        written, _, operand = piece.rpartition(" ")
        known = _known_params.get(written if operand in _ERASED else "" if head.is_call else piece)
        if known is None:
            return None
        params.append(known[0])
    return _shape(head, params, variadic), head.linkage


def _shape(head: _Head, params: list[Param], variadic: bool) -> Shape:
    fixed = len(params)
    if head.function_type:
        fixed = min(fixed, len(head.function_type.members) - 1)
        variadic = head.function_type.flagged
    return shared_shape(head.convention, head.result, tuple(params), fixed, variadic)


def parse_head(source: Source, offset: int) -> tuple[_Head, str, Span, int]:
    """What precedes the name, the name and its span, and where the parameters start."""
    match = _HEAD.match(source.text, offset)
    head = match and _known_heads.get(match[1])
    if match and head and (head.is_call or match[2][0] == "@"):
        return head, canonical(match[2]), Span(*match.span(2)), match.end()

    tokens = Tokens(source, offset)
    head = _head(tokens, offset)
    start = tokens.start
    if not head.is_call and not tokens.token.startswith("@"):
        raise tokens.unexpected("a function name")
    callee, span = tokens.value(), Span(start, tokens.end)
    tokens.expect("(")
    if len(_known_heads) > _MEMO_LIMIT:
        _known_heads.clear()
    if is_portable(written := source.text[offset : offset + head.end]):
        _known_heads[written] = head
    return head, callee, span, tokens.start


def _head(tokens: Tokens, offset: int) -> _Head:
    is_call = tokens.take() in words.CALLS
    linkage = _prefixes(tokens)
    start = tokens.start
    convention = _convention(tokens)
    convention_span = Span(start - offset, max(start, tokens.end) - offset)
    result_start = tokens.start - offset
    attrs = _result_attributes(tokens)
    written = tokens.type()
    function_type = written if written.kind == "function" else None
    result = make_param(written.members[0] if function_type else written, attrs)
    return _Head(
        is_call, linkage, convention, convention_span, result, function_type, result_start,
        tokens.end - offset,
    )  # fmt: skip


def _param(tokens: Tokens, is_call: bool) -> tuple[Param, str, tuple[int, int, int]]:
    """A parameter, its operand and its extent."""
    start = tokens.start
    of_type, type_end = tokens.type(), tokens.end
    if is_call and of_type.text == "metadata":
        while tokens.token not in (",", ")"):
            tokens.skip_group()
        return Param(of_type), "metadata", (start, type_end, tokens.end)
    attrs = []
    while _starts_attribute(tokens.token) and not (is_call and tokens.at_new_argument()):
        attrs.append(tokens.attribute())
    param = make_param(of_type, attrs)
    if len(_known_params) > _MEMO_LIMIT:
        _known_params.clear()
    if of_type.text != "metadata" and is_portable(
        written := tokens.source.text[start : tokens.end]
    ):
        _known_params[written] = param, type_end - start
    if is_call:
        operand = tokens.typed_value(of_type)
    else:
        operand = canonical(tokens.take()) if tokens.token.startswith("%") else ""
    return param, operand, (start, type_end, tokens.end)


def _prefixes(tokens: Tokens) -> str:
    linkage = "external"
    while True:
        token = tokens.token
        if token in words.LINKAGES:
            linkage = tokens.take()
        elif token in _PREFIXES or (is_new_word(token) and tokens.peek() in _BEFORE_RESULT):
            tokens.take()
        elif token.startswith("!"):
            tokens.take()
            tokens.accept("distinct")
            tokens.value()
        else:
            return linkage


def _convention(tokens: Tokens) -> str:
    token = tokens.token
    if token == "cc":
        tokens.take()
        number = tokens.number()
        return words.CONVENTIONS.get(number, f"cc{number}")
    if token in words.CONVENTION_NAMES or (token.endswith("cc") and token[0].isalpha()):
        name, operand = tokens.attribute()
        name = "win64cc" if name == "x86_64_win64cc" else name
        return name if operand is None else f"{name}({operand})"
    return "ccc"


def _result_attributes(tokens: Tokens) -> list[Attribute]:
    attrs = []
    while not starts_type(tokens.token):
        if tokens.token == "addrspace":
            tokens.address_space()
        elif _starts_attribute(tokens.token):
            attrs.append(tokens.attribute())
        else:
            raise tokens.unexpected("a type")
    return attrs


def _starts_attribute(token: str) -> bool:
    return token in words.PARAMETER_ATTRIBUTES or (
        (token[:1].isalpha() or token[:1] == '"')
        and not starts_value(token)
        and not starts_type(token)
    )
