"""Which inputs a configuration means, and which of them are checked together."""

import glob
import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from attrlint.config.model import Config, Program, shown
from attrlint.model.ids import ModuleId
from attrlint.model.options import Options
from attrlint.model.results import Skipped
from attrlint.readers.discovery import IR_SUFFIXES, Input, Listing, Patterns, discover, without
from attrlint.readers.file_kinds import other_language
from attrlint.support.errors import InputError, distinct_errors
from attrlint.support.files import OUTSIDE, checkout_of, lies_in

_NOT_NAMED = f"{OUTSIDE}; name it on the command line to read it"


class Group(NamedTuple):
    """Inputs that are checked in one run."""

    inputs: Sequence[Input]
    options: Options


class Plan(NamedTuple):
    config: Config
    groups: Sequence[Group]
    # Paths that could not be searched.
    errors: Sequence[InputError] = ()
    # False when only some of the project is checked, so that no waiver can be called unused.
    is_whole: bool = True
    # What was given, or lies in a folder that was, and is in no group.
    skipped: Sequence[Skipped] = ()
    # A hook must pass when it is handed only excluded files, or only those of other targets.
    is_for_hook: bool = False
    is_all_excluded: bool = False
    # The triples, if there are several. Each group is then there once for each.
    targets: tuple[str, ...] = ()
    # Told what a compiler read, which no listing shows. It raises if one is to be written.
    refuse_outputs: Callable[[Iterable[str]], None] = lambda files: None


def plan_for(
    config: Config,
    paths: Sequence[str] = (),
    loaded: Sequence[Input] = (),
    exclude: Sequence[str] = (),
    force_exclude: bool = False,
    stdin_name: str | None = None,
    link: bool | None = None,
) -> Plan:
    """What to check, in which groups.

    Given inputs replace the configured ones, and `link` is what the caller said of them.
    """
    patterns = None
    if config.exclude or exclude:
        patterns = Patterns((config.root, config.exclude), (os.curdir, exclude))
    if not (paths or loaded or config.paths or config.programs):
        paths = [os.curdir]
    if not (paths or loaded):
        return _configured(config, patterns)
    excluded: dict[str, Skipped] = {}
    if force_exclude:
        names = {path: stdin_name if path == "-" and stdin_name else path for path in paths}
        for name in (*names.values(), *(file.path for file in loaded)):
            if patterns and patterns.match(name, os.path.isdir(name)):  # noqa: PTH112 (never raises)
                excluded[name] = Skipped(ModuleId(name), "excluded")
            # A hook picks its files by their suffix alone.
            elif name in names and (reason := other_language(name)):
                excluded[name] = Skipped(ModuleId(name), reason)
        paths = [path for path in paths if names[path] not in excluded]
        loaded = [file for file in loaded if file.path not in excluded]
    listing = discover(paths, patterns, stdin_name, loaded)
    inputs, errors, skipped = confined(listing, checkout_of(config.root), paths)
    # pre-commit, which passes only the files that changed, is what --force-exclude is for.
    is_whole = not (config.paths or config.programs or force_exclude)
    return Plan(
        config,
        _by_program(inputs, config, patterns, link),
        errors,
        is_whole,
        skipped=[*excluded.values(), *skipped],
        is_for_hook=force_exclude,
        is_all_excluded=not (paths or loaded),
    )


def confined(listing: Listing, checkout: Path, named: Sequence[str] = ()) -> Listing:
    """The listing less the checkout's links to files neither in it nor under a named path.

    A pull request can add a link to any file, and errors quote what they cannot read.
    """
    kept = Listing([], list(listing.errors), list(listing.skipped))
    for file in listing.inputs:
        # The reader of a compilation database confines its units.
        is_file = file.data is None and not file.compilation
        is_link = is_file and os.path.islink(file.path)  # noqa: PTH114 (never raises)
        is_checkout_link = is_link and lies_in(Path(file.path).parent, checkout)
        if not is_checkout_link or any(
            lies_in(file.path, place) for place in (str(checkout), *named)
        ):
            kept.inputs.append(file)
        elif file.path.lower().endswith(IR_SUFFIXES):
            kept.errors.append(InputError(_NOT_NAMED, path=file.path))
        else:
            kept.skipped.append(Skipped(ModuleId(file.path), _NOT_NAMED))
    return kept


