"""What the searches see through, where they stop, and what happens when they run out."""

# ruff: noqa: E501 (one line of IR a case; "; " stands for a line break)
import re

import pytest
from support import CORPUS, X86_64, lint, run_tool, verdicts

from attrlint.flow import (
    COPIES,
    ModuleFlow,
    budget,
    every_callee,
    indexed_types,
    source_values,
    sources,
    uses,
)
from attrlint.ir.layout import parse_layout
from attrlint.ir.module import Module
from attrlint.ir.text.instructions import instruction_start, parse_instruction
from attrlint.ir.text.printed import read_instruction
from attrlint.ir.text.tokens import Tokens

GLOBALS = """@g = global [8 x i64] zeroinitializer
@k = constant i64 0
declare ptr @unknown(ptr)
declare void @wide(ptr dereferenceable(16))
declare void @sure(ptr nonnull noundef)
define void @fill(ptr %q) {; store i8 1, ptr %q; ret void; }
"""


def valid(ir):
    ir = GLOBALS.replace("; ", "\n  ") + ir.replace("; ", "\n  ")
    run_tool("llvm-as-22", "-disable-output", stdin=ir)
    return ir


def flow_of(ir, name="f"):
    module = Module(ir.encode())
    return ModuleFlow(module, module.types(parse_layout(""))).of(module.functions[name])


def function(body):
    return flow_of(valid(f"define void @f(ptr %p, i1 %c, i64 %i) {{; {body}; ret void; }}"))


def severities(rule, ir):
    return " ".join(found["severity"] for found in lint(valid(ir), "--select", rule, triple=X86_64))


LOCAL = "%s = alloca [2 x ptr]; %t = getelementptr ptr, ptr %s, i64 1"
COPY = "call void @llvm.memcpy.p0.p0.i64(ptr %s, ptr {}, i64 16, i1 0)"
LOOP = "br label %l; l:; %v = phi ptr [ %p, %0 ], [ %n, %l ]; %n = getelementptr i32, ptr %v, i64 1; br i1 %c, label %l, label %e; e:"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("%v = getelementptr i64, ptr @g, i64 2", ["global @g 16 0"]),
        ("%v = getelementptr i64, ptr %p, i64 %i", ["parameter %p 0 8"]),
        ("%v = select i1 %c, ptr null, ptr %p", ["constant null 0 0", "parameter %p 0 0"]),
        ("%v = select i1 false, ptr null, ptr %p", ["parameter %p 0 0"]),
        ("%r = call ptr @unknown(ptr %p); %v = freeze ptr %r", ["call %r 0 0"]),
        ("%r = add i64 %i, 1; %v = inttoptr i64 %r to ptr", ["computed %r 0 0"]),
        ("%v = load ptr, ptr %p", ["load %v 0 0"]),
        (LOOP, ["parameter %p 0 0", "parameter %p 0 4"]),
        (f"{LOCAL}; store ptr @g, ptr %s; store ptr %p, ptr %t; %v = load ptr, ptr %t", ["parameter %p 0 0"]),
        (f"{LOCAL}; store ptr @g, ptr %s; store ptr %p, ptr %s; %v = load ptr, ptr %s", ["parameter %p 0 0"]),
        (f"{LOCAL}; store ptr @g, ptr %s; br i1 %c, label %a, label %b; a:; store ptr %p, ptr %s; br label %b; b:; %v = load ptr, ptr %s", ["global @g 0 0", "parameter %p 0 0"]),
        (f"{LOCAL}; store [2 x ptr] [ptr null, ptr @g], ptr %s; %v = load ptr, ptr %t", ["global @g 0 0"]),
        (f"{LOCAL}; store <2 x ptr> <ptr null, ptr @g>, ptr %s; %v = load ptr, ptr %t", ["global @g 0 0"]),
        (f"{LOCAL}; %o = alloca [2 x ptr]; store ptr @g, ptr %o; {COPY.format('%o')}; %v = load ptr, ptr %s", ["global @g 0 0"]),
        (f"{LOCAL}; store ptr @g, ptr %s; store i8 0, ptr %s; %v = load ptr, ptr %s", ["global @g 0 0", "unknown  0 0"]),
        (f"{LOCAL}; store ptr @g, ptr %s; call ptr @unknown(ptr %t); %v = load ptr, ptr %s", ["load %v 0 0"]),
        (f"{LOCAL}; store ptr @g, ptr %s; store ptr %s, ptr %p; %v = load ptr, ptr %s", ["load %v 0 0"]),
        (f"{LOCAL}; store ptr @g, ptr %s; %v = load volatile ptr, ptr %s", ["load %v 0 0"]),
        (f"{LOCAL}; %v = load ptr, ptr %s", []),
    ],
)  # fmt: skip
def test_sources(body, expected):
    flow = function(body)
    found = sources(flow, "%v")
    assert [" ".join(map(str, source[:4])) for source in found] == expected
    assert source_values(flow, ["%v"]) == {source.value for source in found}


