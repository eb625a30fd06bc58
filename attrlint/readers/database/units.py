"""The IR of a database's units: from the cache while nothing that made it has changed."""

import os
import re
import time
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from attrlint.cache.results import Results, key_of
from attrlint.cache.store import CacheStore
from attrlint.model.ids import ModuleId, Origin
from attrlint.model.options import CacheOptions, HeaderOptions
from attrlint.model.results import FileHash
from attrlint.readers.database.access import INCLUDE_VARIABLES
from attrlint.readers.database.compiling import Compiled, UnitCompiler
from attrlint.readers.inputs import Compilation, Input
from attrlint.source.languages.c.clang import Clang
from attrlint.support.regexes import regex

_ASKED_ABOUT = regex(rb'__has_(?:include|include_next|embed)\s*\(\s*[<"]([^>"\n\0]+)')
IR_STORE = key_of("the IR of units")
_DEEPEST_INCLUDE = 8


class Made(NamedTuple):
    """What a unit's IR was made from."""

    # Of the IR and `own_files`.
    digest: str
    own_files: tuple[str, ...]
    files: list[str]
    # The folders in which an `#include` may have looked, and each part of the names it looked for.
    folders: list[str]
    names: frozenset[str]
    # Of the files' bytes, and of which of those names exist. So a header that would now be found
    # first is a change too.
    state: str

    def origin(self, source: Input) -> Origin:
        return Origin(ModuleId(source.path), is_text=False, included=self.own_files)


class Units:
    """One run's access to clang, and to the IR that is kept in `cache`.

    If that is a folder for this run alone, nothing in it needs to be checked against the sources.
    """

    def __init__(
        self,
        options: HeaderOptions,
        triple: str | None,
        cache: CacheOptions | None,
        is_for_one_run: bool = False,
    ) -> None:
        self._may_be_stale = bool(cache) and not is_for_one_run
        self._options = options._replace(headers=(), include_dirs=(), defines=())
        self._triple = triple
        self._cache = cache
        self._digests: dict[str, str] = {}
        self._asked_about: dict[str, list[bytes]] = {}
        self._listings: dict[str, frozenset[str]] = {}
        self._started = time.time_ns()
        self._compiler = UnitCompiler(self._options, triple)
        self._identity = Clang(self._options).identity() if self._may_be_stale else None

    def known(self, unit: Compilation) -> Made | None:
        """The record of an earlier compilation, if it still holds."""
        made: Made | None = self._records.load(key_of(unit)) if self._records else None
        is_stale = made and self._may_be_stale and self._state(made) != made.state
        return None if is_stale else made

    def ir_of(self, unit: Compilation) -> tuple[Made, Callable[[], bytes]]:
        """What is known of a unit's IR, and a function that fetches it.

        The IR is fetched only on demand, since the results of checking it may be kept too.
        """
        if made := self.known(unit):
            return made, lambda: self._kept_ir(made) or self._compile(unit)[1]
        fresh, ir = self._compile(unit)
        return fresh, lambda: ir

    def hash_of(self, file: str) -> FileHash:
        return FileHash(file, Path(file).stat().st_size, self._digest(file))

    @cached_property
    def _records(self) -> Results | None:
        variables = [os.environ.get(name) for name in INCLUDE_VARIABLES]
        common = self._identity, self._options, self._triple, variables, str(Path.cwd())
        return self._cache and Results(self._cache, Made, *common)

    @cached_property
    def _store(self) -> CacheStore | None:
        return self._cache and CacheStore(self._cache, IR_STORE)

    def _kept_ir(self, made: Made) -> bytes | None:
        packed = self._store and self._store.get(made.digest)
        return zlib.decompress(packed) if packed else None

    def _compile(self, unit: Compilation) -> tuple[Made, bytes]:
        compiled = self._compiler.compile(unit)
        digest = key_of(compiled.ir, compiled.own_files)
        made = Made(digest, compiled.own_files, compiled.files, [], frozenset(), "")
        if self._records and self._store:
            self._store.put(digest, zlib.compress(compiled.ir, 1))
            if self._may_be_stale:
                made = self._with_state(made, compiled)
            if not (self._may_be_stale and any(map(self._was_edited_meanwhile, made.files))):
                self._records.save(key_of(unit), made)
        return made, compiled.ir

    def _with_state(self, made: Made, compiled: Compiled) -> Made:
        for file in made.files:
            self._digest(file)
        asked = (os.fsdecode(name) for file in made.files for name in self._asked_about[file])
        names = {part for path in (*made.files, *asked) for part in re.split(r"[/\\]", path)}
        folders = dict.fromkeys([*compiled.searched, *map(os.path.dirname, made.files)])
        made = made._replace(folders=list(folders), names=frozenset(names))
        return made._replace(state=self._state(made))

    def _state(self, made: Made) -> str:
        return key_of(list(map(self._digest, made.files)), self._existing(made.folders, made.names))

    def _digest(self, file: str) -> str:
        if file not in self._digests:
            data = None
            with suppress(OSError):
                data = Path(file).read_bytes() if Path(file).is_file() else None
            self._digests[file] = "" if data is None else sha256(data).hexdigest()
            self._asked_about[file] = _ASKED_ABOUT.findall(data or b"")
        return self._digests[file]

    def _existing(self, folders: Iterable[str], names: frozenset[str]) -> list[str]:
        """Every path that these names can spell from these folders."""
        found, level = set[str](), set(folders)
        for _ in range(_DEEPEST_INCLUDE):
            level = {f"{at}/{name}" for at in level for name in names & self._listing(at)} - found
            found |= level
        return sorted(found)

    def _listing(self, folder: str) -> frozenset[str]:
        if folder not in self._listings:
            try:
                self._listings[folder] = frozenset(os.listdir(folder))  # noqa: PTH208
            except OSError:
                self._listings[folder] = frozenset()
        return self._listings[folder]

    def _was_edited_meanwhile(self, file: str) -> bool:
        """Whether a file changed during the run, so its digest may not be of what clang read."""
        try:
            return self._started <= os.stat(file).st_mtime_ns <= time.time_ns()  # noqa: PTH116
        except OSError:
            return True
