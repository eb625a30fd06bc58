"""Judge parameters that pass an object in memory: `byval` and its kin, and `sret`."""

from attrlint.abi.lowering import Allocator, byval_alignment
from attrlint.abi.routes import moved
from attrlint.abi.seats import copies_bytes
from attrlint.model.differences import Aspect, Consequence, Difference, Effect, Harm, Verdict
from attrlint.model.signatures import Value
from attrlint.targets import Target


def judge_object(caller: Value, callee: Value, allocator: Allocator) -> Difference | None:
    """For two pointers, of which at least one has `byval` or one of its kin."""
    if caller.memory != callee.memory or not (caller.pointee and callee.pointee):
        aspect, verdict = Aspect.OBJECT, _judge_presence(caller, callee, allocator)
    elif caller.pointee.size != callee.pointee.size:
        aspect, verdict = Aspect.OBJECT, _judge_size(caller, callee, allocator)
    else:
        aspect, verdict = Aspect.ALIGNMENT, _judge_alignment(caller, callee, allocator)
    attribute = callee.memory or caller.memory
    return verdict and Difference(aspect, caller, callee, *verdict, attribute=attribute)


def judge_sret(caller: Value, callee: Value, allocator: Allocator) -> Difference | None:
    if "sret" in caller.attrs & callee.attrs:
        verdict = _judge_result_size(caller, callee, allocator.target)
    else:
        verdict = _judge_one_sided_sret(caller, allocator)
    return verdict and Difference(Aspect.SRET, caller, callee, *verdict, attribute="sret")


def _judge_one_sided_sret(caller: Value, allocator: Allocator) -> Verdict:
    target = allocator.target
    toggled = caller._replace(attrs=caller.attrs ^ {"sret"})
    here, there = allocator.peek(caller), allocator.peek(toggled)
    if here != there:
        return Harm.ERROR, moved(here, there, target)
    if target.sret == "popped" and here[:1] and here[0][:2] == ("stack", 0):
        return Harm.ERROR, Consequence(Effect.BUFFER_POPPED, target.name)
    if "sret" in caller.attrs and target.sret in ("returned", "popped"):
        return Harm.WARNING, Consequence(Effect.BUFFER_NOT_RETURNED, target.name)
    return Harm.NOTE, Consequence(Effect.BUFFER_IS_POINTER, target.name)


def _judge_presence(caller: Value, callee: Value, allocator: Allocator) -> Verdict | None:
    target = allocator.target
    if caller.memory == callee.memory:
        return None
    here, there = allocator.peek(caller), allocator.peek(callee)
    if here != there:
        return Harm.ERROR, moved(here, there, target)
    if copies_bytes(caller, target) or copies_bytes(callee, target):
        return Harm.WARNING, Consequence(Effect.BYTES_OR_ADDRESS, target.name)
    if target.byval == "pointer" and callee.memory not in ("", "byref") and not caller.memory:
        return Harm.SPELLING, Consequence(Effect.NOBODY_COPIES, target.name)
    return Harm.SPELLING, Consequence(Effect.BOTH_PASS_ADDRESS, target.name)


def _judge_size(caller: Value, callee: Value, allocator: Allocator) -> Verdict | None:
    target = allocator.target
    sent, read = (value.pointee and value.pointee.size for value in (caller, callee))
    if sent is None or read is None:
        return None
    if caller.memory != "byref" and target.byval == "ignored":
        return Harm.NOTE, Consequence(Effect.NEVER_COPIED, target.name)
    if sent < read:
        copies = caller.memory != "byref" and target.byval != "callee-copies"
        harm = Harm.ERROR if copies else Harm.WARNING
        return harm, Consequence(Effect.OBJECT_OVERREAD, amount=read - sent)
    if target.slots and copies_bytes(caller, target):
        return Harm.ERROR, Consequence(Effect.OBJECT_SIZE_CHECKED, target.name)
    if target.callee_pops and allocator.peek(caller) != allocator.peek(callee):
        return Harm.ERROR, Consequence(Effect.POPS_TOO_FEW)
    return Harm.WARNING, Consequence(Effect.OBJECT_PARTLY_READ)


def _judge_alignment(caller: Value, callee: Value, allocator: Allocator) -> Verdict | None:
    target = allocator.target
    sent, assumed = (value.pointee.align if value.pointee else 1 for value in (caller, callee))
    if sent == assumed:
        if allocator.peek(caller) == allocator.peek(callee):
            return None
        return Harm.ERROR, Consequence(Effect.ARRAY_UNALIGNED, target.name)
    if copies_bytes(caller, target):
        here, there = allocator.peek(caller), allocator.peek(callee)
        differs = byval_alignment(caller, target) != byval_alignment(callee, target)
        if here != there:
            return Harm.ERROR, moved(here, there, target)
        if differs and target.slots:
            return Harm.ERROR, Consequence(Effect.ALIGNMENT_CHECKED, target.name)
        if differs:
            return Harm.WARNING, Consequence(Effect.ALIGNED_BY_LUCK, target.name)
    if assumed > max(sent, target.word) and target.byval not in ("ignored", "callee-copies"):
        return Harm.WARNING, Consequence(Effect.UNDERALIGNED)
    return Harm.SPELLING, Consequence(Effect.ALIGNMENT_UNUSED, target.name)


def _judge_result_size(caller: Value, callee: Value, target: Target) -> Verdict | None:
    reserved, written = (value.pointee and value.pointee.size for value in (caller, callee))
    if reserved is None or written is None or reserved == written:
        return None
    if target.sret == "sized":
        return Harm.ERROR, Consequence(Effect.BUFFER_SIZE_ENCODED, target.name)
    effect = Effect.BUFFER_OVERRUN if reserved < written else Effect.BUFFER_PARTLY_FILLED
    return Harm.WARNING, Consequence(effect, amount=abs(written - reserved))
