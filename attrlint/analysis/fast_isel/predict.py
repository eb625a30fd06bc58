"""Predict the fallbacks of a module, one for each site."""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from attrlint.analysis.edges import edges
from attrlint.analysis.fast_isel import operands
from attrlint.analysis.fast_isel.causes import ATTRIBUTES, Cause, attribute_cause, signature_causes
from attrlint.analysis.fast_isel.selector import module_table, possible_selectors, selector_for
from attrlint.analysis.unit import Unit, once_per_unit
from attrlint.ir.layout import DataLayout
from attrlint.ir.model import Call, Function, Instruction, Shape, Site, is_intrinsic
from attrlint.model.signatures import ABI_ATTRIBUTES
from attrlint.targets.fast_isel import FastISel, Limits

SiteKind = Literal["call", "formals", "return"]

_SCALARS = {"void", "int", "float", "ptr"}


class Fallback(NamedTuple):
    kind: SiteKind
    cause: Cause
    # The call, or the definition whose formal arguments or `ret` fall back.
    site: Site
    # The definition that holds the site.
    function: Function
    # The instruction, for a return.
    ret: Instruction | None = None

    @property
    def offset(self) -> int:
        return self.ret.offset if self.ret else self.site.offset

    @property
    def is_attribute(self) -> bool:
        return self.cause.name in ATTRIBUTES


def fallbacks(unit: Unit) -> list[Fallback]:
    """Every call, list of formal arguments and `ret` that FastISel leaves to SelectionDAG.

    They come in source order, each once; where a site has several causes, an attribute is named.
    `unit.locate(each.site, each.cause.parameter)` gives a location. Left out are intrinsics, inline
    assembly, sites of a kind that always falls back on the target, and functions that FastISel
    never sees.
    """
    found = [*attribute_fallbacks(unit), *signature_fallbacks(unit)]
    return sorted(found, key=lambda fallback: fallback.offset)


def attribute_fallbacks(unit: Unit) -> Iterator[Fallback]:
    """The fallbacks that an attribute causes. Sites without one cost next to nothing."""
    for function in unit.module.functions.values():
        if not function.shape.names.isdisjoint(ATTRIBUTES):
            yield from (
                fallback for fallback in _in_definition(unit, function) if fallback.is_attribute
            )
    groups = unit.module.calls_with(ATTRIBUTES)
    marked = (call for group in groups if not group.is_intrinsic for call in group.calls())
    yield from (fallback for fallback in _in_calls(unit, marked) if fallback.is_attribute)


def signature_fallbacks(unit: Unit) -> Iterator[Fallback]:
    """The fallbacks that no attribute causes."""
    if module_table(unit) is None:
        return
    for function in unit.module.functions.values():
        yield from (
            fallback for fallback in _in_definition(unit, function) if not fallback.is_attribute
        )
    yield from (
        fallback for fallback in _in_calls(unit, _suspects(unit)) if not fallback.is_attribute
    )


def formals_cause(unit: Unit, function: Function, selector: FastISel) -> Cause | None:
    return next(iter(_causes(unit, function.shape, selector, selector.formals)), None)


def call_cause(unit: Unit, call: Call, caller: Function, selector: FastISel) -> Cause | None:
    limits = selector.call
    # FastISel looks no further at an `invoke`, so nothing in its signature is to blame.
    if not limits.invoke and unit.module.calls.is_invoke(call):
        return Cause("invoke", "it is an `invoke`")
    shape = _with_inherited(unit, call) if limits.inherits else call.shape
    for cause in _causes(unit, shape, selector, limits):
        position = cause.parameter if cause.name == "parameter-type" else None
        if not (position and operands.is_excused_argument(unit, call, caller, position, limits)):
            return cause
    if marker := _refused_tail(unit, call, caller, limits):
        return Cause("tail", f"it is marked `{marker}`")
    if not limits.indirect and call.callee is None:
        return Cause("indirect", "it is indirect")
    # FastISel ignores `funclet`.
    if tag := next((name for name in unit.module.calls.bundles(call) if name != "funclet"), None):
        return Cause("bundle", f"it has a `{tag}` operand bundle")
    return None


