"""`attrlint explain`."""

from typing import Any

import click

import attrlint
from attrlint.cli.console import emit
from attrlint.cli.options import catalogue_options
from attrlint.output.wording import printable


@click.command()
@click.argument("rule")
@catalogue_options
def explain(rule: str, **values: Any) -> None:
    """Show one rule's page: what it finds, why, and examples."""
    found = attrlint.Project(**values).rule(rule)
    page = f"# {found.id}\n\n{found.summary}\n\n{found.text}".expandtabs(4)
    emit("".join(f"{printable(line)}\n" for line in page.split("\n")))
