"""The one limit on every search, and the record of those that reach it."""

from typing import NamedTuple

# For all the searches in one function together. Real compiler output has needed under 2,000.
STEPS = 500_000


class SpentSearch(NamedTuple):
    """A search that ran out of steps, so that something was not checked."""

    function: str
    # What was being followed, such as "the sources of `%p`".
    subject: str


class Budget:
    """The steps that are left to one function."""

    def __init__(self, function: str, unfinished: list[SpentSearch]) -> None:
        self._function = function
        self._unfinished = unfinished
        self._steps = STEPS
        self._is_recorded = False

    def spend(self, relation: str, value: str, steps: int = 1) -> bool:
        """Whether a search for a value's `relation` may go on. The first refusal is recorded."""
        self._steps -= steps
        if self._steps < 0 and not self._is_recorded:
            self._is_recorded = True
            self._unfinished.append(SpentSearch(self._function, f"the {relation} of `{value}`"))
        return self._steps >= 0
