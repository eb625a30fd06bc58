"""A C declaration has another type than its definition in another unit."""

from typing import TYPE_CHECKING

from attrlint.lints.comparisons import severity_of
from attrlint.lints.context import LinkContext
from attrlint.lints.registry import link_rule
from attrlint.source.redeclarations.suspects import suspects, written

if TYPE_CHECKING:
    from attrlint.source.redeclarations.faults import Fault


@link_rule("mismatched-declaration", facts=[written])
def across_link(context: LinkContext) -> None:
    for program in context.link.programs:
        for group in suspects(program):
            from attrlint.source.redeclarations.faults import faults_in

            for fault in faults_in(program, group):
                _report(context, fault)


def _report(context: LinkContext, fault: "Fault") -> None:
    from attrlint.source.redeclarations.wording import said_of

    difference, blame, _ = fault.differences[0]
    said = said_of(fault)
    context.report(
        said.message,
        at=said.at,
        severity=severity_of(difference.harm),
        symbol=fault.pair.symbol,
        item=blame.item,
        why=said.why,
        help=said.help,
        related=said.related,
    )
