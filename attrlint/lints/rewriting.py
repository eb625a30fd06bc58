"""Which calls may be made to agree with a callee: those that can reach no other kind."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable

from attrlint.abi.compare import compare
from attrlint.abi.signature import essentials
from attrlint.analysis.calls.edges import function_signature
from attrlint.analysis.symbols.final_callees import final_callees
from attrlint.analysis.unit import Unit, once_per_unit
from attrlint.ir.model import Call, Function, Param, Site
from attrlint.lints.context import FixContext
from attrlint.lints.edits import Copy, Side
from attrlint.model.findings import Finding, Location
from attrlint.model.fixes import Edit
from attrlint.model.signatures import ABI_ATTRIBUTES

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
