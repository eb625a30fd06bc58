"""Every example on the manual's pages about queries, rules, reports, fixes and the like runs.

A block after a line that ends in a file's name and a colon is that file. In a `console` block,
`...` stands for any lines, and a command must succeed unless `echo $?` follows it.
"""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest
from support import CORPUS, ROOT, run, tool

from attrlint.expr.fields import FIELDS

DOCS = ROOT / "docs"
BLOCK = re.compile(r"([^\n]*)\n\n(```+)(\w*)\n(.*?)^\2$", re.DOTALL | re.MULTILINE)


def run_transcript(transcript):
    steps = [step.partition("\n") for step in re.split(r"^\$ ", transcript, flags=re.MULTILINE)[1:]]
    for index, (command, _, expected) in enumerate(steps):
        if command == "echo $?":
            continue
        program, *args = shlex.split(command)
        assert program == "attrlint"
        result = run(*args)
        following, _, status = [*steps, ("", "", "")][index + 1]
        assert result.exit_code == (int(status) if following == "echo $?" else 0), command
        pattern = "(?:.*\n)*".join(map(re.escape, re.split(r"^\.\.\.\n", expected, flags=re.M)))
        assert re.fullmatch(pattern, result.output), f"{command}\n{result.output}"


def run_python(transcript):
    test = doctest.DocTestParser().get_doctest(transcript, {}, "example", None, 0)
    outcome = doctest.DocTestRunner().run(test)
    assert outcome.attempted and not outcome.failed


@pytest.mark.parametrize(
    "page", ["query", "custom-rules", "report", "diff", "fix", "baselines", "api", "front-ends"]
)
def test_examples_run_as_shown(page, tmp_path, monkeypatch):
    for folder in ("cases", "rust-ffi", "c-abi"):
        shutil.copytree(CORPUS / folder, tmp_path / "corpus" / folder)
    if page in ("api", "front-ends"):
        tool("clang-22")
    monkeypatch.chdir(tmp_path)
    blocks = BLOCK.findall((DOCS / f"{page}.md").read_text())
    assert any(language in ("console", "pycon") for _, _, language, _ in blocks)
    for introduction, _, language, code in blocks:
        if language == "console":
            run_transcript(code)
        elif language == "pycon":
            run_python(code)
        else:
            file = Path(re.search(r"`([^`]+)`:$", introduction)[1])
            file.parent.mkdir(exist_ok=True)
            file.write_text(code)


def first_column(heading):
    section = (
        (DOCS / "query.md").read_text().partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    )
    return re.findall(r"`([^`]+)`", " ".join(re.findall(r"^\|[^|]*", section, re.MULTILINE)))


def test_every_field_is_described_and_in_the_help():
    assert first_column("Fields") == list(FIELDS)
    assert set(FIELDS) <= set(re.findall(r"\w+", run("query", "--help").stdout))


def test_the_expressions_in_the_tables_are_valid():
    forms = first_column("Expressions") + first_column("Calls and their callees")
    expressions = set(forms) - {"not", "and", "or", "( )"}
    assert len(expressions) > 8
    for expression in expressions:
        assert run("query", expression, "-", stdin="declare void @f(ptr)").exit_code == 0
