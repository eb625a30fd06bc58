"""An audit: a project's findings, with what was covered and what the IR holds."""

import hashlib
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from attrlint.analysis.link.joined import Link
from attrlint.config.model import Config
from attrlint.lints.catalogue import catalogue, inapplicable_rules, selected_rules
from attrlint.model.audits import Audit, HashedFile
from attrlint.model.coverage import joined
from attrlint.model.ids import ModuleId
from attrlint.model.options import Options
from attrlint.model.results import FileHash
from attrlint.model.rules import Rule
from attrlint.project.programs import Plan
from attrlint.project.verdict import run_plan, verdict


def run_audit(plan: Plan, given: Sequence[str]) -> Audit:
    """`given` names the inputs that took the place of the configured ones."""
    runs = run_plan(plan, for_audit=True)
    unresolved: set[tuple[str, str]] = set()
    unlinked = 0
    for run in runs:
        for link in filter(None, (run.link, run.apart)):
            for module, symbol, is_defined in _declarations(link):
                unlinked += is_defined and link is run.apart
                if not is_defined:
                    unresolved.add((symbol, str(module)))
    surveys = {id: survey for run in runs for id, survey in run.surveys.items()}
    modules = Counter(id.file for id in surveys)
    hashes = {each.path: each for run in runs for each in run.hashes}
    uses = [each for run in runs for each in run.header_uses]
    hashes |= {each.path: each for each in _hashed(f for use in uses for f in use.crate_files)}
    config = plan.config
    return Audit(
        verdict(plan, runs),
        config.fail_on,
        config.path,
        config.baseline,
        *_rules(config.options),
        [HashedFile(*each, modules[each.path]) for each in hashes.values()],
        {str(id): survey for id, survey in surveys.items()},
        Counter(symbol for symbol, _ in sorted(unresolved)),
        unlinked,
        _subject(config, given),
        variables=joined(run.variables for run in runs),
        header_uses=uses,
        header_files=list(_hashed(file for use in uses for file in use.files)),
    )


def _rules(options: Options) -> tuple[list[Rule], list[Rule]]:
    """Of those for this kind of input: the selected, and the others."""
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
    """A folder that is only `.` or `..` goes by its own name."""

    def name(path: str, start: str) -> str:
        is_nameless = Path(path).name in ("", os.pardir)
        return (Path(start, path).resolve().name or path) if is_nameless else path

    if config.options.crate and config.options.crate.packages:
        return list(config.options.crate.packages)
    if given or not (config.programs or config.paths):
        return [name(path, os.curdir) for path in dict.fromkeys(given or [os.curdir])]
    programs = [each.name for each in config.programs]
    return programs + [name(path, config.root) for path in config.paths]


def _declarations(link: Link) -> Iterator[tuple[ModuleId, str, bool]]:
    """Each module's external declarations, and whether another input defines them."""
    for index, (id, interface) in enumerate(zip(link.ids, link.interfaces, strict=True)):
        definers = link.program(index).definers
        yield from ((id, symbol, symbol in definers) for symbol in interface.declarations)
