"""One way in which a call and its callee disagree, and what that does. It is data, worded last."""

from enum import Enum, IntEnum, auto
from typing import NamedTuple

from attrlint.model.prototypes import Prototype
from attrlint.model.signatures import Signature, Value

# A space such as "integer" or "stack", and a range of registers or bytes in it.
Range = tuple[str, int, int]
Place = tuple[Range, ...]


class Effect(Enum):
    # -- Conventions --
    OTHER_REGISTERS = auto()
    BECOMES_UNREACHABLE = auto()
    UNREACHABLE_UNDER_LTO = auto()
    NEVER_RETURNS = auto()

    # -- The list of parameters --
    PARAMETER_UNSET = auto()
    REGISTER_UNSET = auto()
    SIGNATURE_CHECKED = auto()
    POPS_TOO_FEW = auto()
    EXTRA_IGNORED = auto()
    SHIFTED = auto()
    MAYBE_SHIFTED = auto()
    MAYBE_IN_PIECES = auto()
    EXTRAS_IN_BUFFER = auto()
    EXTRAS_MOVED = auto()
    NO_SAVE_AREA = auto()
    FLOATS_NOT_COPIED = auto()
    FLOATS_NOT_ANNOUNCED = auto()
    EXTRAS_UNMOVED = auto()

    # -- Where one value travels --
    MOVED = auto()
    BYTES_MOVED = auto()
    UNMOVED = auto()
    OTHER_FLOAT_REGISTER = auto()
    FLOAT_SHIFTED = auto()
    ARGUMENT_PARTLY_READ = auto()
    TAKEN_FOR_ADDRESS = auto()
    VECTOR_SPLIT = auto()

    # -- Widths and extension --
    UPPER_BITS_TRUSTED = auto()
    UPPER_BITS_UNREAD = auto()
    EXTENSION_IGNORED = auto()
    EXTENDED_ANYWAY = auto()
    EXTENDED_IF_OPTIMISED = auto()
    OTHER_FLOAT_FORMAT = auto()
    SAME_BITS = auto()
    STRUCT_IN_FLOAT = auto()
    WIDENED_BY_ATTRIBUTE = auto()
    BITS_UNSET = auto()
    ZERO_FILLED = auto()
    NEVER_TRUNCATED = auto()
    LOW_BITS_READ = auto()
    ADDRESS_CUT = auto()
    ONLY_TRUNCATED = auto()
    EXTENDED_BY_RANGE = auto()

    # -- Results --
    RESULT_CHECKED = auto()
    RESULT_MOVED = auto()
    RESULT_UNSET = auto()
    RESULT_LEFT_ON_X87 = auto()
    RESULT_PARTLY_READ = auto()
    RESULT_IGNORED = auto()
    RESULT_UNUSED = auto()
    BUFFER_UNFILLED = auto()
    BUFFER_UNSET = auto()
    BUFFER_POPPED = auto()
    BUFFER_NOT_RETURNED = auto()
    BUFFER_IS_POINTER = auto()
    BUFFER_SIZE_ENCODED = auto()
    BUFFER_OVERRUN = auto()
    BUFFER_PARTLY_FILLED = auto()

    # -- Objects in memory --
    BYTES_OR_ADDRESS = auto()
    NOBODY_COPIES = auto()
    BOTH_PASS_ADDRESS = auto()
    NEVER_COPIED = auto()
    COPIED_PAST_FRAME = auto()
    OBJECT_OVERREAD = auto()
    OBJECT_SIZE_CHECKED = auto()
    LATER_ARGUMENTS_MOVED = auto()
    OBJECT_PARTLY_READ = auto()
    ARRAY_UNALIGNED = auto()
    ALIGNMENT_CHECKED = auto()
    ALIGNED_BY_LUCK = auto()
    UNDERALIGNED = auto()
    ALIGNMENT_UNUSED = auto()

    # -- MemorySanitizer --
    SHADOW_MOVED = auto()
    SHADOW_STALE = auto()

    # -- Attributes that a call inherits from its callee --
    INHERITED_BY_LIBCALL = auto()
    INHERITED_BY_DESIGN = auto()

    # -- Attributes that only the call has --
    DECLARED_BARE = auto()


class Consequence(NamedTuple):
    """An effect, with the particulars that it involves."""

    effect: Effect
    # The name of the target, if the effect depends on it.
    target: str = ""
    attribute: str = ""
    type: str = ""
    # Bits, bytes or a parameter's position, and the whole that they are a part of.
    amount: int = 0
    total: int = 0
    # Where the sender puts a value, and where the receiver looks for it.
    written: str = ""
    read: str = ""
    # The callee is the sender.
    is_result: bool = False
    # The real target is unknown, and `target` is one where the harm is greatest.
    is_example: bool = False


class Harm(IntEnum):
    # Front ends legitimately differ on it, so it is worth a note only within one module.
    SPELLING = 0
    NOTE = 1
    WARNING = 2
    ERROR = 3


