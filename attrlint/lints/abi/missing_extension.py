"""A narrow integer leaves the module without the extension that C would give it."""

from attrlint.abi.scalars import is_extended
from attrlint.analysis.calls.c_library import known_parameters
from attrlint.analysis.edges import edges
from attrlint.analysis.pointer_integer.numbers import is_coerced_struct
from attrlint.analysis.producers import Quirk, has_quirk, is_compiler_made
from attrlint.analysis.unit import Unit
from attrlint.ir.model import LOCAL_LINKAGES, Call, Function
from attrlint.ir.values import integer
from attrlint.lints.comparisons import report_library_calls
from attrlint.lints.context import Context
from attrlint.lints.registry import rule
from attrlint.model.findings import Location
from attrlint.model.names import is_mangled
from attrlint.model.signatures import Value
from attrlint.support.regexes import regex
from attrlint.targets import Target

_C_IDENTIFIER = regex(r"[A-Za-z_][A-Za-z0-9_]*")
# A comparison with the real callee says the same thing, and says it better.
_TOPIC = "mismatched-extension"


@rule("missing-extension")
def missing_extension(context: Context) -> None:
    target = context.unit.target
    if target and not has_quirk(context.unit, Quirk.LOWERS_THE_C_ABI):
        _check_arguments(context, target)
        _check_results(context, target)
    report_library_calls(context, _TOPIC)


def _check_arguments(context: Context, target: Target) -> None:
    unit = context.unit
    for edge in edges(unit):
        if edge.callee.is_definition or not _may_be_c(edge.symbol, edge.written.convention, target):
            continue
        known = known_parameters(unit, edge) if target.has_libc else 0
        declared = unit.signature(edge.callee.shape).params
        for position, value in enumerate(unit.signature(edge.effective).params, 1):
            # A mark on the declaration alone is a mismatch, and reported as one.
            is_marked = position <= len(declared) and declared[position - 1].extension
            # What C would have promoted is reported as that.
            is_unpromoted = position > edge.written.fixed and value.type in ("i1", "i8", "i16")
            if (
                position > known
                and not (is_marked or is_unpromoted)
                and _lacks_extension(value, target, False)
            ):
                callee = unit.locate_callee(edge.callee, position)
                for call in edge.calls():
                    if not (
                        _is_safe_constant(unit, target, call, position)
                        or _passes_struct(unit, call, position)
                    ):
                        at = unit.locate(call, position)
                        _report(context, target, edge.symbol, position, value, at, callee)


def _check_results(context: Context, target: Target) -> None:
    unit = context.unit
    for name, function in unit.module.functions.items():
        hidden = function.linkage in LOCAL_LINKAGES or function.linkage == "available_externally"
        if hidden or name == "main" or not function.is_definition:
            continue
        result = unit.signature(function.shape).result
        if (
            _may_be_c(name, function.shape.convention, target)
            and _lacks_extension(result, target, True)
            and not _returns_struct(unit, function)
        ):
            _report(context, target, name, 0, result, unit.locate(function, 0))


def _passes_struct(unit: Unit, call: Call, position: int) -> bool:
    flow = unit.flow.at(call.offset)
    return flow is not None and is_coerced_struct(flow, flow.operand(call, position), call.offset)


def _returns_struct(unit: Unit, function: Function) -> bool:
    flow = unit.flow.of(function)
    returns = flow.body.value_returns()
    return any(is_coerced_struct(flow, ret.operands[0].value, ret.offset) for ret in returns)


def _is_safe_constant(unit: Unit, target: Target, call: Call, position: int) -> bool:
    """A constant that the back end extends, where the user has no declaration to mend."""
    is_runtime = (call.callee or "").startswith("_Fortran") and has_quirk(
        unit, Quirk.LEAVES_RUNTIME_UNEXTENDED
    )
    if call.shape.at(position).type.text != "i32" or not (
        is_runtime or position > call.shape.fixed
    ):
        return False
    number = integer(unit.module.calls.operands(call)[position - 1])
    if number is None or not target.unmarked_constants:
        return False
    # The top bit leaves the sign in doubt, unless C extends both kinds of `int` in one way.
    return not number >> 31 & 1 or target.unmarked_constants == target.unsigned_int == "signext"


def _may_be_c(symbol: str, convention: str, target: Target) -> bool:
    is_c_convention = convention == "ccc" or convention in target.default_conventions
    return is_c_convention and bool(_C_IDENTIFIER.fullmatch(symbol)) and not is_mangled(symbol)


def _lacks_extension(value: Value, target: Target, is_result: bool) -> bool:
    lone = value.lone
    if lone is None or lone.kind != "int" or value.extension or value.attrs & {"noext", "inreg"}:
        return False
    marked = target.c_results if is_result else target.c_arguments
    trusted = target.trusted_results if is_result else target.trusted_arguments
    # A bool is never sign-extended, so a target that zero-extends it anyway leaves no doubt.
    is_safe_bool = lone.bits == 1 and is_extended(value, "zeroext", 1, target, is_result)
    return lone.bits in marked and lone.bits in trusted and not is_safe_bool


def _report(
    context: Context,
    target: Target,
    symbol: str,
    position: int,
    value: Value,
    at: Location,
    *related: Location,
) -> None:
    if value.type == "i1":
        attribute = "`zeroext`"
    elif value.type == "i32" and target.unsigned_int == "signext":
        attribute = "`signext`, even if it is unsigned"
    else:
        attribute = "`signext` or `zeroext`, as its C type is signed or not"
    advice = f"add {attribute}; mark a small struct `noext`"
    if is_compiler_made(context.unit):
        advice = (
            f"the compiler should write {attribute}; until it does, go through a C wrapper "
            "that takes a register-sized integer"
        )
    subject = f"{context.parameter_name(symbol, position)} of {context.quoted(symbol)}"
    context.report(
        f"{subject} is an unextended `{value.type}`, but C on {target.name} expects it extended",
        at=at,
        severity="warning",
        symbol=symbol,
        parameter=position,
        why=f"a C {'callee' if position else 'caller'} trusts the upper bits, which are left unset",
        help=advice,
        related=related,
        provisional=True,
        topic=_TOPIC,
        group="unextended",
    )
