"""Pair a call's arguments with the callee's parameters by where they travel; judge each pair."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from attrlint.abi.lowering import Allocator, covers, merged
from attrlint.abi.objects import judge_object, judge_sret
from attrlint.abi.scalars import judge_scalars
from attrlint.model.differences import Aspect, Consequence, Difference, Effect, Harm, Place, moved
from attrlint.model.signatures import REGISTER_ATTRIBUTES, Signature, Value
from attrlint.targets import Target

# How many later parameters are examined for being moved; it keeps long lists linear.
_LOOKAHEAD = 300


class Slot(NamedTuple):
    """A value with its position in the IR; 0 for a result that became a hidden `sret`."""

    position: int
    value: Value


class Pairing(NamedTuple):
    differences: list[Difference]
    # What is left on one side when the other runs out.
    unread: Sequence[Slot]
    unset: Sequence[Slot]


def pair_parameters(
    sent: Sequence[Slot], read: Sequence[Slot], target: Target, variadic: bool
) -> Pairing:
    """Lists of one length pair up by position, unless regrouping them explains everything."""
    same_types = [slot.value.parts for slot in sent] == [slot.value.parts for slot in read]
    pairing = _walk(sent, read, Allocator(target, variadic), regroup=not same_types)
    has_errors = any(each.harm == Harm.ERROR for each in pairing.differences)
    is_unexplained = has_errors or pairing.unset or (pairing.unread and not variadic)
    if is_unexplained and len(sent) == len(read) and not same_types:
        return _walk(sent, read, Allocator(target, variadic), regroup=False)
    return pairing


def _walk(
    sent: Sequence[Slot], read: Sequence[Slot], allocator: Allocator, regroup: bool
) -> Pairing:
    """Both sides follow the callee's allocation, so that one fault does not shift the rest."""
    differences: list[Difference] = []
    i = j = 0
    while i < len(sent) and j < len(read):
        ours, theirs = sent[i], read[j]
        taken, given = 1, 1
        if ours.value != theirs.value:
            if regroup and allocator.peek(ours.value) != allocator.peek(theirs.value):
                taken = _spelled_apart(theirs, _from(sent, i), allocator)
                given = _spelled_apart(ours, _from(read, j), allocator) if taken == 1 else 1
            if taken == given:
                later = [slot.value for slot in read[j + 1 : j + _LOOKAHEAD]]
                found = list(_judge(ours.value, theirs.value, allocator, later))
                differences += (
                    each._replace(position=ours.position, callee_position=theirs.position)
                    for each in found
                )
                displaced = allocator.peek(ours.value) != allocator.peek(theirs.value)
                if found and displaced and len(sent) - i != len(read) - j:
                    # Which later arguments belong together is anyone's guess.
                    return Pairing(differences, (), ())
        for slot in read[j : j + given]:
            allocator.place(slot.value)
        i, j = i + taken, j + given
    return Pairing(differences, sent[i:], read[j:])


def _from(slots: Sequence[Slot], start: int) -> Iterator[Slot]:
    return (slots[index] for index in range(start, len(slots)))


def _spelled_apart(whole: Slot, pieces: Iterator[Slot], allocator: Allocator) -> int:
    """How many of the pieces fill exactly the place of one value; 1 if none do."""
    wanted = allocator.peek(whole.value)
    allocator = allocator.fork()
    filled: Place = ()
    for count, piece in enumerate(pieces, 1):
        filled = merged(filled + allocator.place(piece.value))
        if filled == wanted:
            return count
        if not covers(wanted, filled):
            break
    return 1


def _judge(
    caller: Value, callee: Value, allocator: Allocator, later: Sequence[Value]
) -> Iterator[Difference]:
    """Each attribute is judged by what it alone moves, then set right for the next step."""
    target = allocator.target
    in_memory = bool(caller.memory or callee.memory)
    if in_memory and (found := judge_object(caller, callee, allocator, later)):
        yield found
        if found.harm == Harm.ERROR:
            return
    if "sret" in caller.attrs | callee.attrs and (found := judge_sret(caller, callee, allocator)):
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
    here, there = allocator.peek(caller), allocator.peek(callee)
    if here != there:
        yield _judge_types(caller, callee, here, there, allocator, later)
    elif found := judge_scalars(caller, callee, target, is_result=False):
        yield found


