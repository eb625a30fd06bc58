"""What a module's own check has compared its calls with, for the link to count."""

from typing import NamedTuple

from attrlint.analysis.calls.c_library import library_functions
from attrlint.analysis.edges import edges
from attrlint.analysis.unit import Unit


class CalledFunctions(NamedTuple):
    # Those that the table of the C library has.
    in_library: frozenset[str] = frozenset()
    # How many calls are indirect, and for how many of those the module shows a callee.
    indirect: int = 0
    proved: int = 0


def called_functions(unit: Unit) -> CalledFunctions:
    indirect = {call.offset for call in unit.module.calls.indirect()}
    routed = (edge for edge in edges(unit) if edge.route != "direct")
    proved = indirect.intersection(offset for edge in routed for offset in edge.offsets)
    return CalledFunctions(library_functions(unit), len(indirect), len(proved))
