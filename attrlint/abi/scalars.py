"""Compare two scalars that travel in one place, and excuse them by what the code does."""

from typing import NamedTuple

from attrlint.model.differences import Aspect, Consequence, Difference, Effect, Harm, Verdict
from attrlint.model.signatures import Scalar, Value
from attrlint.targets import Target

_C_WIDTHS = (1, 8, 16, 32, 64, 128)


def judge_scalars(
    caller: Value, callee: Value, target: Target, is_result: bool
) -> Difference | None:
    sender, receiver = (callee, caller) if is_result else (caller, callee)
    sent, wanted = sender.lone, receiver.lone
    if not (sent and wanted) or "other" in (sent.kind, wanted.kind):
        return None
    if sent.bits == wanted.bits and sent.kind == wanted.kind == "int":
        return _extension(caller, callee, sent.bits, target, is_result)
    # Front ends pad `inreg` words as they like.
    if "inreg" in sender.attrs | receiver.attrs:
        return None
    verdict = _judge_widths(sender, receiver, sent, wanted, target, is_result)
    return verdict and Difference(Aspect.TYPE, caller, callee, *verdict)


def judge_wrapped_scalars(
    caller: Value, callee: Value, target: Target, is_result: bool
) -> Difference | None:
    """The difference in extension, if any, of a value whose bytes arrive."""
    receiver = caller if is_result else callee
    if not receiver.extension or caller.parts != callee.parts:
        return None
    return _extension(caller, callee, receiver.parts[0].bits, target, is_result)


def is_extended(sender: Value, wanted: str, bits: int, target: Target, is_result: bool) -> bool:
    """Whether the sender's upper bits are what an attribute promises."""
    if sender.extension:
        return sender.extension == wanted
    is_cleared = not is_result and bits in target.zero_extends_unmarked
    return wanted == "zeroext" and (is_cleared or (bits == 1 and target.masks_bools))


def extended_width(target: Target) -> int:
    """How many bits of a register an extension sets."""
    return 64 if 32 in target.trusted_arguments else min(32, 8 * target.word)


def relies_on_extension(bits: int, target: Target, is_result: bool) -> bool:
    trusted = target.trusted_results if is_result else target.trusted_arguments
    # An odd width is promoted like the standard ones below the register's size.
    register = 2 * max(trusted, default=0)
    return bits in trusted or (bits not in _C_WIDTHS and bits < register)


def _extension(
    caller: Value, callee: Value, bits: int, target: Target, is_result: bool
) -> Difference | None:
    if caller.extension == callee.extension:
        return None
    sender, receiver = (callee, caller) if is_result else (caller, callee)
    wanted = receiver.extension
    if not wanted:
        # Front ends differ only where the attribute could make no difference.
        could_matter = relies_on_extension(bits, target, is_result) and not is_extended(
            receiver, sender.extension, bits, target, is_result
        )
        harm, effect = Harm.NOTE if could_matter else Harm.SPELLING, Effect.UPPER_BITS_UNREAD
    elif not relies_on_extension(bits, target, is_result):
        harm, effect = Harm.NOTE if sender.extension else Harm.SPELLING, Effect.EXTENSION_IGNORED
    elif is_extended(sender, wanted, bits, target, is_result):
        harm, effect = Harm.SPELLING, Effect.EXTENDED_ANYWAY
    elif not (sender.extension or is_result) and (
        wanted == "zeroext" and bits in target.zero_extends_optimised
    ):
        harm, effect = Harm.WARNING, Effect.EXTENDED_IF_OPTIMISED
    else:
        harm, effect = Harm.ERROR, Effect.UPPER_BITS_TRUSTED
    consequence = Consequence(effect, target.name, wanted, amount=bits, is_result=is_result)
    attribute = callee.extension or caller.extension
    return Difference(Aspect.EXTENSION, caller, callee, harm, consequence, attribute=attribute)


def _judge_widths(
    sender: Value, receiver: Value, sent: Scalar, wanted: Scalar, target: Target, is_result: bool
) -> Verdict | None:
    kinds = {sent.kind, wanted.kind}
    if kinds == {"float"} and sender.type != receiver.type:
        arrives = target.float_format == "bytes" and wanted.bits < sent.bits <= 64
        return Harm.ERROR, Consequence(
            Effect.OTHER_FLOAT_FORMAT, amount=wanted.bits if arrives else 0
        )
    if "float" in kinds and "vector" not in kinds and len(kinds) > 1 and sent.bits == wanted.bits:
        return Harm.NOTE, Consequence(Effect.SAME_BITS)
    # An odd width is a small struct, which front ends round up as they like; but not to a pointer.
    is_struct = not {sent.bits, wanted.bits} <= set(_C_WIDTHS) and wanted.kind != "ptr"
    if sent.bits == wanted.bits or is_struct:
        return None
    if sent.bits > wanted.bits:
        return _wider_sender(sender, receiver, sent, wanted, target, is_result)

    if (sent.bits, wanted.bits) == (1, 8) and (sender.extension or target.slots):
        return None
    if (sent.bits, wanted.bits) == (1, 8) and target.masks_bools:
        return Harm.SPELLING, Consequence(Effect.EXTENDED_ANYWAY, target.name)
    is_promised = "noundef" in receiver.attrs
    if is_result and target.padded_results and not is_promised and wanted.bits == 8 * target.word:
        return None
    extends_to = 64 if 32 in target.trusted_arguments else 32
    if sender.extension and not is_result and sent.bits < 32 and wanted.bits <= extends_to:
        return Harm.WARNING, Consequence(Effect.WIDENED_BY_ATTRIBUTE, attribute=sender.extension)
    is_filled = not sender.extension and is_extended(
        sender, "zeroext", sent.bits, target, is_result
    )
    effect = Effect.ZERO_FILLED if is_filled and sent.bits > 1 else Effect.BITS_UNSET
    unset = Consequence(
        effect, target.name, amount=sent.bits, total=wanted.bits, is_result=is_result
    )
    return Harm.ERROR if is_promised else Harm.WARNING, unset


