"""A call passes a number where the callee dereferences a pointer."""

from collections.abc import Iterable

from attrlint.analysis.pointer_integer.evidence import Argument
from attrlint.analysis.pointer_integer.mismatches import (
    CrossedCall,
    crossed_calls,
    linked_crossed_calls,
)
from attrlint.lints.context import Context, LinkContext, Reporter
from attrlint.lints.registry import link_rule, rule
from attrlint.model.names import parameter_name, quoted

# No hosted program has anything at a lower address.
_FIRST_PAGE = range(4096)


@rule("integer-as-pointer")
def in_module(context: Context) -> None:
    _report(context, crossed_calls(context.unit))


@link_rule("integer-as-pointer")
def across_link(context: LinkContext) -> None:
    _report(context, linked_crossed_calls(context.link))


def _report(context: Reporter, calls: Iterable[CrossedCall]) -> None:
    for symbol, crossing, argument, usage in calls:
        constant = argument.constant
        is_needed = usage.is_certain or usage.struct_size
        if crossing.sends_pointer or (constant == 0 and not is_needed):
            continue
        parameter = parameter_name(crossing.position, usage.names)
        expected = (
            f"takes {parameter} as a struct of {usage.struct_size} bytes, which goes by address"
            if usage.struct_size
            else f"dereferences {parameter}"
        )
        is_certain = usage.is_certain and constant is not None and constant in _FIRST_PAGE
        context.report(
            f"{quoted(symbol, usage.names)} {expected}, but this call passes {_passed(argument)}",
            at=argument.at,
            severity="error" if is_certain else "warning",
            symbol=symbol,
            parameter=crossing.position,
            why="the number is taken for an address, as when a struct has another size on each "
            "side, or only one side passes by reference",
            help="declare the parameter as the callee has it",
            related=usage.places,
            topic="mismatched-signature",
        )


def _passed(argument: Argument) -> str:
    if argument.is_struct:
        return "a struct that fits in a register"
    constant = argument.constant
    return "a number that it computed" if constant is None else f"the integer {constant}"
