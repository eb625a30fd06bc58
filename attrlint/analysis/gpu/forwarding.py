"""Which copies in a front end's output the optimiser replaces with reads of the parameter."""

from typing import Literal

from attrlint.analysis.gpu.copies import Copy
from attrlint.analysis.gpu.kernels import is_kernel
from attrlint.analysis.gpu.nvptx_lowering import lowerings
from attrlint.analysis.gpu.stages import will_inline
from attrlint.analysis.unit import Unit
from attrlint.flow.inlined import Inlined, Piece, Reach, Value, called
from attrlint.flow.variation import Variation
from attrlint.ir.model import LOCAL_LINKAGES, Function

# At `-O3`, a local function that loads no more than this from a pointer is passed the values.
_PROMOTED_LOADS = 2
# Attributes are inferred from a body only if no other can take its place.
_EXACT_LINKAGES = LOCAL_LINKAGES | {"external", ""}


class Forwarding:
    """Decides which copies of one parameter the optimiser drops."""

    def __init__(self, unit: Unit, function: Function, position: int, copies: list[Copy]) -> None:
        self._unit = unit
        self._is_kernel = is_kernel(unit, function)
        self._is_nvptx = unit.target is not None and unit.target.kernels == "nvptx"
        self._lowering = lowerings(unit).get((function.name, position)) if self._is_nvptx else None
        self._copies = {copy.holder: copy for copy in copies}

    def fate(self, copy: Copy, cause: str, use: Reach) -> Literal["kept", "open", "dropped"]:
        """What becomes of a copy, as far as one use decides."""
        if cause == "by value" and self._is_nvptx and self._unit.llvm_version >= 21:
            return "dropped"
        if cause in ("call", "by value"):
            return "open" if self._may_read_in_place(copy, use) else "kept"
        if cause == "stored" or not self._stands_for_parameter(copy):
            return "kept"
        if self._is_compared(copy) or any(self._alters(write, use) for write in copy.uses["write"]):
            return "kept"
        escapes = any(not self._may_read_in_place(copy, call) for call in copy.uses["call"])
        return "open" if escapes or copy.uses["write"] else "dropped"

    def _stands_for_parameter(self, copy: Copy) -> bool:
        """Whether a copy that is only read needs no memory.

        InstCombine sees to that for a whole copy of constant memory, which on AMDGPU a kernel's
        parameter is. On NVPTX it holds of the parameter alone.
        """
        if copy.fill == "in place" or not self._is_kernel:
            return self._is_kernel
        first = copy.pieces[0]
        source = self._copies.get(first.source) if first.source else None
        is_whole = copy.fill == "transfer" and 2 * first.size > copy.size and not first.offset
        if self._is_nvptx or not is_whole or source is None:
            return False
        return self._stands_for_parameter(source)

    def _is_compared(self, copy: Copy) -> bool:
        """Whether a pointer walks over the object, where that needs an ordinary address."""
        lowering, llvm = self._lowering, self._unit.llvm_version
        if lowering and llvm >= 20 and lowering.target.has_cvta_param:
            return False
        compared = [use for use in copy.uses["other"] if use.instruction.opcode == "icmp"]
        return any(not use.is_certain for use in compared)

    def _alters(self, write: Reach, index: Reach) -> bool:
        """Whether a write is to the indexed array. Any other may be forwarded and dropped."""
        types, step = index.scope.flow.types, index.instruction
        is_array = bool(step.types) and types.resolve(step.types[0]).kind in ("array", "struct")
        distance = write.address.offset - index.address.offset
        return distance == 0 or (is_array and 0 <= distance < (types.size(step.types[0]) or 0))

    def _may_read_in_place(self, copy: Copy, use: Reach) -> bool:
        """Whether a call that stays out of line can be served from the parameter."""
        unit, step = self._unit, use.instruction
        callee = called(use.scope.flow, step)
        if callee is None or step.call is None or not 0 <= use.operand < len(callee.shape.params):
            return not step.is_assembly
        implies_constant = self._is_nvptx and self._is_kernel and unit.llvm_version >= 21
        if not callee.is_definition:
            names = step.call.shape.params_with(callee.shape)[use.operand].names
            return implies_constant and "readonly" in names
        if will_inline(unit, callee) or callee.linkage not in _EXACT_LINKAGES:
            return will_inline(unit, callee)
        inlined = Inlined(use.scope.flow, lambda f: f == callee or will_inline(unit, f))
        inner = inlined.callee(inlined.root, step)
        if inner is None:
            return True
        pointer = Value(inner, inner.flow.parameter(use.operand + 1))
        if any(found.access and found.access.writes for found in inlined.reaches(pointer)):
            return False
        if implies_constant and not copy.uses["write"]:
            return True
        return callee.linkage in LOCAL_LINKAGES and _loads_little(inlined, pointer, copy.size)


def _loads_little(inlined: Inlined, pointer: Value, size: int) -> bool:
    """Whether no more is left of a callee's uses than a few loads from fixed places."""
    variation, loads = Variation(inlined), set()
    pieces = inlined.pieces(Piece(pointer, True, 0, size, 0))
    for holder in {piece.holder for piece in pieces if piece.is_memory}:
        for use in inlined.reaches(holder):
            if use.instruction.opcode == "getelementptr" and not variation.offset_is_fixed(use):
                return False
            if use.instruction.opcode == "load":
                loads.add(use[:2] if use.address.stride else use.address)
    return len(loads) <= _PROMOTED_LOADS
