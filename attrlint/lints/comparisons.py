"""How the rules that compare two signatures report what the comparison found."""

from collections.abc import Iterable

from attrlint.analysis.calls.c_library import prototype_mismatches
from attrlint.analysis.calls.linked import linked_mismatches
from attrlint.analysis.calls.mismatches import Mismatch, call_mismatches
from attrlint.analysis.unit import Unit
from attrlint.link.rounds import Link, once_per_link
from attrlint.lints.context import Context, LinkContext, Reporter
from attrlint.model.differences import Harm
from attrlint.model.findings import Severity
from attrlint.model.prototypes import Prototype

_SEVERITY: dict[Harm, Severity] = {Harm.ERROR: "error", Harm.WARNING: "warning"}


def severity_of(harm: Harm) -> Severity:
    return _SEVERITY.get(harm, "note")


def report_calls(context: Context) -> None:
    """The rule's differences between a call and a callee in the same module."""
    report_mismatches(context, call_mismatches(context.unit))


def report_library_calls(context: Context, topic: str = "") -> None:
    """The rule's differences between a call and the C library's prototype."""
    report_mismatches(context, prototype_mismatches(context.unit), topic)


def report_linked_calls(context: LinkContext) -> None:
    """The rule's differences between a call and another module's function."""
    report_mismatches(context, _linked_mismatches(context.link))


@once_per_link
def _linked_mismatches(link: Link) -> list[Mismatch]:
    return linked_mismatches(link, _prototype_in_debug_info)


def _prototype_in_debug_info(unit: Unit, symbol: str) -> list[Prototype | None]:
    if not unit.module.debug.is_present:
        return [None]
    from attrlint.source.definitions import defined_prototype

    return [defined_prototype(unit, symbol)]


def report_mismatches(context: Reporter, mismatches: Iterable[Mismatch], topic: str = "") -> None:
    for mismatch in mismatches:
        if mismatch.rule == context.rule.id:
            _report(context, mismatch, topic)


def _report(context: Reporter, mismatch: Mismatch, topic: str) -> None:
    from attrlint.abi.wording import advice, particulars, reason, statement

    difference = mismatch.difference
    shown = particulars(difference, mismatch.symbol)
    expected = shown["expected"] if mismatch.is_callee_certain else None
    context.report(
        statement(difference, mismatch.symbol, mismatch.names),
        at=mismatch.at,
        severity=severity_of(difference.harm),
        symbol=mismatch.symbol,
        parameter=difference.position,
        why=reason(difference, mismatch.names),
        help=advice(
            difference, mismatch.is_compiled, mismatch.names, expected, mismatch.is_fortran
        ),
        related=mismatch.related,
        provisional=mismatch.provisional,
        topic=topic or context.rule.id,
        group=mismatch.group,
        cause=difference,
        travel=shown["travel"],
        expected=expected,
    )
