"""Whether a GPU module has been through the optimiser, and what that will inline."""

from typing import Literal

from attrlint.analysis.producers import Quirk, has_quirk
from attrlint.analysis.unit import Unit, once_per_unit
from attrlint.flow import Use, uses
from attrlint.ir.model import Function

# early: a front end's output. plain: nothing shows either way, so it is taken as `llc` gets it.
Stage = Literal["early", "plain", "optimised"]


@once_per_unit
def stage_of(unit: Unit) -> Stage:
    symbols = unit.module.symbols
    if _is_debug_build(unit) or any(
        _is_unoptimised(unit, function) for function in symbols.definitions
    ):
        return "early"
    return "optimised" if symbols.has_local_unnamed_address else "plain"


def will_inline(unit: Unit, function: Function) -> bool:
    """Whether a function is still to be inlined.

    Both back ends inline nearly all that they may. `-O0` marks every function `noinline`.
    """
    if not function.is_definition or stage_of(unit) != "early":
        return False
    attributes = unit.module.sites.attributes(function)
    is_replaceable = function.linkage in ("weak", "linkonce")
    return not is_replaceable and ("noinline" not in attributes or "optnone" in attributes)


@once_per_unit
def called_functions(unit: Unit) -> set[str | None]:
    return {group.callee for group in unit.module.calls.groups}


def _is_debug_build(unit: Unit) -> bool:
    """Whether the compiler was told not to optimise."""
    definitions = unit.module.symbols.definitions
    if has_quirk(unit, Quirk.MARKS_NOUNDEF_TO_OPTIMISE):
        return not any("noundef" in function.shape.names for function in definitions)
    written = map(unit.module.sites.attributes, definitions)
    marks = ["optnone" in names for names in written if "alwaysinline" not in names]
    return bool(marks) and all(marks)


def _is_unoptimised(unit: Unit, function: Function) -> bool:
    """Whether it shows what the first passes would have removed."""
    attributes = unit.module.sites.attributes(function)
    if "alwaysinline" in attributes and function.name in called_functions(unit):
        return True
    if "optnone" in attributes or not unit.module.bodies.of(function).may_have("alloca"):
        return False
    flow = unit.flow.of(function)
    firsts = (use for name in flow.body.parameters for use in uses(flow, name, through=frozenset()))
    return any(map(_is_spill, firsts))


def _is_spill(use: Use) -> bool:
    """Whether a scalar is stored in a local of its own, which SROA always puts in a register."""
    flow, store = use.flow, use.instruction
    if store.opcode != "store" or use.operand or "volatile" in store.flags:
        return False
    stored, pointer = store.operands[:2]
    slot = flow.body.definition(flow.base(pointer.value), 0, ["alloca"])
    if slot is None or stored.type.kind not in ("ptr", "int", "float"):
        return False
    fits = flow.types.size(slot.types[0]) == flow.types.size(stored.type) and not slot.operands
    return fits and flow.local(slot.name) is not None
