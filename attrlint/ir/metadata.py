"""Metadata, read on demand: module flags, the compiler, annotations and debug-info nodes."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import chain, takewhile
from typing import NamedTuple

from attrlint.ir.text.source import BLANK, Source, unescape, unquote
from attrlint.ir.text.tokens import Tokens, starts_type
from attrlint.ir.values import global_name, is_expression
from attrlint.model.findings import SourcePosition
from attrlint.support.regexes import regex

_DEFINITION = regex(rf"!{BLANK}*([0-9]+){BLANK}*=")
_KIND = rf"{BLANK}*(?:distinct{BLANK}*)?!(\w+){BLANK}*\("
_NODE_KIND = regex(_KIND, re.ASCII)
# Masking has hidden the punctuation in strings. A field may hold one inline node or tuple.
_INLINE = r"\([^()]*+\)|\{[^{}]*+\}"
_NODE = regex(rf"{_KIND}((?>(?:[^(){{}}]++|{_INLINE})*))", re.ASCII)
_FIELD = regex(rf"(\w+):((?>(?:[^,(){{}}]++|{_INLINE})*))", re.ASCII)
_AROUND_SIGNS = regex(rf"(?<![^!|]){BLANK}+|(?<!{BLANK}){BLANK}++(?![^|])")
# rustc and numba call themselves clang in debug info, for the sake of debuggers.
_POSING_AS_CLANG = regex(r"clang (?:LLVM )?\((.*)\)")
_NAMED = regex(rf"!([-a-zA-Z_.$\\][-\w.$\\]*+){BLANK}*=", re.ASCII)
_PRINTED = regex(r"\n!([0-9]+) =")
_SIMPLE_TUPLE = regex(r' (!\{(?:(?:![0-9]++|i32 [0-9]++|!"[^"]{0,200}+")(?:, |(?=\}))){1,64}\})')
_ALIASING_TYPE = regex(r'!\{\s*!("[^"]*")\s*,\s*![0-9]+\s*,\s*i64\b')
_LONGEST_HEAD = 16
_SHORT_SEARCH = 1 << 12
_CACHED_NODES = 1 << 10


class Node(NamedTuple):
    """A debug-info node. `kind` is such as `DIBasicType`; it is empty for a tuple or `null`."""

    kind: str
    fields: dict[str, str]

    def text(self, field: str) -> str:
        """A string without its quotes, a keyword or a reference; empty if there is none."""
        value = self.fields.get(field, "null")
        return "" if value == "null" else unquote(value)

    def number(self, field: str) -> int:
        return _number(self.fields.get(field, ""))

    def signed_number(self, field: str) -> int:
        text = self.fields.get(field, "")
        return -_number(text[1:]) if text.startswith("-") else _number(text)

    def has_flag(self, flag: str) -> bool:
        return flag in self.fields.get("flags", "").split("|")


class Metadata:
    """A node is named by its reference, such as `!7`, or by its own text when written inline."""

    def __init__(self, source: Source, usual_start: int) -> None:
        self._source = source
        self._usual_start = usual_start
        self._by_prefix: dict[str, list[re.Match[str]]] = {}
        self._nodes: dict[str, Node] = {}

    def __getitem__(self, reference: str) -> Node:
        if reference not in self._nodes:
            if len(self._nodes) >= _CACHED_NODES:
                self._nodes.clear()
            self._nodes[reference] = self._read_node(reference)
        return self._nodes[reference]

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
        """The names in `llvm.ident`."""
        return [node[0].strip('"') for node in self.named("llvm.ident") if node]

    @cached_property
    def compilers(self) -> list[str]:
        """Every compiler that the module shows, in `llvm.ident`, debug info or its file name."""
        names = list(self.producers)
        for unit in self.compile_units:
            posing = _POSING_AS_CLANG.fullmatch(unit.text("producer"))
            names.append(posing[1] if posing else unit.text("producer"))
        # Without debug info, this is the only sign of flang 19.
        if not names and self._source.setting("source_filename") == "FIRModule":
            names.append("flang")
        return list(dict.fromkeys(filter(None, names)))

    @cached_property
    def says_optimised(self) -> bool:
        """Whether there is debug info, and each of its compile units says so."""
        units = self.compile_units
        return bool(units) and all(unit.text("isOptimized") == "true" for unit in units)

    @cached_property
    def compile_units(self) -> list[Node]:
        """The compile units; none if the debug info states no version, as LLVM drops it."""
        has_debug_info = "Debug Info Version" in self.flags
        return [self[unit] for unit in self._listed("llvm.dbg.cu")] if has_debug_info else []

    @cached_property
    def has_type_aliasing(self) -> bool:
        """Whether some instruction has a `!tbaa` tag."""
        return self._source.mentions("!tbaa", 0, self._source.metadata_start)

    def aliasing_type_names(self) -> list[str]:
        """The names of the types that `!tbaa` tags can refer to: structs, and scalars too."""
        if not self.has_type_aliasing:
            return []
        source = self._source
        return list(map(unquote, _ALIASING_TYPE.findall(source.text, source.metadata_start)))

    def position(self, reference: str) -> tuple[SourcePosition | None, str]:
        """Where a `!dbg` attachment points, and the directory that a relative path starts from."""
        node = self[reference]
        # A variable's attachment only pairs it with an expression.
        if node.text("var"):
            node = self[node.text("var")]
        files = (scope.text("file") for scope in (node, *self.scopes_around(node)))
        file = self[next(filter(None, files), "")]
        if not (node.number("line") and file.text("filename")):
            return None, ""
        path = posixpath.normpath(file.text("filename"))
        position = SourcePosition(path, node.number("line"), node.number("column") or None)
        return position, file.text("directory")

    def scopes_around(self, node: Node) -> Iterator[Node]:
        """The scopes that hold a node, from the inside out."""
        seen = {""}
        while (reference := node.text("scope")) not in seen:
            seen.add(reference)
            node = self[reference]
            yield node

    def namespaces_around(self, node: Node) -> tuple[str, ...]:
        """The names of the namespaces that hold a node, from the outside in."""
        scopes = takewhile(lambda scope: scope.kind == "DINamespace", self.scopes_around(node))
        return tuple(scope.text("name") for scope in scopes)[::-1]

    def references_in(self, reference: str) -> list[str]:
        """The elements of a tuple of nodes, with `null` as an empty string."""
        return ["" if element == "null" else element for element in self.elements(reference)]

    def nodes_in(self, reference: str) -> list[Node]:
        return [self[element] for element in self.elements(reference)]

    def of_kind(self, kind: str) -> Iterator[Node]:
        """Every numbered node of one kind, such as `DILocalVariable`."""
        for number, start in self._index.items():
            head = _NODE_KIND.match(self._source.text, start)
            if head and head[1] == kind:
                yield self[f"!{number}"]

    def _read_node(self, reference: str) -> Node:
        if not _is_reference(reference):
            head = _NODE.match(reference)
        else:
            start = self._find(reference)
            head = None if start is None else _NODE.match(self._source.text, start)
        if head is None:
            return Node("", {})
        fields = _FIELD.findall(head[2])
        return Node(head[1], {name: _AROUND_SIGNS.sub("", value) for name, value in fields})

    def _find(self, node: str) -> int | None:
        """Where a node's definition starts. LLVM prints them in order, so bisection comes first."""
        text, wanted = self._source.text, _number(node[1:])
        low, high = -1 if "_index" in self.__dict__ else self._first_printed, len(text)
        while low >= 0 and high - low > _SHORT_SEARCH:
            middle = (low + high) // 2
            match = _PRINTED.search(text, middle, min(high + _LONGEST_HEAD, len(text)))
            if match and match[1] == node[1:]:
                return match.end()
            if match and match.start() < high and _number(match[1]) < wanted:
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
        """Where each name's lists start, however the name is written."""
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
    """A tuple's elements, read once, since a program's modules share flags and producers."""
    return tuple(_tuple(Tokens(Source(written.encode("latin-1")), 0)))


def _is_reference(node: str) -> bool:
    return node[1:].isdecimal()


def _number(text: str) -> int:
    """A field's value, which has at most 64 bits; 0 for anything else."""
    return int(text) if text.isdecimal() and len(text) <= 20 else 0
