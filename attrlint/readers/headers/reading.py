"""What some headers declare under the names that another side uses."""

from collections.abc import Collection, Iterable, Iterator, Mapping

from attrlint.abi.source.pieces import flexible_member
from attrlint.abi.source.spelling import in_c
from attrlint.analysis.symbols.linkage import interface_of, link_name
from attrlint.analysis.symbols.variables import external_variables, storage_of
from attrlint.analysis.unit import Unit
from attrlint.ir.debug_types import DebugTypes
from attrlint.ir.model import LOCAL_LINKAGES, Variable
from attrlint.ir.probes import Probe
from attrlint.model.declarations import Absence, Constant, Declaration, Probed
from attrlint.model.errors import InputError
from attrlint.model.findings import Location
from attrlint.model.header_uses import SourceError
from attrlint.model.ids import ModuleId
from attrlint.model.interfaces import Described, Interface, Platform
from attrlint.model.names import SourceNames
from attrlint.model.options import Options
from attrlint.model.source_types import SourceType
from attrlint.model.variables import Storage
from attrlint.readers.headers.clang import Clang
from attrlint.readers.headers.names import Names, undecorated
from attrlint.readers.headers.passing import number_positions, struct_extents, with_struct_sizes
from attrlint.readers.headers.probe import Question, ask_with_cache, questions_about
from attrlint.readers.source_files import SourceFiles, as_shown
from attrlint.readers.tools import unit_from

_WIDEST_PLAIN_SCALAR = 64


def read_headers(
    options: Options,
    platform: Platform,
    symbols: Collection[str],
    constants: Collection[str] = (),
    vector_bits: int = 0,
    records: Collection[str] = (),
) -> Probed:
    """`symbols` are link names or names in C. The interface defines what the headers declare.

    `vector_bits` is the widest vector that the other side passes, and `records` are the names of
    its structs and unions.
    """
    clang = Clang(options.headers, platform, vector_bits)
    try:
        names = Names(preprocessed := clang.preprocess())
        questions = questions_about(
            (name for symbol in symbols for name in names.may_declare(symbol)),
            filter(names.may_be_a_number, constants),
            (question for name in records for question in _about_record(name, names)),
        )
        ir, positions = ask_with_cache(options.cache, clang, preprocessed, questions)
        unit = unit_from(ir, ModuleId(", ".join(options.headers.headers)), "clang")
    except InputError as error:
        raise SourceError(error, map(as_shown, clang.files)) from None
    probe, files = unit.module.probe(), SourceFiles(clang.allowed)
    places = {name: files.locate(p.path, p.line, name, p.column) for name, p in positions.items()}
    macros = {
        name: files.locate(macro.path, macro.line, name)
        for name in (*symbols, *constants)
        if (macro := names.macros.get(name))
    }
    absences = {name: Absence("other", place) for name, place in places.items()}
    absences |= {name: Absence("macro", place) for name, place in macros.items()}
    types, declarations = DebugTypes(probe.nodes, unit.types.layout, files.locate), []
    named: dict[str, Declaration] = {}
    for answer in probe.answers():
        (topic, name), symbol = questions[answer.question], answer.symbol
        if topic != "address":
            of = types.read(answer.type).target
            if of.bare.is_record and of.bare.place:
                named[name] = Declaration(name, name, of, of.bare.place, is_type=True)
            continue
        found = unit.module.functions.get(symbol) or unit.module.variables.get(symbol)
        if found and found.linkage in LOCAL_LINKAGES:
            absences[name] = Absence("static", places.get(name))
        elif name in places:
            of, symbol = types.read(answer.type).target, undecorated(link_name(symbol, unit))
            is_thread_local = isinstance(found, Variable) and found.is_thread_local
            declarations.append(Declaration(name, symbol, of, places[name], False, is_thread_local))
            absences[name] = Absence("renamed", places[name])
    described = _described(unit, platform, declarations, symbols)
    values = list(_constants(probe, questions, places | macros))
    read = list(dict.fromkeys(map(as_shown, clang.files)))
    compilers = unit.module.metadata.producers
    records_found, is_empty = list(named.values()), not names.identifiers
    return Probed(
        described, declarations, values, absences, read, compilers, records_found, is_empty
    )


def _about_record(name: str, names: Names) -> Iterator[Question]:
    if name in names.identifiers:
        yield Question("typedef", name)
    if name in names.tags:
        yield Question("union" if names.tags[name] == "union" else "struct", name)


def _described(
    unit: Unit, platform: Platform, declarations: Iterable[Declaration], wanted: Iterable[str]
) -> Described:
    """Each symbol is there as the other side spells it, with or without Windows' `@8`."""
    by_symbol = {each.symbol: each for each in declarations}
    spelled = {name: by_symbol.get(undecorated(name)) for name in (*wanted, *by_symbol)}
    declared = {name: each for name, each in spelled.items() if each}
    lowered = interface_of(unit)
    functions = {undecorated(n): s for n, s in (lowered.declarations | lowered.definitions).items()}
    variables, layout = external_variables(unit), unit.types.layout
    defined = {
        name: with_struct_sizes(each.type, functions[each.symbol], layout)
        for name, each in declared.items()
        if each.symbol in functions
    }
    interface = Interface(
        platform if platform.triple else unit.platform,
        defined,
        frozenset(),
        {},
        {},
        {
            name: _storage(unit, variables[name], each.type)
            for name, each in declared.items()
            if name in variables
        },
        promises={n: struct_extents(declared[n].type, each, layout) for n, each in defined.items()},
    )
    return Described(
        unit.origin.id,
        interface,
        {name: each.place._replace(message="in the header") for name, each in declared.items()},
        {(name, at): names for name, each in declared.items() for at, names in _names(each)},
        frozenset(
            (name, position)
            for name, each in defined.items()
            for position in number_positions(declared[name].type, each, layout)
        ),
    )


def _storage(unit: Unit, variable: Variable, of: SourceType) -> Storage:
    """A header does not say how large a struct with a flexible array is."""
    storage = storage_of(unit, variable)
    return storage._replace(size=None) if flexible_member(of.bare) else storage


def _names(declaration: Declaration) -> Iterator[tuple[int | None, SourceNames]]:
    """Up to the first value that lowering may split or hide, positions in C are those in IR."""
    function = declaration.type.bare
    for position, each in enumerate((function.target, *function.params)):
        is_plain = each.bare.is_scalar and each.bits <= _WIDEST_PLAIN_SCALAR
        if function.kind != "function" or not (is_plain or each.bare.kind == "void"):
            return
        yield position, SourceNames(type=in_c(each))


def _constants(
    probe: Probe, questions: list[Question], places: Mapping[str, Location]
) -> Iterator[Constant]:
    numbers = probe.numbers()
    for number, (_, name) in enumerate(questions):
        if str(number) in numbers and name in places:
            value, bits = numbers[str(number)], 8 * numbers[f"size_{number}"]
            if abs(bits) <= _WIDEST_PLAIN_SCALAR:
                yield Constant(name, value if bits < 0 else value % 2**64, abs(bits), places[name])
