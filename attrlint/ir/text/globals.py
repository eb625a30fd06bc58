"""Read the head of a global variable, and the type and alignment of what is stored."""

import re

from attrlint.ir import words
from attrlint.ir.model import Instruction, Span, Type, Variable
from attrlint.ir.text.source import BLANK, Source, unquote
from attrlint.ir.text.tokens import Tokens, starts_type
from attrlint.support.regexes import regex

# Keywords and a simple type, which mean the same in every module.
_PLAIN_HEAD = regex(
    r"(?: [a-z_]+)*? (?:global|constant) (?>(?:\[[0-9]+ x )*)(?:%[-\w.$]++|\w++)\]*+"
    rf"(?!{BLANK}*(?:[*(]|addrspace))",
    re.ASCII,
)
_MEMO_LIMIT = 1 << 14
# With the distance from the `=` to the type.
_known_heads: dict[str, tuple[Variable, int]] = {}


def read_variable(source: Source, name: re.Match[str]) -> Variable | None:
    """The variable that a global defines or declares; None for an alias or an ifunc.

    `name` matches from the `@` to the `=`.
    """
    symbol, span = unquote(name[1]), Span(name.start(), name.end(1))
    head = _PLAIN_HEAD.match(source.text, name.end())
    if head and (known := _known_heads.get(head[0])):
        return Variable(symbol, span, name.end() + known[1], *known[0][3:])
    tokens = Tokens(source, name.end())
    keywords, space = set(), 0
    while tokens.token not in ("global", "constant"):
        if tokens.token in ("alias", "ifunc"):
            return None
        if tokens.token == "addrspace":
            space = tokens.address_space()
        else:
            keywords.add(tokens.take())
    is_constant = tokens.take() == "constant"
    variable = Variable(
        symbol,
        span,
        tokens.start,
        tokens.type(),
        min(keywords & words.LINKAGES, default=""),
        is_constant,
        space,
        "thread_local" in keywords,
        "hidden" in keywords,
        "externally_initialized" in keywords,
    )
    if head and tokens.end == head.end():
        if len(_known_heads) > _MEMO_LIMIT:
            _known_heads.clear()
        _known_heads[head[0]] = variable, variable.type_offset - name.end()
    return variable


_WITH_STRING = ("section", "partition", "code_model")


def stored_object(source: Source, of: Instruction | Variable) -> tuple[Type, int | None]:
    tokens = Tokens(source, of.type_offset if isinstance(of, Variable) else of.offset)
    while not starts_type(tokens.token):
        tokens.take()
    written = tokens.type()
    if isinstance(of, Variable) and of.linkage not in ("external", "extern_weak"):
        tokens.typed_value(written)
    return written, _among_options(tokens)


def _among_options(tokens: Tokens) -> int | None:
    while tokens.accept(","):
        if tokens.accept("align"):
            return tokens.number()
        if tokens.token.startswith("!"):
            tokens.take()
            tokens.value()
        elif starts_type(tokens.token):
            tokens.typed_value(tokens.type())
        elif tokens.attribute().name in _WITH_STRING:
            tokens.take()
    return None
