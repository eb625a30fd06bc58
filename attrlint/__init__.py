"""A linter and query tool for the parameter attributes of LLVM IR.

`check`, `query`, `snapshot` and `diff` take paths, IR text or llvmlite modules, and `load` names
an input that is held in memory. Each is imported when it is first used, to keep start-up quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from attrlint.api import check, diff, load, query, snapshot
    from attrlint.engine.result import CheckResult
    from attrlint.engine.search import QueryResult
    from attrlint.engine.snapshots.diff import Change, DiffResult
    from attrlint.errors import InputError, UsageError
    from attrlint.findings import Finding, Location

__all__ = [
    "Change", "CheckResult", "DiffResult", "Finding", "InputError", "Location", "QueryResult",
    "UsageError", "check", "diff", "load", "query", "snapshot",
]  # fmt: skip

_HOMES = {
    "Change": "engine.snapshots.diff",
    "CheckResult": "engine.result",
    "DiffResult": "engine.snapshots.diff",
    "Finding": "findings",
    "InputError": "errors",
    "Location": "findings",
    "QueryResult": "engine.search",
    "UsageError": "errors",
}

# The first import of the `query` package binds its name here, which would hide the function.
import_module("attrlint.query")
globals().pop("query", None)

if not TYPE_CHECKING:

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module 'attrlint' has no attribute {name!r}")
        return getattr(import_module(f"attrlint.{_HOMES.get(name, 'api')}"), name)

    def __dir__():
        return __all__
