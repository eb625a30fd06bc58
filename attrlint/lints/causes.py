"""One finding for a wrong C declaration, in place of one for each unit and call that it harms."""

from collections import defaultdict
from collections.abc import Sequence

from attrlint.model.findings import Finding, Location, User, most_serious_first
from attrlint.source.redeclarations.suspects import source_line

_CAUSE = "mismatched-declaration"
# What shows in IR when a declaration has the wrong type.
_EFFECTS = frozenset({
    "integer-as-pointer", "mismatched-byval", "mismatched-callback", "mismatched-convention",
    "mismatched-extension", "mismatched-register", "mismatched-signature", "mismatched-sret",
    "mismatched-variable", "pointer-as-integer", "undersized-object",
})  # fmt: skip
_SHOWN_PLACES = 6


def one_for_each_fault(findings: Sequence[Finding]) -> list[Finding]:
    """A cause is as serious as its worst effect. A mere note gives way to an effect that is not."""
    causes: defaultdict[object, list[Finding]] = defaultdict(list)
    others = []
    for finding in findings:
        (causes[finding.location.module] if finding.rule == _CAUSE else others).append(finding)
    effects: defaultdict[Finding, list[Finding]] = defaultdict(list)
    standing, outweighed = [], set()
    for finding in others:
        found = [
            each for each in causes.get(finding.location.module, ()) if _explains(each, finding)
        ]
        cause = next(iter(most_serious_first(found)), None)
        if cause and (cause.severity != "note" or finding.severity == "note"):
            effects[cause].append(finding)
        else:
            standing.append(finding)
            outweighed.update(found)
    by_place: defaultdict[object, list[Finding]] = defaultdict(list)
    for cause in (each for found in causes.values() for each in found if each not in outweighed):
        severity = most_serious_first([cause, *effects[cause]])[0].severity
        key = source_line(cause.location), cause.item or cause.symbol
        by_place[key].append(cause._replace(severity=severity))
    return [*standing, *map(_joined, by_place.values())]


def _explains(cause: Finding, effect: Finding) -> bool:
    """A callback goes by its own name, so it is known by the call that it is passed in."""
    if effect.rule not in _EFFECTS:
        return False
    is_passed = effect.rule == "mismatched-callback" and any(
        _is_same_call(effect.location, place) for place in cause.related
    )
    return effect.symbol == cause.symbol or is_passed


def _is_same_call(first: Location, second: Location) -> bool:
    return (first.module, first.source) == (second.module, second.source) and bool(first.source)


def _joined(findings: list[Finding]) -> Finding:
    """The findings of the units and symbols that share one declaration or struct."""
    ordered = most_serious_first(sorted(findings, key=lambda finding: finding.symbol or ""))
    first = ordered[0]
    places = {
        (source_line(place), place.message): place
        for finding in ordered
        for place in finding.related
    }
    users = {each.symbol: each.related[1] for each in ordered if each.related[1:]}
    return first._replace(
        related=tuple(places.values())[:_SHOWN_PLACES],
        other_users=tuple(
            User(symbol, place)
            for symbol, place in users.items()
            if symbol and symbol != first.symbol
        ),
    )
