"""Why a difference matters, or why it does not."""

from attrlint.abi.wording.places import first_move, value_name
from attrlint.model.differences import Circumstance, Difference, Effect, Harm
from attrlint.model.names import NO_NAMES, SourceNames

# The fields are those of `Consequence`, and `receiver`, `symptom`, `move` and `parameter`.
_EFFECTS = {
    Effect.OTHER_REGISTERS: "the two sides disagree on which registers carry and preserve values",
    Effect.BECOMES_UNREACHABLE: (
        "where the optimiser sees the callee's body, it turns such a call into `unreachable`"
    ),
    Effect.UNREACHABLE_UNDER_LTO: (
        "one convention on {target}, but under LTO the call becomes `unreachable`"
    ),
    Effect.NEVER_RETURNS: "harmless, as the call never returns",
    Effect.PARAMETER_UNSET: "nothing is passed for {parameter}",
    Effect.REGISTER_UNSET: "on {target} its register is left unset, so the callee must not use it",
    Effect.SIGNATURE_CHECKED: "on {target} signatures must match exactly",
    Effect.POPS_TOO_FEW: "on {target} the callee pops fewer bytes than the caller pushed",
    Effect.EXTRA_IGNORED: "harmless on {target}, where extra arguments are ignored",
    Effect.SHIFTED: (
        "the types agree only without argument {amount}, so each later one reaches the wrong "
        "parameter"
    ),
    Effect.MAYBE_SHIFTED: (
        "the last argument is ignored; if the extra one is an earlier one, such as a pointer to "
        "the result, the others reach the wrong parameters"
    ),
    Effect.MAYBE_IN_PIECES: (
        "on {target} one of its structs travels as an address, and the extra arguments suggest "
        "that the call passes the fields instead"
    ),
    Effect.EXTRAS_IN_BUFFER: "on {target} extra arguments travel in a buffer, not as parameters",
    Effect.EXTRAS_MOVED: "on {target} variadic and fixed arguments travel in different places",
    Effect.NO_SAVE_AREA: "on {target} the callee uses stack that only a variadic call reserves",
    Effect.FLOATS_NOT_COPIED: "on {target} the callee reads extra floats from integer registers",
    Effect.FLOATS_NOT_ANNOUNCED: "on {target} only a variadic call announces its float registers",
    Effect.EXTRAS_UNMOVED: "harmless on {target} for these arguments",
    Effect.MOVED: "on {target} it is passed {written} but read {read}",
    Effect.BYTES_MOVED: "on {target} {move}",
    Effect.UNMOVED: "harmless on {target}, where `{attribute}` moves nothing here",
    Effect.OTHER_FLOAT_REGISTER: "on {target} it can select another register for a float",
    Effect.FLOAT_SHIFTED: "on {target} it can move a float within its register",
    Effect.ARGUMENT_PARTLY_READ: "the callee reads only a part of what is passed",
    Effect.TAKEN_FOR_ADDRESS: (
        "the callee takes its first word for an address, as when a struct is larger on its side"
    ),
    Effect.VECTOR_SPLIT: (
        "the two functions' `target-cpu` and `target-features` split `{type}` differently"
    ),
    Effect.UPPER_BITS_TRUSTED: "on {target} the {receiver} trusts the upper bits, so {symptom}",
    Effect.UPPER_BITS_UNREAD: "harmless: the {receiver} does not rely on the upper bits",
    Effect.EXTENSION_IGNORED: (
        "harmless on {target}, where the {receiver} ignores `{attribute}` on `i{amount}`"
    ),
    Effect.EXTENDED_ANYWAY: "harmless on {target}, which zero-extends it anyway",
    Effect.EXTENDED_IF_OPTIMISED: "on {target} only an optimised caller zero-extends it anyway",
    Effect.OTHER_FLOAT_FORMAT: "the bits of one floating-point format are read as another",
    Effect.SAME_BITS: "the same bits arrive, which is right only if they are a small struct",
    Effect.STRUCT_IN_FLOAT: "harmless, as it is a struct whose {amount} bits arrive",
    Effect.WIDENED_BY_ATTRIBUTE: "the upper bits are set only because of `{attribute}`",
    Effect.BITS_UNSET: "only {amount} of the {total} bits that are read are set",
    Effect.ZERO_FILLED: "on {target} it is zero-extended, so a negative value arrives as positive",
    Effect.NEVER_TRUNCATED: (
        "on {target} the value is trusted to be a `{attribute}` `{type}`, so it is never truncated"
    ),
    Effect.LOW_BITS_READ: "only the low {amount} of {total} bits are read",
    Effect.ADDRESS_CUT: "only {amount} of its {total} bits are kept, and used as an address",
    Effect.ONLY_TRUNCATED: "harmless while the {receiver} reads only the bits that are set",
    Effect.EXTENDED_BY_RANGE: "harmless while the result keeps to its `range`",
    Effect.RESULT_CHECKED: "on {target} the result is part of a function's type",
    Effect.RESULT_MOVED: "on {target} it is read {read} but returned {written}",
    Effect.RESULT_UNSET: "on {target} it is read {read} but never set",
    Effect.RESULT_LEFT_ON_X87: "on {target} the result stays on the x87 stack",
    Effect.RESULT_PARTLY_READ: "the caller reads only a part of the result",
    Effect.RESULT_IGNORED: "harmless on {target}, where the result is ignored",
    Effect.RESULT_UNUSED: "harmless while the result is unused",
    Effect.BUFFER_UNFILLED: "the callee never fills the buffer",
    Effect.BUFFER_UNSET: "the callee writes its result through a pointer that the caller never set",
    Effect.BUFFER_POPPED: "on {target} the callee pops `sret`, so the stack is left a word off",
    Effect.BUFFER_NOT_RETURNED: "on {target} callers may expect an `sret` pointer to be returned",
    Effect.BUFFER_IS_POINTER: "harmless on {target}, where it is an ordinary pointer",
    Effect.BUFFER_SIZE_ENCODED: "on {target} the size is encoded after the call",
    Effect.BUFFER_OVERRUN: "the callee can write {amount} bytes past the result",
    Effect.BUFFER_PARTLY_FILLED: "the callee leaves the last {amount} bytes of the result unset",
    Effect.BYTES_OR_ADDRESS: (
        "on {target} both use the same location, but one means the bytes and the other their "
        "address; LTO or inlining adds a wrong dereference"
    ),
    Effect.NOBODY_COPIES: (
        "on {target} the caller makes the copy, so without one the callee writes to the caller's "
        "object"
    ),
    Effect.BOTH_PASS_ADDRESS: "harmless on {target}, where both pass the object's address",
    Effect.NEVER_COPIED: "harmless on {target}, which never copies the object",
    Effect.COPIED_PAST_FRAME: (
        "on {target} the bytes arrive, but LLVM copies a `byval` of this size through stack that "
        "the call has not reserved"
    ),
    Effect.OBJECT_OVERREAD: "the callee can read {amount} bytes that the caller never passed",
    Effect.OBJECT_SIZE_CHECKED: "on {target} the sizes of parameters must agree",
    Effect.LATER_ARGUMENTS_MOVED: (
        "on {target} {parameter} takes more or less room than the callee gives it, which moves "
        "the arguments that follow"
    ),
    Effect.OBJECT_PARTLY_READ: (
        "the callee sees only the start of the object, so one type is probably wrong"
    ),
    Effect.ARRAY_UNALIGNED: "{target} honours the alignment of a struct but not of an array",
    Effect.ALIGNMENT_CHECKED: "on {target} alignment is part of a parameter's declaration",
    Effect.ALIGNED_BY_LUCK: "on {target} the two agree on its offset only by luck",
    Effect.UNDERALIGNED: "the callee may assume more alignment than the object has",
    Effect.ALIGNMENT_UNUSED: "harmless on {target}, where it moves nothing",
    Effect.SHADOW_MOVED: (
        "MemorySanitizer gives `byval` the shadow of the whole object, so the callee reads the "
        "wrong shadow for this and later arguments"
    ),
    Effect.SHADOW_STALE: (
        "with eager checks the caller stores no shadow for it, so the callee reads a stale one"
    ),
    Effect.INHERITED_BY_LIBCALL: (
        "LLVM's optimiser writes library calls this way, and they inherit the attribute"
    ),
    Effect.INHERITED_BY_DESIGN: "the compiler writes such calls, and they inherit the attribute",
    Effect.DECLARED_BARE: (
        "the compiler declares its runtime's functions without attributes, and the call's count"
    ),
}
_CIRCUMSTANCES = {
    Circumstance.NEVER_CALLED: "the module makes no direct call of it; in one, {why}",
    Circumstance.CALLED_BY_HEADER: "{why}",
    Circumstance.NONE: "{why}",
    Circumstance.THROUGH_ALIAS: "{why} (a call through an alias inherits no attributes)",
    Circumstance.THROUGH_POINTER: "{why} (an indirect call inherits no attributes)",
    Circumstance.OTHER_FUNCTION_TYPE: (
        "{why} (a call of another function type inherits no attributes)"
    ),
    Circumstance.INHERITED: (
        "it works only while the call inherits `{attribute}` from its callee; otherwise, {why}"
    ),
    Circumstance.UNDEFINED: "no input defines it, and two modules declare it differently: {why}",
}


