"""Move the findings in a database's units to their source, and add the waivers written there."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from attrlint.model.findings import Finding, Location, SourcePosition, Suppression
from attrlint.model.ids import Origin
from attrlint.model.options import HeaderOptions
from attrlint.readers.database.access import QuotableFiles
from attrlint.readers.database.comments import suppressions_in_source
from attrlint.readers.inputs import Input
from attrlint.run.results import PartialResult
from attrlint.source.compilers import SourceFiles


def in_sources(
    result: PartialResult,
    inputs: Sequence[Input],
    origins: Iterable[Origin],
    options: HeaderOptions,
) -> PartialResult:
    sources = _Sources(inputs, origins, options)
    return result._replace(
        findings=sources.distinct(map(sources.moved, result.findings)),
        unlinked_findings=list(map(sources.moved, result.unlinked_findings)),
        suppressions=[*result.suppressions, *sources.suppressions()],
    )


class _Sources:
    def __init__(
        self, inputs: Sequence[Input], origins: Iterable[Origin], options: HeaderOptions
    ) -> None:
        units = {source.path: source.compilation for source in inputs if source.compilation}
        databases = {unit.database for unit in units.values()}
        self._quotable = {database: QuotableFiles(options, database) for database in databases}
        self._files = {database: SourceFiles(self._quotable[database]) for database in databases}
        self._units = {o.id: (units[o.id.file], o) for o in origins if o.id.file in units}

    def moved(self, finding: Finding) -> Finding:
        name = finding.symbol or ""
        return finding._replace(
            location=self._in_source(finding.location, name),
            related=tuple(self._in_source(place, name) for place in finding.related),
        )

    def distinct(self, findings: Iterable[Finding]) -> list[Finding]:
        """A line is reported once, however many units it is compiled into."""
        kept: dict[object, Finding] = {}
        for finding in findings:
            at = finding.location
            is_moved = at.module in self._units and at.is_in_source
            about = finding.rule, finding.severity, finding.symbol, finding.parameter
            key = (*about, finding.message, at.source, at.function) if is_moved else finding
            kept.setdefault(key, finding)
        return list(kept.values())

    def suppressions(self) -> Iterator[Suppression]:
        files = {f: unit.database for unit, origin in self._units.values() for f in origin.included}
        for file, database in files.items():
            # It was compiled a moment ago. Without its waivers, their findings stand.
            with suppress(OSError):
                if file in self._quotable[database]:
                    yield from suppressions_in_source(file, self._files[database])

    def _in_source(self, place: Location, name: str) -> Location:
        """A place without debug info keeps its line of IR, under the name of its unit."""
        if place.module not in self._units:
            return place
        assert place.module is not None
        unit, _ = self._units[place.module]
        if place.source is None:
            return place
        path, line, column = place.source
        whole = Path(place.source_folder, path)
        if not whole.is_absolute():
            # Only `#line` gives such a name, from the folder in which it was generated.
            whole = Path(unit.folder, whole)
        word = name if name.isidentifier() and not name.startswith("_Z") else place.source_function
        found = self._files[unit.database].locate(str(whole), line, word, column or 1)
        return place._replace(
            path=found.path,
            line=line,
            column=found.column,
            source=SourcePosition(found.path, line, found.column),
            source_folder=os.getcwd(),  # noqa: PTH109
            excerpt=found.excerpt,
            underline=found.underline,
            offset=found.offset,
        )
