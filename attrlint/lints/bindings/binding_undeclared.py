"""The headers give an extern no symbol, or another one."""

from attrlint.lints.binding_reports import BindingContext, binding_rule
from attrlint.model.declarations import REASONS, Lack

_NO_SYMBOL = "write it in Rust, or call it through a small C function"
_ADVICE: dict[Lack, str] = {
    "missing": "check its spelling, or add the --header or -D that declares it",
    "macro": f"bind what the macro stands for; or {_NO_SYMBOL}",
    "static": _NO_SYMBOL,
    "other": _NO_SYMBOL,
}


@binding_rule("binding-undeclared")
def lacking(context: BindingContext) -> None:
    for ours, (lack, place) in context.bindings.undeclared:
        if lack in _ADVICE:
            context.report(
                f"`{ours.symbol}` is {REASONS[lack]}",
                at=ours.place,
                symbol=ours.symbol,
                why="the library may have no such symbol, and the declaration was not compared",
                help=_ADVICE[lack],
                related=[place._replace(message="in the header")] if place else [],
            )


@binding_rule("binding-undeclared")
def renamed(context: BindingContext) -> None:
    for ours, theirs in context.bindings.matches:
        if ours.symbol != theirs.symbol:
            context.report(
                f"`{ours.name}` links to `{ours.symbol}`, but the header to `{theirs.symbol}`",
                at=ours.place,
                severity="note",
                symbol=ours.symbol,
                why="the library may keep an older version under the plain name, or nothing",
                help=f'add `#[link_name = "{theirs.symbol}"]`',
                related=[theirs.place._replace(message="in the header")],
            )
