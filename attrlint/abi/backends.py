"""Changes in LLVM's back ends that move an argument although its signature stays the same."""

from collections.abc import Iterator
from functools import cache
from typing import Annotated, Literal, NamedTuple

from attrlint.abi.lowering import Allocator
from attrlint.abi.returns import result_place
from attrlint.model.signatures import Scalar, Signature, Value
from attrlint.support.schema import RULES_DIR, load_table, one_of
from attrlint.targets import Target, known_targets, with_convention
from attrlint.targets.facts import Attribute

_WIDE_INTEGER = Scalar("int", 128)
_WIDE_BYTES = 16


def _known_id(name: str) -> object:
    return one_of([target.id for target in known_targets()])(name)


class BackendChange(NamedTuple):
    """An entry of `rules/backend-changes.toml`."""

    targets: tuple[Annotated[str, _known_id], ...]
    # The first version with the new behaviour.
    llvm: int
    subject: Literal[Attribute, "i128"]
    what: str


class _Table(NamedTuple):
    change: tuple[BackendChange, ...]


def backend_changes(
    signature: Signature, target: Target, older: int, newer: int
) -> Iterator[tuple[int, BackendChange]]:
    """Each change after one version and up to another, with the first parameter that it moves."""
    if older >= newer:
        return
    target = with_convention(target, signature.convention)
    for change in _changes():
        if target.id in change.targets and older < change.llvm <= newer:
            if change.subject == "i128":
                moved = _misplaced_wide_integers(signature, target)
            else:
                moved = (n for n, v in enumerate(signature.params, 1) if change.subject in v.attrs)
            if position := next(moved, None):
                yield position, change


def _misplaced_wide_integers(signature: Signature, target: Target) -> Iterator[int]:
    """The positions of wide integers that LLVM once split, or left unaligned on the stack."""
    if not any(_WIDE_INTEGER in value.parts for value in signature.params):
        return
    allocator = Allocator(
        target._replace(splits_wide_integers=True, aligns_128_bits=False), signature.variadic
    )
    if result_place(signature.result, target) is None:
        allocator.place(Value("ptr", (Scalar("ptr", 8 * target.word),)))
    for position, value in enumerate(signature.params, 1):
        pieces = [value._replace(parts=(part,), aggregate="") for part in value.parts]
        for piece in pieces:
            stack = [span[1:] for span in allocator.place(piece) if span[0] == "stack"]
            is_misplaced = any(start % _WIDE_BYTES or end % _WIDE_BYTES for start, end in stack)
            if is_misplaced and piece.lone == _WIDE_INTEGER:
                yield position


@cache
def _changes() -> tuple[BackendChange, ...]:
    return load_table(_Table, RULES_DIR / "backend-changes.toml").change
