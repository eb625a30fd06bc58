"""IR is found in whatever holds it, and damage is never taken for a clean result."""

import os
import random
import struct
import threading
from pathlib import Path

import pytest
from scenes import CALLEE, CALLER, TRIPLE, assemble, faulty, here, places, write  # noqa: F401
from support import check, real_corpus, run, run_tool, sample_size, serious

pytestmark = pytest.mark.usefixtures("here")

CALLEE_C = "int widen(signed char c) { return c; }\n"
CALLER_C = "int widen(unsigned char);\nint run(int x) {\n  return widen(x);\n}\n"


def compile_pair(*flags):
    for name, source in (("lib", CALLEE_C), ("app", CALLER_C)):
        write(f"{name}.c", source)
    run_tool("clang-22", "-g", "-c", *flags, "lib.c", "app.c")


def assert_planted_fault_is_found(report, path):
    assert report["errors"] == []
    [finding] = serious(report["findings"])
    assert (finding["rule"], finding["path"]) == ("mismatched-extension", path)
    assert (finding["line"], finding["source"]["line"]) == (None, 3)


@pytest.mark.parametrize(
    "flags",
    [
        "--target=x86_64-linux-gnu -flto",
        "--target=x86_64-linux-gnu -flto=thin",
        "--target=x86_64-linux-gnu -flto -ffat-lto-objects",
        "--target=x86_64-linux-gnu -fembed-bitcode=all",
        "--target=s390x-linux-gnu -fembed-bitcode=all",
        "--target=armv7-linux-gnueabihf -fembed-bitcode=all",
        "--target=arm64-apple-macos14 -flto=thin",
        "--target=arm64-apple-macos14 -fembed-bitcode=all",
        "--target=x86_64-windows-gnu -fembed-bitcode=all",
        "--target=wasm32-wasip1 -fembed-bitcode=all",
    ],
)
def test_objects(flags):
    compile_pair(*flags.split())
    report = check("--link", ".")
    assert (report["summary"]["modules"], report["summary"]["skipped"]) == (2, 2)
    if "windows" in flags:
        # Its C ABI has no extension to get wrong.
        assert (report["errors"], report["summary"]["resolved"]) == ([], 1)
    else:
        assert_planted_fault_is_found(report, "app.o")


@pytest.mark.parametrize("kind", ["gnu", "bsd", "darwin", "coff", "thin", "sym64"])
def test_archives(kind):
    compile_pair("--target=x86_64-linux-gnu", "-flto=thin")
    name = "a member with a long náme.o"
    Path("app.o").rename(name)
    flag = {"thin": "--thin", "sym64": "--format=gnu"}.get(kind, f"--format={kind}")
    environment = os.environ | ({"SYM64_THRESHOLD": "1"} if kind == "sym64" else {})
    run_tool("llvm-ar-22", flag, "rcs", "libx.a", "lib.o", name, env=environment)
    assert kind != "sym64" or b"/SYM64/" in Path("libx.a").read_bytes()
    assert_planted_fault_is_found(check("--link", "libx.a"), f"libx.a({name})")


def test_members_that_share_a_name_stay_apart():
    assemble("one/y.o", CALLEE)
    assemble("two/y.o", CALLER)
    run_tool("llvm-ar-22", "qc", "libx.a", "one/y.o", "two/y.o")
    [finding] = serious(check("--link", "libx.a")["findings"])
    assert (finding["path"], finding["related"][0]["path"]) == ("libx.a(y.o#2)", "libx.a(y.o)")


def test_sections_that_a_linker_joined():
    compile_pair("--target=x86_64-linux-gnu", "-fembed-bitcode=all")
    run_tool("ld.lld-22", "-r", "lib.o", "app.o", "-o", "both.o")
    assert_planted_fault_is_found(check("--link", "both.o"), "both.o#2")


@pytest.mark.parametrize("join", ["llvm-cat", "llvm-cat -b", "padding"])
def test_several_modules_in_one_file(join):
    parts = assemble("a.bc", CALLEE), assemble("b.bc", CALLER)
    if join == "padding":
        write("two.bc", b"".join(part + b"\0" * 17 for part in parts))
    else:
        run_tool("llvm-cat-22", *join.split()[1:], "a.bc", "b.bc", "-o", "two.bc")
    assert places(check("--link", "two.bc")) == [("two.bc#2", None)]


