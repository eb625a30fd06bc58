"""What some headers declare under the names that another side uses."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from attrlint.abi.declaration import without_named_types
from attrlint.abi.prototypes import prototype_of
from attrlint.analysis.edges import function_signature
from attrlint.analysis.symbols import (
    external_variables,
    functions_by_symbol,
    interface_of,
    link_name,
    storage_of,
)
from attrlint.analysis.unit import Unit
from attrlint.ir.layout import DataLayout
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
from attrlint.model.interfaces import Described, Interface, Platform, Storage
from attrlint.model.names import SourceNames
from attrlint.model.options import Options
from attrlint.model.signatures import Scalar, Signature, Value
from attrlint.model.source_types import SourceType
from attrlint.source.compilers import SourceFiles, as_shown, unit_from
from attrlint.source.debug_types import DebugTypes
from attrlint.source.languages.c.callbacks import Pointer, function_pointers
from attrlint.source.languages.c.clang import Clang
from attrlint.source.languages.c.probe import (
    Names,
    Question,
    ask_with_cache,
    questions_about,
    undecorated,
)
from attrlint.source.languages.c.spelling import in_c
from attrlint.source.names import akin
from attrlint.source.pieces import flexible_member
from attrlint.support.errors import InputError

_WIDEST_PLAIN_SCALAR = 64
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
    """`symbols` are link names or names in C. The interface defines what the headers declare.

    `vector_bits` is the widest vector that the other side passes, and `records` are the names of
    its structs and unions. `with_own` also reads all that the named headers themselves declare,
    and `with_callbacks` lowers the types of the functions that the declarations take.
    """
    found = _read(
        options, platform, symbols, constants, vector_bits, records, with_own, with_callbacks
    )
    linked = {each.symbol for each in found.declarations}
    redirected = {each.name for each in found.declarations}.intersection(symbols) - linked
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
    added = [each for each in plain.declarations if each.symbol in symbols]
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
    described = _described(unit, platform, declarations, symbols)
    pointers = function_pointers(declarations, described.interface.definitions)
    callbacks = _lowered(list(pointers), options, clang, preprocessed) if with_callbacks else []
    values = list(_constants(probe, questions, places | macros))
    read = list(dict.fromkeys(map(as_shown, clang.files)))
    compilers = unit.module.metadata.producers
    own_files = set(map(as_shown, names.own_files))
    return Probed(
        described, declarations, values, absences, read, compilers, list(named.values()),
        is_empty=not names.identifiers,
        own={each.name for each in declarations if with_own and each.place.path in own_files},
        callbacks=callbacks,
    )  # fmt: skip


def _lowered(
    pointers: list[Pointer], options: Options, clang: Clang, preprocessed: str
) -> list[CallbackSlot]:
    """Those whose types can be written again, which clang then lowers as declarations."""
    functions = {in_c(each.type): each.type.bare.target for each in pointers}
    if not functions:
        return []
    questions = [Question("callback", spelled) for spelled in functions]
    answers = ask_with_cache(options.cache, clang, preprocessed, questions)
    unit, signatures = unit_from(answers.ir, ModuleId(""), "clang"), {}
    for answer in unit.module.probe().answers():
        spelled, declared = questions[answer.question].name, unit.module.functions[answer.symbol]
        plain = without_named_types(function_signature(unit, declared), declared.shape, unit.types)
        if (signature := _with_source(functions[spelled], plain, unit.types.layout)).prototype:
            signatures[spelled] = signature
    return [
        each.lowered(signatures[in_c(each.type)])
        for each in pointers
        if in_c(each.type) in signatures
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


def _described(
    unit: Unit, platform: Platform, declarations: Iterable[Declaration], wanted: Iterable[str]
) -> Described:
    """Each symbol is there as the other side spells it, with or without Windows' `@8`."""
    by_symbol = {each.symbol: each for each in declarations}
    spelled = {name: by_symbol.get(undecorated(name)) for name in (*wanted, *by_symbol)}
    declared = {name: each for name, each in spelled.items() if each}
    lowered, written = interface_of(unit), functions_by_symbol(unit)
    functions = {
        undecorated(name): without_named_types(signature, written[name].shape, unit.types)
        for name, signature in (lowered.declarations | lowered.definitions).items()
    }
    variables, layout = external_variables(unit), unit.types.layout
    defined = {
        name: _with_source(each.type, functions[each.symbol], layout)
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
        {name: struct_extents(declared[name].type, each, layout) for name, each in defined.items()},
    )


