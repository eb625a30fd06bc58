"""`attrlint bindings` on Cargo packages: reach, options, waivers, formats and bad input."""

import json
import os
import shlex
from pathlib import Path

import pytest
import yaml
from crates import bindings, package, use_rust_for
from scenes import here, write  # noqa: F401
from support import ROOT, X86_64, run, tool

import attrlint

pytestmark = pytest.mark.usefixtures("here")

HEADER = """\
struct link { int id; long long delay; };
void send(struct link *);
void wide(long long);
void word(long), also(long long);
static inline void inlined(void) {}
#define expanded() 0
"""
RIGHT = 'extern "C" { fn wide(x: i64); }\n'
WRONG = 'extern "C" { fn wide(x: i32); }\n'
LINK = """\
#[repr(C)]
pub struct Link {
    id: i32,
    delay: i32,
}
extern "C" { fn send(link: *mut Link); }
"""


@pytest.fixture(autouse=True)
def header(here):  # noqa: F811
    for name in ("clang-22", "cargo", "rustc"):
        tool(name)
    write("api.h", HEADER)


def against(*args):
    return bindings(*args, "--header", "api.h")


def places(report):
    assert report["errors"] == [], report["errors"]
    return [(each["symbol"], each["path"], each["line"]) for each in report["findings"]]


def sources():
    files = (each for each in Path().rglob("*") if each.is_file() and "target" not in each.parts)
    return {each: each.read_bytes() for each in files if each.name != "Cargo.lock"}


def test_a_program_s_private_and_generated_externs_are_reached_and_no_file_changes():
    main = 'mod ffi;\ninclude!(concat!(env!("OUT_DIR"), "/made.rs"));\nfn main() {}\n'
    package(".", "app", "#![deny(warnings)]\n#![allow(dead_code)]\n" + main, root="main.rs")
    write("src/ffi.rs", f"\ufeff// \u00e9\r\nmod deep {{\r\n{WRONG}}} // no line break")
    made = r'"mod made { extern \"C\" { fn word(x: i8); } }"'
    write(
        "build.rs",
        f'fn main() {{ std::fs::write(env("OUT_DIR") + "/made.rs", {made}).unwrap() }}\n'
        "fn env(name: &str) -> String { std::env::var(name).unwrap() }",
    )
    before = sources()
    report = against()
    found = {symbol: (Path(path).name, line) for symbol, path, line in places(report)}
    assert found == {"wide": ("ffi.rs", 3), "word": ("made.rs", 1)}
    assert (report["status"], report["summary"]["compared"], sources()) == (1, 2, before)


def test_packages_features_and_the_manifest_path_go_to_cargo():
    gated = f'{RIGHT}#[cfg(feature = "more")]\nextern "C" {{ fn word(x: i8); }}'
    package("sys", "wide-sys", gated, "[features]\nmore = []")
    package("app", "app", WRONG, '[dependencies]\nwide-sys = { path = "../sys" }')
    assert places(against("app")) == [("wide", "app/src/lib.rs", 1)]
    assert places(against("--manifest-path", "app/Cargo.toml", "-p", "wide-sys")) == []
    assert places(against("sys", "--features", "more")) == [("word", "sys/src/lib.rs", 3)]


def test_a_fault_in_a_dependency_s_type_is_shown_at_the_extern():
    package("dep", "dep", LINK)
    source = 'extern "C" { fn send(link: *mut dep::Link); }'
    package(".", "app", source, '[dependencies]\ndep = { path = "dep" }')
    report = against()
    assert places(report) == [("send", "src/lib.rs", 1)]
    assert report["findings"][0]["help"] == (
        "in the crate `dep`, write `delay: core::ffi::c_longlong`"
    )


def test_a_workspace_is_checked_member_by_member():
    write("Cargo.toml", '[workspace]\nmembers = ["a", "b", "c"]\nresolver = "2"')
    package("a", "a", WRONG)
    package(
        "b", "b", f'#![cfg(all(feature = "x", feature = "y"))] {LINK}', "[features]\nx=[]\ny=[]"
    )
    package("c", "c", "pub fn no_externs() {}")
    found = places(against("--features", "x,b/y"))
    assert found == [("wide", "a/src/lib.rs", 1), ("send", "b/src/lib.rs", 4)]
    assert against("--features", "z")["status"] == 2


def test_externs_that_only_the_expansion_spells_out_are_reached(monkeypatch):
    monkeypatch.setenv("RUSTC_WORKSPACE_WRAPPER", tool("env"))
    source = """mod whole { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/src/ffi.rs")); }
    macro_rules! bind { () => { mod a { extern "C" { fn wide(x: i8);
    fn also(x: i8); } } } }
    bind!(); fn main() {}"""
    package(".", "app", source, root="main.rs")
    write("src/ffi.rs", 'extern "C" { fn word(x: i8); }')
    found = places(against("-p", "app@0.1.0"))
    assert found == [
        ("word", "src/ffi.rs", 1),
        ("also", "src/main.rs", 4),
        ("wide", "src/main.rs", 4),
    ]


def test_targets_repeat_and_need_no_linker(monkeypatch):
    windows = "x86_64-pc-windows-msvc"
    use_rust_for(windows, monkeypatch)
    package("dep", "dep", "pub type Word = i64;", '[lib]\ncrate-type = ["cdylib", "rlib"]')
    source = 'extern "C" { fn word(x: dep::Word); }'
    package(".", "app", source, '[dependencies]\ndep = { path = "dep" }')
    report = against("--target", X86_64, "--target", windows)
    assert len(places(report)) == 1
    assert report["findings"][0]["message"].endswith(f"4 bytes here (on {windows})")


