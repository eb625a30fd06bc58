"""A project's configuration, with the caller's keywords laid over it."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from attrlint.api.settings import RuleSettings, names, options_from
from attrlint.config.discovery import find_config, load_config
from attrlint.config.model import Config, Program
from attrlint.model.checkouts import OUTSIDE, checkout_of, lies_in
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


def rule_files(folders: Iterable[str]) -> Iterator[str]:
    """Each folder of custom rules, and the pages in it."""
    for folder in folders:
        yield folder
        yield from map(str, Path(folder).glob("*.[mM][dD]"))


def refuse_outside(config: Config, settings: ProjectSettings) -> None:
    """A configuration may come from a pull request, and errors quote the files that it names."""
    named = {os.path.realpath(each) for each in names(settings.get("rules", ()))}
    folders = [each for each in config.options.rule_dirs if os.path.realpath(each) not in named]
    checkout = checkout_of(config.root)
    for path in rule_files(folders):
        if not lies_in(path, checkout):
            raise UsageError(f"{config.path}: {path}: {OUTSIDE}; name it with --rules to read it")
    baseline = None if settings.get("baseline") else config.baseline
    if baseline and not lies_in(baseline, checkout) and _would_be_quoted(baseline):
        raise UsageError(f"{config.path}: {baseline}: {OUTSIDE}, and is no sound baseline")


def _would_be_quoted(baseline: str) -> bool:
    """Nothing is shown of a sound baseline, so that may lie anywhere."""
    from attrlint.project.baseline.file import load_baseline

    if not os.path.isfile(baseline):  # noqa: PTH113 (never raises)
        return os.path.lexists(baseline)
    try:
        load_baseline(baseline)
    except UsageError:
        return True
    return False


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
