"""Each front end's recipe finds a planted fault, and shows it in the source's terms."""

import shutil
from pathlib import Path

import pytest
from recipes import block, follow_recipe
from scenes import here  # noqa: F401
from support import CORPUS, X86_64, check, real_corpus, run_tool, serious, tool

pytestmark = pytest.mark.usefixtures("here")

SOURCES = CORPUS / "front-ends"


@pytest.fixture
def follow(tmp_path_factory):
    """With the compilers that tests/bench/build-front-end-ir installs."""
    venv = real_corpus(".packages/front-ends")
    programs = {
        "clang": [tool("clang-22")],
        "flang": [tool("flang-22")],
        "julia": [real_corpus(".packages/julia/bin/julia")],
        "python": [venv / "bin" / "python"],
        "zig": [next(venv.glob("lib/*/site-packages/ziglang/zig"))],
    }
    names = ("ZIG_GLOBAL_CACHE_DIR", "ZIG_LOCAL_CACHE_DIR", "CRYSTAL_CACHE_DIR")
    caches = dict.fromkeys(names, str(venv / "cache"))
    return lambda heading: follow_recipe(
        heading, tmp_path_factory.mktemp("programs"), programs, **caches
    )


def write_changed_library():
    library = (SOURCES / "library.c").read_text()
    Path("library.c").write_text(library.replace("double bias", "float bias"))


@pytest.mark.parametrize(
    ("heading", "app", "language"),
    [
        ("Zig", "app.zig", None),
        ("D", "app.d", None),
        ("Fortran", "app.f90", None),
        ("Crystal", "app.cr", None),
        ("numba", "app.py", "python"),
        ("Julia", "app.jl", "julia"),
    ],
)
def test_a_changed_parameter_is_found_at_the_call(follow, heading, app, language):
    caller = SOURCES / app.replace("app", "caller")
    Path(app).write_text(block(heading, language) if language else caller.read_text())
    write_changed_library()
    run_tool("clang-22", "-g", "-S", "-emit-llvm", "library.c")
    run_tool("clang-22", "-shared", "-fPIC", "library.c", "-o", "library.so")

    done = follow(heading)
    assert done.returncode == 1, done.stderr
    assert "`scale` expects parameter `bias` as `float`" in done.stdout
    [found] = [e for e in serious(check(".")["findings"]) if e["symbol"] == "scale"]
    assert found["help"] == "declare `bias` as a 32-bit float, like the callee's `float`"
    assert Path(found["source"]["path"]).name == app
    line = Path(app).read_text().splitlines()[found["source"]["line"] - 1]
    assert "scale" in line or "gain(" in line


def test_openmp_and_a_sanitizer_add_only_notes(follow):
    shutil.copy(SOURCES / "parallel.c", "app.c")
    shutil.copy(SOURCES / "library.c", ".")
    done = follow("OpenMP and the sanitizers")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "no declaration is at fault" in done.stdout


def test_clang(tmp_path_factory):
    Path("main.c").write_text("int widen(unsigned char); int run(int n) { return widen(n); }")
    Path("widen.c").write_text("int widen(signed char level) { return level; }")
    clang = [tool("clang-22"), f"--target={X86_64}"]
    done = follow_recipe("clang", tmp_path_factory.mktemp("programs"), {"clang": clang})
    assert done.returncode == 1 and "parameter `level` sign-extended" in done.stdout, done.stderr


def test_cuda_without_a_toolkit(tmp_path_factory):
    Path("kernel.cu").write_text(
        "struct Table { int cells[64]; };\n"
        "__global__ void pick(Table table, int i, int *out) {"
        "table.cells[i] = 1; *out = table.cells[*out]; }"
    )
    flags = ["-nocudainc", "-nocudalib", "-D__global__=__attribute__((global))"]
    programs = {"clang++": [tool("clang++-22"), *flags]}
    done = follow_recipe("CUDA", tmp_path_factory.mktemp("programs"), programs)
    assert done.returncode == 1 and "[nvptx-local-copy]" in done.stdout, done.stderr
