"""A crate that implements a header exports less than the header promises, or more."""

from attrlint.lints.binding_reports import BindingContext, binding_rule
from attrlint.source.bindings.exports import unannounced_exports, unkept_promises
from attrlint.source.names import near_spelling


@binding_rule("binding-export")
def binding_export(context: BindingContext) -> None:
    crate, headers = context.bindings.crate, context.bindings.headers
    unkept = {promise.name: promise for promise in unkept_promises(crate, headers, context.crates)}
    for export, is_of_the_interface in unannounced_exports(crate, headers):
        # A misspelt export is one fault, and not two.
        meant = unkept.pop(near_spelling(export.symbol, unkept) or "", None)
        context.report(
            f"`{export.symbol}` is exported, but is not in the headers",
            at=export.place,
            severity=None if is_of_the_interface or meant else "note",
            symbol=export.symbol,
            why="C has no prototype to call it by, and its types were not compared",
            help=f"did you mean `{meant.name}`, which the crate does not export?"
            if meant
            else "declare it in the header, or stop exporting it",
            related=[meant.in_header._replace(message="in the header")] if meant else [],
        )
    for name, in_header, in_rust, may_be_in_c in unkept.values():
        context.report(
            f"the header promises `{name}`, but the crate does not export it",
            at=in_rust or in_header,
            severity="note" if may_be_in_c else None,
            symbol=name,
            why="a C program that uses it will not link, unless the library has it in C",
            help=f"add `#[unsafe(no_mangle)]` to `{name}`"
            if in_rust
            else "export it, turn on the feature that has it, or take it out of the header",
            related=[in_header._replace(message="in the header")] if in_rust else [],
        )
