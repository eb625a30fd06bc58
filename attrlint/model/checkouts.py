"""The folder that a pull request controls, and that nothing in it may lead attrlint out of."""

import os
from pathlib import Path

OUTSIDE = "it leads outside the checkout"


def checkout_of(folder: str | Path) -> Path:
    """The nearest folder with a `.git`, at or above this one; without any, this one."""
    start = Path(os.path.realpath(folder))
    return next((p for p in (start, *start.parents) if os.path.lexists(p / ".git")), start)


def lies_in(path: str | Path, checkout: str | Path) -> bool:
    """Once links are followed. `.git` is no part of a checkout, and can hold a token."""
    real, top = Path(os.path.realpath(path)), os.path.realpath(checkout)
    return real.is_relative_to(top) and ".git" not in real.relative_to(top).parts
