"""Whether a GPU module has been through the optimiser, and what that will inline."""

from typing import Literal

from attrlint.analysis.unit import Unit, once_per_unit
from attrlint.flow import uses
from attrlint.ir.model import Function

# early: a front end's output. plain: nothing shows either way, so it is taken as `llc` gets it.
Stage = Literal["early", "plain", "optimised"]


@once_per_unit
def stage_of(unit: Unit) -> Stage:
    module = unit.module
    attributes = [module.sites.attributes(function) for function in module.symbols.definitions]
    if all("optnone" in written or "alwaysinline" in written for written in attributes):
        is_inlined = not module.symbols.has_local_unnamed_address
        if is_inlined or any("optnone" in written for written in attributes):
            return "early"
    if any(_is_unoptimised(unit, function) for function in module.symbols.definitions):
        return "early"
    return "optimised" if module.symbols.has_local_unnamed_address else "plain"


def will_inline(unit: Unit, function: Function) -> bool:
    """Both back ends inline nearly all that they may. `-O0` marks every function `noinline`."""
    if not function.is_definition or stage_of(unit) != "early":
        return False
    attributes = unit.module.sites.attributes(function)
    is_replaceable = function.linkage in ("weak", "linkonce")
    return not is_replaceable and ("noinline" not in attributes or "optnone" in attributes)


@once_per_unit
def called_functions(unit: Unit) -> set[str | None]:
    return {group.callee for group in unit.module.calls.groups}


def _is_unoptimised(unit: Unit, function: Function) -> bool:
    """Whether it shows what the first passes would have removed."""
    attributes = unit.module.sites.attributes(function)
    if "alwaysinline" in attributes and function.name in called_functions(unit):
        return True
    if "optnone" in attributes or not unit.module.bodies.of(function).may_have("alloca"):
        return False
    flow = unit.flow.of(function)
    return any(
        _is_spill(unit, function, use.instruction.operands[1].value)
        for name in flow.body.parameters
        for use in uses(flow, name, through=frozenset())
        if use.instruction.opcode == "store"
        and use.operand == 0
        and "volatile" not in use.instruction.flags
    )


def _is_spill(unit: Unit, function: Function, pointer: str) -> bool:
    """Whether a pointer leads to a scalar local, which SROA always puts in a register."""
    flow = unit.flow.of(function)
    slot = flow.body.definition(flow.base(pointer), 0, ["alloca"])
    if slot is None or slot.operands or slot.types[0].kind not in ("ptr", "int", "float"):
        return False
    return flow.local(slot.name) is not None