def options_in(plan: Plan, group: Group) -> Options:
    """A group's options. It need not use headers that were configured for more than its inputs."""
    headers = group.options.headers
    is_shared = len(plan.groups) > 1 and headers.headers == plan.config.options.headers.headers
    is_named = any(header in headers.trusted for header in headers.headers)
    may_go_unused = (is_shared or not plan.is_whole) and not is_named
    return group.options._replace(headers=headers._replace(may_go_unused=may_go_unused))


def _by_program(
    inputs: Sequence[Input], config: Config, exclude: Patterns | None, link: bool | None
) -> list[Group]:
    """Group the given files by the programs that list them. The rest form a group of their own."""
    groups, taken = [], set[str]()
    for program in config.programs:
        listed = _members(program, config, exclude)
        others = {file.path for file in inputs if os.path.realpath(file.path) not in listed}
        if own := _without(inputs, others):
            groups.append(Group(own, _options_of(program, config)._replace(link=link is not False)))
            taken.update(file.path for file in own)
    if link:
        # `--link` joins what the configuration keeps apart, unless it is all of one program.
        whole = [group for group in groups if len(group.inputs) == len(inputs)]
        return whole or [Group(inputs, config.options)]
    rest = _without(inputs, taken)
    return [*groups, Group(rest, config.options)] if rest or not groups else groups


def _configured(config: Config, exclude: Patterns | None) -> Plan:
    listings = [_listed(config, program.paths, exclude) for program in config.programs]
    groups = [
        Group(listing.inputs, _options_of(program, config))
        for program, listing in zip(config.programs, listings, strict=True)
    ]
    if config.paths:
        listings.append(_listed(config, config.paths, exclude))
        loose = listings[-1].inputs
        if not config.options.is_link_explicit:
            linked = _real_paths([file for group in groups for file in group.inputs])
            copies = {file.path for file in loose if os.path.realpath(file.path) in linked}
            loose = _without(loose, copies)
        groups.append(Group(loose, config.options))
    errors = distinct_errors([error for listing in listings for error in listing.errors])
    skipped = [skip for listing in listings for skip in listing.skipped]
    return Plan(config, groups, errors, skipped=skipped)


def _options_of(program: Program, config: Config) -> Options:
    target = config.options.target.overridden_by(program.target)
    return config.options._replace(
        link=True, is_link_explicit=True, target=target, headers=program.headers
    )


def _members(program: Program, config: Config, exclude: Patterns | None) -> set[str]:
    """The real paths of a program's files.

    Nothing is read, so they may lie anywhere; but listing a pipe would drain it.
    """
    paths = (match for path in program.paths for match in _expand(config.root, path, exclude, []))
    on_disk = [path for path in paths if os.path.isdir(path) or os.path.isfile(path)]  # noqa: PTH112, PTH113
    return _real_paths(discover(on_disk, exclude).inputs)


def _real_paths(inputs: Sequence[Input]) -> set[str]:
    return {os.path.realpath(file.path) for file in inputs}


def _without(inputs: Sequence[Input], paths: set[str]) -> list[Input]:
    return list(without({file.path: file for file in inputs}, paths).values())


def _listed(config: Config, paths: Sequence[str], exclude: Patterns | None) -> Listing:
    checkout, files, errors = checkout_of(config.root), [], list[InputError]()
    for path in paths:
        found = _expand(config.root, path, exclude, errors)
        inside = [file for file in found if lies_in(file, checkout)]
        files += inside
        if len(inside) < len(found):
            # What a pattern matched out there is not named either.
            errors.append(InputError(_NOT_NAMED, path=shown(Path(config.root, path))))
    listing = confined(discover(files, exclude), checkout)
    return listing._replace(errors=errors + listing.errors)


def _expand(root: str, path: str, exclude: Patterns | None, errors: list[InputError]) -> list[str]:
    whole = path if Path(path).is_absolute() else shown(Path(root, path))
    if not any(char in path for char in "*?[") or os.path.lexists(whole):
        return [str(Path(whole).absolute()) if whole == "-" else whole]
    matches = glob.glob(path, root_dir=root, recursive=True)  # noqa: PTH207 (it can be absolute)
    if not matches:
        errors.append(InputError("no file matches this pattern", path=whole))
    found = sorted(shown(Path(root, match)) for match in matches)
    return [file for file in found if not (exclude and exclude.match(file, Path(file).is_dir()))]
