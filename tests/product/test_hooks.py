"""The pre-commit hooks, run by pre-commit itself."""

import re
import shutil
import sys

import pytest
import yaml
from databases import RIGHT_USE, project
from scenes import CALLEE, CALLER, faulty, here, write  # noqa: F401
from services import MANUAL
from support import ROOT, run, run_tool

pytestmark = pytest.mark.usefixtures("here")

# Projects install several, and a hook that names no stage runs in them all.
HOOK_TYPES = ("pre-commit", "prepare-commit-msg", "commit-msg", "post-commit", "post-checkout")
HOOKS = ".pre-commit-hooks.yaml"


def git(*args, **options):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    return run_tool("git", *identity, "-c", "commit.gpgsign=false", *args, **options)


def release(folder):
    """The working tree as a repository, since pre-commit installs from a commit."""
    for name in ("attrlint", "rules"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "hatch_build.py", "README.md", "LICENSE", HOOKS):
        shutil.copy(ROOT / name, folder)
    for command in ("init", "add .", "commit -m release"):
        git(*command.split(), cwd=folder)
    return git("rev-parse", "HEAD", cwd=folder).stdout.strip()


def test_pre_commit_stops_a_bad_commit_and_passes_a_good_one(tmp_path_factory, monkeypatch):
    def commit(path, text):
        git("add", write(path, text))
        done = git("commit", "-m", "change", check=False)
        return done.returncode, re.findall(r"\.\.(Passed|Failed|\(no files)", done.stderr)

    hooks = tmp_path_factory.mktemp("hooks")
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path_factory.mktemp("cache")))
    config = yaml.safe_load(next(each for each in MANUAL if each.startswith("repos:")))
    config["repos"][0] |= {"repo": str(hooks), "rev": release(hooks)}
    git("init")
    write(".pre-commit-config.yaml", yaml.safe_dump(config))
    write("attrlint.toml", 'paths = ["ir"]\nexclude = ["vendor/"]')
    git("add", ".")
    run_tool(sys.executable, "-m", "pre_commit", "install", *(f"-t{kind}" for kind in HOOK_TYPES))

    assert commit("ir/lib.ll", CALLEE) == (0, ["Passed", "Passed"])
    assert commit("ir/app.ll", faulty()) == (1, ["Failed", "Failed"])
    # Only the staged file is passed, and it is wrong only beside the committed one.
    assert commit("ir/app.ll", CALLER) == (1, ["Passed", "Failed"])
    assert commit("ir/app.ll", CALLER.replace("zeroext", "signext")) == (0, ["Passed", "Passed"])
    assert commit("vendor/x.ll", faulty()) == (0, ["Passed", "Passed"])
    assert commit("lex.ll", "%option noyywrap\n%%\n. ;\n") == (0, ["Passed", "Passed"])
    assert git("rev-list", "--count", "HEAD").stdout == "4\n"
    assert "attrlint" not in git("checkout", "-b", "other").stderr

    config["repos"][0]["hooks"] = [{"id": "attrlint-c"}]
    git("add", write(".pre-commit-config.yaml", yaml.safe_dump(config)))
    project()
    assert commit("attrlint.toml", 'paths = ["compile_commands.json"]') == (0, ["(no files"])
    assert commit("scale.h", "long scale(long);\n") == (1, ["Failed"])
    assert commit("use.c", RIGHT_USE) == (0, ["Passed"])


def test_the_hook_passes_files_that_only_look_like_ir():
    [hook, *_] = yaml.safe_load((ROOT / HOOKS).read_text())
    files = write("lex.ll", "%{\n#include <x>\n%}\n%%\n"), write("pi.bc", "scale = 9\n4 * a(1)\n")
    done = run(*hook["entry"].split()[1:], *files)
    assert done.exit_code == 0 and "a Flex scanner: lex.ll" in done.stdout
    assert run("check", *files).exit_code == 2
    for name, text, status in (
        ("bad.ll", faulty(), 1),
        ("cut.ll", faulty()[:-4], 2),
        ("empty.ll", "", 2),
        ("cut.bc", b"BC\xc0\xde\n", 2),
    ):
        assert run(*hook["entry"].split()[1:], *files, write(name, text)).exit_code == status
