"""How a finding reads when its symbol has another definition, with which the use is right."""

from collections import defaultdict
from collections.abc import Iterable

from attrlint.analysis.calls.places import SiteRequest, places
from attrlint.analysis.variables import variable_places
from attrlint.link.members import Member
from attrlint.link.rivals import judge_rivals
from attrlint.link.rounds import Link
from attrlint.link.table import Program
from attrlint.model.findings import Finding


def settle_rivals(link: Link, findings: Iterable[Finding]) -> list[Finding]:
    """The findings that stand."""
    programs = {member.key: program for member, program in link.program_of.items()}
    by_program: defaultdict[Program, list[Finding]] = defaultdict(list)
    standing: list[Finding] = []
    for finding in findings:
        program = programs.get((finding.location.module, finding.location.part))
        (by_program[program] if program else standing).append(finding)
    for program, found in by_program.items():
        for finding, rival in judge_rivals(program, found):
            standing.append(_with_rival(finding, rival) if rival else finding)
    return standing


def _with_rival(finding: Finding, rival: Member) -> Finding:
    symbol = finding.symbol or ""
    is_function = rival.function(symbol) is not None
    found = (
        places(rival, SiteRequest(symbol, None)) if is_function else variable_places(rival, symbol)
    )
    others = (
        place.location._replace(message="also defined here, where it agrees") for place in found
    )
    return finding._replace(
        severity="warning",
        why=f"{finding.why}; the inputs do not show which of its definitions is linked",
        help=f"delete or exclude a definition that is stale or a mock; otherwise {finding.help}",
        related=(*finding.related, *others),
    )
