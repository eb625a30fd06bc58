"""Find the parameters and results of a module that match a query.

A program has few distinct signatures and many calls. So the query is first tried with only the
fields that a signature settles, then with those of the symbol, and on each site only if need be.
"""

import operator
import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from attrlint.analysis.unit import Unit
from attrlint.expr.fields import Scope, find_field
from attrlint.expr.slots import Slot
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
)
from attrlint.ir import words
from attrlint.ir.model import Call, Shape, Site

Test = Callable[[Slot], object]

_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_OPPOSITES = {"!=": "==", "!~": "=~", "not in": "in"}


def matches(query: Node, unit: Unit) -> list[Slot]:
    """The slots of a module that match a query, in source order."""
    by_signature, by_symbol, by_site = _tests(query)
    candidates: dict[tuple[object, Shape], list[int]] = {}
    found: list[Slot] = []
    for kind, first, offsets in _groups(unit):
        shape = first.shape
        if (kind, shape) not in candidates:
            candidates[kind, shape] = [
                n for n, param in shape.positions() if by_signature(Slot(unit, first, n, param))
            ]
        for position in candidates[kind, shape]:
            param = shape.at(position)
            if by_symbol(Slot(unit, first, position, param)):
                slots = (Slot(unit, site, position, param) for site in _sites(first, offsets))
                found += filter(by_site, slots)
    return sorted(found, key=lambda slot: (slot.site.offset, slot.position))


def _groups(unit: Unit) -> Iterator[tuple[object, Site, Sequence[int]]]:
    """Sites that differ only in where they are: their kind, the first, and every call's offset."""
    for function in unit.module.functions.values():
        yield function.is_definition, function, ()
    for callee, shape, offsets in unit.module.calls.groups:
        yield Call, Call(callee, shape, offsets[0]), offsets


def _sites(first: Site, offsets: Sequence[int]) -> list[Site]:
    if isinstance(first, Call):
        return [Call(first.callee, first.shape, offset) for offset in offsets]
    return [first]


@lru_cache(maxsize=256)
def _tests(query: Node) -> list[Test]:
    return [_compile(query, scope, True) for scope in Scope]


def _compile(node: Node, known: Scope, guess: bool) -> Test:
    """A test that takes `guess` for each condition beyond `known`, so it never loses a match."""
    match node:
        case All(terms):
            return _all([_compile(term, known, guess) for term in terms])
        case AnyOf(terms):
            return _any([_compile(term, known, guess) for term in terms])
        case Not(term):
            return _not(_compile(term, known, not guess))
        case Comparison(left, relation, right):
            is_known = max(_scope(left), _scope(right)) <= known
            return _comparison(left, relation, right) if is_known else lambda _: guess
        case _:
            return _reader(node) if _scope(node) <= known else lambda _: guess


def _all(tests: list[Test]) -> Test:
    if len(tests) == 1:
        return tests[0]
    # Halving keeps a long chain from nesting deeply.
    first, rest = _all(tests[: len(tests) // 2]), _all(tests[len(tests) // 2 :])
    return lambda slot: first(slot) and rest(slot)


def _any(tests: list[Test]) -> Test:
    if len(tests) == 1:
        return tests[0]
    first, rest = _any(tests[: len(tests) // 2]), _any(tests[len(tests) // 2 :])
    return lambda slot: first(slot) or rest(slot)


def _not(test: Test) -> Test:
    return lambda slot: not test(slot)


def _comparison(left: Operand, relation: str, right: Operand) -> Test:
    if relation in _OPPOSITES:
        return _not(_comparison(left, _OPPOSITES[relation], right))
    read_left, read_right = _reader(left), _reader(right)
    if relation == "==":
        return lambda slot: _equal(read_left(slot), read_right(slot))
    if relation == "in":
        contains = operator.contains if isinstance(right, Choices) else _contains
        return lambda slot: contains(read_right(slot), read_left(slot))
    if relation == "=~":
        return lambda slot: _search(read_right(slot), read_left(slot))
    holds = _ORDERINGS[relation]
    return lambda slot: None not in (pair := (read_left(slot), read_right(slot))) and holds(*pair)


def _equal(one: object, other: object) -> bool:
    if isinstance(one, tuple) and isinstance(other, tuple):
        return set(one) == set(other)
    return one == other


def _contains(whole: str | tuple[str, ...] | None, part: str | None) -> bool:
    if whole is None or part is None:
        return False
    # A string attribute is listed in its quotes, which a query may leave out.
    may_be_string = isinstance(whole, tuple) and part not in words.PARAMETER_ATTRIBUTES
    return part in whole or (may_be_string and f'"{part}"' in whole)


def _search(pattern: str, value: str | tuple[str, ...] | None) -> bool:
    texts = (value,) if isinstance(value, str) else value or ()
    return any(re.search(pattern, text) for text in texts)


def _reader(operand: Operand) -> Callable[[Slot], Any]:
    match operand:
        case Name(text):
            return find_field(text).read
        case LiteralValue(value):
            return lambda _: value
        case Choices(items):
            values = frozenset(item.value for item in items)
            return lambda _: values


def _scope(operand: Operand) -> Scope:
    return find_field(operand.text).scope if isinstance(operand, Name) else Scope.SIGNATURE