def test_the_types_behind_a_pointer():
    pair = "{ i64, [4 x i32] }"
    flow = function(f"%e = getelementptr {pair}, ptr %p, i64 %i, i32 1; %v = getelementptr i32, ptr %e, i64 2")  # fmt: skip
    found = [(indexed.text, *inside[1:]) for indexed, inside in indexed_types(flow, "%v")]
    assert found == [("i32", 0, 0), (pair, 16, 0)]


def test_where_a_module_keeps_and_calls_pointers():
    flow = flow_of(valid("""%row = type { i32, ptr }
@.str = private constant [2 x i8] c"@\\00"
@names = constant [1 x ptr] [ptr @.str]
@rows = constant [2 x %row] [%row { i32 1, ptr @.str }, %row { i32 -2, ptr @fill }]
@pair = constant <2 x ptr> <ptr @fill, ptr @wide>
define void @f(ptr %p) {; %n = load i64, ptr %p; %v = load ptr, ptr %p, !tbaa !0; store i32 1, ptr %p
  store <2 x ptr> <ptr @fill, ptr null>, ptr %p; call void asm "", ""(); call void %v(); ret void; }
!0 = !{!1, !2, i64 0}
!1 = !{!"ops", !2, i64 0}
!2 = !{!"any pointer", !3, i64 0}
!3 = !{!"root"}"""))  # fmt: skip
    module, body = flow.owner.module, flow.body
    tables = {v.name: module.pointers_in(v, flow.types) for v in module.variables.with_addresses()}
    assert tables == {"rows": {8: "@.str", 24: "@fill"}, "pair": {0: "@fill", 8: "@wide"}}
    [load], [store] = body.pointer_accesses("load"), body.pointer_accesses("store")
    assert (load.name, body.aliasing_tag(load), body.aliasing_tag(store)) == ("%v", "!0", "")
    assert module.metadata.aliasing_type_names() == ["ops", "any pointer"]
    assert flow.types.names() == ["%row"]
    assert [body.at(call.offset).callee for call in module.calls.indirect()] == ["%v"]


def test_a_search_can_stop_at_indexing():
    flow = function("%e = getelementptr i8, ptr %p, i64 8; %v = select i1 %c, ptr %e, ptr %e")
    assert [source[:2] for source in sources(flow, "%v", through=COPIES)] == [("computed", "%e")]


def test_a_copied_field_is_a_load_from_the_original():
    [source] = sources(function(f"{LOCAL}; {COPY.format('%p')}; %v = load ptr, ptr %t"), "%v")
    assert (source.kind, source.access.address, source.access.size) == ("load", ("%p", 8, 0), 8)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("%e = getelementptr i8, ptr %p, i64 4; store i8 0, ptr %e", ["store 4 0 True"]),
        ("%e = select i1 %c, ptr %p, ptr %p; store i8 0, ptr %e", ["store 0 0 True"]),
        ("%e = select i1 %c, ptr %p, ptr @g; store i8 0, ptr %e", ["store 0 1 False"]),
        (f"{LOOP}; store i8 0, ptr %v", ["store 0 1 False"]),
        (f"{LOCAL}; store ptr %p, ptr %t; %e = load ptr, ptr %t; call ptr @unknown(ptr %e)", ["call 0 0 True"]),
        (f"{LOCAL}; store ptr %p, ptr %s; store ptr @g, ptr %s; %e = load ptr, ptr %s; call ptr @unknown(ptr %e)", []),
        (f"{LOCAL}; store ptr %p, ptr %s; call ptr @unknown(ptr %s)", ["store 0 0 True"]),
        ("call void @fill(ptr %p)", ["store 0 0 True"]),
    ],
)  # fmt: skip
def test_uses(body, expected):
    found = uses(function(body), "%p", enters=every_callee)
    told = [(u.instruction.opcode, u.address.offset, u.address.stride, u.is_certain) for u in found]
    assert [" ".join(map(str, use)) for use in told] == expected


SMALL = "%small = alloca i64; %big = alloca [2 x i64]"
PICKED = "br i1 %c, label %a, label %b; a:; br label %b; b:; %v = phi ptr [ {}, %0 ], [ {}, %a ]"
GUARD = "br i1 %c, label %y, label %n; n:; ret ptr %p; y:"


