"""Where a result travels: in registers, or through a pointer that LLVM adds."""

from attrlint.abi.lowering import Allocator
from attrlint.abi.seats import UNLIMITED, Seat, merged
from attrlint.ir.layout import parse_layout
from attrlint.model.differences import Place
from attrlint.model.signatures import Pointee, Scalar, Value
from attrlint.targets import Target


def result_place(result: Value, target: Target, variadic: bool = False) -> Place | None:
    """Where the result travels.

    None if the result is too large for registers, so that LLVM adds a hidden `sret`.
    """
    seats = result_seats(result, target, variadic)
    return None if seats is None else merged(span for seat in seats for span in seat.ranges)


def result_seats(result: Value, target: Target, variadic: bool = False) -> list[Seat] | None:
    if not result.parts:
        return []
    if variadic and target.float_format == "overlaid":
        # Arm's variadic functions follow the soft-float convention throughout.
        target = target._replace(float_results=0)
    moves_in_word = target.inreg in ("justifies", "packs") and target.inreg_moves_results
    is_x87 = any(part.kind == "float" and part.bits in target.x87_floats for part in result.parts)
    allocator = Allocator(
        target._replace(
            int_registers=UNLIMITED,
            float_registers=UNLIMITED - 1 if target.float_results else 0,
            float_widths=target.float_widths + target.x87_floats,
            stack_floats=(),
            floats="separate",
            vectors="float" if target.vectors == "results" else target.vectors,
            inreg=target.inreg if moves_in_word else "none",
            even_pairs=False,
            keeps_whole="",
            packs_float_arrays=False,
            aligns_128_bits=False,
            indirect_above=0,
            dedicated=(),
        ),
        x87_from=0 if is_x87 else target.x87_after or UNLIMITED,
    )
    seats = allocator.seats(result._replace(attrs=result.attrs & {"inreg"}, pointee=None))
    ranges = [span for seat in seats for span in seat.ranges]
    if target.slots == "values":
        return seats if len(ranges) <= target.int_results else None
    if 0 < target.most_results < sum(end - start for _, start, end in ranges):
        return None
    if target.indirect_results and any(_is_wide(part, target) for part in result.parts):
        return None
    limits = {"integer": target.int_results, "float": target.float_results, "x87": 2}
    if any(space == "stack" or end > limits.get(space, end) for space, _, end in ranges):
        return None
    return seats


def hidden_result(result: Value, target: Target) -> Value:
    """The `sret` parameter that LLVM adds for a result that fits in no registers."""
    bits = parse_layout(target.layout).pointer_bits()
    size = result.lone.size if result.lone and result.lone.kind == "int" else result.size
    pointee = Pointee(result.type, size, 1, 1, False)
    return Value("ptr", (Scalar("ptr", bits),), "", bits // 8, frozenset({"sret"}), pointee)


def _is_wide(part: Scalar, target: Target) -> bool:
    return part.kind in ("int", "float") and part.bits > target.indirect_above
