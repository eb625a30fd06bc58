"""A `musttail` call whose attributes are not those of the function that it is in."""

from collections.abc import Iterator

from attrlint.ir.model import Call, Function, Param
from attrlint.lints.context import Context, Help
from attrlint.lints.registry import rule

# The verifier wants these to agree between a `musttail` call and the function that it is in.
_MUST_AGREE = (
    "sret", "byval", "byref", "inalloca", "preallocated", "inreg", "swiftself", "swiftasync",
    "swifterror", "alignstack",
)  # fmt: skip
_GUARANTEED_TAIL_CONVENTIONS = ("tailcc", "swifttailcc")
_HELP = Help(
    "give the call the attributes of the function that it is in", "declare the two functions alike"
)


@rule("mismatched-musttail")
def check(context: Context) -> None:
    unit, module = context.unit, context.unit.module
    for call in module.calls.musttail():
        caller = module.symbols.function_at(call.offset)
        if caller and not call.is_intrinsic:
            for position, of_call, of_caller, why in _disagreements(call, caller):
                subject = "its convention" if position is None else "its result"
                if position:
                    subject = context.parameter_name(call.callee, position)
                context.report(
                    f"this `musttail` call to {context.quoted(call.callee)} has {of_call} for "
                    f"{subject}, but {context.quoted(caller.name)} has {of_caller}",
                    at=unit.locate(call, position),
                    symbol=call.callee,
                    parameter=position,
                    why=why,
                    help=context.advice(_HELP),
                    related=[unit.locate_callee(caller, position)],
                )


def _disagreements(call: Call, caller: Function) -> Iterator[tuple[int | None, str, str, str]]:
    of_call, of_caller = call.shape, caller.shape
    rejected = "LLVM rejects the module"
    if of_call.convention != of_caller.convention:
        yield None, f"`{of_call.convention}`", f"`{of_caller.convention}`", rejected
    one, other = (_listed(shape.result, ("signext", "zeroext")) for shape in (of_call, of_caller))
    if one != other:
        yield 0, one, other, "the result would need work after the call, so `llc` aborts"
    if of_call.convention not in _GUARANTEED_TAIL_CONVENTIONS:
        for position, pair in enumerate(zip(of_call.params, of_caller.params, strict=False), 1):
            one, other = (_listed(param, _MUST_AGREE) for param in pair)
            if one != other:
                yield position, one, other, rejected


def _listed(param: Param, names: tuple[str, ...]) -> str:
    present = [name for name in names if name in param.names]
    return f"`{' '.join(present)}`" if present else "no attribute"
