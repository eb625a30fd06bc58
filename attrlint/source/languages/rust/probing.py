"""What one crate declares, as probes that rustc compiles tell it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from attrlint.analysis.symbols import interface_of, link_name
from attrlint.model.builds import Build
from attrlint.model.declarations import Absence, Constant, Declaration, Probed, SourceError
from attrlint.model.findings import Location
from attrlint.model.ids import ModuleId
from attrlint.model.interfaces import Described, Interface
from attrlint.model.source_types import SourceType
from attrlint.source.compilers import make_dependencies, unit_from
from attrlint.source.languages.rust.build_scripts import linked_libraries
from attrlint.source.languages.rust.debug_types import RustcTypes
from attrlint.source.languages.rust.probe import Insertion, beside_blocks, by_path, compile_probes
from attrlint.source.languages.rust.rustc import Crate
from attrlint.source.languages.rust.sources import ENCODING, Listing, Sources, listing_items
from attrlint.source.languages.rust.syntax import Extern, Items
from attrlint.source.languages.rust.undocumented import without_cfg_doc
from attrlint.source.languages.rust.written import Written, is_within
from attrlint.support.errors import InputError
from attrlint.support.files import as_shown


class _Compiled:
    """One probed copy of the crate."""

    def __init__(self, ir: str, id: ModuleId) -> None:
        self.unit = unit_from(ir, id, "rustc")
        self.probe = self.unit.module.probe()
        self.types = RustcTypes(self.probe.nodes, self.unit.types.layout, self.unit.triple)
        self.answers = list(self.probe.answers())


def read_crate(crate: Crate, scratch: Path) -> Probed:
    """Probe a crate's externs, types and constants."""
    files = [crate.root]
    try:
        rules, copy = scratch / "sources.d", scratch / "for-rustdoc"
        expansion = crate.run(crate.rustc, "-Zunpretty=expanded", f"--emit=dep-info={rules}")
        files += make_dependencies(rules) if rules.exists() else []
        crate.require_allowed(files)
        if not (expansion.succeeded and rules.exists()):
            raise crate.failure(expansion, knows_files=rules.exists())
        with listing_items(without_cfg_doc(crate, files, copy), scratch, str(copy)) as listing:
            probed = _Reader(crate, scratch, expansion.output, files, listing).read()
            return probed._replace(build=Build(libraries=linked_libraries(expansion.output)))
    except InputError as error:
        raise SourceError(error, (as_shown(Path(crate.folder, file)) for file in files)) from None


