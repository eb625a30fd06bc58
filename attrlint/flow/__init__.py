"""Where a value comes from, and where it goes. Rules ask, and never walk a body themselves.

`inlined` and `variation` answer the same of a function as it will be after inlining. Only GPU
modules need them, so they are imported by name.
"""

from attrlint.flow.addresses import CASTS, MEMORY_INTRINSICS, OFFSETS, Access, Address
from attrlint.flow.backward import (
    COPIES,
    POINTERS,
    Part,
    Source,
    faults,
    indexed_types,
    sole_source,
    source_values,
    sources,
)
from attrlint.flow.budget import SpentSearch
from attrlint.flow.forward import (
    Frame,
    Use,
    constant_uses,
    every_callee,
    is_unavoidable,
    uses,
    writes,
)
from attrlint.flow.functions import FunctionFlow, ModuleFlow

__all__ = [
    "CASTS", "COPIES", "MEMORY_INTRINSICS", "OFFSETS", "POINTERS", "Access", "Address", "Frame",
    "FunctionFlow", "ModuleFlow", "Part", "Source", "SpentSearch", "Use", "constant_uses",
    "every_callee", "faults", "indexed_types", "is_unavoidable", "sole_source", "source_values",
    "sources", "uses", "writes",
]  # fmt: skip
