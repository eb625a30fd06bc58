"""Which names each header seems to declare, by its text alone. clang has the last word."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from attrlint.cache.results import Results, key_of
from attrlint.model.options import CacheOptions
from attrlint.support.regexes import regex

# A file may lie in a folder such as a home, of which only the nearest entries are looked at.
_MOST_ENTRIES = 40_000
_LARGEST_FILE = 16 << 20
_NOT_ENTERED = ("c++", "node_modules")
# Such a file marks a folder of build products, as Cargo's `target` is.
_CACHE_TAG = "CACHEDIR.TAG"

_COMMENT = regex(r"/\*[^*]*+(?>(?:\*(?!/)[^*]*+)*)\*/|//.*")
_LINKAGE = regex(r'extern\s*"C"\s*\{|#\s*if.*__cplusplus.*\s*\}')
_DIRECTIVE = regex(r"#[ \t]*(\w*)[ \t]*(.*)")
_INCLUDED = regex(r'["<](?:\.\.?/)*([^">]+)')
# A macro that may be a function's name, and the symbol that it may stand for.
_RENAMING = regex(r"(\w*[a-z]\w*)(?:\s+([A-Za-z_]\w*)\s*$)?")
_REFUSAL = regex(r"directly|never (?:use|include)|only .* included", re.IGNORECASE)
_BODY = regex(r"\{[^{}]*\}")
_DECLARED = regex(r"\b\w++(?=\s*+[(;\[]|\s++[A-Z_])")
# As in `int API(name) (void)`.
_WRAPPED = regex(r"[(,]\s*+(\w++)(?=\s*+[,)])")


class Entry(NamedTuple):
    # Between spaces, which loads far faster than a list.
    names: str
    includes: str
    # Whether it asks to be included only through another.
    is_inner: bool


def files_under(
    folder: str,
    suffixes: tuple[str, ...] = (".h",),
    *,
    is_system: bool = False,
    is_flat: bool = False,
) -> Iterator[str]:
    """Package managers fill a system's folders with links. In a checkout one may lead anywhere."""
    pending, seen, entries = [folder], set(), 0
    for parent in pending:
        real, children = os.path.realpath(parent), _listing(parent)
        is_product = parent != folder and any(child.name == _CACHE_TAG for child in children)
        if real in seen or is_product or (entries > _MOST_ENTRIES and not is_system):
            continue
        seen.add(real)
        entries += len(children)
        for child in children:
            if child.name.endswith(suffixes) and child.is_file(follow_symlinks=is_system):
                yield child.path
            elif child.is_dir(follow_symlinks=is_system) and not (is_flat or _is_shut(child.name)):
                pending.append(child.path)


def index_of(files: Iterable[str], cache: CacheOptions | None) -> dict[str, Entry]:
    """It is kept for as long as the files' sizes and times stay the same."""
    paths = sorted(set(files))
    if cache is None or not paths:
        return {path: _entry(path) for path in paths}
    results, key = Results(cache, list[Entry], "header index"), key_of(paths, _stamps(paths))
    entries: list[Entry] | None = results.load(key)
    if entries is None:
        results.save(key, entries := list(map(_entry, paths)))
    return dict(zip(paths, entries, strict=True))


def code_of(path: str) -> str:
    """Without comments, and with each directive on one line. Empty if it cannot be read."""
    with suppress(OSError), Path(path).open(encoding="latin-1") as file:
        return _COMMENT.sub(" ", file.read(_LARGEST_FILE).replace("\\\n", ""))
    return ""


def _entry(path: str) -> Entry:
    code = _LINKAGE.sub("\n", code_of(path))
    names: set[str] = set()
    includes, is_inner = [], False
    for verb, rest in _DIRECTIVE.findall(code):
        if verb == "define" and (renaming := _RENAMING.match(rest)):
            names.update(filter(None, renaming.groups()))
        elif verb == "include" and (included := _INCLUDED.match(rest)):
            includes.append(included[1])
        elif verb == "error" and _REFUSAL.search(rest):
            is_inner = True
    code, bodies = _DIRECTIVE.sub("", code), 1
    while bodies:
        code, bodies = _BODY.subn(";", code)
    names.update(_DECLARED.findall(code), _WRAPPED.findall(code))
    return Entry(" ".join(sorted(names)), " ".join(includes), is_inner)


def _listing(folder: str) -> list[os.DirEntry[str]]:
    with suppress(OSError), os.scandir(folder) as children:
        return sorted(children, key=lambda child: child.name)
    return []


def _is_shut(name: str) -> bool:
    return name.startswith(".") or name in _NOT_ENTERED


def _stamps(paths: Sequence[str]) -> list[tuple[int, int]]:
    stamps = []
    for path in paths:
        with suppress(OSError):
            status = os.stat(path)  # noqa: PTH116 (Path is slow for thousands of files)
            stamps.append((status.st_size, status.st_mtime_ns))
    return stamps
