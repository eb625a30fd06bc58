"""Null that reaches a `nonnull` parameter or result."""

import re
from collections.abc import Iterator
from functools import lru_cache

from attrlint.checks.unit import Unit
from attrlint.findings import Finding, Location
from attrlint.ir.body import Body
from attrlint.ir.instructions import Instruction
from attrlint.ir.model import Call, Function, Shape
from attrlint.ir.source import BLANK
from attrlint.names import quoted

_LINE_LIMIT = 400
_NULL = re.compile(r"null(?<![\w.]null)")
_INCOMING_NULL = re.compile(rf"\[{BLANK}*null{BLANK}*,")
_TERMINATOR = re.compile(rf"{BLANK}(?:br|ret|switch|unreachable|to){BLANK}")
_ASSIGNED_PHI = re.compile(rf"(%\S+?){BLANK}*={BLANK}*phi\b")


def check_null_arguments(unit: Unit) -> Iterator[Finding]:
    module = unit.module
    candidates = []
    for group in module.call_groups:
        callee = module.functions.get(group.callee or "")
        declared = callee.shape if callee else group.shape
        if "nonnull" in group.shape.names or "nonnull" in declared.names:
            promises = _promises(group.shape, declared)
            candidates += [(offset, group, promises) for offset in group.offsets if promises]
    if not candidates:
        return
    suspects = _null_phis(unit)
    text = module.source.text
    for offset, group, promises in candidates:
        line = text[offset : offset + _LINE_LIMIT].partition("\n")[0]
        is_whole = line.count("(") == line.count(")") > 0
        if is_whole and not _NULL.search(line) and offset not in suspects:
            continue
        yield from _check_call(unit, Call(group.callee, group.shape, offset), promises)


def check_null_results(unit: Unit) -> Iterator[Finding]:
    for function in unit.module.functions.values():
        names = function.shape.result.names
        if function.is_definition and "nonnull" in names:
            body = unit.module.body(function)
            for ret in body.returns():
                if ret.operands[0].value == "null" and body.is_reachable(ret.offset):
                    at = unit.locate_instruction(ret)
                    yield _finding(unit, function.name, 0, "noundef" in names, at, function)


@lru_cache(maxsize=1 << 16)
def _promises(call: Shape, callee: Shape) -> dict[int, bool]:
    """The index of each `nonnull` argument, and whether it is `noundef` too."""
    declared = callee.params if call.same_type(callee) else ()
    merged = (
        param.names | (declared[index].names if index < len(declared) else set())
        for index, param in enumerate(call.params)
    )
    return {index: "noundef" in names for index, names in enumerate(merged) if "nonnull" in names}


def _null_phis(unit: Unit) -> set[int]:
    """The calls that may take a `phi` with a null input from their own block; found by text."""
    text = unit.module.source.text
    calls = set()
    for incoming in _INCOMING_NULL.finditer(text):
        phi = text.rfind("phi", 0, incoming.start())
        named = _ASSIGNED_PHI.match(text, max(text.rfind("%", 0, phi), 0))
        end = _TERMINATOR.search(text, incoming.end())
        if not (named and end):
            continue
        use = text.find(named[1], incoming.end(), end.start())
        while use >= 0:
            calls |= {text.rfind(word, phi, use) for word in ("call", "invoke")}
            use = text.find(named[1], use + 1, end.start())
    return calls


def _check_call(unit: Unit, call: Call, promises: dict[int, bool]) -> Iterator[Finding]:
    module = unit.module
    caller = module.function_at(call.offset)
    operands = module.detail(call).operands
    for index, is_noundef in promises.items():
        if caller is None or operands[index][:1] not in "n%":
            continue
        body = module.body(caller)
        is_null = operands[index] == "null" or _is_null_on_some_path(operands[index], call, body)
        if is_null and body.is_reachable(call.offset):
            callee = module.functions.get(call.callee or "")
            at = unit.locate(call, index + 1)
            yield _finding(unit, call.callee, index + 1, is_noundef, at, callee)


def _is_null_on_some_path(value: str, call: Call, body: Body) -> bool:
    """Only a `phi` in the call's own block counts, since no later branch can rule its null out."""
    phi = body.definition(value) if body.opcode(value) == "phi" else None
    if phi is None or not _takes_null(phi) or phi.offset > call.offset:
        return False
    if _TERMINATOR.search(body.source.text, phi.offset, call.offset):
        return False
    reachable = {block.label for block in body.reachable_blocks}
    dead = {block.label for block in body.blocks} - reachable
    pairs = zip(phi.operands, phi.labels, strict=True)
    return any(operand.value == "null" and label not in dead for operand, label in pairs)


def _takes_null(phi: Instruction) -> bool:
    return any(operand.value == "null" for operand in phi.operands)


def _finding(
    unit: Unit, symbol: str | None, position: int, is_noundef: bool, at: Location,
    function: Function | None,
) -> Finding:  # fmt: skip
    subject = f"parameter {position}" if position else "the result"
    promised = (
        function
        and position <= len(function.shape.params)
        and ("nonnull" in function.shape.at(position).names)
    )
    return Finding(
        "null-to-nonnull",
        "error" if is_noundef else "warning",
        f"{subject} of {quoted(symbol)} is `nonnull`, but is given null here",
        at,
        symbol,
        position,
        "with `noundef` this is undefined, and the optimiser may delete the path"
        if is_noundef
        else "the value becomes poison, and tests against null are folded away",
        "remove `nonnull`, or supply a valid pointer",
        (unit.locate_callee(function, position),) if function and promised else (),
    )
