"""All that a check does to one module while its text is at hand."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from typing import TypeVar

from attrlint.analysis.calls.c_library import library_functions
from attrlint.analysis.suppressions import suppressions_in
from attrlint.analysis.symbols.linkage import interface_of
from attrlint.analysis.unit import Unit
from attrlint.lints.running import by_family, check_unit, runs_on, without_repeats
from attrlint.model.aside import Aside
from attrlint.model.errors import InputError
from attrlint.model.findings import Finding
from attrlint.model.interfaces import Interface
from attrlint.model.regexes import regex
from attrlint.model.rules import Rule
from attrlint.model.surveys import Survey
from attrlint.run.checked import Checked
from attrlint.run.visit import placed

T = TypeVar("T")
# By their messages.
_Errors = dict[str, InputError]
_RUN_LINE = regex(rb"[; \t]*RUN:")


def check_module(
    rules: Sequence[Rule],
    links: bool,
    links_tests: bool,
    has_headers: bool,
    is_surveyed: bool,
    unit: Unit,
) -> Checked:
    is_linked = links and (links_tests or not _is_lit_test(unit))
    with ExitStack() as running:
        # The rules of a family share most of their analyses.
        families = [
            running.enter_context(Aside(partial(_run, family, unit), unit.module.is_shared))
            for family in by_family(tuple(rules), unit.target)
        ]
        errors: _Errors = {}
        describe = _for_link if is_linked else _for_headers if has_headers else interface_of
        interface = _attempt(describe, unit, errors)
        library = _attempt(library_functions, unit, errors) or frozenset()
        survey = _attempt(_survey, unit, errors) if is_surveyed else None
        digest = unit.module.digest().hex() if is_linked else ""
        results = [family.result() for family in families]
    errors = {message: error for _, met in results for message, error in met.items()} | errors
    return Checked(
        findings=without_repeats(finding for found, _ in results for finding in found),
        errors=list(errors.values()),
        functions=len(unit.module.functions),
        calls=unit.module.calls.count,
        has_target=unit.target is not None,
        has_rules=any(runs_on(rule, unit.target) for rule in rules),
        is_linked=is_linked,
        interface=interface,
        suppressions=suppressions_in(unit),
        digest=digest,
        survey=survey,
        library=library,
    )


def _is_lit_test(unit: Unit) -> bool:
    """Tests reuse names such as `@f`, and are not meant to be linked with each other."""
    if unit.origin.is_in_place and unit.origin.id.members:
        # A part for `split-file`, whose RUN lines come before the parts, or of an offload bundle.
        return not unit.module.comments(b"__CLANG_OFFLOAD_BUNDLE__")
    return any(_RUN_LINE.match(comment.text) for comment in unit.module.comments(b"RUN:"))


def _run(rules: Sequence[Rule], unit: Unit) -> tuple[list[Finding], _Errors]:
    errors: _Errors = {}
    found = (_attempt(partial(check_unit, rule), unit, errors) for rule in rules)
    return [finding for findings in found for finding in findings or ()], errors


def _attempt(step: Callable[[Unit], T], unit: Unit, errors: _Errors) -> T | None:
    """Bodies and types are read on demand, so damage can surface in any step."""
    try:
        return step(unit)
    except InputError as error:
        errors[error.message] = placed(error, unit.origin)
        return None


def _for_link(unit: Unit) -> Interface:
    from attrlint.analysis.symbols.link_interface import link_interface_of

    return link_interface_of(unit)


def _for_headers(unit: Unit) -> Interface:
    from attrlint.analysis.symbols.variables import with_variables

    return with_variables(unit, interface_of(unit))


def _survey(unit: Unit) -> Survey:
    from attrlint.analysis.survey import survey

    return survey(unit)
