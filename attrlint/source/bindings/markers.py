"""Constants that change with every release of a library, and that no call depends on."""

from collections.abc import Collection, Iterable, Sequence

from attrlint.model.declarations import Constant
from attrlint.source.names import words_of

_PARTS = frozenset(
    ("major", "minor", "micro", "patch", "patchlevel", "revision", "subminor", "teeny")
)
_VERSIONS = frozenset(("version", "vernum", "ver"))
_AFTER_A_VERSION = frozenset(
    ("number", "num", "id", "hex", "int", "code", "release", "build", "tweak", "date", "stability")
)
# These make it a status or an option, such as `ERR_BAD_VERSION`.
_ABOUT_A_VERSION = frozenset(
    ("e", "err", "error", "bad", "wrong", "invalid", "unknown", "unsupported", "get", "set", "opt",
     "option", "info", "attr", "prop", "tag", "flag", "status", "min", "max")
)  # fmt: skip
_ENDS = frozenset(("max", "last", "count", "num", "end", "total", "sentinel", "lastentry", "nb"))
_COUNTERS = frozenset(("n", "num", "last", "nr", "nb"))
_WIDEST_ENUM = 0x7FFF_FFFF


def is_version(constant: Constant, others: Sequence[Constant]) -> bool:
    """`others` are the constants beside it. One step of a run of values is an enumerator."""
    words = words_of(constant.name)
    if not words or constant.value < 0 or not _ABOUT_A_VERSION.isdisjoint(words):
        return False
    if words[-1] in _PARTS or (words[-1] in _AFTER_A_VERSION and not _VERSIONS.isdisjoint(words)):
        return True
    is_in_a_run = any(
        abs(other.value - constant.value) == 1 and _family(other) == words[:-1] for other in others
    )
    return words[-1] in _VERSIONS and not (constant.is_member or is_in_a_run)


def is_end_marker(name: str, value: int, values_before: Collection[int]) -> bool:
    """A count of an enum's values, another name for its last one, or a value that sets its size."""
    words = words_of(name)
    if value == _WIDEST_ENUM and not {"force", "max", "size", "dummy"}.isdisjoint(words):
        return True
    is_named = bool(words) and (words[-1] in _ENDS or not _COUNTERS.isdisjoint(words[:-1]))
    is_last = value - 1 in values_before and not {value, value - 2}.isdisjoint(values_before)
    return (is_named or words[-2:] in (["max", "value"], ["max", "enum"])) and is_last


def tops_its_family(constant: Constant, others: Iterable[Constant]) -> bool:
    """As `IPPROTO_MAX` does, wherever the crate has the others that begin with `IPPROTO_`."""
    stem, _, last = constant.name.rpartition("_")
    if not stem or last.lower() not in _ENDS:
        return False
    family = [o.value for o in others if o.name.startswith(f"{stem}_") and o.name != constant.name]
    return len(family) > 2 and not {constant.value, constant.value - 1}.isdisjoint(family)


def _family(constant: Constant) -> list[str]:
    """Its name less the last word, unless it is part of a version itself."""
    words = words_of(constant.name)
    return [] if _PARTS.intersection(words) or _VERSIONS.intersection(words) else words[:-1]
