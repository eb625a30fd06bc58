"""Symbols as people read them."""

from functools import lru_cache
from typing import Literal, NamedTuple

from attrlint.support.regexes import regex

_MANGLED = regex(r"\x01?(?:_?_Z|_?_R[A-Z0-9]|\?|_D[0-9]|_Q[A-Z]|_?\$[sS])")
_LONGEST_DEMANGLED = 4096
_LONGEST_SHOWN = 80
_ABI_TAG = regex(r"\[abi:\w*\]")
_BRACKET = regex(r"operator(?:[<>]=?>?|<<=?|>>=?|->|\(\))(?![<>=])|->|[<(\[>)\]]")

# What an IR parameter is in the source. result: the address for the result.
Role = Literal["whole", "part", "hidden", "result"]


class SourceNames(NamedTuple):
    """What debug info calls a function and one of its parameters; empty where it is silent."""

    function: str = ""
    parameter: str = ""
    type: str = ""
    role: Role = "whole"


NO_NAMES = SourceNames()


def is_mangled(symbol: str) -> bool:
    return _MANGLED.match(symbol) is not None


def demangle(symbol: str) -> str:
    """The C++, Rust or Swift name of a symbol; any other symbol unchanged."""
    if not is_mangled(symbol) or len(symbol) > _LONGEST_DEMANGLED:
        return symbol
    try:
        from multi_demangle import demangle_symbol
    except ImportError:
        # It is not installed where it has no wheel.
        return symbol
    return str(demangle_symbol(symbol.removeprefix("\x01")))


def shortened(name: str) -> str:
    """Short enough for a message: without the innermost brackets' contents, or else the middle."""
    for depth in (3, 2, 1, 0):
        if len(name) > _LONGEST_SHOWN:
            name = _elided(name, depth)
    half = _LONGEST_SHOWN // 2
    return name if len(name) <= _LONGEST_SHOWN else f"{name[: half - 3]}...{name[-half:]}"


@lru_cache(maxsize=1 << 10)
def shown_name(symbol: str, in_source: str = "") -> str:
    """`in_source` is the name in the debug info, which lacks the scope that a demangled one has."""
    name = _ABI_TAG.sub("", demangle(symbol))
    # The two spell a template's arguments differently.
    is_demangled = name != symbol and in_source.partition("<")[0] in name
    return shortened(in_source if in_source and not is_demangled else name)


def quoted(symbol: str | None, names: SourceNames = NO_NAMES) -> str:
    """How a message refers to a function."""
    return "the callee" if symbol is None else f"`{shown_name(symbol, names.function)}`"


def parameter_name(position: int, names: SourceNames = NO_NAMES) -> str:
    """How a message refers to a parameter of a function that it has named. 0 is the result."""
    if not position:
        return "the result"
    named = f"parameter `{shortened(names.parameter)}`" if names.parameter else ""
    match names.role:
        case "result":
            return "the hidden result pointer"
        case "hidden":
            return f"the hidden {named or f'parameter {position}'}"
        case "part" if named:
            return f"part of {named}"
    return named or f"parameter {position}"


def subject(symbol: str | None, position: int | None, names: SourceNames = NO_NAMES) -> str:
    """A function, or one of its parameters, as a message names it."""
    function = quoted(symbol, names)
    return f"{parameter_name(position, names)} of {function}" if position else function


def _elided(name: str, deepest: int) -> str:
    """With `...` for the contents of brackets that are inside so many others."""
    pieces, depth, kept_from = [], 0, 0
    for match in _BRACKET.finditer(name):
        if match[0] in ("<", "(", "["):
            depth += 1
            if depth == deepest + 1:
                opened = match.end()
        elif match[0] in (">", ")", "]") and depth:
            if depth == deepest + 1 and match.start() - opened > len("..."):
                pieces += [name[kept_from:opened], "..."]
                kept_from = match.start()
            depth -= 1
    return "".join(pieces) + name[kept_from:]
