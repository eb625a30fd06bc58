"""Whether an integer is a number, a small struct, or what may be an address or a handle."""

from enum import Enum, auto

from attrlint.analysis.given_constants import literal
from attrlint.analysis.unit import Unit
from attrlint.flow import (
    COPIES,
    MEMORY_INTRINSICS,
    Access,
    FunctionFlow,
    Source,
    Use,
    every_callee,
    sources,
    uses,
)
from attrlint.ir.body import Body
from attrlint.ir.model import Function, Instruction, Type
from attrlint.ir.values import global_name, integer, is_local
from attrlint.support.regexes import regex

# What keeps an integer as it is.
_SAME_INTEGER = COPIES - {"bitcast", "inttoptr", "ptrtoint"}
_CONVERSIONS = ("bitcast", "fptosi", "fptoui", "icmp", "fcmp")
_RESIZING = ("zext", "sext", "trunc")
_SHIFTS = ("shl", "ashr", "lshr")
_SCALING = ("mul", "sdiv", "udiv", "srem", "urem", *_SHIFTS)
# An address stays one when it is offset, aligned or tagged.
_ADJUSTING = ("add", "sub", "and", "or", "xor")
_ARITHMETIC = ("add", "sub", "mul", "shl", "sdiv", "udiv", "srem", "sitofp", "uitofp")
_REINTERPRETING = ("trunc", "bitcast")
_CARRYING = ("zext", "sext", "lshr", "ashr", "extractvalue", *_ARITHMETIC, *_REINTERPRETING)
_COUNTING = ("@llvm.abs.", "@llvm.ctpop.", "@llvm.ctlz.", "@llvm.cttz.")
_CHECKED = regex(r"@llvm\.([su])(add|sub|mul)\.(?:with\.overflow|sat)\.")
_AGGREGATES = ("struct", "array", "named")
_WORD_BYTES = 4


class _Meaning(Enum):
    NUMBER = auto()
    ADDRESS = auto()
    EITHER = auto()


def known_constant(flow: FunctionFlow, value: str) -> int | None:
    """The number that an integer is on every path."""
    found = sources(flow, value, through=_SAME_INTEGER | {"bitcast"})
    return literal(found[0].value) if len(found) == 1 and found[0].value != "null" else None


def is_computed_number(flow: FunctionFlow, value: str) -> bool:
    """Whether a function works a value out in a way that yields no address.

    No address may go into it, and whatever else may be one must pass a step that makes a number.
    """

    def all_inputs(source: Source) -> list[str] | None:
        return _made_of(flow, source)[1]

    def unchanged_inputs(source: Source) -> list[str] | None:
        meaning, inputs = _made_of(flow, source)
        return None if meaning is _Meaning.NUMBER else inputs

    everything, nearest = (
        {_made_of(flow, leaf)[0] for leaf in sources(flow, value, through=_SAME_INTEGER, also=also)}
        for also in (all_inputs, unchanged_inputs)
    )
    return _Meaning.ADDRESS not in everything and nearest == {_Meaning.NUMBER}


def use_as_number(unit: Unit, function: Function, position: int) -> Instruction | None:
    """An instruction that makes sense of a parameter only if it is no address."""
    flow = unit.flow.of(function)
    value = flow.parameter(position)
    if _can_hold_address(flow, function.shape.at(position).type):
        through = _SAME_INTEGER - {"load"}
        found = uses(flow, value, through=through, enters=every_callee, also=_carriers)
        meanings = [(use.entry, _meaning_of(use)) for use in found if use.can_run()]
    else:
        found = uses(flow, value, through=_SAME_INTEGER)
        meanings = [(use.entry, _Meaning.NUMBER) for use in found if use.can_run()]
    if any(meaning is _Meaning.ADDRESS for _, meaning in meanings):
        return None
    numeric = [entry for entry, meaning in meanings if meaning is _Meaning.NUMBER]
    return min(numeric, key=lambda entry: entry.offset, default=None)


