"""What follows the findings."""

from collections import Counter
from collections.abc import Sequence

from attrlint.model.audits import LARGEST_OBJECTS, Audit, PassedObject
from attrlint.model.names import shortened
from attrlint.model.results import Cell
from attrlint.model.signatures import ABI_ATTRIBUTES
from attrlint.output.annotations import Entry
from attrlint.output.report.boundary import (
    boundary_chapter,
    uncompared_table,
    uncompared_types_table,
)
from attrlint.output.report.parts import Chapter, Table, module_path, triples_of, units_of
from attrlint.output.report.verdict import gaps, inputs_checked
from attrlint.output.summary import by_reason
from attrlint.output.wording import counted, place

SITES = ("declarations", "definitions", "calls")
FALLBACK_SITES = ("call", "formals", "return")

_NO_TRIPLE = "(no triple)"


def chapters(audit: Audit, waived: Sequence[Entry]) -> list[Chapter]:
    """The report's chapters, without empty tables and without those that have nothing to say."""
    if not audit.result.summary.modules:
        return _without_empty([_gaps(audit)])
    found = [_waived(audit, waived), boundary_chapter(audit), _gaps(audit)]
    if audit.modules:
        found += [_objects(audit), _kernels(audit), _fallbacks(audit), _inventory(audit)]
    return _without_empty([*found, _coverage(audit)])


def _without_empty(found: Sequence[Chapter]) -> list[Chapter]:
    trimmed = (
        chapter._replace(tables=[table for table in chapter.tables if table.rows])
        for chapter in found
    )
    return [chapter for chapter in trimmed if chapter.sentences or chapter.tables]


def _waived(audit: Audit, entries: Sequence[Entry]) -> Chapter:
    result = audit.result
    rows = [
        (
            f"waived {finding.severity}", finding.rule, finding.message,
            place(finding.location.path, finding.location.line),
            f"{kind} ({place(origin.path, origin.line)})", reason or "(none given)",
        )
        for finding, kind, reason, origin in result.waived
    ]  # fmt: skip
    # Waived notes are left out with the others.
    noun = "error or warning" if result.summary.notes_left_out else "finding"
    sentences = [f"{counted(len(rows), 'finding')} waived." if rows else f"No {noun} was waived."]
    if result.stale_baseline:
        gone = counted(result.stale_baseline, "finding")
        sentences.append(f"The baseline accepts {gone} that this run did not have.")
    columns = ("status", "rule", "finding", "where", "waived by", "reason")
    return Chapter("Waived", sentences, [Table("Waived findings", columns, rows, entries=entries)])


def _gaps(audit: Audit) -> Chapter:
    errors = [(place(error.path, error.line), error.message) for error in audit.result.errors]
    coverage = audit.result.coverage
    reasons = by_reason(audit.result.skipped).items()
    skipped = [(name, reason) for reason, names in reasons for name in names]
    indirect = [
        (path, total - compared, total)
        for path, (total, compared) in sorted(coverage.indirect_calls.items())
    ]
    indirect = sorted((row for row in indirect if row[1]), key=lambda row: -row[1])
    not_run = [
        (rule.id, rule.family, rule.summary, "not selected" if rule.default else "off by default")
        for rule in audit.rules_not_run
    ]
    tables = [
        Table(
            "Inputs that could not be checked", ("input", "problem"), errors
        ).without_empty_columns(),
        Table("Skipped inputs", ("input", "reason"), skipped),
        uncompared_table(audit),
        uncompared_types_table(audit),
        _uncalled_table(audit),
        Table("Unchecked indirect calls", ("module", "unchecked", "indirect"), indirect),
        Table(
            "Searches that ran out", ("module", "function", "following"), list(coverage.unfinished)
        ),
        Table("Rules not run", ("rule", "family", "finds", "reason"), not_run),
    ]
    sentences = list(gaps(audit))
    if not sentences:
        compared = "extern was compared" if audit.is_of_bindings else "call was compared"
        sentences = [f"Nothing: every rule ran, and every {compared}."]
    return Chapter("Not covered", sentences, tables)


def _uncalled_table(audit: Audit) -> Table:
    coverage = audit.result.coverage
    known = {
        *coverage.compared,
        *coverage.uncompared,
        *(pairing.name for pairing in audit.pairings),
    }
    counts = Counter(audit.unresolved).most_common()
    rows = [(name, count) for name, count in counts if name not in known]
    caption = "No input defines them, and none is seen to call them."
    columns = ("function", "modules that declare it")
    return Table("Functions only declared", columns, rows, caption).about_symbols()


def _objects(audit: Audit) -> Chapter:
    tables = [_objects_table(name, audit.objects(name)) for name in ("byval", "sret")]
    absent = [name for name, table in zip(("byval", "sret"), tables, strict=True) if not table.rows]
    sentences = [f"No function that was checked has a {' or '.join(absent)} parameter."]
    return Chapter("Largest objects", sentences if absent else [], tables)


def _objects_table(attribute: str, objects: Sequence[PassedObject]) -> Table:
    rows = [
        (
            passed.symbol,
            passed.parameter,
            shortened(passed.type),
            passed.size,
            place(passed.path, passed.line),
        )
        for passed in objects[:LARGEST_OBJECTS]
    ]
    caption = f"The {len(rows)} largest of {len(objects):,}." if len(rows) < len(objects) else ""
    columns = ("function", "parameter", "type", "bytes", "where")
    return Table(f"Largest {attribute} objects", columns, rows, caption, "bytes").about_symbols()


