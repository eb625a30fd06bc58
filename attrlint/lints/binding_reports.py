"""How the rules about bindings report a difference between two source types."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from attrlint.lints.comparisons import severity_of
from attrlint.lints.context import LinkContext, Reporter
from attrlint.lints.registry import link_rule
from attrlint.model.declarations import Declaration, Probed
from attrlint.model.findings import Finding, Location, User
from attrlint.model.rules import Rule
from attrlint.source.bindings import RUST_AND_HEADER, Bindings, bindings_of
from attrlint.source.bindings.vocabulary import vocabulary_of
from attrlint.source.difference import Cause
from attrlint.source.languages.rust.advice import advice
from attrlint.source.parameter_lines import at_parameter
from attrlint.source.wording import words


class BindingContext(Reporter):
    """For a rule about a crate's bindings, on one target."""

    def __init__(self, rule: Rule, bindings: Bindings, crates: Sequence[Probed]) -> None:
        super().__init__(rule)
        self.bindings = bindings
        # All that the run checks for this target, this one too.
        self.crates = crates


def binding_rule(rule_id: str) -> Callable[[Callable[[BindingContext], None]], None]:
    """Register a link rule that looks at each crate of the link beside its headers."""

    def register(check: Callable[[BindingContext], None]) -> None:
        link_rule(rule_id)(lambda context: _check_crates(context, check))

    return register


def _check_crates(context: LinkContext, check: Callable[[BindingContext], None]) -> None:
    """Run a check on each crate.

    A finding is given once, and names its targets if there are several to choose from.
    """
    crates = [member for member in context.link.members if member.source and member.header]
    alike: defaultdict[object, dict[str, Finding]] = defaultdict(dict)
    for crate in crates:
        triple = crate.interface.platform.triple
        beside = [c.source for c in crates if c.source and c.interface.platform.triple == triple]
        check(own := BindingContext(context.rule, bindings_of(crate), beside))
        for finding in own.findings:
            key = finding.location, finding.message, finding.severity
            alike[key].setdefault(triple, finding)
    has_choice = len({crate.interface.platform.triple for crate in crates}) > 1
    for by_triple in alike.values():
        first = next(iter(by_triple.values()))
        named = first._replace(message=f"{first.message} (on {', '.join(by_triple)})")
        context.findings.append(named if has_choice else first)


def report_type_faults(context: BindingContext, *causes: Cause) -> None:
    for (binding, _), difference, blame, others, effect in context.bindings.type_faults:
        if difference.cause in causes:
            message, why = words(difference, blame, binding.name, RUST_AND_HEADER)
            is_own = blame.place == binding.place or binding.is_type
            positions = [slot.position for slot in difference.slot.chain[1:2] if not blame.item]
            severity = severity_of(difference.harm)
            is_too_short = difference.cause == "size" and severity == "error"
            position = next(iter(positions), None)
            related = [
                at_parameter(blame.expected_place, position)._replace(message="in the header")
            ]
            context.report(
                message,
                at=at_parameter(blame.place, position),
                severity=severity,
                symbol=binding.symbol,
                parameter=position,
                item=blame.item,
                recorded_as="warning" if is_too_short else None,
                why=effect or why,
                help=advice(difference, blame, binding, vocabulary_of(context.bindings, binding)),
                related=related if is_own else [*related, _reached_from(binding)],
                other_users=[User(other.symbol, _reached_from(other)) for other in others],
            )


def _reached_from(extern: Declaration) -> Location:
    return extern.place._replace(message="reached from here")
