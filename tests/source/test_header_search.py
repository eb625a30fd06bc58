"""`attrlint bindings` finds headers, flags and libraries that nobody named."""

import subprocess
import tomllib
from pathlib import Path

import pytest
from crates import bindings, package
from scenes import here, write  # noqa: F401
from support import run, tool

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("here")]

# With these, the system's headers are those of the folder `.system`, which is quick to index.
SMALL_SYSTEM = "--clang-arg=-nostdinc", "--clang-arg=-isystem.system"


def externs(*declarations, link=None):
    attribute = f'#[link(name = "{link}")]\n' if link else ""
    return attribute + 'extern "C" {\n' + "".join(f"fn {d};\n" for d in declarations) + "}\n"


def used(report):
    assert report["errors"] == [], report["errors"]
    [use] = report["headers"]
    return use


def summary(report):
    return {found["symbol"]: (found["severity"], found["rule"]) for found in report["findings"]}


def library(path, *symbols):
    source = write("library.c", "".join(f"void {symbol}(void) {{}}\n" for symbol in symbols))
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    if path.endswith(".so"):
        subprocess.run([tool("gcc"), "-shared", "-fPIC", source, "-o", path], check=True)
    else:
        subprocess.run([tool("gcc"), "-c", source, "-o", "library.o"], check=True)
        subprocess.run([tool("ar"), "rcs", path, "library.o"], check=True)
    Path(source).unlink()


def test_each_header_gets_what_it_needs_in_order_to_compile():
    write(
        "c/gauge.h", '#define INSIDE\n#include "gauge/parts.h"\n#include <units.h>\nunit scale();'
    )
    write(
        "c/gauge/parts.h",
        '#ifndef INSIDE\n#error "Only <gauge.h> can be included directly."\n#endif\n'
        "int gauge_open(long);\n#ifdef GAUGE_EXPERIMENTAL\nvoid gauge_tune(void);\n#endif",
    )
    write("c/deep/down/units.h", "typedef int unit;")
    write("c/old.h", "void old_dump(FILE *);")
    write(
        "c/wide.h",
        "#ifndef WIDE_UNIT_BITS\n#error WIDE_UNIT_BITS must be defined\n#endif\n"
        "#define JOIN(a, b) a##b\n#define GLUE(a, b) JOIN(a, b)\n"
        "#define wide_match GLUE(wide_match_, WIDE_UNIT_BITS)\nvoid wide_match(void);",
    )
    write("c/unrelated.h", "struct s { int (*gauge_open)(char); }; void f(int gauge_tune);")
    source = externs("gauge_open(x: i32) -> i32", "gauge_tune()", "old_dump(f: *mut ())")
    source += externs("wide_match_16()")
    report = bindings(write("ffi.rs", source))
    assert summary(report) == {"gauge_open": ("error", "binding-type")}
    assert (report["summary"]["compared"], report["uncompared"]) == (4, [])
    assert [name for name in used(report)["headers"] if name.startswith("c/")] == [
        "c/gauge.h",
        "c/old.h",
        "c/wide.h",
    ]


def test_an_application_s_externs_are_the_c_library_s_whatever_else_names_them():
    write("compat/windows.h", "char getpid(void); char cosf(char);")
    source = externs("getpid() -> i32", "cosf(x: f64) -> f32", "gettid() -> i32")
    report = bindings(write("main.rs", source))
    assert summary(report) == {"cosf": ("error", "binding-type")}
    assert sorted(used(report)["headers"]) == ["math.h", "unistd.h"]


