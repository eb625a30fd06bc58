"""What debug info says of a function and of its parameters in the source."""

from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from attrlint.ir.body import Body
from attrlint.ir.metadata import Metadata
from attrlint.ir.model import Function
from attrlint.ir.sites import Sites
from attrlint.ir.text.source import BLANK, NAME, Source, canonical
from attrlint.ir.text.tokens import Tokens
from attrlint.support.regexes import regex

# A record, or before LLVM 19 a call of an intrinsic.
_RECORD = regex(rf"(?:#dbg_|@llvm\.dbg\.)(?:declare|value|assign|addr){BLANK}*(?=\()")
_LOCAL = regex(rf"(%{NAME}){BLANK}*,")
_NODE = regex(rf"!{BLANK}*([0-9]+)")
_QUALIFIERS = ("DW_TAG_const_type", "DW_TAG_volatile_type")


class SourceParameter(NamedTuple):
    # From 1, in the source.
    number: int
    name: str
    # Empty for a type without a name, such as a pointer's.
    type: str
    # The compiler added it, as it does `this`.
    is_artificial: bool
    # The value is only a piece of it.
    is_fragment: bool


class DebugInfo:
    def __init__(self, source: Source, metadata: Metadata, sites: Sites) -> None:
        self._source = source
        self._metadata = metadata
        self._sites = sites

    @cached_property
    def is_present(self) -> bool:
        return "Debug Info Version" in self._metadata.flags

    def name(self, function: Function) -> str:
        return self._metadata[self._subprogram(function)].text("name")

    def has_subprogram(self, function: Function) -> bool:
        return bool(self._subprogram(function))

    def parameter_count(self, function: Function) -> int | None:
        """How many parameters a function has in the source; None where only lines were recorded."""
        types = self._types(function)
        # A last `null` stands for `...`.
        return sum(reference != "null" for reference in types[1:]) if types else None

    def result_type(self, function: Function) -> str:
        return next((_type_name(self._metadata, result) for result in self._types(function)), "")

    def described(self, function: Function, body: Body) -> "Described":
        """Which of a definition's values and stack slots hold its variables."""
        records = defaultdict(list)
        for match in _RECORD.finditer(self._source.text, body.start, body.limit):
            tokens = Tokens(self._source, match.end())
            tokens.skip_group()
            text = self._source.text[match.end() : tokens.end]
            if variable := _NODE.search(text):
                for value in _LOCAL.findall(text):
                    record = f"!{variable[1]}", "DW_OP_LLVM_fragment" in text
                    records[canonical(value)].append(record)
        return Described(self._metadata, self._subprogram(function), records)

    def _types(self, function: Function) -> list[str]:
        """The type nodes of a function's result, then of its parameters."""
        metadata = self._metadata
        types = metadata[metadata[self._subprogram(function)].text("type")].text("types")
        return metadata.elements(types) if types else []

    def _subprogram(self, function: Function) -> str:
        return self._sites.attachments(function).get("dbg", "") if self.is_present else ""


class Described:
    def __init__(
        self, metadata: Metadata, subprogram: str, records: dict[str, list[tuple[str, bool]]]
    ) -> None:
        self._metadata = metadata
        self._subprogram = subprogram
        self._records = records

    def parameter(self, value: str) -> SourceParameter | None:
        """The source parameter that a value holds. Those of inlined functions do not count."""
        for reference, is_fragment in dict.fromkeys(self._records.get(value, ())):
            variable = self._metadata[reference]
            if variable.number("arg") and variable.text("scope") == self._subprogram:
                return SourceParameter(
                    variable.number("arg"),
                    variable.text("name"),
                    _type_name(self._metadata, variable.text("type")),
                    variable.has_flag("DIFlagArtificial"),
                    is_fragment,
                )
        return None

    def variable(self, value: str) -> str:
        """The name of the variable, if there is just one, that a stack slot holds."""
        nodes = {node for node, _ in self._records.get(value, ())}
        names = {self._metadata[node].text("name") for node in nodes}
        return names.pop() if len(names) == 1 else ""


def _type_name(metadata: Metadata, reference: str) -> str:
    """The name of a type, less `const` and `volatile`."""
    node = metadata[reference]
    for _ in _QUALIFIERS:
        if node.text("tag") in _QUALIFIERS:
            node = metadata[node.text("baseType")]
    return node.text("name")
