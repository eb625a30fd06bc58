"""The values of a C enum that the Rust enum for it lacks."""

from collections.abc import Iterable, Iterator

from attrlint.model.source_types import Enumerator
from attrlint.source.bindings.markers import is_end_marker
from attrlint.source.compare import EnumPair
from attrlint.source.names import common_words, words_of


def lacking_values(pair: EnumPair) -> list[Enumerator]:
    """One name for each. A count at the end is no value that C returns."""
    modulus, lacking, before = 1 << pair.declared.bits, [], set[int]()
    known = {value % modulus for _, value in pair.declared.enumerators}
    for enumerator in pair.expected.enumerators:
        name, value = enumerator
        if value % modulus not in known and not is_end_marker(name, value, before):
            lacking.append(enumerator)
            known.add(value % modulus)
        before.add(value)
    return lacking


def variant_names(pair: EnumPair, lacking: Iterable[Enumerator]) -> Iterator[Enumerator]:
    """Named as the crate names the others: as C does, or in camel case without C's prefix."""
    own = {name for name, _ in pair.declared.enumerators}
    prefix = len(common_words(name for name, _ in pair.expected.enumerators))
    is_as_in_c = any(name in own for name, _ in pair.expected.enumerators)
    for name, value in lacking:
        short = "".join(word.capitalize() for word in words_of(name)[prefix:])
        is_usable = short.isidentifier() and short not in (*own, "Self")
        yield Enumerator(short if is_usable and not is_as_in_c else name, value)