class _Reader:
    def __init__(
        self,
        crate: Crate,
        scratch: Path,
        expanded: str,
        files: Sequence[str],
        listing: Callable[[], Listing],
    ) -> None:
        """`expanded` is the source once macros and `cfg` have had their say."""
        self._crate, self._scratch, self._expanded = crate, scratch, expanded
        self._id = ModuleId(as_shown(crate.root))
        self._items = Items(self._expanded)
        self._listing = listing
        self._sources = Sources(crate, files, self._listing)
        self._compiled: list[_Compiled] = []
        # By index among the externs.
        self._found: dict[int, Declaration] = {}
        self._records: list[SourceType] = []

    @cached_property
    def _written(self) -> Written:
        return Written(self._items, self._sources, self._compiled[0].types.convention)

    def read(self) -> Probed:
        externs = self._items.externs
        self._probe_by_path(externs)
        for is_expanded in (False, True):
            if missed := [
                n for n, e in enumerate(externs) if not (n in self._found or e.is_definition)
            ]:
                # The crate has compiled, so a failure now is the probes' own.
                with suppress(InputError):
                    crate, sources = (
                        self._expansion() if is_expanded else (self._crate, self._sources)
                    )
                    self._probe_beside_blocks(crate, sources, missed)
        for each in self._compiled:
            self._written.complete(each.types.named_types(), self._listing().crate_name)
        absences = {
            each.symbol: Absence("unreached", self._place(each))
            for index, each in enumerate(externs)
            if index not in self._found and not each.is_definition
        }
        declarations = [self._found[index] for index in sorted(self._found)]
        described = Described(self._id, self._interface(declarations))
        files = list(map(as_shown, self._sources.paths))
        compilers = self._compiled[0].unit.module.metadata.producers
        types = [
            Declaration(each.name, each.name, each, each.place, is_type=True)
            for each in self._records
            if each.place
        ]
        constants = list(self._constants())
        return Probed(described, declarations, constants, absences, files, compilers, types)

    def _probe_by_path(self, externs: Sequence[Extern]) -> None:
        planned = [
            (index, insertion)
            for index, each in enumerate(externs)
            if not each.is_definition and (insertion := by_path(each, self._sources))
        ]
        records = (each for alike in self._items.records.values() for each in alike)
        of_types = [by_path(each, self._sources) for each in records if each.may_be_from_c]
        insertions = [*(each for _, each in planned), *filter(None, of_types)]
        compiled = self._compile(self._crate, self._sources, insertions)
        for answer in compiled.answers:
            of = compiled.types.read(answer.type).target
            if answer.question < len(planned):
                index = planned[answer.question][0]
                self._add(index, compiled, answer.symbol, of, self._place(externs[index]))
            else:
                self._records.append(of)
        for index, each in enumerate(externs):
            if each.is_definition and (node := compiled.probe.definition(each.symbol)):
                of = compiled.types.read(node.text("type"))
                self._add(index, compiled, each.symbol, of, self._place(each))

    def _expansion(self) -> tuple[Crate, Sources]:
        """It spells out every block, but is the last resort, since it does not always compile."""
        root = self._scratch / Path(self._crate.root).name
        root.write_bytes(self._expanded.encode(*ENCODING))
        crate = self._crate._replace(root=str(root), flags=(*self._crate.flags, "--extern=alloc"))
        return crate, Sources(crate, [], self._listing)

    def _probe_beside_blocks(self, crate: Crate, sources: Sources, missed: Sequence[int]) -> None:
        externs = self._items.externs
        insertions = list(beside_blocks({externs[n].name for n in missed}, sources))
        if not insertions:
            return
        compiled = self._compile(crate, sources, insertions)
        unused = sorted(compiled.answers, key=lambda each: (len(each.scope), each.question))
        # The deepest choose first, since a shallower one fits their answers too.
        for index in sorted(missed, key=lambda index: -len(externs[index].scope.path)):
            extern = externs[index]
            fitting = (each for each in unused if each.symbol == extern.symbol)
            answer = next((a for a in fitting if is_within(extern.scope.path, a.scope[1:])), None)
            if answer:
                unused.remove(answer)
                beside = insertions[answer.question]
                path, place = (*extern.scope.path, extern.name), self._place(extern)
                if sources is self._sources and not sources.span("value", path):
                    place = sources.at_offset(beside.file, beside.item_offset)
                of = compiled.types.read(answer.type).target
                self._add(index, compiled, answer.symbol, of, place)

    def _compile(
        self, crate: Crate, sources: Sources, insertions: Sequence[Insertion]
    ) -> _Compiled:
        ir = compile_probes(crate, sources, insertions, self._scratch)
        self._compiled.append(_Compiled(ir, self._id))
        return self._compiled[-1]

    def _add(
        self, index: int, compiled: _Compiled, symbol: str, of: SourceType, place: Location
    ) -> None:
        extern, variable = self._items.externs[index], compiled.unit.module.variables.get(symbol)
        if extern.is_function:
            of = replace(of, convention=compiled.types.convention(extern.abi))
        self._found[index] = Declaration(
            extern.name,
            link_name(symbol, compiled.unit),
            self._written.restored(of, extern.written, extern.scope.path),
            place,
            extern.is_definition,
            variable is not None and variable.is_thread_local,
        )

    def _place(self, extern: Extern) -> Location:
        place = self._sources.item("value", (*extern.scope.path, extern.name))
        return place or self._sources.first_mention(extern.name)

    def _interface(self, declarations: Sequence[Declaration]) -> Interface:
        lowered = [interface_of(each.unit) for each in reversed(self._compiled)]
        symbols = {each.symbol for each in declarations}
        return Interface(
            lowered[0].platform,
            {n: s for each in lowered for n, s in each.definitions.items() if n in symbols},
            frozenset(),
            {n: s for each in lowered for n, s in each.declarations.items() if n in symbols},
            {},
        )

    def _constants(self) -> Iterator[Constant]:
        pointer_bits = self._compiled[0].unit.types.layout.pointer_bits()
        for path, value, bits, is_variant in self._listing().numbers:
            # rustdoc also lists what only `cfg(doc)` turns on.
            if path in self._items.constants and (place := self._sources.item("value", path)):
                yield Constant(path[-1], value, bits or pointer_bits, place)
            enum = path[:-1]
            if is_variant and self._has_repr(enum) and (owner := self._sources.item("type", enum)):
                yield Constant(path[-1], value, 64, self._sources.member(path, owner), enum)

    def _has_repr(self, enum: tuple[str, ...]) -> bool:
        namesakes = self._items.records.get(enum[-1], ())
        return any(each.reprs and each.scope.path == enum[:-1] for each in namesakes)
