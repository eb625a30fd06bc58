"""The command line. Each command is a module, imported only when it runs."""

from importlib import import_module
from typing import Any

import click

from attrlint.cli.compiler_flags import with_clang_args
from attrlint.cli.console import complain
from attrlint.support.errors import InputError, UsageError

COMMANDS = ("check", "bindings", "lower", "query", "report", "snapshot", "diff", "rules", "explain")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"attrlint.cli.{cmd_name}"), cmd_name)
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        return name, command, with_clang_args(command, rest) if command else rest

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (UsageError, InputError) as error:
            complain(error)
            ctx.exit(2)
        except KeyboardInterrupt:
            ctx.exit(130)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="attrlint", prog_name="attrlint")
def cli() -> None:
    """Lint and query the parameter attributes of LLVM IR."""
