"""One query over some inputs: the matching rows, counted, sorted and cut as asked."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from operator import itemgetter
from typing import NamedTuple, TypeVar

from attrlint.analysis.unit import Unit
from attrlint.expr.evaluate import matches
from attrlint.expr.fields import FIELDS, find_field
from attrlint.expr.grammar import parse_query
from attrlint.expr.tree import Node
from attrlint.model.interfaces import Described
from attrlint.model.options import Options
from attrlint.model.results import Cell, QueryResult
from attrlint.readers.inputs import Input
from attrlint.run.jobs import Job
from attrlint.run.scan import Scan, scan
from attrlint.support.errors import InputError, UsageError, did_you_mean

# `source` alone needs debug info to be parsed.
ALL_COLUMNS = tuple(name for name in FIELDS if name != "source")

T = TypeVar("T")
_Values = tuple[Cell, ...]


class Arrangement(NamedTuple):
    columns: Sequence[str] = ()
    # A leading `-` sorts downwards.
    sort: Sequence[str] = ()
    count_by: Sequence[str] = ()
    limit: int | None = None


def run_query(
    expression: str,
    inputs: Sequence[Input],
    options: Options,
    arrangement: Arrangement,
) -> QueryResult:
    query = parse_query(expression)
    columns, needed = _columns(arrangement)
    if arrangement.count_by:
        found = _scan_ir(inputs, options, Job(partial(_count, query, needed)))
        errors, skipped = found.errors, found.skipped
        total: Counter[_Values] = Counter()
        for module in found.modules:
            total.update(module.value)
        rows = [(*values, count) for values, count in total.items()]
        order, needed = (*arrangement.sort, "-count", *needed), columns
    else:
        scanned = _scan_ir(inputs, options, Job(partial(_select, query, needed)))
        errors, skipped = scanned.errors, scanned.skipped
        rows, order = (
            [row for module in scanned.modules for row in module.value],
            tuple(arrangement.sort),
        )
    for key in reversed(order):
        rows = _sorted(rows, needed.index(key.removeprefix("-")), key.startswith("-"))
    shown = [dict(zip(columns, row, strict=False)) for row in rows[: arrangement.limit]]
    return QueryResult(shown, columns, len(rows), errors, skipped)


def _scan_ir(inputs: Sequence[Input], options: Options, job: Job[T]) -> Scan[T]:
    found = scan(inputs, options, job)
    files = dict.fromkeys(
        snapshot.id.file for snapshot in found.described if isinstance(snapshot, Described)
    )
    refused = [InputError("a query needs IR, not a snapshot", path=file) for file in files]
    return found._replace(errors=refused + found.errors)


def _columns(arrangement: Arrangement) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The columns to show, and the fields to read: the same, then any that only sort."""
    keys = [key.removeprefix("-") for key in arrangement.sort]
    if arrangement.limit is not None and arrangement.limit < 0:
        raise UsageError("the limit cannot be negative")
    if arrangement.count_by:
        if arrangement.columns:
            raise UsageError("counting decides the columns, so give only one of the two")
        needed = tuple(dict.fromkeys(arrangement.count_by))
        columns = (*needed, "count")
        for key in keys:
            if key not in columns:
                hint = did_you_mean(key, columns) or f"; use one of {', '.join(columns)}"
                raise UsageError(f"counted rows cannot be sorted by `{key}`{hint}")
    else:
        columns = tuple(dict.fromkeys(arrangement.columns or ALL_COLUMNS))
        needed = tuple(dict.fromkeys((*columns, *keys)))
    for name in needed:
        find_field(name)
    return columns, needed


def _select(query: Node, fields: tuple[str, ...], unit: Unit) -> list[_Values]:
    readers = [find_field(name).read for name in fields]
    return [tuple([read(slot) for read in readers]) for slot in matches(query, unit)]


def _count(query: Node, fields: tuple[str, ...], unit: Unit) -> Counter[_Values]:
    return Counter(_select(query, fields, unit))


def _sorted(rows: list[_Values], column: int, downwards: bool) -> list[_Values]:
    """The rows sorted by a column, with null last either way."""
    known = [row for row in rows if row[column] is not None]
    known.sort(key=itemgetter(column), reverse=downwards)
    return known + [row for row in rows if row[column] is None]