def reason(difference: Difference, names: SourceNames = NO_NAMES) -> str:
    """`names` are those of the callee's side."""
    consequence = difference.consequence
    is_example = consequence.is_example and "{target}" in _EFFECTS[consequence.effect]
    if is_example:
        example = "{}, for example," if difference.harm > Harm.NOTE else "known targets such as {}"
        consequence = consequence._replace(target=example.format(consequence.target))
    why = _consequence(difference._replace(consequence=consequence), names)
    if difference.is_beside_fault:
        why = why.replace("harmless", "no fault in itself")
    if difference.harm > Harm.NOTE or difference.circumstance is Circumstance.UNDEFINED:
        template = _CIRCUMSTANCES[difference.circumstance]
        why = template.format(why=why, attribute=difference.attribute)
    if is_example:
        why = f"the target is unknown; {why}"
    return f"{why}; C declares `{difference.prototype}`" if difference.prototype else why


def _consequence(difference: Difference, names: SourceNames) -> str:
    of = difference.consequence
    particulars = of._asdict() | {
        "move": first_move(difference, names) or "the two sides do not pass it in the same way",
        "parameter": value_name(difference, difference.position or of.amount, names),
        "receiver": "caller" if of.is_result else "callee",
    }
    if of.effect is Effect.UPPER_BITS_TRUSTED:
        particulars["symptom"] = _symptom(of.attribute, of.amount)
    return _EFFECTS[of.effect].format_map(particulars)


def _symptom(wanted: str, bits: int) -> str:
    if bits == 1:
        return "false can arrive as true"
    highest = (1 << bits) - 1
    return f"-1 can arrive as {highest}" if wanted == "signext" else f"{highest} can arrive as -1"
