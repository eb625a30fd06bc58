"""Parse one function header or one call."""

import re
from functools import lru_cache
from typing import NamedTuple

from attrlint.ir import words
from attrlint.ir.model import Attribute, Detail, Param, Shape, Span, Type
from attrlint.ir.source import NAME, Source, canonical, unquote
from attrlint.ir.tokens import Tokens, starts_type, starts_value

_NUMBERED_CONVENTION = re.compile(r"cc[0-9]{1,4}")
_CAST_OF_GLOBAL = re.compile(rf"(?:bitcast|addrspacecast)\b[^@]*(@{NAME})[^@]*")

# Equal shapes become one object, so that checks can remember their verdict on it.
shared_shape = lru_cache(maxsize=1 << 16)(Shape)


class Parsed(NamedTuple):
    shape: Shape
    linkage: str
    detail: Detail


def global_name(operand: str) -> str | None:
    """The global that an operand names, looking through pointer casts."""
    if operand.startswith("@"):
        return operand[2:-1] if operand[1:2] == '"' else operand[1:]
    cast = _CAST_OF_GLOBAL.fullmatch(operand)
    if cast and "getelementptr" not in operand and "inttoptr" not in operand:
        return unquote(cast[1][1:])
    return None


def parse_signature(source: Source, offset: int) -> Parsed:
    """Read from a `define`, `declare`, `call`, `invoke` or `callbr` to the end of its list."""
    tokens = Tokens(source, offset)
    is_call = tokens.take() in words.CALLS
    linkage = _prefixes(tokens)
    start = tokens.start
    convention = _convention(tokens)
    convention_span = Span(start, max(start, tokens.end))

    start = tokens.start
    result_attrs = _result_attributes(tokens)
    type_start = tokens.start
    written_type = tokens.type()
    spans, type_spans = [Span(start, tokens.end)], [Span(type_start, tokens.end)]

    start = tokens.start
    if not is_call and not tokens.token.startswith("@"):
        raise tokens.unexpected("a function name")
    callee = tokens.value()
    callee_span = Span(start, tokens.end)

    params: list[Param] = []
    operands: list[str] = []
    variadic = False
    tokens.expect("(")
    while tokens.token != ")":
        if params and not tokens.accept(","):
            raise tokens.unexpected("`,` or `)`")
        if tokens.accept("..."):
            variadic = not is_call
            break
        start = tokens.start
        param_type = tokens.type()
        type_spans.append(Span(start, tokens.end))
        param, operand = _rest_of_param(tokens, param_type, is_call)
        params.append(param)
        operands.append(operand)
        spans.append(Span(start, tokens.end))
    tokens.expect(")")

    fixed = len(params)
    if written_type.kind == "function":
        fixed, variadic = min(fixed, len(written_type.members) - 1), written_type.flagged
        written_type = written_type.members[0]
    result = make_param(written_type, result_attrs)
    return Parsed(
        shared_shape(convention, result, tuple(params), fixed, variadic),
        linkage,
        Detail(
            tuple(spans),
            tuple(type_spans),
            tuple(operands),
            callee,
            callee_span,
            convention_span,
            tokens.end,
        ),
    )


def make_param(of_type: Type, attrs: list[Attribute]) -> Param:
    return Param(of_type, tuple(attrs), frozenset([attr.name for attr in attrs]))


def _prefixes(tokens: Tokens) -> str:
    linkage = "external"
    while True:
        token = tokens.token
        if token in words.LINKAGES:
            linkage = tokens.take()
        elif token in words.GLOBAL_PREFIXES or token in words.FAST_MATH:
            tokens.take()
        elif token.startswith("!"):
            tokens.take()
            tokens.accept("distinct")
            tokens.value()
        else:
            return linkage


def _convention(tokens: Tokens) -> str:
    token = tokens.token
    if token == "cc" or _NUMBERED_CONVENTION.fullmatch(token):
        tokens.take()
        number = int(token[2:]) if token[2:] else tokens.number()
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


def _rest_of_param(tokens: Tokens, of_type: Type, is_call: bool) -> tuple[Param, str]:
    if is_call and of_type.text == "metadata":
        while tokens.token not in (",", ")"):
            tokens.skip_group()
        return Param(of_type), "metadata"
    attrs = []
    while _starts_attribute(tokens.token):
        attrs.append(tokens.attribute())
    if is_call:
        operand = tokens.value()
    else:
        operand = canonical(tokens.take()) if tokens.token.startswith("%") else ""
    return make_param(of_type, attrs), operand
