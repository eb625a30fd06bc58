"""The decorators that tie a function to its rule, and the way from a rule to its functions."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Generic, TypeVar

from attrlint.lints.catalogue import find_rule
from attrlint.model.rules import Rule

if TYPE_CHECKING:
    from attrlint.analysis.unit import Unit
    from attrlint.lints.context import (
        Context,
        FixContext,
        LinkContext,
        WaiverContext,
    )

F = TypeVar("F")
# Makes a record of plain data, without positions, of each module while its text is at hand.
Fact = Callable[["Unit"], object]


class Registry(Generic[F]):
    """The functions of one kind. A rule's file is imported only when the rule is to run."""

    def __init__(self) -> None:
        self._functions: defaultdict[str, list[F]] = defaultdict(list)
        self._facts: defaultdict[str, list[Fact]] = defaultdict(list)

    def __call__(self, rule_id: str, facts: Iterable[Fact] = ()) -> Callable[[F], F]:
        """Register a function, and the facts that it needs. An id without a page is an error."""
        known = find_rule(rule_id)
        self._facts[known.id] += facts

        def register(function: F) -> F:
            self._functions[known.id].append(function)
            return function

        return register

    def of(self, rule: Rule) -> list[F]:
        if rule.query:
            return []
        _load(rule.family, rule.id)
        return self._functions[rule.id]

    def facts_of(self, rule: Rule) -> list[Fact]:
        return self._facts[rule.id] if self.of(rule) else []


@cache
def _load(family: str, rule_id: str) -> None:
    import_module(f"attrlint.lints.{family}.{rule_id}".replace("-", "_"))


# Runs once for each module.
rule: Registry[Callable[["Context"], None]] = Registry()
# Runs once for each link, on the modules' interfaces.
link_rule: Registry[Callable[["LinkContext"], None]] = Registry()
# Runs once the waivers have been applied.
waiver_rule: Registry[Callable[["WaiverContext"], None]] = Registry()
# Runs for each module with findings of the rule, under `--fix`.
fix: Registry[Callable[["FixContext"], None]] = Registry()
