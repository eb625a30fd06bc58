"""A project's configuration, with the caller's keywords laid over it."""

import os
from collections.abc import Iterable, Sequence

from attrlint.api.settings import RuleSettings, names, options_from
from attrlint.config.finding import find_config, load_config
from attrlint.config.model import Config, Program
from attrlint.lints.catalogue import catalogue
from attrlint.model.errors import UsageError, did_you_mean
from attrlint.model.findings import Severity, known_severity


class ProjectSettings(RuleSettings, total=False):
    config: str | os.PathLike[str] | None
    isolated: bool
    programs: Iterable[str]
    exclude: Iterable[str]
    force_exclude: bool
    stdin_filename: str | None
    baseline: str | os.PathLike[str] | None
    no_baseline: bool
    fail_on: Severity | None


def configured(paths: Sequence[str], settings: ProjectSettings) -> Config:
    given, config = options_from(settings, ProjectSettings), _config_file(paths, settings)
    own = config.options
    linking = own if settings.get("link") is None else given
    options = given._replace(
        select=own.select if given.select is None else given.select,
        # A rule that is asked for by flag runs, whatever the file says.
        ignore=given.ignore + (own.ignore if given.select is None else ()),
        rule_dirs=own.rule_dirs + given.rule_dirs,
        link=linking.link,
        is_link_explicit=linking.is_link_explicit,
        target=own.target.overridden_by(given.target),
        headers=own.headers.extended_by(given.headers),
    )
    if config.path:
        from attrlint.project.allow import check_rule_names

        check_rule_names(config, catalogue(options.rule_dirs))
    if wanted := names(settings.get("programs", ())):
        if paths:
            raise UsageError("give either paths or --program, not both")
        config = config._replace(paths=(), programs=_programs_named(wanted, config))
    baseline = settings.get("baseline") or (
        None if settings.get("no_baseline") else config.baseline
    )
    return config._replace(
        options=options,
        programs=tuple(
            each._replace(
                target=each.target.overridden_by(given.target),
                headers=own.headers.extended_by(each.headers).extended_by(given.headers),
            )
            for each in config.programs
        ),
        fail_on=known_severity(settings.get("fail_on") or config.fail_on),
        baseline=os.fspath(baseline) if baseline else None,
    )


def _config_file(paths: Sequence[str], settings: ProjectSettings) -> Config:
    named = settings.get("config")
    if settings.get("isolated"):
        if named:
            raise UsageError("give either --config or --isolated, not both")
        return Config()
    return load_config(os.fspath(named)) if named else find_config(paths)


def _programs_named(wanted: Sequence[str], config: Config) -> tuple[Program, ...]:
    known = {program.name: program for program in config.programs}
    for name in wanted:
        if name not in known:
            raise UsageError(f"unknown program `{name}`{did_you_mean(name, known)}")
    return tuple(known[name] for name in dict.fromkeys(wanted))
