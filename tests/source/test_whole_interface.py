"""What `bindings` says of a crate as a whole: its exports, and what was left out."""

import json

import pytest
from crates import bindings, use_rust_for
from support import run, tool

pytestmark = pytest.mark.slow


def check(folder, header, rust, *args):
    (folder / "api.h").write_text(header)
    (folder / "ffi.rs").write_text(rust)
    report = bindings(folder / "ffi.rs", "--header", folder / "api.h", *args)
    assert report["errors"] == []
    return report


def verdicts(report):
    return {finding["symbol"]: finding["severity"] for finding in report["findings"]}


def test_a_crate_that_implements_a_header_exports_all_of_it_and_no_more(tmp_path):
    names = "open read write close flush setlimit"
    header = "#include <string.h>\n" + "".join(
        f"void job_{name}(void);\n" for name in names.split()
    )
    exported = "job_open job_read job_write job_setLimit job_secret JNI_OnLoad"
    rust = "".join(f'#[no_mangle] pub extern "C" fn {name}() {{}}\n' for name in exported.split())
    report = check(tmp_path, header, rust + 'pub extern "C" fn job_close() {}')
    assert verdicts(report) == {
        "job_close": "warning",
        "job_flush": "warning",
        "job_setLimit": "warning",
        "job_secret": "warning",
        "JNI_OnLoad": "note",
    }
    found = {finding["symbol"]: finding for finding in report["findings"]}
    assert (found["job_close"]["line"], found["job_flush"]["path"][-5:]) == (7, "api.h")
    assert "no_mangle" in found["job_close"]["help"]
    assert "did you mean `job_setlimit`" in found["job_setLimit"]["help"]


def test_a_crate_that_supplies_one_hook_does_not_implement_the_header(tmp_path):
    header = "void lib_run(void), lib_stop(void), lib_on_error(void);"
    rust = 'extern "C" { fn lib_run(); } #[no_mangle] extern "C" fn lib_on_error() {}'
    assert check(tmp_path, header, rust)["findings"] == []


def test_an_application_s_own_constant_may_share_a_name_with_a_macro(tmp_path):
    (tmp_path / "own.rs").write_text("const BUFSIZ: u32 = 64;")
    (tmp_path / "signals.rs").write_text("const SIGINT: i32 = 2; const SIGUSR1: i32 = 30;")
    rust = 'mod own; mod signals; extern "C" { fn pause(); } const EOF: i32 = 0;'
    rust += "".join(f"const LIMIT_{n}: u32 = {n};" for n in range(5))
    header = "void pause(void); enum { BUFSIZ = 8192, SIGINT = 2, SIGUSR1 = 10, EOF = -1 };"
    report = check(tmp_path, header, rust)
    assert verdicts(report) == {"SIGUSR1": "warning", "EOF": "warning"}
    assert any("BUFSIZ" in entry["name"] for entry in report["uncompared_constants"])


def test_types_constants_and_fields_that_were_left_out_are_listed(tmp_path):
    header = "#define LIMIT 8\nint dev_open(void), dev_shut(void);"
    rust = """
    mod chosen { pub const LIMIT: u16 = 6; }
    pub const LIMIT: u16 = chosen::LIMIT;
    const NAME: &str = ""; const RETRIES: u8 = 3;
    #[repr(C)] struct Stray { a: i32 }
    type Call = extern "C" fn() -> i32;
    struct Table { dev_open: Call, dev_shut: Call, dev_lost: Call }
    """
    report = check(tmp_path, header, rust)
    assert [(f["symbol"], f["line"]) for f in report["findings"]] == [("LIMIT", 2)]
    assert [item["symbol"] for item in report["uncompared"]] == ["dev_lost"]
    assert [item["name"] for item in report["uncompared_types"]] == ["ffi::Stray"]
    assert report["uncompared_constants"] == [
        {"name": "NAME", "reason": "not an integer"},
        {"name": "RETRIES", "reason": "not in the headers"},
    ]
    flags = "--header", tmp_path / "api.h", "--clang", tool("clang-22")
    text = run("bindings", tmp_path / "ffi.rs", *flags).stdout
    assert "Not compared, 2 constants: `NAME`" in text


def test_a_message_quotes_its_own_declaration_and_stays_short(tmp_path):
    params = ", ".join(["unsigned long long *"] * 40)
    header = f"int enc(long long *); void wide({params});"
    rust = """struct A; struct Z;
    impl A { fn new() { extern "C" { fn enc(n: *mut i64) -> i32; } } }
    impl Z { fn new() { extern "C" { fn enc(n: *mut i32) -> i32; } } }
    extern "C" { fn wide(); }"""
    wrong, long = check(tmp_path, header, rust)["findings"]
    assert (wrong["line"], "`*mut i32`" in wrong["message"]) == (3, True)
    assert max(len(long[part]) for part in ("message", "why", "help")) < 200


def test_a_baseline_accepts_a_short_struct_however_it_is_used(tmp_path):
    entry = {"rule": "binding-layout", "symbol": "S", "parameter": None, "function": None}
    document = {"version": 2, "findings": [entry | {"severity": "warning", "count": 1}]}
    (tmp_path / "baseline.json").write_text(json.dumps(document))
    header = "struct s { int a, b, c; }; void f(struct s);"
    rust = '#[repr(C)] struct S { a: i32, b: i32 } extern "C" { fn f(x: S); }'
    report = check(tmp_path, header, rust, "--baseline", tmp_path / "baseline.json")
    assert (report["status"], [each["severity"] for each in report["waived"]]) == (0, ["error"])


def test_imports_from_a_named_webassembly_module_are_compared(tmp_path, monkeypatch):
    use_rust_for(target := "wasm32-unknown-unknown", monkeypatch)
    header = (
        'int right(int), wrong(double); __attribute__((import_name("log-it"))) int say(double);'
    )
    rust = """#[link(wasm_import_module = "host")] extern "C" {
    fn right(x: i32) -> i32; fn wrong(x: i32) -> i32;
    #[link_name = "log-it"] fn say(x: i32) -> i32; }"""
    report = check(tmp_path, header, rust, "--target", target)
    assert (verdicts(report), report["uncompared"]) == ({"wrong": "error", "say": "error"}, [])
