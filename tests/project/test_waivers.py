"""Comments in the IR and allow entries in the configuration."""

import cProfile
import pstats
import random
import re

import pytest
from pathspec import GitIgnoreSpec
from scenes import CALLEE, CALLER, TRIPLE, assemble, faulty, here, places, unused, write  # noqa: F401
from support import check, run, run_tool

import attrlint

pytestmark = pytest.mark.usefixtures("here")

IGNORE = "; attrlint: ignore[mismatched-convention]"


def module(body):
    return (
        f"{TRIPLE}declare coldcc void @f(i32, ptr)\ndefine void @main() {{\n{body}\nret void\n}}\n"
    )


@pytest.mark.parametrize(
    "waived",
    [
        f"call void @f(i32 1, ptr null) {IGNORE}",
        f"{IGNORE}\n; more words\n\ncall void @f(i32 1, ptr null)",
        f"{IGNORE}\ncall void @f(i32 1,\n ptr null)",
        f"call void @f(i32 1,\n ptr null) {IGNORE}",
        f"{IGNORE}\n; call sites of @f differ, as below\ncall void @f(i32 1, ptr null)",
        f";{IGNORE}\n; CHECK: call void @f(\ncall void @f(i32 1, ptr null)",
        f"call void @f(i32 1, ptr null) {IGNORE} wrong; call coldcc void @f() is right",
        "call void @f(i32 1, ptr null) ;attrlint:ignore[abi]",
        "call void @f(i32 1, ptr null) ; why ; attrlint: ignore[ all ]",
    ],
)
def test_a_comment_waives_its_own_statement_and_no_other(waived):
    other = "call void @f(i32 2, ptr null)"
    report = check("-", stdin=module(f"{other}\n{waived}\n{other}"))
    assert [line for _, line in places(report)] == [4, 6 + waived.count("\n")]
    assert (len(report["waived"]), unused(report)) == (1, [])


@pytest.mark.parametrize(
    "dead",
    [
        f"; call void @old() {IGNORE}\nLIVE",
        f"; call void @old(i32 1,\n;   ptr null) {IGNORE}\nLIVE",
        f"; {IGNORE}\n; call void @old()\nLIVE",
        f"{IGNORE}\n; call void @old()\nLIVE",
        f"{IGNORE}\n\n  ;%r = tail call i32 %old(i32 1)\nLIVE",
        f"{IGNORE}\n/* call void @old() */\nLIVE",
        f"/* call void @old() {IGNORE} */\nLIVE",
        f"LIVE ; call void @old() {IGNORE}",
        "; ; attrlint: ignore-file[abi]\nLIVE",
    ],
)
def test_a_comment_on_code_that_is_commented_out_waives_nothing(dead):
    report = check("-", stdin=module(dead.replace("LIVE", "call void @f(i32 1, ptr null)")))
    assert (report["status"], report["waived"], len(unused(report))) == (1, [], 1)


@pytest.mark.parametrize("ending", ["\n", "\r", "\r\n"])
@pytest.mark.parametrize("place", ["CALL {}", "{}\nCALL"])
def test_a_comment_covers_one_line_whatever_ends_it(ending, place):
    text = module(f"CALL\n{place.format(IGNORE)}\nCALL").replace("\n", ending)
    report = check(write("a.ll", text.replace("CALL", "call void @f(i32 1, ptr null)")))
    assert [line for _, line in places(report)] == [4, 6 + place.count("\n")]


def test_a_waived_finding_keeps_its_reason():
    write("a.ll", faulty(comment=f" {IGNORE} -- tests the verifier"))
    report = check("a.ll")
    assert report["status"] == 0
    assert [each["waiver"] for each in report["waived"]] == [
        {"kind": "comment", "reason": "tests the verifier", "path": "a.ll", "line": 4}
    ]
    assert "Waived: 1 by comments." in run("check", "a.ll").stdout


def test_a_comment_for_the_file():
    write("a.ll", faulty(calls=3) + "; attrlint: ignore-file[mismatched-convention]")
    write("b.ll", faulty())
    assert places(check(".")) == [("b.ll", 4)]


def test_a_string_is_no_comment():
    report = check(
        "-", stdin=f'@s = constant [29 x i8] c"; attrlint: ignore-file[all] "\n{faulty()}'
    )
    assert report["status"] == 1


@pytest.mark.parametrize(
    ("comment", "message"),
    [
        ("ignore[mismatched-sret, mismatched-convention]", "`mismatched-sret`, but there is no"),
        ("ignore[mismatched-conventon]", "did you mean `mismatched-convention`?"),
        ("ignore", "names no rule"),
        ("ignore[]", "names no rule"),
    ],
)
def test_unused_comments_are_reported(comment, message):
    report = check("-", stdin=faulty(comment=f" ; attrlint: {comment}"))
    [finding] = unused(report)
    assert finding["line"] == 4 and message in finding["message"]
    assert report["status"] == int("convention]" not in comment)


def test_a_comment_for_a_rule_that_did_not_run_is_not_judged():
    report = check("-", "--ignore=abi", stdin=faulty(comment=f" {IGNORE}"))
    assert unused(report) == []


def test_comments_apply_to_links_and_count_as_used_in_any_program():
    write("app.ll", CALLER.replace("%x)\n  ret", "%x) ; attrlint: ignore[abi]\n  ret"))
    write("lib.ll", CALLEE)
    write("attrlint.toml", 'programs = {a.paths = ["app.ll"], b.paths = ["app.ll", "lib.ll"]}')
    report = check()
    assert (report["status"], len(report["waived"]), unused(report)) == (0, 1, [])
    assert len(unused(check("--program=a"))) == 1


