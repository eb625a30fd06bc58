"""`attrlint report`: what the audit says, in each format."""

import hashlib
import json

import pytest
from audited import FILES, HOSTILE_SHOWN, many_notes
from support import X86_64, check, run


def audit(*args):
    result = run("report", "--format", "json", *args)
    return json.loads(result.stdout) | {"status": result.exit_code}


def test_the_findings_and_status_are_those_of_check(project):
    for args, verdict in [(["--no-link"], "passed"), ([], "failed"), (["gone.ll"], "incomplete")]:
        found, expected = audit(*args), check(*args)
        assert {key: found[key] for key in expected} == expected
        assert found["verdict"] == verdict
    assert audit("--no-link", "--fail-on", "note")["verdict"] == "failed"
    assert [audit(*args, "--exit-zero")["status"] for args in (["--link"], ["gone.ll"])] == [0, 2]


def test_it_says_what_was_and_was_not_covered(project):
    (project / "notes.txt").write_text("not IR")
    found = audit("--link", "--ignore", "mismatched-sret")
    assert {each["path"]: each["sha256"] for each in found["inputs"]} == {
        name: hashlib.sha256((project / name).read_bytes()).hexdigest() for name in FILES
    }
    assert "mismatched-byval" in found["rules_run"]
    assert "mismatched-sret" in found["rules_not_run"]
    assert (found["unresolved"], found["unlinked"]) == ({"absent": 1, "escape": 1}, 0)
    assert audit("--no-link")["unlinked"] == 2
    app = found["modules"][0]
    assert (app["target"], app["producers"]) == ("x86-64", ["rustc version 1.95.0"])
    assert (app["indirect_calls"], app["unchecked_calls"]) == (2, 1)


def test_the_subject_is_what_was_asked_for(project):
    assert audit()["subject"] == audit(".")["subject"] == [project.name]
    assert audit("app.ll", "lib.ll")["subject"] == ["app.ll", "lib.ll"]
    (project / "attrlint.toml").write_text(
        'paths = ["gpu.ll"]\nprograms.a.paths = ["app.ll"]\nprograms.b.paths = ["lib.ll"]'
    )
    assert audit()["subject"] == ["a", "b", "gpu.ll"]
    assert audit("--program=b")["subject"] == ["b"]
    piped = run("report", "-", "--stdin-filename=x.ll", stdin=FILES["lib.ll"])
    assert piped.stdout.startswith("attrlint audit: passed (x.ll)")


def test_indirect_calls_that_were_all_proved_are_no_gap(project):
    (project / "app.ll").write_text(FILES["app.ll"].replace("call void %p()", ""))
    output = run("report", "--link").stdout
    assert "Compared with a callee: 1 of 1 indirect call." in output
    assert "No callee was found" not in output
    assert "Every indirect call was compared with a function that reaches it" in output


@pytest.mark.parametrize("name", ["text", "markdown", "html", "json"])
def test_a_search_that_ran_out_is_named(project, monkeypatch, name):
    steps = "".join(f"  %p{n + 1} = getelementptr i8, ptr %p{n}, i64 1\n" for n in range(50))
    (project / "long.ll").write_text(
        f"define void @walk(ptr readonly %p0) {{\n{steps}  store i8 0, ptr %p50\n  ret void\n}}"
    )
    monkeypatch.setattr("attrlint.flow.budget.STEPS", 20)
    output = run("report", "long.ll", "--no-cache", "--format", name).stdout
    if name == "json":
        assert {search["function"] for search in json.loads(output)["unfinished"]} == {"walk"}
    else:
        verdict, _, table = output.partition("Searches that ran out")
        assert "Not checked in full" in verdict and "walk" in table.partition("Rules not run")[0]


def test_an_incomplete_run_does_not_say_that_there_are_no_findings(project):
    assert "None was looked for" in run("report", "gone.ll").stdout
    output = run("report", "lib.ll", "gone.ll", "--select=abi").stdout
    assert "There are none in what could be checked." in output
    assert "Every declared function has a definition" not in output


def test_several_targets_share_one_audit(project):
    triples = [X86_64, "x86_64-pc-windows-msvc"]
    args = ["app.ll", "lib.ll", *(f"--target={triple}" for triple in triples)]
    run("report", *args, "-o", "a.md", "--also=html=a.html", "--also=json=a.json")
    markdown, page = ((project / name).read_text() for name in ("a.md", "a.html"))
    assert "Judged for 2 targets: " in markdown and "Judged for 2 targets: " in page
    assert f"= on: {X86_64}\n" in markdown and f"<b>On</b> {X86_64}<" in page
    assert "| rustc version 1.95.0 | 1 |" in " ".join(markdown.split())
    modules = json.loads((project / "a.json").read_text())["modules"]
    assert [
        (each["triple"], each["indirect_calls"]) for each in modules if "app" in each["path"]
    ] == [(triple, 2) for triple in triples]


