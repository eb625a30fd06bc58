"""The report as one JSON object: that of `check`, with the rest of the audit beside it."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from attrlint.model.audits import Audit
from attrlint.model.declarations import HeaderUse, Pairing
from attrlint.model.results import Coverage, Side
from attrlint.output.check.json import check_object
from attrlint.output.documents import Document, Settings, json_pieces
from attrlint.output.report.chapters import FALLBACK_SITES, SITES
from attrlint.output.report.parts import module_path, units_of
from attrlint.output.wording import tool_version


def render(audit: Audit, settings: Settings) -> Document:
    document = check_object(audit.result) | {
        "attrlint": tool_version(),
        "subject": list(audit.subject),
        "verdict": audit.verdict,
        "fail_on": audit.fail_on,
        "config": audit.config,
        "baseline": audit.baseline,
        "rules_run": [rule.id for rule in audit.rules_run],
        "rules_not_run": [rule.id for rule in audit.rules_not_run],
        "inputs": (file._asdict() for file in audit.files),
        "modules": iter(_modules(audit)),
        "units": (
            {"path": unit.path, "functions": unit.functions, "calls": unit.calls}
            for unit in units_of(audit)
        ),
        "unresolved": dict(audit.unresolved),
        "unlinked": audit.unlinked,
        "compared": _compared(audit.result.coverage),
        "variables": {
            "compared": _compared(audit.variables),
            "uncompared": dict(audit.variables.uncompared),
        },
        "headers": map(_header_use, audit.header_uses),
        "header_files": (file._asdict() for file in audit.header_files),
        "pairings": map(_pairing, audit.pairings),
        "attributes": {
            triple: _nested(counts, SITES) for triple, counts in audit.attributes_by_triple.items()
        },
        "largest": {
            name: [passed._asdict() for passed in audit.largest(name)] for name in ("byval", "sret")
        },
        "objects": {name: len(audit.objects(name)) for name in ("byval", "sret")},
        "kernels": [kernel._asdict() for kernel in audit.kernels],
        "fallbacks": _nested(audit.fallbacks, FALLBACK_SITES),
    }
    return Document(json_pieces(document))


def _compared(coverage: Coverage) -> dict[str, Side]:
    return dict(sorted(coverage.sides.items()))


def _header_use(use: HeaderUse) -> dict[str, Any]:
    return {
        "headers": use.options.headers,
        "found": use.options.is_found,
        "package": use.options.package or None,
        "triple": use.triple,
        "compilers": use.compilers,
        "flags": use.options.flags,
    }


def _pairing(pairing: Pairing) -> dict[str, Any]:
    kind, name, at, _ = pairing
    return {"name": name, "kind": kind, "header": at and {"path": at.path, "line": at.line}}


def _modules(audit: Audit) -> list[dict[str, Any]]:
    calls = audit.result.coverage.indirect_calls
    return [
        {
            "path": path,
            "triple": module.triple,
            "target": module.target,
            "llvm": module.llvm,
            "producers": module.producers,
            "indirect_calls": total,
            "unchecked_calls": total - compared,
            "attributes": _nested(module.attributes, SITES),
        }
        for path, module in audit.modules.items()
        for total, compared in [calls.get(module_path(path, module), (0, 0))]
    ]


def _nested(counts: Counter[tuple[str, str]], kinds: Sequence[str]) -> dict[str, dict[str, int]]:
    return {name: {kind: counts[name, kind] for kind in kinds} for name, _ in sorted(counts)}
