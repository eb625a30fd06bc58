"""The HTML report's links and filters, in Chromium and Firefox."""

from collections import Counter
from pathlib import Path

import pytest
from audited import FILES, many_notes
from scenes import faulty, write
from support import CORPUS, check, run

pytestmark = [
    pytest.mark.slow,
    pytest.mark.parametrize("show", ["chromium", "firefox"], indirect=True),
]

CASES = sorted(CORPUS.glob("cases/*/bad"))


def chart(page):
    return dict(zip(page.visible(".chart a"), page.visible(".chart .counts"), strict=True))


def fragment(page):
    return "#" + page.address.partition("#")[2]


def test_a_link_opens_at_its_finding_also_in_the_next_report(show):
    page = show(many_notes(30))
    page.type("#search", "f27x")
    page.click("article:not([hidden]) .permalink")
    link = fragment(page).partition("?")[0]

    write("a.ll", faulty())
    write("many.ll", "\n\n" + Path("many.ll").read_text().replace("@f0x", "@earlier"))
    page = show("a.ll", "many.ll", at=link)
    [marked] = page.visible(".marked")
    assert "f27x" in marked and page.is_in_view(".marked")
    assert page.evaluate("document.activeElement.id") == link[1:]


def test_a_link_follows_its_finding_among_the_waived_and_says_when_it_is_gone(show):
    write("a.ll", faulty())
    link = show("a.ll").on("article.error .permalink", "e.hash")
    write("a.ll", faulty(comment=" ; attrlint: ignore[abi] by design"))
    page = show("a.ll", at=link)
    assert "by design" in page.visible("#waived .marked")[0] and not page.visible("#gone")
    write("a.ll", faulty().replace("coldcc", ""))
    page = show("a.ll", at=link)
    assert page.is_in_view("#gone") and not page.visible(".marked")


def test_a_link_to_a_finding_wins_over_filters_that_hide_it(show):
    link = show().on("article.error .permalink", "e.hash")
    page = show(at=f"{link}?hide=error")
    assert page.is_in_view(".marked") and fragment(page) == link


def test_a_rule_is_linked_by_its_name(show):
    page = show(*CASES, at="#rule-nvptx-param-size")
    assert page.is_in_view("#rule-nvptx-param-size h3")
    assert page.evaluate("[...document.links].every(a => document.querySelector(a.hash))")


def test_the_filters_live_in_the_address(show):
    page = show()
    page.type("#search", "draw `byval`")
    page.choose("#rule", "fast-isel-attribute")
    page.click("[value=error]")
    shown = page.visible("article")
    assert shown and len(shown) < len(check()["findings"])
    page.reload()
    assert page.visible("article") == shown
    page.open(page.address)
    assert page.visible("article") == shown
    assert page.on("#search", "e.value") == "draw `byval`"
    assert page.visible("[name=severity]", "e.checked") == [False, True, True]


def test_back_returns_to_the_filters_of_before(show):
    page = show(at="#?q=widen")
    page.click("nav a[href='#covered']")
    page.click("#clear")
    page.evaluate("history.back()")
    page.wait_for("document.querySelector('#search').value === 'widen'")
    assert len(page.visible("article")) == 1


def test_the_counts_and_the_chart_follow_and_count_findings(show):
    findings = check(*CASES)["findings"]
    errors = Counter(each["rule"] for each in findings if each["severity"] == "error")
    page = show(*CASES)
    assert page.visible("#matches") == [f"{len(findings)} findings"]
    page.click("[value=warning]")
    page.click("[value=note]")
    assert page.visible("#matches") == [f"{errors.total()} of {len(findings)} findings"]
    assert page.visible("[data-total] dd") == [str(errors.total()), "0", "0"]
    assert chart(page) == {rule: f"{n} error{'s' * (n > 1)}" for rule, n in errors.items()}
    page.choose("#rule", "nvptx-param-size")
    assert chart(page) == {"nvptx-param-size": "1 error"} and len(page.visible("article")) == 1


def test_nothing_matches_and_one_control_clears_it_all(show):
    page = show()
    everything = chart(page), page.visible(".item"), page.visible("#matches")
    page.type("#search", "zzzz")
    page.choose("#rule", "mismatched-extension")
    page.click("[value=note]")
    assert (chart(page), page.visible(".item")) == ({}, [])
    assert page.visible("#findings .unmatched") == ["Nothing matches the filters."]
    page.click("#clear")
    assert (chart(page), page.visible(".item"), page.visible("#matches")) == everything
    assert (page.visible(".unmatched"), fragment(page)) == ([], "#")


@pytest.mark.parametrize(
    ("word", "table"),
    [("sret", "largest-sret-objects"), ("byval", "largest-byval-objects"),
     ("kernel", "kernel-parameters")],
)  # fmt: skip
def test_a_table_stays_when_the_search_matches_its_title(show, word, table):
    write("gpu.ll", FILES["gpu.ll"].replace("@kernel", "@launched"))
    page = show()
    rows = page.visible(f"#{table}-table tbody tr")
    page.type("#search", word)
    assert page.visible(f"#{table}-table tbody tr") == rows != []
    assert not page.visible("#inputs-table")


def test_a_message_pasted_from_a_terminal_finds_its_finding(show):
    heading = run("check", "--select=abi").stdout.splitlines()[0]
    assert heading.startswith("error[mismatched-extension]: `widen`")
    page = show()
    page.type("#search", heading)
    assert page.visible(".badge") == ["error"]


def test_a_search_says_that_further_notes_are_not_searched(show):
    page = show(many_notes(205))
    assert page.visible("#matches") == ["205 findings"]
    page.type("#search", "f204x")
    assert page.visible("article") == []
    assert "5 more notes counted, but not listed or searched" in page.visible("#unlisted")[0]


def test_the_severity_filter_applies_to_waived_findings(show):
    page = show(write("a.ll", faulty(comment=" ; attrlint: ignore[abi]")))
    assert len(page.visible("#waived .item")) == 1
    page.click("[value=error]")
    assert page.visible("#waived .item") == []


def test_the_theme_survives_a_reload(show):
    page = show()
    before = page.on("body", "getComputedStyle(e).backgroundColor")
    page.click("#theme")
    page.reload()
    # A browser stores in the background.
    page.wait_for(f"getComputedStyle(document.body).backgroundColor != '{before}'")
