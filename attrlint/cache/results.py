"""Typed values by key, where a key names all that a value depends on."""

import json
import os
import sys
from contextlib import suppress
from enum import Enum
from functools import cache
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from attrlint.cache.codec import Unstorable, decode, encode
from attrlint.cache.store import CacheStore
from attrlint.model.ids import Origin
from attrlint.model.options import CacheOptions
from attrlint.support.schema import PACKAGE_DIR, RULES_DIR


def key_of(*facts: object) -> str:
    """The same for equal plain data, in any process."""
    return sha256(_spelled(facts).encode()).hexdigest()


@cache
def installation() -> str:
    """A key for our code, pages and tables by content, so a fresh install keeps its cache."""
    digest = sha256()
    for root in (PACKAGE_DIR, RULES_DIR):
        for parent, folders, names in os.walk(root):
            folders[:] = sorted(set(folders) - {"__pycache__", RULES_DIR.name})
            for name in sorted(names):
                with open(f"{parent}{os.sep}{name}", "rb", 0) as file:  # noqa: PTH123 (twice as fast)
                    contents = file.read()
                digest.update(b"%a %d " % (name, len(contents)) + contents)
    return key_of(digest.hexdigest(), sys.version_info[:2], _llvmlite(), _demangler())


def _llvmlite() -> str | None:
    try:
        import llvmlite
    except ImportError:
        return None
    return str(llvmlite.__version__)


def _demangler() -> list[str] | None:
    """The names of its installed metadata, which hold its version. It is slow to import."""
    spec = find_spec("multi_demangle")
    if spec is None or spec.origin is None:
        return None
    beside = os.listdir(Path(spec.origin).parent.parent)  # noqa: PTH208
    return sorted(name for name in beside if name.startswith("multi_demangle-"))


def _as_json(fact: object) -> object:
    if isinstance(fact, set | frozenset):
        return sorted(map(_spelled, fact))
    if isinstance(fact, bytes):
        return sha256(fact).hexdigest()
    if isinstance(fact, Enum):
        return fact.name
    raise TypeError(f"{type(fact)} cannot be part of a key")


_spelled = json.JSONEncoder(default=_as_json, check_circular=False).encode


class Results:
    """Values of one annotated `kind`, which all depend on `common` and on attrlint itself.

    A key comes from `key_of`. With an `origin`, a value that is about one module can be loaded
    for the same module under another name.
    """

    def __init__(self, options: CacheOptions, kind: Any, *common: object) -> None:
        self._kind = kind
        self._store = CacheStore(options, key_of(installation(), repr(kind), common))

    def may_hold_any(self) -> bool:
        return self._store.exists()

    def load(self, key: str, origin: Origin | None = None) -> Any:
        """The value under a key; None if there is none."""
        payload = self._store.get(key)
        try:
            return None if payload is None else decode(self._kind, payload, origin)
        except (ValueError, LookupError, TypeError, RecursionError, Unstorable):
            return None

    def save(self, key: str, value: Any, origin: Origin | None = None) -> None:
        with suppress(Unstorable):
            self._store.put(key, encode(self._kind, value, origin))
