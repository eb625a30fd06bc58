"""Read `attrlint.toml` or `[tool.attrlint]`, refusing whatever is not understood."""

import os
import tomllib
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Annotated, NamedTuple

from attrlint.config.model import Config, Program, shown
from attrlint.model.findings import Allow, Location, Severity
from attrlint.model.options import (
    HeaderOptions,
    Options,
    PackageOptions,
    TargetOptions,
    checked_defines,
)
from attrlint.support.errors import UsageError
from attrlint.support.files import checkout_of
from attrlint.support.regexes import regex
from attrlint.support.schema import DASHED_TOML, at_least, parse
from attrlint.targets.ptx import parse_gpu_arch, parse_ptx_version

_ALLOW_HEADER = regex(r"[ \t]*\[\[[ \t]*(?:tool\.attrlint\.)?allow[ \t]*\]\]")


def _is_usable(text: str) -> bool:
    return bool(text.strip()) and "\0" not in text


def _text(text: str) -> str:
    if not _is_usable(text):
        raise ValueError("must not be empty or hold a NUL")
    return text


def _texts(texts: tuple[str, ...]) -> tuple[str, ...]:
    if not all(map(_is_usable, texts)):
        raise ValueError("must be a list of strings, none of them empty")
    return texts


def _version(parse_version: Callable[[str], int]) -> Callable[[object], str]:
    """A check of a version, which may be written as a number."""

    def convert(value: object) -> str:
        try:
            parse_version(str(value))
        except ValueError as error:
            raise ValueError(f"is wrong: {error}") from None
        return str(value)

    return convert


_Text = Annotated[str, _text]
_Texts = Annotated[tuple[str, ...], _texts]
_Defines = Annotated[tuple[str, ...], checked_defines]
_LlvmVersion = Annotated[int, at_least(3)]
_GpuArch = Annotated[object, _version(parse_gpu_arch)]
_Ptx = Annotated[object, _version(parse_ptx_version)]


class _ProgramTable(NamedTuple):
    paths: _Texts = ()
    target: _Text | None = None
    llvm_version: _LlvmVersion | None = None
    gpu_arch: _GpuArch = ""
    ptx: _Ptx = ""
    headers: _Texts = ()
    include_dirs: _Texts = ()
    defines: _Defines = ()


class _PackageTable(NamedTuple):
    headers: _Texts = ()
    include_dirs: _Texts = ()
    defines: _Defines = ()
    features: _Texts = ()
    no_default_features: bool = False
    targets: _Texts = ()


class _AllowTable(NamedTuple):
    rule: _Text
    reason: _Text
    symbol: _Text | None = None
    function: _Text | None = None
    parameter: Annotated[int, at_least(0)] | None = None
    path: _Text | None = None


class _TopTable(NamedTuple):
    """The file as it is written."""

    paths: _Texts = ()
    exclude: _Texts = ()
    link: bool | None = None
    programs: Mapping[str, _ProgramTable] = {}
    packages: Mapping[str, _PackageTable] = {}
    select: _Texts | None = None
    ignore: _Texts = ()
    rules: _Texts = ()
    severity: Mapping[str, Severity] = {}
    fail_on: Severity = "warning"
    allow: tuple[_AllowTable, ...] = ()
    baseline: _Text | None = None
    target: _Text | None = None
    llvm_version: _LlvmVersion | None = None
    gpu_arch: _GpuArch = ""
    ptx: _Ptx = ""
    headers: _Texts = ()
    include_dirs: _Texts = ()
    defines: _Defines = ()


def parse_config(text: str, path: str) -> Config | None:
    """A file's configuration; None for a `pyproject.toml` that has no table of ours."""
    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path}: not valid TOML in UTF-8: {error}") from None
    tools = document.get("tool")
    if isinstance(tools, dict) and "attrlint" in tools:
        settings = parse(_TopTable, tools["attrlint"], path, DASHED_TOML, "tool.attrlint")
    elif Path(path).name == "pyproject.toml":
        return None
    else:
        settings = parse(_TopTable, document, path, DASHED_TOML)
    return _config(settings, text, path)


def _config(settings: _TopTable, text: str, path: str) -> Config:
    root = str(Path(path).parent)
    options = Options(
        select=settings.select,
        ignore=settings.ignore,
        rule_dirs=tuple(shown(Path(root, folder)) for folder in settings.rules),
        link=settings.link is not False,
        is_link_explicit=settings.link is True,
        target=_target(settings),
        headers=_headers(settings, root),
    )
    return Config(
        path=path,
        root=root,
        paths=settings.paths,
        programs=tuple(_programs(settings, path)),
        exclude=settings.exclude,
        options=options,
        fail_on=settings.fail_on,
        severity=settings.severity,
        allow=tuple(_allow_entries(settings.allow, text, path)),
        baseline=settings.baseline and shown(Path(root, settings.baseline)),
        packages=tuple(
            PackageOptions(
                name,
                _headers(table, root),
                table.features,
                table.no_default_features,
                table.targets,
            )
            for name, table in settings.packages.items()
        ),
    )


def _target(table: _TopTable | _ProgramTable) -> TargetOptions:
    gpu_arch, ptx = str(table.gpu_arch) or None, str(table.ptx) or None
    return TargetOptions(table.target, table.llvm_version, gpu_arch, ptx)


def _headers(table: _TopTable | _ProgramTable | _PackageTable, root: str) -> HeaderOptions:
    """A header that is no file beside the configuration is a name on the include path."""
    paths = [shown(Path(root, header)) for header in table.headers]
    return HeaderOptions(
        tuple(p if os.path.lexists(p) else n for p, n in zip(paths, table.headers, strict=True)),
        tuple(shown(Path(root, folder)) for folder in table.include_dirs),
        table.defines,
        checkout=str(checkout_of(root)),
    )


def _programs(settings: _TopTable, path: str) -> Iterator[Program]:
    for name, program in settings.programs.items():
        if not program.paths:
            raise UsageError(
                f"{path}: `programs.{name}.paths` must list the program's files or folders"
            )
        yield Program(
            name, program.paths, _target(program), _headers(program, str(Path(path).parent))
        )


def _allow_entries(entries: tuple[_AllowTable, ...], text: str, path: str) -> Iterator[Allow]:
    # tomllib gives no positions, so they are known only for entries with a header each.
    lines = [n for n, line in enumerate(text.split("\n"), 1) if _ALLOW_HEADER.match(line)]
    for index, entry in enumerate(entries):
        line = lines[index] if len(lines) == len(entries) else None
        yield Allow(origin=Location(path, line, line and 1, offset=index), **entry._asdict())
