"""The snapshot format, and snapshots in place of IR in `check --link`."""

import codecs
import json
import random
from pathlib import Path

import pytest
from support import CORPUS, X86_64, check, real_corpus, run, sample_size, verdicts

import attrlint

# Written by the first release, and never to be regenerated: every later one must read it.
VERSION_1 = Path(__file__).with_name("snapshot-version-1.json")
TRIPLE = f'target triple = "{X86_64}"\n'
LIBRARY = f"""{TRIPLE}%Box = type {{ i32, [7 x float] }}
declare i32 @printf(ptr, ...)
declare void @unused()
@fast = ifunc void (), ptr @pick
define i32 @widen(i8 noundef signext %c) {{
  call i32 (ptr, ...) @printf(ptr null, double 1.0)
  ret i32 0
}}
define weak hidden fastcc {{ i64, ptr }} @draw(ptr byval(%Box) align 8, ptr byval([3 x i8])) {{
  unreachable
}}
define <8 x float> @wide(ptr addrspace(270), half) sanitize_memory "target-features"="+avx" {{
  unreachable
}}
define internal ptr @pick() {{
  call i32 @widen(i8 signext 1)
  ret ptr null
}}
!llvm.ident = !{{!0}}
!0 = !{{!"clang version 19.1.7"}}
"""
NEED_BODIES = ("pointer-as-integer", "mismatched-callback")
LINKED_CASES = sorted(path.parent for path in CORPUS.glob("cases/*/*/caller.ll"))


def caller(declaration, call, use=""):
    return f"{TRIPLE}declare {declaration}\ndefine void @main() {{\n{call}\n{use}\nret void\n}}\n"


BINDING = caller("i32 @widen(i8)", "call i32 @widen(i8 -1)")


def test_the_released_format_is_written_and_read_back():
    released = VERSION_1.read_text()
    added = '    ],\n      "variables": [],\n      "variable_uses": []\n    }'
    newest = released.replace('"version": 1', '"version": 2').replace("    ]\n    }", added)
    marked = newest.replace(
        '"variable_uses": []', '"variable_uses": [],\n      "lacks_variables": true'
    )
    unused = '          "unused": [\n            1,\n            2\n          ],\n'
    newest = newest.replace('"sanitized": true,\n', f'"sanitized": true,\n{unused}', 1)
    assert attrlint.snapshot(LIBRARY) == newest
    assert attrlint.snapshot(VERSION_1) == attrlint.snapshot(marked) == marked
    assert attrlint.diff(VERSION_1, LIBRARY)[:3] == ([], [], 3)


def test_only_the_abi_decides_the_text():
    one, other = (f"{TRIPLE}define void @{name}(i8 signext) {{ ret void }}\n" for name in "ab")
    hinted = one.replace("i8 signext", "i8 signext range(i8 0, 2) %x").replace("\n", "\n\n")
    joined = other + hinted.replace(TRIPLE, "")
    assert attrlint.snapshot(one, other) == attrlint.snapshot(attrlint.load(joined, "new.ll"))
    before, after = (attrlint.snapshot(ir, other) for ir in (one, one.replace("sign", "zero")))
    pairs = zip(before.splitlines(), after.splitlines(), strict=True)
    assert [new.strip() for old, new in pairs if old != new] == [
        '{"type": "i8", "size": 1, "attrs": ["zeroext"]}'
    ]


def test_exports_only_leaves_out_the_calls():
    saved = json.loads(run("snapshot", "-", "--exports-only", stdin=LIBRARY).stdout)
    assert (len(saved["targets"][0]["definitions"]), saved["targets"][0]["uses"]) == (4, [])


@pytest.mark.parametrize("name", ["targets", "cxx"])
def test_real_builds_survive_the_round_trip(name):
    build = real_corpus(sample_size(name.replace("targets", "targets/arm-linux-gnueabihf"), name))
    saved = attrlint.snapshot(build, jobs=2)
    assert attrlint.snapshot(saved) == saved
    result = attrlint.diff(saved, build)
    assert (result.changes, result.errors) == ([], [])
    assert saved.count('"symbol"') > 100