def _wider_sender(
    sender: Value, receiver: Value, sent: Scalar, wanted: Scalar, target: Target, is_result: bool
) -> Verdict | None:
    if (sent.bits, wanted.bits) == (8, 1):
        # A bool held in a byte: only the bits above the byte are in doubt.
        if not (receiver.extension and relies_on_extension(8, target, is_result)):
            return None
        if sender.extension or target.slots or is_extended(sender, "zeroext", 8, target, is_result):
            return None
    if receiver.extension and relies_on_extension(wanted.bits, target, is_result):
        trusted = Consequence(
            Effect.NEVER_TRUNCATED, target.name, receiver.extension, receiver.type
        )
        return Harm.WARNING, trusted
    if is_result and target.padded_results and sent.bits == 8 * target.word:
        return None
    return Harm.NOTE, Consequence(Effect.LOW_BITS_READ, amount=wanted.bits, total=sent.bits)


_NARROWER_SENDER = (Effect.BITS_UNSET, Effect.ZERO_FILLED, Effect.WIDENED_BY_ATTRIBUTE)


class Evidence(NamedTuple):
    """What one side's code shows of an integer that it receives or returns."""

    # How many of its bits the receiver reads, from the lowest.
    bits_read: int | None = None
    # The least and the greatest value that `range` allows, as signed numbers.
    bounds: tuple[int, int] | None = None
    # The receiver widens it to a pointer and uses that.
    is_address: bool = False
    # It is a small struct, and no number.
    is_struct: bool = False


def needs_evidence(difference: Difference) -> bool:
    effect = difference.effect
    is_trusted_result = effect is Effect.NEVER_TRUNCATED and difference.position == 0
    if cuts_address(difference) or _may_be_struct_of_float(difference):
        return True
    return difference.harm > Harm.NOTE and (effect in _NARROWER_SENDER or is_trusted_result)


def cuts_address(difference: Difference) -> bool:
    """Whether a pointer is returned, and the caller takes a narrower integer."""
    caller, callee = difference.caller, difference.callee
    if difference.position != 0 or not (isinstance(caller, Value) and isinstance(callee, Value)):
        return False
    taken, returned = caller.lone, callee.lone
    is_narrower = taken and returned and taken.kind == "int" and taken.bits < returned.bits
    return bool(is_narrower and returned and returned.kind == "ptr")


def _may_be_struct_of_float(difference: Difference) -> bool:
    """Whether the callee reads the first bytes of a wider float, which `amount` says arrive."""
    is_other_format = difference.effect is Effect.OTHER_FLOAT_FORMAT
    return is_other_format and bool(difference.position and difference.consequence.amount)


def weigh(
    difference: Difference, caller: Evidence, callee: Evidence, target: Target | None
) -> Difference:
    at_call, at_callee = difference.caller, difference.callee
    if not (
        needs_evidence(difference) and isinstance(at_call, Value) and isinstance(at_callee, Value)
    ):
        return difference
    if cuts_address(difference) and caller.is_address:
        bits = at_call.parts[0].bits, at_callee.parts[0].bits
        cut = Consequence(Effect.ADDRESS_CUT, amount=bits[0], total=bits[1])
        return difference._replace(harm=Harm.ERROR, consequence=cut)
    if _may_be_struct_of_float(difference):
        return difference.excused(Effect.STRUCT_IN_FLOAT) if callee.is_struct else difference
    if difference.effect is Effect.NEVER_TRUNCATED:
        is_in_range = (
            target and callee.bounds and _is_extended(at_callee, callee.bounds, at_call, target)
        )
        return difference.excused(Effect.EXTENDED_BY_RANGE) if is_in_range else difference
    if difference.effect not in _NARROWER_SENDER:
        return difference
    is_result = difference.position == 0
    sender, receiver, seen = (
        (at_callee, at_call, caller) if is_result else (at_call, at_callee, callee)
    )
    # A receiver that asks for an extension may lean on it, whatever its own code reads.
    if seen.bits_read and not receiver.extension and seen.bits_read <= sender.parts[0].bits:
        return difference.excused(Effect.ONLY_TRUNCATED)
    return difference


def _is_extended(sender: Value, bounds: tuple[int, int], receiver: Value, target: Target) -> bool:
    """Whether every value within the bounds is its own extension from the receiver's width."""
    least, greatest = bounds
    if sender.parts[0].bits < extended_width(target) and (
        not sender.extension or (sender.extension == "zeroext" and least < 0)
    ):
        return False
    count = 1 << receiver.parts[0].bits
    first = -count // 2 if receiver.extension == "signext" else 0
    return first <= least and greatest < first + count
