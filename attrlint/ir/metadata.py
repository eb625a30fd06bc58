"""Metadata, read on demand: module flags, the producer, annotations and source positions."""

import posixpath
import re
from collections import defaultdict
from functools import cached_property, lru_cache
from itertools import chain

from attrlint.ir.text.source import BLANK, Source, unescape, unquote
from attrlint.ir.text.tokens import Tokens, starts_type
from attrlint.ir.values import global_name, is_expression
from attrlint.model.findings import SourcePosition
from attrlint.model.regexes import regex

_DEFINITION = regex(rf"!{BLANK}*([0-9]+){BLANK}*=")
_FIELD = regex(rf'(\w+):{BLANK}*("[^"]*"|(?:!{BLANK}*)?\w+)', re.ASCII)
_NODE_HEAD = regex(rf"{BLANK}*(?:distinct{BLANK}*)?!\w+{BLANK}*\(([^)]*)")
_NAMED = regex(rf"!([-a-zA-Z_.$\\][-\w.$\\]*+){BLANK}*=", re.ASCII)
_PRINTED = regex(r"\n!([0-9]+) =")
_SIMPLE_TUPLE = regex(r' (!\{(?:(?:![0-9]++|i32 [0-9]++|!"[^"]{0,200}+")(?:, |(?=\}))){1,64}\})')
_LONGEST_HEAD = 16
_SHORT_SEARCH = 1 << 12
_MAX_SCOPES = 64
_CACHED_NODES = 1 << 10


