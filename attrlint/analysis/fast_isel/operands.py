"""What a signature does not show about a call or a `ret`: its markers and operands."""

from attrlint.analysis.fast_isel.machine_types import type_names
from attrlint.analysis.unit import Unit
from attrlint.ir import words
from attrlint.ir.model import Call, Function, Instruction, Param
from attrlint.ir.values import is_integer
from attrlint.model.signatures import EXTENSIONS
from attrlint.targets.fast_isel import Limits

_SAME_REGISTER = ("bitcast", "ptrtoint", "inttoptr", "trunc")
_NO_VALUES = ("undef", "poison")
_CAN_TRAP = ("udiv", "sdiv", "urem", "srem")
_HARMLESS = (words.EXPRESSIONS - set(_CAN_TRAP)) | {"freeze"}
_HARMLESS_CALLS = (
    "llvm.dbg.", "llvm.lifetime.end", "llvm.assume", "llvm.experimental.noalias.scope.decl",
    "llvm.fake.use", "llvm.pseudoprobe",
)  # fmt: skip


def is_in_tail_position(unit: Unit, call: Call, caller: Function) -> bool:
    """Whether only a `ret` of nothing, or of the call's own result, has an effect after it."""
    if call.offset not in unit.module.calls.closing_tail_calls:
        return False
    if unit.module.sites.attributes(caller).get("disable-tail-calls") == "true":
        return False
    promised = caller.shape.result.names.intersection(EXTENSIONS)
    keeps_promise = promised <= call.shape.result.names
    body = unit.module.bodies.of(caller)
    steps = []
    for step in body.after(call.offset):
        if not _is_harmless(step):
            break
        steps.append(step)
    if step.opcode != "ret":
        return False
    if not step.operands or step.operands[0].value in _NO_VALUES:
        return True
    return keeps_promise and step.operands[0].value in _results(call, body.at(call.offset), steps)


def _results(call: Call, instruction: Instruction, steps: list[Instruction]) -> set[str]:
    """The values that hold a call's result, after some further steps."""
    results = {instruction.name}
    for param, operand in zip(call.shape.params, instruction.operands, strict=False):
        if "returned" in param.names:
            results.add(operand.value)
    for step in steps:
        if step.opcode in _SAME_REGISTER and step.operands[0].value in results:
            results.add(step.name)
    return results


def is_excused_constant(unit: Unit, param: Param, value: str, limits: Limits) -> bool:
    return bool(is_integer(value) and limits.constants & type_names(param, unit.types))


def is_excused_argument(
    unit: Unit, call: Call, caller: Function, position: int, limits: Limits
) -> bool:
    """Whether FastISel takes this operand although it refuses the type."""
    param = call.shape.at(position)
    names = type_names(param, unit.types)
    if names.isdisjoint(limits.constants | limits.truncations):
        return False
    value = unit.module.calls.operands(call)[position - 1]
    if is_excused_constant(unit, param, value, limits):
        return True
    body = unit.module.bodies.of(caller)
    if names.isdisjoint(limits.truncations) or body.opcode(value) != "trunc":
        return False
    trunc, users = body.definition(value), body.users(value)
    uses = [operand for user in users for operand in user.operands if operand.value == value]
    if trunc is None or len(uses) != 1:
        return False
    block_of = unit.flow.of(caller).blocks.block_of
    source = type_names(Param(trunc.operands[0].type), unit.types)
    is_taken = bool(source & (limits.params or source))
    return is_taken and block_of(trunc.offset) == block_of(call.offset)


def _is_harmless(step: Instruction) -> bool:
    if step.call:
        return step.opcode == "call" and (step.call.callee or "").startswith(_HARMLESS_CALLS)
    return step.opcode in _HARMLESS
