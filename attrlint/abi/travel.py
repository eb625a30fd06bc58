"""For each part of a call's values, where the call has it and where the callee does."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise

from attrlint.abi.grouping import Group, Whole
from attrlint.abi.images import Fate, Image, Run, Side, clipped, image_of, meet
from attrlint.abi.routes import listed, routes_of
from attrlint.model.differences import Leg
from attrlint.model.routes import Route
from attrlint.model.signatures import Signature
from attrlint.targets import Target

# A value with more parts is shown whole.
_MOST_PARTS = 8
# Of a longer table, only what goes wrong is kept.
_MOST_LEGS = 32

_Routes = dict[int, list[Route]]


def legs_of(
    call: Signature, callee: Signature, result: Group, groups: Iterable[Group], target: Target
) -> tuple[Leg, ...]:
    """Here each side follows its own allocation, as it does when the call runs."""
    sent, read = _by_position(call, target), _by_position(callee, target)
    legs = list(_legs(result, sent, read, target, True))
    legs += (leg for group in groups for leg in _legs(group, sent, read, target, False))
    if len(legs) > _MOST_LEGS:
        legs = [leg for leg in legs if not leg.is_right][:_MOST_LEGS]
    return tuple(legs)


def _by_position(signature: Signature, target: Target) -> _Routes:
    routes = groupby(routes_of(signature, target), lambda route: route.position)
    return {position: list(own) for position, own in routes}


def _side(whole: Whole, routes: _Routes) -> Side:
    own = [route for slot in whole.slots for route in routes.get(slot.position, ())]
    return Side(whole.slots, own, whole.source)


def _legs(
    group: Group, sent: _Routes, read: _Routes, target: Target, is_result: bool
) -> Iterator[Leg]:
    caller, callee = _side(group.sent, sent), _side(group.read, read)
    if not callee.slots:
        return
    called: Image = ()
    if not caller.slots:
        defined, is_right = image_of(callee, target), is_result
    elif is_result:
        fate, defined, called, _ = meet(callee, caller, target)
        is_right = fate <= Fate.PARTLY_READ
    else:
        fate, called, defined, _ = meet(caller, callee, target)
        is_right = fate <= Fate.PARTLY_READ
    source, position = group.source, 0 if is_result else callee.slots[0].position
    name = source.name if source else ""
    number = group.read.number or group.sent.number or (*caller.slots, *callee.slots)[0].position
    leg = Leg(0 if is_result else number, position, name, "", "", "", is_right)
    if group.is_scalar:
        # A number is the same whatever its width, so only the register counts.
        places = [_where(image, ()) for image in (called, defined)]
        is_right = _starts(called, target) == _starts(defined, target)
        yield leg._replace(sent=places[0], read=places[1], is_right=is_right)
        return
    parts = _parts(group, called, defined)
    if is_right or not 0 < len(parts) <= _MOST_PARTS or not caller.slots:
        yield leg._replace(sent=_where(called, ()), read=_where(defined, ()))
        return
    for path, start, end in parts:
        here, there = (list(clipped(image, start, end)) for image in (called, defined))
        yield leg._replace(
            path=path,
            sent=_where(here, called, group),
            read=_where(there, defined, group),
            is_right=_is_same(here, there),
        )


def _starts(image: Image, target: Target) -> list[tuple[str, int]]:
    """The first register or stack slot."""
    routes = (run.route for run in image[:1])
    return [(r.register, r.at // target.word if r.register == "stack" else 0) for r in routes]


def _is_same(here: Sequence[Run], there: Sequence[Run]) -> bool:
    sizes = {sum(run.route.size for run in runs) for runs in (here, there)}
    return len(sizes) == 1 and {run.spot for run in here} == {run.spot for run in there}


def _parts(group: Group, called: Image, defined: Image) -> list[tuple[str, int, int]]:
    """The fields; without a source, the stretches that neither side splits."""
    if source := group.source:
        firsts = {field.offset: field for field in sorted(source.fields, key=lambda f: f.size)}
        fields = (firsts[offset] for offset in sorted(firsts))
        return [(field.path, field.offset, field.offset + field.size) for field in fields]
    cuts = sorted({cut for run in (*called, *defined) for cut in (run.offset, run.end)})
    stretches = [cut for cut in pairwise(cuts) if any(clipped(defined, *cut))]
    return [
        (f", {_bytes(start, end - start)}" if len(stretches) > 1 else "", start, end)
        for start, end in stretches
    ]


def _where(runs: Sequence[Run], whole: Image, group: Group | None = None) -> str:
    """With the bytes of a register that holds more of the `whole` value than these runs."""
    names: list[str] = []
    for run in runs:
        route = run.route
        if route.is_behind:
            names.append(f"behind {route.name}")
        elif route.register == "stack":
            if not any(name.startswith("stack") for name in names):
                names.append(route.name)
        elif group and len(runs) == 1 and _is_shared(run, whole, group):
            names.append(f"{route.name}, {_bytes(route.at, route.size)}")
        else:
            names.append(route.name)
    return listed(list(dict.fromkeys(names))) or "nowhere"


def _is_shared(run: Run, whole: Image, group: Group) -> bool:
    held = tuple(other for other in whole if other.route.register == run.route.register)
    if group.source is None:
        return sum(other.route.size for other in held) > run.route.size
    others = (field for field in group.source.fields if field.offset != run.offset)
    return bool(run.route.at) or any(
        any(clipped(held, field.offset, field.offset + field.size)) for field in others
    )


def _bytes(first: int, count: int) -> str:
    return f"byte {first}" if count == 1 else f"bytes {first}-{first + count - 1}"
