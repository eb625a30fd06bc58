"""A baseline of version 1 accepts the calls that it counts. These entries are what it held."""

import json
from pathlib import Path

import pytest
from scenes import TRIPLE, here, write  # noqa: F401
from support import check, run

pytestmark = pytest.mark.usefixtures("here")

LIBRARY = TRIPLE + "define void @w(i8 signext %c) { ret void }\n"
EXTENSION = "mismatched-extension"


def calling(declared, *functions, called=None, triple=TRIPLE):
    call = f"call void @w({called or declared} %x)"
    kind = declared.split()[0]
    bodies = [f"define void @{each}({kind} %x) {{\n{call}\nret void\n}}\n" for each in functions]
    return f"{triple}declare void @w({declared})\n" + "".join(bodies)


def recorded(*entries, count=1):
    fields = ("rule", "function", "severity")
    shared = {"symbol": "w", "parameter": 1, "count": count}
    findings = [shared | dict(zip(fields, each, strict=True)) for each in entries]
    write("b.json", json.dumps({"version": 1, "findings": findings}))


def compared():
    return check("--link", ".", "--baseline=b.json")


NUMBER_FOR_POINTER = calling("i64", "f", "g").replace("@w(i64 %x)", "@w(i64 8)")
READER = TRIPLE + "define void @w(ptr %p) {\nstore i8 0, ptr %p\nret void\n}\n"
# In each, `g` has the fault that was listed for `f`.
LISTED_ONCE = {
    "against a definition": (
        {"a.ll": calling("i8 zeroext", "f", "g"), "lib.ll": LIBRARY},
        (EXTENSION, "f", "error"),
    ),
    "against the target": (
        {"a.ll": calling("i8", "f", "g")},
        ("missing-extension", "f", "warning"),
    ),
    "refused by the target": (
        {"a.ll": calling("ptr byval(i64)", "f", "g", triple='target triple = "bpfel"\n')},
        ("unsupported-attribute", "f", "error"),
    ),
    "a number for a pointer, which had no rule of its own": (
        {"a.ll": NUMBER_FOR_POINTER, "lib.ll": READER},
        ("mismatched-signature", "f", "note"),
    ),
}


@pytest.mark.parametrize(("files", "entry"), LISTED_ONCE.values(), ids=LISTED_ONCE)
def test_a_call_that_was_never_listed_is_reported_until_the_upgrade(files, entry):
    for path, text in files.items():
        write(path, text)
    recorded(entry)
    report = compared()
    assert [finding["function"] for finding in report["waived"]] == ["f"]
    assert [finding["function"] for finding in report["findings"]] == ["g"]
    assert (report["status"], report["summary"]["stale_baseline"]) == (1, 0)
    assert report["summary"]["outdated_baseline"] == "b.json"

    command = "check", "--link", ".", "--baseline=b.json"
    for name in ("text", "json", "github", "sarif"):
        assert "--write-baseline b.json" in run(*command, "--format", name).stdout
    assert run(*command, "--write-baseline", "b.json").exit_code == 0
    assert json.loads(Path("b.json").read_text())["version"] == 2
    upgraded = run(*command)
    assert upgraded.exit_code == 0 and "--write-baseline" not in upgraded.stdout


@pytest.mark.parametrize(("count", "status"), [(1, 1), (2, 1), (3, 0)])
def test_functions_of_one_name_share_one_count(count, status):
    write("lib.ll", LIBRARY)
    write("a.ll", calling("i8 zeroext", "f.llvm.1", "f.llvm.2"))
    write("b.ll", calling("i8 zeroext", "f"))
    recorded((EXTENSION, "f", "error"), count=count)
    report = compared()
    assert (report["status"], len(report["waived"])) == (status, count)


def test_a_key_that_a_user_added_is_passed_over():
    write("a.ll", calling("i8", "f"))
    recorded(("missing-extension", "f", "warning"))
    write("b.json", Path("b.json").read_text().replace('"count"', '"reason": "old", "count"'))
    assert compared()["status"] == 0


def test_an_entry_covers_nothing_more_serious():
    write("lib.ll", LIBRARY)
    write("a.ll", calling("i8 zeroext", "f", "g"))
    recorded((EXTENSION, "f", "warning"))
    assert compared()["status"] == 1


def test_calls_that_were_recorded_apart_are_still_counted():
    write("a.ll", calling("i8 signext", "f", "g", called="i8"))
    recorded((EXTENSION, "f", "warning"))
    assert [each["function"] for each in compared()["findings"]] == ["g"]


@pytest.mark.parametrize("waiver", ["baseline", "comment", "allow"])
@pytest.mark.parametrize(("argument", "status"), [("i8", 0), ("float", 1)])
def test_a_waiver_follows_its_fault_to_a_new_rule(waiver, argument, status):
    """The release called a variadic `i8` a missing extension, and said nothing of a `float`."""
    comment = "; attrlint: ignore[missing-extension]" * (waiver == "comment")
    call = f"call void (i32, ...) @w(i32 1, {argument} %x) {comment}"
    body = f"define void @f({argument} %x) {{\n{call}\nret void\n}}"
    write("a.ll", f"{TRIPLE}declare void @w(i32, ...)\n{body}")
    recorded(*[("missing-extension", "f", "warning")] * (waiver == "baseline"))
    write("b.json", Path("b.json").read_text().replace('"parameter": 1', '"parameter": 2'))
    entry = '[[allow]]\nrule = "missing-extension"\nreason = "accepted"'
    write("attrlint.toml", entry * (waiver == "allow"))
    assert compared()["status"] == status
