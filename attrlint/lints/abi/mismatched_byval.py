"""A call and its callee disagree on an object that is passed in memory."""

from attrlint.lints.comparisons import report_calls, report_linked_calls
from attrlint.lints.context import Context, FixContext, LinkContext
from attrlint.lints.registry import fix, link_rule, rule


@rule("mismatched-byval")
def in_module(context: Context) -> None:
    report_calls(context)


@link_rule("mismatched-byval")
def across_link(context: LinkContext) -> None:
    report_linked_calls(context)


@fix("mismatched-byval")
def agree_with_callee(context: FixContext) -> None:
    from attrlint.lints.fixes import copy_attributes, rewrite_calls

    rewrite_calls(context, copy_attributes)
