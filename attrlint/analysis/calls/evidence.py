"""How much of a parameter or a call's result the code reads."""

from attrlint.abi.scalars import Evidence
from attrlint.analysis.producers import Quirk, has_quirk
from attrlint.analysis.unit import Unit
from attrlint.flow import COPIES, OFFSETS, Access, FunctionFlow, Use, uses
from attrlint.ir.model import Call, Function
from attrlint.ir.values import integer

# No bit of the result depends on a higher bit of an operand.
_UPWARD = frozenset({"trunc", "zext", "sext", "freeze", "and", "or", "xor", "add", "sub", "mul"})
_SHIFTS = ("shl", "lshr", "ashr")
# With these, the optimiser relies on the upper bits even where the operation would drop them.
_PROMISES = frozenset({"nuw", "nsw", "nneg", "disjoint"})
_NEEDS_A_VALUE = frozenset({"noundef", "dereferenceable", "byval"})
_REPLACEABLE = frozenset({"weak", "linkonce"})


def evidence_at(unit: Unit, site: Call | Function, position: int | None) -> Evidence:
    """What a call's or a callee's code shows of one number."""
    if position is None:
        return Evidence()
    param = site.shape.at(position)
    if param.type.kind != "int":
        return Evidence(is_struct=isinstance(site, Function) and _is_struct(unit, site, position))
    if isinstance(site, Function) and position == 0:
        is_binding = _has_final_body(site) or not site.is_definition
        return Evidence(bounds=unit.module.sites.bounds(site, 0) if is_binding else None)
    # The optimiser relies on a `range` in place of the code that would narrow the value.
    if "range" in param.names:
        return Evidence()
    if isinstance(site, Function) and _has_final_body(site):
        flow = unit.flow.of(site)
        return Evidence(bits_read=_low_bits_read(flow, flow.parameter(position), param.type.number))
    if position == 0 and (caller := unit.flow.at(site.offset)):
        result = caller.body.at(site.offset).name
        bits = _low_bits_read(caller, result, param.type.number)
        return Evidence(bits_read=bits, is_address=_becomes_address(caller, result))
    return Evidence()


def _becomes_address(flow: FunctionFlow, value: str) -> bool:
    """Whether an integer is turned into a pointer that is more than compared."""

    def widened(use: Use) -> list[str] | None:
        return [use.instruction.name] if use.instruction.opcode in ("sext", "zext") else None

    return any(
        use.instruction.opcode != "icmp" and use.can_run()
        for cast in uses(flow, value, through=COPIES - {"inttoptr"}, also=widened)
        if cast.instruction.opcode == "inttoptr"
        for use in uses(flow, cast.instruction.name)
    )


def _is_struct(unit: Unit, function: Function, position: int) -> bool:
    """Whether a definition's `float` parameter is a struct of one, as its compiler shows."""
    if not (position and _has_final_body(function)):
        return False
    is_unmarked = "noundef" not in function.shape.at(position).names
    return is_unmarked and _marks_numbers(unit)


def _marks_numbers(unit: Unit) -> bool:
    """clang began to with its version 14."""
    return has_quirk(unit, Quirk.MARKS_NUMBERS_NOUNDEF) and (unit.platform.llvm or 0) >= 14


def is_never_read(unit: Unit, function: Function, position: int) -> bool:
    """Whether a pointer parameter is at most spilled, put in the result, or passed on likewise."""
    if not _has_final_body(function) or position > len(function.shape.params):
        return False

    def into_callee(use: Use) -> bool:
        call = use.instruction.call
        callee = unit.module.symbols.resolve(call.callee) if call else None
        if not (call and callee and _has_final_body(callee)):
            return False
        return call.shape.params_with(callee.shape)[use.operand].names.isdisjoint(_NEEDS_A_VALUE)

    flow = unit.flow.of(function)
    found = uses(flow, flow.parameter(position), enters=into_callee)
    return all(map(_only_fills_result, found))


def _has_final_body(function: Function) -> bool:
    """Whether a linker must keep this body, or one that does the same."""
    return function.is_definition and function.linkage not in _REPLACEABLE


def _only_fills_result(use: Use) -> bool:
    """LDC keeps a context in each struct that a nested function returns, needed or not."""
    if use.instruction.opcode != "store" or use.operand != 0:
        return False
    field = use.flow.address(use.instruction.operands[1].value)
    param = use.flow.param(field.base)
    return bool(param and "sret" in param.names) and not any(
        other.instruction.opcode == "load" and other.address.may_equal(field)
        for other in uses(use.flow, field.base, through=OFFSETS)
    )


def _low_bits_read(flow: FunctionFlow, value: str, width: int) -> int:
    """How many of an integer's bits, from the lowest, can affect what the function does."""
    found = uses(flow, value, through=frozenset(), also=_carriers)
    latest_first = sorted(found, key=lambda use: -use.instruction.offset)
    bits: dict[str, int] = {}
    # A loop brings a demand back to an earlier instruction, so repeat until none grows.
    while flow.budget.spend("bits", value, len(latest_first)):
        before = dict(bits)
        for use in latest_first:
            whole = use.instruction.operands[use.operand].type.number if use.operand >= 0 else width
            read = min(_bits_read_by(use, bits), whole) if use.is_followed else whole or width
            bits[use.value] = max(bits.get(use.value, 0), read)
        if bits == before:
            return bits.get(value, 0)
    return width


def _carriers(use: Use) -> list[str] | None:
    """The integers that take their low bits from an operand's; None if all of it counts."""
    user = use.instruction
    if user.opcode == "store":
        reads = use.flow.reads_after(user)
        if reads is None or "volatile" in user.flags or use.flow.types.layout.is_big_endian:
            return None
        is_placed = not use.flow.address(user.operands[1].value).stride and all(
            read.size is not None and not read.address.stride for read in reads
        )
        return [read.instruction.name for read in reads if _is_integer(read)] if is_placed else None
    is_shift = user.opcode in _SHIFTS and integer(user.operands[-1].value) is not None
    is_plain = (is_shift or user.opcode in _UPWARD) and user.flags.isdisjoint(_PROMISES)
    is_chosen = user.opcode == "phi" or (user.opcode == "select" and use.operand > 0)
    return [user.name] if is_plain or is_chosen else None


def _is_integer(read: Access) -> bool:
    load = read.instruction
    return load.opcode == "load" and any(loaded.kind == "int" for loaded in load.types)


def _bits_read_by(use: Use, bits: dict[str, int]) -> int:
    """How many bits a use reads, given how many are read of each of its `_carriers`."""
    user = use.instruction
    if user.opcode == "store":
        start = use.flow.address(user.operands[1].value).offset
        return max(
            (
                8 * (read.address.offset - start)
                + (
                    bits.get(read.instruction.name, 0)
                    if _is_integer(read)
                    else 8 * (read.size or 0)
                )
                for read in use.flow.reads_after(user) or ()
            ),
            default=0,
        )
    read, constant = bits.get(user.name, 0), integer(user.operands[-1].value)
    if constant is not None and user.opcode in _SHIFTS:
        return read - constant if user.opcode == "shl" else read + constant
    if constant is not None and user.opcode == "and" and constant >= 0:
        return min(read, constant.bit_length())
    return read
