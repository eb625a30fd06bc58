"""A finding does not depend on the way that a value takes to its use."""

import random
import re

import pytest
from detours import DETOURS, rerouted
from support import ROOT, lint, run_tool, sample_size, verdicts

PAGES = [page for page in sorted((ROOT / "rules").glob("*.md")) if "```llvm" in page.read_text()]
# These rules say what an LLVM pass does with a parameter, and a detour would change that.
SEEN_BY_A_PASS = {"amdgpu-out-argument": ["%rest", "%q"], "nvptx-assumed-global": ["%job"]}
# In these examples the attribute is on the callee alone, and counts only if the call names it.
NEED_A_DIRECT_CALL = {
    "aliased-noalias",
    "fast-isel-miscompile",
    "null-to-nonnull",
    "undefined-argument",
}


def examples(page, heading):
    section = page.read_text().partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    return re.findall(r"```llvm\n(.*?)```", section, re.DOTALL)


def is_valid(ir):
    return run_tool("llvm-as-22", "-disable-output", stdin=ir, check=False).returncode == 0


def variants(ir, rule, callees):
    """Each detour alone, and then random chains of them."""
    rng, keep = random.Random(rule), SEEN_BY_A_PASS.get(rule, ())
    for detour in DETOURS:
        yield rerouted(ir, lambda only=detour: [only], callees, keep)
    for _ in range(sample_size(2, 40)):
        yield rerouted(ir, lambda: rng.choices(DETOURS, k=rng.randint(1, 4)), callees, keep)


def shown(ir):
    return re.sub("x{100,}", "...", ir)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_a_bad_example_is_still_found(page):
    rule = page.stem
    for ir in examples(page, "Bad"):
        expected, was_valid = set(verdicts(lint(ir, "--select", rule))), is_valid(ir)
        assert expected
        for changed in variants(ir, rule, callees=rule not in NEED_A_DIRECT_CALL):
            assert is_valid(changed) == was_valid, shown(changed)
            assert expected <= set(verdicts(lint(changed, "--select", rule))), shown(changed)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_a_good_example_stays_quiet(page):
    for ir in examples(page, "Good"):
        for changed in variants(ir, page.stem, callees=False):
            assert lint(changed, "--select", page.stem) == [], shown(changed)