def is_coerced_struct(flow: FunctionFlow, value: str, receiver: int) -> bool:
    """Whether an integer is a small struct, loaded for the call or `ret` at `receiver`."""
    load = flow.body.definition(value, receiver, ["load"])
    address = load and flow.address(load.operands[0].value)
    alloca = address and flow.body.definition(address.base, 0, ["alloca"])
    if not (load and address and alloca and load.types):
        return False
    held = flow.types.resolve(alloca.types[0])
    if held.kind == "struct" and flow.types.size(held) == flow.types.size(load.types[0]):
        return True
    # Otherwise the local must be a copy that is filled whole, and read for nothing else.
    local = flow.local(address.base)
    if not (local and local.writes and all(_copies_whole(w.instruction) for w in local.writes)):
        return False
    reads = [read.instruction for read in local.reads]
    users = {user.offset for read in reads for user in flow.body.users(read.name)}
    return all(read.opcode == "load" for read in reads) and users <= {receiver}


def _copies_whole(write: Instruction) -> bool:
    if write.opcode == "store":
        return write.operands[0].type.kind in _AGGREGATES
    return write.callee.startswith("@llvm.memcpy")


def _made_of(flow: FunctionFlow, source: Source) -> tuple[_Meaning, list[str] | None]:
    """What a source is if its inputs could be either, and those inputs, if it has any."""
    if source.kind in ("constant", "global"):
        is_number = source.value == "true" or integer(source.value) is not None
        return _Meaning.NUMBER if is_number else _Meaning.ADDRESS, None
    if source.access:
        return _held_by(flow, source.access)
    step = flow.body.definition(source.value)
    if step is None:
        return _Meaning.EITHER, None
    body, step = flow.body, _as_arithmetic(step)
    opcode, inputs = step.opcode, [operand.value for operand in step.operands]
    is_distance = opcode == "sub" and all(body.opcode(value) == "ptrtoint" for value in inputs)
    if opcode in _CONVERSIONS or is_distance or step.callee.startswith(_COUNTING):
        return _Meaning.NUMBER, None
    if opcode not in (*_SCALING, *_ADJUSTING, *_RESIZING):
        return _Meaning.ADDRESS if opcode == "ptrtoint" else _Meaning.EITHER, None
    # A shift one way and back clears a tag, and leaves an address one.
    earlier = body.definition(inputs[0], step.offset, _SHIFTS) if opcode in _SHIFTS else None
    if earlier and earlier.operands[1] == step.operands[1]:
        return _Meaning.EITHER, [earlier.operands[0].value]
    if opcode in ("zext", "sext"):
        is_number = not _can_hold_address(flow, step.operands[0].type)
    else:
        is_number = opcode in _SCALING or (opcode in _ADJUSTING and _is_no_offset(body, step))
    return _Meaning.NUMBER if is_number else _Meaning.EITHER, inputs


def _held_by(flow: FunctionFlow, access: Access) -> tuple[_Meaning, list[str] | None]:
    """`_made_of`, for a read of memory or a write of one field of a small struct."""
    variables = flow.owner.module.variables
    if not access.writes:
        variable = variables.get(global_name(access.address.base) or "")
        is_literal = variable and variable.is_constant and variable.linkage == "private"
        is_plain = variable and is_literal and variables.holds_no_address(variable)
        return _Meaning.NUMBER if is_plain else _Meaning.EITHER, None
    if access.instruction.opcode != "store":
        return _Meaning.EITHER, None
    of_type, value = access.instruction.operands[0]
    if _can_hold_address(flow, of_type):
        return _Meaning.EITHER, [value]
    return _Meaning.NUMBER if of_type.kind in ("int", "float") else _Meaning.ADDRESS, None


