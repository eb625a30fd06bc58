"""A function or callback is called otherwise than the header says."""

from attrlint.abi.wording import reason, statement
from attrlint.lints.binding_reports import BindingContext, binding_rule, report_type_faults
from attrlint.lints.comparisons import severity_of
from attrlint.source.languages.c.spelling import in_c
from attrlint.source.languages.rust.spelling import in_rust
from attrlint.source.wording import shortened


@binding_rule("binding-signature")
def in_source(context: BindingContext) -> None:
    report_type_faults(context, "count", "result", "variadic", "convention")


@binding_rule("binding-signature")
def once_lowered(context: BindingContext) -> None:
    for (binding, header), difference in context.bindings.lowered_faults:
        context.report(
            shortened(
                f"`{binding.name}` is `{in_rust(binding.type)}`, which is not called as the "
                f"header's `{in_c(header.type)}` is"
            ),
            at=binding.place,
            severity=severity_of(difference.harm),
            symbol=binding.symbol,
            why=f"once lowered, {statement(difference, binding.name)}: {reason(difference)}",
            help="use the header's calling convention, and its very fields in a struct or union "
            "that is passed by value",
            related=[header.place._replace(message="in the header")],
        )
