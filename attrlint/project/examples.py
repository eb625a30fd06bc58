"""Run the bad and good examples on a rule's page."""

from collections.abc import Iterator

from attrlint.config.model import Config
from attrlint.lints.catalogue import Example, examples
from attrlint.model.options import Options
from attrlint.model.rules import Rule, Trial
from attrlint.project.programs import plan_for
from attrlint.project.verdict import run_plan, verdict
from attrlint.readers.discovery import Input


def try_examples(rule: Rule, rule_dirs: tuple[str, ...]) -> Trial:
    found = examples(rule.text)
    options = Options(select=(rule.id,), rule_dirs=rule_dirs, jobs=1)
    failures = [
        f"{kind} example {number} {failure}"
        for kind, is_bad in (("bad", True), ("good", False))
        for number, example in enumerate((shown for shown in found if shown.is_bad == is_bad), 1)
        for failure in _failures(example, options)
    ]
    return Trial(rule.id, len(found), failures)


def _failures(example: Example, options: Options) -> Iterator[str]:
    data = example.ir.encode()
    plan = plan_for(Config(options=options), loaded=[Input("example.ll", len(data), data)])
    result = verdict(plan, run_plan(plan))
    for error in result.errors:
        yield f"cannot be read: {f'line {error.line}: ' if error.line else ''}{error.message}"
    if example.is_bad:
        if not (result.findings or result.errors):
            yield "gives no finding"
        return
    for finding in result.findings:
        yield f"gives a finding at its line {finding.location.line}: {finding.message}"
