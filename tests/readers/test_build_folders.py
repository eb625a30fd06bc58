"""Real builds: a planted mismatch is found from the build folder, at its source line."""

import json
import shutil
from pathlib import Path

import pytest
import recipes
from scenes import here, write  # noqa: F401
from support import CORPUS, check, run, run_tool, serious, tool, unavailable

pytestmark = pytest.mark.usefixtures("here")

DEBIAN_CRATES = Path("/usr/share/cargo/registry")


def follow_recipe(heading, tmp_path_factory, clang=22):
    folder = tmp_path_factory.getbasetemp() / f"clang-{clang}"
    programs = {"clang": [tool(f"clang-{clang}")]}
    return recipes.follow_recipe(heading, folder, programs, CARGO_TARGET_DIR="target")


def assert_found_at_the_marked_line(folder, source, rule, definition):
    lines = Path(source).read_text().splitlines()
    line = next(n for n, text in enumerate(lines, 1) if "the call at issue" in text)
    report = check(folder)
    assert (report["status"], report["errors"]) == (1, [])
    [finding] = serious(report["findings"])
    assert (finding["rule"], finding["source"]["line"]) == (rule, line)
    assert finding["related"][0]["source"]["path"].endswith(definition)
    [entry] = json.loads(run("check", "--select=abi", "--format=gitlab", folder).stdout)
    assert entry["location"] == {"path": source, "lines": {"begin": line}}


def assert_clean(folder):
    report = check(folder)
    assert (report["status"], serious(report["findings"])) == (0, [])
    assert report["summary"]["resolved"] > 0


@pytest.mark.parametrize(
    "flags",
    ["-flto=thin", "-Xclang -fembed-bitcode=all", "-flto -ffat-lto-objects", "-save-temps=obj"],
)
def test_cmake(flags):
    def build(plant):
        run_tool(
            "cmake", "-S", ".", "-B", "build", f"-DPLANT={plant}",
            f"-DCMAKE_C_COMPILER={tool('clang-22')}", f"-DCMAKE_C_FLAGS=-g {flags}",
            f"-DCMAKE_EXE_LINKER_FLAGS=--ld-path={tool('ld.lld-22')}",
        )  # fmt: skip
        run_tool("cmake", "--build", "build")

    tool("make")
    shutil.copytree(CORPUS / "projects" / "cmake", ".", dirs_exist_ok=True)
    build("ON")
    assert_found_at_the_marked_line("build", "src/main.c", "mismatched-extension", "widen.c")
    if "save-temps" not in flags:
        report = check("build/CMakeFiles/app.dir", "build/libshapes.a")
        [finding] = serious(report["findings"])
        assert finding["related"][0]["path"] == "build/libshapes.a(widen.c.o)"
    build("OFF")
    assert_clean("build")


@pytest.mark.parametrize("clang", [14, 19, 22])
def test_the_cmake_recipe_with_function_sections(clang, tmp_path_factory):
    tool("cmake")
    tool("make")
    shutil.copytree(CORPUS / "projects" / "cmake", ".", dirs_exist_ok=True)
    lists = Path("CMakeLists.txt")
    planted = 'mismatch" ON)\nadd_compile_options(-ffunction-sections -fdata-sections)'
    lists.write_text(lists.read_text().replace('mismatch" OFF)', planted))
    done = follow_recipe("CMake", tmp_path_factory, clang)
    assert done.returncode == 1 and "error[mismatched-extension]" in done.stdout, done.stderr
    assert_found_at_the_marked_line("build", "src/main.c", "mismatched-extension", "widen.c")


@pytest.mark.parametrize("clang", [14, 19, 22])
def test_the_make_recipe_links_an_archive(clang, tmp_path_factory):
    tool("make")
    tool(f"llvm-ar-{clang}")
    write("lib.c", "long twice(long x) { return 2 * x; }")
    write("app.c", "long twice(double);\nint main(void) { return twice(1); }")
    archive = "libx.a: lib.o\n\t$(AR) rc $@ $^\n\t$(RANLIB) $@\n"
    write("Makefile", f"RANLIB = ranlib\napp: app.o libx.a\n{archive}")
    done = follow_recipe("Make", tmp_path_factory, clang)
    assert done.returncode == 1 and "error[mismatched-signature]" in done.stdout, done.stderr


def test_the_cargo_recipe_with_the_cc_crate(tmp_path_factory):
    tool("cargo")
    tool("llvm-ar-22")
    if not any(DEBIAN_CRATES.glob("cc-*")):
        unavailable("Debian's librust-cc-dev is not installed")
    shutil.copytree(CORPUS / "projects" / "cargo", ".", dirs_exist_ok=True)
    sources = f'crates-io.replace-with = "debian"\ndebian.directory = "{DEBIAN_CRATES}"\n'
    write(".cargo/config.toml", f"[source]\n{sources}")
    manifest = Path("Cargo.toml")
    manifest.write_text(
        manifest.read_text().replace("plant = []", 'plant = []\ndefault = ["plant"]')
    )

    done = follow_recipe("Cargo", tmp_path_factory)
    assert done.returncode == 1 and "error[mismatched-byval]" in done.stdout, done.stderr
    # The program and its C half; neither the build script nor `cc`.
    assert "Checked 2 modules" in done.stdout
    assert_found_at_the_marked_line("target", "src/main.rs", "mismatched-byval", "area.c")

    # Cargo's cache still holds the faulty IR after this.
    main = Path("src/main.rs")
    main.write_text(main.read_text().replace("&Box", "Box").replace("&shape", "shape"))
    assert follow_recipe("Cargo", tmp_path_factory).returncode == 0
    assert_clean("target")
