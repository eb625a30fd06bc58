"""When a back end keeps an object out of memory although it is indexed at run time.

The limits were measured with `llc` 19 and 22, and with the ptxas of CUDA 13.0 for sm_80.
"""

from functools import cached_property
from itertools import pairwise

from attrlint.analysis.gpu.copies import Copy
from attrlint.analysis.gpu.kernels import is_kernel
from attrlint.analysis.gpu.nvptx_lowering import MAX_UNEXPANDED_BYTES, lowerings
from attrlint.analysis.gpu.stages import stage_of
from attrlint.analysis.unit import Unit
from attrlint.flow import Source, sources
from attrlint.flow.inlined import Reach, is_stepped
from attrlint.ir.model import Function

# ptxas turns an index into a chain of selections, if the elements have these widths. The
# sizes limit an object that is written or read again, read often, or read in a loop.
_SELECTED_WIDTHS = {2, 4}
_SELECTED_BYTES = 256
_SELECTED_BYTES_IF_MANY, _MANY_READS = 48, 4
_SELECTED_BYTES_IN_LOOP = 40
# From here on, `nvptx-lower-aggr-copies` makes a loop of the back end's own copy.
_LOOPED_BYTES = 128
# `amdgpu-promote-alloca` moves a kernel's object to LDS, or makes a vector of an array.
_LDS_BYTES, _LDS_BYTES_FROM_GFX10 = 32, 64
_VECTOR_BYTES, _VECTOR_BYTES_IN_KERNEL = 32, 128
_ARITHMETIC = frozenset({"add", "sub", "mul", "shl", "or", "sext", "zext", "trunc"})


class Site:
    """One copy of one parameter."""

    def __init__(self, unit: Unit, function: Function, position: int, copy: Copy) -> None:
        self._unit = unit
        self._function = function
        self._position = position
        self._copy = copy
        # SROA will store the fields of a value straight into its last copy.
        is_stored = stage_of(unit) == "early" and function.shape.at(position).pointee is None
        self._fill = "stores" if is_stored else copy.fill

    @cached_property
    def is_filled_by_loop(self) -> bool:
        """Whether NVPTX fills the copy in a loop.

        A loop indexes the object itself, so ptxas cannot take it apart.
        """
        copy, llvm = self._copy, self._unit.llvm_version
        if self._fill == "transfer":
            return llvm >= 17 and max(piece.size for piece in copy.pieces) > MAX_UNEXPANDED_BYTES
        return self._is_back_ends and llvm >= 22 and copy.size >= _LOOPED_BYTES

    def keeps_its_loop(self) -> bool:
        """Whether a loop is left once SROA has split off what constant offsets touch."""
        copy = self._copy
        if self._fill == "transfer":
            return stage_of(self._unit) == "optimised"
        touched = [use.access for use in (*copy.uses["read"], *copy.uses["write"])]
        spans = [
            (found.address.offset, found.address.offset + (found.size or 0))
            for found in touched
            if found and not found.instruction.call
        ]
        edges = sorted({0, copy.size, *(edge for span in spans for edge in span)})
        is_split = not any(found and found.address.stride for found in touched)
        return is_split and any(end - start >= _LOOPED_BYTES for start, end in pairwise(edges))

    def may_be_promoted(self) -> bool:
        is_nvptx = self._unit.target is not None and self._unit.target.kernels == "nvptx"
        return self._may_be_selected() if is_nvptx else self._may_leave_scratch()

    def may_move_despite_call(self) -> bool:
        """Whether AMDGPU may move the object to LDS though a callee is given its address.

        It does so before LLVM 22.
        """
        is_amdgpu = self._unit.target is not None and self._unit.target.kernels == "amdgpu"
        return is_amdgpu and self._unit.llvm_version < 22 and self._may_leave_scratch()

    @property
    def _is_back_ends(self) -> bool:
        lowering = lowerings(self._unit).get((self._function.name, self._position))
        return self._fill == "in place" and bool(lowering and lowering.copied_for)

    def _may_be_selected(self) -> bool:
        copy = self._copy
        if self.is_filled_by_loop or (self._fill == "in place" and not self._is_back_ends):
            return False
        # A wider store fills two elements at once.
        align = self._unit.types.align(copy.type)
        if self._unit.llvm_version >= 22:
            align = self._function.shape.at(self._position).number("align") or align
        if align >= 8 and self._fill != "stores":
            return False
        accesses = (use.access for use in (*copy.uses["read"], *copy.uses["write"]))
        indexed = [found for found in accesses if found and found.address.stride]
        if not {found.size for found in indexed} <= _SELECTED_WIDTHS:
            return False
        if any(map(_is_in_loop, copy.uses["index"])):
            return copy.size <= _SELECTED_BYTES_IN_LOOP
        if len(indexed) == 1 and not copy.uses["write"]:
            return True
        is_many = sum(not found.writes for found in indexed) >= _MANY_READS
        return copy.size <= (_SELECTED_BYTES_IF_MANY if is_many else _SELECTED_BYTES)

    def _may_leave_scratch(self) -> bool:
        unit, copy = self._unit, self._copy
        in_kernel = is_kernel(unit, self._function)
        if unit.types.resolve(copy.type).kind in ("array", "vector") and self._fill == "stores":
            return copy.size <= (_VECTOR_BYTES_IN_KERNEL if in_kernel else _VECTOR_BYTES)
        cpu = unit.module.sites.attributes(self._function).get("target-cpu", "")
        limit = _LDS_BYTES if cpu.startswith("gfx9") else _LDS_BYTES_FROM_GFX10
        steps = copy.uses["index"]
        is_walked = any(is_stepped(step.scope.flow, step.instruction) for step in steps)
        return in_kernel and copy.size <= limit and not is_walked


def _is_in_loop(index: Reach) -> bool:
    """Whether an offset is a loop's counter."""
    flow, step = index.scope.flow, index.instruction
    counters = []

    def operands(source: Source) -> list[str] | None:
        made = flow.body.definition(source.value, 0, _ARITHMETIC) if source.value else None
        if made and source.choice and is_stepped(flow, made):
            counters.append(made)
        return [operand.value for operand in made.operands] if made else None

    for operand in step.operands[1:]:
        sources(flow, operand.value, step.offset, also=operands)
    return bool(counters) or is_stepped(flow, step)
