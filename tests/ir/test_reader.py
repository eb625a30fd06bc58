"""The reader, on legal IR that is easy to misread and on IR that is damaged."""

import json

import pytest
from support import CORPUS, X86_64, check, lint, run_tool, verdicts

from attrlint.ir.module import Module

SYNTAX = CORPUS / "syntax"
EXPECTED = json.loads((SYNTAX / "expected.json").read_text())
LISTED = {
    "byval", "byref", "sret", "inreg", "nest", "signext", "zeroext", "noalias", "returned",
    "inalloca", "preallocated", "swiftself", "swifterror", "swiftasync",
}  # fmt: skip

WHOLE = """\
target triple = "x86_64-unknown-linux-gnu"
%Pair = type { i64, i64 }
@text = constant [2 x i8] c"hi"

define void @main(ptr %p) {
  %x = load i8, ptr %p
  call void @take(i8 signext %x, ptr byval(%Pair) %p), !note !0
  ret void
}

declare void @take(i8 signext, ptr byval(%Pair))

!0 = !{!1}
!1 = !{}
"""


@pytest.mark.parametrize("name", EXPECTED)
def test_awkward_syntax_reads_as_written(name):
    module = Module((SYNTAX / name).read_bytes())
    calls = [
        {
            "caller": module.symbols.function_at(call.offset).name,
            "callee": call.callee,
            "line": module.places.line(call.offset),
            "args": [sorted(param.names & LISTED) for param in call.shape.params],
        }
        for call in module.calls.in_order
    ]
    assert {"functions": list(module.functions), "calls": calls} == EXPECTED[name]

    bodies = [module.bodies.of(each) for each in module.functions.values() if each.is_definition]
    assert [i.call.offset for body in bodies for i in body.instructions if i.call] == [
        call.offset for call in module.calls.in_order
    ]
    assert check(SYNTAX / name, "--select", "all")["errors"] == []


def test_long_comments_change_neither_what_is_read_nor_what_is_refused():
    def padded(text):
        return text.replace(" ", f" /* {'x' * 5000} */ ").replace("\n", f" ; {'x' * 5000}\n")

    wrong = WHOLE.replace("(i8 signext %x", "(i8 zeroext %x")
    assert verdicts(lint(padded(wrong))) == verdicts(lint(wrong)) != []
    for ending in ("@cut = global i8", "attributes #0", "!2 = distinct"):
        assert check("-", stdin=padded(f"{WHOLE}{ending}\n"))["status"] == 2


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("ret void\n}", "ret void", 5, "never closed"),
        ('c"hi"', 'c"hi', 3, "never closed"),
        ("(i8 signext %x,", "(i8 signext,", 7, "expected a value"),
        ("(i8 signext %x,", "(i8 signext %x", 7, "expected `,` or `)`"),
        ("call void", "cal void", 7, "no instruction"),
        ("  ret void", "<<<<<<< ours\n=======\n>>>>>>> theirs", 9, "no instruction"),
        ("%x = load", "%x = ? load", 6, "unexpected character"),
        ("%x = load", "%x = \0load", 6, "NUL"),
        ("%Pair = type { i64, i64 }", "", 7, "never defined"),
        ("declare void @take(", "declare void @other(", 7, "never declared"),
        ("declare void @take", "declare void @main()\ndeclare void @take", 11, "twice"),
        ("!1 = !{}\n", "", 13, "cut off"),
        ("!1 = !{}\n", "!1 = ", 14, "middle of a statement"),
        ("%Pair = type", 'target datalayout = "e-p:x"\n%Pair = type', 2, "data layout"),
        (WHOLE, "#include <stdio.h>\n", 1, "expected LLVM IR"),
        (WHOLE, "[1, 2]", 1, "expected LLVM IR"),
    ],
)
def test_damage_is_an_error_with_its_line_and_cause(old, new, line, cause):
    assert lint(WHOLE) == []
    report = check("-", stdin=WHOLE.replace(old, new))
    [error] = report["errors"]
    assert (report["status"], error["line"]) == (2, line)
    assert cause in error["message"]


