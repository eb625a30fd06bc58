"""The one partial result. A module, a link and a whole program each give one, and they merge."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from attrlint.cache.codec import Deferred
from attrlint.model.audits import ModuleStatistics
from attrlint.model.declarations import HeaderUse
from attrlint.model.findings import Finding, Suppression
from attrlint.model.ids import ModuleId
from attrlint.model.interfaces import Interface
from attrlint.model.results import (
    CheckResult,
    Coverage,
    Covered,
    FileHash,
    Skipped,
    Summary,
    Unfinished,
    joined,
)
from attrlint.model.rules import Rule
from attrlint.support.errors import InputError, distinct_errors

T = TypeVar("T")


class Declared(NamedTuple):
    """The external declarations of some modules."""

    total: int
    # How many of them another input defines.
    resolved: int
    is_linked: bool


class PartialResult(NamedTuple):
    """What some inputs gave, before any waiver."""

    # In no order, and each faulty call has its own.
    findings: Sequence[Finding] = ()
    errors: Sequence[InputError] = ()
    skipped: Sequence[Skipped] = ()
    modules: Sequence[Covered] = ()
    # Modules left out of a link as identical to another.
    copies: Sequence[ModuleId] = ()
    suppressions: Sequence[Suppression] = ()
    # What the modules gave by themselves, including what the link withdrew or said better.
    unlinked_findings: Sequence[Finding] = ()
    declared: Sequence[Declared] = ()
    coverage: Coverage | None = None
    unfinished: Sequence[Unfinished] = ()
    header_uses: Sequence[HeaderUse] = ()

    # -- Only for an audit --
    surveys: Mapping[ModuleId, ModuleStatistics] = {}
    hashes: Sequence[FileHash] = ()
    variable_coverage: Coverage | None = None
    # Each symbol that no input defines, with a module that declares it.
    unresolved: Sequence[tuple[str, str]] = ()

    def finished(self) -> CheckResult:
        """The whole result, with its summary."""
        modules = self.modules
        coverage = (self.coverage or Coverage())._replace(unfinished=self.unfinished)
        linked = [count for count in self.declared if count.is_linked]
        indirect = coverage.indirect_calls.values()
        summary = Summary(
            modules=len(modules),
            functions=sum(module.functions for module in modules),
            calls=sum(module.calls for module in modules),
            declarations=sum(count.total for count in linked or self.declared),
            resolved=sum(count.resolved for count in linked or self.declared),
            linked=bool(linked),
            unknown_targets=sum(not module.has_target for module in modules),
            skipped=len(self.skipped),
            copies=len(self.copies),
            without_rules=sum(not module.has_rules for module in modules),
            indirect_calls=sum(calls.total for calls in indirect),
            indirect_compared=sum(calls.compared for calls in indirect),
            unfinished_searches=len(coverage.unfinished),
        )
        findings, errors = list(self.findings), list(self.errors)
        return CheckResult(findings, errors, summary, (), modules, 0, self.skipped, coverage)


class CheckSettings(NamedTuple):
    """All that decides what a check makes of a module, but for its bytes and the target options."""

    rules: tuple[Rule, ...]
    links: bool
    links_tests: bool
    is_for_audit: bool


class LinkPart(NamedTuple):
    """What a module brings to the link. It holds no positions, so most edits leave it as it is."""

    interface: Interface
    facts: tuple[object, ...]


class Checked(NamedTuple):
    """What a check keeps of one module."""

    result: PartialResult
    # True without a link, and for a lit test.
    stands_alone: bool
    # Of its text, which tells a copy.
    digest: str
    # A `LinkPart`; None if the module is too damaged to have one.
    link_part: Deferred | None


def merged(parts: Iterable[PartialResult]) -> PartialResult:
    """One result from several.

    Programs can share modules, whose findings are then reported and counted once.
    """
    parts = list(parts)
    return PartialResult(
        findings=_distinct(part.findings for part in parts),
        errors=distinct_errors(error for part in parts for error in part.errors),
        skipped=_distinct(part.skipped for part in parts),
        modules=list({module.id: module for part in parts for module in part.modules}.values()),
        copies=_distinct(part.copies for part in parts),
        suppressions=_distinct(part.suppressions for part in parts),
        unlinked_findings=[finding for part in parts for finding in part.unlinked_findings],
        declared=[declared for part in parts for declared in part.declared],
        coverage=_joined(part.coverage for part in parts),
        unfinished=_distinct(part.unfinished for part in parts),
        header_uses=[use for part in parts for use in part.header_uses],
        surveys={id: survey for part in parts for id, survey in part.surveys.items()},
        hashes=_distinct(part.hashes for part in parts),
        variable_coverage=_joined(part.variable_coverage for part in parts),
        unresolved=_distinct(part.unresolved for part in parts),
    )


def _distinct(groups: Iterable[Iterable[T]]) -> list[T]:
    return list(dict.fromkeys(item for group in groups for item in group))


def _joined(parts: Iterable[Coverage | None]) -> Coverage | None:
    known = [part for part in parts if part is not None]
    return joined(known) if len(known) > 1 else next(iter(known), None)
