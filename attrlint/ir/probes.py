"""Read the answers out of a probe: a module that was generated to ask a compiler about names.

A probe's function keeps the address of one name in a local variable, and returns it.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from attrlint.ir.metadata import Metadata, Node
from attrlint.ir.symbols import Symbols
from attrlint.ir.text.source import NAME, Source, unquote
from attrlint.support.regexes import regex

FUNCTION, VARIABLE, NUMBER = "attrlint_probe_", "attrlint_address", "attrlint_number_"

_HEAD = regex(r"!dbg (![0-9]+)[^\n]*\{\n")
_ATTACHED = regex(r".*!dbg (![0-9]+)")
_GLOBAL = regex(rf"@(?!llvm\.)({NAME})")
_NUMBER = regex(rf"^@{NUMBER}(\w+) = [\w ]* i[0-9]+ (-?[0-9]+)", re.MULTILINE)
_BYTES = regex(rf'^@\S*?{NUMBER}([0-9]+)_\S* = [^"\n]*?c"([^"]*)"'.encode(), re.MULTILINE)
_ESCAPE = regex(rb"\\([0-9A-F]{2}|\\)")


class Answer(NamedTuple):
    # The number in the function's name.
    question: int
    # The global whose address it took.
    symbol: str
    # The debug-info node of that address's type.
    type: str
    # The namespaces around the function.
    scope: tuple[str, ...]


class Probe:
    def __init__(self, source: Source, symbols: Symbols, nodes: Metadata) -> None:
        self.nodes = nodes
        self._text, self._data = source.text, source.data
        self._symbols = symbols

    def answers(self) -> Iterator[Answer]:
        types = dict(self._variable_types())
        for function in self._symbols.definitions:
            head = _HEAD.search(self._text, function.offset, self._symbols.limit(function))
            if head and head[1] in types:
                end = self._text.index("\n}", head.end())
                if used := _GLOBAL.search(self._text, head.end(), end):
                    node = self.nodes[head[1]]
                    question = int(node.text("name").removeprefix(FUNCTION))
                    scope = self.nodes.namespaces_around(node)
                    yield Answer(question, unquote(used[1]), types[head[1]], scope)

    def definition(self, symbol: str) -> Node | None:
        """The debug info of a function or variable that the module defines."""
        if function := self._symbols.resolve(symbol):
            head = _HEAD.search(self._text, function.offset, self._symbols.limit(function))
            return self.nodes[head[1]] if head else None
        variable = self._symbols.variable(symbol)
        attached = variable and _ATTACHED.match(self._text, variable.type_offset)
        return self.nodes[self.nodes[attached[1]].text("var")] if attached else None

    def numbers(self) -> dict[str, int]:
        """The integer globals, by what follows the prefix."""
        return {name: int(value) for name, value in _NUMBER.findall(self._text)}

    def byte_strings(self) -> dict[int, bytes]:
        """The globals that hold bytes, as rustc's do, by the number that follows the prefix."""

        def byte(escape: re.Match[bytes]) -> bytes:
            return escape[1] if len(escape[1]) == 1 else bytes([int(escape[1], 16)])

        return {int(number): _ESCAPE.sub(byte, text) for number, text in _BYTES.findall(self._data)}

    def _variable_types(self) -> Iterator[tuple[str, str]]:
        for variable in self.nodes.of_kind("DILocalVariable"):
            if variable.text("name") == VARIABLE:
                scope = variable.text("scope")
                while self.nodes[scope].kind.startswith("DILexicalBlock"):
                    scope = self.nodes[scope].text("scope")
                if self.nodes[scope].text("name").startswith(FUNCTION):
                    yield scope, variable.text("type")
