"""`--statistics`: how many findings each rule has, the commonest first."""

from collections import Counter

from attrlint.model.results import CheckResult
from attrlint.output.check.text import tinted
from attrlint.output.documents import Document, Settings, of_lines
from attrlint.output.summary import closing_lines
from attrlint.output.wording import printable


def render(result: CheckResult, settings: Settings) -> Document:
    counts = Counter((finding.rule, finding.severity) for finding in result.findings)
    width = len(str(max(counts.values(), default=0)))
    rows = [
        f"{count:>{width}}  {tinted(f'{severity:7}', severity)}  {printable(rule)}"
        for (rule, severity), count in sorted(counts.items(), key=lambda row: (-row[1], row[0]))
    ]
    return of_lines([*rows, *closing_lines(result)])
