"""`attrlint explain`."""

import click

from attrlint.cli.console import emit
from attrlint.engine.rules import find_rule


@click.command()
@click.argument("rule")
def explain(rule: str) -> None:
    """Show one rule's page: what it finds, why, and examples."""
    found = find_rule(rule)
    emit(f"# {found.id}\n\n{found.summary}\n\n{found.text}\n")
