"""`check --header`: IR from any front end against the user's clang's view of a header."""

import json
import subprocess
import sys

import pytest
from scenes import here, write  # noqa: F401
from support import X86_64, check, run, run_tool, serious, tool, verdicts

import attrlint

pytestmark = pytest.mark.usefixtures("here")

HEADER = """\
#include <stddef.h>
struct box { long long w, h, d; };
int widen(signed char c);
long long area(struct box b);
size_t measure(const char *text);
int say(const char *format, ...);
extern long long total;
extern _Thread_local int depth;
extern void (*hook)(void);
extern const char label[];
extern struct list { int n; int items[]; } primes;
static inline int twice(int x) { return 2 * x; }
#define thrice(x) (3 * (x))
"""
USER = """\
#include "api.h"
struct list primes = {3, {2, 3, 5}};
const char label[] = "label";
long long area(struct box b) { return b.w; }
int use(void) { hook(); return widen(-1) + measure(label) + say("%f", 1.0) + total + depth; }
"""
WIDEN = "declare i32 @widen(i8 zeroext)", "call i32 @widen(i8 zeroext 1)"


def module(top, body="", triple=X86_64, name="app.ll"):
    text = f'target triple = "{triple}"\n{top}\ndefine void @main() {{\n{body}\nret void\n}}\n'
    return write(name, text)


@pytest.fixture(autouse=True)
def header(here):  # noqa: F811
    tool("clang-22")
    write("api.h", HEADER)


def against(*args):
    return check(*args, "--header", "api.h")


@pytest.mark.parametrize(
    ("top", "body", "rule", "line"),
    [
        (*WIDEN, "mismatched-extension", 3),
        ("declare i64 @area(ptr)", "call i64 @area(ptr null)", "mismatched-byval", 4),
        ("define i64 @area(ptr %b) { ret i64 0 }", "", "mismatched-byval", 4),
        ("declare i64 @measure()", "call i64 @measure()", "mismatched-signature", 5),
        ("declare i64 @measure()", "", "mismatched-signature", 5),
        ("@total = external global i128", "load i128, ptr @total", "mismatched-variable", 7),
        ("@total = global i32 0", "", "mismatched-variable", 7),
        ("@depth = external global i32", "load i32, ptr @depth", "mismatched-variable", 8),
        ("@depth = global i32 0", "", "mismatched-variable", 8),
        ("declare void @hook()", "call void @hook()", "mismatched-variable", 9),
        ("@widen = external global ptr", "load ptr, ptr @widen", "mismatched-variable", 3),
    ],
)
def test_a_call_a_declaration_or_a_definition_is_compared(top, body, rule, line):
    report = against(module(top, body))
    [finding] = serious(report["findings"])
    assert (report["status"], finding["rule"], finding["path"]) == (1, rule, "app.ll")
    assert [(each["path"], each["line"]) for each in finding["related"]] == [("api.h", line)]
    assert not serious(check("app.ll")["findings"])
    assert verdicts(against("app.ll", "--link")["findings"]) == verdicts(report["findings"])


@pytest.mark.parametrize("clang", ["clang-14", "clang-19", "clang-22"])
def test_what_clang_makes_of_the_header_is_silent_on_every_target(clang):
    triples = (X86_64, "aarch64-linux-gnu", "i686-pc-windows-msvc", "s390x-linux-gnu")
    apple = "arm64-apple-macos12", "armv7k-apple-watchos", "armv7-apple-ios10"
    for triple in (*triples, "riscv64-linux-gnu", *apple):
        flags = f"--target={triple}", "-ffreestanding", "-S", "-emit-llvm", "-o", f"{triple}.ll"
        run_tool("clang-19", *flags, write("user.c", USER))
    report = against(".", "--clang", tool(clang), "--ignore", "fast-isel")
    assert (report["status"], report["findings"], report["uncompared"]) == (0, [], [])


def test_each_module_is_judged_for_its_own_target():
    write("api.h", "void f(long);")
    for triple in (X86_64, "x86_64-pc-windows-msvc"):
        module("declare void @f(i32)", "call void @f(i32 1)", triple, f"{triple}.ll")
    assert [each["path"] for each in serious(against(".")["findings"])] == [f"{X86_64}.ll"]


