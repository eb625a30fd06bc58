"""Load `rules/targets/` and pick the table and variants that a triple matches."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from attrlint.resources import RULES_DIR, read_table
from attrlint.targets.facts import Target

NEWEST_LLVM = 22

_SELECTORS = ("arch", "variants", "when", "before_llvm")


@lru_cache(maxsize=256)
def find_target(triple: str, llvm_version: int = NEWEST_LLVM, abi: str = "") -> Target | None:
    """The facts for a triple; `abi` is the module's `target-abi` flag."""
    triple = triple.strip().lower().replace("x86-64", "x86_64")
    described = f"{triple} abi={abi}" if abi else triple
    for path, architecture in _architectures():
        if re.fullmatch(architecture, triple.partition("-")[0]):
            table = read_table(path)
            facts = dict(table)
            for variant in table.get("variants", ()):
                is_current = llvm_version < variant.get("before_llvm", llvm_version + 1)
                if is_current and re.search(variant["when"], described):
                    facts |= variant
            return Target(**{k: _frozen(v) for k, v in facts.items() if k not in _SELECTORS})
    return None


@cache
def known_targets() -> tuple[Target, ...]:
    """Every table and named variant, x86-64 first."""
    triples = [
        each["triple"]
        for table in (read_table(path) for path, _ in _architectures())
        for each in (table, *table.get("variants", ()))
        if "id" in each
    ]
    targets = [target for triple in triples if (target := find_target(triple))]
    return tuple(sorted(targets, key=lambda target: (target.id != "x86-64", target.family)))


@lru_cache(maxsize=256)
def with_convention(target: Target, convention: str) -> Target:
    """The facts for calls that use a convention other than C."""
    changes: dict[str, Any] = dict(dict(target.conventions).get(convention, ()))
    if "like" in changes:
        return next(other for other in known_targets() if other.id == changes["like"])
    return target._replace(**changes)


def _architectures() -> Iterator[tuple[Path, str]]:
    """Each table's `arch`, without the start-up cost of parsing the rest of it."""
    # In reverse, so that x86-64 is tried early.
    for path in sorted((RULES_DIR / "targets").glob("*.toml"), reverse=True):
        lines = path.read_text(encoding="utf-8").splitlines()
        yield path, tomllib.loads(next(each for each in lines if each.startswith("arch")))["arch"]


def _frozen(value: Any) -> Any:
    if isinstance(value, dict):
        return tuple((key, _frozen(each)) for key, each in value.items())
    return tuple(value) if isinstance(value, list) else value
