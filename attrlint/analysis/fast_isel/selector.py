"""Whether FastISel compiles a function, and by which table."""

from attrlint.analysis.producers import Quirk, has_quirk
from attrlint.analysis.unit import Unit, once_per_unit
from attrlint.ir.model import Function, Shape
from attrlint.targets import with_convention
from attrlint.targets.fast_isel import FastISel, find_fast_isel
from attrlint.targets.x86_vectors import vector_register_bits

# The first version in which a `swiftasync` parameter switches FastISel off.
_SWIFTASYNC_DISABLES = 18
_CODE_MODELS = {"0": "tiny", "1": "small", "2": "kernel", "3": "medium", "4": "large"}


def is_compiled(function: Function) -> bool:
    return function.is_definition and function.linkage != "available_externally"


def selector_for(unit: Unit, function: Function, shape: Shape) -> FastISel | None:
    """The table for a site of some shape in a definition; None if FastISel never sees it."""
    switch = disabling_function(unit)
    if not is_compiled(function) or (switch and function.offset >= switch.offset):
        return None
    return running_selector(unit, function, shape)


def running_selector(unit: Unit, function: Function, shape: Shape) -> FastISel | None:
    """The table that `selector_for` would give if nothing had switched FastISel off."""
    return _selector(unit, _settings(unit, function), shape) if unit.target else None


def possible_selectors(unit: Unit, shape: Shape) -> list[FastISel]:
    """All that `selector_for` can give for a shape, whichever definition holds the site."""
    found = (_selector(unit, settings, shape) for settings in _all_settings(unit))
    return [selector for selector in found if selector]


def _selector(unit: Unit, settings: str, shape: Shape) -> FastISel | None:
    known, key = _known_selectors(unit), (settings, shape.variadic, shape.convention)
    if key not in known and unit.target:
        target = with_convention(unit.target, shape.convention)
        if shape.variadic:
            settings += " variadic"
        found = find_fast_isel(
            target.id, unit.triple, unit.llvm_version, settings, shape.convention
        )
        known[key] = found if found and found.runs else None
    return known.get(key)


@once_per_unit
def _known_selectors(unit: Unit) -> dict[tuple[str, bool, str], FastISel | None]:
    return {}


@once_per_unit
def _all_settings(unit: Unit) -> set[str]:
    return {_settings(unit, function) for function in unit.module.symbols.definitions}


@once_per_unit
def disabling_function(unit: Unit) -> Function | None:
    """The first definition with a `swiftasync` parameter, after which FastISel stays off."""
    if unit.llvm_version < _SWIFTASYNC_DISABLES or "swiftasync" not in unit.module.attribute_names:
        return None
    functions = unit.module.functions.values()
    return next(
        (
            function
            for function in functions
            if "swiftasync" in function.shape.names and is_compiled(function)
        ),
        None,
    )


@once_per_unit
def module_table(unit: Unit) -> FastISel | None:
    """The table of what holds for every function of the module."""
    target = unit.target
    return target and find_fast_isel(target.id, unit.triple, unit.llvm_version, _code_model(unit))


def _code_model(unit: Unit) -> str:
    flag = unit.module.metadata.flags.get("Code Model", "")
    return f"code-model={_CODE_MODELS.get(flag, 'default')}"


def _settings(unit: Unit, function: Function) -> str:
    known, group = _known_settings(unit), function.attribute_group
    key = function.offset if group is None else group
    if key not in known:
        attributes = unit.module.sites.attributes(function)
        words = [_module_settings(unit), attributes.get("target-features", "").replace(",", " ")]
        if "target-cpu" in attributes:
            words.append(f"cpu={attributes['target-cpu']}")
        if attributes.get("use-soft-float") == "true":
            words.append("soft-float")
        words += [f"+{mode}" for mode in ("micromips", "mips16") if mode in attributes]
        if unit.target and unit.target.vector_features:
            words.append(f"vectors={vector_register_bits(attributes)}")
        known[key] = " ".join(words)
    return known[key]


@once_per_unit
def _known_settings(unit: Unit) -> dict[int | str, str]:
    """A memo of settings by attribute group, or by offset for a function's own attributes."""
    return {}


@once_per_unit
def _module_settings(unit: Unit) -> str:
    metadata = unit.module.metadata
    words = [_code_model(unit)]
    # Only a compiler's output can be trusted to have the flag whenever it applies.
    if metadata.producers and metadata.flags.get("PIC Level", "0") == "0":
        words.append("no-pic")
    table = module_table(unit)
    if table and table.shares_features:
        attributes = map(unit.module.sites.attributes, unit.module.functions.values())
        lists = {attrs.get("target-features", "") for attrs in attributes}
        words += sorted({feature for listed in lists for feature in listed.split(",")})
    return " ".join(words)


def runs_on(unit: Unit, function: Function) -> bool:
    """Whether FastISel runs on a function.

    An optimised build leaves `optnone` functions to FastISel, whatever `-O0` would use.
    """
    if is_optimised(unit):
        return "optnone" in unit.module.sites.attributes(function)
    return runs_throughout(unit)


def subject(unit: Unit, function: Function) -> str:
    """How a message names FastISel, with a caveat where another selector is the default."""
    table = module_table(unit)
    if table and table.default_selector and not runs_on(unit, function):
        return f"FastISel (if enabled; the default here is {table.default_selector})"
    return "FastISel"


def runs_anywhere(unit: Unit) -> bool:
    """Whether FastISel runs on any function, which is far cheaper than asking of each."""
    if is_optimised(unit):
        return unit.module.sites.any_function_has("optnone")
    return runs_throughout(unit)


@once_per_unit
def runs_throughout(unit: Unit) -> bool:
    table = module_table(unit)
    return table is not None and not table.default_selector and not is_optimised(unit)


@once_per_unit
def is_optimised(unit: Unit) -> bool:
    """Whether the module shows signs of an optimised build. IR written by hand has none."""
    symbols, metadata = unit.module.symbols, unit.module.metadata
    definitions = symbols.definitions
    return (
        # Only the optimiser infers this.
        symbols.has_local_unnamed_address
        or metadata.says_optimised
        or (
            has_quirk(unit, Quirk.MARKS_NOUNDEF_TO_OPTIMISE)
            and any("noundef" in function.shape.names for function in definitions)
        )
        or (has_quirk(unit, Quirk.MARKS_TYPES_TO_OPTIMISE) and metadata.has_type_aliasing)
    )