def test_a_snapshot_counts_as_an_input_that_resolves_declarations(project):
    run("snapshot", "lib.ll", "-o", "lib.json")
    found = audit("--link", "app.ll", "lib.json")
    assert [each["path"] for each in found["inputs"]] == ["app.ll", "lib.json"]
    assert (found["unresolved"], found["verdict"]) == ({"absent": 1}, "failed")


def test_it_takes_stock(project):
    found = audit("--gpu-arch", "sm_80", "--ptx", "8.1")
    assert found["attributes"][X86_64]["byval"] == {"declarations": 1, "definitions": 2, "calls": 2}
    assert [(o["symbol"], o["size"], o["path"]) for o in found["largest"]["byval"]] == [
        ("make", 200, "lib.ll"), ("draw", 96, "lib.ll"), ("kernel", 32, "gpu.ll"),
    ]  # fmt: skip
    assert [each["size"] for each in found["largest"]["sret"]] == [40]
    (kernel,) = found["kernels"]
    assert (kernel["parameter_bytes"], kernel["limit"], kernel["copied_bytes"]) == (40, 32764, 0)
    assert found["fallbacks"]["byval"] == {"call": 2, "formals": 1, "return": 0}


@pytest.mark.parametrize("name", ["text", "markdown", "html"])
def test_every_format_has_every_part(project, name):
    output = run("report", "--link", "--format", name).stdout
    digest = hashlib.sha256((project / "lib.ll").read_bytes()).hexdigest()
    for part in (
        "audit: failed", "call i32 @widen(", "define i32 @widen(", digest, "rustc version 1.95.0",
        "absent", "1 of 2 indirect calls", "Largest byval", "Largest sret", "Kernel parameters",
        "Fallbacks by cause", f"Attributes on {X86_64}", "Attributes by module", "Rules run",
    ):  # fmt: skip
        assert part in output
    assert output == run("report", "--link", "--format", name, "--jobs", "2").stdout


@pytest.mark.parametrize("name", ["text", "markdown", "html"])
def test_a_run_with_nothing_readable_still_reports(tmp_path, name):
    result = run("report", tmp_path, "--format", name)
    assert result.exit_code == 2
    assert "audit: incomplete" in result.stdout
    assert "no LLVM IR" in result.stdout


@pytest.mark.parametrize("name", ["text", "markdown", "html", "json"])
def test_it_lists_what_was_waived_and_why(project, name):
    assert run("check", "gpu.ll", "--write-baseline", "baseline.json").exit_code == 0
    (project / "attrlint.toml").write_text("""link = true
baseline = "baseline.json"
[[allow]]
rule = "mismatched-extension"
symbol = "widen"
reason = "only small values are passed"
""")
    result = run("report", "--format", name)
    assert result.exit_code == 0
    waived = result.stdout.partition('"waived"' if name == "json" else "findings waived")[2]
    for part in ("only small values are passed", "attrlint.toml", "nvptx-local-copy", "baseline"):
        assert part in waived.partition('"errors"' if name == "json" else "Not covered")[0]


def test_notes_beyond_a_few_are_counted(project):
    short, whole = (run("report", many_notes(13), *args).stdout for args in ([], ["--show-notes"]))
    assert (short.count("  note: "), whole.count("  note: ")) == (10, 13)
    assert "3 more notes not listed" in short


def test_the_suffix_picks_the_format(project):
    for file, args, start in (
        ("a.html", [], "<!doctype"), ("a.md", [], "# attrlint"), ("a.txt", [], "attrlint"),
        ("b.html", ["--format", "json"], "{"),
    ):  # fmt: skip
        run("report", "-o", file, *args)
        assert (project / file).read_text().startswith(start)


def test_names_stay_text_on_a_terminal_and_in_markdown(hostile):
    from markdown_it import MarkdownIt

    text = run("report", "--color", "always").stdout
    assert HOSTILE_SHOWN in text
    assert text.replace("\n", "").isprintable()
    tokens = MarkdownIt().enable("table").parse(run("report", "--format", "markdown").stdout)
    inline = [part for token in tokens if token.type == "inline" for part in token.children]
    assert {part.type for part in inline} == {"text", "code_inline"}
    assert {HOSTILE_SHOWN, "<b>a|b&amp;.ll"} <= {part.content for part in inline}
    assert "html_block" not in {token.type for token in tokens}
