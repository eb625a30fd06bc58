"""Calls to a kernel or shader, which only the hardware can start."""

from attrlint.analysis.edges import edges
from attrlint.analysis.gpu.amdgpu import (
    CHAINS,
    ENTRY_POINTS,
    role,
)
from attrlint.ir.model import Call, Function
from attrlint.lints.context import Context
from attrlint.lints.registry import rule

_UNCALLABLE = ENTRY_POINTS | CHAINS


@rule("amdgpu-kernel-call")
def check(context: Context) -> None:
    reported = set()
    for edge in edges(context.unit):
        if edge.callee.shape.convention in ENTRY_POINTS:
            reported.update(edge.offsets)
            for call in edge.calls():
                _call(context, call, edge.callee)
    for group in context.unit.module.calls.groups:
        if group.shape.convention in _UNCALLABLE and not group.is_intrinsic:
            for call in group.calls():
                if call.offset not in reported:
                    _call(context, call, None)


def _call(context: Context, call: Call, entry_point: Function | None) -> None:
    callee = context.quoted(call.callee)
    unit = context.unit
    convention = call.shape.convention
    if entry_point:
        message = f"{callee} is a {role(entry_point.shape.convention)}, but is called"
    else:
        message = f"this call to {callee} uses `{convention}`, which allows no calls"
    why = "`llc` fails on it"
    if convention not in _UNCALLABLE and unit.llvm_version >= 22:
        why = "LLVM jumps to code that expects the hardware's set-up and never returns"
    advice = "move the body to an ordinary function, and call that from both places"
    context.report(
        message,
        at=unit.locate(call),
        symbol=call.callee,
        why=why,
        help="use `llvm.amdgcn.cs.chain`" if convention in CHAINS else advice,
        related=[unit.locate_callee(entry_point)] if entry_point else [],
    )
