"""A compilation database as an input: how it is found and read, and where findings point."""

import json
from pathlib import Path

import pytest
from databases import DEFINITION, RIGHT_USE, WRONG_USE, contents, entry, project, write_database
from scenes import CALLEE, SAVED_AS, here, places, unused, write  # noqa: F401
from support import check, run, run_tool, serious

import attrlint

pytestmark = pytest.mark.usefixtures("here")

# The fault is in the call alone: nothing declares the function with a prototype.
WRONG_CALL = "long scale();\nlong run(double n) {{\n{}\n}}\n"


def messages(report):
    return {error["path"]: error["message"] for error in report["errors"]}


def test_a_finding_is_at_the_source_line_in_every_format():
    project("\n\n" + WRONG_USE)
    report = check()
    assert (report["status"], report["summary"]["modules"]) == (1, 2)
    assert places(report) == [("use.c", 3)]
    assert ("scale.c", 1) in [(at["path"], at["line"]) for at in report["findings"][0]["related"]]
    text = run("check").stdout
    assert f"3 | {WRONG_USE}" in text and f"1 | {DEFINITION}" in text and "i32 noundef" not in text
    assert run("check", "--format", "github").stdout.startswith("::error file=use.c,line=3,")


@pytest.mark.parametrize("given", [[], ["build"], ["build/compile_commands.json"]], ids=str)
def test_it_is_found_beside_machine_code(given):
    write("src/use.c", WRONG_USE)
    write("src/scale.c", DEFINITION)
    entries = [entry(f"../src/{name}.c", folder="build") for name in ("use", "scale")]
    write_database(*entries, path="build/compile_commands.json")
    run_tool("gcc", "-c", "src/scale.c", "-o", "build/scale.o")
    assert places(check(*given)) == [("src/use.c", 1)]


def test_it_can_be_piped():
    assert places(check("-", stdin=project().read_text())) == [("use.c", 1)]


def test_a_build_that_knows_the_checkout_by_a_link(tmp_path_factory):
    project()
    (link := tmp_path_factory.mktemp("links") / "checkout").symlink_to(Path.cwd())
    write_database(entry("use.c", folder=link), entry("scale.c", folder=link))
    assert places(check()) == [("use.c", 1)]
    assert check("--exclude", "/use.c")["status"] == 0


def test_a_folder_with_ir_stands_for_that_and_names_its_database():
    project()
    write("lib.ll", CALLEE)
    report = check()
    assert (report["status"], report["summary"]["modules"]) == (0, 1)
    reasons = {skipped["path"]: skipped["reason"] for skipped in report["skipped"]}
    assert "name it" in reasons["compile_commands.json"]


def test_the_configuration_names_it_and_excludes_units():
    project().rename("units.json")
    write("attrlint.toml", 'paths = ["units.json"]')
    assert places(check()) == [("use.c", 1)]
    write("attrlint.toml", 'paths = ["units.json"]\nexclude = ["use.c"]')
    assert check()["summary"]["modules"] == 1


def test_the_other_commands_and_the_api_take_it():
    database = project(RIGHT_USE)
    rows = attrlint.query('site == "definition" and parameter == 1', database).rows
    assert [(row["symbol"], row["path"], row["line"]) for row in rows] == [
        ("run", "use.c", 1),
        ("scale", "scale.c", 1),
    ]
    assert run("snapshot", "-o", "abi.json", "--clang", "clang-22").exit_code == 0
    write("scale.c", DEFINITION.replace("long level", "double level"))
    done = run("diff", "abi.json", database)
    assert done.exit_code == 1 and "scale" in done.stdout
    assert attrlint.check(database).exit_status() == 1
    audit = attrlint.Project().report()
    assert {file.path for file in audit.files} == {"use.c", "scale.c", "compile_commands.json"}


def test_a_unit_that_fails_is_status_2_and_the_others_are_checked():
    project()
    write("broken.c", "\nint f(void) { return nothing; }\nint g(void) { return less; }\n")
    write("early.c", '#include "made.h"\n')
    write("start.S", "nop\n")
    write_database("use.c", "scale.c", "broken.c", "early.c", "parser.c", "start.S")
    report = check()
    assert (report["status"], report["summary"]["modules"]) == (2, 2)
    assert places(report) == [("use.c", 1)]
    errors = messages(report)
    assert errors.keys() == {"broken.c", "early.c", "parser.c"}
    assert "'nothing'" in errors["broken.c"] and report["errors"][0]["line"] == 2
    assert "made.h" in errors["early.c"] and "build first" in errors["early.c"]
    assert "build first" in errors["parser.c"]
    assert [skipped["path"] for skipped in report["skipped"]] == ["start.S"]


@pytest.mark.parametrize(
    ("broken", "is_reported"),
    [
        ("int other(int);\nlong scale(int n) { return nothing; }", False),
        ("long\nscale(n)\n  int n;\n{ return nothing; }", False),
        ("static long scale(int n) { return nothing; }", True),
        ("long scale(int);\nint f(void) { if (scale(1)) { return nothing; } }", True),
    ],
)
def test_a_use_may_be_meant_for_a_unit_that_failed(broken, is_reported):
    project()
    write_database("use.c", "scale.c", str(write("broken.c", broken)))
    report = check()
    assert (report["status"], bool(report["findings"])) == (2, is_reported)


