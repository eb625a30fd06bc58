"""Add headers, folders and macros to a choice for as long as clang then declares more symbols."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from statistics import mode

from attrlint.source.search.index import Entry
from attrlint.source.search.ranking import Candidate, Ranking
from attrlint.source.search.trials import Choice, Refusal, Trials, switches_for
from attrlint.support.regexes import regex

# How often the next best headers are tried, and how many remedies or macros for each set of them.
_ROUNDS, _MOST_TRIES = 4, 24
_GUESSES = 6
_NOT_FOUND = regex(r"'(.+)' file not found")
_MACRO = regex(r"\b[A-Z][A-Z0-9]*_[A-Z0-9_]+\b")
# Older headers expect these to come first, as `jpeglib.h` does.
_PRELUDE = ("stddef.h", "stdint.h", "stdio.h", "sys/types.h")


class Selection:
    def __init__(self, trials: Trials, names: Mapping[str, str], hints: Sequence[str]) -> None:
        """`names` gives the symbol for each name in C, and `hints` are the libraries' names."""
        self._trials, self._names, self._hints = trials, names, hints
        self.choice = Choice()
        # Each symbol that is declared by now, with the header or the macro that brought it.
        self.brought_by: dict[str, Choice] = {}
        # The headers that would not compile, with the symbols that they seem to declare.
        self.refused: dict[str, Collection[str]] = {}
        self._tried: set[str] = set()

    def extend(
        self,
        index: Mapping[str, Entry],
        symbols: Collection[str],
        *,
        at_least: int = 1,
        defines: Sequence[str] = (),
        unswitched: Collection[str] = (),
    ) -> None:
        """Choose among the indexed headers that have `at_least` so many of the symbols.

        `defines` go with any of them. No macro is defined only for the sake of `unswitched`.
        """
        ranking = Ranking(index, self._trials.system_dirs, self._hints)
        names = {name: symbol for name, symbol in self._names.items() if symbol in symbols}
        candidates = [c for c in ranking.candidates(names) if len(c.spelled_in) >= at_least]
        for _ in range(_ROUNDS):
            untried = [c for c in candidates if c.path not in self._tried and _can_spell(c.path)]
            batch = ranking.cover(untried, set(symbols) - self.brought_by.keys())
            if not batch:
                return
            self._tried.update(candidate.path for candidate in batch)
            # What a stranger's header spells, the first ones may well declare through a macro.
            kin = [candidate for candidate in batch if _are_kin(candidate.path, batch[0].path)]
            self._add(kin, index, defines, unswitched)
            others = [candidate for candidate in batch if candidate not in kin]
            if others := ranking.cover(others, set(symbols) - self.brought_by.keys()):
                self._add(others, index, defines, unswitched)
            # An `#include` may stand under a condition.
            candidates = list(map(ranking.direct, candidates))

    def guess(self, index: Mapping[str, Entry], symbols: Collection[str]) -> None:
        """Try the likeliest headers unseen, for a library whose macros make up all its names."""

        def rank(path: str) -> tuple[bool, int, int]:
            is_named = any(hint in Path(path).stem for hint in self._hints)
            return not is_named, path.count(os.sep), len(path)

        untried = (p for p in index if p not in self._tried and not index[p].is_inner)
        refused = dict(self.refused)
        for path in sorted(filter(_can_spell, untried), key=rank)[:_GUESSES]:
            if missing := set(symbols) - self.brought_by.keys():
                self._add([Candidate(path, dict.fromkeys(missing, path))], index, (), missing)
        # Nothing says that one of these was needed.
        self.refused = refused

    def _add(
        self,
        batch: Sequence[Candidate],
        index: Mapping[str, Entry],
        defines: Sequence[str],
        unswitched: Collection[str],
    ) -> None:
        paths = [candidate.path for candidate in batch]
        wider = _with(self.choice, paths, self._include_dirs_of(paths), defines)
        choice, declared = self._compiling(wider, paths, index)
        self.refused |= {c.path: c.spelled_in for c in batch if c.path not in choice.headers}
        batch = [candidate for candidate in batch if candidate.path in choice.headers]
        switched: dict[str, str] = {}
        for switch in _switches(batch, {*declared, *unswitched})[:_MOST_TRIES]:
            outcome = self._trials.run(wider := _with(choice, defines=[switch]))
            if isinstance(outcome, set) and outcome > declared:
                switched |= dict.fromkeys(outcome - declared, switch)
                choice, declared = wider, outcome
        new = declared - self.brought_by.keys()
        useful = [c for c in batch if not new.isdisjoint(c.spelled_in)]
        if not useful:
            return
        idle = {candidate.path for candidate in batch if candidate not in useful}
        narrower = choice._replace(headers=tuple(h for h in choice.headers if h not in idle))
        self.choice = narrower if idle and self._trials.run(narrower) == declared else choice
        for symbol in new:
            path = next((c.path for c in useful if symbol in c.spelled_in), useful[0].path)
            needed = (switched[symbol],) if symbol in switched else ()
            self.brought_by[symbol] = Choice((path,), (), needed)

    def _compiling(
        self, choice: Choice, new: Sequence[str], index: Mapping[str, Entry]
    ) -> tuple[Choice, set[str]]:
        """The choice with what its new headers need, and less those that nothing helps."""
        for _ in range(_MOST_TRIES):
            outcome = self._trials.run(choice)
            if isinstance(outcome, set):
                return choice, outcome
            mended = next((c for c in self._remedies(choice, outcome, index) if c != choice), None)
            rest = tuple(header for header in choice.headers if header != outcome.header)
            if not mended and (outcome.header not in new or set(rest).isdisjoint(new)):
                break
            choice = mended or choice._replace(headers=rest)
        return self.choice, set(self.brought_by)

    def _remedies(
        self, choice: Choice, refusal: Refusal, index: Mapping[str, Entry]
    ) -> Iterator[Choice]:
        error = refusal.error
        entry = index.get(os.path.normpath(error.path))
        if lost := _NOT_FOUND.match(error.message):
            ending = os.sep + os.path.normpath(lost[1])
            folders = [path.removesuffix(ending) for path in index if path.endswith(ending)]
            around = set(Path(error.path).parents)
            nearest = sorted(folders, key=lambda f: -len(around & {Path(f), *Path(f).parents}))
            yield _with(choice, include_dirs=nearest[:1])
        elif "type name" in error.message or "undeclared" in error.message:
            prelude = filter(None, map(self._in_system, _PRELUDE))
            yield _with(choice._replace(headers=tuple(prelude)), choice.headers)
        elif "defin" in error.message.lower() and entry and not entry.is_inner:
            # An `#error` that asks for a macro, as PCRE2's does for the width of its names' ending.
            macros = _MACRO.findall(error.message)[:1]
            yield _with(choice, defines=[f"{macro}={self._ending()}" for macro in macros])

    def _ending(self) -> str:
        """The most common number at the end of a symbol, or else 1."""
        found = (re.search("_([0-9]+)$", symbol) for symbol in self._names.values())
        return mode([match[1] for match in found if match] or ["1"])

    def _in_system(self, name: str) -> str | None:
        paths = (str(Path(folder, name)) for folder in self._trials.system_dirs)
        return next(filter(os.path.isfile, paths), None)

    def _include_dirs_of(self, paths: Sequence[str]) -> Iterator[str]:
        """Without its own `include`, a vendored header could draw on the system's other version."""
        for path in paths:
            parents = list(map(str, Path(path).parents))
            if set(parents).isdisjoint(self._trials.system_dirs):
                yield from [parent for parent in parents[:3] if Path(parent).name == "include"][:1]


def _with(
    choice: Choice,
    headers: Collection[str] = (),
    include_dirs: Collection[str] | Iterator[str] = (),
    defines: Collection[str] = (),
) -> Choice:
    pairs = zip(choice, (headers, include_dirs, defines), strict=True)
    return Choice(*(tuple(dict.fromkeys([*old, *new])) for old, new in pairs))


def _switches(batch: Sequence[Candidate], settled: Collection[str]) -> list[str]:
    """The macros that may turn on what the headers spell and yet did not declare."""
    missing = defaultdict(set)
    for candidate in batch:
        for symbol, file in candidate.spelled_in.items():
            if symbol not in settled:
                missing[file].add(symbol)
    return list(dict.fromkeys(s for item in sorted(missing.items()) for s in switches_for(*item)))


def _are_kin(one: str, other: str) -> bool:
    folders = Path(one).parent, Path(other).parent
    return folders[0].is_relative_to(folders[1]) or folders[1].is_relative_to(folders[0])


def _can_spell(path: str) -> bool:
    return path.isprintable() and '"' not in path
