"""The external ABI of a whole build: its modules' interfaces, merged for each platform."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import NamedTuple, TypeVar

from attrlint.model.interfaces import Definition, Interface, Platform, Storage
from attrlint.model.signatures import Signature


class Use(NamedTuple):
    """The calls to a symbol that the linker resolves, from the modules that declare it one way."""

    symbol: str
    declared: Signature
    calls: tuple[Signature, ...]
    ignores_result: bool = False


class VariableUse(NamedTuple):
    """A variable that the linker resolves, as some modules declare it."""

    symbol: str
    declared: Storage


class Section(NamedTuple):
    platform: Platform
    producers: frozenset[str]
    definitions: tuple[Definition, ...]
    uses: tuple[Use, ...]
    variable_uses: tuple[VariableUse, ...] = ()


# An export that stands for the variables, if any, that a snapshot of version 1 left out.
UNLISTED_VARIABLES = Definition("", None, "unlisted")

Snapshot = list[Section]
Entry = TypeVar("Entry", Definition, Use, VariableUse)


def sections_of(interfaces: Iterable[Interface]) -> Snapshot:
    """One section a platform, without the uses that its own definitions settle."""
    groups = defaultdict(list)
    for interface in interfaces:
        groups[interface.platform].append(interface)
    order = sorted(groups, key=lambda key: (key.triple, key.abi, key.llvm or 0))
    return [_merge(platform, groups[platform]) for platform in order]


def interfaces_of(section: Section) -> Iterator[Interface]:
    """Interfaces that hold a section. As in a module, none has a symbol twice."""
    defined, used = (
        _layers(section.definitions),
        (_layers(section.uses), _layers(section.variable_uses)),
    )
    layers = [
        *((layer, None, None) for layer in defined),
        *((None, *layers) for layers in zip_longest(*used)),
    ]
    for definitions, uses, variable_uses in layers:
        definitions, uses = definitions or [], uses or []
        yield Interface(
            section.platform,
            definitions={
                export.symbol: export.signature for export in definitions if export.signature
            },
            weak=frozenset(export.symbol for export in definitions if export.linkage != "external"),
            declarations={use.symbol: use.declared for use in uses},
            calls={use.symbol: use.calls for use in uses},
            variables={export.symbol: export.storage for export in definitions if export.storage},
            variable_declarations=dict(variable_uses or ()),
            exports=tuple(definitions),
            ignored_results=frozenset(use.symbol for use in uses if use.ignores_result),
            producers=section.producers,
        )


def _merge(platform: Platform, interfaces: list[Interface]) -> Section:
    definitions = dict.fromkeys(export for interface in interfaces for export in interface.exports)
    final = {
        (export.symbol, export.signature) for export in definitions if export.linkage == "external"
    }
    uses: dict[tuple[str, Signature], Use] = {}
    for use in (use for interface in interfaces for use in _uses(interface)):
        key = use.symbol, use.declared
        is_complete = not (use.declared.is_unprototyped or use.declared.vector_bits)
        if not (is_complete and key in final):
            known = uses.get(key, use)
            calls = tuple(dict.fromkeys(known.calls + use.calls))
            uses[key] = Use(*key, calls, known.ignores_result and use.ignores_result)
    producers = frozenset().union(*(interface.producers for interface in interfaces))
    return Section(
        platform,
        producers,
        tuple(definitions),
        tuple(uses.values()),
        tuple(_variable_uses(interfaces, definitions)),
    )


def _variable_uses(
    interfaces: list[Interface], definitions: Iterable[Definition]
) -> Iterator[VariableUse]:
    final = {
        (export.symbol, export.storage) for export in definitions if export.linkage == "external"
    }
    declared = (use for interface in interfaces for use in interface.variable_declarations.items())
    return (VariableUse(*use) for use in dict.fromkeys(declared) if use not in final)


def _uses(interface: Interface) -> Iterator[Use]:
    for symbol, calls in interface.calls.items():
        declared = interface.declarations.get(symbol) or interface.definitions[symbol]
        yield Use(symbol, declared, calls, symbol in interface.ignored_results)


def _layers(entries: Iterable[Entry]) -> list[list[Entry]]:
    """The first entry of each symbol, then the second, and so on; one layer at least."""
    by_symbol = defaultdict(list)
    for entry in entries:
        by_symbol[entry.symbol].append(entry)
    layers: list[list[Entry]] = [[]]
    for variants in by_symbol.values():
        layers += ([] for _ in range(len(variants) - len(layers)))
        for layer, entry in zip(layers, variants, strict=False):
            layer.append(entry)
    return layers
