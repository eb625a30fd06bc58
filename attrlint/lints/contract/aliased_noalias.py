"""One pointer passed twice to a call that promises `noalias`."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache, lru_cache, partial
from itertools import permutations
from typing import NamedTuple

from attrlint.analysis.unit import Unit, once_per_unit
from attrlint.flow import Address, FunctionFlow, sole_source, source_values, uses
from attrlint.ir.effects import only_reads
from attrlint.ir.model import Call, Function, Param, Shape
from attrlint.ir.values import is_global, is_local
from attrlint.lints.context import Context, Help
from attrlint.lints.registry import rule
from attrlint.model.findings import Severity
from attrlint.model.names import is_mangled

_HELP = Help(
    "pass a separate object, or remove `noalias`",
    "pass a separate object, or do not declare it exclusive, as `restrict` and `&mut` do",
)
# Any other value may be a different object each time that a loop comes by.
_LASTING = ("parameter", "global", "alloca", "constant")
_UNTOUCHED = frozenset({"byval", "readnone"})


class _Touch(NamedTuple):
    """Bytes that the callee certainly reads or writes, counted from the parameter."""

    start: int
    end: int
    writes: bool


class _Footprint(NamedTuple):
    certain: list[_Touch]
    # Whether the callee can touch, or write, anything beyond `certain`.
    may_touch: bool
    may_write: bool


@rule("aliased-noalias")
def check(context: Context) -> None:
    module = context.unit.module
    for group in module.calls_with({"noalias"}):
        callee = module.functions.get(group.callee or "")
        declared = callee.shape if callee else group.shape
        # clang copies `*a = *b` with `llvm.memcpy`, which allows equal pointers.
        if not group.is_intrinsic and (pointers := _pointer_params(group.shape, declared)):
            for call in group.calls():
                _aliased_arguments(context, call, callee, pointers)


@lru_cache(maxsize=1 << 16)
def _pointer_params(call: Shape, callee: Shape) -> dict[int, Param]:
    """The pointers by index, with both sides' attributes; nothing if no two can clash."""
    pointers = {
        index: param
        for index, param in enumerate(call.params_with(callee))
        if param.type.kind == "ptr" and not param.names & _UNTOUCHED
    }
    has_noalias = any("noalias" in param.names for param in pointers.values())
    may_write = any("readonly" not in param.names for param in pointers.values())
    return pointers if len(pointers) > 1 and has_noalias and may_write else {}


def _aliased_arguments(
    context: Context, call: Call, callee: Function | None, pointers: dict[int, Param]
) -> None:
    unit, module = context.unit, context.unit.module
    flow = unit.flow.at(call.offset)
    if flow is None:
        return
    operands = module.calls.operands(call)
    values = [source_values(flow, [operands[index]], call.offset) for index in pointers]
    if sum(map(len, values)) == len(set().union(*values)):
        return
    addresses = {index: _address(flow, operands[index], call.offset) for index in pointers}
    sharing = defaultdict(list)
    for index, address in addresses.items():
        if is_local(address.base) or is_global(address.base):
            sharing[address.base].append(index)
    if callee and not call.shape.same_type(callee.shape):
        callee = None
    reported: set[int] = set()
    for one, other in (pair for group in sharing.values() for pair in permutations(group, 2)):
        here, there = addresses[one], addresses[other]
        if not flow.budget.spend("aliases", here.base):
            return
        if "noalias" not in pointers[one].names or {one, other} & reported:
            continue
        if operands[one] == operands[other]:
            here = there = Address(here.base)
        if here.stride or there.stride:
            continue
        sides = [(one, pointers[one], here.offset), (other, pointers[other], there.offset)]
        verdict = _judge(unit, callee, sides)
        if verdict and flow.blocks.can_run(call.offset):
            reported |= {one, other}
            context.report(
                f"{context.subject(call.callee, one + 1)} is `noalias`, but this call passes "
                f"the same memory as {context.parameter_name(call.callee, other + 1)}",
                at=unit.locate(call, one + 1),
                severity=verdict[0],
                symbol=call.callee,
                parameter=one + 1,
                why=verdict[1],
                help=context.advice(_HELP),
                related=[unit.locate(call, other + 1, "also passed here")],
            )


