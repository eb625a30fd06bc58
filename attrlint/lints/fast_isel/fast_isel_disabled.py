"""A `swiftasync` parameter, which switches FastISel off for the rest of the module."""

from attrlint.analysis.fast_isel.selector import (
    disabling_function,
    is_compiled,
    running_selector,
    runs_throughout,
    subject,
)
from attrlint.lints.context import Context
from attrlint.lints.registry import rule


@rule("fast-isel-disabled")
def check(context: Context) -> None:
    unit = context.unit
    function = disabling_function(unit)
    if function is None or running_selector(unit, function, function.shape) is None:
        return
    if not (context.rule.is_named or runs_throughout(unit)):
        return
    position = next(n for n, param in function.shape.positions() if "swiftasync" in param.names)
    functions = unit.module.functions.values()
    count = sum(is_compiled(other) and other.offset >= function.offset for other in functions)
    noun = "definition" if count == 1 else "definitions"
    context.report(
        f"`swiftasync` on {context.subject(function.name, position)} turns "
        f"{subject(unit, function)} off for the rest of the module",
        at=unit.locate(function, position),
        symbol=function.name,
        parameter=position,
        why=f"at -O0, SelectionDAG compiles {count:,} {noun} from here on, "
        "which can double their compile time",
        help="to limit the cost, define such functions last or in a module of their own",
    )
