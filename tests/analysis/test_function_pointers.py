"""Addresses that go through memory and many modules: an alarm just when the program goes wrong.

`X` is the type that the callback takes: `int`, as it is called, or `double`.
"""

# ruff: noqa: E501 (one line of C a file)
import platform
import subprocess

import pytest
from support import check, run, run_tool, serious, unavailable

COMMON = "typedef int (*fn)(int); struct ops { int id; fn first, second; fn more[3]; };\n"
TWO = "static int two(X n) { return n == 2; }\n"
GOOD = "static int good(int n) { return n == 2; }\n"
MAIN = "int go(void); int main(void) { return !go(); }"

# Each file of a program, less its `main`. The first has the callback.
ROUTES = {
    "a global": [
        TWO + "extern fn hook; int call(void); int go(void) { hook = (fn)two; return call(); }",
        "fn hook; int call(void) { return hook(2); }",
    ],
    "a global's initialiser": [TWO + "fn hook = (fn)two;", "extern fn hook; int go(void) { return hook(2); }"],
    "a field": [
        TWO + "int call(struct ops *); int go(void) { struct ops o; o.second = (fn)two; return call(&o); }",
        "int call(struct ops *o) { return o->second(2); }",
    ],
    "a field on the heap": [
        TWO + "void *malloc(unsigned long); struct ops *make(void) { struct ops *o = malloc(sizeof *o); o->first = (fn)two; return o; }",
        "struct ops *make(void); int go(void) { return make()->first(2); }",
    ],
    "a constant struct with padding": [
        TWO + GOOD + "static const struct ops all = {1, good, (fn)two}; int call(const struct ops *); int go(void) { return call(&all); }",
        "int call(const struct ops *o) { return o->first(2) && o->second(2); }",
    ],
    "an array in a struct": [
        TWO + GOOD + "void fill(struct ops *o) { o->more[0] = good; o->more[2] = (fn)two; }",
        "void fill(struct ops *); int n = 2; int go(void) { struct ops o; fill(&o); return o.more[n](2); }",
    ],
    "a table among right ones": [
        TWO + GOOD + "fn table[] = {good, (fn)two, good};",
        "extern fn table[]; int n = 1; int go(void) { return table[n](2); }",
    ],
    "a table of structs": [
        TWO + GOOD + 'struct entry { const char *name; fn run; } entries[] = {{"a", good}, {"b", (fn)two}, {0, 0}};',
        "struct entry { const char *name; fn run; }; extern struct entry entries[];"
        "int go(void) { int all = 1; for (struct entry *e = entries; e->name; e++) all &= e->run(2); return all; }",
    ],
    "a table that is passed on": [
        TWO + GOOD + "static fn table[] = {good, (fn)two}; int call(fn *); int go(void) { return call(table); }",
        "int call(fn *table) { return table[0](2) && table[1](2); }",
    ],
    "parameters of five modules": [
        TWO + "int a(fn); int go(void) { return a((fn)two); }",
        "int b(int, fn); int a(fn f) { return b(0, f); }",
        "int c(fn, int); int b(int n, fn f) { return c(f, n); }",
        "int d(fn); int c(fn f, int n) { return d(f); }",
        "int d(fn f) { return f(2); }",
    ],
    "results": [
        TWO + "fn get(void) { return (fn)two; }",
        "fn get(void); fn get_again(void) { return get(); }",
        "fn get_again(void); int go(void) { return get_again()(2); }",
    ],
    "a setter, beside a right one": [
        TWO + GOOD + "void set(struct ops *, fn); int call(struct ops *);"
        "int go(void) { struct ops o; o.first = good; if (!call(&o)) return 0; set(&o, (fn)two); return call(&o); }",
        "void set(struct ops *o, fn f) { o->first = f; }",
        "int call(struct ops *o) { return o->first(2); }",
    ],
    "a copy in a module between": [
        TWO + "fn hook = (fn)two;",
        "extern fn hook; void copy(struct ops *o) { o->second = hook; }",
        "void copy(struct ops *); int go(void) { static struct ops o; copy(&o); return o.second(2); }",
    ],
    "an out parameter": [
        TWO + "void get(fn *out) { *out = (fn)two; }",
        "void get(fn *); int go(void) { fn f; get(&f); return f(2); }",
    ],
    "an indirect call's argument": [
        TWO + "extern int (*apply)(fn); int go(void) { return apply((fn)two); }",
        "static int call(fn f) { return f(2); } int (*apply)(fn) = call;",
    ],
}  # fmt: skip

