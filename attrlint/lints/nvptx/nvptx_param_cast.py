"""Pointers into parameter space, `addrspace(101)`, where the target cannot make or move them."""

from attrlint.analysis.gpu.nvptx import ptx_target
from attrlint.analysis.gpu.nvptx_lowering import (
    Lowering,
    address_space,
    functions_with_param_pointers,
    lowering_of,
)
from attrlint.analysis.unit import Unit
from attrlint.flow import OFFSETS, FunctionFlow, sole_source, sources, uses
from attrlint.ir.model import Function, Instruction
from attrlint.ir.values import is_local
from attrlint.lints.context import Context, Problem
from attrlint.lints.registry import rule
from attrlint.model.names import quoted
from attrlint.targets.ptx import GENERIC, PARAM, SPACE_NAMES, PtxTarget

_LEAVE_IT = "use the generic `byval` pointer, and leave the address space to LLVM"


@rule("nvptx-param-cast")
def check(context: Context) -> None:
    _variables(context)
    for function in functions_with_param_pointers(context.unit):
        _byval_parameters(context, function)
        for instruction in context.unit.module.bodies.of(function).instructions:
            _instruction(context, function, instruction)


def _variables(context: Context) -> None:
    for variable in context.unit.module.symbols.variables_in(PARAM):
        context.report(
            f"the variable {quoted(variable.name)} is in parameter space",
            at=context.unit.locate_span(variable.name_span),
            why="`llc` aborts on it",
            help="put it in global space, `addrspace(1)`, or constant space, `addrspace(4)`",
        )


def _byval_parameters(context: Context, function: Function) -> None:
    for position, param in enumerate(function.shape.params, 1):
        if (
            context.unit.llvm_version < 21
            and "byval" in param.names
            and address_space(param.type) == PARAM
        ):
            why = "`llc` aborts on it before LLVM 21"
            problem = Problem("error", "is `byval` in `addrspace(101)`", why, _LEAVE_IT)
            context.report_header(problem, function=function, parameter=position)


def _instruction(context: Context, function: Function, user: Instruction) -> None:
    unit = context.unit
    if user.opcode == "addrspacecast" and user.operands and user.types:
        value = user.operands[0].value
        problem = _cast(unit, function, user)
    elif escaped := _escaped(user):
        value = escaped[0]
        problem = _escape(unit, function, user, *escaped)
    elif user.callee.startswith("@llvm.nvvm.ptr.param.to.gen") and user.operands:
        value = user.operands[0].value
        problem = _needs_cvta(ptx_target(unit, function), "is converted to a generic pointer")
    else:
        return
    if problem:
        lowering = lowering_of(unit, function, value)
        if lowering is None:
            problem = problem._replace(predicate=f"has a pointer that {problem.predicate}")
        position = lowering.position if lowering else None
        context.report_use(problem, function=function, parameter=position, use=user)


def _cast(unit: Unit, function: Function, cast: Instruction) -> Problem | None:
    source, result = address_space(cast.operands[0].type), address_space(cast.types[0])
    if PARAM not in (source, result) or not unit.module.bodies.of(function).users(cast.name):
        return None
    predicate = f"is cast from {_space(source)} to {_space(result)} space"
    if result == GENERIC:
        return _to_generic(unit, function, cast, predicate)
    if source == GENERIC:
        return _from_generic(unit, function, cast, predicate)
    why = "`llc` aborts on it" if unit.llvm_version < 21 else "LLVM produces no value for it"
    return Problem("error", predicate, why, "copy the data; the two spaces do not overlap")


def _to_generic(unit: Unit, function: Function, cast: Instruction, what: str) -> Problem | None:
    flow = unit.flow.of(function)
    if _was_generic(flow, cast.operands[0].value):
        return None
    if unit.llvm_version < 21:
        why = "`llc` aborts on it before LLVM 21"
        problem: Problem | None = Problem("error", what, why, _LEAVE_IT)
    else:
        problem = _needs_cvta(ptx_target(unit, function), what)
    is_only_loaded = all(
        use.instruction.opcode == "load" for use in uses(flow, cast.name, through=OFFSETS)
    )
    if problem and is_only_loaded and "optnone" not in unit.module.sites.attributes(function):
        why = f"unless the optimiser folds the cast into its loads, {problem.why}"
        return problem._replace(severity="warning", why=why)
    return problem


