"""Compare a module's calls to the C library with its prototypes."""

from collections.abc import Iterator

from attrlint.abi.compare import compare
from attrlint.abi.libc import Prototype, lower_prototype, prototypes
from attrlint.abi.scalars import Evidence, cuts_address, weigh
from attrlint.analysis.calls.mismatches import Mismatch, unless_unused
from attrlint.analysis.edges import Edge, edges, is_result_used
from attrlint.analysis.producers import is_compiler_made
from attrlint.analysis.unit import Unit, once_per_unit
from attrlint.ir.model import Call, Shape
from attrlint.ir.values import integer
from attrlint.model.differences import Difference, Harm
from attrlint.model.signatures import Signature

# LLVM calls these even in freestanding code.
_ALWAYS_LIBC = ("memcpy", "memmove", "memset", "memcmp")


@once_per_unit
def prototype_mismatches(unit: Unit) -> list[Mismatch]:
    return list(_mismatches(unit))


def library_functions(unit: Unit) -> frozenset[str]:
    """The called functions that are compared with a prototype."""
    if not (unit.target and unit.target.has_libc):
        return frozenset()
    return frozenset(
        edge.symbol
        for edge, _ in _with_prototypes(unit)
        if _calls_libc(unit, edge, next(edge.calls()))
    )


def misdeclared_calls(unit: Unit) -> Iterator[tuple[Edge, Call, Signature]]:
    """The calls with a pointer for a number or the reverse, each with the library's signature."""
    target = unit.target
    if not (target and target.has_libc):
        return
    for edge, prototype in _with_prototypes(unit):
        if not _takes_like(prototype, edge.written):
            expected = lower_prototype(prototype, target)
            yield from ((edge, e, expected) for e in edge.calls() if _calls_libc(unit, edge, e))


def known_parameters(unit: Unit, edge: Edge) -> int:
    """How many of a call's parameters the C library's prototype describes."""
    prototype = _prototype(unit, edge)
    if prototype and any(_calls_libc(unit, edge, call) for call in edge.calls()):
        return len(prototype.params) - ("..." in prototype.params)
    return 0


def _mismatches(unit: Unit) -> Iterator[Mismatch]:
    target = unit.target
    if target is None or not target.has_libc:
        return
    regparm = 0
    if target.inreg == "registers":
        regparm = integer(unit.module.metadata.flags.get("NumRegisterParameters", "")) or 0
    for edge, prototype in _with_prototypes(unit):
        expected = lower_prototype(prototype, target, regparm)
        call = unit.signature(edge.effective)
        if call.convention.startswith("arm_") or call.convention in target.default_conventions:
            call = call._replace(convention="ccc")
            if any(part.kind == "float" for v in (call.result, *call.params) for part in v.parts):
                continue
        for difference in compare(call, expected, target):
            if difference.harm > Harm.NOTE or cuts_address(difference):
                yield from _at_calls(unit, edge, prototype, difference)


@once_per_unit
def _with_prototypes(unit: Unit) -> list[tuple[Edge, Prototype]]:
    known = prototypes()
    return [
        (edge, prototype)
        for edge in edges(unit)
        if edge.symbol in known and (prototype := _prototype(unit, edge))
    ]


def _prototype(unit: Unit, edge: Edge) -> Prototype | None:
    prototype = None if edge.callee.is_definition else prototypes().get(edge.symbol)
    if prototype is None or not (prototype.is_reserved or (unit.target and unit.target.has_posix)):
        return None
    # With other parameters, the name is more likely that of the program's own function. One that
    # ISO C reserves must differ in its result too, like `void log(ptr)`.
    same_result = (prototype.result == "void") == (edge.written.result.type.kind == "void")
    is_libc = _takes_like(prototype, edge.written) or (prototype.is_reserved and same_result)
    return prototype if is_libc else None


def _takes_like(prototype: Prototype, call: Shape) -> bool:
    listed = [param for param in prototype.params if param != "..."]
    extra = len(call.params) - len(listed)
    pairs = zip(listed, call.params, strict=False)
    return (extra == 0 or (extra > 0 and "..." in prototype.params)) and all(
        (c_type == "void *") == (param.type.kind == "ptr") for c_type, param in pairs
    )


def _calls_libc(unit: Unit, edge: Edge, call: Call) -> bool:
    module = unit.module
    declared = module.sites.attributes(edge.callee)
    if "wasm-import-module" in declared or "wasm-import-name" in declared:
        return False
    if edge.symbol in _ALWAYS_LIBC:
        return True
    caller = module.symbols.function_at(call.offset)
    attributes = (
        declared
        | module.sites.attributes(call)
        | (module.sites.attributes(caller) if caller else {})
    )
    opt_outs = ("nobuiltin", "no-builtins", f"no-builtin-{edge.symbol}")
    return attributes.keys().isdisjoint(opt_outs)


def _at_calls(
    unit: Unit, edge: Edge, prototype: Prototype, difference: Difference
) -> Iterator[Mismatch]:
    for call in edge.calls():
        explained = difference._replace(prototype=prototype.spelled(edge.symbol))
        if cuts_address(difference):
            from attrlint.analysis.calls.evidence import evidence_at

            explained = weigh(explained, evidence_at(unit, call, 0), Evidence(), unit.target)
        is_used = not difference.if_result_used or is_result_used(unit, call)
        if _calls_libc(unit, edge, call) and unless_unused(explained, is_used).harm > Harm.NOTE:
            yield Mismatch(
                explained,
                edge.symbol,
                unit.locate(call, difference.position),
                (unit.locate_callee(edge.callee, difference.position),),
                provisional=True,
                group="against the C library",
                is_compiled=is_compiler_made(unit),
            )
