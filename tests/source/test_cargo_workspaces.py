"""Which packages, features and targets `attrlint bindings` takes, and how it runs Cargo."""

import os
from pathlib import Path

import pytest
from crates import bindings, package, use_rust_for
from scenes import here, write  # noqa: F401
from support import X86_64, tool

pytestmark = pytest.mark.slow

RIGHT = 'extern "C" { pub fn wide(x: i64); }\n'
WRONG = 'extern "C" { pub fn word(x: i8); }\n'


@pytest.fixture(autouse=True)
def header(here):  # noqa: F811
    tool("cargo")
    write("api.h", "void wide(long long);\nvoid word(long);\n")


def faulty(*args):
    report = bindings(*args)
    assert report["errors"] == [], report["errors"]
    return [finding["path"] for finding in report["findings"]]


@pytest.mark.parametrize("resolver", ["1", "2"])
def test_a_root_package_s_members_are_checked_with_the_features_that_cargo_unites(resolver):
    needs = '#[cfg(not(feature = "on"))] compile_error!("choose a back end");\n'
    package("base", "base", needs, "[features]\non = []")
    sys = '[features]\nv2 = []\n[dependencies]\nbase = { path = "../base" }'
    package("sys", "sys", f'#[cfg(feature = "v2")] {WRONG}', sys)
    manifest = f"""[workspace]\nresolver = "{resolver}"\n[dependencies]
    sys = {{ path = "sys", features = ["v2"] }}\nbase = {{ path = "base", features = ["on"] }}"""
    package(".", "app", "", manifest)
    assert faulty() == ["sys/src/lib.rs"]


def test_default_members_workspace_and_exclude():
    write("Cargo.toml", '[workspace]\nmembers = ["a", "b-sys"]\ndefault-members = ["a"]')
    package("a", "a", RIGHT)
    package("b-sys", "b-sys", WRONG)
    report = bindings()
    assert report["status"] == 0 and "b-sys" in report["skipped"][0]["path"]
    assert faulty("a", "--workspace", "--exclude", "a") == ["b-sys/src/lib.rs"]


def test_each_package_has_its_own_headers_features_and_targets(monkeypatch):
    windows = "x86_64-pc-windows-msvc"
    use_rust_for(windows, monkeypatch)
    write("Cargo.toml", '[workspace]\nmembers = ["a", "b"]\nresolver = "2"')
    source = 'extern "C" { pub fn word(x: i64); }'
    package("a", "a", f'#[cfg(feature = "x")] {source}', "[features]\nx = []")
    package("b", "b", source)
    write("b.h", "void word(WORD);")
    write(
        "attrlint.toml",
        f"""[packages.a]\nheaders = ["api.h"]\nfeatures = ["x"]\ntargets = ["{windows}"]
        [packages.b]\nheaders = ["b.h"]\ndefines = ["WORD=long"]""",
    )
    assert faulty() == ["a/src/lib.rs"]


def test_a_list_of_targets_and_a_namesake_in_the_dependencies(monkeypatch):
    windows = "x86_64-pc-windows-msvc"
    use_rust_for(windows, monkeypatch)
    write(".cargo/config.toml", f'build.target = ["{X86_64}", "{windows}"]')
    write("old/Cargo.toml", '[package]\nname = "sys"\nversion = "0.0.1"')
    write("old/src/lib.rs", "")
    source = 'extern "C" { pub fn word(x: i64); }'
    package(".", "sys", source, '[dependencies]\nold = { package = "sys", path = "old" }')
    [finding] = bindings()["findings"]
    assert finding["message"].endswith(f"(on {windows})")


def test_the_user_s_flags_and_wrapper_apply_and_documentation_s_conditions_do_not(monkeypatch):
    wrapper = write("wrap", f'#!/bin/sh\necho "$@" >> {Path.cwd()}/log\nexec "$@"')
    os.chmod(wrapper, 0o700)  # noqa: PTH101
    monkeypatch.setenv("RUSTC_WRAPPER", str(Path(wrapper).absolute()))
    monkeypatch.setenv("RUSTFLAGS", "--codegen panic=abort")
    package("dep", "dep", "")
    source = (
        "#![cfg_attr(any(doc, test), feature(no_such_feature))]\n"
        "#[cfg(doc)] mod only_for_documentation;\nmod ffi;\n"
    )
    package(".", "app", source, '[dependencies]\ndep = { path = "dep" }')
    write("src/ffi.rs", f'#[cfg(all(panic = "abort", not(doc)))] {WRONG}')
    assert faulty() == ["src/ffi.rs"]
    assert {"dep", "app"} <= set(Path("log").read_text().split())


def test_the_build_is_blamed_only_if_it_fails_too():
    package(".", "app", RIGHT + "fn lost() -> Lost {}")
    assert "`cargo build` fails too" in bindings()["errors"][0]["message"]
    hidden = "macro_rules! m { ($c:meta) => { #[cfg($c)] mod lost; } } m!(doc);"
    package(".", "app", RIGHT + hidden)
    assert "`cargo build` works" in bindings()["errors"][0]["message"]


def test_an_extern_out_of_reach_makes_the_run_incomplete():
    package("m", "m", '#[macro_export] macro_rules! ffi { ($($t:tt)*) => {extern "C" {$($t)*}} }')
    source = """pub fn f() { m::ffi! { fn word(x: i8); } }
    macro_rules! shadow { ($e:expr) => {{ let x = 1u8; let _ = x; $e }} }
    pub fn g(x: &str) -> usize { shadow!(x.len()) }"""
    package(".", "app", RIGHT + source, '[dependencies]\nm = { path = "m" }')
    report = bindings()
    assert (report["status"], report["summary"]["compared"]) == (2, 1)
    assert "`word` was not compared" in report["errors"][0]["message"]
