"""A parsed query. It is plain data, so it can be sent to worker processes."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Name:
    """A field or an attribute, perhaps after `callee.` or `effective.`."""

    text: str
    offset: int


@dataclass(frozen=True)
class LiteralValue:
    value: bool | int | str | None
    offset: int


@dataclass(frozen=True)
class Choices:
    """The list in `size in [1, 2]`."""

    items: tuple[LiteralValue, ...]
    offset: int


Operand = Name | LiteralValue | Choices


@dataclass(frozen=True)
class Comparison:
    left: Operand
    operator: str
    right: Operand


@dataclass(frozen=True)
class Not:
    term: Node


@dataclass(frozen=True)
class All:
    terms: tuple[Node, ...]


@dataclass(frozen=True)
class AnyOf:
    terms: tuple[Node, ...]


Node = Name | LiteralValue | Comparison | Not | All | AnyOf


class QueryError(Exception):
    """A fault at one place in a query."""

    def __init__(self, message: str, offset: int) -> None:
        super().__init__(message, offset)
        self.message = message
        self.offset = offset
