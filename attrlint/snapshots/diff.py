"""Compare two builds: what happens when code built against the old one calls the new one."""

from collections.abc import Iterator
from typing import NamedTuple

from attrlint.abi.backends import backend_changes
from attrlint.abi.compare import compare
from attrlint.abi.variables import compare_variables, variable_reason, variable_sides
from attrlint.abi.wording import change_statement, reason
from attrlint.abi.wording.statements import spell_signature
from attrlint.analysis.exports import DISCARDABLE_LINKAGES, hides_by_default
from attrlint.link.members import Member, Role
from attrlint.link.table import programs_of
from attrlint.model.changes import STATUSES, BackendWarning, Change, DiffResult, Reason, Status
from attrlint.model.differences import Aspect, Difference, Harm
from attrlint.model.ids import ModuleId
from attrlint.model.interfaces import Definition, Interface
from attrlint.model.signatures import Signature
from attrlint.snapshots.sections import UNLISTED_VARIABLES, Snapshot, interfaces_of
from attrlint.support.errors import InputError, UsageError
from attrlint.support.regexes import regex
from attrlint.targets import NEWEST_LLVM, Target, target_of

_EXTRA = "the new build holds this definition beside another, and a linker may take either"
# Where an executable can hold its own copy of a library's variable, by a copy relocation.
_COPIES_VARIABLES = regex(r"-(?:linux(?!-android)|[a-z]*bsd|solaris)")


class _ExportSide(NamedTuple):
    definition: Definition
    interface: Interface


def diff_snapshots(old: Snapshot, new: Snapshot, include_hidden: bool = False) -> DiffResult:
    """What became of each symbol. It is an error if none of the old build's could be compared."""
    changes: list[Change] = []
    warnings: list[BackendWarning] = []
    unchanged = hidden = unlisted = ifuncs = 0
    old_is_partial, new_is_partial = (
        any(UNLISTED_VARIABLES in section.definitions for section in side) for side in (old, new)
    )
    for before, after in _paired(old, new):
        visible = _visible(after, include_hidden)
        were, are = _promised(_visible(before, include_hidden)), _promised(visible)
        if were and visible:
            change, found = _compared(were, are or visible, _extra(before, visible))
            changes += filter(None, [change])
            warnings += found
            unchanged += not (change or found)
            ifuncs += any(map(_is_ifunc, were + visible))
        elif not (were or are):
            hidden += bool(_promised(before + after))
        elif (were or are)[0].definition.storage and (
            (new_is_partial and not after) or (old_is_partial and not before)
        ):
            unlisted += 1
        elif were:
            changes.append(_removed(were[0], after))
        else:
            changes.append(_change("added", (), None, are[0]))
    changes.sort(key=lambda change: (STATUSES.index(change.status), change.symbol, change.triple))
    is_compared = unchanged or warnings or any(change.old for change in changes)
    errors = [] if is_compared else [InputError(_why_not_compared(hidden, unlisted))]
    caveats = list(_caveats(old_is_partial, new_is_partial, ifuncs))
    warnings = sorted(set(warnings))
    return DiffResult(changes, warnings, unchanged, hidden, errors, (), unlisted, caveats)


def _why_not_compared(hidden: int, unlisted: int) -> str:
    if hidden:
        return "the old build exports no symbol; --hidden compares the `hidden` ones"
    if unlisted:
        return "the old build exports no function, and a snapshot of version 1 lists no variables"
    return "the old build exports no symbol, so there is nothing that could break"


def _caveats(old_is_partial: bool, new_is_partial: bool, ifuncs: int) -> Iterator[str]:
    for side, is_partial in (("old", old_is_partial), ("new", new_is_partial)):
        if is_partial:
            yield (
                f"The {side} side comes from a snapshot of version 1, which cannot show that a "
                "variable was changed or removed; take it again from the IR."
            )
    if ifuncs:
        yield f"Ifuncs have no signature to compare, and count only by name: {ifuncs:,} here."


def _is_ifunc(side: _ExportSide) -> bool:
    return not (side.definition.signature or side.definition.storage)


