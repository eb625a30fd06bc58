"""Whatever the folder holds, the result is that of a run without it."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from scenes import TRIPLE, write
from support import CORPUS, check, run


@pytest.fixture(autouse=True)
def expected(cache):
    for case in sorted(CORPUS.glob("cases/*/bad"))[:12]:
        shutil.copytree(case, case.parent.name)
    return check("--link", ".", "--no-cache")


def entries(cache):
    return sorted(cache.glob("*/*/*"))


def replaced(make):
    def damage(path, other):
        path.unlink()
        make(path)

    return damage


DAMAGE = {
    "emptied": lambda path, other: path.write_bytes(b""),
    "cut": lambda path, other: path.write_bytes(path.read_bytes()[:-9]),
    "a digit changed": lambda path, other: path.write_bytes(path.read_bytes().replace(b"8", b"9")),
    "another entry": lambda path, other: path.write_bytes(other),
    "a folder": replaced(Path.mkdir),
    "a pipe": replaced(lambda path: os.mkfifo(path)),
    "a link to an endless file": replaced(lambda path: path.symlink_to("/dev/zero")),
}


@pytest.mark.parametrize("kind", DAMAGE)
def test_damaged_entries(kind, cache, expected):
    check("--link", ".")
    paths = entries(cache)
    contents = [path.read_bytes() for path in paths]
    assert len(paths) > 12
    for path, other in zip(paths, contents[1:] + contents[:1], strict=True):
        DAMAGE[kind](path, other)
    assert [check("--link", ".") for _ in range(2)] == [expected] * 2


def test_a_folder_that_cannot_be_made(tmp_path, expected):
    (tmp_path / "file").touch()
    result = run("check", "--link", "--format=json", "--cache-dir", tmp_path / "file/cache", ".")
    assert json.loads(result.stdout) | {"status": result.exit_code} == expected
    assert result.stderr == ""


def test_a_cache_among_the_inputs_is_not_one_of_them(expected):
    assert [check("--link", ".", "--cache-dir", "kept") for _ in range(2)] == [expected] * 2


def test_its_size_is_bounded_and_other_files_are_left_alone(cache, monkeypatch, tmp_path):
    monkeypatch.setenv("ATTRLINT_CACHE_MB", "1")
    check(".")
    oldest = entries(cache)
    bystanders = [folder / "notes.txt" for folder in (cache, *oldest[0].parents[:2])]
    for path in bystanders:
        path.write_text("mine")
    for number in range(300):
        (tmp_path / f"{number}.ll").write_text(f"declare void @f{number}()\n")
    check(tmp_path)
    assert len(entries(cache)) >= 300 and not any(path.exists() for path in oldest)
    check(tmp_path / "0.ll")
    assert 100 < len(entries(cache)) <= 1_000_000 // 4096 + 1
    assert all(path.read_text() == "mine" for path in bystanders)


@pytest.mark.parametrize("command", ["check", "snapshot"])
def test_a_run_that_needs_more_than_the_limit_keeps_its_entries(
    command, monkeypatch, tmp_path, parsed
):
    monkeypatch.setenv("ATTRLINT_CACHE_MB", "1")
    monkeypatch.chdir(tmp_path)
    write("attrlint.toml", '[programs.a]\npaths = ["a"]\n[programs.b]\npaths = ["b"]')
    for number in range(1000):
        write(f"{'ab'[number % 2]}/{number}.ll", f"{TRIPLE}declare void @f{number}()\n")
    arguments = [command, "--jobs=1", *(["."] if command == "snapshot" else [])]
    assert run(*arguments).exit_code == 0
    for edit in range(2):
        parsed.clear()
        write("a/0.ll", f"{TRIPLE}declare void @edit{edit}()\n")
        assert (run(*arguments).exit_code, parsed) == (0, ["a/0.ll"])


def test_only_its_owner_can_read_it(cache, monkeypatch):
    monkeypatch.setenv("ATTRLINT_CACHE_DIR", str(made := cache / "made"))
    umask = os.umask(0)
    try:
        check(".")
    finally:
        os.umask(umask)
    assert entries(made)
    assert [path for path in (made, *made.rglob("*")) if path.stat().st_mode & 0o077] == []


def test_an_open_cache_is_closed_even_by_a_run_that_only_reads_it(cache):
    check(".")
    [root] = cache.iterdir()
    for folder in (cache, root):
        folder.chmod(0o755)
    check(".")
    assert [folder.stat().st_mode & 0o777 for folder in (cache, root)] == [0o755, 0o700]


def test_a_link_in_it_is_never_written_through(cache, tmp_path, expected):
    check(".")
    (precious := tmp_path / "precious").write_text("mine")
    for path in [each for each in cache.rglob("*") if each.is_file()]:
        path.unlink()
        path.symlink_to(precious)
    check(".")
    assert (check("--link", "."), precious.read_text()) == (expected, "mine")


def test_runs_can_share_it(expected):
    command = [sys.executable, "-m", "attrlint", "check", "--link", "--format=json", "-j2", "."]
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(3)]
    results = [json.loads(each.communicate()[0]) | {"status": each.returncode} for each in runs]
    assert [*results, check("--link", ".")] == [expected] * 4
