"""What each back end's FastISel accepts, loaded from `rules/targets/fast-isel/`.

A table serves the architectures that match its `arch`. Its variants apply in order, each if all its
selectors hold:

    when         a pattern for the triple
    targets      ids from `rules/targets/`, of which the site's calling convention must follow one
    settings     a pattern for how the function is compiled: `cpu=NAME`, `+feature`, `vectors=BITS`,
                 `code-model=NAME`, `no-pic`, `soft-float` and `variadic`, each between spaces
    conventions  the site's calling conventions
    since_llvm   the first version to which it applies
    before_llvm  the first version to which it no longer applies

A variant replaces a key, or extends a list with `"+key"` and shortens it with `"-key"`.

Types have LLVM's machine names (`i32`, `f64`, `v4i32`); a pointer is the integer of its width.
`i8 signext`, `i8 zeroext` and `i8 plain` match one extension only. `v128` is any vector of that
size with ordinary elements, `vector` any vector, `odd` an integer of unusual width, `below 32` any
narrower integer, `aggregate` a struct or array, and `empty` one that holds nothing.
"""

import re
from functools import lru_cache
from typing import Annotated, Literal, NamedTuple

from attrlint.support.regexes import regex
from attrlint.support.schema import Convert, some_of
from attrlint.targets.facts import Attribute
from attrlint.targets.tables import Pattern, Table, normalised, table_for

_TYPE = regex(
    r"(v\d+)?(i|b?f|ppcf)\d+( signext| zeroext| plain)?|v\d+|vector|odd|below \d+|aggregate|empty"
)


def _type_name(name: str) -> str:
    if not _TYPE.fullmatch(name):
        raise ValueError(f"must be a type such as i32, v4f32 or aggregate, not `{name}`")
    return name


Names = frozenset[str]
Attributes = frozenset[Attribute]
Types = frozenset[Annotated[str, _type_name]]

_SITES = ("formals", "call", "ret")


class Limits(NamedTuple):
    """What FastISel handles at one kind of site. A list that is None allows everything."""

    # False where every such site falls back, so that no signature is to blame.
    handled: bool = True
    refused_attributes: Attributes = frozenset()
    # Attributes that it accepts and gets wrong.
    miscompiled_attributes: Attributes = frozenset()
    conventions: Names | None = None
    refused_conventions: Names = frozenset()
    # Whether the convention matters only when there is a result.
    void_in_any_convention: bool = False
    variadic: bool = False
    params: Types | None = None
    results: Types | None = None
    # Refused as a result, or as any member of one.
    refused_members: Types = frozenset()
    # Refused as arguments once the registers run out.
    register_only: Types = frozenset()
    # The model that counts arguments; see `analysis/fast_isel/notes.py`.
    counting: Literal["", "classes", "positions", "leading-floats", "words", "straddle"] = ""
    int_registers: int = 0
    float_registers: int = 0

    # -- Operands --
    # Types that are accepted only as a constant, or as a single-use `trunc` in the same block.
    constants: Types = frozenset()
    truncations: Types = frozenset()

    # -- Calls --
    # A refused `byval` is still copied inline up to this size; 0 for never.
    byval_bytes: int = 0
    # Whether it sees the attributes that a direct call inherits from its callee.
    inherits: bool = True
    # Which `tail` markers it refuses: all, those in tail position, or none.
    refused_tails: Literal["all", "position", "none"] = "position"
    indirect: bool = True
    # True where `invoke` has become `call` before selection.
    invoke: bool = False


class ResultRegisters(NamedTuple):
    """A result that needs more goes through a hidden pointer, which no FastISel handles."""

    word_bits: int
    integers: int
    floats: int = 0
    # The float types that take a float register; the others count as integers.
    float_types: Types = frozenset()
    # The size of a float register, if a wider value takes several.
    float_bits: int = 0
    # The widest vector that is kept whole; 0 where vectors are taken apart.
    vector_bits: int = 0
    # How many float registers may hold vectors; 0 where vectors go in integer registers.
    vectors: int = 0
    # False where a vector of floats always goes through the pointer.
    float_vectors: bool = True


class FastISel(NamedTuple):
    formals: Limits
    call: Limits
    ret: Limits
    result_registers: ResultRegisters
    # False where the back end has FastISel, but not for this system or processor.
    runs: bool = True
    # What `-O0` selects instructions with, if that is not FastISel.
    default_selector: str = ""
    # Whether a feature of any one function holds for the whole module.
    shares_features: bool = False


def _changes(record: type[Limits | ResultRegisters]) -> Convert:
    fields = record.__annotations__
    lists = [key for key, value in record._field_defaults.items() if value in (None, frozenset())]
    return some_of(fields | {sign + key: fields[key] for key in lists for sign in "+-"})


_FACTS = FastISel.__annotations__ | {
    **dict.fromkeys(_SITES, Annotated[Table, _changes(Limits)]),
    "result_registers": Annotated[Table, _changes(ResultRegisters)],
}
_variant = some_of(
    _FACTS
    | dict.fromkeys(("when", "settings"), Pattern)
    | dict.fromkeys(("targets", "conventions"), Names)
    | dict.fromkeys(("since_llvm", "before_llvm"), int)
)
_table = some_of(
    _FACTS | {"arch": Pattern, "variants": tuple[Annotated[Table, _variant], ...]},
    required=["arch", *_SITES, "result_registers"],
)


@lru_cache(maxsize=1024)
def find_fast_isel(
    target_id: str, triple: str, llvm_version: int, settings: str = "", convention: str = "ccc"
) -> FastISel | None:
    """What FastISel handles with these settings; None if the back end has no FastISel at all."""
    triple = normalised(triple)
    table = table_for(triple, "targets/fast-isel", _table)
    if table is None:
        return None
    facts = _merged({}, table)
    for variant in table.get("variants", ()):
        if (
            variant.get("since_llvm", 0) <= llvm_version
            and llvm_version < variant.get("before_llvm", llvm_version + 1)
            and target_id in variant.get("targets", (target_id,))
            and convention in variant.get("conventions", (convention,))
            and re.search(variant.get("when", ""), triple)
            and re.search(variant.get("settings", ""), f" {settings} ")
        ):
            facts = _merged(facts, variant)
    facts |= {site: Limits(**facts[site]) for site in _SITES}
    facts["result_registers"] = ResultRegisters(**facts["result_registers"])
    return FastISel(**facts)


def _merged(facts: Table, changes: Table, is_top: bool = True) -> Table:
    facts = dict(facts)
    for key, value in changes.items():
        if is_top and key not in _FACTS:
            continue
        if isinstance(value, dict):
            facts[key] = _merged(facts.get(key, {}), value, is_top=False)
        elif key.startswith("+"):
            facts[key[1:]] = facts[key[1:]].union(value)
        elif key.startswith("-"):
            facts[key[1:]] = facts[key[1:]].difference(value)
        else:
            facts[key] = value
    return facts
