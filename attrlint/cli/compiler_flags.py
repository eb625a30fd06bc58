"""Accept a C compiler's flags among a command's own, as `pkg-config --cflags` prints them."""

import shlex
from collections.abc import Iterator, Sequence

import click

# Those that are followed by a value, which may also be joined to them.
_WITH_VALUE = (
    "-isystem",
    "-idirafter",
    "-iquote",
    "-include",
    "-isysroot",
    "--sysroot",
    "-U",
    "-F",
)
_PREFIXES = (*_WITH_VALUE, "-pthread", "-std=", "-W", "-f", "-m", "-O")


def with_clang_args(command: click.Command, arguments: Sequence[str]) -> list[str]:
    """The arguments, with each such flag as a `--clang-arg`, if the command runs clang."""
    options = [param for param in command.params if isinstance(param, click.Option)]
    with_value = {name for option in options if not option.is_flag for name in option.opts}
    if "--clang-arg" not in with_value:
        return list(arguments)
    names = {name for option in options for name in option.opts}
    return list(_translated(iter(arguments), names, with_value))


def _translated(arguments: Iterator[str], names: set[str], with_value: set[str]) -> Iterator[str]:
    for argument in arguments:
        if argument == "--":
            yield from (argument, *arguments)
        elif argument in with_value or argument in _WITH_VALUE:
            value = next(arguments, None)
            if argument not in with_value:
                yield from (f"--clang-arg={word}" for word in (argument, value) if word)
            elif argument == "--clang-arg" and value:
                yield from (f"--clang-arg={flag}" for flag in _flags_in(value))
            else:
                yield from (argument,) if value is None else (argument, value)
        elif argument.startswith(("-I", *_PREFIXES)) and _flags_in(argument) != [argument]:
            yield from _translated(iter(_flags_in(argument)), names, with_value)
        # `-fix` is a slip for `--fix`, which is for click to refuse.
        elif argument.startswith(_PREFIXES) and f"-{argument.partition('=')[0]}" not in names:
            yield f"--clang-arg={argument}"
        else:
            yield argument


def _flags_in(argument: str) -> list[str]:
    """The flags in an argument: several, if they were pasted within quotes.

    One flag's value may have spaces too.
    """
    if not (argument.startswith("-") and (" -" in argument or argument.endswith(" "))):
        return [argument]
    try:
        return shlex.split(argument)
    except ValueError:
        return [argument]
