"""Source and configuration from a pull request cannot bring out a file beyond the checkout."""

import os
from pathlib import Path

import pytest
from crates import bindings
from scenes import CALLER, write
from support import check, run, tool

SECRET = "dummy_value"
WIDEN = "int widen(signed char);\n"


@pytest.fixture(autouse=True)
def checkout(tmp_path, monkeypatch):
    tool("clang-22")
    write(tmp_path / "private/env", f"TOKEN={SECRET}\n")
    write(tmp_path / "private/decl.h", f"int widen(signed char {SECRET});\n")
    write(tmp_path / "checkout/.git/config", f"TOKEN={SECRET}\n")
    monkeypatch.chdir(tmp_path / "checkout")
    write("app.ll", CALLER)


def outcome(*args):
    result = run(*args)
    assert SECRET not in result.stdout + result.stderr
    return result.exit_code, result.stdout + result.stderr


INCLUDES = {
    "by a relative path": '#include "../private/decl.h"',
    "through a system folder": "#include <../../..{private}/decl.h>",
    "through a link": '#include "link/decl.h"',
    "through a link that the list of files misspells": '#include "a\\b"',
    "into an error": '#define TOKEN int x\n#include "../private/env"\n;',
    "before a missing header": '#define TOKEN int x\n#include "../private/env"\n#include "lost.h"',
    "as a system header": '#pragma GCC system_header\n#include "../private/decl.h"',
    "embedded": 'char text[] = {{\n#embed "../private/env"\n}};\n' + WIDEN,
    "from .git": '#define TOKEN int x\n#include ".git/config"\n;',
}


@pytest.mark.parametrize("how", INCLUDES)
@pytest.mark.parametrize("flags", [[], ["--header=api.h", "-Ilink", "--clang-arg=-MMD"]])
def test_a_header_that_includes_it_is_refused(how, flags, tmp_path):
    write("api.h", INCLUDES[how].format(private=tmp_path / "private") + "\n")
    write("attrlint.toml", 'headers = ["api.h"]')
    write("a/b", "")
    Path("link").symlink_to("../private")
    Path("a\\b").symlink_to("../private/decl.h")
    status, text = outcome("check", "app.ll", *flags)
    assert status == 2 and ("outside the checkout" in text or "rename that" in text)


@pytest.mark.parametrize(
    "settings",
    [
        'headers = ["../private/env"]\ndefines = ["TOKEN=int x"]',
        'headers = ["decl.h"]\ninclude-dirs = ["../private"]',
        'headers = ["linked.h"]',
    ],
)
def test_a_configuration_that_names_it_is_refused(settings):
    write("attrlint.toml", settings)
    Path("linked.h").symlink_to("../private/decl.h")
    status, text = outcome("check", "app.ll")
    assert status == 2 and "outside the checkout" in text


def test_a_link_is_refused_also_where_the_command_line_names_it():
    Path("api.h").symlink_to("../private/decl.h")
    assert outcome("check", "app.ll", "--header=api.h")[0] == 2


@pytest.mark.parametrize(
    "form", [["check"], ["report", "--format=html"], ["report", "--format=json"]]
)
def test_a_line_directive_quotes_nothing_and_hides_no_finding(form):
    write("api.h", f'#line 1 "../private/env"\n{WIDEN}')
    assert "sign-extended" in outcome(*form, "app.ll", "--header=api.h")[1]


def test_places_from_debug_info_and_macros_quote_nothing():
    line = '#line 1 "../private/env"\n'
    write("api.h", f"{line}struct s {{ long long a; }};\n{line}#define N 1\nvoid f(struct s *);")
    write(
        "lib.rs",
        'pub const N: i32 = 2; #[repr(C)] pub struct s { a: i8 }\nextern "C" { fn f(p: *mut s); }',
    )
    tool("rustc")
    status, text = outcome("bindings", "lib.rs", "--header=api.h")
    assert status == 1 and "binding-constant" in text and "c_longlong" in text


@pytest.mark.parametrize(
    "flags",
    [
        ["--header=../private/decl.h"],
        ["--header=decl.h", "-I../private"],
        ["--header=decl.h", "--clang-arg=-isystem../private"],
        ["--header=stddef.h", "--clang-arg=-include", "--clang-arg=../private/decl.h"],
        ["--header=installed.h", "-I../profile"],
    ],
)
def test_what_the_command_line_names_is_read(flags):
    Path("../profile").mkdir()
    Path("../profile/installed.h").symlink_to("../private/decl.h")
    report = check("app.ll", *flags)
    assert (report["status"], report["errors"]) == (1, [])


def test_the_whole_checkout_and_the_system_s_headers_are_read():
    write("odd $#\tname/api.h", f"#include <stdio.h>\n{WIDEN}")
    write("build/attrlint.toml", 'headers = ["../odd $#\\tname/api.h"]')
    os.rename("app.ll", "build/app.ll")  # noqa: PTH104
    os.chdir("build")
    assert check("app.ll")["status"] == 1


@pytest.mark.parametrize(
    "source",
    [
        'compile_error!(include_str!("../private/env"));',
        'compile_error!(include_str!("../private/env")); include!("broken.rs");',
        'include!(include_str!("../private/env"));',
        "macro_rules! under { ($c:meta) => { #[cfg($c)] compile_error!(include_str!("
        '"../private/env")); } } under!(doc);',
        '#[path = "../private/ffi.rs"] mod ffi;',
        'include!("../private/ffi.rs");',
        "mod linked;",
    ],
)
@pytest.mark.parametrize("crate", ["lib.rs", "."])
def test_rust_that_includes_it_is_refused(source, crate):
    tool("cargo")
    write("api.h", WIDEN)
    write("../private/ffi.rs", f'extern "C" {{ fn widen({SECRET}: u8) -> i32; }}')
    write("broken.rs", ")")
    Path("linked.rs").symlink_to("../private/ffi.rs")
    write("Cargo.toml", '[package]\nname = "a"\nversion = "0.1.0"\n[lib]\npath = "lib.rs"')
    write("lib.rs", f'{source}\nextern "C" {{ fn other(); }}')
    status, text = outcome("bindings", crate, "--header=api.h")
    assert status == 2 and "nothing was compared" not in text


def test_rust_may_draw_on_a_folder_of_the_command_line():
    write("api.h", WIDEN)
    write("../private/ffi.rs", 'extern "C" { fn widen(c: u8) -> i32; }')
    write("lib.rs", 'include!("../private/ffi.rs");')
    assert bindings("lib.rs", "--header=api.h", "-I../private")["status"] == 1
