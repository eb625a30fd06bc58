"""The HTML report's contents and layout, in Chromium."""

import re
from pathlib import Path

import pytest
from audited import HOSTILE_SHOWN, many_notes
from scenes import TRIPLE, write
from support import CORPUS, check, real_corpus, run_tool, sample_size

pytestmark = pytest.mark.slow

PHONE = {"width": 390, "height": 800}
FOCUSED = "document.activeElement"


def column(page, table, number):
    return [each.strip() for each in page.visible(f"#{table}-table td:nth-child({number})")]


def kernels(name, arch, sizes):
    definitions = "".join(
        f"define ptx_kernel void @{name}{size}(ptr byval([{size} x i8]) %p) #0 {{ ret void }}\n"
        for size in sizes
    )
    attributes = f'attributes #0 = {{ "target-cpu"="{arch}" "target-features"="+ptx81" }}\n'
    return write(f"{name}.ll", f'target triple = "nvptx64-nvidia-cuda"\n{definitions}{attributes}')


def test_the_page_shows_both_sides_and_draws_to_scale(show):
    page = show()
    assert page.visible(".verdict") == ["Failed"]
    assert page.visible("article.error mark") == ["i8 1", "i8 signext %c"]
    widths = page.visible("#largest-objects i", "e.offsetWidth")
    assert widths[1] / widths[0] == pytest.approx(96 / 200, abs=0.02)


@pytest.mark.parametrize(
    ("flags", "gap"),
    [(["--no-link"], "for want of a link"), (["--select=contract"], "all of abi")],
)
def test_beside_passed_stands_what_was_not_compared_or_run(show, flags, gap):
    page = show(CORPUS / "rust-ffi" / "wrong", *flags, **PHONE)
    assert page.visible(".verdict") == ["Passed"]
    assert gap in page.visible("header #gaps")[0] and page.is_in_view("#gaps")


def test_the_title_names_the_program(show):
    write("attrlint.toml", '[programs.viewer]\npaths = ["app.ll", "lib.ll"]')
    page = show()
    assert page.visible("h1") == ["Failed viewer"]
    assert page.evaluate("document.title") == "attrlint audit: failed (viewer)"


def test_many_paths_go_by_their_folder(show):
    page = show(*(write(f"ir/part{n}/a.ll", TRIPLE) for n in range(4)))
    assert page.visible(".subject") == ["4 paths in ir"]


def test_a_long_name_is_cut_but_found_by_any_of_its_spellings(show):
    symbol = "_Z4makeI" + "".join(f"9Argument{n}" for n in range(9)) + "Evv"
    page = show(write("long.ll", f"{TRIPLE}define void @{symbol}(ptr sret(i8)) {{ ret void }}"))
    for text in (symbol, "Argument4"):
        page.type("#search", text)
        assert column(page, "largest-sret-objects", 1) == ["void make<...>()"]
        assert len(page.visible("article")) == 1


def test_a_native_object_is_named_under_not_covered(show):
    run_tool("llc-22", "-filetype=obj", "lib.ll", "-o", "native.o")
    page = show()
    assert "native.o" in page.visible("#gaps")[0]
    [row] = page.visible("#not-covered #skipped-inputs-table tbody tr")
    assert row.split() == ["native.o", "machine", "code", "without", "IR"]


def test_kernels_are_ordered_by_their_share_of_the_limit(show):
    amd = 'target triple = "amdgcn-amd-amdhsa"\n'
    amd += "define amdgpu_kernel void @amd(ptr addrspace(4) byref([40000 x i8]) %p) { ret void }\n"
    files = kernels("new", "sm_80", range(5000, 27000, 1000)), kernels("old", "sm_60", [64, 4400])
    page = show(*files, write("amd.ll", amd))
    assert column(page, "kernel-parameters", 1)[:2] == ["old4400", "new26000"]
    page.click("#gpu-kernels .more")
    assert column(page, "kernel-parameters", 1)[-2:] == ["old64", "amd"]
    bars = page.visible("#gpu-kernels tbody tr", "e.querySelector('i')?.style.width ?? ''")
    assert (bars[:2], bars[-2:]) == (["100%", "79%"], ["1%", ""])


