"""AMDGPU's calling conventions, and the writes that make a kernel copy an argument."""

from attrlint.analysis.unit import Unit
from attrlint.flow import FunctionFlow
from attrlint.ir.effects import writable_memory
from attrlint.ir.model import Call, Function, Instruction

PRIVATE = 5

KERNELS = frozenset({"amdgpu_kernel", "spir_kernel"})
# The shaders whose signatures LLVM's verifier restricts as it does a kernel's.
CHECKED_SHADERS = frozenset({"amdgpu_vs", "amdgpu_hs", "amdgpu_gs", "amdgpu_ps", "amdgpu_cs"})
SHADERS = CHECKED_SHADERS | {"amdgpu_ls", "amdgpu_es"}
# Started by the hardware.
ENTRY_POINTS = KERNELS | SHADERS
# Reached only through `llvm.amdgcn.cs.chain`.
CHAINS = frozenset({"amdgpu_cs_chain", "amdgpu_cs_chain_preserve"})


def role(convention: str) -> str:
    """How a message names a function that cannot be called."""
    return "kernel" if convention in KERNELS else "shader"


_READS_ONLY = frozenset({"readonly", "readnone"})
_SYNCHRONISING = frozenset({"acquire", "release", "acq_rel", "seq_cst"})
_NO_EFFECT = ("llvm.assume", "llvm.experimental.noalias.scope.decl", "llvm.invariant.start")


def may_clobber(unit: Unit, function: Function, index: int, user: Instruction) -> bool:
    """Whether an instruction may change what a parameter points to.

    `index` counts from 0, and names a parameter that is only ever stored through.
    """
    if user.opcode == "fence":
        return "release" not in user.flags
    if user.opcode in ("load", "atomicrmw", "cmpxchg") and user.flags & _SYNCHRONISING:
        return True
    if user.call:
        pointers = _written_by_call(unit, user, user.call)
    elif user.opcode in ("store", "atomicrmw", "cmpxchg", "va_arg"):
        pointers = [user.operands[user.opcode == "store"].value]
    else:
        return False
    if "noalias" in function.shape.params[index].names:
        return False
    flow = unit.flow.of(function)
    return pointers is None or not all(_is_distinct(flow, pointer) for pointer in pointers)


def _written_by_call(unit: Unit, user: Instruction, call: Call) -> list[str] | None:
    """The pointers that a call can write through; None if it can write anywhere."""
    name = call.callee or ""
    callee = unit.module.functions.get(name)
    if name.startswith(_NO_EFFECT):
        return []
    sides = [unit.module.sites.attributes(site) for site in (callee, call) if site]
    limits = [writable_memory(attributes) for attributes in sides]
    # LLVM supplies an intrinsic's attributes when the file leaves them out.
    if name.startswith("llvm.") and not name.startswith("llvm.amdgcn.") and not any(sides):
        limits.append({"argmem"})
    writable = set.intersection(*limits)
    if "other" in writable:
        return None
    params = call.shape.params_with(callee.shape if callee else None)
    return [
        operand.value
        for operand, param in zip(user.operands, params, strict=False)
        if writable and param.type.kind == "ptr" and not param.names & _READS_ONLY
    ]


def _is_distinct(flow: FunctionFlow, pointer: str) -> bool:
    """Whether a pointer leads to an object that no other parameter can reach."""
    base = flow.address(pointer).base
    if param := flow.param(base):
        return not param.names.isdisjoint(("noalias", "byval"))
    return flow.body.opcode(base) == "alloca"