def test_a_split_lto_unit_shares_its_string_table():
    write("v.cpp", "struct A { virtual int f(); };\nint A::f() { return 1; }\n")
    flags = ["-flto=thin", "-fsplit-lto-unit", "-fwhole-program-vtables", "-fvisibility=hidden"]
    run_tool("clang-22", "-c", *flags, "v.cpp")
    report = check("v.o")
    assert (report["errors"], report["summary"]["modules"]) == ([], 2)


def test_old_bitcode_and_standard_input():
    report = check("-", "--stdin-filename", "x.bc", stdin=assemble("old.bc", faulty(), 14))
    assert places(report) == [("x.bc", None)]


def test_copies_are_reported_once_in_a_link_only():
    write("lib.ll", CALLEE)
    for name in ("a.ll", "b.ll"):
        write(name, f"; ModuleID = '{name}'\n{CALLER}")
        write(f"bad/{name}", faulty())
    linked = check(".")
    assert places(linked) == [("a.ll", 5), ("bad/a.ll", 4)]
    assert (linked["summary"]["modules"], linked["summary"]["copies"]) == (3, 2)
    assert places(check("--no-link", "bad")) == [("bad/a.ll", 4), ("bad/b.ll", 4)]


def test_text_is_kept_rather_than_its_bitcode():
    assemble("a.bc", faulty())
    run_tool("llvm-dis-22", "a.bc")
    [(path, line)] = places(check("--link", "."))
    assert path == "a.ll" and line


def test_what_a_folder_walk_reads():
    write("printed.s", f"; ModuleID = 'x'\n{faulty()}")
    write(".libs/x.ll", faulty())
    write("scanner.ll", "%{\n#include <x>\n%}\n%%\n")
    write("notes.txt", "call void @f(")
    for never in (".git", "env", "target/incremental"):
        write(f"{never}/x.ll", faulty())
    write("env/pyvenv.cfg", "")
    Path("target/.fingerprint").mkdir()
    os.mkfifo("pipe")
    Path("dangling").symlink_to("nowhere")
    Path("loop").symlink_to(".")
    report = check("--no-link", ".", "printed.s", ".libs")
    assert places(report) == [(".libs/x.ll", 4), ("printed.s", 5)]
    assert (report["errors"], report["summary"]["skipped"]) == ([], 2)
    assert "Skipped 2 files without IR." in run("check", ".").stdout


def test_a_named_pipe_is_read_once():
    write("lib.ll", CALLEE)
    os.mkfifo("pipe")
    threading.Thread(target=write, args=("pipe", CALLER), daemon=True).start()
    assert places(check("--link", "pipe", "lib.ll")) == [("pipe", 4)]


def test_no_ir_is_status_2_with_the_way_to_get_some():
    compile_pair("-fembed-bitcode=marker")
    run_tool("llvm-ar-22", "rcs", "libx.a", "lib.o")
    Path("empty").mkdir()
    write("empty.o", "")
    for path in ("empty.o", "lib.o", "libx.a", "lib.c", ".", "empty"):
        report = check(path)
        assert report["status"] == 2
        [error] = report["errors"]
        assert error["path"] == path and "-emit-llvm" in error["message"]


def test_nvcc_lto_ir_is_refused_even_in_a_folder():
    write("k.cu", "__global__ void k(int *p) { *p = 1; }\n")
    run_tool("nvcc", "-dlto", "-ltoir", "k.cu", "-o", "k.ltoir")
    write("fine.ll", CALLEE)
    report = check(".")
    assert (report["status"], report["summary"]["modules"]) == (2, 1)
    assert "--cuda-device-only" in report["errors"][0]["message"]


def test_a_split_file_test_has_a_module_for_each_part():
    write(
        "t.ll",
        f"; RUN: split-file %s %t\n;--- a.ll\n{CALLER}//--- notes.c\nint x;\n"
        f";--- b.ll\n{CALLEE};--- b.ll\n{faulty(caller='other')}",
    )
    report = check("--link", "t.ll")
    assert (report["errors"], report["summary"]["modules"]) == ([], 3)
    assert places(report) == [("t.ll", 6), ("t.ll", 21)]
    assert serious(report["findings"])[0]["related"][0]["line"] == 13


def test_a_ruler_comment_does_not_split_a_file():
    write("t.ll", faulty().replace("define", ";--- the caller\ndefine"))
    assert places(check("t.ll")) == [("t.ll", 5)]


