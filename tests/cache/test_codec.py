"""A field of type `object` holds any of attrlint's plain data, and nothing else."""

from collections import defaultdict
from pathlib import Path

import pytest

from attrlint.cache.codec import Unstorable, decode, encode
from attrlint.model.findings import Location
from attrlint.model.ids import ModuleId
from attrlint.model.signatures import Signature, Value


def test_facts_come_back_with_their_types():
    signature = Signature("ccc", Value("void"), params=(), fixed=0, variadic=False)
    facts = {
        "nested": {("f", 1): [frozenset({1.5}), {None}, signature]},
        "module": ModuleId("lib.a", ("a.o",)),
        "by type": {Location: Location("a.ll", 3, 4)},
    }
    kind = dict[str, object]
    assert repr(decode(kind, encode(kind, facts))) == repr(facts)


@pytest.mark.parametrize("value", [Path(), b"", defaultdict(list), print])
def test_what_would_not_come_back_is_refused(value):
    with pytest.raises(Unstorable):
        encode(object, value)


@pytest.mark.parametrize("name", ["os:system", "attrlint.cache.store:CacheStore", "attrlint.no:A"])
def test_an_entry_can_name_only_records(name):
    with pytest.raises(Unstorable):
        decode(object, f'["{name}", []]'.encode())
