"""Among some indexed headers, pick the few that seem to declare the most of some names."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from attrlint.source.search.index import Entry

# What a header may paste onto a name: `pcre2_match_8`, `u_strlen_72`, `sinf`.
_PASTED = r"_?[0-9]+$|[fl]$"


class Candidate(NamedTuple):
    path: str
    # For each symbol, the file that spells it: this one, or one that it includes.
    spelled_in: Mapping[str, str]


class Ranking:
    def __init__(
        self, index: Mapping[str, Entry], shared: Collection[str], hints: Sequence[str]
    ) -> None:
        """Unrelated libraries share the folders `shared`. `hints` are the libraries' names."""
        self._index, self._shared, self._hints = index, shared, hints

    def candidates(self, names: Mapping[str, str]) -> list[Candidate]:
        """`names` gives the symbol for each name that a header may have for it."""
        hits = self._hits(names)
        unseen = set(names.values()).difference(*hits.values())
        stems = {re.sub(_PASTED, "", symbol): symbol for symbol in sorted(unseen)}
        for path, symbols in self._hits(stems).items():
            hits[path] = hits.get(path, set()) | symbols
        reached: defaultdict[str, dict[str, str]] = defaultdict(dict)
        for path, symbols in hits.items():
            for outer in self._with_includers(path):
                reached[outer] |= dict.fromkeys(symbols, path)
        return [Candidate(*item) for item in reached.items() if not self._is_inner(item[0])]

    def cover(self, candidates: Sequence[Candidate], symbols: Collection[str]) -> list[Candidate]:
        """The one with the most symbols, then the one with the most of the rest, and so on."""
        left, chosen = set(symbols), []
        while candidates := _narrowed(candidates, left):
            chosen.append(best := min(candidates, key=self._rank))
            left -= best.spelled_in.keys()
        return chosen

    def direct(self, candidate: Candidate) -> Candidate:
        """Less what it has from headers that can be included by themselves."""
        path, spelled_in = candidate
        kept = {s: file for s, file in spelled_in.items() if file == path or self._is_inner(file)}
        return Candidate(path, kept)

    def _rank(self, candidate: Candidate) -> tuple[int, bool, int, int, int, str]:
        path = candidate.path
        own = sum(file == path for file in candidate.spelled_in.values())
        is_named = any(hint in path for hint in self._hints)
        return -len(candidate.spelled_in), not is_named, -own, path.count(os.sep), len(path), path

    def _hits(self, names: Mapping[str, str]) -> dict[str, set[str]]:
        wanted = set(names)
        entries = self._index.items() if wanted else ()
        found = ((path, wanted.intersection(entry.names.split())) for path, entry in entries)
        return {path: {names[name] for name in shared} for path, shared in found if shared}

    def _with_includers(self, path: str) -> list[str]:
        found = [path]
        for inner in found:
            found += [outer for outer in self._includers(inner) if outer not in found]
        return found

    def _includers(self, inner: str) -> Iterator[str]:
        spelled = inner.replace(os.sep, "/")
        for outer, included in self._includes.get(spelled.rpartition("/")[2], ()):
            nearest = os.path.join(os.path.dirname(outer), included)  # noqa: PTH118, PTH120
            is_meant = nearest == inner or nearest not in self._index
            if is_meant and spelled.endswith(f"/{included}") and self._stands_for(outer, inner):
                yield outer

    @cached_property
    def _includes(self) -> dict[str, list[tuple[str, str]]]:
        """By a file's last name: who includes one of that name, and how."""
        includes = defaultdict(list)
        for path, entry in self._index.items():
            for included in entry.includes.split():
                includes[included.rpartition("/")[2]].append((path, included))
        return includes

    def _stands_for(self, outer: str, inner: str) -> bool:
        """As `git2.h` does for `git2/blob.h`, but not `Python.h` for `stdio.h`."""
        folder, _, name = outer.rpartition(os.sep)
        if _is_glibc_part(inner):
            return True
        family = name.partition(".")[0] if folder in self._shared else ""
        return inner.startswith(f"{folder}{os.sep}{family}")

    def _is_inner(self, path: str) -> bool:
        return self._index[path].is_inner or _is_glibc_part(path)


def _narrowed(candidates: Sequence[Candidate], symbols: Collection[str]) -> list[Candidate]:
    narrowed = (
        Candidate(path, {symbol: file for symbol, file in spelled_in.items() if symbol in symbols})
        for path, spelled_in in candidates
    )
    return [candidate for candidate in narrowed if candidate.spelled_in]


def _is_glibc_part(path: str) -> bool:
    return f"{os.sep}bits{os.sep}" in path
