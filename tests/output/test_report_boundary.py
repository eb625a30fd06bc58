"""What the audit says of the boundary: how much was compared, headers, and bindings."""

import hashlib
import json
from pathlib import Path

import pytest
from scenes import TRIPLE, here, write  # noqa: F401
from services import GitHub, documented
from support import X86_64, run, tool

pytestmark = pytest.mark.usefixtures("here", "compilers")

HEADER = """#include "point.h"
#define LIMIT 4
int widen(signed char c);
void draw(struct point *at);
extern int level;
void unused(void);
"""
POINT = "struct point { int x, y; };\n"
APP = f"""{TRIPLE}declare i32 @widen(i8)
declare void @own()
declare void @absent()
declare void @never_called()
declare i32 @puts(ptr)
define void @main(ptr %p) {{
  call i32 @widen(i8 1)
  call void @own()
  call void @absent()
  call i32 @puts(ptr %p)
  call void %p()
  ret void
}}
"""
CRATE = """#[repr(C)]
pub struct Point { pub x: i32, pub y: i32 }
pub const LIMIT: i32 = 4;
extern "C" {
    pub fn widen(c: i16) -> i32;
    pub fn draw(at: *mut Point);
    pub static level: i32;
    pub fn absent();
}
"""
FILES = {
    "api.h": HEADER,
    "inc/point.h": POINT,
    "ir/app.ll": APP,
    "ir/lib.ll": TRIPLE + "define void @own() { ret void }\n",
    "ffi.rs": CRATE,
}
WITH_HEADER = ("--header", "api.h", "-I", "inc", "-D", "FAST=1")


@pytest.fixture
def compilers(here):  # noqa: F811
    tool("clang-22"), tool("rustc")
    for name, text in FILES.items():
        write(name, text)


def audit(*args):
    return json.loads(run("report", "ir", "--format", "json", *args).stdout)


def rows(page, table):
    cells = "[...e.cells].map(cell => cell.innerText.trim())"
    return page.visible(f"#{table}-table tbody tr", cells)


def test_each_call_is_compared_with_something_or_named():
    found = audit("--link", *WITH_HEADER)
    assert found["compared"] == {"own": "definition", "puts": "library", "widen": "header"}
    assert found["uncompared"] == [{"symbol": "absent", "reason": "not in the headers"}]
    assert audit("--no-link")["compared"] == {"puts": "library"}


def test_the_headers_are_named_with_their_flags_and_all_that_they_include():
    found = audit(*WITH_HEADER)
    [use] = found["headers"]
    assert (use["headers"], use["triple"]) == (["api.h"], X86_64)
    assert use["flags"] == ["-Iinc", "-DFAST=1"] and "clang version" in use["compilers"][0]
    hashes = {each["path"]: each["sha256"] for each in found["header_files"]}
    assert hashes["inc/point.h"] == hashlib.sha256(POINT.encode()).hexdigest()
    assert found["pairings"] == [
        {"name": "widen", "kind": "function", "header": {"path": "api.h", "line": 3}}
    ]


def test_the_page_says_how_much_was_compared_and_with_what(show):
    page = show("ir", "--link", *WITH_HEADER)
    assert "Compared 3 of 4 called external functions" in page.visible("header")[0]
    assert "Compared with nothing: 1 called external function (absent)" in page.visible("#gaps")[0]
    sides = "a definition (1), a header (1), the C library's prototype (1)"
    assert rows(page, "how-much-was-compared") == [
        ["called external functions", "3", "4", sides],
        ["indirect calls", "0", "1", ""],
    ]
    assert page.visible("#boundary i", "e.style.width")[0] == "75%"
    assert rows(page, "compared-with-nothing") == [["absent", "not in the headers"]]
    assert rows(page, "functions-only-declared") == [["never_called", "1"]]
    assert rows(page, "compared-with-the-headers") == [["widen", "function", "api.h:3"]]


def test_a_finding_shows_where_each_part_travels_and_what_to_declare(show):
    write("ball.h", "struct at { float x, y; };\nvoid ball(struct at centre, float radius);\n")
    write(
        "ball.ll",
        f"{TRIPLE}declare void @ball({{ float, float }}, float)\ndefine void @f() {{\n"
        "  call void @ball({ float, float } zeroinitializer, float 1.0)\n  ret void\n}\n",
    )
    args = "--header=ball.h", "--header=api.h", "-Iinc", "--also=markdown=a.md", "--also=text=a.txt"
    page = show("ball.ll", "ir/app.ll", *args, width=390)
    travel = page.visible(".travel tr", "[...e.cells].map(cell => cell.innerText.trim())")
    assert travel[0] == ["on x86-64", "this call", "C reads"]
    assert travel[-1] == ["radius", "xmm2", "xmm1"]
    declarations = ["declare i32 @widen(i8 signext)", "declare void @ball(<2 x float>, float)"]
    assert sorted(page.visible(".expected")) == declarations
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    for name in ("a.md", "a.txt"):
        text = " ".join(Path(name).read_text().split())
        assert "radius xmm2 xmm1" in text
        assert [text.count(declaration) for declaration in declarations] == [1, 1]


