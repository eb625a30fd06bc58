"""The validator that every file of settings or facts goes through."""

from collections.abc import Mapping
from typing import Annotated, Literal, NamedTuple

import pytest

from attrlint.support.schema import DASHED_TOML, JSON, SchemaError, at_least, parse


class Part(NamedTuple):
    size: Annotated[int, at_least(1)]
    kind: Literal["stack", "pointer"] = "stack"


class Whole(NamedTuple):
    full_name: str | None = None
    parts: tuple[Part, ...] = ()
    named: Mapping[str, Part] = {}
    tags: frozenset[str] = frozenset()


def test_data_becomes_the_record():
    data = {"full_name": None, "parts": [{"size": 2}], "named": {"a": {"size": 1}}, "tags": ["x"]}
    assert parse(Whole, data) == Whole(None, (Part(2),), {"a": Part(1)}, frozenset("x"))
    assert parse(Whole, {"full-name": "n"}, notation=DASHED_TOML).full_name == "n"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"part": []}, "unknown key `part`; did you mean `parts`?"),
        ({"zzz": 1}, "unknown key `zzz`; the keys are full_name, parts, named, tags"),
        ({"parts": [{"size": 1}, {}]}, "`parts[2].size` is missing"),
        ({"parts": [{"size": True}]}, "`parts[1].size` must be a whole number"),
        ({"parts": [{"size": None}]}, "`parts[1].size` must be a whole number"),
        ({"parts": [1]}, "`parts[1]` must be a table"),
        ({"parts": {}}, "`parts` must be a list; put [[parts]] above each entry"),
        ({"named": {"a": {"size": 0}}}, "`named.a.size` must be at least 1"),
        ({"tags": "x"}, "`tags` must be a list of strings"),
        ({"tags": ["x", []]}, "`tags[2]` must be a string"),
        (
            {"named": {"a": {"size": 1, "kind": "stak"}}},
            "`named.a.kind` must be stack or pointer, not `stak`; did you mean `stack`?",
        ),
        (
            {"parts": [{"size": 1, "kind": []}]},
            "`parts[1].kind` must be stack or pointer, not `[]`",
        ),
    ],
)
def test_an_error_names_file_key_and_cause(data, message):
    with pytest.raises(SchemaError) as raised:
        parse(Whole, data, "a.toml")
    assert str(raised.value) == f"a.toml: {message}"


def test_json_is_spoken_of_in_its_own_terms():
    with pytest.raises(SchemaError) as raised:
        parse(Whole, {"parts": [{"size": 0}]}, notation=JSON)
    assert str(raised.value) == "`parts[0].size` must be at least 1"
    assert raised.value.path == ("parts", 0, "size")
    assert raised.value.cause == "`size` must be at least 1"
    with pytest.raises(SchemaError, match="the file must be an object"):
        parse(Whole, [], notation=JSON)
