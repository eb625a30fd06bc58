"""A function touches memory that its attributes say it leaves alone."""

from attrlint.analysis.callbacks.tracing import pointers
from attrlint.analysis.promises.broken import PromiseRequest
from attrlint.analysis.promises.memory import broken_memory_promises, doubtful_limits
from attrlint.analysis.promises.stated import (
    BrokenPromise,
    external_promises,
    is_type_checked,
    unproved_promises,
)
from attrlint.analysis.symbols import function_named
from attrlint.analysis.unit import Unit
from attrlint.ir.model import Function
from attrlint.lints.breaches import Wording, report_linked, report_own
from attrlint.lints.context import Context, Help, LinkContext
from attrlint.lints.registry import link_rule, rule
from attrlint.model.signatures import Promises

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
    claims = (*doubtful_limits(unit), *unproved_promises(unit))
    relevant = (claim for claim in claims if _is_about_memory(claim.promises))
    report_own(context, relevant, _own_breaches, _WORDING)


@link_rule("false-memory-effects", facts=[external_promises, pointers])
def across_link(context: LinkContext) -> None:
    report_linked(context, _broken, _is_about_memory, _WORDING)


def _own_breaches(unit: Unit, function: Function, promises: Promises) -> list[BrokenPromise]:
    """The broken promises that are the function's own fault.

    Inlining hands a true `readonly` on to a call, whose callee may write on other paths.
    """
    may_be_inlined = bool(promises.unwritten) and is_type_checked(unit)
    found = broken_memory_promises(unit, function, promises)
    return [breach for breach in found if breach.is_certain or not may_be_inlined]


def _is_about_memory(promises: Promises) -> bool:
    return bool(promises.unwritten or promises.unread or promises.limits)


def _broken(unit: Unit, request: PromiseRequest) -> list[BrokenPromise]:
    return list(
        broken_memory_promises(unit, function_named(unit, request.symbol), request.promises)
    )
