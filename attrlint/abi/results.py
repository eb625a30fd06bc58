"""Judge what a callee returns against what its caller expects."""

from attrlint.abi.lowering import covers, result_place
from attrlint.abi.parameters import judge_register
from attrlint.abi.scalars import judge_scalars
from attrlint.model.differences import Aspect, Consequence, Difference, Effect, Harm, Place
from attrlint.model.signatures import Value
from attrlint.targets import Target


def judge_result(caller: Value, callee: Value, target: Target) -> Difference | None:
    """Both results must fit in registers."""
    read, sent = (result_place(value, target) or () for value in (caller, callee))
    found: Difference | None
    if caller.parts == callee.parts and "inreg" in caller.attrs ^ callee.attrs:
        found = judge_register("inreg", caller, callee, sent, read, target)
        if found.harm == Harm.SPELLING:
            found = judge_scalars(caller, callee, target, is_result=True) or found
    elif read == sent:
        found = judge_scalars(caller, callee, target, is_result=True)
    else:
        found = _judge_places(caller, callee, sent, read, target)
    return found and found._replace(position=0, callee_position=0)


def _judge_places(
    caller: Value, callee: Value, sent: Place, read: Place, target: Target
) -> Difference:
    uses_x87 = any(each[0] == "x87" for each in sent + read)
    if_used = False
    if target.slots:
        harm, effect = Harm.ERROR, Effect.RESULT_CHECKED
    elif not covers(sent, read) or (read and (caller.size or 0) >= (callee.size or 0)):
        harm, effect = Harm.ERROR, Effect.RESULT_MOVED if sent else Effect.RESULT_UNSET
        if_used = not uses_x87
    elif uses_x87:
        harm, effect = Harm.ERROR, Effect.RESULT_LEFT_ON_X87
    elif read:
        harm, effect = Harm.WARNING, Effect.RESULT_PARTLY_READ
    else:
        harm, effect = Harm.NOTE, Effect.RESULT_IGNORED
    consequence = Consequence(effect, target.name, written=sent, read=read, is_result=True)
    return Difference(Aspect.TYPE, caller, callee, harm, consequence, if_result_used=if_used)
