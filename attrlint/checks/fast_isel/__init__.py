"""Where an unoptimised build leaves FastISel for the slower SelectionDAG."""

from attrlint.checks.fast_isel.causes import Cause
from attrlint.checks.fast_isel.predict import Fallback, fallbacks

__all__ = ["Cause", "Fallback", "fallbacks"]
