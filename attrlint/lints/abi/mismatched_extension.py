"""A call and its callee disagree on how a narrow integer is extended."""

from attrlint.lints.comparisons import report_calls, report_library_calls, report_linked_calls
from attrlint.lints.context import Context, FixContext, LinkContext
from attrlint.lints.registry import fix, link_rule, rule


@rule("mismatched-extension")
def in_module(context: Context) -> None:
    report_calls(context)
    report_library_calls(context)


@link_rule("mismatched-extension")
def across_link(context: LinkContext) -> None:
    report_linked_calls(context)


@fix("mismatched-extension")
def agree_with_callee(context: FixContext) -> None:
    from attrlint.lints.fixes import copy_attributes, rewrite_calls

    rewrite_calls(context, copy_attributes)
