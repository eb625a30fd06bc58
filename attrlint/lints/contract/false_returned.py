"""A `returned` parameter that is not what the function returns."""

from collections.abc import Iterator

from attrlint.analysis.callbacks.tracing import pointers
from attrlint.analysis.edges import edges
from attrlint.analysis.promises.broken import PromiseRequest
from attrlint.analysis.promises.stated import BrokenPromise, external_promises
from attrlint.analysis.source_names import object_name
from attrlint.analysis.symbols import function_named
from attrlint.analysis.unit import Unit
from attrlint.flow import FunctionFlow, Source, faults, sole_source, sources, uses
from attrlint.ir.model import Function, Instruction, Shape, Site
from attrlint.ir.values import integer
from attrlint.lints.breaches import Wording, report_linked
from attrlint.lints.context import Context, Help, LinkContext
from attrlint.lints.registry import link_rule, rule
from attrlint.model.findings import Severity

_Verdict = tuple[Severity, str] | None
_UNDEFINED = ("undef", "poison")
_WORDING = Wording(
    "callers use the argument in place of the result",
    Help(
        "remove `returned`",
        "make it return that argument; the compiler takes for granted that it does",
    ),
    ("error", "warning"),
)


@rule("false-returned")
def check(context: Context) -> None:
    unit = context.unit
    if "returned" not in unit.module.attribute_names:
        return
    for function in unit.module.functions.values():
        if "returned" in function.shape.names and function.is_definition:
            _false_returned(context, function, function, None)
    for edge in edges(unit):
        callee = edge.callee
        only_on_call = "returned" in edge.written.names and "returned" not in callee.shape.names
        if only_on_call and callee.is_definition and edge.written.same_type(callee.shape):
            for call in edge.calls():
                _false_returned(context, callee, call, unit.module.sites.detail(call).operands)


@link_rule("false-returned", facts=[external_promises, pointers])
def across_link(context: LinkContext) -> None:
    report_linked(context, _broken, lambda promises: promises.returned, _WORDING)


def _broken(unit: Unit, request: PromiseRequest) -> list[BrokenPromise]:
    function, position = function_named(unit, request.symbol), request.promises.returned
    for ret, (severity, value) in _other_results(unit, function, position - 1, None):
        at = unit.locate_instruction(ret, "returned here")
        return [
            BrokenPromise(position, "is `returned`", f"returns {value}", at, severity == "error")
        ]
    return []


def _false_returned(
    context: Context, function: Function, site: Site, arguments: tuple[str, ...] | None
) -> None:
    """`arguments` are a call's, when only the call makes the promise."""
    unit = context.unit
    index = _returned_index(site.shape)
    if index is None:
        return
    for ret, (severity, value) in _other_results(unit, function, index, arguments):
        context.report(
            f"{context.subject(function.name, index + 1)} is marked `returned`, but "
            f"the function returns {value}",
            at=unit.locate(site, index + 1),
            severity=severity,
            symbol=function.name,
            parameter=index + 1,
            why=_WORDING.why,
            help=context.advice(_WORDING.help),
            related=[unit.locate_instruction(ret, "returned here")],
        )
        return


def _other_results(
    unit: Unit, function: Function, index: int, arguments: tuple[str, ...] | None
) -> Iterator[tuple[Instruction, tuple[Severity, str]]]:
    flow = unit.flow.of(function)
    if index >= len(flow.body.parameters):
        return
    passed = dict(zip(flow.body.parameters, arguments or (), strict=False))

    def judge(source: Source) -> _Verdict:
        is_same = arguments and passed.get(source.value, source.value) == arguments[index]
        if is_same and not (source.offset or source.stride):
            return None
        return _differs(unit, flow, flow.parameter(index + 1), source)

    for ret in flow.body.value_returns():
        for verdict in faults(flow, ret.operands[0].value, ret.offset, judge):
            yield ret, verdict


def _returned_index(shape: Shape) -> int | None:
    return next((n for n, param in enumerate(shape.params) if "returned" in param.names), None)


def _differs(unit: Unit, flow: FunctionFlow, promised: str, source: Source) -> _Verdict:
    """How sure it is that a source is not the promised parameter, and what it is instead."""
    value = source.value
    if value == promised:
        is_moved = source.offset and not source.stride
        return ("error", f"it plus {source.offset} bytes") if is_moved else None
    if step := flow.body.definition(value, 0, ("add", "sub", "xor", "mul", "shl")):
        first, second = (operand.value for operand in step.operands[:2])
        is_neutral = integer(second) in (None, int(step.opcode == "mul"))
        changes = not is_neutral and sole_source(flow, first)[1:4] == (promised, 0, 0)
        return ("error", f"its `{step.opcode}` with {second}") if changes else None
    if source.kind == "alloca":
        return "error", f"the local object {object_name(unit, flow.function, value)}"
    if source.kind not in ("parameter", "global", "constant") or value in _UNDEFINED:
        return None
    # Where a branch has shown two values equal, the optimiser may return either.
    if _may_be_known_equal(flow, promised, value):
        return None
    severity: Severity = "warning" if source.kind == "parameter" else "error"
    return severity, object_name(unit, flow.function, value)


def _may_be_known_equal(flow: FunctionFlow, promised: str, other: str) -> bool:
    param = flow.param(promised)
    if param and param.type.kind == "ptr":
        return any(
            source.value == other or (source.value, other) == ("0", "null")
            for use in uses(flow, promised)
            if use.instruction.opcode in ("icmp", "switch")
            for operand in use.instruction.operands
            for source in sources(flow, operand.value)
        )
    # An integer can be pinned down by any condition that is computed from it.
    return bool(param and "range" in param.names) or any(
        use.instruction.opcode in ("br", "switch", "select")
        or use.instruction.callee == "@llvm.assume"
        or not use.is_followed
        for use in uses(flow, promised, also=lambda use: [use.instruction.name])
    )
