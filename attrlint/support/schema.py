"""Check data from a TOML or JSON file against annotations, and build the value that they describe.

    str, int, bool      exactly that type; `object` is anything
    Literal[...]        one of its values
    X | None            also JSON's null
    tuple[X, ...]       a list; so is `frozenset[X]`
    Mapping[str, X]     a table with keys of the user's choice; so is `dict[str, X]`
    a NamedTuple        a table with these keys; those without a default are required
    Annotated[X, f]     an X, passed through `f`, which may raise `ValueError("must be ...")`

Libraries that do this take a large part of our start-up to import, and suggest no spelling.
"""

import tomllib
from collections.abc import Callable, Collection, Mapping
from functools import cache
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, TypeVar, Union, cast, get_args, get_origin

from attrlint.support.errors import UsageError, did_you_mean

T = TypeVar("T")
Convert = Callable[[Any], Any]

_SCALARS = {str: "a string", int: "a whole number", bool: "true or false"}
_PLURALS = {str: " of strings", int: " of whole numbers"}
_MOST_LISTED = 16


class Notation(NamedTuple):
    """How a kind of file spells its keys, and how a message speaks of it."""

    is_json: bool = False
    # The field `fail_on` is the key `fail-on`.
    dashes: bool = False


TOML = Notation()
DASHED_TOML = Notation(dashes=True)
JSON = Notation(is_json=True)


class SchemaError(UsageError):
    """`path` leads to the value at fault, and `cause` names only the last key of that path."""

    def __init__(self, message: str, path: tuple[str | int, ...] = (), cause: str = "") -> None:
        super().__init__(message)
        self.path = path
        self.cause = cause


class _InvalidValue(Exception):
    """A value that does not fit. It gathers its path on the way out, so valid data pays nothing."""

    def __init__(self, problem: str, *path: str | int, before: str = "") -> None:
        self.problem, self.path, self.before = problem, path, before

    def within(self, key: str | int) -> "_InvalidValue":
        self.path = (key, *self.path)
        return self

    def worded(self, path: tuple[str | int, ...], notation: Notation) -> str:
        key = key_path(path, notation)
        return f"{self.before}{f'`{key}`' if key else 'the file'}{self.ending(key, notation)}"

    def ending(self, key: str, notation: Notation) -> str:
        return self.problem


class _NotTable(_InvalidValue):
    def ending(self, key: str, notation: Notation) -> str:
        if notation.is_json:
            return " must be an object"
        return " must be a table" + ("" if "[" in key else f"; write its keys under [{key}]")


class _NotTables(_InvalidValue):
    def ending(self, key: str, notation: Notation) -> str:
        return " must be a list" + ("" if notation.is_json else f"; put [[{key}]] above each entry")


def parse(
    kind: type[T], value: object, file: object = "", notation: Notation = TOML, under: str = ""
) -> T:
    """`value` as a `kind`. An error names `file`, and its keys begin with `under`."""
    try:
        return cast(T, _converter(cast(Any, kind), notation.dashes)(value))
    except _InvalidValue as mismatch:
        path = (under, *mismatch.path) if under else mismatch.path
        last = max((n for n, step in enumerate(path) if isinstance(step, str)), default=0)
        message = (f"{file}: " if file else "") + mismatch.worded(path, notation)
        raise SchemaError(message, path, mismatch.worded(path[last:], notation)) from None


def key_path(path: tuple[str | int, ...], notation: Notation = TOML) -> str:
    """A path in words, such as `allow[1].rule`.

    People count TOML's entries from 1, and JSON's tools from 0.
    """
    first = 0 if notation.is_json else 1
    steps = (f".{step}" if isinstance(step, str) else f"[{step + first}]" for step in path)
    return "".join(steps).removeprefix(".")


def at_least(least: int) -> Convert:
    """A check of a lower bound, for `Annotated[int, ...]`."""

    def convert(value: int) -> int:
        if value < least:
            raise ValueError(f"must be at least {least}")
        return value

    return convert


def one_of(known: Collection[object]) -> Convert:
    """A check of membership, for `Annotated[str, ...]` where no `Literal` is at hand."""

    def convert(value: object) -> object:
        if isinstance(value, str | int) and value in known:
            return value
        names = [str(choice) or '""' for choice in known]
        hint = did_you_mean(str(value), names)
        if len(names) > _MOST_LISTED:
            raise _InvalidValue(f" cannot be `{value}`{hint}")
        listed = " or ".join(filter(None, (", ".join(names[:-1]), names[-1])))
        raise _InvalidValue(f" must be {listed}, not `{value}`{hint}")

    return convert


