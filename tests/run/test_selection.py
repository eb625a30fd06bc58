"""A selection that checks no code does not pass."""

from support import CORPUS, check

HOST_CODE = CORPUS / "rust-ffi" / "wrong"


def test_the_rule_about_waivers_does_not_hide_that_nothing_else_ran():
    assert check(HOST_CODE, "--select=nvptx,unused-suppression")["status"] == 2


def test_it_may_still_run_alone():
    assert check(HOST_CODE, "--select=unused-suppression")["status"] == 0
