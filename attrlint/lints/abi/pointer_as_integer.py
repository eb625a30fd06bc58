"""A call passes a variable's address where the callee uses a number."""

from collections.abc import Iterable

from attrlint.analysis.pointer_integer.mismatches import (
    CrossedCall,
    crossed_calls,
    linked_crossed_calls,
)
from attrlint.lints.context import Context, LinkContext, Reporter
from attrlint.lints.registry import link_rule, rule
from attrlint.model.names import parameter_name, quoted


@rule("pointer-as-integer")
def in_module(context: Context) -> None:
    _report(context, crossed_calls(context.unit))


@link_rule("pointer-as-integer")
def across_link(context: LinkContext) -> None:
    _report(context, linked_crossed_calls(context.link))


def _report(context: Reporter, calls: Iterable[CrossedCall]) -> None:
    for symbol, crossing, argument, usage in calls:
        if crossing.sends_pointer:
            context.report(
                f"{quoted(symbol, usage.names)} uses "
                f"{parameter_name(crossing.position, usage.names)} as a number, but this call "
                f"passes the address of {argument.variable}",
                at=argument.at,
                # A global's address can fit in 32 bits.
                severity="error" if usage.is_certain and argument.is_local else "warning",
                symbol=symbol,
                parameter=crossing.position,
                why="the callee computes with the address, not with what is stored there",
                help="declare the parameter as the callee has it; in Fortran, give it `VALUE`",
                related=usage.places,
                topic="mismatched-signature",
            )
