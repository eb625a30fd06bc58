"""The keywords of the public functions. Each is the command-line option of that name."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypedDict

from attrlint.config.discovery import find_config, load_config
from attrlint.config.model import Config, Program
from attrlint.model.findings import Severity, known_severity
from attrlint.model.options import (
    CacheOptions,
    HeaderOptions,
    Options,
    Progress,
    TargetOptions,
    checked_defines,
)
from attrlint.support.errors import UsageError, did_you_mean
from attrlint.support.files import OUTSIDE, checkout_of, lies_in

Names = Iterable[str | os.PathLike[str]]

_CACHE_MEGABYTES = "256"


class CompilerSettings(TypedDict, total=False):
    """For compiling headers, or the units of a compilation database."""

    include_dirs: Names
    clang: str | os.PathLike[str] | None
    clang_args: Iterable[str]
    tool_timeout: float | None


class Settings(CompilerSettings, total=False):
    """What every function takes."""

    # Several only for `check`, `lower` and a `Project`.
    target: str | Iterable[str] | None
    llvm_version: int | None
    # One by default, so that no process is started unasked; None for as many as pay.
    jobs: int | None
    progress: Progress | None
    # The files that the caller will write: none may be an input, and folders are read without them.
    outputs: Names
    # A folder, or True for the command line's. Off by default, so that nothing is written unasked.
    cache: bool | str | os.PathLike[str] | None


class HeaderSettings(CompilerSettings, total=False):
    headers: Names
    defines: Iterable[str]


class CheckSettings(Settings, HeaderSettings, total=False):
    pass


class RuleSettings(CheckSettings, total=False):
    """Which rules run, and on what assumptions."""

    link: bool | None
    select: Iterable[str] | None
    ignore: Iterable[str]
    rules: Names
    gpu_arch: str | None
    ptx: str | None


def options_from(given: Mapping[str, Any], allowed: type = Settings) -> Options:
    for key in given.keys() - allowed.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {key!r}")
    for key, kind in (("target", str), ("llvm_version", int), ("jobs", int)):
        if not isinstance(given.get(key), kind | None):
            raise TypeError(f"{key} must be {kind.__name__} or None, not {given[key]!r}")
    return Options(
        select=None if given.get("select") is None else names(given["select"]),
        ignore=names(given.get("ignore", ())),
        rule_dirs=names(given.get("rules", ())),
        link=given.get("link") is None or bool(given["link"]),
        is_link_explicit=bool(given.get("link")),
        target=TargetOptions(given.get("target"), given.get("llvm_version"), *_gpu_versions(given)),
        headers=_headers(given),
        jobs=given.get("jobs", 1),
        progress=given.get("progress"),
        cache=_cache(given.get("cache")),
    )


def names(given: Names) -> tuple[str, ...]:
    """A lone name would otherwise be taken letter by letter."""
    if isinstance(given, str | os.PathLike):
        return (str(given),)
    return tuple(map(str, given))


def _cache(given: bool | str | os.PathLike[str] | None) -> CacheOptions | None:
    if not given or os.environ.get("ATTRLINT_NO_CACHE", "").lower() not in ("", "0", "false"):
        return None
    megabytes = os.environ.get("ATTRLINT_CACHE_MB") or _CACHE_MEGABYTES
    if not re.fullmatch("[0-9]{1,9}", megabytes):
        raise UsageError(f"ATTRLINT_CACHE_MB must be a whole number, not {megabytes!r}")
    folder = _usual_cache_folder() if given is True else os.fspath(given)
    return CacheOptions(folder, int(megabytes) * 1_000_000) if folder else None


def _usual_cache_folder() -> str | None:
    if named := os.environ.get("ATTRLINT_CACHE_DIR"):
        return named
    from platformdirs import user_cache_path

    # For a user without a home, platformdirs raises, or in older versions gives a relative path.
    try:
        folder = user_cache_path("attrlint", appauthor=False)
    except RuntimeError:
        return None
    return str(folder) if folder.is_absolute() else None


def _headers(given: Mapping[str, Any]) -> HeaderOptions:
    try:
        defines = checked_defines(names(given.get("defines", ())))
    except ValueError as error:
        raise UsageError(f"-D {error}") from None
    headers, folders = names(given.get("headers", ())), names(given.get("include_dirs", ()))
    return HeaderOptions(
        headers,
        folders,
        defines,
        os.fspath(given["clang"]) if given.get("clang") else None,
        names(given.get("clang_args", ())),
        given.get("tool_timeout"),
        trusted=headers + folders,
    )


def _gpu_versions(given: Mapping[str, Any]) -> tuple[str | None, str | None]:
    arch, ptx = (None if given.get(key) is None else str(given[key]) for key in ("gpu_arch", "ptx"))
    if arch is not None or ptx is not None:
        from attrlint.targets.ptx import parse_gpu_arch, parse_ptx_version

        for flag, text, parse in (
            ("gpu-arch", arch, parse_gpu_arch),
            ("ptx", ptx, parse_ptx_version),
        ):
            try:
                if text is not None:
                    parse(text)
            except ValueError as error:
                raise UsageError(f"invalid value for --{flag}: {error}") from None
    return arch, ptx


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
            program._replace(
                target=program.target.overridden_by(given.target),
                headers=own.headers.extended_by(program.headers).extended_by(given.headers),
            )
            for program in config.programs
        ),
        packages=tuple(
            package._replace(
                headers=own.headers.extended_by(package.headers).extended_by(given.headers)
            )
            for package in config.packages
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
    """Refuse configured rules or a baseline from outside the checkout.

    A configuration may come from a pull request, and errors quote the files that it names.
    """
    named = {os.path.realpath(folder) for folder in names(settings.get("rules", ()))}
    folders = [
        folder for folder in config.options.rule_dirs if os.path.realpath(folder) not in named
    ]
    checkout = checkout_of(config.root)
    for path in rule_files(folders):
        if not lies_in(path, checkout):
            raise UsageError(f"{config.path}: {path}: {OUTSIDE}; name it with --rules to read it")
    baseline = None if settings.get("baseline") else config.baseline
    if baseline and not lies_in(baseline, checkout) and _would_be_quoted(baseline):
        raise UsageError(f"{config.path}: {baseline}: {OUTSIDE}, and is no sound baseline")


def _would_be_quoted(baseline: str) -> bool:
    """Whether an error would quote a baseline.

    Nothing is shown of a sound baseline, so that may lie anywhere.
    """
    from attrlint.project.baseline import load_baseline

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