# Right programs whose slots hold functions of several types.
TAGGED = {
    "a union": [
        "struct any { int tag; union { int (*i)(int); int (*d)(double); } as; };"
        "static int half(double x) { return x == 0.5; } int call(struct any *);"
        "int go(void) { struct any a = {1}; a.as.d = half; return call(&a); }",
        "struct any { int tag; union { int (*i)(int); int (*d)(double); } as; };"
        "int call(struct any *a) { return a->tag ? 1 : a->as.i(2); }",
    ],
    "a void pointer": [
        GOOD + "static int half(double x) { return x == 0.5; } struct box { int tag; void *f; }; int call(struct box *);"
        "int go(void) { struct box a = {0, good}, b = {1, half}; return call(&a) && call(&b); }",
        "struct box { int tag; void *f; }; int call(struct box *b) { return b->tag ? ((int (*)(double))b->f)(0.5) : ((fn)b->f)(2); }",
    ],
    "a generic pointer, with one kind in use": [
        GOOD + "struct box { int tag; void (*f)(void); }; int call(struct box *);"
        "int go(void) { struct box a = {0, (void (*)(void))good}; return call(&a); }",
        "struct box { int tag; void (*f)(void); }; int call(struct box *b) { return b->tag ? ((int (*)(double))b->f)(0.5) : ((fn)b->f)(2); }",
    ],
    "a function that the C library calls": [
        GOOD + "static void bye(void) {} static int order(const void *a, const void *b) { return 0; }"
        "struct box { void *f; }; int call(struct box *), sort(struct box *);"
        "int go(void) { struct box a = {good}, b = {order}; return call(&a) && sort(&b); }",
        "struct box { void *f; }; void qsort(void *, unsigned long, unsigned long, void *);"
        "int call(struct box *b) { return ((fn)b->f)(2); } int sort(struct box *b) { qsort(b, 1, 1, b->f); return 1; }",
    ],
    "two structs of one name": [
        "struct own { int (*f)(double); }; static int half(double x) { return x == 0.5; } struct own kept = {half};",
        GOOD + "struct own { long n; fn f; }; int call(struct own *o) { return o->f(2); } int go(void) { struct own o = {0, good}; return call(&o); }",
    ],
    "a table of several types": [
        GOOD + "static int half(double x) { return x == 0.5; } void *const table[] = {good, half}; int call(void *const *); int go(void) { return call(table); }",
        "int call(void *const *table) { return ((fn)table[0])(2); }",
    ],
}  # fmt: skip

BUILDS = [("clang-22", "-O0"), ("clang-22", "-O2"), ("clang-14", "-O1")]
each_build = pytest.mark.parametrize("build", BUILDS, ids=" ".join)


def compiled(folder, sources, build, suffix="c"):
    for index, source in enumerate(sources):
        (folder / f"m{index}.{suffix}").write_text(source)
    run_tool(*build, "-w", "-S", "-emit-llvm", *sorted(folder.glob(f"*.{suffix}")), cwd=folder)
    report = check("--isolated", folder)
    assert report["errors"] == []
    return report


def runs_right(folder, compiler="clang-22"):
    if platform.machine() != "x86_64":
        unavailable("the programs are written for x86-64")
    run_tool(compiler, "-w", *folder.glob("*.ll"), "-o", folder / "program")
    return subprocess.run([folder / "program"], timeout=30).returncode == 0


def program(files, taken="int"):
    return [*(COMMON + file.replace("X", taken) for file in files), MAIN]