def containers():
    compile_pair("--target=x86_64-linux-gnu", "-fembed-bitcode=all")
    assemble("m.bc", CALLER)
    assemble("darwin.bc", CALLER.replace(TRIPLE, 'target triple = "arm64-apple-macosx"\n'))
    run_tool("llvm-ar-22", "rcs", "libx.a", "m.bc", "app.o")
    return {name: Path(name).read_bytes() for name in ("m.bc", "darwin.bc", "app.o", "libx.a")}


def test_a_cut_container_is_an_error_and_the_rest_is_checked():
    rng, names = random.Random(1), []
    for name, data in containers().items():
        for size in rng.sample(range(9, len(data) - 24), sample_size(40, 1000)):
            # An archive that is cut between members is a smaller archive.
            if not data.startswith(b"app.o/", size):
                names.append(str(write(f"cut/{size}-{name}", data[:size])))
    report = check(*names, write("good.ll", faulty()))
    assert places(report) == [("good.ll", 4)]
    assert {error["path"].partition("(")[0] for error in report["errors"]} == set(names)
    assert not [error for error in report["errors"] if "a bug" in error["message"]]


@pytest.mark.parametrize(
    "target",
    ["x86_64-linux", "mips-linux", "arm64-apple-ios", "armv7-apple-ios", "i686-mingw32", "wasm32"],
)
def test_a_cut_object_is_never_said_to_hold_no_ir(target):
    def outcome(data):
        write("build/lib.o", data)
        report = check("build", write("fine.ll", CALLEE))
        errors = [each for each in report["errors"] if each["path"] != "build"]
        return [each["reason"] for each in report["skipped"]] or ("error" if errors else "read")

    compile_pair(f"--target={target}")
    assert outcome(Path("lib.o").read_bytes()) == ["machine code without IR"]
    compile_pair(f"--target={target}", "-fembed-bitcode=all")
    data = Path("lib.o").read_bytes()
    start = data.index(b"BC\xc0\xde")
    for size in (start - 1, start + 2, start + 6, start + 200):
        assert outcome(data[:size]) in ("error", ["an object that is cut off"])


def test_flipped_bits_never_crash_the_run():
    rng = random.Random(2)
    for name, data in containers().items():
        for number in range(sample_size(12, 400)):
            damaged = bytearray(data)
            damaged[rng.randrange(8, len(data))] ^= 1 << rng.randrange(8)
            write(f"flipped/{number}-{name}", bytes(damaged))
    report = check("flipped", write("good.ll", faulty()))
    assert ("good.ll", 4) in places(report)
    assert report["errors"]
    assert not [error for error in report["errors"] if "a bug" in error["message"]]


def test_bitcode_that_llvm_cannot_read_says_how_to_get_text():
    data = bytearray(assemble("m.bc", CALLER))
    module = 12 + 4 * struct.unpack_from("<I", data, 8)[0]
    data[module + 8 : module + 40] = b"\xff" * 32
    report = check(write("new.bc", bytes(data)), "m.bc")
    assert (report["status"], report["summary"]["modules"]) == (2, 1)
    assert "llvm-dis" in report["errors"][0]["message"]


def member(name, size, data=b""):
    return f"{name:48}{size:<10}`\n".encode() + data


@pytest.mark.parametrize(
    "archive",
    [
        b"!<arch>\n" + member("/", -60),
        b"!<arch>\n" + member("x.o/", -60),
        b"!<arch>\n" + member("//", 9999999999, b"xx"),
        b"!<arch>\n" + member("#1/-4", 4, b"xxxx"),
        b"!<arch>\n" + member("/7", 0),
        b"!<thin>\n" + member("x.a/", 68),
        b"!<thin>\n" + member("gone.o/", 68),
        b"!<thin>\nrubbish",
    ],
)
def test_archives_that_lead_nowhere(archive):
    write("x.a", archive)
    [error] = check(".")["errors"]
    assert "archive" in error["message"]


def test_archives_nest_only_so_deep():
    data = assemble("m.bc", faulty())
    for depth in range(1, 6):
        data = b"!<arch>\n" + member("x/", len(data), data)
        write(f"{depth}.a", data)
    assert places(check("4.a")) == [("4.a(x)(x)(x)(x)", None)]
    assert "limit of 4" in check("5.a")["errors"][0]["message"]


def test_rusts_own_libraries_are_clean():
    report = check("--link", real_corpus("rust"))
    assert (report["errors"], serious(report["findings"])) == ([], [])
    assert report["summary"]["modules"] == 3 and report["summary"]["resolved"] > 100
