"""The jobs that read no configuration file."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Unpack

from attrlint.api.files import Source, inputs_of, require_some
from attrlint.api.settings import CheckSettings, Names, Settings, names, options_from
from attrlint.cache.store import trimmed_afterwards
from attrlint.support.errors import InputError, UsageError

if TYPE_CHECKING:
    from attrlint.model.changes import DiffResult
    from attrlint.model.lowering import LowerResult
    from attrlint.model.results import CheckResult, QueryResult, Skipped
    from attrlint.snapshots.sections import Snapshot


def check(
    *sources: Source,
    link: bool | None = None,
    select: Iterable[str] | None = None,
    ignore: Iterable[str] = (),
    rules: Names = (),
    gpu_arch: str | None = None,
    ptx: str | None = None,
    **settings: Unpack[CheckSettings],
) -> CheckResult:
    """Run the rules. Unlike `Project`, this reads no configuration file or baseline.

    A source that cannot be read is among the result's `errors`; a bad argument is a UsageError.
    """
    from attrlint.api.project import Project

    options_from({**settings, "target": None}, CheckSettings)
    require_some(sources)
    project = Project(
        *sources,
        isolated=True,
        link=link,
        select=select,
        ignore=ignore,
        rules=rules,
        gpu_arch=gpu_arch,
        ptx=ptx,
        **settings,
    )
    return project.check()


def lower(*functions: str, **settings: Unpack[CheckSettings]) -> LowerResult:
    """How C functions are declared in IR on each `target`, and where their values travel.

    Without names, it takes every function that the `headers` themselves declare. An unknown name,
    or a header that cannot be read, is among the result's `errors`.
    """
    from attrlint.api.project import Project

    options_from({**settings, "target": None}, CheckSettings)
    return Project(isolated=True, **settings).lower(*functions)


def query(
    expression: str,
    *sources: Source,
    columns: Iterable[str] = (),
    sort: Iterable[str] = (),
    count_by: Iterable[str] = (),
    limit: int | None = None,
    **settings: Unpack[Settings],
) -> QueryResult:
    """The parameters and results that match an expression. A faulty one is a UsageError."""
    from attrlint.run.search import Arrangement, run_query

    inputs, errors, skipped = inputs_of(sources, settings)
    arrangement = Arrangement(names(columns), names(sort), names(count_by), limit)
    result = run_query(expression, inputs, options_from(settings), arrangement)
    return result._replace(errors=errors + result.errors, skipped=[*skipped, *result.skipped])


def snapshot(
    *sources: Source,
    exports_only: bool = False,
    on_skipped: Callable[[list[Skipped]], None] | None = None,
    **settings: Unpack[Settings],
) -> str:
    """The external ABI of IR and other snapshots, as JSON.

    A part of one would mislead, so unreadable sources raise an ExceptionGroup of InputError.
    `on_skipped` is given the files and members that hold no IR, if there are any.
    """
    from attrlint.snapshots.writing import write_snapshot

    with trimmed_afterwards(options_from(settings).cache):
        sections, errors, skipped = _sections(sources, settings)
    if errors:
        raise ExceptionGroup("some sources cannot be read", errors)
    if skipped and on_skipped:
        on_skipped(skipped)
    if exports_only:
        sections = [section._replace(uses=(), variable_uses=()) for section in sections]
    return write_snapshot(sections)


def diff(
    old: Source | list[Source],
    new: Source | list[Source],
    *,
    hidden: bool = False,
    **settings: Unpack[Settings],
) -> DiffResult:
    """What became of each exported symbol. Either side is IR or a snapshot, or a list of them."""
    from attrlint.model.changes import DiffResult
    from attrlint.snapshots.diff import diff_snapshots

    if old == new == "-":
        raise UsageError("only one side can come from standard input")
    with trimmed_afterwards(options_from(settings).cache):
        (before, errors, skipped), (after, more_errors, more_skipped) = (
            _sections(side if isinstance(side, list) else [side], settings) for side in (old, new)
        )
    skipped = list(dict.fromkeys(skipped + more_skipped))
    if errors or more_errors:
        return DiffResult([], [], 0, 0, errors + more_errors, skipped)
    return diff_snapshots(before, after, hidden)._replace(skipped=skipped)


def _sections(
    sources: Sequence[Source], settings: Settings
) -> tuple[Snapshot, list[InputError], list[Skipped]]:
    from attrlint.run.interfaces import read_interfaces
    from attrlint.snapshots.sections import sections_of

    inputs, errors, skipped = inputs_of(sources, settings)
    interfaces, more_errors, more_skipped = read_interfaces(inputs, options_from(settings))
    return sections_of(interfaces), errors + more_errors, skipped + more_skipped
