"""How the rules about broken promises report what a body does."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from attrlint.analysis.callbacks.promises import false_promises_at_calls
from attrlint.analysis.producers import is_compiler_made
from attrlint.analysis.promises.broken import Check, FalsePromise, false_promises
from attrlint.analysis.promises.stated import BrokenPromise, PromiseSite
from attrlint.analysis.source_names import source_names
from attrlint.analysis.unit import Unit
from attrlint.ir.model import Function
from attrlint.lints.context import Context, Help, LinkContext, Reporter
from attrlint.model.findings import Severity
from attrlint.model.names import subject
from attrlint.model.signatures import Promises


class Wording(NamedTuple):
    why: str
    help: Help
    # For a breach that is certain, and for one that is not.
    severities: tuple[Severity, Severity]
    # What is added to `why` for the latter.
    doubt: str = ""


def report_own(
    context: Context,
    sites: Iterable[PromiseSite],
    check: Callable[[Unit, Function, Promises], Iterable[BrokenPromise]],
    wording: Wording,
) -> None:
    """Hold a module's definitions to what its own headers and calls promise."""
    unit = context.unit
    # Many calls make the same promises about one definition.
    known: dict[tuple[Function, Promises], list[BrokenPromise]] = {}
    for site, definition, promises in sites:
        if (definition, promises) not in known:
            known[definition, promises] = list(check(unit, definition, promises))
        for broken in known[definition, promises]:
            at = unit.locate(site, broken.position)
            names = source_names(unit, definition.name, broken.position)
            _report(
                context,
                FalsePromise(definition.name, at, broken, names, is_compiler_made(unit)),
                wording,
            )


def report_linked(
    context: LinkContext, check: Check, is_relevant: Callable[[Promises], object], wording: Wording
) -> None:
    """Hold definitions to those promises, made elsewhere in the link, that a rule is about."""
    for find in (false_promises, false_promises_at_calls):
        for false in find(context.link, check, is_relevant):
            _report(context, false, wording)


def _report(context: Reporter, false: FalsePromise, wording: Wording) -> None:
    symbol, at, broken, names, is_compiled, stored = false
    promiser = subject(symbol, broken.position, names)
    promiser = f"the result of {promiser}" if broken.position == 0 else promiser
    is_doubtful = wording.doubt and not broken.is_certain
    context.report(
        f"{promiser} {broken.promise}, but the definition {broken.deed}",
        at=at,
        severity=wording.severities[not broken.is_certain],
        symbol=symbol,
        parameter=broken.position,
        why=f"{wording.why}; {wording.doubt}" if is_doubtful else wording.why,
        help=wording.help.chosen(is_compiled),
        related=[broken.at, *stored],
    )