@pytest.mark.parametrize(
    ("fields", "left"),
    [
        ("", []),
        ('symbol = "slow"', ["b.ll", "gen/libx.a(m.o)"]),
        ('symbol = "slo"', ["a.ll", "b.ll", "gen/libx.a(m.o)"]),
        ('symbol = "ns::*"', ["a.ll", "gen/libx.a(m.o)"]),
        ('symbol = "_ZN2ns*"', ["a.ll", "gen/libx.a(m.o)"]),
        ('function = "main"', ["gen/libx.a(m.o)"]),
        ('path = "gen/"', ["a.ll", "b.ll"]),
        ('path = "*.a"', ["a.ll", "b.ll"]),
        ('path = "b.ll"\nsymbol = "slow"', ["a.ll", "b.ll", "gen/libx.a(m.o)"]),
        ("parameter = 1", ["a.ll", "b.ll", "gen/libx.a(m.o)"]),
    ],
)
def test_allow_entries(fields, left):
    write("a.ll", faulty())
    write("b.ll", faulty("_ZN2ns4slowEi"))
    bitcode = assemble("gen/libx.a", faulty("cold", "start"))
    write("gen/libx.a", f"!<arch>\n{'m.o/':48}{len(bitcode):<10}`\n".encode() + bitcode)
    write("attrlint.toml", f'\n[[allow]]\nrule = "mismatched-convention"\nreason = "why"\n{fields}')
    report = check()
    assert [path for path, _ in places(report)] == left
    assert {each["waiver"]["reason"] for each in report["waived"]} <= {"why"}
    assert [(f["path"], f["line"]) for f in unused(report)] == [("attrlint.toml", 2)] * (
        len(left) == 3
    )


def allow(**fields):
    keys = "".join(f"{key} = '{value}'\n" for key, value in fields.items())
    return f'[[allow]]\nrule = "abi"\n{keys}'


@pytest.mark.parametrize(
    "fields",
    [
        {"symbol": "callee_N_x"},
        {"symbol": "callee_N_*"},
        {"symbol": "*_N_*"},
        {"symbol": "callee_*", "function": "caller_N"},
        {"path": "dir/N/*.ll"},
    ],
    ids=str,
)
def test_allow_entries_cost_work_in_proportion_to_their_number(fields):
    def work(count):
        # No pattern is used twice, since Python keeps the compiled ones.
        numbers = range(1000 + 2 * count, 1000 + 3 * count)
        entries = (allow(**fields, reason="r").replace("N", str(n)) for n in numbers)
        write("attrlint.toml", "".join(entries))
        modules = [
            attrlint.load(faulty(f"callee_{n}_x", f"caller_{n}"), f"dir/{n}/a.ll") for n in numbers
        ]
        with cProfile.Profile() as profile:
            result = attrlint.Project(*modules, select=["mismatched-convention"]).check()
        assert (result.findings, len(result.waived)) == ([], count)
        return pstats.Stats(profile).total_calls

    work(1)
    assert work(200) < 5.5 * work(40)


@pytest.mark.parametrize("seed", range(10))
def test_a_finding_goes_to_the_first_entry_that_matches(seed):
    def word(*parts):
        return "".join(rng.choices(parts, k=rng.randint(1, 4)))

    def matches(fields, name, path):
        symbol = re.escape(fields.get("symbol", "*")).replace(r"\*", ".*")
        spec = GitIgnoreSpec.from_lines([fields.get("path", "*")])
        return re.fullmatch(symbol, name) and spec.match_file(path)

    rng = random.Random(seed)
    paths = {word("a", "b", "a/", "b/") + "b.ll": word("a", "b", "?") for _ in range(30)}
    for path, name in paths.items():
        write(path, faulty(f'"{name}"'))
    entries = [{"symbol": word("a", "b", "?", "*") + word("a", "b")} for _ in range(10)]
    entries += [{"path": word("a", "b", "*b", "?", "[ab]", "a/") + "b.l*"} for _ in range(10)]
    rng.shuffle(entries)
    write("attrlint.toml", "".join(allow(**entry, reason=n) for n, entry in enumerate(entries)))
    expected = {}
    for path, name in paths.items():
        if first := [n for n, entry in enumerate(entries) if matches(entry, name, path)][:1]:
            expected[path] = str(first[0])
    waived = check("--no-link", "--select=mismatched-convention")["waived"]
    assert expected and {each["path"]: each["waiver"]["reason"] for each in waived} == expected


def test_an_entry_is_called_unused_only_by_a_whole_run():
    write("a.ll", CALLEE)
    entry = '[[allow]]\nrule = "abi"\nsymbol = "gone"\nreason = "x"'
    write("attrlint.toml", f'paths = ["."]\nseverity.unused-suppression = "error"\n{entry}')
    assert check()["status"] == 1
    assert check("a.ll")["status"] == 0
    assert check("--ignore=abi")["status"] == 0


@pytest.mark.parametrize(("pattern", "status"), [("vendor/*.c", 0), ("src/", 1)])
def test_an_entry_can_name_the_source_file(pattern, status):
    write("vendor/app.c", "int widen(unsigned char);\nint run(int x) { return widen(x); }\n")
    run_tool("clang-22", "--target=x86_64-linux-gnu", "-g", "-flto", "-c", "vendor/app.c")
    write("lib.ll", CALLEE)
    write("attrlint.toml", f'[[allow]]\nrule = "abi"\npath = "{pattern}"\nreason = "not ours"')
    assert check("--link")["status"] == status
