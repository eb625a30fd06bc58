"""The table of `query` fits a terminal, however long the names."""

import pytest
from support import run

NAME = "_ZN3cub6detail13static_kernelI" + "N3cub12policy_hub_tE" * 20 + "EEvv"
IR = f"declare void @{NAME}(ptr noundef byval([96 x i8]) align 8)\n"


def query(*args, ir=IR):
    return run("query", "byval", "-", *args, stdin=ir)


@pytest.mark.parametrize("columns", [80, 100, 150])
def test_it_fits_and_says_so(columns, monkeypatch):
    monkeypatch.setenv("COLUMNS", str(columns))
    done = query()
    assert max(map(len, done.stdout.splitlines())) <= columns
    assert " 96 " in done.stdout and "shortened" in done.stderr


def test_a_mangled_name_keeps_the_functions_own(monkeypatch):
    monkeypatch.setenv("COLUMNS", "120")
    assert "static_kernel" in query().stdout


def test_a_file_and_the_other_formats_keep_every_cell(tmp_path, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    assert NAME in query("--format=csv").stdout
    query("--output", tmp_path / "table.txt")
    assert NAME in (tmp_path / "table.txt").read_text()


def test_a_pipe_is_fitted_only_if_no_terminal_could_show_it(monkeypatch):
    monkeypatch.delenv("COLUMNS", raising=False)
    assert max(map(len, query().stdout.splitlines())) <= 120
    assert "n" * 70 in query(ir=IR.replace(NAME, "n" * 70)).stdout
