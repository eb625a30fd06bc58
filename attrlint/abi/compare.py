"""The one comparison: what goes wrong when a call of one signature reaches a callee of another."""

from collections.abc import Iterator
from functools import lru_cache

from attrlint.abi.grouping import NOTHING, Group, Whole, groups_of, wholes_of
from attrlint.abi.images import Slot, extent
from attrlint.abi.lowering import Allocator
from attrlint.abi.parameters import judge_groups, judge_shift
from attrlint.abi.results import judge_result
from attrlint.abi.returns import hidden_result, result_place
from attrlint.abi.routes import for_convention
from attrlint.abi.travel import legs_of
from attrlint.abi.variadic import judge_variadic
from attrlint.model.differences import Aspect, Consequence, Difference, Effect, Harm
from attrlint.model.signatures import REGISTER_ATTRIBUTES, Signature, Value
from attrlint.targets import Target, known_targets

_VOID = Value("void")


@lru_cache(maxsize=1 << 14)
def compare(
    call: Signature, callee: Signature, target: Target | None, same_module: bool = False
) -> tuple[Difference, ...]:
    """One difference for each cause. With no target, what harms any known one is a warning."""
    if call.in_ir == callee.in_ir:
        return ()
    if call.prototype and callee.prototype:
        call = call.in_ir
    if target is None:
        return _on_any_target(call, callee, same_module)
    differences = judge_shift(call, callee, list(_differences(call, callee, target, same_module)))
    serious = {difference.position for difference in differences if difference.harm >= Harm.WARNING}
    for difference in (*judge_vector_widths(call, callee), *judge_shadow(call, callee)):
        if difference.position not in serious and None not in serious:
            differences = [other for other in differences if other.position != difference.position]
            differences.append(difference)
    if same_module:
        differences = [_within_one_module(difference) for difference in differences]
    faults = sum(difference.harm >= Harm.WARNING for difference in differences)
    return tuple(
        difference._replace(
            signatures=(call, callee), is_beside_fault=faults > (difference.harm >= Harm.WARNING)
        )
        for difference in differences
        if difference.harm > Harm.SPELLING
    )


def _within_one_module(difference: Difference) -> Difference:
    """The difference at a harm of at least a note.

    One front end wrote both sides, so a respelling is no excuse.
    """
    nobody_copies = difference.effect is Effect.NOBODY_COPIES and difference.attribute == "byval"
    return difference._replace(
        harm=max(difference.harm, Harm.WARNING if nobody_copies else Harm.NOTE)
    )


def _on_any_target(call: Signature, callee: Signature, same_module: bool) -> tuple[Difference, ...]:
    worst: dict[int | None, Difference] = {}
    for target in known_targets():
        for difference in compare(call, callee, target, same_module):
            is_certain = difference.aspect is Aspect.CONVENTION and same_module
            difference = difference._replace(
                harm=difference.harm if is_certain else min(difference.harm, Harm.WARNING)
            )
            if (
                difference.position not in worst
                or difference.harm > worst[difference.position].harm
            ):
                worst[difference.position] = difference
    return tuple(
        difference._replace(consequence=difference.consequence._replace(is_example=True))
        for difference in worst.values()
    )


def _differences(
    call: Signature, callee: Signature, target: Target, same_module: bool
) -> Iterator[Difference]:
    difference: Difference | None
    if call.convention != callee.convention:
        difference = _judge_conventions(call, callee, target, same_module)
        yield difference
        if difference.harm == Harm.ERROR:
            return
    target = for_convention(target, callee.convention)
    (expected, sent), (returned, read) = _lowered(call, target), _lowered(callee, target)
    result = Group(_result(call), _result(callee))
    if difference := _judge_missing_sret(expected, sent, returned, read):
        sent, read = ([s for s in slots if "sret" not in s.value.attrs] for slots in (sent, read))
    else:
        yield from _one_sided_registers(call, callee, sent, read, target)
    wholes = wholes_of(sent, call.prototype), wholes_of(read, callee.prototype)
    groups = groups_of(*wholes, target, callee.variadic)
    found = [difference] if difference else _judge_values(call, callee, result, groups, target)
    if any(map(_may_move_values, found)):
        arguments = [group for group in groups if not _is_result_buffer(group, result)]
        legs = legs_of(call, callee, result, arguments, target)
        found = [
            difference._replace(legs=legs, target=target.name)
            if _may_move_values(difference)
            else difference
            for difference in found
        ]
    yield from found