def _in_definition(unit: Unit, function: Function) -> Iterator[Fallback]:
    selector = selector_for(unit, function, function.shape)
    if selector is None:
        return
    if selector.formals.handled and (cause := formals_cause(unit, function, selector)):
        yield Fallback("formals", cause, function, function)
    causes = _causes(unit, function.shape, selector, selector.ret)
    if not causes:
        return
    for ret in unit.module.bodies.of(function).returns():
        value = ret.operands[0].value if ret.operands else ""
        is_excused = operands.is_excused_constant(unit, function.shape.result, value, selector.ret)
        unexcused = (cause for cause in causes if cause.parameter != 0 or not is_excused)
        if cause := next(unexcused, None):
            yield Fallback("return", cause, function, function, ret)


def _suspects(unit: Unit) -> Iterator[Call]:
    """Every call for which `call_cause` may find one, at far less than the cost of asking it."""
    calls, inherited = unit.module.calls, _effective_shapes(unit)
    marked = calls.unusual() | calls.closing_tail_calls

    @cache
    def may_refuse(written: Shape, effective: Shape, is_indirect: bool) -> bool:
        return any(
            selector.call.refused_tails == "all"
            or (is_indirect and not selector.call.indirect)
            or _causes(
                unit, effective if selector.call.inherits else written, selector, selector.call
            )
            for selector in possible_selectors(unit, written)
            if selector.call.handled
        )

    for callee, shape, offsets in calls.groups:
        if may_refuse(shape, inherited.get((callee, shape), shape), callee is None):
            suspected: Iterable[int] = offsets
        else:
            suspected = marked.intersection(offsets)
        if suspected and not is_intrinsic(callee):
            yield from (Call(callee, shape, offset) for offset in suspected)


def _in_calls(unit: Unit, calls: Iterable[Call]) -> Iterator[Fallback]:
    # In source order, so that no body is parsed twice.
    for call in sorted(calls, key=lambda call: call.offset):
        caller = unit.module.symbols.function_at(call.offset)
        selector = caller and selector_for(unit, caller, call.shape)
        if caller and selector and selector.call.handled:
            cause = call_cause(unit, call, caller, selector)
            if cause and not unit.module.calls.is_assembly(call):
                yield Fallback("call", cause, call, caller)


def _refused_tail(unit: Unit, call: Call, caller: Function, limits: Limits) -> str:
    marker = unit.module.calls.tail_marker(call).replace("notail", "")
    if marker != "tail" or limits.refused_tails == "all":
        return marker
    if limits.refused_tails == "position" and operands.is_in_tail_position(unit, call, caller):
        return marker
    return ""


def _with_inherited(unit: Unit, call: Call) -> Shape:
    return _effective_shapes(unit).get((call.callee, call.shape), call.shape)


@once_per_unit
def _effective_shapes(unit: Unit) -> dict[tuple[str | None, Shape], Shape]:
    direct = (edge for edge in edges(unit) if edge.route == "direct")
    return {(edge.symbol, edge.written): edge.effective for edge in direct}


def _causes(unit: Unit, shape: Shape, selector: FastISel, limits: Limits) -> list[Cause]:
    """A shape's causes, attribute first, worked out once."""
    is_portable = shape.kinds <= _SCALARS and "byval" not in shape.names
    known = _portable_causes(unit.types.layout) if is_portable else _known_causes(unit)
    key = _without_hints(shape) if is_portable else shape, limits, selector.result_registers
    if (causes := known.get(key)) is None:
        first = attribute_cause(shape, limits, unit.types)
        others = signature_causes(shape, limits, selector.result_registers, unit.types)
        causes = known[key] = [first] if first else list(others)
    return causes


@lru_cache(maxsize=1 << 14)
def _without_hints(shape: Shape) -> str:
    """All of a shape that a cause depends on, which thousands of shapes have in common."""
    params = (shape.result, *shape.params)
    spelled = [(param.type.text, sorted(param.names & ABI_ATTRIBUTES)) for param in params]
    return f"{shape.convention} {shape.variadic} {spelled}"


@once_per_unit
def _known_causes(unit: Unit) -> dict[object, list[Cause]]:
    return {}


@lru_cache(maxsize=8)
def _portable_causes(layout: DataLayout) -> dict[object, list[Cause]]:
    """A shape that names no type means the same in every module with this layout."""
    return {}
