"""Refuse a query that names nothing or can never hold, since an empty result would mislead."""

import re
import warnings

from attrlint.expr.fields import Field, Kind, find_field
from attrlint.expr.tree import (
    All,
    AnyOf,
    Choices,
    Comparison,
    LiteralValue,
    Name,
    Node,
    Not,
    Operand,
    QueryError,
)
from attrlint.support.errors import UsageError, did_you_mean

_KINDS: dict[type, Kind] = {bool: "flag", int: "number", str: "text"}
_DESCRIBED = {"flag": "true or false", "number": "a number", "text": "text", "list": "a list"}


def check_types(node: Node) -> None:
    match node:
        case All(terms) | AnyOf(terms):
            for term in terms:
                check_types(term)
        case Not(term):
            check_types(term)
        case Comparison():
            _check_comparison(node)
        case Name():
            field = _field(node)
            if not field.stands_alone:
                problem = f"`{node.text}` is {_DESCRIBED[field.kind]}; compare it with something"
                raise QueryError(problem, node.offset)
        case LiteralValue(value) if not isinstance(value, bool):
            raise QueryError("a value alone is not a condition", node.offset)


def _check_comparison(node: Comparison) -> None:
    left, operator, right = node.left, node.operator, node.right
    if operator in ("=~", "!~"):
        _require(left, operator, "text", "list")
        _check_pattern(right)
    elif isinstance(right, Choices):
        for item in right.items:
            _check_equality(left, item)
    elif operator in ("in", "not in"):
        _require(left, operator, "text")
        _require(right, operator, "list", "text")
    elif operator in ("==", "!="):
        _check_equality(left, right)
    else:
        _require(left, operator, "number")
        _require(right, operator, "number")


def _check_equality(left: Operand, right: Operand) -> None:
    left_kind = _kind(left)
    if left_kind == "text" and isinstance(right, Name):
        _field(right, f'; text needs quotes, as in "{right.text}"')
    right_kind = _kind(right)
    if left_kind and right_kind and left_kind != right_kind:
        problem = f"cannot compare {_DESCRIBED[left_kind]} with {_DESCRIBED[right_kind]}"
        hint = '; write `"name" in attrs`' if "list" in (left_kind, right_kind) else ""
        raise QueryError(problem + hint, right.offset)
    for name, constant in ((left, right), (right, left)):
        if isinstance(name, Name) and isinstance(constant, LiteralValue):
            _check_possible(name, constant)


def _check_possible(name: Name, constant: LiteralValue) -> None:
    values, value = _field(name).values, constant.value
    if values and isinstance(value, str) and value not in values:
        hint = did_you_mean(value, values) or f"; it is one of {', '.join(values)}"
        raise QueryError(f"`{name.text}` is never `{value}`{hint}", constant.offset)


def _check_pattern(pattern: Operand) -> None:
    if not (isinstance(pattern, LiteralValue) and isinstance(pattern.value, str)):
        raise QueryError("expected a regular expression in quotes", pattern.offset)
    try:
        with warnings.catch_warnings():
            # Python only warns of `[[:alpha:]]`, and then matches something else.
            warnings.simplefilter("error")
            re.compile(pattern.value)
    except (re.error, Warning, OverflowError, RecursionError) as error:
        raise QueryError(f"bad regular expression: {error}", pattern.offset) from None


def _require(operand: Operand, operator: str, *kinds: Kind) -> None:
    kind = _kind(operand)
    if kind not in kinds:
        found = _DESCRIBED[kind] if kind else "null"
        problem = f"`{operator}` needs {_DESCRIBED[kinds[0]]} here, not {found}"
        raise QueryError(problem, operand.offset)


def _kind(operand: Operand) -> Kind | None:
    if isinstance(operand, Name):
        return _field(operand).kind
    return _KINDS.get(type(operand.value)) if isinstance(operand, LiteralValue) else "list"


def _field(name: Name, hint: str = "") -> Field:
    try:
        return find_field(name.text)
    except UsageError as error:
        problem = f"unknown name `{name.text}`{hint}" if hint else str(error)
        raise QueryError(problem, name.offset) from None