def _judge_values(
    call: Signature, callee: Signature, result: Group, groups: list[Group], target: Target
) -> list[Difference]:
    found = judge_groups(groups, target, callee.variadic)
    if not any(difference.harm == Harm.ERROR for difference in found):
        found += _copies_past_frame(call, groups, target)
        extras = [group.sent.slots[0].position for group in groups if not group.read.slots]
        fixed = max(extras[0] - 1, 0) if extras else len(call.params)
        difference = _judge_count(call, callee, groups, target)
        if difference := difference or judge_variadic(call, callee, fixed, target):
            found.append(difference)
    if difference := judge_result(result, call, callee, target):
        found.append(difference)
    return found


def _copies_past_frame(call: Signature, groups: list[Group], target: Target) -> list[Difference]:
    """An object of an odd size gets to its register by way of the save area, reserved or not."""
    if target.variadic != "save-area" or call.variadic or _uses_stack(call, target):
        return []
    unsafe = Consequence(Effect.COPIED_PAST_FRAME, target.name)
    return [
        Difference(Aspect.OBJECT, sent, read, Harm.WARNING, unsafe, position, read_at, "byval")
        for group in groups
        if group.is_pair
        for (position, sent), (read_at, read) in zip(
            group.sent.slots, group.read.slots, strict=True
        )
        if sent.memory and not read.memory and extent(sent) in (3, 5, 6, 7)
    ]


def _may_move_values(difference: Difference) -> bool:
    is_placing = difference.aspect not in (Aspect.EXTENSION, Aspect.ABSENT_REGISTER)
    return is_placing and difference.harm == Harm.ERROR


def _result(signature: Signature) -> Whole:
    """The result, or the `sret` parameter that stands for it."""
    source = signature.prototype.result if signature.prototype else None
    if signature.result.parts:
        is_direct = source and source.passing == "direct"
        return Whole((Slot(0, signature.result),), source if is_direct else None)
    slots = (
        Slot(*numbered)
        for numbered in enumerate(signature.params, 1)
        if "sret" in numbered[1].attrs
    )
    return next((Whole((slot,), source) for slot in slots), NOTHING)


def _is_result_buffer(group: Group, result: Group) -> bool:
    """Whether the result's own row shows it."""
    return any("sret" in slot.value.attrs for slot in group.read.slots) and bool(result.sent.slots)


def _judge_conventions(
    call: Signature, callee: Signature, target: Target, same_module: bool
) -> Difference:
    harm, effect = Harm.ERROR, Effect.OTHER_REGISTERS
    if same_module:
        effect = Effect.BECOMES_UNREACHABLE
    elif {call.convention, callee.convention} <= {"ccc", *target.default_conventions}:
        harm, effect = Harm.NOTE, Effect.UNREACHABLE_UNDER_LTO
    return Difference(Aspect.CONVENTION, call, callee, harm, Consequence(effect, target.name))


def _lowered(signature: Signature, target: Target) -> tuple[Value, list[Slot]]:
    """The result in registers and the values passed, with any hidden `sret` made explicit."""
    slots = [Slot(n, value) for n, value in enumerate(signature.params, 1) if value.parts]
    result = signature.result
    if result_place(result, target, signature.variadic) is not None:
        return result, slots
    return _VOID, [Slot(0, hidden_result(result, target)), *slots]


def _judge_missing_sret(
    expected: Value, sent: list[Slot], returned: Value, read: list[Slot]
) -> Difference | None:
    """One side returns through a pointer that the other has no parameter for."""
    sent_sret, read_sret = ([s for s in slots if "sret" in s.value.attrs] for slots in (sent, read))
    if bool(sent_sret) == bool(read_sret):
        return None
    with_sret, without, other_result = (
        (sent, read, returned) if sent_sret else (read, sent, expected)
    )
    slot = (sent_sret or read_sret)[0]
    index = with_sret.index(slot)
    has_pointer = index < len(without) and without[index].value.parts == slot.value.parts
    returns_pointer = not other_result.parts or other_result.parts == slot.value.parts
    if has_pointer and len(without) >= len(with_sret) and returns_pointer:
        return None
    if len(without) == len(with_sret) and not other_result.parts:
        return None
    return Difference(
        Aspect.HIDDEN_RESULT,
        *((slot.value, other_result) if sent_sret else (other_result, slot.value)),
        Harm.ERROR,
        Consequence(Effect.BUFFER_UNFILLED if sent_sret else Effect.BUFFER_UNSET),
        position=0,
        callee_position=0 if sent_sret else slot.position,
        attribute="sret",
    )


