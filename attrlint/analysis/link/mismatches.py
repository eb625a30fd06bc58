"""Give the link's differences their places, reading again only the modules that they name."""

from collections.abc import Iterator

from attrlint.abi.difference import Circumstance
from attrlint.abi.evidence import needs_evidence, weigh
from attrlint.analysis.calls.mismatches import Mismatch, unless_unused
from attrlint.analysis.link.differences import LinkDifference, link_differences
from attrlint.analysis.link.joined import Link, once_per_link
from attrlint.analysis.link.places import PLACES, Wanted
from attrlint.model.names import NO_NAMES


@once_per_link
def link_mismatches(link: Link) -> list[Mismatch]:
    """One for each call, so that each can be waived by itself."""
    found = list(_differences(link))
    places = link.ask(PLACES, (side for each in found for side in _sides(each)))
    mismatches = []
    for each in found:
        calls, callees = (places.get(side, []) for side in _sides(each))
        target = link.program(each.caller).target
        for call in calls:
            difference = unless_unused(each.difference, call.is_result_used)
            for callee in callees:
                difference = weigh(difference, call.evidence, callee.evidence, target)
            at, others, against = call, callees, each.callee
            # A header has no calls, so it is the definition that has to change.
            if each.caller == link.header and callees:
                at, others, against = callees[0], [call], each.caller
            mismatches.append(
                Mismatch(
                    difference,
                    each.symbol,
                    at.location,
                    tuple(other.location for other in others),
                    group=f"against {link.ids[against]}",
                    names=callees[0].names if callees else NO_NAMES,
                    is_compiled=at.is_compiled,
                )
            )
    return mismatches


def _differences(link: Link) -> Iterator[LinkDifference]:
    if link.header is None:
        return link_differences(link)
    from attrlint.analysis.link.header_differences import header_differences

    return header_differences(link, link.header)


def _sides(found: LinkDifference) -> tuple[tuple[int, Wanted], tuple[int, Wanted]]:
    symbol, difference = found.symbol, found.difference
    weighs = needs_evidence(difference) and difference.circumstance is not Circumstance.UNDEFINED
    call = Wanted(symbol, difference.position, found.call, difference.if_result_used, weighs)
    callee = Wanted(symbol, difference.callee_position, needs_evidence=weighs)
    return (found.caller, call), (found.callee, callee)