@pytest.mark.parametrize(
    ("rule", "body", "expected"),
    [
        ("undersized-object", f"{SMALL}; %v = select i1 %c, ptr %small, ptr %big; call void @wide(ptr %v)", "warning"),
        ("undersized-object", f"{SMALL}; {PICKED.format('%small', '%big')}; call void @wide(ptr %v)", "warning"),
        ("undersized-object", f"{SMALL}; {PICKED.format('%small', '%big')}; {GUARD}; call void @wide(ptr %v)", ""),
        ("tail-call-uses-stack", f"{SMALL}; %v = select i1 %c, ptr %small, ptr %p; tail call void @fill(ptr %v)", "error"),
        ("tail-call-uses-stack", f"{SMALL}; %v = select i1 %c, ptr %small, ptr %p; br i1 %c, label %n, label %y; n:; ret ptr %p; y:; tail call void @fill(ptr %v)", ""),
        ("false-returned", "%v = select i1 %c, ptr @g, ptr %p; ret ptr %v; dead:", "error"),
        ("false-returned", "%z = icmp eq ptr %p, null; %v = select i1 %z, ptr null, ptr %p; ret ptr %v; dead:", ""),
        ("null-to-nonnull", "%v = select i1 %c, ptr null, ptr %p; call void @sure(ptr %v)", ""),
        ("null-to-nonnull", "%s = alloca ptr; store ptr null, ptr %s; call ptr @unknown(ptr %s); %v = load ptr, ptr %s; call void @sure(ptr %v)", ""),
        ("null-to-nonnull", "%s = alloca ptr; store ptr null, ptr %s; %v = load ptr, ptr %s; %z = icmp eq ptr %v, null; br i1 %z, label %n, label %y; n:; unreachable; y:; call void @sure(ptr %v)", ""),
        ("undefined-argument", f"%s = alloca ptr; store ptr undef, ptr %s; %v = load ptr, ptr %s; {GUARD}; call void @sure(ptr %v)", ""),
        ("undefined-argument", "%v = freeze ptr poison; call void @sure(ptr %v)", ""),
        ("write-to-constant", f"%e = getelementptr i8, ptr @k, i64 %i; %v = load i8, ptr %e\n;{'x' * 1100}\n  store i8 1, ptr %e", "error"),
    ],
)  # fmt: skip
def test_a_fault_on_one_path_counts_unless_a_branch_may_avoid_it(rule, body, expected):
    ir = f"define ptr @f(ptr returned %p, i1 %c, i64 %i) {{; {body}; ret ptr %p; }}"
    assert severities(rule, ir) == expected


@pytest.mark.parametrize(
    ("rule", "source"),
    [
        ("tail-call-uses-stack", "int use(int *); int f(int *q) { int x = 1, *p = &x; __attribute__((musttail)) return use(p); }"),
        ("null-to-nonnull", "__attribute__((nonnull)) void use(int *); void f(void) { int *p = 0; use(p); }"),
        ("write-to-constant", "void f(void) { char *p = \"abc\"; p[1] = 'x'; }"),
    ],
)  # fmt: skip
def test_a_variable_of_unoptimised_c_hides_nothing(rule, source):
    ir = run_tool("clang-22", "-w", "-S", "-emit-llvm", "-xc", "-", "-o", "-", stdin=source).stdout
    if rule == "null-to-nonnull":
        # clang adds the attribute only when it optimises.
        ir = re.sub(r"(declare .*@use\(ptr noundef)\)", r"\1 nonnull)", ir)
    assert [found["rule"] for found in lint(ir)] == [rule]


def test_a_note_does_not_depend_on_the_names_of_results():
    named = (CORPUS / "cases/tail-call-passes-alloca/bad/main.ll").read_text()
    unnamed = named.replace("%r = ", "").replace("%r", "%1")
    run_tool("llvm-as-22", "-disable-output", stdin=unnamed)
    expected = [("fast-isel-signature", "note")]
    for ir in (named, unnamed):
        assert verdicts(lint(ir, "--select", "fast-isel-signature")) == expected


CALLEES = "define void @good(i8 zeroext %x) {; ret void; }\ndefine void @odd(i8 signext %x) {; ret void; }\n"


def selects(count):
    steps = "".join(f"%f{n + 1} = select i1 %c, ptr %f{n}, ptr @good; " for n in range(count))
    return valid(f"{CALLEES}define void @f(i1 %c) {{; %f0 = freeze ptr @odd; {steps}call void %f{count}(i8 zeroext -1); ret void; }}")  # fmt: skip


def test_a_long_chain_of_choices_is_followed():
    assert verdicts(lint(selects(3000), triple=X86_64)) == [("mismatched-extension", "error")]


def test_a_large_table_is_followed():
    others = "".join(f"define void @g{n}(i8 zeroext %x) {{; ret void; }}\n" for n in range(300))
    entries = "".join(f"ptr @g{n}, " for n in range(300))
    ir = f"""{CALLEES}{others}@table = constant [301 x ptr] [{entries}ptr @odd]
define void @f(i64 %i) {{; %e = getelementptr ptr, ptr @table, i64 %i; %f = load ptr, ptr %e; call void %f(i8 zeroext -1); ret void; }}"""
    assert [found["symbol"] for found in lint(valid(ir), triple=X86_64)] == ["odd"]


