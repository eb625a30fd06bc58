"""What to do about a difference, in the IR or in the source that a compiler made it of."""

from attrlint.abi.wording.places import source_names, value_name
from attrlint.model.differences import Aspect, Circumstance, Difference, Effect, Harm
from attrlint.model.names import NO_NAMES, SourceNames, shortened
from attrlint.model.signatures import Signature, Value

_ALWAYS = {
    Aspect.COUNT: "give {sites} the callee's parameters",
    Aspect.VARIADIC: "give {sites} the callee's function type",
    Aspect.ABSENT_REGISTER: "pass the `{attribute}` argument",
    Aspect.VECTOR_REGISTERS: (
        "compile both with the same vector features, or pass the vector by pointer"
    ),
    Aspect.TYPE: "give the call and the callee the same type",
    Aspect.HIDDEN_RESULT: "declare and call it with the result as the callee has it",
    Aspect.OBJECT_SHADOW: "give the call and the callee the same `byval`",
    Aspect.EAGER_SHADOW: "add `noundef` to the callee, or remove it from the call",
}


_RETYPED = (Aspect.COUNT, Aspect.VARIADIC, Aspect.TYPE, Aspect.HIDDEN_RESULT)


def advice(
    difference: Difference,
    is_compiled: bool = False,
    names: SourceNames = NO_NAMES,
    expected: str | None = None,
    is_fortran: bool = False,
) -> str:
    """How to mend the difference.

    `is_compiled`: a compiler wrote the call, so what can be changed is its source. `expected` is
    the declaration that would agree.
    """
    names = source_names(difference, names)
    needs_more = difference.is_of_declaration and (difference.is_beside_fault or difference.legs)
    is_rewritten = difference.aspect in _RETYPED or needs_more
    if expected and is_rewritten and not is_compiled and not _lacks_only_zeroext(difference):
        return expected
    if difference.circumstance is Circumstance.UNDEFINED:
        return "make both declarations match the function's definition"
    if difference.circumstance is Circumstance.CALLED_BY_HEADER:
        return "define it as the header declares it"
    if is_compiled and difference.aspect is not Aspect.VECTOR_REGISTERS:
        return source_advice(difference, names, is_fortran)
    if _lacks_only_zeroext(difference):
        return "add `zeroext` to the `i8`, on the declaration and the call"
    is_inherited = difference.circumstance is Circumstance.INHERITED
    sites = "the call" if is_inherited else "the declaration and the call"
    aspect, attribute = difference.aspect, difference.attribute
    if aspect in _ALWAYS:
        return _ALWAYS[aspect].format(sites=sites, attribute=attribute)
    caller, callee = difference.caller, difference.callee
    if isinstance(callee, Signature):
        return f"write `{callee.convention}` on {sites}"
    if attribute not in callee.attrs:
        return f"remove `{attribute}` from the call, or add it to the callee"
    if callee.pointee and aspect in (Aspect.OBJECT, Aspect.ALIGNMENT, Aspect.SRET):
        align = "" if aspect is Aspect.SRET else f" align {callee.pointee.align}"
        return f"write `{attribute}({callee.pointee.type}){align}` on {sites}"
    if aspect is Aspect.EXTENSION and isinstance(caller, Value) and caller.extension:
        return f"write `{attribute}` for `{caller.extension}` on {sites}"
    return f"add `{attribute}` to {sites}"


def _lacks_only_zeroext(difference: Difference) -> bool:
    caller, callee = difference.caller, difference.callee
    is_argument = bool(difference.position) and difference.aspect is Aspect.TYPE
    return (
        is_argument
        and isinstance(caller, Value)
        and isinstance(callee, Value)
        and is_bare_bool(caller, callee)
    )


_SIGNS = {"signext": "a signed", "zeroext": "an unsigned"}


def source_advice(difference: Difference, names: SourceNames, is_fortran: bool) -> str:
    """How to mend the difference in the source. `names` are those of the callee's side."""
    at_call, at_callee = difference.caller, difference.callee
    if (
        difference.circumstance is Circumstance.INHERITED
        or difference.effect is Effect.DECLARED_BARE
    ):
        return f"no declaration is at fault: the compiler omits `{difference.attribute}` here"
    if isinstance(at_callee, Signature):
        return _for_signature(difference, at_callee, names)
    assert isinstance(at_call, Value)
    it = _subject(difference.position, names)
    if is_fortran and (remedy := _for_value_attribute(difference, at_call, at_callee, it)):
        return remedy
    match difference.aspect:
        case Aspect.REGISTER:
            return "declare the function with the callee's calling convention and register options"
        case Aspect.ALIGNMENT if at_callee.pointee:
            return (
                f"give the type of {it} an alignment of {at_callee.pointee.align}, as the callee's"
            )
        case Aspect.SRET if "sret" not in at_callee.attrs:
            return "declare a pointer parameter in place of the result, as the callee has"
        case Aspect.SRET | Aspect.HIDDEN_RESULT if "sret" in at_callee.attrs:
            size = at_callee.pointee and at_callee.pointee.size
            return f"declare the result as a struct of {size} bytes, returned by value"
        case _ if not at_callee.parts:
            return "declare the function without a result"
    wanted = f"declare {it} {_source_type(at_callee, at_call, names)}"
    way_round = (
        _way_round(difference, at_call, at_callee, names) if difference.harm > Harm.NOTE else ""
    )
    return f"{wanted}; if it is already, {way_round}" if way_round else wanted


