"""Judge a call's arguments, one value of the source at a time."""

from collections.abc import Iterator, Sequence

from attrlint.abi.grouping import Group, Whole
from attrlint.abi.images import Fate, Slot
from attrlint.abi.lowering import Allocator
from attrlint.abi.objects import judge_object, judge_sret
from attrlint.abi.routes import moved
from attrlint.abi.scalars import judge_scalars, judge_wrapped_scalars
from attrlint.abi.seats import covers, merged
from attrlint.model.differences import Aspect, Consequence, Difference, Effect, Harm, Place, Verdict
from attrlint.model.signatures import REGISTER_ATTRIBUTES, Signature, Value
from attrlint.targets import Target

# So many wrong types are reason enough to declare a function anew.
_MOST_FAULTS = 32


def judge_groups(groups: Sequence[Group], target: Target, variadic: bool) -> list[Difference]:
    """Each group is judged where the callee has it, so that a right one is never blamed.

    One that arrives may still use up more or fewer places than it should. It is at fault if that
    moves a later value.
    """
    differences: list[Difference] = []
    called, defined = Allocator(target, variadic), Allocator(target, variadic)
    culprit, faults, surplus = None, 0, sum(map(_surplus_of, groups))
    for group in groups:
        if not group.sent.slots or not (group.read.slots or variadic) or faults >= _MOST_FAULTS:
            break
        if culprit and _place(group.sent, called) != _place(group.sent, defined):
            blamed = _moves_later_values(culprit, target)
            differences = [
                difference for difference in differences if difference.position != blamed.position
            ]
            differences.append(blamed)
            called, culprit, faults = defined.fork(), None, faults + 1
        found = [] if group.is_alike or not group.read.slots else list(_judge(group, defined))
        differences += (_placed(difference, group) for difference in found)
        faults += any(
            difference.harm >= Harm.WARNING and difference.aspect is Aspect.TYPE
            for difference in found
        )
        group.sent.side(called)
        (group.read if group.read.slots else group.sent).side(defined)
        if any(
            difference.harm == Harm.ERROR and difference.aspect is not Aspect.EXTENSION
            for difference in found
        ):
            if surplus and not called.is_level_with(defined):
                # Whatever else is wrong, the mended declaration will show.
                break
            called, culprit = defined.fork(), None
        elif not (culprit or called.is_level_with(defined)):
            culprit = group
        surplus -= _surplus_of(group)
    return differences


def _surplus_of(group: Group) -> int:
    return len(group.sent.slots) - len(group.read.slots)


def _place(whole: Whole, allocator: Allocator) -> Place:
    allocator = allocator.fork()
    return merged(difference for slot in whole.slots for difference in allocator.place(slot.value))


def _placed(difference: Difference, group: Group) -> Difference:
    sent, read = _first_unlike(group)
    return difference._replace(position=sent.position, callee_position=read.position)


def _first_unlike(group: Group) -> tuple[Slot, Slot]:
    """Where a difference in a value of several pieces is shown."""
    pairs = list(zip(group.sent.slots, group.read.slots, strict=False))
    return next((pair for pair in pairs if pair[0].value.parts != pair[1].value.parts), pairs[0])


def _of_whole(group: Group, verdict: Verdict) -> Difference:
    """A difference in how a value is passed, which is one of `byval` if either side has that."""
    caller, callee = (slot.value for slot in _first_unlike(group))
    attribute = callee.memory or caller.memory
    aspect = Aspect.OBJECT if attribute else Aspect.TYPE
    return Difference(aspect, caller, callee, *verdict, attribute=attribute)


def _moves_later_values(group: Group, target: Target) -> Difference:
    consequence = Consequence(Effect.LATER_ARGUMENTS_MOVED, target.name)
    return _placed(_of_whole(group, (Harm.ERROR, consequence)), group)


