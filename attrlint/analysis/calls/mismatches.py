"""Compare each call with its callee in the same module."""

from collections.abc import Iterator
from typing import NamedTuple

from attrlint.abi.compare import compare
from attrlint.abi.libc import synthesised_names
from attrlint.abi.scalars import needs_evidence, weigh
from attrlint.analysis.edges import (
    Edge,
    call_signatures,
    depends_on_features,
    edges,
    function_signature,
    is_result_used,
)
from attrlint.analysis.producers import Quirk, has_quirk, is_compiler_made
from attrlint.analysis.unit import Unit, once_per_unit
from attrlint.ir.model import Call
from attrlint.model.differences import Aspect, Circumstance, Difference, Effect, Harm
from attrlint.model.findings import Location
from attrlint.model.names import NO_NAMES, SourceNames
from attrlint.model.signatures import Signature

_NOT_INHERITED = {
    "alias": Circumstance.THROUGH_ALIAS,
    "pointer": Circumstance.THROUGH_POINTER,
    "direct": Circumstance.OTHER_FUNCTION_TYPE,
}


class Mismatch(NamedTuple):
    """A difference at one call. `Finding` describes the other fields."""

    difference: Difference
    symbol: str
    at: Location
    related: tuple[Location, ...]
    provisional: bool = False
    group: str = ""
    # From the debug info of the callee's side.
    names: SourceNames = NO_NAMES
    # A compiler wrote the call.
    is_compiled: bool = False
    is_fortran: bool = False
    # The callee's side is a definition or a prototype, and no mere declaration.
    is_callee_certain: bool = True

    @property
    def rule(self) -> str:
        difference = self.difference
        is_missing = self.provisional and difference.is_unextended
        return "missing-extension" if is_missing else difference.rule


@once_per_unit
def call_mismatches(unit: Unit) -> list[Mismatch]:
    return list(_mismatches(unit))


def _mismatches(unit: Unit) -> Iterator[Mismatch]:
    can_skip = not depends_on_features(unit)
    for edge in edges(unit):
        if edge.is_plain and can_skip:
            continue
        if _calls_a_kernel(unit, edge):
            continue
        callee = function_signature(unit, edge.callee)
        if not edge.callee.is_definition and _says_nothing(unit, edge, callee):
            continue
        for call, offsets in call_signatures(unit, edge).items():
            for difference in _differences(unit, edge, call, callee):
                for offset in offsets:
                    yield _at_call(unit, edge, Call(edge.symbol, edge.written, offset), difference)


def unless_unused(difference: Difference, is_used: bool) -> Difference:
    """Soften a difference in a result that the call ignores."""
    if is_used or not difference.if_result_used:
        return difference
    return difference.excused(Effect.RESULT_UNUSED)


def _calls_a_kernel(unit: Unit, edge: Edge) -> bool:
    """Whether the callee is a GPU kernel.

    That is a fault of its own, which no convention on the call would cure.
    """
    if not (unit.target and unit.target.kernels):
        return False
    from attrlint.analysis.gpu.kernels import is_kernel

    return is_kernel(unit, edge.callee)


def _says_nothing(unit: Unit, edge: Edge, declared: Signature) -> bool:
    """Whether a declaration is only a name, so that a call of another type is no fault."""
    if edge.written.same_type(edge.callee.shape):
        return False
    if declared.is_unprototyped or has_quirk(unit, Quirk.DECLARES_BY_FIRST_CALL):
        return True
    is_empty = not declared.params and not declared.result.parts
    return is_empty and has_quirk(unit, Quirk.DECLARES_PLACEHOLDERS)


