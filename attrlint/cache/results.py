"""Typed values by key. This is what the rest of attrlint uses."""

from contextlib import suppress
from typing import Any

from attrlint.cache.codec import Unstorable, decode, encode
from attrlint.cache.keys import installation, key_of
from attrlint.cache.store import CacheStore
from attrlint.model.ids import Origin
from attrlint.model.options import CacheOptions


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
        """None if there is no such value."""
        payload = self._store.get(key)
        try:
            return None if payload is None else decode(self._kind, payload, origin)
        except (ValueError, LookupError, TypeError, RecursionError, Unstorable):
            return None

    def save(self, key: str, value: Any, origin: Origin | None = None) -> None:
        with suppress(Unstorable):
            self._store.put(key, encode(self._kind, value, origin))
