"""What to make of each module, and what an earlier run made of one with the same bytes."""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from hashlib import file_digest, sha256
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from attrlint.cache.results import Results, key_of
from attrlint.model.declarations import Probed
from attrlint.model.ids import ModuleId, Origin
from attrlint.model.interfaces import Described
from attrlint.model.options import CacheOptions, Options, TargetOptions
from attrlint.model.results import FileHash, Skipped
from attrlint.readers.inputs import Input, sole_origin
from attrlint.support.errors import InputError

if TYPE_CHECKING:
    from attrlint.analysis.unit import Unit
    from attrlint.readers.containers import FoundModule
    from attrlint.readers.database.units import Units

T = TypeVar("T")

KEPT_BYTES = 1 << 22


class KeptModules:
    """Modules that stay parsed for the link's requests, so that a small program is parsed once."""

    def __init__(self, has_one_input: bool) -> None:
        self.units: dict[ModuleId, Unit] = {}
        self._has_one_input = has_one_input
        self._room = KEPT_BYTES
        self._compiled: Units | None = None
        self._scratch = ExitStack()

    def compiled(self, options: Options) -> Units:
        """The run's compiled units. Without a cache, their IR waits in a temporary folder."""
        if self._compiled is None:
            has_cache = options.cache and options.cache.limit
            self._compiled = units_for(options, None if has_cache else self._new_folder())
        return self._compiled

    def _new_folder(self) -> str:
        from tempfile import TemporaryDirectory

        return self._scratch.enter_context(TemporaryDirectory(prefix="attrlint-"))

    def offer(self, unit: Unit) -> None:
        """Keep a module if there is room, or if it is the first of a lone input; else close it."""
        if unit.origin.id in self.units:
            return
        if unit.module.size <= self._room or (self._has_one_input and not self.units):
            self.units[unit.origin.id] = unit
            self._room -= unit.module.size
        else:
            unit.close()

    def close(self) -> None:
        while self.units:
            self.units.popitem()[1].close()
        self._scratch.close()
        self._compiled = None


def units_for(options: Options, scratch: str | None = None) -> Units:
    """The compiler of a database's units.

    With `scratch`, a folder for this run replaces the cache.
    """
    from attrlint.readers.database.units import Units

    cache = CacheOptions(scratch, sys.maxsize) if scratch else options.cache
    return Units(options.headers, options.target.triple, cache, is_for_one_run=bool(scratch))


class Job(NamedTuple, Generic[T]):
    """What is done with each module. It and its results must be picklable."""

    visit: Callable[[Unit], T]
    # The modules to visit, each with what is asked of it; None for all.
    asked: Mapping[ModuleId, object] | None = None
    hashes_files: bool = False
    # Whether there are more cores than inputs, so that a large module may use several.
    has_spare_cores: bool = False
    # Imports what `visit` needs. It is called before any worker is forked, so that they share it.
    prepare: Callable[[], object] | None = None
    # Used only where the visits are made in this process.
    kept: KeptModules | None = None

    # -- For the cache --
    # The annotation of what `visit` returns; None if that is not to be kept.
    result: object = None
    # Plain data: all that decides it, but for the module, the target options and `asked`.
    depends_on: object = None
    # Whether the module's name decides it too, and not only where it points.
    reads_path: bool = False


class Visited(NamedTuple, Generic[T]):
    """What was made of one module."""

    origin: Origin
    value: T
    # What the cache knows the module's bytes by; empty without a cache.
    key: str = ""


Outcome = Visited[T] | Described | Probed | Skipped | InputError | FileHash


class ResultCache:
    """One job's results, by the bytes of their modules."""

    def __init__(self, cache: CacheOptions, target: TargetOptions, job: Job[Any]) -> None:
        self._job = job
        self._results = Results(cache, job.result, job.depends_on, target)

    def key(self, found: FoundModule) -> str:
        return self._key(sha256(found.stored).hexdigest(), found.origin)

    def load(self, key: str, found: FoundModule) -> Any:
        value = self._results.load(key, found.origin)
        if value is not None:
            found.assume_no_images()
        return value

    def save(self, key: str, found: FoundModule, value: Any) -> None:
        # Only its text tells what device code a module holds, so such a one is always read.
        if not found.images():
            self._results.save(key, value, found.origin)

    def whole_inputs(
        self, inputs: Sequence[Input], units: Units | None
    ) -> dict[int, list[Outcome[Any]]]:
        """By index, the inputs whose bytes are those of a known module. They need no reader."""
        known: dict[int, list[Outcome[Any]]] = {}
        if not self._results.may_hold_any():
            return known
        for index, source in enumerate(inputs):
            # Its reader says why a file cannot be read.
            with suppress(OSError):
                if source.compilation:
                    made = units and not self._job.hashes_files and units.known(source.compilation)
                    if made and (found := self._known_unit(made.digest, made.origin(source))):
                        known[index] = [found]
                elif origin := sole_origin(source):
                    hashed = _hash(source)
                    key = self._key(hashed.sha256, origin)
                    if (value := self._results.load(key, origin)) is not None:
                        known[index] = [Visited(origin, value, key)]
                        if self._job.hashes_files:
                            known[index].append(hashed)
        return known

    def _known_unit(self, digest: str, origin: Origin) -> Visited[Any] | None:
        key = self._key(sha256(digest.encode()).hexdigest(), origin)
        value = self._results.load(key, origin)
        return None if value is None else Visited(origin, value, key)

    def _key(self, digest: str, origin: Origin) -> str:
        job, name = self._job, str(origin.id)
        form = origin.is_text, origin.is_in_place, origin.is_image, origin.shown_path == name
        return key_of(digest, form, job.reads_path and name, job.asked and job.asked.get(origin.id))


def _hash(source: Input) -> FileHash:
    if source.data is not None:
        return FileHash(source.path, source.size, sha256(source.data).hexdigest())
    with open(source.path, "rb", 0) as file:  # noqa: PTH123
        # `file_digest` is slow to start.
        digest = file_digest(file, "sha256") if source.size > 1 << 20 else sha256(file.readall())
        return FileHash(source.path, file.tell(), digest.hexdigest())
