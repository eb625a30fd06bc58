"""Null that reaches a `nonnull` parameter or result."""

from attrlint.analysis.calls.evidence import is_never_read
from attrlint.analysis.promises.undefined import calls_passing, copies_of
from attrlint.ir.model import Call, Function
from attrlint.lints.context import Context, Help
from attrlint.lints.registry import rule
from attrlint.model.findings import Location, Severity

_HELP = Help(
    "remove `nonnull`, or supply a valid pointer",
    "supply a valid pointer, or declare one that may be null",
)
_WHY: dict[Severity, str] = {
    "error": "with `noundef` this is undefined, and the optimiser may delete the path",
    "warning": "the value becomes poison, and tests against null are folded away",
    "note": "the value becomes poison, which is harmless while the callee never reads it",
}


@rule("null-to-nonnull")
def check_null_arguments(context: Context) -> None:
    """Null on only some paths is left alone: real code has such paths that never run."""
    unit = context.unit
    if "nonnull" not in unit.module.attribute_names:
        return
    for group, position, _ in calls_passing(unit, "null"):
        callee = unit.module.functions.get(group.callee or "")
        if "nonnull" in group.shape.names or (callee and "nonnull" in callee.shape.names):
            names = group.shape.params_with(callee.shape if callee else None)[position - 1].names
            if "nonnull" in names:
                for call in group.calls():
                    _null_argument(context, call, position, "noundef" in names, callee)


@rule("null-to-nonnull")
def check_null_results(context: Context) -> None:
    unit = context.unit
    promising = [f for f in unit.module.symbols.definitions if "nonnull" in f.shape.result.names]
    copies = {use.instruction.offset for use in copies_of(unit, "null")} if promising else set()
    for function in promising:
        body = unit.module.bodies.of(function)
        for ret in body.value_returns():
            is_null = ret.operands[0].value == "null" or ret.offset in copies
            if is_null and unit.flow.can_run(ret.offset):
                is_noundef = "noundef" in function.shape.result.names
                _report(
                    context, function.name, 0, is_noundef, unit.locate_instruction(ret), function
                )


def _null_argument(
    context: Context, call: Call, position: int, is_noundef: bool, callee: Function | None
) -> None:
    unit = context.unit
    if unit.flow.can_run(call.offset):
        is_unread = not is_noundef and _is_unread(context, call, callee, position - 1)
        at = unit.locate(call, position)
        _report(context, call.callee, position, is_noundef, at, callee, is_unread)


def _is_unread(context: Context, call: Call, callee: Function | None, index: int) -> bool:
    if callee is None or not call.shape.same_type(callee.shape):
        return False
    # These imply `noundef`.
    is_promised = call.shape.params_with(callee.shape)[index].names & {"dereferenceable", "byval"}
    return not is_promised and is_never_read(context.unit, callee, index + 1)


def _report(
    context: Context,
    symbol: str | None,
    position: int,
    is_noundef: bool,
    at: Location,
    function: Function | None,
    is_unread: bool = False,
) -> None:
    subject = f"{context.parameter_name(symbol, position)} of {context.quoted(symbol)}"
    severity: Severity = "error" if is_noundef else "note" if is_unread else "warning"
    promised = (
        function
        and position <= len(function.shape.params)
        and ("nonnull" in function.shape.at(position).names)
    )
    context.report(
        f"{subject} is `nonnull`, but is given null here",
        at=at,
        severity=severity,
        symbol=symbol,
        parameter=position,
        why=_WHY[severity],
        help=context.advice(_HELP),
        related=[context.unit.locate_callee(function, position)] if function and promised else [],
    )
