"""All that a check does to one module while its text is at hand."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from typing import TypeVar

from attrlint.analysis.calls.coverage import called_functions
from attrlint.analysis.suppressions import is_lit_test, suppressions_in
from attrlint.analysis.symbols import interface_of
from attrlint.analysis.unit import Unit
from attrlint.cache.codec import Deferred
from attrlint.lints.running import by_family, check_unit, facts_for, runs_on, without_repeats
from attrlint.model.audits import ModuleStatistics
from attrlint.model.results import Covered, Unfinished
from attrlint.model.rules import Rule
from attrlint.run.results import Checked, CheckSettings, LinkPart, PartialResult, merged
from attrlint.run.visit import placed
from attrlint.support.errors import InputError
from attrlint.support.forked_task import ForkedTask

T = TypeVar("T")


def check_module(settings: CheckSettings, unit: Unit) -> Checked:
    rules, module, id = settings.rules, unit.module, unit.origin.id
    errors: list[InputError] = []
    with ExitStack() as running:
        # The rules of a family share most of their analyses.
        families = [
            running.enter_context(ForkedTask(partial(_run, family, unit), module.is_shared))
            for family in by_family(rules, unit.target)
        ]
        interface = _attempt(interface_of, unit, errors)
        facts = [_attempt(fact, unit, errors) for fact in (called_functions, *facts_for(rules))]
        survey = _attempt(_survey, unit, errors) if settings.is_for_audit else None
        digest = module.digest().hex()
        results = [family.result() for family in families]
    # A rule about waivers has work only where another rule has some.
    on_code = [rule for rule in rules if rule.family != "waivers"] or rules
    has_rules = any(runs_on(rule, unit.target) for rule in on_code)
    covered = Covered(
        str(id), len(module.functions), module.calls.count, bool(unit.target), id, has_rules
    )
    own = PartialResult(
        errors=errors,
        modules=[covered],
        suppressions=suppressions_in(unit),
        unfinished=unfinished_in(unit),
        surveys={id: survey} if survey else {},
    )
    result = merged([*results, own])
    return Checked(
        result._replace(findings=without_repeats(result.findings)),
        not settings.links or (is_lit_test(unit) and not settings.links_tests),
        digest,
        interface and Deferred(LinkPart(interface, tuple(filter(None, facts)))),
    )


def unfinished_in(unit: Unit) -> list[Unfinished]:
    """The searches that have run out of steps in a module so far."""
    return [Unfinished(unit.path, function, subject) for function, subject in unit.flow.unfinished]


def _run(rules: Sequence[Rule], unit: Unit) -> PartialResult:
    errors: list[InputError] = []
    found = [_attempt(partial(check_unit, rule), unit, errors) or () for rule in rules]
    findings = [finding for findings in found for finding in findings]
    return PartialResult(findings, errors, unfinished=unfinished_in(unit))


def _attempt(step: Callable[[Unit], T], unit: Unit, errors: list[InputError]) -> T | None:
    """Run a step, or record its error.

    Bodies and types are read on demand, so damage can surface in any step.
    """
    try:
        return step(unit)
    except InputError as error:
        errors.append(placed(error, unit.origin))
        return None


def _survey(unit: Unit) -> ModuleStatistics:
    from attrlint.analysis.survey import survey

    return survey(unit)
