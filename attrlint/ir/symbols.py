"""The globals of a module: its functions, aliases, ifuncs and variables."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from attrlint.ir import words
from attrlint.ir.model import Alias, Function, IFunc, Span, Variable
from attrlint.ir.text.globals import read_variable
from attrlint.ir.text.instructions import attachments, first_terminator
from attrlint.ir.text.scanner import scan_aliases, scan_functions
from attrlint.ir.text.source import BLANK, NAME, Source, unquote
from attrlint.ir.text.tokens import Tokens, address_space_uses
from attrlint.support.regexes import regex

_USED_LISTS = ("llvm.used", "llvm.compiler.used")
_METADATA_DEPTH = 4
_GLOBAL = regex(rf"@({NAME}){BLANK}*=")
_LOCAL_UNNAMED = regex(r"local_unnamed_addr(?<=[ \t\r\n)=].{18})(?![-\w.$])")
_IFUNC = regex(rf"@({NAME}){BLANK}*={BLANK}*((?:\w+{BLANK}+){{0,5}})ifunc\b")


class Symbols:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._ordered = scan_functions(source)
        # Declarations and definitions by name, in source order.
        self.functions = {function.name: function for function in self._ordered}
        self._resolved: dict[str, Function | None] = {}
        if len(self._ordered) > len(self.functions):
            first = next(
                function
                for function in self._ordered
                if self.functions[function.name] is not function
            )
            again = self.functions[first.name]
            raise source.error(f"`@{first.name}` is declared or defined twice", again.offset)

    def __contains__(self, name: str) -> bool:
        return name in self.functions or name in self._globals

    @cached_property
    def definitions(self) -> list[Function]:
        return [function for function in self._ordered if function.is_definition]

    @cached_property
    def aliases(self) -> dict[str, Alias]:
        return scan_aliases(self._source)

    def ifuncs(self) -> Iterator[IFunc]:
        if not self._source.mentions("ifunc"):
            return
        for name, prefix in _IFUNC.findall(self._source.text):
            linkage = next((word for word in prefix.split() if word in words.LINKAGES), "external")
            yield IFunc(unquote(name), linkage, "hidden" in prefix.split())

    def resolve(self, name: str | None) -> Function | None:
        """The function that a global names, directly or through aliases."""
        if name is None or name in self.functions:
            return self.functions.get(name or "")
        chain = []
        while name in self.aliases and name not in self._resolved:
            # A cycle finds this entry, and so names nothing.
            self._resolved[name] = None
            chain.append(name)
            name = self.aliases[name].target or ""
        function = self.functions.get(name) or self._resolved.get(name)
        self._resolved.update(dict.fromkeys(chain, function))
        return function

    def function_at(self, offset: int) -> Function | None:
        """The definition whose header or body holds an offset."""
        index = bisect_right(self._offsets, offset)
        function = self._ordered[index - 1] if index else None
        return function if function and function.is_definition else None

    def variable(self, name: str) -> Variable | None:
        match = self._globals.get(name)
        return read_variable(self._source, match) if match else None

    def variables_in(self, address_space: int) -> list[Variable]:
        if not any(address_space_uses(self._source, address_space)):
            return []
        variables = map(self.variable, self._globals)
        return [
            variable
            for variable in variables
            if variable and variable.address_space == address_space
        ]

    def is_hidden(self, name: str) -> bool:
        """Whether a function or alias has `hidden` visibility."""
        tokens = Tokens(self._source, (self.functions.get(name) or self.aliases[name]).offset)
        tokens.take()
        tokens.accept("=")
        attachments(tokens)
        while tokens.token in words.LINKAGES or tokens.token.startswith("dso_"):
            tokens.take()
        return tokens.token == "hidden"

    @cached_property
    def has_local_unnamed_address(self) -> bool:
        """Whether some global is marked `local_unnamed_addr`."""
        return any(self._source.statements(_LOCAL_UNNAMED, "local_unnamed_addr"))

    @cached_property
    def address_taken(self) -> set[str]:
        """The globals that are used other than as a callee, in metadata or in `llvm.used`."""
        source, inside = self._source, "[^{}()]*+"
        for _ in range(_METADATA_DEPTH):
            inside = rf"(?>(?:[^{{}}()]++|[{{(]{inside}[}})])*)"
        node = rf"!(?:{BLANK}*\{{|[A-Z]\w*{BLANK}*\(){inside}"
        reference = re.compile(rf"{node}|@((?>{NAME}))(?!{BLANK}*[(=])")
        uses = Counter(unquote(name) for name in reference.findall(source.text) if name)
        for listing in filter(None, map(self.variable, _USED_LISTS)):
            tokens = Tokens(source, listing.type_offset)
            tokens.type()
            uses -= Counter(map(unquote, reference.findall(tokens.value())))
        return set(uses)

    def limit(self, function: Function) -> int:
        """An offset past the function's end and before the next function."""
        index = bisect_right(self._offsets, function.offset)
        return self._offsets[index] if index < len(self._offsets) else self._end

    @cached_property
    def code(self) -> Span:
        """The span from the first definition to the end of the last, with every instruction."""
        definitions = self.definitions
        if not definitions:
            return Span(0, 0)
        return Span(definitions[0].offset, self.limit(definitions[-1]))

    @cached_property
    def _end(self) -> int:
        """An offset at or past the end of the last function, if possible before the metadata."""
        text, last = self._source.text, self._ordered[-1]
        if last.is_definition and (
            inside := first_terminator(self._source, last.offset, len(text))
        ):
            end = text.find("\n}", inside) + len("\n}")
            opened = text.count("{", last.offset, end)
            if opened and text.count("}", last.offset, end) == opened:
                return end
        return len(text)

    @cached_property
    def _globals(self) -> dict[str, re.Match[str]]:
        return {unquote(match[1]): match for match in _GLOBAL.finditer(self._source.text)}

    @cached_property
    def _offsets(self) -> list[int]:
        return [function.offset for function in self._ordered]
