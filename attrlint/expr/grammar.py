"""From the text of a query to its tree."""

import re
import threading
from functools import cache

import pyparsing as pp

from attrlint.expr.tree import (
    All,
    AnyOf,
    Choices,
    Comparison,
    LiteralValue,
    Name,
    Node,
    Not,
    QueryError,
)
from attrlint.expr.typecheck import check_types
from attrlint.support.errors import UsageError
from attrlint.support.regexes import regex

MAX_DEPTH = 32

_STRING = r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'"""
_STRING_OR_PARENTHESIS = regex(rf"{_STRING}|[()]", re.DOTALL)
# Any other backslash stays, so that a regular expression needs no doubling.
_ESCAPE = regex(r"""\\([\\"'])""")
_WORDS = {"true": True, "false": False, "null": None}
_HABITS = {"&": "and", "|": "or", "!": "not", "=": "==", "~": "=~"}
_SHOWN_MARGIN = 80
# pyparsing finds out on first use how to call each action, which two threads can get wrong.
_PARSING = threading.Lock()


def parse_query(text: str) -> Node:
    """A query whose names and types are sound, or a UsageError that points at the fault."""
    try:
        _check_depth(text)
        tree = _parse(text)
        check_types(tree)
    except QueryError as error:
        raise UsageError(f"{error.message}\n{_point_at(text, error.offset)}") from None
    return tree


def _parse(text: str) -> Node:
    try:
        with _PARSING:
            tree: Node = _grammar().parse_string(text)[0]
    except pp.ParseBaseException as error:
        raise _syntax_error(text, error) from None
    return tree


@cache
def _grammar() -> pp.ParserElement:
    """The parser of queries.

    One token decides each choice and `-` forbids going back, so parsing takes linear time.
    """
    and_, or_, not_, in_ = map(pp.Keyword, ("and", "or", "not", "in"))
    number = pp.Regex(r"-?[0-9]{1,30}(?![\w.])")
    number.set_parse_action(lambda _, at, found: LiteralValue(int(found[0]), at))
    string = pp.Regex(_STRING, re.DOTALL)
    string.set_parse_action(
        lambda _, at, found: LiteralValue(_ESCAPE.sub(r"\1", found[0][1:-1]), at)
    )
    word = pp.Regex(r"(?:true|false|null)\b")
    word.set_parse_action(lambda _, at, found: LiteralValue(_WORDS[found[0]], at))
    name = pp.Regex(r"(?!(?:and|or|not|in)\b)[^\W0-9][\w.]*")
    name.set_parse_action(lambda _, at, found: Name(found[0], at))

    constant = (number | string | word).set_name("a number or a quoted string")
    operand = (constant | name).set_name("a name, a number or a quoted string")
    items = constant + pp.ZeroOrMore(pp.Suppress(",") - constant)
    choices = pp.Suppress("[") - items - _closing("]") | pp.Suppress("(") - items - _closing(")")
    choices.set_parse_action(lambda _, at, found: Choices(tuple(found), at))
    container = (choices | operand).set_name("a list such as `[1, 2]`, or a name")
    not_in = (not_ + in_).set_parse_action(lambda: "not in")
    relation = pp.one_of("== != <= >= < > =~ !~") - operand | (in_ | not_in) - container
    test = (operand + pp.Opt(relation)).set_parse_action(_test)

    expression = pp.Forward()
    group = pp.Suppress("(") - expression - _closing(")")
    primary = (group | test).set_name("an attribute, a field or `(`")
    negation = (pp.ZeroOrMore(not_) + primary).set_parse_action(_negation)
    conjunction = negation + pp.ZeroOrMore(and_.suppress() - negation)
    conjunction.set_parse_action(lambda found: All(tuple(found)) if found[1:] else found[0])
    disjunction = conjunction + pp.ZeroOrMore(or_.suppress() - conjunction)
    disjunction.set_parse_action(lambda found: AnyOf(tuple(found)) if found[1:] else found[0])
    expression <<= disjunction
    end = pp.StringEnd().set_name("`and`, `or` or the end of the query")
    return (expression + end).parse_with_tabs()


def _closing(bracket: str) -> pp.ParserElement:
    return pp.Literal(bracket).set_name(f"`{bracket}`").suppress()


def _test(found: pp.ParseResults) -> Node:
    return Comparison(*found) if found[1:] else found[0]


def _negation(found: pp.ParseResults) -> Node:
    *nots, term = found
    return Not(term) if len(nots) % 2 else term


def _check_depth(text: str) -> None:
    depth = 0
    for match in _STRING_OR_PARENTHESIS.finditer(text):
        depth += (match[0] == "(") - (match[0] == ")")
        if depth > MAX_DEPTH:
            raise QueryError(f"the query nests more than {MAX_DEPTH} deep", match.start())


def _syntax_error(text: str, error: pp.ParseBaseException) -> QueryError:
    rest = text[error.loc :]
    if rest[:1] in ("'", '"') and not re.match(_STRING, rest, re.DOTALL):
        return QueryError("this string is never closed", error.loc)
    habit = _HABITS.get(rest[:1]) if not rest.startswith(("==", "=~", "!=", "!~")) else None
    hint = f"; did you mean `{habit}`?" if habit else ""
    return QueryError(error.msg.replace("Expected", "expected", 1) + hint, error.loc)


def _point_at(text: str, offset: int) -> str:
    offset = min(offset, len(text.rstrip()))
    before = text[:offset].rpartition("\n")[2][-_SHOWN_MARGIN:]
    after = text[offset:].partition("\n")[0][:_SHOWN_MARGIN]
    line = "".join(c if c.isprintable() else " " for c in before + after)
    return f"  {line.rstrip()}\n  {' ' * len(before)}^"
