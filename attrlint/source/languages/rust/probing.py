"""What one crate declares, as probes that rustc compiles tell it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import chain
from operator import attrgetter
from pathlib import Path

from attrlint.analysis.symbols import interface_of, link_name
from attrlint.model.builds import Build
from attrlint.model.crates import CrateText
from attrlint.model.declarations import Absence, Constant, Declaration, Probed, SourceError
from attrlint.model.findings import Location
from attrlint.model.ids import ModuleId
from attrlint.model.interfaces import Described, Interface
from attrlint.model.source_types import SourceType
from attrlint.source.compilers import make_dependencies, unit_from
from attrlint.source.languages.rust.build_scripts import linked_libraries
from attrlint.source.languages.rust.constants import Constants
from attrlint.source.languages.rust.debug_types import RustcTypes
from attrlint.source.languages.rust.items import Alias, Extern, Items, Record, is_like_c
from attrlint.source.languages.rust.probe import Insertion, beside_blocks, by_path, compile_probes
from attrlint.source.languages.rust.rustc import Crate
from attrlint.source.languages.rust.sources import ENCODING, Listing, Sources, listing_items
from attrlint.source.languages.rust.tables import may_be_a_table, table_fields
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
        # For the mangled symbol of each WebAssembly import, its name in C.
        self._imports: dict[str, str] = {}
        self._types: list[tuple[Record | Alias, SourceType]] = []

    @cached_property
    def _written(self) -> Written:
        return Written(self._items, self._sources, self._compiled[0].types.convention)

    def read(self) -> Probed:
        externs = self._items.externs
        constants = Constants(self._items, self._sources)
        values = self._probe_by_path(externs, constants)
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
        for compiled in self._compiled:
            self._written.complete(compiled.types.named_types(), self._listing().crate_name)
        absences = {
            extern.symbol: Absence("unreached", self._place(extern))
            for index, extern in enumerate(externs)
            if index not in self._found and not extern.is_definition
        }
        declarations = [self._found[index] for index in sorted(self._found)]
        described = Described(self._id, self._interface(declarations))
        files = list(map(as_shown, self._sources.paths))
        compilers = self._compiled[0].unit.module.metadata.producers
        records = [(item, of) for item, of in self._types if isinstance(item, Record)]
        types = [
            Declaration(of.name, of.name, of, of.place, is_type=True, scope=of.scope)
            for record, of in records
            if of.place and record.may_be_from_c
        ]
        text = self._text(constants.unread)
        declarations += (field for _, of in records for field in table_fields(of, text.code))
        return Probed(described, declarations, values, absences, files, compilers, types, text=text)

    def _probe_by_path(self, externs: Sequence[Extern], constants: Constants) -> list[Constant]:
        """The externs, the types and the constants, in one run of rustc."""
        planned = [
            (index, insertion)
            for index, extern in enumerate(externs)
            if not extern.is_definition and (insertion := by_path(extern, self._sources))
        ]
        types = [
            (item, probe)
            for item in self._wanted_types()
            if (probe := by_path(item, self._sources))
        ]
        insertions = [insertion for _, insertion in (*planned, *types)]
        compiled = self._compile(self._crate, self._sources, [*insertions, *constants.insertions])
        for answer in compiled.answers:
            of = compiled.types.read(answer.type).target
            if answer.question < len(planned):
                index = planned[answer.question][0]
                self._add(index, compiled, answer.symbol, of, self._place(externs[index]))
            else:
                self._types.append((types[answer.question - len(planned)][0], of))
        for index, extern in enumerate(externs):
            if extern.is_definition and (node := compiled.probe.definition(extern.symbol)):
                of = compiled.types.read(node.text("type"))
                self._add(index, compiled, extern.symbol, of, self._place(extern))
        return constants.read(compiled.probe.byte_strings(), len(insertions))

    def _wanted_types(self) -> Iterator[Record | Alias]:
        items = self._items
        for record in chain(*items.records.values()):
            if record.may_be_from_c or may_be_a_table(record, items):
                yield record
        yield from (alias for alias in chain(*items.aliases.values()) if is_like_c(alias.written))

    def _text(self, unread_constants: Mapping[str, str]) -> CrateText:
        items, sources = self._items, self._sources
        records = list(chain(*items.records.values()))
        named: list[Extern | Record | Alias] = [*items.externs, *records]
        named += chain(*items.aliases.values())
        heads = {(*item.scope.path, item.name): item.head for item in named}
        for record in records:
            path = (*record.scope.path, record.name)
            heads |= {(*path, name): field.head for name, field in record.fields.items()}
        generics = {(*item.scope.path, item.name): item.generics for item in items.externs}
        aliases = {
            (*item.scope.path, item.name): self._written.restored(of, item.written, item.scope.path)
            for item, of in self._types
            if isinstance(item, Alias)
        }
        unexported = {
            path[-1]: sources.item("value", path) or sources.first_mention(path[-1])
            for path in items.unexported
        }
        namespaces, spellings = dict(items.namespaces), dict(self._written.spellings)
        return CrateText(
            namespaces,
            spellings,
            heads,
            generics,
            aliases,
            unexported,
            items.code,
            unread_constants,
        )

    def _expansion(self) -> tuple[Crate, Sources]:
        """It spells out every block, but is the last resort, since it does not always compile."""
        root = self._scratch / Path(self._crate.root).name
        root.write_bytes(self._expanded.encode(*ENCODING))
        crate = self._crate._replace(root=str(root), flags=(*self._crate.flags, "--extern=alloc"))
        return crate, Sources(crate, [], self._listing)

    def _probe_beside_blocks(self, crate: Crate, sources: Sources, missed: Sequence[int]) -> None:
        externs = self._items.externs
        # In the order of the source, which tells apart the externs of like-named methods.
        names = {externs[n].name for n in missed}
        insertions = sorted(beside_blocks(names, sources), key=attrgetter("file", "item_offset"))
        if not insertions:
            return
        compiled = self._compile(crate, sources, insertions)
        unused = sorted(compiled.answers, key=lambda answer: (len(answer.scope), answer.question))
        # The deepest choose first, since a shallower one fits their answers too.
        for index in sorted(missed, key=lambda index: -len(externs[index].scope.path)):
            extern = externs[index]
            fitting = (answer for answer in unused if _is_symbol_of(answer.symbol, extern))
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
        name = link_name(symbol, compiled.unit)
        if _is_mangled_import(symbol, extern):
            # What is imported may have any name, which C then gives in an attribute.
            name = self._imports[name] = (
                extern.symbol if extern.symbol.isidentifier() else extern.name
            )
        self._found[index] = Declaration(
            extern.name,
            name,
            self._written.restored(of, extern.written, extern.scope.path),
            place,
            extern.is_definition,
            variable is not None and variable.is_thread_local,
            scope=("crate", *extern.scope.path),
        )

    def _place(self, extern: Extern) -> Location:
        place = self._sources.item("value", (*extern.scope.path, extern.name))
        return place or self._sources.first_mention(extern.name)

    def _interface(self, declarations: Sequence[Declaration]) -> Interface:
        lowered = [interface_of(compiled.unit) for compiled in reversed(self._compiled)]
        symbols = {item.symbol for item in declarations}
        declared = {
            self._imports.get(n, n): s
            for interface in lowered
            for n, s in interface.declarations.items()
        }
        return Interface(
            lowered[0].platform,
            {
                n: s
                for interface in lowered
                for n, s in interface.definitions.items()
                if n in symbols
            },
            frozenset(),
            {name: signature for name, signature in declared.items() if name in symbols},
            {},
        )


def _is_mangled_import(symbol: str, extern: Extern) -> bool:
    """Whether a symbol is an extern's mangled name.

    rustc mangles an extern of a named WebAssembly module, since two modules may share a name.
    """
    is_mangled = symbol.startswith(("_ZN", "_R")) and f"{len(extern.name)}{extern.name}" in symbol
    return is_mangled and not extern.symbol.startswith(("_ZN", "_R"))


def _is_symbol_of(symbol: str, extern: Extern) -> bool:
    return symbol == extern.symbol or _is_mangled_import(symbol, extern)
