"""Describe what users can rely on, in terms that any version of attrlint can answer in.

`written/` has a folder for each release, which never changes. To make one, copy `project/` and
`with-headers/` side by side, and run this file in `project/` with the release's Python. It fills
`../written`.
"""

import inspect
import json
import re
from contextlib import chdir
from pathlib import Path

import click
from click.testing import CliRunner

import attrlint
from attrlint.cli import cli

HERE = Path(__file__).resolve().parent
WRITTEN = Path("../written")
CASES = HERE.parent.parent / "corpus" / "cases"

COMMANDS = [
    "check --no-baseline --format json",
    "check --no-baseline --format sarif",
    "check --no-baseline --format gitlab",
    "check --format json",
    "check --isolated build/vendor --format json",
    "report --no-baseline --format json",
    "query byval build/app --format json",
    "query byval build/app --count-by symbol --format json",
    "diff build/app/lib.ll next.ll --format json",
    "diff last.ll next.ll --format json",
    "diff last.ll next.ll --strict --format json",
    "rules --format json",
]
SNAPSHOTS = {
    "lib.json": "build/app/lib.ll",
    "main.json": "build/app/main.ll",
    "exports.json": "build/app --exports-only",
    "last.json": "last.ll",
    "kernel.json": "build/gpu",
}
# The runs in `with-headers/`, by the name of their baseline.
HEADER_RUNS = {"headers.json": "check", "bindings.json": "bindings ffi.rs"}
# Named tuples show these, but the manual never did.
INTERNAL_FIELDS = re.compile(r"\.(provisional|contested|offset|underline|formerly)\b")


def run(*args):
    return CliRunner().invoke(cli, [str(arg) for arg in args], catch_exceptions=False)


def flags():
    """A line for each command, flag and choice."""
    context = click.Context(cli)
    for name in cli.list_commands(context):
        for param in cli.get_command(context, name).params:
            if isinstance(param, click.Option):
                for flag in (*param.opts, *param.secondary_opts):
                    yield f"{name} {flag}{'' if param.is_flag else ' VALUE'}"


def choices():
    """The formats and other words that flags take."""
    context = click.Context(cli)
    for name in cli.list_commands(context):
        for param in cli.get_command(context, name).params:
            for choice in getattr(param.type, "choices", ()):
                yield f"{name} {param.opts[-1]} {choice}"


def rules():
    for rule in json.loads(run("rules", "--isolated", "--format=json").stdout):
        yield f"{rule['id']} in {rule['family']}{', by default' * rule['default']}"


def signatures():
    """A line for each parameter: its default, and its position if it can be given by one."""
    owners = {name: getattr(attrlint, name) for name in attrlint.__all__}
    owners |= {
        f"{name}.exit_status": owner.exit_status
        for name, owner in owners.items()
        if hasattr(owner, "exit_status")
    }
    for name, owner in owners.items():
        yield name
        if inspect.isfunction(owner) or owner is attrlint.InputError:
            for position, param in enumerate(inspect.signature(owner).parameters.values()):
                shown = param.replace(annotation=param.empty)
                if param.kind is param.KEYWORD_ONLY:
                    yield f"{name}({shown})"
                elif param.kind is not param.VAR_KEYWORD:
                    yield f"{name}({shown}) at {position}"


def result_fields():
    """Every attribute that leads from a result to its parts."""
    sources = ["build/app/lib.ll", "build/app/main.ll"]
    results = [
        attrlint.check(*sources, link=True),
        attrlint.query("byval", *sources),
        attrlint.diff([sources[0], "last.ll"], "next.ll"),
    ]
    for result in results:
        paths = _paths(result, type(result).__name__)
        yield from (path for path in paths if not INTERNAL_FIELDS.search(path))


def json_keys():
    """Each key's path and the type of its value, and each command's status."""
    for command in COMMANDS:
        done = run(*command.split())
        yield f"{command}: status {done.exit_code}"
        yield from _paths(json.loads(done.stdout), f"{command}: ")


def _paths(value, path):
    if hasattr(value, "_fields") or isinstance(value, dict):
        for key, item in (value if isinstance(value, dict) else value._asdict()).items():
            yield from _paths(item, f"{path}.{key}")
    elif isinstance(value, list | tuple):
        yield f"{path}: list"
        for item in value:
            yield from _paths(item, f"{path}[]")
    elif value is not None:
        yield f"{path}: {type(value).__name__}"


def verdicts(*args):
    """What `check` finds, without the wording."""
    findings = json.loads(run("check", "--format=json", *args).stdout)["findings"]
    keys = ("rule", "severity", "symbol", "parameter", "function", "line")
    return [[each[key] for key in keys] for each in findings]


PROMISES = (flags, choices, rules, signatures, result_fields, json_keys)


def _record():
    WRITTEN.mkdir(exist_ok=True)
    assert run("check", "--write-baseline", WRITTEN / "baseline.json").exit_code == 0
    for name, args in SNAPSHOTS.items():
        assert run("snapshot", *args.split(), "-o", WRITTEN / name).exit_code == 0
    for promise in PROMISES:
        lines = "".join(f"{line}\n" for line in sorted(set(promise())))
        (WRITTEN / f"{promise.__name__}.txt").write_text(lines)
    if "bindings" in cli.list_commands(click.Context(cli)):
        with chdir("../with-headers"):
            for name, command in HEADER_RUNS.items():
                run(*command.split(), "--write-baseline", WRITTEN / name)
    cases = {}
    for folder in sorted(CASES.glob("*/bad")):
        baseline = WRITTEN / "case.tmp"
        run("check", "--isolated", "--link", folder, "--write-baseline", baseline)
        snapshot = json.loads(attrlint.snapshot(folder))
        cases[folder.parent.name] = json.loads(baseline.read_text()), snapshot
        baseline.unlink()
    for name, rows in (("cases", cases.items()), ("findings", verdicts("--no-baseline"))):
        (WRITTEN / f"{name}.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows))


if __name__ == "__main__":
    _record()
