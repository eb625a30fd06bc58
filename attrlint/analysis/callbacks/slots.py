"""The places where an address can be kept, and how a module moves addresses among them."""

from typing import Literal, NamedTuple

from attrlint.model.signatures import Promises, Signature

Kind = Literal[
    # A field of every struct of one type, and some bytes of one global, local or heap object.
    "field", "memory",
    # Of a named function. A value is one pointer in its body, through which memory is reached.
    "parameter", "result", "value",
    # Relative to what `base` holds: the memory behind it, and a call's argument and result.
    "behind", "argument", "returned",
    # The address of `base`, which flows as a function's does and so leads to tables and objects.
    "address",
    # Where an address comes from, or goes to, that is not followed.
    "unknown",
]  # fmt: skip

Direction = Literal["sources", "uses", "objects"]


class Slot(NamedTuple):
    """Whatever is put in a slot anywhere in the program may be what is taken from it."""

    kind: Kind
    name: str = ""
    # The name means nothing outside its module.
    is_local: bool = False
    # A parameter's or an argument's, from 1.
    position: int = 0
    # In bytes, plus an unknown multiple of `stride` unless that is 0.
    offset: int = 0
    stride: int = 0
    base: "Slot | None" = None
    # It is in a union, so a tag that is kept elsewhere says what it holds.
    is_in_union: bool = False

    def whole(self) -> "Slot":
        """The object or field that it is a part of, which is searched all at once."""
        return Slot(self.kind, self.name, self.is_local) if self.kind in CELLS else self


CELLS = ("field", "memory")
# These two are apart, since what is lost sight of in one place does not turn up in another.
UNKNOWN = Slot("unknown", "source")
LOST = Slot("unknown", "destination")


class Search(NamedTuple):
    """A question to one module about a whole slot.

    `sources`: what is put in it. `uses`: where its contents go. `objects`: for a field, which
    objects it is read from.
    """

    slot: Slot
    of: Direction


class Move(NamedTuple):
    source: Slot
    destination: Slot


class Callback(NamedTuple):
    """One place where the program takes a function's address, and the slots that it is put in."""

    symbol: str
    is_local: bool
    into: tuple[Slot, ...]
    # The calls that it reaches may not be meant for it: it is in a C++ vtable, where a cast of the
    # object decides, or it is one of several from which the code picks, and also called directly.
    is_doubtful: bool = False


class IndirectCall(NamedTuple):
    """Calls that look alike, of what some slots hold."""

    through: tuple[Slot, ...]
    signature: Signature
    is_result_used: bool
    promises: Promises
    # The callees that the module's own check has found and compared already.
    proved: frozenset[str] = frozenset()


class Moves(NamedTuple):
    """What some searches found in one module."""

    moves: tuple[Move, ...]
    searches: tuple[Search, ...]


class Pointers(NamedTuple):
    """What a module does with the addresses of functions, as far as it can tell by itself."""

    callbacks: tuple[Callback, ...]
    # Each with how many there are.
    calls: dict[IndirectCall, int]
    found: Moves
    # Those of the callbacks that no other module can see.
    local_functions: dict[str, tuple[Signature, Promises]]
    # The names of its structs, between newlines.
    structs: str


def next_search(slot: Slot, of: Direction) -> Search | None:
    """What goes on from a slot. One that is relative to another needs that one's sources."""
    if slot.kind == "address" and slot.base and "\n" in slot.base.name:
        # What a function's own object holds is best found out while its module is at hand.
        return Search(slot.base.whole(), "sources")
    if slot.kind in ("address", "unknown") or slot.is_in_union:
        return None
    return Search(slot.base, "sources") if slot.base else Search(slot.whole(), of)