@each_build
@pytest.mark.parametrize("route", ROUTES)
def test_a_wrong_callback_is_found_and_its_place_is_shown(route, build, tmp_path):
    report = compiled(tmp_path, program(ROUTES[route], "double"), build)
    [found] = serious(report["findings"])
    assert (found["rule"], found["symbol"]) == ("mismatched-callback", "two")
    places = [found, *found["related"]]
    assert sum(place["path"].endswith("m0.ll") for place in places) >= 2
    if build == BUILDS[0]:
        assert not runs_right(tmp_path)


@each_build
@pytest.mark.parametrize("route", ROUTES)
def test_the_right_twin_is_quiet_and_compared(route, build, tmp_path):
    report = compiled(tmp_path, program(ROUTES[route]), build)
    assert serious(report["findings"]) == []
    assert report["summary"]["indirect_compared"] == report["summary"]["indirect_calls"] > 0


@each_build
@pytest.mark.parametrize("name", TAGGED)
def test_code_that_chooses_by_a_tag_is_quiet(name, build, tmp_path):
    assert serious(compiled(tmp_path, program(TAGGED[name]), build)["findings"]) == []
    if build == BUILDS[0]:
        assert runs_right(tmp_path)


@each_build
def test_a_call_that_fits_no_function_is_the_one_reported(build, tmp_path):
    files = [
        GOOD + "void fill(struct ops *o) { o->first = good; }",
        "int right(struct ops *o) { return o->first(2); }",
        "int wrong(struct ops *o) { return ((int (*)(double))o->first)(2); }",
    ]
    [found] = serious(compiled(tmp_path, program(files), build)["findings"])
    assert (found["function"], found["symbol"], found["parameter"]) == ("wrong", "good", 1)
    assert [place["message"] for place in found["related"]] == ["defined here", "its address is taken here"]  # fmt: skip


SHAPE = "struct Shape { Shape(); virtual int id(); virtual int is_two(X n); };"


@each_build
@pytest.mark.parametrize("taken", ["int", "double"])
def test_a_virtual_call_is_compared_with_the_vtable_of_its_object(taken, build, tmp_path):
    files = [
        SHAPE.replace("X", taken) + f"Shape::Shape() {{}} int Shape::id() {{ return 1; }} int Shape::is_two({taken} n) {{ return n == 2; }}",
        SHAPE.replace("X", "int") + "int ask(Shape *s) { return s->is_two(2); }",
        SHAPE.replace("X", "int") + "int ask(Shape *); int main() { return !ask(new Shape); }",
    ]  # fmt: skip
    report = compiled(tmp_path, files, build, "cpp")
    found = [(each["function"], each["symbol"]) for each in serious(report["findings"])]
    assert found == ([] if taken == "int" else [("_Z3askP5Shape", "_ZN5Shape6is_twoEd")])
    assert report["summary"]["indirect_compared"] == 1


@each_build
def test_a_downcast_meets_other_classes_and_is_quiet(build, tmp_path):
    classes = (
        "struct Base { virtual int kind(); }; struct A : Base { A(); int kind(); virtual int a(int); };"
        "struct B : Base { B(); int kind(); virtual int b(double); };"
    )
    files = [
        classes + "int Base::kind() { return 0; } A::A() {} B::B() {} int A::kind() { return 1; } int B::kind() { return 2; }"
        "int A::a(int n) { return n; } int B::b(double) { return 0; }",
        classes + "int ask(Base *o) { return o->kind() == 1 ? static_cast<A *>(o)->a(0) : 0; }",
        classes + "int ask(Base *); int main() { return ask(new A) + ask(new B); }",
    ]  # fmt: skip
    assert serious(compiled(tmp_path, files, build, "cpp")["findings"]) == []


RUST = """
pub trait Shape { fn area(&self, scale: u8) -> u32; }
pub struct Square(u32);
impl Shape for Square { fn area(&self, scale: u8) -> u32 { self.0 * scale as u32 } }
#[inline(never)] fn measure(shape: &dyn Shape) -> u32 { shape.area(2) }
#[no_mangle] pub fn go() -> u32 { measure(&Square(3)) }
"""


