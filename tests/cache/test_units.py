"""A unit of a compilation database is compiled again when, and only when, it may have changed."""

import os
import shutil
from pathlib import Path

import pytest
from databases import WRONG_USE, CountingClang, project
from scenes import here, places, write  # noqa: F401
from support import check

pytestmark = pytest.mark.usefixtures("here")

USE = "#include <sub/level.h>\n" + WRONG_USE.replace("(int)", "(LEVEL)")
RIGHT, WRONG = "#define LEVEL long\n", "#define LEVEL int \n"
FLAGS = "-Iabsent -Ifirst -Isecond"


@pytest.fixture
def clang(tmp_path_factory):
    return CountingClang(tmp_path_factory.mktemp("clang"))


@pytest.fixture
def rerun(clang, tmp_path_factory, monkeypatch):
    """Checks with the cache, and gives the status and the units that were compiled."""
    monkeypatch.delenv("ATTRLINT_NO_CACHE", raising=False)
    monkeypatch.setenv("ATTRLINT_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
    write("second/sub/level.h", RIGHT)
    write("first/sub/other.h", "")
    project(USE, FLAGS)

    def run(*arguments):
        return check("--clang", clang.path, "-j1", *arguments)["status"], clang.compiled()

    assert run() == (0, ["scale.c", "use.c"])
    return run


def test_only_bytes_count(rerun):
    Path("use.c").touch()
    write("second/new.h", "")
    assert rerun() == (0, [])
    assert rerun("--select", "abi") == (0, [])
    before = Path("second/sub/level.h").stat()
    os.utime(write("second/sub/level.h", WRONG), ns=(before.st_atime_ns, before.st_mtime_ns))
    assert rerun() == (1, ["use.c"])
    assert rerun() == (1, [])


@pytest.mark.parametrize("folder", ["first", "absent"])
def test_a_header_that_shadows_another(rerun, folder):
    write(f"{folder}/sub/level.h", WRONG)
    assert rerun() == (1, ["use.c"])


def test_a_header_that_was_only_asked_about(rerun):
    write("second/sub/level.h", f"#if __has_include(<odd.h>)\n{WRONG}#else\n{RIGHT}#endif\n")
    assert rerun() == (0, ["use.c"])
    write("first/odd.h", "")
    assert rerun() == (1, ["use.c"])


def test_flags_and_the_compiler_count(rerun, clang):
    both = (0, ["scale.c", "use.c"])
    project(USE, f"{FLAGS} -Wall -MD")
    assert rerun() == (0, [])
    project(USE, f"{FLAGS} -DNEW")
    assert rerun() == both
    assert rerun("--clang-arg=-DMORE") == both
    write(clang.path, clang.path.read_text() + "# upgraded\n")
    assert rerun() == both


def test_ir_that_was_evicted_is_made_again(rerun):
    from attrlint.readers.database.units import IR_STORE

    shutil.rmtree(Path(os.environ["ATTRLINT_CACHE_DIR"], "attrlint-entries", IR_STORE))
    assert rerun("--select", "abi") == (0, ["scale.c", "use.c"])


def test_without_a_cache_each_unit_is_still_compiled_once(clang):
    project()
    assert places(check("--clang", clang.path, "-j2")) == [("use.c", 1)]
    assert clang.compiled() == ["scale.c", "use.c"]


def test_workers_that_are_not_forked(rerun, monkeypatch):
    """The edited unit is compiled in this process, and the link then needs workers."""
    monkeypatch.setattr("attrlint.support.children.CAN_FORK", False)
    monkeypatch.setattr("attrlint.run.jobs.KeptModules.offer", lambda self, unit: None)
    write("second/sub/level.h", WRONG)
    assert rerun("-j2") == (1, ["use.c"])
