"""The keywords of the public functions. Each is the command-line option of that name."""

import os
import re
from collections.abc import Iterable, Mapping
from typing import Any, TypedDict

from attrlint.model.errors import UsageError
from attrlint.model.options import (
    CacheOptions,
    HeaderOptions,
    Options,
    Progress,
    TargetOptions,
    checked_defines,
)

Names = Iterable[str | os.PathLike[str]]

_CACHE_MEGABYTES = "256"


class Settings(TypedDict, total=False):
    """What every function takes."""

    target: str | None
    llvm_version: int | None
    # One by default, so that no process is started unasked; None for as many as pay.
    jobs: int | None
    progress: Progress | None
    # The files that the caller will write: none may be an input, and folders are read without them.
    outputs: Names
    # A folder, or True for the command line's. Off by default, so that nothing is written unasked.
    cache: bool | str | os.PathLike[str] | None


class HeaderSettings(TypedDict, total=False):
    headers: Names
    include_dirs: Names
    defines: Iterable[str]
    clang: str | os.PathLike[str] | None
    clang_args: Iterable[str]
    tool_timeout: float | None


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