def test_a_call_of_a_trait_object_is_compared_with_its_vtable(tmp_path):
    module = tmp_path / "lib.ll"
    run_tool("rustc", "--crate-type=lib", "--emit=llvm-ir", "-o", module, "-", stdin=RUST)
    right = check(module)
    assert (serious(right["findings"]), right["summary"]["indirect_compared"]) == ([], 1)
    module.write_text(module.read_text().replace(", i8 2)", ", double 2.0)"))
    [found] = serious(check(module)["findings"])
    assert "area" in found["symbol"] and "measure" in found["function"]


PROMISED = """target triple = "x86_64-unknown-linux-gnu"
%ops = type { ptr }
define void @run(ptr %o, ptr %p) {
  %slot = getelementptr %ops, ptr %o, i32 0, i32 0
  %f = load ptr, ptr %slot
  call void %f(ptr readonly %p)
  MORE
  ret void
}
"""
WRITER = """target triple = "x86_64-unknown-linux-gnu"
%ops = type { ptr }
@ops = global %ops { ptr @visit }
define internal void @visit(ptr %p) {
  BODY
  ret void
}
"""


@pytest.mark.parametrize(
    ("body", "more", "is_false"),
    [
        ("store i32 1, ptr %p", "", True),
        ("%n = load i32, ptr %p", "", False),
        # The code may know that the function which writes gets only this call.
        ("store i32 1, ptr %p", "call void %f(ptr %p)", False),
    ],
)
def test_a_promise_on_an_indirect_call_is_held_to_its_callees(body, more, is_false, tmp_path):
    (tmp_path / "run.ll").write_text(PROMISED.replace("MORE", more))
    (tmp_path / "visit.ll").write_text(WRITER.replace("BODY", body))
    found = [(each["rule"], each["symbol"], each["function"]) for each in serious(check(tmp_path)["findings"])]  # fmt: skip
    assert found == ([("false-memory-effects", "visit", "run")] if is_false else [])


def test_the_summary_counts_only_the_calls_that_met_a_callee(tmp_path):
    unknown = "define void @other(ptr %f) {\n  call void %f()\n  ret void\n}\n"
    (tmp_path / "run.ll").write_text(PROMISED.replace("MORE", "") + unknown)
    (tmp_path / "visit.ll").write_text(WRITER.replace("BODY", ""))
    assert "Compared with a callee: 1 of 2 indirect calls." in run("check", tmp_path).stdout
    assert "Compared with a callee: 1 of 2 indirect calls." in run("report", tmp_path).stdout
    assert "0 of 2 indirect calls" in run("check", tmp_path, "--no-link").stdout


def test_a_search_that_runs_out_of_readings_is_shown_and_blames_nothing(tmp_path, monkeypatch):
    files = program(ROUTES["parameters of five modules"], "double")
    monkeypatch.setattr("attrlint.analysis.callbacks.search.SPARE_DECLARATIONS", 1)
    report = compiled(tmp_path, files, BUILDS[0])
    assert serious(report["findings"]) == []
    assert report["summary"]["unfinished_searches"] == len(report["unfinished"]) == 1
    assert "Not checked in full" in run("check", tmp_path).stdout


def test_what_is_lost_sight_of_does_not_reach_a_call_of_unknown_origin(tmp_path):
    module = tmp_path / "a.ll"
    module.write_text("""
    target triple = "x86_64-unknown-linux-gnu"
    define internal void @handler(i32 %n) {
      ret void
    }
    define void @main(i64 %address) {
      call void asm sideeffect "", "r"(ptr @handler)
      %masked = xor i64 %address, 1
      %callee = inttoptr i64 %masked to ptr
      call void %callee(i32 1)
      ret void
    }""")
    summary = check(module)["summary"]
    assert (summary["indirect_calls"], summary["indirect_compared"]) == (1, 0)