def _differences(unit: Unit, edge: Edge, call: Signature, callee: Signature) -> list[Difference]:
    differences = list(compare(call, callee, unit.target, True))
    if differences and _is_declared_bare(unit, edge, callee):
        return [e.excused(Effect.DECLARED_BARE) if e.attribute else e for e in differences]
    if edge.effective is edge.written:
        inherits = edge.route == "direct" and edge.written.same_type(edge.callee.shape)
        return (
            differences
            if inherits
            else [_explain_loss(difference, edge) for difference in differences]
        )
    reported = {difference.position for difference in differences if difference.harm > Harm.NOTE}
    if None in reported:
        return differences
    known = {difference.gist for difference in differences}
    inherited = [
        _inherited(unit, difference, edge)
        for difference in compare(unit.signature(edge.written), callee, unit.target, True)
        if difference.position not in reported and difference.gist not in known
    ]
    replaced = {difference.position for difference in inherited}
    return [
        difference for difference in differences if difference.position not in replaced
    ] + inherited


def _is_declared_bare(unit: Unit, edge: Edge, declared: Signature) -> bool:
    """Whether a compiler declared the callee without attributes.

    As clang declares `__muldc3` or `__atomic_load`. A prototype would give it `noundef`.
    """
    return (
        not edge.callee.is_definition
        and edge.written.same_type(edge.callee.shape)
        and bool(declared.params)
        and not any(value.attrs for value in (declared.result, *declared.params))
        and has_quirk(unit, Quirk.DECLARES_WITHOUT_ATTRIBUTES)
    )


def _explain_loss(difference: Difference, edge: Edge) -> Difference:
    position = difference.callee_position
    on_callee = (
        position is not None and difference.attribute in edge.callee.shape.at(position).names
    )
    if not on_callee or difference.harm < Harm.WARNING:
        return difference
    return difference._replace(circumstance=_NOT_INHERITED[edge.route])


def _inherited(unit: Unit, difference: Difference, edge: Edge) -> Difference:
    """The difference, marked as inherited.

    The call is right only because LLVM borrows the attribute from its callee.
    """
    difference = difference._replace(circumstance=Circumstance.INHERITED)
    if difference.harm < Harm.WARNING:
        return difference
    if not edge.callee.is_definition and edge.symbol in synthesised_names():
        return difference.excused(Effect.INHERITED_BY_LIBCALL)
    if has_quirk(unit, Quirk.RELIES_ON_INHERITANCE):
        return difference.excused(Effect.INHERITED_BY_DESIGN)
    return difference._replace(harm=Harm.WARNING)


def _differs_only_on_return(unit: Unit, edge: Edge, call: Call) -> bool:
    """Whether only `x86_stdcallcc` differs, on a call that never returns.

    clang invokes Win32's `_CxxThrowException` without its `x86_stdcallcc`.
    """
    conventions = {call.shape.convention, edge.callee.shape.convention}
    is_declared_stdcall = conventions == {"ccc", "x86_stdcallcc"} and not edge.callee.is_definition
    return is_declared_stdcall and "noreturn" in unit.module.sites.attributes(call)


def _at_call(unit: Unit, edge: Edge, call: Call, difference: Difference) -> Mismatch:
    from attrlint.analysis.calls.evidence import evidence_at
    from attrlint.analysis.source_names import source_names

    if difference.aspect is Aspect.CONVENTION and _differs_only_on_return(unit, edge, call):
        difference = difference.excused(Effect.NEVER_RETURNS)
    if difference.if_result_used:
        difference = unless_unused(difference, is_result_used(unit, call))
    if needs_evidence(difference):
        caller = evidence_at(unit, call, difference.position)
        callee = evidence_at(unit, edge.callee, difference.callee_position)
        difference = weigh(difference, caller, callee, unit.target)
    return Mismatch(
        difference,
        edge.symbol,
        unit.locate(call, difference.position),
        (unit.locate_callee(edge.callee, difference.callee_position),),
        names=source_names(unit, edge.symbol, difference.callee_position),
        is_compiled=is_compiler_made(unit),
        is_fortran=has_quirk(unit, Quirk.PASSES_BY_REFERENCE),
        is_callee_certain=edge.callee.is_definition,
    )
