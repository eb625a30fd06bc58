"""What a check keeps of one module."""

from typing import NamedTuple

from attrlint.model.errors import InputError
from attrlint.model.findings import Finding
from attrlint.model.interfaces import Interface
from attrlint.model.surveys import Survey
from attrlint.model.waivers import Suppression


class Checked(NamedTuple):
    findings: list[Finding]
    errors: list[InputError]
    functions: int
    calls: int
    has_target: bool
    has_rules: bool
    # False without a link, and for a lit test that stands alone.
    is_linked: bool
    interface: Interface | None
    suppressions: list[Suppression]
    # Of the module's text; only a link needs it.
    digest: str
    survey: Survey | None
    # The called functions that the table of the C library has.
    library: frozenset[str]
