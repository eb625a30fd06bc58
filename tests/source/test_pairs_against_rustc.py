"""Each kind of mistake is found, and each idiom is silent, on every target."""

import re

import pytest
from crates import TARGETS, bindings, check_together, read_pairs, use_rust_for
from pasting import paste
from support import ROOT, X86_64, tool

pytestmark = pytest.mark.slow

MISTAKES, IDIOMS = read_pairs("mistakes.toml"), read_pairs("idioms.toml")


def expected(pair, target):
    special = (finds for part, finds in pair.get("on", {}).items() if part in target)
    return next(special, pair.get("finds", ""))


def surprises(pairs, found, target):
    verdicts = {
        title: ", ".join(
            dict.fromkeys(f"{f['rule'].removeprefix('binding-')} {f['severity']}" for f in findings)
        )
        for title, findings in found.items()
    }
    return "\n".join(
        f"{title}: {verdicts[title] or 'nothing'} {[each['message'] for each in found[title]]}"
        for title, pair in pairs.items()
        if verdicts[title] != expected(pair, target)
    )


@pytest.mark.parametrize("target", TARGETS)
def test_mistakes_are_found(target, tmp_path, monkeypatch):
    use_rust_for(target, monkeypatch)
    report, found = check_together(MISTAKES, tmp_path, "--target", target)
    assert not (wrong := surprises(MISTAKES, found, target)), wrong
    assert not [each for each in report["uncompared"] if "reach" in each["reason"]]


@pytest.mark.parametrize("target", TARGETS)
def test_idioms_are_compared_and_silent(target, tmp_path, monkeypatch):
    use_rust_for(target, monkeypatch)
    report, found = check_together(IDIOMS, tmp_path, "--target", target)
    assert not (wrong := surprises(IDIOMS, found, target)), wrong
    assert report["uncompared"] == []


@pytest.mark.parametrize("clang", ["clang-14", "clang-19"])
def test_older_versions_of_clang_give_the_same(clang, tmp_path):
    for pairs in (MISTAKES, IDIOMS):
        _, found = check_together(pairs, tmp_path, "--clang", tool(clang))
        assert not (wrong := surprises(pairs, found, X86_64)), wrong


def test_each_suggestion_compiles_and_is_right_on_every_target(tmp_path, monkeypatch):
    pairs = {title: {"c": pair["c"], "rust": pair["rust"]} for title, pair in MISTAKES.items()}
    pasted = set()
    for _ in range(2):
        _, found = check_together(pairs, tmp_path)
        for title, findings in found.items():
            if findings and (mended := paste(findings[0], pairs[title]["rust"])):
                pairs[title]["rust"] = mended
                pasted.add(title)
    # What is right on x86-64 Linux may be another mistake elsewhere.
    mended = {
        title: pairs[title]
        for title in pasted
        if not {"on", "is_for_one_target"} & {*MISTAKES[title]}
    }
    for target in (X86_64, "i686-linux-android", "x86_64-pc-windows-msvc"):
        use_rust_for(target, monkeypatch)
        _, found = check_together(mended, tmp_path, "--target", target)
        assert not (wrong := surprises(mended, found, target)), wrong
    assert len(pasted) > 0.8 * len(MISTAKES), MISTAKES.keys() - pasted


def test_the_examples_on_the_rules_pages_hold(tmp_path):
    pages = list((ROOT / "rules").glob("binding-*.md"))
    assert pages
    for page in pages:
        header, bad, good = re.findall(r"```(?:c|rust)\n(.*?)```", page.read_text(), re.DOTALL)
        (tmp_path / "api.h").write_text(header)
        for source, rules in ((bad, {page.stem}), (good, set())):
            (tmp_path / "ffi.rs").write_text(source)
            report = bindings(tmp_path / "ffi.rs", "--header", tmp_path / "api.h")
            assert (report["errors"], {f["rule"] for f in report["findings"]}) == ([], rules)


def test_a_right_struct_in_the_wrong_place_is_blamed_on_its_use(tmp_path):
    pair = {
        "c": "struct s { int a, b; }; struct t { double c; }; struct u { int d, e; };\n"
        "void f(struct t *), g(struct u *);",
        "rust": '#[repr(C)] struct s { a: i32, b: i32 } extern "C" { fn f(x: &s); fn g(x: &s); }',
    }
    _, found = check_together({"pair": pair}, tmp_path)
    assert [each["message"] for each in found["pair"]] == [
        "in `f`, `x` is `&s`, but the header has `struct t *`"
    ]
