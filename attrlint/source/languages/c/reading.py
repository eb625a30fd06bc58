"""What some headers declare under the names that another side uses."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import Any

from attrlint.abi.declaration import without_named_types
from attrlint.analysis.edges import function_signature
from attrlint.analysis.symbols import (
    link_name,
)
from attrlint.ir.model import LOCAL_LINKAGES, Variable
from attrlint.ir.probes import Probe
from attrlint.model.declarations import (
    Absence,
    CallbackSlot,
    Constant,
    Declaration,
    Probed,
    SourceError,
)
from attrlint.model.findings import Location
from attrlint.model.ids import ModuleId
from attrlint.model.interfaces import Platform
from attrlint.model.options import Options
from attrlint.model.source_types import SourceType
from attrlint.source.compilers import SourceFiles, unit_from
from attrlint.source.debug_types import DebugTypes
from attrlint.source.languages.c.callbacks import Pointer, function_pointers
from attrlint.source.languages.c.clang import Clang
from attrlint.source.languages.c.interface import described_by, with_source
from attrlint.source.languages.c.probe import (
    Names,
    Question,
    ask_with_cache,
    questions_about,
    undecorated,
)
from attrlint.source.languages.c.spelling import in_c
from attrlint.source.names import akin
from attrlint.source.shapes import WIDEST_PLAIN_SCALAR
from attrlint.support.errors import InputError
from attrlint.support.files import as_shown

# With these, the C library declares a function under its plain symbol: `lseek`, and not `lseek64`.
_UNREDIRECTED = ("-D_GNU_SOURCE", "-U_FILE_OFFSET_BITS", "-U_TIME_BITS", "-U_FORTIFY_SOURCE")


def read_headers(
    options: Options,
    platform: Platform,
    symbols: Collection[str],
    constants: Collection[str] = (),
    vector_bits: int = 0,
    records: Collection[str] = (),
    with_own: bool = False,
    with_callbacks: bool = False,
) -> Probed:
    """Probe the headers for some symbols, which are link names or names in C.

    The interface defines what the headers declare. `vector_bits` is the widest vector that the
    other side passes, and `records` are the names of its structs and unions. `with_own` also reads
    all that the named headers themselves declare, and `with_callbacks` lowers the types of the
    functions that the declarations take.
    """
    found = _read(
        options, platform, symbols, constants, vector_bits, records, with_own, with_callbacks
    )
    linked = {item.symbol for item in found.declarations}
    redirected = {item.name for item in found.declarations}.intersection(symbols) - linked
    if not redirected:
        return found
    headers = options.headers._replace(clang_args=(*options.headers.clang_args, *_UNREDIRECTED))
    try:
        plain = _read(options._replace(headers=headers), platform, redirected, (), vector_bits)
    except SourceError:
        # The names stay known as redirected, and are reported so.
        return found
    return _with_symbols_of(found, plain, redirected)


def _with_symbols_of(found: Probed, plain: Probed, symbols: Collection[str]) -> Probed:
    """Add what a second reading of the headers declares under some symbols."""
    added = [item for item in plain.declarations if item.symbol in symbols]
    own, other = found.described, plain.described
    interface = own.interface._replace(
        definitions=other.interface.definitions | own.interface.definitions,
        variables={**other.interface.variables, **own.interface.variables},
    )
    tables: dict[str, Any] = {
        field: getattr(other, field) | value
        for field, value in own._asdict().items()
        if isinstance(value, dict | frozenset)
    }
    return found._replace(
        described=own._replace(interface=interface, **tables),
        declarations=[*found.declarations, *added],
        files=list(dict.fromkeys((*found.files, *plain.files))),
    )


def _read(
    options: Options,
    platform: Platform,
    symbols: Collection[str],
    constants: Collection[str],
    vector_bits: int,
    records: Collection[str] = (),
    with_own: bool = False,
    with_callbacks: bool = False,
) -> Probed:
    clang = Clang(options.headers, platform, vector_bits)
    try:
        names = Names(preprocessed := clang.preprocess())
        constants = akin(constants, {*names.macros, *names.identifiers})
        wanted = {name for symbol in symbols for name in names.may_declare(symbol)}
        questions = questions_about(
            names,
            wanted | names.may_be_own() if with_own else wanted,
            filter(names.may_be_a_number, constants),
            (question for name in records for question in _about_record(name, names)),
        )
        ir, positions, labels = ask_with_cache(options.cache, clang, preprocessed, questions)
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
        (topic, name, _), symbol = questions[answer.question], answer.symbol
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
            of = _labelled(of, labels.get(name, ()))
            is_thread_local = isinstance(found, Variable) and found.is_thread_local
            declarations.append(Declaration(name, symbol, of, places[name], False, is_thread_local))
            absences[name] = Absence("renamed", places[name])
    described = described_by(unit, platform, declarations, symbols)
    pointers = function_pointers(declarations, described.interface.definitions)
    callbacks = _lowered(list(pointers), options, clang, preprocessed) if with_callbacks else []
    values = list(_constants(probe, questions, places | macros))
    read = list(dict.fromkeys(map(as_shown, clang.files)))
    compilers = unit.module.metadata.producers
    own_files = set(map(as_shown, names.own_files))
    return Probed(
        described, declarations, values, absences, read, compilers, list(named.values()),
        is_empty=not names.identifiers,
        own={item.name for item in declarations if with_own and item.place.path in own_files},
        callbacks=callbacks,
    )  # fmt: skip


def _lowered(
    pointers: list[Pointer], options: Options, clang: Clang, preprocessed: str
) -> list[CallbackSlot]:
    """The pointers whose types can be written again, lowered by clang as declarations."""
    functions = {in_c(pointer.type): pointer.type.bare.target for pointer in pointers}
    if not functions:
        return []
    questions = [Question("callback", spelled) for spelled in functions]
    answers = ask_with_cache(options.cache, clang, preprocessed, questions)
    unit, signatures = unit_from(answers.ir, ModuleId(""), "clang"), {}
    for answer in unit.module.probe().answers():
        spelled, declared = questions[answer.question].name, unit.module.functions[answer.symbol]
        plain = without_named_types(function_signature(unit, declared), declared.shape, unit.types)
        if (signature := with_source(functions[spelled], plain, unit.types.layout)).prototype:
            signatures[spelled] = signature
    return [
        pointer.lowered(signatures[in_c(pointer.type)])
        for pointer in pointers
        if in_c(pointer.type) in signatures
    ]


def _labelled(of: SourceType, labels: tuple[str, ...]) -> SourceType:
    """A copy, since debug info has one node for all the functions of a type."""
    is_fit = of.bare.kind == "function" and len(labels) == len(of.bare.params)
    return replace(of.bare, labels=labels) if is_fit else of


def _about_record(name: str, names: Names) -> Iterator[Question]:
    if name in names.identifiers:
        yield Question("typedef", name)
    if name in names.tags:
        yield Question("union" if names.tags[name] == "union" else "struct", name)


def _constants(
    probe: Probe, questions: list[Question], places: Mapping[str, Location]
) -> Iterator[Constant]:
    numbers = probe.numbers()
    for number, (_, name, _) in enumerate(questions):
        if str(number) in numbers and name in places:
            value, bits = numbers[str(number)], 8 * numbers[f"size_{number}"]
            if abs(bits) <= WIDEST_PLAIN_SCALAR:
                yield Constant(name, value if bits < 0 else value % 2**64, abs(bits), places[name])
