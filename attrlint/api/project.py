"""What the command line would check: a project of IR, or a crate's bindings."""

from __future__ import annotations

import os
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack, cast

from attrlint.api.files import Outputs, Source, split_sources
from attrlint.api.settings import (
    HeaderSettings,
    Names,
    ProjectSettings,
    configured,
    names,
    refuse_outside,
    rule_files,
)
from attrlint.lints.catalogue import catalogue, find_rule, inapplicable_rules, selected_rules
from attrlint.model.options import CrateOptions
from attrlint.project.programs import Group, Plan, options_in, plan_for
from attrlint.project.verdict import run_plan, unwaived, verdict
from attrlint.readers.discovery import Input
from attrlint.support.errors import UsageError

if TYPE_CHECKING:
    from attrlint.model.audits import Audit
    from attrlint.model.findings import Severity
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
        self._config = config = configured(self._paths, settings)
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
        written.refuse_among(each for group in self._plan.groups for each in group.inputs)
        result, _ = unwaived(
            self._plan, run_plan(self._plan._replace(refuse_outputs=written.refuse))
        )
        if not result.errors:
            write_baseline(os.fspath(path), result, inapplicable_rules(self._config.options))
        return result

    def fix(self, *, write: bool = True) -> FixResult:
        """Make calls in text IR agree with their callees. Sources in memory are never written."""
        from attrlint.project.fixing import fix_plan

        return fix_plan(self._plan, write, self._paths)

    def report(self) -> Audit:
        """The result of `check`, with what was covered and what the IR holds."""
        from attrlint.project.audit import run_audit

        stdin = self._settings.get("stdin_filename") or "<stdin>"
        paths = [stdin if path == "-" else path for path in self._paths]
        return run_audit(self._plan, [*paths, *(each.path for each in self._loaded)])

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
            Group(self._outputs.left_out_of(each.inputs), options_in(plan, each))
            for each in plan.groups
        ]
        return plan._replace(groups=groups, refuse_outputs=self._outputs.refuse)


_Path = str | os.PathLike[str]


class CrateSettings(HeaderSettings, total=False):
    # One triple, or several.
    target: Iterable[str] | None
    packages: Iterable[str]
    features: Iterable[str]
    all_features: bool
    no_default_features: bool
    manifest_path: _Path | None
    offline: bool
    locked: bool
    edition: str | None
    select: Iterable[str] | None
    ignore: Iterable[str]
    cache: bool | _Path | None


class ConfiguredCrateSettings(CrateSettings, total=False):
    config: _Path | None
    isolated: bool
    baseline: _Path | None
    no_baseline: bool
    fail_on: Severity | None
    outputs: Names


def bindings(path: _Path = os.curdir, **settings: Unpack[CrateSettings]) -> CheckResult:
    """Compare a `.rs` file or a Cargo package with `headers`. This reads no configuration file."""
    _refuse_unknown(settings, CrateSettings)
    return BindingsProject(path, isolated=True, **settings).check()


class BindingsProject(Project):
    """What `attrlint bindings` would check."""

    def __init__(
        self, path: _Path = os.curdir, **settings: Unpack[ConfiguredCrateSettings]
    ) -> None:
        _refuse_unknown(settings, ConfiguredCrateSettings)
        own = CrateOptions._fields
        shared = {key: value for key, value in settings.items() if key not in (*own, "target")}
        super().__init__(Path(path), **cast(ProjectSettings, shared))
        options, manifest = self._config.options, settings.get("manifest_path")
        crate = CrateOptions(
            os.fspath(path),
            names(settings.get("target") or options.target.triple or ()),
            names(settings.get("packages", ())),
            names(settings.get("features", ())),
            settings.get("all_features", False),
            settings.get("no_default_features", False),
            os.fspath(manifest) if manifest else None,
            settings.get("offline", False),
            settings.get("locked", False),
            settings.get("edition") or CrateOptions().edition,
        )
        self._config = self._config._replace(options=options._replace(crate=crate))

    @cached_property
    def _plan(self) -> Plan:
        options = self._config.options
        if not options.headers.headers:
            raise UsageError(
                "name the C header with --header, or with `headers` in the configuration"
            )
        if not any(rule.family == "bindings" for rule in self.rules(selected=True).values()):
            raise UsageError("no rule about bindings is selected; add `bindings` to the selection")
        # A workspace's packages are checked one by one, and share their waivers.
        assert options.crate is not None
        is_whole = not options.crate.packages
        return Plan(
            self._config,
            [
                Group(
                    [Input(options.crate.path, 0, crate=(options.crate, options.headers))], options
                )
            ],
            is_whole=is_whole,
            refuse_outputs=self._outputs.refuse,
        )


def _refuse_unknown(given: Any, allowed: type) -> None:
    for key in given.keys() - allowed.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {key!r}")
