"""An integer constant has another value than the macro or enumerator of its name."""

from attrlint.lints.binding_reports import BindingContext, binding_rule
from attrlint.model.declarations import Constant


@binding_rule("binding-constant")
def binding_constant(context: BindingContext) -> None:
    for ours, theirs in context.bindings.constants:
        if not _agree(ours, theirs):
            context.report(
                f"`{ours.name}` is {ours.value}, but the header has {theirs.value}",
                at=ours.place,
                symbol=ours.name,
                help=f"write {theirs.value}, or check against the version that the crate binds",
                related=[theirs.place._replace(message="in the header")],
            )


def _agree(ours: Constant, theirs: Constant) -> bool:
    """`-1` and `0xFFFF_FFFF` are one value, if either side has 32 bits."""
    return ours.value == theirs.value or any(
        abs(ours.value - theirs.value) == 1 << bits
        and min(ours.value, theirs.value) >= -(1 << bits - 1)
        and max(ours.value, theirs.value) < 1 << bits
        for bits in (ours.bits, theirs.bits)
    )
