"""Name the source's values, and say where each part of them travels."""

from typing import NamedTuple, TypedDict

from attrlint.abi.declaration import declaration_of
from attrlint.abi.routes import listed
from attrlint.model.differences import Circumstance, Difference, Leg
from attrlint.model.findings import Travel
from attrlint.model.names import Role, SourceNames, parameter_name, shortened
from attrlint.model.prototypes import SourceValue


class Particulars(TypedDict):
    """Two fields of a finding."""

    travel: Travel | None
    expected: str | None


def particulars(difference: Difference, symbol: str) -> Particulars:
    """The table, and the declaration that would agree with the header or else with the callee."""
    if difference.signatures is None or difference.circumstance is Circumstance.UNDEFINED:
        return {"travel": None, "expected": None}
    call, callee = difference.signatures
    is_called_by_c = call.prototype or difference.circumstance is Circumstance.CALLED_BY_HEADER
    expected = declaration_of(symbol, call if is_called_by_c else callee)
    wrong = [leg for leg in difference.legs if not leg.is_right]
    # One wrong row says no more than the sentence does, unless it has the source's names.
    if len(wrong) < (1 if difference.source else 2):
        return {"travel": None, "expected": expected}
    if is_called_by_c:
        sides = "C's call", "this definition"
    else:
        sides = "this call", "C reads" if callee.prototype else "the callee reads"
    rows = tuple((_label(leg), leg.sent, leg.read) for leg in difference.legs)
    return {"travel": Travel((f"on {_target(difference)}", *sides), rows), "expected": expected}


def _target(difference: Difference) -> str:
    example = ", for example" if difference.consequence.is_example else ""
    return f"{difference.target}{example}"


def _label(leg: Leg) -> str:
    name = shortened(leg.name) or (f"parameter {leg.number}" if leg.number else "result")
    is_bracketed = " " in name and leg.path.startswith((".", "["))
    return f"({name}){leg.path}" if is_bracketed else name + leg.path


def moved_values(difference: Difference, names: SourceNames) -> list[str]:
    """The parameters of which some byte is read elsewhere than it is put."""
    moved = {
        leg.number: _value_name(leg, difference, names)
        for leg in difference.legs
        if leg.number and not leg.is_right
    }
    return list(moved.values())


def _value_name(leg: Leg, difference: Difference, names: SourceNames) -> str:
    name = leg.name or (
        names.parameter if leg.callee_position == difference.callee_position else ""
    )
    return f"`{shortened(name)}`" if name else f"parameter {leg.number}"


def moves_only_registers(difference: Difference) -> bool:
    places = (f"{leg.sent} {leg.read}" for leg in difference.legs if not leg.is_right)
    return not any(word in place for place in places for word in ("stack", "behind", "slot"))


def first_move(difference: Difference, names: SourceNames) -> str:
    """A clause on the first part that goes astray; empty if the table shows none."""
    is_result = difference.position == 0
    for leg in difference.legs:
        if not leg.is_right and is_result == (leg.number == 0):
            whole = "the result" if is_result else _value_name(leg, difference, names)
            part = f"{leg.path.removeprefix(', ')} of {whole}" if leg.path else whole
            if leg.path.startswith((".", "[")):
                part = f"`{leg.name}{leg.path}`" if leg.name else f"`{leg.path}` of {whole}"
            verb = "are" if part.startswith("bytes") else "is"
            if leg.sent == "nowhere" and not is_result:
                return f"nothing is passed for {part}, which {verb} read {_at(leg.read)}"
            if is_result:
                return f"{part} {verb} returned {_at(leg.read)} but read {_at(leg.sent)}"
            return f"{part} {verb} passed {_at(leg.sent)} but read {_at(leg.read)}"
    return ""


def _at(place: str) -> str:
    if place.startswith("behind "):
        return f"behind the address in {place.removeprefix('behind ')}"
    register, _, part = place.partition(", byte")
    if part:
        return f"in byte{part} of {register}"
    return place if place == "nowhere" else f"{'at' if place.startswith('stack') else 'in'} {place}"


class _Named(NamedTuple):
    number: int
    value: SourceValue


def _source_value(difference: Difference) -> _Named | None:
    source, sides = difference.source, difference.signatures
    if not (source and sides):
        return None
    position = difference.callee_position if sides[1].prototype else difference.position
    if position == 0:
        return _Named(0, source.result)
    values = enumerate((source.result, *source.params))
    holders = (_Named(*v) for v in values if any(p.position == position for p in v[1].pieces))
    return next(holders, None)


def source_names(difference: Difference, known: SourceNames) -> SourceNames:
    """What a prototype calls the whole value at issue; without one, what is known already."""
    named = _source_value(difference)
    if named is None:
        return known
    number, value = named
    role: Role = "result" if number == 0 and difference.position else "whole"
    return SourceNames(known.function, value.name or known.parameter, value.type, role)


def value_name(difference: Difference, position: int, names: SourceNames) -> str:
    """As `parameter_name`, but counting as the source does."""
    named = _source_value(difference)
    return parameter_name((named and named.number) or position, source_names(difference, names))


def listed_values(names: list[str]) -> str:
    """Such as `parameters 1 and 2`, or `a` and `b` each in backticks."""
    numbers = [name.removeprefix("parameter ") for name in names]
    if len(names) > 1 and all(number.isdecimal() for number in numbers):
        return f"parameters {listed(numbers)}"
    return listed(names)
