"""A function whose address is handed on has another signature than its callers will use."""

from typing import TYPE_CHECKING

from attrlint.abi.compare import compare
from attrlint.analysis.callbacks.mismatches import PointerMismatch, pointer_mismatches
from attrlint.analysis.callbacks.search import says_nothing
from attrlint.analysis.callbacks.tracing import pointers
from attrlint.analysis.calls.linked import disputed_pairs
from attrlint.analysis.calls.places import SiteRequest, places
from attrlint.analysis.symbols import function_named
from attrlint.analysis.unit import Unit
from attrlint.lints.comparisons import severity_of
from attrlint.lints.context import LinkContext
from attrlint.lints.registry import link_rule
from attrlint.model.differences import Harm
from attrlint.model.findings import Location
from attrlint.model.names import quoted

if TYPE_CHECKING:
    from attrlint.analysis.callbacks.headers import HeaderMismatch


@link_rule("mismatched-callback", facts=[pointers])
def calls_through_pointers(context: LinkContext) -> None:
    for mismatch in pointer_mismatches(context.link):
        _report(context, mismatch)


@link_rule("mismatched-callback")
def handed_to_a_library(context: LinkContext) -> None:
    """Compare a callback with how the header says that the library will call it."""
    for program in context.link.programs:
        if any(member.header for member in program.members):
            from attrlint.analysis.callbacks.headers import header_mismatches

            for mismatch in header_mismatches(program):
                _report_against_header(context, mismatch)


@link_rule("mismatched-callback")
def declarations_never_called(context: LinkContext) -> None:
    """Compare a declaration whose address alone is used. One that is called has its own rules."""
    blamed = {(m.symbol, m.stored.at.module) for m in pointer_mismatches(context.link)}
    for (symbol, user, definer, target), defined in disputed_pairs(context.link):
        declared = user.interface.declarations.get(symbol)
        if not declared or user.calls(symbol) or says_nothing(declared) or definer.role == "header":
            continue
        for difference in compare(declared, defined, target):
            if difference.harm < Harm.WARNING or (symbol, user.id) in blamed:
                continue
            from attrlint.abi.wording import particulars, reason, statement

            for at in user.ask(_if_address_taken, SiteRequest(symbol, difference.position)):
                for callee in places(definer, SiteRequest(symbol, difference.callee_position)):
                    context.report(
                        statement(
                            difference, symbol, callee.names, "a call through this declaration"
                        ),
                        at=at,
                        severity="warning",
                        symbol=symbol,
                        parameter=difference.position,
                        why=reason(difference, callee.names),
                        help="its address is taken, so declare it as it is defined",
                        related=[callee.location],
                        cause=difference,
                        **particulars(difference, symbol),
                    )


def _report(context: LinkContext, mismatch: PointerMismatch) -> None:
    from attrlint.abi.wording import advice, particulars, reason, statement

    difference, symbol, names, defined, stored, called, is_call_at_fault = mismatch
    if is_call_at_fault:
        caller, at, position = "this call through a pointer", called.at, difference.position
        other = stored.at._replace(message="its address is taken here")
        help = advice(difference, called.is_compiled, names).replace(
            "the declaration and the call", "the call"
        )
    else:
        at, position = stored.at._replace(message=""), stored.position
        other = called.at._replace(message="called here")
        caller = quoted(stored.receiver) if stored.receiver else "the call through its address"
        calls_it = f"{caller} calls it with" if stored.receiver else "it is called with"
        help = f"give the callback the type that {calls_it}"
    context.report(
        statement(difference, symbol, names, caller),
        at=at,
        severity=severity_of(difference.harm),
        symbol=symbol,
        parameter=position,
        why=reason(difference, names),
        help=help,
        related=[defined, other],
        cause=difference,
        travel=particulars(difference, symbol)["travel"],
    )


def _report_against_header(context: LinkContext, mismatch: "HeaderMismatch") -> None:
    from attrlint.abi.wording import particulars, reason, statement

    difference, symbol, defined, stored, slot = mismatch
    caller = quoted(slot.symbol) if slot.position else f"a call through {quoted(slot.symbol)}"
    context.report(
        statement(difference, symbol, defined.names, caller),
        at=stored.at._replace(message=""),
        severity=severity_of(difference.harm),
        symbol=symbol,
        parameter=stored.position,
        why=reason(difference, defined.names),
        help=f"give the callback the header's type for `{slot.name}`, which is `{slot.type}`",
        related=[defined.location, slot.place._replace(message="in the header")],
        cause=difference,
        **particulars(difference, symbol),
    )


def _if_address_taken(unit: Unit, request: SiteRequest) -> list[Location]:
    """The declaration's place, if its address is taken other than as a personality.

    A personality is named in headers only, and declared with any type.
    """
    module, function = unit.module, function_named(unit, request.symbol)
    mentions = module.mentions.by_name.get(function.name)
    is_personality = mentions and not any(module.mentions.users(mentions))
    is_taken = function.name in module.symbols.address_taken and not is_personality
    return [unit.locate(function, request.position)] if is_taken else []
