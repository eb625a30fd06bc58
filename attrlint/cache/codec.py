"""Plain data to JSON and back, by its annotations. Only attrlint's own records are ever built.

An entry is lines of JSON: its distinct signatures, which most modules share and so are converted
once a run, and last the value. The module's own name is left out, so it can move.

A field of type `object` holds any plain data: the entry then names the value's type. A `Deferred`
value follows the entry as one of its own, after a null byte.
"""

import json
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from enum import Enum
from functools import cache, lru_cache
from hashlib import sha256
from importlib import import_module
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin, get_type_hints

from attrlint.model.ids import ModuleId, ModulePath, Origin
from attrlint.model.interfaces import Storage
from attrlint.model.signatures import Promises, Signature, Value

_REMEMBERED_SIGNATURES = 1 << 15
_SCALARS = (str, int, bool, float, NoneType)
_CONTAINERS: dict[str, Any] = {
    "dict": dict[object, object],
    "list": list[object],
    "tuple": tuple[object, ...],
    "set": set[object],
    "frozenset": frozenset[object],
    "type": type,
}
_compact = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class Unstorable(Exception):
    """The value holds something that would not come back the same."""


class Deferred:
    """Plain data that is decoded only if it is needed, and whose digest tells if it has changed."""

    def __init__(self, value: object, stored: bytes = b"", digest: str = "") -> None:
        self._value = value
        self._stored = stored
        # Empty unless it has been in the cache.
        self.digest = digest

    def value(self) -> Any:
        if self._stored:
            self._value, self._stored = decode(object, self._stored), b""
        return self._value

    def encoded(self) -> bytes:
        stored = encode(object, self.value())
        self.digest = sha256(stored).hexdigest()
        return stored


class _SharedParts:
    """What the parts of one value refer to."""

    def __init__(self, origin: Origin | None, signatures: Sequence[Signature] = ()) -> None:
        self.deferred: list[bytes] = []
        self.id = origin.id if origin else None
        self.paths = (origin.shown_path, str(origin.id)) if origin else ()
        self.signatures = signatures
        self.numbers: dict[Signature, int] = {}


_Convert = Callable[[Any, _SharedParts], Any]


class _Codec(NamedTuple):
    pack: _Convert
    unpack: _Convert


_AS_IT_IS = _Codec(lambda value, _: value, lambda data, _: data)


def encode(kind: Any, value: Any, origin: Origin | None = None) -> bytes:
    entry = _SharedParts(origin)
    body = _compact(_codec(kind).pack(value, entry)).encode()
    return b"\0".join([b"\n".join([*map(_signature_line, entry.numbers), body]), *entry.deferred])


def decode(kind: Any, payload: bytes, origin: Origin | None = None) -> Any:
    own, *deferred = payload.split(b"\0")
    *lines, body = own.split(b"\n")
    entry = _SharedParts(origin, list(map(_signature, lines)))
    entry.deferred = deferred
    return _codec(kind).unpack(json.loads(body), entry)


@lru_cache(_REMEMBERED_SIGNATURES)
def _signature_line(signature: Signature) -> bytes:
    """A signature as one line: its own fields, its result and each parameter.

    The parts recur far more often than the whole.
    """
    convention, result, params, *rest = signature
    return b"\t".join(
        [_compact([convention, *rest]).encode(), *map(_value_text, (result, *params))]
    )


@lru_cache(_REMEMBERED_SIGNATURES)
def _signature(line: bytes) -> Signature:
    own, result, *params = line.split(b"\t")
    convention, *rest = _own_fields(own)
    return Signature(convention, _value(result), tuple(map(_value, params)), *rest)


@lru_cache(_REMEMBERED_SIGNATURES)
def _own_fields(text: bytes) -> list[Any]:
    return [tuple(field) if isinstance(field, list) else field for field in json.loads(text)]


