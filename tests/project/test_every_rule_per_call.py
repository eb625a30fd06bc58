"""Whatever the rule, faulty code that is written once more gets past a waiver of the original."""

import json
import re
from pathlib import Path

import pytest
from scenes import here, write  # noqa: F401
from support import CORPUS, ROOT, check, run, tool

from attrlint.lints.catalogue import examples

pytestmark = pytest.mark.usefixtures("here")

# Three are about a parameter as a whole, and only shown at a use of it. One is about waivers.
LEFT_OUT = ("amdgpu-out-argument", "amdgpu-scratch-copy", "nvptx-local-copy", "unused-suppression")
ENDS_A_BLOCK = re.compile(r"\s*(?:%\S+ = )?(?:ret|br|switch|unreachable|invoke|musttail)\b")


def programs():
    for page in sorted((ROOT / "rules").glob("*.md")):
        bad = [each.ir for each in examples(page.read_text()) if each.is_bad]
        for number, ir in enumerate(bad if page.stem not in LEFT_OUT else ()):
            yield pytest.param({"a.ll": ir}, page.stem, id=f"{page.stem}-{number}")
    for case in sorted((CORPUS / "cases").glob("*/bad")):
        files = {path.name: path.read_text() for path in sorted(case.glob("*.ll"))}
        files |= {path.name: path.read_text() for path in case.parent.glob("*.h")}
        if json.loads((case.parent / "case.json").read_text())["effect"] != "cost":
            yield pytest.param(files, "abi,contract,nvptx,amdgpu", id=case.parent.name)


def repeated(lines, start):
    """The rest of the block twice, so that what the copy computes is used too."""
    end = next(n for n in range(start, len(lines)) if ENDS_A_BLOCK.match(lines[n]))
    text = "".join(lines[start:end])
    names = re.findall(r"(?m)^\s*(%[\w.]+) =", text)
    copy = re.sub(r"%[\w.]+", lambda m: m[0].replace("%", "%again.", m[0] in names), text)
    return [*lines[:end], copy, *lines[end:]]


def cloned(lines, start):
    """The function that holds a line, once more under another name."""
    first = next(n for n in range(start, -1, -1) if lines[n].startswith("define"))
    end = lines.index("}\n", start) + 1
    return [*lines, re.sub(r"@[\w.]+", "@again", lines[first], count=1), *lines[first + 1 : end]]


def edits_at(lines, start):
    is_statement = lines[start].startswith(" ")
    yield from [cloned] * is_statement
    yield from [repeated] * (is_statement and not ENDS_A_BLOCK.match(lines[start]))


@pytest.mark.parametrize(("files", "rules"), list(programs()))
def test_a_copy_is_not_waived_with_its_original(files, rules):
    flags = ["--link", "--select", rules]
    for name, text in files.items():
        write(name, text)
        if name.endswith(".h"):
            flags += "--clang", tool("clang-22"), "--header"
        flags.append(name)

    def reported(*more):
        report = check(*flags, *more)
        assert report["errors"] == []
        return {each["rule"] for each in report["findings"]}

    run("check", *flags, "--write-baseline", "b.json")
    assert reported("--baseline", "b.json") == set()
    accepted = check(*flags, "--baseline", "b.json")["waived"]
    assert accepted
    for finding in accepted:
        path, start = finding["path"], finding["line"] - 1
        lines = files[path].splitlines(keepends=True)
        for edit in edits_at(lines, start):
            edited = edit(lines, start)
            write(path, "".join(edited))
            assert finding["rule"] in reported("--baseline", "b.json"), Path(path).read_text()
            for each in (each for each in accepted if each["path"] == path):
                edited[each["line"] - 1] = (
                    f"{lines[each['line'] - 1][:-1]} ; attrlint: ignore[all]\n"
                )
            write(path, "".join(edited))
            assert finding["rule"] in reported(), Path(path).read_text()
        write(path, files[path])
