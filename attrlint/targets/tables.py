"""Load `rules/targets/` and pick the table and variants that a triple matches."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import Annotated, Any

from attrlint.model.interfaces import Platform
from attrlint.support.errors import UsageError
from attrlint.support.schema import RULES_DIR, Convert, parse, read_table, some_of
from attrlint.targets.facts import Target

NEWEST_LLVM = 22

Table = dict[str, Any]


def _pattern(text: str) -> str:
    try:
        return re.compile(text).pattern
    except re.error as error:
        raise ValueError(f"is not a valid pattern: {error}") from None


def _pairs(tables: dict[str, Table]) -> tuple[object, ...]:
    """Tables as nested tuples. A target is the key of several caches, so it holds no `dict`."""
    return tuple((name, tuple(table.items())) for name, table in tables.items())


Pattern = Annotated[str, _pattern]

_convention = some_of(Target.__annotations__ | {"like": str})
_FACTS = Target.__annotations__ | {
    "conventions": Annotated[dict[str, Annotated[Table, _convention]], _pairs]
}
_variant = some_of(_FACTS | {"when": Pattern, "before_llvm": int}, required=["when"])
_target_table = some_of(
    _FACTS | {"arch": Pattern, "variants": tuple[Annotated[Table, _variant], ...]},
    required=["arch", *(key for key in Target._fields if key not in Target._field_defaults)],
)


@lru_cache(maxsize=256)
def find_target(triple: str, llvm_version: int = NEWEST_LLVM, abi: str = "") -> Target | None:
    """The facts for a triple; `abi` is the module's `target-abi` flag."""
    triple = normalised(triple)
    described = f"{triple} abi={abi}" if abi else triple
    table = table_for(triple, "targets", _target_table)
    if table is None:
        return None
    facts = dict(table)
    for variant in table.get("variants", ()):
        is_current = llvm_version < variant.get("before_llvm", llvm_version + 1)
        if is_current and re.search(variant["when"], described):
            facts |= variant
    return Target(**{key: value for key, value in facts.items() if key in _FACTS})


def target_of(platform: Platform) -> Target | None:
    return find_target(platform.triple, platform.llvm or NEWEST_LLVM, platform.abi)


def normalised(triple: str) -> str:
    return triple.strip().lower().replace("x86-64", "x86_64")


@lru_cache(maxsize=256)
def table_for(triple: str, folder: str, schema: Convert) -> Table | None:
    """The table in a folder of `rules/` whose `arch` matches a normalised triple."""
    architecture = triple.partition("-")[0]
    # Start-up is spared the other tables if one with a similar name matches.
    for path in sorted(_paths(folder), key=lambda path: path.name[:2] != architecture[:2]):
        if re.fullmatch(_architectures(path, schema), architecture):
            return _load(path, schema)
    return None


@cache
def known_targets() -> tuple[Target, ...]:
    """Every table and named variant, x86-64 first."""
    triples = [
        variant["triple"]
        for table in (_load(path, _target_table) for path in _paths("targets"))
        for variant in (table, *table.get("variants", ()))
        if "id" in variant
    ]
    targets = [target for triple in triples if (target := find_target(triple))]
    return tuple(sorted(targets, key=lambda target: (target.id != "x86-64", target.family)))


@lru_cache(maxsize=256)
def with_convention(target: Target, convention: str) -> Target:
    """The facts for calls that use a convention other than C."""
    changes: Table = dict(dict(target.conventions).get(convention, ()))
    if "like" not in changes:
        return target._replace(**changes)
    for other in known_targets():
        if other.id == changes["like"]:
            return other
    raise UsageError(f"the table of {target.name} borrows from `{changes['like']}`, no target's id")


def _paths(folder: str) -> list[Path]:
    return sorted((RULES_DIR / folder).glob("*.toml"), reverse=True)


def _architectures(path: Path, schema: Convert) -> str:
    """A table's `arch`, without parsing the rest if its line is enough."""
    lines = path.read_text(encoding="utf-8").splitlines()
    try:
        return _pattern(
            tomllib.loads(next(line for line in lines if line.startswith("arch")))["arch"]
        )
    except (StopIteration, KeyError, TypeError, ValueError):
        return str(_load(path, schema)["arch"])


@cache
def _load(path: Path, schema: Convert) -> Table:
    return parse(Annotated[Table, schema], read_table(path), path)  # type: ignore[arg-type]