def _one_sided_registers(
    call: Signature, callee: Signature, sent: list[Slot], read: list[Slot], target: Target
) -> Iterator[Difference]:
    """Take out a parameter that one side lacks altogether, if it has a register of its own."""
    for name in REGISTER_ATTRIBUTES:
        sent_marked, read_marked = (
            [s for s in slots if name in s.value.attrs] for slots in (sent, read)
        )
        # WebAssembly adds the Swift parameters to every `swiftcc` function that lacks them.
        is_implicit = target.slots == "values" and name.startswith("swift")
        if not (name in target.dedicated or is_implicit):
            continue
        if sent_marked and not read_marked and len(sent) > len(read):
            sent.remove(sent_marked[0])
        elif read_marked and not sent_marked and len(read) > len(sent):
            read.remove(read_marked[0])
            yield Difference(
                Aspect.ABSENT_REGISTER,
                call,
                callee,
                # Swift calls a thin function with or without its unused context and error.
                Harm.NOTE if name.startswith("swift") else Harm.WARNING,
                Consequence(Effect.REGISTER_UNSET, target.name),
                callee_position=read_marked[0].position,
                attribute=name,
            )
        elif sent_marked and read_marked:
            sent.remove(sent_marked[0])
            read.remove(read_marked[0])


def _judge_count(
    call: Signature, callee: Signature, groups: list[Group], target: Target
) -> Difference | None:
    # How many values the side has that the source does not describe.
    undescribed = [group.sent if callee.prototype else group.read for group in groups]
    total = sum(any("sret" not in s.value.attrs for s in whole.slots) for whole in undescribed)
    if lacking := [group.read for group in groups if not group.sent.slots]:
        first = lacking[0].slots[0].position
        unset = Consequence(Effect.PARAMETER_UNSET, amount=first, total=total)
        return Difference(Aspect.COUNT, call, callee, Harm.ERROR, unset, callee_position=first)
    if all(group.read.slots for group in groups) or callee.variadic:
        return None
    if target.slots:
        harm, effect = Harm.ERROR, Effect.SIGNATURE_CHECKED
    elif target.callee_pops and _uses_stack(call, target):
        harm, effect = Harm.ERROR, Effect.POPS_TOO_FEW
    elif any(group.source and group.source.passing == "indirect" for group in groups):
        # What was taken for a struct's address may as well be the first of its fields.
        harm, effect = Harm.WARNING, Effect.MAYBE_IN_PIECES
    else:
        harm, effect = Harm.NOTE, Effect.EXTRA_IGNORED
    return Difference(
        Aspect.COUNT, call, callee, harm, Consequence(effect, target.name, total=total)
    )


def _uses_stack(signature: Signature, target: Target) -> bool:
    allocator = Allocator(target, signature.variadic)
    return any(span[0] == "stack" for value in signature.params for span in allocator.place(value))


def judge_vector_widths(call: Signature, callee: Signature) -> Iterator[Difference]:
    call_bits, callee_bits = call.vector_bits, callee.vector_bits
    if not (call_bits and callee_bits) or call_bits == callee_bits:
        return
    pairs = zip((call.result, *call.params), (callee.result, *callee.params), strict=False)
    for position, (value, other) in enumerate(pairs):
        widest = max((part.bits for part in value.parts if part.kind == "vector"), default=0)
        if widest > min(call_bits, callee_bits) and value.parts == other.parts:
            split = Consequence(Effect.VECTOR_SPLIT, type=value.type, amount=widest)
            yield Difference(
                Aspect.VECTOR_REGISTERS, call, callee, Harm.ERROR, split, position, position
            )
            return


def judge_shadow(call: Signature, callee: Signature) -> Iterator[Difference]:
    """The differences in the shadow of the arguments.

    MemorySanitizer lays out argument shadow itself, the same way on every target.
    """
    if not (call.sanitized and callee.sanitized) or len(call.params) < len(callee.params):
        return
    for position, (passed, taken) in enumerate(zip(call.params, callee.params, strict=False), 1):
        if passed.parts != taken.parts:
            return
        if _byval(passed) != _byval(taken):
            yield Difference(
                Aspect.OBJECT_SHADOW, passed, taken, Harm.ERROR, Consequence(Effect.SHADOW_MOVED),
                position, position, "byval",
            )  # fmt: skip
            return
        is_eager = "noundef" in passed.attrs - taken.attrs and "byval" not in passed.attrs
        if is_eager and position not in callee.unused:
            yield Difference(
                Aspect.EAGER_SHADOW, passed, taken, Harm.WARNING, Consequence(Effect.SHADOW_STALE),
                position, position, "noundef",
            )  # fmt: skip


def _byval(value: Value) -> tuple[int | None] | None:
    """The size, which may be unknown, of a `byval` object."""
    return (value.pointee and value.pointee.size,) if "byval" in value.attrs else None
