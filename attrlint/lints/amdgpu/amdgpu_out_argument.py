"""Private pointers that a function only writes its results to, so that it could return them.

The conditions are those of LLVM's `amdgpu-rewrite-out-arguments`, which is not safe to run.
"""

from itertools import islice
from typing import NamedTuple

from attrlint.analysis.gpu.amdgpu import ENTRY_POINTS, PRIVATE, may_clobber
from attrlint.analysis.unit import Unit
from attrlint.flow import FunctionFlow, uses
from attrlint.ir.body import Body
from attrlint.ir.model import Function, Instruction, Param, Type
from attrlint.lints.context import Context, Problem
from attrlint.lints.registry import rule
from attrlint.model.names import demangle, shortened

_MAX_STORES = 11
_RESULT_REGISTERS = 16
# How far LLVM looks back from a `ret`, counting it.
_MAX_DISTANCE = 98


class _OutArgument(NamedTuple):
    type: Type
    # For each `ret`, the last store before it, and the instructions from there to the `ret`.
    exits: list[tuple[Instruction, list[Instruction]]]


@rule("amdgpu-out-argument")
def check(context: Context) -> None:
    for function in context.unit.module.functions.values():
        shape = function.shape
        if not function.is_definition or shape.variadic or shape.convention in ENTRY_POINTS:
            continue
        indices = [index for index, param in enumerate(shape.params) if _may_be_output(param)]
        if indices and "sret" not in shape.names:
            found = _out_arguments(context.unit, function, indices)
            for index in found:
                _report(context, function, index, found)


def _may_be_output(param: Param) -> bool:
    is_private = param.type.kind == "ptr" and param.type.number == PRIVATE
    return is_private and param.names.isdisjoint(("byval", "readonly", "readnone"))


def _out_arguments(unit: Unit, function: Function, indices: list[int]) -> dict[int, _OutArgument]:
    used = _stored_bytes(unit, function.shape.result.type) // 4
    if used >= _RESULT_REGISTERS:
        return {}
    flow = unit.flow.of(function)
    waiting = {
        index: candidate
        for index in indices
        if (
            candidate := _candidate(unit, flow, flow.parameter(index + 1), _RESULT_REGISTERS - used)
        )
    }
    if not waiting or "optnone" in unit.module.sites.attributes(function):
        return {}
    found: dict[int, _OutArgument] = {}
    # A store that becomes a result no longer stands between an earlier one and the `ret`.
    gone: set[int] = set()
    while ready := [
        n for n, pending in waiting.items() if _is_last(unit, function, n, pending, gone)
    ]:
        for index in ready:
            found[index] = waiting.pop(index)
            gone.update(store.offset for store, _ in found[index].exits)
    return dict(sorted(found.items()))


def _candidate(
    unit: Unit, flow: FunctionFlow, parameter: str, registers: int
) -> _OutArgument | None:
    body, stores = flow.body, _only_stores(flow, parameter)
    types = {store.operands[0].type for store in stores}
    if len(types) != 1:
        return None
    size = _stored_bytes(unit, stored := types.pop())
    if size > 4 * _RESULT_REGISTERS or size // 4 > registers:
        return None
    exits = {
        tail[-1].offset: (store, tail) for store in stores if (tail := _up_to_ret(body, store))
    }
    returns = len(body.returns()) if exits else None
    return _OutArgument(stored, list(exits.values())) if len(exits) == returns else None


def _only_stores(flow: FunctionFlow, parameter: str) -> list[Instruction]:
    """The plain stores through a pointer, in order; nothing if it has any other use."""
    stores = []
    for use in uses(flow, parameter, through=frozenset({"bitcast"})):
        if use.instruction.opcode != "store" or use.instruction.flags or use.operand == 0:
            return []
        stores.append(use.instruction)
    return sorted(stores, key=lambda store: store.offset) if len(stores) <= _MAX_STORES else []


def _up_to_ret(body: Body, store: Instruction) -> list[Instruction]:
    """The rest of a store's block, if that is short and returns. Bodies are too long to parse."""
    rest = (step for step in body.after(store.offset) if not step.callee.startswith("@llvm.dbg."))
    tail = list(islice(rest, 2 * _MAX_DISTANCE))
    return tail if tail[-1].opcode == "ret" else []


def _is_last(
    unit: Unit, function: Function, index: int, candidate: _OutArgument, gone: set[int]
) -> bool:
    for _, tail in candidate.exits:
        left = [step for step in tail if step.offset not in gone]
        if len(left) > _MAX_DISTANCE or any(
            may_clobber(unit, function, index, step) for step in left
        ):
            return False
    return True


def _stored_bytes(unit: Unit, of: Type) -> int:
    """The bytes that a store of a type writes, without the padding after a scalar or a vector."""
    return (unit.types.bits(of) + 7) // 8 or unit.types.size(of) or 0


def _report(
    context: Context, function: Function, index: int, found: dict[int, _OutArgument]
) -> None:
    shape = function.shape
    results = [] if shape.result.type.kind == "void" else [shape.result.type]
    listed = [
        member.text for member in (*results, *(candidate.type for candidate in found.values()))
    ]
    result = listed[0] if len(listed) == 1 else f"{{ {', '.join(listed)} }}"
    params = ", ".join(param.type.text for n, param in enumerate(shape.params) if n not in found)
    name = shortened(demangle(function.name).partition("(")[0] or function.name)
    problem = Problem(
        "note",
        f"only receives a result (`{found[index].type.text}`), which could be returned instead",
        "unless the call is inlined, the value goes through scratch memory, not registers",
        f"return it: `{result} {name}({params})`",
    )
    store = found[index].exits[0][0]
    context.report_use(problem, function=function, parameter=index + 1, use=store)