class Metadata:
    """A node is named by its reference, such as `!7`, or by its own text when written inline."""

    def __init__(self, source: Source, usual_start: int) -> None:
        self._source = source
        self._usual_start = usual_start
        self._by_prefix: dict[str, list[re.Match[str]]] = {}
        self._fields: dict[str, dict[str, str]] = {}

    def named(self, name: str) -> list[list[str]]:
        """The elements of each node that a name such as `llvm.ident` lists."""
        return [self.elements(node) for node in self._listed(name)]

    def elements(self, node: str) -> list[str]:
        """A tuple's elements without types: `"text"`, `@name`, `5`, or another node."""
        if not _is_reference(node):
            return _tuple(Tokens(Source(node.encode("latin-1")), 0))
        start = self._find(node)
        return [] if start is None else self._tuple_at(start)

    @cached_property
    def flags(self) -> dict[str, str]:
        """`llvm.module.flags`, with strings unquoted."""
        return {
            flag[1].strip('"'): flag[2].strip('"')
            for flag in self.named("llvm.module.flags")
            if len(flag) == 3
        }

    @cached_property
    def producers(self) -> list[str]:
        return [node[0].strip('"') for node in self.named("llvm.ident") if node]

    def is_made_by(self, compiler: str) -> bool:
        return any(compiler in producer for producer in self.producers)

    @cached_property
    def says_optimised(self) -> bool:
        """Whether there is debug info, and each of its compile units says so."""
        units = self._listed("llvm.dbg.cu")
        return bool(units) and all(self.fields(cu).get("isOptimized") == "true" for cu in units)

    @cached_property
    def has_type_aliasing(self) -> bool:
        """Whether some instruction has a `!tbaa` tag."""
        return self._source.mentions("!tbaa", 0, self._source.metadata_start)

    def position(self, node: str) -> tuple[SourcePosition | None, str]:
        """Where a `!dbg` attachment points, and the directory that a relative path starts from."""
        fields = self.fields(node)
        # A variable's attachment only pairs it with an expression.
        fields = scope = self.fields(fields["var"]) if "var" in fields else fields
        for _ in range(_MAX_SCOPES):
            if "file" in scope or "scope" not in scope:
                break
            scope = self.fields(scope["scope"])
        file = self.fields(scope.get("file", ""))
        line, column = (_small_number(fields.get(name, "")) for name in ("line", "column"))
        if not (line and file.get("filename", "").strip('"')):
            return None, ""
        path, folder = unquote(file["filename"]), unquote(file.get("directory", ""))
        return SourcePosition(posixpath.normpath(path), line, column or None), folder

    def fields(self, node: str) -> dict[str, str]:
        """Those of a debug info node. Strings are still masked, and of flags there is the first."""
        if node not in self._fields:
            if len(self._fields) >= _CACHED_NODES:
                self._fields.clear()
            self._fields[node] = self._read_fields(node)
        return self._fields[node]

    def _read_fields(self, node: str) -> dict[str, str]:
        text, start = (self._source.text, self._find(node)) if _is_reference(node) else (node, 0)
        head = None if start is None else _NODE_HEAD.match(text, start)
        return {
            key: "".join(value.split()) for key, value in _FIELD.findall(head[1] if head else "")
        }

    def _find(self, node: str) -> int | None:
        """LLVM prints nodes in order, one a line, so bisection nearly always finds one."""
        text, wanted = self._source.text, _small_number(node[1:])
        low, high = -1 if "_index" in self.__dict__ else self._first_printed, len(text)
        while low >= 0 and high - low > _SHORT_SEARCH:
            middle = (low + high) // 2
            match = _PRINTED.search(text, middle, min(high + _LONGEST_HEAD, len(text)))
            if match and match[1] == node[1:]:
                return match.end()
            if match and match.start() < high and _small_number(match[1]) < wanted:
                low = match.end()
            else:
                high = middle
        at = text.find(head := f"\n{node} =", low, high + _LONGEST_HEAD) if low >= 0 else -1
        return at + len(head) if at >= 0 else self._index.get(node[1:])

    def _offset_of(self, needle: str) -> int:
        text = self._source.text
        found = text.find(needle, self._usual_start)
        return found if found >= 0 else text.rfind(needle, 0, self._usual_start + len(needle))

    def _listed(self, name: str) -> list[str]:
        starts = self._plainly_named(name) or self._named.get(name, [])
        return [node for start in starts for node in self._tuple_at(start)]

    def _tuple_at(self, start: int) -> list[str]:
        simple = _SIMPLE_TUPLE.match(self._source.text, start)
        return list(_simple_tuple(simple[1])) if simple else _tuple(Tokens(self._source, start))

    def _plainly_named(self, name: str) -> list[int]:
        """Where a name's lists start, if it is written without escapes. LLVM joins them."""
        source, prefix = self._source, f"!{name.partition('.')[0]}"
        # One search serves all of `llvm.*`.
        if prefix not in self._by_prefix:
            matches = self._by_prefix[prefix] = list(source.statements(_NAMED, prefix))
            end = len(source.text)
            while (end := source.text.rfind(prefix, source.metadata_start, end)) >= 0:
                matches += filter(None, [_NAMED.match(source.text, end)])
        return sorted(match.end() for match in self._by_prefix[prefix] if match[1] == name)

    @cached_property
    def _named(self) -> dict[str, list[int]]:
        """The same for every name, however it is written."""
        starts = defaultdict(list)
        source = self._source
        for match in chain(
            source.statements(_NAMED), _NAMED.finditer(source.text, source.metadata_start)
        ):
            starts[unescape(match[1])].append(match.end())
        return starts

    @cached_property
    def _first_printed(self) -> int:
        return self._offset_of("\n!0 =")

    @cached_property
    def _index(self) -> dict[str, int]:
        return {match[1]: match.end() for match in _DEFINITION.finditer(self._source.text)}


def _tuple(tokens: Tokens) -> list[str]:
    tokens.accept("distinct")
    tokens.accept("metadata")
    if not (tokens.accept("!") and tokens.accept("{")):
        return []
    elements = []
    while not tokens.accept("}"):
        tokens.accept(",")
        if starts_type(tokens.token):
            tokens.type()
        value = tokens.value()
        if value.startswith('!"'):
            value = f'"{unquote(value[1:])}"'
        elif is_expression(value) and (name := global_name(value)):
            value = f'@"{name}"' if '"' in value else f"@{name}"
        elements.append(value)
    return elements


@lru_cache(maxsize=256)
def _simple_tuple(written: str) -> tuple[str, ...]:
    """The modules of a program have the same flags and producers."""
    return tuple(_tuple(Tokens(Source(written.encode("latin-1")), 0)))


def _is_reference(node: str) -> bool:
    return node[1:].isdecimal()


def _small_number(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 12 else 0