def test_variables_are_counted_apart(show):
    write("ir/use.ll", TRIPLE + "@count = external global i32\n@lost = external global i32\n")
    write("ir/own.ll", TRIPLE + "@count = global i32 0\n@hidden = internal global i32 0\n")
    lost = "no input defines it, and no header was given"
    linked = {"compared": {"count": "definition"}, "uncompared": {"lost": lost}}
    assert audit("--link")["variables"] == linked
    assert "not linked" in audit("--no-link")["variables"]["uncompared"]["count"]
    page = show("ir", "--link")
    assert "and 1 of 2 external variables" in page.visible("header")[0]
    assert ["lost", "variable", lost] in rows(page, "compared-with-nothing")
    run("snapshot", "ir/own.ll", "-o", "own.json")
    Path("ir/own.ll").unlink()
    assert audit("--link", "own.json")["variables"] == linked


def test_a_variable_is_compared_with_its_header():
    write("ir/use.ll", TRIPLE + "@level = external global i32\n@lost = external global i32\n")
    found = audit(*WITH_HEADER)
    assert found["variables"] == {
        "compared": {"level": "header"},
        "uncompared": {"lost": "not in the headers"},
    }
    assert ("level", "variable") in [(each["name"], each["kind"]) for each in found["pairings"]]


def test_the_verdict_names_what_kept_the_run_from_finishing(show):
    page = show("ir", "--header", "gone.h")
    assert "gone.h: no such header" in page.visible("#gaps")[0]
    assert ["absent", "the headers could not be read"] in rows(page, "compared-with-nothing")
    page = show("gone.ll")
    assert page.visible(".lead") == ["Nothing could be checked."]
    assert page.visible("h2") == ["Findings", "Not covered"]


def test_a_databases_units_are_listed_apart_from_those_that_were_not_compiled(show):
    sources = {
        "a.c": "int one(void);\nint main(void) { return one(); }\n",
        "b.c": "int one(void) { return 1; }\n",
        "broken.c": "int two(void) { return lost; }\n",
        "start.s": "nop\n",
    }
    entries = [
        {"directory": str(Path.cwd()), "file": str(write(name, text)), "command": f"cc -c {name}"}
        for name, text in sources.items()
    ]
    database = write("compile_commands.json", json.dumps(entries))
    page = show(database, "ir/lib.ll", "--also=json=a.json", "--also=markdown=a.md")
    compiled = "Compiled 2 units of a compilation database"
    assert compiled in page.visible("header")[0] and compiled in Path("a.md").read_text()
    assert rows(page, "units-of-the-compilation-database") == [["a.c", "2", "1"], ["b.c", "1", "0"]]
    assert rows(page, "inputs-that-could-not-be-checked")[0][0].startswith("broken.c")
    assert [name for name, _ in rows(page, "skipped-inputs")] == ["start.s"]
    units = json.loads(Path("a.json").read_text())["units"]
    assert [unit["path"] for unit in units] == ["a.c", "b.c"]


def test_the_audit_says_which_headers_attrlint_found_itself(show):
    tool("cargo")
    write("sys/Cargo.toml", '[package]\nname = "ffi"\nversion = "0.1.0"\nedition = "2021"\n')
    write("sys/src/lib.rs", CRATE), write("sys/api.h", HEADER), write("sys/point.h", POINT)
    page = show("sys", "--offline", "--also=json=a.json", command="bindings")
    assert "Header that attrlint found: sys/api.h" in page.visible("header")[0]
    assert rows(page, "headers")[0][:3] == ["sys/api.h", "attrlint", "ffi"]
    [use] = json.loads(Path("a.json").read_text())["headers"]
    assert (use["found"], use["package"]) == (True, "ffi")
    assert audit(*WITH_HEADER)["headers"][0]["found"] is False


def test_rules_for_bindings_are_not_said_to_have_run_on_ir():
    found = audit()
    assert "binding-type" not in found["rules_run"] + found["rules_not_run"]


def test_bindings_have_a_page_of_their_own(show):
    page = show("ffi.rs", *WITH_HEADER, command="bindings")
    assert page.visible("h1") == ["Failed ffi.rs"]
    assert "Compared 3 of 4 externs and 1 type, with 1 constant." in page.visible("header")[0]
    assert page.visible("article.error mark")[1] == "widen"
    assert page.visible("nav a") == ["Findings", "Waived", "Boundary", "Not covered", "Covered"]
    assert rows(page, "compared-with-nothing") == [["absent", "not in the headers"]]
    assert rows(page, "compared-with-the-headers") == [
        ["draw", "function", "ffi.rs:6", "api.h:4"],
        ["widen", "function", "ffi.rs:5", "api.h:3"],
        ["level", "variable", "ffi.rs:7", "api.h:5"],
        ["ffi::Point", "type", "ffi.rs:2", "inc/point.h:1"],
        ["LIMIT", "constant", "ffi.rs:3", "api.h:2"],
    ]
    assert {family for _, family, _ in rows(page, "rules-run")} == {"bindings", "waivers"}
    assert rows(page, "inputs")[0][2] == hashlib.sha256(CRATE.encode()).hexdigest()