def test_unstable_features_and_other_conventions():
    write(
        "api.h",
        "typedef float wide __attribute__((vector_size(32))); wide scale(wide, void *);\n"
        "typedef void __attribute__((ms_abi)) task(int); task run; void a(task *), b(task *);",
    )
    source = """#![feature(extern_types, simd_ffi)]
    use std::arch::x86_64::__m256;
    extern "C" { type Unknown; fn scale(x: __m256, y: *mut Unknown) -> __m256; }
    extern "win64" { fn run(x: i32); }
    extern "sysv64" { fn a(x: extern "efiapi" fn(i32)); fn b(x: extern "C" fn(i32)); }"""
    assert places(against(write("ffi.rs", source))) == [("b", "ffi.rs", 5)]


def test_what_is_left_out_is_named_with_its_reason():
    path = write("ffi.rs", RIGHT + 'extern "C" { fn inlined(); fn expanded(); fn absent(); }')
    done = run("bindings", path, "--header", "api.h", "--ignore", "binding-undeclared")
    assert (done.exit_code, done.stdout.splitlines()[-4:]) == (
        0,
        [
            "Not compared (a macro in the headers): `expanded`.",
            "Not compared (not in the headers): `absent`.",
            "Not compared (static inline in the headers): `inlined`.",
            "Compared 1 of 4 externs and 0 types.",
        ],
    )


@pytest.mark.parametrize(
    ("symbol", "status"), [("Link", 0), ("Link.delay", 0), ("send", 0), ("Link.id", 1)]
)
def test_a_waiver_names_an_extern_a_struct_or_a_field(symbol, status):
    allow = f'[[allow]]\nrule = "bindings"\nsymbol = "{symbol}"\nreason = "known"'
    write("attrlint.toml", f'headers = ["api.h"]\n{allow}')
    assert bindings(write("ffi.rs", LINK))["status"] == status


def test_a_baseline_accepts_only_what_it_holds():
    args = "bindings", write("ffi.rs", LINK), "--header", "api.h"
    assert run(*args, "--write-baseline", "known.json").exit_code == 0
    write("ffi.rs", WRONG + LINK)
    assert places(against("ffi.rs", "--baseline", "known.json")) == [("wide", "ffi.rs", 1)]


def test_every_format_points_at_the_rust_and_fail_on_decides():
    names = "concise", "json", "sarif", "github", "gitlab", "junit", "html", "markdown"
    also = [f"--also={name}=out.{name}" for name in names]
    path = write("ffi.rs", 'extern "C" { fn wide(x: u64); }')
    assert run("bindings", path, "--header", "api.h", *also, "--fail-on", "note").exit_code == 1
    assert all("ffi.rs" in Path(f"out.{name}").read_text() for name in names)
    [finding] = json.loads(Path("out.json").read_text())["findings"]
    assert [(each["path"], each["line"]) for each in finding["related"]] == [("api.h", 3)]


def test_the_api_and_the_hook():
    package(".", "app", LINK)
    result = attrlint.bindings(headers=["api.h"], clang=tool("clang-22"))
    assert [(each.symbol, each.item) for each in result.findings] == [("send", "Link.delay")]
    write("attrlint.toml", 'headers = ["api.h"]')
    hooks = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    [hook] = (each for each in hooks if each["id"] == "attrlint-bindings")
    assert not hook["pass_filenames"] and run(*shlex.split(hook["entry"])[1:]).exit_code == 1


@pytest.mark.parametrize(
    ("source", "args", "words"),
    [
        ("pub fn plain() {}", [], "there are no externs"),
        ('extern "C" { fn absent(); }', [], "the headers declare none"),
        ('extern "C" {\nfn wide(x: Lost); }', [], "cannot find type `Lost`"),
        ('extern "C" { fn wide(', [], "unclosed delimiter"),
        (RIGHT, ["-p", "lost"], "-p takes a member or a dependency"),
        (RIGHT, ["--features", "lost"], "check --features"),
        (RIGHT, ["--target", "nonsense"], "rustc --print target-list"),
        (RIGHT, ["--target", "sparc64-unknown-linux-gnu"], "rustup target add sparc64"),
        (RIGHT, ["--header", "lost.h"], "no such header"),
        (RIGHT, ["lost"], "no such file or folder"),
        (RIGHT, ["api.h"], "not Rust"),
    ],
)
def test_bad_input_is_status_2_with_the_cause(source, args, words):
    package(".", "app", source)
    report = against(*args)
    assert report["status"] == 2 and words in report["errors"][0]["message"], report["errors"]


def test_a_build_script_that_fails_or_hangs_is_status_2():
    package(".", "app", RIGHT)
    write("build.rs", 'fn main() { panic!("no libwide here") }')
    assert "no libwide here" in against()["errors"][0]["message"]
    write("build.rs", "fn main() { loop { std::thread::park() } }")
    assert "--tool-timeout" in against("--tool-timeout", "2")["errors"][0]["message"]


def test_a_rustdoc_format_that_cannot_be_read_is_status_2(monkeypatch):
    script = write(
        "rustdoc",
        "#!/bin/sh\nfor a; do case $a in --out-dir=*) mkdir ${a#*=}\n"
        "echo '{\"format_version\": 999}' > ${a#*=}/ffi.json;; esac; done\n",
    )
    os.chmod(script, 0o700)  # noqa: PTH101
    monkeypatch.setenv("RUSTDOC", "./rustdoc")
    report = against(write("ffi.rs", RIGHT))
    assert report["status"] == 2 and "format version 999" in report["errors"][0]["message"]


def test_a_missing_rust_is_status_2(monkeypatch):
    monkeypatch.setenv("RUSTC", "no-such-rustc")
    report = against(write("ffi.rs", RIGHT))
    assert report["status"] == 2 and "install Rust" in report["errors"][0]["message"]
