"""Predict what LLVM's `nvptx-lower-args` pass does with each `byval` parameter."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from attrlint.analysis.gpu.nvptx import grid_markers, is_nvptx_kernel, ptx_target
from attrlint.analysis.unit import Unit, once_per_unit
from attrlint.flow import MEMORY_INTRINSICS, Use
from attrlint.ir.body import Body
from attrlint.ir.model import Function, Instruction, Param, Type
from attrlint.ir.values import integer
from attrlint.model.names import demangle
from attrlint.support.regexes import regex
from attrlint.targets.ptx import PARAM, PtxTarget

# source: of a `memcpy`. move: of a `memmove` that has become a loop, which compares the addresses.
# choice: `phi` or `select`. stored: the address itself goes to memory.
# integer, cast: it becomes an integer, or a pointer into another space.
Kind = Literal[
    "load", "source", "move", "choice", "write", "atomic", "call", "stored", "integer", "cast",
    "compare", "other",
]  # fmt: skip

# What makes LLVM 20 and later give up reading in place: for a grid constant, and otherwise.
_CONSTANT_ESCAPES = ("choice", "call", "stored", "cast")
_ESCAPES = (*_CONSTANT_ESCAPES, "write", "integer")
# From LLVM 17, a longer or variable `memcpy` or `memmove` is a loop by the time the pass runs.
MAX_UNEXPANDED_BYTES = 64
_KINDS: dict[str, Kind] = {
    "load": "load", "phi": "choice", "select": "choice", "ptrtoint": "integer",
    "addrspacecast": "cast", "icmp": "compare",
}  # fmt: skip


class ParamUse(NamedTuple):
    instruction: Instruction
    kind: Kind
    # The operand, which is the parameter or a pointer computed from it.
    value: str


class Lowering(NamedTuple):
    """One `byval` parameter of a definition."""

    function: Function
    position: int
    # The parameter's `%name`.
    name: str
    size: int
    is_kernel: bool
    target: PtxTarget
    # Whether the IR asks for a grid constant, and whether LLVM makes it one.
    is_marked: bool
    is_grid_constant: bool
    # In source order.
    uses: list[ParamUse]
    # The uses that `ld.param` cannot serve, so that they need a generic address.
    needs_address: list[ParamUse]
    # Those of them that force a copy in local memory; empty if there is no copy.
    copied_for: list[ParamUse]


@once_per_unit
def lowerings(unit: Unit) -> dict[tuple[str, int], Lowering]:
    """How each `byval` parameter is lowered, by function name and position."""
    return {
        (function.name, lowering.position): lowering
        for function in unit.module.functions.values()
        if function.is_definition and "byval" in function.shape.names
        for lowering in _lower_function(unit, function)
    }


@once_per_unit
def functions_with_param_pointers(unit: Unit) -> list[Function]:
    return unit.module.bodies.with_address_space(PARAM)


def lowering_of(unit: Unit, function: Function, value: str) -> Lowering | None:
    """The lowering of the `byval` parameter that a pointer points into, if it is one."""
    body = unit.module.bodies.of(function)
    base = unit.flow.of(function).address(value).base
    if base not in body.parameters:
        return None
    return lowerings(unit).get((function.name, body.parameters.index(base) + 1))


def address_space(of: Type) -> int | None:
    """The address space of a pointer or a vector of pointers."""
    element = of.members[0] if of.kind == "vector" else of
    return element.number if element.kind == "ptr" else None


def _lower_function(unit: Unit, function: Function) -> Iterator[Lowering]:
    llvm, body = unit.llvm_version, unit.module.bodies.of(function)
    is_kernel, target = is_nvptx_kernel(unit, function), ptx_target(unit, function)
    markers = grid_markers(unit, function)
    marked = {marker.position for marker in markers}
    read = {marker.position for marker in markers if marker.is_read_by(llvm)}
    # LLVM 19 honours a marker without asking whether the target or the function can.
    allows_address = llvm < 20 or (is_kernel and target.has_cvta_param)
    for position, param in enumerate(function.shape.params, 1):
        size = unit.types.size(param.pointee) if param.pointee else None
        if "byval" not in param.names or size is None:
            continue
        name = body.parameters[position - 1]
        uses = _uses(name, body, llvm)
        is_constant = allows_address and (position in read or (llvm >= 21 and _is_implied(param)))
        if llvm < 20:
            needs_address = forcing = [use for use in uses if use.kind != "load"]
        else:
            escapes = _CONSTANT_ESCAPES if is_constant else _ESCAPES
            needs_address = [use for use in uses if use.kind in escapes]
            forcing = [use for use in needs_address if use.kind != "choice" or not allows_address]
        is_spared = is_constant or (llvm >= 21 and not is_kernel)
        yield Lowering(
            function, position, name, size, is_kernel, target, position in marked, is_constant,
            uses, needs_address, [] if is_spared else forcing,
        )  # fmt: skip


def _is_implied(param: Param) -> bool:
    """Whether no thread could tell that it shares the object with the others."""
    captures = next((value for name, value in param.attrs if name == "captures"), "address")
    parts = set(str(captures).replace("ret:", "").replace(",", " ").split())
    is_hidden = "nocapture" in param.names or parts <= {"none", "read_provenance"}
    return is_hidden and not param.names.isdisjoint(("readonly", "readnone"))


def _uses(parameter: str, body: Body, llvm: int) -> list[ParamUse]:
    """A parameter's uses as the pass finds them.

    Unlike `flow.uses`, it stops at `freeze` and at most casts.
    """
    found = []
    pending, seen = [parameter], {parameter}
    while pending:
        value = pending.pop()
        for user in body.users(value):
            kind = None if _derives(user) else _kind(user, value, llvm)
            if kind:
                found.append(ParamUse(user, kind, value))
            if kind in (None, "choice") and user.name not in seen:
                seen.add(user.name)
                pending.append(user.name)
    return sorted(found, key=lambda use: use.instruction.offset)


def _derives(user: Instruction) -> bool:
    if user.opcode == "addrspacecast":
        return bool(user.types) and address_space(user.types[0]) == PARAM
    return user.opcode in ("getelementptr", "bitcast")


def _kind(user: Instruction, value: str, llvm: int) -> Kind:
    is_first = bool(user.operands) and user.operands[0].value == value
    if user.opcode == "store":
        return "stored" if is_first else "write"
    if user.opcode in ("atomicrmw", "cmpxchg") and is_first:
        return "atomic"
    if user.call is None:
        return _KINDS.get(user.opcode, "other")
    callee = user.call.callee or ""
    if callee.startswith(MEMORY_INTRINSICS):
        return "write" if is_first else _transfer_kind(user, callee, llvm)
    return "call"


def _transfer_kind(call: Instruction, callee: str, llvm: int) -> Kind:
    if llvm < 17 or len(call.operands) < 3:
        return "source"
    destination, source, length = call.operands[:3]
    size = integer(length.value)
    if size is not None and size <= MAX_UNEXPANDED_BYTES:
        return "source"
    if callee.startswith("llvm.memcpy.p"):
        return "load"
    is_comparable = address_space(destination.type) == address_space(source.type)
    return "move" if callee.startswith("llvm.memmove.p") and is_comparable else "source"


_NOT_WRITTEN = frozenset({"readonly", "readnone", "byval"})
_TYPE_DECORATION = regex(r'^%"?(?:struct|class)\.|(?:\.[0-9]+)?"?$')


def takes_writable(unit: Unit, lowering: Lowering, use: Use) -> bool | None:
    """Whether a call's prototype lets it change the parameter; None if it does not say."""
    user, index = use.instruction, use.operand
    if user.call is None or user.call.is_intrinsic:
        return False
    callee = unit.module.symbols.resolve(user.call.callee)
    params = user.call.shape.params_with(callee.shape if callee else None)
    if not 0 <= index < len(params) or params[index].names & _NOT_WRITTEN:
        return False
    # IR has no `const`, but a mangled name does.
    prototype = demangle(callee.name) if callee else ""
    if index == 0 and prototype.endswith(") const"):
        return False
    pointee = lowering.function.shape.params[lowering.position - 1].pointee
    name = re.escape(_TYPE_DECORATION.sub("", pointee.text if pointee else ""))
    qualifiers = re.findall(rf"\b{name}(?:<[^()]*?>)?( const)?\s*[&*]", prototype)
    return not all(qualifiers) if qualifiers else None
