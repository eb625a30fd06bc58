"""Promises that are made in one place about a body in another, and whether the body keeps them."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from attrlint.analysis.calls.places import SiteRequest, places
from attrlint.analysis.promises.stated import BrokenPromise, ExternalPromises
from attrlint.analysis.unit import Unit
from attrlint.link.members import Member
from attrlint.link.rounds import Link, once_per_link
from attrlint.link.table import Pair
from attrlint.model.findings import Location
from attrlint.model.names import SourceNames
from attrlint.model.signatures import NO_PROMISES, Promises


class PromiseRequest(NamedTuple):
    """Does a definition keep these promises?"""

    symbol: str
    promises: Promises


class FalsePromise(NamedTuple):
    """A broken promise, with the place where it is made."""

    symbol: str
    at: Location
    broken: BrokenPromise
    names: SourceNames
    # A compiler wrote the promise.
    is_compiled: bool
    # Where the function's address is stored, if the promise is on an indirect call.
    stored: tuple[Location, ...] = ()


Check = Callable[[Unit, PromiseRequest], list[BrokenPromise]]


def promises_in(member: Member, symbol: str) -> Promises:
    """What a member says of a function. A header's extents are its structs that go by address."""
    if member.described:
        return Promises(member.described.struct_sizes.get(symbol, ()))
    stated = member.fact(ExternalPromises)
    return stated.by_symbol.get(symbol, NO_PROMISES) if stated else NO_PROMISES


def false_promises(
    link: Link, check: Check, is_relevant: Callable[[Promises], object]
) -> Iterator[FalsePromise]:
    """Hold each definition to what its declarations in other modules promise."""
    for (symbol, user, definer, _), declared, defined in differing_promises(link):
        if is_relevant(promises := declared.beyond(defined)):
            for broken in definer.ask(check, PromiseRequest(symbol, promises)):
                request = SiteRequest(symbol, broken.position)
                for own, other in zip(
                    places(user, request), places(definer, request), strict=False
                ):
                    at = own.location._replace(message="")
                    yield FalsePromise(symbol, at, broken, other.names, own.is_compiled)


@once_per_link
def differing_promises(link: Link) -> list[tuple[Pair, Promises, Promises]]:
    """A called declaration's and its definition's, where the two agree on the parameters."""
    found = []
    for pair in link.pairs:
        symbol, user, definer, _ = pair
        declared, defined = promises_in(user, symbol), promises_in(definer, symbol)
        # Most often only the definition promises anything, and only of its own body.
        if (declared is not NO_PROMISES or defined.extents) and declared != defined:
            own, other = user.interface.declarations.get(symbol), definer.function(symbol)
            # Otherwise a position means one parameter here and another there.
            is_aligned = (
                own and other and (own.is_unprototyped or len(own.params) == len(other.params))
            )
            if is_aligned and user.calls(symbol):
                found.append((pair, declared, defined))
    return found