SPREAD_HEADER = """int blend(int (*mix)(int, int), /* a, b */
          long weight, // in percent, or 0
          const char *name);
int count(void);
"""
SPREAD_CRATE = """extern "C" {
    pub fn blend(
        mix: Option<unsafe extern "C" fn(a: i32, b: i32) -> i32>,
        weight: i16,
        name: *const i8,
    ) -> i32;
    pub fn count()
        -> i64;
}
"""


def test_the_excerpts_show_the_line_of_the_faulty_parameter(show):
    files = write("spread.rs", SPREAD_CRATE), "--header", write("spread.h", SPREAD_HEADER)
    page = show(*files, "--also=text=a.txt", "--also=markdown=a.md", command="bindings")
    assert page.visible("article mark") == [
        *("blend", "weight: i16", "blend", "long weight"),
        *("count", "i64", "count"),
    ]
    assert page.visible(".line", "e.dataset.line") == ["2", "4", "1", "2", "7", "8"]
    text, markdown = Path("a.txt").read_text(), Path("a.md").read_text()
    assert " 4 |         weight: i16,\n   |         ^^^^^^^^^^^\n" in text
    assert " 2 |           long weight, // in percent, or 0\n   |           -----------\n" in text
    assert "|         weight: i16," in markdown and "|         name:" not in text + markdown


def test_the_json_of_bindings_is_their_audit_and_each_format_names_what_was_left():
    write("ffi.rs", crate := CRATE + "pub const OWN: i32 = 7;\n")
    done = run("bindings", "ffi.rs", *WITH_HEADER, "--format=json", "--also=markdown=a.md")
    found = json.loads(done.stdout)
    verdict, _, table = Path("a.md").read_text().partition("Types and constants not compared")
    assert "Not compared, 1 constant: `OWN`" in verdict and "| OWN " in table
    assert (found["verdict"], found["summary"]["compared"]) == ("failed", 3)
    assert {"name": "draw", "kind": "function", "header": {"path": "api.h", "line": 4}} in [
        {key: each[key] for key in ("name", "kind", "header")} for each in found["pairings"]
    ]
    assert found["inputs"][0]["sha256"] == hashlib.sha256(crate.encode()).hexdigest()


def test_one_run_of_bindings_writes_pages_beside_its_other_formats():
    plain = run("bindings", "ffi.rs", *WITH_HEADER)
    done = run("bindings", "ffi.rs", *WITH_HEADER, "--also=markdown=a.md", "--also=html=a.html")
    assert (done.exit_code, done.stdout) == (1, plain.stdout)
    assert Path("a.md").read_text().startswith("# attrlint audit: failed (ffi.rs)")
    assert "audit: failed (ffi.rs)" in Path("a.html").read_text()


@pytest.mark.parametrize(
    ("flags", "cause"),
    [(["--select=abi"], "no rule about bindings"), (["--header=gone.h"], "no such header")],
)
def test_bindings_that_cannot_be_checked_leave_no_stale_page(flags, cause):
    write("a.md", "# attrlint audit: passed")
    assert run("bindings", "ffi.rs", "-o", "a.md", *flags).exit_code == 2
    page = Path("a.md").read_text()
    assert "audit: incomplete" in page and cause in page


@pytest.mark.parametrize(
    ("command", "path", "place"),
    [("check", "ir", "ir/app.ll,line=8"), ("bindings", "ffi.rs", "ffi.rs,line=5")],
)
def test_the_action_compares_with_headers(tmp_path, command, path, place):
    github = GitHub(tmp_path)
    checkout = github.checkout({**FILES, "my api.h": HEADER, "more.h": "void absent(void);"})
    given = {"command": command, "paths": path, "args": "-I inc", "also": "sarif=a.sarif"}
    done = github.action(checkout, headers="my api.h\r\nmore.h\n", **given)
    assert done.returncode == 1 and done.stdout.startswith(f"::error file={place}")
    assert "in the header: my api.h:3" in done.stdout and "absent" not in done.stdout
    [result] = json.loads((checkout / "a.sarif").read_text())["runs"][0]["results"]
    related = [each["physicalLocation"]["artifactLocation"] for each in result["relatedLocations"]]
    assert {"uri": "my%20api.h"} in related


def test_the_manuals_job_for_bindings_annotates_and_keeps_the_audit(tmp_path):
    tool("cargo")
    files = {
        "Cargo.toml": '[package]\nname = "ffi"\nversion = "0.1.0"\nedition = "2021"\n',
        "src/lib.rs": CRATE,
        "vendor/include/api.h": HEADER.replace('"point.h"', "<point.h>"),
        "vendor/include/point.h": POINT,
    }
    github = GitHub(tmp_path)
    done = github.job(documented("command: bindings")["jobs"]["bindings"], github.checkout(files))
    assert done.returncode == 1 and done.stdout.startswith("::error file=src/lib.rs,line=5")
    assert "Compared 3 of 4 externs" in github.artifacts["bindings-audit"].read_text()