class Aspect(Enum):
    """What the two sides disagree on."""

    # Each side is a `Signature`.
    CONVENTION = auto()
    COUNT = auto()
    VARIADIC = auto()
    ABSENT_REGISTER = auto()
    VECTOR_REGISTERS = auto()
    # Each side is a `Value`.
    TYPE = auto()
    EXTENSION = auto()
    REGISTER = auto()
    OBJECT = auto()
    ALIGNMENT = auto()
    SRET = auto()
    HIDDEN_RESULT = auto()
    OBJECT_SHADOW = auto()
    EAGER_SHADOW = auto()


class Circumstance(Enum):
    """How the two sides came to be compared, where that changes the explanation."""

    NONE = auto()
    # The callee has the attribute, but such a call does not inherit it.
    THROUGH_ALIAS = auto()
    THROUGH_POINTER = auto()
    OTHER_FUNCTION_TYPE = auto()
    # The call as written differs, and LLVM mends it from the callee.
    INHERITED = auto()
    # Both sides are declarations, so neither is known to be right.
    UNDEFINED = auto()
    # Against a header: the caller's side is only a declaration, or it is the header itself.
    NEVER_CALLED = auto()
    CALLED_BY_HEADER = auto()


_RULES = {
    Aspect.CONVENTION: "mismatched-convention",
    Aspect.COUNT: "mismatched-signature",
    Aspect.VARIADIC: "mismatched-signature",
    Aspect.TYPE: "mismatched-signature",
    Aspect.ABSENT_REGISTER: "mismatched-register",
    Aspect.REGISTER: "mismatched-register",
    Aspect.VECTOR_REGISTERS: "mismatched-vector-abi",
    Aspect.EXTENSION: "mismatched-extension",
    Aspect.OBJECT: "mismatched-byval",
    Aspect.ALIGNMENT: "mismatched-byval",
    Aspect.SRET: "mismatched-sret",
    Aspect.HIDDEN_RESULT: "mismatched-sret",
    Aspect.OBJECT_SHADOW: "mismatched-shadow",
    Aspect.EAGER_SHADOW: "mismatched-shadow",
}

Side = Signature | Value
Verdict = tuple[Harm, Consequence]


class Leg(NamedTuple):
    """Where the call has a value or one of its parts, and where the callee has it."""

    # The parameter, from 1, as the source counts or else as the call does; 0 is the result.
    number: int
    # Its first position in the callee's IR.
    callee_position: int
    # Empty where the source gives none.
    name: str
    # What follows the name for a part, such as `.x`.
    path: str
    sent: str
    read: str
    is_right: bool


class Difference(NamedTuple):
    aspect: Aspect
    caller: Side
    callee: Side
    harm: Harm
    consequence: Consequence
    # From 1; 0 is the result and None the whole signature. Respelling can make the two differ.
    position: int | None = None
    callee_position: int | None = None
    # The attribute at issue, if it is one.
    attribute: str = ""
    # The harm needs the caller to use the result.
    if_result_used: bool = False
    circumstance: Circumstance = Circumstance.NONE
    # The C declaration that the callee's side was made from, if it was.
    prototype: str = ""
    # The call's whole signature and the callee's.
    signatures: tuple[Signature, Signature] | None = None
    # Where each part of the call travels, if the difference moves some.
    legs: tuple[Leg, ...] = ()
    # The name of the target on which they do.
    target: str = ""
    # The call has a serious difference besides, so that nothing may be called harmless.
    is_beside_fault: bool = False

    @property
    def rule(self) -> str:
        return _RULES[self.aspect]

    @property
    def effect(self) -> Effect:
        return self.consequence.effect

    @property
    def source(self) -> Prototype | None:
        """What the header or the debug info says, on whichever side it stands."""
        sides = reversed(self.signatures or ())
        return next((side.prototype for side in sides if side.prototype), None)

    @property
    def is_of_declaration(self) -> bool:
        """Whether it takes a new declaration to mend, and not an attribute here and there."""
        if self.signatures is None:
            return False
        call, callee = (
            [v.parts for v in (s.result, *s.params[: s.fixed])] for s in self.signatures
        )
        return self.source is not None or call != callee

    @property
    def gist(self) -> tuple[Aspect, int | None, Harm, Consequence]:
        """What is left when the other attributes of the two sides are set aside."""
        return self.aspect, self.position, self.harm, self.consequence

    @property
    def is_unextended(self) -> bool:
        """The callee marks an extension, and the call none."""
        caller = self.caller
        return (
            self.aspect is Aspect.EXTENSION and isinstance(caller, Value) and not caller.extension
        )

    def excused(self, effect: Effect) -> "Difference":
        """As a note, since something outside the two signatures takes the harm away."""
        return self._replace(harm=Harm.NOTE, consequence=self.consequence._replace(effect=effect))

    def reversed(self) -> "Difference":
        """As the callee's side sees it. The consequence stays that of the original direction."""
        return self._replace(
            caller=self.callee,
            callee=self.caller,
            position=self.callee_position,
            callee_position=self.position,
            legs=tuple(leg._replace(sent=leg.read, read=leg.sent) for leg in self.legs),
        )
