"""Goes once run/scan.py imports from `support.children`."""

from attrlint.support.children import Lost, run_parallel

__all__ = ["Lost", "run_parallel"]