@lru_cache(_REMEMBERED_SIGNATURES)
def _value_text(value: Value) -> bytes:
    return _compact(_record(Value).pack(value, _SharedParts(None))).encode()


@lru_cache(_REMEMBERED_SIGNATURES)
def _value(text: bytes) -> Any:
    return _record(Value).unpack(json.loads(text), _SharedParts(None))


@cache
def _codec(kind: Any) -> _Codec:
    generic, arguments = get_origin(kind), get_args(kind)
    if kind in _SPECIAL:
        return _SPECIAL[kind]
    if kind in _SCALARS or generic is Literal:
        return _AS_IT_IS
    if generic is type:
        return _SPECIAL[type]
    if generic is Annotated:
        return _codec(arguments[0])
    if generic in (Union, UnionType):
        return _union([_codec(argument) for argument in arguments if argument is not NoneType])
    if generic is tuple and arguments[-1] is not ...:
        return _fixed(tuple, [_codec(argument) for argument in arguments])
    if generic in (list, tuple, set, frozenset, Sequence):
        return _collection(tuple if generic is Sequence else generic, _codec(arguments[0]))
    if generic in (dict, Mapping):
        return _mapping(dict, *arguments)
    if generic is Counter:
        return _mapping(lambda pairs: Counter(dict(pairs)), arguments[0], int)
    if isinstance(kind, type) and issubclass(kind, Enum):
        return _Codec(lambda value, _: value.value, lambda data, _: kind(data))
    # A record may hold its own kind, so it is looked into only when one is met.
    if hasattr(kind, "_fields"):
        return _Codec(
            lambda value, entry: _record(kind).pack(value, entry),
            lambda data, entry: _record(kind).unpack(data, entry),
        )
    return _Codec(_refuse, _refuse)


@cache
def _record(kind: Any) -> _Codec:
    fields = get_type_hints(kind, include_extras=True).values()
    return _fixed(kind, [_codec(field) for field in fields])


def _fixed(kind: type[tuple[Any, ...]], parts: list[_Codec]) -> _Codec:
    converted = [(index, part) for index, part in enumerate(parts) if part is not _AS_IT_IS]

    def pack(value: Any, entry: _SharedParts) -> Any:
        data = list(value)
        for index, part in converted:
            data[index] = part.pack(data[index], entry)
        return data

    def unpack(data: Any, entry: _SharedParts) -> Any:
        for index, part in converted:
            data[index] = part.unpack(data[index], entry)
        return tuple.__new__(kind, data)

    return _Codec(pack, unpack)


def _union(choices: list[_Codec]) -> _Codec:
    if all(choice is _AS_IT_IS for choice in choices):
        return _AS_IT_IS
    if len(choices) > 1:
        return _SPECIAL[object]
    pack, unpack = choices[0]
    return _Codec(
        lambda value, entry: None if value is None else pack(value, entry),
        lambda data, entry: None if data is None else unpack(data, entry),
    )


def _collection(build: Callable[[Any], Any], item: _Codec) -> _Codec:
    if item is _AS_IT_IS:
        # Equal values must have equal bytes, whatever order a set is in.
        listed = sorted if build in (set, frozenset) else list
        return _Codec(lambda value, _: listed(value), lambda data, _: build(data))
    pack, unpack = item
    return _Codec(
        lambda value, entry: [pack(element, entry) for element in value],
        lambda data, entry: build([unpack(element, entry) for element in data]),
    )


def _mapping(build: Callable[[Any], Any], key: Any, item: Any) -> _Codec:
    """A mapping's codec, with keys and values apart, so that most of the work is done in C."""
    keys, items = _collection(iter, _codec(key)), _collection(iter, _codec(item))
    if item is Signature:
        items = items._replace(unpack=lambda data, entry: map(entry.signatures.__getitem__, data))
    elif item == tuple[Signature, ...]:
        items = items._replace(unpack=_unpack_signature_tuples)
    return _Codec(
        lambda value, entry: [keys.pack(value, entry), items.pack(value.values(), entry)],
        lambda data, entry: build(
            zip(keys.unpack(data[0], entry), items.unpack(data[1], entry), strict=True)
        ),
    )


