"""Naive calls of random prototypes are run, and attrlint's verdict on each is held to that."""

import random

import pytest
from oracles.naive_calls import outcomes
from oracles.running_calls import MACHINES
from support import sample_size

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("machine", MACHINES, ids=lambda machine: machine.name)
def test_no_wrong_call_passes_and_only_luck_saves_an_error(machine, tmp_path):
    rng = random.Random(machine.name)
    calls = outcomes(machine, rng, sample_size(quick=48, full=800), tmp_path)
    wrong = [call for call in calls if not call.arrived]
    assert len(calls) // 8 < len(wrong) < len(calls)
    assert [call for call in wrong if len(call.severities) != 1] == []
    assert sum(call.severities == ["error"] for call in wrong) >= 0.99 * len(wrong)
    assert [c for c in calls if c.arrived and "error" in c.severities and not c.is_lucky] == []
