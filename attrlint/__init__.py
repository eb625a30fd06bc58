"""A linter and query tool for the parameter attributes of LLVM IR.

`check`, `query`, `snapshot` and `diff` take paths, IR text or llvmlite modules, and `load` names
an input that is held in memory. A `Project` adds the configuration, baselines, fixes and the
report. `bindings` and `BindingsProject` do the same for a Rust crate and its C headers.
`lower` says how a header's functions are declared in IR. Each name is imported when it is first
used, to keep start-up quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from attrlint.api.bindings import BindingsProject, bindings
    from attrlint.api.files import load
    from attrlint.api.functions import check, diff, lower, query, snapshot
    from attrlint.api.project import Project
    from attrlint.model.audits import Audit
    from attrlint.model.changes import Change, DiffResult
    from attrlint.model.findings import Finding, Location
    from attrlint.model.lowering import LowerResult
    from attrlint.model.results import CheckResult, FixResult, QueryResult
    from attrlint.support.errors import InputError, UsageError

__all__ = [
    "Audit", "BindingsProject", "Change", "CheckResult", "DiffResult", "Finding", "FixResult",
    "InputError", "Location", "LowerResult", "Project", "QueryResult", "UsageError", "bindings",
    "check", "diff", "load", "lower", "query", "snapshot",
]  # fmt: skip

_HOMES = {
    "Audit": "model.audits",
    "BindingsProject": "api.bindings",
    "Change": "model.changes",
    "CheckResult": "model.results",
    "DiffResult": "model.changes",
    "Finding": "model.findings",
    "FixResult": "model.results",
    "InputError": "support.errors",
    "Location": "model.findings",
    "LowerResult": "model.lowering",
    "Project": "api.project",
    "QueryResult": "model.results",
    "UsageError": "support.errors",
    "bindings": "api.bindings",
    "load": "api.files",
}

if not TYPE_CHECKING:

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module 'attrlint' has no attribute {name!r}")
        return getattr(import_module(f"attrlint.{_HOMES.get(name, 'api.functions')}"), name)

    def __dir__():
        return __all__