def test_the_installed_library_s_headers_win_and_can_be_pasted(monkeypatch, tmp_path_factory):
    prefix = tmp_path_factory.mktemp("prefix")
    tool("pkg-config")
    library(f"{prefix}/lib/libgauge2.so", "gauge_open", "gauge_close", "gauge_private")
    right = "int gauge_open(GAUGE_ID); void gauge_close(void), gauge_optional(void);"
    write(f"{prefix}/headers/gauge.h", right)
    write(
        f"{prefix}/pc/gauge.pc",
        "name=gauge2\nName: g\nDescription: g\nVersion: 2\nLibs: -l${name} -lm\n"
        f"Cflags: -I{prefix}/headers -DGAUGE_ID=int -pthread\n",
    )
    monkeypatch.setenv("PKG_CONFIG_PATH", f"{prefix}/pc")
    monkeypatch.setenv("LIBRARY_PATH", f"{prefix}/lib")
    write("vendor/gauge.h", "int gauge_open(double); void gauge_close(void);")
    names = "gauge_open(id: i32) -> i32", "gauge_close()", "gauge_private()", "gauge_optional()"
    package(".", "gauge-sys", externs(*names, "gauge_gone()", link="gauge2"))
    arguments = "bindings", "--clang", tool("clang-22"), *SMALL_SYSTEM
    found = run(*arguments).stdout
    table = "\n".join(found.partition("same way:\n")[2].splitlines()[:4])
    assert tomllib.loads(table)["packages"]["gauge-sys"] == {
        "headers": ["gauge.h"],
        "include-dirs": [f"{prefix}/headers"],
        "defines": ["GAUGE_ID=int"],
    }
    write("attrlint.toml", table)
    report = bindings()
    assert not used(report)["found"]
    assert summary(report) == {
        "gauge_optional": ("note", "binding-undeclared"),
        "gauge_gone": ("warning", "binding-undeclared"),
    }
    assert all("will not link" in finding["why"] for finding in report["findings"])
    assert {entry["symbol"]: entry["reason"] for entry in report["uncompared"]} == {
        "gauge_gone": "neither in the headers nor in the library",
        "gauge_private": "in the library, but without a prototype in the headers",
    }


def test_many_externs_of_a_library_that_is_not_linked_are_compared_and_one_finding(monkeypatch):
    linked, others = [f"core_{n}x" for n in range(12)], [f"extra_{n}x" for n in range(11)]
    library(".lib/libcore.so", *linked)
    monkeypatch.setenv("LIBRARY_PATH", str(Path(".lib").absolute()))
    for header, names in (("core", linked), ("extra", others)):
        write(f".system/{header}.h", "".join(f"void {name}(void);\n" for name in names))
    source = externs(*(f"{name}()" for name in linked + others), link="core")
    report = bindings(write("ffi.rs", source), *SMALL_SYSTEM)
    [finding] = report["findings"]
    assert "and 8 more are in the headers, but not in the library" in finding["message"]
    assert (report["status"], report["summary"]["compared"]) == (0, 23)


def test_a_vendored_library_is_judged_by_its_own_headers_and_flags():
    write(".system/gauge.h", "int gauge_open(char); void gauge_lost(char); void gauge_shim(char);")
    write(
        "c/gauge.h",
        "#if defined(WIDE) && !defined(RARE)\nint gauge_open(long long);\n"
        "#else\nint gauge_open(char);\n#endif\nvoid gauge_lost(void);",
    )
    write("c/shim.c", "void gauge_shim(double x) {}")
    library("libgauge.a", "gauge_open", "gauge_shim")
    write(
        "build.rs",
        """struct Cc;
        impl Cc { fn define(&self, _: &str, _: Option<&str>) {} }
        fn main() {
            let out = std::env::var("OUT_DIR").unwrap();
            Cc.define("WIDE", None);
            if out.is_empty() { Cc.define("RARE", Some("1")); }
            std::fs::copy("libgauge.a", format!("{out}/libgauge.a")).unwrap();
            println!("cargo:rustc-link-search=native={out}\\ncargo:rustc-link-lib=static=gauge");
        }""",
    )
    package(".", "app", externs("gauge_open(x: i64) -> i32", "gauge_lost()", "gauge_shim(x: f32)"))
    report = bindings(*SMALL_SYSTEM)
    assert used(report)["headers"] == ["c/gauge.h", "c/shim.c"]
    assert summary(report) == {
        "gauge_lost": ("warning", "binding-undeclared"),
        "gauge_shim": ("error", "binding-type"),
    }


def test_a_macro_under_a_condition_is_taken_from_the_compiler_s_commands():
    write(
        "gauge.h",
        "#if defined(WIDE) && !defined(RARE)\nvoid gauge_open(double);\n"
        "#else\nvoid gauge_open(float);\n#endif",
    )
    library("libgauge.a", "gauge_open")
    write(
        "build.rs",
        r"""fn main() {
            let out = std::env::var("OUT_DIR").unwrap();
            let flag = if out.is_empty() { "-DRARE" } else { "-DWIDE" };
            println!("cargo:rerun-if-env-changed=CC_ENABLE_DEBUG_OUTPUT");
            println!(r#"running: "cmake" "-DRARE=OFF" "."#);
            if std::env::var_os("CC_ENABLE_DEBUG_OUTPUT").is_some() {
                println!(r#"running: LC_ALL="C" "cc" {flag:?} "-c" "gauge.c""#);
            }
            std::fs::copy("libgauge.a", format!("{out}/libgauge.a")).unwrap();
            println!("cargo:rustc-link-search=native={out}\ncargo:rustc-link-lib=static=gauge");
        }""",
    )
    package(".", "app", externs("gauge_open(x: f64)"))
    report = bindings(*SMALL_SYSTEM)
    assert (report["findings"], report["summary"]["compared"]) == ([], 1)
    # The user's own build is left as Cargo would make it.
    [output] = Path("target/debug/build").glob("*/output")
    assert "gauge.c" not in output.read_text()


