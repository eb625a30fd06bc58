"""The global variables of a module, found without a search of its whole text."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import chain

from attrlint.ir.mentions import Mentions
from attrlint.ir.model import LOCAL_LINKAGES, Span, Variable
from attrlint.ir.text.source import BLANK, NAME, Source, unquote
from attrlint.ir.text.tokens import Tokens
from attrlint.ir.text.variable_heads import read_variable
from attrlint.model.regexes import regex

_GLOBAL = regex(rf"@({NAME}){BLANK}*=")
# Most globals are clang's string literals, which are passed over.
_NOT_A_STRING = regex(rf'@(?!\.str|__func__)([-a-zA-Z0-9_.$]++|"[^"]*"){BLANK}*+=')
_STRING = regex(rf"@((?:\.str|__func__)[-a-zA-Z0-9_.$]*+){BLANK}*+=")
# One that is followed by `=` or `(` belongs to another statement.
_NEXT_GLOBAL = regex(rf"@(?!\.str|__func__)(?>{NAME}){BLANK}*+(?P<other>[=(])?")
_ADDRESS = regex(r"@|inttoptr")


class Variables:
    def __init__(self, source: Source, code: Span, mentions: Mentions) -> None:
        self._source = source
        self._code = code
        self._mentions = mentions
        self._read: dict[str, Variable | None] = {}

    def get(self, name: str) -> Variable | None:
        if name not in self._read:
            match = self._names.get(name)
            if match is None and name.startswith((".str", "__func__")):
                match = self._strings.get(name)
            self._read[name] = match and read_variable(self._source, match)
        return self._read[name]

    def external(self) -> Iterator[Variable]:
        """The variables that a linker sees, so not LLVM's own, such as `llvm.used`."""
        text = self._source.text
        for name, match in self._names.items():
            is_local = text.startswith((" private ", " internal "), match.end())
            if not (is_local or name.startswith("llvm.") or name.isdecimal()):
                variable = self.get(name)
                if variable and variable.linkage not in LOCAL_LINKAGES:
                    yield variable

    def with_addresses(self) -> Iterator[Variable]:
        """Those whose initialiser names a global, string literals and LLVM's own lists aside."""
        for name, match in self._names.items():
            following = _NEXT_GLOBAL.search(self._source.text, match.end())
            is_named = following and not following["other"] and not name.startswith("llvm.")
            if is_named and (variable := self.get(name)) and variable.has_initialiser:
                yield variable

    @cached_property
    def _names(self) -> dict[str, re.Match[str]]:
        """Where each global is defined. Between the functions, the mentions tell."""
        text, (start, end) = self._source.text, self._code
        around = chain(
            _NOT_A_STRING.finditer(text, 0, start),
            _NOT_A_STRING.finditer(text, end, self._source.metadata_start),
        )
        found = {unquote(match[1]): match for match in around}
        for name in sorted(self._mentions.by_name.keys() - found.keys()):
            for offset in self._mentions.by_name[name]:
                if match := _GLOBAL.match(text, offset):
                    found[name] = match
        return found

    @cached_property
    def _strings(self) -> dict[str, re.Match[str]]:
        return {match[1]: match for match in self._source.statements(_STRING)}

    def debug(self, variable: Variable) -> str:
        """A variable's `!dbg` attachment, or empty."""
        tokens = Tokens(self._source, variable.type_offset)
        tokens.type()
        if variable.has_initialiser:
            tokens.value()
        while tokens.accept(","):
            if tokens.token.startswith("!"):
                kind, node = tokens.take(), tokens.value()
                if kind == "!dbg":
                    return node
            elif tokens.attribute().name in ("section", "partition", "code_model"):
                tokens.take()
        return ""

    def holds_no_address(self, variable: Variable) -> bool:
        """Whether it has an initialiser, made of plain numbers."""
        tokens = Tokens(self._source, variable.type_offset)
        tokens.type()
        return variable.has_initialiser and not _ADDRESS.search(tokens.value())