def test_nothing_is_written_if_an_input_is_unreadable(tmp_path):
    (tmp_path / "a.ll").write_text(LIBRARY)
    (tmp_path / "b.ll").write_text("define void @f(")
    (tmp_path / "abi.json").write_text("old")
    result = run("snapshot", tmp_path, "-o", tmp_path / "abi.json")
    assert (result.exit_code, (tmp_path / "abi.json").read_text()) == (2, "old")
    assert "b.ll:1" in result.stderr


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: codecs.BOM_UTF8 + text.rstrip().encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: json.dumps(json.loads(text), indent="\t", sort_keys=True).encode(),
    ],
    ids=["crlf", "bom", "powershell", "reformatted"],
)
def test_a_snapshot_is_read_however_it_was_saved(tmp_path, save):
    path = tmp_path / "bibliothèque 1.abi"
    path.write_bytes(save(VERSION_1.read_text()))
    assert attrlint.snapshot(path) == attrlint.snapshot(VERSION_1)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 1', '"version": 3, "new": 1', "version 3, but this attrlint reads 2"),
        ('"version": 1', '"version": true', "`version` must be a whole number"),
        ("attrlint-snapshot", "sarif", "not a snapshot"),
        ('"params"', '"parms"', "unknown key `parms`; did you mean `params`?"),
        ('"symbol": "widen",', '"symbol": "widen"}, {', "at `widen`: `definitions["),
        ('"attrs"', '"atrs"', "unknown key `atrs`; did you mean `attrs`?"),
        ("signext", "signex", "at `widen`.params[0]: `attrs[1]` must be"),
        ('"size": 1,', '"size": -1,', "`size` must be at least 0"),
        ('"align": 8', '"align": 0', "`align` must be at least 1"),
        ('"fixed": 1', '"fixed": 9', "`fixed` exceeds"),
        ("int64", "word", "not a part"),
        ('"type": "i8"', '"type": "byte"', "`parts` is missing"),
        ('"weak"', '"week"', "not `week`; did you mean `weak`?"),
        ('"llvm": 19', '"llvm": 19, "llvm": 14', "repeats a key"),
        ('"uses": [', '\n<<<<<<< HEAD\n"uses": [', "merge conflict"),
        ("\n  ]\n}\n", "", "not valid JSON"),
        ('"targets": [', '"targets": ' + "[" * 100_000, "not valid JSON"),
    ],
    ids=lambda value: value[:20],
)
def test_a_damaged_snapshot_is_refused_with_the_cause(tmp_path, old, new, cause):
    damaged = tmp_path / "abi.json"
    damaged.write_text(VERSION_1.read_text().replace(old, new))
    for args in (["diff", damaged, VERSION_1], ["check", "--link", damaged, "-"]):
        result = run(*args, stdin=BINDING)
        assert result.exit_code == 2
        assert "abi.json" in result.stderr
        assert cause in result.stderr


def test_any_value_in_any_place_is_refused_or_compared():
    def slots(item):
        for key in list(item) if isinstance(item, dict) else range(len(item)):
            yield item, key
            if isinstance(item[key], dict | list):
                yield from slots(item[key])

    odd = [None, True, 0, -1, 10**40, 1.5, "", "\ud800", "i99999999", "byval", [], [[]], {}]
    rng, refused = random.Random(2), []
    for _ in range(sample_size(200, 5000)):
        document = json.loads(VERSION_1.read_text())
        holder, key = rng.choice(list(slots(document)))
        holder[key] = rng.choice(odd)
        text = json.dumps(document)
        result = run("diff", "-", VERSION_1, stdin=text)
        refused.append(result.exit_code == 2)
        assert bool(result.stderr) == refused[-1]
        run("check", "--link", "-", VERSION_1, stdin=text)
    assert 0 < sum(refused) < len(refused)


def test_bindings_are_checked_against_a_snapshot():
    (finding,) = check("--link", "-", VERSION_1, stdin=BINDING)["findings"]
    assert verdicts([finding]) == [("mismatched-extension", "error")]
    assert (finding["line"], finding["parameter"]) == (4, 1)
    assert (finding["related"][0]["path"], finding["related"][0]["line"]) == (str(VERSION_1), None)
    assert (
        "define i32 @widen(i8 signext)"
        in run("check", "--link", "-", VERSION_1, stdin=BINDING).stdout
    )
    mended = check("--link", "-", VERSION_1, stdin=BINDING.replace("i8", "i8 signext"))
    assert (mended["status"], mended["summary"]["resolved"]) == (0, 1)


def across(result):
    return sorted(
        (each.rule, each.severity, each.symbol, each.parameter or 0, each.message)
        for each in result.findings
        if any(other.path != each.location.path for other in each.related)
        and each.rule not in NEED_BODIES
    )