def _from_generic(unit: Unit, function: Function, cast: Instruction, what: str) -> Problem | None:
    flow = unit.flow.of(function)
    if lowering := lowering_of(unit, function, cast.operands[0].value):
        if not (_is_in_local_memory(unit, lowering) and _is_read_in_param_space(flow, cast)):
            return None
        why = "LLVM keeps this parameter in local memory, so the cast gives a wrong address"
        return Problem("error", what, why, _LEAVE_IT)
    source = sole_source(flow, cast.operands[0].value, cast.offset)
    if param := flow.param(source.value):
        if address_space(param.type) == PARAM:
            return None
    elif source.kind in ("global", "alloca"):
        return Problem("error", what, "it does not point to a kernel parameter", "remove the cast")
    if unit.llvm_version < 21:
        why = "before LLVM 21 the cast does not convert the address"
        return Problem("warning", what, why, "remove the cast")
    why = "this is right only if it points to a grid constant"
    return _needs_cvta(ptx_target(unit, function), what) or Problem(
        "note", what, why, "remove the cast, unless it always does"
    )


def _escaped(user: Instruction) -> tuple[str, str] | None:
    """A parameter-space pointer that leaves the function's registers, and how."""
    if user.opcode in ("store", "ret"):
        leaving, how = user.operands[:1], "stored" if user.opcode == "store" else "returned"
    elif user.call and not (user.call.is_intrinsic or user.is_assembly):
        arguments = zip(user.operands, user.call.shape.params, strict=False)
        leaving = tuple(operand for operand, param in arguments if "byval" not in param.names)
        how = f"passed to {quoted(user.call.callee)}"
    else:
        return None
    return next(
        ((operand.value, how) for operand in leaving if address_space(operand.type) == PARAM), None
    )


def _escape(
    unit: Unit, function: Function, user: Instruction, value: str, how: str
) -> Problem | None:
    lowering = lowering_of(unit, function, value)
    if not is_local(value) or (lowering and _is_in_local_memory(unit, lowering)):
        # The cast that made the pointer is reported instead.
        return None
    predicate = f"is {how} in `addrspace(101)`"
    if lowering and unit.llvm_version == 19 and user.call:
        why = "LLVM 19 makes the argument generic, and then rejects its own call"
        return Problem("error", predicate, why, _LEAVE_IT)
    why = "outside its kernel, PTX does not promise that such an address can be read"
    return Problem("warning", predicate, why, "hand on the generic address of a grid constant")


def _needs_cvta(target: PtxTarget, predicate: str) -> Problem | None:
    if target.has_cvta_param:
        return None
    why = f"ptxas rejects the `cvta` for {target}"
    return Problem("error", predicate, why, "compile for sm_70 and PTX 7.7 or later")


def _is_in_local_memory(unit: Unit, lowering: Lowering) -> bool:
    return bool(lowering.copied_for) or (unit.llvm_version >= 21 and not lowering.is_kernel)


def _is_read_in_param_space(flow: FunctionFlow, cast: Instruction) -> bool:
    """Whether a cast's result is used in parameter space, other than to write.

    A cast that is only undone again is harmless, and a write has a rule of its own.
    """
    for use in uses(flow, cast.name, through=OFFSETS):
        touched = use.access
        operands = use.instruction.operands
        in_space = use.operand >= 0 and address_space(operands[use.operand].type) == PARAM
        if in_space and not (touched and touched.writes):
            return True
    return False


def _was_generic(flow: FunctionFlow, value: str) -> bool:
    """Whether a pointer was itself cast from generic space, so that LLVM folds the two casts."""
    found = sources(flow, value, through=frozenset({"getelementptr", "bitcast"}))
    casts = (flow.body.definition(source.value, 0, ["addrspacecast"]) for source in found)
    return any(cast and address_space(cast.operands[0].type) == GENERIC for cast in casts)


def _space(number: int | None) -> str:
    return SPACE_NAMES.get(number or GENERIC, f"`addrspace({number})`")
