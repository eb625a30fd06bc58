"""A local or global that is smaller than what its parameter says it points to."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from attrlint.abi.libc import prototypes
from attrlint.analysis.calls.linked import differing_calls
from attrlint.analysis.calls.places import SiteRequest, calls_to, places
from attrlint.analysis.promises.broken import differing_promises
from attrlint.analysis.promises.stated import external_promises, is_type_checked
from attrlint.analysis.source_names import object_name, source_names
from attrlint.analysis.symbols import locate_variable
from attrlint.analysis.unit import Unit
from attrlint.flow import Source, faults
from attrlint.ir.model import REPLACEABLE_LINKAGES, Call, Instruction, Param, Type, Variable
from attrlint.ir.values import integer
from attrlint.link.rounds import Link
from attrlint.link.table import Pair
from attrlint.lints.context import Context, LinkContext, Reporter
from attrlint.lints.registry import link_rule, rule
from attrlint.model.findings import Location
from attrlint.model.names import SourceNames, is_mangled, subject
from attrlint.model.signatures import Signature

_CONSEQUENCES = {
    "sret": "the callee writes its result past the end of the object",
    "byval": "the copy reads past the end of the object",
    "dereferenceable": "the callee may access all of them, even where its source does not",
    "dereferenceable_or_null": "the callee may access all of them",
}
_BY_ADDRESS = "the target passes it by address, and the callee reads past the end of the object"


class _Need(NamedTuple):
    position: int
    # Empty for a header's struct.
    attribute: str
    size: int


class _Shortfall(NamedTuple):
    at: Location
    object: str
    # The bytes from the pointer to the object's end.
    size: int
    origin: Location


class _Question(NamedTuple):
    symbol: str
    call: Signature
    need: _Need


@rule("undersized-object")
def in_module(context: Context) -> None:
    unit, module = context.unit, context.unit.module
    if module.attribute_names.isdisjoint(_CONSEQUENCES):
        return
    trusts_types = is_type_checked(unit)
    for group in module.calls_with(_CONSEQUENCES):
        name, shape, _ = group
        # Within C++ or Rust, the object and the attribute come from one type, and the optimiser
        # works out the C library's from a length.
        is_own = trusts_types and (name is None or name in prototypes() or is_mangled(name))
        if is_own or group.is_intrinsic:
            continue
        callee = module.functions.get(name or "")
        params = shape.params_with(callee.shape if callee else None)
        for need in filter(None, (_need(unit, *numbered) for numbered in enumerate(params, 1))):
            is_stated = callee and callee.shape.same_type(shape) and need.position <= shape.fixed
            for call in group.calls():
                if found := _shortfall(unit, call, need):
                    related = (
                        [unit.locate_callee(callee, need.position)] if callee and is_stated else []
                    )
                    _report(
                        context, name, source_names(unit, name, need.position), need, found, related
                    )


@link_rule("undersized-object", facts=[external_promises])
def across_link(context: LinkContext) -> None:
    for (symbol, user, definer, _), call, need in _needs_of_definitions(context.link):
        for shortfall in user.ask(_shortfalls, _Question(symbol, call, need)):
            for place in places(definer, SiteRequest(symbol, need.position)):
                _report(context, symbol, place.names, need, shortfall, [place.location])


def _needs_of_definitions(link: Link) -> Iterator[tuple[Pair, Signature, _Need]]:
    """What definitions need beyond what callers know. Two stated sizes are a mismatch instead."""
    for pair, declared, defined in differing_promises(link):
        promise = "" if pair.is_with_header else "dereferenceable"
        for (position, size), call in product(defined.extents, pair.user.calls(pair.symbol)):
            is_plain = position <= len(call.params) and not call.params[position - 1].pointee
            if is_plain and size > dict(declared.extents).get(position, 1):
                yield pair, call, _Need(position, promise, size)
    for pair, call, definition in differing_calls(link):
        if len(definition.params) == len(call.params):
            for position, (sent, read) in enumerate(
                zip(call.params, definition.params, strict=True), 1
            ):
                if read.pointee and read.pointee.size and not sent.pointee:
                    for attribute in read.attrs & _CONSEQUENCES.keys():
                        yield pair, call, _Need(position, attribute, read.pointee.size)


def _shortfalls(unit: Unit, question: _Question) -> list[_Shortfall]:
    calls = calls_to(unit, question.symbol, question.call)
    return [found for call in calls if (found := _shortfall(unit, call, question.need))]


def _need(unit: Unit, position: int, param: Param) -> _Need | None:
    """The greatest that a call and its callee state. Any object but an empty one has a byte."""
    if param.names.isdisjoint(_CONSEQUENCES):
        return None
    needs = [
        _Need(position, name, value if isinstance(value, int) else unit.types.size(pointee) or 0)
        for name, value in param.attrs
        if name in _CONSEQUENCES
        and (pointee := value if isinstance(value, Type) else param.pointee or param.type)
    ]
    return max((need for need in needs if need.size > 1), key=lambda e: e.size, default=None)


def _shortfall(unit: Unit, call: Call, need: _Need) -> _Shortfall | None:
    flow = unit.flow.at(call.offset)
    if flow is None or call.shape.at(need.position).type.kind != "ptr":
        return None

    def judge(source: Source) -> _Shortfall | None:
        local = flow.body.definition(source.value) if source.kind == "alloca" else None
        variable = unit.module.variables.get(source.symbol or "")
        size, offset = _size(unit, local or variable), source.offset
        # A pointer to an object's end may stand for another object, or for none.
        if not size or source.stride or not 0 <= offset < size < offset + need.size:
            return None
        origin = unit.locate_instruction(local, "allocated here") if local else None
        origin = origin or (variable and locate_variable(unit, variable))
        assert origin is not None
        name = object_name(unit, flow.function, source.value)
        name += f" from byte {offset}" if offset else ""
        return _Shortfall(unit.locate(call, need.position), name, size - offset, origin)

    return next(iter(faults(flow, flow.operand(call, need.position), call.offset, judge)), None)


def _size(unit: Unit, stored: Instruction | Variable | None) -> int | None:
    """The bytes of an `alloca`, or of a variable that no other definition can replace."""
    if isinstance(stored, Instruction):
        count = integer(stored.operands[0].value) if stored.operands else 1
        return count and (element := unit.types.size(stored.types[0])) and element * count
    is_final = stored and stored.linkage not in REPLACEABLE_LINKAGES
    return unit.types.size(stored.type) if stored and is_final else None


def _report(
    context: Reporter,
    symbol: str | None,
    names: SourceNames,
    need: _Need,
    found: _Shortfall,
    related: list[Location],
) -> None:
    stated = f"`{need.attribute}` for" if need.attribute else "a struct of"
    context.report(
        f"{subject(symbol, need.position, names)} is {stated} {need.size} bytes, but "
        f"{found.object} has {found.size}",
        at=found.at,
        severity="error" if need.attribute in ("sret", "byval") else "warning",
        symbol=symbol,
        parameter=need.position,
        why=_CONSEQUENCES.get(need.attribute, _BY_ADDRESS),
        help="give the object the type that the callee has for it",
        related=[*related, found.origin],
        topic=f"size of parameter {need.position}",
    )