def _kernels(audit: Audit) -> Chapter:
    rows = [
        (k.symbol, k.parameter_bytes, k.limit, k.copied_bytes, place(k.path, k.line))
        for k in audit.kernels
    ]
    columns = ("kernel", "parameter bytes", "limit", "bytes in local memory", "where")
    caption = (
        "By share of the limit; AMDGPU sets none. "
        "Local memory holds every thread's copies of the parameters."
    )
    table = Table("Kernel parameters", columns, rows, caption, "parameter bytes", "limit")
    sentences = [] if rows else ["No module that was checked defines a GPU kernel."]
    return Chapter("GPU kernels", sentences, [table.about_symbols()])


def _fallbacks(audit: Audit) -> Chapter:
    columns = ("cause", "total", "calls", "formal arguments", "returns")
    caption = "Predicted for a build at -O0; an optimised build does not use FastISel."
    if len(triples_of(audit)) > 1:
        caption += " The targets are added up."
    rows = _breakdown(audit.fallbacks, FALLBACK_SITES)
    table = Table("Fallbacks by cause", columns, rows, caption, "total")
    return Chapter("FastISel", [] if rows else ["No fallback is predicted."], [table])


def _inventory(audit: Audit) -> Chapter:
    tables = [
        Table(
            f"Attributes on {triple or _NO_TRIPLE}",
            ("attribute", "total", *SITES),
            _breakdown(counts, SITES),
            bar="total",
        )
        for triple, counts in audit.attributes_by_triple.items()
    ]
    totals = {path: _by_first(module.attributes) for path, module in audit.modules.items()}
    shown = sorted(ABI_ATTRIBUTES & {name for counts in totals.values() for name in counts})
    rows: list[tuple[Cell, ...]] = [
        (path, *(counts[name] for name in shown), counts.total() - sum(counts[n] for n in shown))
        for path, counts in totals.items()
    ]
    caption = "Those that change the ABI are named; the others are hints and promises."
    tables.append(Table("Attributes by module", ("module", *shown, "others"), rows, caption))
    return Chapter("Attributes", [], tables)


def _coverage(audit: Audit) -> Chapter:
    summary, modules = audit.result.summary, audit.modules.values()
    sizes = f"{counted(summary.functions, 'function')} and {counted(summary.calls, 'call')}"
    if audit.is_of_bindings:
        sizes = counted(audit.result.coverage.externs, "extern")
    sentences = [f"Checked {inputs_checked(audit)} with {sizes}."]
    if modules and not (audit.unresolved or audit.result.errors):
        sentences.append("Every declared function has a definition among the inputs.")
    if summary.indirect_calls == summary.indirect_compared > 0:
        sentences.append("Every indirect call was compared with a function that reaches it.")
    if summary.copies:
        sentences.append(f"Skipped {counted(summary.copies, 'module')} identical to another.")
    targets = Counter(
        (module.triple or _NO_TRIPLE, module.target or "unknown", module.llvm) for module in modules
    )
    distinct = {module_path(name, m): m for name, m in audit.modules.items()}
    producers = Counter(
        name
        for module in distinct.values()
        for name in dict.fromkeys(module.producers or ["(not stated)"])
    )
    settings = [("configuration", audit.config), ("baseline", audit.baseline)]
    rules = [(rule.id, rule.family, rule.summary) for rule in audit.rules_run]
    inputs = [
        (file.path, None if audit.is_of_bindings else file.modules, file.size, file.sha256)
        for file in audit.files
    ]
    tables = [
        Table(
            "Targets",
            ("triple", "target", "judged for LLVM", "modules"),
            [(*key, count) for key, count in targets.most_common()],
        ),
        Table("Producers", ("producer", "modules"), producers.most_common()),
        Table(
            "Units of the compilation database",
            ("unit", "functions", "calls"),
            [(unit.path, unit.functions, unit.calls) for unit in units_of(audit)],
            "Those that compiled. Any others are under Not covered.",
        ),
        Table("Settings", ("setting", "file"), [row for row in settings if row[1]]),
        Table("Rules run", ("rule", "family", "finds"), rules),
        Table("Inputs", ("file", "modules", "bytes", "SHA-256"), inputs).without_empty_columns(),
        Table(
            "Header files",
            ("file", "bytes", "SHA-256"),
            audit.header_files,
            "With all they include.",
        ),
    ]
    return Chapter("Covered", sentences, tables)


def _breakdown(counts: Counter[tuple[str, str]], kinds: Sequence[str]) -> list[tuple[Cell, ...]]:
    """A row for each name: its total, then its count of each kind."""
    totals = sorted(_by_first(counts).items(), key=lambda item: (-item[1], item[0]))
    return [(name, total, *(counts[name, kind] for kind in kinds)) for name, total in totals]


def _by_first(counts: Counter[tuple[str, str]]) -> Counter[str]:
    totals: Counter[str] = Counter()
    for (name, _), count in counts.items():
        totals[name] += count
    return totals
