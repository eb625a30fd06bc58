"""Right bindings to random C APIs are silent, and each single mutation is found."""

import random

import pytest
from crates import TARGETS, check_together, use_rust_for
from oracles.c_apis import in_c, in_rust, mutated, random_function
from support import sample_size, serious

pytestmark = pytest.mark.slow

APIS = 50


@pytest.mark.parametrize("seed", range(sample_size(1, 20)))
@pytest.mark.parametrize("target", TARGETS)
def test_random_apis(target, seed, tmp_path, monkeypatch):
    use_rust_for(target, monkeypatch)
    rng, pairs = random.Random(f"{target} {seed}"), {}
    for number in range(APIS):
        function = random_function(rng)
        for name, (binding, change) in (
            (f"right{number}", (function, None)),
            (f"wrong{number}", mutated(function, rng)),
        ):
            pairs[name, change] = {"c": in_c(function, name), "rust": in_rust(binding, name)}
    report, found = check_together(pairs, tmp_path, "--target", target)
    assert report["summary"]["compared"] == 2 * APIS
    alarms = [each["message"] for (_, change), own in found.items() if not change for each in own]
    # A field in padding that nothing reads is a note.
    padded = {title for title, own in found.items() if any("padding" in f["message"] for f in own)}
    missed = {title for title, own in found.items() if title[1] and not serious(own)} - padded
    assert not (alarms or missed), (alarms, missed)
