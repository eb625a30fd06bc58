"""The machine types of values, and whether FastISel can have an operand in a register."""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from attrlint.analysis.unit import Unit
from attrlint.ir import words
from attrlint.ir.model import Call, Function, Instruction, Param, Type
from attrlint.ir.types import TypeTable
from attrlint.ir.values import is_integer
from attrlint.model.signatures import EXTENSIONS
from attrlint.targets.fast_isel import Limits

_FLOATS = {"bfloat": "bf16", "ppc_fp128": "ppcf128"}
_USUAL_WIDTHS = (1, 8, 16, 32, 64, 128)
_ORDINARY_ELEMENTS = ("i8", "i16", "i32", "i64", "f32", "f64")


class MachineType(NamedTuple):
    """A scalar or a vector."""

    name: str
    bits: int
    is_integer: bool = False
    # Of a vector.
    length: int = 0
    element: "MachineType | None" = None

    @property
    def names(self) -> set[str]:
        """Its name and those of the groups that it belongs to."""
        groups = {
            "odd": self.is_integer and self.bits not in _USUAL_WIDTHS,
            "below 32": self.is_integer and self.bits < 32,
            "below 64": self.is_integer and self.bits < 64,
            "vector": self.element is not None,
            f"v{self.bits}": self.element is not None and self.element.name in _ORDINARY_ELEMENTS,
        }
        return {self.name, *(group for group, belongs in groups.items() if belongs)}


def machine_type(written: Type, types: TypeTable) -> MachineType:
    of = types.resolve(written)
    bits = types.bits(of)
    if of.kind in ("int", "ptr"):
        return _integer(bits)
    if of.kind == "float":
        return MachineType(_FLOATS.get(of.text, f"f{bits}"), bits)
    if of.kind == "vector" and bits and not of.flagged:
        element = machine_type(of.members[0], types)
        return MachineType(f"v{of.number}{element.name}", bits, False, of.number, element)
    return MachineType("aggregate" if of.kind in ("struct", "array") else of.kind, 0)


@lru_cache(maxsize=64)
def _integer(bits: int) -> MachineType:
    return MachineType(f"i{bits}", bits, is_integer=True)


def type_names(param: Param, types: TypeTable) -> frozenset[str]:
    """Every entry of a table's type list that would match a parameter or result."""
    of = machine_type(param.type, types)
    if of.name == "aggregate" and types.size(param.type) == 0:
        return frozenset({"empty"})
    return _with_extension(of, param.names)


@lru_cache(maxsize=1 << 10)
def _with_extension(of: MachineType, attributes: frozenset[str]) -> frozenset[str]:
    extension = next((name for name in EXTENSIONS if name in attributes), "plain")
    return frozenset({*of.names, f"{of.name} {extension}"})


def members(written: Type, types: TypeTable) -> Counter[MachineType]:
    """The scalars and vectors that a value is made of, counted without unrolling arrays."""
    return +_count(written, types, {})


def _count(
    written: Type, types: TypeTable, counted: dict[str, Counter[MachineType]]
) -> Counter[MachineType]:
    if written.text not in counted:
        found = counted[written.text] = Counter()
        of = types.resolve(written)
        if of.kind in ("struct", "array"):
            copies = of.number if of.kind == "array" else 1
            for member in of.members:
                inner = _count(member, types, counted)
                found.update({leaf: n * copies for leaf, n in inner.items()})
        elif of.kind != "void":
            found[machine_type(of, types)] = 1
    return counted[written.text]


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