def _with_source(function: SourceType, lowered: Signature, layout: DataLayout) -> Signature:
    prototype = prototype_of(function, lowered, layout, in_c)
    return with_struct_sizes(function, lowered, layout)._replace(prototype=prototype)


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
    for number, (_, name, _) in enumerate(questions):
        if str(number) in numbers and name in places:
            value, bits = numbers[str(number)], 8 * numbers[f"size_{number}"]
            if abs(bits) <= _WIDEST_PLAIN_SCALAR:
                yield Constant(name, value if bits < 0 else value % 2**64, abs(bits), places[name])


# Any other integer of a pointer's width may be meant for an address, as `ioctl`'s last one is.
_COUNTS = frozenset({"size_t", "ssize_t", "off_t", "off64_t", "time_t"})


def with_struct_sizes(function: SourceType, lowered: Signature, layout: DataLayout) -> Signature:
    """On some targets clang rounds a small struct up to a register, of which the rest is unread."""

    def sized(value: Value, of: SourceType) -> Value:
        is_rounded = of.bare.is_record and value.lone and value.lone.kind == "int"
        return value._replace(size=min(of.bits // 8, value.size or 0)) if is_rounded else value

    if layout.is_big_endian:
        return lowered
    params = list(lowered.params)
    for position, of, _ in _lone_scalars(function, lowered):
        params[position - 1] = sized(params[position - 1], of)
    return lowered._replace(result=sized(lowered.result, function.bare.target), params=(*params,))


def struct_extents(
    function: SourceType, lowered: Signature, layout: DataLayout
) -> tuple[tuple[int, int], ...]:
    """The size of each struct that is passed by value in C, and by its address in IR."""
    pointer_bits = layout.pointer_bits()
    return tuple(
        (position, of.bare.bits // 8)
        for position, of, scalar in _lone_scalars(function, lowered)
        if scalar.kind == "ptr" and of.bare.is_record and not _is_a_pointer(of, pointer_bits)
    )


def number_positions(function: SourceType, lowered: Signature, layout: DataLayout) -> Iterator[int]:
    """The integers that hold no address: counts, and structs of narrower members or floats."""
    for position, of, scalar in _lone_scalars(function, lowered):
        is_count = any(each.name in _COUNTS for each in of.aliases)
        is_plain_struct = of.bare.is_record and not _may_hold_address(of, layout.pointer_bits())
        if scalar.kind == "int" and (is_count or is_plain_struct):
            yield position


def _lone_scalars(
    function: SourceType, lowered: Signature
) -> Iterator[tuple[int, SourceType, Scalar]]:
    """By position in IR. Nothing if lowering has split or dropped a parameter."""
    values = [each for each in enumerate(lowered.params, 1) if "sret" not in each[1].attrs]
    params = function.bare.params
    if len(values) == len(params) and all(each.bare.bits for each in params):
        for of, (position, value) in zip(params, values, strict=True):
            if value.lone and not value.memory:
                yield position, of, value.lone


def _is_a_pointer(of: SourceType, pointer_bits: int) -> bool:
    """Whether it holds one pointer and at most padding, and so may be passed as that pointer."""
    return _filled_bits(of) == pointer_bits and _may_hold_address(of, pointer_bits)


def _filled_bits(of: SourceType) -> int:
    ends = (
        each.offset + (each.bits if each.is_bit_field else _filled_bits(each.type))
        for each in of.bare.members
    )
    element, count = of.elements
    is_array_of_one = count == 1 and element is not of
    return _filled_bits(element) if is_array_of_one else max(ends, default=of.bare.bits)


def _may_hold_address(of: SourceType, pointer_bits: int) -> bool:
    element = of.elements[0].bare
    if element.is_record:
        return any(_may_hold_address(each.type, pointer_bits) for each in element.members)
    # An array of bytes is how opaque storage is written.
    is_storage = of.bare.kind == "array" and element.bits == 8
    return element.kind != "float" and (is_storage or element.bits >= pointer_bits)
