"""Signatures that stand alone, with types resolved and sized, and what their attributes promise.

They can leave their module, so links, snapshots and C prototypes all use them.
"""

from typing import Literal, NamedTuple

from attrlint.model.prototypes import Prototype

# Attributes that pass an object in memory, and so carry its type.
MEMORY_ATTRIBUTES = ("byval", "byref", "inalloca", "preallocated", "sret")
EXTENSIONS = ("signext", "zeroext")
REGISTER_ATTRIBUTES = ("inreg", "nest", "swiftself", "swifterror", "swiftasync")
ABI_ATTRIBUTES = frozenset((*EXTENSIONS, *MEMORY_ATTRIBUTES, *REGISTER_ATTRIBUTES))
# `noundef` moves nothing, but says that the receiver relies on every bit.
KEPT_ATTRIBUTES = ABI_ATTRIBUTES | {"noundef", "noext"}


class Scalar(NamedTuple):
    # A block stands for an aggregate with too many members to list.
    kind: Literal["int", "ptr", "float", "vector", "block", "other"]
    bits: int

    @property
    def size(self) -> int:
        """The bytes that a store of it writes."""
        return (self.bits + 7) // 8


def natural_offsets(parts: tuple[Scalar, ...]) -> tuple[int, ...]:
    """Where scalars lie if each is aligned to its own size, rounded up to a power of two."""
    offsets, end = [], 0
    for part in parts:
        room = 1 << max(part.size - 1, 0).bit_length()
        offsets.append(end + -end % room)
        end = offsets[-1] + room
    return tuple(offsets)


class Pointee(NamedTuple):
    """The object behind `byval` or one of its kin."""

    type: str
    size: int | None
    # As written, else the type's own.
    align: int
    natural_align: int
    is_array: bool


class Value(NamedTuple):
    """A parameter or a result."""

    type: str
    parts: tuple[Scalar, ...] = ()
    aggregate: Literal["", "struct", "array"] = ""
    # In bytes.
    size: int | None = None
    attrs: frozenset[str] = frozenset()
    pointee: Pointee | None = None
    # The byte at which each part starts, unless that is what `natural_offsets` gives.
    offsets: tuple[int, ...] = ()
    # From `alignstack` on an aggregate; 0 without it.
    stack_align: int = 0

    @property
    def part_offsets(self) -> tuple[int, ...]:
        return self.offsets or natural_offsets(self.parts)

    @property
    def extension(self) -> str:
        """With both attributes, LLVM sign-extends."""
        return next((name for name in EXTENSIONS if name in self.attrs), "")

    @property
    def memory(self) -> str:
        """`byval` or one of its kin, `sret` aside."""
        return next((name for name in MEMORY_ATTRIBUTES[:-1] if name in self.attrs), "")

    @property
    def lone(self) -> Scalar | None:
        """The scalar, unless this is an aggregate or void."""
        return self.parts[0] if self.parts and not self.aggregate else None


class Signature(NamedTuple):
    convention: str
    result: Value
    params: tuple[Value, ...]
    # How many parameters come before the `...`.
    fixed: int
    variadic: bool
    # The width of x86 vector registers in the function, where known and relevant.
    vector_bits: int = 0
    # Whether MemorySanitizer instruments the function.
    sanitized: bool = False
    # If so, the positions of the parameters without `noundef` whose shadow it never reads.
    unused: tuple[int, ...] = ()
    # What the values hold, where a header or debug info tells.
    prototype: Prototype | None = None

    @property
    def in_ir(self) -> "Signature":
        """Without what only the source tells."""
        return self._replace(prototype=None) if self.prototype else self

    @property
    def is_unprototyped(self) -> bool:
        """C's `int f();`, which says nothing about the parameters."""
        return self.variadic and all("sret" in param.attrs for param in self.params)

    @property
    def widest_vector(self) -> int:
        parts = [part for value in (self.result, *self.params) for part in value.parts]
        return max((part.bits for part in parts if part.kind == "vector"), default=0)


MemoryLimit = Literal["writes-no-argument", "reads-no-argument", "writes-no-global"]


class Promises(NamedTuple):
    """Positions count from 1."""

    # Each position that is `dereferenceable`, with its bytes.
    extents: tuple[tuple[int, int], ...] = ()
    unwritten: frozenset[int] = frozenset()
    unread: frozenset[int] = frozenset()
    uncaptured: frozenset[int] = frozenset()
    # The parameter that is `returned`, or 0.
    returned: int = 0
    # The result is `noalias`.
    is_fresh: bool = False
    limits: frozenset[MemoryLimit] = frozenset()

    def beyond(self, other: "Promises") -> "Promises":
        """What these promise of a body and the others do not. Extents bind the caller instead."""
        return Promises(
            (),
            self.unwritten - other.unwritten,
            self.unread - other.unread,
            self.uncaptured - other.uncaptured,
            self.returned if self.returned != other.returned else 0,
            self.is_fresh and not other.is_fresh,
            self.limits - other.limits,
        )


NO_PROMISES = Promises()
