"""Coverage-guided fuzzing of attrlint's own parsers. Needs `pip install atheris`.

    python tests/fuzz.py ir|layout|query|bitcode CORPUS_FOLDER -max_total_time=300

A refusal is fine; any other exception, or a hang, is a fault.
"""

import re
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import atheris

ROOT = Path(__file__).resolve().parent.parent

with atheris.instrument_imports(include=["attrlint"]):
    from attrlint import InputError, UsageError, query
    from attrlint.analysis.symbols import interface_of
    from attrlint.analysis.unit import Unit
    from attrlint.ir.module import Module
    from attrlint.lints import registry
    from attrlint.lints.catalogue import selected_rules
    from attrlint.lints.running import check_unit
    from attrlint.model.ids import ModuleId, Origin
    from attrlint.model.options import Options, TargetOptions
    from attrlint.readers.binary import bitstream

    RULES = selected_rules(Options(select=("all",)))
    for rule in RULES.values():
        registry.rule.of(rule)
    import_module("attrlint.expr.grammar")

SAMPLE = "declare i24 @f(ptr byval({ i8, <3 x float>, [2 x i64] }), double, ptr addrspace(1))\n"


def ir(data):
    unit = Unit(Module(data), Origin(ModuleId("fuzz.ll")), TargetOptions())
    for rule in RULES.values():
        check_unit(rule, unit)
    interface_of(unit)


def layout(data):
    ir(b'target triple = "x86_64"\ntarget datalayout = "' + data + b'"\n' + SAMPLE.encode())


def expression(data):
    result = query(data.decode(errors="replace"), SAMPLE)
    assert not result.errors, result.errors


def bitcode(data):
    bitstream.split(b"BC\xc0\xde" + data)


def seeds(kind):
    modules = [path.read_text(errors="replace") for path in sorted((ROOT / "corpus").rglob("*.ll"))]
    pages = "".join(
        path.read_text() for path in [*ROOT.glob("rules/*.md"), *ROOT.glob("docs/*.md")]
    )
    if kind == "ir":
        return modules + re.findall(r"```llvm\n(.*?)```", pages, re.DOTALL)
    if kind == "layout":
        return re.findall(r'datalayout = "(.*)"', "".join(modules))
    return re.findall(r"attrlint query '(.*?)'", pages) if kind == "query" else []


def main():
    kind, folder = sys.argv[1], Path(sys.argv[2])
    target = {"ir": ir, "layout": layout, "query": expression, "bitcode": bitcode}[kind]
    folder.mkdir(exist_ok=True)
    for number, seed in enumerate(seeds(kind)):
        (folder / f"seed-{number}").write_text(seed)

    def attempt(data):
        with suppress(InputError, UsageError):
            target(data)

    atheris.Setup([sys.argv[0], *sys.argv[2:], "-max_len=4096", "-timeout=10"], attempt)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
