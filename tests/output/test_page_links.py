"""The HTML report's links, addresses and history, in Chromium and Firefox."""

from pathlib import Path

import pytest
from audited import FILES, many_notes
from scenes import faulty, write
from support import CORPUS, check

pytestmark = [
    pytest.mark.slow,
    pytest.mark.parametrize("show", ["chromium", "firefox"], indirect=True),
]

CASES = sorted(CORPUS.glob("cases/*/bad"))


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


def test_a_link_follows_its_finding_among_the_waived(show):
    write("a.ll", faulty())
    link = show("a.ll").on("article.error .permalink", "e.hash")
    write("a.ll", faulty(comment=" ; attrlint: ignore[abi] by design"))
    page = show("a.ll", at=link)
    [row] = page.visible("#waived .marked")
    assert row.startswith("waived error") and "by design" in row and not page.visible("#gone")
    assert "is waived" in page.visible("#is-waived")[0] and page.is_in_view("#is-waived")
    assert page.is_in_view(".marked")


def test_a_link_to_an_absent_finding_names_what_was_not_checked_and_claims_no_fix(show):
    def notice(*args, at):
        page = show(*args, at=at)
        assert page.is_in_view("#gone") and page.is_in_view("h1") and not page.visible(".marked")
        [text] = page.visible("#gone")
        assert "finding is not in this report" in text and "fixed" not in text
        return text

    error, note = (show().on(f"article.{each} .permalink", "e.hash") for each in ("error", "note"))
    assert "mismatched-extension" in notice(
        "--select=all", "--ignore=mismatched-extension", at=error
    )
    assert "as --no-notes asks" in notice("--no-notes", at=note)
    assert "cut short" in notice(at=error[:-3])
    write("app.ll", FILES["app.ll"].partition("  ret void")[0])
    text = notice(at=error)
    assert "Could not check: app.ll" in text and "cut short" not in text
    assert "is the file cut off?" in text and "?." not in text


def test_the_notice_of_an_absent_finding_goes_with_its_link(show):
    page = show(at="#finding-000000000000")
    page.click("[value=note]")
    assert not page.visible("#gone")
    page.back()
    assert page.visible("#gone")
    assert "part is not in this report" in show(at="#rule-nvptx-param-size").visible("#gone")[0]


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
    page.back()
    assert page.on("#search", "e.value") == "widen"
    assert len(page.visible("article")) == 1


def test_the_chapter_and_the_order_of_a_table_live_in_the_address(show):
    def is_as_left():
        rows = page.visible("#gpu-kernels tbody tr", "e.cells[0].innerText.trim()")
        assert page.is_in_view("#gpu-kernels tbody tr:not([hidden])")
        return rows

    page = show(CORPUS / "gpu")
    page.click("nav a[href='#gpu-kernels']")
    unsorted = is_as_left()
    for _ in ("ascending", "descending"):
        page.click("#gpu-kernels th button")
    assert is_as_left() == sorted(unsorted, reverse=True) != unsorted
    page.reload()
    assert is_as_left() == sorted(unsorted, reverse=True)
    page.type("#search", "batch_scale")
    page.open(page.address)
    assert [name.partition("(")[0] for name in is_as_left()] == ["batch_scale"]
    assert page.visible("th[aria-sort]", "e.ariaSort") == ["descending"]


def test_back_undoes_a_sort(show):
    page = show(at="#largest-objects")
    rows = page.visible("#largest-byval-objects-table tbody tr")
    page.click("#largest-byval-objects-table th button")
    assert page.visible("#largest-byval-objects-table tbody tr") != rows
    page.back()
    assert page.visible("#largest-byval-objects-table tbody tr") == rows
    assert page.visible("th[aria-sort]") == []


def test_back_returns_to_a_links_view_after_each_kind_of_change(show):
    link = show().on("article.note .permalink", "e.hash") + "?hide=error"
    page = show(at=link)
    shown = page.visible("article")
    for change in (
        lambda: page.click("[value=note]"),
        lambda: page.click("#clear"),
        lambda: page.choose("#rule", "mismatched-extension"),
        lambda: [page.choose("#search", text) for text in ("z", "zz", "zzz")],
    ):
        change()
        assert page.visible("article") != shown
        page.back()
        assert (fragment(page), page.visible("article")) == (link, shown)
        assert page.is_in_view(".marked")


def test_a_change_of_filter_brings_its_results_into_sight(show):
    page = show(*CASES)
    page.on("#attributes", "e.scrollIntoView()")
    page.choose("#rule", "nvptx-param-size")
    assert page.is_in_view("article:not([hidden])")
    page.click("#clear")
    # Only the last chapter has this.
    page.type("#search", "SHA-256")
    assert page.is_in_view("#inputs-table tbody tr") and fragment(page).startswith("#covered?")


def test_the_theme_survives_a_reload(show):
    page = show()
    before = page.on("body", "getComputedStyle(e).backgroundColor")
    page.click("#theme")
    page.reload()
    # A browser stores in the background.
    page.wait_for(f"getComputedStyle(document.body).backgroundColor != '{before}'")
