"""A module's part in a link: its external functions and variables."""

from collections.abc import Iterable, Iterator

from attrlint.analysis.edges import call_signatures, depends_on_features, edges, function_signature
from attrlint.analysis.unit import Unit, once_per_unit
from attrlint.ir.model import LOCAL_LINKAGES, Function, Variable
from attrlint.model.findings import Location
from attrlint.model.interfaces import Definition, Interface, Kind, Storage
from attrlint.model.signatures import Signature

WEAK_LINKAGES = frozenset({"weak", "weak_odr", "linkonce", "linkonce_odr", "common"})


def link_name(symbol: str, unit: Unit) -> str:
    """The name that the linker sees.

    `\\01` switches off the target's symbol prefix, so `\\01_f` on Darwin is plain `f`.
    """
    if not symbol.startswith("\x01"):
        return symbol
    has_prefix = any(style in unit.types.layout.text for style in ("m:o", "m:x"))
    if not has_prefix:
        return symbol[1:]
    return symbol[2:] if symbol.startswith("\x01_") else symbol


def external_symbols(unit: Unit) -> Iterator[tuple[str, str, Function]]:
    """The name, linkage and function of each symbol that a linker sees, aliases included."""
    module = unit.module
    for name, function in module.functions.items():
        if function.linkage not in LOCAL_LINKAGES and not name.startswith("llvm."):
            yield name, function.linkage, function
    for name, alias in module.symbols.aliases.items():
        if alias.linkage not in LOCAL_LINKAGES and (aliasee := module.symbols.resolve(name)):
            yield name, alias.linkage, aliasee


def is_external_declaration(function: Function) -> bool:
    is_elsewhere = not function.is_definition or function.linkage == "available_externally"
    return is_elsewhere and not function.name.isdecimal()


def interface_of(unit: Unit) -> Interface:
    definitions, declarations, weak = {}, {}, set()
    is_simple, signature_of = not depends_on_features(unit), unit.signature
    for name, linkage, function in external_symbols(unit):
        # Numbered globals have no name outside their module.
        if name.isdecimal():
            continue
        name = link_name(name, unit)
        signature = (
            signature_of(function.shape) if is_simple else function_signature(unit, function)
        )
        if not function.is_definition or linkage == "available_externally":
            declarations[name] = signature
            continue
        definitions[name] = signature
        if linkage in WEAK_LINKAGES:
            weak.add(name)
    calls: dict[str, tuple[Signature, ...]] = {}
    self_called = set()
    for edge in edges(unit):
        symbol, _, route, written, effective, is_plain, _ = edge
        name = link_name(symbol, unit)
        if route == "ccall":
            declarations.setdefault(name, signature_of(written))
        declared = declarations.get(name)
        if not (declared or name in weak):
            self_called.add(name)
            continue
        if not is_simple:
            signatures: Iterable[Signature] = call_signatures(unit, edge)
        elif declared and is_plain and route == "direct" and not declared.variadic:
            signatures = (declared,)
        else:
            signatures = (signature_of(effective),)
        for called_as in signatures:
            if called_as not in (known := calls.get(name, ())):
                calls[name] = (*known, called_as)
    variables: dict[str, Storage] = {}
    variable_declarations: dict[str, Storage] = {}
    for name, variable in external_variables(unit).items():
        is_defined = _is_defined_here(variable)
        (variables if is_defined else variable_declarations)[name] = storage_of(unit, variable)
        if is_defined and variable.linkage in WEAK_LINKAGES:
            weak.add(name)
    return Interface(
        unit.platform, definitions, frozenset(weak), declarations, calls, variables,
        variable_declarations, frozenset(self_called & definitions.keys()),
    )  # fmt: skip


@once_per_unit
def functions_by_symbol(unit: Unit) -> dict[str, Function]:
    """The external functions by link name, with those that only Julia's `ccall` names."""
    ccalls = {edge.symbol: edge.callee for edge in edges(unit)[::-1] if edge.route == "ccall"}
    named = {link_name(name, unit): function for name, _, function in external_symbols(unit)}
    return ccalls | named


def function_named(unit: Unit, symbol: str) -> Function:
    """The function that the link knows by a name: its link name, or else its local one."""
    return functions_by_symbol(unit).get(symbol) or unit.module.functions[symbol]


def exported_variables(unit: Unit) -> Iterator[Definition]:
    for symbol, variable in external_variables(unit).items():
        if _is_defined_here(variable):
            linkage, storage = variable.linkage or "external", storage_of(unit, variable)
            yield Definition(symbol, None, linkage, variable.is_hidden, storage=storage)


@once_per_unit
def external_variables(unit: Unit) -> dict[str, Variable]:
    """The external variables, by link name."""
    return {
        link_name(variable.name, unit): variable
        for variable in (*unit.module.variables.external(), *_aliased_variables(unit))
        if variable.linkage != "appending"
    }


def _aliased_variables(unit: Unit) -> Iterator[Variable]:
    """Each under the name and linkage of an external alias."""
    module = unit.module
    for name, target, linkage, _ in module.symbols.aliases.values():
        may_be = target and linkage not in LOCAL_LINKAGES and target not in module.functions
        if may_be and (variable := module.variables.get(target or "")):
            yield variable._replace(
                name=name,
                linkage="" if linkage == "external" else linkage,
                is_hidden=module.symbols.is_hidden(name),
            )


def storage_of(unit: Unit, variable: Variable) -> Storage:
    resolved, text = unit.types.resolve(variable.type), variable.type.text
    kind: Kind = ""
    if resolved.kind == "int" or resolved.kind == "ptr" or resolved.kind == "float":
        kind = resolved.kind
    if kind == "ptr":
        text = f"ptr addrspace({resolved.number})" if resolved.number else "ptr"
    size = unit.types.size(variable.type)
    return Storage(
        text,
        size if size or _is_defined_here(variable) else None,
        kind,
        variable.is_constant,
        variable.is_thread_local,
        variable.address_space,
    )


def locate_variable(unit: Unit, variable: Variable) -> Location:
    verb = "defined" if _is_defined_here(variable) else "declared"
    debug = unit.module.variables.debug(variable)
    place = unit.locate_span(variable.name_span, debug, f"{verb} here")._replace(function=None)
    marks = unit.module.declared.marks if unit.origin.included and not debug else []
    if mark := next((mark for mark in marks if mark.name == variable.name), None):
        source, folder = unit.module.declared.position(mark)
        return place._replace(source=source, source_folder=folder)
    return place


def _is_defined_here(variable: Variable) -> bool:
    return variable.has_initialiser and variable.linkage != "available_externally"
