"""Options that several commands share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from attrlint.checks.unit import TargetOptions
from attrlint.engine.options import Options

F = TypeVar("F", bound=Callable[..., Any])


def _together(*decorators: Callable[[F], F]) -> Callable[[F], F]:
    def apply(command: F) -> F:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


def format_option(*formats: str) -> Callable[[F], F]:
    """`--format`, whose default is the first, with `--output` and `--color`."""
    return _together(
        click.option("--format", "format_name", type=click.Choice(formats), default=formats[0],
                     show_default=True, help="How to write the result."),
        click.option("--output", "-o", metavar="FILE", help="Write the result to a file."),
        click.option("--color", type=click.Choice(["auto", "always", "never"]), default="auto",
                     help="When to use colour; auto honours NO_COLOR and FORCE_COLOR."),
    )  # fmt: skip


def reading_options(command: F) -> F:
    """How inputs are read. Pass the values to `options_from`."""
    return _together(
        click.option("--target", metavar="TRIPLE", help="Use this triple instead of the module's."),
        click.option("--llvm-version", type=click.IntRange(min=3), metavar="N",
                     help="The LLVM that will compile the IR. [default: clang's, else the newest]"),
        click.option("--jobs", "-j", type=click.IntRange(min=1), metavar="N",
                     help="Worker processes. [default: every core when the work is large]"),
    )(command)  # fmt: skip


def rule_options(command: F) -> F:
    """Which rules run, and on what assumptions. Pass the values to `options_from`."""
    return _together(
        click.option("--link", is_flag=True, help="Treat the inputs as one program."),
        click.option("--select", multiple=True, metavar="RULES",
                     help="Run only these: comma-separated rule ids, families or `all`."),
        click.option("--ignore", multiple=True, metavar="RULES", help="Do not run these."),
        click.option("--rules", "rule_dirs", multiple=True, metavar="DIR",
                     help="Load custom rule pages from a folder."),
        click.option("--gpu-arch", metavar="SM", help="The NVPTX architecture, such as sm_80."),
        click.option("--ptx", metavar="VERSION", help="The PTX version, such as 8.1 or 81."),
    )(command)  # fmt: skip


def options_from(values: dict[str, Any]) -> Options:
    return Options(
        select=_split(values.get("select", ())) or None,
        ignore=_split(values.get("ignore", ())),
        rule_dirs=values.get("rule_dirs", ()),
        link=values.get("link", False),
        target=TargetOptions(
            values["target"], values["llvm_version"], values.get("gpu_arch"), values.get("ptx")
        ),
        jobs=values["jobs"],
    )


def _split(lists: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name.strip() for each in lists for name in each.split(",") if name.strip())