def _judge(group: Group, allocator: Allocator) -> Iterator[Difference]:
    """The differences in one group.

    Each attribute is judged by what it alone moves, then set right for the next step.
    """
    target = allocator.target
    if not group.is_pair:
        yield from _judge_bytes(group, allocator)
        return
    caller, callee = group.sent.slots[0].value, group.read.slots[0].value
    # There `inreg` puts a struct's last bytes where a wider piece has them.
    is_justified = target.inreg == "justifies" and "inreg" in caller.attrs ^ callee.attrs
    if is_justified and caller.parts != callee.parts and not group.meeting(allocator).fate:
        return
    in_memory = bool(caller.memory or callee.memory)
    if in_memory and (found := _judge_in_memory(group, allocator)):
        yield found
        if found.harm == Harm.ERROR:
            return
    if "sret" in caller.attrs | callee.attrs and (found := judge_sret(caller, callee, allocator)):
        # A result that is spelled as a value may be rounded up, as an argument may.
        is_rounded = found.effect is Effect.BUFFER_PARTLY_FILLED and found.consequence.amount < 8
        if not (is_rounded and group.sent.slots[0].position == 0):
            yield found
    caller = caller._replace(attrs=(caller.attrs - {"sret"}) | (callee.attrs & {"sret"}))
    respelled = caller.parts != callee.parts and allocator.peek(caller) == allocator.peek(callee)
    for name in REGISTER_ATTRIBUTES:
        if (name in caller.attrs) != (name in callee.attrs):
            repaired = caller._replace(attrs=caller.attrs ^ {name})
            if not (respelled and name == "inreg"):
                here, there = allocator.peek(caller), allocator.peek(repaired)
                yield judge_register(name, caller, callee, here, there, target)
                caller = repaired
    if in_memory:
        return
    slot = group.sent.slots[0]._replace(value=caller)
    group = group._replace(sent=group.sent._replace(slots=(slot,)))
    here, there = allocator.peek(caller), allocator.peek(callee)
    if group.is_scalar and here != there:
        yield _judge_places(caller, callee, here, there, target)
    elif group.is_scalar:
        yield from filter(None, [judge_scalars(caller, callee, target, is_result=False)])
    elif not (caller.pointee or callee.pointee) and (lost := list(_judge_bytes(group, allocator))):
        yield from lost
    else:
        yield from filter(None, [judge_wrapped_scalars(caller, callee, target, is_result=False)])


def _judge_in_memory(group: Group, allocator: Allocator) -> Difference | None:
    """The difference where the value is passed in memory.

    Two pointers differ in their attributes, unless the source shows that one is the value.
    """
    caller, callee = group.sent.slots[0].value, group.read.slots[0].value
    source = group.source
    are_pointers = all(value.lone and value.lone.kind == "ptr" for value in (caller, callee))
    if not are_pointers:
        return next(_judge_bytes(group, allocator), None)
    found = judge_object(caller, callee, allocator)
    is_one_sided = not (caller.memory and callee.memory)
    is_moved = found and found.harm == Harm.ERROR
    if is_moved or not (source and source.is_aggregate and is_one_sided):
        return found
    lost = next(_judge_bytes(group, allocator), None)
    is_settled = found is None or found.effect is Effect.BYTES_OR_ADDRESS
    return lost or (None if is_settled else found)


def _judge_bytes(group: Group, allocator: Allocator) -> Iterator[Difference]:
    target = allocator.target
    is_same_place = _place(group.sent, allocator) == _place(group.read, allocator)
    if is_same_place and group.is_loosely_packed(target):
        return
    fate = group.meeting(allocator).fate
    if fate > Fate.PARTLY_READ or (target.slots and not is_same_place):
        yield _of_whole(group, (Harm.ERROR, Consequence(Effect.BYTES_MOVED, target.name)))
    elif target.callee_pops and not is_same_place:
        yield _of_whole(group, (Harm.ERROR, Consequence(Effect.POPS_TOO_FEW, target.name)))
    elif fate is Fate.PARTLY_READ:
        caller, callee = group.sent.slots[0].value, group.read.slots[0].value
        yield _of_whole(group, (Harm.WARNING, Consequence(_partly_read(caller, callee))))


def _partly_read(caller: Value, callee: Value) -> Effect:
    is_address = callee.parts[0].kind == "ptr" and caller.parts[0].kind != "ptr"
    if is_address and not callee.memory:
        return Effect.TAKEN_FOR_ADDRESS
    return Effect.ARGUMENT_PARTLY_READ


