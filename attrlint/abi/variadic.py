"""Judge a call that disagrees with its callee about where `...` begins."""

from collections.abc import Sequence

from attrlint.abi.lowering import Allocator
from attrlint.model.differences import Aspect, Consequence, Difference, Effect, Harm, Place
from attrlint.model.signatures import Signature, Value
from attrlint.targets import Target


def judge_variadic(
    call: Signature, callee: Signature, callee_fixed: int, target: Target
) -> Difference | None:
    """`callee_fixed` counts the call's arguments that fill the callee's fixed parameters."""
    ours = call.fixed if call.variadic else None
    theirs = callee_fixed if callee.variadic else None
    if ours == theirs:
        return None
    harm, effect = _harm(call.params, ours, theirs, target)
    return Difference(Aspect.VARIADIC, call, callee, harm, Consequence(effect, target.name))


def _harm(
    args: Sequence[Value], ours: int | None, theirs: int | None, target: Target
) -> tuple[Harm, Effect]:
    mode = target.variadic
    if mode == "buffer":
        return Harm.ERROR, Effect.EXTRAS_IN_BUFFER
    if _places(args, ours, target) != _places(args, theirs, target):
        return Harm.ERROR, Effect.EXTRAS_MOVED
    if theirs is not None:
        unannounced = args[theirs : len(args) if ours is None else ours]
        has_floats = any(part.kind in ("float", "vector") for v in unannounced for part in v.parts)
        if mode == "save-area" and ours is None:
            return Harm.ERROR, Effect.NO_SAVE_AREA
        if has_floats and mode in ("copies-floats", "save-area"):
            return Harm.ERROR, Effect.FLOATS_NOT_COPIED
        if has_floats and mode == "flags-floats" and ours is None:
            return Harm.ERROR, Effect.FLOATS_NOT_ANNOUNCED
    # A call through C's `int f();` is variadic on some targets and fixed on the others.
    harm = Harm.SPELLING if theirs is None else Harm.NOTE
    return harm, Effect.EXTRAS_UNMOVED


def _places(args: Sequence[Value], fixed: int | None, target: Target) -> list[Place]:
    allocator = Allocator(target, variadic=fixed is not None)
    places = []
    for index, value in enumerate(args):
        if index == fixed:
            allocator.start_extra_arguments()
        places.append(allocator.place(value))
    return places
