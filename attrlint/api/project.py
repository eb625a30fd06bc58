"""What the command line would check: a project of IR."""

from __future__ import annotations

import os
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Unpack

from attrlint.api.files import Outputs, Source, split_sources
from attrlint.api.settings import (
    ProjectSettings,
    configured,
    names,
    refuse_outside,
    rule_files,
)
from attrlint.cache.store import trimmed_afterwards
from attrlint.lints.catalogue import catalogue, find_rule, inapplicable_rules, selected_rules
from attrlint.project.programs import Group, Plan, options_in, plan_for
from attrlint.project.targets import for_each_target
from attrlint.project.verdict import run_plan, unwaived, verdict
from attrlint.support.errors import UsageError

if TYPE_CHECKING:
    from attrlint.model.audits import Audit
    from attrlint.model.findings import Severity
    from attrlint.model.lowering import LowerResult
    from attrlint.model.results import CheckResult, FixResult
    from attrlint.model.rules import Rule, Trial


class Project:
    """What `attrlint check` would check, given these sources and these options as keywords.

    The configuration is read at once. The sources are listed when first needed, and read by
    each method; with none, they are the configured ones.
    """

    def __init__(self, *sources: Source, **settings: Unpack[ProjectSettings]) -> None:
        self._paths, self._loaded = split_sources(sources)
        self._settings = settings
        self._outputs = Outputs(names(settings.get("outputs", ())))
        self._outputs.refuse([*self._paths, settings.get("config"), settings.get("baseline")])
        self._outputs.refuse([settings.get("clang")])
        self._targets = _triples(settings.get("target"))
        first: ProjectSettings = {"target": next(iter(self._targets), None)}
        self._config = config = configured(self._paths, settings | first)
        self._outputs.refuse([config.path, config.baseline, *config.options.headers.headers])
        self._outputs.refuse(rule_files(config.options.rule_dirs))
        if config.path:
            from attrlint.project.waivers import check_rule_names

            refuse_outside(config, settings)
            check_rule_names(config, catalogue(config.options.rule_dirs))

    @property
    def fail_on(self) -> Severity:
        """What to give a result's `exit_status`."""
        return self._config.fail_on

    def check(self) -> CheckResult:
        """The findings that no comment, allow entry or baseline waives."""
        return verdict(self._plan, run_plan(self._plan))

    def write_baseline(self, path: str | os.PathLike[str]) -> CheckResult:
        """Accept the findings of the result. Nothing is written if it has errors."""
        from attrlint.project.baseline import write_baseline

        written = Outputs([os.fspath(path)])
        written.refuse([self._config.path, *rule_files(self._config.options.rule_dirs)])
        written.refuse_among(file for group in self._plan.groups for file in group.inputs)
        result, _ = unwaived(
            self._plan, run_plan(self._plan._replace(refuse_outputs=written.refuse))
        )
        if not result.errors:
            write_baseline(os.fspath(path), result, inapplicable_rules(self._config.options))
        return result

    def fix(self, *, write: bool = True) -> FixResult:
        """Make calls in text IR agree with their callees. Sources in memory are never written."""
        from attrlint.project.fixing import fix_plan

        if len(self._targets) > 1:
            raise UsageError("a fix for one target may be wrong for another; give --target once")
        return fix_plan(self._plan, write, self._paths)

    def report(self) -> Audit:
        """The result of `check`, with what was covered and what the IR holds."""
        from attrlint.project.audit import run_audit

        stdin = self._settings.get("stdin_filename") or "<stdin>"
        paths = [stdin if path == "-" else path for path in self._paths]
        return run_audit(self._plan, [*paths, *(file.path for file in self._loaded)])

    def lower(self, *functions: str) -> LowerResult:
        """How the headers' functions are declared in IR; without names, all of their own."""
        from attrlint.run.lowering import run_lowering

        options = self._config.options
        if not options.headers.headers:
            raise UsageError(
                "name the C header with --header, or with `headers` in the configuration"
            )
        triples = self._targets or _triples(options.target.triple)
        with trimmed_afterwards(options.cache):
            result = run_lowering(options, triples, list(dict.fromkeys(functions)))
        self._outputs.refuse(result.files)
        return result

    def rules(self, *, selected: bool = False) -> dict[str, Rule]:
        """The built-in and the custom rules by id, or only those that would run."""
        options = self._config.options
        return selected_rules(options) if selected else dict(catalogue(options.rule_dirs))

    def rule(self, name: str) -> Rule:
        return find_rule(name, self._config.options.rule_dirs)

    def try_rule(self, name: str) -> Trial:
        """Run the bad and the good examples on a rule's page."""
        from attrlint.project.examples import try_examples

        return try_examples(self.rule(name), self._config.options.rule_dirs)

    @cached_property
    def _plan(self) -> Plan:
        settings = self._settings
        plan = plan_for(
            self._config,
            self._paths,
            self._loaded,
            names(settings.get("exclude", ())),
            settings.get("force_exclude", False),
            settings.get("stdin_filename"),
            settings.get("link"),
        )
        if settings.get("programs"):
            plan = plan._replace(is_whole=False)
        groups = [
            Group(self._outputs.left_out_of(group.inputs), options_in(plan, group))
            for group in plan.groups
        ]
        plan = plan._replace(groups=groups, refuse_outputs=self._outputs.refuse)
        return for_each_target(plan, self._targets) if len(self._targets) > 1 else plan


def _triples(given: str | Iterable[str] | None) -> tuple[str, ...]:
    triples = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not all(isinstance(triple, str | None) for triple in triples):
        raise TypeError(f"target must be str, several of them or None, not {given!r}")
    return tuple(dict.fromkeys(filter(None, triples)))
