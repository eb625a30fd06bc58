"""The headers or the library give an extern no symbol, or another one."""

from collections import defaultdict

from attrlint.lints.binding_reports import BindingContext, binding_rule
from attrlint.model.declarations import REASONS, Declaration, Lack
from attrlint.model.findings import User

_NO_SYMBOL = "write it in Rust, or call it through a small C function"
_NOT_BUILT = "remove it, put it behind a feature, or link a library that has it"
_ADVICE: dict[Lack, str] = {
    "missing": "check its spelling, or add the --header or -D that declares it",
    "macro": f"bind what the macro stands for; or {_NO_SYMBOL}",
    "static": _NO_SYMBOL,
    "other": _NO_SYMBOL,
}
_NAMED = 3


@binding_rule("binding-undeclared")
def lacking(context: BindingContext) -> None:
    for binding, (lack, place, hint) in context.bindings.undeclared:
        meant = f"did you mean `{hint}`?" if hint else ""
        if lack == "unlinked" and place:
            context.report(
                f"`{binding.symbol}` is {REASONS[lack]}",
                at=binding.place,
                symbol=binding.symbol,
                why=f"{place.path} has no such symbol, so a use of it will not link",
                help=meant or _NOT_BUILT,
            )
        elif lack in _ADVICE:
            context.report(
                f"`{binding.symbol}` is {REASONS[lack]}",
                at=binding.place,
                symbol=binding.symbol,
                why="the library may have no such symbol, and the declaration was not compared",
                help=meant or _ADVICE[lack],
                related=[place._replace(message="in the header")] if place else [],
            )


@binding_rule("binding-undeclared")
def not_in_library(context: BindingContext) -> None:
    """Which parts an installed library has is its packager's choice, and no fault of the crate."""
    for binding, header in context.bindings.matches:
        lack, library, _ = context.bindings.headers.absence_of(binding.symbol)
        if lack in ("unlinked", "uninstalled") and library:
            context.report(
                f"`{binding.symbol}` is in the headers, but not in the library",
                at=binding.place,
                severity="note" if lack == "uninstalled" else "warning",
                symbol=binding.symbol,
                why=f"{library.path} has no such symbol, so a use of it will not link",
                help=_NOT_BUILT,
                related=[header.place._replace(message="in the header")],
            )


@binding_rule("binding-undeclared")
def forgotten(context: BindingContext) -> None:
    """One finding for each header or macro that the user left out."""
    groups: defaultdict[tuple[Lack, str, str], list[Declaration]] = defaultdict(list)
    for binding, (lack, place, flags) in context.bindings.undeclared:
        if lack in ("elsewhere", "hidden") and place:
            groups[lack, place.path, flags].append(binding)
    for (lack, header, flags), (first, *others) in groups.items():
        names = ", ".join(f"`{binding.symbol}`" for binding in [first, *others][:_NAMED])
        if len(others) >= _NAMED:
            names += f" and {len(others) + 1 - _NAMED:,} more"
        context.report(
            f"{header}, which was not named, declares {names}"
            if "--header" in flags
            else f"{header} declares {names} only if a macro is defined",
            at=first.place,
            severity="note" if lack == "hidden" else "warning",
            symbol=first.symbol,
            why=f"so {'they were' if others else 'it was'} not compared",
            help=f"add `{flags}`, or name no header and have them all found",
            other_users=[User(binding.symbol, binding.place) for binding in others],
        )


@binding_rule("binding-undeclared")
def renamed(context: BindingContext) -> None:
    for binding, header in context.bindings.matches:
        if binding.symbol != header.symbol:
            context.report(
                f"`{binding.name}` links to `{binding.symbol}`, "
                f"but the header to `{header.symbol}`",
                at=binding.place,
                severity="note",
                symbol=binding.symbol,
                why="the library may keep an older version under the plain name, or nothing",
                help=f'add `#[link_name = "{header.symbol}"]`',
                related=[header.place._replace(message="in the header")],
            )
