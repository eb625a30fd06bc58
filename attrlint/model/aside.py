"""Goes once its users import from `support.forked_task`."""

from attrlint.support.forked_task import ForkedTask as Aside

__all__ = ["Aside"]
