"""How a header's functions are declared in IR, and where their values travel."""

from collections.abc import Sequence
from typing import NamedTuple

from attrlint.model.findings import Location
from attrlint.model.prototypes import Field, Passing
from attrlint.support.errors import InputError


class IrValue(NamedTuple):
    """A parameter or the result of an IR declaration."""

    type: str
    # Such as `signext`, or `byval([24 x i8])` and `align 8`.
    attributes: tuple[str, ...]


class Stretch(NamedTuple):
    """Some bytes of a C value, and the register or the part of the stack that carries them."""

    offset: int
    size: int
    # As the target's manual names it, or "stack".
    register: str
    # The first byte in the register, as it would lie in memory; or from the stack pointer.
    at: int
    # What is there is the address of the bytes.
    is_address: bool


class LoweredPiece(NamedTuple):
    """One scalar of an IR value: a load of `type` from `offset`, or the C value's address."""

    # In the IR declaration: 0 is the result, and parameters count from 1.
    parameter: int
    # For `insertvalue` and `extractvalue`; empty unless the IR value is an aggregate.
    indices: tuple[int, ...]
    type: str
    offset: int
    # The bytes of the C value that it holds, which may be fewer than its type has.
    size: int
    # Empty on a target that no table describes.
    travels: tuple[Stretch, ...]


class LoweredValue(NamedTuple):
    """A parameter or the result of a C function."""

    # Empty for the result, and where the header gives none.
    name: str
    type: str
    size: int
    align: int
    passing: Passing
    fields: tuple[Field, ...]
    pieces: tuple[LoweredPiece, ...]


class LoweredFunction(NamedTuple):
    name: str
    symbol: str
    # The triple, as it was asked for.
    target: str
    # In C, and where the header has it.
    prototype: str
    location: Location
    # In IR, whole and then in its parts.
    declaration: str
    convention: str
    ir_result: IrValue
    ir_parameters: tuple[IrValue, ...]
    variadic: bool
    result: LoweredValue
    parameters: tuple[LoweredValue, ...]
    # For each parameter that points to a function, what to define. It has the parameter's name.
    callbacks: tuple["LoweredFunction", ...] = ()


class LoweredTarget(NamedTuple):
    """What clang made of a triple."""

    # As it was asked for, and as clang writes it.
    target: str
    triple: str
    data_layout: str
    # The `target-abi` module flag; empty on most targets.
    abi: str
    compiler: str


class LeftOut(NamedTuple):
    """A function of the headers that has no declaration in IR."""

    name: str
    target: str
    reason: str


class LowerResult(NamedTuple):
    """The functions come target by target, in the order of their names as given, or as declared."""

    functions: Sequence[LoweredFunction] = ()
    targets: Sequence[LoweredTarget] = ()
    errors: Sequence[InputError] = ()
    skipped: Sequence[LeftOut] = ()
    # All that clang read.
    files: Sequence[str] = ()

    def exit_status(self) -> int:
        return 2 if self.errors else 0
