"""Pointers that LLVM takes for global in a CUDA kernel, while the IR shows otherwise."""

from collections.abc import Iterator
from typing import NamedTuple

from attrlint.analysis.gpu.nvptx import nvptx_kernels
from attrlint.analysis.gpu.nvptx_lowering import Lowering, address_space, lowerings, takes_writable
from attrlint.analysis.unit import Unit, once_per_unit
from attrlint.flow import (
    OFFSETS,
    POINTERS,
    Frame,
    FunctionFlow,
    Source,
    Use,
    every_callee,
    sources,
    uses,
)
from attrlint.ir.body import Body
from attrlint.ir.model import Function, Instruction, Type
from attrlint.lints.context import Context, Problem
from attrlint.lints.registry import rule
from attrlint.model.names import quoted
from attrlint.targets.ptx import CONSTANT, GENERIC, LOCAL, SHARED, SPACE_NAMES

_WITHIN_A_SPACE = POINTERS - {"addrspacecast"}


class _Overwrite(NamedTuple):
    """A pointer into `space` that is stored in a parameter, or that a callee could store."""

    use: Use
    space: int

    @property
    def is_store(self) -> bool:
        return self.use.instruction.opcode == "store"


@rule("nvptx-assumed-global")
def check(context: Context) -> None:
    unit = context.unit
    if not (unit.target and unit.target.global_kernel_pointers):
        return
    kernels = nvptx_kernels(unit)
    casting = set(unit.module.bodies.with_opcode("addrspacecast")) if kernels else set()
    for kernel in kernels:
        # Code that tests the space first never reaches the cast with a global address.
        if kernel in casting and kernel not in _testing_spaces(unit):
            _cast_away(context, kernel)
    for lowering in lowerings(unit).values():
        if lowering.is_kernel and lowering.copied_for:
            _overwritten(context, lowering)


@once_per_unit
def _testing_spaces(unit: Unit) -> set[Function | None]:
    return {
        unit.module.symbols.function_at(offset)
        for callee, _, offsets in unit.module.calls.groups
        if callee and callee.startswith("llvm.nvvm.isspacep.")
        for offset in offsets
    }


def _cast_away(context: Context, kernel: Function) -> None:
    flow = context.unit.flow.of(kernel)
    for position, value, predicate in _from_the_host(context.unit, flow):
        for cast in _casts_to_other_space(flow, value):
            space = SPACE_NAMES[address_space(cast.types[0]) or GENERIC]
            problem = Problem(
                "warning",
                f"{predicate} that LLVM takes for global, but that is cast to {space} memory",
                f"a host cannot pass a {space} address, and LLVM accesses this one as global",
                f"pass an offset, and add it to a {space} variable in the kernel",
            )
            context.report_use(problem, function=kernel, parameter=position, use=cast, group=value)


def _from_the_host(unit: Unit, flow: FunctionFlow) -> Iterator[tuple[int, str, str]]:
    """Each pointer that arrives in a parameter, with its position and how to say so."""
    kernel, body = flow.function, flow.body
    for position, param in enumerate(kernel.shape.params, 1):
        name = body.parameters[position - 1]
        if lowering := lowerings(unit).get((kernel.name, position)):
            if lowering.copied_for:
                continue
            for load in _pointer_loads(unit, flow, name):
                for value in _assumed(unit, body, load.instruction.name, _loaded(load)):
                    yield position, value, "holds a pointer"
        else:
            how = "is a pointer" if param.type.kind == "ptr" else "becomes a pointer"
            yield from ((position, value, how) for value in _assumed(unit, body, name, param.type))


def _assumed(unit: Unit, body: Body, value: str, of: Type | None) -> list[str]:
    """The pointers that LLVM marks as global, given a value that came from the host."""
    if of and of.kind == "ptr" and of.number == GENERIC:
        return [value]
    users = body.users(value) if of and of.kind == "int" and unit.llvm_version >= 19 else []
    if not all(user.opcode == "inttoptr" for user in users):
        return []
    return [user.name for user in users if address_space(user.types[0]) == GENERIC]


def _casts_to_other_space(flow: FunctionFlow, pointer: str) -> Iterator[Instruction]:
    for use in uses(flow, pointer, through=_WITHIN_A_SPACE):
        cast = use.instruction
        is_certain_cast = cast.opcode == "addrspacecast" and use.is_certain
        if is_certain_cast and address_space(cast.types[0]) in (SHARED, LOCAL):
            yield cast


