"""What differs, in one sentence that names the parameter and both values; and signatures as IR."""

from typing import NamedTuple

from attrlint.abi.wording.places import (
    listed_values,
    moved_values,
    moves_only_registers,
    value_name,
)
from attrlint.model.differences import Aspect, Circumstance, Difference, Effect, Side
from attrlint.model.names import NO_NAMES, SourceNames, quoted
from attrlint.model.signatures import MEMORY_ATTRIBUTES, Signature, Value

_EXTENDED = {"signext": "sign-extended", "zeroext": "zero-extended", "": "unextended"}
_CALLERS = {
    Circumstance.NEVER_CALLED: "this declaration",
    Circumstance.CALLED_BY_HEADER: "a call made from the header",
}


def statement(
    difference: Difference, symbol: str, names: SourceNames = NO_NAMES, caller: str = "this call"
) -> str:
    """The sentence that states the difference. `names` are those of the callee's side."""
    callee = quoted(symbol, names)
    at_call, at_callee = _sides(difference)
    caller = _CALLERS.get(difference.circumstance, caller)
    if difference.effect in (Effect.BYTES_MOVED, Effect.LATER_ARGUMENTS_MOVED):
        kind = "registers" if moves_only_registers(difference) else "places"
        if difference.position == 0:
            return f"{callee} returns its result in other {kind} than {caller} reads it from"
        if moved := moved_values(difference, names):
            them = "it" if len(moved) == 1 else "them"
            values = listed_values(moved)
            return f"{callee} reads {values} from other {kind} than {caller} puts {them} in"
    if difference.position is None:
        return f"{callee} {at_callee}, but {caller} {at_call}"
    if difference.position == 0:
        return f"{callee} returns its result {at_callee}, but {caller} expects it {at_call}"
    does = "does not extend it" if difference.is_unextended else f"passes it {at_call}"
    parameter = value_name(difference, difference.position, names)
    return f"{callee} expects {parameter} {at_callee}, but {caller} {does}"


def change_statement(difference: Difference) -> str:
    """The sentence for a difference between an old build's callers and a new definition."""
    was, now = _sides(difference)
    if difference.position is None:
        return f"it now {now}, but an old caller {was}"
    if difference.position == 0:
        return f"the result was returned {was}, and is now returned {now}"
    return f"parameter {difference.position} was passed {was}, and is now expected {now}"


def _sides(difference: Difference) -> tuple[str, str]:
    def side(of: Side, is_callee: bool) -> str:
        if isinstance(of, Value):
            return _value(difference, of)
        return _signature(difference, of, is_callee)

    return side(difference.caller, False), side(difference.callee, True)


def _signature(difference: Difference, signature: Signature, is_callee: bool) -> str:
    match difference.aspect:
        case Aspect.CONVENTION:
            return f"uses `{signature.convention}`"
        case Aspect.ABSENT_REGISTER:
            return f"takes a `{difference.attribute}` parameter" if is_callee else "passes none"
        case Aspect.VECTOR_REGISTERS:
            return f"in {min(signature.vector_bits, difference.consequence.amount)}-bit registers"
        case Aspect.VARIADIC if signature.variadic:
            fixed = _counted(signature.fixed, "fixed argument")
            return f"takes `...` after {fixed}" if is_callee else f"passes {fixed} before `...`"
        case Aspect.VARIADIC:
            return "is not variadic" if is_callee else "has a type without `...`"
    count = len(signature.prototype.params if signature.prototype else signature.params)
    if difference.source and not signature.prototype:
        count = difference.consequence.total
    if is_callee:
        return f"takes {'at least ' if signature.variadic else ''}{_counted(count, 'parameter')}"
    return f"passes {count}"


def _value(difference: Difference, value: Value) -> str:
    size = value.pointee and value.pointee.size
    match difference.aspect:
        case Aspect.EXTENSION:
            return _EXTENDED[value.extension]
        case Aspect.REGISTER | Aspect.EAGER_SHADOW:
            name = difference.attribute
            return f"with `{name}`" if name in value.attrs else f"without `{name}`"
        case Aspect.ALIGNMENT:
            return f"aligned to {value.pointee and value.pointee.align}"
        case Aspect.OBJECT | Aspect.SRET:
            attribute = value.memory or ("sret" if "sret" in value.attrs else "")
            if not attribute:
                return f"as a plain `{value.type}`"
            return f"as `{attribute}`" + ("" if size is None else f" of {size} bytes")
        case Aspect.HIDDEN_RESULT if "sret" in value.attrs:
            return f"through an `sret` pointer ({size} bytes)"
        case Aspect.OBJECT_SHADOW:
            return f"as `byval` of {size} bytes" if "byval" in value.attrs else "without `byval`"
    return f"as `{value.type}`"


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


class Spelled(NamedTuple):
    text: str
    # The range of characters of each position, and under None that of the name.
    spans: dict[int | None, tuple[int, int]]


def spell_signature(symbol: str, signature: Signature) -> Spelled:
    result = " ".join([*_attributes(signature.result), signature.result.type])
    pieces: list[tuple[str, int | None, str]] = [
        ("" if signature.convention == "ccc" else f"{signature.convention} ", 0, result),
        (" ", None, f"@{symbol}"),
    ]
    for position, value in enumerate(signature.params, 1):
        param = " ".join([value.type, *_attributes(value)])
        pieces.append((", " if position > 1 else "(", position, param))
    text, spans = "", {}
    for before, key, piece in pieces:
        text += before + piece
        spans[key] = (len(text) - len(piece), len(text))
    dots = signature.variadic and signature.fixed == len(signature.params)
    if not signature.params:
        text += "("
    if dots:
        text += ", ..." if signature.params else "..."
    return Spelled(text + ")", spans)


def _attributes(value: Value) -> list[str]:
    pointee = value.pointee
    return [
        f"{name}({pointee.type}) align {pointee.align}"
        if pointee and name in MEMORY_ATTRIBUTES
        else name
        for name in sorted(value.attrs - {"noundef"})
    ]
