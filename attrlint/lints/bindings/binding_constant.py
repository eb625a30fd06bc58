"""An integer constant has another value than the macro or enumerator of its name."""

from attrlint.lints.binding_reports import BindingContext, binding_rule
from attrlint.model.declarations import Constant


@binding_rule("binding-constant")
def binding_constant(context: BindingContext) -> None:
    for binding, header in context.bindings.constants:
        if not _agree(binding, header):
            context.report(
                f"`{binding.name}` is {binding.value}, but the header has {header.value}",
                at=binding.place,
                symbol=binding.name,
                help=f"write {header.value}, or check against the version that the crate binds",
                related=[header.place._replace(message="in the header")],
            )


def _agree(binding: Constant, header: Constant) -> bool:
    """`-1` and `0xFFFF_FFFF` are one value, if either side has 32 bits."""
    return binding.value == header.value or any(
        abs(binding.value - header.value) == 1 << bits
        and min(binding.value, header.value) >= -(1 << bits - 1)
        and max(binding.value, header.value) < 1 << bits
        for bits in (binding.bits, header.bits)
    )
