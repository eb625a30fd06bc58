"""An audit: a project's findings, with what was covered and what the IR holds."""

import hashlib
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from attrlint.config.model import Config
from attrlint.lints.catalogue import catalogue, inapplicable_rules, selected_rules
from attrlint.model.audits import Audit, HashedFile
from attrlint.model.options import Options
from attrlint.model.results import Coverage, FileHash
from attrlint.model.rules import Rule
from attrlint.project.programs import Plan
from attrlint.project.targets import shown_module
from attrlint.project.verdict import run_plan, verdict
from attrlint.run.results import merged


def run_audit(plan: Plan, given: Sequence[str]) -> Audit:
    """Check a plan and gather its audit.

    `given` names the inputs that took the place of the configured ones.
    """
    runs = run_plan(plan, for_audit=True)
    whole = merged(run.result for run in runs)
    modules, uses = Counter(id.file for id in whole.surveys), whole.header_uses
    crate_files = _hashed(file for use in uses for file in use.crate_files)
    hashes = {file.path: file for file in (*whole.hashes, *crate_files)}
    config = plan.config
    return Audit(
        verdict(plan, runs),
        config.fail_on,
        config.path,
        config.baseline,
        *_rules(config.options),
        [HashedFile(*file, modules[file.path]) for file in hashes.values()],
        {
            shown_module(plan, id, survey.triple): survey
            for run in runs
            for id, survey in run.result.surveys.items()
        },
        Counter(symbol for symbol, _ in sorted(whole.unresolved)),
        sum(declared.resolved for declared in whole.declared if not declared.is_linked),
        _subject(config, given),
        variables=whole.variable_coverage or Coverage(),
        header_uses=uses,
        header_files=list(_hashed(file for use in uses for file in use.files)),
    )


def _rules(options: Options) -> tuple[list[Rule], list[Rule]]:
    """The selected rules and the others, of those for this kind of input."""
    selected, known = selected_rules(options), catalogue(options.rule_dirs)
    left_out = selected.keys() | inapplicable_rules(options)
    return list(selected.values()), [rule for id, rule in known.items() if id not in left_out]


def _hashed(paths: Iterable[str]) -> Iterator[FileHash]:
    for path in dict.fromkeys(paths):
        # `#line` can name any path.
        with suppress(OSError, ValueError):
            if Path(path).is_file():
                data = Path(path).read_bytes()
                yield FileHash(path, len(data), hashlib.sha256(data).hexdigest())


def _subject(config: Config, given: Sequence[str]) -> list[str]:
    """The names of what was audited. A folder that is only `.` or `..` goes by its own name."""

    def name(path: str, start: str) -> str:
        is_nameless = Path(path).name in ("", os.pardir)
        return (Path(start, path).resolve().name or path) if is_nameless else path

    if config.options.crate and config.options.crate.packages:
        return list(config.options.crate.packages)
    if given or not (config.programs or config.paths):
        return [name(path, os.curdir) for path in dict.fromkeys(given or [os.curdir])]
    programs = [program.name for program in config.programs]
    return programs + [name(path, config.root) for path in config.paths]