@pytest.mark.parametrize("case", LINKED_CASES, ids=lambda case: f"{case.parent.name}-{case.name}")
def test_joined_shards_find_what_the_ir_does(case):
    files = sorted(case.glob("*.ll"))
    expected = across(attrlint.check(*files, link=True))
    assert expected or case.name == "good"
    shards = [attrlint.snapshot(file) for file in files]
    for sources in (shards, [shards[0], files[1]], [files[0], shards[1]]):
        assert across(attrlint.check(*sources, link=True)) == expected
    merged = attrlint.check(attrlint.snapshot(*shards), link=True)
    assert sorted(each.message for each in merged.findings) == sorted(each[4] for each in expected)


@pytest.mark.parametrize(
    ("call", "use", "severity"),
    [
        ("call i32 @f()", "", "note"),
        ("%r = call i32 @f()", "%r2 = add i32 1, 1", "note"),
        ("%r = tail call i32 @f()", "store i32 %r, ptr null", "error"),
        ("%r = call i32 @f()", "; far\n" * 200 + "store i32 %r, ptr null", "error"),
        ('%"a b" = call i32 @f()', 'store i32 %"a b", ptr null', "error"),
    ],
)
def test_a_snapshot_remembers_whether_a_result_is_used(call, use, severity):
    sources = caller("i32 @f()", call, use), f"{TRIPLE}define void @f() {{ ret void }}"
    for each in (sources, map(attrlint.snapshot, sources)):
        assert [f.severity for f in attrlint.check(*each, link=True).findings] == [severity]


def test_a_strong_definition_in_another_shard_replaces_a_weak_one():
    weak = f"""{TRIPLE}define weak void @f(i8) {{ ret void }}
    define void @main() {{ call void @f(i8 1) ret void }}"""
    strong = f"{TRIPLE}define void @f(i8 signext) {{ ret void }}"
    result = attrlint.check(attrlint.snapshot(weak), attrlint.snapshot(strong), link=True)
    assert [each.rule for each in result.findings] == ["mismatched-extension"]


def test_real_shards_join_cleanly_and_show_planted_faults():
    root = real_corpus("postgres")
    folders = sorted(path for path in root.iterdir() if path.is_dir())
    folders = sample_size([root / "nodes"], [each for each in folders if each.name != "parser"])
    shards = [attrlint.snapshot(folder, jobs=2) for folder in folders]
    parser = [path.read_text() for path in sorted(root.glob("parser/parse_*.ll"))]
    result = attrlint.check(*shards, attrlint.snapshot(*parser), link=True)
    assert result.exit_status() == 0
    assert result.summary.resolved > 10

    planted = [ir.replace(" zeroext", "") for ir in parser]
    expected = across(attrlint.check(*folders, *planted, link=True, jobs=2))
    joined = across(attrlint.check(*shards, attrlint.snapshot(*planted), link=True))
    # Where two declarations of an undefined symbol differ, either side may take the blame.
    assert {each[:4] for each in joined} == {each[:4] for each in expected}
    assert len(joined) >= 3


def test_a_finding_against_a_snapshot_works_with_the_rest_of_check(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("app.ll").write_text(BINDING)
    Path("app.json").write_text(attrlint.snapshot(BINDING))
    before = Path("app.json").read_text()
    for app in ("app.ll", "app.json"):
        args = "check", "--link", app, VERSION_1
        for name in ("sarif", "github", "gitlab", "junit"):
            assert "mismatched-extension" in run(*args, "--format", name).stdout
        run(*args, "--write-baseline", "accepted.json")
        assert run(*args, "--baseline", "accepted.json").exit_code == 0
        assert run(*args, "--fix").exit_code == 1
    assert (Path("app.ll").read_text(), Path("app.json").read_text()) == (BINDING, before)


def test_a_folder_stands_for_its_snapshots_only_if_it_holds_nothing_else(tmp_path):
    (tmp_path / "lib.json").write_text(attrlint.snapshot(LIBRARY))
    (tmp_path / "app.json").write_text(attrlint.snapshot(BINDING))
    assert verdicts(check("--link", tmp_path)["findings"]) == [("mismatched-extension", "error")]
    (tmp_path / "app.ll").write_text(BINDING)
    result = check("--link", tmp_path)
    assert (result["summary"]["resolved"], result["summary"]["skipped"]) == (0, 2)


def test_a_snapshot_is_never_silently_passed_over(tmp_path):
    assert "link" in check(VERSION_1, "--no-link")["errors"][0]["message"]
    assert "needs IR" in run("query", "true", VERSION_1).stderr
    (tmp_path / "empty.json").touch()
    assert "is empty" in run("diff", tmp_path / "empty.json", VERSION_1).stderr
