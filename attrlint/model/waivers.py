"""The ways in which a user accepts a finding."""

from typing import NamedTuple

from attrlint.model.findings import Finding, Location

# By rule and topic, the faults that another rule once reported. Its waivers still cover them.
_FORMER_RULES = {
    ("integer-as-pointer", "mismatched-signature"): "mismatched-signature",
    ("pointer-as-integer", "mismatched-signature"): "mismatched-signature",
    # A narrow integer. A `float` has no topic.
    ("unpromoted-variadic", "mismatched-extension"): "missing-extension",
}


class Suppression(NamedTuple):
    """One rule or family named in an `attrlint: ignore` comment."""

    selector: str
    origin: Location
    # The first and the last that it covers; None for the whole module, and (0, -1) for none.
    lines: tuple[int, int] | None
    reason: str


class Allow(NamedTuple):
    """A configuration's entry, which waives the findings that match every field that it gives."""

    rule: str
    reason: str
    origin: Location
    symbol: str | None = None
    function: str | None = None
    parameter: int | None = None
    path: str | None = None


def former_rule(finding: Finding) -> str | None:
    return _FORMER_RULES.get((finding.rule, finding.topic))
