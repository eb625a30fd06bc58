"""Move the findings in a database's units to their source, and add the waivers written there."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from attrlint.model.findings import Finding, Location, SourcePosition, Suppression
from attrlint.model.ids import ModuleId, Origin
from attrlint.model.names import demangle
from attrlint.model.options import HeaderOptions
from attrlint.readers.database.access import QuotableFiles
from attrlint.readers.database.skimming import (
    declaration_of,
    functions_defined_in,
    suppressions_in_source,
)
from attrlint.readers.inputs import Input
from attrlint.run.results import PartialResult
from attrlint.source.compilers import SourceFiles


def in_sources(
    result: PartialResult,
    inputs: Sequence[Input],
    origins: Iterable[Origin],
    options: HeaderOptions,
) -> PartialResult:
    """The result with its findings placed in the C and C++ sources.

    `origins` are of all the modules that were read, copies included.
    """
    sources = _Sources(inputs, origins, options)
    # A use may be meant for a definition that was not read, and not for another program's.
    unread = sources.defined_in_failed_units()
    findings = (f for f in result.findings if f.symbol not in unread or not _spans_modules(f))
    return result._replace(
        findings=sources.distinct(map(sources.moved, findings)),
        unlinked_findings=list(map(sources.moved, result.unlinked_findings)),
        modules=[module._replace(is_unit=module.id in sources.units) for module in result.modules],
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
        self.units = {o.id: (units[o.id.file], o) for o in origins if o.id.file in units}
        self._failed = [unit for path, unit in units.items() if ModuleId(path) not in self.units]

    def defined_in_failed_units(self) -> set[str]:
        readable = (u.source for u in self._failed if u.source in self._quotable[u.database])
        return {name for source in readable for name in functions_defined_in(source)}

    def moved(self, finding: Finding) -> Finding:
        return finding._replace(
            location=self._in_source(finding.location, finding.symbol),
            related=tuple(self._in_source(place, finding.symbol) for place in finding.related),
        )

    def distinct(self, findings: Iterable[Finding]) -> list[Finding]:
        """A line is reported once, however many units it is compiled into."""
        kept: dict[object, Finding] = {}
        for finding in findings:
            at = finding.location
            is_moved = at.module in self.units and at.is_in_source
            about = finding.rule, finding.severity, finding.symbol, finding.parameter
            key = (*about, finding.message, at.source, at.function) if is_moved else finding
            kept.setdefault(key, finding)
        return list(kept.values())

    def suppressions(self) -> Iterator[Suppression]:
        files = {f: unit.database for unit, origin in self.units.values() for f in origin.included}
        for file, database in files.items():
            if file in self._quotable[database]:
                yield from suppressions_in_source(file, self._files[database])

    def _in_source(self, place: Location, symbol: str | None) -> Location:
        """A place that cannot be found keeps its line of IR, under the name of its unit."""
        if place.module is None or place.module not in self.units:
            return place
        unit, origin = self.units[place.module]
        name = _in_code(symbol or place.function or "")
        position = place.source or declaration_of(_in_code(place.function or name), origin.included)
        if position is None:
            return place
        path, line, column = position
        # Only `#line` gives a relative name, from the folder in which it was generated.
        whole = Path(unit.folder, place.source_folder, path)
        found = self._files[unit.database].locate(str(whole), line, name, column or 1)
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


def _spans_modules(finding: Finding) -> bool:
    return any(place.module != finding.location.module for place in finding.related)


def _in_code(symbol: str) -> str:
    """A link name as its declaration spells it, without namespaces or parameters."""
    names = re.findall(r"\w+", re.split(r"[(<]", demangle(symbol))[0])
    return str(names[-1]) if names else symbol
