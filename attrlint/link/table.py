"""The one symbol table, which pairs each use of a function or variable with its definitions."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from attrlint.link.members import Member
from attrlint.model.interfaces import Platform
from attrlint.targets import Target, find_target, target_of


class Pair(NamedTuple):
    """A member that uses a symbol, and one whose definition of it the use may reach."""

    symbol: str
    user: Member
    definer: Member
    target: Target | None

    @property
    def is_with_header(self) -> bool:
        return self.user.role == "header" or self.definer.role == "header"


class Program:
    """Members that can be linked together, and their symbols by link name."""

    def __init__(self, members: Sequence[Member]) -> None:
        self.members = members
        targets = map(target_of, dict.fromkeys(member.interface.platform for member in members))
        self.target = next(filter(None, reversed(list(targets))), None)
        self.users = _by_symbol((member, _used_by(member)) for member in members)
        self.definers = _by_symbol((member, _defined_by(member)) for member in members)
        self._winners: dict[str, list[Member]] = {}

    def winners(self, symbol: str) -> list[Member]:
        """The members whose definition a linker could choose: the strong ones, if there are any.

        Weak definitions that look alike are copies of one, for which the first stands.
        """
        definers = self.definers.get(symbol, [])
        if len(definers) < 2:
            return definers
        if symbol not in self._winners:
            strong = [member for member in definers if symbol not in member.interface.weak]
            weak = {
                member.function(symbol) or member.variable(symbol): member
                for member in reversed(definers)
            }
            self._winners[symbol] = strong or [
                member for member in definers if member in weak.values()
            ]
        return self._winners[symbol]

    @cached_property
    def pairs(self) -> list[Pair]:
        """Each use with each definition that it may reach, and each side with its header."""
        pairs = [
            Pair(symbol, user, definer, self.target)
            for symbol, users in self.users.items()
            for definer in self.winners(symbol)
            for user in users
            if user is not definer
        ]
        return [*(pair for member in self.members for pair in _header_pairs(member)), *pairs]

    def pairs_of(self, user: Member, symbol: str) -> list[Pair]:
        """The pairs for one member's use of one symbol."""
        definers = [user.header, *self.winners(symbol)]
        return [
            Pair(symbol, user, other, self.target)
            for other in definers
            if other and other is not user
        ]

    def undefined(self) -> Iterator[tuple[str, list[Member]]]:
        """The symbols that no member defines, each with its users."""
        return (entry for entry in self.users.items() if entry[0] not in self.definers)


def programs_of(members: Sequence[Member], *, by_variant: bool = True) -> list[Program]:
    """Sort members into programs: one for each target, and one for each that stands alone.

    Without `by_variant`, one target's ABIs and versions of LLVM count as one, as a diff needs.
    """
    platforms = {member.interface.platform for member in members if not member.stands_alone}
    names = {platform: _program_name(platform, by_variant) for platform in platforms}
    known = set(names.values()) - {""}
    # A module without a triple can be linked into anything.
    default = known.pop() if len(known) == 1 else ""
    groups: defaultdict[object, list[Member]] = defaultdict(list)
    for member in members:
        key = member if member.stands_alone else names[member.interface.platform] or default
        groups[key].append(member)
    return [Program(group) for group in groups.values()]


def _program_name(platform: Platform, by_variant: bool) -> str:
    target = target_of(platform) if by_variant else find_target(platform.triple)
    return f"{target.id} {target.layout}" if target else platform.triple.partition("-")[0]


def _used_by(member: Member) -> Iterable[str]:
    """The symbols that a member uses.

    A weak definition counts, since another may take its place.
    """
    interface = member.interface
    if member.role == "old build":
        return _exported_by(member)
    replaceable = (
        symbol
        for symbol in interface.weak
        if symbol in interface.calls or symbol in interface.variables
    )
    return (*interface.declarations, *interface.variable_declarations, *sorted(replaceable))


def _defined_by(member: Member) -> Iterable[str]:
    return () if member.role == "old build" else _exported_by(member)


def _exported_by(member: Member) -> Iterable[str]:
    interface = member.interface
    exported = (definition.symbol for definition in interface.exports)
    return dict.fromkeys((*interface.definitions, *interface.variables, *exported))


def _by_symbol(symbols: Iterable[tuple[Member, Iterable[str]]]) -> dict[str, list[Member]]:
    members = defaultdict(list)
    for member, names in symbols:
        for name in names:
            members[name].append(member)
    return dict(members)


def _header_pairs(member: Member) -> Iterator[Pair]:
    """The pairs of a member and its header.

    A header stands for the definition of what a member declares, and for its users otherwise.
    """
    header, interface = member.header, member.interface
    if header is None:
        return
    declared, target = set(_exported_by(header)), target_of(interface.platform)
    for symbol in (*interface.declarations, *interface.variable_declarations):
        if symbol in declared:
            yield Pair(symbol, member, header, target)
    for symbol in _exported_by(member):
        if symbol in declared:
            yield Pair(symbol, header, member, target)
