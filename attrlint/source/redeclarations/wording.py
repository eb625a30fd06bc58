"""What is said of a wrong declaration, and how to mend it."""

from pathlib import PurePath
from typing import NamedTuple, get_args

from attrlint.model.differences import Harm
from attrlint.model.findings import Location
from attrlint.source.difference import RecordCause
from attrlint.source.languages.c.advice import advice
from attrlint.source.languages.c.spelling import in_c
from attrlint.source.redeclarations.faults import Blamed, Fault
from attrlint.source.redeclarations.idioms import SIDES
from attrlint.source.redeclarations.suspects import Written, source_line
from attrlint.source.shapes import returns_nothing
from attrlint.source.wording import in_bytes, words


class Said(NamedTuple):
    message: str
    why: str
    help: str
    at: Location
    related: list[Location]


def said_of(fault: Fault) -> Said:
    first, *rest = fault.differences
    blame, own = first.blame, fault.declared.declaration
    message, why = _words(first, fault)
    others = (_words(blamed, fault)[0] for blamed in rest if blamed.difference.harm > Harm.NOTE)
    why = "; ".join(filter(None, (why, first.excuse, *(f"also, {other}" for other in others))))
    defined = blame.expected_place._replace(message="defined here")
    if _is_one_place(blame.place, blame.expected_place):
        defined = fault.defined.place._replace(message="defined here")
        return Said(message, why, _about_flags(fault), own.place, [defined, *fault.uses.calls])
    reached = [own.place._replace(message="reached from here")] if blame.item else []
    return Said(message, why, _help(fault), blame.place, [defined, *reached, *fault.uses.calls])


def _words(blamed: Blamed, fault: Fault) -> tuple[str, str]:
    difference, own = blamed.difference, fault.declared.declaration
    message, why = words(difference, blamed.blame, own.name, SIDES)
    declared, expected = difference.declared, difference.expected
    kinds = declared.bare.kind, expected.bare.kind
    # Both sides are for one target, and the sizes follow.
    message = message.removesuffix(f", {in_bytes(expected.bits)} here")
    if fault.declared.is_implicit:
        message = f"`{own.name}` is not declared, so it is taken to return `int`"
        message += f", but the definition has `{in_c(fault.defined.type.bare.target)}`"
    elif difference.cause == "result" and returns_nothing(declared.bare):
        why = "one side gives a result, and the other has none"
    elif difference.cause == "confused":
        why = f"`{in_c(declared)}` and `{in_c(expected)}` have different layouts"
    elif difference.cause == "depth" and kinds == ("pointer", "array"):
        why = "an array is no pointer: its first bytes are taken for an address"
    elif difference.cause == "depth" and kinds == ("array", "pointer"):
        why = "a pointer is no array: the bytes of the address are taken for the elements"
    return message, why


def _help(fault: Fault) -> str:
    difference, blame, _ = fault.differences[0]
    own, written = fault.declared.declaration, fault.pair.definer.fact(Written)
    owner = blame.item.partition(".")[0]
    if difference.cause in get_args(RecordCause) or "." in blame.item:
        home = blame.expected_place.source
        if home and home.path.endswith((".h", ".hpp", ".hh")):
            return f"delete this copy of `{owner}`, and include `{PurePath(home.path).name}`"
        return f"define `{owner}` once, in a header that both files include"
    if not owner and written and (header := written.homes.get(own.symbol)):
        include = f"include `{PurePath(header).name}`, which declares it"
        return include if fault.declared.is_implicit else f"delete this declaration, and {include}"
    if owner:
        return advice(blame, own)
    keyword = "" if own.type.bare.kind == "function" else "extern "
    prototype = f"{keyword}{in_c(fault.defined.type, own.name)};"
    return f"declare it as `{prototype}`, in a header that the definition's file includes too"


def _about_flags(fault: Fault) -> str:
    item = fault.differences[0].blame.item.partition(".")[0] or fault.defined.name
    return (
        f"both files take `{item}` from the same lines, so give both the same macros, flags and "
        "`#pragma pack` before those lines"
    )


def _is_one_place(first: Location, second: Location) -> bool:
    return source_line(first) == source_line(second)
