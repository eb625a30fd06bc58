"""`attrlint rules`."""

import json
from typing import Any

import click

import attrlint
from attrlint.cli.console import emit
from attrlint.cli.options import catalogue_options, format_option
from attrlint.model.rules import Rule, Trial
from attrlint.output.wording import counted, inert_json, printable

_COLUMNS = ("id", "family", "severity", "default", "summary")


@click.command()
@catalogue_options
@click.option("--test", is_flag=True,
              help="Run the custom rules' examples, or else the built-in ones' IR.")  # fmt: skip
@format_option("text", "json")
def rules(test: bool, format_name: str, output: str | None, color: str, **values: Any) -> None:
    """List the rules, each with the highest severity that it reports."""
    project = attrlint.Project(outputs=[output or "-"], **values)
    known = list(project.rules().values())
    if not test:
        emit(_listing(known, format_name), output, color)
        return
    about_ir = [rule for rule in known if "```llvm" in rule.text]
    tested = [rule for rule in known if rule.query] or about_ir
    trials = [project.try_rule(rule.id) for rule in tested]
    emit(_outcome(trials, format_name), output, color)
    if not any(trial.examples or trial.failures for trial in trials):
        raise attrlint.UsageError("nothing was tested, since no page has a Bad or a Good example")
    raise SystemExit(int(any(trial.failures for trial in trials)))


def _listing(known: list[Rule], format_name: str) -> str:
    listed = [{key: getattr(rule, key) for key in _COLUMNS} for rule in known]
    if format_name == "json":
        return inert_json(json.dumps(listed, indent=1)) + "\n"
    from attrlint.output.tables import render_table

    rows = [rule | {"default": "on" if rule["default"] else "opt-in"} for rule in listed]
    return render_table(_COLUMNS, [list(row.values()) for row in rows])


def _outcome(trials: list[Trial], format_name: str) -> str:
    if format_name == "json":
        return inert_json(json.dumps([trial._asdict() for trial in trials], indent=1)) + "\n"
    lines = []
    for rule, examples, failures in trials:
        passed = f"{counted(examples, 'example')} passed" if examples else "has no examples"
        lines += [f"{rule}: FAILED: {failure}" for failure in failures] or [f"{rule}: {passed}"]
    return "".join(f"{printable(line)}\n" for line in lines)
