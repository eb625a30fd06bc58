"""Options that several commands share. Each is passed on as the API's keyword of its name."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import click

from attrlint.model.findings import SEVERITIES

Names = tuple[str, ...]
F = TypeVar("F", bound=Callable[..., Any])


def together(*decorators: Callable[[F], F]) -> Callable[[F], F]:
    def apply(command: F) -> F:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


def single_option(*names: str, **settings: Any) -> Callable[[F], F]:
    """An option that a user may expect to repeat. Click would keep only its last value."""
    return click.option(*names, multiple=True, callback=_only_value, **settings)


def format_option(*formats: str) -> Callable[[F], F]:
    """`--format`, whose default is the first, with `--output` and `--color`."""
    return together(
        click.option("--format", "format_name", type=click.Choice(formats), default=formats[0],
                     show_default=True, help="How to write the result."),
        single_option("--output", "-o", metavar="FILE", help="Write the result to a file."),
        click.option("--color", type=click.Choice(["auto", "always", "never"]), default="auto",
                     help="When to use colour; auto honours NO_COLOR and FORCE_COLOR."),
    )  # fmt: skip


def reading_options(command: F) -> F:
    """How inputs are read, for one target."""
    return together(
        single_option("--target", metavar="TRIPLE", help="Use this triple, not the module's."),
        _running_options,
    )(command)  # fmt: skip


def _running_options(command: F) -> F:
    return together(
        single_option("--llvm-version", type=click.IntRange(min=3), metavar="N",
                      help="The LLVM that compiles the IR. [default: clang's, else the newest]"),
        click.option("--jobs", "-j", type=click.IntRange(min=1), metavar="N",
                     help="Cores to use. [default: every core when the work is large]"),
        cache_options,
    )(command)  # fmt: skip


def cache_options(command: F) -> F:
    return together(
        click.option("--cache-dir", "cache", metavar="DIR", callback=_cache,
                     help="Keep results here between runs. [default: your cache folder]"),
        click.option("--no-cache", is_flag=True, is_eager=True, expose_value=False,
                     callback=_remember, help="Neither read nor write the cache."),
    )(command)  # fmt: skip


def rule_folders_option(command: F) -> F:
    return click.option("--rules", multiple=True, metavar="DIR",
                        help="Load custom rule pages from a folder.")(command)  # fmt: skip


def header_options(command: F) -> F:
    """The C headers to compare with, and the compiler that reads them."""
    return together(
        click.option("--header", "headers", multiple=True, metavar="HEADER",
                     help="A C header: a path, or a name on the include path."),
        click.option("-D", "--define", "defines", multiple=True, metavar="NAME[=VALUE]",
                     help="Define a macro for the headers."),
        compiler_options,
    )(command)  # fmt: skip


def compiler_options(command: F) -> F:
    """How clang is run."""
    return together(
        click.option("-I", "--include-dir", "include_dirs", multiple=True, metavar="DIR",
                     help="Look for headers in this folder, and allow its files to be read."),
        click.option("--clang", metavar="PATH",
                     help="The compiler for headers and compilation databases. "
                          "[default: clang, else the newest clang-N]"),
        click.option("--clang-arg", "clang_args", multiple=True, metavar="FLAG",
                     help="Pass a flag to clang."),
        click.option("--tool-timeout", type=click.IntRange(1, 1_000_000), metavar="SECONDS",
                     help="The limit on each run of a compiler. "
                          "[default: 60; for a unit of a database, 300; for Rust, 1800]"),
    )(command)  # fmt: skip


def selection_options(command: F) -> F:
    return together(
        click.option("--select", multiple=True, metavar="RULES", callback=_selection,
                     help="Run only these: comma-separated rule ids, families or `all`."),
        click.option("--ignore", multiple=True, metavar="RULES", callback=as_names,
                     help="Do not run these."),
    )(command)  # fmt: skip


def rule_options(command: F) -> F:
    """Which rules run, and on what assumptions."""
    return together(
        click.option("--link/--no-link", default=None,
                     help="Link all the inputs, or none. "
                          "[default: all but lit tests, and each configured program apart]"),
        header_options,
        selection_options,
        rule_folders_option,
        single_option("--gpu-arch", metavar="SM",
                      help="The NVPTX architecture, such as sm_80."),
        single_option("--ptx", metavar="VERSION",
                      help="The PTX version, such as 8.1 or 81."),
    )(command)  # fmt: skip


def config_options(command: F) -> F:
    """Which configuration applies."""
    return together(
        single_option("--config", metavar="FILE",
                      help="Use this file. [default: the nearest attrlint.toml or pyproject.toml]"),
        click.option("--isolated", is_flag=True, help="Use no configuration file."),
    )(command)  # fmt: skip


def catalogue_options(command: F) -> F:
    """Where custom rules come from."""
    return rule_folders_option(config_options(command))


def project_options(command: F) -> F:
    """Everything that decides what `check` finds."""
    return together(
        rule_options,
        click.option("--target", multiple=True, metavar="TRIPLE",
                     help="Use this triple, not the module's; repeat it to check for several."),
        _running_options,
        config_options,
        click.option("--program", "programs", multiple=True, metavar="NAME",
                     help="Check only this program of the configuration."),
        click.option("--exclude", multiple=True, metavar="PATTERN",
                     help="Leave out files in folders that match a gitignore pattern."),
        click.option("--force-exclude", is_flag=True,
                     help="Apply excludes to named paths too, and skip Flex and bc sources."),
        click.option("--stdin-filename", metavar="NAME", help="The name of standard input."),
        baseline_options,
    )(command)  # fmt: skip


def baseline_options(command: F) -> F:
    """Which findings fail the run."""
    return together(
        single_option("--baseline", metavar="FILE", help="Report only findings not in this file."),
        click.option("--no-baseline", is_flag=True, help="Ignore the configuration's baseline."),
        click.option("--fail-on", type=click.Choice(SEVERITIES),
                     help="The least severity that gives status 1. [default: warning]"),
    )(command)  # fmt: skip


class _TypedPath(str):
    """A path as typed. The API must not take it for IR text, and `pathlib` would respell it."""

    def __fspath__(self) -> str:
        return str(self)


def as_paths(_context: click.Context, _argument: click.Parameter, given: Any) -> Any:
    return _TypedPath(given) if isinstance(given, str) else tuple(map(_TypedPath, given))


def as_names(_context: click.Context, _option: click.Parameter, lists: Sequence[str]) -> Names:
    """The names given to an option that repeats and takes comma-separated names."""
    return tuple(name.strip() for listed in lists for name in listed.split(",") if name.strip())


def _only_value(_context: click.Context, _option: click.Parameter, values: Sequence[Any]) -> Any:
    # A wrapper's `--output -` only spells out the default.
    distinct = [value for value in dict.fromkeys(values) if value != "-"] or values
    if len(set(distinct)) > 1:
        given = " and ".join(map(str, distinct))
        raise click.BadParameter(f"it takes one value, but got {given}; run once for each")
    return distinct[0] if distinct else None


def _remember(context: click.Context, option: click.Parameter, value: bool) -> None:
    context.meta[f"attrlint.{option.name}"] = value


def _cache(context: click.Context, _option: click.Parameter, folder: str | None) -> bool | str:
    return False if context.meta["attrlint.no_cache"] else folder or True


def _selection(
    context: click.Context, option: click.Parameter, lists: Sequence[str]
) -> Names | None:
    return as_names(context, option, lists) if lists else None
