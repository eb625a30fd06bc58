"""What `attrlint bindings` would check."""

from __future__ import annotations

import os
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any, Unpack, cast

from attrlint.api.project import Project
from attrlint.api.settings import (
    HeaderSettings,
    Names,
    ProjectSettings,
    names,
)
from attrlint.model.findings import Severity
from attrlint.model.options import CrateOptions
from attrlint.model.results import CheckResult
from attrlint.project.programs import Group, Plan
from attrlint.readers.discovery import Input
from attrlint.support.errors import UsageError

_Path = str | os.PathLike[str]


class CrateSettings(HeaderSettings, total=False):
    # One triple, or several.
    target: Iterable[str] | None
    packages: Iterable[str]
    workspace: bool
    exclude: Iterable[str]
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
    """Compare a `.rs` file or a Cargo package with its C headers. This reads no configuration."""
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
        packages = self._config.packages
        if settings.get("target"):
            packages = tuple(package._replace(targets=()) for package in packages)
        self._outputs.refuse(name for package in packages for name in package.headers.headers)
        crate = CrateOptions(
            os.fspath(path),
            names(settings.get("target") or options.target.triple or ()),
            names(settings.get("packages", ())),
            settings.get("workspace", False),
            names(settings.get("exclude", ())),
            names(settings.get("features", ())),
            settings.get("all_features", False),
            settings.get("no_default_features", False),
            os.fspath(manifest) if manifest else None,
            settings.get("offline", False),
            settings.get("locked", False),
            settings.get("edition") or CrateOptions().edition,
            packages,
        )
        self._config = self._config._replace(options=options._replace(crate=crate))

    @cached_property
    def _plan(self) -> Plan:
        options = self._config.options
        if not any(rule.family == "bindings" for rule in self.rules(selected=True).values()):
            raise UsageError("no rule about bindings is selected; add `bindings` to the selection")
        # A workspace's packages are checked one by one, and share their waivers.
        assert options.crate is not None
        is_whole = not (options.crate.packages or options.crate.exclude)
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
