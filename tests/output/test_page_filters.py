"""What the HTML report's filters keep and count, in Chromium."""

from collections import Counter

import pytest
from audited import FILES, many_notes
from scenes import faulty, write
from support import CORPUS, check, run

pytestmark = pytest.mark.slow

CASES = sorted(CORPUS.glob("cases/*/bad"))


def chart(page):
    return dict(zip(page.visible(".chart a"), page.visible(".chart .counts"), strict=True))


def test_a_columns_name_finds_only_the_rows_with_something_in_that_column(show):
    page = show()
    page.type("#search", "sret")
    page.click("nav a[href='#attributes']")
    assert page.visible("#attributes-by-module-table tbody tr", "e.cells[0].innerText") == [
        "lib.ll"
    ]
    assert page.visible("#attributes-by-module-table .share") == ["1 of 3 rows"]


def test_the_counts_and_the_chart_follow_and_count_findings(show):
    findings = check(*CASES)["findings"]
    errors = Counter(each["rule"] for each in findings if each["severity"] == "error")
    page = show(*CASES)
    assert page.visible("#matches") == [f"{len(findings)} findings"]
    page.click("[value=warning]")
    page.click("[value=note]")
    assert page.visible("#matches") == [f"{errors.total()} of {len(findings)} findings"]
    totals = Counter(each["severity"] for each in findings)
    assert page.visible("[data-total] dd") == [
        f"{errors.total()} of {errors.total()}",
        f"0 of {totals['warning']}",
        f"0 of {totals['note']}",
    ]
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
    assert page.visible("#findings .unmatched") == ["No finding matches the filters."]
    page.click("#clear")
    assert (chart(page), page.visible(".item"), page.visible("#matches")) == everything
    assert page.visible(".unmatched") == [] and page.address.endswith("#findings")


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
    for line in run("check", "--format=concise").stdout.splitlines():
        page.choose("#search", line)
        [article] = page.visible("article")
        assert line.partition(": ")[0] in article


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
