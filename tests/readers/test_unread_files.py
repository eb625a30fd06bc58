"""A file whose name promises IR is read or is status 2, also in a folder. Others are no fault."""

import bz2
import gzip
import lzma
import os
from pathlib import Path

import pytest
from scenes import CALLEE, faulty, here, places, write  # noqa: F401
from support import check, run_tool

from attrlint.readers.advice import refused_bitcode

pytestmark = pytest.mark.usefixtures("here")

IR = faulty().encode()
LFS = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12\n"
UNREAD = {
    "a.ll": ("", "empty"),
    "marked.ll": (b"\xef\xbb\xbf\r\n", "empty"),
    "A.BC": ("", "empty"),
    "libempty.a": ("", "empty"),
    "a.ll.gz": (gzip.compress(IR), "unpack it"),
    "A.BC.XZ": (lzma.compress(IR), "unpack it"),
    "a.ll.lzma": (lzma.compress(IR, lzma.FORMAT_ALONE), "unpack it"),
    "libx.a.bz2": (bz2.compress(IR), "unpack it"),
    "packed.ll": (gzip.compress(IR), "unpack it"),
    "big.ll": (LFS, "git lfs pull"),
    "libbig.a": (LFS, "git lfs pull"),
    "BIG.LIB": (LFS, "git lfs pull"),
    "big.o": (LFS, "git lfs pull"),
    "libbig.rlib": ("/annex/objects/SHA256E-s12--4d7a.rlib\n", "git annex get"),
    "libzeros.a": (bytes(4096), "not an archive"),
    "libcut.a": ("!<ar", "not an archive"),
}
HARMLESS = {
    "stamp": "",
    "placeholder.o": "",
    "libx.rmeta": "",
    "libm.a": "/* GNU ld script */\nGROUP ( libm-2.36.a libmvec.a )\n",
    "libpthread.a": "!<arch>\n",
    "parts.lib": "EESchema-LIBRARY Version 2.4\n",
    "teapot.obj": LFS,
    "sources.tar.gz": gzip.compress(b"sources"),
    "scanner.ll": "%option noyywrap\n%%\n",
    "._a.ll": b"\0\x05\x16\x07\0\x02\0\0Mac OS X",
    "._libx.a": b"\0\x05\x16\x07\0\x02\0\0Mac OS X",
}


def assert_is_the_one_error(report, path, cause):
    [error] = report["errors"]
    assert (report["status"], error["path"]) == (2, path) and cause in error["message"]


@pytest.mark.parametrize("name", UNREAD)
def test_it_is_status_2_with_the_cause_and_the_others_are_checked(name):
    contents, cause = UNREAD[name]
    write("build/other.ll", IR)
    write(f"build/{name}", contents)
    assert_is_the_one_error(report := check("build"), f"build/{name}", cause)
    assert places(report) == [("build/other.ll", 4)]
    assert_is_the_one_error(check(f"build/{name}"), f"build/{name}", cause)
    write("attrlint.toml", f'exclude = ["{name}"]')
    assert check("build")["status"] == 1


def test_what_build_folders_hold_beside_ir_is_no_fault():
    write("build/lib.ll", CALLEE)
    for name, contents in HARMLESS.items():
        write(f"build/{name}", contents)
    report = check("build")
    assert (report["status"], report["errors"]) == (0, [])


@pytest.mark.parametrize("name", ["A.LL", "a.Ll"])
def test_a_suffix_matches_in_any_case(name):
    write(f"build/{name}", IR)
    assert places(check("build")) == [(f"build/{name}", 4)]


def test_a_pipe_or_a_link_to_nothing():
    write("build/lib.ll", CALLEE)
    os.mkfifo("build/a.ll")
    assert_is_the_one_error(check("build"), "build/a.ll", "name it to read it")
    Path("build/a.ll").unlink()
    Path("build/libgone.a").symlink_to("nowhere")
    assert_is_the_one_error(check("build"), "build/libgone.a", "no such file")


@pytest.mark.parametrize("mode", ["rcS", "rcST"])
def test_a_member_of_an_archive(mode):
    run_tool("llvm-ar-22", mode, "libx.a", write("lib.ll", CALLEE), write("big.bc", LFS))
    assert_is_the_one_error(check("libx.a"), "libx.a(big.bc)", "git lfs pull")


def test_an_object_that_is_cut_off_or_whose_bitcode_is_compressed():
    write("build/lib.ll", CALLEE)
    run_tool("clang-22", "-fembed-bitcode", "-c", write("c.c", "int f(void) { return 1; }"))
    run_tool("llvm-objcopy-22", "--compress-sections=.llvmbc=zlib", "c.o", "build/c.o")
    assert_is_the_one_error(check("build"), "build/c.o", "--compress-sections=.llvmbc=none")
    write("build/c.o", Path("c.o").read_bytes()[:64])
    assert_is_the_one_error(check("build"), "build/c.o", "cut off")


def test_long_comments_hide_neither_ir_nor_its_parts():
    comments = b"; licence\n" * 5000
    run_tool("llvm-ar-22", "rcS", "libx.a", write("module", comments + IR))
    assert places(check("libx.a")) == [("libx.a(module)", 5004)]
    parts = b"; RUN: split-file %s %t\n;--- a.ll\n" + IR + b";--- b.ll\n" + IR
    report = check(write("test.ll", comments + parts))
    assert (report["errors"], len(report["findings"])) == ([], 2)


def test_valid_bitcode_that_llvmlite_refuses_gets_its_cause_and_a_way_out():
    """flang 19 writes such a constant for `iso_c_binding`."""
    size = "@size = constant i64 mul (i64 ptrtoint (ptr @size to i64), i64 2)\n"
    run_tool("llvm-as-19", write("a.txt", faulty() + size), "-o", "a.bc")
    assert_is_the_one_error(report := check("a.bc"), "a.bc", "LLVM 19 holds a constant expression")
    message = report["errors"][0]["message"]
    assert "`llvm-dis-19`" in message and "damaged" not in message
    run_tool("llvm-dis-19", "a.bc")
    assert check("a.ll")["status"] == 1


@pytest.mark.parametrize(("writer", "cause"), [("23.1.0", "too new"), ("19.1.7-rust", "damaged")])
def test_other_refusals_go_by_the_version_that_wrote_the_bitcode(writer, cause):
    error = refused_bitcode(f"Invalid record (Producer: 'LLVM{writer}' Reader: 'LLVM 22.1.0')")
    assert cause in error.message and f"`llvm-dis-{writer[:2]}`" in error.message
