"""Ask the rules for the edits that mend a result's findings."""

import os
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache, partial

from attrlint.analysis.calls.final_callees import Outside
from attrlint.analysis.symbols import link_name
from attrlint.analysis.unit import Unit
from attrlint.link.members import Member
from attrlint.link.rounds import Link, once_per_link
from attrlint.lints.catalogue import selected_rules
from attrlint.lints.context import FixContext
from attrlint.lints.running import edits_for, has_fix
from attrlint.model.findings import Finding, Location
from attrlint.model.ids import ModuleId
from attrlint.model.options import TargetOptions
from attrlint.model.results import MACHINE_CODE, CheckResult, Edit
from attrlint.model.signatures import Signature
from attrlint.project.programs import Plan
from attrlint.readers.containers import FoundModule
from attrlint.readers.registry import read_input
from attrlint.run.check import Run
from attrlint.run.visit import unit_of
from attrlint.support.errors import InputError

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
    for (id, rule), findings in sorted(wanted.items(), key=lambda item: str(item[0][0])):
        context = modules.context(id, findings)
        if not context:
            continue
        try:
            for edits in edits_for(rules[rule], context):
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
    opaque = (symbol for member in link.members for symbol in member.ask(_opaque_symbols, None))
    return {*opaque, *(symbol for member in link.members for symbol in member.interface.variables)}


def _opaque_symbols(unit: Unit, _: None) -> list[str]:
    symbols = unit.module.symbols
    aliases = [name for name in symbols.aliases if symbols.resolve(name) is None]
    return [
        link_name(name, unit) for name in (*aliases, *(ifunc.name for ifunc in symbols.ifuncs()))
    ]


class _Modules:
    """The modules that findings point into, read again, and the links that they are in."""

    def __init__(self, plan: Plan, runs: Sequence[Run]) -> None:
        self._plan = plan
        self._runs = runs
        self._inputs = {file.path: file for group in plan.groups for file in group.inputs}
        self._real_path = lru_cache(None)(os.path.realpath)
        self._groups: defaultdict[str, list[int]] = defaultdict(list)
        for index, group in enumerate(plan.groups):
            for file in group.inputs:
                self._groups[self._real_path(file.path)].append(index)
        self._members = [
            {self._identity(member.id): member for member in run.linker.link.members}
            for run in runs
        ]
        self._unit = lru_cache(_CACHED_MODULES)(self._read)

    def context(self, id: ModuleId, findings: list[Finding]) -> FixContext | None:
        groups = self._groups[self._real_path(id.file)]
        targets = {self._plan.groups[index].options.target for index in groups}
        unit = self._unit(id, self._plan.groups[groups[0]].options.target) if groups else None
        if unit is None or not unit.origin.is_in_place:
            return None
        # Sizes and alignments that are proved for one target say nothing of another.
        if any(target.triple != unit.options.triple for target in targets):
            return None
        with_headers = [
            group for group in groups if self._plan.groups[group].options.headers.headers
        ]
        headers = [self._header(group, unit) for group in with_headers]
        if None in headers:
            return None

        def declared(symbol: str) -> set[Signature]:
            return {found for header in headers if header and (found := header.function(symbol))}

        def unit_at(place: Location) -> Unit | None:
            return place.module and self._unit(place.module, unit.options)

        links = [index for index in groups if self._plan.groups[index].options.link]
        definitions = lru_cache(None)(partial(self._definitions, links, id))
        return FixContext(unit, findings, unit_at, Outside(definitions, declared))

    def _definitions(self, links: list[int], caller: ModuleId, symbol: str) -> set[Signature]:
        """The definitions that the caller may meet in any of its programs; none if one is unknown.

        A weak one counts beside a strong one, which may be in an archive that is never opened.
        """
        found: set[Signature] = set()
        for group in links:
            # The module is no member where the link took a copy of it instead.
            link, member = (
                self._runs[group].linker.link,
                self._members[group].get(self._identity(caller)),
            )
            is_linked = member and not member.stands_alone
            definers = (
                link.program_of[member].definers.get(symbol, []) if member and is_linked else []
            )
            definitions = {
                definer: own for definer in definers if (own := definer.function(symbol))
            }
            is_final = any(symbol not in definer.interface.weak for definer in definitions)
            if not definitions or (not is_final and self._may_be_replaced(symbol, group)):
                return set()
            found.update(definitions.values())
        return found

    def _header(self, group: int, unit: Unit) -> Member | None:
        """The headers as they were lowered for a module's platform, if they could be."""
        members = self._members[group].values()
        return next(
            (member.header for member in members if member.interface.platform == unit.platform),
            None,
        )

    def _identity(self, module: ModuleId) -> ModuleId:
        return module._replace(file=self._real_path(module.file))

    def _may_be_replaced(self, symbol: str, group: int) -> bool:
        """Whether unread code, or something without a signature, may replace a weak symbol."""
        # That the inputs are linked by default does not show that they are the whole program.
        if not self._plan.groups[group].options.is_link_explicit:
            return True
        run = self._runs[group]
        unread = (
            skipped.may_hide_ir or skipped.reason == MACHINE_CODE for skipped in run.result.skipped
        )
        may_lack_code = self._plan.errors or run.result.errors or any(unread)
        return bool(may_lack_code) or symbol in run.linker.run(_without_signature)

    def _read(self, id: ModuleId, target: TargetOptions) -> Unit | None:
        found = read_input(self._inputs[id.file], target) if id.file in self._inputs else ()
        try:
            for module in found:
                if isinstance(module, FoundModule) and module.origin.id == id:
                    return unit_of(module, target)
        except InputError:
            pass
        return None
