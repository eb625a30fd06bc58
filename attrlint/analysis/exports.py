"""What a module exports, and all else that a snapshot and a diff need to know about it."""

from collections.abc import Iterator

from attrlint.analysis.edges import edges, function_signature, is_result_used
from attrlint.analysis.gpu.kernels import is_kernel
from attrlint.analysis.symbols import exported_variables, external_symbols, interface_of, link_name
from attrlint.analysis.unit import Unit, once_per_unit
from attrlint.ir.model import LOCAL_LINKAGES, IFunc
from attrlint.model.interfaces import Definition, Interface
from attrlint.targets import Target

# Every user holds its own copy, so an optimiser is free to drop this one.
DISCARDABLE_LINKAGES = frozenset({"linkonce", "linkonce_odr", "available_externally"})


def is_hidden(unit: Unit, symbol: str) -> bool:
    return unit.module.symbols.is_hidden(symbol)


def external_ifuncs(unit: Unit) -> list[IFunc]:
    return [ifunc for ifunc in unit.module.symbols.ifuncs() if ifunc.linkage not in LOCAL_LINKAGES]


def hides_by_default(target: Target | None) -> bool:
    """Whether clang marks every function `hidden`, so that the mark tells nothing."""
    return target is not None and target.hidden_by_default


@once_per_unit
def exported_functions(unit: Unit) -> frozenset[str]:
    """The definitions that are exported under their own name or an alias, and those aliases."""
    return frozenset(
        name
        for symbol, linkage, function in external_symbols(unit)
        if function.is_definition and linkage not in DISCARDABLE_LINKAGES
        if hides_by_default(unit.target) or not is_hidden(unit, symbol)
        for name in (symbol, function.name)
    )


def full_interface_of(unit: Unit) -> Interface:
    interface = interface_of(unit)
    with_results = {
        symbol
        for symbol, calls in interface.calls.items()
        if any(call.result.parts for call in calls)
    }
    return interface._replace(
        exports=(*_exports(unit), *exported_variables(unit)),
        ignored_results=frozenset(with_results - _read_results(unit)),
        producers=frozenset(unit.module.metadata.producers),
    )


def _exports(unit: Unit) -> Iterator[Definition]:
    for name, linkage, function in external_symbols(unit):
        if function.is_definition and linkage != "available_externally" and not name.isdecimal():
            signature, kernel = function_signature(unit, function), is_kernel(unit, function)
            hidden = is_hidden(unit, name)
            yield Definition(link_name(name, unit), signature, linkage, hidden, kernel)
    for name, linkage, hidden in external_ifuncs(unit):
        yield Definition(link_name(name, unit), None, linkage, hidden)


def _read_results(unit: Unit) -> set[str]:
    """The link names of the functions whose result some call goes on to use."""
    return {
        link_name(edge.symbol, unit)
        for edge in edges(unit)
        if edge.written.result.type.kind != "void"
        and any(is_result_used(unit, call) for call in edge.calls())
    }