def test_a_small_struct_need_not_fill_its_register():
    write("api.h", "struct s { char a[4]; }; void f(struct s), g(struct t { char a[6]; });")
    for name, status in (("f", 0), ("g", 1)):
        module(f"declare void @{name}(i32)", f"call void @{name}(i32 1)", "aarch64-linux-gnu")
        assert against("app.ll")["status"] == status


def test_a_struct_of_one_pointer_may_be_copied_on_i386():
    write("api.h", "struct s { char *p; }; void wrapped(struct s), plain(struct s *);")
    for name, status in (("wrapped", 0), ("plain", 1)):
        module(f"declare void @{name}(ptr byval([4 x i8]) align 4)", triple="i686-linux-gnu")
        assert against("app.ll")["status"] == status


@pytest.mark.parametrize(
    ("name", "keyword", "decorated"),
    [("f", "stdcall", "_f@4"), ("_f", "stdcall", "__f@4"), ("_f", "fastcall", "@_f@4")],
)
def test_a_win32_symbol_is_known_with_or_without_its_decoration(name, keyword, decorated):
    write("api.h", f"void __{keyword} {name}(int);")
    for symbol in (name, f"\\01{decorated}"):
        top, body = f'declare void @"{symbol}"(i32)', f'call void @"{symbol}"(i32 1)'
        top = f'target datalayout = "e-m:x-p:32:32"\n{top}'
        report = against(module(top, body, "i686-pc-windows-msvc"))
        assert (report["status"], report["uncompared"]) == (1, [])


def test_a_header_does_not_link_the_modules():
    module("@own = external global i64", "load i64, ptr @own", name="a.ll")
    module("@own = external global i32", "load i32, ptr @own", name="b.ll")
    assert against(".", "--no-link")["findings"] == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "declare nothing"),
        ("#ifdef __cplusplus\nint widen(signed char);\n#endif", "that the inputs use"),
        ("#include <stddef.h>\nint other(void);", "no function or variable that the inputs use"),
        ("static int widen(signed char c) { return c; }", "that the inputs use"),
    ],
)
@pytest.mark.parametrize("command", ["check", "report"])
def test_headers_that_serve_no_symbol_are_status_2(command, text, cause):
    write("api.h", text)
    result = run(command, module(*WIDEN), "--header", "api.h")
    assert result.exit_code == 2 and cause in result.stdout + result.stderr


def test_configured_headers_need_serve_only_the_whole_project():
    write("attrlint.toml", 'headers = ["api.h"]')
    module("declare void @unrelated()")
    assert [check()["status"], check("--force-exclude", "app.ll")["status"]] == [2, 0]
    write("api.h", "")
    assert check("--no-link", "app.ll")["status"] == 2


def test_one_target_that_uses_the_headers_is_enough():
    module("declare i32 @widen(i8 signext)", name="host.ll")
    module("", triple="nvptx64-nvidia-cuda", name="device.ll")
    write("api.h", "int widen(signed char c);")
    assert against(".")["status"] == 0


def test_a_preprocessed_header_is_compared_at_its_own_lines():
    write("api.h", run_tool("clang-22", "-E", "-xc", "-", stdin="int widen(signed char);").stdout)
    [finding] = against(module(*WIDEN))["findings"]
    assert [(each["path"], each["line"]) for each in finding["related"]] == [("api.h", 8)]


def test_a_header_outranks_the_table_of_the_c_library():
    module("declare double @puts(double)", "call double @puts(double 1.0)")
    write("api.h", "double puts(double);")
    assert (check("app.ll")["status"], against("app.ll")["findings"]) == (1, [])


def test_what_was_compared_with_nothing_is_named():
    names = ("measure", "twice", "thrice", "absent")
    module(*("\n".join(f"{verb} i64 @{n}(ptr{x})" for n in names) for verb, x in _CALL_FORMS))
    assert "Compared with nothing: 4 of 4" in (text := run("check", "app.ll").stdout)
    assert "--header" in text
    report = against("app.ll")
    assert (report["status"], report["summary"]["compared"]) == (0, 1)
    assert {each["symbol"]: each["reason"] for each in report["uncompared"]} == {
        "absent": "not in the headers",
        "thrice": "a macro in the headers",
        "twice": "static inline in the headers",
    }
    demanded = against("app.ll", "--select", "all,uncompared-call")
    assert (demanded["status"], {f["symbol"] for f in demanded["findings"]}) == (1, {*names[1:]})
    assert against("app.ll", "--select", "all")["status"] == 0