def judge_register(
    name: str, caller: Value, callee: Value, here: Place, there: Place, target: Target
) -> Difference:
    """`here` and `there` are the value's places as the caller and as the callee mark it."""
    is_float = any(part.kind == "float" for part in caller.parts)
    if here != there:
        harm, effect = Harm.ERROR, Effect.MOVED
    elif name == "inreg" and target.inreg == "registers" and is_float:
        harm, effect = Harm.WARNING, Effect.OTHER_FLOAT_REGISTER
    elif name == "inreg" and target.inreg == "packs" and is_float:
        harm, effect = Harm.WARNING, Effect.FLOAT_SHIFTED
    else:
        harm, effect = Harm.SPELLING if name == "inreg" else Harm.NOTE, Effect.UNMOVED
    consequence = Consequence(effect, target.name, name, written=here, read=there)
    return Difference(Aspect.REGISTER, caller, callee, harm, consequence, attribute=name)


def _judge_types(
    caller: Value, callee: Value, here: Place, there: Place, allocator: Allocator,
    later: Sequence[Value],
) -> Difference:  # fmt: skip
    target = allocator.target
    verdict = Harm.ERROR, moved(target.name, here, there)
    # Of equal size, the two split the same bytes differently, as `{ i32, i32 }` and `i64` do.
    is_prefix = covers(here, there) and (callee.size or 0) < (caller.size or 0)
    if is_prefix and not (target.slots or target.callee_pops):
        ours, theirs = allocator.fork(), allocator.fork()
        ours.place(caller)
        theirs.place(callee)
        if all(ours.place(value) == theirs.place(value) for value in later):
            is_address = callee.parts[0].kind == "ptr" and caller.parts[0].kind != "ptr"
            effect = Effect.TAKEN_FOR_ADDRESS if is_address else Effect.ARGUMENT_PARTLY_READ
            verdict = Harm.WARNING, Consequence(effect)
    return Difference(Aspect.TYPE, caller, callee, *verdict)


def judge_shift(
    call: Signature, callee: Signature, differences: list[Difference]
) -> list[Difference]:
    """Each difference may be harmless alone, and the callee still get the wrong arguments."""
    count = next((each for each in differences if each.aspect is Aspect.COUNT), None)
    serious = [each for each in differences if each.harm >= Harm.WARNING]
    if len(call.params) == len(callee.params) or not (count or serious) or callee.variadic:
        return differences
    longer, shorter = sorted((call, callee), key=lambda each: -len(each.params))
    surplus = _surplus(longer.params, shorter.params)
    pairs = list(zip(call.params, callee.params, strict=False))
    is_crossed = any(_is_pointer(ours) != _is_pointer(theirs) for ours, theirs in pairs)
    is_realigned = surplus is not None and surplus < len(pairs)
    if not (is_crossed or is_realigned or has_result_buffer(longer, shorter)):
        return differences
    if count is None or count.harm >= Harm.WARNING:
        # Nor is a result harmless for being unused.
        return [each._replace(if_result_used=False) for each in serious]
    if surplus is not None and is_realigned and is_crossed:
        harm, consequence = Harm.WARNING, Consequence(Effect.SHIFTED, amount=surplus + 1)
    else:
        harm, consequence = Harm.NOTE, Consequence(Effect.MAYBE_SHIFTED)
    return [*serious, count._replace(harm=harm, consequence=consequence)]


def has_result_buffer(longer: Signature, shorter: Signature) -> bool:
    """Whether the first may return through an unmarked pointer what the second returns itself."""
    first, *rest = longer.params or [longer.result]
    same_rest = [each.parts for each in rest] == [each.parts for each in shorter.params]
    return (
        _is_pointer(first) and same_rest and bool(shorter.result.parts) and not longer.result.parts
    )


def _surplus(longer: Sequence[Value], shorter: Sequence[Value]) -> int | None:
    """The index of the last parameter without which two lists are the same."""
    ours, theirs = ([each.parts for each in side] for side in (longer, shorter))
    index = next((n for n, each in enumerate(theirs) if each != ours[n]), len(theirs))
    return index if ours[index + 1 :] == theirs[index:] else None


def _is_pointer(value: Value) -> bool:
    return value.lone is not None and value.lone.kind == "ptr"
