"""A parameter, result, field or static has another type than in the header."""

from attrlint.lints.binding_reports import BindingContext, binding_rule, report_type_faults


@binding_rule("binding-type")
def binding_type(context: BindingContext) -> None:
    report_type_faults(context, "width", "kind", "depth", "length", "confused")


@binding_rule("binding-type")
def thread_local(context: BindingContext) -> None:
    for ours, theirs in context.bindings.matches:
        if ours.is_thread_local != theirs.is_thread_local:
            sides = ("shared by all threads", "thread-local")
            context.report(
                f"`{ours.name}` is {sides[ours.is_thread_local]}, "
                f"but in the header it is {sides[theirs.is_thread_local]}",
                at=ours.place,
                symbol=ours.symbol,
                why="the two sides find it at different addresses, if they link at all",
                help="reach it through a small C function"
                if theirs.is_thread_local
                else "remove `#[thread_local]`",
                related=[theirs.place._replace(message="in the header")],
            )
