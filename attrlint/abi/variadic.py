"""Judge a call that disagrees with its callee about where `...` begins."""

from collections.abc import Sequence

from attrlint.abi.lowering import Allocator
from attrlint.model.differences import Aspect, Consequence, Difference, Effect, Harm, Place
from attrlint.model.signatures import Signature, Value
from attrlint.targets import Target


def judge_variadic(
    call: Signature, callee: Signature, callee_fixed: int, target: Target
) -> Difference | None:
    """The difference in where the extra arguments start, if any.

    `callee_fixed` counts the call's arguments that fill the callee's fixed parameters.
    """
    call_dots_at = call.fixed if call.variadic else None
    callee_dots_at = callee_fixed if callee.variadic else None
    if call_dots_at == callee_dots_at:
        return None
    harm, effect = _harm(call.params, call_dots_at, callee_dots_at, target)
    return Difference(Aspect.VARIADIC, call, callee, harm, Consequence(effect, target.name))


def _harm(
    args: Sequence[Value], call_dots_at: int | None, callee_dots_at: int | None, target: Target
) -> tuple[Harm, Effect]:
    mode = target.variadic
    if mode == "buffer":
        return Harm.ERROR, Effect.EXTRAS_IN_BUFFER
    if _places(args, call_dots_at, target) != _places(args, callee_dots_at, target):
        return Harm.ERROR, Effect.EXTRAS_MOVED
    if callee_dots_at is not None:
        unannounced = args[callee_dots_at : len(args) if call_dots_at is None else call_dots_at]
        has_floats = any(part.kind in ("float", "vector") for v in unannounced for part in v.parts)
        if mode == "save-area" and call_dots_at is None:
            return Harm.ERROR, Effect.NO_SAVE_AREA
        if has_floats and mode in ("copies-floats", "save-area"):
            return Harm.ERROR, Effect.FLOATS_NOT_COPIED
        if has_floats and mode == "flags-floats" and call_dots_at is None:
            return Harm.ERROR, Effect.FLOATS_NOT_ANNOUNCED
    # A call through C's `int f();` is variadic on some targets and fixed on the others.
    harm = Harm.SPELLING if callee_dots_at is None else Harm.NOTE
    return harm, Effect.EXTRAS_UNMOVED


def _places(args: Sequence[Value], fixed: int | None, target: Target) -> list[Place]:
    allocator = Allocator(target, variadic=fixed is not None)
    places = []
    for index, value in enumerate(args):
        if index == fixed:
            allocator.start_extra_arguments()
        places.append(allocator.place(value))
    return places
