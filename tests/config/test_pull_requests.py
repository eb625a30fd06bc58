"""Nothing in a checkout makes attrlint quote or change a file outside it."""

from pathlib import Path

import pytest
from scenes import CALLEE, CALLER, faulty, write
from support import check, run

SECRET = "dummy_secret"
PAGE = f'+++\nquery = "true"\nmessage = "{SECRET}"\n+++\n'


@pytest.fixture(autouse=True)
def checkout(tmp_path, monkeypatch):
    write(tmp_path / "checkout/.git/config", f"{SECRET}\n")
    monkeypatch.chdir(tmp_path / "checkout")
    write("lib.ll", CALLEE)
    write("../out/token", f"{SECRET}\n")
    write(f"../out/{SECRET}.ll", faulty(SECRET))
    write("../out/rule.md", PAGE)
    write("../out/baseline.json", f'{{"version": 2, "{SECRET}": 1}}')
    write("../out/settings.toml", f"{SECRET} = 1")


def assert_refused(*command):
    done = run(*command)
    assert done.exit_code == 2 and "outside the checkout" in done.stderr
    assert SECRET not in done.stdout + done.stderr


@pytest.mark.parametrize("command", ["check", "check --diff", "report --format=html"])
@pytest.mark.parametrize(
    "setting",
    [
        'paths = ["../out/token"]',
        'paths = ["../out"]',
        'paths = ["../out/*"]',
        'paths = ["ABSOLUTE/token"]',
        'paths = ["door/token"]',
        'paths = ["do*/*.ll"]',
        'paths = [".git/config"]',
        '[programs.x]\npaths = ["../out/token"]',
        'rules = ["../out"]',
        'rules = ["door/rule.md"]',
        'baseline = "../out/baseline.json"',
        'baseline = "door/baseline.json"',
    ],
)
def test_no_key_leads_outside(command, setting):
    Path("door").symlink_to("../out")
    write("attrlint.toml", setting.replace("ABSOLUTE", str(Path("../out").resolve())))
    assert_refused(*command.split())


@pytest.mark.parametrize(
    ("link", "target", "setting"),
    [
        ("in/a.ll", "token", ""),
        ("in/a.ll", "token", 'paths = ["in"]'),
        ("in/a.md", "rule.md", 'rules = ["in"]'),
        ("in/b.json", "baseline.json", 'baseline = "in/b.json"'),
        ("attrlint.toml", "settings.toml", None),
    ],
)
def test_no_link_leads_outside(link, target, setting):
    Path("in").mkdir()
    Path(link).symlink_to(Path("../out", target).resolve())
    if setting is not None:
        write("attrlint.toml", setting)
    assert_refused("check")


@pytest.mark.parametrize("command", ["check", "query true", "snapshot", "diff lib.ll"])
def test_nor_does_a_link_in_a_named_folder(command):
    Path("a.ll").symlink_to("../out/token")
    assert_refused(*command.split(), ".")


def test_a_link_to_another_kind_of_file_is_only_skipped():
    Path("result").symlink_to(f"../out/{SECRET}.ll")
    report = check()
    assert report["status"] == 0 and [each["path"] for each in report["skipped"]] == ["result"]


def test_fix_changes_no_file_that_only_the_configuration_names():
    write("attrlint.toml", 'paths = ["../out"]')
    assert_refused("check", "--fix")
    assert Path(f"../out/{SECRET}.ll").read_text() == faulty(SECRET)


def test_the_command_line_may_name_anything():
    write("../build/lib.ll", CALLEE)
    write("../build/main.ll", CALLER)
    write("../rules/rule.md", PAGE)
    Path("link.ll").symlink_to("../build/main.ll")
    program = '[programs.x]\npaths = ["../build"]'
    write("attrlint.toml", f'rules = ["../rules"]\nbaseline = "../none.json"\n{program}')
    for paths in (["../build"], ["link.ll", "../build/lib.ll"], [".", "../build"]):
        report = check(*paths, "--rules=../rules", "--no-baseline", "--select=abi")
        assert (report["status"], report["errors"]) == (1, [])


def test_a_configuration_in_a_subfolder_reaches_the_whole_checkout():
    write("main.ll", CALLER)
    assert check("--config", write("ci/lint.toml", 'paths = ["../*.ll"]'))["status"] == 1