def test_a_missing_clang_is_one_error():
    project()
    [error] = check("--clang", "no-such-clang")["errors"]
    assert error["path"] == "compile_commands.json" and "no-such-clang" in error["message"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[]", "no C or C++ entry"),
        ('[{"file": ', "not valid JSON"),
        ("", "not valid JSON"),
        ("{}", "must be a JSON list"),
        ("[" * 100_000, "nests too deeply"),
        ("[3]", "entry 1 is not an object"),
        ('[{"file": "a.c", "command": "cc"}]', "entry 1 needs text in `directory`"),
        ('[{"file": "a.c", "directory": "."}]', "entry 1 needs text in `command`"),
        ('[{"file": "a\\u0000.c", "directory": ".", "command": "cc"}]', "needs text in `file`"),
        ('[{"file": "a.c", "directory": ".", "arguments": ["cc", 1]}]', "text in `arguments`"),
        ('[{"file": "a.c", "directory": ".", "command": "cc \'a.c"}]', "quote that is not closed"),
        ('[{"file": "a.c", "directory": ".", "command": "cc @gone"}]', "is missing; build first"),
    ],
    ids=lambda text: text[:30],
)
def test_a_damaged_database_is_a_clear_error(text, cause):
    write("compile_commands.json", text)
    report = check()
    assert report["status"] == 2 and cause in report["errors"][0]["message"]


def test_files_as_windows_editors_save_them():
    project(WRONG_CALL.format("  return scale(n); // attrlint: ignore[abi]"))
    for file in map(Path, ("use.c", "compile_commands.json")):
        file.write_bytes(SAVED_AS["bom"](SAVED_AS["crlf"](file.read_bytes(), b""), b""))
    assert check()["findings"] == []


def test_a_file_that_is_compiled_twice_is_checked_both_ways_and_reported_once():
    project(WRONG_USE.replace("(int)", "(LEVEL)"))
    ways = ["-DLEVEL=long", "-DLEVEL=long", "-DLEVEL=int", "-DLEVEL=int -fPIC"]
    write_database("scale.c", *(entry("use.c", flags) for flags in ways))
    report = check()
    assert (places(report), report["summary"]["modules"]) == ([("use.c", 1)], 4)


def test_a_fault_in_a_header_is_reported_once_and_waived_there():
    header = "static inline long twice(double n) {{ long scale(); return scale(n); }} {}\n"
    write("include/twice.h", header.format(""))
    for name in "ab":
        write(f"{name}.c", f"#include <twice.h>\nlong {name}(void) {{ return twice(1); }}\n")
    write("scale.c", DEFINITION)
    write_database("scale.c", entry("a.c", "-Iinclude"), entry("b.c", "-I include"))
    assert places(check()) == [("include/twice.h", 1)]
    write("include/twice.h", header.format("/* attrlint: ignore[abi] known */"))
    assert check()["findings"] == []


@pytest.mark.parametrize(
    ("body", "is_waived"),
    [
        ("  // attrlint: ignore[mismatched-signature] why\n  return 1 +\n    scale(n);", True),
        ("  return scale(\n    n); /* attrlint: ignore[abi] */", True),
        ("  return scale(n);\n  // attrlint: ignore-file[abi]", True),
        ("  n++; // attrlint: ignore[abi]\n  return scale(n);", False),
        ('  return scale(n) + *"// attrlint: ignore[abi]";', False),
        ("  // n++; // attrlint: ignore[abi]\n  return scale(n);", False),
    ],
)
def test_a_comment_waives_its_statement(body, is_waived):
    project(WRONG_CALL.format(body))
    report = check()
    assert (report["status"], len(report["waived"])) == ((0, 1) if is_waived else (1, 0))


def test_a_place_without_debug_info_is_found_in_the_text():
    write("scale.c", "double factor;\n")
    write("use.cc", '// factor\n#include "api.h"\nint run() { return factor; }\n')
    write("api.h", "\nextern int factor;\n")
    write_database("scale.c", "use.cc")
    assert places(check()) == [("api.h", 2)]


def test_an_idle_comment_is_pointed_out():
    project("// attrlint: ignore[abi]\n" + RIGHT_USE)
    assert [(found["path"], found["line"]) for found in unused(check())] == [("use.c", 1)]


def test_a_baseline_and_an_allow_entry_survive_moved_lines():
    project()
    assert run("check", "--write-baseline", "known.json").exit_code == 0
    write("use.c", "\n\n" + WRONG_USE)
    assert check("--baseline", "known.json")["status"] == 0
    write("attrlint.toml", '[[allow]]\nrule = "abi"\npath = "use.c"\nreason = "old"')
    assert check()["status"] == 0


def test_fix_writes_nothing_and_no_output_replaces_the_database():
    project("long scale(); long run(char n) { return scale(n); }\n")
    write("table.inc", "1, 2,\n")
    before = contents(".")
    assert serious(check("--fix")["findings"])
    assert run("check", "--diff").stdout == ""
    assert run("check", "-o", "compile_commands.json").exit_code == 2
    assert run("check", "-o", "table.inc").exit_code == 2
    assert contents(".") == before


def test_the_result_is_the_same_with_any_number_of_jobs():
    project()
    assert json.dumps(check("-j1")) == json.dumps(check("-j2"))
