"""Where a pointer meets a number: what the caller passes, and what its callee does with it."""

from functools import lru_cache
from typing import NamedTuple

from attrlint.abi.compare import compare
from attrlint.abi.libc import dereferenced_positions
from attrlint.abi.lowering import Allocator
from attrlint.abi.returns import result_place
from attrlint.analysis.given_constants import Constants, Given, constants_of
from attrlint.analysis.pointer_integer.numbers import (
    is_coerced_struct,
    is_computed_number,
    known_constant,
    use_as_number,
)
from attrlint.analysis.source_names import object_name, source_names
from attrlint.analysis.unit import Unit
from attrlint.flow import Use, every_callee, is_unavoidable, sole_source, uses
from attrlint.ir.model import Call, Function
from attrlint.model.differences import Aspect, Effect, Harm
from attrlint.model.findings import Location
from attrlint.model.names import SourceNames
from attrlint.model.signatures import Scalar, Signature, Value
from attrlint.targets import Target, with_convention

_BUFFER = Value("ptr", attrs=frozenset({"sret"}))
_MOVING = (Aspect.OBJECT, Aspect.ALIGNMENT, Aspect.SRET, Aspect.HIDDEN_RESULT, Aspect.REGISTER)
_SHIFTING = (Effect.MOVED, Effect.BYTES_MOVED, Effect.LATER_ARGUMENTS_MOVED)


class PointerIntegerMismatch(NamedTuple):
    position: int
    callee_position: int
    # The caller's is the pointer.
    sends_pointer: bool


@lru_cache(maxsize=1 << 12)
def crossings(
    call: Signature, callee: Signature, target: Target | None
) -> tuple[PointerIntegerMismatch, ...]:
    """The places where a pointer meets an integer.

    No difference in itself: front ends spell a handle either way.
    """
    if call.convention != callee.convention:
        return ()
    sent, read = _scalars(call, target), _scalars(callee, target)
    found = [
        PointerIntegerMismatch(position, read[start][0], kind == "ptr")
        for start, (position, kind) in sent.items()
        if start in read and (kind == "ptr") != (read[start][1] == "ptr")
    ]
    errors = [d for d in compare(call, callee, target) if d.harm is Harm.ERROR] if found else []
    # Where an attribute or a struct has moved the arguments, that is the one fault.
    if any(error.aspect in _MOVING for error in errors):
        return ()
    shifts = (error.position for error in errors if error.effect in _SHIFTING and error.position)
    last = min(shifts, default=len(call.params))
    return tuple(crossing for crossing in found if crossing.position <= last)


def _scalars(signature: Signature, target: Target | None) -> dict[object, tuple[int, str]]:
    """The position and kind of each lone pointer or number, by where it starts."""
    starts: list[object] = list(range(len(signature.params)))
    if target and not target.slots:
        target = with_convention(target, signature.convention)
        allocator = Allocator(target, signature.variadic)
        if result_place(signature.result, target) is None:
            allocator.place(
                _BUFFER._replace(parts=(Scalar("ptr", 8 * target.word),), size=target.word)
            )
        places = [allocator.place(value) for value in signature.params]
        starts = [place[0][:2] if place else None for place in places]
    return {
        start: (position, value.lone.kind)
        for position, (start, value) in enumerate(zip(starts, signature.params, strict=True), 1)
        if value.lone and value.lone.kind in ("ptr", "int", "float") and not value.memory
    }


_VALID = frozenset({"dereferenceable", "sret", "byval"})


class Argument(NamedTuple):
    """A number that is no handle, or the address of a variable."""

    at: Location
    constant: int | None = None
    # The alloca or global, as a message names it.
    variable: str = ""
    is_local: bool = False
    # The call's other constant arguments, one of which may say what this one is.
    tags: Constants = ()
    # It is a whole local struct, whatever that holds.
    is_struct: bool = False


class Usage(NamedTuple):
    """A dereference of a pointer, or a use of a parameter as a number."""

    # The parameter, and the use if the callee has a body.
    places: tuple[Location, ...]
    # Every path dereferences it, or the number is too narrow for an address.
    is_certain: bool
    names: SourceNames
    # Where a header has a struct by value, which the target passes by address.
    struct_size: int = 0