_CALL_FORMS = ("declare", ""), ("call", " null")


def test_each_program_has_its_headers_folders_and_defines():
    write("include/wide.h", "int widen(SIGN char);")
    for name in ("a", "b"):
        module(*WIDEN, name=f"{name}/app.ll")
    write(
        "attrlint.toml",
        'headers = ["wide.h"]\ninclude-dirs = ["include"]\n'
        '[programs.a]\npaths = ["a"]\ndefines = ["SIGN=signed"]\n'
        '[programs.b]\npaths = ["b"]\ndefines = ["SIGN=unsigned"]\n',
    )
    assert [each["path"] for each in check()["findings"]] == ["a/app.ll"]
    assert len(attrlint.Project().report().result.findings) == 1


@pytest.mark.parametrize("line", ['clang = "sh"', 'clang-args = ["-v"]', 'defines = ["-v"]'])
def test_a_configuration_names_no_program_and_no_flag(line):
    write("attrlint.toml", f'headers = ["api.h"]\n{line}\n')
    report = check(module(*WIDEN))
    assert report["status"] == 2 and line.split()[0] in report["errors"][0]["message"]


def test_the_api_takes_headers():
    result = attrlint.check(module(*WIDEN), headers=["api.h"])
    assert [each.rule for each in result.findings] == ["mismatched-extension"]
    assert result.coverage.compared == {"widen"}


@pytest.mark.parametrize(
    ("text", "args", "words"),
    [
        (HEADER, ["--header", "lost.h"], "no such header"),
        ('#include "lost.h"', [], "'lost.h' file not found; give that file's folder with -I"),
        ("\nunknown_t f(void);", [], "unknown type name 'unknown_t'"),
        ("int widen(int", [], "does not compile"),
        ("namespace n { lost widen(int); }", [], "does not compile as C++"),
        ("#error not for you", [], "not for you"),
        (HEADER, ["--clang", "no-such-clang"], "check --clang"),
        (HEADER, ["--clang", "true"], "wrote no IR"),
        (HEADER, ["--clang-arg=--no-such-flag"], "--no-such-flag"),
        (HEADER, ["--target", "nonsense"], "nonsense"),
    ],
)
def test_what_clang_cannot_do_is_status_2_with_the_cause(text, args, words):
    write("api.h", text)
    report = against(module(*WIDEN), *args)
    assert report["status"] == 2 and words in report["errors"][0]["message"], report["errors"]


def test_without_clang_only_headers_fail(monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "install it" in against(module(*WIDEN))["errors"][0]["message"]
    assert check("app.ll")["status"] == 0


def test_a_compiler_that_hangs_is_stopped(tmp_path):
    (slow := tmp_path / "slow").write_text("#!/bin/sh\nsleep 600\n")
    slow.chmod(0o700)
    report = against(module(*WIDEN), "--clang", slow, "--tool-timeout", "1")
    assert report["status"] == 2 and "--tool-timeout" in report["errors"][0]["message"]


def test_odd_names_stay_text():
    path = write('-o odd $(name)/it\'s "here".h', "\ufeff" + HEADER.replace("\n", "\r\n"))
    symbol = '@"widen);\\0A#error injected"'
    module(f"{WIDEN[0]}\ndeclare void {symbol}()", f"{WIDEN[1]}\ncall void {symbol}()")
    report = check("app.ll", f"--header={path}")
    assert report["errors"] == [] and report["findings"][0]["related"][0]["line"] == 3


def test_a_plain_check_loads_nothing_about_headers():
    code = (
        "import atexit, json, sys; from attrlint.cli import cli\n"
        "atexit.register(lambda: print(json.dumps([*sys.modules]), file=sys.stderr))\n"
        "cli(['check', 'app.ll'])"
    )
    module(*WIDEN)
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    ours = ("readers.headers", "readers.rust", "abi.source", "debug_types", "lints.bindings")
    assert not [name for name in json.loads(done.stderr) if any(each in name for each in ours)]