@pytest.mark.parametrize(
    ("header", "last"), [("(ptr readonly %p)", "store i8 0, ptr %p"), ("(ptr %p) memory(argmem: readwrite)", "store i8 0, ptr @g")]
)  # fmt: skip
def test_a_deep_chain_of_calls_is_followed(header, last):
    chain = "".join(f"define void @c{n}(ptr %p) {{; call void @c{n + 1}(ptr %p); ret void; }}\n" for n in range(1200))  # fmt: skip
    ir = f"{chain}define void @c1200(ptr %p) {{; {last}; ret void; }}\ndefine void @f{header} {{; call void @c0(ptr %p); ret void; }}"
    assert severities("false-memory-effects", ir) == "warning"


def test_a_search_that_runs_out_says_so(monkeypatch):
    whole = flow_of(selects(50))
    assert {source.kind for source in sources(whole, "%f50")} == {"global"}
    assert whole.owner.unfinished == []
    monkeypatch.setattr(budget, "STEPS", 20)
    flow = flow_of(selects(50))
    assert "unknown" in {source.kind for source in sources(flow, "%f50")}
    assert [use.instruction.opcode for use in uses(flow, "%f0")] == ["select"]
    assert flow.owner.unfinished == [("f", "the sources of `%f50`")]


RUSTC = '!llvm.ident = !{!0}\n!0 = !{!"rustc version 1.95.0"}\n'
WRITE = "store i64 1, ptr %p"
SOMETIMES = f"br i1 %c, label %a, label %b; a:; {WRITE}; br label %b; b:"


@pytest.mark.parametrize(
    ("producer", "both", "call", "body", "expected"),
    [
        ("", "byval(i64)", "readonly", WRITE, "warning"),
        ("", "byval(i64)", "", WRITE, ""),
        ("", "byval(i64)", "readonly", "%v = load i64, ptr %p", ""),
        ("", "", "readonly", SOMETIMES, "note"),
        (RUSTC, "", "readonly", WRITE, "warning"),
        (RUSTC, "byval(i64)", "readonly", WRITE, "warning"),
        (RUSTC, "", "readonly", SOMETIMES, ""),
    ],
)
def test_readonly_at_a_call(producer, both, call, body, expected):
    ir = f"""define void @callee(ptr {both} %p, i1 %c) {{; {body}; ret void; }}
define void @f(ptr %p, i1 %c) {{; call void @callee(ptr {both} {call} %p, i1 %c); ret void; }}\n{producer}"""
    assert severities("false-memory-effects", ir) == expected


@pytest.mark.parametrize(
    ("attributes", "expected"),
    [("noalias readonly", "error"), ("readonly", "error"), ("", "note"), ("noalias", ""), ("noalias readonly allocptr", "")],
)  # fmt: skip
def test_a_noalias_result_inside_a_parameter(attributes, expected):
    ir = f"define noalias ptr @f(ptr {attributes} %p) {{; %r = getelementptr i8, ptr %p, i64 8; ret ptr %r; }}"
    assert severities("false-noalias-result", ir) == expected


def test_a_label_that_is_named_as_a_flag_starts_a_block():
    body = (
        "br i1 %c, label %a, label %cleanup; a:; unreachable cleanup:; store i8 0, ptr @k; ret void"
    )
    assert severities("write-to-constant", f"define void @f(i1 %c) {{; {body}; }}") == "error"


def test_comments_inside_an_instruction_hide_no_copy_of_null():
    ir = """define void @f(i1 %c) {; %v =;a
  select i1 %c, ptr;b
  null ,ptr  null; call void @sure(ptr %v); ret void; }"""
    assert severities("null-to-nonnull", ir) == "error"


@pytest.mark.parametrize("gap", [" ", f" /* {'x' * 70_000} */ ", " ;x\n nounwind\n "], ids=len)
def test_a_call_keeps_its_attributes_past_a_comment(gap):
    ir = f"define void @f(ptr %p) {{; call void @fill(ptr %p){gap}memory(none); ret void; }}"
    assert severities("false-memory-effects", ir) == "warning"


def test_a_remembered_line_reads_as_the_parser_reads_it():
    count = 0
    for path in sorted(CORPUS.rglob("*.ll")):
        module = Module(path.read_bytes())
        source = module._source
        for definition in module.symbols.definitions:
            for step in module.bodies.of(definition).instructions:
                start = instruction_start(source, step.offset)
                parsed = parse_instruction(Tokens(source, start))
                assert read_instruction(source, start)[0] == parsed, path
                count += 1
    assert count > 500
