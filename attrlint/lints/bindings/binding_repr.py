"""A type that C looks into has a layout of the compiler's choosing."""

from attrlint.lints.binding_reports import BindingContext, binding_rule, report_type_faults


@binding_rule("binding-repr")
def binding_repr(context: BindingContext) -> None:
    report_type_faults(context, "unspecified", "native")
