"""What indirect calls promise of the functions that reach them."""

from collections.abc import Callable, Iterator

from attrlint.analysis.callbacks.mismatches import called_at, stored_at
from attrlint.analysis.callbacks.search import (
    CallbackSite,
    CallSite,
    Definition,
    ProgramSearch,
    finished_searches,
)
from attrlint.analysis.calls.places import SiteRequest, places
from attrlint.analysis.promises.broken import Check, FalsePromise, PromiseRequest, promises_in
from attrlint.link.rounds import Link, once_per_link
from attrlint.model.signatures import NO_PROMISES, Promises


def false_promises_at_calls(
    link: Link, check: Check, is_relevant: Callable[[Promises], object]
) -> Iterator[FalsePromise]:
    """Hold each function whose address is taken to what the calls that it reaches promise."""
    for site, definition, calls, promises in _on_indirect_calls(link):
        symbol = site.callback.symbol
        if is_relevant(promises):
            for broken in definition.member.ask(check, PromiseRequest(symbol, promises)):
                headers = places(definition.member, SiteRequest(symbol, broken.position))
                stored = tuple(s.at._replace(message="stored here") for s in stored_at(site)[:1])
                for called in (
                    place for call in calls for place in called_at(call, broken.position)
                ):
                    for header in headers:
                        yield FalsePromise(
                            symbol, called.at, broken, header.names, called.is_compiled, stored
                        )


@once_per_link
def _on_indirect_calls(
    link: Link,
) -> list[tuple[CallbackSite, Definition, list[CallSite], Promises]]:
    """What all the calls that fit a callback promise, beyond what it does itself.

    If only some of them promise it, the code may know which function it has at each.
    """
    found = {}
    for search in finished_searches(link):
        if any(call.promises != NO_PROMISES for _, call in search.calls):
            for site in search.callbacks:
                if site.callee not in found and (promised := _promised_of(search, site)):
                    found[site.callee] = promised
    return list(found.values())


def _promised_of(
    search: ProgramSearch, site: CallbackSite
) -> tuple[CallbackSite, Definition, list[CallSite], Promises] | None:
    callee, definitions = site.callee, search.definitions(site.callee)
    if site.callback.is_doubtful or len(definitions) != 1:
        return None
    member, signature = definitions[0]
    if callee.symbol not in member.interface.definitions and not callee.scope:
        return None
    own = (
        search.pointers[member].local_functions[callee.symbol][1]
        if callee.scope
        else promises_in(member, callee.symbol)
    )
    calls, common = [], None
    for reached in search.calls_reached(site):
        call = reached.call
        if search.fits(reached, callee) and len(call.signature.params) == len(signature.params):
            promises = call.promises.beyond(own)
            common = promises if common is None else common.beyond(common.beyond(promises))
            if common == NO_PROMISES:
                return None
            if callee.symbol not in call.proved or member is not reached.member:
                calls.append(reached)
    return (site, definitions[0], list(dict.fromkeys(calls)), common) if common and calls else None
