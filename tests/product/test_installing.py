"""pip is asked for a compiled package only where it has a wheel, and text IR needs none."""

import re
import runpy
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import distributions

import pytest
from hatchling.builders.sdist import SdistBuilder
from hatchling.builders.wheel import WheelBuilder
from packaging import tags
from packaging.requirements import Requirement
from scenes import ATTRLINT, CALLEE, assemble, faulty, here, write  # noqa: F401
from support import ROOT, run_tool

COMPILED = ("llvmlite", "multi-demangle", "backports.zstd")
GLIBC, MUSL = "manylinux_2_27_x86_64", "musllinux_1_2_x86_64"


@pytest.mark.parametrize(
    ("system", "machine", "tag", "python", "wanted"),
    [
        ("linux", "x86_64", "manylinux_2_27_x86_64", "3.11", COMPILED),
        ("linux", "aarch64", "manylinux_2_27_aarch64", "3.15", COMPILED[:2]),
        ("linux", "x86_64", "musllinux_1_2_x86_64", "3.14", ["multi-demangle"]),
        ("linux", "s390x", "manylinux_2_27_s390x", "3.12", []),
        ("linux", "x86_64", "manylinux_2_27_x86_64", "3.16", []),
        ("darwin", "arm64", "macosx_14_0_arm64", "3.13", COMPILED),
        ("darwin", "x86_64", "macosx_14_0_x86_64", "3.13", COMPILED[1:]),
        ("win32", "AMD64", "win_amd64", "3.14", COMPILED[:2]),
        ("freebsd14", "amd64", "freebsd_14_amd64", "3.11", []),
    ],
)
def test_what_pip_is_asked_for(system, machine, tag, python, wanted, monkeypatch):
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]
    monkeypatch.setattr(tags, "platform_tags", lambda: [tag])
    hook = runpy.run_path(ROOT / "hatch_build.py")["Dependencies"](
        ROOT, settings["targets"]["wheel"]["hooks"]["custom"], None, None, "", "wheel"
    )
    with monkeypatch.context() as patched:
        patched.setattr(sys, "platform", system)
        hook.initialize("standard", metadata := {"dependencies": []})
    place = {"sys_platform": system, "platform_machine": machine, "python_version": python}
    asked = {
        each.name
        for each in map(Requirement, metadata["dependencies"])
        if not each.marker or each.marker.evaluate(place)
    }
    assert "click" in asked and asked.intersection(COMPILED) == set(wanted)


def build(builder, project, tag, monkeypatch):
    """Build a project on a Linux machine whose C library has a wheel tag."""
    monkeypatch.setattr(tags, "platform_tags", lambda: [tag])
    monkeypatch.setattr(sys, "platform", "linux")
    [built] = builder(str(project)).build(directory=str(project / "dist"), versions=["standard"])
    return built


def requirements(wheel):
    [distribution] = distributions(path=[wheel])
    return distribution.requires


@pytest.mark.parametrize(("packed_on", "installed_on"), [(GLIBC, MUSL), (MUSL, GLIBC)])
def test_an_sdist_asks_for_what_a_checkout_does(packed_on, installed_on, tmp_path, monkeypatch):
    checkout = write(tmp_path / "checkout/attrlint/__init__.py", "").parent.parent
    write(checkout / "rules/a.md", "")
    for name in ("pyproject.toml", "hatch_build.py", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, checkout)
    run_tool("tar", "-xf", build(SdistBuilder, checkout, packed_on, monkeypatch), cwd=tmp_path)
    [unpacked] = tmp_path.glob("attrlint-*")
    # Otherwise an installer may trust the sdist's list without building it.
    assert "Dynamic: Requires-Dist" in (unpacked / "PKG-INFO").read_text()
    asked = requirements(build(WheelBuilder, unpacked, installed_on, monkeypatch))
    assert asked == requirements(build(WheelBuilder, checkout, installed_on, monkeypatch))
    assert any(re.match("llvmlite(?!.*extra)", line) for line in asked) == (installed_on == GLIBC)


def test_no_pattern_has_a_possessive_group():
    """CPython before 3.11.5, so Debian 12's, matches them wrongly. Atomic groups are safe."""
    possessive = re.compile(r"(?<!\\)(?:\\\\)*\)(?:[*+?]|\{+[0-9,]+\}+)\+")
    assert all(map(possessive.search, ["(?:a)*+", "(a)?+", r"(a\\)++", "(a){{1,9}}+"]))
    assert not any(map(possessive.search, [r"\)*+", "(?>(?:a++)*)"]))
    found = [
        f"{path.relative_to(ROOT)}:{number}"
        for path in [*ROOT.glob("attrlint/**/*.py"), *ROOT.glob("rules/**/*.toml")]
        for number, line in enumerate(path.read_text().splitlines(), 1)
        if possessive.search(line)
    ]
    assert found == []


@pytest.fixture
def without_compiled_packages(here, monkeypatch):  # noqa: F811
    """Also for the processes that attrlint starts."""
    hide = "import sys\nsys.modules.update(llvmlite=None, multi_demangle=None)\n"
    folder = write(here / "site/sitecustomize.py", hide).parent
    monkeypatch.setenv("PYTHONPATH", f"{folder}:{ROOT}")
    monkeypatch.delenv("ATTRLINT_NO_CACHE")
    monkeypatch.setenv("XDG_CACHE_HOME", str(here / "cache"))
    return lambda line: subprocess.run([*ATTRLINT, *line.split()], capture_output=True, text=True)


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("check a.ll lib.ll", 1),
        ("report --format=html a.ll", 1),
        ("query parameter==1 a.ll --columns=demangled", 0),
        ("diff a.ll lib.ll", 1),
    ],
)
def test_text_ir_needs_no_compiled_package(line, status, without_compiled_packages):
    write("a.ll", faulty(callee="_Z4slowi", caller="_Z4mainv"))
    write("lib.ll", CALLEE)
    done = without_compiled_packages(line)
    assert (done.returncode, done.stderr) == (status, "") and "_Z4" in done.stdout


def test_bitcode_without_llvmlite_says_how_to_get_text(without_compiled_packages):
    assemble("lib.bc", CALLEE)
    write("a.ll", faulty())
    done = without_compiled_packages("check lib.bc a.ll")
    assert done.returncode == 2 and "mismatched-convention" in done.stdout
    assert "lib.bc: reading bitcode needs llvmlite" in done.stderr and "llvm-dis" in done.stderr