def _overwritten(context: Context, lowering: Lowering) -> None:
    unit = context.unit
    kernel = lowering.function
    flow = unit.flow.of(kernel)
    loads = _pointer_loads(unit, flow, lowering.name)
    reached = list(uses(flow, lowering.name, enters=every_callee)) if loads else []
    overwrites = [found for use in reached if (found := _overwrite(unit, lowering, use))]
    # Each load is explained by the first overwrite that reaches it, which the later ones repeat.
    causes: dict[int, _Overwrite] = {}
    for overwrite in sorted(
        overwrites, key=lambda found: (not found.is_store, found.use.entry.offset)
    ):
        entry = overwrite.use.entry
        later = flow.blocks.after(entry.offset)
        if not flow.budget.spend("overwrites", lowering.name, len(later) + len(reached)):
            return
        affected = [
            load
            for load in loads
            if load.instruction.offset in later
            and (not overwrite.is_store or load.address.may_equal(overwrite.use.address))
        ]
        if not affected:
            continue
        affected = [load for load in affected if load.instruction.offset not in causes] or affected
        causes = {load.instruction.offset: overwrite for load in affected} | causes
        cause = causes[affected[0].instruction.offset]
        if cause.is_store != overwrite.is_store:
            continue
        is_certain = _is_certain(unit, flow, overwrite, affected, reached)
        related = [
            unit.locate_instruction(load.instruction, "loaded here, and taken for global")
            for load in sorted(affected, key=lambda load: load.instruction.offset)[:3]
        ]
        problem = _overwrite_problem(overwrite, is_certain)
        context.report_use(
            problem,
            function=kernel,
            parameter=lowering.position,
            use=entry,
            related=related,
            group=f"overwritten at {cause.use.entry.offset}",
        )


def _overwrite(unit: Unit, lowering: Lowering, use: Use) -> _Overwrite | None:
    user, index = use.instruction, use.operand
    if user.opcode == "store" and index == 1:
        values = [user.operands[0].value]
    elif takes_writable(unit, lowering, use) is not False:
        values = [operand.value for n, operand in enumerate(user.operands) if n != index]
    else:
        return None
    spaces = (_other_space(use.flow, value, use.frames) for value in values)
    # Nearly every call passes the address of some local, and few callees keep it.
    wanted = [space for space in spaces if space and (space == SHARED or user.opcode == "store")]
    return _Overwrite(use, wanted[0]) if wanted else None


def _other_space(flow: FunctionFlow, value: str, frames: tuple[Frame, ...]) -> int | None:
    """A space other than global that a value can point into. `frames` supply the arguments."""
    values = [value]
    for caller, call in (*reversed(frames), (flow, None)):
        found = [leaf for value in values for leaf in _before_casts(flow, value)]
        if space := next(filter(None, (_space_of(flow, leaf) for leaf in found)), None):
            return space
        if call:
            names = {leaf.value for leaf in found}
            passed = zip(flow.body.parameters, call.operands, strict=False)
            flow, values = caller, [operand.value for name, operand in passed if name in names]
    return None


def _before_casts(flow: FunctionFlow, value: str) -> list[Source]:
    """A value's sources, stopping at a cast from a space other than global."""

    def uncast(source: Source) -> list[str] | None:
        cast = flow.body.definition(source.value, 0, ["addrspacecast"])
        return [cast.operands[0].value] if cast and not _space_of(flow, source) else None

    return sources(flow, value, through=_WITHIN_A_SPACE, also=uncast)


def _space_of(flow: FunctionFlow, source: Source) -> int | None:
    param = flow.param(source.value)
    if source.kind == "alloca" or (param and "byval" in param.names):
        return LOCAL
    cast = flow.body.definition(source.value, 0, ["addrspacecast"])
    space = address_space(cast.operands[0].type) if cast else None
    return space if space in (SHARED, CONSTANT, LOCAL) else None


def _is_certain(
    unit: Unit, flow: FunctionFlow, overwrite: _Overwrite, loads: list[Use], reached: list[Use]
) -> bool:
    """Whether the stored pointer, which nothing replaces, is loaded again and dereferenced."""
    address = overwrite.use.address
    if not (overwrite.is_store and overwrite.use.is_certain) or address.stride:
        return False
    for other in reached:
        touched = other.access
        is_harmless = touched and not (touched.writes and touched.address.may_equal(address))
        if other is not overwrite.use and not is_harmless:
            return False
    return any(
        use.access
        for load in loads
        if not load.address.stride
        for pointer in _assumed(unit, flow.body, load.instruction.name, _loaded(load))
        for use in uses(flow, pointer, enters=every_callee)
    )


def _overwrite_problem(overwrite: _Overwrite, is_certain: bool) -> Problem:
    space, call = SPACE_NAMES[overwrite.space], overwrite.use.entry.call
    predicate = f"{'is' if overwrite.is_store else 'may be'} given a pointer to {space} memory"
    if call:
        predicate += f" by {quoted(call.callee)}"
    return Problem(
        "error" if is_certain else "warning",
        f"{predicate}, but LLVM takes every pointer in it for global",
        "a pointer loaded from a kernel's `byval` parameter is accessed with `ld.global` and "
        "`st.global`, whatever was stored there",
        "keep the new pointer in a variable of its own, outside the parameter",
    )


def _pointer_loads(unit: Unit, flow: FunctionFlow, parameter: str) -> list[Use]:
    """The loads whose result is used, as a pointer that LLVM marks as global."""
    body = flow.body
    return [
        use
        for use in uses(flow, parameter, through=OFFSETS)
        if use.instruction.opcode == "load"
        and any(map(body.users, _assumed(unit, body, use.instruction.name, _loaded(use))))
    ]


def _loaded(load: Use) -> Type | None:
    types = load.instruction.types or load.instruction.operands[0].type.members
    return types[0] if types else None