def _for_value_attribute(difference: Difference, at_call: Value, at_callee: Value, it: str) -> str:
    """Advice to add or remove `value`, if that helps.

    Fortran passes the address of a dummy argument, unless that has `value`.
    """
    if not difference.position or "sret" in at_call.attrs | at_callee.attrs:
        return ""
    sends_address, wants_address = (v.type == "ptr" and not v.memory for v in (at_call, at_callee))
    if sends_address and not wants_address:
        return f"give {it} the `value` attribute in the interface, or its address is passed"
    if wants_address and not sends_address:
        return f"remove `value` from {it} in the interface, so that its address is passed"
    return ""


def _way_round(difference: Difference, at_call: Value, at_callee: Value, names: SourceNames) -> str:
    """Advice for the differences that a front end can make of a right declaration."""
    if is_bare_bool(at_call, at_callee) or is_bare_bool(at_callee, at_call):
        return "a compiler omits `zeroext`: use an `int` on both sides"
    if difference.aspect is Aspect.EXTENSION and not (at_call.extension and at_callee.extension):
        return f"the compilers disagree on `{difference.attribute}`: widen it on both sides"
    is_in_pieces = names.role == "part" or difference.effect is Effect.BYTES_MOVED
    if is_in_pieces or any(side.aggregate or side.pointee for side in (at_call, at_callee)):
        return "the compilers disagree on how it travels: pass a pointer to it"
    return ""


def _for_signature(difference: Difference, callee: Signature, names: SourceNames) -> str:
    match difference.aspect:
        case Aspect.CONVENTION if callee.convention == "ccc":
            return "declare the function with C's calling convention"
        case Aspect.CONVENTION | Aspect.ABSENT_REGISTER:
            return "declare the function with the callee's calling convention"
        case Aspect.VARIADIC if callee.variadic:
            return f"declare the function as variadic, with `...` after parameter {callee.fixed}"
        case Aspect.VARIADIC:
            return "declare the function with all its parameters, and without `...`"
    if difference.effect is Effect.PARAMETER_UNSET:
        missing = value_name(difference, difference.consequence.amount, names)
        typed = f", of type `{shortened(names.type)}`," if names.type else ""
        return f"add the missing {missing.removeprefix('the ')}{typed} to the declaration and calls"
    return "declare the function with the callee's parameters"


def _subject(position: int | None, names: SourceNames) -> str:
    if position == 0:
        return "the result"
    return f"`{shortened(names.parameter)}`" if names.parameter else "this parameter"


def _source_type(value: Value, other: Value, names: SourceNames) -> str:
    kind = _kind(value, other)
    if not names.type:
        return f"as {kind}"
    named = f"the callee's `{shortened(names.type)}`"
    # Only `noundef` or an extension tells a number from a struct that travels like one.
    is_number = value.extension or ("noundef" in value.attrs and value.type != "ptr")
    is_certain = names.role == "whole" and (is_number or value.pointee)
    return f"as {kind}, like {named}" if is_certain else f"to match {named}"


def _kind(value: Value, other: Value) -> str:
    lone = value.lone
    if value.pointee:
        return f"a struct of {value.pointee.size} bytes by value"
    if lone is None or lone.kind not in ("int", "ptr", "float"):
        return f"a {'struct' if lone is None else 'struct or vector'} like the callee's"
    if lone.kind == "ptr":
        return "a pointer"
    if lone.bits == 1:
        return "a boolean"
    article = "an" if lone.bits in (8, 80) else "a"
    if lone.kind == "float":
        return f"{article} {lone.bits}-bit float"
    # Some targets sign-extend every `i32`, whatever its C type.
    if value.extension and (lone.bits < 32 or (other.extension and other.parts == value.parts)):
        article = _SIGNS[value.extension]
    may_be_struct = (other.pointee or other.aggregate) and not value.extension
    or_struct = " or a struct that fits in one" if may_be_struct else ""
    return f"{article} {lone.bits}-bit integer{or_struct}"


def is_bare_bool(byte: Value, bit: Value) -> bool:
    """Whether a plain `i8` meets an `i1`.

    Zig, flang and numba pass a boolean as an unextended byte.
    """
    return (byte.type, byte.extension, bit.type) == ("i8", "", "i1")
