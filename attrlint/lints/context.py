"""What a rule is given to look at, and to report through."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from attrlint.model.findings import Finding, Location, Severity, Travel, User
from attrlint.model.names import NO_NAMES, SourceNames, parameter_name, quoted, subject
from attrlint.model.rules import Rule

if TYPE_CHECKING:
    from attrlint.analysis.calls.final_callees import Outside
    from attrlint.analysis.unit import Unit
    from attrlint.flow import Use
    from attrlint.ir.model import Function, Instruction
    from attrlint.link.rounds import Link
    from attrlint.model.differences import Difference
    from attrlint.model.findings import Allow, Suppression
    from attrlint.model.results import Edit


class Problem(NamedTuple):
    """What is wrong with a function or one of its parameters, before it is given a place."""

    severity: Severity
    # What is said of the subject, such as "is variadic".
    predicate: str
    why: str
    help: str


class Help(NamedTuple):
    """What to do, for whoever writes the IR and for whoever writes what a compiler makes it of."""

    in_ir: str
    in_source: str

    def chosen(self, is_compiled: bool) -> str:
        return self.in_source if is_compiled else self.in_ir


class Reporter:
    """Collects the findings of one rule."""

    def __init__(self, rule: Rule) -> None:
        self.rule = rule
        self.findings: list[Finding] = []

    def report(
        self,
        message: str,
        *,
        at: Location,
        severity: Severity | None = None,
        symbol: str | None = None,
        parameter: int | None = None,
        why: str = "",
        help: str = "",
        related: Iterable[Location] = (),
        provisional: bool = False,
        topic: str = "",
        group: str = "",
        item: str = "",
        other_users: Iterable[User] = (),
        cause: Difference | None = None,
        recorded_as: Severity | None = None,
        travel: Travel | None = None,
        expected: str | None = None,
    ) -> None:
        """The severity defaults to that on the rule's page. `Finding` describes the rest."""
        finding = Finding(
            self.rule.id, severity or self.rule.severity, message, at, symbol, parameter, why, help,
            tuple(related), provisional, topic=topic, group=group, item=item,
            other_users=tuple(other_users), cause=cause, recorded_as=recorded_as,
            travel=travel, expected=expected,
        )  # fmt: skip
        self.findings.append(finding)


class Context(Reporter):
    """For a rule about one module."""

    def __init__(self, rule: Rule, unit: Unit) -> None:
        super().__init__(rule)
        self.unit = unit

    def quoted(self, symbol: str | None) -> str:
        """How a message names a function: as the source does, if debug info tells."""
        return quoted(symbol, self._names(symbol, None))

    def subject(self, symbol: str | None, parameter: int | None) -> str:
        """The same for the function or, given a position from 1, for one of its parameters."""
        return subject(symbol, parameter, self._names(symbol, parameter))

    def parameter_name(self, symbol: str | None, parameter: int) -> str:
        """The same for a parameter alone, or for the result (0)."""
        return parameter_name(parameter, self._names(symbol, parameter))

    def object_name(self, function: Function, value: str) -> str:
        """The same for a global, or for a parameter or stack slot of a definition."""
        from attrlint.analysis.source_names import object_name

        return object_name(self.unit, function, value)

    def advice(self, help: Help) -> str:
        from attrlint.analysis.producers import is_compiler_made

        return help.chosen(is_compiler_made(self.unit))

    def report_header(self, problem: Problem, *, function: Function, parameter: int | None) -> None:
        self._report(problem, function, parameter, self.unit.locate(function, parameter), ())

    def report_use(
        self,
        problem: Problem,
        *,
        function: Function,
        parameter: int | None,
        use: Instruction,
        related: Iterable[Location] = (),
        group: str = "",
    ) -> None:
        """At an instruction, with the parameter that it concerns shown beside it."""
        unit = self.unit
        declared = [unit.locate(function, parameter, "the parameter")] if parameter else []
        at = unit.locate_instruction(use)
        # The optimiser leaves some instructions without a line; the function's is the next best.
        if at.source is None:
            header = unit.locate(function)
            at = at._replace(source=header.source, source_folder=header.source_folder)
        self._report(problem, function, parameter, at, (*declared, *related), group)

    def report_write(
        self, problem: Problem, *, function: Function, parameter: int | None, write: Use
    ) -> None:
        """A warning at most if the pointer may be another. A callee's write is shown too."""
        if not write.is_certain:
            why = f"{problem.why} (if the `phi` or `select` picks it)"
            problem = problem._replace(severity="warning", why=why)
        inner = [write.instruction] if write.frames else []
        related = [self.unit.locate_instruction(step, "written here") for step in inner]
        self.report_use(
            problem, function=function, parameter=parameter, use=write.entry, related=related
        )

    def _names(self, symbol: str | None, parameter: int | None) -> SourceNames:
        if not self.unit.module.debug.is_present:
            return NO_NAMES
        from attrlint.analysis.source_names import source_names

        return source_names(self.unit, symbol, parameter)

    def _report(
        self,
        problem: Problem,
        function: Function,
        parameter: int | None,
        at: Location,
        related: Iterable[Location],
        group: str = "",
    ) -> None:
        self.report(
            f"{self.subject(function.name, parameter)} {problem.predicate}",
            at=at,
            severity=problem.severity,
            symbol=function.name,
            parameter=parameter,
            why=problem.why,
            help=problem.help,
            related=related,
            group=group,
        )


class LinkContext(Reporter):
    """For a rule about the whole program. It runs again until all its requests are answered."""

    def __init__(self, rule: Rule, link: Link) -> None:
        super().__init__(rule)
        self.link = link


class IdleWaivers(NamedTuple):
    """The waivers that met no finding."""

    comments: Sequence[Suppression]
    entries: Sequence[Allow]
    # The selectors of the rules that ran, and of all rules.
    running: set[str]
    known: set[str]


class WaiverContext(Reporter):
    """For a rule about the waivers themselves."""

    def __init__(self, rule: Rule, idle: IdleWaivers) -> None:
        super().__init__(rule)
        self.idle = idle


class FixContext:
    """The findings of one rule in one module that no waiver covers, each at a single call."""

    def __init__(
        self,
        unit: Unit,
        findings: Sequence[Finding],
        unit_at: Callable[[Location], Unit | None],
        outside: Outside,
    ) -> None:
        self.unit = unit
        self.findings = findings
        # The module of a related place, if it is IR.
        self.unit_at = unit_at
        self.outside = outside
        # To `unit`. For a finding with none, its advice is all there is.
        self.edits: dict[Finding, list[Edit]] = {}
