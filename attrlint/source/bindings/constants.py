"""Pair a crate's constants and variants with the headers' macros and enumerators."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Literal, NamedTuple

from attrlint.model.declarations import Constant, Probed
from attrlint.model.findings import Location
from attrlint.source.bindings.markers import is_end_marker, is_version, tops_its_family
from attrlint.source.compare import EnumPair, TypeComparison
from attrlint.source.names import common_words, endings, letters, words_of

_NEIGHBOURS = 16


class ConstantPair(NamedTuple):
    binding: Constant
    header: Constant

    @property
    def agrees(self) -> bool:
        """Whether the values are equal.

        `-1` and `0xFFFF_FFFF` are one value, if either side has 32 bits.
        """
        low, high = sorted((self.binding.value, self.header.value))
        return low == high or any(
            high - low == 1 << bits and low >= -(1 << bits - 1) and high < 1 << bits
            for bits in (self.binding.bits, self.header.bits)
        )


# Given the letters that the header's names have in front, and the pairs that they would make.
_Trust = Callable[[str, Sequence[ConstantPair]], Iterable[ConstantPair]]


class ConstantMatching:
    def __init__(self, crate: Probed, headers: Probed, comparison: TypeComparison) -> None:
        self._groups: defaultdict[tuple[str, ...], list[Constant]] = defaultdict(list)
        for constant in crate.constants:
            self._groups[constant.scope].append(constant)
        self._header = {constant.name: constant for constant in headers.constants}
        places = {extern.symbol: extern.place for extern in crate.declarations}
        found = [
            pair
            for enum, symbol in comparison.enum_pairs.items()
            for pair in self._of_enums(enum, places.get(symbol))
        ]
        settled = {_identity(pair.binding) for pair in found}
        exact = [pair for group in self._groups.values() for pair in self._exact(group)]
        meant = _without_chance(exact, crate)
        found += (pair for pair in meant if _identity(pair.binding) not in settled)
        settled |= {_identity(pair.binding) for pair in exact}
        taken = {pair.header.name for pair in exact if not pair.binding.is_member}
        any_name = _by_ending(headers.constants)
        free_names = _by_ending(c for c in headers.constants if c.name not in taken)
        crossing = {(*enum.scope[1:], enum.name) for enum in comparison.enums}
        for scope, group in self._groups.items():
            rest = [constant for constant in group if _identity(constant) not in settled]
            offered = any_name if group[0].is_member else free_names
            found += _by_prefix(rest, offered, _trust_in_values(group, scope in crossing))
        self.pairs = list({(_identity(p.binding), p.header.name): p for p in found}.values())
        paired = {_identity(pair.binding) for pair in self.pairs}
        self.unpaired = [c for c in crate.constants if _identity(c) not in paired]

    def marker(self, pair: ConstantPair) -> Literal["version", "count"] | None:
        """What makes a constant differ from one release of the library to the next."""
        constant = pair.binding
        group = self._groups.get(constant.scope, [])
        index = group.index(constant) if constant in group else len(group)
        if is_version(constant, group[max(index - 1, 0) : index + 2]):
            return "version"
        before = {other.value for other in group[max(index - _NEIGHBOURS, 0) : index]}
        is_count = is_end_marker(constant.name, constant.value, before)
        others = chain(*self._groups.values())
        return "count" if is_count or tops_its_family(constant, others) else None

    def _of_enums(self, enum: EnumPair, extern: Location | None) -> list[ConstantPair]:
        """The types say that these belong together, so no value has to agree.

        Another crate's enum is shown at the extern that reaches it.
        """
        owner, expected = enum.owner, enum.expected
        if not ((place := owner.place or extern) and expected.place):
            return []
        scope = (*(owner.scope[1:] if owner.place else owner.scope), owner.name)
        places = {variant.name: variant.place for variant in owner.variants}
        known = {constant.name: constant for constant in self._groups.get(scope, ())}
        variants = [
            known.get(name)
            or Constant(name, value, enum.declared.bits, places.get(name) or place, scope, True)
            for name, value in enum.declared.enumerators
        ]
        offered = [
            self._header.get(name) or Constant(name, value, expected.bits, expected.place)
            for name, value in expected.enumerators
        ]
        common = "".join(common_words(constant.name for constant in offered))
        return _by_prefix(
            variants,
            _by_ending(offered),
            lambda prefix, pairs: pairs if len(pairs) > 1 or prefix in ("", common) else (),
        )

    def _exact(self, group: Sequence[Constant]) -> Iterator[ConstantPair]:
        """The constants with the same name on both sides.

        A variant such as `Token::EOF` may share a name by chance, unless most of its enum do.
        """
        found = ((c, self._header.get(c.name) or self._header.get(c.full_name)) for c in group)
        pairs = [ConstantPair(constant, other) for constant, other in found if other]
        for pair in pairs:
            is_distinct = not pair.binding.is_member or "_" in pair.binding.name
            if is_distinct or len(pairs) > max(len(group) / 2, 1):
                yield pair


def _without_chance(pairs: Sequence[ConstantPair], crate: Probed) -> Sequence[ConstantPair]:
    """An application's own `BUFSIZ` binds nothing, though a header that it needs has one too.

    So where most constants are not C's, a file must have an extern, or a constant that agrees.
    """
    if 2 * len(pairs) >= len(crate.constants):
        return pairs
    binding_files = {item.place.path for item in crate.declarations}
    binding_files |= {pair.binding.place.path for pair in pairs if pair.agrees}
    return [p for p in pairs if p.binding.is_member or p.binding.place.path in binding_files]


def _by_ending(constants: Iterable[Constant]) -> dict[str, list[Constant]]:
    found = defaultdict(list)
    for constant in constants:
        for ending in endings(constant.name):
            found[ending].append(constant)
    return found


def _by_prefix(
    constants: Sequence[Constant], offered: Mapping[str, list[Constant]], trust: _Trust
) -> list[ConstantPair]:
    """Each name goes with the prefix that serves the most."""
    votes: defaultdict[str, list[ConstantPair]] = defaultdict(list)
    for constant in constants:
        for other in offered.get(ending := letters(constant.full_name), ()):
            votes[letters(other.name).removesuffix(ending)].append(ConstantPair(constant, other))
    found: dict[str, ConstantPair] = {}
    taken = set()
    for prefix in sorted(
        votes, key=lambda prefix: (-_agreeing(votes[prefix]), -len(votes[prefix]), prefix)
    ):
        for pair in trust(prefix, votes[prefix]):
            if pair.binding.name not in found and pair.header.name not in taken:
                found[pair.binding.name] = pair
                taken.add(pair.header.name)
    return list(found.values())


def _trust_in_values(group: Sequence[Constant], is_given_to_c: bool) -> _Trust:
    """Names that end alike may be chance, so most of the values must agree as well.

    They need not if an extern uses the enum, and C's names hold its name.
    """
    owner = letters(group[0].scope[-1]) if group[0].is_member else ""

    def trust(prefix: str, pairs: Sequence[ConstantPair]) -> Iterable[ConstantPair]:
        agreeing = _agreeing(pairs)
        if owner and prefix.endswith(owner) and len(pairs) > 1:
            is_shuffled = {p.binding.value for p in pairs} == {p.header.value for p in pairs}
            return pairs if is_given_to_c or is_shuffled or 2 * agreeing >= len(pairs) else ()
        if agreeing < 2 or 3 * agreeing < 2 * len(pairs):
            return ()
        if 2 * len(pairs) > len(group):
            return pairs
        families = {_first_word(pair.binding) for pair in pairs if pair.agrees}
        return [pair for pair in pairs if _first_word(pair.binding) in families]

    return trust


def _agreeing(pairs: Iterable[ConstantPair]) -> int:
    return sum(pair.agrees for pair in pairs)


def _first_word(constant: Constant) -> tuple[str, ...]:
    return tuple(words_of(constant.full_name)[:1])


def _identity(constant: Constant) -> tuple[str, ...]:
    return (*constant.scope, constant.name)
