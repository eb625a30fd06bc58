"""Headers as users have them: in other dialects, preprocessed, redirected, with pasted flags."""

from pathlib import Path

import pytest
from scenes import here, write  # noqa: F401
from support import X86_64, check, run, run_tool, tool, unavailable, verdicts

pytestmark = pytest.mark.usefixtures("here")

WIDEN = "int widen(signed char c);"
WRONG_SIGN = [("mismatched-extension", "error")]


@pytest.fixture(autouse=True)
def clang():
    tool("clang-22")


def calling(declaration, arguments, triple=X86_64):
    call = f"{declaration.partition('(')[0]}({arguments})"
    text = f"declare {declaration}\ndefine void @main() {{\ncall {call}\nret void\n}}\n"
    return write("app.ll", f'target triple = "{triple}"\n{text}')


def widen(extension, triple=X86_64):
    return calling(f"i32 @widen(i8 {extension})", f"i8 {extension} 1", triple)


def outcome(*args):
    report = check(*args)
    assert report["errors"] == []
    return verdicts(report["findings"])


def needs_folder(folder):
    if not Path(folder).is_dir():
        unavailable(f"{folder} is not installed")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("api.hpp", f'extern "C" {{ {WIDEN} }}'),
        ("api.h", f'#ifdef __cplusplus\nextern "C" {WIDEN}\n#endif'),
        ("api.h", f'#include <cstdint>\nnamespace a {{ namespace b {{ extern "C" {WIDEN} }} }}'),
        ("api.h", f"bool ready(bool);\nstatic_assert(sizeof(int) == 4);\n{WIDEN}"),
        ("api.h", f"typedef int bool;\nbool class(bool new);\n{WIDEN}"),
    ],
)
def test_the_dialect_is_found(name, text):
    write(name, text)
    assert outcome(widen("zeroext"), "--header", name) == WRONG_SIGN
    assert outcome(widen("signext"), "--header", name) == []


@pytest.mark.parametrize("compiler", ["gcc", "clang-22"])
def test_a_preprocessed_header_is_read(compiler):
    write("api.h", f"#define _GNU_SOURCE\n#include <stdio.h>\n#include <stdlib.h>\n{WIDEN}\n")
    write("api.i", run_tool(compiler, "-E", "api.h").stdout)
    Path("api.h").unlink()
    assert outcome(widen("zeroext"), "--header", "api.i") == WRONG_SIGN


def test_clang_may_end_its_lines_as_on_windows():
    write("api.h", WIDEN)
    write("clang", "#!/bin/bash\nset -o pipefail\nclang-22 \"$@\" | sed 's/$/\\r/'\n")
    Path("clang").chmod(0o755)
    assert outcome(widen("zeroext"), "--header", "api.h", "--clang", "./clang") == WRONG_SIGN


@pytest.mark.parametrize(
    ("symbol", "result", "is_right"),
    [
        ("strerror_r", "ptr", True),
        ("strerror_r", "double", False),
        ("__xpg_strerror_r", "i32", True),
    ],
)
def test_a_redirected_name_is_judged_by_its_symbol(symbol, result, is_right):
    text = f"declare {result} @{symbol}(i32, ptr, i64)\ndefine {result} @f(ptr %p) {{\n"
    text += f"%r = call {result} @{symbol}(i32 2, ptr %p, i64 9)\nret {result} %r\n}}\n"
    write("app.ll", f'target triple = "{X86_64}"\n{text}')
    assert (outcome("app.ll", "--header", "string.h") == []) == is_right


def test_large_file_types_on_the_plain_symbol_are_found():
    needs_folder("/usr/i686-linux-gnu/include")
    args = "--header", "unistd.h", "-D_FILE_OFFSET_BITS=64"
    for symbol, status in ("lseek", 1), ("lseek64", 0):
        app = calling(f"i64 @{symbol}(i32, i64, i32)", "i32 0, i64 0, i32 1", "i686-linux-gnu")
        assert check(app, *args)["status"] == status


def test_a_musl_target_gets_musls_types_or_a_refusal():
    needs_folder("/usr/include/x86_64-linux-musl")
    write("api.h", "#include <stdint.h>\nint scale(int_fast32_t by);")
    app = calling("i32 @scale(i32)", "i32 2", "x86_64-unknown-linux-musl")
    assert outcome(app, "--header", "api.h") == []
    assert check(app, "--header", "api.h", "--target", X86_64)["status"] == 1
    (error,) = check(app, "--header", "api.h", "--sysroot=/")["errors"]
    assert "needs musl's headers" in error["message"]


@pytest.mark.parametrize("include", ["stdlib.h", "cstdlib"])
def test_a_header_needs_no_library_of_which_it_uses_nothing(include):
    linkage = 'extern "C" ' if include == "cstdlib" else ""
    write("api.h", f"#include <{include}>\n{linkage}{WIDEN}")
    app = widen("zeroext", "arm64-apple-macosx14.0.0")
    assert outcome(app, "--header", "api.h") == WRONG_SIGN
    write("api.h", f"#include <{include}>\n{linkage}div_t widen(signed char);")
    assert (
        "C library has no headers here" in check(app, "--header", "api.h")["errors"][0]["message"]
    )


FLAGS = ["-pthread", "-isystem", "inc", "-DA=1", "-mfpmath=sse", "-std=c11", "-UB", "-Wall"]


@pytest.mark.parametrize("flags", [FLAGS, ["--clang-arg", " ".join(FLAGS)], [" ".join(FLAGS)]])
def test_the_flags_of_pkg_config_can_be_pasted(flags):
    Path("inc").mkdir()
    write("inc/lib.h", f"#if A && _REENTRANT && __STDC_VERSION__ == 201112\n{WIDEN}\n#endif")
    assert outcome(widen("zeroext"), "--header", "lib.h", *flags) == WRONG_SIGN


def test_a_slip_for_an_option_is_no_flag_of_clangs():
    assert run("check", widen("signext"), "-fix").exit_code == 2


@pytest.mark.parametrize(
    ("header", "rust"),
    [
        ("struct [[gnu::packed]] wire { char kind; int size; };\nint put(void *);", "c_void"),
        (
            "#include <cstdint>\nenum class Kind : uint8_t { A };\n"
            'struct wire { Kind kind; uint16_t size; };\nextern "C" int put(const wire *);',
            "wire",
        ),
    ],
)
def test_bindings_are_compared_with_c23_and_cxx(header, rust):
    tool("rustc")
    write("api.h", header)
    write(
        "lib.rs",
        "use core::ffi::*;\n#[repr(C)] pub struct wire { pub kind: u8, pub size: u32 }\n"
        f'extern "C" {{ pub fn put(message: *const {rust}) -> i32; }}',
    )
    result = run("bindings", "lib.rs", "--header", "api.h")
    assert result.exit_code == 1 and "`wire.size`" in result.stdout
