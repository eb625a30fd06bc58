"""Which bytes of a signature travel in which named register or stack slot, or behind an address."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from attrlint.abi.lowering import Allocator
from attrlint.abi.returns import hidden_result, result_seats
from attrlint.abi.seats import Seat, range_bytes
from attrlint.model.differences import Consequence, Effect, Place
from attrlint.model.routes import Route
from attrlint.model.signatures import REGISTER_ATTRIBUTES, Signature, Value
from attrlint.targets import Target, with_convention

_UPPER = "upper half of "
_MOST_LISTED = 5


@lru_cache(maxsize=1 << 12)
def routes_of(signature: Signature, target: Target) -> tuple[Route, ...]:
    """The result's and then each parameter's, in the order of their bytes.

    An `sret` parameter's route is that of the object behind it. So is the route of a result that
    LLVM itself returns through a hidden pointer.
    """
    target = for_convention(target, signature.convention)
    allocator = Allocator(target, signature.variadic)
    returned = result_seats(signature.result, target, signature.variadic)
    if returned is None:
        found = routes_for(0, hidden_result(signature.result, target), allocator)
    else:
        found = [route for seat in returned for route in _routes(0, seat, target, is_result=True)]
    for position, value in enumerate(signature.params, 1):
        if signature.variadic and position == signature.fixed + 1:
            allocator.start_extra_arguments()
        found += routes_for(position, value, allocator)
    return tuple(found)


def result_routes(signature: Signature, target: Target) -> list[Route]:
    return [route for route in routes_of(signature, target) if route.position == 0]


def routes_for(position: int, value: Value, allocator: Allocator) -> list[Route]:
    """Those of the allocator's next argument."""
    seats = allocator.seats(value)
    return [route for seat in seats for route in _routes(position, seat, allocator.target, False)]


@lru_cache(maxsize=256)
def for_convention(target: Target, convention: str) -> Target:
    """The facts for a convention. Where the table has none, C's, with its registers numbered."""
    known = ("ccc", *target.default_conventions, *dict(target.conventions))
    if convention in known:
        return with_convention(target, convention)
    return target._replace(
        int_names="", float_names="", vector_names="", int_result_names="", float_result_names=""
    )


def moved(sent: Place, read: Place, target: Target, is_result: bool = False) -> Consequence:
    written, wanted = (place_name(place, target, is_result) for place in (sent, read))
    return Consequence(Effect.MOVED, target.name, written=written, read=wanted)


def place_name(place: Place, target: Target, is_result: bool = False) -> str:
    """Such as `in rdi and rsi`."""
    names = []
    for space, start, end in place:
        if space.endswith("stack"):
            names.append(f"stack bytes {target.stack_start + start}-{target.stack_start + end - 1}")
        else:
            prefix = f"the {_UPPER}" if space.startswith(_UPPER) else ""
            named = _registers(space.removeprefix(_UPPER), start, end, target, is_result)
            names += [prefix + name for name in named]
    return f"in {listed(names)}" if names else "nowhere"


def listed(names: Sequence[str]) -> str:
    """As a sentence has them, without the middle of a long list."""
    shown = [*names[:2], "...", *names[-2:]] if len(names) > _MOST_LISTED else names
    return " and ".join(filter(None, (", ".join(shown[:-1]), *shown[-1:])))


def _routes(position: int, seat: Seat, target: Target, is_result: bool) -> Iterator[Route]:
    done, skip = 0, seat.skip
    for register, bank, address, room in _cells(seat, target, is_result):
        size = min(room - skip, seat.size - done)
        at = address + skip if bank == "stack" else skip
        route = Route(
            position, seat.part, seat.start + done, size, register, at,
            converted=seat.size if seat.converts else 0, bank=bank, address=address + skip,
        )  # fmt: skip
        if seat.behind is not None:
            yield route.followed(seat.size)._replace(address=seat.behind)
            return
        if size > 0:
            yield route
            done += size
        skip = max(skip - room, 0)


def _cells(seat: Seat, target: Target, is_result: bool) -> Iterator[tuple[str, str, int, int]]:
    """Each register or stretch of stack in order, with its bank, its address there and its size."""
    for space, start, end in seat.ranges:
        room = range_bytes((space, start, end), target)
        if space.endswith("stack"):
            yield "stack", "stack", target.stack_start + start, room
            continue
        names = _registers(space.removeprefix(_UPPER), start, end, target, is_result)
        size = room // len(names)
        for index, name in enumerate(names):
            if space == "float" and target.float_format == "overlaid":
                yield name, space, 4 * start + index * size, size
            else:
                yield name, name, 0, size


def _registers(space: str, start: int, end: int, target: Target, is_result: bool) -> list[str]:
    if space.startswith("slot:"):
        return [
            f"slot {number + 1} ({space.removeprefix('slot:')})" for number in range(start, end)
        ]
    if space == "sret" or (space in REGISTER_ATTRIBUTES and space != "inreg"):
        named = dict(entry.split("=") for entry in target.dedicated_names.split())
        return [named.get(space, f"the place reserved for `{space}`")]
    if space == "x87":
        return [f"st{number}" for number in range(start, end)]
    if space == "float" and target.float_format == "overlaid":
        letter, width = {1: ("s", 1), 2: ("d", 2)}.get(end - start, ("q", 4))
        if start % width or (end - start) % width:
            letter, width = "s", 1
        return [f"{letter}{number // width}" for number in range(start, end, width)]
    names = {
        "integer": (is_result and target.int_result_names) or target.int_names,
        "float": (is_result and target.float_result_names) or target.float_names,
        "vector": target.vector_names,
        "inreg": target.inreg_names,
    }[space].split()
    return [
        names[number] if number < len(names) else f"{space} register {number + 1}"
        for number in range(start, end)
    ]
