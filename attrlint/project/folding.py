"""Show as one the findings that one edit mends. They are waived apart, so this comes after that."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence

from attrlint.model.findings import SEVERITIES, Finding
from attrlint.model.names import NO_NAMES


def without_like_calls(findings: Sequence[Finding]) -> list[Finding]:
    """The findings with each group of like calls folded into one, which counts the rest."""
    groups = _groups(findings, map(_fault_of, findings))
    return [lead._replace(repeats=len(rest)) if rest else lead for lead, *rest in groups]


def one_for_each_declaration(findings: Sequence[Finding]) -> list[Finding]:
    """Fold the findings about one declaration into one.

    An attribute that a call lacks of its definition is left apart, since `--fix` adds each.
    """
    groups = _groups(findings, _declarations(findings))
    return [_with_others(lead, rest) for lead, *rest in groups]


def _fault_of(finding: Finding) -> Hashable:
    key = finding.location.module, finding.rule, finding.group, finding.symbol, finding.parameter
    return (key, finding.targets) if finding.group else None


def _declarations(findings: Sequence[Finding]) -> Iterator[Hashable]:
    """For each finding, the key of the declaration that it is about, or None.

    Where each call has findings of its own, the second on a parameter is the second call's.
    """
    earlier: Counter[Hashable] = Counter()
    for finding in findings:
        cause = finding.cause
        if cause and finding.expected and cause.is_of_declaration:
            key = finding.location.module, finding.group, finding.symbol, cause.signatures
            earlier[key, finding.rule, finding.parameter] += 1
            yield key, finding.targets, earlier[key, finding.rule, finding.parameter]
        else:
            yield None


def _groups(findings: Sequence[Finding], keys: Iterable[Hashable]) -> list[list[Finding]]:
    """The findings grouped by key.

    Each starts with its most serious finding; of equals, one with a table, on a parameter.
    """
    groups = defaultdict(list)
    for index, key in enumerate(keys):
        groups[key or index].append(index)

    def rank(index: int) -> tuple[int, bool, bool, int]:
        finding = findings[index]
        severity = SEVERITIES.index(finding.severity)
        return -severity, finding.travel is None, finding.parameter == 0, index

    ordered = sorted(sorted(group, key=rank) for group in groups.values())
    return [[findings[index] for index in group] for group in ordered]


def _with_others(lead: Finding, others: Sequence[Finding]) -> Finding:
    """Name the further faults, where the table does not show them."""
    faults = [
        other.cause
        for other in others
        if other.cause and other.severity != "note" and not (lead.travel and other.travel)
    ]
    if not faults:
        return lead
    from attrlint.abi.wording.places import listed_values, value_name

    names = {
        "the list of parameters"
        if fault.position is None
        else value_name(fault, fault.position, NO_NAMES).replace("parameter `", "`"): None
        for fault in faults
    }
    verb = "is" if len(names) == 1 else "are"
    return lead._replace(why=f"{lead.why}; {listed_values(list(names))} {verb} wrong too")
