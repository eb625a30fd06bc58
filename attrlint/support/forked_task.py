"""Let a forked copy of this process do one step on a large module, which it has without copying."""

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Generic, Self, TypeVar

if TYPE_CHECKING:
    from attrlint.support.children import Child

T = TypeVar("T")


class ForkedTask(Generic[T]):
    """A step whose only effect is its picklable result. Unless `is_forked`, it is done at once.

    If the copy raises, dies or hangs, the step is done again here. So forking never changes a
    result, and an exception is always this process's own.
    """

    def __init__(self, step: Callable[[], T], is_forked: bool) -> None:
        self._step = step
        self._child = _started(step) if is_forked else None
        self._results = [] if self._child else [step()]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._child:
            self._child.stop()

    def result(self) -> T:
        if self._child and not self._results:
            received = self._child.receive()
            self._results = received if isinstance(received, list) else [self._step()]
        return self._results[0]


def _started(step: Callable[[], T]) -> "Child[None, list[T]] | None":
    """A copy that is at work on the step, if one can be made. Small runs are spared the import."""
    from attrlint.support.children import CAN_FORK, Child

    if CAN_FORK:
        with suppress(OSError):
            child: Child[None, list[T]] = Child(lambda _: [step()])
            child.send(None)
            return child
    return None
