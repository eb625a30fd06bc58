"""Edit the calls that can reach only one kind of callee, so that they agree with it.

An attribute is only ever added. When each side says something different, either can be the wrong
one, so the finding's advice is all there is. So too when the attribute would promise something
that is not proved.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from attrlint.abi.compare import compare
from attrlint.abi.signature import essentials
from attrlint.analysis.calls.final_callees import final_callees
from attrlint.analysis.calls.guarantees import argument_guarantee
from attrlint.analysis.edges import function_signature
from attrlint.analysis.unit import Unit, once_per_unit
from attrlint.ir.effects import touches_nothing
from attrlint.ir.model import Call, Function, Param, Site, Span
from attrlint.lints.context import FixContext
from attrlint.model.differences import Harm
from attrlint.model.findings import Finding, Location
from attrlint.model.results import Edit
from attrlint.model.signatures import ABI_ATTRIBUTES, EXTENSIONS
from attrlint.support.regexes import regex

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
        text = (b" " if before else b"") + text + (b" " if after else b"")
    return [Edit(*span, rank, text)]


_ALWAYS_TAIL = ("tailcc", "swifttailcc")


def rewrite_calls(context: FixContext, copy: Copy) -> None:
    """Edit each call, and its declaration if another module defines the callee."""
    faults: defaultdict[tuple[Location, str | None, int | None], list[Finding]] = defaultdict(list)
    for finding in context.findings:
        faults[finding.related[0], finding.symbol, finding.parameter].append(finding)
    for (place, _, position), findings in faults.items():
        unit = context.unit_at(place)
        function = unit and _site_at(unit, place.offset)
        if unit and isinstance(function, Function):
            context.edits |= _Fault(context, copy, Side(unit, function), position).edits(findings)


class _Fault:
    """One parameter or convention of one callee, which some of a module's calls get wrong."""

    def __init__(self, context: FixContext, copy: Copy, callee: Side, position: int | None) -> None:
        self._unit = context.unit
        self._outside = context.outside
        self._copy = copy
        self._callee = callee
        self._position = position

    def edits(self, findings: Iterable[Finding]) -> dict[Finding, list[Edit]]:
        edits, calls, declarations = {}, set(), set()
        for finding in findings:
            call = _site_at(self._unit, finding.location.offset)
            if isinstance(call, Call) and (reached := self._reached_by(call)):
                found = self._edits_at(call)
                if found is not None:
                    edits[finding] = found
                    calls.add(call)
                    declarations.update(reached)
        if self._callee.unit.origin == self._unit.origin:
            return edits
        shared = [self._edits_to_declare(function, calls) for function in declarations]
        if None in shared:
            return {}
        declared = [edit for found in shared for edit in found or ()]
        return {finding: found + declared for finding, found in edits.items()}

    def _reached_by(self, call: Call) -> list[Function]:
        """The functions that the call can reach, or none unless all agree with the callee."""
        unit, function = self._callee
        assert isinstance(function, Function)
        if unit.origin != self._unit.origin and not function.is_definition:
            return []
        callees = final_callees(self._unit, call, self._outside)
        if not callees:
            return [function] if self._is_inherited(call, function) else []
        if len({essentials(callee.function.shape) for callee in callees}) > 1:
            return []
        wanted = function_signature(unit, function)
        signatures = (signature for callee in callees for signature in callee.signatures)
        if any(compare(wanted, signature, self._unit.target) for signature in signatures):
            return []
        return [callee.function for callee in callees]

    def _is_inherited(self, call: Call, function: Function) -> bool:
        """Whether the call already takes from its declaration all that the fix would write.

        The declaration may be the wrong side, so on its word alone no generated code may change.
        """
        unit, position, declared = self._unit, self._position, function.shape
        is_direct = call.callee == function.name and call.shape.same_type(declared)
        if function.is_definition or not is_direct:
            return False
        # A convention is never inherited.
        if position is None or position > len(declared.params):
            return False
        if position == 0:
            # Whether a call becomes a jump depends on the attributes written on its result.
            return not unit.module.calls.tail_marker(call)
        have, want = call.shape.at(position), declared.at(position)
        return "byval" not in want.names or _inherits_copy(unit, have, want)

    def _edits_at(self, site: Site) -> list[Edit] | None:
        edits = self._copy(Side(self._unit, site), self._callee, self._position)
        return None if edits and isinstance(site, Call) and self._is_tied(site) else edits

    def _is_tied(self, call: Call) -> bool:
        """Whether it is a guaranteed tail call, which must go on matching its own function."""
        module, callee = self._unit.module, self._callee.site.shape
        marker = module.calls.tail_marker(call)
        if marker != "tail" or self._position != 0 or callee.convention not in _ALWAYS_TAIL:
            return marker == "musttail"
        caller = module.symbols.function_at(call.offset)
        return not (caller and callee.result.names & ABI_ATTRIBUTES <= caller.shape.result.names)

    def _edits_to_declare(self, declaration: Function, mended: set[Call]) -> list[Edit] | None:
        """The edits to a declaration, or None if a call that inherits from it is left behind."""
        edits = self._edits_at(declaration)
        if not edits:
            return edits
        if declaration.is_definition:
            return None
        others = _calls_by_name(self._unit)[declaration.name] - mended
        return edits if all(self._is_unaffected(call, declaration) for call in others) else None

    def _is_unaffected(self, call: Call, declaration: Function) -> bool:
        """Whether the call is right already, or of another type and so inherits nothing."""
        is_apart = self._position is not None and not call.shape.same_type(declaration.shape)
        return is_apart or self._edits_at(call) == []


def _inherits_copy(unit: Unit, argument: Param, declared: Param) -> bool:
    """Whether an argument is copied in the same way with and without its declaration's `byval`."""
    target, pointee = unit.target, argument.pointee or declared.pointee
    # WebAssembly's FastISel looks for `byval` on the call alone.
    if target is None or target.family == "wasm" or pointee is None:
        return False
    # `align` is not inherited, so it must be the one that the copy gets anyway.
    align = declared.number("align")
    is_usual = align == unit.types.align(pointee) and unit.types.align(pointee) <= target.word
    return is_usual or argument.number("align") == align


def _site_at(unit: Unit, offset: int) -> Site | None:
    sites = _sites(unit)
    index = bisect_right(sites, offset, key=lambda site: site.offset)
    return sites[index - 1] if index else None


@once_per_unit
def _sites(unit: Unit) -> list[Site]:
    sites: list[Site] = [*unit.module.functions.values(), *unit.module.calls.in_order]
    return sorted(sites, key=lambda site: site.offset)


@once_per_unit
def _calls_by_name(unit: Unit) -> defaultdict[str | None, set[Call]]:
    calls = defaultdict(set)
    for call in unit.module.calls.in_order:
        calls[call.callee].add(call)
    return calls