def argument_at(
    unit: Unit, call: Call, crossing: PointerIntegerMismatch, wants_struct: bool = False
) -> Argument | None:
    """What the call passes at the crossing.

    A struct may wrap a handle, so it counts only where the callee `wants_struct`.
    """
    module, position = unit.module, crossing.position
    flow = unit.flow.at(call.offset)
    if flow is None or not flow.blocks.can_run(call.offset):
        return None
    value = flow.operand(call, position)
    if crossing.sends_pointer:
        source = sole_source(flow, value, call.offset)
        is_local = source.kind == "alloca"
        if not (is_local or module.variables.get(source.symbol or "")):
            return None
        name = object_name(unit, flow.function, source.value)
        return Argument(unit.locate(call, position), variable=name, is_local=is_local)
    if wants_struct and is_coerced_struct(flow, value, call.offset):
        return Argument(unit.locate(call, position), is_struct=True)
    constant = known_constant(flow, value)
    is_float = call.shape.at(position).type.kind == "float"
    if is_float or constant is not None or is_computed_number(flow, value):
        tags = tuple(tag for tag in constants_of(unit, call) if tag[0] != position)
        return Argument(unit.locate(call, position), constant, tags=tags)
    return None


def usage_at(
    unit: Unit, callee: Function, crossing: PointerIntegerMismatch, tags: Constants = ()
) -> Usage | None:
    if crossing.sends_pointer:
        return _as_number(unit, callee, crossing.callee_position)
    # Where the two sides number the parameters differently, a tag's own is not known.
    is_aligned = crossing.position == crossing.callee_position
    return _dereference(unit, callee, crossing.callee_position, tags if is_aligned else ())


def cuts_address(call: Signature, callee: Signature, crossing: PointerIntegerMismatch) -> bool:
    """Whether the parameter is too narrow for an address, which needs no body to see."""
    sent = call.params[crossing.position - 1].lone
    read = callee.params[crossing.callee_position - 1].lone
    return bool(crossing.sends_pointer and sent and read and read.bits < sent.bits)


def _as_number(unit: Unit, callee: Function, position: int) -> Usage | None:
    use, of_type = use_as_number(unit, callee, position), callee.shape.at(position).type
    if use is None:
        return None
    is_certain = of_type.kind == "float" or of_type.number < unit.types.layout.pointer_bits()
    at = unit.locate_instruction(use, "used as a number here")
    return _usage(unit, callee, position, is_certain, at)


def _usage(unit: Unit, callee: Function, position: int, is_certain: bool, *at: Location) -> Usage:
    places = (unit.locate_callee(callee, position), *at)
    return Usage(places, is_certain, source_names(unit, callee.name, position))


def _dereference(unit: Unit, callee: Function, position: int, tags: Constants) -> Usage | None:
    flow, given = unit.flow.of(callee), Given(unit, callee, tags)
    live = [u for u in uses(flow, flow.parameter(position), enters=every_callee) if u.can_run()]
    found = [
        use
        for use in live
        if _dereferences(unit, use)
        and given.can_run(use.entry.offset)
        and (use.is_certain or not given.decides)
    ]
    is_certain = is_unavoidable(flow, found)
    # A callee that looks at the value first may know a number from an address.
    if not found or (not is_certain and any(map(_inspects, live))):
        is_promised = "dereferenceable" in callee.shape.at(position).names
        return _usage(unit, callee, position, False) if is_promised else None
    first = min(found, key=lambda use: use.entry.offset).instruction
    at = unit.locate_instruction(first, "dereferenced here")
    return _usage(unit, callee, position, is_certain, at)


def _dereferences(unit: Unit, use: Use) -> bool:
    """Whether the use needs a valid address.

    A device's registers have numbers for addresses, and are `volatile`.
    """
    user, index = use.instruction, use.operand
    if touched := use.access:
        return touched.size != 0 and "volatile" not in user.flags
    if user.call is None or index < 0:
        return user.call is not None
    callee = unit.module.symbols.resolve(user.call.callee)
    if callee and not callee.is_definition and index + 1 in dereferenced_positions(callee.name):
        return True
    params = user.call.shape.params_with(callee.shape if callee else None)
    return index < len(params) and not _VALID.isdisjoint(params[index].names)


def _inspects(use: Use) -> bool:
    """Whether a use tests a pointer other than for null, or takes it as an integer."""
    user = use.instruction
    is_null_test = any(operand.value == "null" for operand in user.operands)
    is_integer = use.operand >= 0 and user.operands[use.operand].type.kind == "int"
    return is_integer or (user.opcode == "icmp" and not is_null_test)
