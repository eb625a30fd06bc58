"""The Python API, as a front end's own tests would use it."""

import subprocess
import sys

import pytest
from support import ROOT, X86_64

import attrlint

LIBRARY = f"""target triple = "{X86_64}"
define i32 @widen(i8 signext %c) {{
  ret i32 0
}}
"""


def built_caller(extension):
    from llvmlite import ir

    module = ir.Module()
    module.triple = X86_64
    byte = ir.IntType(8)
    widen = ir.Function(module, ir.FunctionType(ir.IntType(32), [byte]), "widen")
    widen.args[0].add_attribute(extension)
    main = ir.Function(module, ir.FunctionType(ir.IntType(32), []), "main")
    builder = ir.IRBuilder(main.append_basic_block())
    builder.ret(builder.call(widen, [byte(-1)], arg_attrs={0: (extension,)}))
    return module


def test_every_kind_of_source_gives_the_same_finding(tmp_path):
    from llvmlite import binding

    built = built_caller("zeroext")
    parsed = binding.parse_assembly(str(built))
    (tmp_path / "a.ll").write_text(str(built))
    for source in (
        built,
        parsed,
        parsed.as_bitcode(),
        str(built),
        tmp_path,
        str(tmp_path / "a.ll"),
    ):
        result = attrlint.check(source, LIBRARY, link=True)
        (finding,) = result.findings
        assert isinstance(finding, attrlint.Finding)
        assert (finding.rule, finding.symbol, finding.parameter) == (
            "mismatched-extension", "widen", 1,
        )  # fmt: skip
        assert finding.related[0].line == 2
        assert (result.errors, result.exit_status()) == ([], 1)
    assert attrlint.check(built_caller("signext"), LIBRARY, link=True).findings == []


def test_load_names_an_input():
    rows = attrlint.query("signext", attrlint.load(LIBRARY, "lib.ll"), LIBRARY, LIBRARY).rows
    assert [row["path"] for row in rows] == ["lib.ll", "<ir>", "<ir>#3"]


def test_one_line_of_ir_is_not_taken_for_a_path():
    assert len(attrlint.query("nest", "declare void @f(ptr nest)").rows) == 1


def test_keywords_do_what_the_options_do():
    caller = built_caller("zeroext")

    def rules(*sources, **keywords):
        return [finding.rule for finding in attrlint.check(*sources, **keywords).findings]

    assert rules(caller, LIBRARY, link=False) == []
    assert rules(caller, LIBRARY, jobs=2) == ["mismatched-extension"]
    assert rules(caller, LIBRARY, link=True, ignore="abi") == []
    assert rules(caller, LIBRARY, link=True, select=["contract"]) == []
    big = "define void @f(ptr byval([300 x i8]) %p) { ret void }"
    assert rules(big, rules=ROOT / "rules" / "examples") == ["large-exported-byval"]
    (row,) = attrlint.query("parameter == 1", big.replace("byval", "sret"), target="i386").rows
    assert (row["target"], row["size"]) == ("i386", 300)


def test_unreadable_sources_are_errors_in_the_result(tmp_path):
    sources = tmp_path / "gone.ll", "define void @f(\n"
    for result in (
        attrlint.check(*sources),
        attrlint.query("true", *sources),
        attrlint.diff(*sources),
    ):
        assert [error.path for error in result.errors] == [str(sources[0]), "<ir>"]
        assert result.exit_status() == 2
    with pytest.raises(ExceptionGroup) as raised:
        attrlint.snapshot(*sources)
    assert [type(each) for each in raised.value.exceptions] == [attrlint.InputError] * 2


def test_bad_arguments_raise():
    for keyword, value in {"llvm_version": "19", "target": 3, "jobs": "2"}.items():
        with pytest.raises(TypeError, match=f"{keyword} must be"):
            attrlint.check("declare void @f()", **{keyword: value})
    with pytest.raises(attrlint.UsageError, match="did you mean `byval`"):
        attrlint.query("byvl", LIBRARY)
    with pytest.raises(attrlint.UsageError, match="unknown rule"):
        attrlint.check(LIBRARY, select=["nothing"])
    with pytest.raises(attrlint.UsageError, match="no source"):
        attrlint.check()
    with pytest.raises(TypeError, match="linked"):
        attrlint.check(LIBRARY, linked=True)
    with pytest.raises(TypeError, match="llvmlite module"):
        attrlint.check(None)


def test_a_snapshot_can_be_kept_as_a_string():
    saved = attrlint.snapshot(LIBRARY)
    (change,) = attrlint.diff(saved, LIBRARY.replace("signext", "zeroext")).changes
    assert isinstance(change, attrlint.Change)
    assert (change.old, change.new) == ("i32 @widen(i8 signext)", "i32 @widen(i8 zeroext)")


def test_importing_loads_nothing_and_every_name_resolves():
    script = """
import sys, attrlint
assert sorted(m for m in sys.modules if m.startswith("attrlint")) == ["attrlint"]
import attrlint.expr.grammar
from attrlint import *
assert callable(query) and query is attrlint.query
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stderr == ""
