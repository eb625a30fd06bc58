"""What GCC accepts is accepted, and what changes types or macros is kept."""

import os
from pathlib import Path

import pytest
from databases import entry, project, write_database
from scenes import here, places, write  # noqa: F401
from support import check, run_tool, unavailable

import attrlint

pytestmark = pytest.mark.usefixtures("here")

OLD_C = """count;
static first(text) char *text; { return; }
int second(int *p, void (*back)(long)) { long *q = p; int n = p; back = first; return third(); }
"""


def assert_compiles(*entries, arguments=()):
    write_database(*entries)
    report = check("--no-link", *arguments)
    assert report["errors"] == []
    return report


def asserting(condition, name="a.c"):
    keyword = "static_assert" if name.endswith(".cc") else "_Static_assert"
    return str(write(name, f'{keyword}({condition}, "");\n'))


def test_old_c_and_flags_that_only_gcc_has():
    flags = (
        "-fconserve-stack -fno-tree-vrp -mindirect-branch=thunk -Wlogical-op -flto=auto"
        " --param max-inline-insns-auto=5 -fanalyzer -fstack-usage -MMD -MF a.d -Wa,--noexecstack"
    )
    write("a.c", OLD_C)
    run_tool("gcc", "-fsyntax-only", "-std=gnu17", *flags.split(), "a.c")
    assert_compiles(entry("a.c", f"{flags} -Werror -Wall -pedantic-errors -std=c++17"))


def test_c_that_only_some_gcc_accepts():
    assert_compiles(
        entry(write("main.c", "int main(int count, unsigned char **words) { return 0; }")),
        entry(write("new.c", "bool is_null(void *p) { return p == nullptr; }"), compiler="gcc-15"),
        entry(write("old.c", "int old(n) int n; { return undeclared(n); }"), "-std=gnu2x"),
    )


def test_a_feature_that_clang_lacks_is_dropped_alone():
    flags = "-march=nano-x4 -mavx5124fmaps -msse4.2 -mthumb"
    assert_compiles(entry(asserting("__SSE4_2__"), flags, "x86_64-linux-gnu-gcc"))


def test_flags_that_change_types_or_macros_are_kept():
    conditions = {
        "-fshort-enums": "sizeof(enum e { A }) == 1",
        "-fpack-struct=2": "sizeof(struct { char c; int n; }) == 6",
        "-funsigned-char -fshort-wchar": "(char)-1 > 0 && sizeof(L'a') == 2",
        "-m32": "sizeof(long) == 4",
        "-std=gnu99": "__STDC_VERSION__ == 199901",
        "--std=c23": "__STDC_VERSION__ > 201710",
        "-O2 -fPIC -pthread": "__OPTIMIZE__ && __PIC__ && _REENTRANT",
        "-O2 -O0": "__NO_INLINE__\n#ifdef __OPTIMIZE__\n&& 0\n#endif\n",
        "-DA=1 -UA -D A=2 -Wp,-DB=3,-MD,a.d -Xpreprocessor -DC": "A == 2 && B == 3 && C",
        r"""-DT=\"a\ b\" '-DU="c d"' "-DV=\"e\"" """: "sizeof(T U V) == 8",
        "-fsanitize=undefined,address -Ofast": "__SANITIZE_ADDRESS__ && __FAST_MATH__",
        "-imacros macros.h": "FROM_FILE",
        "-isystem inner -include deep.h": "FROM_FOLDER",
        "@outer.rsp": "FROM_RESPONSE == 7",
        "-Xlinker -DA=1 -DB=2": "B\n#ifdef A\n&& 0\n#endif\n",
    }
    write("macros.h", "#define FROM_FILE 1\n")
    write("inner/deep.h", "#define FROM_FOLDER 1\n")
    write("outer.rsp", "-Wall\r\n@inner.rsp\r\n")
    write("inner.rsp", '"-DFROM_RESPONSE=(3 + 4)"')
    assert_compiles(
        *(
            entry(asserting(condition, f"{number}.c"), flags, "x86_64-linux-gnu-gcc")
            for number, (flags, condition) in enumerate(conditions.items())
        )
    )


