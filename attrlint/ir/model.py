"""The immutable pieces of a module: types, parameters, signatures and the sites that hold them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import repeat
from threading import Lock
from typing import Literal, NamedTuple, TypeVar
from weakref import WeakValueDictionary

from attrlint.model.signatures import MEMORY_ATTRIBUTES

TypeKind = Literal[
    "void", "int", "float", "ptr", "struct", "array", "vector", "named", "function", "other"
]

Record = TypeVar("Record", bound=tuple[object, ...])

LOCAL_LINKAGES = frozenset({"internal", "private"})
# With these, a variable's definition is elsewhere, or another may take its place.
REPLACEABLE_LINKAGES = ("weak", "linkonce", "common", "extern_weak", "external")


class Type(NamedTuple):
    """A type as written. Named types stay symbolic; a module's `TypeTable` resolves them."""

    kind: TypeKind
    text: str
    # Bits of an integer or float, length of an array or vector, or a pointer's address space.
    number: int = 0
    # Fields, the element, a typed pointer's pointee, or a function's result and parameters.
    members: tuple[Type, ...] = ()
    # A packed struct, a scalable vector or a variadic function.
    flagged: bool = False

    @property
    def is_scalable(self) -> bool:
        return self.kind == "vector" and self.flagged

    @property
    def is_target_type(self) -> bool:
        return self.kind == "other" and self.text.startswith("target(")


VOID = Type("void", "void")


class Attribute(NamedTuple):
    """`signext`, `align 8` or `byval(T)`. A string attribute's name keeps its quotes."""

    name: str
    value: Type | int | str | None = None


class Param(NamedTuple):
    """A parameter, an argument or a result."""

    type: Type
    attrs: tuple[Attribute, ...] = ()
    names: frozenset[str] = frozenset()

    def number(self, name: str) -> int | None:
        """The operand of an attribute such as `align` or `dereferenceable`."""
        return next(
            (
                attr.value
                for attr in self.attrs
                if attr.name == name and isinstance(attr.value, int)
            ),
            None,
        )

    @property
    def pointee(self) -> Type | None:
        """The object that `byval` or one of its kin passes."""
        for name, value in self.attrs:
            if name in MEMORY_ATTRIBUTES:
                if isinstance(value, Type):
                    return value
                if self.type.kind == "ptr" and self.type.members:
                    return self.type.members[0]
        return None


def make_param(of_type: Type, attrs: list[Attribute]) -> Param:
    return Param(of_type, tuple(attrs), frozenset([attr.name for attr in attrs]))


class Shape:
    """A signature without names or operands. Equal ones are shared, so it is a cheap memo key."""

    __slots__ = (
        "__weakref__", "_type", "convention", "fixed", "kinds", "names", "params", "result",
        "variadic",
    )  # fmt: skip

    def __init__(
        self, convention: str, result: Param, params: tuple[Param, ...], fixed: int, variadic: bool
    ) -> None:
        self.convention = convention
        self.result = result
        self.params = params
        # How many parameters the function type lists; a variadic call may pass more.
        self.fixed = fixed
        self.variadic = variadic
        # Every attribute name on the parameters and the result.
        self.names = result.names.union(*[param.names for param in params])
        # The kinds of their types.
        self.kinds = {result.type.kind, *[param.type.kind for param in params]}
        self._type = variadic, result.type.text, *[param.type.text for param in params[:fixed]]

    def at(self, position: int) -> Param:
        """The result at 0, parameters from 1."""
        return self.params[position - 1] if position else self.result

    def positions(self) -> Iterator[tuple[int, Param]]:
        return enumerate((self.result, *self.params))

    def params_with(self, callee: Shape | None) -> tuple[Param, ...]:
        """A call's arguments, with the promises that a callee of its type adds to them."""
        return self.params if callee is None or callee is self else _merged_params(self, callee)

    def same_type(self, other: Shape) -> bool:
        """Whether LLVM sees one function type in both, attributes aside."""
        return self._type == other._type


@lru_cache(maxsize=1 << 16)
def _merged_params(call: Shape, callee: Shape) -> tuple[Param, ...]:
    declared = callee.params if call.same_type(callee) else ()
    merged = (
        Param(argument.type, argument.attrs + parameter.attrs, argument.names | parameter.names)
        for argument, parameter in zip(call.params, declared, strict=False)
    )
    return (*merged, *call.params[len(declared) :])


_live_shapes: WeakValueDictionary[tuple[object, ...], Shape] = WeakValueDictionary()
_shapes_lock = Lock()


