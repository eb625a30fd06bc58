"""Projects that GCC builds, with the databases that the real build tools write."""

import os
from pathlib import Path

import pytest
from databases import DEFINITION, RIGHT_USE, WRONG_USE, contents
from recipes import follow_recipe
from scenes import here, places, write  # noqa: F401
from services import GitHub, documented
from support import check, real_corpus, run_tool, serious, tool

pytestmark = [pytest.mark.usefixtures("here"), pytest.mark.slow]

CMAKE = """cmake_minimum_required(VERSION 3.16)
project(app C CXX ASM)
add_custom_command(OUTPUT made.h COMMAND ${CMAKE_COMMAND} -E touch made.h)
add_library(scale "my lib/scale.c" "my lib/start.S")
add_executable(app main.cc use.c made.h)
target_compile_definitions(app PRIVATE NAME="a b")
target_compile_options(app PRIVATE -Wall -Werror -fconserve-stack)
target_include_directories(app PRIVATE ${CMAKE_BINARY_DIR})
target_precompile_headers(app PRIVATE pch/all.h)
target_link_libraries(app scale)
"""
MESON = """project('app', 'c', default_options: ['werror=true'])
scale = both_libraries('scale', 'my lib/scale.c')
executable('app', 'main.c', 'use.c', link_with: scale, c_pch: 'pch/all.h', c_args: '-DNAME="a b"')
"""
MAIN = 'int main(void) { _Static_assert(sizeof NAME == 4, ""); return READY; }\n'


@pytest.fixture
def sources(monkeypatch):
    tool("clang-22")
    monkeypatch.setenv("CC", tool("gcc"))
    monkeypatch.setenv("CXX", tool("g++"))
    write("my lib/scale.c", DEFINITION)
    write("pch/all.h", "#define READY 0\n")
    write("use.c", WRONG_USE)


def test_cmake_as_the_manual_has_it(sources, tmp_path_factory):
    write("CMakeLists.txt", CMAKE)
    write("my lib/start.S", "")
    write("main.cc", '#include "made.h"\n' + MAIN.replace("_Static", "static"))
    programs = {"cmake": [tool("cmake")]}
    done = follow_recipe("C and C\\+\\+", tmp_path_factory.mktemp("programs"), programs)
    assert done.returncode == 2 and "build first" in done.stdout + done.stderr
    run_tool("cmake", "--build", "build")
    before, report = contents("."), check()
    assert (report["status"], report["summary"]["modules"]) == (1, 3)
    assert places(report) == [("use.c", 1)] and contents(".") == before
    assert "my lib/start.S" in [skipped["path"] for skipped in report["skipped"]]


def test_meson(sources):
    write("meson.build", MESON)
    write("main.c", MAIN)
    run_tool("meson", "setup", "build")
    report = check()
    assert (report["status"], places(report)) == (1, [("use.c", 1)])
    write("use.c", RIGHT_USE)
    assert check("build")["status"] == 0


def test_ninja_lists_steps_that_compile_nothing(sources):
    write(
        "build.ninja",
        "rule cc\n command = gcc -c $in -o $out\nrule link\n command = gcc -shared $in -o $out\n"
        "rule copy\n command = cp $in $out\nrule touch\n command = touch $out\n"
        "build use.o: cc use.c\nbuild scale.o: cc my$ lib/scale.c\nbuild made.c: copy template.c\n"
        "build app.so: link use.o scale.o\nbuild all: phony app.so\nbuild stamp: touch\n",
    )
    write("template.c", "@NAME@")
    write("compile_commands.json", run_tool("ninja", "-t", "compdb").stdout)
    report = check()
    assert (report["status"], places(report)) == (1, [("use.c", 1)])


def test_the_actions_example(tmp_path):
    github, job = GitHub(tmp_path), documented("EXPORT_COMPILE_COMMANDS")["jobs"]["attrlint"]
    lists = "cmake_minimum_required(VERSION 3.16)\nproject(app C)\nadd_library(app use.c scale.c)"
    checkout = github.checkout({"CMakeLists.txt": lists, "use.c": WRONG_USE, "scale.c": DEFINITION})
    tool("cmake"), tool("clang-22")
    run_tool("bash", "-ec", job["steps"][1]["run"], cwd=checkout, env=os.environ)
    done = github.job(job, checkout)
    assert done.returncode == 1 and done.stdout.startswith("::error file=use.c,line=1,")


def test_bwa_has_one_wrong_declaration(monkeypatch):
    tool("clang-22")
    monkeypatch.chdir(real_corpus(".projects/bwa"))
    report = check()
    assert (report["errors"], report["summary"]["modules"]) == ([], 35)
    [found] = serious(report["findings"])
    assert (found["symbol"], found["severity"], found["path"]) == ("kt_for", "error", "bwamem.c")
    assert "extern void kt_for(" in Path("bwamem.c").read_text().split("\n")[found["line"] - 1]
