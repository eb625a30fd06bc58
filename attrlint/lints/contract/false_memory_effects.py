"""A function touches memory that its attributes say it leaves alone."""

from attrlint.analysis.boundary.memory_effects import doubtful_limits, memory_breaches
from attrlint.analysis.link.claims import Breach, Doubt
from attrlint.analysis.link.places import functions_by_symbol
from attrlint.analysis.symbols.promises import is_type_checked, unproved_claims
from attrlint.analysis.unit import Unit
from attrlint.ir.model import Function
from attrlint.lints.breaches import Wording, report_claims, report_declarations
from attrlint.lints.context import Context, Help, LinkContext
from attrlint.lints.registry import link_rule, rule
from attrlint.model.promises import Promises

_WORDING = Wording(
    "the optimiser moves loads and stores across such a call, and merges or deletes the call",
    Help(
        "remove `readonly`, `readnone` or `memory(...)`",
        "do not declare that it leaves this memory alone, as C's `pure` and `const` attributes "
        "and Rust's shared references do",
    ),
    ("warning", "note"),
    "only some paths do it, as when a function caches its result",
)


@rule("false-memory-effects")
def in_module(context: Context) -> None:
    unit = context.unit
    claims = (*doubtful_limits(unit), *unproved_claims(unit))
    relevant = (each for each in claims if _is_about_memory(each.promises))
    report_claims(context, relevant, _own_breaches, _WORDING)


@link_rule("false-memory-effects")
def across_link(context: LinkContext) -> None:
    report_declarations(context, _breaches, _is_about_memory, _WORDING)


def _own_breaches(unit: Unit, function: Function, promises: Promises) -> list[Breach]:
    """Inlining hands a true `readonly` on to a call, whose callee may write on other paths."""
    may_be_inlined = bool(promises.unwritten) and is_type_checked(unit)
    found = memory_breaches(unit, function, promises)
    return [breach for breach in found if breach.is_certain or not may_be_inlined]


def _is_about_memory(promises: Promises) -> bool:
    return bool(promises.unwritten or promises.unread or promises.limits)


def _breaches(unit: Unit, doubt: Doubt) -> list[Breach]:
    return list(memory_breaches(unit, functions_by_symbol(unit)[doubt.symbol], doubt.promises))
