"""A constant or a variant has another value than the macro or enumerator for it."""

from attrlint.lints.binding_reports import BindingContext, binding_rule

_HARMLESS = {
    "version": "it is a version number, so the header is of another release than the crate binds",
    "count": "it marks the end of a list of values, which grows with the library",
}


@binding_rule("binding-constant")
def binding_constant(context: BindingContext) -> None:
    constants = context.bindings.constants
    for pair in constants.pairs:
        if pair.agrees:
            continue
        (binding, header), marker = pair, constants.marker(pair)
        has = (
            f"{header.value}"
            if header.name == binding.name
            else f"{header.value} for `{header.name}`"
        )
        context.report(
            f"`{binding.title}` is {binding.value}, but the header has {has}",
            at=binding.place,
            severity="note" if marker else None,
            symbol=binding.name,
            why=_HARMLESS[marker] if marker else "",
            help=f"make it {header.value}, or check against the version that the crate binds",
            related=[header.place._replace(message="in the header")],
        )
