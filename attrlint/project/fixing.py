"""Fix what can be fixed, in memory, check again until nothing changes, and then save."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from attrlint.ir.model import Shape
from attrlint.model.options import TargetOptions
from attrlint.model.results import CheckResult, Edit, FileChange, FixResult
from attrlint.project.programs import Plan
from attrlint.project.proposals import propose
from attrlint.project.verdict import call_by_call, for_display, run_plan, verdict
from attrlint.readers.containers import FoundModule
from attrlint.readers.inputs import Input
from attrlint.readers.registry import read_input
from attrlint.run.visit import unit_of
from attrlint.support.errors import InputError, UsageError
from attrlint.support.files import checkout_of, lies_in, write_file

# A convention, then what it hid; and a link sees one copy of a module at a time.
_MAX_ROUNDS = 10
_MISREAD = "not fixed: the edited text would not read back the same, which is a bug to report"


def fix_plan(plan: Plan, write: bool, named: Sequence[str]) -> FixResult:
    """Fix a plan's inputs, and save those that lie in the project or under a `named` path.

    A file that cannot be saved is among the result's errors, and keeps its findings.
    """
    inputs = {source.path: source for group in plan.groups for source in group.inputs}
    fixer = _Fixer(plan, inputs)
    result, changes, errors = fixer.run(), fixer.changes, fixer.errors
    writable = [str(checkout_of(plan.config.root)), *named]
    unsaved = False
    for change in list(changes.values()):
        try:
            if write and inputs[change.path].data is None:
                _save(change, writable)
        except UsageError as error:
            errors[change.path] = InputError(str(error))
            del changes[change.path]
            unsaved = True
    if unsaved:
        saved = _with_contents(plan, changes)
        result = verdict(saved, run_plan(saved))
    result = result._replace(errors=[*result.errors, *errors.values()])
    return FixResult(list(changes.values()), result, sum(fixer.mended[path] for path in changes))


class _Fixer:
    """Fixes in memory, and records the outcome by each file's path."""

    def __init__(self, plan: Plan, inputs: Mapping[str, Input]) -> None:
        self._plan = plan
        self._inputs = inputs
        self.changes: dict[str, FileChange] = {}
        self.mended: Counter[str] = Counter()
        self.errors: dict[str, InputError] = {}

    def run(self) -> CheckResult:
        """What a check finds once the changes are made."""
        for rounds_left in reversed(range(_MAX_ROUNDS + 1)):
            plan = _with_contents(self._plan, self.changes)
            runs = run_plan(plan)
            result = call_by_call(plan, runs)
            proposed = propose(plan, runs, result) if rounds_left else {}
            if not sum(self._apply(path, fixes) for path, fixes in proposed.items()):
                break
        return for_display(result, plan.config)

    def _apply(self, path: str, fixes: list[list[Edit]]) -> bool:
        earlier = self.changes.get(path)
        text = earlier.after if earlier else _contents(self._inputs[path])
        edited = _edited(text, {edit for fix in fixes for edit in fix})
        if not reads_the_same(self._inputs[path], text, edited):
            self.errors[path] = InputError(_MISREAD, path=path)
            return False
        self.changes[path] = FileChange(path, earlier.before if earlier else text, edited)
        self.mended[path] += len(fixes)
        return True


def _save(change: FileChange, writable: Iterable[str]) -> None:
    # A configuration or a symbolic link can come from a pull request, and lead anywhere.
    if not any(lies_in(change.path, place) for place in writable):
        raise UsageError(
            f"cannot write {change.path}: it is outside the project; "
            "to fix it, name it on the command line"
        )
    current = _contents(Input(change.path, 0)) if Path(change.path).is_file() else None
    # Programs may know one file by two names.
    if current == change.after:
        return
    if current != change.before:
        raise UsageError(f"cannot write {change.path}: it is no longer the file that was checked")
    write_file(change.path, change.after)


def _contents(source: Input) -> bytes:
    try:
        return Path(source.path).read_bytes() if source.data is None else source.data
    except OSError as error:
        raise UsageError(f"cannot read {source.path} again: {error.strerror}") from None


def _edited(text: bytes, edits: Iterable[Edit]) -> bytes:
    pieces, at, last = [], 0, None
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.rank, edit.text)):
        # The next round sees what is still missing where two edits met.
        if edit.start >= at and (edit.start, edit.rank) != last:
            pieces += [text[at : edit.start], edit.text]
            at, last = edit.end, (edit.start, edit.rank)
    return b"".join([*pieces, text[at:]])


def _with_contents(plan: Plan, changes: Mapping[str, FileChange]) -> Plan:
    def current(source: Input) -> Input:
        change = changes.get(source.path)
        return source._replace(size=len(change.after), data=change.after) if change else source

    groups = [group._replace(inputs=list(map(current, group.inputs))) for group in plan.groups]
    return plan._replace(groups=groups)


def reads_the_same(source: Input, before: bytes, after: bytes) -> bool:
    return _outline(source._replace(size=len(before), data=before)) == _outline(
        source._replace(size=len(after), data=after)
    )


def _outline(source: Input) -> list[object]:
    """A file's functions and calls, less the conventions and attributes that a fix may change."""
    outline: list[object] = []
    for found in read_input(source, TargetOptions()):
        if isinstance(found, FoundModule) and found.origin.is_in_place:
            try:
                module = unit_of(found, TargetOptions()).module
            except InputError:
                outline.append(found.origin)
                continue
            outline += (
                (function.name, function.linkage, function.is_definition, _types(function.shape))
                for function in module.functions.values()
            )
            outline += (
                (call.callee, module.calls.tail_marker(call), _types(call.shape))
                for call in module.calls.in_order
            )
    return outline


def _types(shape: Shape) -> tuple[object, ...]:
    return shape.variadic, shape.fixed, *(param.type.text for _, param in shape.positions())