def some_of(fields: Mapping[str, object], required: Collection[str] = ()) -> Convert:
    """A check of a table's keys, for `Annotated[dict[str, Any], ...]`. It stays a `dict`."""
    return _table(fields, required, dashes=False)


@cache
def _converter(kind: Any, dashes: bool) -> Convert:
    origin, arguments = get_origin(kind), get_args(kind)
    if kind in _SCALARS:
        return _scalar(kind)
    if kind in (object, Any):
        return lambda value: value
    if origin is Literal:
        return one_of(arguments)
    if origin is Annotated:
        return _checked(_converter(arguments[0], dashes), arguments[1:])
    if origin in (Union, UnionType):
        (other,) = (argument for argument in arguments if argument is not NoneType)
        convert = _converter(other, dashes)
        return lambda value: None if value is None else convert(value)
    if origin in (tuple, frozenset):
        return _sequence(origin, arguments[0], dashes)
    if origin in (dict, Mapping):
        return _mapping(_converter(arguments[1], dashes))
    required = [name for name in kind._fields if name not in kind._field_defaults]
    table = _table(kind.__annotations__, required, dashes)
    return lambda value: kind(**table(value))


def _scalar(kind: type) -> Convert:
    def convert(value: object) -> object:
        if type(value) is not kind:
            raise _InvalidValue(f" must be {_SCALARS[kind]}")
        return value

    return convert


def _checked(first: Convert, checks: tuple[Convert, ...]) -> Convert:
    def convert(value: object) -> object:
        value = first(value)
        try:
            for check in checks:
                value = check(value)
        except ValueError as error:
            raise _InvalidValue(f" {error}") from None
        return value

    return convert


def _sequence(build: Convert, element: Any, dashes: bool) -> Convert:
    convert_item = _converter(element, dashes)

    def convert(value: object) -> object:
        if not isinstance(value, list):
            if hasattr(element, "_fields"):
                raise _NotTables("")
            raise _InvalidValue(f" must be a list{_PLURALS.get(element, '')}")
        items: list[object] = []
        try:
            items.extend(map(convert_item, value))
        except _InvalidValue as mismatch:
            raise mismatch.within(len(items)) from None
        return build(items)

    return convert


def _mapping(convert_item: Convert) -> Convert:
    def convert(value: object) -> dict[str, object]:
        if not isinstance(value, dict):
            raise _NotTable("")
        items = {}
        for key, item in value.items():
            try:
                items[key] = convert_item(item)
            except _InvalidValue as mismatch:
                raise mismatch.within(key) from None
        return items

    return convert


def _table(fields: Mapping[str, Any], required: Collection[str], dashes: bool) -> Convert:
    names = {name.replace("_", "-") if dashes else name: name for name in fields}
    needed = [key for key, name in names.items() if name in required]
    # Made when a key first appears: a table sets few of its keys, and start-up pays for each.
    converters: dict[str, Convert] = {}

    def convert(value: object) -> dict[str, object]:
        if not isinstance(value, dict):
            raise _NotTable("")
        items = {}
        for key, item in value.items():
            if key not in converters:
                if key not in names:
                    raise _unknown_key(key, names)
                converters[key] = _converter(fields[names[key]], dashes)
            try:
                items[names[key]] = converters[key](item)
            except _InvalidValue as mismatch:
                raise mismatch.within(key) from None
        for key in needed:
            if key not in value:
                raise _InvalidValue(" is missing", key)
        return items

    return convert


def _unknown_key(key: str, known: Collection[str]) -> _InvalidValue:
    listed = f"; the keys are {', '.join(known)}" if len(known) <= _MOST_LISTED else ""
    return _InvalidValue(did_you_mean(key, known) or listed, key, before="unknown key ")


PACKAGE_DIR = Path(__file__).resolve().parent.parent
# A wheel holds a copy inside the package; a checkout or editable install has them beside it.
_PACKED = PACKAGE_DIR / "_rules"
RULES_DIR = _PACKED if _PACKED.is_dir() else PACKAGE_DIR.parent / "rules"


def read_table(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8"))
    except ValueError as error:
        raise UsageError(f"{path}: not valid TOML: {error}") from None


def load_table(kind: type[T], path: Path) -> T:
    """A table of `rules/`, checked against the record that describes it."""
    return parse(kind, read_table(path), path)
