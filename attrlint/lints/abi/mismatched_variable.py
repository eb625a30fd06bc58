"""A global variable is used as something other than what is defined."""

from attrlint.abi.variables import (
    Fault,
    VariableDifference,
    is_only_an_address,
    variable_reason,
    variable_sides,
)
from attrlint.analysis.calls.places import SiteRequest, places
from attrlint.analysis.symbols import locate_variable
from attrlint.analysis.variables import (
    oversized_accesses,
    variable_differences,
    variable_pairs,
    variable_places,
)
from attrlint.link.table import Pair
from attrlint.lints.comparisons import severity_of
from attrlint.lints.context import Context, LinkContext
from attrlint.lints.registry import link_rule, rule
from attrlint.model.names import quoted

_HELP = "declare it as it is defined"
_HEADER_HELP = "give it the header's type"
_OF_TYPES = (Fault.OTHER_KIND, Fault.NARROWER)


@rule("mismatched-variable")
def in_module(context: Context) -> None:
    """A module that was joined from several has no declarations left, only their accesses."""
    unit = context.unit
    for variable, size, instruction, accessed in oversized_accesses(unit):
        context.report(
            f"{quoted(variable.name)} has {size} byte{'' if size == 1 else 's'}, but this "
            f"`{instruction.opcode}` takes it for `{accessed.text}`",
            at=unit.locate_instruction(instruction),
            symbol=variable.name,
            why="the access reaches whatever lies after it",
            help=_HELP,
            related=[locate_variable(unit, variable)],
            group="oversized",
        )


@link_rule("mismatched-variable")
def across_link(context: LinkContext) -> None:
    for pair, difference in variable_differences(context.link):
        (_report_definition if pair.user.role == "header" else _report_use)(
            context, pair, difference
        )


@link_rule("mismatched-variable")
def functions_declared_as_variables(context: LinkContext) -> None:
    for symbol, user, definer, _ in variable_pairs(context.link):
        seen = user.variable(symbol)
        if (
            not (seen and seen.size is not None and definer.function(symbol))
            or user.role == "header"
        ):
            continue
        for place in variable_places(user, symbol):
            if place.is_accessed or (place.is_used and not is_only_an_address(seen)):
                context.report(
                    f"{quoted(symbol)} is declared as a variable here, but defined as a function",
                    at=place.location._replace(message=""),
                    severity="error" if place.is_accessed else "warning",
                    symbol=symbol,
                    why="what is read from it is machine code, and a write faults",
                    help=_HELP,
                    related=[
                        other.location for other in places(definer, SiteRequest(symbol, None))
                    ],
                )


@link_rule("mismatched-variable")
def variables_called_as_functions(context: LinkContext) -> None:
    """Taking a function's address is only another way to name a place, so calls alone count."""
    for symbol, user, definer, _ in variable_pairs(context.link):
        for signature in user.calls(symbol):
            related = [other.location for other in variable_places(definer, symbol)]
            for call in places(user, SiteRequest(symbol, None, signature)):
                context.report(
                    f"{quoted(symbol)} is called as a function here, but defined as a variable",
                    at=call.location,
                    symbol=symbol,
                    why="a call jumps into the variable's bytes, even if they hold an address",
                    help=_HELP,
                    related=related,
                    group="called",
                )


def _report_use(context: LinkContext, pair: Pair, difference: VariableDifference) -> None:
    symbol, user, definer, _ = pair
    declared, defined = variable_sides(difference)
    if definer.role == "header":
        elsewhere = f"{defined} in the header"
    elif symbol in definer.interface.variables:
        elsewhere = f"defined {defined}"
    else:
        elsewhere = f"{defined} in another module"
    for own, other in zip(
        variable_places(user, symbol), variable_places(definer, symbol), strict=False
    ):
        if own.is_accessed or not _only_names_a_place(difference):
            context.report(
                f"{quoted(symbol)} is declared {declared} here, but {elsewhere}",
                at=own.location._replace(message=""),
                severity=severity_of(difference.harm) if own.is_used else "note",
                symbol=symbol,
                why=variable_reason(difference)
                if own.is_used
                else "harmless while nothing uses it",
                help=_HEADER_HELP if definer.role == "header" else _HELP,
                related=[other.location],
            )


def _report_definition(context: LinkContext, pair: Pair, difference: VariableDifference) -> None:
    """The header is the view that every user of a definition has."""
    if _only_names_a_place(difference):
        return
    symbol, header, definer, _ = pair
    in_header, defined = variable_sides(difference)
    for own in variable_places(definer, symbol):
        context.report(
            f"{quoted(symbol)} is defined {defined} here, but {in_header} in the header",
            at=own.location._replace(message=""),
            severity=severity_of(difference.harm),
            symbol=symbol,
            why=variable_reason(difference),
            help=_HEADER_HELP,
            related=[other.location for other in variable_places(header, symbol)],
        )


def _only_names_a_place(difference: VariableDifference) -> bool:
    """Naming a place by its first byte says nothing of its type."""
    return is_only_an_address(difference.declared) and difference.fault in _OF_TYPES
