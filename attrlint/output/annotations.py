"""Findings as a CI service shows them: at a file of the repository, and within its limits."""

import hashlib
import os
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path, PurePath
from typing import NamedTuple

from attrlint.model.findings import SEVERITIES, Finding, Location, Travel, key_of
from attrlint.output.documents import Document
from attrlint.output.wording import counted, place, printable, repeats_remark
from attrlint.support.files import checkout_of
from attrlint.support.regexes import regex


class Place(NamedTuple):
    # Relative to the repository with forward slashes, or absolute if it is outside.
    path: str
    line: int | None = None
    column: int | None = None

    def __str__(self) -> str:
        return place(*self)


class Repository:
    """The checkout that the current folder is in; without one, the current folder."""

    def __init__(self) -> None:
        self.root = checkout_of(Path.cwd())
        self.file = cache(self._file)
        self._source = cache(self._find_source)

    def place(self, location: Location) -> Place:
        """The source position if the checkout holds it, and otherwise the IR."""
        return self.in_source(location) or self.in_ir(location)

    def in_ir(self, location: Location) -> Place:
        """The place in the IR file.

        The lines of a member, or of an embedded image, are not those of its file.
        """
        if location.is_in_source:
            return Place(self.file(location.path), location.line, location.column)
        if location.path != location.file:
            return Place(self.file(location.file), None, None)
        return Place(self.file(location.file), location.line, location.column)

    def in_source(self, location: Location) -> Place | None:
        if not location.source:
            return None
        if location.is_in_source:
            path = self._inside(Path(location.path))
        else:
            path = self._source(location.source_folder, location.source.path, location.file)
        return Place(path, location.source.line, location.source.column) if path else None

    def _file(self, path: str) -> str:
        return self._inside(Path(path)) or Path(os.path.normpath(Path(path).absolute())).as_posix()

    def _find_source(self, folder: str, name: str, ir_file: str) -> str | None:
        """A relative path starts where the compiler ran, which is usually above its output.

        If that leaves a choice of files, none is taken.
        """
        starts = (*Path(self.root, self.file(ir_file)).parents, Path.cwd())
        candidates = {Path(start, folder, name) for start in starts}
        # Path.is_file raises on names that are too long.
        found = {self._inside(candidate) for candidate in candidates if os.path.isfile(candidate)}  # noqa: PTH113
        return found.pop() if len(found) == 1 else None

    def _inside(self, path: Path) -> str | None:
        """The path within the checkout, if it lies there.

        Services know a file by its real name. A link that leaves the checkout keeps its own.
        """
        resolve = (os.path.abspath,) if "\0" in str(path) else (os.path.realpath, os.path.abspath)
        for whole in (Path(resolver(path)) for resolver in resolve):
            if whole.is_relative_to(self.root):
                return whole.relative_to(self.root).as_posix()
        return None


# Cargo names its output by a hash of the flags and the dependencies.
_BUILD_HASH = regex(r"-[0-9a-f]{16}\b")


class Entry(NamedTuple):
    finding: Finding
    # Unique in a run. It survives moved lines, and any change to other files.
    fingerprint: str

    @property
    def anchor(self) -> str:
        return f"finding-{self.fingerprint[:12]}"


def entries(findings: Sequence[Finding], repository: Repository) -> list[Entry]:
    """The findings with their fingerprints.

    Twins are numbered from the worst, so that leaving notes out renames nothing.
    """
    seen: Counter[tuple[object, ...]] = Counter()
    prints = {}
    for index in worst_first(findings):
        finding = findings[index]
        key = (_home(finding.location, repository), *key_of(finding))
        seen[key] += 1
        prints[index] = digest(f"{key!a}{seen[key]}")
    return [Entry(finding, prints[index]) for index, finding in enumerate(findings)]


def worst_first(findings: Sequence[Finding]) -> list[int]:
    """The findings' indexes: errors, then warnings, then notes, each in their own order."""
    return sorted(range(len(findings)), key=lambda n: -SEVERITIES.index(findings[n].severity))


def digest(text: str) -> str:
    return hashlib.sha256(ascii(text).encode()).hexdigest()[:32]


def description(finding: Finding, repository: Repository) -> list[str]:
    """The lines that explain a finding without its excerpts."""
    lines = [finding.message, finding.why, *travel_lines(finding.travel)]
    lines += (targets_remark(finding), whereabouts(finding.location, repository))
    lines += (
        f"{related.message}: {_best_known(related, repository)}" for related in finding.related
    )
    lines += (repeats_remark(finding), finding.help and f"help: {finding.help}")
    return [printable(line) for line in lines if line]


def travel_lines(travel: Travel | None) -> list[str]:
    """The table in columns of plain text, its headings first."""
    if travel is None:
        return []
    rows = [travel.headings, *((f"  {part}", sent, read) for part, sent, read in travel.rows)]
    cells = [[printable(cell) for cell in row] for row in rows]
    first, second = (max(len(row[column]) for row in cells) for column in (0, 1))
    return [f"{part:{first}}   {sent:{second}}   {read}" for part, sent, read in cells]


def targets_remark(finding: Finding) -> str:
    return f"on: {', '.join(finding.targets)}" if finding.targets else ""


def whereabouts(location: Location, repository: Repository) -> str:
    """What the annotation's own place leaves unsaid: the IR, or a source outside the checkout."""
    is_plain_ir = not location.source and location.line and location.path == location.file
    if is_plain_ir or location.is_in_source:
        return ""
    text = f"found at {place(location.path, location.line, location.column)}"
    if location.function:
        text += f" in `{location.shown_function}`"
    if location.source and not repository.in_source(location):
        text += f", compiled from {_best_known(location, repository)}"
    return text


def _best_known(location: Location, repository: Repository) -> Place:
    if location.source and not repository.in_source(location):
        path, line, column = location.source
        return Place(PurePath(location.source_folder, path).as_posix(), line, column)
    return repository.place(location)


def _home(location: Location, repository: Repository) -> str:
    if source := repository.in_source(location):
        return source.path
    members = location.path.removeprefix(location.file)
    return _BUILD_HASH.sub("", repository.file(location.file) + members)


class Limit(NamedTuple):
    # The limit in words, for the notice.
    reason: str
    size: int
    findings: int | None = None
    measure: Callable[[bytes], int] = len


def fit(
    entries: Sequence[Entry], limit: Limit, write: Callable[[Sequence[Entry], str], str]
) -> Document:
    """The document with as many findings as the limit allows.

    `write` takes the entries that are kept, in their order, and the notice.
    """
    order = worst_first([entry.finding for entry in entries])
    count = min(len(entries), limit.findings or len(entries))
    while True:
        notice = _notice(len(entries) - count, len(entries), limit)
        text = write([entries[n] for n in sorted(order[:count])], notice)
        data = text.encode(errors="backslashreplace")
        if not count or len(data) < limit.size or (size := limit.measure(data)) < limit.size:
            return Document([text], notice)
        # Findings differ in size, so aim a little short.
        count = int(0.97 * count * limit.size / size)


def _notice(cut: int, total: int, limit: Limit) -> str:
    if not cut:
        return ""
    return f"Left out the {cut:,} least serious of {counted(total, 'finding')}: {limit.reason}."
