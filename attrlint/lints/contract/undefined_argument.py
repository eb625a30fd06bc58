"""`undef` or `poison` for a parameter that needs a value."""

from attrlint.analysis.calls.evidence import is_never_read
from attrlint.analysis.calls.places import SiteRequest, places
from attrlint.analysis.producers import Quirk, has_quirk, is_compiler_made
from attrlint.analysis.promises.broken import promises_in
from attrlint.analysis.promises.stated import external_promises
from attrlint.analysis.promises.undefined import (
    UndefinedPositions,
    undefined_arguments,
    undefined_positions,
    unopposed_arguments,
)
from attrlint.analysis.unit import Unit
from attrlint.ir.model import Function
from attrlint.link.table import Pair
from attrlint.lints.context import Context, Help, LinkContext
from attrlint.lints.registry import link_rule, rule
from attrlint.model.findings import Location
from attrlint.model.names import is_mangled, subject

_HELP = Help("pass a real value, or remove `{}`", "initialise the argument")


@rule("undefined-argument")
def in_module(context: Context) -> None:
    unit = context.unit
    for argument in undefined_arguments(unit):
        call, position, value, attribute = argument
        if attribute and unit.flow.can_run(argument.call.offset):
            callee = unit.module.symbols.resolve(call.callee)
            params = callee.shape.params[position - 1 : position] if callee else ()
            is_stated = any(attribute in param.names for param in params)
            is_excused = _is_clangs_filler(unit, callee, position)
            context.report(
                f"{context.subject(call.callee, position)} is `{attribute}`, but is given "
                f"`{value}` here",
                at=unit.locate(call, position),
                severity="note" if is_excused else None,
                symbol=call.callee,
                parameter=position,
                why="the compiler writes such calls, and the callee never reads the value"
                if is_excused
                else "the call is undefined, and the optimiser may delete the path to it",
                help="no declaration is at fault"
                if is_excused
                else context.advice(_HELP).format(attribute),
                related=[unit.locate_callee(callee, position)] if callee and is_stated else [],
            )


@link_rule("undefined-argument", facts=[undefined_positions, external_promises])
def across_link(context: LinkContext) -> None:
    link = context.link
    for member in link.members:
        undefined = member.fact(UndefinedPositions)
        if not undefined:
            continue
        for symbol, position in sorted(undefined.positions):
            for pair in link.program_of[member].pairs_of(member, symbol):
                if attribute := _demanded(pair, position):
                    _report_linked(context, pair, position, attribute)


def _report_linked(context: LinkContext, pair: Pair, position: int, attribute: str) -> None:
    calls = pair.user.ask(_calls, (pair.symbol, position))
    for callee in places(pair.definer, SiteRequest(pair.symbol, position)):
        for at, value, is_compiled in calls:
            context.report(
                f"{subject(pair.symbol, position, callee.names)} is defined as `{attribute}`, but "
                f"is given `{value}` here",
                at=at,
                severity="warning",
                symbol=pair.symbol,
                parameter=position,
                why="the callee gets whatever its register held, and LTO may delete the call",
                help=_HELP.chosen(is_compiled).format(attribute),
                related=[callee.location],
            )


def _is_clangs_filler(unit: Unit, callee: Function | None, position: int) -> bool:
    if not (callee and is_mangled(callee.name) and has_quirk(unit, Quirk.PASSES_UNDEF_FOR_THIS)):
        return False
    return is_never_read(unit, callee, position)


def _demanded(pair: Pair, position: int) -> str:
    """The attribute by which a definition needs a value at a position; empty if it does not."""
    symbol, user, definer, _ = pair
    defined, calls = definer.function(symbol), user.calls(symbol)
    if not (defined and calls and symbol in user.interface.declarations):
        return ""
    count = len(defined.params)
    if position > count or any(len(call.params) != count for call in calls):
        return ""
    if "noundef" in defined.params[position - 1].attrs:
        return "noundef"
    return "dereferenceable" if position in dict(promises_in(definer, symbol).extents) else ""


def _calls(unit: Unit, parameter: tuple[str, int]) -> list[tuple[Location, str, bool]]:
    return [
        (unit.locate(call, position), value, is_compiler_made(unit))
        for call, position, value, _ in unopposed_arguments(unit)[parameter]
        if unit.flow.can_run(call.offset)
    ]
