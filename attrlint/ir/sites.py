"""What a header or a call holds beyond its shape, read for the few that are asked about."""

import re
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import NamedTuple

from attrlint.ir import words
from attrlint.ir.metadata import Metadata
from attrlint.ir.model import LOCAL_LINKAGES, Call, Detail, Function, Site, Span
from attrlint.ir.symbols import Symbols
from attrlint.ir.text.instructions import at_boundary, attachments, call_attachments
from attrlint.ir.text.signatures import parse_signature
from attrlint.ir.text.source import BLANK, Source, is_portable, keyword
from attrlint.ir.text.tokens import Tokens, starts_type
from attrlint.ir.values import integer
from attrlint.model.findings import SourcePosition
from attrlint.support.errors import InputError
from attrlint.support.regexes import regex

_GROUP = regex(rf"{keyword('attributes')}{BLANK}*+(#[0-9]++){BLANK}*+={BLANK}*+{{", re.ASCII)
# After a call's arguments, as LLVM prints it: at most a group, then what can be no attribute.
_CALL_GROUP = regex(
    rf" ?(#[0-9]++|)(?=, !|\n{BLANK}*+(?:%|(?:br|call|ret|store|tail|to) |unreachable\n))"
)
_CACHED_SITES = 512
_WIDEST_RANGE = 256


class _Suffix(NamedTuple):
    """What follows a parameter list."""

    attributes: dict[str, str]
    attachments: dict[str, str]
    end: int


