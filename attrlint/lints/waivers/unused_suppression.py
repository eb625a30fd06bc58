"""A comment or an allow entry waives nothing."""

from attrlint.lints.context import WaiverContext
from attrlint.lints.registry import waiver_rule
from attrlint.support.errors import did_you_mean


@waiver_rule("unused-suppression")
def unused_comments(context: WaiverContext) -> None:
    """Report the comments that waive nothing.

    A comment about a rule that did not run may well be needed when it does.
    """
    idle = context.idle
    for comment in idle.comments:
        selector = comment.selector
        advice = "remove it, unless a run with other inputs or for another target needs it"
        if not selector:
            message, advice = "this comment names no rule", "write `ignore[RULE]`"
        elif selector not in idle.known:
            message = f"`{selector}` is no rule or family{did_you_mean(selector, idle.known)}"
            advice = "`attrlint rules` lists them"
        elif selector in idle.running:
            message = f"this comment ignores `{selector}`, but there is no such finding"
        else:
            continue
        context.report(message, at=comment.origin, help=advice)


@waiver_rule("unused-suppression")
def unused_entries(context: WaiverContext) -> None:
    for allow in context.idle.entries:
        if allow.rule in context.idle.running:
            subject = allow.symbol or allow.function or allow.path
            entry = f"the allow entry for `{allow.rule}`" + (f" on `{subject}`" if subject else "")
            context.report(
                f"{entry} waives nothing",
                at=allow.origin,
                help="remove it, unless a run over other inputs needs it",
            )