def test_the_compilers_name_gives_the_target_and_the_language():
    conditions = {
        "ccache /opt/bin/aarch64-linux-gnu-gcc-12 -mabi=lp64": "__aarch64__",
        "env CCACHE_DIR=/x sccache arm-none-eabi-gcc -mcpu=cortex-m4 -mthumb": (
            "__ARM_ARCH_7EM__ && sizeof(enum e { A }) == 1"
        ),
        "x86_64-w64-mingw32-gcc-posix": "_WIN64 && sizeof(long) == 4",
        "riscv64-unknown-elf-gcc -march=rv32imac -mabi=ilp32": "__riscv_xlen == 32",
        "clang -target s390x-linux-gnu": "__s390x__",
        "cl.exe /nologo /DA=1 /D B /J /Foout.obj": "_WIN64 && A && B && (char)-1 > 0",
        "afl-g++": "__cplusplus",
        "icx -xHost": "1",
        "cc -x c++": "__cplusplus",
    }
    assert_compiles(
        *(
            entry(asserting(condition, f"{number}.c"), compiler=compiler)
            for number, (compiler, condition) in enumerate(conditions.items())
        )
    )


def test_a_cross_build_gets_its_own_c_library():
    if not Path("/usr/aarch64-linux-gnu/include").is_dir():
        unavailable("libc6-dev-arm64-cross is not installed")
    write("a.c", '#include <sys/stat.h>\n_Static_assert(sizeof(struct stat) == 128, "");\n')
    assert_compiles(entry("a.c", compiler="aarch64-linux-gnu-gcc"))


@pytest.mark.parametrize(
    ("triple", "folder"),
    [
        ("arm-none-eabi", "arm-none-eabi/include"),
        ("arm-none-eabi", "lib/arm-none-eabi/include"),
        ("aarch64-none-linux-gnu", "aarch64-none-linux-gnu/libc/usr/include"),
    ],
)
def test_a_toolchains_c_library_is_found_beside_it(triple, folder, tmp_path_factory, monkeypatch):
    toolchain = tmp_path_factory.mktemp("toolchain")
    write(toolchain / "bin" / f"{triple}-gcc", "").chmod(0o755)
    write(toolchain / folder / "string.h", "#define OF_TOOLCHAIN 1\n")
    monkeypatch.setenv("PATH", str(toolchain / "bin"), prepend=os.pathsep)
    write("a.c", "#include <string.h>\nint own = OF_TOOLCHAIN;\n")
    assert_compiles(entry("a.c", compiler=f"{triple}-gcc"))


def test_headers_that_only_gcc_has():
    write("a.c", "#include <quadmath.h>\n#include <omp.h>\nint version = _OPENMP;\n")
    assert_compiles(entry("a.c", "-fopenmp"), entry("a.c", "-fopenmp", "x86_64-linux-gnu-gcc"))


def test_target_compiles_for_another_machine():
    database = project()
    rows = attrlint.query('symbol == "run"', database, target="s390x-linux-gnu").rows
    assert [row["attrs"] for row in rows if row["parameter"] == 1] == [("noundef", "signext")]


def test_a_precompiled_header_is_read_from_its_source():
    write("pch/all.h", "#define READY 1\n")
    write("out/all.h.gch", "gpch not for clang")
    write("out/all.h.pch", "stale")
    header = entry("pch/all.h") | {"command": "gcc -x c-header pch/all.h -o out/all.h.gch"}
    report = assert_compiles(
        header,
        entry(asserting("READY", "a.c"), "-Iout -fpch-preprocess -include all.h"),
        entry(asserting("READY", "b.c"), "-include-pch out/all.h.pch", "clang"),
        entry(asserting("READY", "c.c"), "-Xclang -include-pch -Xclang out/all.h.pch", "clang"),
    )
    assert [skipped["reason"] for skipped in report["skipped"]] == ["a precompiled header"]


def test_cpp_is_compared_with_c():
    write("scale.c", "long scale(long level) { return level; }\n")
    write("use.cc", 'extern "C" long scale(double); long run() { return scale(1); }\n')
    write_database("scale.c", entry("use.cc", "-std=gnu++23 -fconcepts", "g++"))
    assert places(check()) == [("use.cc", 1)]