def judge_register(
    name: str, caller: Value, callee: Value, here: Place, there: Place, target: Target,
    is_result: bool = False,
) -> Difference:  # fmt: skip
    """The difference in a register attribute.

    `here` and `there` are the value's places as the sender and as the receiver mark it.
    """
    is_float = any(part.kind == "float" for part in caller.parts)
    if here != there:
        harm, effect = Harm.ERROR, Effect.MOVED
    elif name == "inreg" and target.inreg == "registers" and is_float:
        harm, effect = Harm.WARNING, Effect.OTHER_FLOAT_REGISTER
    elif name == "inreg" and target.inreg == "packs" and is_float:
        harm, effect = Harm.WARNING, Effect.FLOAT_SHIFTED
    else:
        harm, effect = Harm.SPELLING if name == "inreg" else Harm.NOTE, Effect.UNMOVED
    consequence = moved(here, there, target, is_result)._replace(effect=effect, attribute=name)
    return Difference(Aspect.REGISTER, caller, callee, harm, consequence, attribute=name)


def _judge_places(
    caller: Value, callee: Value, here: Place, there: Place, target: Target
) -> Difference:
    """The difference between two scalars that do not travel in the same registers."""
    verdict = Harm.ERROR, moved(here, there, target)
    is_prefix = covers(here, there) and (callee.size or 0) < (caller.size or 0)
    if is_prefix and not (target.slots or target.callee_pops):
        verdict = Harm.WARNING, Consequence(_partly_read(caller, callee))
    return Difference(Aspect.TYPE, caller, callee, *verdict)


def judge_shift(
    call: Signature, callee: Signature, differences: list[Difference]
) -> list[Difference]:
    """The differences, with a shift of the arguments counted.

    Each difference may be harmless alone, and the callee still get the wrong arguments.
    """
    count = next(
        (difference for difference in differences if difference.aspect is Aspect.COUNT), None
    )
    serious = [difference for difference in differences if difference.harm >= Harm.WARNING]
    if len(call.params) == len(callee.params) or not (count or serious) or callee.variadic:
        return differences
    longer, shorter = sorted((call, callee), key=lambda side: -len(side.params))
    surplus = _surplus(longer.params, shorter.params)
    pairs = list(zip(call.params, callee.params, strict=False))
    is_crossed = any(_is_pointer(passed) != _is_pointer(taken) for passed, taken in pairs)
    is_realigned = surplus is not None and surplus < len(pairs)
    if not (is_crossed or is_realigned or has_result_buffer(longer, shorter)):
        return differences
    if count is None or count.harm >= Harm.WARNING:
        # Nor is a result harmless for being unused.
        return [difference._replace(if_result_used=False) for difference in serious]
    if surplus is not None and is_realigned and is_crossed:
        harm, consequence = Harm.WARNING, Consequence(Effect.SHIFTED, amount=surplus + 1)
    else:
        harm, consequence = Harm.NOTE, Consequence(Effect.MAYBE_SHIFTED)
    consequence = consequence._replace(total=count.consequence.total)
    return [*serious, count._replace(harm=harm, consequence=consequence)]


def has_result_buffer(longer: Signature, shorter: Signature) -> bool:
    """Whether the first may return through an unmarked pointer what the second returns itself."""
    first, *rest = longer.params or [longer.result]
    same_rest = [param.parts for param in rest] == [param.parts for param in shorter.params]
    return (
        _is_pointer(first) and same_rest and bool(shorter.result.parts) and not longer.result.parts
    )


def _surplus(longer: Sequence[Value], shorter: Sequence[Value]) -> int | None:
    """The index of the last parameter without which two lists are the same."""
    long_parts, short_parts = ([param.parts for param in side] for side in (longer, shorter))
    index = next(
        (n for n, parts in enumerate(short_parts) if parts != long_parts[n]), len(short_parts)
    )
    return index if long_parts[index + 1 :] == short_parts[index:] else None


def _is_pointer(value: Value) -> bool:
    return value.lone is not None and value.lone.kind == "ptr"
