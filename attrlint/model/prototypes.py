"""Which bytes of a source function's values each part of its IR signature holds."""

from typing import Literal, NamedTuple

# direct: the pieces hold the bytes. byval: an IR pointer whose object LLVM copies. indirect: the
# address of a copy that the caller makes and the callee may write. sret: the address at which the
# callee puts its result. ignored: nothing travels.
Passing = Literal["direct", "byval", "indirect", "sret", "ignored"]


class Field(NamedTuple):
    """A scalar within a value. Bytes that no field covers are padding; a union's fields overlap."""

    # What follows the value's name, such as `.x` or `.m[1]`; empty for the value itself.
    path: str
    # In bytes. A bit-field takes every byte that it touches.
    offset: int
    size: int
    # A block is an array or a record with too many scalars to list.
    kind: Literal["int", "ptr", "float", "bits", "block"]


class Piece(NamedTuple):
    """One scalar of an IR value. It is what a load of its type from `offset` would give.

    A scalar that is wider than `size` has spare bytes at the end of its image in memory, and so
    in its upper bits on a little-endian target and in its lower bits on a big-endian one.
    """

    # In the IR signature: 0 is the result, and parameters count from 1.
    position: int
    # The index in that value's `parts`.
    part: int
    offset: int
    size: int


class SourceValue(NamedTuple):
    """A parameter or the result, as the source has it and as IR passes it."""

    # Empty for the result, and where the source gives none.
    name: str
    # As the source spells it.
    type: str
    size: int
    align: int
    # A struct, a union, a vector or a complex number.
    is_aggregate: bool
    fields: tuple[Field, ...]
    passing: Passing
    # Where an address is passed, the one piece is that IR pointer and spans the whole value.
    pieces: tuple[Piece, ...]


class Prototype(NamedTuple):
    """An IR parameter that no piece names is padding, which only uses up a register."""

    result: SourceValue
    params: tuple[SourceValue, ...]
