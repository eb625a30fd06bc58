"""`--format concise`: one line a finding, for editors and FileCheck."""

from attrlint.model.findings import Finding
from attrlint.model.results import CheckResult
from attrlint.output.check.text import position, tinted
from attrlint.output.documents import Document, Settings, of_lines
from attrlint.output.wording import printable


def render(result: CheckResult, settings: Settings) -> Document:
    return of_lines(map(_line, result.findings))


def _line(finding: Finding) -> str:
    at, severity = finding.location, tinted(finding.severity, finding.severity, bold=True)
    targets = f" [{', '.join(finding.targets)}]" if finding.targets else ""
    message = printable(f"{finding.message}{targets} [{finding.rule}]")
    return f"{position(at.path, at.line, at.column)}: {severity}: {message}"
