"""One fault, one finding: a wrong C declaration, or else the calls that it harms.

In a compilation database the declaration is reported, since that is the line to edit. In IR the
calls are, if they show the fault, since waivers, baselines and fixes name them.
"""

from collections import defaultdict
from collections.abc import Sequence

from attrlint.link.rounds import Link
from attrlint.model.findings import Finding, Location, User, most_serious_first
from attrlint.source.redeclarations.suspects import is_from_source, source_line

_CAUSE = "mismatched-declaration"
# What shows in IR when a declaration has the wrong type.
_EFFECTS = frozenset({
    "integer-as-pointer", "mismatched-byval", "mismatched-callback", "mismatched-convention",
    "mismatched-extension", "mismatched-register", "mismatched-signature", "mismatched-sret",
    "mismatched-variable", "pointer-as-integer", "undersized-object",
})  # fmt: skip
_SHOWN_PLACES = 6


def one_for_each_fault(link: Link, findings: Sequence[Finding]) -> list[Finding]:
    """The findings, with effects folded into their causes.

    A cause is as serious as its worst effect, but a mere note never stands for an alarm.
    """
    causes: defaultdict[object, list[Finding]] = defaultdict(list)
    others: list[Finding] = []
    for finding in findings:
        (causes[finding.location.module] if finding.rule == _CAUSE else others).append(finding)
    if not causes:
        return others
    sources = {member.id for member in link.members if is_from_source(member)}
    effects: defaultdict[Finding, list[Finding]] = defaultdict(list)
    standing, outweighed = [], set()
    for finding in others:
        module = finding.location.module
        found = most_serious_first(c for c in causes.get(module, ()) if _explains(c, finding))
        if not found:
            standing.append(finding)
        elif finding.severity == "note" or (module in sources and found[0].severity != "note"):
            effects[found[0]].append(finding)
        else:
            declared = found[0].location._replace(message="declared here")
            standing.append(finding._replace(related=(*finding.related, declared)))
            outweighed.update(found)
    by_place: defaultdict[object, list[Finding]] = defaultdict(list)
    for cause in (
        finding for found in causes.values() for finding in found if finding not in outweighed
    ):
        severity = most_serious_first([cause, *effects[cause]])[0].severity
        key = source_line(cause.location), cause.item or cause.symbol
        by_place[key].append(cause._replace(severity=severity))
    return [*standing, *map(_joined, by_place.values())]


def _explains(cause: Finding, effect: Finding) -> bool:
    """Whether the cause accounts for the effect.

    A callback goes by its own name, so it is known by the call that it is passed in.
    """
    is_passed = effect.rule == "mismatched-callback" and any(
        _is_same_line(effect.location, place) for place in cause.related
    )
    return effect.rule in _EFFECTS and (effect.symbol == cause.symbol or is_passed)


def _is_same_line(first: Location, second: Location) -> bool:
    return first.module == second.module and source_line(first) == source_line(second)


def _joined(findings: list[Finding]) -> Finding:
    """The findings of the units and symbols that share one declaration or struct."""
    ordered = most_serious_first(sorted(findings, key=lambda finding: finding.symbol or ""))
    first = ordered[0]
    related = (place for finding in ordered for place in finding.related)
    places = {(source_line(place), place.message): place for place in related}
    users = {
        finding.symbol: User(finding.symbol, finding.related[-1])
        for finding in ordered
        if finding.symbol and finding.symbol != first.symbol
    }
    return first._replace(
        related=tuple(places.values())[:_SHOWN_PLACES], other_users=tuple(users.values())
    )
