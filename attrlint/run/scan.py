"""Read many inputs, in parallel when that pays, and apply one function to each module."""

import os
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from attrlint.model.declarations import Probed
from attrlint.model.interfaces import Described
from attrlint.model.options import Options
from attrlint.model.results import FileHash, Skipped
from attrlint.readers.advice import no_ir_in_folder
from attrlint.readers.inputs import Input
from attrlint.run.jobs import Job, Outcome, ResultCache, Visited, units_for
from attrlint.support.errors import InputError, distinct_errors

T = TypeVar("T")

_BYTES_PER_WORKER = 1 << 19
_IR_PER_SOURCE_BYTE = 20
_PATIENCE_SECONDS = 60
_PATIENCE_PER_BYTE = 1e-5


class Scan(NamedTuple, Generic[T]):
    """Each list is in the order of the inputs."""

    modules: list[Visited[T]]
    # The inputs without bodies.
    described: list[Described | Probed]
    errors: list[InputError]
    skipped: list[Skipped]
    hashes: list[FileHash]


def scan(inputs: Sequence[Input], options: Options, job: Job[T]) -> Scan[T]:
    outcomes: list[list[Outcome[T]]] = [[] for _ in inputs]
    done, total = 0, sum(source.size for source in inputs)
    with closing(_outcomes(inputs, options, job)) as finished:
        for index, outcome in finished:
            outcomes[index] = outcome
            done += inputs[index].size
            if options.progress and total:
                options.progress(done, total)
    return _sorted_out(inputs, outcomes)


def _sorted_out(inputs: Sequence[Input], outcomes: list[list[Outcome[T]]]) -> Scan[T]:
    found: Scan[T] = Scan([], [], [], [], [])
    without_ir = dict.fromkeys(source.folder for source in inputs)
    for source, outcome in zip(inputs, outcomes, strict=True):
        for item in outcome:
            match item:
                case Visited():
                    found.modules.append(item)
                case Described() | Probed():
                    found.described.append(item)
                case InputError():
                    found.errors.append(item)
                case FileHash():
                    found.hashes.append(item)
                case Skipped():
                    found.skipped.append(item)
                    continue
            without_ir.pop(source.folder, None)
    found.errors.extend(no_ir_in_folder(folder) for folder in without_ir if folder)
    return found._replace(errors=distinct_errors(found.errors))


def _outcomes(
    inputs: Sequence[Input], options: Options, job: Job[T]
) -> Generator[tuple[int, list[Outcome[T]]], None, None]:
    """Each input's index and what came of it: from the cache first, and then as they finish."""
    cache = (
        ResultCache(options.cache, options.target, job) if options.cache and job.result else None
    )
    units, known = None, dict[int, list[Outcome[T]]]()
    compiled = {index: s.compilation for index, s in enumerate(inputs) if s.compilation}
    if compiled:
        try:
            units = job.kept.compiled(options) if job.kept else units_for(options)
        except InputError as error:
            known = {
                n: [InputError(error.message, path=u.database.path)] for n, u in compiled.items()
            }
    known |= cache.whole_inputs(inputs, units) if cache else {}
    yield from known.items()
    indices = [index for index in range(len(inputs)) if index not in known]
    rest = [inputs[index] for index in indices]
    if not rest:
        return
    jobs = min(options.jobs or _default_jobs(rest), len(rest))
    if jobs <= 1 and any(source.path.endswith(".bc") for source in rest):
        from attrlint.readers.binary.bitcode import start_early

        start_early()
    from attrlint.run.visit import visit_input

    if job.prepare:
        job.prepare()
    has_spare_cores = len(rest) < (options.jobs or _cores())
    job = job._replace(has_spare_cores=has_spare_cores, kept=job.kept if jobs <= 1 else None)
    work = partial(visit_input, options.target, job, cache, units)
    with closing(_worked(work, rest, jobs)) as finished:
        yield from ((indices[index], outcome) for index, outcome in finished)


def _worked(
    work: Callable[[Input], list[Outcome[T]]], inputs: Sequence[Input], jobs: int
) -> Generator[tuple[int, list[Outcome[T]]], None, None]:
    if jobs <= 1:
        yield from enumerate(map(work, inputs))
        return
    from attrlint.support.children import Lost, run_parallel

    # The largest first, so that none is left to run alone at the end.
    order = sorted(range(len(inputs)), key=lambda index: -inputs[index].size)
    with closing(run_parallel(work, [inputs[n] for n in order], jobs, _patience)) as results:
        for rank, result in results:
            index = order[rank]
            if isinstance(result, Lost):
                yield index, [InputError(f"not checked: {result.reason}", path=inputs[index].path)]
            else:
                yield index, result


def _default_jobs(inputs: Sequence[Input]) -> int:
    return min(_cores(), sum(map(_work_in, inputs)) // _BYTES_PER_WORKER)


def _work_in(source: Input) -> int:
    """An estimate of an input's work, in bytes of IR."""
    return (
        source.size * _IR_PER_SOURCE_BYTE + _BYTES_PER_WORKER // 2
        if source.compilation
        else source.size
    )


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _patience(source: Input) -> float:
    return _PATIENCE_SECONDS + _PATIENCE_PER_BYTE * _work_in(source)