def test_a_table_says_when_it_is_cut(show):
    for name, sizes in (("a.ll", range(1, 26)), ("b.ll", range(20, 29))):
        write(name, TRIPLE + "".join(f"declare void @f{n}(ptr sret([{n} x i8]))\n" for n in sizes))
    page = show("a.ll", "b.ll")
    assert page.visible("#largest-sret-objects-table h3 small") == ["The 20 largest of 28."]
    page.click("#largest-objects .more")
    assert column(page, "largest-sret-objects", 4) == [str(n) for n in range(28, 8, -1)]


def test_columns_sort_both_ways_and_numbers_as_numbers(show):
    functions = (f"declare void @f{n}(ptr sret([{n} x i8]))\n" for n in (9, 1200, 80))
    page = show(write("sizes.ll", TRIPLE + "".join(functions)))
    table = "largest-sret-objects"
    for number, order, expected in (
        (1, "ascending", ["f9", "f80", "f1200"]),
        (4, "descending", ["f1200", "f80", "f9"]),
        (4, "ascending", ["f9", "f80", "f1200"]),
    ):
        heading = f"#{table}-table th:nth-child({number})"
        page.click(f"{heading} button")
        assert column(page, table, 1) == expected
        assert page.visible("th[aria-sort]", "e.ariaSort") == [order]


def test_long_lists_are_folded_but_searched_and_printed(show):
    page = show(many_notes(30))
    assert len(page.visible("article")) == 10
    page.emulate("print", "light")
    assert (len(page.visible("article")), page.visible(".more, #theme")) == (30, [])
    page.emulate("screen", "light")
    page.type("#search", "f29x")
    assert len(page.visible("article")) == 1
    page.click("#clear")
    page.click("#findings .more")
    assert len(page.visible("article")) == 30


def printed(page):
    """The text of each sheet, with single blanks."""
    Path("audit.pdf").write_bytes(page.pdf())
    text = run_tool("pdftotext", "-layout", "audit.pdf", "-").stdout
    return [" ".join(sheet.split()) for sheet in text.split("\f")[:-1]]


def test_paper_names_its_filter_on_every_sheet_and_keeps_the_runs_totals(show):
    page = show("app.ll", "lib.ll", many_notes(30), at="#?q=many.ll&hide=error")
    total = len(check("app.ll", "lib.ll", "many.ll")["findings"])
    sheets = printed(page)
    name = f"Filtered to what mentions “many.ll”, and no errors: 30 of {total} findings."
    assert len(sheets) > 1 and all(name in sheet for sheet in sheets)
    assert "0 of 1 " in sheets[0] and "The verdict is that of the whole run" in sheets[0]
    assert "Inputs 1 of 3 rows" in sheets[-1]
    page.click("#clear")
    assert not any("Filtered" in sheet for sheet in printed(page))


def test_a_table_repeats_its_headings_on_each_sheet(show):
    page = show(kernels("spread", "sm_80", range(1, 150)), "--select=nvptx", at="#?q=limit")
    sheets = [sheet for sheet in printed(page) if "spread.ll:" in sheet]
    assert len(sheets) > 2
    assert all("parameter bytes limit" in sheet for sheet in sheets)


def test_a_very_long_list_unfolds_in_steps_and_a_link_reaches_its_end(show):
    page = show(many_notes(1500), "--show-notes")
    assert page.visible("#findings .more") == ["Show 1,000 of 1,490 more"]
    page.click("#findings .more")
    assert page.visible("#findings .more") == ["Show 490 more"]
    page = show("many.ll", "--show-notes", at="#" + page.on("article:last-of-type", "e.id"))
    assert page.is_in_view(".marked") and len(page.visible("article", "e.id")) == 1011


@pytest.mark.parametrize("window", [PHONE, {"width": 760}, {}], ids=["phone", "tablet", "desk"])
def test_every_link_lands_on_a_heading_that_can_be_seen(show, window):
    page = show(**window)
    for link in page.visible("nav a, .chart a", "e.hash"):
        page.click(f"a[href='{link}']")
        assert page.is_in_view(f"{link} > :is(h2, h3)"), link


def test_on_a_phone_each_chapter_leads_back_to_the_filters(show):
    page = show(at="#attributes", **PHONE)
    assert page.is_in_view("#attributes .to-bar") and not page.is_in_view("#search")
    page.click("#attributes .to-bar")
    assert page.is_in_view("#search")
    assert show().visible(".to-bar") == []


