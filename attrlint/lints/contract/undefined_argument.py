"""`undef` or `poison` for a parameter that needs a value."""

from itertools import product

from attrlint.analysis.calls.undefined import UndefinedArgument, undefined_arguments
from attrlint.analysis.link.joined import Link, in_bodies
from attrlint.analysis.link.pairs import Pair, pairs_of
from attrlint.analysis.link.places import PLACES, Wanted
from attrlint.analysis.producers import is_compiler_made, is_made_only_by
from attrlint.analysis.symbols.linkage import link_name
from attrlint.analysis.unit import Unit, once_per_unit
from attrlint.analysis.values.evidence import is_never_read
from attrlint.ir.model import Function
from attrlint.lints.context import Context, Help, LinkContext
from attrlint.lints.registry import link_rule, rule
from attrlint.model.findings import Location
from attrlint.model.names import is_mangled, subject
from attrlint.model.promises import NO_PROMISES

_HELP = Help("pass a real value, or remove `{}`", "initialise the argument")


@rule("undefined-argument")
def in_module(context: Context) -> None:
    unit = context.unit
    for each in undefined_arguments(unit):
        call, position, value, attribute = each
        if attribute and unit.flow.can_run(each.call.offset):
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


@link_rule("undefined-argument")
def across_link(context: LinkContext) -> None:
    link = context.link
    suspects = [
        (pair, Wanted(symbol, position), attribute)
        for caller, interface in enumerate(link.interfaces)
        for symbol, position in sorted(interface.undefined_arguments)
        for pair in pairs_of(link, caller, [symbol])
        if (attribute := _demanded(link, pair, position))
    ]
    calls = link.ask(_CALLS, ((pair.caller, wanted) for pair, wanted, _ in suspects))
    callees = link.ask(PLACES, ((pair.callee, wanted) for pair, wanted, _ in suspects))
    for pair, wanted, attribute in suspects:
        for (at, value, is_compiled), callee in product(
            calls.get((pair.caller, wanted), ()), callees.get((pair.callee, wanted), ())
        ):
            context.report(
                f"{subject(pair.symbol, wanted.position, callee.names)} is defined as "
                f"`{attribute}`, but is given `{value}` here",
                at=at,
                severity="warning",
                symbol=pair.symbol,
                parameter=wanted.position,
                why="the callee gets whatever its register held, and LTO may delete the call",
                help=_HELP.chosen(is_compiled).format(attribute),
                related=[callee.location],
            )


def _is_clangs_filler(unit: Unit, callee: Function | None, position: int) -> bool:
    """clang 14 calls a lambda that became a function pointer with `undef` for `this`."""
    if not (callee and is_mangled(callee.name) and is_made_only_by(unit, "clang")):
        return False
    return is_never_read(unit, callee, position)


def _demanded(link: Link, pair: Pair, position: int) -> str:
    params = pair.definition(link).params
    if position > len(params) or any(len(e.params) != len(params) for e in pair.calls(link)):
        return ""
    promises = link.interfaces[pair.callee].promises.get(pair.symbol, NO_PROMISES)
    if "noundef" in params[position - 1].attrs:
        return "noundef"
    return "dereferenceable" if position in dict(promises.extents) else ""


def _calls_in_ir(unit: Unit, wanted: Wanted) -> list[tuple[Location, str, bool]]:
    return [
        (unit.locate(each.call, each.position), each.value, is_compiler_made(unit))
        for each in _by_parameter(unit).get((wanted.symbol, wanted.position), ())
        if not each.attribute and unit.flow.can_run(each.call.offset)
    ]


@once_per_unit
def _by_parameter(unit: Unit) -> dict[tuple[str, int | None], list[UndefinedArgument]]:
    found: dict[tuple[str, int | None], list[UndefinedArgument]] = {}
    for each in undefined_arguments(unit):
        found.setdefault((link_name(each.call.callee or "", unit), each.position), []).append(each)
    return found


_CALLS = in_bodies(_calls_in_ir)
