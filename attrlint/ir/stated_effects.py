"""The memory attributes of functions and calls, for a fraction of the cost of a parse of each."""

from functools import cached_property

from attrlint.ir.effects import memory_limits
from attrlint.ir.model import Call
from attrlint.ir.sites import Sites
from attrlint.ir.symbols import Symbols
from attrlint.ir.text.scanner import LINE_LIMIT
from attrlint.ir.text.source import Source
from attrlint.model.promises import MemoryLimit
from attrlint.model.regexes import regex

Limits = frozenset[MemoryLimit]

_MAY_LIMIT = regex(r"#|memory|readnone|readonly|memonly")
# A line after which another statement starts.
_LAST_LINE = regex(r"[^\n]*+(?=\n\s*+(?:%|#dbg_|(?:store|br|ret|call|tail|invoke) ))")


class StatedEffects:
    def __init__(self, source: Source, symbols: Symbols, sites: Sites) -> None:
        self._source = source
        self._symbols = symbols
        self._sites = sites

    @cached_property
    def of_functions(self) -> dict[str, Limits]:
        """By name, for those that have any."""
        functions, sites = self._symbols.functions.values(), self._sites
        groups = {function.attribute_group for function in functions}
        limited = {
            group: limits
            for group in filter(None, groups)
            if (limits := memory_limits(sites.group(group)))
        }
        return {
            function.name: limits
            for function in functions
            if (group := function.attribute_group) is None or group in limited
            if (limits := limited[group] if group else memory_limits(sites.attributes(function)))
        }

    def of_call(self, call: Call) -> Limits:
        line = _LAST_LINE.match(self._source.text, call.offset, call.offset + LINE_LIMIT)
        if line and line[0].count("(") == line[0].count(")") > 0 and not _MAY_LIMIT.search(line[0]):
            return frozenset()
        return memory_limits(self._sites.attributes(call))