def test_on_a_phone_every_cell_is_on_the_screen_and_names_stay_whole(show):
    page = show(*sorted(CORPUS.glob("cases/*/bad")), **PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert max(page.visible("td, th, pre", "e.getBoundingClientRect().right")) <= 390
    lines = "(r => (r.selectNodeContents(e), r.getClientRects().length))(new Range())"
    assert set(page.visible("#gpu-kernels td:first-child", lines)) == {1}


def test_on_a_phone_the_first_screen_names_the_worst_rule(show):
    page = show(*sorted(CORPUS.glob("cases/*/bad")), **PHONE)
    assert page.is_in_view("#worst")
    assert page.visible("#worst a") == page.visible(".chart a")[:1]


def test_on_a_phone_a_search_shows_its_results_below_the_box(show):
    page = show(**PHONE)
    page.type("#search", "SHA-256")
    assert page.is_in_view("#search") and page.is_in_view("#inputs-table tbody tr")


def test_a_slash_leads_to_the_search_box_and_can_be_typed_there(show):
    page = show(at="#attributes", **PHONE)
    page.press("/")
    assert page.is_in_view("#search") and page.evaluate(f"{FOCUSED}.value") == ""
    page.press("/")
    assert page.on("#search", "e.value") == "/"


def test_zero_draws_no_bar(show):
    page = show(write("a.ll", TRIPLE + "define void @f(ptr %p) {\n call void %p()\n ret void\n}"))
    assert page.visible("#boundary .track", "e.children.length") == [0]


def test_tabbing_along_the_bar_leaves_the_page_still(show):
    page = show(at="#attributes")
    page.on("nav a", "e.focus({preventScroll: true})")
    top, reached = page.evaluate("scrollY"), []
    while "clear" not in reached:
        page.press("Tab")
        assert page.evaluate(f"[scrollY, !!{FOCUSED}.closest('#bar')]") == [top, True]
        reached.append(page.evaluate(f"{FOCUSED}.id"))
    assert top > 0 and {"search", "rule"} <= set(reached)


def test_unfolding_by_key_leaves_the_page_still_and_keeps_the_focus(show):
    page = show(many_notes(30))
    page.on("#findings .more", "e.focus()")
    top = page.evaluate("scrollY")
    page.press("Enter")
    assert page.evaluate("scrollY") == top > 0
    assert "f10x" in page.evaluate(f"{FOCUSED}.closest('article').innerText")


def test_filters_links_and_sorting_work_by_key(show):
    def use(selector, key):
        for _ in range(200):
            page.press("Tab")
            if page.on(selector, f"e === {FOCUSED}"):
                return page.press(key)
        pytest.fail(f"Tab never reaches {selector}")

    page = show()
    use("[value=note]", " ")
    assert page.visible(".badge") == ["error"]
    use("#clear", "Enter")
    assert "note" in page.visible(".badge") and page.evaluate(f"{FOCUSED}.id") == "clear"
    use(".permalink", "Enter")
    assert page.is_in_view(".marked")
    use("#largest-byval-objects-table th button", "Enter")
    assert column(page, "largest-byval-objects", 1) == ["draw", "kernel", "make"]


def test_light_and_dark(show):
    def is_dark():
        colours = page.on("body", "(s => s.backgroundColor + s.color)(getComputedStyle(e))")
        background, text = (int(red) for red in re.findall(r"rgb\((\d+)", colours))
        assert abs(background - text) > 150
        return background < text

    page = show(scheme="light")
    assert not is_dark()
    page = show(scheme="dark")
    assert is_dark()
    page.click("#theme")
    assert not is_dark()
    page.click("#theme")
    page.emulate("print", "dark")
    assert not is_dark()


def test_names_stay_text_in_the_page(hostile, show):
    page = show()
    assert page.evaluate("[document.images.length, document.scripts.length]") == [0, 1]
    assert page.evaluate("window.hit") is None
    cells = [cell.strip() for cell in page.visible("td")]
    assert {HOSTILE_SHOWN, "<b>a|b&amp;.ll"} <= set(cells)
    assert HOSTILE_SHOWN in page.visible("article.warning p")[0]


def test_a_large_program_lays_out_little(show):
    page = show(real_corpus(sample_size("postgres/commands", "postgres")))
    assert page.visible(".verdict") == ["Passed"]
    assert len(page.visible(".item")) < 150 < page.evaluate("lists.flatMap(l => l.items).length")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.type("#search", "vacuum.ll")
    assert any("vacuum.ll" in row for row in page.visible("#covered tr.item"))