def _paired(old: Snapshot, new: Snapshot) -> Iterator[tuple[list[_ExportSide], list[_ExportSide]]]:
    """The old and new definitions of each symbol on each target."""
    builds: list[tuple[Role, Snapshot]] = [("old build", old), ("module", new)]
    members = [
        Member(ModuleId(role), interface, role=role)
        for role, snapshot in builds
        for section in snapshot
        for interface in interfaces_of(section._replace(uses=(), variable_uses=()))
    ]
    programs = programs_of(members, by_variant=False)
    roles = [
        {member.role for member in p.members if member.interface.platform.triple} for p in programs
    ]
    if all({role} in roles for role, _ in builds) and all(len(found) < 2 for found in roles):
        triples = (", ".join(sorted({s.platform.triple for s in side})) for side in (old, new))
        raise UsageError(f"the two sides are for different targets: {' and '.join(triples)}")
    exports = {
        m: {d.symbol: _ExportSide(d, m.interface) for d in m.interface.exports} for m in members
    }
    for program in programs:
        for symbol in (program.users.keys() | program.definers.keys()) - {
            UNLISTED_VARIABLES.symbol
        }:
            before, after = (side.get(symbol, []) for side in (program.users, program.definers))
            yield (
                _in_order([exports[m][symbol] for m in before]),
                _in_order([exports[m][symbol] for m in after]),
            )


def _in_order(sides: list[_ExportSide]) -> list[_ExportSide]:
    return sorted(sides, key=_spelled) if len(sides) > 1 else sides


def _visible(sides: list[_ExportSide], include_hidden: bool) -> list[_ExportSide]:
    return [
        side
        for side in sides
        if include_hidden
        or not side.definition.hidden
        or hides_by_default(target_of(side.interface.platform))
    ]


def _promised(sides: list[_ExportSide]) -> list[_ExportSide]:
    """The definitions that users can rely on. An inline function comes and goes."""
    lasting = [side for side in sides if side.definition.linkage not in DISCARDABLE_LINKAGES]
    return [side for side in lasting if side.definition.linkage == "external"] or lasting


def _extra(before: list[_ExportSide], after: list[_ExportSide]) -> list[_ExportSide]:
    """The definitions that a linker could choose now, and that the old build did not hold."""

    def form(side: _ExportSide) -> object:
        return side.definition.signature, side.definition.kernel, side.definition.storage

    known = set(map(form, before))
    strong = [side for side in after if side.definition.linkage == "external"]
    return [side for side in strong or after if form(side) not in known]


def _removed(old: _ExportSide, remaining: list[_ExportSide]) -> Change:
    message = "it is now `hidden`" if remaining else "the new build does not export it"
    return _change(
        "removed", (Reason(message, "old callers no longer link", None, True),), old, None
    )


def _compared(
    were: list[_ExportSide], are: list[_ExportSide], extra: list[_ExportSide]
) -> tuple[Change | None, list[BackendWarning]]:
    """The worst change to a symbol that both builds define, and the moves that are possible.

    Several definitions mean several programs, so each old one meets its closest new one. An
    extra one meets its closest old one, since a linker may take it in place of the others.
    """

    def badness(verdict: tuple[tuple[Reason, ...], _ExportSide, _ExportSide]) -> tuple[int, int]:
        return sum(cause.is_breaking for cause in verdict[0]), len(verdict[0])

    closest = [min(((_reasons(old, new), old, new) for new in are), key=badness) for old in were]
    reasons, old, new = max(closest, key=badness)
    for added in extra:
        verdict = min(((_reasons(known, added), known, added) for known in were), key=badness)
        if badness(verdict) > badness((reasons, old, new)):
            reasons, old, new = verdict
    if reasons and not any(new is known for _, _, known in closest):
        reasons = (Reason(_EXTRA), *reasons)
    if any(cause.is_breaking for cause in reasons):
        return _change("breaking", reasons, old, new), []
    change = _change("compatible", reasons, old, new) if reasons else None
    return change, [move for _, old, new in closest for move in _possible_moves(old, new)]


def _reasons(old: _ExportSide, new: _ExportSide) -> tuple[Reason, ...]:
    if old.definition.storage or new.definition.storage:
        return tuple(_variable_reasons(old, new))
    before, after = old.definition.signature, new.definition.signature
    if not (before and after):
        message = f"it {'is now' if before else 'was'} an ifunc, whose signature is not compared"
        return (Reason(message),) if before or after else ()
    if old.definition.kernel != new.definition.kernel:
        message = f"it is {'now' if new.definition.kernel else 'no longer'} a kernel"
        return (Reason(message, "a kernel is launched, and any other function called", None, True),)
    if old.definition.kernel:
        # LLVM 20 moved the mark of an NVPTX kernel from metadata to the convention.
        before = before._replace(convention=after.convention)
    target = target_of(new.interface.platform) or target_of(old.interface.platform)
    reasons = [_reason(found, before, after) for found in _differences(before, after, target)]
    return (*reasons, *_certain_moves(old, new))


