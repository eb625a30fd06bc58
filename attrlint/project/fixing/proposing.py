"""Ask the rules for the edits that mend a result's findings."""

import os
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache, partial

from attrlint.analysis.link.joined import Link, in_bodies, once_per_link
from attrlint.analysis.symbols.final_callees import Outside
from attrlint.analysis.symbols.linkage import link_name
from attrlint.analysis.unit import Unit
from attrlint.lints.catalogue import selected_rules
from attrlint.lints.context import FixContext
from attrlint.lints.running import edits_for, has_fix
from attrlint.model.errors import InputError
from attrlint.model.findings import Finding, Location
from attrlint.model.fixes import Edit
from attrlint.model.ids import ModuleId
from attrlint.model.options import TargetOptions
from attrlint.model.results import CheckResult
from attrlint.model.signatures import Signature
from attrlint.model.skipped import MACHINE_CODE
from attrlint.project.programs import Plan
from attrlint.readers.modules import FoundModule
from attrlint.readers.registry import read_input
from attrlint.run.check import Run
from attrlint.run.visit import unit_of

_CACHED_MODULES = 32


def propose(plan: Plan, runs: Sequence[Run], result: CheckResult) -> dict[str, list[list[Edit]]]:
    """By file, the edits for each finding that has a safe fix. The findings are of single calls."""
    rules = selected_rules(plan.config.options)
    damaged = {error.path for error in result.errors}
    wanted: defaultdict[tuple[ModuleId, str], list[Finding]] = defaultdict(list)
    for finding in filter(_may_be_fixable, result.findings):
        id = finding.location.module
        if id and str(id) not in damaged and has_fix(rules[finding.rule]):
            wanted[id, finding.rule].append(finding)
    modules = _Modules(plan, runs)
    proposed = defaultdict(list)
    for (id, rule), findings in sorted(wanted.items(), key=lambda each: str(each[0][0])):
        context = modules.context(id, findings)
        try:
            for edits in edits_for(rules[rule], context) if context else ():
                proposed[id.file].append(edits)
        except InputError:
            # Damage in a body or a type that the check did not need to read.
            continue
    return proposed


def _may_be_fixable(finding: Finding) -> bool:
    """Whether it is in text IR, is no guess, and points to a callee."""
    return finding.location.line is not None and not finding.provisional and bool(finding.related)


@once_per_link
def _without_signature(link: Link) -> set[str]:
    """The symbols that some module defines as a variable, an ifunc or an alias of no function."""
    answers = link.ask(in_bodies(_opaque_symbols), ((each, None) for each in range(len(link.ids))))
    variables = (symbol for each in link.interfaces for symbol in each.variables)
    return set(variables).union(*answers.values())


def _opaque_symbols(unit: Unit, _: None) -> list[str]:
    symbols = unit.module.symbols
    aliases = [name for name in symbols.aliases if symbols.resolve(name) is None]
    return [link_name(name, unit) for name in (*aliases, *(each.name for each in symbols.ifuncs()))]


class _Modules:
    """The modules that findings point into, read again, and the links that they are in."""

    def __init__(self, plan: Plan, runs: Sequence[Run]) -> None:
        self._plan = plan
        self._runs = runs
        self._inputs = {each.path: each for group in plan.groups for each in group.inputs}
        self._real_path = lru_cache(None)(os.path.realpath)
        self._groups: defaultdict[str, list[int]] = defaultdict(list)
        for index, group in enumerate(plan.groups):
            for each in group.inputs:
                self._groups[self._real_path(each.path)].append(index)
        self._indices = [
            {self._identity(id): index for index, id in enumerate(run.link.ids)} for run in runs
        ]
        self._unit = lru_cache(_CACHED_MODULES)(self._read)

    def context(self, id: ModuleId, findings: list[Finding]) -> FixContext | None:
        groups = self._groups[self._real_path(id.file)]
        targets = {self._plan.groups[each].options.target for each in groups}
        unit = self._unit(id, self._plan.groups[groups[0]].options.target) if groups else None
        if unit is None or not unit.origin.is_in_place:
            return None
        # Sizes and alignments that are proved for one target say nothing of another.
        if any(each.triple != unit.options.triple for each in targets):
            return None
        with_headers = [e for e in groups if self._plan.groups[e].options.headers.headers]
        if any(unit.platform not in self._runs[each].prototypes for each in with_headers):
            return None
        headers = [self._runs[each].prototypes[unit.platform] for each in with_headers]

        def declared(symbol: str) -> set[Signature]:
            return {each[symbol] for each in headers if symbol in each}

        def unit_at(place: Location) -> Unit | None:
            return place.module and self._unit(place.module, unit.options)

        links = [each for each in groups if self._plan.groups[each].options.link]
        definitions = lru_cache(None)(partial(self._definitions, links, id))
        return FixContext(unit, findings, unit_at, Outside(definitions, declared))

    def _definitions(self, links: list[int], caller: ModuleId, symbol: str) -> set[Signature]:
        """The definitions that the caller may meet in any of its programs; none if one is unknown.

        A weak one counts beside a strong one, which may be in an archive that is never opened.
        """
        found: set[Signature] = set()
        for group in links:
            run = self._runs[group]
            # The module has no index where the link took a copy of it instead.
            link, index = run.link, self._indices[group].get(self._identity(caller))
            definers = [] if index is None else link.program(index).definers.get(symbol, [])
            is_final = any(symbol not in link.interfaces[each].weak for each in definers)
            if not definers or (not is_final and self._may_be_replaced(symbol, group)):
                return set()
            found.update(link.interfaces[each].definitions[symbol] for each in definers)
        return found

    def _identity(self, module: ModuleId) -> ModuleId:
        return module._replace(file=self._real_path(module.file))

    def _may_be_replaced(self, symbol: str, group: int) -> bool:
        """Whether unread code, or something without a signature, may replace a weak symbol."""
        # That the inputs are linked by default does not show that they are the whole program.
        if not self._plan.groups[group].options.is_link_explicit:
            return True
        run = self._runs[group]
        unread = (each.may_hide_ir or each.reason == MACHINE_CODE for each in run.result.skipped)
        may_lack_code = self._plan.errors or run.result.errors or any(unread)
        return bool(may_lack_code) or symbol in _without_signature(run.link)

    def _read(self, id: ModuleId, target: TargetOptions) -> Unit | None:
        found = read_input(self._inputs[id.file], target) if id.file in self._inputs else ()
        try:
            for each in found:
                if isinstance(each, FoundModule) and each.origin.id == id:
                    return unit_of(each, target)
        except InputError:
            pass
        return None
