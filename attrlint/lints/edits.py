"""The edits that make one call or declaration agree with a callee.

An attribute is only ever added. When each side says something different, either can be the wrong
one, so the finding's advice is all there is. So too when the attribute would promise something
that is not proved.
"""

from collections.abc import Callable
from typing import NamedTuple

from attrlint.abi.compare import compare
from attrlint.abi.difference import Harm
from attrlint.analysis.unit import Unit
from attrlint.analysis.values.guarantees import argument_guarantee
from attrlint.ir.effects import touches_nothing
from attrlint.ir.model import Call, Function, Site, Span
from attrlint.model.fixes import Edit
from attrlint.model.regexes import regex
from attrlint.model.signatures import ABI_ATTRIBUTES, EXTENSIONS

# These need an argument that was made for them.
_NOT_COPIED = frozenset({"inalloca", "preallocated", "swifterror"})
_REPEATABLE = frozenset({*EXTENSIONS, "inreg", "byval", "byref"})
_SLOT_ALIGNED = frozenset({"byval", "byref"})
# These decide where an argument travels, and so where the later ones do.
_PLACING = ABI_ATTRIBUTES.difference(EXTENSIONS)
# Other attributes that LLVM refuses beside one that is copied.
_EXCLUDED_BY = {"signext": "noext", "zeroext": "noext", "sret": "returned"}
# Entry points, which no call may name as its convention.
_NOT_CALLABLE = regex(r".*(?:_kernel|_intrcc|_signalcc)|amdgpu_(?!gfx$).*")


class Side(NamedTuple):
    unit: Unit
    site: Site


# Given the caller, the callee and a position: the edits that are needed, or None if one is unsafe.
Copy = Callable[[Side, Side, int | None], list[Edit] | None]


def copy_convention(caller: Side, callee: Side, _position: int | None) -> list[Edit] | None:
    have, want = caller.site.shape.convention, callee.site.shape.convention
    if have == want:
        return []
    is_defined = isinstance(callee.site, Function) and callee.site.is_definition
    if _NOT_CALLABLE.fullmatch(want) or not (have == "ccc" or is_defined):
        return None
    # LLVM refuses most conventions on a variadic function, as C's `int f();` is in IR.
    if caller.site.shape.variadic and not callee.site.shape.variadic and want != "ccc":
        return None
    if _may_cancel_out(caller, callee):
        return None
    text = callee.unit.module.places.written(
        callee.unit.module.sites.detail(callee.site).convention_span
    )
    start, end = caller.unit.module.sites.detail(caller.site).convention_span
    if not text:
        end += caller.unit.module.places.written(Span(end, end + 1)) in (b" ", b"\t")
    return _replacing(caller, Span(start, end), 0, text)


def copy_attributes(caller: Side, callee: Side, position: int | None) -> list[Edit] | None:
    shape, wanted = caller.site.shape, callee.site.shape
    if position is None or not shape.same_type(wanted) or position > len(wanted.params):
        return None
    have, want = shape.at(position), wanted.at(position)
    missing = set(want.names & ABI_ATTRIBUTES - have.names)
    elsewhere = (missing - _REPEATABLE) & shape.names
    if have.names & ABI_ATTRIBUTES - want.names or missing & _NOT_COPIED or elsewhere:
        return None
    if any(_EXCLUDED_BY.get(name) in have.names for name in missing):
        return None
    if missing & _PLACING and _may_cancel_out(caller, callee):
        return None
    if not _same_object(caller, callee, position):
        return None
    if want.names & _SLOT_ALIGNED:
        if have.number("align") != want.number("align"):
            missing.add("align")
        if missing & have.names or have.number("alignstack") != want.number("alignstack"):
            return None
        if not _is_proved(caller, callee, position, missing):
            return None
    spans = callee.unit.module.sites.attribute_spans(callee.site, position)
    text = b" ".join(
        callee.unit.module.places.written(span) for name, span in spans.items() if name in missing
    )
    return _inserting(caller, position, text) if text else []


def _may_cancel_out(caller: Side, callee: Side) -> bool:
    """Whether another fault may be what puts the arguments where the callee looks for them."""
    shape, wanted = caller.site.shape, callee.site.shape
    if shape.same_type(wanted):
        pairs = zip((shape.result, *shape.params), (wanted.result, *wanted.params), strict=False)
        return any(have.names & _PLACING - want.names for have, want in pairs)
    sent = caller.unit.signature(shape)._replace(convention=wanted.convention)
    differences = compare(sent, callee.unit.signature(wanted), caller.unit.target)
    return any(difference.harm > Harm.NOTE for difference in differences)


def _same_object(caller: Side, callee: Side, position: int) -> bool:
    """Whether `byval(T)` or its kin will mean in the caller's module what the callee means."""
    param = callee.site.shape.at(position)
    if param.pointee is None:
        return True
    written = caller.site.shape.at(position).pointee or param.pointee
    size = callee.unit.types.size(param.pointee)
    if size is None or caller.unit.types.size(written) != size:
        return False
    is_aligned_by_type = "align" not in param.names and param.names & _SLOT_ALIGNED
    return not is_aligned_by_type or (
        caller.unit.types.align(written) == callee.unit.types.align(param.pointee)
    )


def _is_proved(caller: Side, callee: Side, position: int, missing: set[str]) -> bool:
    """Whether the argument is as large and as aligned as `byval` and `align` would promise."""
    call, wanted, types = caller.site, callee.site.shape.at(position), callee.unit.types
    if "byval" in missing and _denies_reading(caller, position):
        return False
    if not isinstance(call, Call):
        # The optimiser can make a direct call of an indirect one, which then inherits the copy.
        return "byval" not in missing or call.name not in caller.unit.module.symbols.address_taken
    size, align = 0, (wanted.number("align") or 1) if "align" in missing else 1
    declared = caller.unit.module.functions.get(call.callee or "")
    lent = call.shape.params_with(declared and declared.shape)[position - 1].names
    if wanted.pointee and (missing - lent) & _SLOT_ALIGNED:
        size = types.size(wanted.pointee) or 0
        align = wanted.number("align") or types.align(wanted.pointee)
        # A pointer may stand for a struct that wraps one, and `byval` would then dereference it.
        if "byval" in missing and size == types.size(wanted.type):
            return False
    proved = argument_guarantee(caller.unit, call, position)
    return proved.size >= size and proved.align >= align


def _denies_reading(side: Side, position: int) -> bool:
    """Whether the object is said to be unread, so that the stores to it may be deleted."""
    is_unread = side.site.shape.at(position).names & {"readnone", "writeonly"}
    return bool(is_unread) or touches_nothing(side.unit.module.sites.attributes(side.site))


def _inserting(side: Side, position: int, text: bytes) -> list[Edit] | None:
    """Insert after the other attributes but before `align`, as LLVM prints them."""
    detail = side.unit.module.sites.detail(side.site)
    at = detail.type_end(position) if position else detail.span(0).start
    for name, span in side.unit.module.sites.attribute_spans(side.site, position).items():
        if name == "align":
            break
        at = span.end
    return _replacing(side, Span(at, at), 1, text)


def _replacing(side: Side, span: Span, rank: int, text: bytes) -> list[Edit] | None:
    """Replace a span within one line, adding the spaces that `call%T` and `ptr%p` do without."""
    places = side.unit.module.places
    if any(end in text + places.written(span) for end in (b"\n", b"\r")):
        return None
    if text:
        before, after = places.needs_space_before(span.start), places.needs_space_after(span.end)
        text = b" " * before + text + b" " * after
    return [Edit(*span, rank, text)]