def _unpack_signature_tuples(
    data: list[list[int]], entry: _SharedParts
) -> list[tuple[Signature, ...]]:
    known = entry.signatures
    return [
        (known[packed[0]],) if len(packed) == 1 else tuple(map(known.__getitem__, packed))
        for packed in data
    ]


def _recurring(kind: Any) -> _Codec:
    """The codec of a record with few distinct values.

    It is kept as its text, which is converted once a run.
    """

    @lru_cache(_REMEMBERED_SIGNATURES)
    def text_of(value: Any) -> str:
        return _compact(_record(kind).pack(value, _SharedParts(None)))

    @lru_cache(_REMEMBERED_SIGNATURES)
    def value_of(text: str) -> Any:
        return _record(kind).unpack(json.loads(text), _SharedParts(None))

    return _Codec(lambda value, _: text_of(value), lambda text, _: value_of(text))


def _refuse(value: Any, _: _SharedParts) -> Any:
    raise Unstorable(type(value))


def _pack_object(value: object, entry: _SharedParts) -> Any:
    """A scalar as it is; anything else as the name of its type and its data."""
    kind = type(value)
    if kind in _SCALARS:
        return value
    name = kind.__name__ if kind.__module__ == "builtins" else _pack_type(kind, entry)
    return [name, _codec(_kind_named(name)).pack(value, entry)]


def _unpack_object(data: Any, entry: _SharedParts) -> Any:
    return _codec(_kind_named(data[0])).unpack(data[1], entry) if isinstance(data, list) else data


def _pack_type(kind: type, _: _SharedParts) -> str:
    name = f"{kind.__module__}:{kind.__qualname__}"
    if _kind_named(name) is not kind:
        raise Unstorable(kind)
    return name


@cache
def _kind_named(name: str) -> Any:
    """A container, or one of attrlint's records or enums. An entry can name nothing else."""
    if name in _CONTAINERS:
        return _CONTAINERS[name]
    module, _, attribute = name.partition(":")
    if module.startswith("attrlint."):
        with suppress(ImportError, AttributeError, TypeError):
            kind = getattr(import_module(module), attribute)
            if hasattr(kind, "_fields") or issubclass(kind, Enum):
                return kind
    raise Unstorable(name)


def _pack_id(value: ModuleId, entry: _SharedParts) -> Any:
    """A value that is about one module can name no other, since that one may move."""
    if entry.id is None:
        return _record(ModuleId).pack(value, entry)
    return 0 if value == entry.id else _refuse(value, entry)


def _unpack_id(data: Any, entry: _SharedParts) -> Any:
    return entry.id or _record(ModuleId).unpack(data, entry)


def _pack_deferred(value: Deferred, entry: _SharedParts) -> list[object]:
    entry.deferred.append(value.encoded())
    return [len(entry.deferred) - 1, value.digest]


def _pack_path(value: str, entry: _SharedParts) -> int | str:
    return entry.paths.index(value) if value in entry.paths else value


_SPECIAL: dict[Any, _Codec] = {
    Signature: _Codec(
        lambda value, entry: entry.numbers.setdefault(value, len(entry.numbers)),
        lambda data, entry: entry.signatures[data],
    ),
    Promises: _recurring(Promises),
    Storage: _recurring(Storage),
    ModuleId: _Codec(_pack_id, _unpack_id),
    Deferred: _Codec(
        _pack_deferred, lambda data, entry: Deferred(None, entry.deferred[data[0]], data[1])
    ),
    object: _Codec(_pack_object, _unpack_object),
    type: _Codec(_pack_type, lambda name, _: _kind_named(name)),
    ModulePath: _Codec(
        _pack_path, lambda data, entry: data if isinstance(data, str) else entry.paths[data]
    ),
}