def test_a_cut_is_accepted_only_where_llvm_accepts_it():
    cuts = [WHOLE[:length] for length in range(len(WHOLE))]
    accepted = [cut for cut in cuts if not check("-", stdin=cut)["errors"]]
    runs = [run_tool("llvm-as-22", "-disable-output", stdin=cut, check=False) for cut in accepted]
    assert [cut[-20:] for cut, done in zip(accepted, runs, strict=True) if done.returncode] == []
    assert accepted


@pytest.mark.parametrize(
    "ending",
    [
        "define void @f() { ret void } declare void\n@g()\nnounwind",
        "@a = global ptr addrspace(1)\n@b",
        "@a = external global i8,\nalign 4",
        "%T = type\nopaque",
        "$c = comdat\nany",
        '!0 = !DIBasicType(name: "int", encoding:\nDW_ATE_signed)',
        "declare void @f(ptr byval(i8),\nptr\nfutureattribute)",
    ],
)
def test_line_breaks_near_the_end_are_no_cut(ending):
    assert check("-", stdin=ending)["errors"] == []


def test_only_comments_make_an_empty_module():
    report = check("-", stdin="; nothing here\n")
    assert (report["status"], report["summary"]["modules"]) == (0, 1)


def test_a_bad_input_does_not_hide_the_others(tmp_path):
    (tmp_path / "a.ll").write_text("define void @f() {")
    (tmp_path / "b.ll").write_text("declare void @f(float signext)")
    (tmp_path / "empty").mkdir()
    report = check(*(tmp_path / name for name in ("a.ll", "b.ll", "empty", "missing.ll")))
    assert report["status"] == 2
    assert len(report["errors"]) == 3
    assert verdicts(report["findings"]) == [("invalid-attribute", "error")]


def test_a_named_type_is_resolved_in_each_module_anew(tmp_path):
    call = "define void @f(ptr %p) {\n  call void @g(ptr byval(%S) %p)\n  ret void\n}\n"
    for name, size in (("right", 32), ("wrong", 24)):
        (tmp_path / f"{name}.ll").write_text(
            f"%S = type [{size} x i8]\ndeclare void @g(ptr byval([32 x i8]))\n{call}"
        )
    [finding] = check(tmp_path, "--target", X86_64)["findings"]
    assert finding["path"].endswith("wrong.ll")


def test_columns_count_characters_and_names_are_demangled():
    ir = "declare void @_ZN2ns4stepEi(i32)\n"
    ir += 'define void @"é"() { call fastcc void @_ZN2ns4stepEi(i32 1) ret void }'
    [finding] = lint(ir)
    assert (finding["line"], finding["column"], finding["function"]) == (2, 39, "é")
    assert finding["symbol"] == "_ZN2ns4stepEi"
    assert "`ns::step(int)`" in finding["message"]


@pytest.fixture(scope="module")
def with_summary(tmp_path_factory):
    """A faulty module as `llvm-dis` prints it from ThinLTO bitcode."""
    bitcode = tmp_path_factory.mktemp("thin") / "thin.bc"
    ir = f'target triple = "{X86_64}"\ndeclare void @g(i8 signext)\n'
    ir += "define void @f() {\n  call fastcc void @g(i8 signext 1)\n  ret void\n}\n"
    run_tool("opt-14", "-module-summary", "-o", bitcode, stdin=ir)
    text = run_tool("llvm-dis-22", bitcode, "-o", "-").stdout
    assert "\n^0 = module" in text and "blockcount" in text
    return text


def test_a_summary_changes_no_finding(with_summary):
    alone = with_summary.partition("^0 = ")[0]
    assert lint(with_summary) == lint(alone) != []


def test_code_inside_a_summary_is_read(with_summary):
    hidden = with_summary.replace("\n^1 = ", " declare void @h(float signext)\n^1 = ")
    assert ("invalid-attribute", "error") in verdicts(lint(hidden))


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[: text.index("linkage:")],
        lambda text: text.replace("(linkage:", "linkage:"),
        lambda text: text.replace('name: "f"', 'name: "f'),
        lambda text: text.replace("\n^1 = ", "\n=======\n^1 = "),
        lambda text: text.replace("\n^1 = ", "\ncal void\n^1 = "),
    ],
    ids=["cut", "bracket", "quote", "conflict", "word"],
)
def test_damage_in_a_summary_is_an_error(with_summary, damage):
    assert check("-", stdin=damage(with_summary))["status"] == 2
