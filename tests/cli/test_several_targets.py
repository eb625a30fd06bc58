"""`--target` repeats for `check` and `report`."""

import json
from pathlib import Path

import pytest
from support import X86_64, check, run

import attrlint

S390X, RISCV = "s390x-unknown-linux-gnu", "riscv64-unknown-linux-gnu"
# x86-64 reads no upper bits of an `i32`, and the others do.
APP = """declare void @take(i32)
define void @main(i32 %x) {
  call void @take(i32 %x)
  ret void
}
"""
LIB = """@out = global i64 0
define void @take(i32 signext %x) {
  %wide = sext i32 %x to i64
  store i64 %wide, ptr @out
  ret void
}
"""


@pytest.fixture(autouse=True)
def program(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("app.ll").write_text(APP)
    Path("lib.ll").write_text(LIB)


def flags(*triples):
    return [f"--target={each}" for each in triples]


def without_targets(finding):
    return {key: value for key, value in finding.items() if key != "targets"}


def test_each_target_has_the_findings_of_a_run_of_its_own_and_counts_are_not_doubled():
    together = check(".", *flags(X86_64, S390X, RISCV))
    assert together["status"] == 1
    for triple in (X86_64, S390X, RISCV):
        alone = check(".", *flags(triple))
        own = [without_targets(f) for f in together["findings"] if triple in f["targets"]]
        assert own == alone["findings"]
        assert alone["status"] == (triple != X86_64)
        for count in ("modules", "functions", "calls", "declarations", "resolved"):
            assert together["summary"][count] == alone["summary"][count]


def test_what_holds_on_several_is_said_once():
    ir = "declare void @f(i8 signext zeroext)\n"
    [finding] = check("-", *flags(X86_64, S390X), "--select=abi", stdin=ir)["findings"]
    assert finding["targets"] == [X86_64, S390X]


def test_text_names_the_targets_and_one_triple_twice_is_one_target():
    assert f"= on: {S390X}\n" in run("check", ".", *flags(X86_64, S390X)).stdout
    assert check(".", *flags(S390X, S390X)) == check(".", *flags(S390X))


def test_a_triple_without_a_table_is_not_hidden_by_another():
    for triples in (("nonsense", X86_64), (X86_64, "nonsense")):
        assert check(".", *flags(*triples))["summary"]["unknown_targets"] == 2


def test_a_baseline_covers_all_targets():
    triples = flags(X86_64, S390X, RISCV)
    assert run("check", ".", *triples, "--write-baseline=known.json").exit_code == 0
    assert check("app.ll", "lib.ll", *triples, "--baseline=known.json")["findings"] == []


def test_a_fix_is_for_one_target():
    result = run("check", ".", "--fix", *flags(X86_64, S390X))
    assert (result.exit_code, Path("app.ll").read_text()) == (2, APP)
    assert "give --target once" in result.stderr


@pytest.mark.parametrize("format_name", ["text", "markdown", "html", "json"])
def test_a_report_has_every_target(format_name):
    result = run("report", ".", f"--format={format_name}", *flags(X86_64, S390X))
    assert result.exit_code == 1
    assert X86_64 in result.stdout
    assert S390X in result.stdout
    if format_name == "json":
        assert json.loads(result.stdout)["summary"]["modules"] == 2


def test_the_api_takes_one_triple_or_several():
    result = attrlint.check(APP, LIB, target=[X86_64, S390X])
    assert {f.targets for f in result.findings if f.severity == "error"} == {(S390X,)}
    assert {f.targets for f in attrlint.check(APP, LIB, target=S390X).findings} == {()}
    with pytest.raises(TypeError, match="target"):
        attrlint.check(APP, target=[1])
    with pytest.raises(TypeError, match="target"):
        attrlint.query("signext", LIB, target=[X86_64, S390X])