def _is_no_offset(body: Body, step: Instruction) -> bool:
    """Whether the result is no address even if an operand is one."""
    constant = next(
        (n for operand in step.operands if (n := integer(operand.value)) is not None), None
    )
    if step.opcode == "and":
        return constant is not None and 0 <= constant < 1 << 16
    if step.opcode == "add" and constant is not None:
        return constant > 0 and constant % _WORD_BYTES != 0
    if step.opcode == "or" and constant is None:
        # Two halves of a small struct.
        shifts = filter(
            None, (body.definition(operand.value, 0, ["shl"]) for operand in step.operands)
        )
        return any(
            2 * (integer(e.operands[1].value) or 0) == e.operands[0].type.number for e in shifts
        )
    is_indexed = any(body.opcode(operand.value) in ("mul", "shl") for operand in step.operands)
    return "nsw" in step.flags and constant is None and not is_indexed


def _carriers(use: Use) -> list[str]:
    """The values that a use makes of an integer, and whose uses say something of it too."""
    user = _as_arithmetic(use.instruction)
    if user.opcode == "store":
        return [load.name for load in _loads_after(use)]
    return [user.name] if user.opcode in _CARRYING else []


def _loads_after(use: Use) -> list[Instruction]:
    """Unoptimised code stores a small struct whole, and loads its fields."""
    reads = use.flow.reads_after(use.instruction) or ()
    return [read.instruction for read in reads if read.instruction.opcode == "load"]


def _meaning_of(use: Use) -> _Meaning:
    """What a use makes of an integer that is wide enough for an address."""
    flow, user = use.flow, _as_arithmetic(use.instruction)
    if not use.is_followed or _treats_as_address(user):
        return _Meaning.ADDRESS
    if user.opcode == "store":
        fields = [loaded for load in _loads_after(use) for loaded in load.types]
        if any(field.kind == "ptr" for field in fields):
            return _Meaning.ADDRESS
        is_number = any(
            f.kind in ("int", "float") and not _can_hold_address(flow, f) for f in fields
        )
    elif user.call:
        is_number = user.callee.startswith(MEMORY_INTRINSICS, 1)
    else:
        is_number = user.opcode in _REINTERPRETING or _is_arithmetic(flow, user, use.value)
    return _Meaning.NUMBER if is_number else _Meaning.EITHER


def _treats_as_address(user: Instruction) -> bool:
    """It is aligned, hashed or used as a pointer, or the distance from another is taken."""
    if user.opcode == "lshr":
        # A small struct is unpacked by whole bytes.
        return (integer(user.operands[1].value) or 1) % 8 != 0
    is_distance = user.opcode == "sub" and all(is_local(operand.value) for operand in user.operands)
    return user.opcode in ("inttoptr", "and", "xor") or (is_distance and "nsw" not in user.flags)


def _is_arithmetic(flow: FunctionFlow, user: Instruction, value: str) -> bool:
    others = [operand.value for operand in user.operands if operand.value != value]
    constant = integer(others[0]) if others else None
    if user.opcode == "getelementptr":
        return user.operands[0].value not in (value, "null")
    if user.opcode == "icmp":
        if constant is None:
            return any(is_local(other) and is_computed_number(flow, other) for other in others)
        return constant not in (0, -1)
    if user.opcode in ("add", "sub") and "nsw" not in user.flags and constant is not None:
        is_negation = user.opcode == "sub" and user.operands[1].value == value
        return is_negation or 8 * constant % flow.types.layout.pointer_bits() != 0
    if user.opcode == "udiv":
        # An address is divided by a power of two, to find its page.
        return constant is not None and constant.bit_count() > 1
    return user.opcode in (*_ARITHMETIC, "switch", "alloca")


def _can_hold_address(flow: FunctionFlow, of_type: Type) -> bool:
    return of_type.kind == "int" and of_type.number >= flow.types.layout.pointer_bits()


def _as_arithmetic(step: Instruction) -> Instruction:
    """The plain instruction for an intrinsic that checks for overflow; any other as it is."""
    checked = _CHECKED.match(step.callee)
    if checked is None:
        return step
    flags = frozenset({"nsw" if checked[1] == "s" else "nuw"})
    return step._replace(opcode=checked[2], flags=flags, call=None)