@lru_cache(maxsize=1 << 16)
def shared_shape(
    convention: str, result: Param, params: tuple[Param, ...], fixed: int, variadic: bool
) -> Shape:
    """The one object for these parts, in every thread and for as long as anything holds it."""
    parts = convention, result, params, fixed, variadic
    with _shapes_lock:
        return _live_shapes.setdefault(parts, Shape(*parts))


def records(kind: type[Record], rows: Iterable[tuple[object, ...]]) -> list[Record]:
    """Named tuples from rows with every field, in a third of the time that their class takes."""
    return list(map(tuple.__new__, repeat(kind), rows))


def is_intrinsic(name: str | None) -> bool:
    return name is not None and name.startswith("llvm.")


class Function(NamedTuple):
    """A declaration or definition. `offset` is that of its keyword."""

    name: str
    shape: Shape
    offset: int
    linkage: str
    is_definition: bool
    # The group that holds all its function attributes, such as `#3`; empty if it has none, and
    # None if only a parse of the header can tell.
    attribute_group: str | None = None


class Call(NamedTuple):
    """A `call`, `invoke` or `callbr`. `callee` is the global as written, if there is one."""

    callee: str | None
    shape: Shape
    offset: int

    @property
    def is_intrinsic(self) -> bool:
        return is_intrinsic(self.callee)


class CallGroup(NamedTuple):
    """Every call in a module with one callee and one shape."""

    callee: str | None
    shape: Shape
    offsets: list[int]

    @property
    def is_intrinsic(self) -> bool:
        return is_intrinsic(self.callee)

    def calls(self) -> Iterator[Call]:
        return (Call(self.callee, self.shape, offset) for offset in self.offsets)


class Alias(NamedTuple):
    """Another name for a global. `target` is None for an offset into an object."""

    name: str
    target: str | None
    linkage: str
    offset: int


Site = Function | Call


class Span(NamedTuple):
    start: int
    end: int


class Detail(NamedTuple):
    """What a shape leaves out, read again from the text for the few sites that need it."""

    # For the result, then each parameter: its start, the end of its type, and its end.
    extents: list[tuple[int, int, int]]
    # One for each parameter: a call's operand, or a definition's `%name` (empty if unnamed).
    operands: tuple[str, ...]
    # The function's name or the called operand, with its sigil.
    callee: str
    callee_span: Span
    # Empty, at the place where one would go, when no convention is written.
    convention_span: Span
    # Just past the parenthesis that closes the parameters.
    end: int

    def span(self, position: int | None) -> Span:
        """The span of the result (0) or a parameter; else the name's."""
        if position is None or position >= len(self.extents):
            return self.callee_span
        start, _, end = self.extents[position]
        return Span(start, end)

    def type_end(self, position: int) -> int:
        return self.extents[position][1]


class Operand(NamedTuple):
    type: Type
    # `%local`, `@global` or the text of a constant.
    value: str


class Instruction(NamedTuple):
    opcode: str
    # `%name`, or empty if the result has none.
    name: str
    # That of the opcode.
    offset: int
    # In the order written. A call's are its arguments, then its bundles' operands.
    operands: tuple[Operand, ...]
    # Types that stand alone: what is loaded, allocated, indexed or cast to.
    types: tuple[Type, ...]
    # Bare words such as `volatile`, `inbounds`, `acquire` and `tail`.
    flags: frozenset[str]
    # A terminator's successors, or the blocks that a phi's operands come from.
    labels: tuple[str, ...]
    # The `!dbg` attachment, or empty.
    debug: str
    call: Call | None = None
    # The called operand.
    callee: str = ""

    @property
    def is_assembly(self) -> bool:
        return self.callee.startswith("asm")


class Block(NamedTuple):
    # `%label`, or its number if none is written.
    label: str
    instructions: list[Instruction]


class Variable(NamedTuple):
    """A global variable."""

    name: str
    name_span: Span
    # Where its type starts; the initialiser, if there is one, follows.
    type_offset: int
    type: Type
    # Empty for an ordinary definition, since `external` marks a declaration.
    linkage: str
    is_constant: bool
    address_space: int
    is_thread_local: bool
    is_hidden: bool
    # A loader may put something else in it, even if it is constant.
    is_externally_initialised: bool

    @property
    def has_initialiser(self) -> bool:
        return self.linkage not in ("external", "extern_weak")


class IFunc(NamedTuple):
    """A function that the loader picks."""

    name: str
    linkage: str
    is_hidden: bool
