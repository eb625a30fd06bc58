"""What functions and calls promise of a body, and which promises its own header does not make."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from attrlint.analysis.edges import edges
from attrlint.analysis.producers import Quirk, has_quirk
from attrlint.analysis.symbols import link_name
from attrlint.analysis.unit import Unit, once_per_unit
from attrlint.ir.model import LOCAL_LINKAGES, Attribute, Function, Shape, Site
from attrlint.model.findings import Location
from attrlint.model.signatures import NO_PROMISES, MemoryLimit, Promises

_NO_CAPTURE = Attribute("captures", "none")
_OF_POINTERS = ("readonly", "writeonly", "readnone", "nocapture", "captures")
_PROMISING = (*_OF_POINTERS, "dereferenceable", "returned", "noalias")


class ExternalPromises(NamedTuple):
    """What a module's declarations and definitions promise, by link name."""

    by_symbol: dict[str, Promises]


class BrokenPromise(NamedTuple):
    """Something that a body does against a promise."""

    # The parameter that the promise is about; 0 for the result and None for the whole function.
    position: int | None
    # Such as "is marked `readonly`", and "writes through it".
    promise: str
    deed: str
    at: Location
    # Whether every path does it, or else whether every call is certain to go wrong.
    is_certain: bool


class PromiseSite(NamedTuple):
    """A header or a call makes promises about a definition in its own module."""

    site: Site
    definition: Function
    promises: Promises


@lru_cache(maxsize=1 << 16)
def promises_of(shape: Shape, limits: frozenset[MemoryLimit] = frozenset()) -> Promises:
    params = [
        (n, param)
        for n, param in enumerate(shape.params, 1)
        # What is said of a `byval` pointer is said of the callee's own copy.
        if not param.names.isdisjoint(_PROMISING) and "byval" not in param.names
    ]
    promises = Promises(
        tuple((n, size) for n, param in params if (size := param.number("dereferenceable"))),
        frozenset(n for n, param in params if param.names & {"readonly", "readnone"}),
        frozenset(n for n, param in params if param.names & {"readnone", "writeonly"}),
        frozenset(
            n for n, param in params if "nocapture" in param.names or _NO_CAPTURE in param.attrs
        ),
        next((n for n, param in params if "returned" in param.names), 0),
        # As `realloc` does, such a function may give its argument a new life.
        "noalias" in shape.result.names and "allocptr" not in shape.names,
        limits,
    )
    return NO_PROMISES if promises == NO_PROMISES else promises


def promises_at(unit: Unit, site: Site) -> Promises:
    """All that a function's header, or a call, promises."""
    effects = unit.module.effects
    if isinstance(site, Function):
        return promises_of(site.shape, effects.of_functions.get(site.name, frozenset()))
    promises, unwritten = promises_of(site.shape, effects.of_call(site)), _unwritten(site.shape)
    return promises._replace(unwritten=unwritten) if unwritten else promises


def external_promises(unit: Unit) -> ExternalPromises:
    limited = unit.module.effects.of_functions
    by_symbol = {
        link_name(name, unit): promises
        for name, shape, _, linkage, _, _ in unit.module.functions.values()
        if (name in limited or not shape.names.isdisjoint(_PROMISING))
        and linkage not in LOCAL_LINKAGES
        and not name.startswith("llvm.")
        and (promises := promises_of(shape, limited.get(name, frozenset()))) is not NO_PROMISES
    }
    return ExternalPromises(by_symbol)


@once_per_unit
def defined_limits(unit: Unit) -> dict[str, frozenset[MemoryLimit]]:
    functions, limited = unit.module.functions, unit.module.effects.of_functions
    return {name: limits for name, limits in limited.items() if functions[name].is_definition}


def is_type_checked(unit: Unit) -> bool:
    """Whether what the module says of its pointers was checked by its compiler."""
    return has_quirk(unit, Quirk.CHECKS_POINTER_TYPES)


@once_per_unit
def unproved_promises(unit: Unit) -> list[PromiseSite]:
    """The promises that are left to check.

    Those about pointer parameters, and all that calls make. Where types are checked, that leaves a
    `readonly` that only the call has.
    """
    return [*([] if is_type_checked(unit) else _by_headers(unit)), *_by_calls(unit)]


def _by_headers(unit: Unit) -> Iterator[PromiseSite]:
    for function in unit.module.symbols.definitions:
        if not function.shape.names.isdisjoint(_OF_POINTERS):
            yield PromiseSite(function, function, promises_of(function.shape))


def _by_calls(unit: Unit) -> Iterator[PromiseSite]:
    trusts_types = is_type_checked(unit)
    for edge in edges(unit):
        callee, written = edge.callee, edge.written
        if trusts_types and (written is callee.shape or "readonly" not in written.names):
            continue
        if not (callee.is_definition and written.same_type(callee.shape)):
            continue
        unwritten = _unwritten(written) - _unwritten(callee.shape)
        if trusts_types:
            if unwritten:
                yield from (
                    PromiseSite(c, callee, Promises(unwritten=unwritten)) for c in edge.calls()
                )
            continue
        own = promises_of(callee.shape, defined_limits(unit).get(callee.name, frozenset()))
        for call in edge.calls():
            promises = promises_of(written, unit.module.effects.of_call(call))
            if unwritten or (promises is not NO_PROMISES and promises is not own):
                yield PromiseSite(call, callee, promises.beyond(own)._replace(unwritten=unwritten))


def _unwritten(shape: Shape) -> frozenset[int]:
    """The positions that are not written through. At a call, that holds of a `byval` copy too."""
    return frozenset(n for n, param in shape.positions() if param.names & {"readonly", "readnone"})
