"""A parameter, result, field or static has another type than in the header."""

from attrlint.lints.binding_reports import BindingContext, binding_rule, report_type_faults


@binding_rule("binding-type")
def binding_type(context: BindingContext) -> None:
    report_type_faults(context, "width", "kind", "depth", "length", "confused")


@binding_rule("binding-type")
def thread_local(context: BindingContext) -> None:
    for binding, header in context.bindings.matches:
        if binding.is_thread_local != header.is_thread_local:
            sides = ("shared by all threads", "thread-local")
            context.report(
                f"`{binding.name}` is {sides[binding.is_thread_local]}, "
                f"but in the header it is {sides[header.is_thread_local]}",
                at=binding.place,
                symbol=binding.symbol,
                why="the two sides find it at different addresses, if they link at all",
                help="reach it through a small C function"
                if header.is_thread_local
                else "remove `#[thread_local]`",
                related=[header.place._replace(message="in the header")],
            )
