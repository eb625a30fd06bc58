"""Objects passed in an address space that cannot hold them, or cannot be written."""

from attrlint.analysis.gpu.amdgpu import CHAINS, ENTRY_POINTS, KERNELS, PRIVATE
from attrlint.flow import writes
from attrlint.ir.model import Function, Shape, Site
from attrlint.lints.context import Context, Problem
from attrlint.lints.registry import rule


@rule("amdgpu-address-space")
def check(context: Context) -> None:
    module = context.unit.module
    for function in module.functions.values():
        shape = function.shape
        if function.is_definition and shape.convention in KERNELS and "byref" in shape.names:
            _written_arguments(context, function)
        takes_byval = function.is_definition and "byval" in shape.names
        if takes_byval and not module.sites.is_always_inlined(function):
            _misplaced(context, function, function.name, shape)
    for group in module.calls.groups:
        callee = module.functions.get(group.callee or "")
        has_byval = "byval" in group.shape.names or (callee and "byval" in callee.shape.names)
        # A definition is reported once, for all its calls.
        if has_byval and not (callee and callee.is_definition):
            shape = callee.shape if callee and "byval" not in group.shape.names else group.shape
            if not shape.same_type(group.shape):
                continue
            for call in group.calls():
                _misplaced(context, call, group.callee, shape)


def _misplaced(context: Context, site: Site, symbol: str | None, shape: Shape) -> None:
    # Up to LLVM 6 the spaces had other numbers, and 0 was the 32-bit private one.
    private = 0 if context.unit.types.layout.pointer_bits(0) == 32 else PRIVATE
    if shape.convention in ENTRY_POINTS | CHAINS:
        return
    for position, param in enumerate(shape.params, 1):
        if "byval" in param.names and param.type.kind == "ptr" and param.type.number != private:
            context.report(
                f"{context.subject(symbol, position)} is `byval` in address space "
                f"{param.type.number}, not in private space ({private})",
                at=context.unit.locate(site, position),
                symbol=symbol,
                parameter=position,
                why="the copy is on the private stack, so caller and callee both use a "
                "wrong address",
                help=f"make it `ptr addrspace({private})`, and copy the object to an `alloca` "
                "if needed",
            )


def _written_arguments(context: Context, kernel: Function) -> None:
    unit = context.unit
    flow = unit.flow.of(kernel)
    for position, param in enumerate(kernel.shape.params, 1):
        if "byref" not in param.names or param.type.number == PRIVATE:
            continue
        why = "the write goes to the kernel's arguments, which all its threads share"
        if param.type.number == 4 and unit.llvm_version < 22:
            why = "`llc` cannot select a store to constant memory"
        advice = "copy the object to an `alloca`, and write to that"
        problem = Problem("error", "is a kernel's `byref` argument, but is written", why, advice)
        for write in writes(flow, flow.parameter(position)):
            context.report_write(problem, function=kernel, parameter=position, write=write)