def _address(flow: FunctionFlow, pointer: str, call: int) -> Address:
    source = sole_source(flow, pointer, call)
    if source.kind in _LASTING and source.part is None:
        return Address(source.value, source.offset, source.stride)
    return flow.address(pointer)


def _judge(
    unit: Unit, callee: Function | None, sides: list[tuple[int, Param, int]]
) -> tuple[Severity, str] | None:
    """The severity of the overlap, and the reason.

    Each side is a parameter's index, its attributes, and its offset into the shared object.
    """
    (_, one, here), (_, other, there) = sides
    if "readonly" in one.names and "readonly" in other.names:
        return None
    if callee and only_reads(unit.module.sites.attributes(callee)):
        return None
    if callee and callee.is_definition:
        first, second = (_footprints(unit)(callee, index) for index, _, _ in sides)
        if _clash(first.certain, second.certain, there - here):
            return "error", "the callee writes bytes through one that it accesses through the other"
        writes = [
            access.may_write or any(t.writes for t in access.certain) for access in (first, second)
        ]
        used = [access.may_touch or bool(access.certain) for access in (first, second)]
        if not (any(writes) and all(used) and (first.may_touch or second.may_touch)):
            return None
    if here != there:
        # Inlining widens a call's `dereferenceable` to the enclosing object, so ask the callee.
        one, other = (
            callee.shape.params[index]
            if callee and index < callee.shape.fixed
            else Param(param.type)
            for index, param, _ in sides
        )
    first_stated, second_stated = _stated(unit, one), _stated(unit, other)
    # A C++ member can be built in place from the `this` that encloses it.
    may_be_member = "noalias" not in other.names and bool(callee and is_mangled(callee.name))
    if not may_be_member:
        if _clash(first_stated, second_stated, there - here):
            is_result = "sret" in one.names | other.names
            why = "the two ranges overlap, and one is " + ("written" if is_result else "writable")
            return "error" if is_result else "warning", why
        if here == there and "sret" in one.names | other.names and first_stated + second_stated:
            return "warning", "the result overwrites an input that the callee may still read"
    if here != there:
        return None
    return "note", "wrong only if the callee writes through one and uses the other"


@once_per_unit
def _footprints(unit: Unit) -> Callable[[Function, int], _Footprint]:
    return cache(partial(_footprint, unit))


def _footprint(unit: Unit, callee: Function, index: int) -> _Footprint:
    flow = unit.flow.of(callee)
    certain, may_touch, may_write = [], False, False
    blocks = flow.blocks
    first_blocks, returns = blocks.straight_from(0), bool(flow.body.returns())

    @cache
    def always_runs(block: int) -> bool:
        may_search = returns and flow.budget.spend("paths", callee.name, len(blocks.reachable))
        offset = blocks.instructions[block][0].offset
        return block in first_blocks or (may_search and blocks.on_every_path([offset]))

    for use in uses(flow, flow.parameter(index + 1)):
        touched = use.access
        is_certain = use.is_certain and always_runs(blocks.block_of(use.instruction.offset))
        if touched is None:
            if use.instruction.opcode != "icmp":
                may_touch = may_write = True
        elif touched.size and not touched.address.stride and is_certain:
            start = touched.address.offset
            certain.append(_Touch(start, start + touched.size, touched.writes))
        else:
            may_touch, may_write = True, may_write or touched.writes
    return _Footprint(certain, may_touch, may_write)


def _stated(unit: Unit, param: Param) -> list[_Touch]:
    """The bytes that `sret` or `dereferenceable` say a pointer covers."""
    pointee = param.pointee if "sret" in param.names else None
    size = unit.types.size(pointee) if pointee else param.number("dereferenceable")
    return [_Touch(0, size, "readonly" not in param.names)] if size else []


def _clash(first: list[_Touch], second: list[_Touch], distance: int) -> bool:
    """Whether one pointer writes bytes that the other touches. The second lies `distance` past."""
    spans = [(*touch, 0) for touch in first]
    spans += [(start + distance, end + distance, writes, 1) for start, end, writes in second]
    # How far the reads and the writes of each side reach so far.
    ends: dict[tuple[int, bool], int] = {}
    for start, end, writes, side in sorted(spans):
        if start < max(ends.get((1 - side, kind), start) for kind in (True, not writes)):
            return True
        ends[side, writes] = max(end, ends.get((side, writes), end))
    return False
