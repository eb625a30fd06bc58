"""A module's global variables as a linker sees them."""

from collections.abc import Iterator

from attrlint.analysis.symbols.linkage import WEAK_LINKAGES, link_name
from attrlint.analysis.unit import Unit, once_per_unit
from attrlint.ir.model import LOCAL_LINKAGES, REPLACEABLE_LINKAGES, Instruction, Type, Variable
from attrlint.ir.values import global_name
from attrlint.model.findings import Location
from attrlint.model.interfaces import Definition, Interface
from attrlint.model.variables import Kind, Storage


def with_variables(unit: Unit, interface: Interface) -> Interface:
    defined, declared, weak = {}, {}, []
    for symbol, variable in external_variables(unit).items():
        if _is_defined_here(variable):
            defined[symbol] = storage_of(unit, variable)
            weak += [symbol] * (variable.linkage in WEAK_LINKAGES)
        else:
            declared[symbol] = storage_of(unit, variable)
    return interface._replace(
        variables=defined, variable_declarations=declared, weak=interface.weak.union(weak)
    )


def variable_names(unit: Unit) -> tuple[frozenset[str], frozenset[str]]:
    """Those that are declared, and those that are defined."""
    variables = external_variables(unit)
    defined = frozenset(symbol for symbol, each in variables.items() if _is_defined_here(each))
    return frozenset(variables.keys() - defined), defined


def exported_variables(unit: Unit) -> Iterator[Definition]:
    for symbol, variable in external_variables(unit).items():
        if _is_defined_here(variable):
            linkage, storage = variable.linkage or "external", storage_of(unit, variable)
            yield Definition(symbol, None, linkage, variable.is_hidden, storage=storage)


@once_per_unit
def external_variables(unit: Unit) -> dict[str, Variable]:
    """By link name."""
    return {
        link_name(each.name, unit): each
        for each in (*unit.module.variables.external(), *_aliased_variables(unit))
        if each.linkage != "appending"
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


def oversized_accesses(unit: Unit) -> Iterator[tuple[Variable, int, Instruction, Type]]:
    """Each load or store that is wider than a scalar which the module defines, with its size."""
    module = unit.module
    for name, mentions in module.mentions.by_name.items():
        variable = None if name in module.functions else module.variables.get(name)
        if variable is None or variable.linkage in REPLACEABLE_LINKAGES:
            continue
        if variable.type.kind not in ("int", "float", "ptr"):
            continue
        for _, user in module.mentions.users(
            module.mentions.as_other_type(mentions, variable.type)
        ):
            is_load = user.opcode == "load" and bool(user.types)
            if (is_load or user.opcode == "store") and global_name(user.operands[-1].value) == name:
                accessed = user.types[0] if is_load else user.operands[0].type
                size, bits = unit.types.size(variable.type), unit.types.bits(accessed)
                if size and bits > 8 * size and unit.flow.can_run(user.offset):
                    yield variable, size, user, accessed


def locate_variable(unit: Unit, variable: Variable) -> Location:
    verb = "defined" if _is_defined_here(variable) else "declared"
    debug = unit.module.variables.debug(variable)
    return unit.locate_span(variable.name_span, debug, f"{verb} here")._replace(function=None)


def _is_defined_here(variable: Variable) -> bool:
    return variable.has_initialiser and variable.linkage != "available_externally"
