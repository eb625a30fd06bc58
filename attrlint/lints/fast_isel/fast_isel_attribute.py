"""Attributes that make FastISel hand a site to the slower SelectionDAG."""

from attrlint.analysis.fast_isel.notes import note_on
from attrlint.analysis.fast_isel.predict import attribute_fallbacks
from attrlint.analysis.fast_isel.selector import runs_anywhere, runs_on
from attrlint.lints.context import Context
from attrlint.lints.registry import rule


@rule("fast-isel-attribute")
def check(context: Context) -> None:
    unit, is_named = context.unit, context.rule.is_named
    if not (is_named or runs_anywhere(unit)):
        return
    for fallback in attribute_fallbacks(unit):
        if is_named or runs_on(unit, fallback.function):
            context.report(**note_on(unit, fallback)._asdict())
