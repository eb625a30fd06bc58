"""When arguments and results no longer fit in the registers that FastISel handles.

Each model of arguments returns the positions, from 1, of those that do not fit.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from attrlint.analysis.fast_isel.operands import MachineType
from attrlint.targets.fast_isel import Limits, ResultRegisters

Arguments = Sequence[MachineType]


def first_overflow(arguments: Arguments, limits: Limits) -> int | None:
    """The position of the first argument that FastISel cannot place."""
    if not limits.counting:
        return None
    for position in _MODELS[limits.counting](arguments, limits):
        if not limits.register_only or arguments[position - 1].names & limits.register_only:
            return position
    return None


def fits_in_registers(result: Counter[MachineType], registers: ResultRegisters) -> bool:
    needed: Counter[str] = Counter()
    for member, copies in result.items():
        if member.element and not (member.element.is_integer or registers.float_vectors):
            return False
        kind, count = _registers_for(member, registers)
        needed[kind] += count * copies
    return (
        needed["integer"] <= registers.integers
        and needed["float"] <= registers.floats
        and needed["float"] + needed["vector"] <= max(registers.floats, registers.vectors)
    )


def _registers_for(member: MachineType, registers: ResultRegisters) -> tuple[str, int]:
    if member.element and (member.length == 1 or not registers.vector_bits):
        kind, count = _registers_for(member.element, registers)
        return kind, count * member.length
    if member.element and registers.vectors:
        return "vector", _pieces(member.bits, registers.float_bits or registers.vector_bits)
    if member.name in registers.float_types:
        return "float", _pieces(member.bits, registers.float_bits or member.bits)
    return "integer", _pieces(member.bits, registers.word_bits)


def _pieces(bits: int, piece_bits: int) -> int:
    return max(-(-bits // piece_bits), 1)


def _classes(arguments: Arguments, limits: Limits) -> Iterator[int]:
    """The positions that overflow where integers and floats each have their own registers."""
    left = {True: limits.int_registers, False: limits.float_registers}
    for position, argument in enumerate(arguments, 1):
        left[argument.is_integer] -= bool(argument.bits)
        if left[argument.is_integer] < 0:
            yield position


def _positions(arguments: Arguments, limits: Limits) -> Iterator[int]:
    """The positions that overflow where each argument takes one register, whatever its type."""
    taken = [position for position, argument in enumerate(arguments, 1) if argument.bits]
    return iter(taken[limits.int_registers :])


def _leading_floats(arguments: Arguments, limits: Limits) -> Iterator[int]:
    """The positions that overflow where floats must come first, and use integer registers too."""
    integers, floats = limits.int_registers, limits.float_registers
    for position, argument in enumerate(arguments, 1):
        if (integers if argument.is_integer else floats) <= 0:
            yield position
        integers -= _pieces(argument.bits, 32)
        floats = 0 if argument.is_integer else floats - 1


def _words(arguments: Arguments, limits: Limits) -> Iterator[int]:
    """The positions that overflow where arguments fill aligned words.

    A double must be among the leading floats.
    """
    used, floats = 0, limits.float_registers
    for position, argument in enumerate(arguments, 1):
        if not argument.bits:
            continue
        size = _pieces(argument.bits, 32)
        used += used % size + size
        floats = -1 if argument.is_integer else floats - 1
        if used > limits.int_registers or (size > 1 and floats < 0):
            yield position


def _straddle(arguments: Arguments, limits: Limits) -> Iterator[int]:
    """The positions of doubles that would start in the last register. The stack is no obstacle."""
    used = 0
    for position, argument in enumerate(arguments, 1):
        size = _pieces(argument.bits, 32)
        if used < limits.int_registers < used + size:
            yield position
        used += size


_MODELS: dict[str, Callable[[Arguments, Limits], Iterator[int]]] = {
    "classes": _classes,
    "positions": _positions,
    "leading-floats": _leading_floats,
    "words": _words,
    "straddle": _straddle,
}
