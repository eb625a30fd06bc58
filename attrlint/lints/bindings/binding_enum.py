"""C can give Rust a value that the Rust enum for it lacks."""

from attrlint.lints.binding_reports import BindingContext, binding_rule
from attrlint.source.bindings.enums import lacking_values, variant_names

_NAMED = 4


@binding_rule("binding-enum")
def binding_enum(context: BindingContext) -> None:
    bindings = context.bindings
    for pair in bindings.comparison.enum_pairs:
        lacking = lacking_values(pair)
        if not (lacking and (sender := bindings.crossings.sender(pair.declared, is_certain=False))):
            continue
        certain = bindings.crossings.sender(pair.declared, is_certain=True)
        extern, enum = certain or sender, pair.owner
        listed = ", ".join(f"`{name}` ({value})" for name, value in lacking[:_NAMED])
        variants = [f"{name} = {value}" for name, value in variant_names(pair, lacking)]
        help = f"add `{', '.join(variants)}` to `{enum.name}`"
        if len(lacking) > _NAMED:
            listed += f" and {len(lacking) - _NAMED} more"
        if len(lacking) > 2 * _NAMED or enum.variants:
            help = f"add a variant to `{enum.name}` for each"
        related = [extern.place._replace(message="reached from here")]
        if pair.expected.place:
            related.insert(0, pair.expected.place._replace(message="in the header"))
        context.report(
            f"`{enum.name}` lacks {listed}, which C {'can' if certain else 'may'} give Rust "
            f"through `{extern.name}`",
            at=enum.place or extern.place,
            severity=None if certain else "note",
            symbol=extern.symbol,
            item=enum.name,
            why="a value without a variant is undefined behaviour, and a `match` takes any arm",
            help=f"{help}, or bind it as an integer",
            related=related,
        )
