"""Workers send the same few signatures over and over, so each is pickled and unpickled once."""

from functools import lru_cache
from typing import Any

_MEMO_LIMIT = 1 << 16
# By identity, since hashing a signature costs as much as pickling it. Each entry keeps its
# record alive, so that the id is not reused.
_reduced: dict[int, tuple[object, tuple[object, ...]]] = {}


def reduce_once(record: tuple[Any, ...]) -> tuple[object, ...]:
    """`__reduce__` for a named tuple. Equal records also become one object on arrival."""
    if id(record) not in _reduced:
        import pickle

        if len(_reduced) > _MEMO_LIMIT:
            _reduced.clear()
        _reduced[id(record)] = record, (_restore, (type(record), pickle.dumps(tuple(record))))
    return _reduced[id(record)][1]


@lru_cache(maxsize=_MEMO_LIMIT)
def _restore(kind: Any, packed: bytes) -> object:
    import pickle

    return kind(*pickle.loads(packed))
