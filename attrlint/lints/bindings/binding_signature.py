"""A function or callback is called otherwise than the header says."""

from attrlint.abi.wording import reason, statement
from attrlint.lints.binding_reports import BindingContext, binding_rule, report_type_faults
from attrlint.lints.comparisons import severity_of
from attrlint.source.spelling import in_c, in_rust


@binding_rule("binding-signature")
def in_source(context: BindingContext) -> None:
    report_type_faults(context, "count", "result", "variadic", "convention")


@binding_rule("binding-signature")
def once_lowered(context: BindingContext) -> None:
    for (ours, theirs), difference in context.bindings.lowered_faults:
        context.report(
            f"`{ours.name}` is `{in_rust(ours.type)}`, which is not called as the header's "
            f"`{in_c(theirs.type)}` is",
            at=ours.place,
            severity=severity_of(difference.harm),
            symbol=ours.symbol,
            why=f"once lowered, {statement(difference, ours.name)}: {reason(difference)}",
            help="use the header's calling convention, and its very fields in a struct or union "
            "that is passed by value",
            related=[theirs.place._replace(message="in the header")],
        )
