"""The headers or the library give an extern no symbol, or another one."""

from collections import defaultdict
from collections.abc import Sequence

from attrlint.lints.binding_reports import BindingContext, binding_rule
from attrlint.model.declarations import REASONS, Absence, Declaration, Lack
from attrlint.model.findings import Severity, User

_NO_SYMBOL = "write it in Rust, or call it through a small C function"
_NOT_BUILT = "remove it, put it behind a feature, or link a library that has it"
_NONE_BUILT = "turn on the feature that links their library, or put them behind one"
_ADVICE: dict[Lack, str] = {
    "missing": "check its spelling, or add the --header or -D that declares it",
    "macro": f"bind what the macro stands for; or {_NO_SYMBOL}",
    "static": _NO_SYMBOL,
    "other": _NO_SYMBOL,
}
_NAMED, _MOST_APART = 3, 10


@binding_rule("binding-undeclared")
def lacking(context: BindingContext) -> None:
    for binding, (lack, place, hint) in context.bindings.undeclared:
        if lack in _ADVICE:
            context.report(
                f"`{binding.symbol}` is {REASONS[lack]}",
                at=binding.place,
                symbol=binding.symbol,
                why="the library may have no such symbol, and the declaration was not compared",
                help=_meant(hint) or _ADVICE[lack],
                related=[place._replace(message="in the header")] if place else [],
            )


@binding_rule("binding-undeclared")
def in_neither(context: BindingContext) -> None:
    undeclared = context.bindings.undeclared
    unlinked = [(binding, why) for binding, why in undeclared if why.lack == "unlinked"]
    _report_unlinked(context, unlinked, REASONS["unlinked"], "warning")


@binding_rule("binding-undeclared")
def not_in_library(context: BindingContext) -> None:
    """Which parts an installed library has is its packager's choice, and no fault of the crate."""
    bindings = context.bindings
    matched = [(own, bindings.headers.absence_of(own.symbol)) for own, _ in bindings.matches]
    severities: dict[Lack, Severity] = {"unlinked": "warning", "uninstalled": "note"}
    for lack, severity in severities.items():
        unlinked = [(binding, why) for binding, why in matched if why.lack == lack]
        _report_unlinked(context, unlinked, "in the headers, but not in the library", severity)


def _report_unlinked(
    context: BindingContext,
    unlinked: Sequence[tuple[Declaration, Absence]],
    reason: str,
    severity: Severity,
) -> None:
    """Report the externs that no library defines.

    Many have one cause, such as a library that only another feature links, and one finding.
    """
    groups = [unlinked] if len(unlinked) > _MOST_APART else [[extern] for extern in unlinked]
    for group in groups:
        bindings, (_, library, hint) = [binding for binding, _ in group], group[0][1]
        assert library is not None
        is_one = len(group) == 1
        context.report(
            f"{_listed(bindings)} {'is' if is_one else 'are'} {reason}",
            at=bindings[0].place,
            severity=severity,
            symbol=bindings[0].symbol,
            why=f"{library.path} has no such symbol, so a use of it will not link"
            if is_one
            else f"they are not in {library.path}, so a use of one will not link",
            help=(_meant(hint) or _NOT_BUILT) if is_one else _NONE_BUILT,
            other_users=[User(binding.symbol, binding.place) for binding in bindings[1:]],
        )


@binding_rule("binding-undeclared")
def forgotten(context: BindingContext) -> None:
    """One finding for each header or macro that the user left out."""
    groups: defaultdict[tuple[Lack, str, str], list[Declaration]] = defaultdict(list)
    for binding, (lack, place, flags) in context.bindings.undeclared:
        if lack in ("elsewhere", "hidden") and place:
            groups[lack, place.path, flags].append(binding)
    for (lack, header, flags), (first, *others) in groups.items():
        names = _listed([first, *others])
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


def _listed(bindings: Sequence[Declaration]) -> str:
    names = ", ".join(f"`{binding.symbol}`" for binding in bindings[:_NAMED])
    return f"{names} and {len(bindings) - _NAMED:,} more" if len(bindings) > _NAMED else names


def _meant(name: str) -> str:
    return f"did you mean `{name}`?" if name else ""
