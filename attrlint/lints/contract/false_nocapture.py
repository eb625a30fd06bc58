"""A function keeps or returns a pointer that it is said not to capture."""

from collections import defaultdict
from collections.abc import Iterator

from attrlint.analysis.callbacks.tracing import pointers
from attrlint.analysis.promises.broken import PromiseRequest
from attrlint.analysis.promises.stated import BrokenPromise, external_promises, unproved_promises
from attrlint.analysis.source_names import object_name
from attrlint.analysis.symbols import function_named
from attrlint.analysis.unit import Unit
from attrlint.flow import Use, every_callee, is_unavoidable, sole_source, uses
from attrlint.ir.model import Function, Operand
from attrlint.lints.breaches import Wording, report_linked, report_own
from attrlint.lints.context import Context, Help, LinkContext
from attrlint.lints.registry import link_rule, rule
from attrlint.model.signatures import Promises

_STORED_OPERANDS = (("store", 0), ("atomicrmw", 1), ("cmpxchg", 2))
_WORDING = Wording(
    "callers assume that nothing else reaches the object afterwards, and fold loads from it",
    Help(
        "remove `captures(none)` or `nocapture`",
        "do not declare that the pointer is dropped on return, as C's `noescape` attribute does",
    ),
    ("warning", "note"),
    "it may not outlast every call",
)


@rule("false-nocapture")
def in_module(context: Context) -> None:
    report_own(context, unproved_promises(context.unit), _captures, _WORDING)


@link_rule("false-nocapture", facts=[external_promises, pointers])
def across_link(context: LinkContext) -> None:
    report_linked(context, _broken, lambda promises: promises.uncaptured, _WORDING)


def _broken(unit: Unit, request: PromiseRequest) -> list[BrokenPromise]:
    return list(_captures(unit, function_named(unit, request.symbol), request.promises))


def _captures(unit: Unit, function: Function, promises: Promises) -> Iterator[BrokenPromise]:
    for position, param in enumerate(function.shape.params, 1):
        if (
            position not in promises.uncaptured
            or param.type.kind != "ptr"
            or "byval" in param.names
        ):
            continue
        flow = unit.flow.of(function)
        found = [
            (use, deed)
            for use in uses(flow, flow.parameter(position), enters=every_callee)
            if (deed := _deed(unit, use)) and use.can_run()
        ]
        if found:
            first, deed = min(found, key=lambda pair: pair[0].entry.offset)
            lasting = [use for use, _ in found if not _is_overwritten(use)]
            at = unit.locate_instruction(first.instruction, "captured here")
            is_certain = is_unavoidable(flow, lasting)
            yield BrokenPromise(position, "is said not to be captured", deed, at, is_certain)


def _deed(unit: Unit, use: Use) -> str:
    """How a use captures a pointer; empty if it does not.

    In a callee, a result or a parameter may lead no further than its caller's locals.
    """
    flow, user = use.flow, use.instruction
    if user.opcode == "ret":
        return "" if use.frames else "returns it"
    if (user.opcode, use.operand) not in _STORED_OPERANDS:
        return ""
    place = sole_source(flow, user.operands[user.opcode == "store"].value, user.offset)
    if place.symbol:
        return f"stores it in {object_name(unit, flow.function, place.value)}"
    if use.frames:
        return ""
    if param := flow.param(place.value):
        name = object_name(unit, flow.function, place.value)
        return "" if "byval" in param.names else f"stores it through {name}"
    is_loaded = place.access and flow.body.opcode(place.access.address.base) != "alloca"
    return "stores it in memory" if place.kind == "call" or is_loaded else ""


def _is_overwritten(use: Use) -> bool:
    """Whether a later store puts another value in the same place.

    A function may lend a pointer to its callees in a global, and take it back.
    """
    known = use.flow.memos[_is_overwritten]
    if not known:
        later: defaultdict[object, set[Operand]] = defaultdict(set)
        for step in reversed(use.flow.body.instructions):
            known[step.offset] = False
            if step.opcode == "store":
                place = sole_source(use.flow, step.operands[1].value)
                values = later[place.value, place.offset, place.stride]
                values.add(step.operands[0])
                known[step.offset] = len(values) > 1
    return bool(known[use.instruction.offset])
