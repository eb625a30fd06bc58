"""What attributes say of the memory that a function or a call may touch."""

from functools import cached_property, lru_cache

from attrlint.ir.model import Call
from attrlint.ir.sites import Sites
from attrlint.ir.symbols import Symbols
from attrlint.ir.text.scanner import LINE_LIMIT
from attrlint.ir.text.source import Source
from attrlint.model.signatures import MemoryLimit
from attrlint.support.regexes import regex

_EFFECT = regex(r"(?:(\w+): )?(\w+)")
# What is out of its callers' reach is, to the function itself, its own global variables.
_PRIVATE_MEMORY = ("inaccessiblemem", "errnomem")
_OLD_PRIVATE = ("inaccessiblememonly", "inaccessiblemem_or_argmemonly")
_LIMITING = ("memory", "readnone", "readonly", "argmemonly", *_OLD_PRIVATE)


def touches_nothing(attributes: dict[str, str]) -> bool:
    return "readnone" in attributes or attributes.get("memory") == "none"


def only_reads(attributes: dict[str, str]) -> bool:
    if "memory" in attributes:
        return not any("write" in access for _, access in _EFFECT.findall(attributes["memory"]))
    return "readonly" in attributes or "readnone" in attributes


def writable_memory(attributes: dict[str, str]) -> set[str]:
    """Which of `argmem` and `other` memory the attributes let a function write."""
    if "memory" in attributes:
        effects = dict(_EFFECT.findall(attributes["memory"]))
        default = effects.get("", "none")
        return {kind for kind in ("argmem", "other") if "write" in effects.get(kind, default)}
    if not attributes.keys().isdisjoint(("readonly", "readnone", "inaccessiblememonly")):
        return set()
    if not attributes.keys().isdisjoint(("argmemonly", "inaccessiblemem_or_argmemonly")):
        return {"argmem"}
    return {"argmem", "other"}


def memory_limits(attributes: dict[str, str]) -> frozenset[MemoryLimit]:
    """What the attributes say that a function does not do."""
    return _limits(tuple([(name, attributes[name]) for name in _LIMITING if name in attributes]))


@lru_cache(maxsize=1 << 10)
def _limits(stated: tuple[tuple[str, str], ...]) -> frozenset[MemoryLimit]:
    attributes = dict(stated)
    writable = writable_memory(attributes)
    if "memory" in attributes:
        effects = dict(_EFFECT.findall(attributes["memory"]))
        default = effects.get("", "none")
        reads_arguments = "read" in effects.get("argmem", default)
        has_state = any("write" in effects.get(kind, default) for kind in _PRIVATE_MEMORY)
    else:
        reads_arguments = attributes.keys().isdisjoint(("readnone", "inaccessiblememonly"))
        has_state = "readonly" not in attributes and not attributes.keys().isdisjoint(_OLD_PRIVATE)
    holds: dict[MemoryLimit, bool] = {
        "writes-no-argument": "argmem" not in writable,
        "reads-no-argument": not reads_arguments,
        "writes-no-global": "other" not in writable and not has_state,
    }
    return frozenset(limit for limit, is_stated in holds.items() if is_stated)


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
        """The memory limits of the functions that have any, by name."""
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
