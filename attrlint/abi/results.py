"""Judge what a callee returns against what its caller expects."""

from attrlint.abi.grouping import Group
from attrlint.abi.images import Fate, Side, meet
from attrlint.abi.parameters import judge_register
from attrlint.abi.returns import result_place
from attrlint.abi.routes import moved, result_routes
from attrlint.abi.scalars import judge_scalars, judge_wrapped_scalars
from attrlint.abi.seats import covers
from attrlint.model.differences import Aspect, Difference, Effect, Harm, Place
from attrlint.model.signatures import Signature, Value
from attrlint.targets import Target


def judge_result(
    result: Group, call: Signature, defined: Signature, target: Target
) -> Difference | None:
    """A result that is too large for registers counts as none, since it has become a parameter."""
    (caller, read), (callee, sent) = _in_registers(call, target), _in_registers(defined, target)
    found: Difference | None
    if caller.parts == callee.parts and "inreg" in caller.attrs ^ callee.attrs:
        found = judge_register("inreg", caller, callee, sent, read, target, is_result=True)
        if found.harm == Harm.SPELLING:
            found = judge_scalars(caller, callee, target, is_result=True) or found
    elif read == sent and (not read or result.is_scalar or caller == callee):
        found = judge_scalars(caller, callee, target, is_result=True)
    elif not (read and sent) or result.is_scalar or (target.slots and read != sent):
        is_smaller = not read or (caller.size or 0) < (callee.size or 0)
        fate = Fate.PARTLY_READ if covers(sent, read) and is_smaller else Fate.UNSET
        found = _judge_fate(fate, caller, callee, sent, read, target)
    elif read == sent and result.is_loosely_packed(target):
        found = None
    else:
        sender = Side(result.read.slots, result_routes(defined, target), result.read.source)
        receiver = Side(result.sent.slots, result_routes(call, target), result.sent.source)
        fate = meet(sender, receiver, target).fate
        if fate is Fate.ARRIVES and _on_x87(sent) == _on_x87(read):
            found = judge_wrapped_scalars(caller, callee, target, is_result=True)
        else:
            fate = Fate.MOVED if fate is Fate.UNSET else fate
            found = _judge_fate(fate, caller, callee, sent, read, target)
    return found and found._replace(position=0, callee_position=0)


def _in_registers(signature: Signature, target: Target) -> tuple[Value, Place]:
    place = result_place(signature.result, target, signature.variadic)
    return (Value("void"), ()) if place is None else (signature.result, place)


def _on_x87(place: Place) -> Place:
    return tuple(span for span in place if span[0] == "x87")


def _judge_fate(
    fate: Fate, caller: Value, callee: Value, sent: Place, read: Place, target: Target
) -> Difference:
    uses_x87, if_used = bool(_on_x87(sent + read)), False
    if target.slots and sent != read:
        harm, effect = Harm.ERROR, Effect.RESULT_CHECKED
    elif fate is Fate.MOVED:
        harm, effect, if_used = Harm.ERROR, Effect.BYTES_MOVED, not uses_x87
    elif fate is Fate.UNSET:
        harm, effect = Harm.ERROR, Effect.RESULT_MOVED if sent else Effect.RESULT_UNSET
        if_used = not uses_x87
    elif _on_x87(sent) != _on_x87(read):
        harm, effect = Harm.ERROR, Effect.RESULT_LEFT_ON_X87
    elif read:
        harm, effect = Harm.WARNING, Effect.RESULT_PARTLY_READ
    else:
        harm, effect = Harm.NOTE, Effect.RESULT_IGNORED
    consequence = moved(sent, read, target, True)._replace(effect=effect, is_result=True)
    return Difference(Aspect.TYPE, caller, callee, harm, consequence, if_result_used=if_used)
