"""What to say of a fallback: where it is, what it costs and how to avoid it."""

from typing import NamedTuple

from attrlint.analysis.fast_isel.predict import Fallback
from attrlint.analysis.fast_isel.selector import subject
from attrlint.analysis.source_names import source_names
from attrlint.analysis.unit import Unit
from attrlint.ir.model import Call
from attrlint.model.findings import Location
from attrlint.model.names import parameter_name, quoted

_WHOLE_BLOCK = "and everything above it in its block, which can double the time to compile them"
_COSTS = {
    "call": "this call alone, a small cost that adds up over many calls",
    "formals": "the arguments alone, which costs little",
    "return": f"the `ret` {_WHOLE_BLOCK}",
    "invoke": f"the `invoke` {_WHOLE_BLOCK}",
}
_PLAIN_POINTER = "if the ABI is yours to choose, pass a plain pointer"
_ADVICE = {
    "byval": f"{_PLAIN_POINTER} to a copy",
    "inalloca": f"{_PLAIN_POINTER} to a copy",
    "preallocated": f"{_PLAIN_POINTER} to a copy",
    "sret": f"{_PLAIN_POINTER} for the result",
    "parameter-type": "pass register-sized scalars, or a pointer to the value",
    "result-type": "return one register-sized scalar, or write the result through a pointer",
    "argument-count": "pass fewer arguments, or a pointer to a struct that holds them",
    "varargs": "use a fixed signature where the arguments are known",
    "convention": "use the C convention in unoptimised builds",
    "tail": "leave the marker out of unoptimised builds, unless the program relies on it",
    "invoke": "use `call` if the callee cannot unwind, or give the `invoke` a block of its own",
    "indirect": "call the function by name where it is known",
    "bundle": "leave the bundle out of unoptimised builds, unless the program relies on it",
}


class Note(NamedTuple):
    """The arguments of a report."""

    message: str
    at: Location
    symbol: str | None
    parameter: int | None
    why: str
    help: str
    related: tuple[Location, ...]


def note_on(unit: Unit, fallback: Fallback) -> Note:
    kind, cause, site, function, ret = fallback
    symbol = site.callee if isinstance(site, Call) else site.name
    name = quoted(symbol, source_names(unit, symbol))
    place = {
        "call": f"this call to {name}" if symbol else "this indirect call",
        "formals": f"the formal arguments of {name}",
        "return": f"this return from {name}",
    }[kind]
    text, parameter = cause.text, cause.parameter
    if parameter:
        text = f"{parameter_name(parameter, source_names(unit, symbol, parameter))} {text}"
    advice = _ADVICE.get(cause.name, f"if the ABI is yours to choose, leave out `{cause.name}`")
    related: tuple[Location, ...] = ()
    if ret:
        location = unit.locate_instruction(ret)
        related = (unit.locate_callee(function, parameter),)
        # A `ret` has no parameters to point at.
        parameter = None if parameter else parameter
        advice += "; or give the `ret` a block of its own, so that it alone is slow"
    else:
        location = unit.locate(site, parameter)
        if (
            fallback.is_attribute
            and symbol
            and cause.name not in site.shape.at(parameter or 0).names
        ):
            text += ", inherited from the callee"
            related = (unit.locate_callee(unit.module.functions[symbol], parameter),)
    cost = _COSTS["invoke" if cause.name == "invoke" else kind]
    return Note(
        f"{subject(unit, function)} falls back on {place}: {text}",
        location,
        symbol,
        parameter,
        f"at -O0, the slower SelectionDAG compiles {cost}",
        advice,
        related,
    )
