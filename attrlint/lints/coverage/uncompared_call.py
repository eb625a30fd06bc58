"""A call to an external function whose other side no input, header or table shows."""

from attrlint.analysis.calls.c_library import library_functions
from attrlint.analysis.edges import edges
from attrlint.analysis.symbols import is_external_declaration, link_name
from attrlint.lints.context import Context
from attrlint.lints.registry import rule
from attrlint.model.names import quoted


@rule("uncompared-call")
def uncompared_call(context: Context) -> None:
    """Report the calls that nothing was compared with.

    Each finding is provisional, so a link or a header withdraws it.
    """
    unit = context.unit
    known = library_functions(unit)
    for edge in edges(unit):
        symbol = link_name(edge.symbol, unit)
        if is_external_declaration(edge.callee) and symbol not in known:
            for call in edge.calls():
                context.report(
                    f"the call to {quoted(symbol)} was compared with nothing",
                    at=unit.locate(call),
                    symbol=symbol,
                    help="name its header with --header, or add its IR to the inputs",
                    related=[unit.locate_callee(edge.callee)],
                    provisional=True,
                    group="uncompared",
                )
