"""Calls to a kernel as if it were a device function."""

from attrlint.analysis.edges import edges
from attrlint.analysis.gpu.nvptx import is_nvptx_kernel
from attrlint.analysis.unit import Unit
from attrlint.ir.model import Function, Shape
from attrlint.lints.context import Context
from attrlint.lints.registry import rule


@rule("nvptx-kernel-call")
def check(context: Context) -> None:
    unit = context.unit
    for edge in edges(unit):
        if not is_nvptx_kernel(unit, edge.callee):
            continue
        may_inline = _may_inline(unit, edge.callee, edge.written)
        why = "ptxas rejects the call"
        if may_inline:
            why += " unless it is inlined, and LLVM 21 and later turn it into `unreachable`"
        for call in edge.calls():
            context.report(
                f"{context.quoted(edge.symbol)} is a kernel, but is called like a device function",
                at=unit.locate(call),
                severity="warning" if may_inline else "error",
                symbol=edge.symbol,
                why=why,
                help="move the kernel's body to a device function, and call that from both places",
                related=[unit.locate_callee(edge.callee)],
            )


def _may_inline(unit: Unit, kernel: Function, call: Shape) -> bool:
    """Whether the optimiser may inline a call of a kernel.

    Before LLVM 21 an annotated kernel is an ordinary function to the optimiser.
    """
    return (
        unit.llvm_version < 21
        and kernel.is_definition
        and kernel.shape.convention == call.convention != "ptx_kernel"
        and "noinline" not in unit.module.sites.attributes(kernel)
    )
