"""A struct or union is laid out otherwise than in the header."""

from attrlint.lints.binding_reports import BindingContext, binding_rule, report_type_faults


@binding_rule("binding-layout")
def binding_layout(context: BindingContext) -> None:
    report_type_faults(context, "offset", "order", "missing", "extra", "size", "align", "void")
