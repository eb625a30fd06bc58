"""A `noalias` result that some other pointer already reaches."""

from attrlint.analysis.callbacks.tracing import pointers
from attrlint.analysis.promises.broken import PromiseRequest
from attrlint.analysis.promises.stated import BrokenPromise, external_promises
from attrlint.analysis.source_names import object_name
from attrlint.analysis.symbols import function_named
from attrlint.analysis.unit import Unit
from attrlint.flow import FunctionFlow, Source, sources
from attrlint.ir.model import Function, Instruction
from attrlint.lints.breaches import Wording, report_linked
from attrlint.lints.context import Context, Help, LinkContext
from attrlint.lints.registry import link_rule, rule
from attrlint.model.findings import Severity

_WORDING = Wording(
    "callers assume that no other pointer reaches it, and fold their loads",
    Help(
        "remove `noalias` from the result",
        "do not declare it an allocator, as C's `malloc` attribute does",
    ),
    ("error", "warning"),
)


@rule("false-noalias-result")
def check(context: Context) -> None:
    unit = context.unit
    for function in unit.module.functions.values():
        if not (function.is_definition and "noalias" in function.shape.result.names):
            continue
        for ret, severity, value in _old_results(unit, function):
            context.report(
                f"{context.quoted(function.name)} marks its result `noalias`, but returns {value}",
                at=unit.locate(function, 0),
                severity=severity,
                symbol=function.name,
                parameter=0,
                why=_WORDING.why,
                help=context.advice(_WORDING.help),
                related=[unit.locate_instruction(ret, "returned here")],
            )
            break


@link_rule("false-noalias-result", facts=[external_promises, pointers])
def across_link(context: LinkContext) -> None:
    report_linked(context, _broken, lambda promises: promises.is_fresh, _WORDING)


def _broken(unit: Unit, request: PromiseRequest) -> list[BrokenPromise]:
    """An allocator is declared so however it finds its memory, so a computed address is fine."""
    function = function_named(unit, request.symbol)
    for ret, severity, value in _old_results(unit, function):
        if severity == "error" and "realloc" not in request.symbol:
            at = unit.locate_instruction(ret, "returned here")
            return [BrokenPromise(0, "is `noalias`", f"returns {value}", at, True)]
    return []


def _old_results(unit: Unit, function: Function) -> list[tuple[Instruction, Severity, str]]:
    """Each `ret` that can give memory which is not fresh, the gravest first."""
    flow = unit.flow.of(function)
    found = [
        (ret, *verdict)
        for ret in flow.body.value_returns()
        for source in sources(flow, ret.operands[0].value, ret.offset)
        if (verdict := _reachable_otherwise(unit, flow, source)) and flow.blocks.can_run(ret.offset)
    ]
    return sorted(found, key=lambda result: ("error", "warning", "note").index(result[1]))


def _reachable_otherwise(
    unit: Unit, flow: FunctionFlow, source: Source
) -> tuple[Severity, str] | None:
    """How grave it is to return a source, and its name.

    An allocator may carve up a pool, so a computed offset into a writable one is only a note.
    """
    param = flow.param(source.value)
    variable = unit.module.variables.get(source.symbol or "")
    # Nothing writes to a constant, so no alias of it can be observed.
    if variable and not variable.is_constant:
        name = object_name(unit, flow.function, source.value)
        if source.stride:
            return "note", f"an address inside {name}"
        return "error", f"the global {name}"
    if param is None or param.type.kind != "ptr":
        return None
    # The caller only lends what is `readonly`, and gives away what is just `noalias`.
    is_lent = "readonly" in param.names and "allocptr" not in param.names
    if "noalias" in param.names and not is_lent:
        return None
    name = object_name(unit, flow.function, source.value)
    if not (source.offset or source.stride):
        return "error", name
    if is_lent:
        return "error", f"an address inside {name}, which is `readonly`"
    return "note", f"an address inside {name}"