class Sites:
    def __init__(self, source: Source, symbols: Symbols, metadata: Metadata) -> None:
        self._source = source
        self._symbols = symbols
        self._metadata = metadata
        self._details: dict[int, Detail] = {}
        self._suffixes: dict[int, _Suffix] = {}
        self._groups: dict[str, dict[str, str]] = {}

    def detail(self, site: Site) -> Detail:
        if site.offset not in self._details:
            if len(self._details) >= _CACHED_SITES:
                self._details.clear()
            self._details[site.offset] = parse_signature(self._source, site.offset).detail
        return self._details[site.offset]

    def attributes(self, site: Site) -> dict[str, str]:
        """Function attributes, groups expanded. String attributes are named without quotes."""
        if isinstance(site, Function):
            group = site.attribute_group
        else:
            plain = _CALL_GROUP.match(self._source.text, self.detail(site).end)
            group = plain[1] if plain else None
        return self._suffix(site).attributes if group is None else self.group(group)

    def is_in_comdat(self, function: Function) -> bool:
        return "comdat" in self._suffix(function).attributes

    def is_always_inlined(self, function: Function) -> bool:
        """Whether the optimiser removes the function before a back end sees it."""
        return function.linkage in LOCAL_LINKAGES and "alwaysinline" in self.attributes(function)

    def any_function_has(self, attribute: str) -> bool:
        """Whether some declaration or definition has a keyword among its function attributes."""
        in_groups, others = self._header_attributes
        if attribute in in_groups:
            return True
        is_written = others and any(self._source.statements(re.compile(attribute), attribute))
        return bool(is_written) and any(
            attribute in self.attributes(function) for function in others
        )

    def group(self, name: str) -> dict[str, str]:
        """The attributes in one such as `#3`. LLVM takes an undefined group for an empty one."""
        if name not in self._groups:
            start = self._group_offsets.get(name)
            self._groups[name] = {} if start is None else self._read_group(start)
        return self._groups[name]

    def attachments(self, site: Site) -> dict[str, str]:
        """The attached metadata nodes by kind, such as `dbg`."""
        if isinstance(site, Call):
            return call_attachments(Tokens(self._source, self.detail(site).end))
        if site.is_definition:
            return self._suffix(site).attachments
        return attachments(Tokens(self._source, site.offset + len("declare")))

    def source_position(self, site: Site) -> SourcePosition | None:
        node = self.attachments(site).get("dbg")
        return self._metadata.position(node)[0] if node else None

    def attribute_spans(self, site: Site, position: int) -> dict[str, Span]:
        """Where each attribute of a parameter, or of the result (0), is written."""
        detail = self.detail(site)
        tokens = Tokens(
            self._source, detail.type_end(position) if position else detail.span(0).start
        )
        spans = {}
        for _ in site.shape.at(position).attrs:
            start = tokens.start
            name = tokens.attribute().name
            spans[name] = Span(start, tokens.end)
        return spans

    def bounds(self, site: Site, position: int) -> tuple[int, int] | None:
        """The least and greatest values that a `range` allows, if they are so as signed numbers."""
        if "range" not in site.shape.at(position).names:
            return None
        tokens = Tokens(self._source, self.attribute_spans(site, position)["range"].start)
        tokens.take()
        tokens.expect("(")
        half = 1 << min(max(tokens.type().number, 1), _WIDEST_RANGE) - 1
        first = integer(tokens.take())
        end = integer(tokens.take()) if tokens.accept(",") else None
        if first is None or end is None or first == end:
            return None
        least, greatest = ((bound + half) % (2 * half) - half for bound in (first, end - 1))
        return (least, greatest) if least <= greatest else None

    def body_start(self, definition: Function) -> int:
        """The offset just inside a definition's opening brace."""
        return self._suffix(definition).end + 1

    @cached_property
    def _group_offsets(self) -> dict[str, int]:
        matches = self._source.keywords(self._source.statements(_GROUP, "attributes"))
        return {match[1]: match.end() for match in matches}

    @cached_property
    def _header_attributes(self) -> tuple[set[str], list[Function]]:
        """The attributes in the groups that headers name, and the functions that must be parsed."""
        functions = self._symbols.functions.values()
        groups = {function.attribute_group for function in functions}
        others = (
            [function for function in functions if function.attribute_group is None]
            if None in groups
            else []
        )
        return set[str]().union(*map(self.group, filter(None, groups))), others

    def _read_group(self, start: int) -> dict[str, str]:
        written = self._source.text[start : self._source.text.find("}", start) + 1]
        return _shared_group(written) or _up_to_brace(Tokens(self._source, start))

    def _suffix(self, site: Site) -> _Suffix:
        if site.offset not in self._suffixes:
            self._suffixes[site.offset] = self._read_suffix(site)
        return self._suffixes[site.offset]

    def _read_suffix(self, site: Site) -> _Suffix:
        tokens = Tokens(self._source, self.detail(site).end)
        is_definition = isinstance(site, Function) and site.is_definition
        attributes: dict[str, str] = {}
        attached: dict[str, str] = {}
        while True:
            token = tokens.token
            if is_definition and token.startswith("!"):
                attached |= attachments(tokens)
            elif token in ("prefix", "prologue", "personality"):
                tokens.take()
                tokens.type()
                tokens.value()
            elif token in ("section", "partition", "gc"):
                tokens.take()
                tokens.take()
            elif token[:1] == "#" and token[1:].isdecimal():
                attributes |= self.group(tokens.take())
            elif _continues_suffix(tokens):
                _add_attribute(tokens, attributes)
            elif is_definition and token != "{":
                raise tokens.unexpected("the function's body")
            else:
                return _Suffix(attributes, attached, tokens.start)


@lru_cache(maxsize=1 << 10)
def _shared_group(written: str) -> dict[str, str]:
    """A group's attributes, read once for all modules, since a program has the same few.

    Empty if only its own module can explain it.
    """
    if is_portable(written):
        with suppress(InputError):
            return _up_to_brace(Tokens(Source(written.encode("latin-1")), 0))
    return {}


def _up_to_brace(tokens: Tokens) -> dict[str, str]:
    attributes: dict[str, str] = {}
    while tokens.token != "}":
        _add_attribute(tokens, attributes)
    return attributes


def _continues_suffix(tokens: Tokens) -> bool:
    token = tokens.token
    is_word = token[:1] == '"' or (token[:1].isalpha() and not starts_type(token))
    return is_word and token != "to" and token not in words.STATEMENTS and not at_boundary(tokens)


def _add_attribute(tokens: Tokens, attributes: dict[str, str]) -> None:
    name, value = tokens.attribute()
    attributes[name.strip('"')] = "" if value is None else str(value)
