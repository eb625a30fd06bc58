"""How much of the boundary was compared, with what, and what was left."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from attrlint.model.audits import Audit
from attrlint.model.findings import Location
from attrlint.model.options import HeaderOptions
from attrlint.model.results import Cell, Coverage, Side
from attrlint.output.report.parts import Chapter, Table
from attrlint.output.summary import (
    c_names_first,
    indirect_calls,
    of_bindings,
    short_name,
    types_and_constants_left_out,
)
from attrlint.output.wording import counted, place, some

_NAMED = 3
_SIDES: dict[Side, str] = {
    "definition": "a definition",
    "header": "a header",
    "library": "the C library's prototype",
}


class _SymbolKind(NamedTuple):
    kind: str
    noun: str
    coverage: Coverage


def how_much(audit: Audit) -> Iterator[str]:
    """The verdict's lines on how much was compared, and with which headers."""
    shares = [
        f"{len(coverage.compared):,} of {counted(coverage.externs, noun)}"
        for _, noun, coverage in _parts(audit)
    ]
    if audit.is_of_bindings:
        yield of_bindings(audit.result.coverage)
    elif shares:
        yield f"Compared {' and '.join(shares)} with the other side."
    yield from indirect_calls(audit.result.summary)
    options = [use.options for use in audit.header_uses]
    yield from _headers_line([headers for headers in options if not headers.is_found], "")
    yield from _headers_line(
        [headers for headers in options if headers.is_found], " that attrlint found"
    )


def _headers_line(options: Iterable[HeaderOptions], origin: str) -> Iterator[str]:
    if names := list(dict.fromkeys(f"`{name}`" for headers in options for name in headers.headers)):
        yield f"{'Header' if len(names) == 1 else 'Headers'}{origin}: {some(names)}."


def left_out(audit: Audit) -> Iterator[str]:
    found = [
        f"{counted(len(symbols), noun)} ({_some_of(symbols)})"
        for _, noun, coverage in _parts(audit)
        if (symbols := c_names_first(coverage))
    ]
    if found:
        yield f"Compared with nothing: {' and '.join(found)}."
    yield from types_and_constants_left_out(audit.result.coverage)


def uncompared_types_table(audit: Audit) -> Table:
    coverage = audit.result.coverage
    kinds = {"type": coverage.uncompared_types, "constant": coverage.uncompared_constants}
    rows = [(name, kind, why) for kind, reasons in kinds.items() for name, why in reasons.items()]
    return Table("Types and constants not compared", ("name", "kind", "reason"), rows)


def uncompared_table(audit: Audit) -> Table:
    parts = _parts(audit)
    rows = [
        (symbol, kind if len(parts) > 1 else "", coverage.uncompared[symbol])
        for kind, _, coverage in parts
        for symbol in c_names_first(coverage)
    ]
    table = Table("Compared with nothing", ("symbol", "kind", "reason"), rows)
    return table.without_empty_columns().about_symbols()


def boundary_chapter(audit: Audit) -> Chapter:
    tables = [_shares_table(audit), _headers_table(audit), _pairings_table(audit)]
    is_closed = not (tables[0].rows or audit.result.errors)
    sentences = ["The inputs use no external function or variable."] if is_closed else []
    if (summary := audit.result.summary).linked and summary.declarations:
        total = counted(summary.declarations, "declaration")
        sentences.append(
            f"Linked: {summary.resolved:,} of the modules' {total} found a definition."
        )
    return Chapter("Boundary", sentences, [table.without_empty_columns() for table in tables])


def _parts(audit: Audit) -> list[_SymbolKind]:
    if audit.is_of_bindings:
        parts = [_SymbolKind("extern", "extern", audit.result.coverage)]
    else:
        parts = [
            _SymbolKind("function", "called external function", audit.result.coverage),
            _SymbolKind("variable", "external variable", audit.variables),
        ]
    return [part for part in parts if part.coverage.externs]


def _some_of(symbols: list[str]) -> str:
    return some([short_name(symbol) for symbol in symbols[:_NAMED]] + symbols[_NAMED:], _NAMED)


def _shares_table(audit: Audit) -> Table:
    rows: list[tuple[Cell, ...]] = [
        (f"{noun}s", len(coverage.compared), coverage.externs, _sides(coverage))
        for _, noun, coverage in _parts(audit)
    ]
    total, compared = audit.result.summary.indirect_calls, audit.result.summary.indirect_compared
    if total:
        rows.append(
            ("indirect calls", compared, total, "functions that reach them" if compared else "")
        )
    columns = ("what", "compared", "total", "compared with")
    return Table("How much was compared", columns, rows, "", "compared", "total")


def _sides(coverage: Coverage) -> str:
    counts = Counter(coverage.sides.values())
    if len(counts) == 1:
        return _SIDES[next(iter(counts))]
    return ", ".join(f"{name} ({counts[side]:,})" for side, name in _SIDES.items() if counts[side])


def _headers_table(audit: Audit) -> Table:
    rows = [
        (
            ", ".join(use.options.headers),
            "attrlint" if use.options.is_found else "the user",
            use.options.package,
            use.triple,
            "; ".join(use.compilers),
            " ".join(use.options.flags),
        )
        for use in audit.header_uses
    ]
    columns = ("headers", "chosen by", "package", "target", "compiled by", "flags")
    return Table("Headers", columns, list(dict.fromkeys(rows)))


def _pairings_table(audit: Audit) -> Table:
    rows = [
        (pairing.name, pairing.kind, _place(pairing.in_rust), _place(pairing.in_header))
        for pairing in audit.pairings
    ]
    return Table("Compared with the headers", ("name", "kind", "in Rust", "in C"), rows)


def _place(location: Location | None) -> str:
    return place(location.path, location.line) if location else ""
