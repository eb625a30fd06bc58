"""Parse a global variable as far as its initialiser."""

import re

from attrlint.ir import words
from attrlint.ir.model import Span, Variable
from attrlint.ir.text.source import BLANK, Source, unquote
from attrlint.ir.text.tokens import Tokens
from attrlint.model.regexes import regex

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
    """`name` matches from the `@` to the `=`. None for an alias or an ifunc."""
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