def _variable_reasons(old: _ExportSide, new: _ExportSide) -> Iterator[Reason]:
    before, after = old.definition.storage, new.definition.storage
    if not (before and after):
        was, now = ("variable", "function") if before else ("function", "variable")
        why = "old users take machine code for data, or data for machine code"
        yield Reason(f"it was a {was}, and is now a {now}", why, None, True)
        return
    is_shared = not (old.definition.hidden or before.is_thread_local)
    is_copied = is_shared and bool(_COPIES_VARIABLES.search(old.interface.platform.triple))
    if difference := compare_variables(before, after):
        was, now = variable_sides(difference)
        message = f"it was defined {was}, and is now defined {now}"
        yield Reason(message, variable_reason(difference), None, difference.harm >= Harm.WARNING)
    if before.size and after.size and before.size < after.size:
        why = "an old executable can hold its only copy, at the old size" if is_copied else ""
        yield Reason(f"it grew from {before.size} to {after.size} bytes", why, None, is_copied)
    if after.is_constant and not before.is_constant:
        yield Reason("it is now `constant`", "an old user's write faults", None, True)
    elif before.is_constant and not after.is_constant:
        why = "old users may not see it change"
        if is_copied:
            why = "an old executable can hold its only copy, in read-only memory"
        yield Reason("it is no longer `constant`", why, None, is_copied)


def _differences(old: Signature, new: Signature, target: Target | None) -> list[Difference]:
    """What a link would report, and the harmless changes of attribute that it passes over."""
    old, new = (side._replace(sanitized=False, unused=()) for side in (old, new))
    found = list(compare(old, new, target))
    seen = {item.position for item in found}
    harmless = [
        item._replace(harm=Harm.NOTE)
        for item in compare(old, new, target, True)
        if item.attribute and item.position not in seen and None not in seen
    ]
    return sorted(found + harmless, key=lambda item: -1 if item.position is None else item.position)


def _reason(difference: Difference, old: Signature, new: Signature) -> Reason:
    is_breaking = difference.harm >= Harm.WARNING or _loses_bits(difference, old, new)
    return Reason(
        change_statement(difference), reason(difference), difference.position, is_breaking
    )


def _loses_bits(difference: Difference, old: Signature, new: Signature) -> bool:
    """Whether a scalar changes width, which between two versions is no mere respelling."""
    if difference.aspect is not Aspect.TYPE or difference.position is None:
        return False
    before = (old.result, *old.params)[difference.position].lone
    after = (new.result, *new.params)[difference.callee_position or 0].lone
    return bool(before and after and before.bits != after.bits)


def _certain_moves(old: _ExportSide, new: _ExportSide) -> Iterator[Reason]:
    """The parameters that the two builds' versions of LLVM pass in different places."""
    was, now = old.interface.platform.llvm, new.interface.platform.llvm
    if was and now:
        built = f"the old build is for LLVM {was} and the new one for {now}"
        for position, what in _moves(new, min(was, now), max(was, now)):
            yield Reason(f"parameter {position} moves", f"{what}; {built}", position, True)


def _possible_moves(old: _ExportSide, new: _ExportSide) -> Iterator[BackendWarning]:
    """The parameters that some versions pass differently, if the builds' versions are unknown."""
    platform = new.interface.platform
    is_known = old.interface.platform.llvm and platform.llvm
    if not is_known and old.interface.producers != new.interface.producers:
        built = "the compilers differ, and the IR does not say which LLVM each one uses"
        for position, what in _moves(new, 0, NEWEST_LLVM):
            message = f"{what}; {built}"
            yield BackendWarning(new.definition.symbol, position, message, platform.triple)


def _moves(side: _ExportSide, older: int, newer: int) -> Iterator[tuple[int, str]]:
    signature, target = side.definition.signature, target_of(side.interface.platform)
    if signature and target:
        for position, change in backend_changes(signature, target, older, newer):
            yield position, f"from LLVM {change.llvm}, {target.name} {change.what}"


def _change(
    status: Status, reasons: tuple[Reason, ...], old: _ExportSide | None, new: _ExportSide | None
) -> Change:
    side = new or old
    assert side is not None
    symbol, triple = side.definition.symbol, side.interface.platform.triple
    return Change(symbol, status, reasons, triple, old and _spelled(old), new and _spelled(new))


def _spelled(side: _ExportSide) -> str:
    symbol, signature = side.definition.symbol, side.definition.signature
    if side.definition.storage:
        return side.definition.storage.spelled(symbol)
    return spell_signature(symbol, signature).text if signature else f"ifunc @{symbol}"