def test_a_private_header_that_does_not_compile_costs_only_its_few_externs(monkeypatch):
    public = [f"core_{n}x" for n in range(20)]
    library(".lib/libcore.so", *public, "core_private")
    monkeypatch.setenv("LIBRARY_PATH", str(Path(".lib").absolute()))
    write(".system/core.h", "".join(f"void {name}(void);\n" for name in public))
    write(".system/core/internal.h", "#error not for users\nvoid core_private(void);")
    source = externs(*(f"{name}()" for name in public), "core_private()", link="core")
    report = bindings(write("ffi.rs", source), *SMALL_SYSTEM)
    assert (report["status"], report["summary"]["compared"]) == (0, 20)
    assert [entry["symbol"] for entry in report["uncompared"]] == ["core_private"]


def test_what_assembly_or_the_linker_defines_needs_no_header():
    write("arch/stack.S", ".globl stack_top\nstack_top:\njmp gauge_lost\n")
    write("gauge.h", "void gauge_open(void);")
    source = externs("stack_top()", "stack_swap()", "etext()", "gauge_open()", "gauge_lost()")
    source += 'std::arch::global_asm!(".globl stack_swap", "stack_swap:");'
    report = bindings(write("ffi.rs", source), *SMALL_SYSTEM)
    assert summary(report) == {"gauge_lost": ("warning", "binding-undeclared")}
    assert (report["errors"], len(report["uncompared"])) == ([], 4)


def test_names_that_only_macros_make_are_found():
    write("renamed.h", "#define start gauge_start\nvoid start(void);")
    write("pasted.h", "#define BOTH(t) void t##_new(void), t##_free(void);\nBOTH(dial)")
    source = externs("gauge_start()", "dial_new()", "dial_free()")
    report = bindings(write("ffi.rs", source), *SMALL_SYSTEM)
    assert (used(report)["headers"], report["uncompared"]) == (["renamed.h", "pasted.h"], [])


def test_a_search_that_fails_says_what_it_tried_and_takes_no_header_by_chance():
    write(".system/chance.h", "int setup(double);")
    write("broken.h", "void gauge_open(void), gauge_close(void) syntax error")
    report = bindings(write("ffi.rs", externs("setup()", "gauge_close()", link="g")), *SMALL_SYSTEM)
    [error] = report["errors"]
    assert (report["status"], report["findings"], report["summary"]["externs"]) == (2, [], 2)
    for words in ("2 of 2 externs", "links `g`", "the system's headers", "broken.h may be it"):
        assert words in error["message"]


def test_a_found_header_cannot_lead_outside_the_checkout(tmp_path_factory):
    secret = write(f"{tmp_path_factory.mktemp('private')}/env.h", "int gauge_open(char hunter2);")
    Path("linked.h").symlink_to(secret)
    write("api.h", f'#include "{secret}"\nint gauge_open(char);')
    report = bindings(write("ffi.rs", externs("gauge_open() -> i32")), *SMALL_SYSTEM)
    assert report["status"] == 2 and "hunter2" not in str(report)
    assert "outside the checkout" in report["errors"][0]["message"]


def test_a_forgotten_header_or_macro_is_one_finding():
    write(
        "api.h",
        "struct c { int n; }; void gauge_open(void), gauge_limit(void);\n"
        "#ifdef NO_MACROS\nvoid gauge_peek(void);\n#else\n#define gauge_peek() 0\n#endif",
    )
    write("extra.h", "void gauge_on(struct c *);\nvoid gauge_off(void);")
    names = "gauge_open()", "gauge_on()", "gauge_off()", "gauge_peek()", "gauge_Limit()"
    report = bindings(write("ffi.rs", externs(*names)), "--header", "api.h", "-pthread")
    assert {f["symbol"]: (f["severity"], f["help"].split("`")[1]) for f in report["findings"]} == {
        "gauge_off": ("warning", "--header extra.h"),
        "gauge_peek": ("note", "-D NO_MACROS"),
        "gauge_Limit": ("warning", "gauge_limit"),
    }
