"""An integer is signed on one side and unsigned on the other."""

from attrlint.lints.binding_reports import BindingContext, binding_rule, report_type_faults


@binding_rule("binding-sign")
def binding_sign(context: BindingContext) -> None:
    report_type_faults(context, "sign")
