"""`attrlint rules`."""

import json

import click

from attrlint.cli.console import emit
from attrlint.cli.options import format_option
from attrlint.engine.rules import catalogue

_COLUMNS = ("id", "family", "severity", "default", "summary")


@click.command()
@format_option("text", "json")
def rules(format_name: str, output: str | None, color: str) -> None:
    """List the rules, each with the highest severity that it reports."""
    listed = [{key: getattr(rule, key) for key in _COLUMNS} for rule in catalogue().values()]
    if format_name == "json":
        emit(json.dumps(listed, indent=1) + "\n", output)
        return
    from tabulate import tabulate

    rows = [rule | {"default": "on" if rule["default"] else "opt-in"} for rule in listed]
    emit(tabulate(rows, headers="keys", disable_numparse=True) + "\n", output, color)
