"""What the comparison asks of a source language, and of the two sides that it compares."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from attrlint.model.source_types import SourceType
from attrlint.source.difference import Slot

# How a value gets from one side to the other.
Use = Literal["passed", "returned", "stored", "pointed"]


class Meeting(NamedTuple):
    """Two types that are about to be compared, which may lie behind the slot's pointers."""

    declared: SourceType
    expected: SourceType
    slot: Slot
    use: Use


# Whether the two types are right as they are, so that the comparison goes no deeper.
Idiom = Callable[[Meeting], bool]
# The two types that are really meant, if they are others.
View = Callable[[Meeting], tuple[SourceType, SourceType] | None]


class Language(NamedTuple):
    name: str
    spell: Callable[[SourceType], str]
    # Whether a type only stands for something that its user never looks into.
    is_opaque: Callable[[SourceType], bool]
    idioms: Sequence[Idiom] = ()
    views: Sequence[View] = ()
    # What gives a type a fixed layout, if not every type has one.
    layout_marker: str = ""


class Sides(NamedTuple):
    """The declared side is judged against the expected one. The idioms of both hold."""

    declared: Language
    expected: Language
    # What a message calls the expected side, such as "the header".
    authority: str

    @property
    def actors(self) -> tuple[str, str]:
        """Who reads and writes on each side."""
        if self.declared.name == self.expected.name:
            return "this file", self.authority
        return self.declared.name, self.expected.name
