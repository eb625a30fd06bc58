"""What is done with one input, in a worker or in the main process."""

from typing import TYPE_CHECKING, TypeVar

from attrlint.analysis.unit import Unit
from attrlint.ir.module import Module
from attrlint.model.ids import ModuleId, Origin
from attrlint.model.options import TargetOptions
from attrlint.readers.containers import FoundModule
from attrlint.readers.inputs import Input
from attrlint.readers.registry import read_input
from attrlint.run.jobs import Job, Outcome, ResultCache, Visited
from attrlint.support.errors import InputError

if TYPE_CHECKING:
    from attrlint.readers.database.units import Units

T = TypeVar("T")


def visit_input(
    options: TargetOptions,
    job: Job[T],
    cache: ResultCache | None,
    units: "Units | None",
    source: Input,
) -> list[Outcome[T]]:
    outcomes: list[Outcome[T]] = []
    try:
        for found in read_input(source, options, job.hashes_files, units):
            if not isinstance(found, FoundModule):
                outcomes.append(found)
            elif job.asked is None or found.origin.id in job.asked:
                outcomes.append(_visit(found, options, job, cache))
            elif not any(found.origin.id.may_hold(wanted) for wanted in job.asked):
                found.assume_no_images()
    except Exception as error:
        outcomes.append(placed(error, Origin(ModuleId(source.path), is_text=False)))
    return outcomes


def unit_of(found: FoundModule, options: TargetOptions, has_spare_cores: bool = False) -> Unit:
    module = Module(found.text(), not found.origin.is_text, has_spare_cores)
    if found.origin.is_image and module.triple:
        options = options._replace(triple=None)
    return Unit(module, found.origin, options)


def placed(error: Exception, origin: Origin) -> InputError:
    """Any failure on a module, as an error that names it."""
    line = None
    if isinstance(error, InputError):
        message, line = error.message, error.line if origin.is_text else None
    elif isinstance(error, MemoryError):
        message = "there is not enough memory to check it"
    elif isinstance(error, RecursionError):
        message = "a type or constant nests too deeply"
    else:
        message = f"attrlint failed on it, which is a bug to report: {error!r}"
    return InputError(message, line, str(origin.id), origin.id.file)


def _visit(
    found: FoundModule, options: TargetOptions, job: Job[T], cache: ResultCache | None
) -> Visited[T] | InputError:
    key = cache.key(found) if cache else ""
    if cache and (known := cache.load(key, found)) is not None:
        return Visited(found.origin, known, key)
    try:
        unit = job.kept.units.get(found.origin.id) if job.kept else None
        if unit and not any(
            found.origin.id.may_hold(id) for id in job.asked or () if id != found.origin.id
        ):
            found.assume_no_images()
        unit = unit or unit_of(found, options, job.has_spare_cores)
        value = job.visit(unit)
    except Exception as error:
        return placed(error, found.origin)
    if job.kept:
        job.kept.offer(unit)
    else:
        unit.close()
    if cache:
        cache.save(key, found, value)
    return Visited(found.origin, value, key)
